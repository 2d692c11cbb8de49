//! What a program asks of the hardware, whether or not this machine has it. That is a sign of the
//! machine that the program was written for.

use std::ops::BitOr;

use super::devices::paging::{self, Paging};
use super::devices::{pentagon_paging, plus_3_paging, scld};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    /// A bit for each of a 128K's banks that the program has tried to page in.
    pub banks: u8,
    /// Whether the program has tried the paging of a Pentagon 512 or 1024.
    pub high_banks: bool,
    pub plus_3_paging: bool,
    pub timex_screen: bool,
}

impl Requests {
    pub(super) fn note_write(&mut self, port: u16, value: u8) {
        if paging::INTENDED_PORTS.contains(port) {
            self.banks |= 1 << Paging(value).top_bank();
        }
        match port {
            // A 128K's program often sets a spare bit when it uses only the port's low byte. The lock
            // bit with a bank other than 0 is a sign too, since no program would lock that bank in.
            paging::PORT => {
                let latch = Paging(value);
                self.high_banks |=
                    latch.spare_bits() != 0 || latch.has_lock_bit() && latch.top_bank() != 0;
            }
            pentagon_paging::PORT => self.high_banks = true,
            plus_3_paging::PORT => self.plus_3_paging = true,
            _ => self.timex_screen |= scld::PORTS.contains(port) && value != 0,
        }
    }
}

impl BitOr for Requests {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            banks: self.banks | other.banks,
            high_banks: self.high_banks || other.high_banks,
            plus_3_paging: self.plus_3_paging || other.plus_3_paging,
            timex_screen: self.timex_screen || other.timex_screen,
        }
    }
}
