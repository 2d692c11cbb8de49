//! Performs each action.

use anyhow::{Context, Result, bail, ensure};

use super::Actions;
use crate::app::display::Request;
use crate::app::screen_keyboard::ScreenKeyboard;
use crate::app::settings::Settings;
use crate::emulator::{Command, Transport};
use crate::formats::Format;
use crate::hardware::disk::DriveLetter;
use crate::session::{CaptureKind, NeedsTrDos, OpenMode, Session};
use crate::store::files::name;
use crate::store::{self, Slot};
use crate::ui::{Action, Browsing, Menu, Setting};

/// The number of frames that the Rewind menu row goes back, which is five seconds. A menu row
/// cannot be held down as the rewind key can.
const REWIND_FROM_MENU: u64 = 250;

impl Actions {
    pub fn perform(&mut self, action: Action, session: &mut Session) -> Result<Option<String>> {
        use Action::{
            Answer, Back, Change, Cheat, FindCheat, Scrub, Show, Step, StepJoystick,
            ToggleFavourite, Volume,
        };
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
                | FindCheat(_)
                | Scrub(_)
                | ToggleFavourite(_)
        ) && !self.opens_folder(&action);
        let action = self.take_tr_dos(&action, session).unwrap_or(action);
        let outcome = self.carry_out(action.clone(), session);
        self.download_finished();
        match outcome {
            Err(error) if error.is::<NeedsTrDos>() => {
                self.menus.close_all();
                self.show(Menu::files(Browsing::ToOpen), session)?;
                self.menus.await_tr_dos(action);
                bail!(
                    "This needs the TR-DOS ROM, such as trdos.rom. Pick that file, and spectris will keep a copy"
                )
            }
            Ok(done) if closes_menus => {
                self.menus.close_all();
                Ok(done)
            }
            outcome => outcome,
        }
    }

    /// On a host with downloads, asks for the download of any file that has just been finished.
    pub(super) fn download_finished(&mut self) {
        if let Some(path) = self.outputs.take_finished() {
            self.display.request(Request::Download { name: name(&path), path });
        }
    }

    fn opens_folder(&self, action: &Action) -> bool {
        matches!(action, Action::Open(path) if self.store().files().is_folder(path))
    }

    /// Carries out an action, and returns any message to show. An action that changes a mark, a
    /// menu or anything else on the screen needs no message.
    fn carry_out(&mut self, action: Action, session: &mut Session) -> Result<Option<String>> {
        let files = self.store().files();
        let mut done = None;
        match action {
            Action::Paste => self.display.request(Request::Clipboard),
            Action::FullScreen => self.display.request(Request::FullScreen),
            Action::Quit => self.display.request(Request::Quit),
            Action::Debug => {
                self.pacer.set_paused(false);
                self.pacer.note_debugging();
                self.display.request(Request::Debugger);
            }
            Action::Keyboard => self.display.toggle_keyboard(ScreenKeyboard::default()),

            Action::Show(menu) => match self.recovery.offered() {
                Some(path) if menu == Menu::Unsaved && self.menus.is_empty() => {
                    return self.carry_out(Action::Recover(path.to_owned()), session);
                }
                _ => self.show(menu, session)?,
            },
            Action::Back => {
                self.menus.close_top();
                self.renew_menu(session)?;
            }
            Action::Answer(text) => done = self.answer(text.trim(), session)?,

            Action::Open(path) if files.is_folder(&path) => self.open_folder(&path, session)?,
            Action::Open(path) => done = self.open(&path, session)?,
            Action::Play(path) => done = self.play(&path, session)?,
            Action::Restart => done = Some(self.restart(session)?),
            Action::ToggleFavourite(path) => {
                self.game_pages().toggle_favourite(&path)?;
                self.renew_library();
                self.renew_menu(session)?;
            }
            Action::Recover(path) => {
                done = Some(self.recovery.recover(&path, &self.game, session)?);
                self.follow_game(session);
                self.pacer.set_paused(false);
            }
            Action::Insert(path) => {
                self.keeper.catch_up(session);
                store::open(files, &path, OpenMode::AsItStands, session)?;
                self.follow_game(session);
                done = Some(format!("Inserted {}", name(&path)));
            }
            Action::InsertInDriveB(path) => {
                self.keeper.catch_up(session);
                let insert = |session: &mut Session| store::open_in_drive_b(files, &path, session);
                done = Some(self.fill_drive_b(&name(&path), insert, session)?);
            }
            Action::BlankDisk(DriveLetter::A) => {
                store::insert_blank_disk(files, DriveLetter::A, session)?;
                done = Some("A blank disk is in the drive".to_owned());
            }
            Action::BlankDisk(letter) => {
                let insert =
                    |session: &mut Session| store::insert_blank_disk(files, letter, session);
                done = Some(self.fill_drive_b("A blank disk", insert, session)?);
            }
            Action::Track(track) => {
                session.play_track(track)?;
                self.pacer.set_paused(false);
            }
            Action::WindTo(block) => {
                session.apply(Command::Tape(Transport::WindTo(block)));
                done = Some("The tape is wound to that part".to_owned());
            }
            Action::RewindTape => {
                session.emulator().tape().context("There is no tape in the deck")?;
                session.apply(Command::Tape(Transport::WindTo(0)));
                done = Some("The tape is back at its start".to_owned());
            }
            Action::PlayOrStopTape => done = Some(self.play_or_stop_tape(session)?),

            Action::QuickSave => done = Some(self.save(Slot::Quick, session)?),
            Action::QuickLoad => done = Some(self.quick_load(session)?),
            Action::SaveSlot(slot) => done = Some(self.save(slot, session)?),
            Action::LoadVersion(version, game) => done = Some(self.load(&version, game, session)?),
            Action::Resume => match (self.game.file(), self.last_game.clone()) {
                (None, Some((path, _))) => done = self.play(&path, session)?,
                _ => done = Some(self.resume(session)?),
            },
            Action::Undo => done = Some(self.undo(session)?),
            Action::Export(version, stem) => {
                done = Some(self.outputs.export(&version, &stem, session)?)
            }
            Action::Download(path) => self.download(path),
            Action::DownloadDisk(letter) => {
                done = Some(self.outputs.save_disk(&self.game.stem(), letter, session)?)
            }
            Action::SavePrintout(extension) => {
                done = Some(self.outputs.save_printout(&self.game.stem(), extension, session)?)
            }
            Action::TearOffPaper => {
                ensure!(
                    !session.emulator().machine().paper().is_empty(),
                    "Nothing has been printed"
                );
                session.apply(Command::TearOffPaper);
                done = Some(format!("Torn off: hold {} to undo that", self.keys(Action::Rewind)));
            }
            Action::Screenshot => {
                done = Some(self.outputs.save(&self.game.stem(), Format::Png, session)?)
            }
            Action::Record(kind) => done = Some(self.toggle_capture(kind, session)?),

            Action::Reset => {
                session.reset(None);
                done = Some(self.reset_message());
            }
            Action::Machine(choice) => done = Some(self.pick_machine(choice, session)?),
            Action::Nmi => {
                session.apply(Command::Nmi);
                done = Some("Sent an NMI".to_owned());
            }
            Action::Cheat(index) => {
                self.game.cheats_mut().toggle(index, session)?;
                self.renew_menu(session)?;
            }

            Action::FindCheat(sought) => self.find_cheat(sought, session)?,
            Action::SaveCheats => {
                done = Some(self.outputs.save_cheats(
                    &self.game.cheats().all(),
                    &self.game.stem(),
                    session,
                )?)
            }
            Action::Scrub(scrub) => self.scrub(scrub, session)?,
            Action::PlayOn => done = self.play_on(session),
            Action::Clip(kind) => done = Some(self.save_clip(kind, session)?),
            Action::Pause => self.pacer.set_paused(!self.pacer.is_paused()),
            Action::Slower => self.pacer.go_slower(),
            Action::Faster => self.pacer.go_faster(),
            Action::NextFrame => {
                self.pacer.step();
                done = Some(format!("Frame {}", session.emulator().machine().frame() + 1));
            }
            Action::Rewind => {
                session.rewind(REWIND_FROM_MENU);
                session.apply(Command::LetGo);
                self.follow_game(session);
                done = Some(format!(
                    "Rewound five seconds; you can also hold {}",
                    self.keys(Action::Rewind)
                ));
            }
            Action::FastForward => {
                done = Some(format!("Hold {} to fast-forward", self.keys(action)))
            }

            Action::Change(setting) => self.change(setting, |it| it.change(setting), session)?,
            Action::Step(setting, step) => {
                self.change(setting, |it| it.step(setting, step), session)?
            }
            Action::Volume(percent) => {
                let set = self.change(Setting::Volume, |it| it.volume = percent.min(100), session);
                let unmuted = self.change(Setting::Mute, |it| it.mute = false, session);
                set.and(unmuted)?;
            }
            Action::StepJoystick(player, step) => {
                let present = self.joystick_choices(session)[player];
                let mapping = self.game.players().stepped_choice(player, present, step);
                let remembered = self.game.pick_joystick(player, mapping, self.keeper.store());
                remembered.and(self.renew_menu(session))?;
            }
        }
        Ok(done)
    }

    /// Changes a setting, and updates the window's size and the open menu to match.
    fn change(
        &mut self,
        setting: Setting,
        change: impl FnOnce(&mut Settings),
        session: &mut Session,
    ) -> Result<()> {
        // Resize the window only if it still has the size that the settings gave it, or if the user
        // is changing the scale. A window that the user has resized otherwise keeps its size.
        let window_follows = setting == Setting::Scale
            || self.display.surface().size == self.settings().window_size();
        let written = self.preferences.change(setting, change, session);
        if window_follows {
            self.display.resize(self.settings().window_size());
        }
        self.renew_menu(session).and(written)
    }

    fn toggle_capture(&mut self, kind: CaptureKind, session: &mut Session) -> Result<String> {
        let done = self.outputs.toggle_capture(kind, &self.game.stem(), session)?;
        Ok(match session.capture_kind() {
            None => done,
            Some(_) if self.host.has_downloads => done + "; “Download” ends the recording",
            Some(_) => done + "; the same command stops it",
        })
    }

    fn play_or_stop_tape(&self, session: &mut Session) -> Result<String> {
        session.emulator().tape().context("There is no tape in the deck")?;
        let was_playing = session.emulator().machine().deck().is_playing();
        let button = if was_playing { Transport::Stop } else { Transport::Play };
        session.apply(Command::Tape(button));
        Ok(match (was_playing, session.emulator().machine().deck().is_playing()) {
            (true, _) => "The tape is stopped".to_owned(),
            (_, true) => "The tape is playing".to_owned(),
            _ => format!("The tape has ended; {} winds it back", self.keys(Action::RewindTape)),
        })
    }
}
