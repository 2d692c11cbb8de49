//! Finds what came in a game's box: its instructions and its inlay.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{CollectedGame, Collection, Title, may_be_game};
use crate::formats::has_extension;
use crate::store::files::{self, Files};

/// The words that may follow a game's title in the name of one of its extras.
const SUFFIXES: [&str; 7] = ["", "instructions", "manual", "inlay", "cover", "front", "en"];

/// The most of a game's files whose folders and zips are searched.
const MAX_COPIES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Instructions,
    Inlay,
}

impl Extra {
    pub fn of_name(name: &str) -> Option<Self> {
        let has_any = |extensions: [&str; 3]| extensions.iter().any(|it| has_extension(name, it));
        if has_any(["txt", "html", "htm"]) {
            Some(Self::Instructions)
        } else {
            has_any(["png", "jpg", "jpeg"]).then_some(Self::Inlay)
        }
    }

    /// The file of this kind for a game. One with the game's title in its name is looked for beside the
    /// game, in its zips, and then anywhere in the collection. Any other, such as `readme.txt`, counts
    /// only in a zip or a folder that the game has to itself.
    pub fn find(
        self,
        files: Files,
        game: &CollectedGame,
        collection: &Collection,
    ) -> Option<PathBuf> {
        let key = &game.copies[0].key;
        let mut containers =
            Vec::from_iter(game.paths().take(MAX_COPIES).map(|it| files.container(it)));
        containers.retain(|file| files.is_file(file));
        let folders = BTreeSet::from_iter(containers.iter().filter_map(|file| file.parent()));
        let zips = containers.iter().filter(|file| has_extension(&files::name(file), "zip"));
        let mut places =
            Vec::from_iter(folders.into_iter().filter_map(|folder| files.list(folder).ok()));
        places.extend(zips.map(|zip| files::members_of_zip(files, zip)));
        let is_own = |place: &&Vec<PathBuf>| {
            let mut games = place.iter().filter(|path| may_be_game(&files::name(path)));
            games.all(|path| {
                game.paths().any(|own| path.starts_with(own)) || Title::of_path(path).key() == *key
            })
        };
        let mut everywhere = places.iter().chain([&*collection.extras]);
        everywhere
            .find_map(|place| self.named_for(key, place))
            .or_else(|| places.iter().filter(is_own).find_map(|place| self.among(place).min()))
            .filter(|path| files.is_file(files.container(path)))
            .cloned()
    }

    fn among(self, paths: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
        let is_wanted =
            move |name: &str| Self::of_name(name) == Some(self) && !name.starts_with('.');
        paths.iter().filter(move |path| is_wanted(&files::name(path)))
    }

    /// The file of this kind whose name has the title with this `key`. The shortest name is the best.
    fn named_for<'a>(self, key: &str, paths: &'a [PathBuf]) -> Option<&'a PathBuf> {
        let is_named = |path: &&PathBuf| {
            let own_key = Title::of_path(&path.with_extension("tap")).key();
            own_key.strip_prefix(key).is_some_and(|rest| SUFFIXES.contains(&rest))
        };
        self.among(paths).filter(is_named).min_by_key(|path| (path.as_os_str().len(), *path))
    }
}
