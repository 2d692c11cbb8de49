//! Keeps what a player makes, as they play: resume points, written disks and saved tapes. It also
//! saves in slots and loads versions when it is asked to.
//!
//! The keeper looks at the machine once a tick, and at each jump in the emulator's log. Just before
//! a jump it keeps whatever would be lost. Just after one it starts new chains of versions, so that
//! nothing which happens from then on can replace what was kept.

mod disks;
mod loading;
mod outbox;
mod resume;
mod tapes;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use disks::WrittenDisks;
use loading::Undo;
pub use loading::Undone;
use outbox::Outbox;
use resume::ResumePoints;
use tapes::SavedTapes;
pub(super) use tapes::tape_stem;

use super::{Store, TapeFinder};
use crate::emulator::{Jump, JumpCause};
use crate::session::Session;

/// The longest that a written disk waits to be stored while its drive stays busy. It is stored at
/// once when the drive is idle. A failed write is also retried at this interval.
const LONGEST_DELAY: Duration = Duration::from_secs(2);
/// The time between resume points during play, which is the most that a crash or a power cut can lose.
const RESUME_INTERVAL: Duration = Duration::from_secs(120);

pub struct Keeper {
    outbox: Outbox,
    disks: WrittenDisks,
    tapes: SavedTapes,
    resume_points: ResumePoints,
    undo: Option<Undo>,
    /// The time of the last tick that also stored busy disks and retried failed writes.
    last_full_pass: Duration,
    /// When the next resume point is due. It is `None` before the first tick.
    resume_point_due: Option<Duration>,
}

impl Keeper {
    /// Starts storing a session's resume points, written disks and saved tapes. `budget` is the
    /// store's size limit in bytes. `folder` gets a copy of each saved tape, and of each blank disk
    /// that is written to.
    pub fn start(
        store: Store,
        budget: u64,
        folder: PathBuf,
        wall_clock: fn() -> SystemTime,
        session: &mut Session,
    ) -> Self {
        session.set_tape_source(Box::new(TapeFinder::for_player(store.clone(), folder.clone())));
        let mut disks = WrittenDisks::default();
        disks.start_from(session.emulator());
        Self {
            outbox: Outbox::new(store, budget, folder, wall_clock),
            disks,
            tapes: SavedTapes::default(),
            resume_points: ResumePoints::default(),
            undo: None,
            last_full_pass: Duration::ZERO,
            resume_point_due: None,
        }
    }

    pub fn store(&self) -> &Store {
        self.outbox.store()
    }

    /// Writes the versions that are due. `now` counts from any fixed time.
    pub fn tick(&mut self, now: Duration, session: &mut Session) {
        let is_full_pass = now >= self.last_full_pass + LONGEST_DELAY;
        if is_full_pass {
            self.last_full_pass = now;
            self.outbox.retry_failures();
        }
        self.collect(is_full_pass, session);
        if now >= *self.resume_point_due.get_or_insert(now + RESUME_INTERVAL) {
            self.resume_point_due = None;
            self.resume_points.keep(session.emulator(), None, &mut self.outbox);
        }
        self.outbox.write(session.reports());
    }

    /// Writes everything that the machine has saved so far, as is needed before the versions are
    /// listed.
    pub fn catch_up(&mut self, session: &mut Session) {
        self.collect(true, session);
        self.outbox.write(session.reports());
    }

    /// Keeps the present moment as a version, since the player is about to go back and play on from
    /// an earlier one.
    pub fn keep_present(&mut self, session: &mut Session) {
        self.collect(true, session);
        self.resume_points = ResumePoints::default();
        self.resume_points.keep(session.emulator(), Some(JumpCause::Snapshot), &mut self.outbox);
        self.outbox.write(session.reports());
    }

    /// Writes everything that is not yet stored, and a resume point, because spectris may be about
    /// to exit. Play can continue afterwards.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        self.collect(true, session);
        self.resume_points.keep(session.emulator(), None, &mut self.outbox);
        self.outbox.finish(session.reports())
    }

    /// Puts every new version in the outbox. A disk whose drive is busy is left out, unless
    /// `includes_unfinished` is true.
    fn collect(&mut self, includes_unfinished: bool, session: &mut Session) {
        for jump in session.take_jumps() {
            self.follow_jump(&jump);
        }
        let emulator = session.emulator();
        self.tapes.collect(emulator, &mut self.outbox);
        if emulator.playback().is_some() {
            // Do not store what an RZX playback writes to a disk, since that is not the player's
            // work.
            self.disks.start_from(emulator);
        } else if includes_unfinished || !emulator.machine().is_using_drive() {
            self.disks.collect(emulator, &mut self.outbox);
        }
    }

    fn follow_jump(&mut self, Jump { cause, before, after }: &Jump) {
        self.tapes.collect(before, &mut self.outbox);
        self.tapes.start_from(after);
        self.disks.collect(before, &mut self.outbox);
        self.disks.start_from(after);
        match cause {
            JumpCause::Restart | JumpCause::Snapshot => {
                self.resume_points.keep(before, Some(*cause), &mut self.outbox);
                self.resume_points = ResumePoints::default();
            }
            JumpCause::Rewind => self.resume_points.follow_rewind(after),
            JumpCause::DiskChange => {}
        }
    }
}
