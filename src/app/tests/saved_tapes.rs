//! What SAVE writes, and what a game saves with a routine of its own.

use super::*;
use crate::basic::Program;
use crate::formats::Media;
use crate::hardware::tape::{Tape, saved_block};
use crate::store::files::read_media;

impl User {
    fn tape(&self, name: &str) -> Tape {
        let media = read_media(DISK, &self.path(name), &mut Reports::default()).unwrap().media;
        let Media::Tape(tape) = media else { panic!("{name} is not a tape") };
        tape
    }

    /// Runs a copy of the ROM's SA-BYTES in RAM, where no landmark sees it, on three bytes.
    /// `changes` are addresses in the ROM's routine, each with another byte for it.
    fn save_with_own_routine(&mut self, changes: &[(usize, u8)]) {
        let mut code = AMSTRAD_48[0x04C6..0x053F].to_vec();
        for &(address, byte) in changes {
            code[address - 0x04C6] = byte;
        }
        // The copy is 0x8000 higher, so the high bytes of its absolute jumps have to follow.
        for jump in [0x04E5, 0x04FB, 0x050B, 0x0527, 0x0537] {
            code[jump + 2 - 0x04C6] |= 0x80;
        }
        let code = Vec::from_iter(code.iter().map(u8::to_string)).join(" ");
        // LD IX,40000; LD DE,3; LD A,255; CALL the copy; EI; RET
        let call = "221 33 64 156 17 3 0 62 255 205 198 132 251 201";
        self.run(&format!("poke 0x84C6 {code}; poke 50000 {call}; poke 40000 1 2 3"));
        self.run("type CLS: RANDOMIZE USR 50000; wait-for 0 OK; wait 5");
    }
}

#[test]
fn a_tap_of_space_answers_press_any_key() {
    let mut user = User::new();
    user.run("type 10 REM kept; type SAVE \"a\"; wait-for Start tape");
    user.frames_in(&[HostEvent::Down(HostKey::Space)], Duration::from_millis(150));
    user.frames_in(&[HostEvent::Up(HostKey::Space)], Duration::from_secs(3));
    assert!(user.session.screen_text().contains("0 OK"), "{}", user.session.screen_text());
    assert_eq!(Program::on_tape(&user.tape("a.tap")).len(), 1);
}

#[test]
fn a_header_with_no_data_is_neither_announced_nor_written() {
    let mut user = User::new();
    let header_only = "type 10 REM; type SAVE \"a\"; wait-for Start tape; press enter; wait 10";
    user.run(header_only);
    assert_eq!((user.session.emulator().saved().count(), user.notice().as_str()), (1, ""));
    user.keys("F5");
    user.run("wait 3s");
    assert!(!user.path("a.tap").exists() && user.saves().is_empty());
    user.run(&format!("{header_only}; wait-for 0 OK"));
    assert_eq!((user.notice().as_str(), user.tape("a.tap").blocks().len()), ("Saved as a.tap", 2));
}

#[test]
fn a_saved_tape_is_among_the_versions_even_if_the_folder_cannot_be_written() {
    let mut user = User::set_up(TempDir::new().unwrap(), |setup| setup.folder.push("missing"));
    user.run("type 10 PRINT 6*7; type SAVE \"sum\" LINE 10; wait-for Start tape; press enter");
    user.run("wait-for 0 OK");
    let mut user = user.killed();
    user.keys("Ctrl+F3");
    user.choose("Tape: sum");
    user.run("wait-for 42");
}

#[test]
fn a_game_that_makes_its_own_pulses_gets_a_tape_too() {
    let mut user = User::new();
    user.save_with_own_routine(&[]);
    let block = saved_block(0xFF, &[1, 2, 3]);
    assert_eq!(user.tape("saved.tap"), Tape::standard([block.clone()]));

    // These delays make the pulses of a 0 about 450 T-states long, and those of a 1 about 900.
    user.save_with_own_routine(&[(0x0519, 0x22), (0x051F, 0x1F), (0x052E, 0x12), (0x04F8, 0x1C)]);
    let tape = user.tape("saved.tzx");
    let data = tape.blocks()[0].data().unwrap();
    assert!(data.bytes == block && !data.has_rom_speed(), "{data:?}");
}

#[test]
fn beeps_are_not_a_save() {
    let mut user = User::new();
    user.run("type FOR n=0 TO 3: BEEP .5,12: BEEP .02,24: BEEP .01,36: NEXT n; wait-for 0 OK");
    assert_eq!(user.session.emulator().saved().count(), 0);
}

#[test]
fn load_finds_the_newest_tape_of_its_name_from_an_earlier_day() {
    let mut user = User::new();
    let save = "type SAVE \"my/game\"; wait-for Start tape; press enter; wait-for 0 OK";
    user.run(&format!("type 10 PRINT 1111; {save}; type 10 PRINT 2222; {save}"));
    let load = "type LOAD \"my/game\"; wait-for 0 OK";
    let mut user = user.restarted();
    user.run(load);
    assert_eq!(user.notice(), "Loading from my-game-2.tap");
    user.run("type RUN; wait-for 2222");

    // The store still has the tape when the folder does not.
    for name in ["my-game.tap", "my-game-2.tap"] {
        std::fs::remove_file(user.path(name)).unwrap();
    }
    user.restarted().run(&format!("{load}; type RUN; wait-for 2222"));
}

#[test]
fn load_finds_a_tape_by_its_files_name_but_never_follows_a_path() {
    let mut user = User::new();
    user.put("Blocks.TAP", TETRIS);
    user.put("sub/a.tap", TETRIS);
    user.run("type LOAD \"sub/a\"; wait 3s");
    let expected =
        "There is no tape with \"sub/a\" on it, and LOAD is waiting for a tape; F7 puts one in";
    assert_eq!(user.notice(), expected);
    user.run("press caps+space; wait 1s");
    assert_eq!(user.notice(), "");
    user.run("type LOAD \"blocks\"; wait-for 0 OK; expect Program: tetris");
}

#[test]
fn a_game_gets_the_position_that_it_saved_on_an_earlier_day() {
    // LD IX,40000; LD DE,3; LD A,255; SCF; JP to SA-BYTES or LD-BYTES
    let routine = |low, high| format!("poke 50000 221 33 64 156 17 3 0 62 255 55 195 {low} {high}");
    let mut user = User::new();
    user.put("game.tap", super::machines::tape_of("#autostart 1\n1 PAUSE 0: PRINT USR 50000"));
    for (setting_up, checking) in [
        (format!("poke 40000 7 8 9; {}", routine(0xC2, 4)), "wait-for 0 OK; wait 5"),
        (routine(0x56, 5), "wait-for 0 OK; assert [40002] == 9"),
    ] {
        user = user.restarted();
        user.open("game.tap");
        user.run(&setting_up);
        user.frames_in(&[HostEvent::Down(HostKey::Enter)], Duration::from_millis(100));
        user.frames_in(&[HostEvent::Up(HostKey::Enter)], Duration::from_millis(100));
        user.run(checking);
    }
}
