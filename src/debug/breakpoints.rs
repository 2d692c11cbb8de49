//! All the breakpoints that are set, and which of them fires.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::breakpoint::{ActiveBreakpoint, Breakpoint, Site, Target, Trigger};
use super::comments;
use super::expression::Expression;
use super::labels::Labels;
use super::register::Register;
use super::scope::Scope;
use super::value::Value;
use crate::firmware::interpreter::{self, Position};
use crate::hardware::machine::{Access, AccessKind, Machine, Watch};

/// The most breakpoints that can be set, which bounds the memory that a script can use. It is
/// enough for several at every address.
const MAX_BREAKPOINTS: usize = 500_000;

/// A breakpoint that has fired, by its number. For a watchpoint on memory or a port, `access` is
/// the access that made it fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub number: u32,
    pub access: Option<Access>,
}

/// All the breakpoints that are set, each with the number by which the user knows it.
#[derive(Clone, Default)]
pub struct Breakpoints {
    by_number: BTreeMap<u32, ActiveBreakpoint>,
    /// For each kind of event, the numbers of the breakpoints that must be checked at that event.
    by_trigger: BTreeMap<Trigger, BTreeSet<u32>>,
    /// The number of the newest breakpoint. Numbers are never reused.
    last_number: u32,
    /// The messages of logpoints, and the warnings about breakpoints, that the caller has not yet collected.
    pub log: Vec<String>,
}

impl Breakpoints {
    /// Adds a breakpoint, and returns its number.
    pub fn add(
        &mut self,
        breakpoint: Breakpoint,
        machine: &Machine,
        labels: &Labels,
    ) -> Result<u32> {
        ensure!(
            self.by_number.len() < MAX_BREAKPOINTS,
            "no more than {MAX_BREAKPOINTS} breaks and watches can be set"
        );
        self.insert(self.last_number + 1, ActiveBreakpoint::new(breakpoint, machine, labels)?);
        self.last_number += 1;
        Ok(self.last_number)
    }

    pub fn has(&self, number: u32) -> bool {
        self.by_number.contains_key(&number)
    }

    fn insert(&mut self, number: u32, active: ActiveBreakpoint) {
        for trigger in active.triggers() {
            self.by_trigger.entry(trigger).or_default().insert(number);
        }
        self.by_number.insert(number, active);
    }

    pub fn remove(&mut self, number: u32) {
        for trigger in self.by_number.remove(&number).iter().flat_map(ActiveBreakpoint::triggers) {
            let numbers = self.by_trigger.entry(trigger).or_default();
            numbers.remove(&number);
            if numbers.is_empty() {
                self.by_trigger.remove(&trigger);
            }
        }
    }

    pub fn clear(&mut self) {
        *self = Self { last_number: self.last_number, ..Self::default() };
    }

    /// Prepares the breakpoints for a search of the rewind history, in which hits cannot be counted
    /// and nothing is logged. It drops hit counts, and removes logpoints.
    pub fn prepare_for_search(&mut self) {
        let mut logpoints = Vec::new();
        for (&number, active) in &mut self.by_number {
            if active.breakpoint.when_hit.take().is_some_and(|when_hit| when_hit.log.is_some()) {
                logpoints.push(number);
            }
        }
        for number in logpoints {
            self.remove(number);
        }
    }

