//! Slots, their versions, and resuming a game.

use super::machines::tape_of;
use super::*;
use crate::hardware::machine::PALETTE;
use crate::ui::Preview;

/// An address that no game in these tests uses.
pub(super) const MARK: u16 = 40000;

impl User {
    fn with_game() -> Self {
        let mut user = Self::new();
        user.put("game.tap", tape_of("10 REM a game"));
        user.open("game.tap");
        user
    }

    pub(super) fn mark(&mut self, mark: u8) {
        self.run(&format!("poke {MARK} {mark}"));
    }

    /// Presses a key, lets some seconds pass, and leaves a mark in memory.
    fn play(&mut self, seconds: u32, mark: u8) {
        self.tap(&[HostKey::Enter]);
        self.run(&format!("wait {seconds}s"));
        self.mark(mark);
    }

    /// Leaves, and opens the game in a new run.
    fn returned(self) -> Self {
        let mut user = self.restarted();
        user.open("game.tap");
        user
    }

    /// The mark that is in memory after a shortcut.
    fn mark_after(&mut self, keys: &str) -> u8 {
        self.keys(keys);
        self.peek(MARK)
    }

    fn mark_in(&mut self, label: &str) -> u8 {
        self.keys("Ctrl+F3");
        self.choose(label);
        self.peek(MARK)
    }
}

#[test]
fn each_slot_has_its_picture_its_date_and_its_time_played() {
    // This is 09:05 UTC on 23 April 2032, and the user is two hours ahead.
    let now = || SystemTime::UNIX_EPOCH + Duration::from_secs(1_966_323_900);
    let calendar = Calendar { now, utc_offset: |_| 7200 };
    let mut user = User::set_up(TempDir::new().unwrap(), |setup| setup.calendar = calendar);
    user.put("game.tap", TETRIS);
    user.open("game.tap");
    for (paper, keys) in [(1, "Ctrl+F2"), (2, "Ctrl+F2"), (3, "Shift+F2")] {
        user.play(2, paper);
        user.run(&format!("type PAPER {paper}: CLS; wait 5"));
        user.keys(keys);
        user.enter(if paper < 3 { "\n" } else { "" });
    }
    user.keys("Ctrl+F3");
    let rows = Vec::from_iter(user.panel().visible().take(3).map(|entry| {
        let Preview::Of(thumbnail) = &entry.preview else { panic!() };
        (entry.label.clone(), entry.note.clone(), thumbnail.image().pixels()[76 * 256 + 68])
    }));
    let expected = [("Quick save", 6, 3), ("Slot 1", 2, 1), ("Slot 2", 4, 2)];
    let row = |(label, seconds, paper): (&str, u8, usize)| {
        (label.to_owned(), format!("23 Apr 11:05, {seconds} s"), PALETTE[paper])
    };
    assert_eq!(rows, expected.map(row));
    assert_eq!(user.selection(), "Quick save");
    user.enter("slot 1\n");
    assert_eq!(user.peek(MARK), 1);
}

#[test]
fn saving_over_a_slot_and_loading_by_mistake_can_both_be_undone() {
    let mut user = User::with_game();
    for mark in [1, 2] {
        user.mark(mark);
        user.keys("Shift+F2");
    }
    assert_eq!(user.saves(), ["Quick save", "Quick save, saved over"]);
    user.keys("Ctrl+F5");
    assert_eq!(user.saves(), ["Quick save", "A save that you undid"]);
    user.play(1, 3);
    assert_eq!(user.mark_after("Shift+F3"), 1);
    assert_eq!([user.mark_after("Ctrl+F5"), user.mark_after("Ctrl+F5")], [3, 1]);

    let mut user = user.killed();
    user.open("game.tap");
    assert_eq!([user.mark_in("A save that you undid"), user.mark_after("Ctrl+F12")], [2, 3]);
}

#[test]
fn any_version_can_be_exported_as_a_file_that_opens_by_itself() {
    let mut user = User::with_game();
    for mark in [1, 2] {
        user.mark(mark);
        user.keys("Shift+F2");
    }
    for (label, name, mark) in
        [("Quick save, saved over", "game-quick.szx", 1), ("Quick save", "game-quick-2.szx", 2)]
    {
        user.keys("Ctrl+F6");
        user.choose(label);
        assert_eq!(user.notice(), format!("Saved as {name}"));
        let mut other = User::new();
        other.perform(Action::Open(user.path(name)));
        assert_eq!(other.peek(MARK), mark);
    }
}

