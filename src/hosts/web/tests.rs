//! The page's Rust with no browser, and with a made-up clock. `tests/web/` has the real thing.

use std::cell::Cell;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::opening::Batch;
use super::*;
use crate::app::Calendar;
use crate::store::files::{self, Storage};

const TETRIS: &[u8] = include_bytes!("../../../tapes/tetris.tap");

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Time also passes with each look at it, as it would at top speed.
const CLOCK: Clock = Clock {
    steady: || NOW.replace(NOW.get() + Duration::from_micros(20)),
    calendar: Calendar { now: || SystemTime::UNIX_EPOCH + NOW.get(), utc_offset: |_| 0 },
};

fn sleep(milliseconds: f64) {
    NOW.set(NOW.get() + clock::duration(milliseconds));
}

struct Tab {
    page: Page,
    store: Store,
}

impl Tab {
    fn new() -> Self {
        Self::with(Store::with_clock(CLOCK), None)
    }

    fn with(store: Store, published: Option<String>) -> Self {
        let mut tab = Self { page: Page::start(&store, published).unwrap(), store };
        tab.wait(1.0);
        tab
    }

    /// Starts again, with only what the database was told of.
    fn reload(mut self) -> Self {
        self.page.keep();
        let store = Store::with_clock(CLOCK);
        while let Some(File { path, bytes, modified }) = self.store.take_change() {
            store.restore(&path, bytes, modified);
            store.memory.mark_changed(path.as_ref());
        }
        Self::with(store, None)
    }

    fn wait(&mut self, seconds: f64) {
        let end = NOW.get() + Duration::from_secs_f64(seconds);
        while NOW.get() < end {
            sleep(self.page.turn(None));
        }
    }

    fn run(&mut self, steps: &str) -> String {
        let printed = self.page.run(steps.split("; ").map(String::from).collect()).unwrap();
        self.wait(0.5);
        printed
    }

    fn open(&mut self, files: &[(&str, &[u8])]) -> bool {
        let mut batch = Batch::empty();
        files.iter().for_each(|(name, bytes)| batch.add(name, bytes.to_vec()));
        let has_opened = self.page.open(batch);
        self.wait(1.0);
        has_opened
    }

    /// Each word is a key to tap, or else `+` or `-` and a key to press or release.
    fn touch(&mut self, keys: &str) {
        for word in keys.split(' ') {
            let ways = [true, false].into_iter();
            for is_down in ways.filter(|&it| !word.starts_with(if it { '-' } else { '+' })) {
                self.page.touch_key(word.trim_start_matches(['+', '-']), is_down);
                self.wait(0.1);
            }
        }
    }

    fn description(&mut self) -> Value {
        self.page.take_description(false);
        serde_json::from_str(&self.page.shown.description).unwrap()
    }

    fn labels(&self) -> Vec<String> {
        let panel = self.page.app.scene(&self.page.session).panel.unwrap();
        panel.visible().map(|entry| entry.label.clone()).collect()
    }

    fn choose(&mut self, label: &str) {
        let row = self.labels().iter().position(|it| it.starts_with(label));
        self.page.choose(row.unwrap_or_else(|| panic!("{label}: {:?}", self.labels())), 0);
        self.wait(0.1);
    }

    fn publish(&self, choices: Value) -> Result<String, String> {
        let mut all = json!({"title": "A game", "fromNow": false, "joystick": "", "keys": ""});
        all.as_object_mut().unwrap().extend(choices.as_object().unwrap().clone());
        self.page.publish(&all.to_string())
    }
}

#[test]
fn a_script_in_the_page_has_the_debuggers_steps() {
    let mut tab = Tab::new();
    tab.run("type 10 LET a=7: STOP; break line 10:2");
    assert_eq!(tab.run("type RUN; continue; vars"), "a = 7\n");
}

