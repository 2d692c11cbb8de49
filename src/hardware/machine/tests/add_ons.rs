//! ULAplus, the mouse, TurboSound and snow.

use super::*;

fn fitted(model: Model, change: fn(&mut AddOnChoice)) -> Rig {
    let (mut rig, mut add_on_choice) = (Rig::of(model), AddOnChoice::default());
    change(&mut add_on_choice);
    rig.machine.fit(add_on_choice);
    rig.machine.cpu.set_registers(&Registers { halted: true, ..Registers::default() });
    rig
}

fn set_ula_plus(rig: &mut Rig, time: u32, register: u8, value: u8) {
    rig.bus_at(time).output(0xBF3B, register);
    rig.bus_at(time).output(0xFF3B, value);
}

#[test]
fn ula_plus_colours_each_cell_from_the_palette_as_the_beam_passes_and_nothing_flashes() {
    let mut rig = fitted(MODEL, |it| it.ula_plus = true);
    // FLASH, with PAPER 1 and INK 2, is the third group of the palette.
    rig.machine.poke(0x4000, &[0xF0; 6144]);
    rig.machine.poke(0x5800, &[0x8A; 768]);
    rig.machine.board.ula.flash_counter = 16;
    for (register, value) in [(64, 1), (8, 0x02), (32 + 8 + 1, 0x1C), (32 + 2, 0xE0)] {
        set_ula_plus(&mut rig, 0, register, value);
    }
    assert_eq!(rig.bus_at(0).input(0xFF3B), 0xE0);
    set_ula_plus(&mut rig, 14_336 + 50 * 224 + 64, 32 + 2, 0x49);
    set_ula_plus(&mut rig, 14_336 + 100 * 224 - 30, 64, 0);
    rig.run_frame();
    let colour = |x: usize, y: usize| rig.outputs.video.picture().line(y + 24)[x];
    assert_eq!([colour(0, 0), colour(32, 0), colour(36, 0)], [0x0000B6, 0x00FF00, 0xFF0000]);
    assert_eq!([colour(32 + 120, 50), colour(32 + 136, 50)], [0x00FF00, 0x49496D]);
    // With the palette off again, the cell is in its swapped colours.
    assert_eq!([rig.pixel(0, 100), rig.pixel(4, 100)], [1, 2]);
}

#[test]
fn the_ports_of_ula_plus_are_delayed_like_the_ulas_own_but_only_if_it_is_fitted() {
    let t_states = |rig: &mut Rig, port| rig.time_from(14_334, |bus| bus.output(port, 0));
    let (mut with, mut without) = (fitted(MODEL, |it| it.ula_plus = true), Rig::new());
    assert_eq!([0xBFFE, 0xBF3B, 0xFF3B].map(|port| t_states(&mut with, port)), [4 + 6; 3]);
    assert_eq!([0xBF3B, 0xFF3B].map(|port| t_states(&mut without, port)), [4; 2]);
}

#[test]
fn the_mouse_counts_up_and_to_the_right_and_its_buttons_read_low() {
    let mut rig = fitted(MODEL, |it| it.mouse = true);
    let mouse = rig.machine.mouse_mut().unwrap();
    mouse.move_by(-3, -300);
    mouse.set(MouseButton::Left, true);
    assert_eq!([0xFBDF, 0xFFDF, 0xFADF].map(|port| rig.bus_at(0).input(port)), [253, 44, 0xFD]);
    assert_eq!(Rig::new().bus_at(0).input(0xFBDF), 0xFF);
}

#[test]
fn turbo_sound_has_two_chips_and_a_reset_picks_the_first() {
    let mut rig = fitted(Model::SPECTRUM_128K, |it| it.turbo_sound = true);
    let mut bus = rig.bus_at(0);
    for (chip, value) in [(0xFF, 11), (0xFE, 22)] {
        [(0xFFFD, chip), (0xFFFD, 0), (0xBFFD, value)]
            .into_iter()
            .for_each(|(port, it)| bus.output(port, it));
    }
    assert_eq!([0xFF, 0xFE].map(|chip| (bus.output(0xFFFD, chip), bus.input(0xFFFD)).1), [11, 22]);
    assert_eq!(rig.outputs.sound.chips.each_ref().map(|chip| chip.writes[0].value), [11, 22]);
    rig.machine.reset(Model::SPECTRUM_128K, BLANK);
    assert!(!rig.machine.add_ons().turbo_sound.unwrap().is_second_chosen);
}

#[test]
fn an_add_on_is_plugged_in_on_demand_only_if_that_is_allowed() {
    let names = |change| {
        let mut rig = fitted(Model::SPECTRUM_128K, change);
        let mut bus = rig.bus_at(0);
        // Reads of the floating bus and of a joystick ask for nothing.
        [0xFFFF, 0x00DF].into_iter().for_each(|port| _ = bus.input(port));
        assert_eq!(rig.machine.add_ons().names().count(), 0);
        let mut bus = rig.bus_at(0);
        bus.output(0xBF3B, 64);
        bus.output(0xFFFD, 0xFE);
        bus.input(0xFBDF);
        rig.machine.add_ons().names().count()
    };
    assert_eq!([names(|_| {}), names(|it| it.on_demand = true)], [0, 3]);
}

#[test]
fn a_48k_gets_a_melodik_when_a_program_plays_a_note_and_not_when_it_probes() {
    let mut rig = fitted(MODEL, |it| it.on_demand = true);
    let mut bus = rig.bus_at(0);
    // A key scan's OUT (0xFD),A, and then a test of whether register 0 reads back.
    for (port, value) in [(0xFEFD, 8), (0xBEFD, 15), (0xFFFD, 0), (0xBFFD, 200)] {
        bus.output(port, value);
    }
    assert_eq!(bus.input(0xFFFD), 0xFF);
    for (port, value) in [(0xFFFD, 8), (0xBFFD, 15), (0xFFFD, 0)] {
        bus.output(port, value);
    }
    assert_eq!(bus.input(0xFFFD), 200);
    assert!(rig.machine.add_ons().has_melodik);
    assert_eq!(rig.machine.snapshot().sound_chip.unwrap().registers[8], 15);
}

#[test]
fn snow_needs_the_option_an_i_in_contended_ram_and_sinclairs_ula() {
    let is_spoiled = |model, i, change: fn(&mut AddOnChoice)| {
        let pictures = [change, |_: &mut AddOnChoice| {}].map(|change| {
            let mut rig = fitted(model, change);
            rig.machine.poke(0x4000, &Vec::from_iter((0..6912).map(|at| (at % 61) as u8)));
            // LD A,(HL) and JR take 19 T-states, and so move the fetches through every phase of the ULA.
            rig.machine.poke(CODE, &[0x7E, 0x18, 0xFD]);
            rig.machine.set_registers(&Registers { pc: CODE, i, ..Registers::default() });
            rig.run_frame();
            (rig.outputs.video.picture().clone(), rig.machine.cpu.registers())
        });
        assert_eq!(pictures[0].1, pictures[1].1);
        pictures[0].0 != pictures[1].0
    };
    let snow: fn(&mut AddOnChoice) = |it| it.snow = true;
    let cases = [(MODEL, 0x60), (MODEL, 0x3F), (Model::PLUS_3, 0x60), (Model::PENTAGON, 0x60)];
    assert_eq!(cases.map(|(model, i)| is_spoiled(model, i, snow)), [true, false, false, false]);
}
