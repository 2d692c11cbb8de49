//! Skipping a loader's loops, against stepping through them.

use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::tape::{Block, Run, Tape, Wave};

/// Ways of waiting, by the loaders that are known for them. Each falls through, or returns.
const LOOPS: [(&str, &[u8]); 15] = [
    ("the ROM's", &[0x04, 0xC8, 0x3E, 0x7F, 0xDB, 0xFE, 0x1F, 0xD0, 0xA9, 0xE6, 0x20, 0x28, 0xF3]),
    ("Speedlock", &[0x04, 0xC8, 0x3E, 0x7F, 0xDB, 0xFE, 0x1F, 0xA9, 0xE6, 0x20, 0x28, 0xF4]),
    ("Bleepload", &[0x04, 0xC8, 0x3E, 0x7F, 0xDB, 0xFE, 0x1F, 0x00, 0xA9, 0xE6, 0x20, 0x28, 0xF3]),
    (
        "Microsphere",
        &[0x04, 0xC8, 0x3E, 0x7F, 0xDB, 0xFE, 0x1F, 0xA7, 0xA9, 0xE6, 0x20, 0x28, 0xF3],
    ),
    ("Alkatraz", &[0x04, 0x20, 0x01, 0xC9, 0xDB, 0xFE, 0x1F, 0xC8, 0xA9, 0xE6, 0x20, 0x28, 0xF3]),
    ("Search", &[0x04, 0xC8, 0x3E, 0x00, 0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0xD8, 0x00, 0x28, 0xF3]),
    ("down, by JP", &[0x05, 0xC8, 0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0xCA, 0x00, 0x80]),
    ("counting last", &[0x3E, 0x7F, 0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0x20, 0x03, 0x05, 0x20, 0xF4]),
    ("by DJNZ", &[0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0xC0, 0x10, 0xF8]),
    (
        "by parity",
        &[0x0E, 0xFE, 0x2C, 0xED, 0x70, 0xE2, 0x02, 0x80, 0x2C, 0xED, 0x70, 0xEA, 0x08, 0x80],
    ),
    ("with no count", &[0xAF, 0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0x28, 0xF8]),
    ("reading memory", &[0x2C, 0xC8, 0x3A, 0x00, 0x00, 0xDB, 0xFE, 0xA9, 0xE6, 0x40, 0x28, 0xF4]),
    ("the ROM's delay", &[0x3E, 0xC0, 0x3D, 0x20, 0xFD]),
    ("a delay by JP", &[0x1D, 0xC2, 0x00, 0x80]),
    ("a delay by DJNZ", &[0x00, 0x10, 0xFD]),
];

/// Calls `code` over and over, turning C over each time, while a tape plays `pulses` in a loop.
fn loader(code: &[u8], pulses: &[u32], registers: Registers) -> Rig {
    const DRIVER: u16 = 0x9000;
    let mut rig = Rig::running(&[code, &[0xC9]].concat(), Registers { pc: CODE, ..registers });
    // LD B,0xB0; CALL CODE; PUSH AF; POP DE; LD A,C; CPL; LD C,A; JR back
    let driver = [0x06, 0xB0, 0xCD, 0x00, 0x80, 0xF5, 0xD1, 0x79, 0x2F, 0x4F, 0x18, 0xF4];
    rig.machine.poke(DRIVER, &driver);
    rig.machine.cpu.set_registers(&Registers { pc: DRIVER, sp: 0xA000, ..registers });
    let runs = pulses.iter().cycle().take(2000).map(|&t_states| Run { t_states, count: 1 });
    let tape = Tape::new(vec![Block::sound(Wave::Runs(runs.collect()), 0)]);
    rig.machine.board.tape.deck = Deck::with_tape(Arc::new(tape));
    rig.machine.board.tape.deck.set_motor(true);
    rig
}

