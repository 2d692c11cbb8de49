//! The app with no window, and with a made-up clock.

mod disks;
mod joysticks;
mod mac;
mod machines;
mod menus;
mod model;
mod released;
mod saved_tapes;
mod saves;
mod timing;
mod unsaved;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use tempfile::TempDir;

use super::settings::Settings;
use super::*;
use crate::emulator::{MachineChoice, Options};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::machine::Model;
use crate::hosts::system::DISK;
use crate::script::{Collector, Progress, Runner, Script};
use crate::session::{Config, Reports};
use crate::store::{DESKTOP_BUDGET, Store};
use crate::ui::{Abilities, Border, COMMANDS, HostKey, KeyScheme, Setting, Shortcut};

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
        self.perform(Action::for_shortcut(shortcut(keys), KeyScheme::Pc).unwrap())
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

    /// The newest message.
    fn notice(&self) -> String {
        self.scene().messages.first().map(|message| message.text.clone()).unwrap_or_default()
    }

    fn peek(&self, address: u16) -> u8 {
        self.session.emulator().machine().memory().byte(address)
    }
}

#[test]
fn fuses_keys_keep_their_meaning_and_no_two_entries_share_keys() {
    let label =
        |keys| Action::for_shortcut(shortcut(keys), KeyScheme::Pc).unwrap().named().unwrap().name;
    assert_eq!(
        ["F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "Pause"].map(label),
        [
            "Save snapshot...",
            "Open...",
            "Options...",
            "Reset",
            "Write tape...",
            "Change tape or disk...",
            "Play or stop tape",
            "Machine...",
            "Exit",
            "Full screen",
            "Pause"
        ]
    );
    for scheme in [KeyScheme::Pc, KeyScheme::Mac, KeyScheme::NoFunctionKeys] {
        for (command, keys) in COMMANDS.iter().filter_map(|it| Some((it, it.keys(scheme)?))) {
            assert_eq!(Action::for_shortcut(keys, scheme).as_ref(), Some(&command.action));
        }
    }
}

#[test]
fn the_menu_stops_the_game_and_its_own_key_closes_it() {
    let mut user = User::new();
    user.keys("F1");
    assert!(user.app.actions.is_stopped());
    user.keys("F1");
    assert!(!user.app.actions.is_stopped());
    user.keys("F1");
    assert_eq!(user.enter("exit\n"), Some(Request::Quit));
}

#[test]
fn the_browser_goes_into_folders_filters_and_remembers() {
    let mut user = User::new();
    user.put("Games/Blocks.TAP", TETRIS);
    user.put("Games/notes.txt", "");
    user.put("Games/a.bas", "10 STOP");
    user.keys("F3");
    assert!(user.labels()[0] == "tetris.tap" && user.labels().last().unwrap() == "Games/");
    user.enter("gam\n");
    assert_eq!(user.labels(), ["../", "a.bas", "Blocks.TAP"]);
    user.enter("blo\n");
    assert_eq!((user.app.title().as_str(), user.app.has_menu()), ("Blocks.TAP - spectris", false));
    user.run("type RUN 30; wait-for Score");
    user.keys("F7");
    assert_eq!(user.labels()[0], "Blocks.TAP");
    assert!(!user.labels().contains(&"a.bas".to_owned()));
}

#[test]
fn a_bad_file_leaves_a_message_and_the_game_as_it_was() {
    let mut user = User::new();
    user.put("broken.tzx", "ZXTape!");
    user.run("type 1 GO TO 1; type RUN");
    let before = user.session.emulator().machine().clone();
    user.keys("F3");
    user.enter("broken\n");
    assert!(user.notice().starts_with("broken.tzx: "), "{}", user.notice());
    assert!(*user.session.emulator().machine() == before);
    for (keys, message) in [("Shift+F7", "no tape"), ("F6", "not written")] {
        user.keys(keys);
        assert!(user.notice().contains(message), "{}", user.notice());
    }
}

#[test]
fn the_tape_browser_lists_the_blocks_and_winds() {
    let mut user = User::new();
    user.put("two.tap", TETRIS.repeat(2));
    user.keys("F3");
    user.enter("two\n");
    user.run("wait-for 0 OK");
    user.keys("Shift+F7");
    assert!(user.labels().len() == 4 && user.labels()[2].contains("tetris"), "{:?}", user.labels());
    user.enter("4 \n");
    assert_eq!(user.session.emulator().machine().deck().bookmark().route.block, 3);
}

#[test]
fn a_pok_file_beside_the_game_is_offered_and_may_ask_for_a_value() {
    let mut user = User::new();
    user.put("game.tap", TETRIS);
    user.put("GAME.POK", "NImmortal\nZ 8 40000 7 0\nNLives\nZ 8 40001 256 0\nY\n");
    user.keys("F3");
    user.enter("game.t\n");
    assert!(user.notice().contains("cheats"));
    user.run("wait-for 0 OK");
    user.keys("Shift+F9");
    assert_eq!(user.labels(), ["Immortal", "Lives", "Type a POKE..."]);
    user.enter("liv\n300\n");
    assert!(user.notice().contains("0 to 255"));
    user.enter("<\n");
    assert_eq!([user.peek(40000), user.peek(40001)], [0, 30]);
}

#[test]
fn each_game_has_its_own_quick_save() {
    let mut user = User::new();
    user.put("one.bas", "10 PRINT 1");
    user.put("two.bas", "10 PRINT 2");
    for (name, value) in [("one\n", 11), ("two\n", 22)] {
        user.keys("F3");
        user.enter(name);
        user.keys("Shift+F3");
        assert!(user.notice().contains("no quick save yet"));
        user.run(&format!("wait 3s; poke 40000 {value}"));
        user.keys("Shift+F2");
    }
    user.keys("F3");
    user.enter("one\n");
    user.keys("Shift+F3");
    assert_eq!(user.peek(40000), 11);
}

#[test]
fn a_snapshot_replaces_a_file_only_when_asked_twice_and_pictures_never_do() {
    let mut user = User::new();
    user.put("mine.szx", "old");
    user.put("spectris-1.png", "old");
    user.keys("F2");
    user.enter(&("<".repeat(20) + "mine\n"));
    assert_eq!(std::fs::read(user.path("mine.szx")).unwrap(), b"old");
    user.enter("\n");
    assert!(std::fs::read(user.path("mine.szx")).unwrap().starts_with(b"ZXST"));
    user.keys("Shift+F4");
    assert_eq!(user.notice(), "Saved as spectris-2.png");
    for (keys, name, start) in
        [("Shift+F5", "spectris-1.gif", b"GIF8"), ("Shift+F6", "spectris-1.wav", b"RIFF")]
    {
        user.keys(keys);
        user.run("wait 5");
        user.keys(keys);
        assert_eq!(user.notice(), format!("Saved as {name}"));
        assert!(std::fs::read(user.path(name)).unwrap().starts_with(start));
    }
}

#[test]
fn the_speed_steps_from_a_quarter_to_the_top_and_stays_there() {
    let mut user = User::new();
    (0..5).for_each(|_| _ = user.keys("Ctrl+PageDown"));
    assert_eq!(user.app.actions.pacer.speed_when(false), Some(0.25));
    let speeds: Vec<_> = (0..8)
        .map(|_| (user.keys("Ctrl+PageUp"), user.app.actions.pacer.speed_when(false)).1)
        .collect();
    assert_eq!((speeds[4], speeds[6], speeds[7]), (Some(4.0), None, None));
    user.keys("Shift+Pause");
    assert!(
        user.app.actions.is_stopped()
            && user.app.actions.pacer.take_owed_frame()
            && !user.app.actions.pacer.take_owed_frame()
    );
}

#[test]
fn a_pasted_listing_joins_the_program_and_other_text_is_typed() {
    let mut user = User::new();
    user.run("type 5 LET t=0");
    let lines: String = (1..=900).map(|line| format!("{line}0 let t=t+{line}\r\n")).collect();
    user.app.paste(&lines, &mut user.session);
    user.run("wait 2; type RUN; wait-for 0 OK; wait 5");
    user.app.paste("print t;\"£▚\"\n", &mut user.session);
    user.run("wait-for 405450£▚; type 10 INPUT LINE a$: PRINT LEN a$: STOP; type RUN");
    user.app.paste(&("aab ".repeat(40) + "\n"), &mut user.session);
    user.run("wait-for 160");
    user.app.paste("print \"é\"\n", &mut user.session);
    assert_eq!(user.notice(), "Not pasted: a Spectrum has no 'é'");
}

#[test]
fn a_program_that_was_typed_and_not_saved_is_kept_at_exit() {
    let mut user = User::new();
    let kept = user.path(".data/unsaved/spectris.bas");
    user.run("type 10 PRINT 1; type SAVE \"a\"; wait-for Start tape; press enter; wait-for 0 OK");
    user.app.finish(&mut user.session).unwrap();
    assert!(!kept.exists());
    user.run("type 20 PRINT 2");
    user.app.finish(&mut user.session).unwrap();
    assert_eq!(std::fs::read_to_string(&kept).unwrap(), "10 PRINT 1\n20 PRINT 2\n");
    assert_eq!(user.store().recent(), [kept]);
}

#[test]
fn a_pasted_program_is_kept_at_exit_too() {
    let mut user = User::new();
    user.app.paste("10 PRINT 1\n20 PRINT 2\n", &mut user.session);
    user.run("wait 5");
    user.app.finish(&mut user.session).unwrap();
    assert!(user.path(".data/unsaved/spectris.bas").exists());
}

#[test]
fn a_reset_by_mistake_can_be_rewound() {
    let mut user = User::new();
    user.run("poke 40000 9; wait 6s");
    user.keys("F5");
    user.run("wait 3s");
    assert_eq!(user.peek(40000), 0);
    user.keys("F12");
    assert_eq!(user.peek(40000), 9);
}

#[test]
fn a_click_on_a_shift_and_then_a_key_types_its_symbol() {
    let mut user = User::new();
    user.keys("Shift+F1");
    let p = (870, 520);
    let symbol_shift = (770, 650);
    let three = (220, 450);
    let enter = (890, 590);
    for (x, y) in [p, symbol_shift, p, three, symbol_shift, p, enter] {
        user.send(&[HostEvent::Mouse(Input::Click(x, y))]);
    }
    user.run("wait-for 0 OK; expect 3");
}

#[test]
fn a_changed_setting_is_written_and_the_users_comments_stay() {
    let mut user = User::new();
    let file = ".config/settings.toml";
    user.put(file, "\u{FEFF}# Mine\r\nborder = \"FULL\" # wide\r\nfuture = 1\r\n");
    user.keys("F4");
    user.enter("border\n");
    user.keys("Shift+F8");
    let text = std::fs::read_to_string(user.path(file)).unwrap();
    assert_eq!(text, "# Mine\nborder = \"small\" # wide\nfuture = 1\nmute = true\n");
    let settings = user.stored_settings().0;
    assert_eq!(settings, Settings { border: Border::Small, mute: true, ..Settings::default() });
    assert_eq!(user.app.actions.settings().loudness(), 0.0);
}

#[test]
fn settings_are_read_whatever_ends_their_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let user = User::new();
        user.put(".config/settings.toml", format!("\u{FEFF}volume = 40{end}hint = false{end}"));
        let (settings, warnings) = user.stored_settings();
        assert_eq!((settings.volume, settings.hint, warnings), (40, false, vec![]), "{end:?}");
    }
}

