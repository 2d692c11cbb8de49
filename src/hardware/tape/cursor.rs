//! A cursor, which walks along a tape's blocks and turns them into pulses.
//!
//! A pulse is a time for which the signal stays high or low. The levels follow the rules of the TZX
//! file format: the first pulse is low, each has the opposite level to the one before, and a pause
//! is low after its first millisecond.

use super::block::{Block, Flow, Sound};
use super::data::Data;
use super::pulse::{MILLISECOND, Progress, RelativePulse, Start};
use super::route::Route;
use super::wave::Wave;

/// The length of the pulse that starts a pause, or ends the tape. A loader can time the last real
/// pulse only if an edge follows it, and this pulse supplies that edge.
const CLOSING_PULSE: u64 = MILLISECOND;
/// The length from which a pulse counts as silence. No loader uses such pulses.
const SILENT_PULSE: u64 = 100 * MILLISECOND;
/// The budget for consecutive steps that take no tape time, such as jumps. Each T-state played adds
/// one step back, up to this limit. A tape that uses up the budget is taken to be in an endless
/// silent loop, and is ended.
const FREE_STEPS: u64 = 1 << 20;
/// The most pulses that are played through to reach a bookmark inside a block.
const BOOKMARK_LIMIT: usize = 1 << 25;

/// A stretch of time for which the signal stays at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse {
    pub t_states: u64,
    pub high: bool,
    kind: PulseKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PulseKind {
    Signal,
    /// Silence, or a pulse whose only purpose is to supply the final edge before a silence.
    Gap,
    /// A short pulse that stands for an instruction to stop the tape. It supplies the edge that ends
    /// the previous pulse, and the motor stops after it.
    Stop,
}

impl Pulse {
    pub fn is_signal(&self) -> bool {
        self.kind == PulseKind::Signal
    }

    pub fn is_silence(&self) -> bool {
        self.t_states >= SILENT_PULSE
    }

    pub fn is_stop(&self) -> bool {
        self.kind == PulseKind::Stop
    }
}

/// The signal levels left by the pulses played so far, which decide the level of the next pulse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    /// Whether the next pulse is high, if it starts with an edge.
    pub next_high: bool,
    /// Whether the last pulse was high, if that pulse still needs an edge to end it. `None` if no
    /// edge is needed, as after a silence.
    pub open: Option<bool>,
}

impl Levels {
    /// Whether the next pulse must be high in order to make an edge that ends the last pulse.
    fn closing(self) -> bool {
        self.open.map_or(self.next_high, |high| !high)
    }

    /// Plays a pulse, and returns whether it is high.
    fn play(&mut self, relative: &RelativePulse) -> bool {
        let high = match relative.start {
            Start::Edge => self.next_high,
            Start::NoEdge => self.open.unwrap_or(self.next_high),
            Start::At { high } => high,
        };
        if relative.t_states > 0 {
            *self = Self { next_high: !high, open: Some(high) };
        } else if relative.start == Start::Edge {
            self.next_high = !high;
        }
        high
    }
}

/// A position on a tape that can be saved in a file, since it does not depend on the cursor's
/// internals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub route: Route,
    /// The levels at the start of the block.
    pub levels: Levels,
    /// T-states since the start of the block.
    pub elapsed: u64,
}

/// The parts of a sound block, in the order in which they play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Start,
    Wave,
    Tail,
    Closing,
    Pause,
    Done,
}

/// A position on a tape, from which it gives one pulse after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    /// The position at the end of the last pulse that was returned.
    pub mark: Bookmark,
    phase: Phase,
    progress: Progress,
    levels: Levels,
    free_steps: u64,
}

impl Default for Cursor {
    fn default() -> Self {
        Self::at(0)
    }
}

impl Cursor {
    /// A cursor at the start of a block.
    pub fn at(block: usize) -> Self {
        Self::entering(Route { block, ..Route::default() }, Levels::default())
    }

    fn entering(route: Route, levels: Levels) -> Self {
        let mark = Bookmark { route, levels, elapsed: 0 };
        let phase = Phase::Start;
        let progress = Progress::default();
        Self { mark, phase, progress, levels, free_steps: FREE_STEPS }
    }

