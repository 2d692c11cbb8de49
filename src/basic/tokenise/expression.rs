//! The grammar of expressions and variables.
//!
//! Every expression is a number or a string, and the ROM's syntax check rejects the wrong type. So
//! each function here returns the type that it found. A string's name is one letter and a `$`. An
//! array's name is one letter. Only a simple number can have a longer name.

use super::literal::{number, string};
use super::scanner::{Checked, Scanner};
use super::words::{
    keyword_after_operand, name_assigned, name_in_use, take_joiner, take_operand_keyword,
};
use crate::basic::keywords::*;

// The ROM's precedence levels for these four operations. A higher level binds more tightly.
const FUNCTION: u8 = 16;
const NEGATION: u8 = 9;
const COMPARISON: u8 = 5;
const LOGICAL_NOT: u8 = 4;

/// The type of an expression's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Number,
    String,
}

/// What a statement does with a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableUse {
    /// The statement reads the variable's value.
    Value,
    /// The statement is a LET that assigns to the variable.
    Let,
    /// The statement is a READ or an INPUT that assigns to the variable.
    ReadOrInput,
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

pub fn expression(line: &mut Scanner) -> Checked<ValueType> {
    tighter_than(line, 0)
}

pub fn expression_of(line: &mut Scanner, kind: ValueType) -> Checked {
    operand_of(line, kind, 0)
}

/// Parses `count` numeric expressions, with commas between them.
pub fn numbers(line: &mut Scanner, count: usize) -> Checked {
    expression_of(line, ValueType::Number)?;
    (1..count)
        .try_for_each(|_| line.expect(b',').and_then(|()| expression_of(line, ValueType::Number)))
}

/// Parses an expression of type `kind`, stopping at the first operator whose precedence is `floor`
/// or lower.
fn operand_of(line: &mut Scanner, kind: ValueType, floor: u8) -> Checked {
    line.peek();
    let start = line.at();
    match (tighter_than(line, floor)?, kind) {
        (ValueType::String, ValueType::Number) => {
            line.fail(start, "expected a number, but this is a string")
        }
        (ValueType::Number, ValueType::String) => {
            line.fail(start, "expected a string, but this is a number")
        }
        _ => Ok(()),
    }
}

/// Parses an expression of either type, stopping at the first operator whose precedence is `floor`
/// or lower. Returns its type.
fn tighter_than(line: &mut Scanner, floor: u8) -> Checked<ValueType> {
    line.nested(|line| operand(line).and_then(|kind| operations(line, kind, floor)))
}

/// Parses the operators and operands that follow a first operand of type `kind`, while the
/// operators' precedence is above `floor`. Returns the type of the result.
fn operations(line: &mut Scanner, mut kind: ValueType, floor: u8) -> Checked<ValueType> {
    loop {
        let sign = line.peek();
        let found = keyword_after_operand(line, OR..=UNEQUAL).unwrap_or((sign, 1));
        let Some(priority) = priority(found.0).filter(|&priority| priority > floor) else {
            return Ok(kind);
        };
        let right = match (kind, found.0) {
            (ValueType::Number, _) | (_, AND) => ValueType::Number,
            (_, operator) if operator == b'+' || priority == COMPARISON => ValueType::String,
            _ => return line.fail(line.at(), "this operator cannot be used on a string"),
        };
        line.store_keyword(found);
        operand_of(line, right, priority)?;
        if priority == COMPARISON {
            kind = ValueType::Number;
        }
    }
}

fn operand(line: &mut Scanner) -> Checked<ValueType> {
    while line.take(b'+') {}
    let is_function = |token| FUNCTIONS.contains(&token) && token != AT && token != TAB;
    let kind = match (take_operand_keyword(line, is_function), line.code_at(line.at())) {
        (Some(token), _) => return function(line, token),
        (_, b'-') => {
            line.copy();
            return operand_of(line, ValueType::Number, NEGATION).map(|()| ValueType::Number);
        }
        (_, b'(') => {
            line.copy();
            let kind = expression(line)?;
            line.expect(b')').map(|()| kind)?
        }
        (_, b'"') => string(line).map(|()| ValueType::String)?,
        (_, b'.' | b'0'..=b'9') => number(line, false).map(|()| ValueType::Number)?,
        (_, letter) if letter.is_ascii_alphabetic() => variable(line, VariableUse::Value)?,
        _ => return line.expected("an expression"),
    };
    sliced(line, kind)
}

