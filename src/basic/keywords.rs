//! BASIC's 91 keywords, and their tokens.
//!
//! The Spectrum stores each keyword as one byte, called a token. On a 48K a keyword is not typed
//! letter by letter: each has a key, which enters its token. Only the tokens that other code needs
//! have a constant here.

use std::ops::RangeInclusive;

pub const FIRST_TOKEN: u8 = 0xA5;
pub const RND: u8 = 0xA5;
pub const INKEY: u8 = 0xA6;
pub const PI: u8 = 0xA7;
pub const FN: u8 = 0xA8;
pub const POINT: u8 = 0xA9;
pub const SCREEN: u8 = 0xAA;
pub const ATTR: u8 = 0xAB;
pub const AT: u8 = 0xAC;
pub const TAB: u8 = 0xAD;
pub const VAL_STRING: u8 = 0xAE;
pub const CODE: u8 = 0xAF;
pub const VAL: u8 = 0xB0;
pub const LEN: u8 = 0xB1;
pub const EXP: u8 = 0xB9;
pub const IN: u8 = 0xBF;
pub const USR: u8 = 0xC0;
pub const STR: u8 = 0xC1;
pub const CHR: u8 = 0xC2;
pub const NOT: u8 = 0xC3;
pub const BIN: u8 = 0xC4;
pub const OR: u8 = 0xC5;
pub const AND: u8 = 0xC6;
pub const AT_MOST: u8 = 0xC7;
pub const AT_LEAST: u8 = 0xC8;
pub const UNEQUAL: u8 = 0xC9;
pub const LINE: u8 = 0xCA;
pub const THEN: u8 = 0xCB;
pub const TO: u8 = 0xCC;
pub const STEP: u8 = 0xCD;
pub const DEF_FN: u8 = 0xCE;
pub const CAT: u8 = 0xCF;
pub const FORMAT: u8 = 0xD0;
pub const MOVE: u8 = 0xD1;
pub const ERASE: u8 = 0xD2;
pub const OPEN: u8 = 0xD3;
pub const MERGE: u8 = 0xD5;
pub const VERIFY: u8 = 0xD6;
pub const BEEP: u8 = 0xD7;
pub const CIRCLE: u8 = 0xD8;
pub const INVERSE: u8 = 0xDD;
pub const OUT: u8 = 0xDF;
pub const LPRINT: u8 = 0xE0;
pub const LLIST: u8 = 0xE1;
pub const STOP: u8 = 0xE2;
pub const READ: u8 = 0xE3;
pub const DATA: u8 = 0xE4;
pub const RESTORE: u8 = 0xE5;
pub const NEW: u8 = 0xE6;
pub const CONTINUE: u8 = 0xE8;
pub const DIM: u8 = 0xE9;
pub const REM: u8 = 0xEA;
pub const FOR: u8 = 0xEB;
pub const GO_TO: u8 = 0xEC;
pub const GO_SUB: u8 = 0xED;
pub const INPUT: u8 = 0xEE;
pub const LOAD: u8 = 0xEF;
pub const LIST: u8 = 0xF0;
pub const LET: u8 = 0xF1;
pub const NEXT: u8 = 0xF3;
pub const POKE: u8 = 0xF4;
pub const PRINT: u8 = 0xF5;
pub const PLOT: u8 = 0xF6;
pub const RUN: u8 = 0xF7;
pub const SAVE: u8 = 0xF8;
pub const RANDOMIZE: u8 = 0xF9;
pub const IF: u8 = 0xFA;
pub const CLS: u8 = 0xFB;
pub const DRAW: u8 = 0xFC;
pub const CLEAR: u8 = 0xFD;
pub const RETURN: u8 = 0xFE;
pub const COPY: u8 = 0xFF;

/// The tokens of the two statements that 128 BASIC adds. On a 48K these codes are the last two
/// user-defined graphics.
pub const SPECTRUM: u8 = 0xA3;
pub const PLAY: u8 = 0xA4;
pub const STATEMENTS_128: [(u8, &str); 2] = [(SPECTRUM, "SPECTRUM"), (PLAY, "PLAY")];
/// After SAVE, LOAD and the like, this sign makes 128 BASIC use its RAM disk in place of a tape.
pub const RAM_DISK: u8 = b'!';

/// The keywords that can start an operand. The range also takes in AT and TAB, which cannot.
pub const FUNCTIONS: RangeInclusive<u8> = FIRST_TOKEN..=BIN;
/// The keywords that can start a statement.
pub const STATEMENTS: RangeInclusive<u8> = 0xCE..=0xFF;
/// INK to OVER. Each is a statement, and can also be an item in PRINT or PLOT.
pub const COLOURS: RangeInclusive<u8> = 0xD9..=0xDE;
/// The token that the A key enters at the start of a statement (NEW). The keys B to Z enter the
/// tokens that follow it, in order.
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

/// Alternative spellings of keywords, each with the token that it stands for.
pub const ALIASES: [(u8, &str); 1] = [(RANDOMIZE, "RANDOMISE")];

/// Every token with its name.
pub fn all() -> impl Iterator<Item = (u8, &'static str)> {
    (FIRST_TOKEN..=u8::MAX).zip(NAMES)
}

pub fn name(token: u8) -> Option<&'static str> {
    NAMES.get(usize::from(token.checked_sub(FIRST_TOKEN)?)).copied()
}

pub fn token(name: &str) -> Option<u8> {
    all().find(|&(_, other)| other == name).map(|(token, _)| token)
}

/// Returns a quick test for whether `text` might start with a token's name. It compares only the
/// first two letters, which rules out nearly every token.
pub fn might_start(text: &[u8]) -> impl Fn(u8) -> bool + use<> {
    /// A bit set of the tokens whose names have a given byte at a given position. It is indexed by
    /// the position (0 or 1), and then by the byte.
    static BY_LETTER: [[u128; 256]; 2] = {
        let mut table = [[0; 256]; 2];
        let mut number = 0;
        while number < 2 * NAMES.len() {
            let token = number / 2;
            let index = number % 2;
            table[index][NAMES[token].as_bytes()[index] as usize] |= 1 << token;
            number += 1;
        }
        table
    };
    let at = |index: usize| {
        BY_LETTER[index][usize::from(text.get(index).unwrap_or(&0).to_ascii_uppercase())]
    };
    let tokens = at(0) & at(1);
    move |token| tokens >> token.wrapping_sub(FIRST_TOKEN).min(127) & 1 != 0
}

/// If `text` starts with the token's name or an alias of it, returns the length of that spelling.
pub fn spelling_at(token: u8, text: &[u8]) -> Option<usize> {
    let alias = || ALIASES.iter().find(|&&(other, _)| other == token).map(|&(_, alias)| alias);
    spelled_length(name(token)?, text).or_else(|| spelled_length(alias()?, text))
}

/// The keyword that a letter's key enters at the start of a statement, where the cursor is a K.
pub fn on_key(letter: u8) -> u8 {
    ON_KEY_A + (letter.to_ascii_uppercase() - b'A')
}

/// If `text` starts with `name`, in either case, returns the length of that spelling. The space in
/// a name such as GO TO may be left out.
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
