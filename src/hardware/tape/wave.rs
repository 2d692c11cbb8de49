//! The ways in which a block can describe its pulses.

use super::data::Data;
use super::pulse::{Extent, Progress, RelativePulse, Run, Start};
use super::sampled::{PulseLengths, Samples};
use super::symbols::Symbols;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Silence at one level, for this many T-states. With a length of zero it only sets the level.
    Rest(u32),
    Runs(Vec<Run>),
    Data(Data),
    Symbols(Symbols),
    Samples(Samples),
    PulseLengths(PulseLengths),
}

impl Wave {
    /// Returns the pulse at `progress`, and moves on. Each call is quick, whatever the wave holds.
    #[inline]
    pub(super) fn next(&self, progress: &mut Progress) -> Option<RelativePulse> {
        match self {
            Self::Rest(t_states) => (*t_states > 0 && progress.item == 0).then(|| {
                progress.next_item();
                RelativePulse::edge(*t_states)
            }),
            Self::Runs(runs) => {
                let run = runs.get(progress.item)?;
                let start = if run.count == 0 { Start::NoEdge } else { Start::Edge };
                progress.within += 1;
                if progress.within >= run.count.into() {
                    progress.next_item();
                }
                Some(RelativePulse {
                    t_states: u64::from(run.t_states) * u64::from(run.count > 0),
                    start,
                })
            }
            Self::Data(data) => {
                let t_states = data.pulse(progress.item)?;
                progress.next_item();
                Some(RelativePulse::edge(t_states))
            }
            Self::Symbols(symbols) => symbols.next(progress),
            Self::Samples(samples) => samples.next(progress),
            Self::PulseLengths(pulses) => pulses.next(progress),
        }
    }

    /// Whether the wave was sampled from a real signal. Such a wave does not end with an edge.
    pub fn is_sampled(&self) -> bool {
        matches!(self, Self::Samples(_) | Self::PulseLengths(_))
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Rest(t_states) => Extent::pulse(*t_states),
            Self::Runs(runs) => runs.iter().map(Run::extent).sum(),
            Self::Data(data) => data.extent_before(data.bits()),
            Self::Symbols(symbols) => symbols.extent(),
            Self::Samples(samples) => samples.extent(),
            Self::PulseLengths(pulses) => pulses.extent(),
        }
    }
}