#[test]
fn a_bad_setting_is_reported_by_line_and_the_others_hold_and_can_be_changed() {
    let mut user = User::new();
    let file = ".config/settings.toml";
    for (bad_line, message) in [
        ("scale = 99", "settings.toml:2: scale must be a number from 1 to 16"),
        ("scael = 4", "settings.toml:2: there is no setting called scael"),
        ("border = ", "settings.toml:2: "),
        ("joystick = qaop", "settings.toml:2: "),
        ("stereo = [1,", "settings.toml:2: "),
        ("Mute = false\nmute = false", "settings.toml:3: "),
    ] {
        let text = format!("mute = true\n{bad_line}\nKey_Assist = false\n");
        user.put(file, &text);
        let (settings, warnings) = user.stored_settings();
        let mute = !bad_line.starts_with("Mute");
        assert_eq!(settings, Settings { mute, key_assist: false, ..Settings::default() });
        assert!(warnings.len() == 1 && warnings[0].contains(message), "{warnings:?}");
        user.perform(Action::Step(Setting::Volume, 1));
        assert_eq!(std::fs::read_to_string(user.path(file)).unwrap(), text + "volume = 100\n");
    }
    user.put(file, "border = small\n");
    user.perform(Action::Change(Setting::Border));
    assert_eq!(std::fs::read_to_string(user.path(file)).unwrap(), "border = \"small\"\n");
}