#[test]
fn frames_come_at_the_spectrums_rate_however_the_turns_fall() {
    for period in [1000.0 / 30.0, 1000.0 / 60.0, 1000.0 / 144.0] {
        let mut tab = Tab::new();
        let (first, end) =
            (tab.page.session.emulator().machine().frame(), NOW.get() + Duration::from_secs(100));
        while NOW.get() < end {
            tab.page.turn(None);
            sleep(period);
        }
        // 3,500,000 T-states a second, and 69,888 in a frame.
        let frames = tab.page.session.emulator().machine().frame() - first;
        assert!(frames.abs_diff(5008) <= 2, "{period}: {frames}");
    }
}

/// Plays a long note with turns that are late by `lateness`, and returns when each gap in it was.
fn gaps_in_sound(lateness: impl Fn(u32) -> f64) -> Vec<u32> {
    let mut tab = Tab::new();
    tab.page.start_sound(48_000, 0.01);
    tab.run("type BEEP 10,9: BEEP 10,9: BEEP 10,9");
    let mut end = None;
    let mut gaps = Vec::new();
    for turn in 0..1000 {
        // The browser takes 480 samples at a time, and its clock is a little fast.
        let position = (NOW.get().as_secs_f64() * 100.1).ceil() * 480.0;
        let wait = tab.page.turn(Some(position));
        if let Some(piece) = tab.page.take_sound() {
            let before = end.replace(piece.start + piece.samples.len() as f64 / 2.0);
            gaps.extend(before.filter(|&before| before != piece.start).map(|_| turn));
            assert!(end.unwrap() - position < 0.3 * 48_000.0);
        }
        sleep(wait + lateness(turn));
    }
    gaps
}

#[test]
fn late_timers_leave_no_gap_in_the_sound_and_a_slow_browser_gets_a_larger_cushion() {
    assert_eq!(gaps_in_sound(|turn| f64::from(turn * 7 % 17)), Vec::<u32>::new());
    let gaps = gaps_in_sound(|turn| if turn % 50 == 49 { 70.0 } else { 0.0 });
    assert!((1..=3).contains(&gaps.len()), "after 20 stalls: {gaps:?}");
}

#[test]
fn a_shift_can_be_held_or_tapped_at_the_editor_but_never_waits_in_a_game() {
    let mut tab = Tab::new();
    tab.touch(
        "P SYMBOL P A CAPS B +CAPS C D -CAPS E SYMBOL SYMBOL F X CAPS 0 +SYMBOL P -SYMBOL ENTER",
    );
    assert_eq!(tab.page.screen_text().lines().next(), Some("aBCDef"));
    tab.touch("P CAPS SYMBOL M ENTER");
    assert!(tab.page.screen_text().contains("3.1415927"));
    tab.run("type 1 GO TO 1; type RUN");
    tab.touch("CAPS SPACE");
    assert!(!tab.page.screen_text().contains("BREAK"));
    tab.touch("+CAPS +SPACE");
    assert!(tab.page.screen_text().contains("BREAK"));
}

#[test]
fn leaving_the_page_lets_go_of_the_keys_on_the_screen() {
    let mut tab = Tab::new();
    tab.run("type 1 GO TO 1; type RUN");
    tab.touch("+Q +P");
    assert_eq!(tab.page.session.emulator().machine().keys().iter().count(), 2);
    tab.page.let_go();
    tab.wait(0.2);
    assert_eq!(tab.page.session.emulator().machine().keys().iter().count(), 0);
}

#[test]
fn no_menu_hint_or_message_names_a_key_that_the_browser_keeps() {
    let mut tab = Tab::new();
    tab.open(&[("a.tap", TETRIS), ("a.pok", b"NLives\nZ 8 40000 1 0\nY")]);
    let mut all = tab.description().to_string();
    tab.run("type RUN 30");
    let offered = crate::ui::COMMANDS.iter().filter(|it| it.action.is_offered(ABILITIES));
    for command in offered {
        tab.page.perform(command.action.clone());
        all += &(tab.description().to_string() + &tab.page.take_menu().unwrap_or_default());
        tab.page.close_menus();
    }
    assert!(all.contains("“Rewind”") && all.contains("“Cheats”") && all.contains("Television"));
    for unwanted in (1..=12).map(|it| format!("F{it}")).chain(["Tab", "Debugger"].map(String::from))
    {
        assert!(!all.contains(&unwanted), "{unwanted}");
    }
}

