//! TZX tapes, loaders of their own, and the deck's buttons.

use crate::media::tapes::{LOAD_CODE_AND_CALL, WAYS, code, ld_bytes_in_ram, starting};
use crate::support::{Folder, TETRIS, block, saved};

const STOP: &[u8] = &[0x20, 0, 0];

fn tzx(blocks: &[&[u8]]) -> Vec<u8> {
    [b"ZXTape!\x1A\x01\x14", &blocks.concat()[..]].concat()
}

/// The blocks of a TAP file, as standard TZX blocks.
fn standard(mut tap: &[u8], pause_ms: u16) -> Vec<u8> {
    let mut blocks = Vec::new();
    while let [low, high, ..] = *tap {
        let (block, rest) = tap.split_at(2 + usize::from(u16::from_le_bytes([low, high])));
        blocks.extend([&[0x10], &pause_ms.to_le_bytes()[..], block].concat());
        tap = rest;
    }
    blocks
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn load(tape: &[u8], arguments: &[&str], steps: &str) -> String {
    Folder::with("a.tzx", tape)
        .headless(&[&["a.tzx", "-m", "48"], arguments].concat(), steps)
        .quiet()
}

/// BASIC and code that load two bytes at twice the ROM's speed, and print them as a number.
fn turbo_loader() -> Vec<u8> {
    let mut loader = ld_bytes_in_ram();
    // The delay before each edge is sought, and the count that tells a one from a zero.
    (loader[0x5E8 - 0x556], loader[0x5CF - 0x556]) = (0x05, 0xBF);
    let routine = [221, 33, 64, 156, 17, 2, 0, 62, 255, 55, 205, 0x56, 0x95, 237, 75, 64, 156, 201];
    let line = [b"\xEF\"\"\xAF:", LOAD_CODE_AND_CALL].concat();
    standard(&[starting(&line), code(0x9556, &loader), code(32768, &routine)].concat(), 1000)
}

#[test]
fn a_turbo_block_loads_in_each_of_the_ways_that_tzx_can_write_it() {
    let bytes = &block(0xFF, &[57, 48])[2..];
    let data = [&[8, 0, 0, 4, 0, 0], bytes].concat();
    let turbo = [&[0x11], &words(&[1900, 500, 500, 430, 860, 3500])[..], &data].concat();
    let in_parts = [
        &[0x24, 7, 0, 0x12][..],
        &words(&[1900, 500]),
        &[0x25, 0x13, 2],
        &words(&[500, 500]),
        &[0x14],
        &words(&[430, 860]),
        &data,
    ]
    .concat();
    let symbol = |pulse| [&[0], &words(&[pulse, pulse])[..]].concat();
    let body = [
        &[0, 0, 2, 0, 0, 0, 2, 2, 32, 0, 0, 0, 2, 2][..],
        &symbol(1900),
        &symbol(500),
        &[0],
        &words(&[1750]),
        &[1, 1, 0],
        &symbol(430),
        &symbol(860),
        bytes,
    ]
    .concat();
    let generalised = [&[0x19, body.len() as u8, 0, 0, 0], &body[..]].concat();
    let called = [&[0x26, 1, 0, 2, 0, 0x23, 3, 0], &turbo[..], &[0x27]].concat();
    for form in [turbo, in_parts, generalised, called] {
        for way in WAYS {
            load(&tzx(&[&turbo_loader(), &form]), way, "wait-for-end; expect 12345");
        }
    }
}

#[test]
fn notes_are_passed_over_and_the_last_block_needs_no_pause() {
    let notes = b"\x30\x02hi\x32\x05\0\x01\0\x02hi\x21\x01g\x22\x33\x01\0\x01\0";
    let tape = tzx(&[notes, &standard(TETRIS, 0)]);
    load(&tape, &[], "expect 0 OK");
    for way in WAYS {
        load(&tape, way, "wait-for-end; expect 0 OK");
    }
}

#[test]
fn a_multiload_waits_for_each_part_with_or_without_stop_blocks_and_pauses() {
    let level = b"\xEF\"\"\xAF:\xF5\xBE\xB0\"40000\":\xF2\xC3\xA7:";
    let first = [starting(&level.repeat(3)), code(40000, &[111])].concat();
    for (between, pause_ms) in [(STOP, 1000), (STOP, 0), (&[], 1000), (&[], 0)] {
        let [first, second, third] = [&first, &code(40000, &[122]), &code(40000, &[133])]
            .map(|part| standard(part, pause_ms));
        let tape = tzx(&[&first, between, &second, between, &third]);
        let steps = "wait-for-end; expect 111; wait 60s; press a; wait-for-end; expect 122; peek 40000; press a; wait-for 133";
        for way in WAYS {
            assert_eq!(load(&tape, way, steps), "122\n");
        }
    }
}

#[test]
fn a_named_file_is_found_past_a_long_one_in_the_tapes_own_time() {
    let tape = tzx(&[&standard(&[&code(40000, &[0x55; 6000]), TETRIS].concat(), 1000)]);
    // tzxlist gives 62.4 s.
    let steps = "type LOAD \"tetris\"; wait-for 0 OK; type RUN 30; wait-for Score";
    load(&tape, &["--no-auto-load", "--no-fastload", "--timeout", "64"], steps);
}

#[test]
fn merge_keeps_the_lines_that_are_there() {
    for way in WAYS {
        let steps = "type 1 PRINT \"mine\": STOP; type MERGE \"\"; wait-for 0 OK; type RUN; wait-for mine; type RUN 30; wait-for Score";
        load(TETRIS, &[way, &["--no-auto-load"]].concat(), steps);
    }
}

#[test]
fn the_buttons_stop_play_and_wind_the_tape() {
    let tape = [code(40000, &[1]), code(40000, &[2]), code(40000, &[3])].concat();
    let next = "type CLS: LOAD \"\" CODE; wait-for 0 OK; peek 40000";
    for way in WAYS {
        let steps =
            format!("tape block 5; {next}; tape block 3; {next}; tape rewind; {next}; {next}");
        assert_eq!(load(&tape, &[way, &["--no-auto-load"]].concat(), &steps), "3\n2\n1\n2\n");
    }
    let steps = "wait 2s; tape stop; wait 60s; text; tape play; wait-for 0 OK";
    assert_eq!(load(TETRIS, &["--no-fastload"], steps).trim(), "");
    // The first file plays to nobody.
    assert_eq!(load(&tape, &["--no-auto-load"], &format!("tape play; wait 9s; {next}")), "2\n");
}

#[test]
fn wait_for_end_ends_at_a_stop_block_and_times_out_on_a_circle() {
    let second = [0x12, 0xAC, 0x0D, 0xE8, 0x03];
    let frames =
        |output: String| -> Vec<u32> { output.lines().map(|line| line.parse().unwrap()).collect() };
    let steps =
        "poke 23672 0; tape play; wait-for-end; peek 23672; tape play; wait-for-end; peek 23672";
    let times = frames(load(&tzx(&[&second, STOP, &second, &second]), &["--no-auto-load"], steps));
    assert!(
        (50..58).contains(&times[0]) && (100..108).contains(&(times[1] - times[0])),
        "{times:?}"
    );

    let folder = Folder::with("a.tzx", tzx(&[&second, &[0x23, 0xFF, 0xFF]]));
    let outcome =
        folder.headless(&["a.tzx", "--no-auto-load", "--timeout", "9"], "tape play; wait-for-end");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("waiting for the tape to end"));
    load(&tzx(&[&second, &[0x23, 0, 0]]), &["--no-auto-load"], "tape play; wait-for-end");
}

