//! A log of the changes that the user makes to the BASIC program, from which a host keeps copies.
//!
//! The core reports an edit each time that it makes one, so it reports the same edit again when the
//! timeline replays the past. The log lets each edit through once. It also looks ahead, so that a
//! line is not lost if the machine is reset just after the user has typed it.

use super::core::{Command, Edit};
use super::timeline::Timeline;

/// The most frames that a copy of the emulator is run ahead (half a minute).
const MAX_FRAMES_AHEAD: usize = 1500;

#[derive(Default)]
pub struct EditLog {
    /// The edits that the host has yet to take.
    edits: Vec<Edit>,
    /// The clock up to which edits have been logged. An edit with an earlier clock is only being
    /// replayed, and is skipped.
    logged_until: u64,
    /// The clock at which `foresee` last ran a copy ahead, or `None` if a command has been given
    /// since.
    foreseen_from: Option<u64>,
}

impl EditLog {
    /// Logs the edits that the core has reported, apart from any that are already in the log.
    pub fn collect(&mut self, timeline: &mut Timeline) {
        for (clock, edit) in timeline.take_edits() {
            if clock >= self.logged_until {
                self.logged_until = clock + 1;
                self.edits.push(edit);
            }
        }
    }

    pub fn take(&mut self, timeline: &mut Timeline) -> Vec<Edit> {
        self.collect(timeline);
        std::mem::take(&mut self.edits)
    }

    /// Runs a copy of the emulator ahead, and logs the edits that the keys already typed will make.
    pub fn foresee(&mut self, timeline: &mut Timeline) {
        self.collect(timeline);
        let now = timeline.machine().clock();
        if !timeline.state().has_unfinished_typing() || self.foreseen_from.replace(now) == Some(now)
        {
            return;
        }
        let mut copy = timeline.fork();
        for _ in 0..MAX_FRAMES_AHEAD {
            copy.run_frame();
            if !copy.state().has_unfinished_typing() {
                break;
            }
        }
        self.collect(&mut copy);
    }

    /// Updates the log before a new command, which may interrupt typing that the ROM has not
    /// finished with.
    pub fn prepare_for(&mut self, command: &Command, timeline: &mut Timeline) {
        match command {
            Command::KeyUp(_) | Command::Joystick(..) | Command::LetGo => return,
            Command::MoveMouse(..) | Command::MouseButton(..) => return,
            Command::SetGame(_) | Command::SetSide(_) => return,
            Command::KeyDown(..) | Command::EnterLine(_) => self.collect(timeline),
            _ => self.foresee(timeline),
        }
        // The command changes what happens from here, so no later edit counts as logged.
        self.logged_until = timeline.machine().clock();
        self.foreseen_from = None;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::basic::{Program, lister, listing};
    use crate::emulator::{Emulator, Options};
    use crate::firmware::rom::AMSTRAD_48;
    use crate::hardware::machine::Model;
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
