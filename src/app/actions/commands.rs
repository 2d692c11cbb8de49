//! Performs each action.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Actions, Request};
use crate::app::machines;
use crate::app::screen_keyboard::ScreenKeyboard;
use crate::app::settings::Settings;
use crate::emulator::{Command, MachineChoice, Transport};
use crate::firmware::rom;
use crate::formats::{self, Format};
use crate::session::{NeedsTrDos, OpenMode, Reports, Session};
use crate::store::files::{self, name};
use crate::ui::{Action, Menu, Platform, Setting, keyboard};

/// The frames that the menu's entry for rewinding goes back, as it cannot be held: five seconds.
const REWIND_FROM_MENU: u64 = 250;

impl Actions {
    pub fn perform(&mut self, action: Action, session: &mut Session) -> Result<Option<String>> {
        use Action::{Answer, Back, Change, Cheat, Show, Step, StepJoystick, Volume};
        let closes_menus = !matches!(
            action,
            Show(_)
                | Back
                | Answer(_)
                | Change(_)
                | Step(..)
                | Volume(_)
                | StepJoystick(..)
                | Cheat(_)
        );
        let action = self.take_tr_dos(&action, session).unwrap_or(action);
        let outcome = self.carry_out(action.clone(), session);
        let finished = self.outputs.take_finished().filter(|_| self.platform == Platform::Browser);
        self.requests.extend(finished.map(|path| Request::Download { path, is_kept: false }));
        match outcome {
            Err(error) if error.is::<NeedsTrDos>() => {
                self.menus.clear();
                self.show(Menu::Files { folder: None, only_sides: false }, session)?;
                self.awaiting_tr_dos = Some(action);
                bail!("This needs the TR-DOS ROM, such as trdos.rom. Pick its file to keep it")
            }
            Ok(done) if closes_menus => {
                self.menus.clear();
                Ok(done)
            }
            outcome => outcome,
        }
    }

    /// If `action` opens the ROM that the user was asked for, keeps that ROM, and returns the action
    /// that needed it.
    fn take_tr_dos(&mut self, action: &Action, session: &mut Session) -> Option<Action> {
        self.awaiting_tr_dos.take_if(|_| self.menus.is_empty());
        let (Action::Open(path), Some(_)) = (action, &self.awaiting_tr_dos) else { return None };
        let image =
            files::read_as(formats::read_rom, self.home.files, path, &mut Reports::default());
        let image = image.ok().filter(|image| rom::is_tr_dos(image))?;
        session.reports.tolerate(self.home.keep_tr_dos(&image[..]));
        session.emulator.apply(Command::FitTrDos(image.into()));
        self.awaiting_tr_dos.take()
    }

