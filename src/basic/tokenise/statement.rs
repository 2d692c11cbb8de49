//! The grammar of statements, which follows the ROM's syntax table.

use super::expression::{
    ValueType, VariableUse, expression, expression_of, list, numbers, short_name, variable,
};
use super::literal::remark;
use super::plus_3;
use super::scanner::{Checked, Insertion, Scanner};
use super::words::{
    expect_joiner, has_operand_at, is_meant, keywords_at, take_joiner, take_operand_keyword,
};
use crate::basic::charset::control::ENTER;
use crate::basic::keywords::*;

/// The most statements in a line. The ROM counts them in seven bits.
const MAX_STATEMENTS: usize = 127;
const MAX_PLAY_STRINGS: usize = 8;

/// Keywords that only the ZX81 has, in groups. Each group has the text that follows the keyword in
/// the error message.
const ZX81_STATEMENTS: [(&[&str], &str); 2] = [
    (
        &["FAST", "SLOW", "SCROLL", "UNPLOT"],
        "is a ZX81 statement, which the Spectrum does not have",
    ),
    (&["RAND"], "is the ZX81's word; the Spectrum's is RANDOMIZE"),
];

/// Parses all the statements of a line, checking their syntax. The statement after a THEN needs no
/// colon before it.
pub fn checked_line(line: &mut Scanner) -> Checked {
    for _ in 0..MAX_STATEMENTS {
        let is_after_then = !line.is_at_statement_end() && statement(line)? == IF;
        if !is_after_then && !line.take(b':') {
            return if line.peek() == ENTER {
                Ok(())
            } else {
                line.expected("`:` or the end of the line")
            };
        }
    }
    line.fail(line.at(), format!("a line can have up to {MAX_STATEMENTS} statements"))
}

/// Parses one statement, and returns the token of its keyword.
fn statement(line: &mut Scanner) -> Checked<u8> {
    let Some(token) = statement_keyword(line) else { return no_statement(line) };
    match token {
        STOP | RETURN | NEW | CONTINUE | CLS | SPECTRUM => {}
        COPY => plus_3::copy(line)?,
        CAT if line.take(RAM_DISK) => {}
        CAT => plus_3::catalogue(line)?,
        PLAY => {
            let mut count = 0;
            while count == 0 || count < MAX_PLAY_STRINGS && line.take(b',') {
                expression_of(line, ValueType::String)?;
                count += 1;
            }
        }
        RUN | RANDOMIZE | CLEAR | RESTORE => optional_number(line)?,
        POKE | OUT | BEEP => numbers(line, 2)?,
        REM => remark(line)?,
        LET => {
            let kind = variable(line, VariableUse::Let)?;
            line.expect(b'=')?;
            expression_of(line, kind)?;
        }
        IF => numbers(line, 1).and_then(|()| expect_joiner(line, THEN))?,
        FOR => {
            loop_variable(line)?;
            line.expect(b'=')?;
            numbers(line, 1)?;
            expect_joiner(line, TO)?;
            numbers(line, 1)?;
            if take_joiner(line, STEP) {
                numbers(line, 1)?;
            }
        }
        NEXT => loop_variable(line)?,
        PRINT | LPRINT => items(line, print_item)?,
        INPUT if line.is_at_statement_end() => line.expected("something to input")?,
        INPUT => items(line, input_item)?,
        READ => list(line, |line| variable(line, VariableUse::ReadOrInput).map(drop))?,
        DATA => list(line, |line| expression(line).map(drop))?,
        DIM => {
            short_name(line, "an array")?;
            line.expect(b'(')?;
            list(line, |line| numbers(line, 1))?;
            line.expect(b')')?;
        }
        DEF_FN => definition(line)?,
        PLOT | DRAW | CIRCLE => drawing(line, token)?,
        LIST | LLIST if line.take(b'#') => {
            numbers(line, 1)?;
            if line.take(b';') || line.take(b',') {
                numbers(line, 1)?;
            }
        }
        LIST | LLIST => optional_number(line)?,
        SAVE | LOAD | VERIFY | MERGE => tape(line, token)?,
        ERASE => {
            line.take(RAM_DISK);
            expression_of(line, ValueType::String)?;
        }
        FORMAT if plus_3::port_format(line)? => {}
        FORMAT => {
            expression_of(line, ValueType::String)?;
            // On a 128K, a semicolon and the baud rate of the printer's serial port may follow.
            if line.take(b';') {
                numbers(line, 1)?;
            }
        }
        OPEN | MOVE => {
            expression_of(line, if token == OPEN { ValueType::Number } else { ValueType::String })?;
            // A +3 renames a file with MOVE and TO.
            if token == OPEN || !take_joiner(line, TO) {
                line.expect(b',')?;
            }
            expression_of(line, ValueType::String)?;
        }
        _ => numbers(line, 1)?,
    }
    Ok(token)
}

