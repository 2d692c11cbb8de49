//! Holds back a tape or a listing that has just been opened, until its machine has been chosen.

use crate::emulator::{Command, Emulator};
use crate::hardware::machine::Model;
use crate::trials::machine::{Chooser, Verdict};

pub struct Choosing {
    chooser: Chooser,
    /// The commands that opened the file, to be given again if the machine changes.
    opening: Vec<Command>,
}

impl Choosing {
    /// Starts the trials that choose a machine for the file that the command `opening` has opened.
    /// Returns `None` if no trial is needed.
    pub fn start(opening: &Command) -> Option<Self> {
        Some(Self { chooser: Chooser::new(opening)?, opening: vec![opening.clone()] })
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

    /// Runs one frame of a trial, and returns `None` while the trials continue. When they end,
    /// switches `emulator` to the chosen machine, and returns a phrase that names the machine and
    /// the reason.
    pub fn run_frame(&mut self, emulator: &mut Emulator) -> Option<String> {
        let own = emulator.machine_choice().model;
        let opened_on = *emulator.machine().model();
        let (reset, reason) = match self.chooser.run_frame()? {
            Verdict::Keep48K => ((opened_on != own).then_some(Command::ResetAfresh), None),
            Verdict::Upgrade(upgrade) => {
                // Keep the current model if it has paging already, since the file may have asked
                // for a +2.
                let paged = Some(opened_on).filter(|model| model.hardware.has_paging());
                let like_own = Model::SPECTRUM_128K.with_quirks(false, own.has_late_timings());
                let model = Model { usr_0: upgrade.usr_0, ..paged.unwrap_or(like_own) };
                (Some(Command::ResetFor(model)), Some(upgrade.gain.reason()))
            }
        };
        if let Some(reset) = reset {
            [reset].into_iter().chain(self.opening.drain(..)).for_each(|it| emulator.apply(it));
            // The user had these warnings when the file was first opened.
            emulator.take_notices();
        }
        let model = emulator.machine().model();
        Some(reason.map_or(format!("a {model}"), |reason| format!("a {model}, {reason}")))
    }
}