    fn carry_out(&mut self, action: Action, session: &mut Session) -> Result<Option<String>> {
        let files = self.home.files;
        Ok(Some(match action {
            Action::Paste => return self.request(Request::Clipboard),
            Action::FullScreen => return self.request(Request::FullScreen),
            Action::Quit => return self.request(Request::Quit),
            Action::Download(path) => {
                return self.request(Request::Download { path, is_kept: true });
            }
            Action::Debug => {
                self.is_paused = false;
                return self.request(Request::Debugger);
            }
            Action::Show(menu) => match self.recovery.offered.clone() {
                Some(path) if menu == Menu::Unsaved && !self.has_menu() => {
                    return self.carry_out(Action::Recover(path), session);
                }
                _ => return self.show(menu, session).map(|()| None),
            },
            Action::Back => {
                self.menus.pop();
                return self.renew_menu(session).map(|()| None);
            }
            Action::Answer(text) => return self.answer(text.trim(), session),
            Action::Recover(path) => {
                self.keep_place(session);
                let done = self.recovery.recover(&path, &mut self.game, session)?;
                self.is_paused = false;
                done
            }
            Action::Open(path) => {
                let (setting, reports) = (self.settings.machine, &mut session.reports);
                let choice = self.machines.choose(Some(&path), setting, &self.home, reports);
                let is_game = Format::of_name(&name(&path)) != Some(Format::Pok);
                if is_game {
                    self.keep_place(session);
                }
                self.open(&path, choice, session)?;
                let news = is_game.then(|| self.note_game(&path, session)).flatten();
                news.unwrap_or(format!("Opened {}", name(&path)))
            }
            Action::Insert(path) => {
                files::open(files, &path, OpenMode::AsItStands, session)?;
                if self.game.path.is_none() {
                    self.note_game(&path, session);
                }
                self.game.note_side(session);
                format!("Inserted {}", name(&path))
            }
            Action::BlankDisk => {
                files::insert_blank_disk(files, session)?;
                "A blank disk is in the drive".to_owned()
            }
            Action::Track(track) => {
                session.play_track(track).map(|()| format!("Track {}", track + 1))?
            }
            Action::WindTo(block) => {
                session.emulator.apply(Command::Tape(Transport::WindTo(block)));
                format!("Wound to block {}", block + 1)
            }
            Action::PlayOrStopTape => self.play_or_stop_tape(session)?,
            Action::Cheat(index) => {
                self.game.cheats.toggle(index, &mut session.emulator)?;
                return self.renew_menu(session).map(|()| None);
            }
            Action::QuickSave => {
                self.saves().write(&self.saves().quick, session)?;
                format!("Saved: {} comes back here", self.keys(Action::QuickLoad))
            }
            Action::QuickLoad => {
                let (path, keys) = (self.saves().quick, self.keys(Action::QuickSave));
                ensure!(files.is_file(&path), "This game has no quick save yet; {keys} makes one");
                self.load(&path, session).map(|()| "Back at the quick save".to_owned())?
            }
            Action::SaveSlot(path) => {
                self.saves().write(&path, session)?;
                format!("Saved: {} lists your saves", self.keys(Action::Show(Menu::LoadSlots)))
            }
            Action::LoadSlot(path) => {
                self.load(&path, session).map(|()| self.undoable("Loaded"))?
            }
            Action::Resume => {
                let (path, _) =
                    self.saves().last_left().context("This game has not been left yet")?;
                self.load(&path, session).map(|()| "Back where you left off".to_owned())?
            }
            Action::Reset => {
                session.reset(None);
                self.undoable("Reset")
            }
            Action::Machine(choice) => self.pick_machine(choice, session)?,
            Action::Nmi => {
                session.emulator.apply(Command::Nmi);
                "Sent an NMI".to_owned()
            }
            // These change a mark, or something else that can be seen, and so need no words.
            Action::Keyboard | Action::Pause | Action::Slower | Action::Faster => {
                match action {
                    Action::Keyboard => self.toggle_keyboard(ScreenKeyboard::default()),
                    Action::Pause => self.is_paused ^= true,
                    Action::Slower => self.pacer.go_slower(),
                    _ => self.pacer.go_faster(),
                }
                return Ok(None);
            }
            Action::NextFrame => {
                (self.is_paused, self.owes_frame) = (true, true);
                format!("Frame {}", session.emulator.machine().frame() + 1)
            }
            Action::Rewind => {
                session.rewind(REWIND_FROM_MENU);
                session.emulator.apply(Command::LetGo);
                format!("Five seconds back; or hold {}", self.keys(Action::Rewind))
            }
            Action::FastForward => format!("Hold {} to fast-forward", self.keys(action)),
            Action::Screenshot => self.outputs.take_screenshot(&self.game.stem(), session)?,
            Action::Record(kind) => {
                let done = self.outputs.toggle_capture(kind, &self.game.stem(), session)?;
                match (session.capture_kind(), self.platform) {
                    (None, _) => done,
                    (_, Platform::Browser) => done + "; “Download” ends it",
                    _ => done + "; the same keys stop it",
                }
            }
            Action::Change(setting) => {
                return self.change(setting, |it| it.change(setting), session).map(|()| None);
            }
            Action::Step(setting, step) => {
                return self.change(setting, |it| it.step(setting, step), session).map(|()| None);
            }
            Action::Volume(percent) => {
                let set = self.change(Setting::Volume, |it| it.volume = percent.min(100), session);
                let unmuted = self.change(Setting::Mute, |it| it.mute = false, session);
                return set.and(unmuted).map(|()| None);
            }
            Action::StepJoystick(player, step) => {
                let mapping = self.players.beside(player, self.mappings(session)[player], step);
                let stored =
                    self.players.pick(player, mapping, self.game.path.as_deref(), &self.home);
                return stored.and(self.renew_menu(session)).map(|()| None);
            }
        }))
    }

