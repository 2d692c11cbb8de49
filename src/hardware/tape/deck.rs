//! The cassette deck: a tape, a motor, and the signal that it sends to the computer.
//!
//! The deck is part of the machine's state. It shares its tape, so a copy is cheap, and several
//! methods look ahead by winding a copy.

use std::sync::Arc;

use super::cursor::{Bookmark, Cursor, Pulse};
use super::decode::{DecodedBlock, Decoder};
use super::{Block, Data, Flow, Header, Tape, Wave, slack};

/// The most pulses that are searched for blocks of bytes. It is about half an hour of tape.
const BLOCK_SEARCH: u64 = 4 << 20;
/// The most pauses and stops in a row that are skipped in looking for the next signal.
const GAP_SEARCH: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deck {
    tape: Option<Arc<Tape>>,
    /// The rest of the pulse that is at the tape head. `None` at the end of the tape.
    pulse: Option<Pulse>,
    /// The position on the tape just after the current pulse, `pulse`.
    cursor: Cursor,
    motor: bool,
    stops_met: u32,
    /// Whether the deck feeds a 128K, and so ignores the stops that are only for a 48K.
    pub is_on_128k: bool,
}

impl Deck {
    pub fn with_tape(tape: Arc<Tape>) -> Self {
        let mut deck = Self { tape: Some(tape), ..Self::default() };
        deck.wind_to_block(0);
        deck
    }

    /// A deck that is playing a long silent tape.
    pub fn playing_silence() -> Self {
        let tape = Tape::new(vec![Block::sound(Wave::Rest(u32::MAX), 0)]);
        Self { motor: true, ..Self::with_tape(Arc::new(tape)) }
    }

    pub fn tape(&self) -> Option<&Arc<Tape>> {
        self.tape.as_ref()
    }

    /// Winds to the start of a block. Blocks are counted from zero.
    pub fn wind_to_block(&mut self, block: usize) {
        self.wind_to(Cursor::at(block).mark);
    }

    pub fn wind_to(&mut self, bookmark: Bookmark) {
        if let Some(tape) = &self.tape {
            let length =
                tape.extents().get(bookmark.route.block).map_or(0, |extent| extent.t_states);
            (self.pulse, self.cursor) = Cursor::find(tape.blocks(), bookmark, length);
            self.set_motor(self.motor);
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        let unplayed = self.pulse.map_or(0, |pulse| pulse.t_states);
        Bookmark { elapsed: self.cursor.mark.elapsed - unplayed, ..self.cursor.mark }
    }

    /// Starts or stops the motor. It does not start at the end of the tape.
    pub fn set_motor(&mut self, on: bool) {
        self.motor = on && !self.is_at_end();
    }

    pub fn is_playing(&self) -> bool {
        self.motor
    }

    /// Whether the tape has ended, or there is no tape.
    pub fn is_at_end(&self) -> bool {
        self.pulse.is_none()
    }

    /// Whether the head is between signals: in a pause, at a stop, or at the end.
    pub fn is_in_gap(&self) -> bool {
        !self.pulse.is_some_and(|pulse| pulse.is_signal())
    }

    /// Whether the tape is still at its start, or there is no tape.
    pub fn is_unplayed(&self) -> bool {
        self.tape.as_ref().is_none_or(|tape| {
            let mark = self.bookmark();
            mark.elapsed == 0 && tape.start_of(mark.route.block) == Some(0)
        })
    }

    /// Whether nothing but silence is left on the tape.
    pub fn is_spent(&self) -> bool {
        self.past_gap().is_in_gap()
    }

    /// Returns a copy of the deck, wound forward past any pauses and stops to the next signal.
    pub fn past_gap(&self) -> Self {
        let mut ahead = self.clone();
        for _ in 0..GAP_SEARCH {
            if ahead.is_at_end() || !ahead.is_in_gap() {
                break;
            }
            ahead.next_pulse();
        }
        ahead
    }

    /// The number of times that a stop block on the tape has stopped the motor.
    pub fn stops_met(&self) -> u32 {
        self.stops_met
    }

    /// Whether the signal is high, or `None` if the tape is not playing.
    pub fn signal(&self) -> Option<bool> {
        if self.motor { self.pulse.map(|pulse| pulse.high) } else { None }
    }

    /// Whether the tape is high at the head, even if it is not playing.
    pub fn level(&self) -> bool {
        self.pulse.is_some_and(|pulse| pulse.high)
    }

    /// For how many T-states the signal is sure not to change.
    pub fn steady_for(&self) -> u64 {
        match self.pulse {
            Some(pulse) if self.motor => pulse.t_states,
            _ => u64::MAX,
        }
    }

    pub fn percent_played(&self) -> usize {
        let Some(tape) = &self.tape else { return 0 };
        let mark = self.bookmark();
        let total = tape.length();
        let start = tape.start_of(mark.route.block).unwrap_or(total);
        let played = start.saturating_add(mark.elapsed).min(total);
        (u128::from(played) * 100 / u128::from(total.max(1))) as usize
    }

    /// Plays for `t_states`. Calls `edge` at each change of level, with the T-states played so far
    /// and whether the new level is high.
    #[inline]
    pub fn advance(&mut self, t_states: u32, mut edge: impl FnMut(u32, bool)) {
        let mut played = 0;
        while self.motor
            && let Some(pulse) = &mut self.pulse
        {
            if pulse.t_states > u64::from(t_states - played) {
                pulse.t_states -= u64::from(t_states - played);
                return;
            }
            played += pulse.t_states as u32;
            let was_high = pulse.high;
            self.next_pulse();
            let high = self.signal().unwrap_or(false);
            if high != was_high {
                edge(played, high);
            }
        }
    }

    /// For how many T-states the tape can play with no loader reading it, before a loader would miss
    /// the next block.
    pub fn slack(&self) -> u64 {
        slack::time_to_spare(self.levels_to_come(), self.is_quiet())
    }

    /// The least that `slack` can be. It is quick to find, where `slack` may play 40 seconds of tape.
    pub fn least_slack(&self) -> u64 {
        slack::least_time_to_spare(self.is_quiet())
    }

    /// Whether the head is in silence, or in the last few pulses before one.
    pub fn is_quiet(&self) -> bool {
        slack::is_quiet(self.levels_to_come())
    }

    /// The T-states between each upcoming edge and the next, looking ahead by at most
    /// `slack::PULSE_LIMIT` pulses.
    fn levels_to_come(&self) -> impl Iterator<Item = u64> {
        let mut ahead = self.clone();
        let pulses = std::iter::from_fn(move || ahead.pulse.inspect(|_| ahead.next_pulse()));
        let mut pulses = pulses.take(slack::PULSE_LIMIT).peekable();
        std::iter::from_fn(move || {
            let first = pulses.next()?;
            let rest = std::iter::from_fn(|| pulses.next_if(|pulse| pulse.high == first.high));
            Some(rest.fold(first.t_states, |sum, pulse| sum.saturating_add(pulse.t_states)))
        })
    }

    /// The blocks of bytes from the head onwards.
    pub fn blocks_to_come(&self) -> impl Iterator<Item = DecodedBlock<'_>> {
        self.tape.iter().flat_map(|tape| Decoder::new(tape.blocks(), self.cursor, BLOCK_SEARCH))
    }

