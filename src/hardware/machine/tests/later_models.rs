//! What sets the +2A, the +3 and the Pentagon apart.

use super::*;

const FIRST_LATCH: u16 = 0x7FFD;
const SECOND_LATCH: u16 = 0x1FFD;

/// Each ROM of the machine is filled with its number, and each bank with ten more than its own.
fn numbered(model: Model) -> Rig {
    let images = [0, 1, 2, 3].map(|number| [number; ROM_LENGTH]);
    let roms: Vec<_> = model.roms.iter().copied().zip(&images).collect();
    let mut rig = Rig { machine: Machine::new(model, &roms), ..Rig::new() };
    (0..8).for_each(|bank| rig.machine.memory.bank_mut(bank).fill(10 + bank as u8));
    rig
}

#[test]
fn two_latches_choose_among_four_roms_and_four_layouts_of_ram_until_one_locks_both() {
    let mut rig = numbered(Model::PLUS_2A);
    let mut slots = |port, value| {
        let mut bus = rig.bus_at(0);
        bus.output(port, value);
        [0x0000, 0x4000, 0x8000, 0xC000].map(|address| bus.peek(address))
    };
    assert_eq!(slots(FIRST_LATCH, 0x11), [1, 15, 12, 11]);
    assert_eq!(slots(SECOND_LATCH, 0x04), [3, 15, 12, 11]);
    assert_eq!(slots(FIRST_LATCH, 0x06), [2, 15, 12, 16]);
    // A 128K would take this port for its latch.
    assert_eq!(slots(0x00FD, 0x10), [2, 15, 12, 16]);
    let layouts = [1, 3, 5, 7].map(|value| slots(SECOND_LATCH, value));
    assert_eq!(layouts, [[10, 11, 12, 13], [14, 15, 16, 17], [14, 15, 16, 13], [14, 17, 16, 13]]);
    slots(FIRST_LATCH, 0x20);
    assert_eq!(slots(SECOND_LATCH, 0x08), [14, 17, 16, 13]);
    assert!(rig.machine.board.disks.upd765.motor_is_on);
    rig.bus_at(0).write(0x0000, 99);
    assert_eq!(rig.machine.memory().bank(4)[0], 99);
}

#[test]
fn the_gate_array_delays_real_accesses_to_the_top_four_banks_and_nothing_else() {
    let mut rig = numbered(Model::PLUS_3);
    let mut delays = |bank, length: u32, cycle: fn(&mut SpectrumBus)| {
        rig.bus_at(0).output(FIRST_LATCH, bank);
        Vec::from_iter((14_360..14_370).map(|time| {
            let mut bus = rig.bus_at(time);
            cycle(&mut bus);
            bus.now() - time - length
        }))
    };
    for bank in 0..8 {
        let expected = if bank >= 4 { [0, 1, 0, 7, 6, 5, 4, 3, 2, 1] } else { [0; 10] };
        assert_eq!(delays(bank, 3, |bus| bus.pass(PassiveCycle::Read, 0xC000)), expected);
    }
    assert_eq!(delays(7, 1, |bus| bus.pass(PassiveCycle::Idle, 0x4000)), [0; 10]);
    assert_eq!(delays(7, 4, |bus| _ = bus.input(0x40FE)), [0; 10]);
    assert_eq!((Model::PLUS_3.frame_length(), Model::PLUS_3.interrupt_length), (70_908, 32));
}

#[test]
fn only_a_few_ports_of_a_plus_2a_float_and_they_keep_the_last_contended_byte() {
    let mut rig = numbered(Model::PLUS_2A);
    rig.bus_at(100).write(0x7000, 0x42);
    rig.bus_at(110).write(0x9000, 0x66);
    assert_eq!(
        [0x0FFD, 0x00FF, 0x2FFD].map(|port| rig.bus_at(200).input(port)),
        [0x43, 0xFF, 0xFF]
    );
    rig.machine.poke(0x581F, &[0x20]);
    let mut at = |time| rig.bus_at(time).input(0x0FFD);
    assert_eq!([14_400, 14_550].map(&mut at), [15, 0x21]);
    rig.bus_at(0).output(FIRST_LATCH, 0x20);
    assert_eq!(rig.bus_at(14_400).input(0x0FFD), 0xFF);
}

#[test]
fn a_pentagon_has_no_delays_and_no_floating_bus_and_its_border_changes_at_any_t_state() {
    let mut rig = numbered(Model::PENTAGON);
    assert_eq!(Model::PENTAGON.frame_length(), 71_680);
    for time in 17_980..18_000 {
        let mut bus = rig.bus_at(time);
        bus.pass(PassiveCycle::Fetch, 0x4000);
        assert_eq!((bus.input(0x40FF), bus.now() - time), (0xFF, 8));
    }
    rig.machine.cpu.set_registers(&Registers { halted: true, ..Registers::default() });
    for late in 0..6 {
        // The port is written one T-state into its cycle. This is ten lines above the paper.
        rig.bus_at(0).output(0x00FE, 1);
        rig.bus_at(17_988 - 10 * 224 - 1 + late).output(0x00FE, 2);
        rig.run_frame();
        assert_eq!([-1, 0].map(|offset| rig.pixel(2 * late as isize + offset, -10)), [1, 2]);
    }
}

#[test]
fn tr_dos_is_paged_in_by_a_fetch_from_the_font_and_out_by_one_from_ram() {
    let mut tr_dos = [0; ROM_LENGTH];
    // IN A,(0x3F); LD HL,(0); RET
    tr_dos[0x3D13..][..6].copy_from_slice(&[0xDB, 0x3F, 0x2A, 0, 0, 0xC9]);
    tr_dos[0] = 77;
    // LD A,(0x3D13); LD B,A; CALL 0x3D13; LD C,A; IN A,(0x3F); LD DE,(0); HALT
    let code = [0x3A, 0x13, 0x3D, 0x47, 0xCD, 0x13, 0x3D, 0x4F, 0xDB, 0x3F, 0xED, 0x5B, 0, 0, 0x76];
    for run in [Rig::run_frame, Rig::step_frame] {
        let mut rig = numbered(Model::PENTAGON);
        rig.machine.fit_tr_dos(&tr_dos);
        rig.machine.board.disks.beta.controller.track = 42;
        rig.machine.poke(CODE, &code);
        rig.machine.set_registers(&Registers { pc: CODE, sp: 0x9000, ..Registers::default() });
        rig.bus_at(0).output(FIRST_LATCH, 0x10);
        run(&mut rig);
        let Registers { af, bc, de, hl, .. } = rig.machine.cpu.registers();
        assert_eq!((bc.to_be_bytes(), hl, af >> 8, de), ([1, 42], 77, 0xFF, 0x0101));
    }
    // The 128K's editor has code of its own there.
    let mut rig = numbered(Model::PENTAGON);
    rig.machine.fit_tr_dos(&tr_dos);
    rig.machine.set_registers(&Registers { pc: 0x3D13, ..Registers::default() });
    rig.machine.step(&mut rig.outputs);
    assert_eq!(rig.machine.memory().rom_at(0), Some(RomId::Editor128));
}
