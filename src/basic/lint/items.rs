//! A stored statement as keywords, names, numbers and signs.

use crate::basic::charset::control::{AT, INK, TAB};
use crate::basic::keywords::{FIRST_TOKEN, PLAY, SPECTRUM};
use crate::basic::number::MARKER;
use crate::basic::stored::HIDDEN_LENGTH;
use crate::basic::variables;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Keyword(u8),
    /// In lower case, without spaces, and with any `$`.
    Name(String),
    Number(f64),
    Text,
    Sign(u8),
}

pub const OPEN: Item = Item::Sign(b'(');
pub const CLOSE: Item = Item::Sign(b')');

pub fn of(mut rest: &[u8]) -> Vec<Item> {
    let mut items = Vec::new();
    // A number's digits are only for show, and an exponent's letter is among them.
    let mut is_in_number = false;
    while let Some(&code) = rest.split_off_first() {
        let mut skip = |count: usize| rest.split_off(..count.min(rest.len())).unwrap_or_default();
        match (code, items.last_mut()) {
            (MARKER, _) => {
                let value = skip(HIDDEN_LENGTH).first_chunk().map(variables::number);
                // A parameter of DEF FN has room for a value too, but no digits.
                let is_parameter = !std::mem::take(&mut is_in_number)
                    && matches!(items.last(), Some(Item::Name(_)));
                items.extend(value.filter(|_| !is_parameter).map(Item::Number));
            }
            (INK..AT, _) => _ = skip(1),
            (AT | TAB, _) => _ = skip(2),
            (..=b' ', _) => {}
            _ if is_in_number => {}
            (b'"', _) => {
                let length =
                    rest.iter().position(|&code| code == b'"').map_or(rest.len(), |end| end + 1);
                rest = &rest[length..];
                items.push(Item::Text);
            }
            (_, Some(Item::Name(name)))
                if !name.ends_with('$') && (code.is_ascii_alphanumeric() || code == b'$') =>
            {
                name.push(code.to_ascii_lowercase().into())
            }
            (b'0'..=b'9' | b'.', _) => is_in_number = true,
            (b'a'..=b'z' | b'A'..=b'Z', _) => {
                items.push(Item::Name(char::from(code.to_ascii_lowercase()).into()))
            }
            (SPECTRUM | PLAY | FIRST_TOKEN.., _) => items.push(Item::Keyword(code)),
            _ => items.push(Item::Sign(code)),
        }
    }
    items
}

/// Cuts items at each of `separators` that is not inside brackets.
pub fn split<'a>(items: &'a [Item], separators: &[u8]) -> Vec<&'a [Item]> {
    let mut depth = 0;
    let is_separator = |item: &Item| {
        depth += i32::from(*item == OPEN) - i32::from(*item == CLOSE);
        depth == 0 && matches!(item, Item::Sign(sign) if separators.contains(sign))
    };
    items.split(is_separator).collect()
}

/// The value of items that are just a number, or minus one.
pub fn constant(items: &[Item]) -> Option<f64> {
    match items {
        [Item::Number(value)] => Some(*value),
        [Item::Sign(b'-'), Item::Number(value)] => Some(-value),
        _ => None,
    }
}
