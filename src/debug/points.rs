//! Breakpoints and watchpoints, which together are called points.
//!
//! A breakpoint stops a run before an instruction or a BASIC statement. A watchpoint stops it after
//! an access to memory or a port. Either may have a condition.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::expression::Expression;
use super::labels::Labels;
use super::register::Register;
use super::scope::Scope;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::machine::{Access, AccessKind, Machine, Watch};

/// The most points that can be set, which bounds the memory that a script can use. It is enough for
/// several at every address.
const MOST_POINTS: usize = 500_000;

/// What a point is set on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Address(Expression),
    /// A BASIC line and a statement in it. `None` means the first statement that runs.
    Line(u16, Option<u8>),
    /// The end of a BASIC program with any report other than "0 OK".
    Error,
    /// These kinds of access to a port, or to a number of bytes of memory from an address.
    Access(&'static [AccessKind], Expression, usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub target: Target,
    pub condition: Option<Expression>,
    /// The command that set the point, as the user typed it.
    pub text: String,
}

/// A point whose address has been evaluated.
#[derive(Clone)]
struct Entry {
    point: Point,
    address: u16,
    /// Whether the address was given as the name of a routine in the BASIC ROM. The point must then
    /// not fire in a 128K's other ROM, which has other code at that address.
    needs_basic_rom: bool,
}

/// A point that has fired. For a watchpoint, `access` is the access that it saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub number: u32,
    pub access: Option<Access>,
}

/// The event at which a point needs checking. Points are indexed by it, so that an event need not
/// check them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trigger {
    Address(u16),
    Line(u16),
    Error,
    Access,
}

/// All the points that are set, each with the number by which the user knows it.
#[derive(Clone, Default)]
pub struct Points {
    entries: BTreeMap<u32, Entry>,
    /// The numbers of the points that each trigger concerns.
    by_trigger: BTreeMap<Trigger, BTreeSet<u32>>,
    /// The number of the newest point. Numbers are never reused.
    last_number: u32,
}

impl Entry {
    fn new(point: Point, machine: &Machine, labels: &Labels) -> Result<Self> {
        let scope = Scope::new(machine, labels);
        let (address, scope) = match &point.target {
            Target::Address(address) => (scope.address(address, 1)?, Some(scope)),
            Target::Access(_, address, count) => {
                (scope.address(address, *count)?, Some(scope.with_value(0)))
            }
            Target::Line(..) | Target::Error => (0, None),
        };
        if let Some((scope, condition)) = scope.zip(point.condition.as_ref()) {
            scope.check(condition)?;
        }
        let needs_basic_rom = matches!(&point.target, Target::Address(address)
            if address.names().iter().any(|name| labels.is_rom_routine(name)));
        Ok(Self { point, address, needs_basic_rom })
    }

    fn trigger(&self) -> Trigger {
        match self.point.target {
            Target::Address(_) => Trigger::Address(self.address),
            Target::Line(line, _) => Trigger::Line(line),
            Target::Error => Trigger::Error,
            Target::Access(..) => Trigger::Access,
        }
    }

    /// Every kind of access, at every address or port, that this point watches.
    fn uses(&self) -> impl Iterator<Item = (AccessKind, u16)> {
        let (kinds, count) = match self.point.target {
            Target::Access(kinds, _, count) => (kinds, count),
            _ => (&[][..], 0),
        };
        kinds.iter().flat_map(move |&kind| {
            let (step, count) = if self.is_short_port(kind) { (0x100, 0x100) } else { (1, count) };
            (self.address..=u16::MAX).step_by(step).take(count).map(move |address| (kind, address))
        })
    }

    /// Whether the point is on a port below 256, which stands for every port with that low byte.
    fn is_short_port(&self, kind: AccessKind) -> bool {
        matches!(kind, AccessKind::In | AccessKind::Out) && self.address <= 0xFF
    }

