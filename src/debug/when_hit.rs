//! What a breakpoint does when it is hit, if that is not simply to stop: it may let some hits pass,
//! or log a message and carry on.

use anyhow::{Context, Result};

use super::expression::Expression;
use super::scope::Scope;
use super::value::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WhenHit {
    pub count: Option<HitCount>,
    pub log: Option<LogMessage>,
}

/// Which hits make a breakpoint stop or log: those in an inclusive range, or every nth. Hits are
/// numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HitCount {
    Between(u64, u64),
    Every(u64),
}

impl HitCount {
    /// Reads `5`, `>5`, `<=5` and the like, or `%5` for every fifth hit.
    pub fn parse(text: &str) -> Result<Self> {
        let text: String = text.split_whitespace().collect();
        let (sign, digits) = text.split_at(text.find(char::is_numeric).unwrap_or(0));
        let count = |number: u64| match sign {
            "" | "=" | "==" => Some(Self::Between(number, number)),
            ">=" => Some(Self::Between(number, u64::MAX)),
            ">" => Some(Self::Between(number.saturating_add(1), u64::MAX)),
            "<=" => Some(Self::Between(0, number)),
            "<" => Some(Self::Between(0, number.saturating_sub(1))),
            "%" => (number > 0).then_some(Self::Every(number)),
            _ => None,
        };
        let count = digits.parse().ok().and_then(count);
        count.context("give a hit count as 5, >5, <=5, or %5 for every fifth")
    }

    pub fn includes(self, hit: u64) -> bool {
        match self {
            Self::Between(first, last) => (first..=last).contains(&hit),
            Self::Every(period) => hit.is_multiple_of(period),
        }
    }
}

/// A logpoint's message, as a list of pieces. Each piece is literal text, and the value that follows
/// that text, if any.
#[derive(Clone, Debug, PartialEq)]
pub struct LogMessage(Vec<(String, Option<(Expression, Notation)>)>);

/// How a logpoint shows a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notation {
    Decimal,
    /// A number of this many bits, in two's complement.
    Signed(u32),
    /// Hex digits for at least this many bits. `Bits` is likewise.
    Hex(u32),
    Bits(u32),
}

impl Notation {
    fn show(self, value: Value) -> String {
        let Value::Number(number) = value else { return value.to_string() };
        let whole = number as i64;
        match self {
            Self::Decimal => value.to_string(),
            Self::Signed(bits) => (whole << (64 - bits) >> (64 - bits)).to_string(),
            Self::Hex(bits) => format!("{whole:0width$X}", width = bits as usize / 4),
            Self::Bits(bits) => format!("{whole:0width$b}", width = bits as usize),
        }
    }
}

impl LogMessage {
    /// Reads a message in which each expression is in braces.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, "{", &|field| Ok((Expression::parse(field)?, Notation::Decimal)))
    }

    /// Reads a message in which each field starts with `opening`, and ends with a brace.
    pub fn parse_with(
        mut text: &str,
        opening: &str,
        parse_field: &dyn Fn(&str) -> Result<(Expression, Notation)>,
    ) -> Result<Self> {
        let mut pieces = Vec::new();
        while let Some((before, rest)) = text.split_once(opening)
            && let Some((field, after)) = rest.split_once('}')
        {
            pieces.push((before.to_owned(), Some(parse_field(field)?)));
            text = after;
        }
        pieces.push((text.to_owned(), None));
        Ok(Self(pieces))
    }

    /// The message, with each expression replaced by its value.
    pub fn expand(&self, scope: &Scope) -> String {
        let shown = |(expression, notation): &(Expression, Notation)| {
            scope
                .value(expression)
                .map_or_else(|error| format!("<{error}>"), |it| notation.show(it))
        };
        self.0
            .iter()
            .map(|(text, field)| text.clone() + &field.as_ref().map(shown).unwrap_or_default())
            .collect()
    }
}
