//! Parses the expressions that a user types for an address, a value or a condition, such as `peek
//! (ix+3) > 7`. `scope` evaluates them.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use super::functions::{self, Function};
use crate::basic::{charset, variables};
use crate::firmware::names;
use crate::hardware::machine::MOST_BANKS;

/// The longest expression, in bytes. It bounds the depth of the tree, and so of the recursion.
const LONGEST: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(f64),
    /// A string, in the Spectrum's character set.
    Text(Vec<u8>),
    Name(String),
    /// A name with its namespace, as in `label:value`.
    Qualified(Namespace, String),
    /// A name with subscripts: an array element, a string slice, or a screen function such as
    /// `attr(row,column)`.
    Element(String, Vec<Subscript>),
    /// An address with its bank, as in `3:0xC000`.
    Banked(u8, Box<Self>),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    /// One of BASIC's functions, with its operand.
    Function(Function, Box<Self>),
    /// Round brackets that an assembler would take for a read of memory, if the name in them is a
    /// register or a label. An example is `(ix+1)`.
    Bracketed(Box<Self>),
    /// A whole expression with a `^` in it, as machine code reads it and as BASIC does. It is exclusive
    /// or in the first, and a power in the second.
    InDialects(Box<[Self; 2]>),
}

/// The kind of name that a prefix selects: `label:`, `var:` or `machine:`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    Label,
    Variable,
    /// A register, or a built-in name such as `bank`.
    Machine,
}

const NAMESPACES: [(&str, Namespace); 3] =
    [("label:", Namespace::Label), ("var:", Namespace::Variable), ("machine:", Namespace::Machine)];

#[derive(Clone, Debug, PartialEq)]
pub enum Subscript {
    At(Expression),
    /// A slice such as `2 TO 4`. Either end may be left out, as in BASIC.
    Slice([Option<Expression>; 2]),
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
    ShiftLeft, ShiftRight, Plus, Minus, Times, Divide, Remainder, Power,
}