#[test]
fn the_second_click_of_a_double_click_does_not_act_on_the_menu_that_the_first_opened() {
    let mut user = User::new();
    let click_on_hint = [HostEvent::Mouse(Input::Click(480, 750))];
    user.send(&click_on_hint);
    user.turn();
    user.send(&click_on_hint);
    assert!(user.app.has_menu());
    (0..25).for_each(|_| user.turn());
    user.send(&click_on_hint);
    assert!(!user.app.has_menu());
}

#[test]
fn instances_that_share_a_folder_take_different_names_and_keep_each_others_settings() {
    let mut first = User::new();
    let mut second = User::set_up(TempDir::new().unwrap(), |setup| setup.folder = first.path(""));
    first.keys("Shift+F5");
    second.keys("Shift+F5");
    second.keys("Shift+F5");
    first.keys("Shift+F5");
    assert_eq!(first.notice(), "Saved as spectris-1.gif");
    assert_eq!(second.notice(), "Saved as spectris-2.gif");

    let mut changed = Settings::default();
    settings::SETTINGS.iter().for_each(|row| changed.change(row.setting));
    std::thread::scope(|scope| {
        for settings::SettingRow { setting, .. } in settings::SETTINGS {
            let file = settings_file_in(first.folder.path());
            let changed = &changed;
            scope.spawn(move || file.write(changed, setting).unwrap());
        }
    });
    assert_eq!(first.stored_settings().0, changed);
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_reaches_the_recent_list() {
    use std::os::unix::ffi::OsStrExt;

    let user = User::new();
    let names: [&[u8]; 2] = [b"caf\xE9.tap", b"two\nlines.tap"];
    let paths = names.map(|name| user.folder.path().join(std::ffi::OsStr::from_bytes(name)));
    for path in paths.iter().rev() {
        std::fs::write(path, TETRIS).unwrap();
        user.store().add_recent(path).unwrap();
    }
    assert_eq!(user.store().recent(), paths);
}
