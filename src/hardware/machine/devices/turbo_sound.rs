//! TurboSound: a second AY behind the same two ports, for music with six channels.
//!
//! An AY has only sixteen registers. So the two highest values for the select port are free to
//! choose a chip.

use super::ay::AyInterface;

pub const FIRST_CHIP: u8 = 0xFF;
pub const SECOND_CHIP: u8 = 0xFE;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TurboSound {
    pub second: AyInterface,
    pub is_second_chosen: bool,
}

impl TurboSound {
    /// Handles a write to the AY's register select port. If `value` is 0xFF or 0xFE, selects the
    /// first or second chip and returns true. Returns false for any other value.
    pub fn choose(&mut self, value: u8) -> bool {
        let is_choice = matches!(value, FIRST_CHIP | SECOND_CHIP);
        if is_choice {
            self.is_second_chosen = value == SECOND_CHIP;
        }
        is_choice
    }
}
