//! The colours of everything but the Spectrum's own picture, each as 0xRRGGBB.

pub const BLACK: u32 = 0x000000;
pub const WHITE: u32 = 0xFFFFFF;
/// The background of the hint, and of a menu's subtitle and text field.
pub const BAR: u32 = 0x18181C;
pub const PANEL: u32 = 0x20222A;
pub const OUTLINE: u32 = 0x4A4F5E;
pub const TEXT: u32 = 0xECEDF0;
pub const QUIET_TEXT: u32 = 0xA3A9B8;
/// The background of a menu's selected row, which is cyan as in a Spectrum 128's menu.
pub const SELECTION: u32 = 0x33DDE6;
pub const STRESSED: u32 = 0xFFE14D;
pub const NEWS: u32 = 0x2B3040;
pub const ALARM: u32 = 0xA81E24;
/// The stripes on a Spectrum's case.
pub const RAINBOW: [u32; 4] = [0xE8302A, 0xFFD21E, 0x2EB84A, 0x1EA8E8];

/// The share at which `mix` gives only its second colour.
pub const WHOLE: u32 = 256;

/// Mixes two colours. `share` is the weight of the second colour, out of `WHOLE`.
#[inline]
pub fn mix(first: u32, second: u32, share: u32) -> u32 {
    let part = |mask: u32| ((first & mask) * (WHOLE - share) + (second & mask) * share) >> 8 & mask;
    part(0xFF00FF) | part(0x00FF00)
}
