//! Evaluates expressions against a machine.
//!
//! A name may be a label, a register, one of `tstate`, `frame`, `bank` and `value`, or a BASIC
//! variable. A [`Scope`] decides which is meant when a name could be more than one of these.

use std::cell::OnceCell;

use anyhow::{Result, anyhow, ensure};

use super::expression::{Binary, Expression, Unary};
use super::labels::Labels;
use super::register::Register;
use crate::basic::variables;
use crate::cpu::Registers;
use crate::firmware::{interpreter, sysvars};
use crate::machine::Machine;

pub const MEMORY_SIZE: usize = 1 << 16;

pub fn ensure_in_memory(start: u16, length: usize) -> Result<()> {
    let fits = usize::from(start) + length <= MEMORY_SIZE;
    ensure!(fits, "that goes past the end of memory at 65535");
    Ok(())
}

pub struct Scope<'a> {
    machine: &'a Machine,
    labels: &'a Labels,
    registers: OnceCell<Registers>,
    /// Whether register names are out of scope, as in the condition of a BASIC breakpoint.
    is_basic: bool,
    /// Whether a BASIC variable wins over anything else of the same name.
    prefers_basic: bool,
    /// The byte that a watchpoint saw, which the name `value` stands for.
    value: Option<u8>,
}

impl<'a> Scope<'a> {
    pub fn new(machine: &'a Machine, labels: &'a Labels) -> Self {
        let registers = OnceCell::new();
        Self { machine, labels, registers, is_basic: false, prefers_basic: false, value: None }
    }

    /// The scope for a BASIC breakpoint's condition, which has variables and no registers.
    pub fn of_basic(self) -> Self {
        Self { is_basic: true, prefers_basic: true, ..self }
    }

    /// The scope for a stopped machine. At a BASIC statement, `i` means the variable if there is
    /// one, and not the register.
    pub fn where_stopped(self) -> Self {
        Self { prefers_basic: interpreter::event(self.machine).is_some(), ..self }
    }

    pub fn with_value(self, value: u8) -> Self {
        Self { value: Some(value), ..self }
    }

    fn variable(&self, name: &str) -> Option<f64> {
        variables::all(sysvars::variables(self.machine.memory()))
            .filter(|variable| variable.name.eq_ignore_ascii_case(name))
            .find_map(|variable| variable.as_number())
    }

    /// Looks a name up as anything but a BASIC variable.
    fn of_machine(&self, name: &str) -> Option<f64> {
        if let Some(address) = self.labels.exactly(name) {
            return Some(address.into());
        } else if let Some(register) = Register::named(name).filter(|_| !self.is_basic) {
            let registers = self.registers.get_or_init(|| self.machine.cpu.registers());
            return Some(register.value(registers).into());
        }
        match name.to_ascii_lowercase().as_str() {
            "tstate" => Some(self.machine.time().into()),
            "frame" => Some(self.machine.frame() as f64),
            "bank" => self.machine.memory().layout().banks().pop().map(|bank| bank as f64),
            "value" if self.value.is_some() => self.value.map(f64::from),
            _ => self.labels.address_of(name).map(f64::from),
        }
    }

    fn unknown(&self, name: &str) -> anyhow::Error {
        let suggestion = super::suggestion(name, self.labels.names()).unwrap_or_default();
        anyhow!("there is no label or register called `{name}`{suggestion}")
    }

    /// Fails if the expression has a name that is unknown, or that only a BASIC variable has.
    pub fn check(&self, expression: &Expression) -> Result<()> {
        let unknown = expression.names().into_iter().find(|name| self.of_machine(name).is_none());
        unknown.map_or(Ok(()), |name| Err(self.unknown(name)))
    }

    /// Evaluates an expression. The error is the first name that is unknown.
    fn evaluate<'e>(&self, expression: &'e Expression) -> Result<f64, &'e str> {
        Ok(match expression {
            Expression::Number(number) => *number,
            Expression::Name(name) => {
                let first = if self.prefers_basic { self.variable(name) } else { None };
                let value = first.or_else(|| self.of_machine(name));
                value.or_else(|| self.variable(name)).ok_or(name.as_str())?
            }
            Expression::Unary(unary, inner) => {
                let (value, memory) = (self.evaluate(inner)?, self.machine.memory());
                match unary {
                    Unary::Minus => 0.0 - value,
                    Unary::Not => (value == 0.0).into(),
                    Unary::Peek => memory.byte(value as i64 as u16).into(),
                    Unary::PeekWord => memory.word(value as i64 as u16).into(),
                }
            }
            Expression::Binary(binary, sides) => match (binary, self.evaluate(&sides[0])?) {
                (Binary::And, 0.0) => 0.0,
                (Binary::Or, left) if left != 0.0 => 1.0,
                (_, left) => combine(*binary, left, self.evaluate(&sides[1])?),
            },
        })
    }

    pub fn value(&self, expression: &Expression) -> Result<f64> {
        self.evaluate(expression).map_err(|name| self.unknown(name))
    }

    /// Whether a condition is true. One that uses a variable which does not exist yet is false.
    pub fn holds(&self, condition: &Expression) -> bool {
        self.evaluate(condition).is_ok_and(|value| value != 0.0)
    }

    /// Evaluates an expression that must be a whole number from 0 to `most`. `what` names it in the
    /// error.
    pub fn whole(&self, expression: &Expression, what: &str, most: u16) -> Result<u16> {
        let value = self.value(expression)?;
        let fits = value.fract() == 0.0 && (0.0..=most.into()).contains(&value);
        ensure!(fits, "{value} is not {what} from 0 to {most}");
        Ok(value as u16)
    }

    /// Evaluates an address, and checks that `length` bytes from there fit in memory.
    pub fn address(&self, expression: &Expression, length: usize) -> Result<u16> {
        self.check(expression)?;
        let address = self.whole(expression, "an address", u16::MAX)?;
        ensure_in_memory(address, length)?;
        Ok(address)
    }
}

fn combine(binary: Binary, left: f64, right: f64) -> f64 {
    let (bits, other) = (left as i64, right as i64);
    match binary {
        Binary::Or | Binary::And => (right != 0.0).into(),
        Binary::Equal => (left == right).into(),
        Binary::Unequal => (left != right).into(),
        Binary::Less => (left < right).into(),
        Binary::AtMost => (left <= right).into(),
        Binary::Greater => (left > right).into(),
        Binary::AtLeast => (left >= right).into(),
        Binary::BitOr => (bits | other) as f64,
        Binary::BitXor => (bits ^ other) as f64,
        Binary::BitAnd => (bits & other) as f64,
        Binary::ShiftLeft => bits.unbounded_shl(other as u32) as f64,
        Binary::ShiftRight => bits.unbounded_shr(other as u32) as f64,
        Binary::Plus => left + right,
        Binary::Minus => left - right,
        Binary::Times => left * right,
        Binary::Over => left / right,
        Binary::Remainder => left % right,
    }
}
