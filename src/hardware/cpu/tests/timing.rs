//! Bus cycles and interrupts, against the tables of the comp.sys.sinclair FAQ.

use super::*;

const START: Registers = Registers {
    pc: 0x1000,
    sp: 0x5002,
    af: 0x6000,
    bc: 0x7001,
    de: 0x8000,
    hl: 0x9000,
    af_alt: 0,
    bc_alt: 0,
    de_alt: 0,
    hl_alt: 0,
    ix: 0xA000,
    iy: 0,
    memptr: 0,
    i: 0x30,
    r: 0,
    interrupt_mode: 1,
    iff1: true,
    iff2: true,
    halted: false,
};

/// Each cycle as `address:length`, with runs of idle T-states as `address:1xN`.
fn trace(bench: &Bench) -> String {
    let cycles = bench.events.chunk_by(|a, b| a.1 == b.1).map(|run| match run[0].1 {
        Event::Pass(PassiveCycle::Idle, address) => format!("{address:04X}:1x{}", run.len()),
        Event::Pass(cycle, address) => {
            vec![format!("{address:04X}:{}", cycle.t_states()); run.len()].join(" ")
        }
        Event::Write(address, _) => format!("{address:04X}:w"),
        Event::Input(port, _) | Event::Output(port, _) => format!("{port:04X}:io"),
    });
    cycles.collect::<Vec<_>>().join(" ")
}

#[test]
fn cycles_come_in_the_hardwares_order_with_its_addresses() {
    #[rustfmt::skip]
    let cases: [(&[u8], &str); 22] = [
        (&[0x03], "1000:4 3001:1x2"),
        (&[0x09], "1000:4 3001:1x7"),
        (&[0x10, 0], "1000:4 3001:1x1 1001:3 1001:1x5"),
        (&[0x28, 0], "1000:4 1001:3"),
        (&[0x2A, 0, 0xB0], "1000:4 1001:3 1002:3 B000:3 B001:3"),
        (&[0x22, 0, 0xB0], "1000:4 1001:3 1002:3 B000:w B001:w"),
        (&[0x34], "1000:4 9000:3 9000:1x1 9000:w"),
        (&[0xC0], "1000:4 3001:1x1 5002:3 5003:3"),
        (&[0xC5], "1000:4 3001:1x1 5001:w 5000:w"),
        (&[0xCC, 0, 0], "1000:4 1001:3 1002:3"),
        (&[0xCD, 0, 0], "1000:4 1001:3 1002:3 1002:1x1 5001:w 5000:w"),
        (&[0xDB, 0xFE], "1000:4 1001:3 60FE:io"),
        (&[0xE3], "1000:4 5002:3 5003:3 5003:1x1 5003:w 5002:w 5002:1x2"),
        (&[0xCB, 0x46], "1000:4 1001:4 9000:3 9000:1x1"),
        (&[0xDD, 0x36, 1, 0], "1000:4 1001:4 1002:3 1003:3 1003:1x2 A001:w"),
        (&[0xDD, 0x7E, 1], "1000:4 1001:4 1002:3 1002:1x5 A001:3"),
        (&[0xDD, 0xCB, 1, 0xC6], "1000:4 1001:4 1002:3 1003:3 1003:1x2 A001:3 A001:1x1 A001:w"),
        (&[0xED, 0x47], "1000:4 1001:4 3002:1x1"),
        (&[0xED, 0x6F], "1000:4 1001:4 9000:3 9000:1x4 9000:w"),
        (&[0xED, 0xB0], "1000:4 1001:4 9000:3 8000:w 8000:1x7"),
        (&[0xED, 0xB2], "1000:4 1001:4 3002:1x1 7001:io 9000:w 9000:1x5"),
        (&[0xED, 0xB3], "1000:4 1001:4 3002:1x1 9000:3 6F01:io 6F01:1x5"),
    ];
    for (code, expected) in cases {
        assert_eq!(trace(&after(1, code, START).1), expected, "{code:02X?}");
    }
}