    pub fn headers_to_come(&self) -> impl Iterator<Item = Header> {
        self.blocks_to_come().filter_map(|block| Header::in_block(&block.bytes))
    }

    /// A copy of the deck, wound on to the next block's pilot tone. `None` unless the ROM is sure
    /// to be able to load that block.
    pub fn cued_for_rom(&self) -> Option<Self> {
        let tape = self.tape.as_deref()?;
        let mut ahead = self.clone();
        for _ in 0..GAP_SEARCH {
            ahead = ahead.past_gap();
            let data = ahead.cursor.data(tape.blocks())?;
            if ahead.cursor.is_at_start_of(data) && !data.bytes.is_empty() {
                return data.suits_rom_after(ahead.cursor.pulses_into_block()).then_some(ahead);
            }
            ahead.skip_bytes(data.bytes.len());
        }
        None
    }

    /// The data block at the head, if there is one.
    pub fn data(&self) -> Option<&Data> {
        self.cursor.data(self.tape.as_ref()?.blocks())
    }

    /// Winds on to just after the first `count` bytes of `self.data()`.
    pub fn skip_bytes(&mut self, count: usize) {
        if let Some(data) = self.tape.as_ref().and_then(|tape| self.cursor.data(tape.blocks())) {
            self.cursor.skip_to_bit(data, data.bits().min(8 * count));
            self.next_pulse();
        }
    }

    fn next_pulse(&mut self) {
        let is_for_48k = |tape: &Arc<Tape>| {
            tape.blocks().get(self.cursor.block()) == Some(&Block::Flow(Flow::StopIf48K))
        };
        if self.pulse.is_some_and(|pulse| pulse.is_stop())
            && !(self.is_on_128k && self.tape.as_ref().is_some_and(is_for_48k))
        {
            self.motor = false;
            self.stops_met = self.stops_met.wrapping_add(1);
        }
        self.pulse = self.tape.as_ref().and_then(|tape| self.cursor.next(tape.blocks()));
        self.motor &= self.pulse.is_some();
    }
}