    /// Seeks to the bookmark `mark`. Returns the unplayed part of the pulse at that position (`None`
    /// at the end of the tape), and a cursor just after that pulse. `length` is the length in
    /// T-states of the bookmark's block.
    pub fn find(blocks: &[Block], mark: Bookmark, length: u64) -> (Option<Pulse>, Self) {
        let mut cursor = Self::entering(mark.route, mark.levels);
        let mut pulse = cursor.next(blocks);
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
            pulse = cursor.next(blocks);
        }
        (pulse, cursor)
    }

    pub fn block(&self) -> usize {
        self.mark.route.block
    }

    /// Returns the next pulse, or `None` at the end of the tape.
    pub fn next(&mut self, blocks: &[Block]) -> Option<Pulse> {
        loop {
            let pulse = match blocks.get(self.block()) {
                Some(Block::Sound(sound)) if self.phase != Phase::Done => self.next_in(sound),
                Some(Block::Flow(Flow::Stop | Flow::StopIf48K)) if self.phase != Phase::Done => {
                    self.phase = Phase::Done;
                    Some(self.closing_pulse(PulseKind::Stop))
                }
                Some(_) => {
                    self.mark.route.leave(blocks);
                    self.enter_block();
                    None
                }
                None => {
                    let pulse = self.levels.open.map(|_| self.closing_pulse(PulseKind::Gap))?;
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
                self.mark.route.block = blocks.len();
                self.enter_block();
            }
        }
    }

    fn enter_block(&mut self) {
        *self =
            Self { free_steps: self.free_steps, ..Self::entering(self.mark.route, self.levels) };
    }

    fn closing_pulse(&self, kind: PulseKind) -> Pulse {
        Pulse { t_states: CLOSING_PULSE, high: self.levels.closing(), kind }
    }

    /// Returns the next pulse of a sound block. `None` does not mean that the tape has ended: the
    /// cursor has only moved to the block's next `Phase`, and the caller should try again.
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
                let Some(relative) = sound.wave.next(&mut self.progress) else {
                    if sound.wave.is_sampled()
                        && let Some(high) = self.levels.open
                    {
                        self.levels.next_high = high;
                    }
                    self.phase = Phase::Tail;
                    return None;
                };
                let is_gap =
                    relative.t_states >= SILENT_PULSE || matches!(sound.wave, Wave::Rest(_));
                let high = self.levels.play(&relative);
                let t_states = relative.t_states;
                if t_states >= SILENT_PULSE {
                    self.levels.open = None;
                }
                Some(Pulse {
                    t_states,
                    high,
                    kind: if is_gap { PulseKind::Gap } else { PulseKind::Signal },
                })
            }
            Phase::Tail => {
                self.phase = if sound.pause_ms > 0 { Phase::Closing } else { Phase::Done };
                let relative = (sound.tail > 0).then(|| RelativePulse::edge(sound.tail))?;
                let high = self.levels.play(&relative);
                Some(Pulse { t_states: relative.t_states, high, kind: PulseKind::Gap })
            }
            Phase::Closing => {
                self.phase = Phase::Pause;
                Some(self.closing_pulse(PulseKind::Gap))
            }
            Phase::Pause | Phase::Done => {
                self.phase = Phase::Done;
                self.levels = Levels::default();
                let t_states = u64::from(sound.pause_ms) * MILLISECOND - CLOSING_PULSE;
                Some(Pulse { t_states, high: false, kind: PulseKind::Gap })
            }
        }
    }

    /// The data block that the last pulse belongs to. The pause after a block does not count.
    pub fn data<'a>(&self, blocks: &'a [Block]) -> Option<&'a Data> {
        if self.phase == Phase::Wave { blocks.get(self.block())?.data() } else { None }
    }

    /// Whether none of the bits of `data` has been missed: the last pulse was in the lead-in, or
    /// was the first pulse of the first bit.
    pub fn is_at_start_of(&self, data: &Data) -> bool {
        self.progress.item as u64 <= data.extent_before(0).pulses + 1
    }

    /// The number of pulses of the current data block that came before the pulse most recently
    /// returned.
    pub fn pulses_into_block(&self) -> usize {
        self.progress.item.saturating_sub(1)
    }

    pub fn is_at_first_pulse(&self) -> bool {
        self.progress.item == 1
    }

    /// Skips forward to the end of the first `bits` bits of `data`, which must be `self.data()`.
    pub fn skip_to_bit(&mut self, data: &Data, bits: usize) {
        let extent = data.extent_before(bits);
        let skipped = (extent.pulses as usize).saturating_sub(self.progress.item);
        let next_high = self.levels.next_high != (skipped % 2 == 1);
        self.levels = Levels { next_high, open: Some(!next_high) };
        self.progress.item += skipped;
        self.mark.elapsed = extent.t_states;
    }
}
