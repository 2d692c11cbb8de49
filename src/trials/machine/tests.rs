//! Small programs, each of a kind that real tapes have shown.

use std::sync::Arc;

use super::findings::Gain;
use super::*;
use crate::basic::listing;
use crate::hardware::tape::{Block, Data, FileKind, Header, Wave, saved_block};
use crate::testing::tetris_tape;

const ON_128K: Candidate = Candidate::TapeLoader;
const IN_USR_0: Candidate = Candidate::Usr0;
const ON_48K: Candidate = Candidate::Spectrum48;
const NO_GAIN: Verdict = Verdict { machine: ON_48K, reason: Reason::NoGain };
const FAILS_ON_128K: Verdict = Verdict { machine: ON_48K, reason: Reason::FailsOn128K };
const FAILS_ON_48K: Verdict = Verdict { machine: ON_128K, reason: Reason::FailsOn48K };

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

/// The verdict, and the number of machines that were tried.
/// A second thread must make no difference to either.
fn choose(opening: Command) -> (Verdict, usize) {
    let alone = choose_with(&opening, drop);
    assert_eq!(choose_with(&opening, |work| drop(std::thread::spawn(work))), alone);
    alone
}

fn choose_with(opening: &Command, spawn: Spawn) -> (Verdict, usize) {
    let mut chooser = Chooser::new(opening, Model::SPECTRUM_48K, None, spawn).unwrap();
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

/// A tape that loads `code` at 32768, and runs it.
fn running(code: &[u8]) -> Tape {
    tape("10 LOAD \"\" CODE: RANDOMIZE USR 32768", &[(32768, code)])
}

fn upgrade(machine: Candidate, gain: Gain) -> Verdict {
    Verdict { machine, reason: Reason::Gain(gain) }
}

#[test]
fn basic_that_cannot_reach_a_port_is_not_even_tried() {
    let is_tried = |opening| Chooser::new(&opening, Model::SPECTRUM_48K, None, drop).is_some();
    assert!(!is_tried(Command::OpenTape(Arc::new(tetris_tape()))));
    let program = listing::read("10 POKE USR \"a\",1: PRINT \"OUT\"").unwrap().0;
    assert!(!is_tried(Command::OpenProgram(Arc::new(program))));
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
    assert_eq!(verdict_on(tape(&format!("10 PRINT 1\n{WAIT_FOR_KEYS}"), &[])), NO_GAIN);
    let loader = format!("10 LOAD \"\" CODE: LET big=USR 32768\n{WAIT_FOR_KEYS}");
    assert_eq!(verdict_on(tape(&loader, &[(32768, TEST_FOR_128K)])), NO_GAIN);
}

#[test]
fn banks_are_filled_from_the_tape_loader_only_if_the_rom_is_told_of_the_paging() {
    // 128 BASIC pages from its own copy of the port, at 23388, after every statement.
    for (paging, machine) in [("POKE 23388,17: OUT 32765,17", ON_128K), ("OUT 32765,17", IN_USR_0)]
    {
        let loader = format!("10 {paging}: LOAD \"\" CODE\n{WAIT_FOR_KEYS}");
        assert_eq!(
            verdict_on(tape(&loader, &[(49152, &[7; 3000])])),
            upgrade(machine, Gain::Memory)
        );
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
fn the_second_screen_counts_only_if_the_program_has_drawn_on_it() {
    // DI; LD BC,0x7FFD; LD A,0x1F; OUT (C),A; LD A,colour; LD (0xD800),A; again: JR again
    let showing = |colour| {
        let code =
            [0xF3, 1, 0xFD, 0x7F, 0x3E, 0x1F, 0xED, 0x79, 0x3E, colour, 0x32, 0, 0xD8, 0x18, 0xFE];
        verdict_on(running(&code))
    };
    assert_eq!(showing(0x10), upgrade(ON_128K, Gain::SecondScreen));
    assert_eq!(showing(0x00), FAILS_ON_128K);
}

#[test]
fn a_key_scan_that_pages_by_accident_gets_a_48k() {
    // DI; again: LD A,127; OUT (253),A; IN A,(254); JR again
    let scan = [0xF3, 0x3E, 0x7F, 0xD3, 0xFD, 0xDB, 0xFE, 0x18, 0xF8];
    assert_eq!(verdict_on(running(&scan)), FAILS_ON_128K);
}

#[test]
fn a_bank_that_a_wild_stack_has_filled_is_no_gain() {
    // DI; LD BC,0x7FFD; LD A,0x13; OUT (C),A; LD DE,0x5AA5
    // again: LD SP,0; LD B,0; push: PUSH DE; DJNZ push; INC DE; JR again
    let code = [
        0xF3, 0x01, 0xFD, 0x7F, 0x3E, 0x13, 0xED, 0x79, 0x11, 0xA5, 0x5A, 0x31, 0, 0, 0x06, 0,
        0xD5, 0x10, 0xFD, 0x13, 0x18, 0xF5,
    ];
    assert_eq!(verdict_on(running(&code)).machine, ON_48K);
}

#[test]
fn a_crash_that_fills_a_bank_and_falls_back_into_basic_is_no_gain() {
    // DI; LD BC,0x7FFD; LD A,0x13; OUT (C),A; LD HL,0; LD DE,0xC000; LD B,0x10; LDIR; LD BC,0x7FFD; LD A,0x10; OUT (C),A; EI; RET
    let fill = [
        0xF3, 0x01, 0xFD, 0x7F, 0x3E, 0x13, 0xED, 0x79, 0x21, 0, 0, 0x11, 0, 0xC0, 0x06, 0x10,
        0xED, 0xB0, 0x01, 0xFD, 0x7F, 0x3E, 0x10, 0xED, 0x79, 0xFB, 0xC9,
    ];
    // The byte at 23296 is 0 unless 128 BASIC has put its paging routines there.
    let loader = format!(
        "10 LOAD \"\" CODE: IF PEEK 23296 THEN PRINT USR 32768: STOP\n20 LOAD \"\" CODE\n{WAIT_FOR_KEYS}"
    );
    assert_eq!(verdict_on(tape(&loader, &[(32768, &fill), (40000, &[1; 999])])), NO_GAIN);
}

#[test]
fn a_program_that_computes_in_silence_is_not_said_to_need_a_128k() {
    // DI; LD HL,0x9000; again: INC (HL); JR NZ,again; INC L; JR again
    let code = [0xF3, 0x21, 0x00, 0x90, 0x34, 0x20, 0xFD, 0x2C, 0x18, 0xFA];
    assert_eq!(verdict_on(running(&code)), NO_GAIN);
    // This ends after about 17 seconds in 48 BASIC, and after more than 20 in 128 BASIC.
    assert_eq!(verdict_on(tape("10 FOR i=1 TO 3900: NEXT i", &[])), NO_GAIN);
}

#[test]
fn a_program_that_hangs_on_one_machine_gets_the_other() {
    // DI; again: JR again
    let hang: (u16, &[u8]) = (33000, &[0xF3, 0x18, 0xFE]);
    for (condition, expected) in [("NOT USR 32768", FAILS_ON_48K), ("USR 32768", FAILS_ON_128K)] {
        let loader = format!(
            "10 LOAD \"\" CODE: LOAD \"\" CODE: IF {condition} THEN PRINT USR 33000\n{WAIT_FOR_KEYS}"
        );
        assert_eq!(verdict_on(tape(&loader, &[(32768, TEST_FOR_128K), hang])), expected);
    }
}

#[test]
fn a_program_that_runs_nowhere_gets_the_machine_where_it_got_furthest() {
    let second_file: (u16, &[u8]) = (40000, &[1; 500]);
    for (condition, machine) in [("USR 32768", ON_128K), ("NOT USR 32768", ON_48K)] {
        let loader =
            format!("10 LOAD \"\" CODE: IF {condition} THEN LOAD \"\" CODE\n20 RANDOMIZE USR 0");
        let verdict = verdict_on(tape(&loader, &[(32768, TEST_FOR_128K), second_file]));
        assert_eq!(verdict, Verdict { machine, reason: Reason::GotFurthest });
    }
}

#[test]
fn a_program_that_overwrites_the_printer_buffer_gets_usr_0_mode_or_a_48k() {
    // The 128K's ROM keeps its paging routines there.
    let buffer: (u16, &[u8]) = (23296, &[0xC7; 256]);
    let loader = "10 LOAD \"\" CODE: LOAD \"\" CODE: RANDOMIZE USR 32768";
    assert_eq!(verdict_on(tape(loader, &[buffer, (32768, TUNE)])), upgrade(IN_USR_0, Gain::Sound));
    let loader = format!("10 LOAD \"\" CODE\n{WAIT_FOR_KEYS}");
    assert_eq!(verdict_on(tape(&loader, &[buffer])), NO_GAIN);
}

#[test]
fn music_is_no_gain_if_every_128k_then_crashes() {
    let loader = format!(
        "10 LOAD \"\" CODE: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15: PAUSE 50\n\
         20 IF USR 32768 THEN RANDOMIZE USR 0\n{WAIT_FOR_KEYS}"
    );
    assert_eq!(verdict_on(tape(&loader, &[(32768, TEST_FOR_128K)])), FAILS_ON_128K);
}

#[test]
fn a_program_that_turns_a_48k_away_gets_a_128k() {
    for refusal in ["STOP", "RANDOMIZE USR 0", "PRINT \"128K only\": GO TO 90"] {
        let loader = format!("10 LOAD \"\" CODE: IF NOT USR 32768 THEN {refusal}\n{WAIT_FOR_KEYS}");
        let tape = tape(&loader, &[(32768, TEST_FOR_128K)]);
        assert_eq!(verdict_on(tape), FAILS_ON_48K, "{refusal}");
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

/// The command that opens `tape` with an extra bit on the end of each block, so that none can be trapped.
fn untrappable(tape: Tape) -> Command {
    let block = |block: &Block| {
        let data = block.data().unwrap();
        let bytes = [&data.bytes[..], &[0]].concat();
        Block::sound(Wave::Data(Data { bytes, unused_bits: 7, timing: data.timing }), 1000)
    };
    Command::OpenTape(Arc::new(Tape::new(tape.blocks().iter().map(block).collect())))
}

#[test]
fn a_program_that_blanks_the_screen_to_load_its_next_part_is_alive() {
    let loader = format!(
        "10 LOAD \"\" CODE: PRINT \"Press any key\": PAUSE 0: BORDER 0: PAPER 0: INK 0: CLS: LOAD \"\" CODE\n{WAIT_FOR_KEYS}"
    );
    let part = [0x55; 4000];
    assert_eq!(choose(untrappable(tape(&loader, &[(32768, &part), (32768, &part)]))).0, NO_GAIN);
}

#[test]
fn a_long_load_from_pulses_is_given_only_a_machine_that_was_tried() {
    let long = [TUNE, &[0x55; 2000]].concat();
    let playing = "RANDOMIZE USR 32768";
    for (ending, expected) in [
        ("GO TO 90", (NO_GAIN, 2)),
        (playing, (upgrade(ON_128K, Gain::Sound), 1)),
        // This byte of the 48K's ROM differs in the 128K's 48 BASIC.
        ("IF PEEK 75=191 THEN RANDOMIZE USR 0", (FAILS_ON_48K, 2)),
    ] {
        let loader = format!("10 LOAD \"\" CODE: {ending}\n{WAIT_FOR_KEYS}");
        assert_eq!(choose(untrappable(tape(&loader, &[(32768, &long)]))), expected, "{ending}");
    }
}
