//! The user's side of unsaved programs: being told of them, and getting them back.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::browser::name;
use super::{App, stem};
use crate::console;
use crate::files::{self, ProgramCopy};
use crate::firmware::sysvars;
use crate::script::{Manner, Session};
use crate::ui::{Action, Entry, Panel, RECOVERY_KEYS};

/// How long the offer stays once there is a program in memory, whose own hint it hides.
const OFFER_TIME: Duration = Duration::from_secs(10);

impl App {
    /// To be called as the window opens. From now on no typed program is lost.
    pub fn start(&mut self, session: &mut Session<impl Write>) {
        session.keep_saves(&self.output_folder);
        session.emulator.log_edits();
        if let Some((_, newest)) = self.auto_saver.folder.list().into_iter().next() {
            console::note(format_args!(
                "there is an unsaved program to recover; {RECOVERY_KEYS} brings back {}",
                newest.display()
            ));
            self.offered = Some(newest);
        }
    }

    /// To be called once a turn, with the time since the window opened.
    pub fn keep_work(&mut self, now: Duration, session: &mut Session<impl Write>) {
        self.follow_saves(session);
        let game = stem(self.game.as_deref());
        if let Err(error) = self.auto_saver.tick(now, &mut session.emulator, &game) {
            console::warn(format_args!("your program has no copy; SAVE it ({error:#})"));
            // The window would cut that message down to the file's name.
            console::take_warning();
            self.complain("No copy of your program can be written, so SAVE it");
        }
        if now > OFFER_TIME && !sysvars::program(session.emulator.machine().memory()).is_empty() {
            self.offered = None;
        }
    }

    /// Brings the copies up to date, and says where they are.
    pub fn finish(&mut self, session: &mut Session<impl Write>) -> Result<()> {
        self.follow_saves(session);
        self.auto_saver.finish(&mut session.emulator, &stem(self.game.as_deref()))?;
        let copies: Vec<&Path> = self.auto_saver.copies().filter(|path| path.exists()).collect();
        for path in &copies {
            console::note(format_args!("the program that you typed is kept as {}", path.display()));
        }
        copies.last().map_or(Ok(()), |newest| self.home.add_recent(newest))
    }

    pub(super) fn follow_saves(&mut self, session: &mut Session<impl Write>) {
        self.auto_saver.take_edits(&mut session.emulator, &stem(self.game.as_deref()));
        for saved in session.take_saved_programs() {
            if let Err(error) = self.auto_saver.note_saved(&saved) {
                console::warn(format_args!("{error:#}"));
            }
            self.offered.take_if(|path| !path.exists());
        }
    }

    pub(super) fn offer(&self) -> Option<String> {
        self.offered.as_ref().map(|_| format!("{RECOVERY_KEYS} recovers an unsaved program"))
    }

    /// Each program by its first line, the newest first.
    pub(super) fn unsaved_panel(&self) -> Result<Panel> {
        let entry = |(_, path): (_, std::path::PathBuf)| {
            let listing = ProgramCopy::read(&path).ok()?.listing;
            let length = match listing.lines().count() {
                1 => "1 line".to_owned(),
                count => format!("{count} lines"),
            };
            let label = listing.lines().next().map_or_else(|| name(&path), str::to_owned);
            Some(Entry::new(label, length, Action::Recover(path)))
        };
        let entries: Vec<_> = self.auto_saver.folder.list().into_iter().filter_map(entry).collect();
        ensure!(!entries.is_empty(), "There is no unsaved program");
        Ok(Panel::list("Unsaved, newest first", entries, 0))
    }

    /// Opens a copy in place of whatever is running. Returns a few words for the window.
    pub(super) fn recover(
        &mut self,
        path: &Path,
        session: &mut Session<impl Write>,
    ) -> Result<String> {
        let (copy, program) = (ProgramCopy::read(path)?, files::read_listing(path)?);
        session.open(path, Manner::Afresh)?;
        self.follow_saves(session);
        (self.game, self.cheats, self.offered, self.is_paused) = (None, Vec::new(), None, false);
        self.auto_saver.resume(program.lines.into(), copy, &stem(None));
        Ok(match self.auto_saver.folder.list().len() {
            0 | 1 => "Recovered: type LIST or RUN".to_owned(),
            count => format!("Recovered; {RECOVERY_KEYS} lists all {count}"),
        })
    }
}
