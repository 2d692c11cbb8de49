//! Which game is being played, and for how long it has been.
//!
//! This has no effect on the machine. It is part of the state so that a rewind brings it back with
//! the machine, and a save then goes under the game that is really running.

use std::path::PathBuf;
use std::sync::Arc;

/// Time counts as time played for this many frames (half a minute) after each of the player's
/// presses.
const FRAMES_AFTER_INPUT: u64 = 1500;

/// The number by which a game is known. It comes from the game's bytes, and not from its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameId(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameKind {
    Tape,
    Disk,
    /// A snapshot or a cartridge.
    Snapshot,
    Listing,
    /// A recording, music, a screen or loose machine code.
    #[default]
    Other,
}

/// A file that has been opened, with the ids and paths by which its saves and settings are found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFile {
    pub id: GameId,
    pub kind: GameKind,
    /// The path as the user gave it.
    pub path: PathBuf,
    /// The path that opens just this file again, even if `path` is a zip of several.
    pub exact_path: PathBuf,
    /// The path by which a later version of this file is recognised as the same game, or `None` if
    /// a new version would not come from the same path.
    pub location: Option<PathBuf>,
    /// The ids under which earlier releases of spectris stored this file's saves and settings.
    pub legacy_ids: Vec<GameId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Play {
    game: Option<Arc<GameFile>>,
    /// The id of the game version in memory, if a loaded save was made with an earlier version of
    /// the game's file.
    earlier_version: Option<GameId>,
    side: Option<Arc<GameFile>>,
    second_disk: Option<Arc<GameFile>>,
    frames_played: u64,
    /// The number of the player's presses since the machine was last reset or restored, and the
    /// frame of the latest press.
    inputs: u64,
    last_input: u64,
    /// How many times the machine has been reset or restored, or the game has changed.
    starts: u64,
    has_left_game: bool,
}

/// The fields of [`Play`] that loading a saved game restores.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayedGame {
    pub game: Option<Arc<GameFile>>,
    pub earlier_version: Option<GameId>,
    pub frames_played: u64,
}

impl Play {
    /// The game that is open. It is `None` when the user is at BASIC with nothing opened.
    pub fn game(&self) -> Option<&Arc<GameFile>> {
        self.game.as_ref()
    }

    /// The id of the game version that is in memory, or the default id if no game is open.
    pub fn running_id(&self) -> GameId {
        self.earlier_version.or(self.game.as_ref().map(|game| game.id)).unwrap_or_default()
    }

    /// The file of the tape or the disk that was last put in.
    pub fn side(&self) -> Option<&Arc<GameFile>> {
        self.side.as_ref()
    }

    /// The files that the tapes and disks in use may have come from: the last side, and drive B's disk.
    pub fn inserted_files(&self) -> impl Iterator<Item = &Arc<GameFile>> {
        self.side.iter().chain(&self.second_disk)
    }

    /// The time played, in frames, including the time recorded in a save that was loaded. Frames in
    /// which the player is idle or is kept waiting do not count.
    pub fn frames_played(&self) -> u64 {
        self.frames_played
    }

    /// How many presses the player has made since the machine was last reset or restored.
    pub fn inputs(&self) -> u64 {
        self.inputs
    }

    /// Whether the machine has reached the BASIC prompt with no program in memory, and has not
    /// loaded or run anything since.
    pub fn has_left_game(&self) -> bool {
        self.has_left_game
    }

    pub fn played_game(&self) -> PlayedGame {
        PlayedGame {
            game: self.game.clone(),
            earlier_version: self.earlier_version,
            frames_played: self.frames_played,
        }
    }

    pub fn starts(&self) -> u64 {
        self.starts
    }

    pub(super) fn set_game(&mut self, played: PlayedGame) {
        self.start_again();
        self.game = played.game;
        self.earlier_version = played.earlier_version;
        self.frames_played = played.frames_played;
    }

    pub(super) fn set_side(&mut self, side: Arc<GameFile>) {
        self.side = Some(side);
    }

    pub(super) fn set_second_disk(&mut self, file: Arc<GameFile>) {
        self.second_disk = Some(file);
    }

    /// Restarts the counts of play, because the machine has been reset or restored, or the game has
    /// changed.
    pub(super) fn start_again(&mut self) {
        self.starts += 1;
        self.frames_played = 0;
        self.inputs = 0;
        self.has_left_game = false;
    }

    pub(super) fn note_input(&mut self, frame: u64) {
        self.inputs += 1;
        self.last_input = frame;
    }

    /// Whether the player has pressed something lately, and so can be taken to be playing.
    pub(super) fn has_recent_input(&self, frame: u64) -> bool {
        self.inputs > 0 && frame.saturating_sub(self.last_input) < FRAMES_AFTER_INPUT
    }

    pub(super) fn count_frame(&mut self) {
        self.frames_played += 1;
    }

    pub(super) fn leave_game(&mut self) {
        self.has_left_game = true;
        self.frames_played = 0;
    }

    pub(super) fn return_to_game(&mut self) {
        self.has_left_game = false;
    }
}
