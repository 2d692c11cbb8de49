//! What the window does for its user, apart from the window itself: menus, files, speed, notices.

mod browser;
mod home;
mod machines;
mod menus;
mod paste;
mod perform;
mod recovery;
mod settings;
#[cfg(test)]
mod tests;
mod unsaved;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use home::Home;
pub use machines::MachineFlags;
pub use settings::{JoystickKind, Settings};
use unsaved::AutoSaver;

use crate::emulator::{Command, MachineChoice, Source, Stroke};
use crate::formats::{Cheat, Format, Media, has_extension};
use crate::machine::Keys;
use crate::script::{Opening, Session};
use crate::ui::{Action, Hint, Input, Layout, Menu, Panel, Scene};
use crate::{console, files};

/// Turns of the window, at fifty a second, for which a notice stays.
const NOTICE_TIME: u32 = 150;
const VERDICT_TIME: u32 = 250;
const ERROR_TIME: u32 = 400;
/// No PC key has this number.
const CLICKING: Source = Source::Host(u32::MAX - 2);

/// What only the window can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Clipboard,
    FullScreen,
    Quit,
}

pub struct App {
    pub settings: Settings,
    home: Home,
    auto_saver: AutoSaver,
    /// The newest copy from an earlier run, while the hint offers to recover it.
    offered: Option<PathBuf>,
    /// A multiple of the true speed; nothing means as fast as possible.
    pub speed: Option<f64>,
    is_paused: bool,
    /// While paused, a frame has been asked for.
    owes_frame: bool,
    machine_flags: MachineFlags,
    /// What the user picked from the menu with no game open.
    picked_machine: Option<MachineChoice>,
    game: Option<PathBuf>,
    /// The game is a tape or a listing, and so can be opened again on another machine.
    game_is_loaded_by_rom: bool,
    /// The file of the tape in the deck.
    tape: Option<PathBuf>,
    cheats: Vec<Cheat>,
    /// Where the browser starts.
    folder: PathBuf,
    /// Where pictures, recordings and snapshots go.
    output_folder: PathBuf,
    recording: Option<PathBuf>,
    /// The last is on top.
    menus: Vec<(Menu, Panel)>,
    /// The file that the user has been told is there already.
    to_replace: Option<PathBuf>,
    /// While it is shown: the shifts that have been clicked, and wait for a key.
    keyboard: Option<Keys>,
    notice: Option<(String, u32)>,
}

fn stem(game: Option<&Path>) -> String {
    game.and_then(Path::file_stem)
        .map_or("spectris".into(), |stem| stem.to_string_lossy().into_owned())
}

impl App {
    pub fn new(
        home: Home,
        settings: Settings,
        machine_flags: MachineFlags,
        speed: Option<f64>,
        folder: PathBuf,
    ) -> Self {
        Self {
            settings,
            auto_saver: AutoSaver::new(home.unsaved()),
            offered: None,
            home,
            speed,
            is_paused: false,
            owes_frame: false,
            machine_flags,
            picked_machine: None,
            game: None,
            game_is_loaded_by_rom: false,
            tape: None,
            cheats: Vec::new(),
            output_folder: folder.clone(),
            folder,
            recording: None,
            menus: Vec::new(),
            to_replace: None,
            keyboard: None,
            notice: None,
        }
    }

    /// To be called once a game has been opened.
    pub fn set_game(&mut self, path: &Path, session: &Session<impl Write>) {
        if let Err(error) = self.home.add_recent(path) {
            console::warn(format_args!("{error:#}"));
        }
        self.cheats = cheats_beside(path).unwrap_or_default();
        if !self.cheats.is_empty() {
            self.announce("This game has cheats: Shift+F9");
        }
        self.game = Some(path.to_owned());
        self.game_is_loaded_by_rom = Format::of_name(&browser::name(path)) != Some(Format::Scr)
            && matches!(session.last_opening(), Some(Opening::Tape(..) | Opening::Listing(_)));
        self.note_tape(session);
    }

    fn note_tape(&mut self, session: &Session<impl Write>) {
        if let Some(Opening::Tape(path, _)) = session.last_opening() {
            self.tape = Some(path.clone());
        }
    }

    pub fn title(&self) -> String {
        match self.game.as_deref().and_then(Path::file_name) {
            Some(name) => format!("{} - spectris", console::printable(name.display())),
            None => "spectris".to_owned(),
        }
    }

