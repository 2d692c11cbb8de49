//! The ways in which a block can describe its pulses.

use std::ops::{Add, Mul};

use super::data::Data;
use super::recording::{Recording, Samples};
use super::symbols::Symbols;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Silence at one level, which may last no time at all.
    Rest(u32),
    Runs(Vec<Run>),
    Data(Data),
    Symbols(Symbols),
    Samples(Samples),
    Recording(Recording),
}

/// Pulses of one length. One of no length only turns the level over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub t_states: u32,
    pub count: u16,
}

/// How a pulse begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Edge,
    NoEdge,
    At { high: bool },
}

/// A pulse whose level may depend on the one before.
pub(super) struct Piece {
    pub t_states: u64,
    pub start: Start,
}

impl Piece {
    pub fn edge(t_states: impl Into<u64>) -> Self {
        Self { t_states: t_states.into(), start: Start::Edge }
    }
}

/// How far into a wave its reader is. Each kind of wave has its own use for the two.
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

/// How long something plays, and about how many pulses that takes.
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

impl Wave {
    /// Takes little time for each call, however the wave is made.
    #[inline]
    pub(super) fn next(&self, progress: &mut Progress) -> Option<Piece> {
        match self {
            Self::Rest(t_states) => (*t_states > 0 && progress.item == 0).then(|| {
                progress.next_item();
                Piece::edge(*t_states)
            }),
            Self::Runs(runs) => {
                let run = runs.get(progress.item)?;
                let start = if run.count == 0 { Start::NoEdge } else { Start::Edge };
                progress.within += 1;
                if progress.within >= run.count.into() {
                    progress.next_item();
                }
                Some(Piece { t_states: u64::from(run.t_states) * u64::from(run.count > 0), start })
            }
            Self::Data(data) => {
                let t_states = data.pulse(progress.item)?;
                progress.next_item();
                Some(Piece::edge(t_states))
            }
            Self::Symbols(symbols) => symbols.next(progress),
            Self::Samples(samples) => samples.next(progress),
            Self::Recording(recording) => recording.next(progress),
        }
    }

    /// Whether it was sampled from a real signal, and so has no edge at its end.
    pub fn is_sampled(&self) -> bool {
        matches!(self, Self::Samples(_) | Self::Recording(_))
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Rest(t_states) => Extent::pulse(*t_states),
            Self::Runs(runs) => runs.iter().map(Run::extent).sum(),
            Self::Data(data) => data.extent_before(data.bits()),
            Self::Symbols(symbols) => symbols.extent(),
            Self::Samples(samples) => samples.extent(),
            Self::Recording(recording) => recording.extent(),
        }
    }
}
