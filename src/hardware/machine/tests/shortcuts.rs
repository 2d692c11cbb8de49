//! Each shortcut against the plain path.

use proptest::prelude::*;

use super::*;

pub const MODELS: [Model; 7] = [
    Model::SPECTRUM_16K,
    Model::SPECTRUM_48K,
    Model::SPECTRUM_128K,
    Model::PLUS_3,
    Model::PENTAGON,
    Model::PENTAGON_1024,
    Model::TC2048,
];

/// A machine whose ROM and RAM both repeat `pattern`.
fn filled_with(model: Model, pattern: &[u8]) -> Machine {
    let mut bytes = pattern.iter().copied().cycle();
    let mut page = || std::array::from_fn(|_| bytes.next().unwrap());
    let images = [(); 4].map(|()| page());
    let mut machine = Machine::new(model, &Vec::from_iter(model.roms.iter().copied().zip(&images)));
    model.hardware.banks().iter().for_each(|&bank| *machine.memory.bank_mut(bank) = page());
    machine
}

/// Pages any banks in, and unlocks the paging, which random code soon locks.
fn page_at_random(machine: &mut Machine, value: u16) {
    if machine.model().hardware.has_paging() {
        let [first, second] = value.to_le_bytes();
        let plus_3 =
            Plus3Paging(if machine.model().hardware.has_gate_array() { second } else { 0 });
        let layout = Layout::with_clear_latches(machine.model().hardware);
        machine.memory.set_layout(Layout { paging: Paging(first & 0xDF), plus_3, ..layout });
    }
    for latch in [Latch::Pentagon, Latch::Scld] {
        if machine.latch(latch).is_some() {
            machine.set_latch(latch, value as u8 & 0x3F, &mut Outputs::default());
        }
    }
}

