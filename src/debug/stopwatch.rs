//! A stopwatch that counts T-states: either since a given moment, or in laps from one address to
//! another.

use super::address::Address;
use crate::hardware::machine::Machine;

/// The names by which an expression reads the stopwatch.
pub const NAMES: [&str; 5] =
    ["stopwatch", "stopwatch.laps", "stopwatch.least", "stopwatch.mean", "stopwatch.most"];

pub enum Stopwatch {
    Since(u64),
    Laps(Laps),
}

#[derive(Default)]
pub struct Laps {
    /// The addresses at which a lap starts and ends. They may be the same.
    ends: [Address; 2],
    /// The machine's clock at the start of the lap in progress.
    started: Option<u64>,
    count: u64,
    total: u64,
    /// The lengths in T-states of the shortest lap and the longest, or `None` before the first lap
    /// ends.
    extremes: Option<(u64, u64)>,
}

/// What a stopwatch has measured, in T-states.
pub enum Reading {
    /// The T-states since the stopwatch was started. The value is negative if the machine has been
    /// rewound to before the start.
    Elapsed(i128),
    Laps {
        count: u64,
        least: u64,
        mean: u64,
        most: u64,
    },
    NoLaps,
}

impl Stopwatch {
    pub fn between(ends: [Address; 2]) -> Self {
        Self::Laps(Laps { ends, ..Laps::default() })
    }

    pub(super) fn addresses(&self) -> Vec<u16> {
        match self {
            Self::Since(_) => Vec::new(),
            Self::Laps(laps) => laps.ends.map(|end| end.value).into(),
        }
    }

    /// Starts a lap if PC is at the start address, and ends one if PC is at the end address. A
    /// second call at the same T-state is harmless.
    pub(super) fn visit(&mut self, machine: &Machine) {
        let Self::Laps(laps) = self else { return };
        let memory = machine.memory();
        let now = machine.clock();
        let [is_start, is_end] =
            laps.ends.map(|end| end.resolved(memory) == Address::paged(machine.cpu.pc(), memory));
        if is_end
            && let Some(lap @ 1..) = laps.started.take().and_then(|start| now.checked_sub(start))
        {
            let (least, most) = laps.extremes.unwrap_or((lap, lap));
            laps.extremes = Some((least.min(lap), most.max(lap)));
            laps.count += 1;
            laps.total += lap;
        }
        if is_start {
            laps.started = laps.started.filter(|&start| start < now).or(Some(now));
        }
    }

    /// The value of one of `NAMES`. If laps are being timed, `stopwatch` alone is the longest.
    pub(super) fn value_of(&self, name: &str, machine: &Machine) -> Option<f64> {
        Some(match (name, self.read(machine)) {
            ("stopwatch", Reading::Elapsed(t_states)) => t_states as f64,
            ("stopwatch.laps", Reading::NoLaps) => 0.0,
            ("stopwatch.laps", Reading::Laps { count, .. }) => count as f64,
            ("stopwatch.least", Reading::Laps { least, .. }) => least as f64,
            ("stopwatch.mean", Reading::Laps { mean, .. }) => mean as f64,
            ("stopwatch" | "stopwatch.most", Reading::Laps { most, .. }) => most as f64,
            _ => return None,
        })
    }

    pub fn read(&self, machine: &Machine) -> Reading {
        match *self {
            Self::Since(start) => Reading::Elapsed(i128::from(machine.clock()) - i128::from(start)),
            Self::Laps(Laps { count, total, extremes: Some((least, most)), .. }) => {
                Reading::Laps { count, least, mean: (total + count / 2) / count, most }
            }
            Self::Laps(_) => Reading::NoLaps,
        }
    }
}
