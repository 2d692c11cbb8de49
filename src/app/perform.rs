//! Carries out an action. One that fails leaves a message, and the game as it was.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::browser::name;
use super::settings::SETTINGS;
use super::{App, Request};
use crate::emulator::{Command, Transport};
use crate::formats::Format;
use crate::machine::Keys;
use crate::script::{self, Manner, Session};
use crate::ui::{Action, Menu};
use crate::{console, files};

/// Beyond the last comes top speed.
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0];
/// What the menu's entry for rewinding goes back, as it cannot be held: five seconds.
const REWIND_FROM_MENU: u64 = 250;

impl App {
    pub fn perform(
        &mut self,
        action: Action,
        session: &mut Session<impl Write>,
    ) -> Option<Request> {
        let stays_in_menu = matches!(
            action,
            Action::Show(_) | Action::Back | Action::Change(_) | Action::Answer(_)
        );
        let request = match action {
            Action::Paste => Some(Request::Clipboard),
            Action::FullScreen => Some(Request::FullScreen),
            Action::Quit => Some(Request::Quit),
            _ => None,
        };
        match self.try_action(action, session) {
            Ok(notice) => {
                notice.into_iter().for_each(|notice| self.announce(notice));
                if !stays_in_menu {
                    self.menus.clear();
                }
            }
            Err(error) => self.complain(&format!("{error:#}")),
        }
        request
    }

    fn try_action(
        &mut self,
        action: Action,
        session: &mut Session<impl Write>,
    ) -> Result<Option<String>> {
        Ok(Some(match action {
            Action::Paste | Action::FullScreen | Action::Quit => return Ok(None),
            Action::Show(Menu::Unsaved) if self.offered.is_some() && !self.has_menu() => {
                let offered = self.offered.take().unwrap_or_default();
                self.recover(&offered, session)?
            }
            Action::Recover(path) => self.recover(&path, session)?,
            Action::Show(menu) => return self.show(menu, session).map(|()| None),
            Action::Back => return Ok(self.menus.pop().and(None)),
            Action::Answer(text) => return self.answer(text.trim(), session),
            Action::Open(path) => {
                session.open(&path, Manner::On(self.machine_for(Some(&path))))?;
                // A line that was still being typed belongs to the old game.
                self.follow_saves(session);
                self.is_paused = false;
                self.announce(format!("Opened {}", name(&path)));
                if Format::of_name(&name(&path)) != Some(Format::Pok) {
                    self.set_game(&path, session);
                }
                return Ok(None);
            }
            Action::InsertTape(path) => {
                session.open(&path, Manner::AsItStands)?;
                if self.game.is_none() {
                    self.set_game(&path, session);
                }
                self.note_tape(session);
                format!("Inserted {}", name(&path))
            }
            Action::WindTo(block) => {
                session.emulator.apply(Command::Tape(Transport::WindTo(block)));
                format!("Wound to block {}", block + 1)
            }
            Action::PlayOrStopTape => {
                session.emulator.tape().context("There is no tape in the deck")?;
                let was_playing = session.emulator.machine().deck().is_playing();
                session.emulator.apply(Command::Tape(if was_playing {
                    Transport::Stop
                } else {
                    Transport::Play
                }));
                match (was_playing, session.emulator.machine().deck().is_playing()) {
                    (true, _) => "The tape is stopped",
                    (_, true) => "The tape is playing",
                    _ => "The tape has ended; Shift+F7 winds it",
                }
                .to_owned()
            }
            Action::Cheat(place) => self.cheat(place, None, session)?,
            Action::QuickSave => {
                session.save(&self.home.quick_save(self.game.as_deref())?, Format::Szx)?;
                "Saved: Shift+F3 comes back here".to_owned()
            }
            Action::QuickLoad => {
                let path = self.home.quick_save(self.game.as_deref())?;
                ensure!(path.exists(), "This game has no quick save yet; Shift+F2 makes one");
                session.open(&path, Manner::AsItStands)?;
                "Back at the quick save".to_owned()
            }
            Action::Reset => {
                session.reset();
                "Reset: hold F12 to undo that".to_owned()
            }
            Action::Machine(choice) => self.pick_machine(choice, session)?,
            Action::Debug => {
                session.break_in()?;
                self.is_paused = false;
                return Ok(None);
            }
            Action::Nmi => {
                session.emulator.apply(Command::Nmi);
                "Sent an NMI".to_owned()
            }
            Action::Keyboard => {
                self.keyboard = self.keyboard.xor(Some(Keys::NONE));
                if self.keyboard.is_some() {
                    "Click the keys; Shift+F1 hides them"
                } else {
                    "Shift+F1 shows the keyboard"
                }
                .to_owned()
            }
            Action::Pause => {
                self.is_paused = !self.is_paused;
                if self.is_paused { "Paused: Pause goes on" } else { "Going on" }.to_owned()
            }
            Action::NextFrame => {
                (self.is_paused, self.owes_frame) = (true, true);
                format!("Frame {}", session.emulator.machine().frame() + 1)
            }
            Action::Slower | Action::Faster => {
                let now = self.speed.unwrap_or(f64::INFINITY);
                self.speed = match action {
                    Action::Faster => SPEEDS.into_iter().find(|&speed| speed > now),
                    _ => SPEEDS.into_iter().rfind(|&speed| speed < now).or(self.speed),
                };
                self.speed
                    .map_or("Top speed".to_owned(), |speed| format!("Speed {:.0}%", 100.0 * speed))
            }
            Action::Rewind => {
                session.rewind_by_hand(REWIND_FROM_MENU);
                "Five seconds back; or hold F12".to_owned()
            }
            Action::FastForward => "Hold Shift+F12 to fast-forward".to_owned(),
            Action::Screenshot => {
                let save = |path: &Path| session.save(path, Format::Png);
                saved_as(&self.write_new("png", save)?)
            }
            Action::Record(recorded) => {
                match self.recording.take().filter(|_| session.is_recording()) {
                    Some(path) => session.stop_recording().map(|()| saved_as(&path))?,
                    None => {
                        let start = |path: &Path| session.start_recording(path, recorded);
                        let path = self.write_new(recorded.extension(), start)?;
                        format!(
                            "Recording {}; the same keys stop it",
                            name(self.recording.insert(path))
                        )
                    }
                }
            }
            Action::Change(setting) => {
                self.settings.change(setting);
                session.stereo = self.settings.stereo;
                if let Some((Menu::Options, _)) = self.menus.last() {
                    let fresh = self.panel_for(&Menu::Options, session)?;
                    if let Some((_, panel)) = self.menus.last_mut() {
                        panel.refresh(fresh);
                    }
                }
                self.home.settings.write(&self.settings, setting)?;
                let label = SETTINGS.iter().find(|row| row.0 == setting).map_or("", |row| row.2);
                format!("{label}: {}", self.settings.shown(setting))
            }
        }))
    }

