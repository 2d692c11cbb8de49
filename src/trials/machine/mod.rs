//! Chooses the machine for a tape or a listing, by trying it.
//!
//! A tape does not say which Spectrum it is for. Some programs need a 128K's memory or play its
//! sound chip, the AY. Some of those load only from the 128K's Tape Loader, and others only in
//! "USR 0 mode", which is 48 BASIC with the paging unlocked. Others again crash on any 128K. So the
//! file is run out of sight on up to three machines, and is judged by what it does there. A program
//! that gains nothing from a 128K gets a 48K.

mod findings;
#[cfg(test)]
mod tests;
mod trial;

use std::sync::Arc;

pub use findings::Gain;
use findings::{Findings, Outcome};
use trial::{SHORT_LOAD, Trial};

use crate::basic::keywords::{OUT, USR};
use crate::basic::{Program, stored};
use crate::emulator::{self, Command};
use crate::hardware::machine::Model;
use crate::hardware::tape::Tape;

/// The choice of a 128K, in USR 0 mode or not, and the reason for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Upgrade {
    pub usr_0: bool,
    pub gain: Gain,
}

/// The machine that the trials have chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Keep48K,
    Upgrade(Upgrade),
}

/// The machines, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Candidate {
    TapeLoader,
    Usr0,
    Spectrum48,
}

impl Candidate {
    fn model(self) -> Model {
        match self {
            Self::TapeLoader => Model::SPECTRUM_128K,
            Self::Usr0 => Model::SPECTRUM_128K.in_usr_0_mode(),
            Self::Spectrum48 => Model::SPECTRUM_48K,
        }
    }
}

/// Chooses a machine for a file. It runs the trials a frame at a time, so that a window stays
/// responsive.
pub struct Chooser {
    opening: Command,
    candidate: Candidate,
    trial: Trial,
    /// The kind of 128K that has done best so far.
    best: Option<(Candidate, Findings)>,
    /// Once USR 0 mode has been tried, the screen at which the program came to rest there, if any.
    /// A program that does not care about its machine comes to the same screen on a 48K.
    usr_0_screen: Option<Option<Vec<u8>>>,
}

impl Chooser {
    /// `opening` is the command that opens the file. Returns `None` if there is nothing to try.
    pub fn new(opening: &Command) -> Option<Self> {
        let is_worth_trying = match opening {
            Command::OpenTape(tape) => tape_is_worth_trying(tape),
            // A listing that has the 128K's own commands says what it needs.
            Command::OpenProgram(program) => !program.uses_128_basic() && can_use_ports(program),
            _ => false,
        };
        let candidate = Candidate::TapeLoader;
        is_worth_trying.then(|| Self {
            opening: opening.clone(),
            candidate,
            trial: Trial::new(candidate.model(), opening.clone()),
            best: None,
            usr_0_screen: None,
        })
    }

    /// The machine that is being tried, and how much of the tape it has had, in percent.
    pub fn progress(&self) -> (Model, usize) {
        (self.candidate.model(), self.trial.machine().deck().percent_played())
    }

    /// Runs one frame of the current trial. Returns the verdict once there is one.
    pub fn run_frame(&mut self) -> Option<Verdict> {
        let findings = self.trial.run_frame()?;
        let (candidate, best) = match (self.candidate, self.best.take()) {
            (Candidate::Spectrum48, Some((candidate, best))) => {
                return Some(verdict(candidate, self.gain_over_48k(&best, &findings)));
            }
            (candidate, earlier) => {
                if candidate == Candidate::Usr0 {
                    self.usr_0_screen = Some(findings.still_screen.clone());
                }
                match earlier {
                    Some((earlier, best)) if !findings.beats(&best) => (earlier, best),
                    _ => (candidate, findings),
                }
            }
        };
        let Some(next) = self.next_candidate(&best) else {
            // With no trial of the 48K, only filled banks make up for a crash.
            let gain = best
                .gain()
                .filter(|&gain| best.outcome != Outcome::Crashed || gain == Gain::Memory);
            return Some(verdict(candidate, gain));
        };
        self.best = Some((candidate, best));
        self.candidate = next;
        self.trial = Trial::new(next.model(), self.opening.clone());
        None
    }

    /// The machine to try next, if any. A long load is tried again only after a crash, and never on
    /// the 48K.
    fn next_candidate(&self, best: &Findings) -> Option<Candidate> {
        let is_quick = best.frames_of_pulses < SHORT_LOAD;
        let is_in_doubt =
            if is_quick { !best.is_plain() } else { best.outcome == Outcome::Crashed };
        let is_thriving = best.outcome == Outcome::Running && best.gain().is_some();
        if self.candidate == Candidate::TapeLoader && is_in_doubt {
            Some(Candidate::Usr0)
        } else {
            (is_quick && !is_thriving).then_some(Candidate::Spectrum48)
        }
    }

    /// What the best 128K does for the program that the 48K did not, if anything.
    fn gain_over_48k(&self, best: &Findings, on_48k: &Findings) -> Option<Gain> {
        match best.gain() {
            // A 48K that has gone wrong for want of memory may look lively.
            Some(Gain::Memory) if best.outcome != Outcome::Crashed => Some(Gain::Memory),
            Some(gain) => (best.outcome >= on_48k.outcome).then_some(gain),
            None => {
                let outlasts_48k = best.outcome > on_48k.outcome
                    && (best.is_responsive || on_48k.outcome == Outcome::Crashed);
                (outlasts_48k || self.is_turned_away(best, on_48k)).then_some(Gain::Running)
            }
        }
    }

    /// Whether the program tested for a 128K, and then came to rest on a 48K at a screen of its
    /// own, such as "128K only".
    fn is_turned_away(&self, best: &Findings, on_48k: &Findings) -> bool {
        on_48k.tried_to_page
            && best.outcome >= on_48k.outcome.max(Outcome::Ended)
            && on_48k.still_screen.is_some()
            && self.usr_0_screen.as_ref().is_some_and(|screen| *screen != on_48k.still_screen)
    }
}

fn verdict(candidate: Candidate, gain: Option<Gain>) -> Verdict {
    let usr_0 = candidate == Candidate::Usr0;
    gain.map_or(Verdict::Keep48K, |gain| Verdict::Upgrade(Upgrade { usr_0, gain }))
}

/// Whether a tape could gain from a 128K. It cannot if nothing would load it, or if all that it
/// holds is a BASIC program that uses no ports.
fn tape_is_worth_trying(tape: &Arc<Tape>) -> bool {
    // Protected loaders start themselves in ways that a listing does not show.
    emulator::can_auto_load(tape)
        && emulator::first_program(tape).is_none_or(|(program, has_more)| {
            program.autostart.is_some() || has_more() || can_use_ports(&program)
        })
}

/// Whether a program has an OUT, or calls machine code. `USR "a"` is only the address of a graphic.
fn can_use_ports(program: &Program) -> bool {
    let mut statements =
        stored::lines(&program.lines).flat_map(|line| stored::statements(line.body()));
    statements.any(|statement| {
        let calls_code = |pair: &[u8]| pair[0] == USR && pair[1] != b'"';
        statement.first() == Some(&OUT) || statement.windows(2).any(calls_code)
    })
}