    /// The breakpoints with this trigger, in the order of their numbers.
    fn with_trigger(&self, trigger: Trigger) -> impl Iterator<Item = (u32, &ActiveBreakpoint)> {
        let numbers = self.by_trigger.get(&trigger).into_iter().flatten();
        numbers.map(|&number| (number, &self.by_number[&number]))
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// Looks up each breakpoint's names again, after the program has been reassembled and its
    /// labels have moved. A breakpoint whose address was taken from a register or a local label stays where it is.
    pub fn resolve_again(&mut self, machine: &Machine, labels: &Labels) {
        self.by_trigger.clear();
        for (number, mut active) in std::mem::take(&mut self.by_number) {
            let addresses = match &active.breakpoint.target {
                Target::Address(address) | Target::Access(_, address, _) => {
                    std::slice::from_ref(address)
                }
                Target::Range(ends) => &ends[..],
                _ => &[],
            };
            if addresses
                .iter()
                .flat_map(Expression::names)
                .all(|name| Register::named(name).is_none() && !name.starts_with('.'))
                && let Ok(moved) = ActiveBreakpoint::new(active.breakpoint.clone(), machine, labels)
            {
                active = moved;
            }
            self.insert(number, active);
        }
    }

    /// Sets the breakpoints that comments in the source ask for, in place of any that they asked for before.
    pub fn follow_comments(&mut self, machine: &Machine, labels: &Labels) {
        let old = self.iter().filter(|(_, breakpoint, _)| breakpoint.comment.is_some());
        for number in Vec::from_iter(old.map(|(number, ..)| number)) {
            self.remove(number);
        }
        for (place, breakpoint) in comments::breakpoints(labels) {
            if let Err(error) = breakpoint.and_then(|it| self.add(it, machine, labels)) {
                self.log.push(format!("{place}: this comment is ignored: {error}"));
            }
        }
    }

    /// Warns of any condition that was set before its BASIC program had loaded, and cannot hold in it.
    pub fn check_conditions(&mut self, machine: &Machine, labels: &Labels) {
        for number in self.by_trigger.range(Trigger::Line(0)..).flat_map(|(_, numbers)| numbers) {
            if let Some(active) = self.by_number.get_mut(number) {
                self.log.extend(late_warning(*number, active, machine, labels));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Breakpoint, &Site)> {
        self.by_number.iter().map(|(&number, active)| (number, &active.breakpoint, &active.site))
    }

    pub fn get(&self, number: u32) -> Option<(&Breakpoint, &Site)> {
        self.by_number.get(&number).map(|active| (&active.breakpoint, &active.site))
    }

    /// If this breakpoint watches a BASIC variable, returns the variable and the value that it had
    /// before its last change.
    pub fn watched_variable(&self, number: u32) -> Option<(&Expression, Option<&Value>)> {
        let active = self.by_number.get(&number)?;
        let Target::Variable(variable) = &active.breakpoint.target else { return None };
        Some((variable, active.samples.as_ref().and_then(|[_, before]| before.as_ref())))
    }

    /// The addresses at which a breakpoint might fire.
    pub(super) fn addresses(&self, labels: &Labels) -> Vec<u16> {
        let mut addresses = Vec::new();
        let mut has_basic = false;
        for trigger in self.by_trigger.keys() {
            match trigger {
                Trigger::Address(address) => addresses.push(*address),
                Trigger::Line(_) | Trigger::Error | Trigger::Statement => has_basic = true,
                Trigger::Range | Trigger::Access | Trigger::Instruction => {}
            }
        }
        for (_, active) in self.with_trigger(Trigger::Range) {
            match active.site {
                Site::Range(start, count) => addresses.extend((start.value..=u16::MAX).take(count)),
                _ => addresses.extend(labels.source.addresses()),
            }
        }
        if has_basic {
            addresses.extend(interpreter::addresses());
        }
        addresses
    }

    pub(super) fn needs_every_step(&self) -> bool {
        self.by_trigger.contains_key(&Trigger::Instruction)
    }

    /// The accesses at which a watchpoint might fire.
    pub(super) fn watched_accesses(
        &self,
        machine: &Machine,
    ) -> impl Iterator<Item = (AccessKind, u16)> {
        let has_paging = machine.model().hardware.has_paging();
        self.with_trigger(Trigger::Access)
            .flat_map(move |(_, active)| active.watched_accesses(has_paging))
    }

    pub(super) fn watch(&self, machine: &Machine) -> Option<Watch> {
        self.by_trigger
            .contains_key(&Trigger::Access)
            .then(|| Watch::of(self.watched_accesses(machine)))
    }

    /// Re-evaluates the watched variables and lone conditions that have this trigger. Returns the
    /// numbers of the breakpoints that fire.
    fn sample(&mut self, trigger: Trigger, machine: &Machine, labels: &Labels) -> Vec<u32> {
        let numbers = self.by_trigger.get(&trigger).into_iter().flatten().copied();
        let fires = |number: &u32| {
            let Some(active) = self.by_number.get_mut(number) else { return false };
            self.log.extend(late_warning(*number, active, machine, labels));
            active.sample(machine, labels)
        };
        numbers.filter(fires).collect()
    }

    /// Records the current value of each watched variable and lone condition, so that only a later
    /// change fires its breakpoint.
    pub(super) fn start_sampling(&mut self, machine: &Machine, labels: &Labels) {
        for trigger in [Trigger::Statement, Trigger::Instruction] {
            self.sample(trigger, machine, labels);
        }
    }

    /// Discards the recorded value of each watched variable and lone condition. The next sample
    /// then only sets a starting value, and cannot fire.
    pub fn forget_samples(&mut self) {
        let triggers = [Trigger::Statement, Trigger::Instruction];
        for number in triggers.iter().filter_map(|it| self.by_trigger.get(it)).flatten() {
            self.by_number.entry(*number).and_modify(|active| active.samples = None);
        }
    }

    /// Whether any breakpoint that fires on a change may hold an earlier value to compare with. A
    /// condition that is checked at every instruction is assumed to hold one.
    pub fn has_samples(&self) -> bool {
        self.has_statement_samples() || self.needs_every_step()
    }

    pub(super) fn has_statement_samples(&self) -> bool {
        self.with_trigger(Trigger::Statement).any(|(_, active)| active.samples.is_some())
    }

    /// The lowest-numbered breakpoint that stops the run before the next instruction.
    pub(super) fn hit_before_instruction(
        &mut self,
        machine: &Machine,
        labels: &Labels,
    ) -> Option<Hit> {
        let mut numbers = self.sample(Trigger::Instruction, machine, labels);
        if interpreter::event(machine).is_some() {
            numbers.extend(self.sample(Trigger::Statement, machine, labels));
        }
        let scope = || Scope::new(machine, labels);
        let pc = machine.cpu.pc();
        let line = Position::of(machine.memory()).line;
        let triggers = [
            Trigger::Address(pc),
            Trigger::Range,
            Trigger::Line(line),
            Trigger::Error,
            Trigger::Statement,
        ];
        for number in triggers.iter().filter_map(|it| self.by_trigger.get(it)).flatten() {
            let Some(active) = self.by_number.get_mut(number) else { continue };
            if active.is_reached(machine, labels) {
                self.log.extend(late_warning(*number, active, machine, labels));
                if active.condition_holds(scope()) && active.is_in_own_code(machine, labels) {
                    numbers.push(*number);
                }
            }
        }
        Some(Hit { number: self.note_hits(numbers, &scope)?, access: None })
    }

    /// The lowest-numbered watchpoint that stops the run at `access`.
    pub(super) fn hit_by_access(
        &mut self,
        access: Access,
        machine: &Machine,
        labels: &Labels,
    ) -> Option<Hit> {
        let scope = || Scope::new(machine, labels).with_value(access.value);
        let is_hit = |active: &ActiveBreakpoint| {
            active.covers(access, machine.memory()) && active.condition_holds(scope())
        };
        let hit = self.with_trigger(Trigger::Access).filter(|(_, active)| is_hit(active));
        let numbers = hit.map(|(number, _)| number).collect();
        Some(Hit { number: self.note_hits(numbers, &scope)?, access: Some(access) })
    }

    /// Counts a hit on each of these breakpoints. Returns the lowest number among those that stop
    /// the run.
    fn note_hits<'a>(&mut self, numbers: Vec<u32>, scope: &dyn Fn() -> Scope<'a>) -> Option<u32> {
        let stops = |number: &u32| {
            self.by_number.get_mut(number).is_some_and(|it| it.note_hit(scope(), &mut self.log))
        };
        numbers.into_iter().filter(stops).min()
    }
}

fn late_warning(
    number: u32,
    active: &mut ActiveBreakpoint,
    machine: &Machine,
    labels: &Labels,
) -> Option<String> {
    let error = active.check_late(machine, labels).err()?;
    Some(format!("Break {number} has a condition that cannot hold: {error}"))
}
