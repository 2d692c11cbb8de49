//! The machine in words.

use std::fmt::Write;

use super::disassembler::{self, Instruction};
use super::labels::Labels;
use super::register;
use super::scope::MEMORY_SIZE;
use crate::basic::{charset, variables};
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Access, BANK_LENGTH, BANKS_48K, Cause, Machine, Memory, RAM_START, Use};

const DUMP_WIDTH: usize = 16;
const TOP_SLOT: usize = 3 * BANK_LENGTH;

fn bytes_at(memory: &Memory, address: u16) -> [u8; 4] {
    [0, 1, 2, 3].map(|offset| memory.byte(address.wrapping_add(offset)))
}

fn decode(memory: &Memory, labels: &Labels, address: u16) -> Instruction {
    disassembler::disassemble(bytes_at(memory, address), address, |word, is_address| {
        labels.at(word, memory).filter(|_| is_address || word >= RAM_START).map(str::to_owned)
    })
}

fn hex(bytes: &[u8], gap: &str) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(gap)
}

/// Returns its length too.
fn instruction_line(memory: &Memory, labels: &Labels, address: u16, name: &str) -> (String, u16) {
    let Instruction { length, text } = decode(memory, labels, address);
    let bytes = hex(&bytes_at(memory, address)[..length.into()], "");
    (format!("{address:04X}  {bytes:8}  {name:15} {text}"), length)
}

pub fn listing(memory: &Memory, labels: &Labels, mut address: u16, count: usize) -> String {
    let mut listing = String::new();
    for _ in 0..count {
        let name = labels.at(address, memory).unwrap_or_default();
        let (line, length) = instruction_line(memory, labels, address, name);
        let _ = writeln!(listing, "{line}");
        address = address.wrapping_add(length);
    }
    listing
}

fn next_instruction(machine: &Machine, labels: &Labels) -> String {
    let (memory, is_halted) = (machine.memory(), machine.cpu.is_halted());
    let address = machine.cpu.pc().wrapping_sub(is_halted.into());
    let name = labels.near(address, memory).unwrap_or_default();
    instruction_line(memory, labels, address, &name).0 + if is_halted { " (waiting)" } else { "" }
}

pub(super) fn add_trace_line(machine: &Machine, labels: &Labels, trace: &mut String) {
    let (frame, time, all) = (machine.frame(), machine.time(), machine.cpu.registers());
    let _ = writeln!(
        trace,
        "{frame}:{time:05}  {:52} AF={:04X} BC={:04X} DE={:04X} HL={:04X} IX={:04X} IY={:04X} SP={:04X}",
        next_instruction(machine, labels),
        all.af,
        all.bc,
        all.de,
        all.hl,
        all.ix,
        all.iy,
        all.sp
    );
}

fn statement(position: Position, memory: &Memory) -> String {
    format!("{position}  {}", position.text(memory).unwrap_or_default()).trim_end().to_owned()
}

/// What is about to run: a statement or a report if one is just starting, or else an instruction.
pub fn next(machine: &Machine, labels: &Labels, prefers_basic: bool) -> String {
    let memory = machine.memory();
    match interpreter::event(machine).filter(|_| prefers_basic) {
        Some(Event::Statement) => statement(Position::of(memory), memory),
        Some(Event::Report) => {
            let text = Position::of(memory).text(memory).unwrap_or_default();
            format!("{}  {text}", interpreter::report(memory)).trim_end().to_owned()
        }
        _ => next_instruction(machine, labels),
    }
}

pub fn whereabouts(machine: &Machine, labels: &Labels, is_running_basic: bool) -> String {
    let (memory, registers, model) = (machine.memory(), machine.cpu.registers(), machine.model());
    let (frame, time, flags) = (machine.frame(), machine.time(), register::flags(&registers));
    let mut text = format!("{}\n{registers}\n", next_instruction(machine, labels));
    let _ = write!(text, "flags {flags}, frame {frame}, T-state {time}");
    if model.hardware.has_paging() {
        let paging = memory.paging();
        let (rom, top, screen) =
            (u8::from(paging.has_basic_rom()), paging.top_bank(), paging.screen_bank());
        let ([first, second, _], lock) =
            (BANKS_48K, if paging.is_locked() { ", locked" } else { "" });
        let _ = write!(text, ", ROM {rom}, banks {first} {second} {top}, screen {screen}{lock}");
    }
    let position = Position::of(memory);
    if is_running_basic && position.text(memory).is_some() {
        let _ = write!(text, "\n{}", statement(position, memory));
    }
    text + "\n"
}

fn named(address: u16, labels: &Labels, memory: &Memory) -> String {
    let name = labels.near(address, memory).map(|name| format!(" ({name})"));
    format!("0x{address:04X}{}", name.unwrap_or_default())
}

pub fn access(access: Access, memory: &Memory, labels: &Labels) -> String {
    let Access { kind, address, old, value, by } = access;
    let by = match by {
        Cause::Instruction(pc) => {
            format!("{} at {}", decode(memory, labels, pc).text, named(pc, labels, memory))
        }
        Cause::Interrupt => "an interrupt".to_owned(),
        Cause::TrappedLoad => "the tape".to_owned(),
    };
    let place = named(address, labels, memory);
    match kind {
        Use::Read => format!("{by} read {value} from {place}"),
        Use::Write => format!("{by} wrote {value} over {old} at {place}"),
        Use::In => format!("{by} read {value} from port 0x{address:04X}"),
        Use::Out => format!("{by} wrote {value} to port 0x{address:04X}"),
    }
}

fn visible(memory: &Memory) -> Vec<u8> {
    memory.bytes(0, MEMORY_SIZE).collect()
}

pub fn dump(memory: &Memory, start: u16, count: usize) -> String {
    let bytes: Vec<u8> = memory.bytes(start, count).collect();
    let character =
        |&code: &u8| charset::to_unicode(code).filter(|_| code.is_ascii()).unwrap_or('.');
    let row = |(number, row): (usize, &[u8])| {
        let (address, text) = (usize::from(start) + number * DUMP_WIDTH, row.iter().map(character));
        format!("{address:04X}  {:47}  {}\n", hex(row, " "), String::from_iter(text))
    };
    bytes.chunks(DUMP_WIDTH).enumerate().map(row).collect()
}

/// In what the CPU sees, and then in the banks that are paged out.
pub fn find(machine: &Machine, labels: &Labels, wanted: &[u8]) -> String {
    let memory = machine.memory();
    let places = |bytes: &[u8]| -> Vec<usize> {
        let windows = bytes.windows(wanted.len()).enumerate();
        windows.filter_map(|(place, window)| (window == wanted).then_some(place)).collect()
    };
    let seen = places(&visible(memory)).into_iter().map(|it| named(it as u16, labels, memory));
    let mut text: String = seen.map(|line| line + "\n").collect();
    let in_view = [BANKS_48K[0], BANKS_48K[1], memory.paging().top_bank()];
    for &bank in machine.model().hardware.banks().iter().filter(|bank| !in_view.contains(bank)) {
        for place in places(memory.bank(bank)) {
            let _ = writeln!(text, "0x{:04X} in bank {bank}", TOP_SLOT + place);
        }
    }
    text
}

pub fn variables(memory: &Memory) -> String {
    variables::all(sysvars::variables(memory)).map(|variable| format!("{variable}\n")).collect()
}

pub fn go_subs(memory: &Memory) -> Option<String> {
    let line = |position| statement(position, memory) + "\n";
    Some(interpreter::go_subs(memory)?.into_iter().map(line).collect())
}