/// The binary operators, each with its precedence. The first match is taken, so `<=` must come
/// before `<`.
#[rustfmt::skip]
const OPERATORS: [(&str, Binary, u8); 25] = {
    use Binary::*;
    [
        ("||", Or, 1), ("or", Or, 1), ("&&", And, 2), ("and", And, 2),
        ("<<", ShiftLeft, 7), (">>", ShiftRight, 7),
        ("==", Equal, 3), ("=", Equal, 3), ("!=", Unequal, 3), ("<>", Unequal, 3),
        ("<=", AtMost, 3), (">=", AtLeast, 3), ("<", Less, 3), (">", Greater, 3),
        ("|", BitOr, 4), ("^", BitXor, 5), ("xor", BitXor, 5), ("&", BitAnd, 6),
        ("+", Plus, 8), ("-", Minus, 8), ("**", Power, POWER), ("↑", Power, POWER),
        ("*", Times, 9), ("/", Divide, 9), ("%", Remainder, 9),
    ]
};
/// The precedence of a power. As in BASIC, it is above that of a minus sign.
const POWER: u8 = 11;
/// The unary operators, each with its precedence. As in BASIC, `not` applies to a whole comparison.
const PREFIXES: [(&str, Unary, u8); 5] = [
    ("-", Unary::Minus, POWER - 1),
    ("!", Unary::Not, u8::MAX),
    ("not", Unary::Not, 2),
    ("peek", Unary::Peek, u8::MAX),
    ("dpeek", Unary::PeekWord, u8::MAX),
];

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.$@?'#".contains(character)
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

    /// Consumes a name or a number, and returns its text. A hyphen ends it, unless the hyphen is
    /// part of one of the ROM's names, such as LD-BYTES.
    fn word(&mut self) -> &'a str {
        // sjasmplus allows `!` in a label, but `a!=b` is a comparison.
        let goes_on = |end: usize| {
            let rest = self.0[end..].strip_prefix('!');
            end > 0 && rest.is_some_and(|rest| !rest.starts_with('=') || rest.starts_with("=="))
        };
        let ends = self.0.match_indices(|next| !is_in_word(next)).map(|(end, _)| end);
        let ends = ends.filter(|&end| !goes_on(end));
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

    /// Parses a string literal after its opening quote. A doubled quote inside it stands for one
    /// quote.
    fn text(&mut self) -> Result<Expression> {
        let mut codes = Vec::new();
        loop {
            let (part, rest) = self.0.split_once('"').context("a `\"` is missing")?;
            for character in part.chars() {
                let code = charset::from_unicode(character).or(charset::from_circled(character));
                codes.push(code.with_context(|| format!("a Spectrum has no {character:?}"))?);
            }
            self.0 = rest.strip_prefix('"').unwrap_or(rest);
            if !rest.starts_with('"') {
                return Ok(Expression::Text(codes));
            }
            codes.push(b'"');
        }
    }

    /// Parses the subscripts that follow a name and its `(`, up to and including the `)`.
    fn subscripts(&mut self) -> Result<Vec<Subscript>> {
        let mut subscripts = Vec::new();
        while !self.take(")") {
            ensure!(subscripts.is_empty() || self.take(","), "a `)` is missing");
            let from = if self.take("to") { None } else { Some(self.expression(0)?) };
            subscripts.push(match from {
                Some(index) if !self.take("to") => Subscript::At(index),
                _ if self.0.trim_start().starts_with(')') => Subscript::Slice([from, None]),
                _ => Subscript::Slice([from, Some(self.expression(0)?)]),
            });
        }
        Ok(subscripts)
    }

    /// Whether an operand comes next. A function's name is a function only before one, since `len` or
    /// `code` may also be a label.
    fn is_at_operand(&self) -> bool {
        let mut ahead = Self(self.0.trim_start());
        let is_signed = self.0.starts_with(' ')
            && ahead.0.strip_prefix('-').is_some_and(|rest| !rest.starts_with(' '));
        let starts_one = ahead.0.starts_with(|first| is_in_word(first) || "([\"".contains(first));
        is_signed || starts_one && !["and", "or", "xor", "to"].iter().any(|word| ahead.take(word))
    }

    /// Consumes BASIC's `BIN`, if a binary digit follows it.
    fn take_bin(&mut self) -> bool {
        let mut ahead = Self(self.0);
        ahead.take("bin") && ahead.0.trim_start().starts_with(['0', '1']) && self.take("bin")
    }

    /// Parses the operand of a function, in which round brackets are never mistaken for a read.
    fn argument(&mut self) -> Result<Box<Expression>> {
        Ok(match self.operand()? {
            Expression::Bracketed(inner) => inner,
            other => other.into(),
        })
    }

    fn operand(&mut self) -> Result<Expression> {
        if let Some(&(_, unary, precedence)) = PREFIXES.iter().find(|(sign, ..)| self.take(sign)) {
            let is_peek = matches!(unary, Unary::Peek | Unary::PeekWord);
            let inner =
                if is_peek { self.argument()? } else { self.expression(precedence)?.into() };
            return Ok(Expression::Unary(unary, inner));
        } else if self.take("(") {
            let inner = self.enclosed(")")?;
            let may_be_read = inner.pointer().is_some();
            return Ok(if may_be_read { Expression::Bracketed(inner.into()) } else { inner });
        } else if self.take("%") || self.take_bin() {
            self.0 = self.0.trim_start();
            let digits = self.word();
            let number = number(&format!("%{digits}"));
            return number
                .map(Expression::Number)
                .with_context(|| format!("`{digits}` is not binary"));
        } else if self.take("[") {
            return Ok(Expression::Unary(Unary::Peek, self.enclosed("]")?.into()));
        } else if self.take("\"") {
            return self.text();
        } else if let Some(&(_, namespace)) = NAMESPACES.iter().find(|(sign, _)| self.take(sign)) {
            let name = self.word();
            ensure!(!name.is_empty(), "a name is missing after the `:`");
            return Ok(Expression::Qualified(namespace, name.to_owned()));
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
            word if word
                .starts_with(|first: char| first.is_ascii_digit() || "$#".contains(first)) =>
            {
                let number = number(word).with_context(|| {
                    format!("`{word}` is not a number, in decimal or hex after 0x")
                })?;
                if !self.take(":") {
                    return Ok(Expression::Number(number));
                }
                let bank = (0..MOST_BANKS as u8).find(|&bank| f64::from(bank) == number);
                let bank = bank.with_context(|| {
                    format!("`{word}` is not a bank from 0 to {}", MOST_BANKS - 1)
                })?;
                Ok(Expression::Banked(bank, self.operand()?.into()))
            }
            word if self.is_at_operand()
                && let Some(function) = Function::named(word) =>
            {
                Ok(Expression::Function(function, self.argument()?))
            }
            word if self.is_at_operand() && functions::needs_running(word) => {
                bail!("`{word}` cannot be worked out without running the program")
            }
            word if self.take("(") => Ok(Expression::Element(word.to_owned(), self.subscripts()?)),
            word => Ok(Expression::Name(word.to_owned())),
        }
    }

    /// Parses an expression, up to the first operator whose precedence is `floor` or lower.
    fn expression(&mut self, floor: u8) -> Result<Expression> {
        let mut left = self.operand()?;
        loop {
            let before = self.0;
            match OPERATORS.iter().find(|(sign, ..)| self.take(sign)) {
                Some(&(_, binary, precedence)) if precedence > floor => {
                    left = Expression::Binary(binary, [left, self.expression(precedence)?].into());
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
    crate::text::number::parse(word).map(|whole| whole as f64).or_else(|| word.parse().ok())
}

/// `text` with BASIC's power sign in place of each `^` that is not quoted.
fn with_powers(text: &str) -> String {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace('^', "↑"),
        _ => part.to_owned(),
    };
    Vec::from_iter(text.split('"').enumerate().map(part)).join("\"")
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(text.len() <= LONGEST, "an expression may have up to {LONGEST} characters");
        let parse = |text: &str| {
            let mut parser = Parser(text);
            let expression = parser.expression(0)?;
            let rest = parser.0.trim();
            ensure!(rest.is_empty(), "an operator is missing before `{rest}`");
            Ok(expression)
        };
        let in_machine_code = parse(text)?;
        let in_basic = parse(&with_powers(text))?;
        Ok(if in_basic == in_machine_code {
            in_basic
        } else {
            Self::InDialects([in_machine_code, in_basic].into())
        })
    }

    /// The name that would hold the address, if the expression were an instruction's operand in round
    /// brackets: `hl` in `(hl)`, or `ix` in `(ix+1)`.
    pub(super) fn pointer(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Binary(Binary::Plus | Binary::Minus, sides) => sides[0]
                .pointer()
                .filter(|name| ["ix", "iy"].iter().any(|it| it.eq_ignore_ascii_case(name))),
            _ => None,
        }
    }

    /// This expression and all its subexpressions, each listed before those that it contains.
    pub fn parts(&self) -> Vec<&Self> {
        let inner: Vec<&Self> = match self {
            Self::Number(_) | Self::Text(_) | Self::Name(_) | Self::Qualified(..) => Vec::new(),
            Self::Element(_, subscripts) => {
                Vec::from_iter(subscripts.iter().flat_map(|it| match it {
                    Subscript::At(index) => vec![index],
                    Subscript::Slice(ends) => ends.iter().flatten().collect(),
                }))
            }
            Self::Banked(_, inner)
            | Self::Unary(_, inner)
            | Self::Function(_, inner)
            | Self::Bracketed(inner) => vec![inner],
            Self::InDialects(readings) => vec![&readings[0]],
            Self::Binary(_, sides) => sides.iter().collect(),
        };
        [self].into_iter().chain(inner.into_iter().flat_map(Self::parts)).collect()
    }

    /// Every name that the expression uses without a namespace.
    pub fn names(&self) -> Vec<&str> {
        let parts = self.parts().into_iter();
        parts
            .filter_map(|it| if let Self::Name(name) = it { Some(&name[..]) } else { None })
            .collect()
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let operand = |it: &Self| match it {
            Self::Binary(..) => format!("({it})"),
            _ => it.to_string(),
        };
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Text(codes) => formatter.write_str(&variables::quoted(codes)),
            Self::Name(name) | Self::Qualified(_, name) => formatter.write_str(name),
            Self::Element(name, subscripts) => {
                let end = |it: &Option<Self>| it.as_ref().map(Self::to_string).unwrap_or_default();
                let shown = subscripts.iter().map(|it| match it {
                    Subscript::At(index) => index.to_string(),
                    Subscript::Slice([from, to]) => format!("{} TO {}", end(from), end(to)),
                });
                write!(formatter, "{name}({})", Vec::from_iter(shown).join(","))
            }
            Self::Banked(bank, inner) => write!(formatter, "{bank}:{}", operand(inner)),
            Self::Unary(Unary::Peek, inner) => write!(formatter, "[{inner}]"),
            Self::Unary(unary, inner) => {
                let sign = PREFIXES.iter().rfind(|it| it.1 == *unary).map_or("", |it| it.0);
                write!(formatter, "{sign} {}", operand(inner))
            }
            Self::Function(function, inner) => {
                write!(formatter, "{} {}", function.name(), operand(inner))
            }
            Self::Bracketed(inner) => write!(formatter, "({inner})"),
            Self::InDialects(readings) => readings[0].fmt(formatter),
            Self::Binary(binary, sides) => {
                let sign = OPERATORS.iter().find(|it| it.1 == *binary).map_or("", |it| it.0);
                write!(formatter, "{}{sign}{}", operand(&sides[0]), operand(&sides[1]))
            }
        }
    }
}
