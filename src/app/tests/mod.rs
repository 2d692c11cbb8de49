//! The app with no window, and with a made-up clock.

mod automatic;
mod commands;
mod disks;
mod friction;
mod joysticks;
mod library;
mod mac;
mod machines;
mod menus;
mod model;
mod past;
mod released;
mod reopening;
mod run_ahead;
mod saved_tapes;
mod saves;
mod settings_file;
mod timing;
mod unsaved;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use tempfile::TempDir;

use super::settings::Settings;
use super::*;
use crate::emulator::{Command, MachineChoice, Options};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::machine::Model;
use crate::hosts::system::DISK;
use crate::script::{Collector, Progress, Runner, Script};
use crate::session::{Config, Reports};
use crate::store::{DESKTOP_BUDGET, LoadCache, Store};
use crate::ui::{Abilities, COMMANDS, HostKey, KeyScheme, Purpose, Setting, Shortcut};

const TETRIS: &[u8] = include_bytes!("../../../tapes/tetris.tap");

struct User {
    /// Several users may share this, as instances share a data folder.
    folder: Rc<TempDir>,
    app: App,
    session: Session,
    runner: Runner,
    now: Duration,
}

fn settings_file_in(folder: &Path) -> SettingsFile {
    SettingsFile::in_folder(DISK, &folder.join(".config"))
}

/// The shortcut that the menu shows by this name.
fn shortcut(name: &str) -> Shortcut {
    COMMANDS
        .iter()
        .filter_map(|it| it.keys(KeyScheme::Pc))
        .find(|keys| keys.to_string() == name)
        .unwrap()
}

impl User {
    fn new() -> Self {
        Self::in_folder(TempDir::new().unwrap())
    }

    fn in_folder(folder: impl Into<Rc<TempDir>>) -> Self {
        Self::set_up(folder, |_| {})
    }

    fn set_up(folder: impl Into<Rc<TempDir>>, adjust: impl FnOnce(&mut Setup)) -> Self {
        let folder = folder.into();
        let settings_file = settings_file_in(folder.path());
        let mut setup = Setup {
            abilities: Abilities::of_desktop(KeyScheme::Pc),
            calendar: Calendar { now: SystemTime::now, utc_offset: |_| 0 },
            store: Store::new(DISK, &folder.path().join(".data")),
            budget: DESKTOP_BUDGET,
            settings: settings_file.read(&mut Reports::default()),
            settings_file,
            machine_flags: MachineFlags::LeaveOpen(Model::SPECTRUM_48K),
            speed: Some(1.0),
            folder: folder.path().to_owned(),
            download_folder: None,
            opened_folder: None,
            home_folder: Some(folder.path().to_owned()),
            cache_folder: Some(folder.path().join(".cache")),
            load_cache: Some(LoadCache::new(DISK, &folder.path().join(".cache"), 10)),
            is_used_from_outside: false,
        };
        adjust(&mut setup);
        let data_folder = Some(folder.path().join(".data"));
        let mut session =
            Session::new(Config { keeps_history: true, data_folder, ..Config::default() });
        let mut app = App::start(setup, &mut session);
        app.set_surface(Surface { size: (960, 760), is_full_screen: false });
        let runner = Runner::new(Script::default(), None);
        let mut user = Self { folder, app, session, runner, now: Duration::ZERO };
        user.run("wait 5");
        user
    }

    fn store(&self) -> Store {
        Store::new(DISK, &self.path(".data"))
    }

    /// The settings that are on file, and the warnings about them.
    fn stored_settings(&self) -> (Settings, Vec<String>) {
        let mut reports = Reports::default();
        let settings = settings_file_in(self.folder.path()).read(&mut reports);
        (settings, reports.take_messages().iter().map(ToString::to_string).collect())
    }

    /// Stops dead, as a kill does, and starts again in the same folder.
    fn killed(self) -> Self {
        Self::in_folder(self.folder)
    }

    /// Leaves in good order, and starts again in the same folder.
    fn restarted(mut self) -> Self {
        self.app.finish(&mut self.session).unwrap();
        self.killed()
    }