    fn open(&mut self, path: &Path, choice: MachineChoice, session: &mut Session) -> Result<()> {
        files::open(self.home.files, path, OpenMode::On(choice), session)?;
        // A line that was still being typed belongs to the old game.
        self.recovery.take_edits(&self.game, session);
        self.is_paused = false;
        Ok(())
    }

    /// Resets as the machine that the user has picked. A tape or a listing is opened again on that
    /// machine, and gets it from now on.
    fn pick_machine(&mut self, choice: MachineChoice, session: &mut Session) -> Result<String> {
        let Some(game) = self.game.path.clone().filter(|_| self.game.can_change_machine) else {
            self.machines.picked = Some(choice);
            session.reset(Some(choice));
            return Ok(self.undoable("Reset"));
        };
        self.keep_place(session);
        self.open(&game, choice, session)?;
        self.home.remember(Some(&game), machines::STORED_NAME, machines::name_of(choice).into())?;
        Ok(match choice == MachineChoice::AUTOMATIC {
            true => "This game's machine is automatic again".to_owned(),
            false => format!("This game now gets a {}", choice.model),
        })
    }

    /// Changes a setting, makes that take effect, and stores it.
    fn change(
        &mut self,
        setting: Setting,
        change: impl FnOnce(&mut Settings),
        session: &mut Session,
    ) -> Result<()> {
        // A window that the user has sized keeps that size, unless they now ask for a scale.
        let follows = setting == Setting::Scale || self.surface.size == self.settings.window_size();
        change(&mut self.settings);
        if follows {
            self.resize(self.settings.window_size());
        }
        session.stereo = self.settings.stereo;
        if setting == Setting::KeyAssist {
            session.emulator.apply(Command::KeyAssist(self.settings.key_assist));
        }
        self.renew_menu(session)?;
        self.settings.write(setting, &self.home)
    }

    /// Shows the keyboard, or hides it. A window that is too small to read it in is made larger.
    pub fn toggle_keyboard(&mut self, keyboard: ScreenKeyboard) {
        self.keyboard = self.keyboard.take().xor(Some(keyboard));
        if self.keyboard.is_some() && self.surface.size.0 < keyboard::LEAST_WIDTH {
            self.resize((keyboard::LEAST_WIDTH, keyboard::LEAST_WIDTH * 13 / 16));
        }
    }

    fn resize(&mut self, size: (usize, usize)) {
        if size != self.surface.size && !self.surface.is_full_screen {
            self.requests.push(Request::Resize(size));
        }
    }

    fn load(&mut self, save: &Path, session: &mut Session) -> Result<()> {
        files::open(self.home.files, save, OpenMode::AsItStands, session)?;
        self.game.left = None;
        Ok(())
    }

    fn request(&mut self, request: Request) -> Result<Option<String>> {
        self.requests.push(request);
        Ok(None)
    }

    fn undoable(&self, done: &str) -> String {
        format!("{done}: hold {} to undo that", self.keys(Action::Rewind))
    }

    fn play_or_stop_tape(&self, session: &mut Session) -> Result<String> {
        session.emulator.tape().context("There is no tape in the deck")?;
        let was_playing = session.emulator.machine().deck().is_playing();
        let button = if was_playing { Transport::Stop } else { Transport::Play };
        session.emulator.apply(Command::Tape(button));
        Ok(match (was_playing, session.emulator.machine().deck().is_playing()) {
            (true, _) => "The tape is stopped".to_owned(),
            (_, true) => "The tape is playing".to_owned(),
            _ => format!("The tape has ended; {} winds it", self.keys(Action::Show(Menu::Blocks))),
        })
    }
}