#[track_caller]
fn assert_same_as_stepping(mut run: Rig) {
    let mut stepped = Rig { machine: run.machine.clone(), ..Rig::new() };
    for _ in 0..3 {
        run.run_frame();
        stepped.step_frame();
        assert_eq!(run.machine, stepped.machine);
        assert!(run.outputs.video.picture() == stepped.outputs.video.picture());
        assert_eq!(run.outputs.sound, stepped.outputs.sound);
    }
}

#[test]
fn each_known_loop_is_skipped_and_ends_as_if_it_had_run() {
    for (name, code) in LOOPS {
        let (mut rig, peeks) = (loader(code, &[3000], Registers::default()), Cell::new(0));
        let (cpu, bus) = rig.machine.on_bus(&mut rig.outputs, Probes::default());
        cpu.run(TestBus::<false>(bus, &peeks), 69_000, AddressSet::empty());
        // Running it takes a byte for every five T-states or so, and another to decode each opcode.
        assert!(peeks.get() < 69_000 / 12, "{name}: {}", peeks.get());
        assert_same_as_stepping(loader(
            code,
            &[855, 855, 1710, 1710, 2168, 9000, 300],
            Registers::default(),
        ));
    }
}

#[test]
fn a_stop_inside_a_loop_is_met_on_every_pass() {
    let mut rig = loader(&[0x06, 100, 0x00, 0x10, 0xFD, 0x76], &[9000], Registers::default());
    for address in [CODE + 2, CODE + 3] {
        let (mut machine, stops, mut passes) = (rig.machine.clone(), AddressSet::of([address]), 0);
        while !machine.frame_is_over() {
            if machine.run(&mut rig.outputs, Probes::default(), &stops, MODEL.frame_length()) {
                passes += 1;
                machine.step(&mut rig.outputs);
            }
        }
        assert_eq!(passes, 100);
    }
}

/// An instruction, which is usually of a kind that waiting loops are made of.
fn instruction() -> impl Strategy<Value = Vec<u8>> {
    let one_of = |opcodes: &[u8]| prop::sample::select(opcodes.to_vec());
    prop_oneof![
        4 => one_of(&[0x00, 0x07, 0x0F, 0x17, 0x1F, 0x2F, 0x37, 0x3F, 0x0A, 0x1A]).prop_map(|opcode| vec![opcode]),
        4 => (0x78u8..0xC0).prop_map(|opcode| vec![opcode]),
        3 => (0u8..8, any::<u8>()).prop_map(|(operation, operand)| vec![0xC6 | operation << 3, operand]),
        1 => any::<u8>().prop_map(|operand| vec![0x3E, operand]),
        3 => (0u8..8).prop_map(|condition| vec![0xC0 | condition << 3]),
        1 => (0u8..16).prop_map(|operation| vec![0xCB, operation << 3 | 7]),
        1 => any::<u8>().prop_map(|opcode| vec![opcode]),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn any_loop_ends_as_if_it_had_run(
        parts in prop::collection::vec(instruction(), 0..5),
        counter in prop::sample::select(vec![0x00, 0x04, 0x05, 0x0D, 0x1C, 0x2D, 0x3C, 0x3D]),
        input in prop::sample::select(vec![&[][..], &[0xDB, 0xFE], &[0xDB, 0xFE], &[0xED, 0x78], &[0xED, 0x70], &[0xDB, 0xFF]]),
        places: [prop::sample::Index; 2],
        jump in prop::sample::select(vec![0x10, 0x18, 0x20, 0x20, 0x28, 0x30, 0x38]),
        pulses in prop::collection::vec(100u32..4000, 1..9),
        [af, bc, hl] in any::<[u16; 3]>(),
        i in prop::sample::select(vec![0x3F, 0x3F, 0x3F, 0x40]),
    ) {
        let mut parts = parts;
        parts.insert(places[0].index(parts.len() + 1), vec![counter]);
        parts.insert(places[1].index(parts.len() + 1), input.to_vec());
        let mut code = parts.concat();
        code.extend([jump, !(code.len() as u8 + 1)]);
        assert_same_as_stepping(loader(&code, &pulses, Registers { af, bc, hl, i, ..Registers::default() }));
    }
}
