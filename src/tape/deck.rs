//! The cassette deck: a tape, a motor, and the level on the lead to the computer.

use std::sync::Arc;

use super::cursor::{Cursor, Part, Pulse};
use super::{Block, Tape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deck {
    tape: Option<Arc<Tape>>,
    cursor: Cursor,
    /// What is left of the pulse under the cursor; nothing at the end of the tape.
    pulse: Option<Pulse>,
    motor: bool,
}

impl Deck {
    pub fn with_tape(tape: Arc<Tape>) -> Self {
        let mut deck = Self { tape: Some(tape), ..Self::default() };
        deck.rewind();
        deck
    }

    pub fn rewind(&mut self) {
        self.motor = false;
        self.seek(Cursor::default());
    }

    pub fn set_motor(&mut self, on: bool) {
        self.motor = on && !self.is_at_end();
    }

    pub fn is_playing(&self) -> bool {
        self.motor
    }

    /// True with no tape, too.
    pub fn is_at_end(&self) -> bool {
        self.pulse.is_none()
    }

    pub fn is_in_pilot(&self) -> bool {
        self.pulse.is_some_and(|pulse| pulse.part == Part::Pilot)
    }

    pub fn is_in_gap(&self) -> bool {
        self.pulse.is_some_and(|pulse| pulse.part == Part::Gap)
    }

    /// The level on the lead, while the tape is playing.
    pub fn signal(&self) -> Option<bool> {
        self.pulse.filter(|_| self.motor).map(|pulse| pulse.high)
    }

    pub fn percent_played(&self) -> usize {
        self.tape.as_ref().map_or(0, |tape| {
            let total: usize = tape.blocks.iter().map(|block| block.bytes.len()).sum();
            self.cursor.bytes_passed(tape) * 100 / total.max(1)
        })
    }

    /// Plays for `t_states`. `edge` hears each change of level, and how far in it came.
    pub fn advance(&mut self, t_states: u32, mut edge: impl FnMut(u32, bool)) {
        let mut played = 0;
        while let (true, Some(tape), Some(pulse)) = (self.motor, &self.tape, &mut self.pulse) {
            if pulse.t_states > t_states - played {
                pulse.t_states -= t_states - played;
                return;
            }
            played += pulse.t_states;
            let was_high = pulse.high;
            self.seek(self.cursor.next(tape));
            let high = self.signal().unwrap_or(false);
            if high != was_high {
                edge(played, high);
            }
        }
    }

    /// The blocks whose pilot tone a loader could still catch.
    pub fn blocks_to_come(&self) -> &[Block] {
        self.tape
            .as_ref()
            .and_then(|tape| tape.blocks.get(self.next_block_number()..))
            .unwrap_or(&[])
    }

    /// Winds on to just after the first `bytes` of the next block to come, and plays from there.
    pub fn skip_into_next_block(&mut self, bytes: usize) {
        let block = self.next_block_number();
        if let Some(tape) = self.tape.as_ref().filter(|tape| block < tape.blocks.len()) {
            self.seek(Cursor::at_byte(tape, block, bytes));
            self.set_motor(true);
        }
    }

    fn next_block_number(&self) -> usize {
        self.cursor.block + usize::from(!self.is_in_pilot())
    }

    fn seek(&mut self, cursor: Cursor) {
        self.cursor = cursor;
        self.pulse = self.tape.as_ref().and_then(|tape| cursor.pulse(tape));
        self.motor &= self.pulse.is_some();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn playing(bytes: Vec<u8>) -> Deck {
        let mut deck = Deck::with_tape(Arc::new(Tape { blocks: vec![Block { bytes }] }));
        deck.set_motor(true);
        deck
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn edges_do_not_depend_on_how_time_is_sliced(
            bytes in prop::collection::vec(any::<u8>(), 1..20),
            slice in 500u32..100_000,
        ) {
            let mut at_once = Vec::new();
            playing(bytes.clone()).advance(30_000_000, |time, high| at_once.push((time, high)));

            let (mut deck, mut sliced, mut start) = (playing(bytes), Vec::new(), 0);
            while deck.is_playing() {
                deck.advance(slice, |time, high| sliced.push((start + time, high)));
                start += slice;
            }
            prop_assert!(deck.is_at_end());
            prop_assert!(at_once.len() > 3223);
            prop_assert_eq!(sliced, at_once);
        }
    }
}
