//! Skipping the loops that only wait, against stepping through them.

use std::cell::Cell;
use std::sync::Arc;

use proptest::prelude::*;

use super::shortcuts::MODELS;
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

/// Ways in which games wait. Each goes on for a frame or more, and may be put at any address.
#[rustfmt::skip]
const WAITS: [(&str, &[u8]); 9] = [
    ("for any key", &[0xAF, 0xDB, 0xFE, 0x2F, 0xE6, 0x1F, 0x28, 0xF8]),
    ("for the joystick", &[0xDB, 0x1F, 0xE6, 0x10, 0x28, 0xFA]),
    ("for a byte to change", &[0x21, 0x78, 0x5C, 0x7E, 0xBE, 0x28, 0xFD]),
    ("for a flag at IY", &[0xFD, 0xCB, 0x01, 0x6E, 0x20, 0x00, 0x18, 0xF8]),
    ("counting BC down", &[0x01, 0x00, 0x40, 0x0B, 0x78, 0xB1, 0x20, 0xFB]),
    ("counting HL up for a random seed", &[0x23, 0xAF, 0xDB, 0xFE, 0x3C, 0x20, 0xF9]),
    ("with the stack in use", &[0xC5, 0xE1, 0xD5, 0xE3, 0xE1, 0x18, 0xF9]),
    ("with a loop inside", &[0x06, 0xFE, 0x0E, 0xFE, 0xED, 0x78, 0xCB, 0x00, 0x38, 0xFA, 0x18, 0xF4]),
    ("for ever", &[0x18, 0xFE]),
];

const DRIVER: u16 = 0x9000;

/// Calls `code` at PC over and over, turning C over each time, while a tape plays `pulses` in a loop.
fn loader(model: Model, code: &[u8], pulses: &[u32], registers: Registers) -> Rig {
    let (mut rig, [low, high]) = (Rig::of(model), registers.pc.to_le_bytes());
    rig.machine.poke(registers.pc, &[code, &[0xC9]].concat());
    // LD B,0xB0; CALL the code; PUSH AF; POP DE; LD A,C; CPL; LD C,A; JR back
    let driver = [0x06, 0xB0, 0xCD, low, high, 0xF5, 0xD1, 0x79, 0x2F, 0x4F, 0x18, 0xF4];
    rig.machine.poke(DRIVER, &driver);
    rig.machine.cpu.set_registers(&Registers { pc: DRIVER, ..registers });
    let runs = pulses.iter().cycle().take(2000).map(|&t_states| Run { t_states, count: 1 });
    let tape = Tape::new(vec![Block::sound(Wave::Runs(runs.collect()), 0)]);
    rig.machine.board.tape.deck = Deck::with_tape(Arc::new(tape));
    rig.machine.board.tape.deck.set_motor(!pulses.is_empty());
    rig
}

fn at(pc: u16) -> Registers {
    Registers { pc, sp: 0xA000, ..Registers::default() }
}

/// Compares three frames at their ends, and also at `time` in each.
#[track_caller]
fn assert_same_as_stepping(mut run: Rig, time: u32) {
    let mut stepped = Rig { machine: run.machine.clone(), ..Rig::new() };
    for _ in 0..3 {
        run.run_frame();
        stepped.step_frame();
        assert_eq!(run.machine, stepped.machine);
        assert!(run.outputs.video.picture() == stepped.outputs.video.picture());
        assert_eq!(run.outputs.sound, stepped.outputs.sound);

        run.run_to(time);
        while stepped.machine.time() < time {
            stepped.machine.execute(&mut stepped.outputs, Probes::default());
        }
        assert_eq!(run.machine, stepped.machine);
    }
}

/// The share of a frame's instructions that are executed, and not skipped.
fn share_executed(mut rig: Rig) -> f64 {
    let (mut stepped, mut all, executed) = (rig.machine.clone(), 0, Cell::new(0));
    let (everywhere, end) = (AddressSet::of(0..=u16::MAX), stepped.model().frame_length());
    let count = |_, _, _: &Memory| {
        executed.set(executed.get() + 1);
        false
    };
    while !rig.machine.frame_is_over() {
        let probes = Probes { stop_filter: Some(&count), ..Probes::default() };
        rig.machine.run(&mut rig.outputs, probes, &everywhere, end, None);
    }
    while !stepped.frame_is_over() {
        stepped.step(&mut rig.outputs);
        all += 1;
    }
    f64::from(executed.get()) / f64::from(all)
}

#[test]
fn each_known_loader_is_skipped_and_ends_as_if_it_had_run() {
    for (name, code) in LOOPS {
        let share = share_executed(loader(MODEL, code, &[3000], at(CODE)));
        assert!(share < 0.3, "{name}: {share}");
        let pulses = [855, 855, 1710, 1710, 2168, 9000, 300];
        assert_same_as_stepping(loader(MODEL, code, &pulses, at(CODE)), 30_000);
    }
}

#[test]
fn each_known_wait_is_skipped_and_ends_as_if_it_had_run() {
    for (name, code) in WAITS {
        for (model, pc) in MODELS[1..].iter().flat_map(|&model| [(model, 0x6000), (model, CODE)]) {
            let share = share_executed(loader(model, code, &[], at(pc)));
            assert!(share < 0.2, "{name} at {pc} on a {model}: {share}");
            assert_same_as_stepping(loader(model, code, &[], at(pc)), 30_000);
        }
    }
}

