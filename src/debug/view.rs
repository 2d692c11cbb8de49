//! Shows the machine and the debugger's results as text, for the prompt and for scripts.

use std::fmt::Write;

use super::address::{Address, TOP_SLOT};
use super::breakpoint::{Breakpoint, Site, Target};
use super::breakpoints::Breakpoints;
use super::disassembler::{self, Instruction};
use super::labels::Labels;
use super::register;
use super::scope::MEMORY_SIZE;
use super::search::MemorySearch;
use super::stopwatch::Reading;
use crate::basic::{charset, variables};
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::Latch;
use crate::hardware::machine::{Access, AccessKind, Cause, Machine, Memory, RAM_START, RomId};

/// The number of bytes in each row of a dump.
const DUMP_WIDTH: usize = 16;
/// The most addresses that are listed for one breakpoint. A breakpoint in a macro has an address
/// for each use of the macro, and beyond this limit only their count is shown.
const MAX_ADDRESSES: usize = 4;

fn bytes_at(memory: &Memory, address: Address) -> [u8; 4] {
    [0, 1, 2, 3].map(|offset| address.plus(offset).byte(memory))
}

/// Disassembles one instruction. An operand that may be just a number gets a label only if it
/// points into RAM.
pub fn decode(memory: &Memory, labels: &Labels, address: Address) -> Instruction {
    disassembler::disassemble(bytes_at(memory, address), address.value, |word, is_address| {
        // Code in the top slot is assumed to refer to its own bank, even if that bank is paged out.
        let bank = if word >= TOP_SLOT && address.value >= TOP_SLOT { address.bank } else { None };
        if !is_address && word < RAM_START {
            return None;
        }
        labels.at(Address { bank, value: word }, memory).map(str::to_owned)
    })
}

/// Disassembles one instruction, with numbers and not labels.
pub(super) fn decode_plainly(memory: &Memory, address: Address) -> Instruction {
    disassembler::disassemble(bytes_at(memory, address), address.value, |_, _| None)
}

pub fn hex(bytes: &[u8], gap: &str) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(gap)
}

/// Returns one line of disassembly, and the length of its instruction.
fn instruction_line(
    memory: &Memory,
    labels: &Labels,
    address: Address,
    name: &str,
) -> (String, u16) {
    let Instruction { length, text } = decode(memory, labels, address);
    let bytes = hex(&bytes_at(memory, address)[..length.into()], "");
    (format!("{:04X}  {bytes:8}  {name:15} {text}", address.value), length)
}

/// Disassembles `count` instructions.
pub fn listing(memory: &Memory, labels: &Labels, mut address: Address, count: usize) -> String {
    let mut listing = String::new();
    for _ in 0..count {
        let name = labels.at(address, memory).unwrap_or_default();
        let (line, length) = instruction_line(memory, labels, address, name);
        let _ = writeln!(listing, "{line}");
        address = address.plus(length);
    }
    listing
}

fn next_instruction(machine: &Machine, labels: &Labels) -> String {
    let memory = machine.memory();
    let is_halted = machine.cpu.is_halted();
    let address = machine.cpu.pc().wrapping_sub(is_halted.into()).into();
    let name = labels.near(address, memory).unwrap_or_default();
    instruction_line(memory, labels, address, &name).0 + if is_halted { " (waiting)" } else { "" }
}

pub(super) fn add_trace_line(machine: &Machine, labels: &Labels, trace: &mut String) {
    let frame = machine.frame();
    let time = machine.time();
    let next = next_instruction(machine, labels);
    let Registers { af, bc, de, hl, ix, iy, sp, .. } = machine.cpu.registers();
    let _ = write!(trace, "{frame}:{time:05}  {next:52} AF={af:04X} BC={bc:04X} DE={de:04X} ");
    let _ = writeln!(trace, "HL={hl:04X} IX={ix:04X} IY={iy:04X} SP={sp:04X}");
}