#[test]
fn a_game_is_known_by_its_bytes_and_not_by_its_name_or_its_size() {
    let mut user = User::new();
    for (name, mark) in [("A", 1), ("B", 2)] {
        user.put(&format!("{name}/game.tap"), tape_of(&format!("10 REM {name}")));
        user.open(&format!("{name}/game.tap"));
        user.mark(mark);
        user.keys("Shift+F2");
    }
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("Other name.tap", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, &tape_of("10 REM A")).unwrap();
    user.put("a.zip", zip.finish().unwrap().into_inner());
    std::fs::rename(user.path("B/game.tap"), user.path("moved.TAP")).unwrap();
    for (name, mark) in [("A/game.tap", 1), ("moved.TAP", 2), ("a.zip", 1)] {
        user.open(name);
        assert_eq!(user.mark_after("Shift+F3"), mark, "{name}");
        assert_eq!(user.saves(), ["Quick save"]);
    }
}

#[test]
fn a_game_that_is_rebuilt_keeps_its_controls_and_its_pokes_and_marks_its_earlier_saves() {
    let mut user = User::with_game();
    user.perform(Action::StepJoystick(0, -1));
    user.keys("Shift+F9");
    user.enter("40001,9\n");
    user.keys("Shift+F9");
    user.mark(1);
    user.keys("Shift+F2");
    for text in ["10 REM the second build", "10 REM the third"] {
        user.put("game.tap", tape_of(text));
        user = user.returned();
    }
    std::fs::rename(user.path("game.tap"), user.path("final.tap")).unwrap();
    user.open("final.tap");
    assert_eq!(user.app.joystick(&user.session).name(), "Q A O P SPACE");
    user.keys("Shift+F9");
    user.choose("POKE 40001,9");
    assert_eq!(user.peek(40001), 9);
    user.keys("Shift+F9");
    assert_eq!(user.mark_after("Shift+F3"), 1);
    assert_eq!(user.notice(), "Back at the quick save, from an earlier version");
    // It is the first build that is running now, so its saves are marked too.
    user.perform(Action::SaveSlot(crate::store::Slot::Numbered(1)));
    let marked = ["Quick save, from an earlier version", "Slot 1, from an earlier version"];
    assert_eq!(user.saves(), marked);
}

#[test]
fn a_save_goes_under_the_game_that_a_rewind_or_a_script_has_brought() {
    let mut user = User::with_game();
    user.put("other.tap", tape_of("10 REM another"));
    user.run("wait 3s");
    user.open("other.tap");
    user.keys("F12");
    assert_eq!(user.app.title(), "game.tap - spectris");
    user.keys("Shift+F2");
    user.run(&format!("open {}; wait 2s", user.path("other.tap").display()));
    assert_eq!((user.app.title().as_str(), user.saves().len()), ("other.tap - spectris", 0));
    user.open("game.tap");
    assert_eq!(user.saves(), ["Quick save"]);
}

#[test]
fn a_save_with_no_game_open_or_of_a_game_that_has_gone_can_be_found_again() {
    let mut user = User::new();
    user.mark(1);
    user.keys("Shift+F2");
    user.put("gone.tap", TETRIS);
    user.open("gone.tap");
    user.mark(2);
    user.keys("Shift+F2");
    std::fs::remove_file(user.path("gone.tap")).unwrap();
    let mut user = user.killed();
    for (game, mark, title) in [("gone.tap", 2, "gone.tap - spectris"), ("BASIC", 1, "spectris")] {
        user.keys("Ctrl+F3");
        ["Saves of other games", game, "Quick save"].iter().for_each(|label| user.choose(label));
        assert_eq!((user.peek(MARK), user.app.title().as_str()), (mark, title));
    }
}

#[test]
fn a_printout_from_basic_can_be_found_after_leaving() {
    let printed_rows = |user: &User| user.session.emulator().machine().paper().rows_from(0).len();
    let mut user = User::new();
    user.run("wait-for 1982");
    user.tap(&[HostKey::Enter]);
    let mut user = user.restarted();
    user.keys("Ctrl+F3");
    assert_eq!(user.labels(), ["Saves of other games..."]);
    user.tap(&[HostKey::Escape]);

    user.run("wait-for 1982");
    user.tap(&[HostKey::Enter]);
    user.run("type LPRINT 6*7; wait-for 0 OK");
    let mut user = user.restarted();
    assert_eq!(printed_rows(&user), 0);
    user.keys("Ctrl+F3");
    user.choose("With a printout");
    assert_eq!(printed_rows(&user), 8);
}

