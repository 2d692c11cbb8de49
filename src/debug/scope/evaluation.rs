//! Works out the value of an expression.

use std::f64::consts::PI;

use super::Scope;
use crate::debug::address::Address;
use crate::debug::expression::{Binary, Expression, Namespace, Subscript, Unary};
use crate::debug::value::{Index, Stored, Value};
use crate::firmware::screen_text;
use crate::hardware::machine::{COLUMNS, RAM_START, ROWS, bitmap_address};

/// The lines of pixels that BASIC's POINT can read, counted up from the lowest.
const POINT_LINES: usize = 176;

/// Why an expression could not be evaluated. It holds no message, because a condition may fail
/// millions of times; `Scope::explain` makes the message when one is needed.
#[derive(Clone, Copy)]
pub(super) enum Fault<'e> {
    Unknown(&'e Expression),
    Subscript(&'e Expression),
    NotANumber(&'e Expression),
    /// A function's operand is out of its range.
    Operand(&'e Expression),
    /// Round brackets hold this address, and so seem to be meant as a read of memory.
    Brackets(&'e Expression),
}

impl<'a> Scope<'a> {
    pub(super) fn evaluate<'e>(&self, expression: &'e Expression) -> Result<Value, Fault<'e>> {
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
                let pi = || name.eq_ignore_ascii_case("pi").then_some(Value::Number(PI));
                return value.or_else(|| Some(last()?.value())).or_else(pi).ok_or(unknown);
            }
            Expression::Qualified(Namespace::Label, name) => {
                self.label(name).ok_or(unknown)?.value.into()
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
            Expression::Bracketed(inner) if self.seems_to_be_read(inner) => {
                return Err(Fault::Brackets(inner));
            }
            Expression::Bracketed(inner) => return self.evaluate(inner),
            Expression::InDialects(readings) => {
                let is_basic = self.is_at_basic || self.uses_variable(expression);
                return self.evaluate(&readings[usize::from(is_basic)]);
            }
            Expression::Function(function, inner) => {
                let operand = self.evaluate(inner)?;
                return match (&operand, function.takes_string()) {
                    (Value::Text(_), true) | (Value::Number(_), false) => {
                        function.apply(operand, memory).ok_or(Fault::Operand(expression))
                    }
                    _ => Err(Fault::NotANumber(inner)),
                };
            }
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
                    Unary::Not => (value == 0.0).into(),
                }
            }
            Expression::Binary(binary, sides) => match (binary, self.evaluate(&sides[0])?) {
                (Binary::And, Value::Number(0.0)) => 0.0,
                // In BASIC, `x AND y` is x or 0, and `x OR y` is 1 or x.
                (Binary::And | Binary::Or, left) if self.is_at_basic => {
                    let right = self.number(&sides[1]);
                    match (binary, left) {
                        (Binary::And, left) if right.as_ref().is_ok_and(|it| *it != 0.0) => {
                            return Ok(left);
                        }
                        (Binary::And, Value::Text(_)) => {
                            return right.map(|_| Value::Text(Vec::new()));
                        }
                        (Binary::And, _) => right?,
                        (_, Value::Number(0.0)) => (right? != 0.0).into(),
                        (_, Value::Number(left)) if right.is_ok_and(|it| it == 0.0) => left,
                        _ => 1.0,
                    }
                }
                (Binary::Or, Value::Number(left)) if left != 0.0 => 1.0,
                (Binary::Equal | Binary::Unequal, Value::Number(left)) => {
                    let right = self.as_unsigned(self.number(&sides[1])?, &sides[0]);
                    combine(*binary, self.as_unsigned(left, &sides[1]), right)
                }
                (_, Value::Number(left)) => combine(*binary, left, self.number(&sides[1])?),
                (_, left) => {
                    let value = combine_text(*binary, left, self.evaluate(&sides[1])?);
                    return value.ok_or(Fault::NotANumber(&sides[0]));
                }
            },
        }))
    }

    /// A negative number as it would be stored in `holder`, if that is a register or a read of memory. So
    /// `a == -1` holds when A is 255.
    fn as_unsigned(&self, number: f64, holder: &Expression) -> f64 {
        let largest = match holder {
            _ if number >= 0.0 => None,
            Expression::Unary(Unary::Peek, _) => Some(u8::MAX.into()),
            Expression::Unary(Unary::PeekWord, _) => Some(u16::MAX),
            _ => self.register(holder).map(|register| register.largest()),
        };
        let modulus = largest.map_or(0.0, |largest| f64::from(largest) + 1.0);
        if number >= -modulus / 2.0 { number + modulus } else { number }
    }

    /// Whether an assembler would take `(address)` for a read of memory.
    pub(super) fn seems_to_be_read(&self, address: &Expression) -> bool {
        let Some(name) = address.pointer().filter(|_| !self.uses_variable(address)) else {
            return false;
        };
        let is_pointer =
            ["hl", "de", "bc", "sp", "ix", "iy"].iter().any(|it| it.eq_ignore_ascii_case(name));
        let is_in_ram = self.label(name).is_some_and(|it| it.value >= RAM_START);
        is_pointer || is_in_ram && !self.labels.is_constant(name)
    }

    pub(super) fn number<'e>(&self, expression: &'e Expression) -> Result<f64, Fault<'e>> {
        match self.evaluate(expression)? {
            Value::Number(number) => Ok(number),
            _ => Err(Fault::NotANumber(expression)),
        }
    }

    pub(super) fn locate<'e>(&self, expression: &'e Expression) -> Result<Stored<'a>, Fault<'e>> {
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

    /// Evaluates `attr`, `ink`, `paper`, `screen$` or `point`. Returns `None` if the subscripts are
    /// not a place on the screen.
    fn cell_function<'e>(
        &self,
        name: &str,
        subscripts: &'e [Subscript],
    ) -> Result<Option<Value>, Fault<'e>> {
        let [Subscript::At(row), Subscript::At(column)] = subscripts else { return Ok(None) };
        let within = |it: f64, count: usize| (0..count).find(|&index| index as f64 == it);
        if name.eq_ignore_ascii_case("point") {
            let x = within(self.number(row)?.round(), 8 * COLUMNS);
            let y = within(self.number(column)?.round(), POINT_LINES);
            return Ok(x.zip(y).map(|(x, y)| {
                let byte = self.machine.memory().byte(bitmap_address(POINT_LINES - 1 - y, x / 8));
                Value::Number((byte >> (7 - x % 8) & 1).into())
            }));
        }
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
    pub(super) fn bank_of(&self, expression: &Expression) -> Option<u8> {
        match expression {
            Expression::Banked(bank, _) => Some(*bank),
            Expression::Bracketed(inner) => self.bank_of(inner),
            Expression::Name(name) if self.prefers_basic && self.has_variable(name) => None,
            Expression::Name(name) => self.label_or_register(name)?.1,
            Expression::Qualified(Namespace::Label, name) => self.label(name)?.bank,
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
        Binary::Power => left.powf(right),
    }
}
