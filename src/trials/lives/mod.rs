//! Finds a game's counter of lives in the rewind history, and a POKE that holds it.
//!
//! 1. `counters` lists the bytes that have been counting, the likeliest first.
//! 2. `patches` finds the instruction that changed each one, and ways to disarm it.
//! 3. A patch is proved by playing the same `moment` again. The counter must hold, and the program
//!    must go on in the same `places` as it did without the patch.
//! 4. The counter is set to its last life. If the game then ends without the patch, and goes on with
//!    it, the counter is the one that matters.

mod counters;
mod moment;
mod patches;
mod places;
#[cfg(test)]
mod tests;

use counters::{Counter, Counting};
use moment::{Allowance, Moment, Replay};
use patches::Patch;

use crate::emulator::Past;
use crate::formats::Poke;

/// The frames after which a search tries no more patches. They take about two seconds.
const ALLOWANCE: u64 = 18_000;
/// The most deaths that are played again for one counter. A game may have a routine for each kind.
const MAX_DEATHS: usize = 3;
/// Two runs are at the same stage of a game if they share this much of their places.
const SAME_STAGE: f32 = 0.55;
/// Once lives have been found, a counter whose score is lower by this much is not tried.
const SCORE_MARGIN: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    Lives,
    /// Time, energy, ammunition or anything else that is not the lives.
    Other,
}

/// A counter, and the POKEs that were proved to hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldCounter {
    pub address: u16,
    pub pokes: Vec<Poke>,
    pub is_lives: bool,
    /// Whether the game was seen to end when the counter ran out, and to go on with the POKEs.
    ends_game: bool,
}

/// The counters that can be held, the likeliest first.
pub async fn search(past: Past, sought: Sought) -> Vec<HeldCounter> {
    let mut counters = counters::find(&past).await;
    if sought == Sought::Other {
        counters.retain(|counter| counter.counting != Counting::UpByOne);
        counters.sort_by_key(|counter| counter.counts.len() < 2);
    }
    let mut allowance = Allowance::of(ALLOWANCE);
    let mut found = Vec::<HeldCounter>::new();
    let mut lowest_score = f32::MIN;
    for counter in counters {
        if allowance.is_spent() || counter.score < lowest_score {
            break;
        }
        let Some(held) = hold(&counter, &past, &mut allowance).await else { continue };
        if sought == Sought::Lives && held.is_lives && held.ends_game {
            lowest_score = lowest_score.max(counter.score - SCORE_MARGIN);
        }
        if found.iter().all(|other| other.pokes != held.pokes) {
            found.push(held);
        }
    }
    match sought {
        Sought::Lives => found.sort_by_key(|held| (!held.is_lives, !held.ends_game)),
        Sought::Other => found.sort_by_key(|held| (held.is_lives, !held.ends_game)),
    }
    found
}

async fn hold(counter: &Counter, past: &Past, allowance: &mut Allowance) -> Option<HeldCounter> {
    let mut pokes = Vec::new();
    let mut ends_game = false;
    // The first death has the most lives in hand, so the game goes on after it.
    let (first, later) = counter.counts.split_first()?;
    for &change in [first].into_iter().chain(later.iter().rev()).take(MAX_DEATHS) {
        let moment = Moment::of(counter.location, change, past, allowance).await?;
        if pokes.is_empty() {
            (pokes, ends_game) = prove_patch(counter, &moment, &[], allowance).await?;
        } else if !moment.is_stopped_by(&pokes, allowance).await
            && let Some((more, _)) = prove_patch(counter, &moment, &pokes, allowance).await
        {
            pokes = more;
        }
    }
    // Many bytes go down by one at some time, so a single change that ends nothing is no evidence.
    (ends_game || counter.counts.len() >= 2).then(|| HeldCounter {
        address: counter.location.address(),
        pokes,
        is_lives: counter.looks_like_lives()
            && (ends_game || counter.counting == Counting::DownByOne),
        ends_game,
    })
}

/// Finds a patch that holds the counter at this moment, on top of the `earlier` POKEs. Returns all
/// the POKEs, and whether they were seen to save the game from ending.
async fn prove_patch(
    counter: &Counter,
    moment: &Moment,
    earlier: &[Poke],
    allowance: &mut Allowance,
) -> Option<(Patch, bool)> {
    let mut unpatched = None;
    for patches in moment.patches(allowance).await {
        let mut proved = None;
        for patch in patches {
            let pokes = [earlier, &patch].concat();
            if allowance.is_spent() || !moment.is_stopped_by(&pokes, allowance).await {
                continue;
            }
            let unpatched = match &unpatched {
                Some(replay) => replay,
                None => unpatched.insert(moment.replay(None, &[], allowance).await),
            };
            let patched = moment.replay(None, &pokes, allowance).await;
            if !goes_on_as_before(&patched, unpatched) {
                continue;
            }
            match outcome_on_last_life(counter, moment, &pokes, &patched, allowance).await {
                LastLife::Saved => return Some((pokes, true)),
                LastLife::EndsNothing => return Some((pokes, false)),
                LastLife::StillEnds => proved = proved.or(Some((pokes, false))),
            }
        }
        if proved.is_some() {
            return proved;
        }
    }
    None
}

/// Whether a patched replay has neither hung, nor crashed, nor ended the game.
fn goes_on_as_before(patched: &Replay, unpatched: &Replay) -> bool {
    // Without the patch, a second death may have ended the game.
    let may_have_ended = unpatched.values.len() > 2;
    let (all_patched, all_unpatched) =
        ([&patched.early, &patched.late], [&unpatched.early, &unpatched.late]);
    unpatched.early.share_in(&all_patched) >= SAME_STAGE
        && patched.late.share_in(&all_unpatched) >= SAME_STAGE
        && (may_have_ended || unpatched.late.share_in(&[&patched.late]) >= SAME_STAGE)
}

enum LastLife {
    /// The game ends without the POKEs, and goes on with them.
    Saved,
    StillEnds,
    EndsNothing,
}

/// Plays the moment with the counter nearly run out. `going_on` is a replay in which the game goes on.
async fn outcome_on_last_life(
    counter: &Counter,
    moment: &Moment,
    pokes: &[Poke],
    going_on: &Replay,
    allowance: &mut Allowance,
) -> LastLife {
    let has_ended = |replay: Replay| {
        going_on.late.share_in(&[&replay.late]) < SAME_STAGE
            || replay.late.share_in(&[&going_on.early, &going_on.late]) < SAME_STAGE
    };
    for value in counter.last_values() {
        if has_ended(moment.replay(Some(value), &[], allowance).await) {
            // A game that tests for zero before it counts needs one life in hand.
            let patched =
                moment.replay(Some(value.max(counter.zero() + 1)), pokes, allowance).await;
            return if has_ended(patched) { LastLife::StillEnds } else { LastLife::Saved };
        }
    }
    LastLife::EndsNothing
}