/// Any time, but often one at which the beam is about to reach the paper or to leave it.
fn time_in_frame() -> impl Strategy<Value = u32> {
    prop_oneof![2 => 0u32..69_000, 1 => 14_100u32..14_400, 1 => 57_000u32..58_200]
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    /// The plain way is to fetch the picture at every T-state, whether or not anything changes.
    #[test]
    fn catching_up_only_before_a_write_gives_the_same_picture(
        writes in prop::collection::vec((0u32..60, SCREEN, 1u8..), 2000),
    ) {
        let halted = || Rig::running(&[0x76], Registers { pc: CODE, ..Registers::default() });
        let (mut lazy, mut plain, mut time) = (halted(), halted(), 10_000);
        for (gap, address, value) in writes {
            let mut bus = lazy.bus_at(time + gap);
            bus.write(address, value);
            let end = bus.now();
            for moment in std::mem::replace(&mut time, end)..=end {
                plain.outputs.video.fetch_until(plain.machine.memory(), &MODEL, moment);
            }
            plain.machine.poke(address, &[value]);
        }
        lazy.run_frame();
        plain.run_frame();
        prop_assert!(lazy.outputs.video.picture() == plain.outputs.video.picture());
    }

    /// `step` times every address that the ULA shares. This bus has every cycle played out.
    #[test]
    fn skipping_cycles_that_nothing_can_delay_changes_nothing(
        pattern in prop::collection::vec(any::<u8>(), 3001),
        model in prop::sample::select(&MODELS[..]),
        starts in prop::collection::vec((any::<[u16; 7]>(), any::<u8>(), time_in_frame()), 200),
    ) {
        let mut machine = filled_with(model, &pattern);
        for (pairs, i, time) in starts {
            // Many are put at the edges of the contended memory.
            let [pc, sp, bc, de, hl, ix, iy] =
                pairs.map(|pair| if pair % 3 == 0 { (pair & 0xC000 | pair >> 4 & 7).wrapping_sub(4) } else { pair });
            machine.cpu.set_registers(&Registers { pc, sp, bc, de, hl, ix, iy, i, halted: false, ..machine.cpu.registers() });
            machine.board.now = time;
            page_at_random(&mut machine, ix);
            let (mut plain, mut outputs) = (machine.clone(), Outputs::default());
            while machine.board.now < time + 200 {
                machine.run(&mut outputs, Probes::default(), AddressSet::empty(), time + 200, None);
            }
            while plain.board.now < time + 200 {
                let (cpu, bus) = plain.on_bus(&mut outputs, Probes::default());
                cpu.step(EveryCycle(bus));
            }
            prop_assert_eq!(&machine, &plain);
            machine.board.restart_at(0);
        }
    }

    #[test]
    fn running_to_a_read_of_the_ula_stops_where_stepping_does(
        gaps in prop::collection::vec(0usize..4, 1..20),
        reads in 1u32..6000,
    ) {
        // IN A,(254), each followed by some NOPs; JP CODE
        let inputs = gaps.into_iter().flat_map(|gap| [vec![0xDB, 254], vec![0; gap]].concat());
        let code = Vec::from_iter(inputs.chain([0xC3]).chain(CODE.to_le_bytes()));
        let Rig { mut machine, mut outputs } = Rig::running(&code, Registers { pc: CODE, ..Registers::default() });
        let mut plain = machine.clone();
        let has_read = machine.run_to_ula_read(reads, &mut outputs);
        while plain.board.ula.reads < reads && !plain.frame_is_over() {
            plain.step(&mut outputs);
        }
        prop_assert_eq!(has_read, plain.board.ula.reads == reads);
        prop_assert_eq!(&machine, &plain);
    }

    /// `run` has code of its own for each opcode and each kind of bus. `execute` has one for all.
    #[test]
    fn the_code_for_each_opcode_does_what_the_general_code_does(
        pattern in prop::collection::vec(any::<u8>(), 3001),
        [pc, sp, af, bc, de, hl, ix, iy] in any::<[u16; 8]>(),
        [i, r] in any::<[u8; 2]>(),
        model in prop::sample::select(&MODELS[1..]),
        time in 14_000u32..58_000,
    ) {
        let (mut run, mut outputs) = (filled_with(model, &pattern), Outputs::default());
        page_at_random(&mut run, ix);
        let (mut plain, pc) = (run.clone(), pc.clamp(RAM_START, 0xFFF0));
        for prefix in [&[][..], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x90]] {
            for opcode in 0..=u8::MAX {
                for machine in [&mut run, &mut plain] {
                    machine.poke(pc, &[prefix, &[opcode]].concat());
                    machine.cpu.set_registers(&Registers { pc, sp, af, bc, de, hl, ix, iy, i, r, ..Registers::default() });
                    machine.board.restart_at(time);
                }
                run.run(&mut outputs, Probes::default(), AddressSet::empty(), time + 1, None);
                plain.execute(&mut outputs, Probes::default());
                prop_assert_eq!((&run.cpu, &run.board), (&plain.cpu, &plain.board), "{:02X?} {:02X}", prefix, opcode);
            }
            prop_assert_eq!(&run, &plain);
        }
    }

    /// Random bytes make a program that uses every kind of instruction, address and port.
    #[test]
    fn running_gives_the_same_state_picture_and_sound_as_stepping(
        pattern in prop::collection::vec(any::<u8>(), 3001),
        [pc, sp, af, bc, de, hl, ix, iy] in any::<[u16; 8]>(),
        i: u8,
        halts: bool,
        model in prop::sample::select(&MODELS[..]),
    ) {
        let pattern = pattern.iter().map(|&byte| if byte == 0x76 && !halts { 0xED } else { byte });
        let mut machine = filled_with(model, &pattern.collect::<Vec<u8>>());
        machine.fit(AddOnChoice { ula_plus: halts, snow: i % 4 == 0, printer: i % 3 == 0, ..AddOnChoice::default() });
        if model.hardware == Hardware::Pentagon && i % 2 == 0 {
            machine.fit_tr_dos(&machine.memory.bank(1).clone());
        }
        let (mut run, mut stepped) = (Rig { machine: machine.clone(), ..Rig::new() }, Rig { machine, ..Rig::new() });
        for frame in 0..6u16 {
            // A fresh start each frame, since random code soon falls into a short loop.
            let pc = pc.wrapping_add(frame.wrapping_mul(0x2F35));
            let start = Registers { pc, sp, af, bc, de, hl, ix, iy, i, iff1: true, interrupt_mode: frame as u8 % 3, ..Registers::default() };
            run.machine.cpu.set_registers(&start);
            stepped.machine.cpu.set_registers(&start);
            [&mut run, &mut stepped].into_iter().for_each(|rig| page_at_random(&mut rig.machine, pc));
            run.run_frame();
            stepped.step_frame();
            prop_assert_eq!(&run.machine, &stepped.machine);
            prop_assert!(run.outputs.video.picture() == stepped.outputs.video.picture());
            prop_assert_eq!(&run.outputs.sound, &stepped.outputs.sound);
        }
    }
}
