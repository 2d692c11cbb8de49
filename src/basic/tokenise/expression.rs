//! Expressions and variables. The ROM's check knows numbers from strings, and so does this.

use super::scanner::{Parsed, Scanner};
use crate::basic::keywords::*;

/// How tightly each operation binds, as the ROM has it.
const FUNCTION: u8 = 16;
const NEGATION: u8 = 9;
const COMPARISON: u8 = 5;
const NEGATION_OF_TRUTH: u8 = 4;
/// Far more than a Spectrum has stack for, and far less than we have.
const DEEPEST: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    String,
}

/// What is being done with a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Value,
    Let,
    /// By READ or INPUT.
    Filled,
}

fn priority(operator: u8) -> Option<u8> {
    Some(match operator {
        OR => 2,
        AND => 3,
        b'=' | b'<' | b'>' | AT_MOST | AT_LEAST | UNEQUAL => COMPARISON,
        b'+' | b'-' => 6,
        b'*' | b'/' => 8,
        b'^' => 10,
        _ => return None,
    })
}

impl Scanner<'_> {
    pub fn expression(&mut self) -> Parsed<Kind> {
        self.tighter_than(0)
    }

    pub fn expression_of(&mut self, kind: Kind) -> Parsed {
        self.operand_of(kind, 0)
    }

    /// That many numbers, with commas between.
    pub fn numbers(&mut self, count: usize) -> Parsed {
        self.expression_of(Kind::Number)?;
        (1..count)
            .try_for_each(|_| self.expect(b',').and_then(|()| self.expression_of(Kind::Number)))
    }

    fn operand_of(&mut self, kind: Kind, floor: u8) -> Parsed {
        self.peek();
        let start = self.at;
        match (self.tighter_than(floor)?, kind) {
            (Kind::String, Kind::Number) => {
                self.fail(start, "expected a number, but this is a string")
            }
            (Kind::Number, Kind::String) => {
                self.fail(start, "expected a string, but this is a number")
            }
            _ => Ok(()),
        }
    }

    fn tighter_than(&mut self, floor: u8) -> Parsed<Kind> {
        if self.depth == DEEPEST {
            return self.fail(self.at, format!("this is nested more than {DEEPEST} deep"));
        }
        self.depth += 1;
        let kind = self.operand().and_then(|kind| self.operations(kind, floor));
        self.depth -= 1;
        kind
    }

    fn operations(&mut self, mut kind: Kind, floor: u8) -> Parsed<Kind> {
        loop {
            let sign = self.peek();
            let found = self.keyword_after_operand(OR..=UNEQUAL).unwrap_or((sign, 1));
            let Some(priority) = priority(found.0).filter(|&priority| priority > floor) else {
                return Ok(kind);
            };
            let right = match (kind, found.0) {
                (Kind::Number, _) | (_, AND) => Kind::Number,
                (_, operator) if operator == b'+' || priority == COMPARISON => Kind::String,
                _ => return self.fail(self.at, "this cannot be done to a string"),
            };
            self.store_keyword(found);
            self.operand_of(right, priority)?;
            if priority == COMPARISON {
                kind = Kind::Number;
            }
        }
    }

    fn operand(&mut self) -> Parsed<Kind> {
        while self.take(b'+') {}
        let kind = match (
            self.take_operand_keyword(|token| {
                FUNCTIONS.contains(&token) && token != AT && token != TAB
            }),
            self.code_at(self.at),
        ) {
            (Some(token), _) => return self.function(token),
            (_, b'-') => {
                self.copy();
                return self.operand_of(Kind::Number, NEGATION).map(|()| Kind::Number);
            }
            (_, b'(') => {
                self.copy();
                let kind = self.expression()?;
                self.expect(b')').map(|()| kind)?
            }
            (_, b'"') => self.string().map(|()| Kind::String)?,
            (_, b'.' | b'0'..=b'9') => self.number(false).map(|()| Kind::Number)?,
            (_, letter) if letter.is_ascii_alphabetic() => self.variable(Use::Value)?,
            _ => return self.expected("an expression"),
        };
        self.sliced(kind)
    }

    fn function(&mut self, token: u8) -> Parsed<Kind> {
        match token {
            RND | PI => {}
            BIN => self.number(true)?,
            FN => return self.call().and_then(|kind| self.sliced(kind)),
            INKEY if !self.take(b'#') => return self.sliced(Kind::String),
            POINT | SCREEN | ATTR => {
                self.expect(b'(')?;
                self.numbers(2)?;
                self.expect(b')')?;
                return self.sliced(if token == SCREEN { Kind::String } else { Kind::Number });
            }
            USR => _ = self.tighter_than(FUNCTION)?,
            NOT => self.operand_of(Kind::Number, NEGATION_OF_TRUTH)?,
            VAL_STRING | CODE | VAL | LEN => self.operand_of(Kind::String, FUNCTION)?,
            _ => self.operand_of(Kind::Number, FUNCTION)?,
        }
        let gives_string = matches!(token, INKEY | VAL_STRING | STR | CHR);
        Ok(if gives_string { Kind::String } else { Kind::Number })
    }

    /// A single letter, perhaps with a `$`, which is all that most things can be called.
    pub fn short_name(&mut self, what: &str) -> Parsed<Kind> {
        if !self.peek().is_ascii_alphabetic() {
            return self.expected(&format!("a letter for {what}"));
        }
        let start = self.at;
        self.copy();
        if self.peek().is_ascii_alphanumeric() {
            return self.fail(start, format!("the name of {what} is a single letter"));
        }
        Ok(if self.take(b'$') { Kind::String } else { Kind::Number })
    }

    fn call(&mut self) -> Parsed<Kind> {
        let kind = self.short_name("a function")?;
        self.expect(b'(')?;
        if !self.take(b')') {
            self.list(|scanner| scanner.expression().map(drop))?;
            self.expect(b')')?;
        }
        Ok(kind)
    }

    /// One item or more, with commas between.
    pub fn list(&mut self, item: impl Fn(&mut Self) -> Parsed) -> Parsed {
        item(self)?;
        while self.take(b',') {
            item(self)?;
        }
        Ok(())
    }

    pub fn variable(&mut self, how: Use) -> Parsed<Kind> {
        if !self.peek().is_ascii_alphabetic() {
            return self.expected("a variable");
        }
        let (start, stored) = (self.at, self.bytes.len());
        self.copy();
        if self.take(b'$') {
            if self.take(b'(') {
                self.string_subscripts()?;
            }
            return self.sliced(Kind::String);
        }
        if self.take(b'(') {
            self.list(|scanner| scanner.numbers(1))?;
            return self.expect(b')').map(|()| Kind::Number);
        }
        self.at = start;
        self.bytes.truncate(stored);
        if how == Use::Value {
            self.name_in_use()?
        } else {
            self.name_assigned(how == Use::Let)
        }
        match self.peek() {
            b'$' => self.fail(start, "the name of a string is a single letter"),
            b'(' => {
                self.fail(start, "the name of an array is a single letter, and this is no function")
            }
            _ => Ok(Kind::Number),
        }
    }

    /// After the opening bracket. The last one may be a range, or nothing.
    fn string_subscripts(&mut self) -> Parsed {
        while !self.subscript_ends()? {
            self.expect(b',')?;
        }
        Ok(())
    }

    /// Takes any slices after an operand, if it is a string.
    fn sliced(&mut self, kind: Kind) -> Parsed<Kind> {
        while kind == Kind::String && self.take(b'(') {
            if !self.subscript_ends()? {
                return self.expected("`)` or TO");
            }
        }
        Ok(kind)
    }

    /// Takes a subscript or a range, and returns whether the bracket has closed.
    fn subscript_ends(&mut self) -> Parsed<bool> {
        if self.peek() != b')' && self.take_operand_keyword(|token| token == TO).is_none() {
            self.numbers(1)?;
            if !self.take_joiner(TO) {
                return Ok(self.take(b')'));
            }
        }
        if self.peek() != b')' {
            self.numbers(1)?;
        }
        self.expect(b')').map(|()| true)
    }
}
