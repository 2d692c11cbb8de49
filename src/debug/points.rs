//! Breakpoints and watchpoints.

use std::collections::BTreeMap;

use anyhow::Result;

use super::expression::Expression;
use super::labels::Labels;
use super::register::Register;
use super::scope::Scope;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Access, Machine, Use, Watch};

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Address(Expression),
    /// With no statement, the line's first.
    Line(u16, Option<u8>),
    /// Any report but "0 OK".
    Error,
    /// So many bytes of memory, or a port.
    Access(&'static [Use], Expression, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub place: Place,
    pub condition: Option<Expression>,
    /// The step that set it.
    pub text: String,
}

#[derive(Clone)]
struct Entry {
    point: Point,
    address: u16,
    /// It is named after a routine, which a 128K's other ROM does not have.
    needs_basic_rom: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub number: u32,
    pub access: Option<Access>,
}

#[derive(Clone, Default)]
pub struct Points {
    entries: BTreeMap<u32, Entry>,
    /// Numbers are not used twice.
    last_number: u32,
}

impl Entry {
    fn new(point: Point, machine: &Machine, labels: &Labels) -> Result<Self> {
        let scope = Scope::new(machine, labels);
        let (address, scope) = match &point.place {
            Place::Address(address) => (scope.address(address, 1)?, Some(scope)),
            Place::Access(_, address, count) => {
                (scope.address(address, *count)?, Some(scope.with_value(0)))
            }
            Place::Line(..) | Place::Error => (0, None),
        };
        if let Some((scope, condition)) = scope.zip(point.condition.as_ref()) {
            scope.check(condition)?;
        }
        let needs_basic_rom = matches!(&point.place, Place::Address(address)
            if address.names().iter().any(|name| labels.is_routine_of_rom(name)));
        Ok(Self { point, address, needs_basic_rom })
    }

    fn is_reached(&self, machine: &Machine) -> bool {
        let memory = machine.memory();
        match self.point.place {
            Place::Address(_) => {
                machine.cpu.pc() == self.address
                    && (!self.needs_basic_rom || memory.paging().has_basic_rom())
            }
            Place::Line(line, statement) => {
                let position = Position::of(memory);
                position.line == line
                    && interpreter::event(machine) == Some(Event::Statement)
                    && statement.map_or_else(
                        || position.starts_line(memory),
                        |statement| statement == position.statement,
                    )
            }
            Place::Error => {
                interpreter::event(machine) == Some(Event::Report) && !sysvars::report_is_ok(memory)
            }
            Place::Access(..) => false,
        }
    }

    /// A port below 256 stands for every port with that low byte.
    fn covers(&self, kind: Use, address: u16) -> bool {
        let Place::Access(kinds, _, count) = self.point.place else { return false };
        let is_short_port = matches!(kind, Use::In | Use::Out) && self.address <= 0xFF;
        let address = if is_short_port { address & 0xFF } else { address };
        kinds.contains(&kind) && usize::from(address.wrapping_sub(self.address)) < count
    }

    fn allows(&self, scope: Scope) -> bool {
        let is_basic = matches!(self.point.place, Place::Line(..) | Place::Error);
        let scope = if is_basic { scope.of_basic() } else { scope };
        self.point.condition.as_ref().is_none_or(|condition| scope.holds(condition))
    }
}

impl Points {
    /// Returns its number.
    pub fn add(&mut self, point: Point, machine: &Machine, labels: &Labels) -> Result<u32> {
        self.entries.insert(self.last_number + 1, Entry::new(point, machine, labels)?);
        self.last_number += 1;
        Ok(self.last_number)
    }

    pub fn has(&self, number: u32) -> bool {
        self.entries.contains_key(&number)
    }

    pub fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.entries.retain(|&number, _| is_kept(number));
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Moves those that were set by label, once the program has been assembled again.
    pub fn follow(&mut self, machine: &Machine, labels: &Labels) {
        for entry in self.entries.values_mut() {
            if let Place::Address(address) | Place::Access(_, address, _) = &entry.point.place
                && address.names().iter().all(|name| Register::named(name).is_none())
                && let Ok(moved) = Entry::new(entry.point.clone(), machine, labels)
            {
                *entry = moved;
            }
        }
    }

    pub fn describe(&self, number: u32) -> String {
        let describe = |Entry { point, address, .. }: &Entry| match point.place {
            Place::Line(..) | Place::Error => format!("{number}  {}", point.text),
            _ => format!("{number}  {}  (0x{address:04X})", point.text),
        };
        self.entries.get(&number).map(describe).unwrap_or_default()
    }

    pub fn list(&self) -> String {
        self.entries.keys().map(|&number| self.describe(number) + "\n").collect()
    }

    pub(super) fn addresses(&self) -> Vec<u16> {
        let own = |entry: &Entry| match entry.point.place {
            Place::Address(_) => vec![entry.address],
            Place::Line(..) | Place::Error => interpreter::addresses().collect(),
            Place::Access(..) => Vec::new(),
        };
        self.entries.values().flat_map(own).collect()
    }

    pub(super) fn watch(&self) -> Option<Watch> {
        let mut watched = Vec::new();
        for entry in self.entries.values() {
            let Place::Access(kinds, ..) = entry.point.place else { continue };
            let uses = kinds.iter().flat_map(|&kind| (0..=u16::MAX).map(move |it| (kind, it)));
            watched.push(uses.filter(|&(kind, address)| entry.covers(kind, address)));
        }
        (!watched.is_empty()).then(|| Watch::of(watched.into_iter().flatten()))
    }

    pub(super) fn reached(&self, machine: &Machine, labels: &Labels) -> Option<Hit> {
        let is_hit =
            |entry: &Entry| entry.is_reached(machine) && entry.allows(Scope::new(machine, labels));
        let (&number, _) = self.entries.iter().find(|(_, entry)| is_hit(entry))?;
        Some(Hit { number, access: None })
    }

    pub(super) fn touched(
        &self,
        access: Access,
        machine: &Machine,
        labels: &Labels,
    ) -> Option<Hit> {
        let is_hit = |entry: &Entry| {
            entry.covers(access.kind, access.address)
                && entry.allows(Scope::new(machine, labels).with_value(access.value))
        };
        let (&number, _) = self.entries.iter().find(|(_, entry)| is_hit(entry))?;
        Some(Hit { number, access: Some(access) })
    }
}
