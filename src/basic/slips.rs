//! Suggests fixes for the slips that people make as they type a listing in from a magazine.
//!
//! In print, O looks like 0 and l looks like 1, and a long line is wrapped over several rows. A fix is
//! suggested only if the line has no mistake once it has been made.

use std::ops::Range;

use crate::text::mistake::{Fix, Mistake, TextPosition};

/// The most mistakes for which a fix is looked for.
const MOST_MISTAKES: usize = 200;
/// The search ends after this many mistakes in a row with no fix, as in a file that is not BASIC.
const MOST_FAILURES: usize = 12;
/// The most rows over which a line is taken to have been wrapped.
const MOST_ROWS: usize = 12;
/// The longest row, or start of a wrapped line, that is examined, in bytes.
const LONGEST_ROW: usize = 500;
/// The width of the ZX Printer, from whose paper most listings were printed.
const PRINTER_COLUMNS: usize = 32;

/// Says whether some text is a line of BASIC with no mistake.
type Judge<'a> = &'a dyn Fn(&str) -> bool;

/// Gives each mistake any fix that is found for it, and mentions that in its message. `rows` are the
/// lines of the file.
pub fn suggest_fixes(mistakes: &mut [Mistake], rows: &[&str], is_sound: Judge) {
    let mut failures = 0;
    for mistake in mistakes.iter_mut().take(MOST_MISTAKES) {
        let index = mistake.position.line as usize - 1;
        if rows[index].len() <= LONGEST_ROW {
            mistake.fix = digits_fix(index, rows[index], is_sound)
                .or_else(|| joining_fix(index, rows, is_sound));
        }
        failures += 1;
        if let Some(fix) = &mistake.fix {
            mistake.message += &format!("; perhaps {}", fix.title);
            failures = 0;
        } else if failures == MOST_FAILURES {
            break;
        }
    }
}

/// The number that `word` would be if its letters were slips for digits, as `1OO` is for 100.
pub fn as_digits(word: &str) -> Option<String> {
    let digit = |character| match character {
        'O' | 'o' => Some('0'),
        'l' | 'I' => Some('1'),
        other => other.is_ascii_digit().then_some(other),
    };
    word.chars().map(digit).collect::<Option<String>>().filter(|digits| digits != word)
}

/// The words of a row that are outside its strings, as ranges of bytes.
fn words(row: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut is_in_string = false;
    for (at, character) in row.char_indices() {
        is_in_string ^= character == '"';
        if character.is_ascii_alphanumeric() && !is_in_string {
            match words.last_mut().filter(|word| word.end == at) {
                Some(word) => word.end += 1,
                None => words.push(at..at + 1),
            }
        }
    }
    words
}

/// Changes letters to digits in as few of the row's words as will mend it.
fn digits_fix(index: usize, row: &str, is_sound: Judge) -> Option<Fix> {
    let suspect = |word: Range<usize>| Some((word.clone(), as_digits(&row[word])?));
    let mut changes = Vec::from_iter(words(row).into_iter().filter_map(suspect));
    let changed = |changes: &[(Range<usize>, String)]| {
        let mut text = row.to_owned();
        changes.iter().for_each(|(word, digits)| text.replace_range(word.clone(), digits));
        text
    };
    // A word such as `l` may really be a variable, which cannot become a number.
    if !is_sound(&changed(&changes)) {
        changes.retain(|(word, _)| word.start == 0 || word.len() > 1);
    }
    if !is_sound(&changed(&changes)) {
        return None;
    }
    for index in (0..changes.len()).rev() {
        let change = changes.remove(index);
        let is_line_number = row[..change.0.start].trim().is_empty();
        if is_line_number || !is_sound(&changed(&changes)) {
            changes.insert(index, change);
        }
    }
    let (first, digits) = changes.first()?;
    let more = if changes.len() > 1 { ", and likewise after it" } else { "" };
    Some(Fix {
        title: format!("write {digits} for {}{more}", &row[first.clone()]),
        span: [start_of(index), end_of(index, row)],
        text: changed(&changes),
    })
}

/// Joins the row at `index` to its neighbours, if they seem to be one line that was wrapped.
fn joining_fix(index: usize, rows: &[&str], is_sound: Judge) -> Option<Fix> {
    let is_numbered =
        |row: &str| row.trim_start().starts_with(|first: char| first.is_ascii_digit());
    let is_whole_line = |row: &str| is_numbered(row) && is_sound(row);
    let can_be_piece = |row: &str| {
        !row.trim().is_empty() && row.len() <= LONGEST_ROW && !row.starts_with(['#', '@'])
    };
    let earlier = (0..=index).rev().take(MOST_ROWS).take_while(|&it| can_be_piece(rows[it]));
    for first in earlier {
        let mut text = rows[first].to_owned();
        let later = (first + 1..rows.len()).take(MOST_ROWS);
        // A row such as `90: PRINT` could stand alone, but is a piece if its number would be out of order.
        let starts_next = |row: &str| is_whole_line(row) && number_of(row) > number_of(rows[first]);
        let pieces = later.take_while(|&it| can_be_piece(rows[it]) && !starts_next(rows[it]));
        let mut fix = None;
        for last in pieces.take_while(|_| is_numbered(rows[first])) {
            if text.len() > LONGEST_ROW {
                break;
            }
            text = joined(&text, rows[last - 1], rows[last], is_sound);
            if last >= index && is_sound(&text) {
                fix = Some(Fix {
                    title: format!("join the wrapped rows {} to {}", first + 1, last + 1),
                    span: [start_of(first), end_of(last, rows[last])],
                    text: text.clone(),
                });
            }
        }
        if fix.is_some() || is_whole_line(rows[first]) && is_in_order(first, rows) {
            return fix;
        }
    }
    None
}

/// Adds the row `next` to `text`, whose last row was `previous`. A printer wraps at its last column,
/// even within a word, and a typesetter wraps at a space.
fn joined(text: &str, previous: &str, next: &str, is_sound: Judge) -> String {
    // LIST puts spaces before a short line number, which a typist leaves out.
    let digits = previous.bytes().take_while(u8::is_ascii_digit).count();
    let indent = if text == previous && digits > 0 { 4usize.saturating_sub(digits) } else { 0 };
    let is_full = indent + previous.chars().count() == PRINTER_COLUMNS;
    let tight = format!("{text}{next}");
    let spaced = format!("{text} {}", next.trim_start());
    let [likelier, other] = if is_full { [tight, spaced] } else { [spaced, tight] };
    if !is_sound(&likelier) && is_sound(&other) { other } else { likelier }
}

/// The number that a row starts with, if it does.
fn number_of(row: &str) -> Option<u32> {
    row.trim_start().split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

/// Whether no row just above this one starts with a higher number.
fn is_in_order(index: usize, rows: &[&str]) -> bool {
    rows[..index].iter().rev().take(MOST_ROWS).all(|row| number_of(row) < number_of(rows[index]))
}

fn start_of(index: usize) -> TextPosition {
    TextPosition { line: index as u32 + 1, column: 1 }
}

fn end_of(index: usize, row: &str) -> TextPosition {
    TextPosition { line: index as u32 + 1, column: row.chars().count() as u32 + 1 }
}
