//! The profiler, which measures where the time goes.
//!
//! It is exact, and does not sample. Every T-state is charged to one address, and also to one BASIC
//! statement. The totals can then be grouped by label, by line or by statement.

use std::collections::BTreeMap;

use super::labels::Labels;
use super::observer::Move;
use crate::basic::{lister, stored};
use crate::cpu::Followed;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Machine, ROM_LENGTH, RomId};

/// The index in `addresses` under which all of a 128K's editor ROM is counted.
const EDITOR_ROM: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Lines,
    Statements,
    Labels,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub t_states: u64,
    /// How many times the instruction, routine, statement or line was started.
    pub count: u64,
}

pub struct Profile {
    pub is_running: bool,
    addresses: Vec<Tally>,
    /// The T-states that the CPU spent halted.
    halted: u64,
    /// The tally of each statement. `None` has the time spent outside any line of the program.
    statements: BTreeMap<Option<Position>, Tally>,
    line_starts: BTreeMap<u16, u64>,
    /// The index in `addresses` of the instruction that is running.
    address: usize,
    statement: Option<Position>,
}

/// The time spent in one routine, line or statement.
pub struct Row {
    pub name: String,
    pub tally: Tally,
    /// The BASIC of a line or a statement.
    pub text: String,
}

/// The index in `Profile::addresses` of the instruction at `pc`, while `rom` is paged in.
fn slot_at(pc: u16, rom: Option<RomId>) -> usize {
    let is_editor = rom.is_some_and(|rom| !matches!(rom, RomId::Basic | RomId::Cartridge));
    if is_editor && usize::from(pc) < ROM_LENGTH { EDITOR_ROM } else { pc.into() }
}

/// The same for the next instruction.
fn slot(machine: &Machine) -> usize {
    slot_at(machine.cpu.pc(), machine.memory().rom_at(0))
}

impl Profile {
    /// Starts a profile. `statement` is the BASIC statement that is already running, if any.
    pub fn new(statement: Option<Position>) -> Self {
        Self {
            is_running: true,
            addresses: vec![Tally::default(); EDITOR_ROM + 1],
            halted: 0,
            statements: BTreeMap::new(),
            line_starts: BTreeMap::new(),
            address: 0,
            statement: statement.filter(|position| position.is_in_program()),
        }
    }

    pub(super) fn start_instruction(&mut self, machine: &Machine) {
        self.address = slot(machine);
        self.addresses[self.address].count += 1;
        let Some(event) = interpreter::event(machine) else { return };
        let position = Position::of(machine.memory());
        self.statement =
            (event == Event::Statement && position.is_in_program()).then_some(position);
        if self.statement.is_some() {
            self.statements.entry(self.statement).or_default().count += 1;
            *self.line_starts.entry(position.line).or_default() +=
                u64::from(position.starts_line(machine.memory()));
        }
    }

    /// Charges an instruction to its address. Its statement is charged at the end of the move.
    #[inline(always)]
    pub(super) fn follow(&mut self, instruction: &Followed, rom: Option<RomId>) {
        let tally = &mut self.addresses[slot_at(instruction.pc[0], rom)];
        tally.count += 1;
        tally.t_states += u64::from(instruction.t_states);
    }

    /// Charges the time that a move took. Accepting an interrupt is charged to its handler.
    pub(super) fn charge(&mut self, machine: &Machine, moved: Move, t_states: u64) {
        self.statements.entry(self.statement).or_default().t_states += t_states;
        match moved {
            Move::Wait { .. } => self.halted += t_states,
            Move::Interrupt => self.addresses[slot(machine)].t_states += t_states,
            Move::Instruction => self.addresses[self.address].t_states += t_states,
            Move::Run => {}
        }
    }

    fn by_label(&self, labels: &Labels) -> Vec<Row> {
        let mut rows: BTreeMap<String, Tally> = BTreeMap::new();
        for (slot, tally) in self.addresses.iter().enumerate().filter(|(_, it)| it.t_states > 0) {
            let (name, is_start) = match u16::try_from(slot).map(|it| (it, labels.before(it, true)))
            {
                Ok((address, Some((name, start)))) => (name.to_owned(), address == start),
                Ok((address, None)) => (format!("0x{:02X}xx", address >> 8), false),
                Err(_) => ("(editor ROM)".to_owned(), false),
            };
            let row = rows.entry(name).or_default();
            row.t_states += tally.t_states;
            row.count += if is_start { tally.count } else { 0 };
        }
        rows.insert("(halted)".to_owned(), Tally { t_states: self.halted, count: 0 });
        rows.into_iter().map(|(name, tally)| Row { name, tally, text: String::new() }).collect()
    }

    fn by_position(&self, machine: &Machine, by_line: bool) -> Vec<Row> {
        let memory = machine.memory();
        let mut rows: Vec<Row> = Vec::new();
        for (position, &(mut tally)) in &self.statements {
            let (name, text) = match *position {
                None => ("(no line)".to_owned(), None),
                Some(Position { line, .. }) if by_line => {
                    tally.count = self.line_starts.get(&line).copied().unwrap_or(0);
                    let stored = stored::find_line(sysvars::program(memory), line);
                    (line.to_string(), stored.map(|line| lister::shown(line.body())))
                }
                Some(position) => (position.to_string(), position.text(memory)),
            };
            match rows.last_mut().filter(|last| last.name == name) {
                Some(last) => last.tally.t_states += tally.t_states,
                None => rows.push(Row { name, tally, text: text.unwrap_or_default() }),
            }
        }
        rows
    }

    /// The numbers of the program's lines that have not run.
    pub fn never_ran(&self, machine: &Machine) -> Vec<u16> {
        let has_run = |&line: &u16| {
            let [first, last] = [0, u8::MAX].map(|statement| Some(Position { line, statement }));
            self.statements.range(first..=last).next().is_some()
        };
        let numbers = stored::lines(sysvars::program(machine.memory())).map(|line| line.number);
        numbers.filter(|line| !has_run(line)).collect()
    }

    /// The profile's rows, from the most time to the least. Those with no time are left out.
    pub fn rows(&self, grouping: Grouping, machine: &Machine, labels: &Labels) -> Vec<Row> {
        let mut rows = match grouping {
            Grouping::Lines => self.by_position(machine, true),
            Grouping::Statements => self.by_position(machine, false),
            Grouping::Labels => self.by_label(labels),
        };
        rows.retain(|row| row.tally.t_states > 0);
        rows.sort_by_key(|row| std::cmp::Reverse(row.tally.t_states));
        rows
    }

    /// The grouping to use if the user names none: by line if BASIC has run and no labels are
    /// loaded, and otherwise by label.
    pub fn natural_grouping(&self, labels: &Labels) -> Grouping {
        let has_lines = self.statements.keys().any(Option::is_some);
        if has_lines && labels.is_empty() { Grouping::Lines } else { Grouping::Labels }
    }
}
