//! Holds back a tape, a listing or a disk that has just been opened, until its machine has been chosen.

use crate::emulator::{Command, Emulator};
use crate::hardware::machine::Model;
use crate::trials::Spawn;
use crate::trials::machine::{Candidate, Chooser, Reason, Verdict};

pub struct Choosing {
    chooser: Chooser,
    /// The commands that opened the file, to be given again if the machine changes.
    opening: Vec<Command>,
}

impl Choosing {
    /// Starts the trials that choose a machine for the file that the command `opening` has opened.
    /// Returns `None` if no trial is needed.
    pub fn start(opening: &Command, emulator: &Emulator, spawn: Spawn) -> Option<Self> {
        let chooser = Chooser::new(
            opening,
            emulator.machine_choice().model,
            emulator.tr_dos().cloned(),
            spawn,
        )?;
        Some(Self { chooser, opening: vec![opening.clone()] })
    }

    /// Records a command that was given after the file was opened, so that it is repeated if the
    /// file is opened again on another machine.
    pub fn repeat_after_opening(&mut self, command: Command) {
        self.opening.push(command);
    }

    /// A short description of the trials' progress.
    pub fn progress(&self) -> String {
        let (model, percent) = self.chooser.progress();
        format!("Trying a {model}: {percent}%")
    }

    /// Runs one frame of a trial. Returns the verdict once there is one.
    pub fn run_frame(&mut self) -> Option<Verdict> {
        self.chooser.run_frame()
    }

    /// Switches `emulator` to the chosen machine. Returns a phrase that names the machine and the reason,
    /// or `None` if a disk has only kept the machine that it had.
    pub fn finish(
        &mut self,
        Verdict { machine, reason }: Verdict,
        emulator: &mut Emulator,
    ) -> Option<String> {
        let own = emulator.machine_choice().model;
        let opened_on = *emulator.machine().model();
        if (machine, reason) == (Candidate::Pentagon, Reason::NoGain) {
            return None;
        } else if reason == Reason::NoGain {
            // The file still gets any machine that it asks for, since it did not fail on a 128K.
            if opened_on != own {
                self.open_again(Command::ResetAfresh, emulator);
            }
        } else if matches!(machine, Candidate::TapeLoader | Candidate::Usr0)
            && opened_on.hardware.has_paging()
        {
            // The file may have asked for a +2.
            self.open_again_on(Model { usr_0: machine == Candidate::Usr0, ..opened_on }, emulator);
        } else {
            self.open_again_on(machine.model_like(own), emulator);
        }
        let model = emulator.machine().model();
        Some(reason.words().map_or(format!("a {model}"), |reason| format!("a {model}, {reason}")))
    }

    /// A machine that a trial has loaded just as `emulator` is about to, if there is one.
    pub fn into_load_like(self, emulator: &Emulator) -> Option<Emulator> {
        self.chooser.into_load_like(emulator)
    }

    /// Opens the file again on `model`, whatever machine a tape asks for.
    fn open_again_on(&mut self, model: Model, emulator: &mut Emulator) {
        if let Some(Command::OpenTape(tape)) = self.opening.first().cloned() {
            self.opening[0] = Command::OpenTapeOnThisMachine(tape);
        }
        if model != *emulator.machine().model() {
            self.open_again(Command::ResetFor(model), emulator);
        }
    }

    fn open_again(&mut self, reset: Command, emulator: &mut Emulator) {
        emulator.apply(reset);
        self.opening.drain(..).for_each(|command| emulator.apply(command));
        // The user had these warnings when the file was first opened.
        emulator.take_notices();
    }
}
