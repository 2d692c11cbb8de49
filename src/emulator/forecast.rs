//! Tells a pause in loading from the end of it. Between blocks a loader may unpack, decrypt or draw
//! for many seconds, and looks just like a game. So we run a copy ahead, to see if it comes back.

use super::Emulator;
use super::motor::listening::is_polling;
use crate::tape::Bookmark;

/// How far ahead we look, in frames: a minute and a half.
const LONGEST_PAUSE: u64 = 4500;
/// How many of those frames may be spent only waiting, as a title screen does: fifteen seconds.
const LONGEST_WAIT: u64 = 750;

#[derive(Default)]
pub struct Forecast {
    /// Where the tape stood when we last looked, and the frame by which it would move again.
    made: Option<(Bookmark, u64)>,
}

impl Forecast {
    /// Whether the tape has stopped part of the way through, and will soon go on by itself.
    pub fn expects_more_loading(&mut self, emulator: &Emulator) -> bool {
        let (deck, now) = (emulator.machine().deck(), emulator.machine().frame());
        let place = deck.bookmark();
        if deck.is_playing() || deck.is_unplayed() {
            self.made = None;
            return false;
        }
        if self.made.is_none_or(|(old_place, _)| old_place != place) {
            self.made = Some((place, next_use(emulator).unwrap_or(now)));
        }
        self.made.is_some_and(|(_, due)| now < due)
    }
}

/// The frame in which the tape would next move, if no key were pressed.
fn next_use(emulator: &Emulator) -> Option<u64> {
    let deck = emulator.machine().deck();
    if deck.is_spent() {
        return None;
    }
    let (mut copy, mut frames_waited) = (emulator.fork(), 0);
    for _ in 0..LONGEST_PAUSE {
        copy.run_frame();
        let machine = copy.machine();
        if machine.deck() != deck {
            return Some(machine.frame());
        }
        let is_waiting = machine.cpu.is_halted() || is_polling(machine) || copy.wants_line();
        frames_waited += u64::from(is_waiting);
        if frames_waited >= LONGEST_WAIT {
            break;
        }
    }
    None
}
