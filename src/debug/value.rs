//! The values of expressions, and where BASIC's variables are in memory.

use std::fmt;

use crate::basic::stored::HIDDEN_LENGTH;
use crate::basic::variables;
use crate::firmware::sysvars::{self, VARS};
use crate::hardware::machine::Memory;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(Vec<u8>),
    /// An array or some of its rows, already formatted as text.
    Array(String),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(whole) if whole.fract() == 0.0 => write!(formatter, "{whole}"),
            Self::Number(other) => formatter.write_str(&variables::shown(*other)),
            Self::Text(codes) => formatter.write_str(&variables::quoted(codes)),
            Self::Array(shown) => formatter.write_str(shown),
        }
    }
}

/// An evaluated subscript or slice. A slice's ends count from 1, and an end that was left out is
/// `None`.
pub enum Index {
    At(f64),
    Slice([Option<f64>; 2]),
}

/// A BASIC variable or a part of one, at its present address in memory.
pub struct Stored<'a> {
    pub start: u16,
    pub bytes: &'a [u8],
    /// The size of each of the variable's dimensions. A number has none, and a string has one.
    pub sizes: Vec<usize>,
    pub holds_numbers: bool,
    /// Whether this is a whole string variable, whose length can change, and not a slice or an
    /// array.
    pub can_grow: bool,
}

impl<'a> Stored<'a> {
    /// Finds a BASIC variable by its name. `is_array` chooses between the number `a` and the array
    /// `a()`, which are separate variables. It makes no difference to `a$`, since a string and a
    /// character array cannot share a name.
    pub fn find(name: &str, is_array: bool, memory: &'a Memory) -> Option<Self> {
        let all = sysvars::variables(memory);
        variables::with_offsets(all).find_map(|(variable, offset)| {
            let (sizes, holds_numbers, bytes) = match variable.value {
                _ if !variable.name.eq_ignore_ascii_case(name) => return None,
                variables::Value::String(codes) => (vec![codes.len()], false, codes),
                variables::Value::Array { holds_numbers: true, .. } if !is_array => return None,
                variables::Value::Array { ref sizes, holds_numbers, bytes } => {
                    (sizes.clone(), holds_numbers, bytes)
                }
                _ if is_array => return None,
                _ => (Vec::new(), true, &all[offset..][..HIDDEN_LENGTH]),
            };
            let can_grow = matches!(variable.value, variables::Value::String(_));
            let start = memory.word(VARS).wrapping_add(offset as u16);
            Some(Self { start, bytes, sizes, holds_numbers, can_grow })
        })
    }

    /// The element, row or slice that one subscript selects. Returns `None` where BASIC would
    /// report "Subscript wrong".
    pub fn part(mut self, index: Index) -> Option<Self> {
        let size = *self.sizes.first()?;
        let is_string = self.sizes.len() == 1 && !self.holds_numbers;
        let [first, last] = match index {
            Index::At(at) => [at.round(); 2],
            Index::Slice([from, to]) if is_string => {
                [from.unwrap_or(1.0).round(), to.unwrap_or(size as f64).round()]
            }
            Index::Slice(_) => return None,
        };
        let rows = if first > last {
            0..0
        } else if first >= 1.0 && last <= size as f64 {
            first as usize - 1..last as usize
        } else {
            return None;
        };
        let row_length = self.bytes.len() / size.max(1);
        self.start = self.start.wrapping_add((rows.start * row_length) as u16);
        self.bytes = &self.bytes[rows.start * row_length..rows.end * row_length];
        self.sizes.splice(..1, is_string.then_some(rows.len()));
        Some(Self { can_grow: false, ..self })
    }

    pub fn value(&self) -> Value {
        match (&self.sizes[..], self.bytes.first_chunk()) {
            ([], Some(bytes)) => Value::Number(variables::number(bytes)),
            ([_], _) if !self.holds_numbers => Value::Text(self.bytes.to_vec()),
            (sizes, _) => Value::Array(variables::elements(sizes, self.holds_numbers, self.bytes)),
        }
    }
}
