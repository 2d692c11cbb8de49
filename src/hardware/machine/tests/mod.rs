//! The ULA against the figures of the comp.sys.sinclair FAQ.

mod add_ons;
mod disks;
mod later_models;
mod loops;
mod models;
mod shortcuts;

use super::bus::SpectrumBus;
use super::*;
use crate::cpu::{AddressSet, Bus, PassiveCycle, RegionSet};

const MODEL: Model = Model::SPECTRUM_48K;
const BLANK: Roms = &[];
const CODE: u16 = 0x8000;

/// Wraps the machine's bus, and has the CPU play out every cycle on it.
struct EveryCycle<'a>(SpectrumBus<'a>);

impl Bus for EveryCycle<'_> {
    fn timed(&self) -> &RegionSet {
        &RegionSet::ALL
    }
    fn now(&self) -> u32 {
        self.0.now()
    }
    fn advance(&mut self, _: u32) {
        panic!("every address is timed");
    }
    fn peek(&self, address: u16) -> u8 {
        self.0.peek(address)
    }
    fn store(&mut self, _: u16, _: u8) {
        panic!("every address is timed");
    }
    fn pass(&mut self, cycle: PassiveCycle, address: u16) {
        self.0.pass(cycle, address);
    }
    fn write(&mut self, address: u16, value: u8) {
        self.0.write(address, value);
    }
    fn input(&mut self, port: u16) -> u8 {
        self.0.input(port)
    }
    fn output(&mut self, port: u16, value: u8) {
        self.0.output(port, value);
    }
    fn finish(&mut self) {
        self.0.finish();
    }
}

struct Rig {
    machine: Machine,
    outputs: Outputs,
}

impl Rig {
    fn new() -> Self {
        Self { machine: Machine::new(MODEL, BLANK), outputs: Outputs::default() }
    }

    /// Makes a `model` whose BASIC ROM is all ones, and whose editor ROM is all twos.
    fn of(model: Model) -> Self {
        let image =
            |&id| (id, if id == RomId::Basic { &[1; ROM_LENGTH] } else { &[2; ROM_LENGTH] });
        Self {
            machine: Machine::new(model, &Vec::from_iter(model.roms.iter().map(image))),
            ..Self::new()
        }
    }

    fn running(code: &[u8], registers: Registers) -> Self {
        let mut rig = Self::new();
        rig.machine.poke(registers.pc, code);
        rig.machine.cpu.set_registers(&registers);
        rig
    }

    fn bus_at(&mut self, time: u32) -> SpectrumBus<'_> {
        self.machine.board.now = time;
        self.machine.on_bus(&mut self.outputs, Probes::default()).1
    }

    /// The T-states that `cycle` takes if it starts at `time`.
    fn time_from(&mut self, time: u32, cycle: impl FnOnce(&mut SpectrumBus)) -> u32 {
        let mut bus = self.bus_at(time);
        cycle(&mut bus);
        bus.now() - time
    }

    fn run_frame(&mut self) {
        self.machine.run_frame(&mut self.outputs);
    }

    /// Runs up to `time` in this frame, with no interrupt.
    fn run_to(&mut self, time: u32) {
        while self.machine.time() < time {
            self.machine.run(&mut self.outputs, Probes::default(), AddressSet::empty(), time, None);
        }
    }

    fn step_frame(&mut self) {
        self.machine.start_frame(&mut self.outputs);
        while !self.machine.frame_is_over() {
            self.machine.step(&mut self.outputs);
        }
        self.machine.end_frame(&mut self.outputs);
    }

    /// The colour number of a pixel, counted from the top left corner of the paper.
    fn pixel(&self, x: isize, y: isize) -> u8 {
        let colour = self.outputs.video.picture().line((y + 24) as usize)[(x + 32) as usize];
        PALETTE.iter().position(|&entry| entry == colour).unwrap() as u8
    }
}

#[test]
fn a_frame_is_69888_t_states() {
    // INC HL and JP take 16 together.
    let mut rig =
        Rig::running(&[0x23, 0xC3, 0x00, 0x80], Registers { pc: CODE, ..Registers::default() });
    rig.run_frame();
    assert_eq!(u32::from(rig.machine.cpu.registers().hl), 69_888 / 16);
    assert!((MODEL.frames_per_second() - 50.08).abs() < 0.001);
}

