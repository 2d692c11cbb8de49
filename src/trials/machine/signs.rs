//! Reads the signs of what a program is doing from the machine's memory and sound.

use super::findings::BANK_BYTES_IN_USE;
use crate::hardware::audio::{Ay, Sound};
use crate::hardware::machine::{
    BANKS_128K, COLUMNS, Machine, Memory, ROWS, SCREEN, attribute_address, bitmap_address,
};

/// The banks that a 48K lacks, each with the number of its bytes that a program can use. The
/// 128K's editor keeps its own variables in the rest of bank 7.
const EXTRA_BANKS: [(usize, usize); 5] =
    [(1, 0x4000), (3, 0x4000), (4, 0x4000), (6, 0x4000), (7, 0x2800)];
/// The number of volume changes in one frame that counts as playing a sample.
const SAMPLE_WRITES: usize = 16;

/// What a program has put in the banks that a 48K lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct BankUse {
    /// The number of bytes that are not zero.
    pub written: usize,
    /// The number of bytes that differ from the byte two before. A stack that has run wild fills
    /// memory with one word over and over, and so adds almost nothing to this count.
    pub varied: usize,
}

impl BankUse {
    pub fn of(memory: &Memory) -> Self {
        const EMPTY: [u8; 0x4000] = [0; _];
        let mut total = Self::default();
        for (bank, length) in EXTRA_BANKS {
            let bytes = &memory.bank(bank)[..length];
            if *bytes != EMPTY[..length] {
                total.written += bytes.iter().filter(|&&byte| byte != 0).count();
                total.varied += varied_bytes(bytes);
            }
        }
        total
    }

    pub fn max(self, other: Self) -> Self {
        Self { written: self.written.max(other.written), varied: self.varied.max(other.varied) }
    }
}

fn varied_bytes(bytes: &[u8]) -> usize {
    bytes.windows(3).filter(|three| three[0] != three[2]).count()
}

/// The banks that a program has used, each as a bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct UsedBanks {
    /// The banks that have any byte in them, as after a test of the memory's size.
    pub touched: u64,
    /// The banks that hold a real amount of data.
    pub filled: u64,
}

impl UsedBanks {
    /// Adds the banks that are in use now, if the machine has more than a 128K.
    pub fn add(&mut self, machine: &Machine) {
        const EMPTY: [u8; 0x4000] = [0; _];
        let banks = machine.model().hardware.banks();
        if banks.len() <= BANKS_128K {
            return;
        }
        for &number in banks {
            let bytes = machine.memory().bank(number);
            if *bytes != EMPTY {
                self.touched |= 1 << number;
                self.filled |= u64::from(varied_bytes(bytes) >= BANK_BYTES_IN_USE) << number;
            }
        }
    }
}

/// Whether a Timex or a Pentagon 1024 is showing one of its own screen modes.
pub fn uses_screen_mode(memory: &Memory) -> bool {
    let layout = memory.layout();
    layout.scld.is_documented_mode() || layout.pentagon.has_sixteen_colours()
}

/// Whether the displayed screen has more than one visible colour.
pub fn shows_picture(memory: &Memory) -> bool {
    if memory.layout().has_detailed_screen() {
        return true;
    }
    let screen = memory.screen_from(SCREEN.start);
    let byte = |address: u16| screen[usize::from(address - SCREEN.start)];
    // A bit for each of the eight colours that has been seen.
    let mut colours = 0u8;
    for line in 0..8 * ROWS {
        for column in 0..COLUMNS {
            let pixels = byte(bitmap_address(line, column));
            let attribute = byte(attribute_address(line, column));
            colours |= u8::from(pixels != 0x00) << (attribute & 7);
            colours |= u8::from(pixels != 0xFF) << (attribute >> 3 & 7);
        }
        if colours.count_ones() > 1 {
            return true;
        }
    }
    false
}

/// Whether the second screen is displayed, and the program has put something in it.
pub fn uses_second_screen(memory: &Memory) -> bool {
    const EMPTY: [u8; 6912] = [0; _];
    memory.paging().shows_second_screen() && *memory.screen_from(SCREEN.start) != EMPTY
}

/// Whether an AY could be heard in a frame, playing notes or a sample.
pub fn plays_ay(sound: &Sound) -> bool {
    sound.chips.iter().filter_map(|chip| chip.start).any(|chip| chip.is_audible())
        || volume_writes(sound) >= SAMPLE_WRITES
}

/// How many times in a frame a channel of an AY was set to a volume above zero.
pub fn volume_writes(sound: &Sound) -> usize {
    let writes = sound.chips.iter().flat_map(|chip| &chip.writes);
    writes.filter(|write| Ay::is_volume_above_zero(write.register, write.value)).count()
}