    /// Chooses the first row of the menu whose label starts with `label`.
    #[track_caller]
    fn choose(&mut self, label: &str) {
        let panel = self.panel();
        let Some(entry) = panel.visible().find(|entry| entry.label.starts_with(label)) else {
            panic!("{label} is not in {:?}", self.labels())
        };
        self.perform(entry.action.clone());
    }

    /// The labels in the list of this game's saves, without its last row.
    fn saves(&mut self) -> Vec<String> {
        self.keys("Ctrl+F3");
        let mut labels = self.labels();
        self.keys("Ctrl+F3");
        labels.pop();
        labels
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs steps separated by a semicolon and a space.
    #[track_caller]
    fn run(&mut self, steps: &str) {
        steps.split("; ").for_each(|step| self.runner.script.add_step(step).unwrap());
        let mut host = Collector { files: Some(DISK), ..Collector::default() };
        while self.runner.advance(&mut self.session, &mut host).unwrap() != Progress::Finished {
            self.session.run_frame().unwrap();
            self.turn();
        }
    }

    /// Lets a fiftieth of a second pass, with the machine held still.
    fn turn(&mut self) {
        self.now += TURN;
        self.send(&[]);
    }

    /// Gives the app events, with the machine held still.
    fn send(&mut self, events: &[HostEvent]) -> Option<Request> {
        let in_charge = self.session.in_charge();
        self.session.put_in_charge(InCharge::Debugger);
        let mut tick = self.app.tick(self.now, events, &mut self.session);
        self.session.put_in_charge(in_charge);
        tick.requests.pop()
    }

    fn perform(&mut self, action: Action) -> Option<Request> {
        self.app.perform(action, &mut self.session);
        self.app.follow_events(&mut self.session);
        self.app.actions.display.take_requests().pop()
    }

    fn open(&mut self, name: &str) {
        self.perform(Action::Open(self.path(name)));
        self.run("wait 3s");
    }

    fn tap(&mut self, keys: &[HostKey]) -> Option<Request> {
        let events = keys.iter().flat_map(|&key| [HostEvent::Down(key), HostEvent::Up(key)]);
        self.send(&Vec::from_iter(events))
    }

    /// Does what the menu's entry with these keys does.
    fn keys(&mut self, keys: &str) -> Option<Request> {
        let request = self.perform(Action::for_shortcut(shortcut(keys), KeyScheme::Pc).unwrap());
        if self.app.menu() == Some(&Menu::Library) {
            self.finish_background_work();
        }
        request
    }

    /// Lets the library finish its scan, or else find the pictures that are in view.
    fn finish_background_work(&mut self) {
        self.app.use_spare_time(TURN, || Duration::ZERO, &mut self.session);
        self.send(&[]);
    }

    /// Types into the menu, where a new line is ENTER and `<` is Backspace.
    fn enter(&mut self, text: &str) -> Option<Request> {
        let tap = |key| vec![HostEvent::Down(key), HostEvent::Up(key)];
        let events = |character| match character {
            '\n' => tap(HostKey::Enter),
            '<' => tap(HostKey::Backspace),
            other => vec![HostEvent::Character(other)],
        };
        self.send(&text.chars().flat_map(events).collect::<Vec<_>>())
    }

    fn scene(&self) -> Scene {
        self.app.scene(&self.session)
    }

    fn panel(&self) -> Panel {
        self.scene().panel.unwrap()
    }

    fn labels(&self) -> Vec<String> {
        self.panel().visible().map(|entry| entry.label.clone()).collect()
    }

    fn selection(&self) -> String {
        self.panel().selection().unwrap().label.clone()
    }

    fn hint(&self) -> String {
        Vec::from_iter(self.scene().hint.phrases(crate::ui::HintKeys::Window)).join("  ")
    }

    /// The message that is shown.
    fn notice(&self) -> String {
        self.scene().message.map(|message| message.text).unwrap_or_default()
    }

    fn peek(&self, address: u16) -> u8 {
        self.session.emulator().machine().memory().byte(address)
    }
}
