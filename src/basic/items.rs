//! A stored statement as keywords, names, numbers and signs.

use std::ops::Range;

use super::charset::control::{AT, INK, TAB};
use super::keywords::{FIRST_TOKEN, PLAY, SPECTRUM};
use super::number::MARKER;
use super::stored::HIDDEN_LENGTH;
use super::variables;

/// One lexical item of a stored statement.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Keyword(u8),
    /// A name in lower case, without spaces, and with any `$`.
    Name(String),
    Number(f64),
    /// A string literal.
    Text,
    Sign(u8),
}

pub const OPEN: Item = Item::Sign(b'(');
pub const CLOSE: Item = Item::Sign(b')');

/// The items of a stored statement.
pub fn of(statement: &[u8]) -> Vec<Item> {
    located(statement).into_iter().map(|(item, _)| item).collect()
}

/// The items of a stored statement, each with its byte range.
pub fn located(statement: &[u8]) -> Vec<(Item, Range<usize>)> {
    let mut items: Vec<(Item, Range<usize>)> = Vec::new();
    let mut rest = statement;
    // The offset at which the current number's digits start. They, and any exponent's `E`, are
    // skipped, because the value comes from the hidden bytes after them.
    let mut digits_start = None;
    while let Some(&code) = rest.split_off_first() {
        let after = statement.len() - rest.len();
        let current = after - 1..after;
        let mut skip = |count: usize| rest.split_off(..count.min(rest.len())).unwrap_or_default();
        match (code, items.last_mut()) {
            (MARKER, last) => {
                let value = skip(HIDDEN_LENGTH).first_chunk().map(variables::number);
                // A DEF FN parameter is also followed by a marker and five bytes, but is not a
                // number. It is recognised by having no digits.
                let is_parameter =
                    digits_start.is_none() && matches!(last, Some((Item::Name(_), _)));
                let digits = digits_start.take().unwrap_or(current.start)..current.start;
                if !is_parameter {
                    items.extend(value.map(|value| (Item::Number(value), digits)));
                }
            }
            (INK..AT, _) => _ = skip(1),
            (AT | TAB, _) => _ = skip(2),
            (..=b' ', _) => {}
            _ if digits_start.is_some() => {}
            (b'"', _) => {
                let length =
                    rest.iter().position(|&code| code == b'"').map_or(rest.len(), |end| end + 1);
                rest = &rest[length..];
                items.push((Item::Text, current.start..after + length));
            }
            (_, Some((Item::Name(name), bytes)))
                if !name.ends_with('$') && (code.is_ascii_alphanumeric() || code == b'$') =>
            {
                name.push(code.to_ascii_lowercase().into());
                bytes.end = after;
            }
            (b'0'..=b'9' | b'.', _) => digits_start = Some(current.start),
            (b'a'..=b'z' | b'A'..=b'Z', _) => {
                items.push((Item::Name(char::from(code.to_ascii_lowercase()).into()), current))
            }
            (SPECTRUM | PLAY | FIRST_TOKEN.., _) => items.push((Item::Keyword(code), current)),
            _ => items.push((Item::Sign(code), current)),
        }
    }
    items
}

/// Splits `items` at each of `separators` that is not inside brackets.
pub fn split<'a>(items: &'a [Item], separators: &[u8]) -> Vec<&'a [Item]> {
    let mut depth = 0;
    let is_separator = |item: &Item| {
        depth += i32::from(*item == OPEN) - i32::from(*item == CLOSE);
        depth == 0 && matches!(item, Item::Sign(sign) if separators.contains(sign))
    };
    items.split(is_separator).collect()
}

/// The value of `items` if they are a single number, with or without a minus sign.
pub fn constant(items: &[Item]) -> Option<f64> {
    match items {
        [Item::Number(value)] => Some(*value),
        [Item::Sign(b'-'), Item::Number(value)] => Some(-value),
        _ => None,
    }
}
