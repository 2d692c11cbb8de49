//! Playing, against the rules of the TZX specification.

use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::testing::{seeded, tapes};

fn tone(t_states: u32, count: u16) -> Block {
    Block::sound(Wave::Runs(vec![Run { t_states, count }]), 0)
}

fn pause(milliseconds: u16) -> Block {
    Block::sound(Wave::Rest(0), milliseconds)
}

fn bare(bytes: &[u8]) -> Block {
    Block::sound(Wave::Data(Data::standard(bytes.to_vec())), 0)
}

/// Each level's length, negative if it is low.
fn wave(blocks: &[Block]) -> Vec<i64> {
    tapes::waveform(&Tape::new(blocks.to_vec()))
}

fn playing(blocks: Vec<Block>) -> Deck {
    let mut deck = Deck::with_tape(Arc::new(Tape::new(blocks)));
    deck.set_motor(true);
    deck
}

#[test]
fn a_standard_block_has_the_roms_timings() {
    let lengths = |flag| -> Vec<u64> {
        Tape::standard([vec![flag]]).pulses().map(|pulse| pulse.t_states).collect()
    };
    let mut expected = vec![2168; 3223];
    expected.extend([667, 735, 1710, 1710, 855, 855, 1710, 1710]);
    expected.extend([855; 10]);
    expected.extend([3_500, 3_496_500]);
    assert_eq!(lengths(0xA0), expected);
    assert_eq!(lengths(0x7F).iter().filter(|&&length| length == 2168).count(), 8063);
}

#[test]
fn the_end_of_the_tape_closes_the_last_pulse_and_blocks_with_no_pause_run_together() {
    assert_eq!(wave(&[tone(100, 1), tone(200, 2)]), [-100, 200, -200, 3500]);
    let joined = wave(&[bare(&[0xFF]), bare(&[0xFF])]);
    assert_eq!(joined[3223 + 17..][..2], [-1710, 2168]);
    assert_eq!(joined[joined.len() - 2..], [1710, -3500]);
}

#[test]
fn a_pause_finishes_the_last_pulse_and_ends_low() {
    assert_eq!(wave(&[tone(100, 1), pause(10), tone(100, 2)])[..4], [-100, 3500, -31_600, 100]);
    assert_eq!(wave(&[tone(100, 2), pause(10), tone(100, 2)])[..4], [-100, 100, -35_100, 100]);
}

#[test]
fn only_a_set_level_changes_the_level_between_blocks() {
    let between = |block| wave(&[tone(100, 1), block, tone(200, 2)]);
    assert_eq!(between(Block::starting_at(false, Wave::Rest(0))), [-300, 200, -3500]);
    for block in [
        Block::starting_at(true, Wave::Rest(0)),
        Block::Flow(Flow::StopIf48K),
        Block::Note(Note::Text("side A".into())),
        pause(0),
    ] {
        assert_eq!(between(block), [-100, 200, -200, 3500]);
    }
}

#[test]
fn a_symbol_says_how_it_starts() {
    let starts = [Start::Edge, Start::NoEdge, Start::At { high: false }, Start::At { high: true }];
    let alphabet = starts.map(|start| Symbol { start, pulses: vec![10] }).into();
    let lead_alphabet = vec![Symbol { start: Start::Edge, pulses: vec![1, 2] }];
    // Symbols 0, 1, 2, 2, 3 and 0.
    let packed = vec![0b00_01_10_10, 0b1100_0000];
    let symbols = Symbols { lead_alphabet, lead: vec![(0, 2)], alphabet, count: 6, packed };
    assert_eq!(
        wave(&[Block::sound(Wave::Symbols(symbols), 0)]),
        [-1, 2, -1, 2, -40, 10, -10, 3500]
    );
}

#[test]
fn a_direct_recording_has_no_edge_at_its_end() {
    let samples = Samples { t_states: 10, bytes: vec![0b1100_1111], unused_bits: 2 };
    assert_eq!(
        wave(&[Block::sound(Wave::Samples(samples), 0), tone(5, 2)]),
        [20, -20, 25, -5, 3500]
    );
}