    fn is_reached(&self, machine: &Machine) -> bool {
        let memory = machine.memory();
        match self.point.target {
            Target::Address(_) => {
                machine.cpu.pc() == self.address
                    && (!self.needs_basic_rom || memory.has_basic_rom())
            }
            Target::Line(line, statement) => {
                let position = Position::of(memory);
                position.line == line
                    && interpreter::event(machine) == Some(Event::Statement)
                    && statement.map_or_else(
                        || position.starts_line(memory),
                        |statement| statement == position.statement,
                    )
            }
            Target::Error => {
                interpreter::event(machine) == Some(Event::Report) && !sysvars::report_is_ok(memory)
            }
            Target::Access(..) => false,
        }
    }

    fn covers(&self, kind: AccessKind, address: u16) -> bool {
        let Target::Access(kinds, _, count) = self.point.target else { return false };
        let address = if self.is_short_port(kind) { address & 0xFF } else { address };
        kinds.contains(&kind) && usize::from(address.wrapping_sub(self.address)) < count
    }

    /// Whether the point has no condition, or its condition holds.
    fn allows(&self, scope: Scope) -> bool {
        let is_basic = matches!(self.point.target, Target::Line(..) | Target::Error);
        let scope = if is_basic { scope.of_basic() } else { scope };
        self.point.condition.as_ref().is_none_or(|condition| scope.holds(condition))
    }
}

impl Points {
    /// Adds a point, and returns its number.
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

    /// The points with this trigger, in the order of their numbers.
    fn with_trigger(&self, trigger: Trigger) -> impl Iterator<Item = (u32, &Entry)> {
        let numbers = self.by_trigger.get(&trigger).into_iter().flatten();
        numbers.map(|&number| (number, &self.entries[&number]))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Evaluates each point's address again, after the program has been reassembled and its labels
    /// have moved. A point whose address was taken from a register stays where it is.
    pub fn follow(&mut self, machine: &Machine, labels: &Labels) {
        self.by_trigger.clear();
        for (number, mut entry) in std::mem::take(&mut self.entries) {
            if let Target::Address(address) | Target::Access(_, address, _) = &entry.point.target
                && address.names().iter().all(|name| Register::named(name).is_none())
                && let Ok(moved) = Entry::new(entry.point.clone(), machine, labels)
            {
                entry = moved;
            }
            self.insert(number, entry);
        }
    }

    /// Every point, with its number and the address that it was evaluated to.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Point, u16)> {
        self.entries.iter().map(|(&number, entry)| (number, &entry.point, entry.address))
    }

    /// The point with this number, and the address that it was evaluated to.
    pub fn get(&self, number: u32) -> Option<(&Point, u16)> {
        self.entries.get(&number).map(|entry| (&entry.point, entry.address))
    }

    /// The addresses at which a breakpoint might fire.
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

    /// The accesses at which a watchpoint might fire.
    pub(super) fn watch(&self) -> Option<Watch> {
        let uses = self.with_trigger(Trigger::Access).flat_map(|(_, entry)| entry.uses());
        self.by_trigger.contains_key(&Trigger::Access).then(|| Watch::of(uses))
    }

    /// The lowest-numbered breakpoint that fires before the next instruction.
    pub(super) fn reached(&self, machine: &Machine, labels: &Labels) -> Option<Hit> {
        let is_hit =
            |entry: &Entry| entry.is_reached(machine) && entry.allows(Scope::new(machine, labels));
        let line = Position::of(machine.memory()).line;
        let triggers = [Trigger::Address(machine.cpu.pc()), Trigger::Line(line), Trigger::Error];
        let first = |trigger| self.with_trigger(trigger).find(|(_, entry)| is_hit(entry));
        let number = triggers.into_iter().filter_map(first).map(|(number, _)| number).min()?;
        Some(Hit { number, access: None })
    }

    /// The lowest-numbered watchpoint that fires on `access`.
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
