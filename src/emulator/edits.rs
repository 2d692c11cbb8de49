//! Notices each change that the user makes to the BASIC program, so that a host can keep a copy.

use std::sync::Arc;

use super::keyboard::Reader;
use super::{Command, Emulator};
use crate::firmware::Landmark;
use crate::firmware::sysvars;

/// How far a copy is run ahead for keys that have been typed and not yet read: half a minute.
const MOST_FRAMES_AHEAD: usize = 1500;

/// A program's lines as they are stored in memory, without its variables.
pub type ProgramLines = Arc<[u8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    /// Lines were added, replaced or deleted, at the keyboard or by a paste.
    Typed,
    /// The Renumber command of the 128K's editor.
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

/// The part of following edits that a rewind takes back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Editing {
    /// A change that the ROM may be making, with the program as it was before.
    under_way: Option<(EditKind, ProgramLines)>,
    /// What the last typed edit since a reset left.
    last_typed: Option<ProgramLines>,
}

/// Edits that the host has yet to take.
#[derive(Default)]
pub struct EditLog {
    edits: Vec<Edit>,
    /// An edit made before this clock has been logged once, and is only being replayed.
    logged_until: u64,
    /// The clock from which a copy was last run ahead, unless a command has come since.
    foreseen_from: Option<u64>,
}

impl Emulator {
    /// From now on `take_edits` gives each change to the program.
    pub fn log_edits(&mut self) {
        self.edit_log = Some(EditLog::default());
    }

