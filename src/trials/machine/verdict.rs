//! Decides between a 48K and a 128K, from what the program did on each.

use serde::{Deserialize, Serialize};

use super::findings::{Findings, Gain, Outcome};
use crate::hardware::machine::Model;

/// The machines, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Candidate {
    /// A 128K that loads the tape from its menu.
    TapeLoader,
    /// A 128K in USR 0 mode.
    Usr0,
    Spectrum48,
    Timex,
    Pentagon,
    Pentagon512,
    Pentagon1024,
    Plus3,
}

impl Candidate {
    /// The candidate's model, with the quirks of the user's own 48K.
    pub fn model_like(self, own: Model) -> Model {
        let spectrum_128 = Model::SPECTRUM_128K.with_quirks(false, own.has_late_timings());
        match self {
            Self::TapeLoader => spectrum_128,
            Self::Usr0 => spectrum_128.in_usr_0_mode(),
            Self::Spectrum48 => own,
            Self::Timex => Model::TC2048,
            Self::Pentagon => Model::PENTAGON,
            Self::Pentagon512 => Model::PENTAGON_512,
            Self::Pentagon1024 => Model::PENTAGON_1024,
            Self::Plus3 => Model::PLUS_3,
        }
    }
}

/// Why a machine was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// The program ran on a 48K, and gained nothing from a 128K.
    NoGain,
    Gain(Gain),
    FailsOn48K,
    FailsOn128K,
    FailsOnUsualMachines,
    /// The program ran properly on no machine, and got furthest on this one.
    GotFurthest,
}

impl Reason {
    /// The reason in words, to follow the machine's name and a comma. A 48K that runs the program
    /// needs no reason.
    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::NoGain | Self::FailsOn128K => None,
            Self::Gain(Gain::Memory) => Some("for its memory"),
            Self::Gain(Gain::SecondScreen) => Some("for its second screen"),
            Self::Gain(Gain::Sound) => Some("for its sound"),
            Self::Gain(Gain::ScreenMode) => Some("for its screen modes"),
            Self::FailsOnUsualMachines => Some("as neither a 48K nor a 128K would run it"),
            Self::FailsOn48K => Some("as a 48K would not run it"),
            Self::GotFurthest => {
                Some("where it got furthest: it crashed or showed no picture on every machine")
            }
        }
    }
}

/// The machine that the trials have chosen, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub machine: Candidate,
    pub reason: Reason,
}

/// Compares the findings on the 48K with those on `best_128k`, the kind of 128K that did best.
pub fn compare(
    best_128k: Candidate,
    on_128k: &Findings,
    in_usr_0: Option<&Findings>,
    on_48k: &Findings,
) -> Verdict {
    let choose_128k = |reason| Verdict { machine: best_128k, reason };
    let choose_48k = |reason| Verdict { machine: Candidate::Spectrum48, reason };
    let gain = on_128k.gain().map(Reason::Gain);
    match (on_128k.is_alive(), on_48k.is_alive()) {
        (false, false) if on_128k.got_further_than(on_48k) => choose_128k(Reason::GotFurthest),
        (false, false) => choose_48k(Reason::GotFurthest),
        (false, true) => choose_48k(Reason::FailsOn128K),
        (true, false) => choose_128k(gain.unwrap_or(Reason::FailsOn48K)),
        (true, true) if fails_only_on_128k(on_128k, on_48k) => choose_48k(Reason::FailsOn128K),
        (true, true) => match gain {
            Some(gain) => choose_128k(gain),
            None if fails_only_on_48k(on_128k, on_48k) || is_turned_away(in_usr_0, on_48k) => {
                choose_128k(Reason::FailsOn48K)
            }
            None => choose_48k(Reason::NoGain),
        },
    }
}

/// Whether a program that was alive on both machines still did clearly worse on the 128K.
fn fails_only_on_128k(on_128k: &Findings, on_48k: &Findings) -> bool {
    if on_128k.has_hung() {
        return on_48k.is_livelier_than(on_128k);
    }
    // A 48K that has gone wrong for want of memory may look lively.
    let needs_memory = on_128k.gain() == Some(Gain::Memory);
    on_128k.has_stopped_short_of(on_48k) || on_128k.outcome < on_48k.outcome && !needs_memory
}

/// Whether a program that was alive on both machines still did clearly worse on the 48K.
fn fails_only_on_48k(on_128k: &Findings, on_48k: &Findings) -> bool {
    // 128 BASIC is slower, so a BASIC program may simply not have come to its end there.
    let has_stopped = on_48k.ended_early || on_48k.outcome == Outcome::Quit;
    on_128k.is_livelier_than(on_48k)
        || has_stopped && on_128k.outcome > on_48k.outcome && on_128k.activity.count() > 0
}

/// Whether the program tested for a 128K, and then came to rest on a 48K at a screen of its own,
/// such as "128K only". A program that does not care comes to the same screen as in USR 0 mode.
fn is_turned_away(in_usr_0: Option<&Findings>, on_48k: &Findings) -> bool {
    on_48k.tried_to_page()
        && on_48k.still_screen.is_some()
        && in_usr_0.is_some_and(|in_usr_0| in_usr_0.still_screen != on_48k.still_screen)
}
