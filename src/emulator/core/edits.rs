//! Notices each change that the user makes to the BASIC program.
//!
//! The program is copied when the ROM starts something that may change it, and is compared with
//! that copy when the ROM has finished.

use std::sync::Arc;

use crate::firmware::sysvars;
use crate::hardware::machine::Memory;

/// A program's lines as they are stored in memory, without its variables.
pub type ProgramLines = Arc<[u8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    /// Lines were added, replaced or deleted, at the keyboard or by a paste.
    Typed,
    /// The 128K's editor renumbered the lines.
    Renumbered,
    /// A command changed bytes in place, as a listing does when it POKEs machine code into a REM.
    Poked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub kind: EditKind,
    pub before: ProgramLines,
    pub after: ProgramLines,
}

#[derive(Clone, Default, PartialEq)]
pub struct EditTracker {
    /// The kind of edit that the ROM may be making now, and the program's lines from before it
    /// began.
    under_way: Option<(EditKind, ProgramLines)>,
    last_typed: Option<ProgramLines>,
}

impl EditTracker {
    /// The program's lines just after the latest edit other than a POKE. Returns `None` if there
    /// has been no such edit since the last reset.
    pub fn last_typed(&self) -> Option<&ProgramLines> {
        self.last_typed.as_ref()
    }

    pub fn start(&mut self, kind: EditKind, memory: &Memory) {
        self.under_way = Some((kind, sysvars::program(memory).into()));
    }

    pub fn cancel(&mut self) {
        self.under_way = None;
    }

    /// Ends the edit that `start` began, and returns it. Returns `None` if no edit was begun, or if
    /// `accept` rejects it.
    pub fn finish(&mut self, memory: &Memory) -> Option<Edit> {
        let (kind, before) = self.under_way.take()?;
        self.accept(Edit { kind, before, after: sysvars::program(memory).into() })
    }

    /// Records `edit` and returns it. Returns `None` if the edit changes nothing, or if it is
    /// marked as a POKE but changes the program's length, which a POKE cannot do.
    pub fn accept(&mut self, edit: Edit) -> Option<Edit> {
        let is_poked = edit.kind == EditKind::Poked;
        if edit.before == edit.after || is_poked && edit.before.len() != edit.after.len() {
            return None;
        }
        if !is_poked {
            self.last_typed = Some(Arc::clone(&edit.after));
        }
        Some(edit)
    }
}
