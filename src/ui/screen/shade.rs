//! A change to the level of a colour channel, in arithmetic that the compiler can do eight at a time.

use crate::ui::colours::WHOLE;

/// The `swing` that takes a level as far towards black or white as it can go for every level.
const FULL_SWING: f64 = 128.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shade {
    /// The share of the level that is kept, out of `WHOLE`.
    pub gain: u16,
    /// How much is then added, or taken away. The amount is greatest for a middling level, and
    /// nothing for black or full strength. So equal and opposite swings keep a colour's mean.
    pub swing: i16,
}

impl Shade {
    pub const NONE: Self = Self { gain: WHOLE as u16, swing: 0 };

    /// `gain` is from 0 to 1, and `swing` from -1 to 1.
    pub fn new(gain: f64, swing: f64) -> Self {
        Self {
            gain: (f64::from(WHOLE) * gain).round() as u16,
            swing: (FULL_SWING * swing).round() as i16,
        }
    }

    /// The result for a `level` from 0 to 255.
    #[inline]
    pub fn of(self, level: u16) -> u8 {
        let level = level.wrapping_mul(self.gain) >> 8;
        let room = (level.wrapping_mul(0xFF_u16.wrapping_sub(level)) >> 8) as i16;
        (level as i16).wrapping_add(room.wrapping_mul(self.swing) >> 7) as u8
    }
}
