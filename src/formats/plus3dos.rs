//! A file copied from a +3 disk or an esxDOS card, which has a header of 128 bytes in front.

use crate::basic::Program;
use crate::tape::{Header, NAME_LENGTH};

pub const SIGNATURE: &[u8] = b"PLUS3DOS";
const HEADER_LENGTH: usize = 128;
/// Where it has the fields of a tape's header, but for the name.
const KIND: usize = 15;

pub fn content(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(HEADER_LENGTH..).filter(|_| bytes.starts_with(SIGNATURE))
}

/// Nothing, unless it is a whole BASIC program.
pub fn program(bytes: &[u8]) -> Option<Program> {
    let data = content(bytes)?;
    let header = Header::from_fields(
        &[&bytes[KIND..=KIND], &[b' '; NAME_LENGTH], &bytes[KIND + 1..][..6]].concat(),
    )?;
    let program = Program::loaded(&header, data).filter(|_| data.len() >= header.length.into())?;
    Some(Program { name: None, ..program })
}
