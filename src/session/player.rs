//! What a session does only when someone is playing: it logs their edits and the machine's jumps, so
//! that their work can be kept.

use super::Session;
use crate::emulator::{Edit, Jump};

impl Session {
    pub fn has_player(&self) -> bool {
        self.reports.has_player()
    }

    /// Sets whether a person is playing from now on, as when a code editor launches a program in a
    /// window.
    pub fn set_has_player(&mut self, has_player: bool) {
        self.reports.set_has_player(has_player);
    }

    /// Marks the session as having a player, and starts logging edits and jumps for `take_edits`
    /// and `take_jumps`.
    pub fn start_logging_play(&mut self) {
        self.set_has_player(true);
        self.emulator.log_edits();
        self.emulator.log_jumps();
    }

    /// Returns the player's changes to the BASIC program since the last call, oldest first.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        self.emulator.take_edits()
    }

    /// Runs a copy of the emulator ahead, to log the edits to the BASIC program that keys already
    /// typed will make.
    pub fn foresee_edits(&mut self) {
        self.emulator.foresee_edits();
    }

    /// Returns each reset, load, rewind and change of disk since the last call, oldest first.
    pub fn take_jumps(&mut self) -> Vec<Jump> {
        self.emulator.take_jumps()
    }
}
