//! Tells a pause in loading from the end of it, so that top speed can last through the pause.
//!
//! Between two blocks of a tape, a loader may unpack, decrypt or draw for many seconds. It then
//! looks just like a game that has started. So we run a copy ahead, to see whether it uses the tape
//! again.

use super::core::State;
use super::timeline::Timeline;
use crate::hardware::tape::Bookmark;

/// The most frames (a minute and a half) for which a copy is run ahead to see whether the tape
/// restarts.
const LONGEST_PAUSE: u64 = 4500;
/// The look-ahead gives up once the program has spent this many frames (fifteen seconds) idle or
/// polling for a key, as a title screen does.
const LONGEST_WAIT: u64 = 750;

/// A cached prediction of whether the tape will move again. It is kept for as long as the tape
/// stays where it is, since looking ahead is slow.
#[derive(Default)]
pub struct Forecast {
    /// The tape's position at the last look-ahead, and the frame by which the tape should restart.
    /// If no restart was found, the frame is that of the look-ahead itself.
    prediction: Option<(Bookmark, u64)>,
}

impl Forecast {
    /// The forecast for a machine that is known to have finished with the tape for now.
    pub fn of_no_more_loading(state: &State) -> Self {
        Self { prediction: Some((state.machine().deck().bookmark(), 0)) }
    }

    /// Whether the tape has stopped part of the way through, and will soon go on by itself.
    pub(super) fn tape_will_move(&mut self, timeline: &Timeline) -> bool {
        let deck = timeline.machine().deck();
        let now = timeline.machine().frame();
        let bookmark = deck.bookmark();
        if deck.is_playing() || deck.is_unplayed() {
            self.prediction = None;
            return false;
        }
        if self.prediction.is_none_or(|(old_bookmark, _)| old_bookmark != bookmark) {
            self.prediction = Some((bookmark, next_use(timeline).unwrap_or(now)));
        }
        self.prediction.is_some_and(|(_, due)| now < due)
    }
}

/// Runs a copy ahead with no keys pressed, and returns the frame in which the tape next moves.
/// Returns `None` if the tape is finished, or does not move within the look-ahead.
fn next_use(timeline: &Timeline) -> Option<u64> {
    let deck = timeline.machine().deck();
    if deck.is_spent() {
        return None;
    }
    let mut copy = timeline.fork();
    let mut frames_waited = 0;
    for _ in 0..LONGEST_PAUSE {
        copy.run_frame();
        let machine = copy.machine();
        if machine.deck().is_playing() || machine.deck().bookmark() != deck.bookmark() {
            return Some(machine.frame());
        }
        let is_waiting =
            machine.cpu.is_halted() || copy.state().is_polling() || copy.state().wants_line();
        frames_waited += u64::from(is_waiting);
        if frames_waited >= LONGEST_WAIT {
            break;
        }
    }
    None
}
