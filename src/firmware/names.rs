//! The names that the debugger knows without being told: the system variables, and the main
//! routines of the BASIC ROM.

pub use super::addresses::ROUTINES;
pub use super::sysvars::{SYSTEM_AREA, SYSTEM_VARIABLES};

/// The address of a system variable or a ROM routine. The name's case does not matter, and a hyphen
/// counts as an underscore.
pub fn address_of(name: &str) -> Option<u16> {
    let plain = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_uppercase() };
    let has_name = |(known, _): &&(&str, u16)| {
        known.len() == name.len() && known.bytes().map(plain).eq(name.bytes().map(plain))
    };
    SYSTEM_VARIABLES.iter().chain(&ROUTINES).find(has_name).map(|&(_, address)| address)
}
