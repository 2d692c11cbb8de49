//! One breakpoint or watchpoint. [`Breakpoint`] is the type of both.
//!
//! A breakpoint stops a run before an instruction or a BASIC statement. A watchpoint stops it after
//! an access to memory or a port. Either may have a condition. Two kinds have no address: a watch
//! on a BASIC variable, and a condition alone. These are sampled, which means that their value is
//! compared with its last one before each statement or instruction.

use anyhow::{Context, Result, ensure};

use super::address::Address;
use super::expression::Expression;
use super::goal::is_at_source;
use super::labels::Labels;
use super::overlays;
use super::scope::Scope;
use super::source_map::{Code, SourceLine};
use super::value::Value;
use super::when_hit::WhenHit;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::hardware::machine::{Access, AccessKind, Machine, Memory};

/// What a breakpoint is set on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Address(Expression),
    /// Any instruction from the first address to the second, inclusive.
    Range(Box<[Expression; 2]>),
    /// A line of a source file: the file's name, and the line's number.
    Source(String, u32),
    /// Any instruction that a source map has a line for.
    AnySource,
    /// A BASIC line and a statement in it. `None` means the first statement that runs.
    Line(u16, Option<u8>),
    /// A listing's `@label` or, failing that, an assembler's label of that name.
    Labelled(String),
    /// Any statement of BASIC.
    Statement,
    /// The end of a BASIC program with any report other than "0 OK".
    Error,
    /// The moment at which the breakpoint's condition becomes true.
    Anywhere,
    /// An access to memory or a port: the kinds of access to watch, the first address or the port,
    /// and the number of bytes.
    Access(&'static [AccessKind], Expression, usize),
    /// A change in a BASIC variable, or in a part of one.
    Variable(Expression),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub target: Target,
    pub condition: Option<Expression>,
    pub when_hit: Option<Box<WhenHit>>,
    /// The debugger command that set the breakpoint, as the user typed it.
    pub text: String,
    /// The kind of comment in the source that asked for the breakpoint, if one did.
    pub comment: Option<CommentKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommentKind {
    Assertion,
    Watchpoint,
    Logpoint,
}

impl From<Target> for Breakpoint {
    fn from(target: Target) -> Self {
        Self { target, condition: None, when_hit: None, text: String::new(), comment: None }
    }
}

/// A breakpoint's location, after its labels and expressions have been resolved to addresses or
/// BASIC lines.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Instructions(Vec<Address>),
    /// The first address of the range, and the number of addresses in it.
    Range(Address, usize),
    AnySource,
    Access(Address),
    Line(u16, Option<u8>),
    Error,
    EveryStatement,
    EveryInstruction,
}

/// A breakpoint that has been set, with its names looked up and its hits counted.
#[derive(Clone)]
pub(super) struct ActiveBreakpoint {
    pub breakpoint: Breakpoint,
    pub site: Site,
    /// Whether the address was given as the name of a routine in the BASIC ROM. The breakpoint must
    /// then not fire in a 128K's other ROM, which has other code at that address.
    needs_basic_rom: bool,
    /// For a breakpoint that fires on a change (a watched variable, or a condition alone): the
    /// latest value, and the value before the last change. It is `None` until the first sample.
    pub samples: Option<[Option<Value>; 2]>,
    hits: u64,
    /// The line of assembly that the breakpoint is meant for, if that is known. Other code may be loaded
    /// at its address.
    line: Option<SourceLine>,
    /// Whether the condition's names have been looked for in the BASIC program that it is meant for.
    is_checked: bool,
}

/// The event at which a breakpoint needs checking. Breakpoints are indexed by their triggers, so
/// that an event need not check them all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trigger {
    Address(u16),
    Range,
    Line(u16),
    Error,
    Access,
    Statement,
    Instruction,
}

fn site_of(breakpoint: &Breakpoint, scope: &Scope, labels: &Labels) -> Result<Site> {
    Ok(match &breakpoint.target {
        Target::Address(address) => Site::Instructions(vec![scope.address(address, 1)?]),
        Target::Range(ends) => {
            let [first, last] = &**ends;
            let (start, end) = (scope.address(first, 1)?, scope.address(last, 1)?);
            ensure!(start.value <= end.value, "the range ends before it starts");
            let count = usize::from(end.value - start.value) + 1;
            Site::Range(scope.address(first, count)?, count)
        }
        Target::Source(file, number) => match labels.source.code_from(file, *number)?.1 {
            Code::Instructions(starts) => Site::Instructions(starts.clone()),
            Code::BasicLine(line) => Site::Line(*line, None),
        },
        Target::AnySource => Site::AnySource,
        Target::Line(line, statement) => Site::Line(*line, *statement),
        Target::Labelled(label) => match labels.source.labelled_line(label) {
            Some(line) => Site::Line(line, None),
            None => Site::Instructions(vec![labels.address_of(label).with_context(|| {
                format!("there is no label `{label}`; `labels FILE` reads those of a listing")
            })?]),
        },
        Target::Error => Site::Error,
        Target::Access(_, address, count) => Site::Access(scope.address(address, *count)?),
        Target::Statement | Target::Variable(_) => Site::EveryStatement,
        Target::Anywhere => {
            let mut parts = breakpoint.condition.iter().flat_map(Expression::parts);
            if parts.any(|it| scope.is_only_basic(it)) {
                Site::EveryStatement
            } else {
                Site::EveryInstruction
            }
        }
    })
}

