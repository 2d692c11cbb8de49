//! The cassette deck: a tape, a motor, and the level on the lead to the computer.

use std::sync::Arc;

use super::cursor::{Bookmark, Cursor, Pulse};
use super::{Block, Data, Flow, Header, Record, Records, Tape, Wave};

/// How far ahead we look for blocks of bytes, in pulses: about half an hour of tape.
const RECORD_SEARCH: u64 = 4 << 20;
/// How many pauses and stops in a row we look past.
const GAP_SEARCH: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    tape: Option<Arc<Tape>>,
    /// What is left of the pulse at the head; nothing at the end of the tape.
    pulse: Option<Pulse>,
    /// Just after that pulse.
    cursor: Cursor,
    motor: bool,
    stops_met: u32,
    /// It passes over the stops that are only for a 48K.
    pub is_on_128k: bool,
}

impl Default for Deck {
    fn default() -> Self {
        Self {
            tape: None,
            pulse: None,
            cursor: Cursor::at(0),
            motor: false,
            stops_met: 0,
            is_on_128k: false,
        }
    }
}

impl Deck {
    pub fn with_tape(tape: Arc<Tape>) -> Self {
        let mut deck = Self { tape: Some(tape), ..Self::default() };
        deck.wind_to_block(0);
        deck
    }

    pub fn playing_silence() -> Self {
        let tape = Tape::new(vec![Block::sound(Wave::Rest(u32::MAX), 0)]);
        Self { motor: true, ..Self::with_tape(Arc::new(tape)) }
    }

    pub fn tape(&self) -> Option<&Arc<Tape>> {
        self.tape.as_ref()
    }

    /// Blocks are counted from zero.
    pub fn wind_to_block(&mut self, block: usize) {
        self.wind_to(Cursor::at(block).mark);
    }

    pub fn wind_to(&mut self, bookmark: Bookmark) {
        if let Some(tape) = &self.tape {
            (self.pulse, self.cursor) = Cursor::find(tape, bookmark);
            self.set_motor(self.motor);
        }
    }

    pub fn bookmark(&self) -> Bookmark {
        let unplayed = self.pulse.map_or(0, |pulse| pulse.t_states);
        Bookmark { elapsed: self.cursor.mark.elapsed - unplayed, ..self.cursor.mark }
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

    pub fn is_in_gap(&self) -> bool {
        !self.pulse.is_some_and(|pulse| pulse.is_signal())
    }

    /// True with no tape, too.
    pub fn is_unplayed(&self) -> bool {
        self.tape.as_ref().is_none_or(|tape| {
            let mark = self.bookmark();
            mark.elapsed == 0 && tape.starts.get(mark.route.block) == Some(&0)
        })
    }

    /// Whether nothing but silence is left.
    pub fn is_spent(&self) -> bool {
        self.past_gap().is_in_gap()
    }

    /// The deck wound on to its next sound.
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

    /// Goes up each time that the tape itself stops the motor.
    pub fn stops_met(&self) -> u32 {
        self.stops_met
    }

    /// The level on the lead, while the tape is playing.
    pub fn signal(&self) -> Option<bool> {
        self.pulse.filter(|_| self.motor).map(|pulse| pulse.high)
    }

    /// The level at the head, playing or not.
    pub fn level(&self) -> bool {
        self.pulse.is_some_and(|pulse| pulse.high)
    }

    /// For how many T-states the lead is sure to stay as it is.
    pub fn steady_for(&self) -> u64 {
        self.pulse.filter(|_| self.motor).map_or(u64::MAX, |pulse| pulse.t_states)
    }

    pub fn percent_played(&self) -> usize {
        let (Some(tape), mark) = (&self.tape, self.bookmark()) else { return 0 };
        let total = tape.starts[tape.blocks.len()];
        let start = tape.starts.get(mark.route.block).unwrap_or(&total);
        let played = start.saturating_add(mark.elapsed).min(total);
        (u128::from(played) * 100 / u128::from(total.max(1))) as usize
    }

    /// Plays for `t_states`. `edge` hears each change of level, and how far in it came.
    #[inline]
    pub fn advance(&mut self, t_states: u32, mut edge: impl FnMut(u32, bool)) {
        let mut played = 0;
        while let (true, Some(pulse)) = (self.motor, &mut self.pulse) {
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

    /// The times between the edges to come, as far as `pulse_limit` pulses.
    pub(super) fn levels_to_come(&self, pulse_limit: usize) -> impl Iterator<Item = u64> {
        let mut ahead = self.clone();
        let pulses = std::iter::from_fn(move || ahead.pulse.inspect(|_| ahead.next_pulse()));
        let mut pulses = pulses.take(pulse_limit).peekable();
        std::iter::from_fn(move || {
            let first = pulses.next()?;
            let rest = std::iter::from_fn(|| pulses.next_if(|pulse| pulse.high == first.high));
            Some(rest.fold(first.t_states, |sum, pulse| sum.saturating_add(pulse.t_states)))
        })
    }

    pub fn records_to_come(&self) -> impl Iterator<Item = Record<'_>> {
        self.tape.iter().flat_map(|tape| Records::new(tape, self.cursor, RECORD_SEARCH))
    }

    pub fn headers_to_come(&self) -> impl Iterator<Item = Header> {
        self.records_to_come().filter_map(|record| Header::in_block(&record.bytes))
    }

    /// The deck wound on to the next pilot tone, if the ROM is sure to read the block behind it.
    pub fn cued_for_rom(&self) -> Option<Self> {
        let (tape, mut ahead) = (self.tape.as_deref()?, self.clone());
        for _ in 0..GAP_SEARCH {
            ahead = ahead.past_gap();
            let data = ahead.cursor.data(tape)?;
            if ahead.cursor.is_at_start_of(data) && !data.bytes.is_empty() {
                return data.suits_rom_after(ahead.cursor.pulses_into_block()).then_some(ahead);
            }
            ahead.skip_bytes(data.bytes.len());
        }
        None
    }

    /// The block at the head, if it is one of bytes.
    pub fn data(&self) -> Option<&Data> {
        self.cursor.data(self.tape.as_ref()?)
    }

    /// Winds on to just after the first `count` bytes of `self.data()`.
    pub fn skip_bytes(&mut self, count: usize) {
        if let Some(data) = self.tape.as_ref().and_then(|tape| self.cursor.data(tape)) {
            self.cursor.skip_to_bit(data, data.bits().min(8 * count));
            self.next_pulse();
        }
    }

    fn next_pulse(&mut self) {
        let is_for_48k = |tape: &Arc<Tape>| {
            tape.blocks.get(self.cursor.block()) == Some(&Block::Flow(Flow::StopIf48K))
        };
        if self.pulse.is_some_and(|pulse| pulse.is_stop())
            && !(self.is_on_128k && self.tape.as_ref().is_some_and(is_for_48k))
        {
            (self.motor, self.stops_met) = (false, self.stops_met.wrapping_add(1));
        }
        self.pulse = self.tape.as_ref().and_then(|tape| self.cursor.next(tape));
        self.motor &= self.pulse.is_some();
    }
}
