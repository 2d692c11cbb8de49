//! Carries out what the user asks for, by a shortcut or from a menu. An action that succeeds may
//! return a few words for the window. One that fails leaves the game as it was.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::browser::{self, Shortcuts};
use super::game::Game;
use super::home::Home;
use super::kept_disks::KeptDisks;
use super::machines::{self, MachinePicker};
use super::menus;
use super::outputs::Outputs;
use super::pacing::Pacer;
use super::recovery::Recovery;
use super::saved_tapes::SavedTapes;
use super::settings::{SETTINGS, Settings};
use crate::emulator::{Command, MachineChoice, Source, Stroke, Transport};
use crate::files::{self, name};
use crate::firmware::rom;
use crate::formats::{self, Format};
use crate::machine::{Key, Keys};
use crate::session::{NeedsTrDos, OpenMode, Reports, SavedProgram, Session};
use crate::ui::{Action, Hint, Input, Layout, Menu, Panel, Scene, Setting};

/// The frames that the menu's entry for rewinding goes back, as it cannot be held: five seconds.
const REWIND_FROM_MENU: u64 = 250;
/// The source of keys that are clicked with the mouse. No PC key has this number.
const CLICKING: Source = Source::Host(u32::MAX - 2);
const PAUSED: &str = "Paused: Pause goes on";
const RESET: &str = "Reset: hold F12 to undo that";

/// What the app starts with.
pub struct Setup {
    pub home: Home,
    pub settings: Settings,
    pub machines: MachinePicker,
    /// A multiple of the true speed. With none, the machine runs as fast as it can.
    pub speed: Option<f64>,
    /// Where the browser starts, and where pictures, recordings and snapshots go.
    pub folder: PathBuf,
}

impl Setup {
    /// The machine to start with, for a game or for BASIC.
    pub fn machine_for(&self, game: Option<&Path>, reports: &mut Reports) -> MachineChoice {
        self.machines.choose(game, self.settings.machine, &self.home, reports)
    }
}

/// What only the host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// Fetch the clipboard's text, and pass it to `App::paste`.
    Clipboard,
    /// Stop the machine at the debugger's prompt.
    Debugger,
    FullScreen,
    Quit,
}

impl Request {
    pub fn for_action(action: &Action) -> Option<Self> {
        match action {
            Action::Paste => Some(Self::Clipboard),
            Action::Debug => Some(Self::Debugger),
            Action::FullScreen => Some(Self::FullScreen),
            Action::Quit => Some(Self::Quit),
            _ => None,
        }
    }
}

pub struct Actions {
    pub pacer: Pacer,
    home: Home,
    settings: Settings,
    machines: MachinePicker,
    game: Game,
    outputs: Outputs,
    saved_tapes: SavedTapes,
    kept_disks: KeptDisks,
    recovery: Recovery,
    /// What to do again once the user has picked the TR-DOS ROM.
    awaiting_tr_dos: Option<Action>,
    /// The folder that the browser last showed.
    folder: PathBuf,
    /// The menus that are open. The last is on top.
    menus: Vec<(Menu, Panel)>,
    /// While the keyboard is shown: the shifts that have been clicked, and wait for a key.
    keyboard: Option<Keys>,
    is_paused: bool,
    /// The user has asked for one frame while paused.
    owes_frame: bool,
}

