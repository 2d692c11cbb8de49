//! Amstrad's ROMs.

use std::ops::Range;

use crate::basic::charset::PRINTABLE;
use crate::machine::{Hardware, Machine, Memory, RAM_START, Rom, Roms};

pub static AMSTRAD_48: &Rom = include_bytes!("../../roms/48.rom");
static AMSTRAD_128: [&Rom; 2] =
    [include_bytes!("../../roms/128-0.rom"), include_bytes!("../../roms/128-1.rom")];
static AMSTRAD_PLUS_2: [&Rom; 2] =
    [include_bytes!("../../roms/plus2-0.rom"), include_bytes!("../../roms/plus2-1.rom")];

const FONT: usize = 0x3D00;
/// A 128K's ROMs call each other through these routines in RAM.
const ROM_SWAPPING: Range<u16> = 0x5B00..0x5B58;

/// `rom_48` is for the machines that have only one.
pub fn images(hardware: Hardware, rom_48: &Rom) -> Roms<'_> {
    let [editor, basic] = match hardware {
        Hardware::Spectrum128 => AMSTRAD_128,
        Hardware::Plus2 => AMSTRAD_PLUS_2,
        _ => return Roms { basic: rom_48, editor: None },
    };
    Roms { basic, editor: Some(editor) }
}

/// Whether it is the ROM's code that is running, and not a program's own.
pub fn is_running(machine: &Machine) -> bool {
    let pc = machine.cpu.pc();
    pc < RAM_START || !machine.memory().paging().is_locked() && ROM_SWAPPING.contains(&pc)
}

/// Bytes at a known address that must be Amstrad's for the address to mean the same.
pub const OWN_BYTES: usize = 3;

/// Whether the instruction there, in the BASIC ROM, is the one that Amstrad's has.
pub fn is_amstrads_at(memory: &Memory, address: u16) -> bool {
    AMSTRAD_48[address.into()..].starts_with(memory.unpaged(address, OWN_BYTES))
}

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
    fn the_images_are_amstrads_unmodified() {
        let images = [[AMSTRAD_48].as_slice(), &AMSTRAD_128, &AMSTRAD_PLUS_2].concat();
        let hash = |image| Sha1::digest(image).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(
            images.into_iter().map(hash).collect::<Vec<String>>(),
            [
                "5ea7c2b824672e914525d1d5c419d71b84a426a2",
                "4f4b11ec22326280bdb96e3baf9db4b4cb1d02c5",
                "80080644289ed93d71a1103992a154cc9802b2fa",
                "72703f9a3e734f3c23ec34c0727aae4ccbef9a91",
                "de8b0d2d0379cfe7c39322a086ca6da68c7f23cb",
            ]
        );
    }

    #[test]
    fn our_keywords_are_those_of_its_token_table() {
        let names = AMSTRAD_48[0x96..0x205].split_inclusive(|byte| byte & 0x80 != 0);
        let names: Vec<String> =
            names.map(|name| name.iter().map(|byte| char::from(byte & 0x7F)).collect()).collect();
        assert_eq!(keywords::all().map(|(_, name)| name).collect::<Vec<_>>(), names);
    }
}
