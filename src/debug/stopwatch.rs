//! T-states since a moment, or from each visit to one address until the next visit to another.

use crate::machine::Machine;

pub enum Stopwatch {
    Since(u64),
    Laps(Laps),
}

#[derive(Default)]
pub struct Laps {
    ends: [u16; 2],
    started: Option<u64>,
    count: u64,
    total: u64,
    extremes: Option<(u64, u64)>,
}

impl Stopwatch {
    pub fn between(ends: [u16; 2]) -> Self {
        Self::Laps(Laps { ends, ..Laps::default() })
    }

    pub(super) fn addresses(&self) -> &[u16] {
        match self {
            Self::Since(_) => &[],
            Self::Laps(laps) => &laps.ends,
        }
    }

    /// It may be called twice at one moment.
    pub(super) fn visit(&mut self, machine: &Machine) {
        let Self::Laps(laps) = self else { return };
        let (pc, now) = (machine.cpu.pc(), machine.clock());
        if pc == laps.ends[1]
            && let Some(lap @ 1..) = laps.started.take().and_then(|start| now.checked_sub(start))
        {
            let (least, most) = laps.extremes.unwrap_or((lap, lap));
            laps.extremes = Some((least.min(lap), most.max(lap)));
            (laps.count, laps.total) = (laps.count + 1, laps.total + lap);
        }
        if pc == laps.ends[0] {
            laps.started = laps.started.filter(|&start| start < now).or(Some(now));
        }
    }

    pub fn reading(&self, machine: &Machine) -> String {
        match *self {
            Self::Since(start) => {
                format!("{} T-states", i128::from(machine.clock()) - i128::from(start))
            }
            Self::Laps(Laps { count, total, extremes: Some((least, most)), .. }) => {
                let mean = (total + count / 2) / count;
                format!("laps {count}, least {least}, mean {mean}, most {most} T-states")
            }
            Self::Laps(_) => "laps 0".to_owned(),
        }
    }
}
