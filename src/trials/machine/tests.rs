//! Small programs, each of a kind that real tapes have shown.

use std::sync::Arc;

use super::*;
use crate::basic::listing;
use crate::hardware::tape::{Block, Data, FileKind, Header, Wave, saved_block};
use crate::testing::tetris_tape;

const ON_128K: bool = false;
const IN_USR_0: bool = true;

/// Sets channel A of the AY to a loud tone, over and over:
/// again: (LD BC,0xFFFD; LD A,register; OUT (C),A; LD B,0xBF; LD A,value; OUT (C),A) twice; JR again
const TUNE: &[u8] = &[
    0x01, 0xFD, 0xFF, 0x3E, 7, 0xED, 0x79, 0x06, 0xBF, 0x3E, 0x3E, 0xED, 0x79, 0x01, 0xFD, 0xFF,
    0x3E, 8, 0xED, 0x79, 0x06, 0xBF, 0x3E, 15, 0xED, 0x79, 0x18, 0xE4,
];
/// Leaves BC as 1 on a 128K and 0 on a 48K, and memory as it was:
/// DI; LD HL,0xC000; LD BC,0x7FFD; LD A,0x11; OUT (C),A; INC (HL); DEC A; OUT (C),A; LD E,(HL);
/// INC A; OUT (C),A; DEC (HL); DEC A; OUT (C),A; LD A,E; XOR 1; LD C,A; LD B,0; EI; RET
const TEST_FOR_128K: &[u8] = &[
    0xF3, 0x21, 0x00, 0xC0, 0x01, 0xFD, 0x7F, 0x3E, 0x11, 0xED, 0x79, 0x34, 0x3D, 0xED, 0x79, 0x5E,
    0x3C, 0xED, 0x79, 0x35, 0x3D, 0xED, 0x79, 0x7B, 0xEE, 0x01, 0x4F, 0x06, 0x00, 0xFB, 0xC9,
];
const WAIT_FOR_KEYS: &str = "90 IF INKEY$<>\"q\" THEN GO TO 90";

fn tape(loader: &str, files: &[(u16, &[u8])]) -> Tape {
    let program = listing::read(&format!("#autostart 1\n1 CLEAR 32767\n{loader}")).unwrap().0;
    let mut blocks = program.as_tape().blocks().to_vec();
    for &(parameter, bytes) in files {
        let kind = FileKind::Code;
        let length = bytes.len() as u16;
        let header =
            Header { kind, name: [b'x'; _], length, parameter, lines_length: Header::UNUSED };
        blocks.extend([header.block(), saved_block(Header::DATA_FLAG, bytes)].map(Block::standard));
    }
    Tape::new(blocks)
}

/// With the machines that were tried.
fn choose(opening: Command) -> (Verdict, usize) {
    let mut chooser = Chooser::new(&opening).unwrap();
    let mut tried = Vec::new();
    loop {
        tried.push(chooser.progress().0);
        tried.dedup();
        if let Some(verdict) = chooser.run_frame() {
            return (verdict, tried.len());
        }
    }
}

fn verdict_on(tape: Tape) -> Verdict {
    choose(Command::OpenTape(Arc::new(tape))).0
}

fn upgrade(usr_0: bool, gain: Gain) -> Verdict {
    Verdict::Upgrade(Upgrade { usr_0, gain })
}

#[test]
fn basic_that_cannot_reach_a_port_is_not_even_tried() {
    assert!(Chooser::new(&Command::OpenTape(Arc::new(tetris_tape()))).is_none());
    let program = listing::read("10 POKE USR \"a\",1: PRINT \"OUT\"").unwrap().0;
    assert!(Chooser::new(&Command::OpenProgram(Arc::new(program))).is_none());
}

#[test]
fn a_tune_counts_though_only_the_second_chip_of_a_turbo_sound_plays_it() {
    // LD BC,port; LD A,value; OUT (C),A
    let out = |(high, value): (u8, u8)| [0x01, 0xFD, high, 0x3E, value, 0xED, 0x79];
    let loud_second = [(0xFF, 0xFE), (0xFF, 7), (0xBF, 0x3E), (0xFF, 8), (0xBF, 15)];
    let silent_first = [(0xFF, 0xFF), (0xFF, 8), (0xBF, 0)];
    let code =
        Vec::from_iter(loud_second.into_iter().chain(silent_first).flat_map(out).chain([0xC9]));
    let loader = format!("10 LOAD \"\" CODE: RANDOMIZE USR 32768\n{WAIT_FOR_KEYS}");
    assert_eq!(verdict_on(tape(&loader, &[(32768, &code)])), upgrade(ON_128K, Gain::Sound));
}

#[test]
fn a_game_that_gains_nothing_stays_on_the_48k_even_if_it_tests_for_a_128k() {
    assert_eq!(verdict_on(tape(WAIT_FOR_KEYS, &[])), Verdict::Keep48K);
    let loader = format!("10 LOAD \"\" CODE: LET big=USR 32768\n{WAIT_FOR_KEYS}");
    assert_eq!(verdict_on(tape(&loader, &[(32768, TEST_FOR_128K)])), Verdict::Keep48K);
}

