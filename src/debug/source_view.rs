//! Shows where the machine is in its source, and how it got there.

use anyhow::{Context, Result};

use super::address::Address;
use super::beam;
use super::calls::{Call, CallKind};
use super::disassembler::{self, Flow};
use super::labels::Labels;
use super::overlays;
use super::source_map::SourceLine;
use super::view::{decode, named, with_place};
use crate::basic::{lister, stored};
use crate::firmware::interpreter::Position;
use crate::firmware::sysvars;
use crate::hardware::machine::{Machine, Memory};

/// The number of lines that `list` shows before its middle line, and after it.
const CONTEXT: usize = 4;
/// The most calls that a backtrace shows.
const MAX_SHOWN: usize = 100;

/// The address of the next instruction, or of the HALT at which the CPU is waiting.
pub fn here(machine: &Machine) -> Address {
    Address::paged(machine.cpu.pc().wrapping_sub(machine.cpu.is_halted().into()), machine.memory())
}

fn with_text(line: SourceLine, labels: &Labels) -> String {
    let text = labels.source.text(line).unwrap_or_default().replace('\t', " ");
    format!("{}  {}", labels.source.describe(line), text.trim()).trim_end().to_owned()
}

/// The text that shows a stop's position in the source: the source line of the next instruction or,
/// with `is_basic`, of the current BASIC line. Inside a macro, a second string shows the line in
/// the macro. The list is empty if no source is known.
pub fn stop(machine: &Machine, labels: &Labels, is_basic: bool) -> Vec<String> {
    if is_basic {
        let line = labels.source.origin_of_basic(Position::of(machine.memory()).line);
        return Vec::from_iter(line.map(|line| with_text(line, labels)));
    }
    let Some(origin) = overlays::origin(here(machine), labels, machine.memory()) else {
        return Vec::new();
    };
    let inner = origin.in_macro.map(|line| format!("  in {}", with_text(line, labels)));
    [with_text(origin.line, labels)].into_iter().chain(inner).collect()
}

pub fn source_line(machine: &Machine, labels: &Labels) -> Option<SourceLine> {
    Some(overlays::origin(here(machine), labels, machine.memory())?.line)
}

/// The lines of a file around `middle`, with a mark at the one that will run next.
pub fn source_lines(middle: SourceLine, machine: &Machine, labels: &Labels) -> Result<String> {
    let file = &labels.source.files[middle.file];
    let running = || labels.source.origin_of_basic(Position::of(machine.memory()).line);
    let next = source_line(machine, labels).or_else(running);
    let range =
        middle.number.saturating_sub(CONTEXT as u32)..=middle.number.saturating_add(CONTEXT as u32);
    let row = |(&number, text): (&u32, &String)| {
        let mark = if next == Some(SourceLine { number, ..middle }) { '>' } else { ' ' };
        format!("{mark}{number:5}  {}", text.replace('\t', "        ")).trim_end().to_owned() + "\n"
    };
    let rows: String = file.text.range(range).map(row).collect();
    Some(rows)
        .filter(|rows| !rows.is_empty())
        .with_context(|| format!("{} has no such line, or cannot be read", file.path.display()))
}

/// The lines of the BASIC program around the first whose number is `middle` or more.
pub fn basic_lines(middle: u16, labels: &Labels, memory: &Memory) -> Result<String> {
    let lines: Vec<_> = stored::lines(sysvars::program(memory)).collect();
    let last = lines.len().checked_sub(1).context(
        "there is no source for the current instruction, and no BASIC program in memory",
    )?;
    let index = lines.iter().position(|line| line.number >= middle).unwrap_or(last);
    let row = |line: &stored::StoredLine| {
        let mark = if line.number == Position::of(memory).line { '>' } else { ' ' };
        let row = format!("{mark}{:5} {}", line.number, lister::shown(line.body()));
        with_place(row, line.number, labels) + "\n"
    };
    Ok(lines[index.saturating_sub(CONTEXT)..=(index + CONTEXT).min(last)].iter().map(row).collect())
}

/// Formats a backtrace: the current instruction, and then each call that has yet to return, the
/// newest first.
pub fn backtrace(calls: &[Call], machine: &Machine, labels: &Labels) -> String {
    let memory = machine.memory();
    let sp = machine.cpu.sp();
    let row = |address: Address, what: String| {
        let source = overlays::origin(address, labels, memory)
            .map(|it| format!("  {}", labels.source.describe(it.line)));
        format!("{}  {what}{}\n", named(address, labels, memory), source.unwrap_or_default())
    };
    let mut text = row(here(machine), decode(memory, labels, here(machine)).text);
    for call in calls.iter().rev().take(MAX_SHOWN) {
        let target = labels.near(call.to, memory).unwrap_or(call.to.bare().to_string());
        let what = match call.kind {
            CallKind::Call => format!("called {target}"),
            CallKind::Interrupt => format!("was interrupted by {target}"),
            CallKind::Guess => format!("seems to have called {target}"),
        };
        let is_popped = matches!(sp.wrapping_sub(call.slot), 1..=0xFF);
        text += &row(
            call.from,
            what + if is_popped { ", which has popped its return address" } else { "" },
        );
    }
    if let Some(more @ 1..) = calls.len().checked_sub(MAX_SHOWN) {
        text += &format!("and {more} more\n");
    }
    text
}

/// If the next instruction is a return that will not go back to the newest caller, returns a
/// sentence that explains why.
pub fn stray_return(calls: &[Call], machine: &Machine, labels: &Labels) -> Option<String> {
    let memory = machine.memory();
    let call = calls.last().filter(|it| it.kind != CallKind::Guess)?;
    let is_return = disassembler::flow(memory.word(machine.cpu.pc()).to_le_bytes()) == Flow::Return;
    let extra = Some(call.slot.wrapping_sub(machine.cpu.sp()))
        .filter(|it| is_return && (1..=0xFF).contains(it))?;
    let target = named(machine.stack_word(0).into(), labels, memory);
    let caller = named(call.from, labels, memory);
    Some(format!(
        "This returns to {target}, and not to its caller at {caller}: {extra} bytes have not been popped"
    ))
}

pub fn beam(machine: &Machine) -> String {
    let [column, line] = beam::position(machine.time(), machine.model());
    format!("beam at line {line}, column {column}")
}
