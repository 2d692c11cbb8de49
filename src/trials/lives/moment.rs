//! The moment at which a counter changed, played again with and without POKEs.

use super::counters::{Change, Location};
use super::patches::{Patch, Tracer};
use super::places::Places;
use crate::emulator::{Command, Emulator, Past, RunEnd};
use crate::formats::Poke;
use crate::trials::SECOND;
use crate::trials::task::pause;

/// The frames from the start of each replay to the change.
const LEAD: u64 = SECOND / 2;
/// The frames in the early and the late part of a replay. A death is over within the early part.
const EARLY: u64 = 7 * SECOND;
const LATE: u64 = 5 * SECOND;
/// The T-states between two looks at where the program is. A prime keeps out of step with its loops.
const LOOK_INTERVAL: u64 = 4999;
/// A frame that is traced takes as long as this many that are not.
const TRACING_COST: u64 = 8;

/// The frames that a search may still run.
pub struct Allowance(u64);

impl Allowance {
    pub fn of(frames: u64) -> Self {
        Self(frames)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    async fn spend(&mut self, frames: u64) {
        self.0 = self.0.saturating_sub(frames);
        pause().await;
    }
}

/// What happened in a replay.
pub struct Replay {
    pub early: Places,
    pub late: Places,
    /// The values that the counter had at the ends of the frames, without repeats.
    pub values: Vec<u8>,
}

pub struct Moment {
    location: Location,
    /// The emulator shortly before the change.
    start: Emulator,
    /// The frame by whose end the counter had changed.
    frame: u64,
    old: u8,
    new: u8,
}

impl Moment {
    /// Finds the frame in which a change happened, between one checkpoint and the next.
    pub async fn of(
        location: Location,
        change: Change,
        past: &Past,
        allowance: &mut Allowance,
    ) -> Option<Self> {
        let mut scout = past.replay_towards(change.frame);
        while location.read(scout.machine()) == change.old {
            if scout.machine().frame() >= past.last_frame() {
                return None;
            }
            scout.run_frame();
            allowance.spend(1).await;
        }
        let frame = scout.machine().frame();
        let mut start = past.replay_towards(frame.saturating_sub(LEAD));
        while start.machine().frame() + 1 < frame
            && (start.machine().frame() + LEAD < frame
                || location.read(start.machine()) != change.old)
        {
            start.run_frame();
            allowance.spend(1).await;
        }
        Some(Self { location, start, frame, old: change.old, new: location.read(scout.machine()) })
    }

    /// The patches that might stop the change, in a list for each instruction that might have made it.
    pub async fn patches(&self, allowance: &mut Allowance) -> Vec<Vec<Patch>> {
        let mut copy = self.start.fork();
        let mut tracer = Tracer::new(self.location, self.old, self.new);
        while copy.machine().frame() < self.frame
            && copy.run_observed(u64::MAX, &mut tracer) != RunEnd::Asked
        {
            allowance.spend(TRACING_COST).await;
        }
        tracer.into_patches(copy.machine())
    }

    /// Whether the counter keeps its value through the change, once the POKEs have been made.
    pub async fn is_stopped_by(&self, pokes: &[Poke], allowance: &mut Allowance) -> bool {
        let mut copy = self.altered(None, pokes);
        while copy.machine().frame() <= self.frame {
            copy.run_frame();
            allowance.spend(1).await;
        }
        self.location.read(copy.machine()) == self.old
    }

    /// Plays the moment and what follows it, with the POKEs made and the counter set to any `value`.
    pub async fn replay(
        &self,
        value: Option<u8>,
        pokes: &[Poke],
        allowance: &mut Allowance,
    ) -> Replay {
        let mut copy = self.altered(value, pokes);
        let mut parts = [Places::default(), Places::default()];
        let mut values = vec![self.location.read(copy.machine())];
        for (places, frames) in parts.iter_mut().zip([EARLY, LATE]) {
            for _ in 0..frames {
                while copy.run_until(copy.machine().clock() + LOOK_INTERVAL) == RunEnd::Time {
                    places.look_at(copy.machine());
                }
                values.push(self.location.read(copy.machine()));
                allowance.spend(1).await;
            }
        }
        values.dedup();
        let [early, late] = parts;
        Replay { early, late, values }
    }

    fn altered(&self, value: Option<u8>, pokes: &[Poke]) -> Emulator {
        let mut copy = self.start.fork();
        for poke in pokes {
            let (address, bytes) = (poke.address, Vec::from_iter(poke.value));
            copy.alter_replay(match poke.bank {
                Some(bank) => Command::PokeBank { bank: bank.into(), address, bytes },
                None => Command::Poke { address, bytes },
            });
        }
        if let Some(value) = value {
            copy.alter_replay(self.location.write(value));
        }
        copy
    }
}
