//! How a listing writes what a keyboard cannot: the escapes of zmakebas, BASin and bas2tap.

use super::charset::{self, BLOCKS, USER_GRAPHICS, control};
use super::keywords;
use super::mistake::Place;
use super::number::{Hidden, Number};
use super::typography;

/// Starts a line that is stored with no syntax check.
pub const UNCHECKED: &str = "\\{raw}";
const COPYRIGHT: u8 = 0x7F;
/// A column of a block graphic, by whether its top and bottom are filled.
const COLUMNS: [char; 4] = [' ', '\'', '.', ':'];
/// The longest thing that is looked for between braces.
const LONGEST_BRACES: usize = 40;
const COLOUR_NAMES: [&str; 6] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A character as such, which may be part of a keyword or just layout.
    Plain(u8),
    /// A byte to be stored as it is.
    Byte(u8),
    /// What to hide after a number, in place of its value.
    Hidden(Hidden),
    Unchecked,
    /// A character that a Spectrum does not have.
    Foreign(char),
    BadEscape,
}

#[derive(Clone, Copy, Debug)]
pub struct Atom {
    pub mark: Mark,
    pub place: Place,
}

/// Adds a line's marks to `atoms`. Returns whether it ends with a backslash, and so goes on.
pub fn read(text: &str, line: u32, has_braces: bool, atoms: &mut Vec<Atom>) -> bool {
    let (text, columns) = typography::plain(text);
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let escaped = match first {
            '\\' if after.is_empty() => return true,
            '\\' if !has_braces => escape(after),
            '{' if has_braces => bas2tap(after),
            _ => None,
        };
        let place = Place { line, column: columns[text.len() - rest.len()] };
        let length = match escaped {
            Some((marks, length)) => {
                atoms.extend(marks.into_iter().map(|mark| Atom { mark, place }));
                length
            }
            None => {
                atoms.push(Atom { mark: character(first), place });
                0
            }
        };
        rest = &after[length..];
    }
    false
}

/// The mark for a character that is not part of an escape.
fn character(character: char) -> Mark {
    let token = |name| keywords::token(name).map_or(Mark::Foreign(character), Mark::Byte);
    match character {
        '≤' => token("<="),
        '≥' => token(">="),
        '≠' => token("<>"),
        _ => charset::from_unicode(character).map_or(Mark::Foreign(character), Mark::Plain),
    }
}

fn bytes(codes: impl IntoIterator<Item = u8>) -> Vec<Mark> {
    codes.into_iter().map(Mark::Byte).collect()
}

fn in_braces(text: &str) -> Option<&str> {
    text.bytes().take(LONGEST_BRACES).position(|byte| byte == b'}').map(|end| &text[..end])
}

/// The marks for what follows a backslash, and its length. Nothing, if it is just a backslash.
fn escape(text: &str) -> Option<(Vec<Mark>, usize)> {
    let mut characters = text.chars();
    let column =
        |character| COLUMNS.iter().position(|&other| other == character).map(|bits| bits as u8);
    let code = match characters.next()?.to_ascii_lowercase() {
        letter @ 'a'..='u' => USER_GRAPHICS.start() + (letter as u8 - b'a'),
        same @ ('\\' | '@' | '`') => same as u8,
        '*' => COPYRIGHT,
        '#' => {
            let digits =
                text.get(1..4).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
            return Some((digits.parse().map_or(vec![Mark::BadEscape], |code| bytes([code])), 4));
        }
        '{' => {
            let inside = in_braces(&text[1..])?;
            return Some((
                braced(inside.trim()).unwrap_or(vec![Mark::BadEscape]),
                inside.len() + 2,
            ));
        }
        left => {
            // A space at the end of the line has been trimmed.
            let right = characters.next();
            let (left, right_bits) = (column(left)?, column(right.unwrap_or(' '))?);
            let spread = |bits: u8| bits & 1 | (bits & 2) << 1;
            let code = BLOCKS.start() + 2 * spread(left) + spread(right_bits);
            return Some((bytes([code]), 1 + usize::from(right.is_some())));
        }
    };
    Some((bytes([code]), 1))
}

