//! Keeps a copy of each program that the user types or pastes, until they have saved it.

mod drafts;
mod folder;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use drafts::{Draft, DraftStatus, Drafts, listing};
pub use folder::{CopyFolder, ProgramCopy};

use crate::emulator::{EditKind, Emulator, ProgramLines};
use crate::session::{SavedProgram, Session};

/// The most programs that the folder keeps. Beyond this number, the oldest are removed.
pub const MAX_COPIES: usize = 1000;
/// The least time between writes, while a long paste is being typed in.
const INTERVAL: Duration = Duration::from_millis(250);
/// A machine that runs fewer frames than this in one `INTERVAL` is taken to be paused or slowed, so
/// its pending edits are found by running a copy ahead.
const FRAMES_WHEN_RUNNING: u64 = 10;
/// The most characters of a game's name that go into a copy's file name, so that the name is not
/// too long for any system.
const LONGEST_STEM: usize = 50;

pub struct AutoSaver {
    pub folder: CopyFolder,
    drafts: Drafts,
    /// The host's time and the machine's frame number when `tick` last checked for drafts to write.
    looked_at: (Duration, u64),
    /// The emulator's last typed program at the previous check. `latest_typed` is the program after
    /// the latest typed edit. A program that differs from both has been brought back by a rewind.
    typed_when_looked_at: Option<ProgramLines>,
    latest_typed: Option<ProgramLines>,
    is_failing: bool,
}

impl AutoSaver {
    pub fn new(folder: CopyFolder) -> Self {
        Self {
            folder,
            drafts: Drafts::default(),
            looked_at: (Duration::ZERO, 0),
            typed_when_looked_at: None,
            latest_typed: None,
            is_failing: false,
        }
    }

    /// Applies the emulator's new edits to the drafts, without writing any file. A new draft is
    /// named after `game`.
    pub fn take_edits(&mut self, session: &mut Session, game: &str) {
        for edit in session.take_edits() {
            if edit.kind != EditKind::Poked {
                self.latest_typed = Some(edit.after.clone());
            }
            self.drafts.follow(edit, &shortened_stem(game));
        }
    }

    /// Applies new edits to the drafts, and writes the changed drafts if a write is due. Call it
    /// often, whether or not the machine is running. `now` counts from any fixed time. A write that
    /// fails is tried again, and only the first failure in a row is returned.
    pub fn tick(&mut self, now: Duration, session: &mut Session, game: &str) -> Result<()> {
        self.take_edits(session, game);
        let (then, frame_then) = self.looked_at;
        let frame = session.emulator().machine().frame();
        if now.saturating_sub(then) < INTERVAL {
            return Ok(());
        }
        self.looked_at = (now, frame);
        // Wait until rewinding has stopped, so that the programs passed on the way do not each get
        // a draft.
        if frame >= frame_then {
            self.follow_rewind(session.emulator(), game);
        }
        if (frame_then..frame_then + FRAMES_WHEN_RUNNING).contains(&frame) {
            session.foresee_edits();
            self.take_edits(session, game);
        }
        let written = self.write();
        let was_failing = std::mem::replace(&mut self.is_failing, written.is_err());
        if was_failing { Ok(()) } else { written }
    }

    /// Writes every draft that has changed. Call it when spectris is about to exit.
    pub fn finish(&mut self, session: &mut Session, game: &str) -> Result<()> {
        self.take_edits(session, game);
        self.follow_rewind(session.emulator(), game);
        session.foresee_edits();
        self.take_edits(session, game);
        self.write()
    }

    /// The files that hold this run's unsaved programs, the oldest first.
    pub fn copies(&self) -> impl Iterator<Item = &Path> {
        self.drafts.all.iter().filter_map(|draft| Some(draft.copy.as_ref()?.path.as_path()))
    }

    /// Removes the automatic copies of a program that the user has now saved to a file of their
    /// own.
    pub fn note_saved(&mut self, saved: &SavedProgram) -> Result<()> {
        if self.folder.contains(&saved.path) {
            return Ok(());
        }
        let text = listing(&saved.lines);
        let has_same_lines = |draft: &&mut Draft| {
            *draft.lines == *saved.lines
                || draft.lines.len() == saved.lines.len() && listing(&draft.lines) == text
        };
        for draft in self.drafts.all.iter_mut().filter(has_same_lines) {
            draft.status = DraftStatus::Saved;
            if let Some(copy) = draft.copy.take() {
                self.folder.remove(&copy)?;
            }
        }
        self.folder.remove_all_of(&text)
    }

    /// Starts a draft for the program in `copy`, which has just been opened, so that edits to it
    /// are written to the same file.
    pub fn resume(&mut self, lines: ProgramLines, copy: ProgramCopy, game: &str) {
        self.drafts.all.retain(|draft| draft.copy.as_ref() != Some(&copy) || draft.lines != lines);
        self.drafts.start(Draft {
            lines,
            stem: shortened_stem(game),
            copy: Some(copy),
            status: DraftStatus::Copied,
        });
    }

    fn follow_rewind(&mut self, emulator: &Emulator, game: &str) {
        let typed = emulator.last_typed_program().cloned();
        let before = std::mem::replace(&mut self.typed_when_looked_at, typed.clone());
        if typed != before
            && typed != self.latest_typed
            && let Some(lines) = typed
        {
            self.drafts.follow_rewind(&lines, &shortened_stem(game));
        }
    }

    /// Writes the drafts that have changed. It stops at the first failure, since a later draft may
    /// be about to replace an earlier one's lines.
    fn write(&mut self) -> Result<()> {
        let all = &mut self.drafts.all;
        while let Some(index) = all.iter().position(|draft| draft.status == DraftStatus::Changed) {
            let text = listing(&all[index].lines);
            let has_it = |earlier: &Draft| {
                earlier
                    .copy
                    .as_ref()
                    .is_some_and(|copy| copy.listing == text && self.folder.is_intact(copy))
            };
            let is_needed = !text.is_empty() && !all[..index].iter().any(has_it);
            let draft = &mut all[index];
            draft.copy = match &draft.copy {
                old if is_needed => Some(self.folder.put(text, old.as_ref(), &draft.stem)?),
                Some(old) => self.folder.remove(old).map(|()| None)?,
                None => None,
            };
            draft.status = DraftStatus::Copied;
        }
        all.drain(..all.len().saturating_sub(MAX_COPIES));
        Ok(())
    }
}

fn shortened_stem(game: &str) -> String {
    game.chars().take(LONGEST_STEM).collect()
}
