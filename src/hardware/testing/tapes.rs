//! Tapes made at random from every kind of block.

use proptest::collection::vec;
use proptest::prelude::*;
use spectris_hardware::tape::*;

/// Each level's length, negative if it is low.
pub fn waveform(tape: &Tape) -> Vec<i64> {
    let mut levels: Vec<i64> = Vec::new();
    for pulse in tape.pulses() {
        let signed = pulse.t_states as i64 * if pulse.high { 1 } else { -1 };
        match levels.last_mut() {
            Some(last) if last.signum() == signed.signum() => *last += signed,
            _ => levels.push(signed),
        }
    }
    levels
}

fn alphabet(size: usize) -> impl Strategy<Value = Vec<Symbol>> {
    let starts =
        vec![Start::Edge, Start::NoEdge, Start::At { high: false }, Start::At { high: true }];
    let symbol = (prop::sample::select(starts), vec(1u16..2000, 0..4));
    vec(symbol.prop_map(|(start, pulses)| Symbol { start, pulses }), size)
}

fn symbols() -> impl Strategy<Value = Symbols> {
    let data = (1usize..7, 1usize..20).prop_flat_map(|(size, count)| {
        (
            alphabet(size),
            Just(count),
            vec(any::<u8>(), (count * Symbols::bits_for(size)).div_ceil(8)),
        )
    });
    (alphabet(2), vec((0u8..2, 0u16..5), 1..3), data).prop_map(
        |(lead_alphabet, lead, (alphabet, count, packed))| Symbols {
            lead_alphabet,
            lead,
            alphabet,
            count,
            packed,
        },
    )
}

fn wave() -> impl Strategy<Value = Wave> {
    let run = || (0u32..3000, 0u16..40).prop_map(|(t_states, count)| Run { t_states, count });
    let bytes = || vec(any::<u8>(), 0..6);
    let timing = (prop::option::of((run(), [1u16..999, 1..999])), [1u16..999, 1..1999]);
    prop_oneof![
        bytes().prop_map(|bytes| Wave::Data(Data::standard(bytes))),
        (timing, vec(any::<u8>(), 1..6), 0u8..8).prop_map(
            |((lead_in, bits), bytes, unused_bits)| {
                Wave::Data(Data { timing: Timing { lead_in, bits }, bytes, unused_bits })
            }
        ),
        (1u16..200, bytes(), 0u8..8).prop_map(|(t_states, bytes, unused_bits)| Wave::Samples(
            Samples { t_states, bytes, unused_bits }
        )),
        symbols().prop_map(Wave::Symbols),
        vec(1u32..400, 0..20).prop_map(|lengths| {
            let mut recording = PulseLengths::new(44_100.try_into().unwrap());
            lengths.into_iter().for_each(|samples| recording.push(samples));
            Wave::PulseLengths(recording)
        }),
    ]
}

fn block() -> impl Strategy<Value = Block> {
    let text = || "[ -~£é]{0,12}";
    let single = |t_states| Run { t_states, count: 1 };
    prop_oneof![
        8 => (wave(), 0u16..4).prop_map(|(wave, pause_ms)| Block::sound(wave, pause_ms)),
        1 => (0u32..3000, 0u16..40).prop_map(|(t_states, count)| Block::sound(Wave::Runs(vec![Run { t_states, count }]), 0)),
        1 => vec((0u32..3000).prop_map(single), 0..5).prop_map(|runs| Block::sound(Wave::Runs(runs), 0)),
        1 => (1u16..200).prop_map(|pause_ms| Block::sound(Wave::Rest(0), pause_ms)),
        1 => any::<bool>().prop_map(|high| Block::starting_at(high, Wave::Rest(0))),
        3 => prop_oneof![
            Just(Flow::Stop),
            Just(Flow::StopIf48K),
            (1i16..3).prop_map(Flow::Jump),
            (0u16..4).prop_map(Flow::LoopStart),
            Just(Flow::LoopEnd),
            vec(1i16..3, 0..3).prop_map(Flow::Call),
            Just(Flow::Return),
            vec((any::<i16>(), text()), 0..3).prop_map(Flow::Select),
        ].prop_map(Block::Flow),
        1 => prop_oneof![
            text().prop_map(Note::GroupStart),
            Just(Note::GroupEnd),
            text().prop_map(Note::Text),
            (any::<u8>(), text()).prop_map(|(seconds, text)| Note::Message { seconds, text }),
            vec((0u8..9, text()), 0..3).prop_map(Note::Archive),
            vec(any::<[u8; 3]>(), 0..3).prop_map(Note::Hardware),
            ("[a-z]{16}", vec(any::<u8>(), 0..5)).prop_map(|(name, bytes)| Note::Custom { name, bytes }),
        ].prop_map(Block::Note),
    ]
}

/// Blocks that TZX can hold one for one, and that come to an end.
pub fn blocks() -> impl Strategy<Value = Vec<Block>> {
    vec(block(), 1..10)
}