    pub fn announce(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), NOTICE_TIME));
    }

    /// The window has room for a file's name, and not for its folder.
    pub fn complain(&mut self, message: &str) {
        let first = message.split(": ").next().unwrap_or_default();
        let folder = first.rfind(std::path::MAIN_SEPARATOR).map_or(0, |place| place + 1);
        self.notice = Some((message[folder..].to_owned(), ERROR_TIME));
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

    /// From 0 to 1, squared so that the steps sound even.
    pub fn loudness(&self) -> f32 {
        if self.settings.mute { 0.0 } else { (f32::from(self.settings.volume) / 100.0).powi(2) }
    }

    /// To be called once a turn.
    pub fn scene(&mut self, session: &mut Session<impl Write>) -> Scene {
        if let Some(verdict) = session.take_verdict() {
            self.notice = Some((format!("Chose {verdict}; F9 changes it"), VERDICT_TIME));
        }
        if let Some(warning) = console::take_warning() {
            self.complain(&warning);
        }
        self.notice =
            self.notice.take().and_then(|(text, left)| Some((text, left.checked_sub(1)?)));
        let paused = self.is_paused.then_some("Paused: Pause goes on");
        let offer = self.offer();
        let progress = session.choosing_progress();
        let notice = self.notice.as_ref().map(|(text, _)| text.as_str());
        let news = progress.as_deref().or(notice).or(session.news()).or(paused);
        Scene {
            hint: Hint::for_emulator(&session.emulator).with_news(news.or(offer.as_deref())),
            panel: self.menus.last().map(|(_, panel)| panel.clone()),
            keyboard: self.keyboard.map(|shifts| shifts | session.emulator.machine().keys()),
            border: self.settings.border,
            scanlines: self.settings.scanlines,
        }
    }

    /// A key for the menu, or the mouse, in a window of this size.
    pub fn take(
        &mut self,
        input: Input,
        size: (usize, usize),
        session: &mut Session<impl Write>,
    ) -> Option<Request> {
        let layout = Layout::fitting(size, self.settings.border, self.keyboard.is_some());
        let action = match (self.menus.last_mut(), input) {
            (Some((_, panel)), _) => panel.take(input, layout.room())?,
            (None, Input::Click(x, y)) => match (layout.key_at(x, y), &mut self.keyboard) {
                (Some(key), Some(shifts)) => {
                    let before = std::mem::take(shifts);
                    let keys = before | key;
                    if key.is_shift() && keys != Keys::EXTENDED_MODE {
                        *shifts = if before == keys { Keys::NONE } else { keys };
                    } else {
                        session.emulator.apply(Command::KeyDown(CLICKING, Stroke::keys(keys)));
                        session.emulator.apply(Command::KeyUp(CLICKING));
                    }
                    return None;
                }
                _ if y >= layout.room().height => Action::Show(Menu::Main),
                _ => return None,
            },
            _ => return None,
        };
        self.perform(action, session)
    }

    pub fn paste(&mut self, text: &str, session: &mut Session<impl Write>) {
        match paste::paste(text, &mut session.emulator) {
            Ok(done) => self.announce(done),
            Err(error) => self.notice = Some((error.to_string(), ERROR_TIME)),
        }
    }

    /// Has `write` make a file in the output folder, under a name that no other instance can take.
    fn write_new(
        &self,
        extension: &str,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<PathBuf> {
        let path = loop {
            let path = self.output_folder.join(self.free_name(extension));
            if files::claim(&path)? {
                break path;
            }
        };
        write(&path).inspect_err(|_| _ = files::remove(&path)).map(|()| path)
    }

    /// A name in the output folder that no file has.
    fn free_name(&self, extension: &str) -> String {
        let name = |number: u32| format!("{}-{number}.{extension}", stem(self.game.as_deref()));
        (1..)
            .map(name)
            .find(|name| self.output_folder.join(name).symlink_metadata().is_err())
            .unwrap_or_default()
    }
}

/// From a POK file of the same name, in either case, or one in the same zip.
fn cheats_beside(game: &Path) -> Option<Vec<Cheat>> {
    let game = std::path::absolute(files::container(game)).ok()?;
    let is_its_own = |path: &PathBuf| {
        has_extension(&path.to_string_lossy(), "pok")
            && stem(Some(path)).eq_ignore_ascii_case(&stem(Some(&game)))
    };
    let beside = std::fs::read_dir(game.parent()?)
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .find(is_its_own);
    let in_zip =
        || has_extension(&game.to_string_lossy(), "zip").then(|| files::read_cheats(&game).ok())?;
    match beside.map(|path| files::read_media(&path).map(|opened| opened.media)) {
        Some(Ok(Media::Cheats(cheats))) => Some(cheats),
        Some(Err(error)) => {
            console::warn(format_args!("{error:#}"));
            None
        }
        _ => in_zip(),
    }
}
