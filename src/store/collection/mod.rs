//! The games in a folder tree, with each game's sides, versions and formats gathered into one.
//!
//! `scan` finds the files, `title` says what each is called, and `extras` finds a game's instructions
//! and inlay. Nothing here writes a file, and no index is kept, so none can go out of date.

mod extras;
mod scan;
mod title;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use extras::Extra;
pub use scan::{Scan, ScanFolder};
pub use title::Title;
use title::TitleSource;

use super::files::{self, bundled};
use super::sides::{SideName, is_packed};
use crate::formats::{Format, digest};

/// One file of a game. The path may lead into a zip.
#[derive(Clone, Debug)]
struct GameCopy {
    path: PathBuf,
    title: Title,
    /// The key of the title in the file's name. It stays when a better title is found inside the file.
    key: String,
    /// The names of the games inside the file, if it is a zip.
    contents: String,
}

impl GameCopy {
    fn at(path: PathBuf) -> Self {
        let title = Title::of_path(&path);
        Self { key: title.key(), title, path, contents: String::new() }
    }

    /// The publisher that sets this game apart from others of the same name, if TOSEC gives one.
    fn first_publisher(&self) -> Option<&str> {
        (self.title.source == TitleSource::Tosec).then_some(&self.title.publisher)
    }
}

#[derive(Clone, Debug)]
pub struct CollectedGame {
    /// The game's files, of which there is at least one. The best to start from is first.
    copies: Vec<Arc<GameCopy>>,
}

impl CollectedGame {
    /// The game of a file that is in no collection.
    pub fn alone(path: &Path) -> Self {
        let mut copy = GameCopy::at(path.to_owned());
        if let Some(tape) = bundled::named(path) {
            tape.title.clone_into(&mut copy.title.name);
        }
        Self { copies: vec![Arc::new(copy)] }
    }

    fn of(mut copies: Vec<Arc<GameCopy>>) -> Self {
        if copies.len() > 1 {
            copies.sort_by_cached_key(|copy| {
                let name = files::name(&copy.path);
                let flags = name.matches('[').count();
                (rank(&name), SideName::of(&name).position, flags, name.len(), copy.path.clone())
            });
        }
        Self { copies }
    }

    pub fn title(&self) -> &Title {
        let titles = self.copies.iter().map(|copy| &copy.title);
        titles.rev().max_by_key(|title| title.source).unwrap_or(&self.copies[0].title)
    }

    /// The file from which the game is best started.
    pub fn path(&self) -> &Path {
        &self.copies[0].path
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().map(|copy| copy.path.as_path())
    }

    /// The words by which a search should find the game, besides its title. They include the title
    /// without its spaces.
    pub fn keywords(&self) -> String {
        let mut words = format!("{} {}", self.copies[0].key, self.title().credits());
        for copy in &self.copies {
            words.extend([" ", &files::name(&copy.path), " ", &copy.contents]);
        }
        words
    }
}

/// All the games that a scan has found so far.
#[derive(Default)]
pub struct Collection {
    /// The games, in the order of their titles.
    games: Vec<CollectedGame>,
    /// The index in `games` of each file's game, by the digest of the file's path.
    game_of_file: HashMap<u64, usize>,
    /// The files that may be instructions or inlays.
    extras: Arc<Vec<PathBuf>>,
    progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Scanning,
    Whole,
    /// The scan stopped at its limit on the number of files.
    CutShort,
}

impl Collection {
    fn of(mut copies: Vec<Arc<GameCopy>>, extras: Arc<Vec<PathBuf>>, progress: Progress) -> Self {
        copies.sort_unstable_by(|one, other| {
            (&one.key, one.first_publisher()).cmp(&(&other.key, other.first_publisher()))
        });
        let mut games = Vec::new();
        for namesakes in copies.chunk_by(|one, other| one.key == other.key) {
            // Files with no publisher sort first, and so join the first game that has one.
            let is_same_game = |one: &Arc<GameCopy>, next: &Arc<GameCopy>| {
                one.first_publisher().is_none_or(|it| Some(it) == next.first_publisher())
            };
            games.extend(namesakes.chunk_by(is_same_game).map(|it| CollectedGame::of(it.to_vec())));
        }
        games.sort_by_cached_key(|game| game.title().key());
        let mut game_of_file = HashMap::with_capacity(copies.len());
        for (index, game) in games.iter().enumerate() {
            game_of_file.extend(game.paths().map(|path| (digest_of(path), index)));
        }
        Self { games, game_of_file, extras, progress }
    }

    pub fn games(&self) -> &[CollectedGame] {
        &self.games
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// The game that has this file, or the zip that holds it.
    pub fn game_with(&self, path: &Path) -> Option<&CollectedGame> {
        self.position_of(path).map(|index| &self.games[index])
    }

    /// The index in `games` of the game that `game_with` gives.
    pub fn position_of(&self, path: &Path) -> Option<usize> {
        path.ancestors().find_map(|file| self.game_of_file.get(&digest_of(file))).copied()
    }
}

fn digest_of(path: &Path) -> u64 {
    digest(path.as_os_str().as_encoded_bytes())
}

/// How good a file with this name is to start a game from, where 0 is best. Returns `None` for a file
/// that is not a game, such as a POK file.
fn rank(name: &str) -> Option<u8> {
    use Format::*;
    match Format::of_name(name) {
        _ if files::is_side_list_name(name) => Some(0),
        Some(Tap | Tzx | Pzx) => Some(1),
        None if is_packed(name) => Some(1),
        Some(Dsk | Szx | Z80 | Sna) => Some(2),
        Some(Rom) if name.to_ascii_lowercase().starts_with("trdos") => None,
        Some(Trd | Scl | Fdi | Hobeta | Rom | Bas | Csw | Wav) => Some(3),
        Some(Rzx | Ay) => Some(4),
        Some(Scr | Pok | Png | Hex) | None => None,
    }
}

/// Whether a file with this name may be a game.
pub fn may_be_game(name: &str) -> bool {
    rank(name).is_some()
}
