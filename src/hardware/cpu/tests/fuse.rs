//! The Fuse set: registers, memory, and the time and address of every bus event.

use super::*;

/// The set predates the finding that a block instruction changes F and MEMPTR between passes.
const UNFINISHED_BLOCKS: [&str; 5] = ["edb2_1", "edb3_1", "edb9_2", "edba_1", "edbb_1"];
/// The set leaves PC on a HALT, where a real Z80 has moved past it.
const HALT: &str = "76";
/// A real Z80 reads the displacement of a jump that it does not take. The set shows the cycle
/// but no read, so in these cases reads of a displacement are left out on both sides.
const JUMPS_NOT_TAKEN: [&str; 5] = ["10", "20_2", "28_1", "30_2", "38_1"];

fn hex(word: &str) -> u16 {
    u16::from_str_radix(word, 16).unwrap()
}

/// Two lines: the registers, and a count of T-states.
fn state(pairs: &str, rest: &str) -> (Registers, u32) {
    let pairs: Vec<u16> = pairs.split_whitespace().map(hex).collect();
    let rest: Vec<&str> = rest.split_whitespace().collect();
    let [af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc, memptr] = pairs[..] else {
        panic!("{pairs:?}")
    };
    let [i, r, iff1, iff2, interrupt_mode, halted] = std::array::from_fn(|at| hex(rest[at]) as u8);
    let [iff1, iff2, halted] = [iff1, iff2, halted].map(|value| value != 0);
    #[rustfmt::skip]
    let registers = Registers {
        pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, memptr, i, r,
        interrupt_mode, iff1, iff2, halted,
    };
    (registers, rest[6].parse().unwrap())
}

fn put(memory: &mut [u8], lines: &[&str]) {
    for line in lines {
        let words: Vec<u16> =
            line.split_whitespace().filter(|&word| word != "-1").map(hex).collect();
        for (offset, &byte) in (0..).zip(words.iter().skip(1)) {
            memory[usize::from(words[0].wrapping_add(offset))] = byte as u8;
        }
    }
}

/// Our events in the set's notation. Port contention belongs to the machine, whose own tests
/// cover it; the set's PC events follow from the time and address of PR and PW.
fn notation(events: &[(u32, Event)], mut memory: Vec<u8>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = |time: u32, kind: &str, address: u16, byte: Option<u8>| {
        let byte = byte.map_or(String::new(), |byte| format!(" {byte:02x}"));
        lines.push(format!("{time} {kind} {address:04x}{byte}"));
    };
    for &(time, event) in events {
        match event {
            Event::Pass(cycle, address) => {
                line(time, "MC", address, None);
                if cycle != PassiveCycle::Idle {
                    line(
                        time + cycle.t_states(),
                        "MR",
                        address,
                        Some(memory[usize::from(address)]),
                    );
                }
            }
            Event::Write(address, value) => {
                memory[usize::from(address)] = value;
                line(time, "MC", address, None);
                line(time + 3, "MW", address, Some(value));
            }
            Event::Input(port, value) | Event::Output(port, value) => {
                let looks_contended = port >> 14 == 1;
                if looks_contended {
                    line(time, "PC", port, None);
                }
                let kind = if matches!(event, Event::Input(..)) { "PR" } else { "PW" };
                line(time + 1, kind, port, Some(value));
                let late_checks = if port & 1 == 0 { 1 } else { 3 * u32::from(looks_contended) };
                (1..=late_checks).for_each(|offset| line(time + offset, "PC", port, None));
            }
        }
    }
    lines
}

fn check(given: &[&str], expected: &[&str]) {
    let name = given[0];
    assert_eq!(name, expected[0]);
    let (start, least_time) = state(given[1], given[2]);
    let mut cpu = Cpu::new(&start);
    let mut bench = Bench::filled(&[0xDE, 0xAD, 0xBE, 0xEF]);
    put(&mut bench.memory, &given[3..]);
    let mut memory = bench.memory.clone();
    while bench.now < least_time {
        bench.execute(&mut cpu);
    }

    let (events, rest) = expected[1..]
        .split_at(expected[1..].iter().take_while(|line| line.starts_with(' ')).count());
    let mut events: Vec<String> = events.iter().map(|line| line.trim().to_owned()).collect();
    let mut ours = notation(&bench.events, memory.clone());
    if JUMPS_NOT_TAKEN.contains(&name) {
        let displacement = if name == "10" { " MR 0002" } else { " MR 0001" };
        ours.retain(|line| !line.contains(displacement));
        events.retain(|line| !line.contains(displacement));
    }
    assert_eq!(ours, events, "{name}");

    let (mut end, time) = state(rest[0], rest[1]);
    let result = cpu.registers();
    if UNFINISHED_BLOCKS.contains(&name) {
        (end.af, end.memptr) = (end.af & 0xFF00 | u16::from(result.f()), result.memptr);
    }
    end.pc += u16::from(name == HALT);
    assert_eq!((result, bench.now), (end, time), "{name}");
    put(&mut memory, &rest[2..]);
    assert!(bench.memory == memory, "memory of {name}");
}

#[test]
#[ignore = "needs the outside test sets; see docs/testing.md"]
fn all_1356_fuse_cases_pass() {
    let [given, expected] = ["fuse/tests.in", "fuse/tests.expected"]
        .map(|name| std::fs::read_to_string(crate::testing::conformance_file(name)).unwrap());
    let [given, expected] = [&given, &expected].map(|text| {
        let cases =
            text.split("\n\n").map(|case| case.trim_matches('\n').lines().collect::<Vec<_>>());
        cases.filter(|lines| !lines.is_empty()).collect::<Vec<_>>()
    });
    assert_eq!((given.len(), expected.len()), (1356, 1356));
    given.iter().zip(&expected).for_each(|(given, expected)| check(given, expected));
}