/// The line of assembly that a breakpoint is on, if it was set by that line or by its label.
fn line_of(target: &Target, site: &Site, labels: &Labels) -> Option<SourceLine> {
    match (target, site) {
        (Target::Source(file, number), _) => Some(labels.source.code_from(file, *number).ok()?.0),
        (Target::Address(Expression::Name(label)), Site::Instructions(starts)) => {
            let (address, line) = labels.source.line_after(label)?;
            starts.contains(&address).then_some(line)
        }
        _ => None,
    }
}

/// Whether a BASIC program is in memory, and no other can be loaded in its place.
fn has_last_program(machine: &Machine) -> bool {
    !sysvars::program(machine.memory()).is_empty()
        && machine.drives().disks().next().is_none()
        && machine.deck().is_spent()
}

impl ActiveBreakpoint {
    pub fn new(breakpoint: Breakpoint, machine: &Machine, labels: &Labels) -> Result<Self> {
        let scope = Scope::new(machine, labels);
        let site = site_of(&breakpoint, &scope, labels)?;
        let needs_basic_rom = matches!(&breakpoint.target, Target::Address(address)
            if address.names().iter().any(|name| labels.is_rom_routine(name)));
        let line = line_of(&breakpoint.target, &site, labels);
        let mut active = Self {
            breakpoint,
            site,
            needs_basic_rom,
            samples: None,
            hits: 0,
            line,
            is_checked: true,
        };
        let Some(condition) = &active.breakpoint.condition else { return Ok(active) };
        match &active.site {
            _ if active.is_basic() => {
                let is_last_program = has_last_program(machine);
                scope.of_basic().check_condition(condition, is_last_program)?;
                active.is_checked = is_last_program;
            }
            Site::Access(_) => scope.with_value(0).check(condition)?,
            site => {
                let place =
                    if let Site::Instructions(starts) = site { starts.first() } else { None };
                let scope = scope.at(place.copied());
                scope.check(condition)?;
                scope.check_condition(condition, true)?;
            }
        }
        Ok(active)
    }

    /// Says what is wrong with a condition that was set before its BASIC program had loaded. It says so
    /// only once, when the program has loaded or the breakpoint is reached.
    pub fn check_late(&mut self, machine: &Machine, labels: &Labels) -> Result<()> {
        let is_due =
            !self.is_checked && (has_last_program(machine) || self.is_reached(machine, labels));
        let Some(condition) = self.breakpoint.condition.as_ref().filter(|_| is_due) else {
            return Ok(());
        };
        self.is_checked = true;
        Scope::new(machine, labels).of_basic().check_condition(condition, true)
    }

    /// Whether the code at PC is the code that the breakpoint was meant for.
    pub fn is_in_own_code(&self, machine: &Machine, labels: &Labels) -> bool {
        let pc = Address::paged(machine.cpu.pc(), machine.memory());
        self.line.is_none_or(|line| overlays::is_loaded(line, pc, labels, machine.memory()))
    }

    fn is_basic(&self) -> bool {
        matches!(self.site, Site::Line(..) | Site::Error | Site::EveryStatement)
    }

    pub fn triggers(&self) -> Vec<Trigger> {
        vec![match &self.site {
            Site::Instructions(starts) => {
                // A bank can be paged into any slot, so an address with a bank triggers in all four
                // slots.
                let values = |it: &Address| it.bank.map_or([it.value; 4], |_| it.aliases());
                return starts.iter().flat_map(values).map(Trigger::Address).collect();
            }
            Site::Range(..) | Site::AnySource => Trigger::Range,
            Site::Line(line, _) => Trigger::Line(*line),
            Site::Error => Trigger::Error,
            Site::Access(_) => Trigger::Access,
            Site::EveryStatement => Trigger::Statement,
            Site::EveryInstruction => Trigger::Instruction,
        }]
    }

