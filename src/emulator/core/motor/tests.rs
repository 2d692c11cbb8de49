//! Games of several parts, with all kinds of gaps on the tape and of work between the parts.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::emulator::{Command, Options, Transport};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::cpu::Registers;
use crate::hardware::tape::{Block, Data, Run, Tape, Wave, saved_block};
use crate::testing::{Spectrum, seeded};

const CODE: u16 = 0x8000;
const LD_BYTES: u16 = 0x0556;
const LD_EDGE_1: u16 = 0x05E7;
const LD_BYTES_IN_RAM: u16 = 0x9556;
/// Each part has this much room: a byte for what was heard after it, and then its data.
const RESULTS: u16 = 0xA000;
const ROOM: usize = 16;

#[derive(Clone, Debug)]
struct Part {
    /// Hundredths of a second for which the program is busy before it asks for this part.
    work: u16,
    has_own_loader: bool,
    /// Short pulses before the pilot tone.
    decoys: u16,
    follows_unwanted_block: bool,
    data: Vec<u8>,
    pause_ms: u16,
}

fn parts() -> impl Strategy<Value = Vec<Part>> {
    let part = (
        select(vec![1, 8, 30, 250, 600]),
        any::<bool>(),
        select(vec![0, 20, 100]),
        prop::bool::weighted(0.2),
        vec(any::<u8>(), 1..ROOM),
        select(vec![0, 1, 200, 1000, 4000]),
    );
    let part =
        part.prop_map(|(work, has_own_loader, decoys, follows_unwanted_block, data, pause_ms)| {
            Part { work, has_own_loader, decoys, follows_unwanted_block, data, pause_ms }
        });
    vec(part, 2..4)
}

fn tape(parts: &[Part]) -> Tape {
    let block = |flag, data: &[u8], pause_ms| {
        Block::sound(Wave::Data(Data::standard(saved_block(flag, data))), pause_ms)
    };
    let mut blocks = Vec::new();
    for part in parts {
        blocks.push(Block::sound(Wave::Runs(vec![Run { t_states: 700, count: part.decoys }]), 0));
        blocks.extend(part.follows_unwanted_block.then(|| block(0xEE, &[0; 400], part.pause_ms)));
        blocks.push(block(0xFF, &part.data, part.pause_ms));
    }
    Tape::new(blocks)
}

fn word(opcode: &[u8], operand: u16) -> Vec<u8> {
    [opcode, &operand.to_le_bytes()].concat()
}

/// LD DE,n; outer: LD BC,1345; inner: DEC BC; LD A,B; OR C; JR NZ,inner; DEC DE; LD A,D; OR E; JR NZ,outer
fn busy(hundredths: u16) -> Vec<u8> {
    let loops = vec![0x0B, 0x78, 0xB1, 0x20, 0xFB, 0x1B, 0x7A, 0xB3, 0x20, 0xF3];
    [word(&[0x11], hundredths), word(&[0x01], 1345), loops].concat()
}

fn program(parts: &[Part]) -> Vec<u8> {
    let mut code = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        let place = RESULTS + (number * ROOM) as u16;
        code.extend(busy(part.work));
        // again: LD IX,data; LD DE,length; LD A,255; SCF; CALL loader; DI; JR NC,again
        code.extend(word(&[0xDD, 0x21], place + 1));
        code.extend(word(&[0x11], part.data.len() as u16));
        let loader = if part.has_own_loader { LD_BYTES_IN_RAM } else { LD_BYTES };
        code.extend(word(&[0x3E, 0xFF, 0x37, 0xCD], loader));
        code.extend([0xF3, 0x30, 0xF0]);
        // A moment later, it times the third pulse that it hears, and notes whether that was long:
        // (LD B,0; CALL LD-EDGE-1) three times; LD A,B; CP 15; CCF; SBC A,A; LD (place),A
        code.extend(busy(1));
        code.extend(word(&[0x06, 0x00, 0xCD], LD_EDGE_1).repeat(3));
        code.extend(word(&[0x78, 0xFE, 15, 0x3F, 0x9F, 0x32], place));
    }
    code.push(0x76);
    code
}