#[test]
fn a_bad_file_does_not_replace_a_good_one_of_its_name() {
    let mut tab = Tab::new();
    assert!(tab.open(&[("notes.txt", b"hello"), ("game.tap", TETRIS)]));
    assert!(!tab.open(&[("game.tap", b"")]));
    let message = &tab.description()["message"];
    assert!(
        message["text"].as_str().unwrap().starts_with("game.tap: ") && message["isError"] == true
    );
    let mut tab = tab.reload();
    tab.page.command("library");
    tab.page.choose(0, 0);
    tab.run("type RUN 30; wait-for Score");
}

#[test]
fn a_name_cannot_lead_out_of_its_folder_and_old_files_make_way() {
    let mut tab = Tab::new();
    assert!(tab.open(&[("../.config/settings.toml", TETRIS)]) && tab.open(&[("..", TETRIS)]));
    tab.page.perform(crate::ui::Action::ToggleFavourite(opening::path_for("..")));
    tab.wait(0.1);
    let mut folder = folders::Folder::empty();
    for number in 0..opening::MAX_FILES + 1 {
        let path = format!("games/{number}.bas");
        if folder.takes(&path, 6.0) {
            folder.add(&path, b"1 STOP".to_vec());
        }
    }
    assert!(!folder.takes("games/../../.config/a.tap", 1.0) && !folder.takes("/a.tap", 1.0));
    tab.page.add_folder(folder);
    assert!(tab.description()["message"]["text"].as_str().unwrap().ends_with("left out 1"));
    let tab = tab.reload();
    let kept = tab.store.memory.newest_under(opening::OPENED.as_ref());
    assert_eq!((kept.len(), files::name(&kept[2000].0)), (2001, "file".to_owned()));
    assert!(!tab.store.memory.is_folder(CONFIG.as_ref()));
}

#[test]
fn what_was_saved_or_recorded_stays_and_a_picture_that_was_only_downloaded_does_not() {
    let mut tab = Tab::new();
    tab.run("type 1 REM mine; type SAVE \"tetris\"; wait 10; press enter; wait-for 0 OK");
    tab.page.command("download");
    tab.choose("A picture");
    assert!(tab.page.take_download().unwrap().bytes.unwrap().starts_with(b"\x89PNG"));
    tab.page.perform(crate::ui::Action::Record(crate::session::CaptureKind::Sound));
    tab.wait(1.0);
    tab.page.command("download");
    tab.choose("The recording");
    let sound = tab.page.take_download().unwrap().bytes.unwrap();
    assert!(hound::WavReader::new(&sound[..]).unwrap().duration().abs_diff(48_000) < 2000);

    let mut tab = tab.reload();
    tab.page.command("download");
    assert_eq!(tab.labels()[2..], ["spectris-1.wav", "tetris.tap"]);
    tab.page.close_menus();
    tab.run("type SAVE \"other\" CODE 0,1; wait 10; press enter; wait-for 0 OK");
    tab.page.command("download");
    tab.choose("All that SAVE");
    tab.page.answer("tetris.tap".to_owned());
    tab.wait(0.1);
    assert!(tab.page.take_download().unwrap().bytes.unwrap().windows(5).any(|it| it == b"other"));
    tab.page.command("download");
    tab.choose("tetris.tap");
    assert!(tab.page.take_download().unwrap().bytes.unwrap().windows(4).any(|it| it == b"mine"));
    tab.page.open_bundled("tetris.tap");
    tab.run("wait-for 0 OK; type RUN 30; wait-for Score");
}

