//! The escapes with which a listing writes bytes that a text file cannot hold, such as graphics and
//! colour codes.
//!
//! They come from three other tools. zmakebas and BASin start an escape with a backslash, as in
//! `\a` for a user-defined graphic or `\{16}` for any byte. bas2tap uses braces, as in `{INK 2}`.
//! Reading a line gives a list of [`Atom`]s, in which every escape has been resolved.

use super::charset::{self, BLOCKS, USER_GRAPHICS, control};
use super::keywords;
use super::number::{Hidden, Number};
use super::typography;
use crate::text::mistake::TextPosition;

/// The escape that starts a line which is to be stored without a syntax check.
pub const UNCHECKED: &str = "\\{raw}";
const COPYRIGHT: u8 = 0x7F;
/// The characters that draw one column of a block graphic: empty, top filled, bottom filled, and
/// both. So `\:.` is a full left column and the bottom of the right one.
const COLUMNS: [char; 4] = [' ', '\'', '.', ':'];
/// The most bytes that are searched for the `}` that closes an escape.
const LONGEST_BRACES: usize = 40;
const COLOUR_NAMES: [&str; 6] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomKind {
    /// An ordinary character. It may be part of a keyword, or a space that is only layout.
    Plain(u8),
    /// A byte from an escape, which is stored as it is.
    Byte(u8),
    /// The five-byte binary value to store after a number, in place of the value that its digits
    /// give.
    Hidden(Hidden),
    /// The `\{raw}` escape, which turns off the syntax check for its line.
    Unchecked,
    /// A character that a Spectrum does not have.
    Foreign(char),
    BadEscape,
}

/// One character or escaped byte of a listing, and where in the file it came from.
#[derive(Clone, Copy, Debug)]
pub struct Atom {
    pub kind: AtomKind,
    pub position: TextPosition,
}

impl Atom {
    /// The atom's code if it is an ordinary character, and otherwise zero.
    pub fn plain(&self) -> u8 {
        if let AtomKind::Plain(code) = self.kind { code } else { 0 }
    }

    /// The byte that the atom stands for, whether it is an ordinary character or an escape.
    pub fn byte(&self) -> Option<u8> {
        if let AtomKind::Plain(code) | AtomKind::Byte(code) = self.kind { Some(code) } else { None }
    }
}

/// Adds the atoms of one line of the file to `atoms`. `has_braces` selects bas2tap's escapes.
/// Returns whether the line ends with a backslash, which continues it on the next line.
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
        let position = TextPosition { line, column: columns[text.len() - rest.len()] };
        let (kinds, length) = escaped.unwrap_or_else(|| (vec![character(first)], 0));
        atoms.extend(kinds.into_iter().map(|kind| Atom { kind, position }));
        rest = &after[length..];
    }
    false
}

/// Reads a character that is not part of an escape.
fn character(character: char) -> AtomKind {
    let token = |name| keywords::token(name).map_or(AtomKind::Foreign(character), AtomKind::Byte);
    match character {
        '≤' => token("<="),
        '≥' => token(">="),
        '≠' => token("<>"),
        _ => charset::from_unicode(character).map_or(AtomKind::Foreign(character), AtomKind::Plain),
    }
}

fn bytes(codes: impl IntoIterator<Item = u8>) -> Vec<AtomKind> {
    codes.into_iter().map(AtomKind::Byte).collect()
}

fn in_braces(text: &str) -> Option<&str> {
    text.bytes().take(LONGEST_BRACES).position(|byte| byte == b'}').map(|end| &text[..end])
}

/// Reads the text after a backslash. Returns what the escape stands for and how many bytes of
/// `text` it takes, or `None` if the backslash is an ordinary character.
fn escape(text: &str) -> Option<(Vec<AtomKind>, usize)> {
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
            return Some((
                digits.parse().map_or(vec![AtomKind::BadEscape], |code| bytes([code])),
                4,
            ));
        }
        '{' => {
            let inside = in_braces(&text[1..])?;
            let kinds = braced(inside.trim()).unwrap_or(vec![AtomKind::BadEscape]);
            return Some((kinds, inside.len() + 2));
        }
        left => {
            // If the right column is missing, it was a space at the end of the line, and has been
            // trimmed.
            let right = characters.next();
            let left = column(left)?;
            let right_bits = column(right.unwrap_or(' '))?;
            let spread = |bits: u8| bits & 1 | (bits & 2) << 1;
            let code = BLOCKS.start() + 2 * spread(left) + spread(right_bits);
            return Some((bytes([code]), 1 + usize::from(right.is_some())));
        }
    };
    Some((bytes([code]), 1))
}

/// Reads the inside of `\{...}`: `raw`, a hidden value after `=`, a byte in hex, octal or decimal,
/// or control codes.
fn braced(inside: &str) -> Option<Vec<AtomKind>> {
    let inside = inside.to_ascii_lowercase();
    if inside == UNCHECKED[2..UNCHECKED.len() - 1] {
        return Some(vec![AtomKind::Unchecked]);
    }
    if let Some(value) = inside.strip_prefix('=') {
        let hidden = match value.strip_prefix("0x").filter(|hex| hex.len() == 10) {
            Some(hex) => *u64::from_str_radix(hex, 16).ok()?.to_be_bytes().last_chunk()?,
            None => Number::Whole(value.parse().ok()?).hidden(),
        };
        return Some(vec![AtomKind::Hidden(hidden)]);
    }
    let code = match inside.as_bytes() {
        [b'0', b'x', ..] => u8::from_str_radix(&inside[2..], 16),
        [b'0', _, ..] => u8::from_str_radix(&inside, 8),
        [b'0'..=b'9', ..] => inside.parse(),
        _ => return basin_controls(&inside).map(bytes),
    };
    Some(bytes([code.ok()?]))
}

/// Reads BASin's control codes, such as `i2p7` (INK 2, PAPER 7), `vi` (INVERSE 1), `a1,10` (AT) and
/// `t5` (TAB).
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

/// Reads one of bas2tap's escapes, from just after its opening brace. Returns what it stands for
/// and how many bytes of `text` it takes.
fn bas2tap(text: &str) -> Option<(Vec<AtomKind>, usize)> {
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

/// Whether `text` has an escape in braces, such as `{INK 2}`, that only a listing for bas2tap would
/// have.
pub fn looks_like_bas2tap(text: &str) -> bool {
    let is_telling = |after: &str| {
        in_braces(after).is_some_and(|inside| inside.contains([' ', '(', '+', '-']))
            && bas2tap(after).is_some()
    };
    text.match_indices('{')
        .any(|(position, _)| !text[..position].ends_with('\\') && is_telling(&text[position + 1..]))
}

/// Writes one byte of a string, with zmakebas's escape if it needs one.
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

/// Writes a byte as a numeric escape.
pub fn write_number(code: u8, text: &mut String) {
    text.push_str(&format!("\\{{{code}}}"));
}

/// Writes the escape that gives a number a hidden value.
pub fn write_hidden(hidden: Hidden, text: &mut String) {
    text.push_str(&match hidden {
        [0, 0, low, high, 0] => format!("\\{{={}}}", u16::from_le_bytes([low, high])),
        _ => format!("\\{{=0x{}}}", hidden.map(|byte| format!("{byte:02X}")).concat()),
    });
}
