//! Decides whether a program needs one of the rarer machines: a Timex, a Pentagon or a +3.
//!
//! One of these is tried only if the program asked for its hardware, or failed on the usual machines. It is
//! chosen only if the program then really uses that hardware, or runs where it did not before.

use super::findings::{FRAMES_IN_USE, Findings, Gain, Outcome};
use super::verdict::{Candidate, Reason};
use crate::hardware::machine::{BANKS_128K, Hardware, Requests};

/// The machines that are worth a trial, in order, for a tape or a listing that has made these requests.
pub fn candidates(requests: Requests, has_failed: bool) -> Vec<Candidate> {
    let signs = [
        (Candidate::Timex, requests.timex_screen),
        (Candidate::Pentagon, has_failed),
        (Candidate::Pentagon512, requests.high_banks),
        (Candidate::Pentagon1024, requests.high_banks),
        (Candidate::Plus3, has_failed || requests.plus_3_paging),
    ];
    signs.into_iter().filter_map(|(candidate, is_seen)| is_seen.then_some(candidate)).collect()
}

/// The reason to prefer `candidate`, on which the program did as `own` says, to the best machine so far.
pub fn advantage(candidate: Candidate, own: &Findings, best: &Findings) -> Option<Reason> {
    if own.outcome == Outcome::Crashed || own.has_stopped_short_of(best) {
        return None;
    }
    let uses_screen_mode = own.screen_mode_frames >= FRAMES_IN_USE;
    let banks_of_512 = Hardware::Pentagon512.banks().len();
    let gain = match candidate {
        // A Timex has no more memory than a 48K.
        Candidate::Timex => {
            (uses_screen_mode && best.gain() != Some(Gain::Memory)).then_some(Gain::ScreenMode)
        }
        Candidate::Pentagon1024 if uses_screen_mode => Some(Gain::ScreenMode),
        _ if !own.is_alive() => None,
        Candidate::Pentagon1024 | Candidate::Plus3 if own.used_all_ram => Some(Gain::Memory),
        Candidate::Pentagon1024 => needs_more_than(banks_of_512, own, best).then_some(Gain::Memory),
        Candidate::Pentagon512 => needs_more_than(BANKS_128K, own, best).then_some(Gain::Memory),
        _ => None,
    };
    // A crash can go on drawing, but it does not read the keys or play a tune.
    let runs_well =
        own.outcome == Outcome::Running && (own.reads_keys() || own.ay_frames >= FRAMES_IN_USE);
    let is_cure = matches!(candidate, Candidate::Pentagon | Candidate::Plus3)
        && runs_well
        && !own.has_failed()
        && best.has_failed();
    gain.map(Reason::Gain).or(is_cure.then_some(Reason::FailsOnUsualMachines))
}

/// Whether a program needs more than the first `count` banks. Many only count the banks, and some set the
/// bits for higher ones by accident.
fn needs_more_than(count: usize, own: &Findings, best: &Findings) -> bool {
    let banks = own.used_banks;
    // A program that has found too little memory comes to rest at a screen that says so.
    let was_turned_away = best.still_screen.is_some() && best.still_screen != own.still_screen;
    if banks.filled >> count != 0 {
        banks.filled.count_ones() as usize > count || !best.is_thriving() || was_turned_away
    } else {
        banks.touched >> count != 0 && (best.has_failed() || was_turned_away && !best.is_thriving())
    }
}