#[test]
fn banks_are_filled_from_the_tape_loader_only_if_the_rom_is_told_of_the_paging() {
    // 128 BASIC pages from its own copy of the port, at 23388, after every statement.
    for (paging, usr_0) in [("POKE 23388,17: OUT 32765,17", ON_128K), ("OUT 32765,17", IN_USR_0)] {
        let loader = format!("10 {paging}: LOAD \"\" CODE\n{WAIT_FOR_KEYS}");
        assert_eq!(verdict_on(tape(&loader, &[(49152, &[7; 3000])])), upgrade(usr_0, Gain::Memory));
    }
}

#[test]
fn music_counts_even_after_a_key_or_a_long_wait() {
    for wait in ["", "PAUSE 0:", "PAUSE 300:"] {
        let loader = format!("10 LOAD \"\" CODE: {wait} RANDOMIZE USR 32768");
        assert_eq!(verdict_on(tape(&loader, &[(32768, TUNE)])), upgrade(ON_128K, Gain::Sound));
    }
}

#[test]
fn the_second_screen_counts() {
    // DI; LD BC,0x7FFD; LD A,0x18; OUT (C),A; again: IN A,(254); JR again
    let code = [0xF3, 0x01, 0xFD, 0x7F, 0x3E, 0x18, 0xED, 0x79, 0xDB, 0xFE, 0x18, 0xFC];
    let tape = tape("10 LOAD \"\" CODE: RANDOMIZE USR 32768", &[(32768, &code)]);
    assert_eq!(verdict_on(tape), upgrade(ON_128K, Gain::SecondScreen));
}

#[test]
fn a_program_that_overwrites_the_printer_buffer_gets_usr_0_mode_or_a_48k() {
    // The 128K's ROM keeps its paging routines there.
    let buffer: (u16, &[u8]) = (23296, &[0xC7; 256]);
    let loader = "10 LOAD \"\" CODE: LOAD \"\" CODE: RANDOMIZE USR 32768";
    assert_eq!(verdict_on(tape(loader, &[buffer, (32768, TUNE)])), upgrade(IN_USR_0, Gain::Sound));
    let loader = format!("10 LOAD \"\" CODE\n{WAIT_FOR_KEYS}");
    assert_eq!(verdict_on(tape(&loader, &[buffer])), Verdict::Keep48K);
}

#[test]
fn music_is_no_gain_if_every_128k_then_crashes() {
    let loader = format!(
        "10 LOAD \"\" CODE: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15: PAUSE 50\n\
         20 IF USR 32768 THEN RANDOMIZE USR 0\n{WAIT_FOR_KEYS}"
    );
    assert_eq!(verdict_on(tape(&loader, &[(32768, TEST_FOR_128K)])), Verdict::Keep48K);
}

#[test]
fn a_program_that_turns_a_48k_away_gets_a_128k() {
    for refusal in ["STOP", "RANDOMIZE USR 0", "PRINT \"128K only\": GO TO 90"] {
        let loader = format!("10 LOAD \"\" CODE: IF NOT USR 32768 THEN {refusal}\n{WAIT_FOR_KEYS}");
        let tape = tape(&loader, &[(32768, TEST_FOR_128K)]);
        assert_eq!(verdict_on(tape), upgrade(ON_128K, Gain::Running), "{refusal}");
    }
}

#[test]
fn basic_that_plays_the_ay_by_out_gets_usr_0_mode_where_it_can_be_heard() {
    // At each interrupt, 128 BASIC's keypad scan selects another of the AY's registers.
    let text = "10 OUT 65533,7: PAUSE 2: OUT 49149,62: OUT 65533,8: OUT 49149,15: PAUSE 200";
    let program = listing::read(text).unwrap().0;
    assert_eq!(verdict_on(program.as_tape()), upgrade(IN_USR_0, Gain::Sound));
    assert_eq!(choose(Command::OpenProgram(Arc::new(program))).0, upgrade(IN_USR_0, Gain::Sound));
}

#[test]
fn a_long_load_from_pulses_is_tried_once_unless_it_crashes() {
    // With an extra bit on the end, no block can be trapped.
    let untrappable = |tape: Tape| {
        let block = |block: &Block| {
            let data = block.data().unwrap();
            let bytes = [&data.bytes[..], &[0]].concat();
            Block::sound(Wave::Data(Data { bytes, unused_bits: 7, timing: data.timing }), 1000)
        };
        Command::OpenTape(Arc::new(Tape::new(tape.blocks().iter().map(block).collect())))
    };
    let long = [TUNE, &[0x55; 2000]].concat();
    let playing = "RANDOMIZE USR 32768";
    for (ending, expected) in [
        ("GO TO 90", (Verdict::Keep48K, 1)),
        (playing, (upgrade(ON_128K, Gain::Sound), 1)),
        ("RANDOMIZE USR 0", (Verdict::Keep48K, 2)),
    ] {
        let loader = format!("10 LOAD \"\" CODE: {ending}\n{WAIT_FOR_KEYS}");
        assert_eq!(choose(untrappable(tape(&loader, &[(32768, &long)]))), expected, "{ending}");
    }
}
