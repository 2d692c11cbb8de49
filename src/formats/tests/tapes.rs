use proptest::prelude::*;

use super::*;
use crate::hardware::tape::{Block, Flow, Note, Run, Sound, Start, Symbol, Symbols, Wave};
use crate::testing::tapes::{self, waveform};
use crate::testing::{seeded, tetris_tape};

const TONE: &[u8] = &[0x12, 100, 0, 2, 0];

/// The length of each block of bytes, and how many warnings there were.
fn lengths(bytes: &[u8]) -> (Vec<usize>, usize) {
    let Parsed { value, warnings } = tape_in(bytes);
    (value.decoded_blocks(1 << 20).map(|decoded| decoded.bytes.len()).collect(), warnings.len())
}

fn pzx(blocks: &[(&str, &[u16])]) -> Vec<u8> {
    let block = |(tag, words): &(&str, &[u16])| {
        let body: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        [tag.as_bytes(), &(body.len() as u32).to_le_bytes(), &body].concat()
    };
    [("PZXT", &[1u16][..])].iter().chain(blocks).flat_map(block).collect()
}

#[test]
fn empty_blocks_are_passed_over() {
    assert_eq!(lengths(&[&[0, 0], TETRIS, &[0, 0]].concat()), (vec![19, 1712], 0));
    let with_empty = [&tape_as(&tetris_tape(), Format::Tzx), &[0x10, 0xE8, 3, 0, 0][..]].concat();
    assert_eq!(lengths(&with_empty), (vec![19, 1712], 0));
}

#[test]
fn a_damaged_end_keeps_the_rest_and_warns() {
    for whole in [TETRIS, &tape_as(&tetris_tape(), Format::Tzx)] {
        assert_eq!(lengths(&[whole, &[0x1A]].concat()), (vec![19, 1712], 1));
        assert_eq!(lengths(&whole[..whole.len() - 3]), (vec![19, 1709], 1));
    }
    let whole = tape_as(&tetris_tape(), Format::Pzx);
    assert_eq!(lengths(&whole[..whole.len() - 100]), (vec![19], 1));
}

#[test]
fn a_header_may_have_more_bytes_than_the_rom_reads() {
    let file = [&[29, 0], &TETRIS[2..21], &[0x55; 10], &TETRIS[21..]].concat();
    assert_eq!(Program::on_tape(&tape_in(&file).value), Program::on_tape(&tetris_tape()));
    // A screen that was saved with flag 0 is data, although its first 19 bytes have good parity.
    assert_eq!(crate::hardware::tape::Header::in_block(&[0; 6914]), None);
}

#[test]
fn a_later_version_of_tzx_plays_with_a_warning() {
    let Parsed { value, warnings } = tape_in(&[b"ZXTape!\x1A\x02\x00", TONE].concat());
    assert_eq!((waveform(&value), warnings.len()), (vec![-100, 100, -3500], 1));
}

#[test]
fn a_tape_needs_no_header() {
    assert_eq!(lengths(&TETRIS[21..]), (vec![1712], 0));
}