/// Adds to a row about a BASIC line where that line is in its listing, if that is known.
pub fn with_place(row: String, line: u16, labels: &Labels) -> String {
    match labels.source.place_of_basic(line) {
        Some(place) => format!("{row}  ({place})"),
        None => row,
    }
}

pub(super) fn statement(position: Position, memory: &Memory) -> String {
    format!("{position}  {}", position.text(memory).unwrap_or_default()).trim_end().to_owned()
}

/// Shows what is about to run. That is the next instruction, unless `prefers_basic` is set and a
/// BASIC statement or report is just starting.
pub fn next(machine: &Machine, labels: &Labels, prefers_basic: bool) -> String {
    let memory = machine.memory();
    match interpreter::event(machine) {
        Some(Event::Statement) if prefers_basic => statement(Position::of(memory), memory),
        Some(Event::Report) if prefers_basic => {
            let text = Position::of(memory).text(memory).unwrap_or_default();
            format!("{}  {text}", interpreter::report(memory)).trim_end().to_owned()
        }
        _ => next_instruction(machine, labels),
    }
}

/// Shows the next instruction, the registers, the time, the paging and any BASIC statement.
pub fn machine_state(machine: &Machine, labels: &Labels, is_running_basic: bool) -> String {
    let memory = machine.memory();
    let registers = machine.cpu.registers();
    let model = machine.model();
    let frame = machine.frame();
    let time = machine.time();
    let flags = register::flags(&registers);
    let mut text = format!("{}\n{registers}\n", next_instruction(machine, labels));
    let _ = write!(text, "flags {flags}, frame {frame}, T-state {time}");
    if model.hardware.has_paging() {
        let layout = memory.layout();
        let paging = memory.paging();
        let rom = match memory.rom_at(0) {
            None => "no ROM".to_owned(),
            Some(RomId::TrDos) => "TR-DOS".to_owned(),
            Some(_) => format!("ROM {}", layout.rom_number()),
        };
        let banks = Vec::from_iter(layout.banks().iter().map(usize::to_string)).join(" ");
        let lock = if layout.is_locked() { ", locked" } else { "" };
        let _ = write!(text, ", {rom}, banks {banks}, screen {}{lock}", paging.screen_bank());
    } else if let Some(mode) = machine.latch(Latch::Scld) {
        let _ = write!(text, ", screen mode 0x{mode:02X}");
    }
    let position = Position::of(memory);
    if is_running_basic && position.text(memory).is_some() {
        let _ = write!(text, "\n{}", statement(position, memory));
    }
    text + "\n"
}

/// Formats an address with its nearest label, as in `0x8003 (start+3)`. The address's bank is shown
/// only if that bank is paged out.
pub(super) fn named(address: Address, labels: &Labels, memory: &Memory) -> String {
    let name = labels.near(address, memory).map(|name| format!(" ({name})"));
    let is_paged_in = address.bank == memory.bank_at(address.value);
    format!("{}{}", if is_paged_in { address.bare() } else { address }, name.unwrap_or_default())
}

/// Describes a memory or port access in words: what caused it, and what it read or wrote.
pub fn access(access: Access, memory: &Memory, labels: &Labels) -> String {
    let Access { kind, address, bank, old, value, by } = access;
    let by = match by {
        Cause::Instruction(pc) => {
            format!(
                "{} at {}",
                decode(memory, labels, pc.into()).text,
                named(pc.into(), labels, memory)
            )
        }
        Cause::Interrupt => "an interrupt".to_owned(),
        Cause::TrappedLoad => "the tape".to_owned(),
    };
    let location = named(Address { bank, value: address }, labels, memory);
    match kind {
        AccessKind::Read => format!("{by} read {value} from {location}"),
        AccessKind::Write => format!("{by} wrote {value} over {old} at {location}"),
        AccessKind::In => format!("{by} read {value} from port 0x{address:04X}"),
        AccessKind::Out => format!("{by} wrote {value} to port 0x{address:04X}"),
    }
}

