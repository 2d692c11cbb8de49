//! Which machine a game gets, and changing its tape.

use std::io::{Cursor, Write};

use super::*;
use crate::basic::listing;
use crate::formats::{self, Format, Media};

const TUNE: &str = "#autostart 10\n10 PLAY \"cdefgab\": GO TO 10";
const SPOKEN_TO_AY: &str = "#autostart 10\n10 OUT 65533,7: PAUSE 2: OUT 49149,62: OUT 65533,8: OUT 49149,15: PAUSE 0: GO TO 10";

pub(super) fn tape_of(text: &str) -> Vec<u8> {
    let media = Media::Program(listing::read(text).unwrap().0);
    let mut file = Cursor::default();
    formats::write(&media, Format::Tap, &mut file).unwrap();
    file.into_inner()
}

impl User {
    /// Opens a file, and returns the machine that it gets.
    fn start_game(&mut self, name: &str) -> String {
        self.perform(Action::Open(self.path(name)));
        self.machine()
    }

    fn pick(&mut self, machine: &str) -> String {
        self.keys("F9");
        self.enter(&format!("{machine}\n"));
        self.machine()
    }

    fn machine(&mut self) -> String {
        self.run("wait 3s");
        self.session.emulator().machine().model().to_string()
    }
}

#[test]
fn each_game_gets_the_machine_that_it_gains_from_and_the_window_says_so() {
    let mut user = User::new();
    user.put("ay.tap", tape_of(SPOKEN_TO_AY));
    user.put("play.tap", tape_of(TUNE));
    user.put("blocks.tap", TETRIS);
    user.perform(Action::Open(user.path("ay.tap")));
    assert_eq!(user.session.trials_progress().unwrap(), "Trying a 128K: 0%");
    assert_eq!(user.machine(), "128K in USR 0 mode");
    assert_eq!(user.notice(), "Chose a 128K in USR 0 mode, for its sound; F9 changes it");
    user.keys("F5");
    assert_eq!(user.machine(), "128K in USR 0 mode");
    assert_eq!([user.start_game("play.tap"), user.start_game("blocks.tap")], ["128K", "48K"]);
}

#[test]
fn an_overruling_loads_the_game_again_and_is_remembered_for_it_alone() {
    let mut user = User::new();
    user.put("blocks.tap", TETRIS);
    user.put("other.tap", tape_of("10 REM another game"));
    user.start_game("blocks.tap");
    assert_eq!(user.pick("usr 0"), "128K in USR 0 mode");
    user.run("type RUN 30; wait-for Score");

    let mut user = User::in_folder(user.folder);
    assert_eq!(
        [user.start_game("other.tap"), user.start_game("blocks.tap")],
        ["48K", "128K in USR 0 mode"]
    );
    assert_eq!([user.pick("automatic"), user.start_game("blocks.tap")], ["48K", "48K"]);
}

#[test]
fn a_flag_comes_before_an_overruling_and_that_before_the_setting() {
    let user = User::new();
    user.put(".config/settings.toml", "machine = 128");
    let mut user = User::in_folder(user.folder);
    user.put("blocks.tap", TETRIS);
    assert_eq!(
        [user.start_game("blocks.tap"), user.pick("+2"), user.start_game("blocks.tap")],
        ["128K", "+2", "+2"]
    );
    let flags = MachineFlags::Decide(MachineChoice::fixed(Model::SPECTRUM_16K));
    let mut user = User::set_up(user.folder, |setup| setup.machine_flags = flags);
    assert_eq!(user.start_game("blocks.tap"), "16K");
}

#[test]
fn a_reset_calls_off_the_choosing() {
    let mut user = User::new();
    user.put("ay.tap", tape_of(SPOKEN_TO_AY));
    user.perform(Action::Open(user.path("ay.tap")));
    user.keys("F5");
    assert_eq!(user.machine(), "48K");
}

#[test]
fn a_tape_that_is_put_into_a_machine_in_use_changes_no_machine() {
    let mut user = User::new();
    user.put("blocks.tap", TETRIS);
    user.put("ay.tap", tape_of(SPOKEN_TO_AY));
    user.start_game("blocks.tap");
    user.perform(Action::Insert(user.path("ay.tap")));
    assert_eq!(user.machine(), "48K");
}

#[test]
fn changing_the_tape_offers_the_next_side_in_the_zip_first() {
    let mut user = User::new();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["Part 10.tap", "notes.txt", "Part 2.tap", "Part 1.tap"] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(TETRIS).unwrap();
    }
    user.put("games/Part 1.tap.zip", zip.finish().unwrap().into_inner());
    user.start_game("games/Part 1.tap.zip");
    user.keys("F7");
    assert_eq!(user.labels()[..4], ["Part 2.tap", "Part 10.tap", "../", "Part 1.tap.zip"]);
    user.enter("\n");
    assert_eq!(user.notice(), "Inserted Part 2.tap");
    user.keys("F7");
    assert_eq!(user.labels()[..2], ["Part 10.tap", "Part 1.tap"]);
}

#[test]
fn in_a_large_folder_only_the_same_games_tapes_are_offered_first() {
    let mut user = User::new();
    for name in ["Myth - Side A", "Myth - Side B", "Myth - Side C", "Myrmidon", "A", "B", "C", "Z"]
    {
        user.put(&format!("all/{name}.tap"), TETRIS);
    }
    user.start_game("all/Myth - Side B.tap");
    user.keys("F7");
    assert_eq!(user.labels()[..3], ["Myth - Side C.tap", "Myth - Side A.tap", "../"]);
}
