//! The BASIC interpreter, seen from outside: where it is, how it got there, and why it stopped.
//!
//! A program is a list of numbered lines, each with statements separated by colons. Every program
//! or command ends with a report such as "0 OK, 10:1", which gives a code, a message, and the line
//! and statement that ran last.

use std::fmt;

use super::addresses::tables::REPORT_TEXTS;
use super::addresses::{self, MAIN_REPORT, RomMap};
use super::rom::{self, AMSTRAD_48};
use super::sysvars::{self, ERR_NR, ERR_SP, IS_RUNNING, PPC, SUBPPC, on_128k};
use crate::basic::{LAST_LINE, lister, stored};
use crate::hardware::machine::{Machine, Memory, ROM_LENGTH, RomId};

/// Something that the interpreter is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A statement is starting.
    Statement,
    /// The program or the command is over.
    Report,
    /// BASIC is starting afresh, after a reset or NEW.
    Restart,
}

/// The addresses of the error handlers while a program runs, in 48 BASIC, 128 BASIC and +3 BASIC.
/// ERR_SP points to the address of the current handler.
const MAIN_ERROR_HANDLERS: [u16; 3] =
    [MAIN_REPORT, on_128k::ERROR_HANDLER, on_128k::PLUS_3_ERROR_HANDLER];
/// The most error handlers that can be on the stack. INPUT, the editor and its printing each push
/// the old ERR_SP and then a handler of their own.
const MAX_HANDLERS: usize = 4;
/// The byte that marks the end of the GO SUB stack. It is where an entry would have its line
/// number's high byte.
const GO_SUB_END: u8 = 0x3E;
/// The bit that marks the last character of a report's text.
const LAST_CHARACTER: u8 = 0x80;

/// A statement's position in the program. A command typed at the prompt is shown as line 0, as it
/// is in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u16,
    /// The statement's number within its line, from 1.
    pub statement: u8,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.is_in_program() { self.line } else { 0 };
        write!(formatter, "{line}:{}", self.statement)
    }
}

impl Position {
    /// The position of the statement that is running, or that ran last.
    pub fn of(memory: &Memory) -> Self {
        Self { line: memory.word(PPC), statement: memory.byte(SUBPPC) }
    }

    pub fn is_in_program(self) -> bool {
        self.line <= LAST_LINE
    }

    fn statements(self, memory: &Memory) -> impl Iterator<Item = &[u8]> {
        let body = if self.is_in_program() {
            stored::find_line(sysvars::program(memory), self.line).map(|line| line.body())
        } else {
            Some(sysvars::edit_line(memory))
        };
        body.into_iter().flat_map(stored::statements)
    }

    /// The statement as it would be listed.
    pub fn text(self, memory: &Memory) -> Option<String> {
        self.statements(memory).nth(usize::from(self.statement).checked_sub(1)?).map(lister::shown)
    }

    /// Whether this is the first statement of its line to run. That need not be number 1, because
    /// the ROM passes over empty statements.
    pub fn starts_line(self, memory: &Memory) -> bool {
        let earlier = usize::from(self.statement).saturating_sub(1);
        earlier == 0 || self.statements(memory).take(earlier).all(<[u8]>::is_empty)
    }
}

fn events_in(map: &RomMap) -> impl Iterator<Item = (u16, Event)> {
    let events = [
        (map.statement, Event::Statement),
        (map.report, Event::Report),
        (map.restart, Event::Restart),
    ];
    events.into_iter().filter_map(|(address, event)| Some((address?, event)))
}

/// Every address, in any ROM, at which the interpreter starts a statement, makes a report or
/// restarts.
pub fn addresses() -> impl Iterator<Item = u16> {
    RomMap::ALL.into_iter().flat_map(events_in).map(|(address, _)| address)
}

/// Every address at which a program can end: by a report, by NEW, or by a reset.
pub fn end_addresses() -> impl Iterator<Item = u16> {
    RomMap::ALL
        .into_iter()
        .flat_map(|map| [map.report, map.restart])
        .flatten()
        .chain([addresses::RESET])
}

/// Whether the CPU is about to run the first instruction after a reset.
pub fn is_at_reset(machine: &Machine) -> bool {
    machine.cpu.pc() == addresses::RESET
}

/// What the interpreter is about to do (start a statement, make a report or restart), if PC is at
/// the ROM address for one of those.
pub fn event(machine: &Machine) -> Option<Event> {
    let memory = machine.memory();
    let pc = machine.cpu.pc();
    let rom = memory.rom_at(pc)?;
    let (_, event) = events_in(RomMap::of(rom)).find(|&(address, _)| address == pc)?;
    let is_amstrads = rom != RomId::Basic || rom::is_amstrads_at(memory.unpaged(0, ROM_LENGTH), pc);
    // The ROM's syntax check passes the same address for each statement, so a statement counts only
    // while BASIC is running.
    (is_amstrads && (event != Event::Statement || IS_RUNNING.is_set(memory))).then_some(event)
}

/// The report that the ROM is about to print. Call it at `Event::Report`.
pub fn report(memory: &Memory) -> String {
    let number = memory.byte(ERR_NR).wrapping_add(1);
    let mut texts = AMSTRAD_48[REPORT_TEXTS].split_inclusive(|code| code & LAST_CHARACTER != 0);
    let name = match (char::from_digit(number.into(), 36), texts.nth(number.into())) {
        (Some(code), Some(text)) => {
            let text: String = text.iter().map(|code| char::from(code & !LAST_CHARACTER)).collect();
            format!("{} {text}", code.to_ascii_uppercase())
        }
        _ => format!("report {number}"),
    };
    format!("{name}, {}", Position::of(memory))
}

/// The GO SUBs that have yet to return, newest first. Returns `None` if BASIC's stack is not in
/// order, as happens when machine code has taken over.
pub fn go_subs(memory: &Memory) -> Option<Vec<Position>> {
    let word = |address| memory.unpaged(address, 2).try_into().ok().map(u16::from_le_bytes);
    let handler = std::iter::successors(word(ERR_SP), |&at| word(at.checked_add(2)?))
        .take(MAX_HANDLERS)
        .find(|&at| word(at).is_some_and(|handler| MAIN_ERROR_HANDLERS.contains(&handler)))?;
    let (entries, _) = memory.unpaged(handler.checked_add(2)?, usize::MAX).as_chunks();
    let position = |&[low, high, next]: &[u8; 3]| {
        let line = u16::from_le_bytes([low, high]);
        let statement = next.wrapping_sub(1);
        (high != GO_SUB_END).then_some(Position { line, statement })
    };
    Some(entries.iter().map_while(position).collect())
}