    /// The accesses that the machine must report for this watchpoint, as pairs of a kind and an
    /// address or port. The list is empty for any other kind of breakpoint.
    pub fn watched_accesses(&self, has_paging: bool) -> Vec<(AccessKind, u16)> {
        let (Target::Access(kinds, _, count), Site::Access(start)) =
            (&self.breakpoint.target, &self.site)
        else {
            return Vec::new();
        };
        let values = |kind: AccessKind| -> Vec<u16> {
            let own = (start.value..=u16::MAX).take(*count);
            match kind {
                _ if is_short_port(kind, start.value) => {
                    (start.value..=u16::MAX).step_by(0x100).collect()
                }
                AccessKind::Read | AccessKind::Write if has_paging || start.bank.is_some() => {
                    own.flat_map(|value| Address::from(value).aliases()).collect()
                }
                _ => own.collect(),
            }
        };
        kinds
            .iter()
            .flat_map(|&kind| values(kind).into_iter().map(move |value| (kind, value)))
            .collect()
    }

    /// Whether the machine is about to run the instruction or the statement that the breakpoint is
    /// on.
    pub fn is_reached(&self, machine: &Machine, labels: &Labels) -> bool {
        let memory = machine.memory();
        let pc = Address::paged(machine.cpu.pc(), memory);
        match self.site {
            Site::Instructions(ref starts) => {
                let is_here =
                    |it: &Address| *it == pc.bare() || it.bank.is_some() && it.is_same_byte(pc);
                starts.iter().any(is_here) && (!self.needs_basic_rom || memory.has_basic_rom())
            }
            Site::Range(start, count) => {
                usize::from(pc.value.wrapping_sub(start.value)) < count
                    && start.bank.is_none_or(|_| start.bank == pc.bank)
            }
            Site::AnySource => is_at_source(machine, labels),
            Site::Line(line, statement) => {
                let position = Position::of(memory);
                position.line == line
                    && interpreter::event(machine) == Some(Event::Statement)
                    && statement.map_or_else(
                        || position.starts_line(memory),
                        |statement| statement == position.statement,
                    )
            }
            Site::Error => {
                interpreter::event(machine) == Some(Event::Report) && !sysvars::report_is_ok(memory)
            }
            Site::EveryStatement if self.breakpoint.target == Target::Statement => {
                interpreter::event(machine) == Some(Event::Statement)
            }
            Site::Access(_) | Site::EveryStatement | Site::EveryInstruction => false,
        }
    }

    /// Whether `access` is of a kind that this watchpoint watches, and is to one of its bytes or
    /// ports.
    pub fn covers(&self, access: Access, memory: &Memory) -> bool {
        let (Target::Access(kinds, _, count), Site::Access(start)) =
            (&self.breakpoint.target, &self.site)
        else {
            return false;
        };
        let is_within = |value: u16| usize::from(value.wrapping_sub(start.value)) < *count;
        let touched = Address { bank: access.bank, value: access.address };
        let is_that_byte = |value: u16| {
            is_within(value) && Address { value, ..*start }.resolved(memory).is_same_byte(touched)
        };
        kinds.contains(&access.kind)
            && match start.bank {
                None if is_short_port(access.kind, start.value) => is_within(access.address & 0xFF),
                None if is_within(access.address) => true,
                _ => access.bank.is_some() && touched.aliases().into_iter().any(is_that_byte),
            }
    }

    /// Whether the breakpoint has no condition, or its condition holds.
    pub fn condition_holds(&self, scope: Scope) -> bool {
        let scope = if self.is_basic() { scope.of_basic() } else { scope };
        self.breakpoint.condition.as_ref().is_none_or(|condition| scope.holds(condition))
    }

    /// Counts a hit, and returns whether it stops the run. A logpoint adds its message to `log`
    /// instead.
    pub fn note_hit(&mut self, scope: Scope, log: &mut Vec<String>) -> bool {
        let Some(when_hit) = &self.breakpoint.when_hit else { return true };
        self.hits += 1;
        let counts = when_hit.count.is_none_or(|count| count.includes(self.hits));
        if counts && let Some(message) = &when_hit.log {
            log.push(message.expand(&if self.is_basic() { scope.of_basic() } else { scope }));
        }
        counts && when_hit.log.is_none()
    }

    /// Evaluates the watched variable or the lone condition, and compares it with the last sample.
    /// Returns whether the breakpoint fires. Other kinds of breakpoint return false.
    pub fn sample(&mut self, machine: &Machine, labels: &Labels) -> bool {
        let scope = || Scope::new(machine, labels);
        let now = match &self.breakpoint.target {
            Target::Variable(variable) => scope().of_basic().value_of_variable(variable),
            Target::Anywhere => self.condition_holds(scope()).then_some(Value::Number(1.0)),
            _ => return false,
        };
        let is_first = self.samples.is_none();
        let samples = self.samples.get_or_insert_default();
        if samples[0] == now {
            return false;
        }
        let exists = now.is_some();
        samples[1] = std::mem::replace(&mut samples[0], now);
        !is_first && exists && self.condition_holds(scope())
    }
}

/// Whether a breakpoint is on a port below 256, which stands for every port with that low byte.
fn is_short_port(kind: AccessKind, port: u16) -> bool {
    matches!(kind, AccessKind::In | AccessKind::Out) && port <= 0xFF
}
