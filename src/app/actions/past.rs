//! The actions that use the rewind history: the filmstrip, clips, and the search for a cheat.

use anyhow::{Context, Result};

use super::Actions;
use crate::app::scrubber::{self, Scrubber};
use crate::emulator::{Command, Past};
use crate::session::{CaptureKind, Session};
use crate::trials::lives::Sought;
use crate::ui::{Menu, Panel, Scrub};

impl Actions {
    /// Follows the work on the past that goes on in the background. Returns any message to show.
    pub fn follow_work_on_past(&mut self, session: &mut Session) -> Result<Option<String>> {
        if !self.menus.contains(&Menu::Filmstrip) {
            self.scrubber = None;
        }
        if self.scrubber.as_mut().is_some_and(Scrubber::follow) {
            self.renew_menu(session)?;
        }
        if let Some(outcome) = self.game.follow_cheat_search(self.keeper.store(), session) {
            return self.renew_menu(session).and(outcome).map(Some);
        }
        let done = self.outputs.follow_clips(session);
        self.download_finished();
        done
    }

    /// Does a step of any such work that has no thread of its own. Returns whether there is more.
    pub fn step_work_on_past(&mut self) -> bool {
        self.scrubber.as_mut().is_some_and(Scrubber::step)
            || self.game.cheats_mut().step_search()
            || self.outputs.step_clips()
    }

    pub(super) fn filmstrip(&mut self, session: &Session) -> Result<Panel> {
        let scrubber = match self.scrubber.take().filter(|_| self.menus.contains(&Menu::Filmstrip))
        {
            Some(scrubber) => scrubber,
            None => Scrubber::new(past_of(session)?, session.emulator(), session.spawn()),
        };
        Ok(self.scrubber.insert(scrubber).panel())
    }

    pub(super) fn scrub(&mut self, scrub: Scrub, session: &mut Session) -> Result<()> {
        if let Some(scrubber) = &mut self.scrubber {
            scrubber.scrub(scrub);
        }
        self.renew_menu(session)
    }

    pub(super) fn play_on(&mut self, session: &mut Session) -> Option<String> {
        let chosen = self.scrubber.take()?.frame();
        let frames =
            session.emulator().machine().frame().checked_sub(chosen).filter(|&it| it > 0)?;
        self.keeper.keep_present(session);
        session.rewind(frames);
        session.apply(Command::LetGo);
        self.follow_game(session);
        self.has_loaded = true;
        Some(format!("Went back {}", scrubber::duration(frames)))
    }

    pub(super) fn save_clip(&mut self, kind: CaptureKind, session: &Session) -> Result<String> {
        let frames = match &self.scrubber {
            Some(scrubber) => scrubber.clip(),
            None => scrubber::usual_clip(&past_of(session)?, session.emulator().machine().frame()),
        };
        let length = scrubber::duration(frames.end - frames.start);
        self.outputs.start_clip(kind, frames, &self.game.stem(), session)?;
        Ok(format!("Saving a clip of {length}..."))
    }

    pub(super) fn find_cheat(&mut self, sought: Sought, session: &mut Session) -> Result<()> {
        self.game.cheats_mut().start_search(past_of(session)?, sought, session.spawn());
        self.renew_menu(session)
    }
}

fn past_of(session: &Session) -> Result<Past> {
    session.emulator().past().context("No rewind history is kept")
}
