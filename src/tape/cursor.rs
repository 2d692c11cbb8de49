//! A place on a tape, which gives the pulses from there on. Levels follow the TZX rules: a tape
//! starts low, each pulse turns the level over, and a pause ends low.

use super::block::{Block, Sound};
use super::data::Data;
use super::flow::{Flow, Route};
use super::wave::{Piece, Progress, Start, Wave};
use super::{MILLISECOND, Tape};

/// A pulse needs an edge to end it, so a pause or the tape's end starts with the other level.
const CLOSING_PULSE: u64 = MILLISECOND;
/// No loader has pulses this long.
const SILENT_PULSE: u64 = 100 * MILLISECOND;
/// Steps that take no time, such as jumps, which a tape may make in a row. Each T-state played
/// earns one back. A tape that has spent them all is going round in silence, and ends.
const FREE_STEPS: u64 = 1 << 20;
/// How many pulses into a block a bookmark is followed.
const BOOKMARK_LIMIT: usize = 1 << 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    pub t_states: u64,
    pub high: bool,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Signal,
    Gap,
    /// Not part of the tape: it closes the last pulse as the motor runs down.
    Stop,
}

impl Pulse {
    pub fn is_signal(&self) -> bool {
        self.kind == Kind::Signal
    }

    pub fn is_silence(&self) -> bool {
        self.t_states >= SILENT_PULSE
    }

    pub fn is_stop(&self) -> bool {
        self.kind == Kind::Stop
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    pub next_high: bool,
    /// The level of the last pulse, if no edge has ended it yet.
    pub open: Option<bool>,
}

impl Levels {
    fn closing(self) -> bool {
        self.open.map_or(self.next_high, |high| !high)
    }

    /// Returns the piece's level.
    fn play(&mut self, piece: &Piece) -> bool {
        let high = match piece.start {
            Start::Edge => self.next_high,
            Start::NoEdge => self.open.unwrap_or(self.next_high),
            Start::At { high } => high,
        };
        if piece.t_states > 0 {
            *self = Self { next_high: !high, open: Some(high) };
        } else if piece.start == Start::Edge {
            self.next_high = !high;
        }
        high
    }
}

/// A place in terms that do not depend on how the cursor works, for keeping in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub route: Route,
    /// As they were when the block began.
    pub levels: Levels,
    /// T-states since then.
    pub elapsed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Start,
    Wave,
    Tail,
    Closing,
    Pause,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// The end of the last pulse given.
    pub mark: Bookmark,
    phase: Phase,
    progress: Progress,
    levels: Levels,
    free_steps: u64,
}

impl Cursor {
    pub fn at(block: usize) -> Self {
        Self::entering(Route { block, ..Route::default() }, Levels::default())
    }

    fn entering(route: Route, levels: Levels) -> Self {
        let mark = Bookmark { route, levels, elapsed: 0 };
        let (phase, progress) = (Phase::Start, Progress::default());
        Self { mark, phase, progress, levels, free_steps: FREE_STEPS }
    }

    /// Returns what is left of the pulse at the bookmark, and the cursor after it.
    pub fn find(tape: &Tape, mark: Bookmark) -> (Option<Pulse>, Self) {
        let mut cursor = Self::entering(mark.route, mark.levels);
        let mut pulse = cursor.next(tape);
        let length = tape.extents.get(mark.route.block).map_or(0, |extent| extent.t_states);
        let mut left = mark.elapsed.min(length.saturating_add(CLOSING_PULSE));
        for _ in 0..BOOKMARK_LIMIT {
            match &mut pulse {
                Some(pulse) if pulse.t_states > left => {
                    pulse.t_states -= left;
                    break;
                }
                Some(passed) => left -= passed.t_states,
                None => break,
            }
            pulse = cursor.next(tape);
        }
        (pulse, cursor)
    }

    pub fn block(&self) -> usize {
        self.mark.route.block
    }

