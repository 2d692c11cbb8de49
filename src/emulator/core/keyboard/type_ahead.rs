//! Keys typed while a command runs, kept for the editor if nothing else has read them.

use super::stroke::Stroke;
use crate::basic::spelling::Purpose;

/// After a gap of more than this many frames between keys, the earlier typed-ahead keys are
/// dropped.
const PAUSE: u64 = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeAhead {
    strokes: Vec<Stroke>,
    last_key: u64,
    /// Whether the user has typed without a pause since the ENTER that started the command.
    runs_on: bool,
    program_reads_keys: bool,
}

impl TypeAhead {
    pub fn after_enter(now: u64) -> Self {
        Self { last_key: now, runs_on: true, ..Self::default() }
    }

    pub fn push(&mut self, stroke: Stroke, now: u64) {
        if now - self.last_key > PAUSE {
            self.strokes.clear();
            self.runs_on = false;
        }
        self.strokes.push(stroke);
        self.last_key = now;
    }

    /// Drops the keys that have been typed so far. The program has looked at the keyboard, so they
    /// were meant for it.
    pub fn note_reading(&mut self) {
        self.strokes.clear();
        self.runs_on = false;
        self.program_reads_keys = true;
    }

    /// Takes the typed-ahead keys to give to the editor. Returns none if they are stale or were
    /// meant for a game, since such keys must not become a command.
    pub fn take(&mut self, purpose: Purpose, now: u64) -> Vec<Stroke> {
        let typed = std::mem::take(self);
        let is_fresh = typed.runs_on || now - typed.last_key <= PAUSE;
        let was_for_game = typed.program_reads_keys && purpose == Purpose::Command;
        if is_fresh && !was_for_game { typed.strokes } else { Vec::new() }
    }
}
