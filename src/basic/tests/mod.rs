//! Listings, against the ROM's own editor and the notations of other tools.

mod against_rom;
mod grammar;
mod lister;
mod notation;
mod words;

use super::*;
use crate::text::mistake::Mistake;

fn program(text: &str) -> Program {
    listing::read(text).unwrap_or_else(|mistakes| panic!("{mistakes} in {text}")).0
}

/// The first line's bytes, between its length and its ENTER.
fn stored(statements: &str) -> Vec<u8> {
    let lines = program(&format!("1 {statements}")).lines;
    lines[4..3 + usize::from(u16::from_le_bytes([lines[2], lines[3]]))].to_vec()
}

fn mistakes(text: &str) -> Vec<String> {
    listing::read(text).unwrap_err().0.iter().map(Mistake::to_string).collect()
}