#[test]
fn resume_goes_to_the_last_real_play_whatever_visits_and_resets_have_followed() {
    let mut user = User::with_game().returned();
    user.keys("Ctrl+F12");
    assert!(user.notice().contains("not been left"));

    user.play(20, 1);
    for mark in [2, 3, 4] {
        user = user.returned();
        user.play(1, mark);
    }
    let mut user = user.returned();
    assert!(user.notice().starts_with("Ctrl+F12 resumes where you left off, "));
    assert_eq!(user.mark_after("Ctrl+F12"), 1);

    // A short spell that goes on from the long game is real play. BASIC after a reset is not.
    user.play(1, 5);
    user.keys("F5");
    user.run("wait 3s");
    user.play(25, 6);
    let mut user = user.returned();
    assert_eq!(user.mark_after("Ctrl+F12"), 5);
    assert_eq!([user.mark_in("After a reset"), user.mark_in("Left another time")], [6, 4]);
}

#[test]
fn hiding_a_tab_replaces_its_own_resume_point_unless_play_has_gone_back_past_that() {
    let mut user = User::with_game();
    for mark in [1, 2, 3] {
        user.play(3, mark);
        user.app.finish(&mut user.session).unwrap();
    }
    assert_eq!(user.saves(), ["Where you left off"]);
    user.keys("F12");
    user.play(1, 4);
    let mut user = user.returned();
    assert_eq!([user.mark_after("Ctrl+F12"), user.mark_in("Left another time")], [4, 3]);
}

#[test]
fn a_damaged_save_gives_way_to_the_one_before_and_stays() {
    let mut user = User::with_game();
    for mark in [1, 2] {
        user.mark(mark);
        user.keys("Shift+F2");
    }
    let newest = user.store().catalogue(user.session.emulator().play()).versions()[0].path.clone();
    std::fs::write(&newest, "ZXST").unwrap();
    assert_eq!(user.mark_after("Shift+F3"), 1);
    assert!(user.notice().contains("damaged"), "{}", user.notice());
    user.keys("Shift+F2");
    assert_eq!(std::fs::read(newest).unwrap(), b"ZXST");
}

#[test]
fn a_long_list_comes_in_pages_that_reach_the_oldest_version() {
    let mut user = User::with_game();
    for mark in 1..=45 {
        user.mark(mark);
        user.keys("Shift+F2");
    }
    user.keys("Ctrl+F3");
    user.choose("Older versions");
    assert_eq!(user.labels().len(), 5);
    user.tap(&[HostKey::End, HostKey::Enter]);
    assert_eq!(user.peek(MARK), 1);
}

#[test]
fn a_kill_loses_at_most_two_minutes_of_play_and_long_play_leaves_one_resume_point() {
    let mut user = User::with_game();
    for mark in 1..=3 {
        user.mark(mark);
        user.play(121, mark);
    }
    let mut user = user.killed();
    user.open("game.tap");
    assert_eq!(user.saves().len(), 1);
    assert_eq!(user.mark_after("Ctrl+F12"), 3);
}

#[test]
fn the_shift_of_a_shortcut_does_not_stay_pressed_in_the_game_or_in_its_save() {
    let mut user = User::new();
    user.put(
        "game.tap",
        tape_of(&format!("#autostart 1\n1 IF IN 65278=190 THEN POKE {MARK},1\n2 GO TO 1")),
    );
    user.open("game.tap");
    let [shift, _] = HostKey::SHIFTS;
    let mut hold_shift_then = |keys: &[HostKey]| {
        user.send(&[HostEvent::Down(shift)]);
        user.run("wait 10");
        assert_eq!(user.peek(MARK), 1);
        // `tap` would hold the machine still as a debugger does, and then nothing is taken back.
        let taps = keys.iter().flat_map(|&key| [HostEvent::Down(key), HostEvent::Up(key)]);
        user.app.handle(&Vec::from_iter(taps), &mut user.session);
        user.run("wait 10");
        user.send(&[HostEvent::Up(shift)]);
        user.run("wait 10");
        user.peek(MARK)
    };
    assert_eq!(hold_shift_then(&[HostKey::Function(2)]), 0);
    assert_eq!(hold_shift_then(&[]), 1);
    assert_eq!(user.mark_after("Shift+F3"), 0);
}