#[test]
fn a_game_that_was_left_is_offered_until_it_is_resumed() {
    let mut tab = Tab::new();
    tab.page.open_first("tetris.tap");
    tab.run("wait-for 0 OK; type RUN 30; wait-for Score: 17");
    tab.touch("O");
    let mut tab = tab.reload();
    tab.page.open_first("tetris.tap");
    tab.wait(30.0);
    assert_eq!(tab.description()["message"]["button"], json!(["resume", "Resume"]));
    tab.page.command("resume");
    tab.wait(0.1);
    assert!(tab.page.screen_text().contains("Score: 17"));
    assert!(!tab.description().to_string().contains("Resume"));
}

#[test]
fn a_listing_from_outside_never_replaces_another() {
    let mut tab = Tab::new();
    let own = tab.page.add_listing("").unwrap();
    tab.page.write_listing(&own, "10 PRINT \"half");
    let linked = tab.page.add_listing("10 STOP").unwrap();
    tab.page.add_listing("").unwrap();
    tab.wait(0.1);
    assert_eq!(tab.page.add_listing("10 STOP").unwrap(), linked);
    let listings: Value = serde_json::from_str(&tab.reload().page.listings()).unwrap();
    let names = listings.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    assert!(names.eq(["10 STOP", "10 PRINT \"half"]));
}

#[test]
fn a_mistakes_column_is_counted_as_javascript_counts() {
    let found =
        listings::check_listing("10 REM\n20 PRINT \"£\";: PRNT 1\n30 REM 😀\n40 \u{1D40F}RINT 1+");
    let found: Value = serde_json::from_str(&found).unwrap();
    let places = found.as_array().unwrap().iter().map(|it| json!([it["line"], it["column"]]));
    assert_eq!(Vec::from_iter(places), [json!([2, 16]), json!([4, 13])]);
}

#[test]
fn a_published_game_starts_from_its_file_or_from_the_moment() {
    let mut tab = Tab::new();
    assert!(tab.open(&[("sum.bas", b"10 PRINT 6*7: PAUSE 0")]));
    let published =
        tab.publish(json!({"joystick": "\"qaop\"", "keys": "zx, Space enter z"})).unwrap();
    let keys = serde_json::from_str::<Value>(&published).unwrap()["keys"].take();
    assert_eq!(keys, json!(["Z", "X", "SPACE", "ENTER"]));
    let player = Tab::with(Store::with_clock(CLOCK), Some(published));
    assert!(player.page.screen_text().starts_with("42"));
    assert_eq!(player.page.app.joystick(&player.page.session).name(), "Q A O P SPACE");

    tab.run("type PRINT \"later\"");
    let published = tab.publish(json!({"fromNow": true})).unwrap();
    assert!(
        Tab::with(Store::with_clock(CLOCK), Some(published)).page.screen_text().contains("later")
    );
    assert!(tab.publish(json!({"keys": "o ?"})).unwrap_err().contains("no key ?"));
    assert!(tab.publish(json!({"title": " "})).unwrap_err().contains("title"));
}

#[test]
fn a_standard_gamepad_plays_and_works_the_menu() {
    let mut tab = Tab::new();
    tab.run("type 1 PRINT AT 0,0;IN 31;\" \": GO TO 1; type RUN");
    let send = |tab: &mut Tab, pressed: &[usize], axes: [f32; 2]| {
        let buttons: Vec<f32> = (0..17).map(|it| f32::from(pressed.contains(&it))).collect();
        tab.page.gamepad(3, &buttons, &axes);
        tab.wait(0.2);
        tab.page.screen_text().lines().next().unwrap().to_owned()
    };
    // A Kempston's bits, from the lowest, are right, left, down, up and fire.
    assert_eq!(send(&mut tab, &[0], [0.9, -0.9]), "25");
    assert_eq!(send(&mut tab, &[13, 14], [0.1, 0.0]), "6");
    tab.page.gamepad(3, &[], &[]);
    assert_eq!(send(&mut tab, &[], [0.0; 2]), "0");
    send(&mut tab, &[8], [0.0; 2]);
    assert_eq!(tab.description()["cursor"], "1");
    send(&mut tab, &[9], [0.0; 2]);
    assert!(tab.labels().contains(&"Download...".to_owned()));
}
