//! Finds the POK file that belongs to a game.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::formats::{self, Cheat, Format, Media, has_extension};
use crate::session::Reports;
use crate::store::Store;
use crate::store::collection::Title;
use crate::store::files::{self, Files};

/// The most folders that are searched below each starting folder. The limit also ends a link that loops.
const MAX_FOLDERS: usize = 500;

/// Reads the game's cheats from a POK file in the same folder with the same name, ignoring case, or
/// else from one inside the game's zip. Returns `None` if there is none.
pub fn read_beside(files: Files, game: &Path, reports: &mut Reports) -> Option<Vec<Cheat>> {
    let game = files.absolute(files.container(game));
    let is_its_own = |path: &PathBuf| {
        has_extension(&files::name(path), "pok")
            && path
                .file_stem()
                .zip(game.file_stem())
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    if let Some(path) = files.list(game.parent()?).ok()?.into_iter().find(is_its_own) {
        return read(files, &path, reports);
    }
    let is_zip = has_extension(&files::name(&game), "zip");
    is_zip.then(|| files::read_as(formats::read_cheats, files, &game, reports).ok())?
}

/// Reads the cheats of a POK file that has the game's title, however its name is spelt. It may be
/// beside the game, or anywhere in the library's folder or the data folder.
pub fn read_by_title(store: &Store, game: &Path, reports: &mut Reports) -> Option<Vec<Cheat>> {
    let files = store.files();
    let title = Title::of_path(game).key();
    let beside = files.absolute(files.container(game)).parent().map(Path::to_owned);
    let trees = [
        (beside, 1),
        (store.library_folder(), MAX_FOLDERS),
        (Some(store.folder().to_owned()), MAX_FOLDERS),
    ];
    let path = trees.into_iter().find_map(|(top, most)| find(files, top?, most, &title))?;
    read(files, &path, reports)
}

/// Searches at most `most` folders, from `top` downwards, with the shallowest first.
fn find(files: Files, top: PathBuf, most: usize, title: &str) -> Option<PathBuf> {
    let mut waiting = VecDeque::from([top]);
    for _ in 0..most {
        for path in files.list(&waiting.pop_front()?).unwrap_or_default() {
            match Format::of_name(&files::name(&path)) {
                Some(Format::Pok) if Title::of_path(&path).key() == title => return Some(path),
                None if files.is_folder(&path) => waiting.push_back(path),
                _ => {}
            }
        }
    }
    None
}

fn read(files: Files, path: &Path, reports: &mut Reports) -> Option<Vec<Cheat>> {
    let opened = files::read_media(files, path, reports);
    if let Media::Cheats(cheats) = reports.tolerate(opened)?.media { Some(cheats) } else { None }
}