pub fn statement_keyword(line: &mut Scanner) -> Option<u8> {
    line.take_keyword(STATEMENTS).or_else(|| {
        // `player=1` is an assignment that lacks its LET, and not a PLAY statement.
        let text = line.text().get(line.at()..)?;
        let word = line.word_at(line.at()).len();
        let spelled = |(token, name)| Some((token, spelled_length(name, text)?));
        let found = STATEMENTS_128.into_iter().find_map(spelled)?;
        let is_assigned = text[word..].trim_ascii_start().starts_with(b"=");
        (!is_assigned).then(|| line.store_keyword(found))
    })
}

/// Fails with the most helpful explanation of why no statement starts here.
fn no_statement<T>(line: &mut Scanner) -> Checked<T> {
    let word = String::from_utf8_lossy(line.word_at(line.at())).to_ascii_uppercase();
    let rest = line.text()[line.at() + word.len()..].trim_ascii_start();
    if word.starts_with(char::is_alphabetic) && matches!(rest, [b'=', ..] | [b'$', b'=', ..]) {
        return line.fail(line.at(), "an assignment starts with LET");
    }
    let letters = word.trim_end_matches(char::is_numeric);
    match ZX81_STATEMENTS.iter().find(|(words, _)| words.contains(&letters)) {
        Some((_, verdict)) => line.fail(line.at(), format!("{letters} {verdict}")),
        None if word.starts_with(char::is_alphabetic) => {
            line.fail(line.at(), format!("{word} is not a statement"))
        }
        None => line.expected("a statement"),
    }
}

fn optional_number(line: &mut Scanner) -> Checked {
    if line.is_at_statement_end() { Ok(()) } else { numbers(line, 1) }
}

/// Records that the one-letter name which comes next is given a value.
fn note_letter(line: &mut Scanner) {
    let letter = line.peek();
    line.note_assigned(vec![letter]);
}

fn loop_variable(line: &mut Scanner) -> Checked {
    note_letter(line);
    let start = line.at();
    match short_name(line, "a loop's variable")? {
        ValueType::Number => Ok(()),
        ValueType::String => line.fail(start, "a loop's variable cannot be a string"),
    }
}

/// Parses the items of a PRINT or an INPUT, calling `item` for each. Any number of `;`, `,` and `'`
/// may come before or after an item, and at least one must come between two items.
fn items(line: &mut Scanner, item: fn(&mut Scanner) -> Checked) -> Checked {
    let mut may_have_item = true;
    loop {
        if line.take(b';') || line.take(b',') || line.take(b'\'') {
            may_have_item = true;
        } else if line.is_at_statement_end() || line.peek() == b')' {
            return Ok(());
        } else if std::mem::take(&mut may_have_item) {
            item(line)?;
        } else {
            return line.expected("`;`, `,` or `'` between items");
        }
    }
}

