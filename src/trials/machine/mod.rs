//! Chooses the machine for a tape, a listing or a disk, by trying it.
//!
//! A tape does not say which Spectrum it is for. Some programs need a 128K's memory or play its
//! sound chip, the AY. Some of those load only from the 128K's Tape Loader, and others only in
//! "USR 0 mode", which is 48 BASIC with the paging unlocked. Others again crash on any 128K. So the
//! file is run out of sight on up to three machines, and the runs are compared. The machine that is
//! chosen has always been tried. A program that gains nothing from a 128K gets a 48K.
//!
//! A program that fails on all of those, or asks for other hardware, is then tried on the `rarer` machines.
//! A TR-DOS disk is tried on a Pentagon, to see whether it asks for more memory.

mod findings;
mod head_start;
mod rarer;
mod signs;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

use std::sync::Arc;

use findings::Findings;
use head_start::HeadStart;
use trial::{SHORT_LOAD, Trial};
pub use verdict::{Candidate, Reason, Verdict};

use super::Spawn;
use crate::basic::keywords::{OUT, USR};
use crate::basic::{Program, stored};
use crate::emulator::{self, Command, Emulator, MachineRule, Options};
use crate::hardware::disk::System;
use crate::hardware::machine::{AddOnChoice, Model, Requests, Rom};
use crate::hardware::tape::Tape;

/// Chooses a machine for a file. It runs the trials a frame at a time, so that a window stays
/// responsive.
pub struct Chooser {
    opening: Command,
    /// The user's 48K, whose Issue 2 board or late timings the trials have too.
    own_model: Model,
    tr_dos: Option<Arc<Rom>>,
    /// The machine that is being tried.
    candidate: Candidate,
    trial: Trial,
    /// The trial on a 48K, which comes last and is usually needed.
    on_48k: Option<HeadStart>,
    /// The kind of 128K that has done best so far.
    best_128k: Option<(Candidate, Findings)>,
    /// The findings in USR 0 mode, if that has been tried.
    in_usr_0: Option<Findings>,
    /// All that the program has asked of the hardware, in any trial.
    requests: Requests,
    /// The verdict so far and its findings, once the usual machines have been tried.
    leader: Option<(Verdict, Findings)>,
    /// The rarer machines that are still to be tried.
    waiting: std::vec::IntoIter<Candidate>,
    /// The machines that the finished trials have loaded from pulses.
    loaded: Vec<Emulator>,
}

impl Chooser {
    /// `opening` is the command that opens the file. Returns `None` if there is nothing to try.
    pub fn new(
        opening: &Command,
        own_model: Model,
        tr_dos: Option<Arc<Rom>>,
        spawn: Spawn,
    ) -> Option<Self> {
        let is_worth_trying = match opening {
            Command::OpenTape(tape) => tape_is_worth_trying(tape),
            // A listing that has the 128K's own commands says what it needs.
            Command::OpenProgram(program) => !program.uses_128_basic() && can_use_ports(program),
            Command::OpenDisk(disk) => disk.system == System::TrDos,
            _ => false,
        };
        let is_disk = matches!(opening, Command::OpenDisk(_));
        let candidate = if is_disk { Candidate::Pentagon } else { Candidate::TapeLoader };
        let start_48k = {
            let opening = opening.clone();
            move || Trial::new(own_model, opening, None)
        };
        is_worth_trying.then(|| Self {
            on_48k: (!is_disk).then(|| HeadStart::new(spawn, start_48k)),
            opening: opening.clone(),
            own_model,
            candidate,
            trial: Trial::new(candidate.model_like(own_model), opening.clone(), tr_dos.clone()),
            tr_dos,
            requests: Requests::default(),
            leader: None,
            waiting: Vec::new().into_iter(),
            best_128k: None,
            in_usr_0: None,
            loaded: Vec::new(),
        })
    }

    /// The machine that is being tried, and how much of the tape it has had, in percent.
    pub fn progress(&self) -> (Model, usize) {
        let machine = self.trial.machine();
        (*machine.model(), machine.deck().percent_played())
    }