#[test]
fn the_interrupt_lasts_32_t_states_or_33_with_late_timings() {
    let late = MODEL.with_late_timings();
    for (model, time, is_taken) in [
        (MODEL, 0, true),
        (MODEL, 31, true),
        (MODEL, 32, false),
        (MODEL, 69_887, false),
        (late, 32, true),
        (late, 33, false),
    ] {
        let start = Registers { pc: CODE, iff1: true, interrupt_mode: 1, ..Registers::default() };
        let mut rig = Rig::running(&[0], start);
        (rig.machine.board.model, rig.machine.board.now) = (model, time);
        rig.machine.step(&mut rig.outputs);
        assert_eq!(rig.machine.cpu.pc(), if is_taken { 0x38 } else { CODE + 1 }, "at {time}");
    }
}

#[test]
fn a_late_machine_catches_its_first_t_state_of_interrupt_only_after_a_fetch() {
    // LD A,B and POP DE, as in the Butlers' tests 3 and 7.
    for (opcode, t_states, is_taken) in [(0x78, 4, true), (0xD1, 10, false)] {
        let start = Registers { pc: CODE, iff1: true, interrupt_mode: 1, ..Registers::default() };
        let mut rig = Rig::running(&[opcode], start);
        (rig.machine.board.model, rig.machine.board.now) =
            (MODEL.with_late_timings(), 69_888 - t_states);
        rig.run_frame();
        rig.machine.step(&mut rig.outputs);
        assert_eq!(rig.machine.cpu.pc() == 0x38, is_taken);
    }
}

#[test]
fn only_the_lower_ram_is_contended_and_only_while_the_paper_is_drawn() {
    let mut rig = Rig::new();
    let mut delay = |address, time| {
        let mut bus = rig.bus_at(time);
        bus.pass(PassiveCycle::Read, address);
        bus.now() - time - 3
    };
    for line_start in [14_335, 14_335 + 224, 14_335 + 191 * 224] {
        let delays: Vec<u32> =
            (line_start - 1..line_start + 9).map(|time| delay(0x4000, time)).collect();
        assert_eq!(delays, [0, 6, 5, 4, 3, 2, 1, 0, 0, 6]);
        assert_eq!([delay(0x7FFF, line_start + 120), delay(0x7FFF, line_start + 128)], [6, 0]);
        assert_eq!([0x3FFF, 0x8000, 0xFFFF].map(|address| delay(address, line_start)), [0; 3]);
    }
    assert_eq!([delay(0x4000, 14_335 - 224), delay(0x4000, 14_335 + 192 * 224)], [0, 0]);
}

#[test]
fn ports_are_contended_in_four_patterns() {
    // N:4; N:1 C:3; C:1 C:3; C:1 C:1 C:1 C:1
    for (port, t_states) in [(0x00FF, 4), (0x00FE, 9), (0x40FE, 10), (0x40FF, 16)] {
        let mut rig = Rig::new();
        assert_eq!(rig.time_from(14_335, |bus| _ = bus.input(port)), t_states, "IN {port:04X}");
        assert_eq!(rig.time_from(14_335, |bus| bus.output(port, 0)), t_states, "OUT {port:04X}");
    }
}

#[test]
fn an_unanswered_port_shows_what_the_ula_is_fetching() {
    let mut rig = Rig::new();
    rig.machine.poke(0x4000, &[1, 3, 5]);
    rig.machine.poke(0x5800, &[2, 4, 6]);
    // The CPU samples the bus in the last T-state of the four.
    let seen: Vec<u8> = (14_337..14_348).map(|time| rig.bus_at(time - 3).input(0x00FF)).collect();
    assert_eq!(seen, [255, 1, 2, 3, 4, 255, 255, 255, 255, 5, 6]);
}

#[test]
fn idle_ports_read_as_on_an_issue_3_with_a_kempston_interface() {
    let mut rig = Rig::new();
    let mut bus = rig.bus_at(100);
    assert_eq!([bus.input(0xFEFE), bus.input(0x001F), bus.input(0x00FF)], [191, 0, 255]);
    for (output, input) in [(0x10, 255), (0x08, 191), (0x00, 191)] {
        bus.output(0x00FE, output);
        assert_eq!(bus.input(0xFEFE), input);
    }
}

#[test]
fn each_key_pulls_down_its_own_line_in_its_own_half_row() {
    let half_rows = [
        (0xFE, "#zxcv"),
        (0xFD, "asdfg"),
        (0xFB, "qwert"),
        (0xF7, "12345"),
        (0xEF, "09876"),
        (0xDF, "poiuy"),
        (0xBF, "\rlkjh"),
        (0x7F, " $mnb"),
    ];
    for (selection, legends) in half_rows {
        for (line, legend) in legends.bytes().enumerate() {
            let keys = Keys::from(match legend {
                b'#' => Key::CAPS_SHIFT,
                b'$' => Key::SYMBOL_SHIFT,
                b'\r' => Key::ENTER,
                b' ' => Key::SPACE,
                _ => Key::with_letter_or_digit(legend).unwrap(),
            });
            assert_eq!([keys.scan(selection), keys.scan(0)], [0x1F ^ 1 << line; 2]);
            assert_eq!(keys.scan(!selection), 0x1F);
        }
    }
}