    /// The edits since the last call, oldest first. Rewinding does not repeat them.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        self.edit_log.as_mut().map(|log| std::mem::take(&mut log.edits)).unwrap_or_default()
    }

    /// The program as the user last typed it. After a rewind that is an earlier version.
    pub fn last_typed_program(&self) -> Option<&ProgramLines> {
        self.state.editing.last_typed.as_ref()
    }

    /// Logs the edits that keys already typed will make, by running a copy ahead. The ROM takes
    /// some frames to store a line, and a machine that is paused or reset never gets them.
    pub fn foresee_edits(&mut self) {
        let now = self.machine().clock();
        let is_due = self.has_typing_in_hand();
        let Some(mut log) = self.edit_log.take_if(|log| is_due && log.foreseen_from != Some(now))
        else {
            return;
        };
        log.foreseen_from = Some(now);
        let mut copy = self.fork();
        copy.edit_log = Some(log);
        for _ in 0..MOST_FRAMES_AHEAD {
            copy.run_frame();
            if !copy.has_typing_in_hand() {
                break;
            }
        }
        self.edit_log = copy.edit_log;
    }

    fn has_typing_in_hand(&self) -> bool {
        self.state.keyboard.reader() != Reader::Program && !self.wants_line()
    }

    /// To be called before a command from outside is carried out, and not when one is replayed.
    pub(super) fn prepare_edit_log_for(&mut self, command: &Command) {
        match command {
            Command::KeyUp(_) | Command::Joystick(..) | Command::LetGo => return,
            Command::KeyDown(..) | Command::EnterLine(_) => {}
            _ => self.foresee_edits(),
        }
        // The command makes a new future, of which nothing has been logged.
        let now = self.machine().clock();
        if let Some(log) = &mut self.edit_log {
            (log.logged_until, log.foreseen_from) = (now, None);
        }
    }

    pub(super) fn follow_editing(&mut self, landmark: Landmark) {
        match landmark {
            Landmark::LineStoreStart => self.start_edit(EditKind::Typed),
            Landmark::RenumberStart => self.start_edit(EditKind::Renumbered),
            Landmark::CommandStart => self.start_edit(EditKind::Poked),
            // What comes from a tape is not the user's work.
            Landmark::LoadCommand => self.state.editing.under_way = None,
            // A line that does not fit ends in a report, with the old line of that number gone.
            Landmark::EditEnd | Landmark::Report => {
                if let Some((kind, before)) = self.state.editing.under_way.take() {
                    self.note_edit(Edit { kind, before, after: self.program_lines() });
                }
            }
            _ => {}
        }
    }

    fn start_edit(&mut self, kind: EditKind) {
        self.state.editing.under_way = Some((kind, self.program_lines()));
    }

    pub(super) fn program_lines(&self) -> ProgramLines {
        sysvars::program(self.machine().memory()).into()
    }

    pub(super) fn note_edit(&mut self, edit: Edit) {
        let is_poked = edit.kind == EditKind::Poked;
        if edit.before == edit.after || is_poked && edit.before.len() != edit.after.len() {
            return;
        }
        if !is_poked {
            self.state.editing.last_typed = Some(Arc::clone(&edit.after));
        }
        let now = self.machine().clock();
        if let Some(log) = self.edit_log.as_mut().filter(|log| now >= log.logged_until) {
            log.logged_until = now + 1;
            log.edits.push(edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basic::{Program, lister, listing};
    use crate::emulator::Options;
    use crate::firmware::rom::AMSTRAD_48;
    use crate::machine::Model;
    use crate::testing::{Spectrum, program_tape};

    fn logging(model: Model) -> Spectrum {
        let mut spectrum = Spectrum::new();
        *spectrum.emulator_mut() = Emulator::new(model, AMSTRAD_48, Options::default());
        spectrum.emulator_mut().keep_history();
        spectrum.emulator_mut().log_edits();
        spectrum.run("wait 5");
        spectrum
    }

    /// The listing that each edit left.
    fn edits(spectrum: &mut Spectrum) -> Vec<String> {
        let listed = |edit: Edit| {
            lister::list(&Program { lines: edit.after.to_vec(), ..Program::default() })
        };
        spectrum.emulator_mut().take_edits().into_iter().map(listed).collect()
    }

    #[test]
    fn every_editor_gives_each_change_once_and_a_rewind_repeats_none() {
        for model in Model::ALL {
            let mut spectrum = logging(model);
            spectrum.run("type 10 CLS; type 20 STOP; type 20 STOP; type PRINT 1; type 10; wait 9");
            assert_eq!(edits(&mut spectrum), ["10 CLS\n", "10 CLS\n20 STOP\n", "20 STOP\n"]);
            (0..40).for_each(|_| _ = spectrum.emulator_mut().rewind(3));
            assert_eq!(edits(&mut spectrum), [""; 0]);
        }
    }

    #[test]
    fn renumbering_and_poking_are_edits_and_loading_is_not() {
        for model in Model::ALL.into_iter().filter(|model| model.hardware.has_128_basic()) {
            let mut spectrum = logging(model);
            spectrum.run("type 7 REM a; press caps+1; wait 20; press caps+6; press enter; wait 50");
            assert_eq!(edits(&mut spectrum), ["7 REM a\n", "10 REM a\n"]);
        }
        let mut spectrum = logging(Model::SPECTRUM_48K);
        spectrum.run("type 10 PRINT \"jello\"; type POKE 23761,99; wait 5");
        assert_eq!(edits(&mut spectrum), ["10 PRINT \"jello\"\n", "10 PRINT \"cello\"\n"]);
        spectrum.emulator_mut().apply(Command::OpenTape(Arc::new(program_tape(None))));
        spectrum.run("wait 1s; type RUN; expect hello; type NEW; wait 3s");
        assert_eq!(edits(&mut spectrum), [""; 0]);
    }

    #[test]
    fn a_line_that_the_rom_has_yet_to_store_is_logged_once_and_outlives_a_reset() {
        for model in Model::ALL {
            let mut spectrum = logging(model);
            spectrum.emulator_mut().apply(Command::EnterLine(b"10 CLS".into()));
            spectrum.emulator_mut().foresee_edits();
            assert_eq!(edits(&mut spectrum), ["10 CLS\n"]);
            spectrum.run("wait 3s");
            assert_eq!(edits(&mut spectrum), [""; 0]);
            spectrum.emulator_mut().apply(Command::EnterLine(b"20 STOP".into()));
            spectrum.emulator_mut().apply(Command::Reset);
            assert_eq!(edits(&mut spectrum), ["10 CLS\n20 STOP\n"]);
        }
    }

    #[test]
    fn a_paste_is_logged_before_any_time_passes() {
        let mut spectrum = logging(Model::SPECTRUM_48K);
        let program = listing::read("10 CLS\n20 STOP").unwrap().0;
        spectrum.emulator_mut().apply(Command::PasteProgram(Arc::new(program)));
        assert_eq!(edits(&mut spectrum), ["10 CLS\n20 STOP\n"]);
    }
}
