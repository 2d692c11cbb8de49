//! The names that the debugger knows without being told: the system variables, and the main
//! routines of the BASIC ROM.

pub use super::addresses::ROUTINES;
pub use super::sysvars::{SYSTEM_AREA, SYSTEM_VARIABLES};

/// Looks up a name. Its case does not matter, and a hyphen counts as an underscore.
pub fn address_of(name: &str) -> Option<u16> {
    let plain = |byte: u8| if byte == b'-' { b'_' } else { byte.to_ascii_uppercase() };
    let is_it = |(own, _): &&(&str, u16)| own.bytes().map(plain).eq(name.bytes().map(plain));
    SYSTEM_VARIABLES.iter().chain(&ROUTINES).find(is_it).map(|&(_, address)| address)
}