#[test]
fn the_rom_cannot_be_written() {
    let mut rig = Rig::new();
    rig.bus_at(0).write(0x3FFF, 1);
    rig.bus_at(0).store(0x0000, 1);
    assert_eq!(rig.machine.memory().unpaged(0, ROM_LENGTH), [0; ROM_LENGTH]);
}

#[test]
fn attributes_give_ink_paper_bright_and_a_flash_every_16_frames() {
    let mut rig = Rig::running(&[0x76], Registers { pc: CODE, ..Registers::default() });
    // Line 65 is in the second third; the cell is FLASH, BRIGHT, PAPER 6, INK 1.
    rig.machine.poke(0x4902, &[0x80]);
    rig.machine.poke(0x5902, &[0xF1]);
    for frame in 0..40 {
        rig.run_frame();
        let expected = if (16..32).contains(&frame) { [14, 9] } else { [9, 14] };
        assert_eq!([rig.pixel(16, 65), rig.pixel(17, 65)], expected, "frame {frame}");
    }
}

#[test]
fn the_border_changes_where_the_beam_is() {
    let mut rig = Rig::running(&[0x76], Registers { pc: CODE, ..Registers::default() });
    // The line above the paper starts at 14112, and the ULA takes the byte one T-state in.
    rig.bus_at(14_111).output(0x00FE, 2);
    rig.bus_at(14_123).output(0x00FE, 5);
    rig.run_frame();
    assert_eq!([-1, 0, 23, 24].map(|x| rig.pixel(x, -1)), [0, 2, 2, 5]);
    assert_eq!([rig.pixel(287, -2), rig.pixel(-32, 215)], [0, 5]);
}

#[test]
fn a_write_shows_only_if_it_beats_the_beam() {
    for (time, shows) in [(14_334, true), (14_335, false)] {
        let mut rig = Rig::running(&[0x76], Registers { pc: CODE, ..Registers::default() });
        rig.bus_at(time).write(0x5800, 0x10);
        rig.run_frame();
        assert_eq!([rig.pixel(0, 0), rig.pixel(0, 1)], [if shows { 2 } else { 0 }, 2]);
    }
}

#[test]
fn late_timings_move_contention_and_the_floating_bus_on_by_one() {
    let mut rig = Rig::new();
    rig.machine.reset(MODEL.with_late_timings(), BLANK);
    rig.machine.poke(0x4000, &[1]);
    assert_eq!([14_335, 14_336].map(|time| rig.machine.model().delays().at(time)), [0, 6]);
    assert_eq!([14_338, 14_339].map(|time| rig.bus_at(time - 3).input(0x00FF)), [255, 1]);
}

#[test]
fn an_issue_2_reads_back_mic_as_well() {
    let mut rig = Rig::new();
    rig.machine.reset(Model { issue_2: true, ..MODEL }, BLANK);
    let mut bus = rig.bus_at(100);
    for (output, input) in [(0x10, 255), (0x08, 255), (0x00, 191)] {
        bus.output(0x00FE, output);
        assert_eq!(bus.input(0xFEFE), input);
    }
}

#[test]
fn an_nmi_wakes_a_halted_cpu_once_and_waits_for_a_prefix() {
    for (code, steps_until_taken, return_address) in
        [(&[0x76][..], 1, CODE + 1), (&[0xDD, 0xDD, 0x23], 2, CODE + 3)]
    {
        let start =
            Registers { pc: CODE, sp: 0xA000, iff1: true, iff2: true, ..Registers::default() };
        let mut rig = Rig::running(code, start);
        rig.machine.board.now = 100;
        rig.machine.step(&mut rig.outputs);
        rig.machine.trigger_nmi();
        (1..steps_until_taken).for_each(|_| rig.machine.step(&mut rig.outputs));
        let before = rig.machine.board.now;
        rig.machine.step(&mut rig.outputs);
        let end = rig.machine.cpu.registers();
        assert_eq!((end.pc, end.iff1, end.iff2, end.halted), (0x66, false, true, false));
        assert_eq!(
            (rig.machine.board.now - before, rig.machine.stack_word(0)),
            (11, return_address)
        );
        rig.machine.step(&mut rig.outputs);
        assert_eq!(rig.machine.cpu.pc(), 0x67);
    }
}