    /// A menu's own key closes it again.
    fn show(&mut self, menu: Menu, session: &mut Session<impl Write>) -> Result<()> {
        if self.menus.iter().any(|(open, _)| *open == menu) {
            self.menus.clear();
            return Ok(());
        }
        let panel = self.panel_for(&menu, session)?;
        if let Menu::Files { folder: Some(folder), .. } = &menu {
            self.folder.clone_from(folder);
            self.menus.pop();
        }
        // The releases will go to the menu. Letting go also drops keys that have yet to be read.
        session.emulator.foresee_edits();
        session.emulator.apply(Command::LetGo);
        self.to_replace = None;
        self.menus.push((menu, panel));
        Ok(())
    }

    fn answer(&mut self, text: &str, session: &mut Session<impl Write>) -> Result<Option<String>> {
        let done = match self.menus.last().map(|(menu, _)| menu.clone()) {
            // A whole path can be typed in place of a filter.
            Some(Menu::Files { only_tapes, .. }) => {
                let path = self.folder.join(text);
                if path.is_dir() {
                    return self.try_action(
                        Action::Show(Menu::Files { folder: Some(path), only_tapes }),
                        session,
                    );
                }
                self.try_action(
                    if only_tapes { Action::InsertTape(path) } else { Action::Open(path) },
                    session,
                )?
            }
            Some(Menu::CheatValue(place)) => {
                let value = text.parse().ok().context("That is not a number from 0 to 255")?;
                Some(self.cheat(place, Some(value), session)?)
            }
            Some(menu @ (Menu::SaveSnapshot | Menu::WriteTape)) => {
                let extension = if menu == Menu::WriteTape { "tap" } else { "szx" };
                let (path, is_new) = self.name_to_write(text, extension)?;
                let format = Format::of_name(&name(&path)).unwrap_or(Format::Szx);
                let saved = session.save(&path, format);
                if saved.is_err() && is_new {
                    files::remove(&path)?;
                }
                saved?;
                Some(saved_as(&path))
            }
            _ => return Ok(None),
        };
        self.menus.clear();
        Ok(done)
    }

    /// Also returns whether the name was free. If it was, an empty file now holds it.
    fn name_to_write(&mut self, text: &str, extension: &str) -> Result<(PathBuf, bool)> {
        ensure!(!text.is_empty(), "It needs a name");
        let name = if Format::of_name(text).is_some() {
            text.to_owned()
        } else {
            format!("{text}.{extension}")
        };
        let path = self.output_folder.join(&name);
        let is_new = files::claim(&path)?;
        if !is_new && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
            bail!("{name} is there already; ENTER again replaces it");
        }
        Ok((path, is_new))
    }

    fn cheat(
        &self,
        place: usize,
        value: Option<u8>,
        session: &mut Session<impl Write>,
    ) -> Result<String> {
        let mut cheat = self.cheats.get(place).context("There is no such cheat")?.clone();
        cheat.pokes.iter_mut().for_each(|poke| poke.value = poke.value.or(value));
        script::apply_cheat(&mut session.emulator, &cheat).map_err(anyhow::Error::msg)?;
        Ok(format!("Applied {}", cheat.name))
    }
}

fn saved_as(path: &Path) -> String {
    console::note(format_args!("saved as {}", path.display()));
    format!("Saved as {}", name(path))
}
