//! Contention: the delays that the CPU meets when it shares memory with the ULA, the video chip.
//!
//! The ULA reads the screen out of RAM as the television's beam crosses it. While it is reading, it
//! stops the CPU's clock if the CPU wants the same RAM chips. The length of the delay depends on
//! where the ULA is in its pattern of fetches, which repeats every eight T-states. Programs that
//! change colours part of the way along a scan line depend on these exact delays, as do some tape
//! loaders.

use std::fmt;

use super::screen::{FETCH_PERIOD, PAPER_LINES, PAPER_WIDTH_TIME};

/// The delay at each T-state of the pattern, for the ULA of the 16K, 48K, 128K and +2.
const SINCLAIR_PATTERN: Pattern = [6, 5, 4, 3, 2, 1, 0, 0];
/// The delay at each T-state of the pattern, for the gate array of the +2A and the +3.
const AMSTRAD_PATTERN: Pattern = [1, 0, 7, 6, 5, 4, 3, 2];

pub const LONGEST_DELAY: u32 = 7;

/// The idle T-states in a row that a relative jump, an indexed access and a pass of LDIR each have.
pub const LONG_IDLE: u32 = 5;

type Pattern = [u8; FETCH_PERIOD as usize];

/// Which banks of RAM are contended on a model, and by how much.
#[derive(Clone, Copy, Eq)]
pub struct Contention {
    /// The banks of RAM that the CPU shares with the ULA.
    pub banks: &'static [usize],
    /// The contention delay at each T-state, from the first contended T-state to the end of the
    /// paper's last line. A table saves a division on every access.
    delays: &'static [u8],
    /// The whole delay of a `LONG_IDLE`, which starts that many T-states sooner than `delays` does. The
    /// host would otherwise wait for each of five look-ups before it could begin the next.
    long_idle_delays: &'static [u8],
}

impl Contention {
    pub const SPECTRUM_48K: Self = Self {
        banks: &[5],
        delays: &delay_table::<{ PAPER_LINES * 224 }>(SINCLAIR_PATTERN),
        long_idle_delays: &long_idle_table::<{ PAPER_LINES * 224 }>(),
    };
    pub const SPECTRUM_128K: Self = Self {
        banks: &[1, 3, 5, 7],
        delays: &delay_table::<{ PAPER_LINES * 228 }>(SINCLAIR_PATTERN),
        long_idle_delays: &long_idle_table::<{ PAPER_LINES * 228 }>(),
    };
    pub const PLUS_3: Self = Self {
        banks: &[4, 5, 6, 7],
        delays: &delay_table::<{ PAPER_LINES * 228 }>(AMSTRAD_PATTERN),
        long_idle_delays: &[],
    };
    /// A Pentagon has no contention delays. Its two screen banks are still listed, because the exact
    /// time of a write to either screen affects the picture.
    pub const PENTAGON: Self = Self { banks: &[5, 7], delays: &[], long_idle_delays: &[] };
    /// A Pentagon 1024's screen of sixteen colours takes two more banks.
    pub const PENTAGON_1024: Self = Self { banks: &[4, 5, 6, 7], ..Self::PENTAGON };

    /// The delays for a whole frame, on a machine whose first contended T-state is `first`.
    pub fn delays_from(&self, first: u32) -> Delays {
        Delays { first, table: self.delays, long_idle_table: self.long_idle_delays }
    }
}

/// The delay at every time in a frame.
#[derive(Clone, Copy)]
pub struct Delays {
    first: u32,
    table: &'static [u8],
    long_idle_table: &'static [u8],
}

impl Delays {
    /// The T-states for which the ULA holds up a CPU that wants contended memory at `time`.
    #[inline(always)]
    pub fn at(&self, time: u32) -> u32 {
        self.table.get(time.wrapping_sub(self.first) as usize).map_or(0, |&delay| delay.into())
    }

    /// The T-states that the ULA adds to a `LONG_IDLE` at a contended address, which starts at `time`.
    #[inline(always)]
    pub fn of_long_idle(&self, time: u32) -> u32 {
        let index = (time + LONG_IDLE).wrapping_sub(self.first);
        self.long_idle_table.get(index as usize).map_or(0, |&delay| delay.into())
    }

    /// Divides the frame into three periods: above the paper, across it and below it. For each
    /// period, returns the T-state at which it ends, and the interval in T-states at which its delays
    /// repeat.
    pub fn stretches(&self) -> [(u32, u32); 3] {
        let length = self.table.len() as u32;
        let line_length = self.table.len() / PAPER_LINES;
        [(self.first, 1), (self.first + length, line_length as u32), (u32::MAX, 1)]
    }
}

/// Builds the table of delays by repeating `pattern` across the paper part of every line. `LENGTH` is
/// the total number of T-states in the 192 lines.
const fn delay_table<const LENGTH: usize>(pattern: Pattern) -> [u8; LENGTH] {
    let mut table = [0; LENGTH];
    let mut time = 0;
    while time < LENGTH {
        let along = time % (LENGTH / PAPER_LINES);
        if along < PAPER_WIDTH_TIME as usize {
            table[time] = pattern[along % pattern.len()];
        }
        time += 1;
    }
    table
}

/// Builds the table for `Delays::of_long_idle`, for a Sinclair ULA.
const fn long_idle_table<const LENGTH: usize>() -> [u8; LENGTH] {
    const LEAD: usize = LONG_IDLE as usize;
    let line_length = LENGTH / PAPER_LINES;
    let mut table = [0; LENGTH];
    let mut start = 0;
    while start < line_length {
        let mut idle = 0;
        while idle < LEAD {
            let along = (start + idle + table[start] as usize).wrapping_sub(LEAD);
            if along < PAPER_WIDTH_TIME as usize {
                table[start] += SINCLAIR_PATTERN[along % SINCLAIR_PATTERN.len()];
            }
            idle += 1;
        }
        start += 1;
    }
    while start < LENGTH {
        table[start] = table[start - line_length];
        start += 1;
    }
    table
}

/// `PartialEq` is implemented by hand, and not derived, so that a `Model` constant cannot be used as
/// a `match` pattern. The compiler runs out of memory on such a pattern, because of the table of
/// delays.
impl PartialEq for Contention {
    fn eq(&self, other: &Self) -> bool {
        self.banks == other.banks && self.delays.len() == other.delays.len()
    }
}

impl fmt::Debug for Contention {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Contention of banks {:?}", self.banks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_idle_is_delayed_as_its_t_states_are_one_by_one() {
        for contention in [Contention::SPECTRUM_48K, Contention::SPECTRUM_128K] {
            let delays = contention.delays_from(14_335);
            for start in 0..71_000 {
                let end = (0..LONG_IDLE).fold(start, |time, _| time + delays.at(time) + 1);
                assert_eq!(start + LONG_IDLE + delays.of_long_idle(start), end, "from {start}");
            }
        }
    }
}
