//! The images of the ROMs. Amstrad, which bought the Spectrum from Sinclair, lets emulators use
//! them.

use std::ops::Range;

use super::addresses::tables::FONT;
use super::sysvars::on_128k::ROM_SWAPPING;
use crate::basic::charset::PRINTABLE;
use crate::hardware::machine::{Hardware, Machine, Model, Rom, RomId};

pub static AMSTRAD_48: &Rom = include_bytes!("../../roms/48.rom");
static AMSTRAD_128: [&Rom; 2] =
    [include_bytes!("../../roms/128-0.rom"), include_bytes!("../../roms/128-1.rom")];
static AMSTRAD_PLUS_2: [&Rom; 2] =
    [include_bytes!("../../roms/plus2-0.rom"), include_bytes!("../../roms/plus2-1.rom")];

static AMSTRAD_PLUS_3: [&Rom; 4] = [
    include_bytes!("../../roms/plus3-0.rom"),
    include_bytes!("../../roms/plus3-1.rom"),
    include_bytes!("../../roms/plus3-2.rom"),
    include_bytes!("../../roms/plus3-3.rom"),
];
/// The 48K's ROM, changed only to clear the screen mode as it starts.
static TIMEX_TC2048: &Rom = include_bytes!("../../roms/tc2048.rom");

/// The number of bytes at an address that must match Amstrad's ROM for another ROM to count as
/// having the same instruction there.
const INSTRUCTION_BYTES: u16 = 3;

/// The images for a machine's ROM sockets. A 16K or a 48K gets `rom_48`. A Pentagon's
/// own first ROM differs from the 128K's only in a menu row, so it gets the 128K's.
pub fn images<'a>(model: &Model, rom_48: &'a Rom) -> Vec<(RomId, &'a Rom)> {
    let images: &[&Rom] = match model.hardware {
        Hardware::Tc2048 => &[TIMEX_TC2048],
        Hardware::Spectrum128
        | Hardware::Pentagon
        | Hardware::Pentagon512
        | Hardware::Pentagon1024 => &AMSTRAD_128,
        Hardware::Plus2 => &AMSTRAD_PLUS_2,
        Hardware::Plus2A | Hardware::Plus3 => &AMSTRAD_PLUS_3,
        Hardware::Spectrum16 | Hardware::Spectrum48 | Hardware::Other(_) => &[rom_48],
    };
    model.roms.iter().copied().zip(images.iter().copied()).collect()
}

/// Whether an image is some version of TR-DOS. Every version contains its own name.
pub fn is_tr_dos(image: &Rom) -> bool {
    image.windows(6).any(|word| word.eq_ignore_ascii_case(b"TR-DOS"))
}

/// Whether the CPU is running the ROM's code, and not a program's own.
pub fn is_running(machine: &Machine) -> bool {
    let pc = machine.cpu.pc();
    let memory = machine.memory();
    memory.rom_at(pc).is_some() || !memory.is_in_48k_mode() && ROM_SWAPPING.contains(&pc)
}

/// Whether a BASIC ROM has the same bytes as Amstrad's at these addresses.
pub fn is_amstrads_in(image: &[u8], addresses: Range<u16>) -> bool {
    let range = usize::from(addresses.start)..addresses.end.into();
    image[range.clone()] == AMSTRAD_48[range]
}

/// Whether a BASIC ROM has the same instruction as Amstrad's at `address`.
pub fn is_amstrads_at(image: &[u8], address: u16) -> bool {
    is_amstrads_in(image, address..address + INSTRUCTION_BYTES)
}

/// The shape of a character in the ROM's font. A character that is not printable is blank.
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
        let images = [
            [AMSTRAD_48].as_slice(),
            &AMSTRAD_128,
            &AMSTRAD_PLUS_2,
            &AMSTRAD_PLUS_3,
            &[TIMEX_TC2048],
        ]
        .concat();
        let hash = |image| Sha1::digest(image).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(
            images.into_iter().map(hash).collect::<Vec<String>>(),
            [
                "5ea7c2b824672e914525d1d5c419d71b84a426a2",
                "4f4b11ec22326280bdb96e3baf9db4b4cb1d02c5",
                "80080644289ed93d71a1103992a154cc9802b2fa",
                "72703f9a3e734f3c23ec34c0727aae4ccbef9a91",
                "de8b0d2d0379cfe7c39322a086ca6da68c7f23cb",
                "e319ed08b4d53a5e421a75ea00ea02039ba6555b",
                "c9969fc36095a59787554026a9adc3b87678c794",
                "22e50c6ba4157a3f6a821bd9937cd26e292775c6",
                "65f031caa8148a5493afe42c41f4929deab26b4e",
                "febb2d495b6eda7cdcb4074935d6e9d9f328972d",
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