/// A Spectrum that is about to run `code`, with `tape` in its deck and a copy of the ROM's loader in RAM.
fn start(code: &[u8], tape: Tape, traps: bool) -> Spectrum {
    let options = Options { traps, auto_load: false, ..Options::default() };
    let mut spectrum = Spectrum::with_options(options);
    let emulator = spectrum.emulator_mut();
    let mut own_loader = AMSTRAD_48[0x0556..0x0605].to_vec();
    for at in 2..own_loader.len() {
        if matches!(own_loader[at - 2..=at], [0xCD | 0xD2, 0xCA | 0xE3 | 0xE7, 0x05]) {
            own_loader[at] = 0x95;
        }
    }
    let registers = Registers { pc: CODE, iff1: false, ..emulator.machine().cpu.registers() };
    emulator.apply(Command::OpenTape(Arc::new(tape)));
    emulator.apply(Command::Poke { address: LD_BYTES_IN_RAM, bytes: own_loader });
    emulator.apply(Command::Poke { address: CODE, bytes: code.to_vec() });
    emulator.apply(Command::SetRegisters(registers));
    spectrum
}

#[track_caller]
fn run_until_halted(spectrum: &mut Spectrum) {
    let emulator = spectrum.emulator_mut();
    let has_halted = (0..4000).any(|_| {
        emulator.run_frame();
        emulator.machine().cpu.is_halted()
    });
    assert!(has_halted, "still loading");
}

/// What the program has loaded and heard when it halts, and the T-state of that frame's end.
fn play(parts: &[Part], tape: Tape, traps: bool) -> (Vec<u8>, u64) {
    let mut spectrum = start(&program(parts), tape, traps);
    run_until_halted(&mut spectrum);
    let machine = spectrum.emulator().machine();
    (machine.memory().bytes(RESULTS, parts.len() * ROOM).collect(), machine.clock())
}

/// The same signal as bare pulses, with a new block at each of the `cuts`, over and over. A cut is
/// a count of pulses, and a share of the next pulse in percent.
fn recut(tape: &Tape, cuts: &[(usize, u64)]) -> Tape {
    let run = |t_states: u64| Run { t_states: t_states as u32, count: 1 };
    let mut pieces = Vec::<(bool, Vec<Run>)>::new();
    let mut cuts = cuts.iter().cycle().peekable();
    let mut next_high = None;
    for pulse in tape.pulses() {
        if next_high.replace(!pulse.high) != Some(pulse.high) {
            pieces.push((pulse.high, Vec::new()));
        }
        let (_, runs) = pieces.last_mut().unwrap();
        match cuts.next_if(|&&(count, _)| runs.len() >= count) {
            Some(&(_, share)) => {
                let head = pulse.t_states * share / 100;
                runs.extend((head > 0).then(|| run(head)));
                pieces.push((pulse.high, vec![run(pulse.t_states - head)]));
            }
            None => runs.push(run(pulse.t_states)),
        }
    }
    let block = |(high, runs)| Block::starting_at(high, Wave::Runs(runs));
    Tape::new(pieces.into_iter().map(block).collect())
}

/// A way of checking that a tone is playing, in one burst of reads that is over within the frame.
#[derive(Clone, Copy, Debug)]
struct Glance {
    /// Hundredths of a second for which the program is busy before it glances.
    work: u16,
    reads: u8,
    has_branch: bool,
    /// The length of the tone in pulses of 2,000 T-states, and the silence before it.
    tone: u16,
    pause_ms: u16,
}

fn glances() -> impl Strategy<Value = Glance> {
    let tones = select(vec![900, 3000, 20_000]);
    (1u16..300, 40u8.., any::<bool>(), tones, select(vec![0, 300, 1000])).prop_map(
        |(work, reads, has_branch, tone, pause_ms)| Glance {
            work,
            reads,
            has_branch,
            tone,
            pause_ms,
        },
    )
}

/// Counts the tape's edges in L: LD HL,0; LD B,reads; again: LD A,255; IN A,(254); AND 64; and then
/// CP H; LD H,A; JR Z,+1; INC L, or else XOR H; LD C,A; XOR H; LD H,A; LD A,C; RLCA; RLCA; ADD A,L; LD L,A
fn count_edges(reads: u8, has_branch: bool) -> Vec<u8> {
    let count: &[u8] = if has_branch {
        &[0xBC, 0x67, 0x28, 0x01, 0x2C]
    } else {
        &[0xAC, 0x4F, 0xAC, 0x67, 0x79, 0x07, 0x07, 0x85, 0x6F]
    };
    let back = (-8 - count.len() as i8) as u8;
    [&[0x21, 0, 0, 0x06, reads, 0x3E, 0xFF, 0xDB, 0xFE, 0xE6, 0x40], count, &[0x10, back]].concat()
}

