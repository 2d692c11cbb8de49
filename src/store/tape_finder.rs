//! Lists the files that may hold what a waiting loader wants.
//!
//! Everyone gets the game's other sides. A player also gets the tapes that SAVE wrote on earlier
//! days, and the tapes in the current folder. A name that a Spectrum program gives is only ever
//! compared with the names of those files, and is never used as a path.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::files::{self, Files};
use super::keeper::tape_stem;
use super::sides::OtherSides;
use super::version::{Version, VersionKind};
use super::versions::sort_newest_first;
use super::{Store, read_game};
use crate::emulator::{GameFile, Play, TapeRequest};
use crate::formats::{Format, Media};
use crate::hardware::tape::Tape;
use crate::session::{Reports, TapeSource};
use crate::trials::tape::Role;

/// The most saved tapes, and the most sides, that are offered for one request.
const MAX_SAVED: usize = 16;
const MAX_SIDES: usize = 12;

pub struct TapeFinder {
    files: Files,
    /// The player's store and current folder. A script has neither.
    player: Option<(Store, PathBuf)>,
}

impl TapeFinder {
    pub fn for_script(files: Files) -> Self {
        Self { files, player: None }
    }

    pub fn for_player(store: Store, folder: PathBuf) -> Self {
        Self { files: store.files(), player: Some((store, folder)) }
    }

    /// The tapes of the player's own that may answer `request`, the likeliest first.
    fn saved_tapes(&self, request: TapeRequest, play: &Play) -> Vec<PathBuf> {
        let Some((store, folder)) = &self.player else { return Vec::new() };
        let of_this_game = || tapes_among(store.catalogue(play).versions().to_vec(), None);
        match request {
            TapeRequest::TypedFile(file) => {
                let Some(stem) = file.name.map(|name| tape_stem(&name)) else { return Vec::new() };
                let mut kept =
                    Vec::from_iter(store.game_ids().flat_map(|id| store.versions_under(id)));
                sort_newest_first(&mut kept);
                [self.named_in(folder, &stem), tapes_among(kept, Some(&stem))].concat()
            }
            // Only a player's choice in a menu makes a game load a saved position.
            _ if play.inputs() == 0 && play.frames_played() == 0 => {
                self.named_for_program(request, folder)
            }
            _ => [of_this_game(), self.named_for_program(request, folder)].concat(),
        }
    }

    /// The tapes in `folder` that have the name that a BASIC program is asking for, if it is.
    fn named_for_program(&self, request: TapeRequest, folder: &Path) -> Vec<PathBuf> {
        let TapeRequest::File(file) = request else { return Vec::new() };
        file.name.map(|name| self.named_in(folder, &tape_stem(&name))).unwrap_or_default()
    }

    /// The tapes in `folder` that are called `stem`, in any letter case, the newest first.
    fn named_in(&self, folder: &Path, stem: &str) -> Vec<PathBuf> {
        let mut tapes = self.files.list(folder).unwrap_or_default();
        tapes.retain(|path| Format::of_name(&files::name(path)).is_some_and(Format::is_tape));
        let copies = tapes.into_iter().filter_map(|path| {
            let number = copy_number(&tape_stem(files::stem(&path).as_bytes()), stem)?;
            let metadata = self.files.metadata(&path).filter(|it| it.is_file)?;
            Some((metadata.modified, number, path))
        });
        let mut copies = Vec::from_iter(copies);
        copies.sort_by_key(|copy| Reverse(copy.clone()));
        copies.into_iter().map(|(.., path)| path).collect()
    }
}

impl TapeSource for TapeFinder {
    fn candidates(&self, request: TapeRequest, play: &Play) -> Vec<(Role, PathBuf)> {
        let saved = self.saved_tapes(request, play).into_iter().take(MAX_SAVED);
        let OtherSides { later, earlier, in_same_zip } = OtherSides::of(self.files, play);
        let mut later = later.into_iter();
        let next = later.next().map(|path| (Role::NextSide, path));
        let others = later.chain(earlier).chain(in_same_zip).map(|path| (Role::OtherSide, path));
        let sides = next.into_iter().chain(others).take(MAX_SIDES);
        saved.map(|path| (Role::Saved, path)).chain(sides).collect()
    }

    fn read(&self, path: &Path) -> Option<(GameFile, Tape)> {
        let game = read_game(self.files, path, &mut Reports::default()).ok()?;
        if let Media::Tape(tape) = game.media { Some((game.file, tape)) } else { None }
    }
}

/// The paths of those `versions` that are tapes, and that are called `stem` if one is given.
fn tapes_among(versions: Vec<Version>, stem: Option<&str>) -> Vec<PathBuf> {
    let is_wanted = |version: &Version| match &version.kind {
        VersionKind::Tape(name) => stem.is_none_or(|stem| name.eq_ignore_ascii_case(stem)),
        _ => false,
    };
    versions.into_iter().filter(is_wanted).map(|version| version.path).collect()
}

/// Which copy of the tape `stem` a file called `own_stem` is: 1 for `game`, and 2 for `game-2`, which
/// is the name that a second SAVE gets. Returns `None` for any other name.
fn copy_number(own_stem: &str, stem: &str) -> Option<u32> {
    if own_stem.eq_ignore_ascii_case(stem) {
        return Some(1);
    }
    let (start, number) = own_stem.rsplit_once('-')?;
    number.parse().ok().filter(|_| start.eq_ignore_ascii_case(stem))
}