    pub fn next(&mut self, tape: &Tape) -> Option<Pulse> {
        loop {
            let pulse = match tape.blocks.get(self.block()) {
                Some(Block::Sound(sound)) if self.phase != Phase::Done => self.next_in(sound),
                Some(Block::Flow(Flow::Stop | Flow::StopIf48K)) if self.phase != Phase::Done => {
                    self.phase = Phase::Done;
                    Some(self.closing_pulse(Kind::Stop))
                }
                Some(_) => {
                    self.mark.route.leave(&tape.blocks);
                    self.enter_block();
                    None
                }
                None => {
                    let pulse = self.levels.open.map(|_| self.closing_pulse(Kind::Gap))?;
                    self.levels.open = None;
                    Some(pulse)
                }
            };
            if let Some(pulse) = pulse.filter(|pulse| pulse.t_states > 0) {
                self.mark.elapsed = self.mark.elapsed.saturating_add(pulse.t_states);
                if !pulse.is_stop() {
                    self.free_steps = FREE_STEPS.min(self.free_steps + pulse.t_states);
                }
                return Some(pulse);
            }
            self.free_steps = self.free_steps.saturating_sub(1);
            if self.free_steps == 0 {
                self.mark.route.block = tape.blocks.len();
                self.enter_block();
            }
        }
    }

    fn enter_block(&mut self) {
        *self =
            Self { free_steps: self.free_steps, ..Self::entering(self.mark.route, self.levels) };
    }

    fn closing_pulse(&self, kind: Kind) -> Pulse {
        Pulse { t_states: CLOSING_PULSE, high: self.levels.closing(), kind }
    }

    /// Gives a pulse, or only moves on to the next phase.
    #[inline]
    fn next_in(&mut self, sound: &Sound) -> Option<Pulse> {
        match self.phase {
            Phase::Start => {
                if let Some(next_high) = sound.start {
                    self.levels = Levels { next_high, open: None };
                }
                self.phase = Phase::Wave;
                None
            }
            Phase::Wave => {
                let Some(piece) = sound.wave.next(&mut self.progress) else {
                    if let Some(high) = self.levels.open.filter(|_| sound.wave.is_sampled()) {
                        self.levels.next_high = high;
                    }
                    self.phase = Phase::Tail;
                    return None;
                };
                let is_gap = piece.t_states >= SILENT_PULSE || matches!(sound.wave, Wave::Rest(_));
                let (high, t_states) = (self.levels.play(&piece), piece.t_states);
                if t_states >= SILENT_PULSE {
                    self.levels.open = None;
                }
                Some(Pulse { t_states, high, kind: if is_gap { Kind::Gap } else { Kind::Signal } })
            }
            Phase::Tail => {
                self.phase = if sound.pause_ms > 0 { Phase::Closing } else { Phase::Done };
                let piece = (sound.tail > 0).then(|| Piece::edge(sound.tail))?;
                let high = self.levels.play(&piece);
                Some(Pulse { t_states: piece.t_states, high, kind: Kind::Gap })
            }
            Phase::Closing => {
                self.phase = Phase::Pause;
                Some(self.closing_pulse(Kind::Gap))
            }
            Phase::Pause | Phase::Done => {
                (self.phase, self.levels) = (Phase::Done, Levels::default());
                let t_states = u64::from(sound.pause_ms) * MILLISECOND - CLOSING_PULSE;
                Some(Pulse { t_states, high: false, kind: Kind::Gap })
            }
        }
    }

    /// The bytes whose lead-in or bits the last pulse was part of.
    pub fn data<'a>(&self, tape: &'a Tape) -> Option<&'a Data> {
        tape.blocks.get(self.block())?.data().filter(|_| self.phase == Phase::Wave)
    }

    /// Whether the last pulse came before the bits, or was the first of theirs.
    pub fn is_at_start_of(&self, data: &Data) -> bool {
        self.progress.item as u64 <= data.extent_before(0).pulses + 1
    }

    /// How many pulses of `self.data()` came before the last one.
    pub fn pulses_into_block(&self) -> usize {
        self.progress.item.saturating_sub(1)
    }

    pub fn is_at_first_pulse(&self) -> bool {
        self.progress.item == 1
    }

    /// Winds on to the end of the first `bits` bits of `self.data()`.
    pub fn skip_to_bit(&mut self, data: &Data, bits: usize) {
        let extent = data.extent_before(bits);
        let skipped = (extent.pulses as usize).saturating_sub(self.progress.item);
        let next_high = self.levels.next_high != (skipped % 2 == 1);
        self.levels = Levels { next_high, open: Some(!next_high) };
        self.progress.item += skipped;
        self.mark.elapsed = extent.t_states;
    }
}
