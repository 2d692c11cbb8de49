//! A file copied from a +3 disk or an esxDOS card, which has a header of 128 bytes in front.

use super::fields::Fields;
use crate::basic::Program;
use crate::tape::{Header, NAME_LENGTH};

pub const SIGNATURE: &[u8] = b"PLUS3DOS";
const HEADER_LENGTH: usize = 128;
/// Where it has the length of the whole file, in four bytes.
const FILE_LENGTH: usize = 11;
/// Where it has the fields of a tape's header, but for the name.
const KIND: usize = 15;

/// What follows the header. A disk stores whole records, so the header says where that ends.
pub fn content(bytes: &[u8]) -> Option<&[u8]> {
    let rest = bytes.get(HEADER_LENGTH..).filter(|_| bytes.starts_with(SIGNATURE))?;
    let of_file = Fields::new(&bytes[FILE_LENGTH..]).number(4).ok()?.saturating_sub(HEADER_LENGTH);
    let of_data = tape_header(bytes).map_or(0, |header| header.length.into());
    let stated = [of_data, of_file].into_iter().find(|length| (1..=rest.len()).contains(length));
    Some(&rest[..stated.unwrap_or(rest.len())])
}

fn tape_header(bytes: &[u8]) -> Option<Header> {
    Header::from_fields(
        &[&bytes[KIND..=KIND], &[b' '; NAME_LENGTH], &bytes[KIND + 1..][..6]].concat(),
    )
}

/// Nothing, unless it is a whole BASIC program.
pub fn program(bytes: &[u8]) -> Option<Program> {
    let (data, header) = (content(bytes)?, tape_header(bytes)?);
    let program = Program::loaded(&header, data).filter(|_| data.len() >= header.length.into())?;
    Some(Program { name: None, ..program }).filter(|program| program.size() > 0)
}
