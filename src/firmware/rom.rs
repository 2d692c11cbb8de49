//! Amstrad's 48K ROM.

use crate::basic::charset::PRINTABLE;
use crate::machine::Rom;

pub static AMSTRAD_48: &Rom = include_bytes!("../../roms/48.rom");

const FONT: usize = 0x3D00;

/// The shape of a printable character in the ROM's font; any other is blank.
pub fn glyph(code: u8) -> [u8; 8] {
    let index = if PRINTABLE.contains(&code) { code - PRINTABLE.start() } else { 0 };
    std::array::from_fn(|line| AMSTRAD_48[FONT + 8 * usize::from(index) + line])
}

#[cfg(test)]
mod tests {
    use sha1::{Digest, Sha1};

    use super::*;
    use crate::basic::keywords;

    #[test]
    fn the_image_is_amstrads_unmodified() {
        let hash: String =
            Sha1::digest(AMSTRAD_48).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hash, "5ea7c2b824672e914525d1d5c419d71b84a426a2");
    }

    #[test]
    fn our_keywords_are_those_of_its_token_table() {
        let names = AMSTRAD_48[0x96..0x205].split_inclusive(|byte| byte & 0x80 != 0);
        let names: Vec<String> =
            names.map(|name| name.iter().map(|byte| char::from(byte & 0x7F)).collect()).collect();
        assert_eq!(keywords::all().map(|(_, name)| name).collect::<Vec<_>>(), names);
    }
}