#[test]
fn a_recording_does_not_drift() {
    let mut recording = PulseLengths::new(44_100.try_into().unwrap());
    (0..4410).for_each(|_| recording.push(10));
    let tape = Tape::new(vec![Block::sound(Wave::PulseLengths(recording), 0)]);
    assert_eq!(tape.pulses().take(4410).map(|pulse| pulse.t_states).sum::<u64>(), 3_500_000);
}

#[test]
fn loops_jumps_and_calls_are_followed() {
    let flow = Block::Flow;
    let blocks = [
        flow(Flow::Call(vec![6, 8, 6])),
        flow(Flow::LoopStart(3)),
        tone(1, 1),
        flow(Flow::LoopEnd),
        flow(Flow::Select(vec![(2, "level 2".into())])),
        flow(Flow::Jump(5)),
        tone(2, 1),
        flow(Flow::Return),
        tone(3, 1),
        flow(Flow::Return),
        tone(4, 1),
    ];
    assert_eq!(wave(&blocks), [-2, 3, -2, 1, -1, 1, -4, 3500]);
    assert_eq!(Tape::new(blocks.into()).played_extent().unwrap().t_states, 14);
}

#[test]
fn a_stop_block_closes_the_last_pulse_and_stops_the_motor() {
    for stop in [Flow::Stop, Flow::StopIf48K] {
        let (mut deck, mut edges) =
            (playing(vec![tone(100, 1), Block::Flow(stop), tone(9, 9)]), vec![]);
        deck.advance(1_000_000, |time, high| edges.push((time, high)));
        assert_eq!(edges, [(100, true), (3600, false)]);
        assert!(!deck.is_playing() && !deck.is_spent() && deck.stops_met() == 1);
    }
}

#[test]
fn a_tape_that_goes_round_in_silence_ends() {
    let nothing = Symbol { start: Start::Edge, pulses: vec![] };
    let billions =
        Symbols { alphabet: vec![nothing], count: u32::MAX as usize, ..Symbols::default() };
    for blocks in [
        vec![Block::Flow(Flow::Jump(0))],
        vec![tone(0, 65_535), Block::Flow(Flow::Jump(-1))],
        vec![tone(1, 1), Block::sound(Wave::Symbols(billions), 0), Block::Flow(Flow::Jump(-2))],
        vec![Block::Flow(Flow::Call(vec![0]))],
    ] {
        let mut deck = playing(blocks);
        deck.advance(69_888, |_, _| {});
        assert!(deck.is_at_end());
    }
}

#[test]
fn a_tape_that_goes_round_aloud_plays_for_ever_and_says_so() {
    let blocks = vec![tone(1000, 2), Block::Flow(Flow::Jump(-1))];
    assert_eq!(Tape::new(blocks.clone()).played_extent(), None);
    let (mut deck, mut edges) = (playing(blocks), 0);
    deck.advance(4_000_000_000, |_, _| edges += 1);
    assert_eq!((edges, deck.headers_to_come().count()), (4_000_000, 0));
}

#[test]
fn a_search_gives_up_on_a_long_silence_that_goes_round() {
    let silence = Samples { t_states: 1, bytes: vec![0; 1 << 22], unused_bits: 0 };
    let tape =
        Tape::new(vec![Block::sound(Wave::Samples(silence), 0), Block::Flow(Flow::Jump(-1))]);
    let mut decoded_blocks = tape.decoded_blocks(1 << 20);
    assert!(decoded_blocks.next().is_none() && decoded_blocks.was_cut_short());
}

