//! Where the time goes. Every T-state is charged to one address, and to one BASIC statement.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::labels::Labels;
use super::observer::Move;
use crate::basic::{lister, stored};
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Machine, RAM_START};

const BAR_LENGTH: f64 = 20.0;
/// Characters of BASIC that a row shows.
const EXCERPT: usize = 36;
/// A 128K's editor ROM is counted apart, after the last address.
const EDITOR_ROM: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Lines,
    Statements,
    Labels,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    t_states: u64,
    count: u64,
}

pub struct Profile {
    pub is_running: bool,
    addresses: Vec<Tally>,
    halted: u64,
    statements: BTreeMap<Option<Position>, Tally>,
    line_starts: BTreeMap<u16, u64>,
    address: usize,
    statement: Option<Position>,
}

struct Row {
    name: String,
    tally: Tally,
    text: String,
}

fn slot(machine: &Machine) -> usize {
    let pc = machine.cpu.pc();
    let in_editor = pc < RAM_START && !machine.memory().paging().has_basic_rom();
    if in_editor { EDITOR_ROM } else { pc.into() }
}

impl Profile {
    /// `statement` is the one that is running, if any.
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

    pub(super) fn charge(&mut self, machine: &Machine, moved: Move, t_states: u64) {
        self.statements.entry(self.statement).or_default().t_states += t_states;
        match moved {
            Move::Wait { .. } => self.halted += t_states,
            Move::Interrupt => self.addresses[slot(machine)].t_states += t_states,
            Move::Instruction | Move::Run => self.addresses[self.address].t_states += t_states,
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
                    let stored =
                        stored::lines(sysvars::program(memory)).find(|it| it.number == line);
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

    fn never_ran(&self, machine: &Machine) -> Vec<String> {
        let has_run = |&line: &u16| {
            let [first, last] = [0, u8::MAX].map(|statement| Some(Position { line, statement }));
            self.statements.range(first..=last).next().is_some()
        };
        let numbers = stored::lines(sysvars::program(machine.memory())).map(|line| line.number);
        numbers.filter(|line| !has_run(line)).map(|line| line.to_string()).collect()
    }

    pub fn table(&self, grouping: Grouping, machine: &Machine, labels: &Labels) -> String {
        let (heading, mut rows) = match grouping {
            Grouping::Lines => ("line", self.by_position(machine, true)),
            Grouping::Statements => ("statement", self.by_position(machine, false)),
            Grouping::Labels => ("label", self.by_label(labels)),
        };
        rows.retain(|row| row.tally.t_states > 0);
        rows.sort_by_key(|row| std::cmp::Reverse(row.tally.t_states));
        let total: u64 = rows.iter().map(|row| row.tally.t_states).sum();
        let most = rows.first().map_or(1, |row| row.tally.t_states);
        let width = rows.iter().map(|row| row.name.chars().count()).fold(heading.len(), usize::max);
        let width = width.clamp("total".len(), 40);
        let figures = |t_states: u64| {
            let seconds = t_states as f64 / f64::from(machine.model().clock_hz);
            let share = 100.0 * t_states as f64 / total.max(1) as f64;
            format!("{t_states:>11} {seconds:>8.3} {share:>5.1}%")
        };
        let mut table = format!("{heading:width$}    T-states  seconds  share    count\n");
        for Row { name, tally, text } in rows {
            let bar =
                "#".repeat((BAR_LENGTH * tally.t_states as f64 / most as f64).round() as usize);
            let text: String = text.chars().take(EXCERPT).collect();
            let (figures, count) = (figures(tally.t_states), tally.count);
            let row = format!("{name:width$} {figures} {count:>8}  {bar:20}  {text}");
            let _ = writeln!(table, "{}", row.trim_end());
        }
        let _ = writeln!(table, "{:width$} {}", "total", figures(total));
        let idle = self.never_ran(machine);
        if grouping != Grouping::Labels && !idle.is_empty() {
            let _ = writeln!(table, "never ran: {}", idle.join(" "));
        }
        table
    }

    /// Lines, if any has run.
    pub fn natural_grouping(&self, labels: &Labels) -> Grouping {
        let has_lines = self.statements.keys().any(Option::is_some);
        if has_lines && labels.is_empty() { Grouping::Lines } else { Grouping::Labels }
    }
}
