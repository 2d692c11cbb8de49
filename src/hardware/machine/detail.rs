//! The screen modes in which a cell shows more than eight pixels in two colours: a Timex's 512 pixels
//! across, and a Pentagon 1024's sixteen colours.

use super::devices::scld::SECOND_SCREEN;
use super::memory::Memory;
use super::picture::PALETTE;
use super::screen::{INK, PAPER_SHIFT, SCREEN, bitmap_address};

/// What one line of a cell has besides its byte of the bitmap and its attribute.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    None,
    /// Eight more pixels, so that all sixteen are half as wide as usual.
    Wide(u8),
    /// The colours of all eight pixels, two to a byte. They replace the bitmap and the attribute.
    Colours([u8; 4]),
}

/// Fetches one line of a cell in any mode. Returns its byte of the bitmap, its attribute, and the rest.
pub fn fetch(memory: &Memory, line: usize, column: usize) -> (u8, u8, Detail) {
    let layout = memory.layout();
    let screen_bank = layout.paging.screen_bank();
    let byte = |bank: usize, address: u16| memory.bank(bank)[usize::from(address - SCREEN.start)];
    if layout.pentagon.has_sixteen_colours() {
        // The bytes come from the bank below the screen's and from the screen's own, in turn.
        let first = bitmap_address(line, column);
        let pairs = [first, first + SECOND_SCREEN]
            .map(|address| [byte(screen_bank - 1, address), byte(screen_bank, address)]);
        return (0, 0, Detail::Colours([pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]]));
    }
    let [first, second] = layout.scld.addresses(line, column).map(|it| byte(screen_bank, it));
    match layout.scld.wide_attribute() {
        Some(attribute) => (first, attribute, Detail::Wide(second)),
        None => (first, second, Detail::None),
    }
}

/// The pixels of `Detail::Colours`. Each byte is laid out as an attribute is, with the left pixel as
/// its ink and the right as its paper. Bit 6 brightens the left pixel, and bit 7 the right.
pub fn coloured_pixels(bytes: [u8; 4]) -> [u32; 8] {
    std::array::from_fn(|x| {
        let byte = bytes[x / 2];
        let (colour, bright) =
            if x % 2 == 0 { (byte, byte >> 6) } else { (byte >> PAPER_SHIFT, byte >> 7) };
        PALETTE[usize::from(colour & INK | (bright & 1) << 3)]
    })
}

/// The sixteen pixels of two bytes of the bitmap.
pub fn wide_pixels(bytes: [u8; 2], [ink, paper]: [u32; 2]) -> [u32; 16] {
    let bits = u16::from_be_bytes(bytes);
    std::array::from_fn(|x| if bits << x & 0x8000 != 0 { ink } else { paper })
}

/// Sixteen pixels as eight, each the mean of two.
pub fn narrowed(pixels: [u32; 16]) -> [u32; 8] {
    let mean = |one: u32, other: u32| (one & other) + ((one ^ other) >> 1 & 0x7F7F7F);
    std::array::from_fn(|x| mean(pixels[2 * x], pixels[2 * x + 1]))
}
