//! The BASIC interpreter, seen from outside: where it is, how it got there, and why it stopped.

use std::fmt;

use super::rom::{self, AMSTRAD_48};
use super::sysvars::{self, ERR_NR, ERR_SP, IS_RUNNING, PPC, SUBPPC};
use crate::basic::{LAST_LINE, lister, stored};
use crate::machine::{Hardware, Machine, Memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Statement,
    /// The program or the command is over.
    Report,
    /// A reset, or NEW.
    Restart,
}

/// In the BASIC ROM, in a 128K's editor ROM, and in a +2's.
const EVENTS: [([u16; 3], Event); 3] = [
    ([0x1B3D, 0x17D6, 0x17F5], Event::Statement),
    ([0x1303, 0x0321, 0x0321], Event::Report),
    ([0x11CB, 0x019D, 0x019D], Event::Restart),
];

/// What ERR_SP points to while a program runs, in 48 BASIC and in 128 BASIC.
const MAIN_ERROR_HANDLERS: [u16; 2] = [0x1303, 0x5B1D];
/// INPUT, the editor and its printing each put in a handler of their own, above the last ERR_SP.
const MOST_HANDLERS: usize = 4;
/// In place of a line's high byte, it ends the GO SUB stack.
const GO_SUB_END: u8 = 0x3E;
const REPORT_TEXTS: std::ops::Range<usize> = 0x1392..0x1537;
const LAST_CHARACTER: u8 = 0x80;

/// Line 0 stands for a command that was typed at the prompt, as it does in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u16,
    /// Counted from 1.
    pub statement: u8,
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.is_in_program() { self.line } else { 0 };
        write!(formatter, "{line}:{}", self.statement)
    }
}

impl Position {
    pub fn of(memory: &Memory) -> Self {
        Self { line: memory.word(PPC), statement: memory.byte(SUBPPC) }
    }

    pub fn is_in_program(self) -> bool {
        self.line <= LAST_LINE
    }

    fn statements(self, memory: &Memory) -> impl Iterator<Item = &[u8]> {
        let body = match self.is_in_program() {
            true => stored::lines(sysvars::program(memory))
                .find(|line| line.number == self.line)
                .map(|line| line.body()),
            false => Some(sysvars::edit_line(memory)),
        };
        body.into_iter().flat_map(stored::statements)
    }

    pub fn text(self, memory: &Memory) -> Option<String> {
        self.statements(memory).nth(usize::from(self.statement).checked_sub(1)?).map(lister::shown)
    }

    /// The ROM passes over empty statements, so the first to run need not be number 1.
    pub fn starts_line(self, memory: &Memory) -> bool {
        let earlier = usize::from(self.statement).saturating_sub(1);
        earlier == 0 || self.statements(memory).take(earlier).all(<[u8]>::is_empty)
    }
}

/// Every address at which `event` may find one.
pub fn addresses() -> impl Iterator<Item = u16> {
    EVENTS.into_iter().flat_map(|(addresses, _)| addresses)
}

/// The same, but only for the events that end a program.
pub fn end_addresses() -> impl Iterator<Item = u16> {
    let ends = EVENTS.into_iter().filter(|&(_, event)| event != Event::Statement);
    ends.flat_map(|(addresses, _)| addresses)
}

/// What the next instruction starts.
pub fn event(machine: &Machine) -> Option<Event> {
    let (memory, pc, hardware) = (machine.memory(), machine.cpu.pc(), machine.model().hardware);
    let column = match hardware {
        _ if memory.paging().has_basic_rom() => 0,
        Hardware::Plus2 => 2,
        _ => 1,
    };
    let &(_, event) = EVENTS.iter().find(|(addresses, _)| addresses[column] == pc)?;
    let is_amstrads = column > 0 || rom::is_amstrads_at(memory, pc);
    // The syntax check goes through the same loop.
    (is_amstrads && (event != Event::Statement || IS_RUNNING.is_set(memory))).then_some(event)
}

/// To be called at `Event::Report`. It is as the ROM will print it.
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

/// The GO SUBs that have yet to return, newest first. Nothing, if BASIC's stack is not in order.
pub fn go_subs(memory: &Memory) -> Option<Vec<Position>> {
    let word = |address| memory.unpaged(address, 2).try_into().ok().map(u16::from_le_bytes);
    let handler = std::iter::successors(word(ERR_SP), |&at| word(at.checked_add(2)?))
        .take(MOST_HANDLERS)
        .find(|&at| word(at).is_some_and(|handler| MAIN_ERROR_HANDLERS.contains(&handler)))?;
    let (entries, _) = memory.unpaged(handler.checked_add(2)?, usize::MAX).as_chunks();
    let position = |&[low, high, next]: &[u8; 3]| {
        let (line, statement) = (u16::from_le_bytes([low, high]), next.wrapping_sub(1));
        (high != GO_SUB_END).then_some(Position { line, statement })
    };
    Some(entries.iter().map_while(position).collect())
}
