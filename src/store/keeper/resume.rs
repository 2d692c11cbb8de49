//! Keeps a snapshot of a game that has been played, as it is left, reset or loaded over, and now and then
//! during play.

use std::io::Cursor;

use anyhow::Result;

use super::outbox::{ChainHandle, Outbox, PendingVersion};
use crate::emulator::{GameKind, JumpCause, State};
use crate::formats::{self, Format, Media};
use crate::session::Reports;
use crate::store::catalogue::can_resume;
use crate::store::version::VersionKind;

/// The resume points of one stretch of play, which has no reset or load in it.
#[derive(Default)]
pub struct ResumePoints {
    chain: ChainHandle,
    last: Option<LastKept>,
}

/// How far play had got when the last resume point was kept.
struct LastKept {
    clock: u64,
    inputs: u64,
    frames_played: u64,
    has_left_game: bool,
}

impl ResumePoints {
    /// Keeps a resume point, if the player has pressed anything since the last one. `jump` is the
    /// cause of the jump that is about to end this stretch of play, if there is one.
    pub fn keep(&mut self, state: &State, jump: Option<JumpCause>, outbox: &mut Outbox) {
        let play = state.play();
        let Some(kind) = kind_to_keep(state, jump) else { return };
        if state.is_booting() || play.inputs() == self.last.as_ref().map_or(0, |last| last.inputs) {
            return;
        }
        // Start a new chain if the program has reset the machine by itself, so that the new resume
        // point does not replace the one from the game.
        let goes_on = |last: &LastKept| {
            last.has_left_game == play.has_left_game() && last.frames_played <= play.frames_played()
        };
        if !self.last.as_ref().is_some_and(goes_on) {
            self.chain = ChainHandle::default();
        }
        self.last = Some(LastKept {
            clock: state.machine().clock(),
            inputs: play.inputs(),
            frames_played: play.frames_played(),
            has_left_game: play.has_left_game(),
        });
        // Discard this snapshot's warnings, since the player did not ask for the snapshot.
        let pending = pending_snapshot(state, kind, outbox, &mut Reports::default());
        outbox.put(&mut self.chain, pending);
    }

    /// Starts a new chain if a rewind has gone back past the last resume point.
    pub fn follow_rewind(&mut self, state: &State) {
        if self.last.as_ref().is_some_and(|last| state.machine().clock() <= last.clock) {
            *self = Self::default();
        }
    }
}

fn kind_to_keep(state: &State, jump: Option<JumpCause>) -> Option<VersionKind> {
    let game = state.play().game().map(|game| &**game);
    let is_load = jump == Some(JumpCause::Snapshot);
    let is_basic = game.is_none_or(|game| game.kind == GameKind::Listing);
    if can_resume(game) {
        Some(match (state.play().has_left_game(), is_load) {
            (true, _) => VersionKind::AfterReset,
            (false, true) => VersionKind::BeforeLoad,
            (false, false) => VersionKind::Left,
        })
    } else if is_basic && is_load {
        Some(VersionKind::BeforeLoad)
    } else if is_basic && !state.machine().paper().is_empty() {
        // BASIC has no resume points, but a snapshot is the only copy of what it has printed.
        Some(VersionKind::Left)
    } else {
        None
    }
}

pub fn pending_snapshot(
    state: &State,
    kind: VersionKind,
    outbox: &Outbox,
    reports: &mut Reports,
) -> Result<PendingVersion> {
    let media = Media::Snapshot(state.machine().snapshot().into());
    let mut file = Cursor::new(Vec::new());
    for warning in formats::write(&media, Format::Szx, &mut file)? {
        reports.warn(anyhow::Error::msg(warning));
    }
    Ok(outbox.pending_version(state, kind, Format::Szx.extension(), file.into_inner()))
}
