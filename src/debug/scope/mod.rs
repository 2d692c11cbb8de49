//! Evaluates expressions against a machine.
//!
//! A name may be a label, a register, one of `BUILT_IN`, or a BASIC variable. A [`Scope`] decides
//! which is meant when a name could be more than one of these.

mod checking;
mod evaluation;

use std::cell::OnceCell;

use anyhow::{Result, anyhow, bail, ensure};

use evaluation::Fault;

use super::address::Address;
use super::expression::{Expression, Namespace};
use super::labels::Labels;
use super::register::Register;
use super::stopwatch::Stopwatch;
use super::value::{Stored, Value};
use crate::firmware::interpreter;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::BANKS_128K;
use crate::hardware::machine::Machine;

pub const MEMORY_SIZE: usize = 1 << 16;
pub const BUILT_IN: [&str; 4] = ["tstate", "frame", "bank", "value"];
/// The functions that take a place on the screen.
const CELL_FUNCTIONS: [&str; 5] = ["attr", "ink", "paper", "screen$", "point"];

pub fn ensure_in_memory(start: u16, length: usize) -> Result<()> {
    let fits = usize::from(start) + length <= MEMORY_SIZE;
    ensure!(fits, "the range of bytes goes past the end of memory at 65535");
    Ok(())
}

pub struct Scope<'a> {
    machine: &'a Machine,
    labels: &'a Labels,
    registers: OnceCell<Registers>,
    /// Whether register names are out of scope, as in the condition of a BASIC breakpoint.
    is_basic: bool,
    /// Whether a BASIC variable takes precedence over a label or a register of the same name.
    prefers_basic: bool,
    /// The byte that a watchpoint saw, which the name `value` stands for.
    value: Option<u8>,
    /// Whether the machine is at a BASIC statement, where `^`, AND and OR have BASIC's meanings.
    is_at_basic: bool,
    /// The address whose local labels are in scope, if that is not PC.
    place: Option<Address>,
    stopwatch: Option<&'a Stopwatch>,
}

impl<'a> Scope<'a> {
    pub fn new(machine: &'a Machine, labels: &'a Labels) -> Self {
        Self {
            machine,
            labels,
            registers: OnceCell::new(),
            is_basic: false,
            prefers_basic: false,
            value: None,
            is_at_basic: false,
            place: None,
            stopwatch: None,
        }
    }

    /// The scope for a BASIC breakpoint's condition, which has variables and no registers.
    pub fn of_basic(self) -> Self {
        Self { is_basic: true, prefers_basic: true, is_at_basic: true, ..self }
    }

    /// The scope for a stopped machine. If it has stopped at a BASIC statement, variables take
    /// precedence, so `i` means the variable `i` if that exists, and otherwise the register.
    pub fn where_stopped(self) -> Self {
        let is_at_basic = interpreter::event(self.machine).is_some();
        self.preferring_basic(is_at_basic)
    }

    pub fn preferring_basic(self, prefers_basic: bool) -> Self {
        let is_at_basic = prefers_basic && interpreter::event(self.machine).is_some();
        Self { prefers_basic, is_at_basic, ..self }
    }

    /// The scope with the local labels of the code at `place`.
    pub fn at(self, place: Option<Address>) -> Self {
        Self { place, ..self }
    }

    pub fn with_stopwatch(self, stopwatch: Option<&'a Stopwatch>) -> Self {
        Self { stopwatch, ..self }
    }

    /// The address of a label, which may be a local one such as `.loop`.
    fn label(&self, name: &str) -> Option<Address> {
        self.labels.address_of(name).or_else(|| {
            let place = self.place.unwrap_or(self.machine.cpu.pc().into());
            self.labels.local(name, place.resolved(self.machine.memory()))
        })
    }

    /// Whether any name in `expression` means a BASIC variable.
    pub fn uses_variable(&self, expression: &Expression) -> bool {
        expression.parts().into_iter().any(|part| {
            self.is_only_basic(part)
                || matches!(part, Expression::Name(name) if self.prefers_basic && self.has_variable(name))
        })
    }

    /// Whether `expression` reads the screen.
    pub fn uses_screen(&self, expression: &Expression) -> bool {
        let parts = expression.parts();
        parts.into_iter().any(|it| matches!(it, Expression::Element(..)) && !self.is_only_basic(it))
    }

    pub fn with_value(self, value: u8) -> Self {
        Self { value: Some(value), ..self }
    }

