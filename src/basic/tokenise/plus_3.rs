//! The forms that +3 BASIC adds to CAT, COPY and FORMAT, for its disks and its printer.

use super::expression::{ValueType, expression_of, numbers};
use super::scanner::{Checked, Scanner};
use super::words::expect_joiner;
use crate::basic::keywords::*;

/// Parses the operands of `CAT #stream,"files" EXP`, each of which is optional.
pub fn catalogue(line: &mut Scanner) -> Checked {
    let has_files = if line.take(b'#') {
        numbers(line, 1)?;
        line.take(b',')
    } else {
        !line.is_at_statement_end() && line.keyword_at(line.at(), [EXP]).is_none()
    };
    if has_files {
        expression_of(line, ValueType::String)?;
    }
    line.take_keyword([EXP]);
    Ok(())
}

/// Parses the operands of COPY. To print the screen it has none, or EXP with an optional INVERSE.
/// To copy a file it has the file's name, TO, and a destination.
pub fn copy(line: &mut Scanner) -> Checked {
    if line.is_at_statement_end() {
        return Ok(());
    } else if line.take_keyword([EXP]).is_some() {
        line.take_keyword([INVERSE]);
        return Ok(());
    }
    expression_of(line, ValueType::String)?;
    expect_joiner(line, TO)?;
    if take_spectrum(line) {
        line.take_keyword([FORMAT]).map_or_else(|| line.expected("FORMAT"), |_| Ok(()))
    } else if line.take_keyword([SCREEN, LPRINT]).is_some() {
        Ok(())
    } else {
        expression_of(line, ValueType::String)
    }
}

fn take_spectrum(line: &mut Scanner) -> bool {
    let (token, name) = STATEMENTS_128[0];
    line.take(token) || {
        let length = line.text().get(line.at()..).and_then(|text| spelled_length(name, text));
        length.map(|length| line.store_keyword((token, length))).is_some()
    }
}

/// Parses the operands of `FORMAT LINE speed` or `FORMAT LPRINT "port";"mode"`. Returns false if
/// the statement is another kind of FORMAT.
pub fn port_format(line: &mut Scanner) -> Checked<bool> {
    match line.take_keyword([LINE, LPRINT]) {
        None => return Ok(false),
        Some(LINE) => numbers(line, 1)?,
        Some(_) => {
            expression_of(line, ValueType::String)?;
            if line.take(b';') {
                expression_of(line, ValueType::String)?;
            }
        }
    }
    Ok(true)
}
