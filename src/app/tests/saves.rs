//! Slots, and resuming a game.

use super::*;
use crate::hardware::machine::PALETTE;
use crate::ui::Preview;

impl User {
    fn with_game() -> Self {
        let mut user = Self::new();
        user.put("game.tap", TETRIS);
        user.open("game.tap");
        user
    }

    /// Makes a stored file older.
    fn age(&self, name: &str, hours: u64) {
        let file = std::fs::File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
    }

    /// Leaves, with a mark in memory and perhaps after playing, and opens the game in a new run.
    fn leave_and_return(mut self, mark: u8, plays: bool) -> Self {
        self.run(&format!("poke 40000 {mark}"));
        self.enter(if plays { "x" } else { "" });
        self.app.finish(&mut self.session).unwrap();
        let mut user = Self::in_folder(self.folder);
        user.open("game.tap");
        user
    }
}

fn saves() -> String {
    format!(".data/saves/game-{}", TETRIS.len())
}

#[test]
fn each_slot_has_its_picture_and_its_time_and_the_quick_save_is_among_them() {
    let mut user = User::with_game();
    for (paper, keys) in [(1, "Ctrl+F2"), (2, "Ctrl+F2"), (3, "Shift+F2")] {
        user.run(&format!("type PAPER {paper}: CLS; wait 20; poke 40000 {paper}"));
        user.keys(keys);
        user.enter(if paper < 3 { "\n" } else { "" });
    }
    user.age(&format!("{}/1.szx", saves()), 72);
    user.age(&format!("{}/2.szx", saves()), 5);
    user.keys("Ctrl+F3");
    let rows = Vec::from_iter(user.panel().visible().map(|entry| {
        let Preview::Of(thumbnail) = &entry.preview else { panic!() };
        (entry.label.clone(), thumbnail.0.line(100)[100])
    }));
    let expected = [("Quick save", 3), ("Slot 1", 1), ("Slot 2", 2)];
    assert_eq!(rows, expected.map(|(label, paper)| (label.to_owned(), PALETTE[paper])));
    assert!(user.panel().visible().skip(1).map(|it| &it.note).eq(["3 days ago", "5 hours ago"]));
    assert_eq!(user.selection(), "Quick save");
    user.enter("slot 1\n");
    assert_eq!(user.peek(40000), 1);
}

#[test]
fn saves_of_the_released_modern_tetris_are_found_by_the_bundled_tape_and_by_a_copy_of_it() {
    let mut user = User::with_game();
    user.run("poke 65000 7");
    user.keys("Shift+F2");
    let save = std::fs::read(user.path(&format!(".data/quick/game-{}.szx", TETRIS.len()))).unwrap();
    // The release's tape had 4,873 bytes.
    user.put(".data/quick/tetris-modern-4873.szx", &save);
    user.put(".data/saves/tetris-modern-4873/2.szx", &save);
    let tape = crate::store::files::bundled::named("tetris-modern.tap".as_ref()).unwrap();
    user.put("copy/tetris-modern.tap", tape.bytes);
    for path in [tape.name.into(), user.path("copy/tetris-modern.tap")] {
        user.perform(Action::Open(path));
        user.run("wait-for ONE PLAYER");
        assert_ne!(user.peek(65000), 7);
        user.keys("Shift+F3");
        assert_eq!(user.peek(65000), 7);
        user.keys("Ctrl+F3");
        assert_eq!(user.labels(), ["Quick save", "Slot 2"]);
        user.tap(&[HostKey::Escape]);
    }

    user.put("other/tetris-modern.tap", TETRIS);
    user.open("other/tetris-modern.tap");
    user.keys("Shift+F3");
    assert!(user.notice().contains("no quick save yet"));
}

#[test]
fn a_game_that_was_played_can_be_resumed_and_a_quick_look_loses_nothing() {
    let mut user = User::with_game().leave_and_return(1, false);
    user.keys("Ctrl+F12");
    assert!(user.notice().contains("not been left"));

    let mut user = user.leave_and_return(2, true).leave_and_return(3, false);
    user.age(&format!("{}/left-a.szx", saves()), 3);
    user.perform(Action::Open(user.path("game.tap")));
    assert_eq!(user.notice(), "Ctrl+F12 resumes where you left off, 3 hours ago");
    user.keys("Ctrl+F12");
    assert_eq!(user.peek(40000), 2);

    let mut user = user.leave_and_return(4, true);
    for (typed, mark) in [("\n", 4), ("before\n", 2)] {
        user.keys("Ctrl+F3");
        user.enter(typed);
        assert_eq!(user.peek(40000), mark);
    }
}
