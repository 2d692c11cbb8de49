//! The +3DOS header: 128 bytes at the start of a file that was copied from a +3's disk or an esxDOS
//! card. It has the file's length, and the same facts as a tape header.

use super::fields::Fields;
use crate::basic::Program;
use crate::hardware::disk::plus_3_dos::{HEADER_LENGTH, KIND, SIGNATURE};
use crate::hardware::tape::{Header, NAME_LENGTH};

/// The offset of the whole file's length, which takes four bytes.
const FILE_LENGTH: usize = 11;

/// The bytes after the +3DOS header, or `None` if the file has no such header. A disk pads a file to
/// a whole number of records, so the content is cut to the length that the header gives.
pub fn content(bytes: &[u8]) -> Option<&[u8]> {
    if !bytes.starts_with(SIGNATURE) {
        return None;
    }
    let rest = bytes.get(HEADER_LENGTH..)?;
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

/// The file's program, or `None` unless the file is a whole BASIC program.
pub fn program(bytes: &[u8]) -> Option<Program> {
    let data = content(bytes)?;
    let header = tape_header(bytes)?;
    if data.len() < header.length.into() {
        return None;
    }
    let program = Program::loaded(&header, data)?;
    Some(Program { name: None, ..program }).filter(|program| program.size() > 0)
}