#[test]
fn a_tape_with_no_whole_block_is_refused() {
    let page = format!("<!DOCTYPE html><html>{}</html>", "<p>Not found</p>".repeat(2000));
    for (bytes, cause) in [
        (page.as_bytes(), "web page"),
        (&[0; 7000], "no whole block"),
        (&TETRIS[..10], "no whole block"),
        (b"Side A, loads well\n", "plain text"),
        (&tzx(&[]), "no blocks"),
        (
            &tzx(&[b"\x30\x02hi", &[0x11; 19]]),
            "block 2 (turbo data) is cut short: 0 of 1118481 bytes",
        ),
        (&tzx(&[&[0x19, 0xFF, 0xFF, 0xFF, 0xFF, 0]]), "block 1 (generalised data) is cut short"),
        (b"ZXTape!\x1A\x02\x00\x22", "TZX version 2"),
        (&pzx(&[]), "no blocks"),
        (&pzx(&[("DATA", &[0xFFFF, 0x7FFF, 0, 0])]), "block 1 (DATA) is cut short"),
    ] {
        let message = refusal("a.tap", bytes);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn too_many_blocks_are_refused() {
    for bytes in [[TETRIS, &[1, 0, 0xFF].repeat(65_535)].concat(), tzx(&[&[0x22; 65_536]])] {
        assert!(refusal("a.tap", &bytes).contains("more than 65535 blocks"));
    }
}

#[test]
fn alphabets_that_would_fill_memory_are_refused() {
    let block = [&[0x19, 15, 1, 0, 0][..], &[0; 8], &[1, 0, 0, 0, 0, 0], &[0; 257]].concat();
    assert_eq!(tape_in(&tzx(&[&block])).warnings, []);
    assert!(refusal("", &tzx(&[&block.repeat(5000)])).contains("32 MiB"));
}

#[test]
fn a_block_that_cannot_be_played_is_named_and_keeps_the_jumps_right() {
    let file = tzx(&[&[0x23, 3, 0], &[0x4C, 1, 0, 0, 0, 9], &[0x12, 7, 0, 1, 0], TONE]);
    let Parsed { value, warnings } = tape_in(&file);
    assert_eq!(waveform(&value), [-100, 100, -3500]);
    assert_eq!(texts(&warnings), ["block 2 (unknown kind 0x4C) cannot be played"]);
}

#[test]
fn joined_files_old_blocks_and_careless_lengths_are_taken_in_their_stride() {
    let archive = |length| [0x32, length, 0, 1, 0, 2, b'H', b'i'];
    let file = tzx(&[TONE, &tzx(&[]), &[0x34; 9], &archive(4), &archive(6), TONE]);
    let Parsed { value, warnings } = tape_in(&file);
    assert_eq!((waveform(&value), warnings), (vec![-100, 100, -100, 100, -3500], vec![]));
    assert_eq!(value.blocks()[4], Block::Note(Note::Archive(vec![(0, "Hi".into())])));
}

#[test]
fn a_zero_pause_block_is_a_stop() {
    assert_eq!(tape_in(&tzx(&[&[0x20, 0, 0]])).value.blocks(), [Block::Flow(Flow::Stop)]);
}

#[test]
fn pzx_pulses_have_counts_long_lengths_and_levels() {
    let file = pzx(&[
        ("PULS", &[0, 0x8003, 50, 0x8000, 0x9000, 0x8001, 0x8002, 1]),
        ("mine", &[1, 2, 3]),
        ("PAUS", &[700, 0]),
        // Three bits as a direct recording, with a tail.
        ("DATA", &[3, 0, 9, 0x0202, 79, 0, 0, 79, 0b1100_0000]),
    ]);
    assert_eq!(
        waveform(&tape_in(&file).value),
        [50, -50, 50, -0x9000, 0x2_0001, -700, 158, -88, 3500]
    );
}

#[test]
fn a_rom_block_in_pzx_is_known_for_one() {
    let file = pzx(&[
        ("PULS", &[0x8000 + 3223, 2168, 667, 735]),
        ("DATA", &[16, 0x8000, 945, 0x0202, 855, 855, 1710, 1710, 0x12FF]),
    ]);
    let tape = tape_in(&file).value;
    assert!(
        matches!(tape.blocks(), [block] if block.data().is_some_and(|data| data.is_standard()))
    );
}

#[test]
fn tap_says_what_it_cannot_keep() {
    let turbo = [0x11, 0, 4, 0, 1, 0, 1, 0, 1, 0, 2, 99, 0, 8, 0, 0, 2, 0, 0, 7, 7];
    let (file, warnings) = tap::write(&tape_in(&tzx(&[TONE, &turbo])).value).unwrap();
    assert_eq!((file, warnings.len()), (vec![2, 0, 7, 7], 2));
    assert!(tap::write(&tape_in(&tzx(&[TONE])).value).is_err());
}

#[test]
fn a_tape_that_is_endless_or_too_long_is_not_played_out() {
    let endless = tzx(&[TONE, &[0x23, 0xFF, 0xFF]]);
    let long = tzx(&[&[0x24, 0xFF, 0xFF], &[0x12, 0xFF, 0xFF, 0xFF, 0xFF], &[0x25]]);
    let dense = tzx(&[&[0x24, 0xFF, 0xFF], &[0x12, 1, 0, 0xFF, 0xFF], &[0x25]]);
    for (file, cause) in [(endless, "never ends"), (long, "over 4 hours"), (dense, "pulses")] {
        let media = open("", &file).unwrap().value.media;
        assert_eq!(written(&media, Format::Tzx).unwrap(), file);
        for format in [Format::Wav, Format::Csw, Format::Pzx] {
            assert!(written(&media, format).unwrap_err().to_string().contains(cause));
        }
    }
}

#[test]
fn no_tzx_is_written_that_could_not_be_read() {
    // Ten minutes high, which TZX can hold only as two blocks for every 65,535 T-states.
    let media = open("", &pzx(&[("PAUS", &[0xFFFF, 0xFFFF])])).unwrap().value.media;
    assert!(written(&media, Format::Tzx).unwrap_err().to_string().contains("65535 blocks"));
}

/// Generates blocks that only PZX can hold.
fn pzx_sound() -> impl Strategy<Value = Block> {
    let length = prop_oneof![Just(0u32), 1u32..3000, 60_000u32..9_000_000];
    let runs = prop::collection::vec((length.clone(), 1u16..4), 1..5);
    let symbol = prop::collection::vec(0u16..3, 0..4)
        .prop_map(|pulses| Symbol { start: Start::Edge, pulses });
    let wave = prop_oneof![
        length.prop_map(Wave::Rest),
        runs.prop_map(|runs| Wave::Runs(
            runs.into_iter().map(|(t_states, count)| Run { t_states, count }).collect()
        )),
        (prop::collection::vec(symbol, 2), any::<u8>()).prop_map(|(alphabet, byte)| {
            Wave::Symbols(Symbols { alphabet, count: 7, packed: vec![byte], ..Symbols::default() })
        }),
    ];
    (any::<bool>(), wave, 0u16..3).prop_map(|(high, wave, tail)| {
        let tail = if matches!(wave, Wave::Symbols(_)) { tail } else { 0 };
        Block::Sound(Sound { start: Some(high), wave, tail, pause_ms: 0 })
    })
}

/// Adds a final block, so that every format ends the tape in the same way.
fn ended(mut blocks: Vec<Block>) -> Tape {
    blocks.push(Block::starting_at(true, Wave::Runs(vec![Run { t_states: 500, count: 1 }])));
    blocks.push(Block::sound(Wave::Rest(0), 200));
    Tape::new(blocks)
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn tap_round_trips(blocks in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..300), 1..6)) {
        let tape = Tape::standard(blocks);
        prop_assert_eq!(tap::read(&tape_as(&tape, Format::Tap)).unwrap().value, tape);
    }

    #[test]
    fn tzx_round_trips_block_for_block(blocks in tapes::blocks()) {
        let tape = Tape::new(blocks);
        prop_assert_eq!(tape_in(&tape_as(&tape, Format::Tzx)).value, tape);
    }

    #[test]
    fn pzx_keeps_the_waveform_of_any_tape(blocks in tapes::blocks()) {
        let tape = ended([blocks, vec![Block::Note(Note::GroupEnd); 2]].concat());
        prop_assert_eq!(waveform(&tape_in(&tape_as(&tape, Format::Pzx)).value), waveform(&tape));
    }

    #[test]
    fn tzx_keeps_the_waveform_of_any_pzx(blocks in prop::collection::vec(pzx_sound(), 1..5)) {
        let tape = ended(blocks);
        prop_assert_eq!(waveform(&tape_in(&tape_as(&tape, Format::Tzx)).value), waveform(&tape));
    }

    #[test]
    fn whatever_follows_a_tape_its_blocks_are_kept(junk: Vec<u8>) {
        prop_assert!(tape_as(&tape_in(&[TETRIS, &junk].concat()).value, Format::Tap).starts_with(TETRIS));
    }
}