fn braced(inside: &str) -> Option<Vec<Mark>> {
    let inside = inside.to_ascii_lowercase();
    if inside == UNCHECKED[2..UNCHECKED.len() - 1] {
        return Some(vec![Mark::Unchecked]);
    }
    if let Some(value) = inside.strip_prefix('=') {
        let hidden = match value.strip_prefix("0x").filter(|hex| hex.len() == 10) {
            Some(hex) => *u64::from_str_radix(hex, 16).ok()?.to_be_bytes().last_chunk()?,
            None => Number::Whole(value.parse().ok()?).hidden(),
        };
        return Some(vec![Mark::Hidden(hidden)]);
    }
    let code = match inside.as_bytes() {
        [b'0', b'x', ..] => u8::from_str_radix(&inside[2..], 16),
        [b'0', _, ..] => u8::from_str_radix(&inside, 8),
        [b'0'..=b'9', ..] => inside.parse(),
        _ => return basin_controls(&inside).map(bytes),
    };
    Some(bytes([code.ok()?]))
}

/// As in `i2p7`, `vi`, `a1,10` and `t5`.
fn basin_controls(mut rest: &str) -> Option<Vec<u8>> {
    let mut codes = Vec::new();
    let number = |rest: &mut &str| {
        let digits;
        (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        digits.parse::<u8>().ok()
    };
    while let Some((letter, after)) = rest.split_at_checked(1) {
        rest = after;
        match (letter, "ipfb-o".find(letter)) {
            ("v", _) => {
                let state;
                (state, rest) = rest.split_at_checked(1)?;
                codes.extend([control::INVERSE, "ni".find(state)? as u8]);
            }
            ("a", _) => {
                codes.extend([control::AT, number(&mut rest)?]);
                rest = rest.strip_prefix(',')?;
                codes.push(number(&mut rest)?);
            }
            ("t", _) => codes.extend([control::TAB, number(&mut rest)?, 0]),
            (_, colour) => codes.extend([control::INK + colour? as u8, number(&mut rest)?]),
        }
        rest = rest.trim_start();
    }
    Some(codes).filter(|codes| rest.is_empty() && !codes.is_empty())
}

/// The marks for what follows an opening brace, and its length.
fn bas2tap(text: &str) -> Option<(Vec<Mark>, usize)> {
    let inside = in_braces(text)?.to_ascii_uppercase();
    let (name, arguments) = inside.split_once(' ').unwrap_or((&inside, ""));
    let numbers = || {
        arguments.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<u8>>>()
    };
    let codes = match (name.as_bytes(), COLOUR_NAMES.iter().position(|&colour| colour == name)) {
        (_, Some(colour)) => vec![control::INK + colour as u8, *numbers()?.first()?],
        (b"AT", _) => [vec![control::AT], numbers()?].concat(),
        (b"TAB", _) => [vec![control::TAB], numbers()?, vec![0]].concat()[..3].to_vec(),
        (b"(C)", _) => vec![COPYRIGHT],
        ([letter @ b'A'..=b'U'], _) => vec![USER_GRAPHICS.start() + (letter - b'A')],
        ([b'-', key @ b'1'..=b'8'], _) => vec![BLOCKS.start() + key % 8],
        ([b'+', key @ b'1'..=b'8'], _) => vec![BLOCKS.end() - key % 8],
        ([_, _], _) => vec![u8::from_str_radix(name, 16).ok()?],
        _ => return None,
    };
    Some((bytes(codes), inside.len() + 1))
}

/// Whether there is something in braces that only bas2tap would write.
pub fn looks_like_bas2tap(text: &str) -> bool {
    let is_telling = |after: &str| {
        in_braces(after).is_some_and(|inside| inside.contains([' ', '(', '+', '-']))
            && bas2tap(after).is_some()
    };
    text.match_indices('{')
        .any(|(place, _)| !text[..place].ends_with('\\') && is_telling(&text[place + 1..]))
}

/// A byte as zmakebas would have it in a string.
pub fn write(code: u8, text: &mut String) {
    match code {
        b'\\' => text.push_str("\\\\"),
        b' '..=b'~' => text.push(code.into()),
        COPYRIGHT => text.push_str("\\*"),
        _ if BLOCKS.contains(&code) => {
            let column = |bits: u8| COLUMNS[usize::from(bits & 1 | bits >> 1 & 2)];
            text.extend(['\\', column(code >> 1), column(code)]);
        }
        _ if USER_GRAPHICS.contains(&code) => {
            text.extend(['\\', char::from(b'a' + (code - USER_GRAPHICS.start()))]);
        }
        _ => write_number(code, text),
    }
}

pub fn write_number(code: u8, text: &mut String) {
    text.push_str(&format!("\\{{{code}}}"));
}

pub fn write_hidden(hidden: Hidden, text: &mut String) {
    text.push_str(&match hidden {
        [0, 0, low, high, 0] => format!("\\{{={}}}", u16::from_le_bytes([low, high])),
        _ => format!("\\{{=0x{}}}", hidden.map(|byte| format!("{byte:02X}")).concat()),
    });
}