#[test]
fn the_cycles_of_every_opcode_add_up_to_the_crates_total() {
    struct Flat(Vec<u8>);
    impl z80::Z80_io for Flat {
        fn read_byte(&self, address: u16) -> u8 {
            self.0[usize::from(address)]
        }
        fn write_byte(&mut self, _: u16, _: u8) {}
    }
    for prefix in [&[][..], &[0xCB], &[0xED], &[0xDD], &[0xFD, 0xCB, 0]] {
        for (opcode, af) in (0..=255).flat_map(|opcode| [(opcode, 0x6000), (opcode, 0x60FF)]) {
            let code = [prefix, &[opcode, 0x44]].concat();
            let (mut cpu, mut bench) = set_up(&code, Registers { af, ..START });
            let total = cpu.clone().core.get_mut().step(&mut Flat(bench.memory.clone()));
            bench.execute(&mut cpu);
            // The crate counts nothing for an undefined ED opcode.
            assert_eq!(bench.now, if total == 0 { 8 } else { total }, "{code:02X?}");
        }
    }
}

#[test]
fn each_interrupt_mode_takes_its_time_and_goes_to_its_handler() {
    for (interrupt_mode, t_states, handler) in [(0, 13, 0x38), (1, 13, 0x38), (2, 19, 0x1234)] {
        let (mut cpu, mut bench) = set_up(&[], Registers { interrupt_mode, ..START });
        bench.memory[0x30FF..=0x3100].copy_from_slice(&[0x34, 0x12]);
        assert!(cpu.interrupt(&mut &mut bench, 0xFF));
        let end = cpu.registers();
        assert_eq!((bench.now, end.pc, end.memptr, end.r), (t_states, handler, handler, 1));
        assert_eq!((end.iff1, end.iff2), (false, false));
        assert_eq!(
            bench.events[..2],
            [(7, Event::Write(0x5001, 0x10)), (10, Event::Write(0x5000, 0))]
        );
    }
}

#[test]
fn di_ei_and_prefixes_hold_an_interrupt_off() {
    let accepts_after = |steps: usize, code: &[u8], start: Registers| {
        let (mut cpu, mut bench) = set_up(code, start);
        (0..steps).for_each(|_| cpu.step(&mut bench));
        cpu.interrupt(&mut &mut bench, 0xFF)
    };
    assert!(!accepts_after(2, &[0xF3, 0x00], START));
    assert!(!accepts_after(1, &[0xFB, 0x00], START));
    assert!(accepts_after(2, &[0xFB, 0x00], START));
    assert!(!accepts_after(2, &[0xDD, 0xFD, 0xDD, 0x23], START));
    assert!(accepts_after(3, &[0xDD, 0xFD, 0xDD, 0x23], START));
    assert!(accepts_after(1, &[0xED, 0x45], START));
    assert!(!accepts_after(1, &[0xED, 0x45], Registers { iff1: false, ..START }));
}

#[test]
fn an_interrupt_straight_after_ld_a_i_clears_the_parity_flag() {
    let (mut cpu, mut bench) = set_up(&[0xED, 0x57], START);
    cpu.step(&mut bench);
    assert_eq!(cpu.registers().f() & flag::PARITY, flag::PARITY);
    cpu.interrupt(&mut &mut bench, 0xFF);
    assert_eq!(cpu.registers().f() & flag::PARITY, 0);
}

#[test]
fn a_halted_cpu_fetches_the_next_byte_until_an_interrupt_returns_there() {
    let (mut cpu, mut bench) = set_up(&[0x76], START);
    cpu.run(&mut bench, 10, AddressSet::empty());
    assert_eq!((trace(&bench).as_str(), cpu.registers().r), ("1000:4 1001:4 1001:4", 3));
    assert!(cpu.interrupt(&mut &mut bench, 0xFF) && !cpu.registers().halted);
    assert_eq!(bench.memory[0x5000..0x5002], [0x01, 0x10]);
}
