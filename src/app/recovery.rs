//! Tells the user about unsaved programs, and recovers them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::game::Game;
use crate::emulator::{Command, PlayedGame};
use crate::session::{Event, OpenMode, SavedProgram, Session};
use crate::store::files;
use crate::store::unsaved::{AutoSaver, ProgramCopy};
use crate::store::{self, Store};
use crate::ui::{Action, KeyScheme, Menu, MenuEntry, Panel};

pub struct Recovery {
    store: Store,
    auto_saver: AutoSaver,
    /// The shortcut or the name of the command that recovers a program, for use in messages.
    keys: String,
    /// The path of the newest auto-saved program from an earlier run, while a message offers to
    /// recover it.
    offered: Option<PathBuf>,
    /// The number of the player's presses at the last tick.
    inputs: u64,
}

impl Recovery {
    /// Starts auto-saving, so that no typed program is lost, and offers to recover any unsaved
    /// program from an earlier run.
    pub fn start(store: &Store, scheme: KeyScheme, session: &mut Session) -> Self {
        let keys = Action::Show(Menu::Unsaved).reference(scheme);
        let auto_saver = AutoSaver::new(store.unsaved());
        let newest = auto_saver.folder.list().into_iter().next();
        let offered = newest.filter(|path| !store.has_answered_offer_of(path));
        if let Some(newest) = &offered {
            session.reports().note(format_args!(
                "there is an unsaved program to recover; {keys} brings back {}",
                newest.display()
            ));
        }
        Self { store: store.clone(), auto_saver, keys, offered, inputs: 0 }
    }

    /// Brings the auto-saved copies of typed programs up to date, if that is due. Warns the user if
    /// a copy cannot be written.
    pub fn tick(&mut self, now: Duration, game: &Game, session: &mut Session) {
        if let Err(error) = self.auto_saver.tick(now, session, &game.stem()) {
            session.reports().emit(Event::Warning {
                full: format!("your program could not be auto-saved; SAVE it ({error:#})"),
                brief: "No copy of your program can be written, so SAVE it".to_owned(),
                is_failure: true,
            });
        }
        // The user declines the offer by going on to type while it is shown.
        let inputs = session.emulator().play().inputs();
        if std::mem::replace(&mut self.inputs, inputs) < inputs && self.is_offering(game, session) {
            self.close_offer(session);
        }
    }

    /// Withdraws the offer, for this run and for later ones. The menu still lists the program.
    fn close_offer(&mut self, session: &mut Session) {
        if let Some(path) = self.offered.take() {
            session.reports().tolerate(self.store.note_offer_answered(&path));
        }
    }

    /// Brings the auto-saved copies up to date as the app ends, and reports their paths. Returns
    /// the path of the newest.
    pub fn finish(&mut self, game: &Game, session: &mut Session) -> Result<Option<&Path>> {
        self.auto_saver.finish(session, &game.stem())?;
        let copies = self.auto_saver.copies().filter(|path| self.store.files().is_file(path));
        let say = |path: &&Path| {
            let path = path.display();
            session.reports().note(format_args!("the program that you typed is kept as {path}"));
        };
        Ok(copies.inspect(say).last())
    }

    /// Collects the latest edits to the program. Call this before `game` changes, since the edits
    /// belong to that game.
    pub fn take_edits(&mut self, game: &Game, session: &mut Session) {
        self.auto_saver.take_edits(session, &game.stem());
    }

    /// Removes the copies of a program that the user has saved.
    pub fn note_saved(&mut self, saved: &SavedProgram, game: &Game, session: &mut Session) {
        self.take_edits(game, session);
        session.reports().tolerate(self.auto_saver.note_saved(saved));
        self.offered.take_if(|path| !self.store.files().is_file(path));
    }

    /// The path of the auto-saved program that the user is being offered to recover, if any.
    pub fn offered(&self) -> Option<&Path> {
        self.offered.as_deref()
    }

    /// Whether the user is to be told now that there is a program to recover. They are never told over
    /// a game.
    pub fn is_offering(&self, game: &Game, session: &Session) -> bool {
        self.offered.is_some() && !game.was_asked_for() && !session.emulator().is_running_program()
    }

    /// The menu of unsaved programs. Each is shown by its first line, and the newest comes first.
    pub fn panel(&self) -> Result<Panel> {
        let entry = |path: PathBuf| {
            let listing = ProgramCopy::read(self.store.files(), &path).ok()?.listing;
            let length = match listing.lines().count() {
                1 => "1 line".to_owned(),
                count => format!("{count} lines"),
            };
            let label = listing.lines().next().map_or_else(|| files::name(&path), str::to_owned);
            Some(MenuEntry::new(label, length, Action::Recover(path)))
        };
        let entries: Vec<_> = self.auto_saver.folder.list().into_iter().filter_map(entry).collect();
        ensure!(!entries.is_empty(), "There is no unsaved program");
        Ok(Panel::list("Unsaved", entries, 0).with_subtitle("The newest is first"))
    }

    /// Opens an auto-saved copy in place of the game. Returns a short message to show.
    pub fn recover(&mut self, path: &Path, game: &Game, session: &mut Session) -> Result<String> {
        self.close_offer(session);
        let copy = ProgramCopy::read(self.store.files(), path)?;
        let mut listing = files::read_listing(self.store.files(), path, session.reports())?;
        let program = listing.programs.swap_remove(0);
        store::open(self.store.files(), path, OpenMode::Afresh, session)?;
        self.take_edits(game, session);
        // Clear the current game, because the auto-saved copy is spectris's own file and not one of
        // the user's games.
        session.apply(Command::SetGame(PlayedGame::default()));
        self.auto_saver.resume(program.lines.into(), copy, &files::stem_of_game(None));
        Ok(match self.auto_saver.folder.list().len() {
            0 | 1 => "Recovered: type LIST or RUN".to_owned(),
            count => format!("Recovered; {} lists all {count} unsaved programs", self.keys),
        })
    }
}
