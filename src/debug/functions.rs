//! BASIC's functions, as an expression can use them.

use super::value::Value;
use crate::basic::{charset, variables};
use crate::firmware::sysvars::UDG;
use crate::hardware::machine::Memory;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs, Acs, Asn, Atn, Chr, Code, Cos, Exp, Int, Len, Ln, Sgn, Sin, Sqr, Str, Tan, Usr, Val,
}

#[rustfmt::skip]
const NAMES: [(&str, Function); 18] = {
    use Function::*;
    [
        ("abs", Abs), ("acs", Acs), ("asn", Asn), ("atn", Atn), ("chr$", Chr), ("code", Code),
        ("cos", Cos), ("exp", Exp), ("int", Int), ("len", Len), ("ln", Ln), ("sgn", Sgn),
        ("sin", Sin), ("sqr", Sqr), ("str$", Str), ("tan", Tan), ("usr", Usr), ("val", Val),
    ]
};

/// Whether `name` is one of BASIC's functions whose value is known only by running it.
pub fn needs_running(name: &str) -> bool {
    ["fn", "in", "inkey$", "rnd", "val$"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|row| row.1 == self).map_or("", |row| row.0)
    }

    pub fn takes_string(self) -> bool {
        matches!(self, Self::Code | Self::Len | Self::Usr | Self::Val)
    }

    /// The function's value, or `None` where BASIC would give an error. VAL takes only a plain number,
    /// and USR only the letter of a user-defined graphic.
    pub fn apply(self, operand: Value, memory: &Memory) -> Option<Value> {
        let number = match (self, operand) {
            (Self::Chr, Value::Number(code)) => {
                return Some(Value::Text(vec![u8::try_from(code.round() as i64).ok()?]));
            }
            (Self::Str, Value::Number(number)) => {
                return Some(Value::Text(variables::shown(number).into_bytes()));
            }
            (_, Value::Number(number)) => self.of_number(number)?,
            (Self::Code, Value::Text(codes)) => codes.first().copied().unwrap_or(0).into(),
            (Self::Len, Value::Text(codes)) => codes.len() as f64,
            (Self::Val, Value::Text(codes)) => str::from_utf8(&codes).ok()?.trim().parse().ok()?,
            (Self::Usr, Value::Text(codes)) => {
                let index = match codes[..] {
                    [letter @ (b'a'..=b'u' | b'A'..=b'U')] => letter.to_ascii_lowercase() - b'a',
                    [code] if charset::USER_GRAPHICS.contains(&code) => {
                        code - charset::USER_GRAPHICS.start()
                    }
                    _ => return None,
                };
                memory.word(UDG).wrapping_add(8 * u16::from(index)).into()
            }
            _ => return None,
        };
        number.is_finite().then_some(Value::Number(number))
    }

    fn of_number(self, number: f64) -> Option<f64> {
        Some(match self {
            Self::Abs => number.abs(),
            Self::Acs => number.acos(),
            Self::Asn => number.asin(),
            Self::Atn => number.atan(),
            Self::Cos => number.cos(),
            Self::Exp => number.exp(),
            Self::Int => number.floor(),
            Self::Ln => number.ln(),
            Self::Sgn if number == 0.0 => 0.0,
            Self::Sgn => number.signum(),
            Self::Sin => number.sin(),
            Self::Sqr => number.sqrt(),
            Self::Tan => number.tan(),
            _ => return None,
        })
    }
}