    fn variable(&self, name: &str) -> Option<Stored<'a>> {
        Stored::find(name, false, self.machine.memory())
    }

    /// Looks a name up as a register or a built-in name.
    fn built_in(&self, name: &str, has_registers: bool) -> Option<f64> {
        if has_registers && let Some(register) = Register::named(name) {
            let registers = self.registers.get_or_init(|| self.machine.cpu.registers());
            return Some(register.value(registers).into());
        }
        match *BUILT_IN.iter().find(|own| own.eq_ignore_ascii_case(name))? {
            "tstate" => Some(self.machine.time().into()),
            "frame" => Some(self.machine.frame() as f64),
            "bank" => self.machine.memory().bank_at(u16::MAX).map(f64::from),
            _ => self.value.map(f64::from),
        }
    }

    /// Looks a name up as a label, a register or a built-in name. Returns its value, and its bank
    /// if it is a label that has one.
    fn label_or_register(&self, name: &str) -> Option<(f64, Option<u8>)> {
        let label = |address: Address| (address.value.into(), address.bank);
        let found = self.labels.exactly(name).map(label);
        let found = found.or_else(|| Some((self.built_in(name, !self.is_basic)?, None)));
        let found = found.or_else(|| self.label(name).map(label));
        let line = || self.labels.source.labelled_line(name).map(f64::from);
        let time = || self.stopwatch?.value_of(name, self.machine);
        found.or_else(|| Some((line().or_else(time)?, None)))
    }

    /// Whether `part` can only refer to a BASIC variable, because it is not a label, a register, a
    /// built-in name or a screen function.
    pub fn is_only_basic(&self, part: &Expression) -> bool {
        match part {
            Expression::Name(name) => self.label_or_register(name).is_none(),
            Expression::Element(name, _) => {
                !CELL_FUNCTIONS.iter().any(|it| it.eq_ignore_ascii_case(name))
            }
            other => matches!(other, Expression::Qualified(Namespace::Variable, _)),
        }
    }

    /// The names in `expression` that this scope treats as registers, and not as labels or BASIC
    /// variables.
    pub fn registers_in<'e>(&self, expression: &'e Expression) -> impl Iterator<Item = &'e str> {
        expression.names().into_iter().filter(|name| {
            let is_variable = self.prefers_basic && self.has_variable(name);
            Register::named(name).is_some() && self.labels.exactly(name).is_none() && !is_variable
        })
    }

    /// The register that `expression` names, or `None` unless the whole expression is a register's
    /// name.
    pub fn register(&self, expression: &Expression) -> Option<Register> {
        match expression {
            Expression::Qualified(Namespace::Machine, name) => Register::named(name),
            Expression::Name(_) => Register::named(self.registers_in(expression).next()?),
            _ => None,
        }
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variable(name).is_some()
    }

    pub fn value(&self, expression: &Expression) -> Result<Value> {
        self.evaluate(expression).map_err(|fault| self.explain(fault))
    }

    /// The value of a BASIC variable or a part of one, if it exists just now.
    pub fn value_of_variable(&self, variable: &Expression) -> Option<Value> {
        Some(self.locate(variable).ok()?.value())
    }

    /// Finds the current address and bytes of a BASIC variable, or of an element or slice of one.
    pub fn stored(&self, variable: &Expression) -> Result<Stored<'a>> {
        self.locate(variable).map_err(|fault| match fault {
            Fault::Unknown(Expression::Name(name)) => {
                anyhow!("`{name}` is not a register, a flag or a BASIC variable")
            }
            other => self.explain(other),
        })
    }

    /// Whether a condition is true. A condition that cannot be evaluated, such as one that uses a
    /// variable which does not exist yet, is false.
    pub fn holds(&self, condition: &Expression) -> bool {
        self.number(condition).is_ok_and(|value| value != 0.0)
    }

    /// Evaluates an expression that must be a whole number from 0 to `most`. `what` names it in the
    /// error.
    pub fn whole(&self, expression: &Expression, what: &str, most: u16) -> Result<u16> {
        let value = self.number(expression).map_err(|fault| self.explain(fault))?;
        let fits = value.fract() == 0.0 && (0.0..=most.into()).contains(&value);
        ensure!(fits, "{value} is not {what} from 0 to {most}");
        Ok(value as u16)
    }

    /// Evaluates a value for a register, in which a negative number is stored in two's complement.
    pub fn for_register(&self, expression: &Expression, register: Register) -> Result<u16> {
        let modulus = f64::from(register.largest()) + 1.0;
        match self.number(expression) {
            Ok(value)
                if modulus >= 256.0
                    && (-modulus / 2.0..0.0).contains(&value)
                    && value.fract() == 0.0 =>
            {
                Ok((value + modulus) as u16)
            }
            _ => self.whole(expression, "a value", register.largest()),
        }
    }

    /// Evaluates an address, and checks that `length` bytes from there fit in memory, or in its bank.
    pub fn address(&self, expression: &Expression, length: usize) -> Result<Address> {
        self.check(expression)?;
        let value = self.whole(expression, "an address", u16::MAX)?;
        ensure_in_memory(value, length)?;
        let address = Address { bank: self.bank_of(expression), value };
        if let Some(bank) = address.bank {
            let model = self.machine.model();
            if !model.hardware.banks().contains(&bank.into()) {
                let larger = if usize::from(bank) < BANKS_128K { "128K" } else { "Pentagon 1024" };
                bail!("the address is in bank {bank}, which a {model} lacks; a {larger} has it");
            }
            ensure!(
                length <= address.room(),
                "the range of bytes goes past the end of bank {bank}"
            );
        }
        Ok(address)
    }
}