#[test]
fn a_step_that_needs_a_tape_or_a_block_says_that_there_is_none() {
    let folder = Folder::with("a.tap", saved(3, [40000, 0], &[1]));
    for step in ["tape play", "wait-for-end"] {
        assert!(folder.headless(&[], step).message(2).contains("no tape in the deck"));
    }
    assert!(
        folder
            .headless(&["tetris.tap"], "tape block 3")
            .message(2)
            .contains("last block is number 2")
    );
}

#[test]
fn wait_for_end_sits_out_a_loader_that_decrypts_for_twenty_seconds() {
    // DI; LD D,41; outer: LD BC,0; inner: DEC BC; LD A,B; OR C; JR NZ,inner; DEC D; JR NZ,outer; EI; RET
    let busy =
        [0xF3, 0x16, 41, 1, 0, 0, 0x0B, 0x78, 0xB1, 0x20, 0xFB, 0x15, 0x20, 0xF5, 0xFB, 0xC9];
    let line = [LOAD_CODE_AND_CALL, b":\xEF\"\"\xAF"].concat();
    let tape = [starting(&line), code(32768, &busy), code(40000, &[77])].concat();
    for way in WAYS {
        assert_eq!(load(&tzx(&[&standard(&tape, 1000)]), way, "wait-for-end; peek 40000"), "77\n");
    }
}
