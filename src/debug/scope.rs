//! Evaluates expressions against a machine.
//!
//! A name may be a label, a register, one of `BUILT_IN`, or a BASIC variable. A [`Scope`] decides
//! which is meant when a name could be more than one of these.

use std::cell::OnceCell;

use anyhow::{Error, Result, anyhow, bail, ensure};

use super::address::Address;
use super::expression::{Binary, Expression, Namespace, Subscript, Unary};
use super::labels::Labels;
use super::register::Register;
use super::value::{Index, Stored, Value};
use crate::firmware::{interpreter, screen_text};
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{COLUMNS, Machine, ROWS};

pub const MEMORY_SIZE: usize = 1 << 16;
pub const BUILT_IN: [&str; 4] = ["tstate", "frame", "bank", "value"];
/// The functions that take a row and a column of the screen.
const CELL_FUNCTIONS: [&str; 4] = ["attr", "ink", "paper", "screen$"];

pub fn ensure_in_memory(start: u16, length: usize) -> Result<()> {
    let fits = usize::from(start) + length <= MEMORY_SIZE;
    ensure!(fits, "the range of bytes goes past the end of memory at 65535");
    Ok(())
}

/// Why an expression could not be evaluated. It holds no message, because a condition may fail
/// millions of times; `Scope::explain` makes the message when one is needed.
enum Fault<'e> {
    Unknown(&'e Expression),
    Subscript(&'e Expression),
    NotANumber(&'e Expression),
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

    /// The scope for a stopped machine. If it has stopped at a BASIC statement, variables take
    /// precedence, so `i` means the variable `i` if that exists, and otherwise the register.
    pub fn where_stopped(self) -> Self {
        let is_at_basic = interpreter::event(self.machine).is_some();
        self.preferring_basic(is_at_basic)
    }

    pub fn preferring_basic(self, prefers_basic: bool) -> Self {
        Self { prefers_basic, ..self }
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
        found.or_else(|| self.labels.address_of(name).map(label))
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

    fn explain(&self, fault: Fault) -> Error {
        match fault {
            Fault::Unknown(Expression::Element(name, _)) => {
                anyhow!("BASIC has no array or string `{name}`")
            }
            Fault::Unknown(Expression::Qualified(Namespace::Variable, name)) => {
                anyhow!("BASIC has no variable `{name}`")
            }
            Fault::Unknown(name) => {
                let suggestion = super::suggestion(&name.to_string(), self.labels.names());
                anyhow!(
                    "there is no label or register called `{name}`{}",
                    suggestion.unwrap_or_default()
                )
            }
            Fault::Subscript(element) => anyhow!("a subscript is wrong in `{element}`"),
            Fault::NotANumber(part) => anyhow!(
                "`{part}` has the wrong type (number, string or array) for the way it is used"
            ),
        }
    }

    /// Fails if the expression has a plain name that is not a label, a register or a built-in name,
    /// even if a BASIC variable has that name. An unknown name after `label:` or `machine:` also
    /// fails.
    pub fn check(&self, expression: &Expression) -> Result<()> {
        let is_unknown = |part: &&Expression| match part {
            Expression::Name(name) => self.label_or_register(name).is_none(),
            Expression::Qualified(Namespace::Label | Namespace::Machine, _) => {
                self.evaluate(part).is_err()
            }
            _ => false,
        };
        let unknown = expression.parts().into_iter().find(is_unknown);
        unknown.map_or(Ok(()), |part| Err(self.explain(Fault::Unknown(part))))
    }

    fn evaluate<'e>(&self, expression: &'e Expression) -> Result<Value, Fault<'e>> {
        let memory = self.machine.memory();
        let unknown = Fault::Unknown(expression);
        Ok(Value::Number(match expression {
            Expression::Number(number) => *number,
            Expression::Text(codes) => return Ok(Value::Text(codes.clone())),
            Expression::Name(name) => {
                let first = if self.prefers_basic { self.variable(name) } else { None };
                let value = first.map(|it| it.value());
                let value = value.or_else(|| Some(Value::Number(self.label_or_register(name)?.0)));
                let last = || self.variable(name).or_else(|| Stored::find(name, true, memory));
                return value.or_else(|| Some(last()?.value())).ok_or(unknown);
            }
            Expression::Qualified(Namespace::Label, name) => {
                self.labels.address_of(name).ok_or(unknown)?.value.into()
            }
            Expression::Qualified(Namespace::Machine, name) => {
                self.built_in(name, true).ok_or(unknown)?
            }
            Expression::Element(name, subscripts) if !self.is_only_basic(expression) => {
                return self.cell_function(name, subscripts)?.ok_or(Fault::Subscript(expression));
            }
            Expression::Qualified(Namespace::Variable, _) | Expression::Element(..) => {
                return Ok(self.locate(expression)?.value());
            }
            Expression::Banked(_, inner) => self.number(inner)?,
            Expression::Unary(Unary::Length, inner) => match self.evaluate(inner)? {
                Value::Text(codes) => codes.len() as f64,
                _ => return Err(Fault::NotANumber(inner)),
            },
            Expression::Unary(unary, inner) => {
                let value = self.number(inner)?;
                let byte = |distance| {
                    let address = Address { bank: self.bank_of(inner), value: value as i64 as u16 };
                    address.plus(distance).byte(memory)
                };
                match unary {
                    Unary::Minus => 0.0 - value,
                    Unary::Peek => byte(0).into(),
                    Unary::PeekWord => u16::from_le_bytes([byte(0), byte(1)]).into(),
                    Unary::Not | Unary::Length => (value == 0.0).into(),
                }
            }
            Expression::Binary(binary, sides) => match (binary, self.evaluate(&sides[0])?) {
                (Binary::And, Value::Number(0.0)) => 0.0,
                (Binary::Or, Value::Number(left)) if left != 0.0 => 1.0,
                (_, Value::Number(left)) => combine(*binary, left, self.number(&sides[1])?),
                (_, left) => {
                    let value = combine_text(*binary, left, self.evaluate(&sides[1])?);
                    return value.ok_or(Fault::NotANumber(&sides[0]));
                }
            },
        }))
    }

    fn number<'e>(&self, expression: &'e Expression) -> Result<f64, Fault<'e>> {
        match self.evaluate(expression)? {
            Value::Number(number) => Ok(number),
            _ => Err(Fault::NotANumber(expression)),
        }
    }

    fn locate<'e>(&self, expression: &'e Expression) -> Result<Stored<'a>, Fault<'e>> {
        let memory = self.machine.memory();
        let unknown = Fault::Unknown(expression);
        let (name, subscripts) = match expression {
            Expression::Element(name, subscripts) => (name, subscripts),
            Expression::Name(name) | Expression::Qualified(_, name) => {
                return self
                    .variable(name)
                    .or_else(|| Stored::find(name, true, memory))
                    .ok_or(unknown);
            }
            _ => return Err(unknown),
        };
        let whole = Stored::find(name, true, memory).ok_or(unknown)?;
        subscripts.iter().try_fold(whole, |stored, subscript| {
            let end =
                |it: &'e Option<Expression>| it.as_ref().map(|it| self.number(it)).transpose();
            let index = match subscript {
                Subscript::At(index) => Index::At(self.number(index)?),
                Subscript::Slice([from, to]) => Index::Slice([end(from)?, end(to)?]),
            };
            stored.part(index).ok_or(Fault::Subscript(expression))
        })
    }

    /// Evaluates `attr`, `ink`, `paper` or `screen$`. Returns `None` if the subscripts are not a
    /// row and a column of the screen.
    fn cell_function<'e>(
        &self,
        name: &str,
        subscripts: &'e [Subscript],
    ) -> Result<Option<Value>, Fault<'e>> {
        let [Subscript::At(row), Subscript::At(column)] = subscripts else { return Ok(None) };
        let within = |it: f64, count: usize| (0..count).find(|&index| index as f64 == it);
        let cell = within(self.number(row)?, ROWS).zip(within(self.number(column)?, COLUMNS));
        Ok(cell.map(|(row, column)| {
            let memory = self.machine.memory();
            let colours = screen_text::colours(memory, row, column);
            match name.to_ascii_lowercase().as_str() {
                "attr" => Value::Number(colours.attribute.into()),
                "ink" => Value::Number(colours.ink.into()),
                "paper" => Value::Number(colours.paper.into()),
                _ => Value::Text(Vec::from_iter(screen_text::code_at(memory, row, column))),
            }
        }))
    }

    /// The bank of an address expression. Adding a number to an address keeps its bank, and the
    /// distance between two addresses has no bank.
    fn bank_of(&self, expression: &Expression) -> Option<u8> {
        match expression {
            Expression::Banked(bank, _) => Some(*bank),
            Expression::Name(name) if self.prefers_basic && self.has_variable(name) => None,
            Expression::Name(name) => self.label_or_register(name)?.1,
            Expression::Qualified(Namespace::Label, name) => self.labels.address_of(name)?.bank,
            Expression::Binary(binary, sides) => {
                match (binary, sides.each_ref().map(|it| self.bank_of(it))) {
                    (Binary::Plus, [left, right]) => left.or(right),
                    (Binary::Minus, [left, None]) => left,
                    _ => None,
                }
            }
            _ => None,
        }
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

    /// Lists the values that a condition depends on, as in `a = 5, [hl] = 0`. If the condition
    /// cannot be evaluated, says why.
    pub fn explanation(&self, condition: &Expression) -> String {
        if let Err(fault) = self.number(condition) {
            return self.explain(fault).to_string();
        }
        let mut shown: Vec<String> = Vec::new();
        for part in condition.parts() {
            use Expression::{Element, Name, Qualified, Unary as Applied};
            let is_read = matches!(part, Name(_) | Qualified(..) | Element(..))
                || matches!(part, Applied(Unary::Peek | Unary::PeekWord | Unary::Length, _));
            if is_read && let Ok(value) = self.evaluate(part) {
                let text = format!("{part} = {value}");
                if !shown.contains(&text) {
                    shown.push(text);
                }
            }
        }
        shown.join(", ")
    }

    /// Evaluates an expression that must be a whole number from 0 to `most`. `what` names it in the
    /// error.
    pub fn whole(&self, expression: &Expression, what: &str, most: u16) -> Result<u16> {
        let value = self.number(expression).map_err(|fault| self.explain(fault))?;
        let fits = value.fract() == 0.0 && (0.0..=most.into()).contains(&value);
        ensure!(fits, "{value} is not {what} from 0 to {most}");
        Ok(value as u16)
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
                bail!("the address is in bank {bank}, which a {model} lacks; a 128K has it");
            }
            ensure!(
                length <= address.room(),
                "the range of bytes goes past the end of bank {bank}"
            );
        }
        Ok(address)
    }
}

/// Applies a binary operator to two strings: `+` joins them, and a comparison goes by their
/// character codes. Returns `None` for any other operator, or if either value is not a string.
fn combine_text(binary: Binary, left: Value, right: Value) -> Option<Value> {
    use Binary::{AtLeast, AtMost, Equal, Greater, Less, Plus, Unequal};
    let (Value::Text(left), Value::Text(right)) = (left, right) else { return None };
    match binary {
        Plus => Some(Value::Text([left, right].concat())),
        Equal | Unequal | Less | AtMost | Greater | AtLeast => {
            Some(Value::Number(combine(binary, (left.cmp(&right) as i8).into(), 0.0)))
        }
        _ => None,
    }
}

fn combine(binary: Binary, left: f64, right: f64) -> f64 {
    let bits = left as i64;
    let other = right as i64;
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
        Binary::Divide => left / right,
        Binary::Remainder => left % right,
    }
}