    /// A machine that a trial has loaded just as `emulator` is about to, if there is one.
    pub fn into_load_like(self, emulator: &Emulator) -> Option<Emulator> {
        let own = emulator.options();
        let add_on_choice = AddOnChoice { on_demand: true, ..own.add_on_choice };
        let options = Options { machine_rule: MachineRule::Fixed, add_on_choice, ..own };
        self.loaded.into_iter().find(|tried| {
            tried.machine().model() == emulator.machine().model()
                && tried.options() == options
                && tried.rom_48() == emulator.rom_48()
        })
    }

    /// Runs one frame of the current trial. Returns the verdict once there is one.
    pub fn run_frame(&mut self) -> Option<Verdict> {
        if !self.trial.is_over() {
            self.trial.run_frame();
            return None;
        }
        let findings = self.trial.finish();
        self.loaded.extend(self.trial.take_loaded());
        self.requests = self.requests | findings.requests;
        let (verdict, findings) = match self.leader.take() {
            Some((verdict, best)) => match rarer::advantage(self.candidate, &findings, &best) {
                Some(reason) => (Verdict { machine: self.candidate, reason }, findings),
                None => (verdict, best),
            },
            None if self.candidate == Candidate::Pentagon => {
                let requests =
                    Requests { high_banks: self.requests.high_banks, ..Requests::default() };
                self.waiting = rarer::candidates(requests, false).into_iter();
                (Verdict { machine: self.candidate, reason: Reason::NoGain }, findings)
            }
            None => {
                let (verdict, findings) = self.judge_usual_machine(findings)?;
                self.waiting = rarer::candidates(self.requests, findings.has_failed()).into_iter();
                (verdict, findings)
            }
        };
        let Some(next) = self.waiting.next() else { return Some(verdict) };
        self.leader = Some((verdict, findings));
        self.start_trial(next);
        None
    }

    /// Takes the findings on a 128K or a 48K. Returns the best of those machines, with its findings, or
    /// starts the next trial if that is not yet known.
    fn judge_usual_machine(&mut self, findings: Findings) -> Option<(Verdict, Findings)> {
        if self.candidate == Candidate::Usr0 {
            self.in_usr_0 = Some(findings.clone());
        }
        let (best, on_128k) = match self.best_128k.take() {
            Some((best, on_128k)) if self.candidate == Candidate::Spectrum48 => {
                let verdict = verdict::compare(best, &on_128k, self.in_usr_0.as_ref(), &findings);
                return Some((verdict, if verdict.machine == best { on_128k } else { findings }));
            }
            Some((best, on_128k)) if !findings.beats(&on_128k) => (best, on_128k),
            _ => (self.candidate, findings),
        };
        let next = match on_128k.gain() {
            _ if self.candidate == Candidate::TapeLoader && may_do_better_in_usr_0(&on_128k) => {
                Candidate::Usr0
            }
            Some(gain) if on_128k.is_thriving() => {
                self.on_48k = None;
                return Some((Verdict { machine: best, reason: Reason::Gain(gain) }, on_128k));
            }
            _ => Candidate::Spectrum48,
        };
        self.best_128k = Some((best, on_128k));
        self.start_trial(next);
        None
    }

    fn start_trial(&mut self, candidate: Candidate) {
        self.candidate = candidate;
        let head_start = self.on_48k.take_if(|_| candidate == Candidate::Spectrum48);
        self.trial = head_start.and_then(HeadStart::take).unwrap_or_else(|| {
            Trial::new(
                candidate.model_like(self.own_model),
                self.opening.clone(),
                self.tr_dos.clone(),
            )
        });
    }
}

/// Whether USR 0 mode is worth a trial, after these findings under the Tape Loader. A long load is
/// repeated only if it went wrong.
fn may_do_better_in_usr_0(findings: &Findings) -> bool {
    if findings.frames_of_pulses < SHORT_LOAD {
        !findings.is_plain()
    } else {
        findings.has_failed()
    }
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
