//! The 91 keywords, each stored as one byte.

use std::ops::RangeInclusive;

pub const FIRST_TOKEN: u8 = 0xA5;
pub const OR: u8 = 0xC5;
pub const AND: u8 = 0xC6;
pub const THEN: u8 = 0xCB;
pub const TO: u8 = 0xCC;
pub const STEP: u8 = 0xCD;
pub const STOP: u8 = 0xE2;
pub const DATA: u8 = 0xE4;
pub const CONTINUE: u8 = 0xE8;
pub const REM: u8 = 0xEA;
pub const RANDOMIZE: u8 = 0xF9;
pub const IF: u8 = 0xFA;

/// The keywords that can start a statement.
pub const STATEMENTS: RangeInclusive<u8> = 0xCE..=0xFF;
/// INK to OVER, which are also items of PRINT and PLOT.
pub const COLOURS: RangeInclusive<u8> = 0xD9..=0xDE;
/// The keywords on the letter keys follow in the order of the alphabet from here.
const ON_KEY_A: u8 = 0xE6;

#[rustfmt::skip]
const NAMES: [&str; 91] = [
    "RND", "INKEY$", "PI", "FN", "POINT", "SCREEN$", "ATTR", "AT", "TAB", "VAL$", "CODE", "VAL",
    "LEN", "SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP", "INT", "SQR", "SGN", "ABS",
    "PEEK", "IN", "USR", "STR$", "CHR$", "NOT", "BIN", "OR", "AND", "<=", ">=", "<>", "LINE",
    "THEN", "TO", "STEP", "DEF FN", "CAT", "FORMAT", "MOVE", "ERASE", "OPEN #", "CLOSE #",
    "MERGE", "VERIFY", "BEEP", "CIRCLE", "INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER",
    "OUT", "LPRINT", "LLIST", "STOP", "READ", "DATA", "RESTORE", "NEW", "BORDER", "CONTINUE",
    "DIM", "REM", "FOR", "GO TO", "GO SUB", "INPUT", "LOAD", "LIST", "LET", "PAUSE", "NEXT",
    "POKE", "PRINT", "PLOT", "RUN", "SAVE", "RANDOMIZE", "IF", "CLS", "DRAW", "CLEAR", "RETURN",
    "COPY",
];

/// Every token with its name.
pub fn all() -> impl Iterator<Item = (u8, &'static str)> {
    (FIRST_TOKEN..=u8::MAX).zip(NAMES)
}

pub fn name(token: u8) -> Option<&'static str> {
    NAMES.get(usize::from(token.checked_sub(FIRST_TOKEN)?)).copied()
}

/// The keyword that a letter's key gives at the K cursor.
pub fn on_key(letter: u8) -> u8 {
    ON_KEY_A + (letter.to_ascii_uppercase() - b'A')
}

/// How much of the start of `text` spells `name`, in either case. The space in a name such as
/// GO TO is optional.
pub fn spelled_length(name: &str, text: &[u8]) -> Option<usize> {
    let mut length = 0;
    for expected in name.bytes() {
        if expected == b' ' {
            length += text[length..].iter().take_while(|&&byte| byte == b' ').count();
        } else if text.get(length)?.eq_ignore_ascii_case(&expected) {
            length += 1;
        } else {
            return None;
        }
    }
    Some(length)
}