impl Actions {
    pub fn start(setup: Setup, session: &mut Session) -> Self {
        let Setup { home, settings, machines, speed, folder } = setup;
        session.stereo = settings.stereo;
        Self {
            pacer: Pacer::new(speed),
            recovery: Recovery::start(&home, session),
            outputs: Outputs::new(home.files, folder.clone()),
            saved_tapes: SavedTapes::default(),
            kept_disks: KeptDisks::new(home.files, home.disks(), folder.clone()),
            awaiting_tr_dos: None,
            game: Game::default(),
            home,
            settings,
            machines,
            folder,
            menus: Vec::new(),
            keyboard: None,
            is_paused: false,
            owes_frame: false,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn title(&self) -> String {
        self.game.title()
    }

    pub fn has_menu(&self) -> bool {
        !self.menus.is_empty()
    }

    /// Whether the machine is to stand still.
    pub fn is_stopped(&self) -> bool {
        self.is_paused || self.has_menu()
    }

    pub fn take_owed_frame(&mut self) -> bool {
        std::mem::take(&mut self.owes_frame)
    }

    pub fn scene(&self, news: Option<String>, session: &Session) -> Scene {
        let paused = self.is_paused.then(|| PAUSED.to_owned());
        let news = news.or(paused).or_else(|| self.recovery.offer());
        Scene {
            hint: Hint::for_emulator(&session.emulator).with_news(news.as_deref()),
            panel: self.menus.last().map(|(_, panel)| panel.clone()),
            keyboard: self.keyboard.map(|shifts| shifts | session.emulator.machine().keys()),
            border: self.settings.border,
            scanlines: self.settings.scanlines,
        }
    }

    /// To be called once the session has opened a game. Returns any news about the game.
    pub fn note_game(&mut self, path: &Path, session: &mut Session) -> Option<String> {
        session.reports.tolerate(self.home.add_recent(path));
        self.game.note_opened(self.home.files, path, session);
        let has_tracks = session.playlist().is_some_and(|playlist| playlist.music.tracks.len() > 1);
        let tracks = has_tracks.then(|| "Shift+F7 chooses the track".to_owned());
        tracks
            .or((!self.game.cheats.is_empty()).then(|| "This game has cheats: Shift+F9".to_owned()))
    }

    /// Writes what SAVE has sent to tape since the last call. Returns any news of that.
    pub fn write_saved_tapes(&mut self, session: &mut Session) -> Option<String> {
        self.saved_tapes.write_new(self.home.files, &self.outputs.folder, session)
    }

    pub fn keep_disks(&mut self, now: Duration, session: &mut Session) {
        self.kept_disks.tick(now, &self.game.stem(), session);
    }

    /// To be called once the session has opened a disk. Returns any news about the disk.
    pub fn note_disk(&mut self, session: &mut Session) -> Result<Option<String>> {
        self.kept_disks.restore(session)
    }

    pub fn keep_typed_work(&mut self, now: Duration, session: &mut Session) {
        self.recovery.tick(now, &self.game, session);
    }

    pub fn note_saved(&mut self, saved: &SavedProgram, session: &mut Session) {
        self.recovery.note_saved(saved, &self.game, session);
    }

    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        let disks_written = self.kept_disks.write_changed(&self.game.stem(), session);
        let newest_copy = self.recovery.finish(&self.game, session)?;
        disks_written.and(newest_copy.map_or(Ok(()), |path| self.home.add_recent(path)))
    }

    pub fn layout(&self, size: (usize, usize)) -> Layout {
        Layout::fitting(size, self.settings.border, self.keyboard.is_some())
    }

    /// Takes a menu's key, or the mouse in a window of this size. Returns any action that follows.
    pub fn handle_input(
        &mut self,
        input: Input,
        size: (usize, usize),
        session: &mut Session,
    ) -> Option<Action> {
        let layout = self.layout(size);
        if let Some((_, panel)) = self.menus.last_mut() {
            return layout.room().handle_input(panel, input);
        }
        let Input::Click(x, y) = input else { return None };
        if let Some((key, shifts)) = layout.key_at(x, y).zip(self.keyboard.as_mut()) {
            click_key(key, shifts, session);
            return None;
        }
        (y >= layout.room().height).then_some(Action::Show(Menu::Main))
    }

    pub fn perform(&mut self, action: Action, session: &mut Session) -> Result<Option<String>> {
        let closes_menus = !matches!(
            action,
            Action::Show(_) | Action::Back | Action::Change(_) | Action::Answer(_)
        );
        let action = self.take_tr_dos(&action, session).unwrap_or(action);
        match self.carry_out(action.clone(), session) {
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
            Action::Paste | Action::FullScreen | Action::Quit => return Ok(None),
            Action::Debug => {
                self.is_paused = false;
                return Ok(None);
            }
            Action::Show(menu) => match self.recovery.offered.clone() {
                Some(path) if menu == Menu::Unsaved && !self.has_menu() => {
                    return self.carry_out(Action::Recover(path), session);
                }
                _ => return self.show(menu, session).map(|()| None),
            },
            Action::Back => return Ok(self.menus.pop().and(None)),
            Action::Answer(text) => return self.answer(text.trim(), session),
            Action::Recover(path) => {
                let done = self.recovery.recover(&path, &mut self.game, session)?;
                self.is_paused = false;
                done
            }
            Action::Open(path) => {
                let (setting, reports) = (self.settings.machine, &mut session.reports);
                let choice = self.machines.choose(Some(&path), setting, &self.home, reports);
                self.open(&path, choice, session)?;
                let is_game = Format::of_name(&name(&path)) != Some(Format::Pok);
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
            Action::PlayOrStopTape => play_or_stop_tape(session)?.to_owned(),
            Action::Cheat(index) => self.game.cheat(index, None, session)?,
            Action::QuickSave => {
                let path = self.home.quick_save(self.game.path.as_deref())?;
                files::save(files, &path, Format::Szx, session)?;
                "Saved: Shift+F3 comes back here".to_owned()
            }
            Action::QuickLoad => {
                let path = self.home.quick_save(self.game.path.as_deref())?;
                ensure!(
                    files.is_file(&path),
                    "This game has no quick save yet; Shift+F2 makes one"
                );
                files::open(files, &path, OpenMode::AsItStands, session)?;
                "Back at the quick save".to_owned()
            }
            Action::Reset => {
                session.reset(None);
                RESET.to_owned()
            }
            Action::Machine(choice) => self.pick_machine(choice, session)?,
            Action::Nmi => {
                session.emulator.apply(Command::Nmi);
                "Sent an NMI".to_owned()
            }
            Action::Keyboard => {
                self.keyboard = self.keyboard.xor(Some(Keys::NONE));
                match self.keyboard {
                    Some(_) => "Click the keys; Shift+F1 hides them".to_owned(),
                    None => "Shift+F1 shows the keyboard".to_owned(),
                }
            }
            Action::Pause => {
                self.is_paused = !self.is_paused;
                if self.is_paused { PAUSED } else { "Going on" }.to_owned()
            }
            Action::NextFrame => {
                (self.is_paused, self.owes_frame) = (true, true);
                format!("Frame {}", session.emulator.machine().frame() + 1)
            }
            Action::Slower => self.pacer.go_slower(),
            Action::Faster => self.pacer.go_faster(),
            Action::Rewind => {
                session.rewind(REWIND_FROM_MENU);
                session.emulator.apply(Command::LetGo);
                "Five seconds back; or hold F12".to_owned()
            }
            Action::FastForward => "Hold Shift+F12 to fast-forward".to_owned(),
            Action::Screenshot => self.outputs.take_screenshot(&self.game.stem(), session)?,
            Action::Record(kind) => {
                self.outputs.toggle_capture(kind, &self.game.stem(), session)?
            }
            Action::Change(setting) => self.change(setting, session)?,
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
            return Ok(RESET.to_owned());
        };
        self.open(&game, choice, session)?;
        self.home.remember_machine(&game, machines::name_of(choice))?;
        Ok(match choice == MachineChoice::AUTOMATIC {
            true => "This game's machine is automatic again".to_owned(),
            false => format!("This game now gets a {}", choice.model),
        })
    }

    fn change(&mut self, setting: Setting, session: &mut Session) -> Result<String> {
        self.settings.change(setting);
        session.stereo = self.settings.stereo;
        if let Some((Menu::Options, panel)) = self.menus.last_mut() {
            panel.entries = menus::options(&self.settings).entries;
        }
        self.settings.write(setting, &self.home)?;
        let label = SETTINGS.iter().find(|row| row.0 == setting).map_or("", |row| row.2);
        Ok(format!("{label}: {}", self.settings.shown(setting)))
    }

    /// Opens a menu, or closes them all if that one is open already.
    fn show(&mut self, menu: Menu, session: &mut Session) -> Result<()> {
        if self.menus.iter().any(|(open, _)| *open == menu) {
            self.menus.clear();
            return Ok(());
        }
        let panel = self.panel_for(&menu, session)?;
        if let Menu::Files { folder: Some(folder), .. } = &menu {
            self.folder.clone_from(folder);
            self.menus.pop();
        }
        // The keys' releases will go to the menu. Letting go drops any that have yet to be read.
        session.emulator.foresee_edits();
        session.emulator.apply(Command::LetGo);
        self.outputs.forget_warning();
        self.menus.push((menu, panel));
        Ok(())
    }

    fn panel_for(&self, menu: &Menu, session: &Session) -> Result<Panel> {
        let (emulator, files) = (&session.emulator, self.home.files);
        let free_name = |extension| self.outputs.free_name(&self.game.stem(), extension);
        Ok(match menu {
            Menu::Main => menus::main(),
            Menu::Files { folder: Some(folder), only_sides } => {
                browser::panel(files, folder, None, *only_sides)?
            }
            Menu::Files { folder: None, only_sides } => {
                let tape = self.game.side.as_deref().filter(|_| *only_sides);
                let other_sides = tape.map_or(Vec::new(), |tape| browser::other_sides(files, tape));
                let shortcuts = Shortcuts { other_sides, recent: self.home.recent() };
                browser::panel(files, &self.folder, Some(shortcuts), *only_sides)?
            }
            Menu::Unsaved => self.recovery.panel()?,
            Menu::Blocks => match session.playlist() {
                Some(playlist) => menus::tracks(playlist, emulator),
                None => menus::blocks(emulator)?,
            },
            Menu::Cheats => menus::cheats(&self.game.cheats)?,
            Menu::CheatValue(_) => {
                Panel::asking("Cheat", "What value, from 0 to 255?", String::new())
            }
            Menu::Options => menus::options(&self.settings),
            Menu::Machine => machines::panel(*emulator.machine().model()),
            Menu::SaveSnapshot => {
                let question = "As .szx, .z80, .sna, .scr or .bas:";
                Panel::asking("Save snapshot", question, free_name("szx"))
            }
            Menu::WriteTape => {
                ensure!(emulator.saved().count() > 0, "SAVE has not written anything yet");
                Panel::asking("Write tape", "All that SAVE has written, as:", free_name("tap"))
            }
        })
    }

    /// Acts on what was typed into the menu that is on top.
    fn answer(&mut self, text: &str, session: &mut Session) -> Result<Option<String>> {
        let done = match self.menus.last().map(|(menu, _)| menu.clone()) {
            // A whole path can be typed in place of a filter.
            Some(Menu::Files { only_sides, .. }) => {
                let action =
                    browser::action_for(self.home.files, self.folder.join(text), only_sides);
                return self.perform(action, session);
            }
            Some(Menu::CheatValue(index)) => {
                let value = text.parse().ok().context("That is not a number from 0 to 255")?;
                self.game.cheat(index, Some(value), session)?
            }
            Some(Menu::SaveSnapshot) => self.outputs.save_as(text, "szx", session)?,
            Some(Menu::WriteTape) => self.outputs.save_as(text, "tap", session)?,
            _ => return Ok(None),
        };
        self.menus.clear();
        Ok(Some(done))
    }
}

/// Taps a key of the keyboard on the screen. A shift waits for the next click.
fn click_key(key: Key, shifts: &mut Keys, session: &mut Session) {
    let before = std::mem::take(shifts);
    let keys = before | key;
    if key.is_shift() && keys != Keys::EXTENDED_MODE {
        *shifts = if before == keys { Keys::NONE } else { keys };
    } else {
        session.emulator.apply(Command::KeyDown(CLICKING, Stroke::keys(keys)));
        session.emulator.apply(Command::KeyUp(CLICKING));
    }
}

fn play_or_stop_tape(session: &mut Session) -> Result<&'static str> {
    session.emulator.tape().context("There is no tape in the deck")?;
    let was_playing = session.emulator.machine().deck().is_playing();
    let button = if was_playing { Transport::Stop } else { Transport::Play };
    session.emulator.apply(Command::Tape(button));
    Ok(match (was_playing, session.emulator.machine().deck().is_playing()) {
        (true, _) => "The tape is stopped",
        (_, true) => "The tape is playing",
        _ => "The tape has ended; Shift+F7 winds it",
    })
}