fn print_item(line: &mut Scanner) -> Checked {
    let is_item = |token| token == AT || token == TAB || COLOURS.contains(&token);
    match take_operand_keyword(line, is_item) {
        Some(AT) => numbers(line, 2),
        Some(_) => numbers(line, 1),
        None if line.take(b'#') => numbers(line, 1),
        None => expression(line).map(drop),
    }
}

fn input_item(line: &mut Scanner) -> Checked {
    if line.take(b'(') {
        items(line, print_item)?;
        return line.expect(b')');
    }
    let start = line.at();
    let word = line.word_at(line.at()).len();
    // In an INPUT, a word names the variable to read into, unless it is a keyword with an operand.
    let is_keyword =
        keywords_at(line, start, FUNCTIONS.chain(COLOURS).chain([LINE])).any(|(token, length)| {
            let may_run_on = [AT, TAB, LINE].contains(&token) || COLOURS.contains(&token);
            let takes_operand = token != PI && token != RND;
            let is_signed =
                matches!(line.text()[start + length..].trim_ascii_start(), [b'+' | b'-', ..]);
            length > word
                || length == word
                    && (is_signed || takes_operand && has_operand_at(line, start + length))
                || length < word && may_run_on && is_meant(line, start, (token, length), 0)
        });
    if is_keyword && line.take_keyword([LINE]).is_some() {
        line.peek();
        let start = line.at();
        let is_string = variable(line, VariableUse::ReadOrInput)? == ValueType::String;
        return if is_string {
            Ok(())
        } else {
            line.fail(start, "INPUT LINE needs a string variable")
        };
    }
    if is_keyword || !line.peek().is_ascii_alphabetic() {
        print_item(line)
    } else {
        variable(line, VariableUse::ReadOrInput).map(drop)
    }
}

/// Parses what follows DEF FN: the function's name, its parameters, `=` and its expression.
fn definition(line: &mut Scanner) -> Checked {
    let kind = short_name(line, "a function")?;
    line.expect(b'(')?;
    if !line.take(b')') {
        list(line, |line| {
            note_letter(line);
            let mut end = line.stored_length() + 1;
            if short_name(line, "a parameter")? == ValueType::String {
                end = line.stored_length();
            }
            line.insert(end, Insertion::Slot);
            Ok(())
        })?;
        line.expect(b')')?;
    }
    line.expect(b'=')?;
    expression_of(line, kind)
}

/// Parses the operands of PLOT, DRAW or CIRCLE: any colour items, and then the numbers.
fn drawing(line: &mut Scanner, token: u8) -> Checked {
    while take_operand_keyword(line, |token| COLOURS.contains(&token)).is_some() {
        numbers(line, 1)?;
        if !line.take(b',') {
            line.expect(b';')?;
        }
    }
    numbers(line, if token == CIRCLE { 3 } else { 2 })?;
    if token == DRAW && line.take(b',') { numbers(line, 1) } else { Ok(()) }
}

/// Parses the operands of SAVE, LOAD, VERIFY or MERGE. `token` says which statement it is.
fn tape(line: &mut Scanner, token: u8) -> Checked {
    line.take(RAM_DISK);
    expression_of(line, ValueType::String)?;
    let forms: &[u8] = match token {
        SAVE => &[DATA, SCREEN, CODE, LINE],
        MERGE => &[],
        _ => &[DATA, SCREEN, CODE],
    };
    match line.take_keyword(forms.iter().copied()) {
        Some(DATA) => {
            short_name(line, "an array")?;
            line.expect(b'(').and_then(|()| line.expect(b')'))
        }
        Some(CODE) if token == SAVE => numbers(line, 2),
        Some(CODE) if !line.is_at_statement_end() => {
            numbers(line, 1)?;
            if line.take(b',') { numbers(line, 1) } else { Ok(()) }
        }
        Some(LINE) => numbers(line, 1),
        _ => Ok(()),
    }
}
