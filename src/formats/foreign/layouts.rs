//! Recognises foreign files that have no signature, by their layout.

use super::kinds::*;
use super::tapes;
use crate::formats::fields::Fields;

/// The exact lengths in bytes of disk and Microdrive images that spectris cannot open, each with a
/// description of that kind of image.
const IMAGE_LENGTHS: [(usize, &str); 4] =
    [(819_200, MGT_DISK), (137_922, MICRODRIVE), (137_923, MICRODRIVE), (174_848, COMMODORE_DISK)];

/// A function that recognises a kind of file, and the description of that kind.
type LayoutTest = (fn(&[u8]) -> bool, &'static str);

/// Describes the kind of file, if its layout is certainly that of a format which spectris cannot
/// open. Otherwise returns `None`.
pub fn certain(bytes: &[u8]) -> Option<&'static str> {
    let tests: [LayoutTest; 5] = [
        (is_teledisk_image, TELEDISK),
        (|bytes| first_blocks(bytes).is_some_and(tapes::is_cpc_file), CPC_TAPE),
        (|bytes| first_blocks(bytes).is_some_and(tapes::is_ace_file), ACE_TAPE),
        (is_zx81_program, ZX81_PROGRAM),
        (is_warajevo_tap, "a tape in Warajevo's own TAP format"),
    ];
    first_passed(&tests, bytes)
}

/// Describes the kind of file, if its layout or length suggests another computer's format without
/// proving it. Otherwise returns `None`.
pub fn likely(bytes: &[u8]) -> Option<&'static str> {
    let tests: [LayoutTest; 4] = [
        (is_zx80_program, ZX80_PROGRAM),
        (is_z1013_program, "a Robotron Z1013 program"),
        (is_atom_tap, "an Acorn Atom tape"),
        (is_commodore_program, COMMODORE_PROGRAM),
    ];
    let by_length = || IMAGE_LENGTHS.iter().find(|row| row.0 == bytes.len()).map(|row| row.1);
    first_passed(&tests, bytes).or_else(by_length)
}

fn first_passed(tests: &[LayoutTest], bytes: &[u8]) -> Option<&'static str> {
    tests.iter().find(|(test, _)| test(bytes)).map(|row| row.1)
}

fn word(bytes: &[u8], offset: usize) -> Option<usize> {
    Fields::new(bytes.get(offset..)?).number(2).ok()
}

/// The file's first two blocks, if it is divided into blocks as a Spectrum's TAP is.
fn first_blocks(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let mut file = Fields::new(bytes);
    Some([file.counted(2).ok()?, file.counted(2).ok()?])
}

/// Whether the file is in the Warajevo emulator's own TAP format. Such a file starts with the offsets
/// of its first and last blocks, and then an end marker of four 0xFF bytes.
fn is_warajevo_tap(bytes: &[u8]) -> bool {
    matches!(bytes, [12, 0, 0, 0, _, _, _, 0, 0xFF, 0xFF, 0xFF, 0xFF, ..])
}

/// Whether the file is a Teledisk image. Its signature is only `TD`, or `td` if it is compressed, so
/// the volume number, the version and the number of sides are checked too.
fn is_teledisk_image(bytes: &[u8]) -> bool {
    matches!(bytes, [b'T', b'D', ..] | [b't', b'd', ..])
        && matches!(bytes, [_, _, 0, _, 10..=21, _, _, _, _, 1 | 2, ..])
}

/// Whether the file is a ZX81 program. A ZX81 saves its memory, starting at its system variables.
/// Three of those variables are pointers: to the display, which starts with a newline; to the BASIC
/// variables; and to just after the byte that ends those variables.
fn is_zx81_program(bytes: &[u8]) -> bool {
    const ORIGIN: usize = 0x4009;
    const POINTERS: [usize; 3] = [0x400C, 0x4010, 0x4014];
    const PROGRAM: usize = 0x407D;
    const NEWLINE: u8 = 0x76;
    const END_MARK: u8 = 0x80;
    let [display, variables, end] = POINTERS.map(|at| word(bytes, at - ORIGIN).unwrap_or(0));
    bytes.first() == Some(&0)
        && (PROGRAM <= display && display < variables && variables < end)
        && bytes.get(display - ORIGIN) == Some(&NEWLINE)
        && bytes.get(end - 1 - ORIGIN) == Some(&END_MARK)
}

/// Whether the file is a ZX80 program. A ZX80 saves its memory, which includes a pointer to the end
/// of the saved bytes. The first system variable is 0xFF if there has been no error.
fn is_zx80_program(bytes: &[u8]) -> bool {
    const ORIGIN: usize = 0x4000;
    const END_POINTER: usize = 0x0A;
    const END_MARK: u8 = 0x80;
    let last = word(bytes, END_POINTER).and_then(|end| bytes.get(end.checked_sub(ORIGIN + 1)?));
    bytes.first() == Some(&0xFF) && last == Some(&END_MARK)
}

/// Whether the file is a program for the Robotron Z1013, which also uses the extension `.z80`. The
/// header of such a program has three 0xD3 bytes between the addresses and the name.
fn is_z1013_program(bytes: &[u8]) -> bool {
    const MARKS: usize = 13;
    matches!(bytes.get(MARKS..), Some([0xD3, 0xD3, 0xD3, ..]))
}

/// Whether the file is an Acorn Atom tape. Each file on such a tape has a name padded with zeros, two
/// addresses, a length, and then that many bytes.
fn is_atom_tap(bytes: &[u8]) -> bool {
    const NAME_LENGTH: usize = 16;
    let mut tape = Fields::new(bytes);
    while !tape.rest.is_empty() {
        let (Ok([first, .., 0]), Ok(_), Ok(_)) =
            (tape.take(NAME_LENGTH), tape.words::<2>(), tape.counted(2))
        else {
            return false;
        };
        if !first.is_ascii_graphic() {
            return false;
        }
    }
    true
}

/// Whether the file is a Commodore 64 program. Such a program starts with its load address, 0x0801,
/// and then the address of its second line.
fn is_commodore_program(bytes: &[u8]) -> bool {
    matches!(bytes, [0x01, 0x08, _, 0x08, ..])
}