/// Loads a byte to `address`: again: LD IX,address; LD DE,1; LD A,255; SCF; CALL LD-BYTES; DI; JR NC,again
fn load_byte(address: u16) -> Vec<u8> {
    let call = word(&[0x11, 1, 0, 0x3E, 0xFF, 0x37, 0xCD], LD_BYTES);
    [word(&[0xDD, 0x21], address), call, vec![0xF3, 0x30, 0xF0]].concat()
}

/// Whether a program that loads a block, glances at a tone and loads another block hears the tone.
fn hears_tone(glance: Glance, traps: bool, is_left_playing: bool) -> bool {
    let block = |byte, pause_ms| {
        Block::sound(Wave::Data(Data::standard(saved_block(0xFF, &[byte]))), pause_ms)
    };
    let tone = Block::sound(Wave::Runs(vec![Run { t_states: 2000, count: glance.tone }]), 4000);
    let tape = Tape::new(vec![block(1, glance.pause_ms), tone, block(2, 0)]);
    let code = [
        load_byte(RESULTS),
        busy(glance.work),
        count_edges(glance.reads, glance.has_branch),
        // LD (RESULTS),HL
        word(&[0x22], RESULTS),
        load_byte(RESULTS + 2),
        vec![0x76],
    ];
    let mut spectrum = start(&code.concat(), tape, traps);
    if is_left_playing {
        spectrum.emulator_mut().apply(Command::Tape(Transport::Play));
    }
    run_until_halted(&mut spectrum);
    let memory = spectrum.emulator().machine().memory();
    assert_eq!(memory.byte(RESULTS + 2), 2);
    // The first read may count the tape's level as an edge.
    memory.byte(RESULTS) > 1
}

#[test]
fn a_program_that_keeps_glancing_after_a_key_starts_the_tape() {
    // key: XOR A; IN A,(254); RRA; JR C,key
    let wait_for_key = vec![0xAF, 0xDB, 0xFE, 0x1F, 0x38, 0xFA];
    let glance = [busy(5), count_edges(200, true)].concat();
    // LD A,L; CP 3; JR C,glance; HALT
    let until_heard = vec![0x7D, 0xFE, 3, 0x38, (-5 - glance.len() as i8) as u8, 0x76];
    let tone = Block::sound(Wave::Runs(vec![Run { t_states: 2000, count: 9000 }]), 0);
    let mut spectrum =
        start(&[wait_for_key, glance, until_heard].concat(), Tape::new(vec![tone]), true);
    spectrum.run("wait 20s");
    assert!(spectrum.emulator().machine().deck().is_unplayed());
    spectrum.run("press a");
    run_until_halted(&mut spectrum);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_same_signal_loads_the_same_however_it_is_cut_into_blocks(
        parts in parts(),
        cuts in vec((1usize..400, select(vec![0u64, 0, 30])), 1..5),
    ) {
        let whole = tape(&parts);
        let pieces = recut(&whole, &cuts);
        prop_assert_eq!(play(&parts, pieces, false), play(&parts, whole, false));
    }

    #[test]
    fn a_glance_that_hears_a_tape_left_playing_also_hears_one_that_minds_itself(
        glance in glances(),
        traps in any::<bool>(),
    ) {
        prop_assume!(hears_tone(glance, traps, true));
        prop_assert!(hears_tone(glance, traps, false));
    }

    #[test]
    fn a_load_with_traps_ends_as_one_without(parts in parts()) {
        let [trapped, played] = [true, false].map(|traps| play(&parts, tape(&parts), traps).0);
        prop_assert_eq!(&trapped, &played);
        for (part, result) in parts.iter().zip(played.chunks(ROOM)) {
            prop_assert_eq!(&result[1..=part.data.len()], &part.data);
        }
    }
}

#[test]
fn the_tape_rolls_past_short_pulses_while_a_program_is_busy() {
    let part = |decoys| Part {
        work: 1,
        has_own_loader: false,
        decoys,
        follows_unwanted_block: false,
        data: vec![1],
        pause_ms: 1,
    };
    // Twenty decoys take 4 ms and a hundred take 20 ms. The program listens after 10 ms.
    for (decoys, hears_pilot) in [(20, 0xFF), (100, 0x00)] {
        let parts = [part(0), part(decoys)];
        for traps in [true, false] {
            assert_eq!(play(&parts, tape(&parts), traps).0[0], hears_pilot, "{decoys} {traps}");
        }
    }
}
