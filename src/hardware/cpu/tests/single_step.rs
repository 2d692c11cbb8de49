//! The SingleStepTests set: every register, the Q latch, memory, and the address at each T-state.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use super::*;

fn number(value: &Value) -> u16 {
    value.as_u64().unwrap() as u16
}

fn registers(state: &Value) -> Registers {
    let word = |name: &str| number(&state[name]);
    let pair = |high, low| word(high) << 8 | word(low);
    Registers {
        pc: word("pc"),
        sp: word("sp"),
        af: pair("a", "f"),
        bc: pair("b", "c"),
        de: pair("d", "e"),
        hl: pair("h", "l"),
        af_alt: word("af_"),
        bc_alt: word("bc_"),
        de_alt: word("de_"),
        hl_alt: word("hl_"),
        ix: word("ix"),
        iy: word("iy"),
        memptr: word("wz"),
        i: word("i") as u8,
        r: word("r") as u8,
        interrupt_mode: word("im") as u8,
        iff1: word("iff1") != 0,
        iff2: word("iff2") != 0,
        halted: false,
    }
}

fn rows(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The T-states at which the set shows a memory or port strobe, with the pins and the address.
fn strobes(events: &[(u32, Event)]) -> Vec<(u32, &'static str, u16)> {
    let strobe = |&(start, event): &(u32, Event)| match event {
        Event::Pass(PassiveCycle::Idle, _) => None,
        Event::Pass(_, address) => Some((start + 1, "r-m-", address)),
        Event::Write(address, _) => Some((start + 1, "-wm-", address)),
        Event::Input(port, _) => Some((start + 2, "r--i", port)),
        Event::Output(port, _) => Some((start + 2, "-w-i", port)),
    };
    events.iter().filter_map(strobe).collect()
}

fn check(case: &Value) {
    let (name, before, after) = (&case["name"], &case["initial"], &case["final"]);
    let mut cpu = Cpu::new(&registers(before));
    if number(&before["q"]) != 0 {
        cpu.latches.last_instruction = LastInstruction::FlagsSet;
    }
    let mut bench = Bench::filled(&[0; 256]);
    for row in rows(&before["ram"]) {
        bench.memory[usize::from(number(&row[0]))] = number(&row[1]) as u8;
    }
    bench.inputs = rows(&case["ports"]).map(|row| number(&row[1]) as u8).collect();
    bench.execute(&mut cpu);

    let result = cpu.registers();
    assert_eq!(Registers { halted: false, ..result }, registers(after), "{name}");
    let q = if cpu.latches.last_instruction.flags_set() { result.f() } else { 0 };
    assert_eq!(u16::from(q), number(&after["q"]), "Q of {name}");
    assert_eq!(
        cpu.latches.last_instruction == LastInstruction::Iff2Read,
        number(&after["p"]) != 0,
        "{name}"
    );
    assert!(
        cpu.latches.last_instruction == LastInstruction::InterruptDeferred
            || number(&after["ei"]) == 0,
        "{name}"
    );
    for row in rows(&after["ram"]) {
        assert_eq!(
            u16::from(bench.memory[usize::from(number(&row[0]))]),
            number(&row[1]),
            "{name}"
        );
    }
    for row in rows(&case["ports"]).filter(|row| row[2] == "w") {
        let output = Event::Output(number(&row[0]), number(&row[1]) as u8);
        assert!(bench.events.iter().any(|&(_, event)| event == output), "{name}");
    }
    let expected: Vec<_> = (0..)
        .zip(rows(&case["cycles"]))
        .map(|(time, row)| (time, row[2].as_str().unwrap(), number(&row[0])))
        .collect();
    assert_eq!(bench.now as usize, expected.len(), "T-states of {name}");
    let expected: Vec<_> = expected.into_iter().filter(|&(_, pins, _)| pins != "----").collect();
    assert_eq!(strobes(&bench.events), expected, "{name}");
}

#[test]
#[ignore = "needs the outside test sets; see docs/testing.md"]
fn all_40100_single_step_cases_pass() {
    let path = crate::testing::conformance_file("single-step/z80-first25.jsonl.gz");
    let file = flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap());
    let cases =
        BufReader::new(file).lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap());
    assert_eq!(cases.map(|case: Value| check(&case)).count(), 40_100);
}