#[test]
fn a_pentagon_with_tr_dos_skips_waits_too_but_not_a_loop_that_pages() {
    let with_tr_dos = |code| {
        let mut rig = loader(Model::PENTAGON.in_usr_0_mode(), code, &[], at(CODE));
        // Each byte of this TR-DOS is a RET.
        rig.machine.fit_tr_dos(&[0xC9; _]);
        rig
    };
    for (name, code) in WAITS {
        let share = share_executed(with_tr_dos(code));
        assert!(share < 0.2, "{name}: {share}");
        assert_same_as_stepping(with_tr_dos(code), 30_000);
    }
    // CALL 0x3D2F; JR back
    let calling = [0xCD, 0x2F, 0x3D, 0x18, 0xFB];
    assert_eq!(share_executed(with_tr_dos(&calling)), 1.0);
    assert_same_as_stepping(with_tr_dos(&calling), 30_000);
}

#[test]
fn a_halt_in_contended_memory_ends_as_if_every_fetch_had_been_made() {
    for model in MODELS[1..].iter().flat_map(|&model| [model, model.with_quirks(false, true)]) {
        for time in (14_300..14_380).chain(57_000..57_010) {
            assert_same_as_stepping(loader(model, &[0x76], &[], at(0x6000)), time);
        }
    }
}

#[test]
fn a_byte_that_flickers_on_the_screen_is_seen() {
    // LD HL,0x5900; then LD (HL),0x38; LD (HL),0; JR back
    let code = [0x21, 0x00, 0x59, 0x36, 0x38, 0x36, 0x00, 0x18, 0xFA];
    assert_eq!(share_executed(loader(MODEL, &code, &[], at(CODE))), 1.0);
    assert_same_as_stepping(loader(MODEL, &code, &[], at(CODE)), 30_000);
}

#[test]
fn a_stop_inside_a_loop_is_met_on_every_pass() {
    let mut rig = loader(MODEL, &[0x06, 100, 0x00, 0x10, 0xFD, 0x76], &[9000], at(CODE));
    for address in [CODE + 2, CODE + 3] {
        let (mut machine, stops, mut passes) = (rig.machine.clone(), AddressSet::of([address]), 0);
        while !machine.frame_is_over() {
            if machine.run(&mut rig.outputs, Probes::default(), &stops, MODEL.frame_length(), None)
            {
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
        3 => (0x40u8..0x80).prop_map(|opcode| vec![opcode]),
        2 => (0u8..4, 0u8..4).prop_map(|(pushed, popped)| vec![0xC5 | pushed << 4, 0xC1 | popped << 4]),
        1 => (0u8..8, 0u8..8).prop_map(|(one, other)| vec![0x78 | one, 0xB0 | other]),
        1 => (0u8..4).prop_map(|condition| vec![0x20 | condition << 3, 0x01, 0x00]),
        2 => any::<u8>().prop_map(|opcode| vec![0xCB, opcode]),
        1 => (0u8..8).prop_map(|register| vec![0xED, 0x40 | register << 3]),
        1 => (0x40u8..0x80).prop_map(|opcode| vec![0xFD, 0xCB, 0x01, opcode]),
        3 => (0u8..0x40).prop_map(|opcode| vec![opcode, 0, 0]),
        1 => any::<u8>().prop_map(|opcode| vec![opcode]),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn any_loop_ends_as_if_it_had_run(
        parts in prop::collection::vec(instruction(), 0..5),
        counter in prop::sample::select(vec![
            &[][..], &[0x04], &[0x05], &[0x0D], &[0x14], &[0x1C], &[0x25], &[0x2D], &[0x3C], &[0x3D], &[0x03], &[0x23],
            &[0x0B, 0x78, 0xB1], &[0x1B, 0x7B, 0xB2], &[0x7C, 0xB5, 0x2B], &[0x13, 0x7A, 0xB2],
        ]),
        input in prop::sample::select(vec![&[][..], &[0xDB, 0xFE], &[0xDB, 0xFE], &[0xED, 0x78], &[0xED, 0x70], &[0xDB, 0xFF], &[0xDB, 0x1F], &[], &[]]),
        places: [prop::sample::Index; 2],
        jump in prop::sample::select(vec![0x10, 0x18, 0x20, 0x20, 0x28, 0x30, 0x38]),
        pulses in prop::collection::vec(100u32..9000, 0..4),
        [af, bc, de, hl, iy] in any::<[u16; 5]>(),
        model in prop::sample::select(&MODELS[1..]),
        [pc, sp] in [prop::sample::select(vec![0x6000, 0x7FFC, CODE, CODE]), prop::sample::select(vec![0x5900, 0x7000, 0xA000, 0xA000])],
        time in 0u32..69_000,
        i in prop::sample::select(vec![0x3F, 0x3F, 0x3F, 0x40]),
    ) {
        let mut parts = parts;
        parts.insert(places[0].index(parts.len() + 1), counter.to_vec());
        parts.insert(places[1].index(parts.len() + 1), input.to_vec());
        let mut code = parts.concat();
        code.extend([jump, !(code.len() as u8 + 1)]);
        let registers = Registers { pc, sp, af, bc, de, hl, iy, i, ..Registers::default() };
        assert_same_as_stepping(loader(model, &code, &pulses, registers), time);
    }
}
