//! What sets the 16K and the 128K apart.

use super::*;

const PAGING_PORT: u16 = 0x7FFD;

fn spectrum_128() -> Rig {
    let mut rig = Rig::of(Model::SPECTRUM_128K);
    (0..8).for_each(|bank| rig.machine.memory.bank_mut(bank).fill(10 + bank as u8));
    rig
}

#[test]
fn a_16k_has_nothing_above_its_ram() {
    let mut rig = Rig::of(Model::SPECTRUM_16K);
    let mut bus = rig.bus_at(0);
    let mut written = |address| (bus.write(address, 7), bus.peek(address)).1;
    assert_eq!([0x7FFF, 0x8000, 0xFFFF].map(&mut written), [7, 255, 255]);
}

#[test]
fn the_paging_port_chooses_the_rom_and_the_top_bank_until_it_is_locked() {
    let mut rig = spectrum_128();
    let mut slots = |port, value| {
        let mut bus = rig.bus_at(0);
        bus.output(port, value);
        [0x0000, 0x4000, 0x8000, 0xC000].map(|address| bus.peek(address))
    };
    assert_eq!(slots(0xFFFD, 0x17), [2, 15, 12, 10]);
    assert_eq!(slots(PAGING_PORT, 0x17), [1, 15, 12, 17]);
    // Only two address lines are decoded.
    assert_eq!(slots(0x00FD, 0x04), [2, 15, 12, 14]);
    assert_eq!(slots(PAGING_PORT, 0x33), [1, 15, 12, 13]);
    assert_eq!(slots(PAGING_PORT, 0x00), [1, 15, 12, 13]);
    rig.machine.reset(Model::SPECTRUM_128K, BLANK);
    assert_eq!([0x0000, 0xC000].map(|address| rig.machine.memory().byte(address)), [2, 10]);

    let mut rig = Rig::of(MODEL);
    rig.bus_at(0).output(PAGING_PORT, 0x07);
    assert_eq!(rig.machine.memory().byte(0), 1);
}

#[test]
fn a_read_of_the_paging_port_pages_once_its_instruction_is_over() {
    // INI reads the idle bus, 0xFF, which selects bank 7. Its own write still goes to bank 0.
    let mut rig = spectrum_128();
    rig.machine.poke(CODE, &[0xED, 0xA2]);
    let start = Registers { pc: CODE, bc: PAGING_PORT, hl: 0xC000, ..Registers::default() };
    rig.machine.set_registers(&start);
    rig.machine.step(&mut rig.outputs);
    let memory = rig.machine.memory();
    assert_eq!([memory.bank(0)[0], memory.byte(0xC000)], [0xFF, 17]);
    assert_eq!([0, CODE].map(|address| memory.rom_at(address)), [Some(RomId::Basic), None]);
}

#[test]
fn a_bank_in_two_slots_is_one_bank() {
    for (bank, twin) in [(5, 0x4001), (2, 0x8001)] {
        let mut rig = spectrum_128();
        let mut bus = rig.bus_at(0);
        bus.output(PAGING_PORT, bank);
        bus.write(0xC001, 99);
        assert_eq!(bus.peek(twin), 99);
    }
}

#[test]
fn odd_banks_are_contended_from_14361_in_lines_of_228() {
    let mut rig = spectrum_128();
    for bank in 0..8 {
        rig.bus_at(0).output(PAGING_PORT, bank);
        let delays = [14_360, 14_361, 14_362, 14_361 + 228, 14_361 + 192 * 228].map(|time| {
            let mut bus = rig.bus_at(time);
            bus.pass(PassiveCycle::Idle, 0xC000);
            bus.now() - time - 1
        });
        assert_eq!(delays, if bank % 2 == 1 { [0, 6, 5, 6, 0] } else { [0; 5] });
    }
    assert_eq!(Model::SPECTRUM_128K.frame_length(), 70_908);
}

#[test]
fn the_second_screen_shows_from_where_the_beam_is_and_on_the_floating_bus() {
    let mut rig = spectrum_128();
    rig.machine.cpu.set_registers(&Registers { halted: true, ..Registers::default() });
    rig.bus_at(14_362 + 100 * 228 - 20).output(PAGING_PORT, 0x08);
    assert_eq!(rig.bus_at(14_364 + 101 * 228 - 3).input(0x00FF), 17);
    rig.run_frame();
    // The attributes 15 and 17 have PAPER 1 and PAPER 2.
    assert_eq!([rig.pixel(248, 99), rig.pixel(0, 100)], [1, 2]);
}

#[test]
fn only_a_128k_has_a_sound_chip_at_its_ports() {
    for (model, expected) in [(Model::SPECTRUM_128K, 0x0B), (MODEL, 0xFF)] {
        let mut rig = Rig::of(model);
        let mut bus = rig.bus_at(0);
        bus.output(0xFFFD, 1);
        bus.output(0xBFFD, 0xAB);
        assert_eq!([bus.input(0xFFFD), bus.input(0xBFFD)], [expected, 0xFF]);
    }
}
