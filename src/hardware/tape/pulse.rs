//! Small types that every kind of tape wave uses to describe its pulses and their lengths.

use std::ops::{Add, Mul};

/// One second, in T-states.
pub const SECOND: u64 = 3_500_000;
pub const MILLISECOND: u64 = SECOND / 1000;

/// A number of equal pulses. A pulse of zero length takes no time, but still flips the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub t_states: u32,
    pub count: u16,
}

/// How a pulse begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At the opposite level to the pulse before.
    Edge,
    /// At the same level as the pulse before.
    NoEdge,
    At {
        high: bool,
    },
}

/// A pulse as a wave gives it, with a level that may be relative to the pulse before.
pub(super) struct RelativePulse {
    pub t_states: u64,
    pub start: Start,
}

impl RelativePulse {
    pub fn edge(t_states: impl Into<u64>) -> Self {
        Self { t_states: t_states.into(), start: Start::Edge }
    }
}

/// A position in a wave: an item, such as a run or a symbol, and a position within that item. Each
/// kind of wave decides what the two numbers count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Progress {
    pub item: usize,
    pub within: u64,
}

impl Progress {
    pub fn next_item(&mut self) {
        *self = Self { item: self.item + 1, within: 0 };
    }
}

/// The duration of a tape or a part of one in T-states, and its approximate number of pulses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub t_states: u64,
    pub pulses: u64,
}

impl Extent {
    pub(super) fn pulse(t_states: impl Into<u64>) -> Self {
        Self { t_states: t_states.into(), pulses: 1 }
    }
}

impl Add for Extent {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            t_states: self.t_states.saturating_add(other.t_states),
            pulses: self.pulses.saturating_add(other.pulses),
        }
    }
}

impl Mul<u64> for Extent {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self {
            t_states: self.t_states.saturating_mul(times),
            pulses: self.pulses.saturating_mul(times),
        }
    }
}

impl std::iter::Sum for Extent {
    fn sum<I: Iterator<Item = Self>>(extents: I) -> Self {
        extents.fold(Self::default(), Add::add)
    }
}

impl Run {
    pub(super) fn extent(&self) -> Extent {
        Extent::pulse(self.t_states) * self.count.into()
    }
}