pub fn dump(memory: &Memory, start: Address, count: usize) -> String {
    let bytes: Vec<u8> = start.bytes(count, memory).collect();
    let character = |&code: &u8| match charset::to_unicode(code) {
        Some(character) if code.is_ascii() => character,
        _ => '.',
    };
    let row = |(number, row): (usize, &[u8])| {
        let address = usize::from(start.value) + number * DUMP_WIDTH;
        let text = row.iter().map(character);
        format!("{address:04X}  {:47}  {}\n", hex(row, " "), String::from_iter(text))
    };
    bytes.chunks(DUMP_WIDTH).enumerate().map(row).collect()
}

/// Lists every address that holds `wanted`: first in the memory that the CPU sees, and then in the
/// banks that are paged out.
pub fn find(machine: &Machine, labels: &Labels, wanted: &[u8], includes_rom: bool) -> String {
    let memory = machine.memory();
    let offsets = |bytes: &[u8]| -> Vec<usize> {
        let windows = bytes.windows(wanted.len()).enumerate();
        windows.filter_map(|(offset, window)| (window == wanted).then_some(offset)).collect()
    };
    let visible: Vec<u8> = memory.bytes(0, MEMORY_SIZE).collect();
    let seen = offsets(&visible).into_iter().map(|offset| offset as u16);
    let seen = seen.filter(|&address| includes_rom || memory.bank_at(address).is_some());
    let seen = seen.map(|address| named(address.into(), labels, memory));
    let mut text: String = seen.map(|line| line + "\n").collect();
    let in_view = memory.layout().banks();
    for &bank in machine.model().hardware.banks().iter().filter(|bank| !in_view.contains(bank)) {
        for offset in offsets(memory.bank(bank)) {
            let _ = writeln!(text, "0x{:04X} in bank {bank}", usize::from(TOP_SLOT) + offset);
        }
    }
    text
}

/// Lists the bytes that a search has left: each one's address, and its value now.
pub fn search(search: &MemorySearch, labels: &Labels, memory: &Memory) -> String {
    let row = |address: Address| {
        format!("{}  {}\n", named(address, labels, memory), address.byte(memory))
    };
    search.addresses(memory).into_iter().map(row).collect()
}

pub fn variables(memory: &Memory) -> String {
    variables::all(sysvars::variables(memory)).map(|variable| format!("{variable}\n")).collect()
}

/// Lists BASIC statements, one to a line.
pub fn statements(positions: &[Position], labels: &Labels, memory: &Memory) -> String {
    positions.iter().map(|&it| with_place(statement(it, memory), it.line, labels) + "\n").collect()
}

/// Shows a breakpoint: its number, the command that set it, and any address.
pub fn breakpoint(number: u32, breakpoint: &Breakpoint, site: &Site) -> String {
    let location = match site {
        Site::Instructions(starts) if starts.len() > MAX_ADDRESSES => {
            format!("{} places", starts.len())
        }
        Site::Instructions(starts) => {
            Vec::from_iter(starts.iter().map(Address::to_string)).join(", ")
        }
        Site::Range(start, count) => format!("{start} to {}", start.plus((count - 1) as u16)),
        Site::Access(start) => start.to_string(),
        Site::Line(line, _) if !matches!(breakpoint.target, Target::Line(..)) => {
            format!("line {line}")
        }
        _ => return format!("{number}  {}", breakpoint.text),
    };
    format!("{number}  {}  ({location})", breakpoint.text)
}

pub fn breakpoints(breakpoints: &Breakpoints) -> String {
    breakpoints.iter().map(|(number, it, site)| breakpoint(number, it, site) + "\n").collect()
}

pub fn stopwatch(reading: Reading) -> String {
    match reading {
        Reading::Elapsed(t_states) => format!("{t_states} T-states"),
        Reading::Laps { count, least, mean, most } => {
            format!("laps {count}, least {least}, mean {mean}, most {most} T-states")
        }
        Reading::NoLaps => "laps 0".to_owned(),
    }
}