/// Parses the operands that follow a function's keyword, `token`. Returns the type of the result.
fn function(line: &mut Scanner, token: u8) -> Checked<ValueType> {
    match token {
        RND | PI => {}
        BIN => number(line, true)?,
        FN => return call(line).and_then(|kind| sliced(line, kind)),
        INKEY if !line.take(b'#') => return sliced(line, ValueType::String),
        POINT | SCREEN | ATTR => {
            line.expect(b'(')?;
            numbers(line, 2)?;
            line.expect(b')')?;
            return sliced(
                line,
                if token == SCREEN { ValueType::String } else { ValueType::Number },
            );
        }
        USR => _ = tighter_than(line, FUNCTION)?,
        NOT => operand_of(line, ValueType::Number, LOGICAL_NOT)?,
        VAL_STRING | CODE | VAL | LEN => operand_of(line, ValueType::String, FUNCTION)?,
        _ => operand_of(line, ValueType::Number, FUNCTION)?,
    }
    let gives_string = matches!(token, INKEY | VAL_STRING | STR | CHR);
    Ok(if gives_string { ValueType::String } else { ValueType::Number })
}

/// Parses a name of one letter, with or without a `$`, and returns its type. `what` says what is
/// being named, such as "an array", for error messages.
pub fn short_name(line: &mut Scanner, what: &str) -> Checked<ValueType> {
    if !line.peek().is_ascii_alphabetic() {
        return line.expected(&format!("a letter for {what}"));
    }
    let start = line.at();
    line.copy();
    if line.peek().is_ascii_alphanumeric() {
        return line.fail(start, format!("the name of {what} is a single letter"));
    }
    Ok(if line.take(b'$') { ValueType::String } else { ValueType::Number })
}

/// Parses the name and the arguments that follow FN, and returns the function's type.
fn call(line: &mut Scanner) -> Checked<ValueType> {
    let kind = short_name(line, "a function")?;
    line.expect(b'(')?;
    if !line.take(b')') {
        list(line, |line| expression(line).map(drop))?;
        line.expect(b')')?;
    }
    Ok(kind)
}

/// Parses a list of one or more items with commas between them, calling `item` for each.
pub fn list(line: &mut Scanner, item: impl Fn(&mut Scanner) -> Checked) -> Checked {
    item(line)?;
    while line.take(b',') {
        item(line)?;
    }
    Ok(())
}

pub fn variable(line: &mut Scanner, how: VariableUse) -> Checked<ValueType> {
    if !line.peek().is_ascii_alphabetic() {
        return line.expected("a variable");
    }
    let start = line.at();
    let stored = line.stored_length();
    line.copy();
    if line.take(b'$') {
        if line.take(b'(') {
            string_subscripts(line)?;
        }
        return sliced(line, ValueType::String);
    }
    if line.take(b'(') {
        list(line, |line| numbers(line, 1))?;
        return line.expect(b')').map(|()| ValueType::Number);
    }
    line.rewind(start, stored);
    if how == VariableUse::Value {
        name_in_use(line)?
    } else {
        name_assigned(line, how == VariableUse::Let)
    }
    match line.peek() {
        b'$' => line.fail(start, "the name of a string is a single letter"),
        b'(' => line
            .fail(start, "the name of an array is a single letter, and no function has this name"),
        _ => Ok(ValueType::Number),
    }
}

/// Parses a string variable's subscripts, after the opening bracket. The last subscript may be a
/// range, or be empty.
fn string_subscripts(line: &mut Scanner) -> Checked {
    while !subscript_ends(line)? {
        line.expect(b',')?;
    }
    Ok(())
}

/// Parses any slices, such as `(2 TO 5)`, after an operand of type `kind`. Only a string can have
/// them. Returns `kind`.
fn sliced(line: &mut Scanner, kind: ValueType) -> Checked<ValueType> {
    while kind == ValueType::String && line.take(b'(') {
        if !subscript_ends(line)? {
            return line.expected("`)` or TO");
        }
    }
    Ok(kind)
}

/// Parses one subscript or range, and the closing bracket if that comes next. Returns whether the
/// bracket was there.
fn subscript_ends(line: &mut Scanner) -> Checked<bool> {
    if line.peek() != b')' && take_operand_keyword(line, |token| token == TO).is_none() {
        numbers(line, 1)?;
        if !take_joiner(line, TO) {
            return Ok(line.take(b')'));
        }
    }
    if line.peek() != b')' {
        numbers(line, 1)?;
    }
    line.expect(b')').map(|()| true)
}
