//! The lead from the cassette deck to the Spectrum's EAR socket.
//!
//! The lead has no port of its own: its signal is one bit of the ULA's. The signal is also heard
//! through the speaker.

use crate::audio::{Sound, Step};
use crate::tape::Deck;

pub const LOUDNESS: f32 = 0.15;

/// The tape deck as connected to the machine. The deck is advanced lazily, only when its state is
/// about to be used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TapeLead {
    pub deck: Deck,
    /// The time in the frame up to which the deck has played.
    pub time: u32,
}

impl TapeLead {
    /// Plays the tape up to the time `now`, and adds its edges to `sound`.
    pub fn catch_up(&mut self, now: u32, sound: &mut Sound) {
        let start = std::mem::replace(&mut self.time, now);
        self.deck.advance(now - start, |offset, high| {
            let height = if high { LOUDNESS } else { -LOUDNESS };
            sound.steps.push(Step { time: start + offset, height });
        });
    }

    /// The earliest time in the frame at which the signal can next change.
    pub fn next_edge(&self) -> u64 {
        self.deck.steady_for().saturating_add(self.time.into())
    }
}