#[test]
fn only_a_block_that_the_rom_can_read_is_cued_for_it() {
    let with = |change: fn(&mut Timing)| {
        let mut data = Data::standard(vec![0xFF, 1, 2]);
        change(&mut data.timing);
        let notes = Block::Note(Note::Archive(vec![(0, "title".into())]));
        playing(vec![notes, pause(500), Block::Flow(Flow::Stop), Block::sound(Wave::Data(data), 0)])
            .cued_for_rom()
            .is_some()
    };
    assert!(with(|_| {}) && with(|timing| timing.bits = [870, 1690]));
    assert!(!with(|timing| timing.bits = [400, 800]) && !with(|timing| timing.lead_in = None));
    assert!(playing(vec![tone(2168, 9), bare(&[0xFF])]).cued_for_rom().is_none());
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn edges_do_not_depend_on_how_time_is_sliced(blocks in tapes::blocks(), slice in 50u32..20_000) {
        let length = 200 * slice;
        let (mut whole, mut at_once) = (playing(blocks.clone()), Vec::new());
        whole.advance(length, |time, high| at_once.push((time, high)));

        let (mut deck, mut sliced) = (playing(blocks), Vec::new());
        for start in (0..length).step_by(slice as usize) {
            deck.advance(slice, |time, high| sliced.push((start + time, high)));
        }
        prop_assert_eq!((sliced, deck), (at_once, whole));
    }

    #[test]
    fn a_bookmark_leads_back_to_the_same_future(blocks in tapes::blocks(), time in 0u32..300_000) {
        let mut deck = playing(blocks.clone());
        deck.advance(time, |_, _| {});
        let mut found = playing(blocks);
        found.wind_to(deck.bookmark());
        let futures = [deck, found].map(|mut deck| {
            let mut edges = vec![(0, deck.level())];
            deck.set_motor(true);
            deck.advance(1_000_000, |time, high| edges.push((time, high)));
            edges
        });
        prop_assert_eq!(&futures[0], &futures[1]);
    }

    #[test]
    fn the_extent_is_the_time_that_it_plays(blocks in tapes::blocks()) {
        // No jump gets past both pauses, so no closing pulse is added.
        let tape = Tape::new([blocks, vec![pause(2); 2]].concat());
        let played: u64 = tape.pulses().map(|pulse| pulse.t_states).sum();
        prop_assert_eq!(tape.played_extent().unwrap().t_states, played);
    }

    #[test]
    fn skipping_bytes_ends_where_playing_them_does(bytes in prop::collection::vec(any::<u8>(), 1..9), count in 0usize..9) {
        let (mut skipped, count) = (playing(vec![Block::standard(bytes.clone())]), count.min(bytes.len()));
        let mut played = skipped.clone();
        let ones: u32 = bytes[..count].iter().map(|byte| byte.count_ones()).sum();
        let pilot = if bytes[0] < 128 { 8063 } else { 3223 };
        played.advance(pilot * 2168 + 667 + 735 + 1710 * (8 * count as u32 + ones), |_, _| {});
        skipped.skip_bytes(count);
        prop_assert_eq!((skipped.bookmark(), skipped.signal()), (played.bookmark(), played.signal()));
    }

    #[test]
    fn bytes_are_heard_in_bare_pulses_that_are_fast_slow_or_lopsided(
        blocks in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..30), 1..4),
        percent in 92u64..109,
        lean in -150i64..150,
        pause_ms in prop::sample::select(vec![0, 1000]),
    ) {
        let data = |bytes: &Vec<u8>| Block::sound(Wave::Data(Data::standard(bytes.clone())), pause_ms);
        let bent = |length: i64| Run { t_states: ((length + lean).unsigned_abs() * percent / 100) as u32, count: 1 };
        let mut runs: Vec<Run> = wave(&blocks.iter().map(data).collect::<Vec<_>>()).into_iter().map(bent).collect();
        runs.pop();
        let tape = Tape::new(vec![Block::sound(Wave::Runs(runs), 0)]);
        let heard: Vec<Vec<u8>> = tape.decoded_blocks(1 << 20).map(|decoded| decoded.bytes.into_owned()).collect();
        prop_assert_eq!(heard, blocks);
    }
}
