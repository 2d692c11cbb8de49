//! Breakpoints and watchpoints.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::expression::Expression;
use super::labels::Labels;
use super::register::Register;
use super::scope::Scope;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Access, Machine, Use, Watch};

/// Enough for one at every address, several times over. It bounds the memory that a script can take.
const MOST_POINTS: usize = 500_000;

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

/// What has to happen for a point to be looked at, so that a stop need not look at them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trigger {
    Address(u16),
    Line(u16),
    Error,
    Access,
}

#[derive(Clone, Default)]
pub struct Points {
    entries: BTreeMap<u32, Entry>,
    /// The numbers of the entries.
    by_trigger: BTreeMap<Trigger, BTreeSet<u32>>,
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

    fn trigger(&self) -> Trigger {
        match self.point.place {
            Place::Address(_) => Trigger::Address(self.address),
            Place::Line(line, _) => Trigger::Line(line),
            Place::Error => Trigger::Error,
            Place::Access(..) => Trigger::Access,
        }
    }

    /// Each use of an address or a port that it covers.
    fn uses(&self) -> impl Iterator<Item = (Use, u16)> {
        let (kinds, count) = match self.point.place {
            Place::Access(kinds, _, count) => (kinds, count),
            _ => (&[][..], 0),
        };
        kinds.iter().flat_map(move |&kind| {
            let (step, count) = if self.is_short_port(kind) { (0x100, 0x100) } else { (1, count) };
            (self.address..=u16::MAX).step_by(step).take(count).map(move |address| (kind, address))
        })
    }

    /// A port below 256 stands for every port with that low byte.
    fn is_short_port(&self, kind: Use) -> bool {
        matches!(kind, Use::In | Use::Out) && self.address <= 0xFF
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

    fn covers(&self, kind: Use, address: u16) -> bool {
        let Place::Access(kinds, _, count) = self.point.place else { return false };
        let address = if self.is_short_port(kind) { address & 0xFF } else { address };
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
        ensure!(self.entries.len() < MOST_POINTS, "{MOST_POINTS} breaks and watches are the most");
        self.insert(self.last_number + 1, Entry::new(point, machine, labels)?);
        self.last_number += 1;
        Ok(self.last_number)
    }

    pub fn has(&self, number: u32) -> bool {
        self.entries.contains_key(&number)
    }

    fn insert(&mut self, number: u32, entry: Entry) {
        self.by_trigger.entry(entry.trigger()).or_default().insert(number);
        self.entries.insert(number, entry);
    }

    pub fn remove(&mut self, number: u32) {
        let Some(trigger) = self.entries.remove(&number).map(|it| it.trigger()) else { return };
        let numbers = self.by_trigger.entry(trigger).or_default();
        numbers.remove(&number);
        if numbers.is_empty() {
            self.by_trigger.remove(&trigger);
        }
    }

    pub fn clear(&mut self) {
        *self = Self { last_number: self.last_number, ..Self::default() };
    }

    /// Those with this trigger, in the order of their numbers.
    fn with_trigger(&self, trigger: Trigger) -> impl Iterator<Item = (u32, &Entry)> {
        let numbers = self.by_trigger.get(&trigger).into_iter().flatten();
        numbers.map(|&number| (number, &self.entries[&number]))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Moves those that were set by label, once the program has been assembled again.
    pub fn follow(&mut self, machine: &Machine, labels: &Labels) {
        self.by_trigger.clear();
        for (number, mut entry) in std::mem::take(&mut self.entries) {
            if let Place::Address(address) | Place::Access(_, address, _) = &entry.point.place
                && address.names().iter().all(|name| Register::named(name).is_none())
                && let Ok(moved) = Entry::new(entry.point.clone(), machine, labels)
            {
                entry = moved;
            }
            self.insert(number, entry);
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
        let (mut addresses, mut has_basic) = (Vec::new(), false);
        for trigger in self.by_trigger.keys() {
            match trigger {
                Trigger::Address(address) => addresses.push(*address),
                Trigger::Line(_) | Trigger::Error => has_basic = true,
                Trigger::Access => {}
            }
        }
        addresses.extend(interpreter::addresses().filter(|_| has_basic));
        addresses
    }

    pub(super) fn watch(&self) -> Option<Watch> {
        let uses = self.with_trigger(Trigger::Access).flat_map(|(_, entry)| entry.uses());
        self.by_trigger.contains_key(&Trigger::Access).then(|| Watch::of(uses))
    }

    pub(super) fn reached(&self, machine: &Machine, labels: &Labels) -> Option<Hit> {
        let is_hit =
            |entry: &Entry| entry.is_reached(machine) && entry.allows(Scope::new(machine, labels));
        let line = Position::of(machine.memory()).line;
        let triggers = [Trigger::Address(machine.cpu.pc()), Trigger::Line(line), Trigger::Error];
        let first = |trigger| self.with_trigger(trigger).find(|(_, entry)| is_hit(entry));
        let number = triggers.into_iter().filter_map(first).map(|(number, _)| number).min()?;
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
        let (number, _) = self.with_trigger(Trigger::Access).find(|(_, entry)| is_hit(entry))?;
        Some(Hit { number, access: Some(access) })
    }
}
