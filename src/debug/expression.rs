//! Parses the expressions that a user types for an address, a value or a condition, such as `peek
//! (ix+3) > 7`. `scope` evaluates them.

use anyhow::{Context, Result, bail, ensure};

use crate::basic::charset;
use crate::firmware::names;

/// The longest expression, in bytes. It bounds the depth of the tree, and so of the recursion.
const LONGEST: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    Name(String),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Minus,
    Not,
    Peek,
    PeekWord,
}

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Or, And, Equal, Unequal, Less, AtMost, Greater, AtLeast, BitOr, BitXor, BitAnd,
    ShiftLeft, ShiftRight, Plus, Minus, Times, Over, Remainder,
}

/// The binary operators, each with its precedence. The first match is taken, so `<=` must come
/// before `<`.
#[rustfmt::skip]
const OPERATORS: [(&str, Binary, u8); 22] = {
    use Binary::*;
    [
        ("||", Or, 1), ("or", Or, 1), ("&&", And, 2), ("and", And, 2),
        ("<<", ShiftLeft, 7), (">>", ShiftRight, 7),
        ("==", Equal, 3), ("=", Equal, 3), ("!=", Unequal, 3), ("<>", Unequal, 3),
        ("<=", AtMost, 3), (">=", AtLeast, 3), ("<", Less, 3), (">", Greater, 3),
        ("|", BitOr, 4), ("^", BitXor, 5), ("&", BitAnd, 6), ("+", Plus, 8), ("-", Minus, 8),
        ("*", Times, 9), ("/", Over, 9), ("%", Remainder, 9),
    ]
};
/// The unary operators, each with its precedence. As in BASIC, `not` applies to a whole comparison.
const PREFIXES: [(&str, Unary, u8); 5] = [
    ("-", Unary::Minus, u8::MAX),
    ("!", Unary::Not, u8::MAX),
    ("not", Unary::Not, 2),
    ("peek", Unary::Peek, u8::MAX),
    ("dpeek", Unary::PeekWord, u8::MAX),
];

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.$@?'".contains(character)
}

/// A precedence-climbing parser, which holds the text that is still to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn take(&mut self, sign: &str) -> bool {
        self.0 = self.0.trim_start();
        let Some((start, rest)) = self.0.split_at_checked(sign.len()) else { return false };
        let runs_on = sign.ends_with(is_in_word) && rest.starts_with(is_in_word);
        let is_there = start.eq_ignore_ascii_case(sign) && !runs_on;
        if is_there {
            self.0 = rest;
        }
        is_there
    }

    /// Takes a name or a number. A hyphen ends it, unless the hyphen is part of one of the ROM's
    /// names, such as LD-BYTES.
    fn word(&mut self) -> &'a str {
        let ends = self.0.match_indices(|next| !is_in_word(next)).map(|(end, _)| end);
        let ends: Vec<usize> = ends.chain([self.0.len()]).take(3).collect();
        let is_rom_name = |end: &&usize| names::address_of(&self.0[..**end]).is_some();
        let (word, rest) = self.0.split_at(*ends.iter().rfind(is_rom_name).unwrap_or(&ends[0]));
        self.0 = rest;
        word
    }

    fn enclosed(&mut self, end: &str) -> Result<Expression> {
        let inner = self.expression(0)?;
        ensure!(self.take(end), "a `{end}` is missing");
        Ok(inner)
    }

    fn operand(&mut self) -> Result<Expression> {
        if let Some(&(_, unary, binding)) = PREFIXES.iter().find(|(sign, ..)| self.take(sign)) {
            return Ok(Expression::Unary(unary, self.expression(binding)?.into()));
        } else if self.take("(") {
            return self.enclosed(")");
        } else if self.take("[") {
            return Ok(Expression::Unary(Unary::Peek, self.enclosed("]")?.into()));
        }
        let mut characters = self.0.chars();
        if let [Some('\''), Some(character), Some('\'')] = [(); 3].map(|()| characters.next()) {
            self.0 = characters.as_str();
            let code = charset::from_unicode(character).context("a Spectrum has no such character");
            return Ok(Expression::Number(code?.into()));
        }
        match self.word() {
            "" if self.0.is_empty() => bail!("a number or a name is missing at the end"),
            "" => bail!("a number or a name is missing before `{}`", self.0),
            word if word.starts_with(|first: char| first.is_ascii_digit() || first == '$') => {
                number(word).map(Expression::Number).with_context(|| {
                    format!("`{word}` is not a number, in decimal or hex after 0x")
                })
            }
            word => Ok(Expression::Name(word.to_owned())),
        }
    }

    /// Parses an expression, up to the first operator whose precedence is `floor` or lower.
    fn expression(&mut self, floor: u8) -> Result<Expression> {
        let mut left = self.operand()?;
        loop {
            let before = self.0;
            match OPERATORS.iter().find(|(sign, ..)| self.take(sign)) {
                Some(&(_, binary, binding)) if binding > floor => {
                    left = Expression::Binary(binary, [left, self.expression(binding)?].into());
                }
                _ => {
                    self.0 = before;
                    return Ok(left);
                }
            }
        }
    }
}

fn number(word: &str) -> Option<f64> {
    let word = word.to_ascii_lowercase();
    let in_base = |(prefix, base)| Some(u32::from_str_radix(word.strip_prefix(prefix)?, base));
    match [("0x", 16), ("$", 16), ("0b", 2)].into_iter().find_map(in_base) {
        Some(whole) => whole.ok().map(f64::from),
        None => word.parse().ok(),
    }
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(text.len() <= LONGEST, "an expression may have up to {LONGEST} characters");
        let mut parser = Parser(text);
        let expression = parser.expression(0)?;
        ensure!(parser.0.trim().is_empty(), "an operator is missing before `{}`", parser.0.trim());
        Ok(expression)
    }

    /// Every name that the expression uses.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(name) => vec![name],
            Self::Unary(_, inner) => inner.names(),
            Self::Binary(_, sides) => sides.iter().flat_map(Self::names).collect(),
        }
    }
}
