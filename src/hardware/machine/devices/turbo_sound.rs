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
    /// Takes a write to the select port. Returns false if it is not for choosing a chip.
    pub fn choose(&mut self, value: u8) -> bool {
        let is_choice = matches!(value, FIRST_CHIP | SECOND_CHIP);
        if is_choice {
            self.is_second_chosen = value == SECOND_CHIP;
        }
        is_choice
    }
}
