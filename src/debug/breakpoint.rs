//! Breakpoints and watchpoints, which together are called breakpoints.
//!
//! A breakpoint stops a run before an instruction or a BASIC statement. A watchpoint stops it after
//! an access to memory or a port. Either may have a condition. Two kinds have no place, and are
//! sampled: a BASIC variable before each statement, and a condition alone.

use anyhow::{Result, ensure};

use super::address::Address;
use super::expression::Expression;
use super::goal::is_at_source;
use super::labels::Labels;
use super::scope::Scope;
use super::source_map::Code;
use super::value::Value;
use super::when_hit::WhenHit;
use crate::firmware::interpreter::{self, Event, Position};
use crate::firmware::sysvars;
use crate::hardware::machine::{Access, AccessKind, Machine, Memory};

/// What a breakpoint is set on.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Address(Expression),
    /// Any instruction from one address to another.
    Range(Box<[Expression; 2]>),
    /// A line of a source file.
    Source(String, u32),
    /// Any instruction that a source map has a line for.
    AnySource,
    /// A BASIC line and a statement in it. `None` means the first statement that runs.
    Line(u16, Option<u8>),
    /// Any statement of BASIC.
    Statement,
    /// The end of a BASIC program with any report other than "0 OK".
    Error,
    /// The moment at which the breakpoint's condition becomes true.
    Anywhere,
    /// These kinds of access to a port, or to a number of bytes of memory from an address.
    Access(&'static [AccessKind], Expression, usize),
    /// A change in a BASIC variable, or in a part of one.
    Variable(Expression),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub target: Target,
    pub condition: Option<Expression>,
    pub when_hit: Option<Box<WhenHit>>,
    /// The command that set the breakpoint, as the user typed it.
    pub text: String,
}

impl From<Target> for Breakpoint {
    fn from(target: Target) -> Self {
        Self { target, condition: None, when_hit: None, text: String::new() }
    }
}

/// Where a breakpoint is, once its names have been looked up.
#[derive(Clone, Debug, PartialEq)]
pub enum Site {
    Instructions(Vec<Address>),
    /// The first address, and how many there are.
    Range(Address, usize),
    AnySource,
    Access(Address),
    Line(u16, Option<u8>),
    Error,
    EveryStatement,
    EveryInstruction,
}

/// A breakpoint that has been set.
#[derive(Clone)]
pub(super) struct ActiveBreakpoint {
    pub breakpoint: Breakpoint,
    pub site: Site,
    /// Whether the address was given as the name of a routine in the BASIC ROM. The breakpoint must then
    /// not fire in a 128K's other ROM, which has other code at that address.
    needs_basic_rom: bool,
    /// A sampled breakpoint's last value and the one before, once it has been sampled.
    pub samples: Option<[Option<Value>; 2]>,
    hits: u64,
}

/// The event at which a breakpoint needs checking. Breakpoints are indexed by it, so that an event need not
/// check them all.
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

impl ActiveBreakpoint {
    pub fn new(breakpoint: Breakpoint, machine: &Machine, labels: &Labels) -> Result<Self> {
        let scope = Scope::new(machine, labels);
        let site = site_of(&breakpoint, &scope, labels)?;
        let needs_basic_rom = matches!(&breakpoint.target, Target::Address(address)
            if address.names().iter().any(|name| labels.is_rom_routine(name)));
        let active = Self { breakpoint, site, needs_basic_rom, samples: None, hits: 0 };
        let scope =
            if matches!(active.site, Site::Access(_)) { scope.with_value(0) } else { scope };
        active
            .breakpoint
            .condition
            .iter()
            .filter(|_| !active.is_basic())
            .try_for_each(|it| scope.check(it))?;
        Ok(active)
    }

    fn is_basic(&self) -> bool {
        matches!(self.site, Site::Line(..) | Site::Error | Site::EveryStatement)
    }

    pub fn triggers(&self) -> Vec<Trigger> {
        vec![match &self.site {
            Site::Instructions(starts) => {
                // A bank can also be paged in at another slot than its code was meant for.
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

    /// Every kind of access, at every address or port, that this breakpoint may have to see.
    pub fn uses(&self, has_paging: bool) -> Vec<(AccessKind, u16)> {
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
    pub fn allows(&self, scope: Scope) -> bool {
        let scope = if self.is_basic() { scope.of_basic() } else { scope };
        self.breakpoint.condition.as_ref().is_none_or(|condition| scope.holds(condition))
    }

    /// Counts a hit, and returns whether it stops the run. A message goes into `log`.
    pub fn note_hit(&mut self, scope: Scope, log: &mut Vec<String>) -> bool {
        let Some(when_hit) = &self.breakpoint.when_hit else { return true };
        self.hits += 1;
        let counts = when_hit.count.is_none_or(|count| count.includes(self.hits));
        if let Some(message) = when_hit.log.as_ref().filter(|_| counts) {
            log.push(message.filled(&if self.is_basic() { scope.of_basic() } else { scope }));
        }
        counts && when_hit.log.is_none()
    }

    /// Takes a sample, if this is a breakpoint that is sampled. Returns whether it fires.
    pub fn sample(&mut self, machine: &Machine, labels: &Labels) -> bool {
        let scope = || Scope::new(machine, labels);
        let now = match &self.breakpoint.target {
            Target::Variable(variable) => scope().of_basic().value_of_variable(variable),
            Target::Anywhere => self.allows(scope()).then_some(Value::Number(1.0)),
            _ => return false,
        };
        let is_first = self.samples.is_none();
        let samples = self.samples.get_or_insert_default();
        if samples[0] == now {
            return false;
        }
        let exists = now.is_some();
        samples[1] = std::mem::replace(&mut samples[0], now);
        !is_first && exists && self.allows(scope())
    }
}

/// Whether a breakpoint is on a port below 256, which stands for every port with that low byte.
fn is_short_port(kind: AccessKind, port: u16) -> bool {
    matches!(kind, AccessKind::In | AccessKind::Out) && port <= 0xFF
}
