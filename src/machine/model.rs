//! The figures that tell one Spectrum from another. Times are T-states from the interrupt.

use std::fmt;

use super::hardware::Hardware;
use super::screen::{COLUMNS, PAPER_LINES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// It says which banks of RAM there are, and whether they can be paged.
    pub hardware: Hardware,
    pub has_sound_chip: bool,
    pub clock_hz: u32,
    pub line_length: u32,
    pub lines: u32,
    pub interrupt_length: u32,
    /// How many of those are too weak to be caught, unless at the end of an opcode fetch.
    pub marginal_interrupt: u32,
    /// When the beam reaches the top left corner of the paper.
    pub paper_start: u32,
    /// On these early boards the MIC output, too, reads back as EAR.
    pub issue_2: bool,
    /// A 128K that starts in 48 BASIC with its paging unlocked, as it does after `USR 0`.
    pub usr_0: bool,
    pub(crate) delays: Delays,
}

/// The beam crosses a character cell in four T-states.
pub const CELL_TIME: u32 = 4;
/// The ULA fetches two cells at a time.
pub const FETCH_PERIOD: u32 = 2 * CELL_TIME;
const PAPER_WIDTH_TIME: u32 = COLUMNS as u32 * CELL_TIME;
/// How long the CPU is held up, by its place in the fetch period.
const DELAYS: [u8; FETCH_PERIOD as usize] = [6, 5, 4, 3, 2, 1, 0, 0];

/// The delay at each T-state from the first contended one. Working it out takes a division.
#[derive(Clone, Copy, Eq)]
pub struct Delays(&'static [u8]);

/// Not derived, so that a model cannot be a pattern: the compiler runs out of memory on one.
impl PartialEq for Delays {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
    }
}

impl fmt::Debug for Delays {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Delays")
    }
}

const fn delay_table<const LENGTH: usize>() -> [u8; LENGTH] {
    let mut table = [0; LENGTH];
    let mut time = 0;
    while time < LENGTH {
        let along = time % (LENGTH / PAPER_LINES);
        if along < PAPER_WIDTH_TIME as usize {
            table[time] = DELAYS[along % DELAYS.len()];
        }
        time += 1;
    }
    table
}

/// Its short name, as in "a 48K".
impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.hardware.name().replace("Spectrum", "");
        write!(formatter, "{}{}", name.trim(), if self.usr_0 { " in USR 0 mode" } else { "" })
    }
}

impl Model {
    pub const SPECTRUM_48K: Self = Self {
        hardware: Hardware::Spectrum48,
        has_sound_chip: false,
        clock_hz: 3_500_000,
        line_length: 224,
        lines: 312,
        interrupt_length: 32,
        marginal_interrupt: 0,
        paper_start: 14_336,
        issue_2: false,
        usr_0: false,
        delays: Delays(&delay_table::<{ PAPER_LINES * 224 }>()),
    };

    pub const SPECTRUM_128K: Self = Self {
        hardware: Hardware::Spectrum128,
        has_sound_chip: true,
        clock_hz: 3_546_900,
        line_length: 228,
        lines: 311,
        interrupt_length: 36,
        marginal_interrupt: 0,
        paper_start: 14_362,
        issue_2: false,
        usr_0: false,
        delays: Delays(&delay_table::<{ PAPER_LINES * 228 }>()),
    };

    pub const SPECTRUM_16K: Self = Self { hardware: Hardware::Spectrum16, ..Self::SPECTRUM_48K };
    pub const PLUS_2: Self = Self { hardware: Hardware::Plus2, ..Self::SPECTRUM_128K };

    pub const ALL: [Self; 4] =
        [Self::SPECTRUM_16K, Self::SPECTRUM_48K, Self::SPECTRUM_128K, Self::PLUS_2];

    pub fn of(hardware: Hardware) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.hardware == hardware)
    }

    /// Adds quirks to any that it has. No 128K had an Issue 2 board.
    pub const fn with_quirks(self, issue_2: bool, late_timings: bool) -> Self {
        let issue_2 = (self.issue_2 || issue_2) && !self.hardware.has_paging();
        let model = Self { issue_2, ..self };
        if late_timings && !self.has_late_timings() { model.with_late_timings() } else { model }
    }

    /// Only a machine with paging has such a mode. Any other is returned as it is.
    pub const fn in_usr_0_mode(self) -> Self {
        Self { usr_0: self.hardware.has_paging(), ..self }
    }

    /// In some machines the CPU catches the start of the interrupt one T-state sooner. Counted
    /// from there, the picture comes one later, and so does the end of the interrupt: that is how
    /// the Butlers' timing tests tell the two kinds apart.
    ///
    /// That the extra T-state counts only after an opcode fetch is our inference. It fits all
    /// seven cases in those tests in which an instruction ends there.
    pub const fn with_late_timings(self) -> Self {
        Self {
            paper_start: self.paper_start + 1,
            interrupt_length: self.interrupt_length + 1,
            marginal_interrupt: 1,
            ..self
        }
    }

    pub const fn has_late_timings(&self) -> bool {
        self.marginal_interrupt > 0
    }

    pub fn frame_length(&self) -> u32 {
        self.line_length * self.lines
    }

    pub fn frames_per_second(&self) -> f64 {
        f64::from(self.clock_hz) / f64::from(self.frame_length())
    }

    pub fn first_contended(&self) -> u32 {
        self.paper_start - 1
    }

    /// When the first byte of the picture is on the data bus.
    pub fn first_fetch(&self) -> u32 {
        self.paper_start + 2
    }

    pub fn paper_end(&self) -> u32 {
        self.paper_start + PAPER_LINES as u32 * self.line_length
    }

    /// How long the ULA holds up a CPU that wants its memory at `time`.
    #[inline(always)]
    pub fn contention(&self, time: u32) -> u32 {
        let elapsed = time.wrapping_sub(self.first_contended());
        self.delays.0.get(elapsed as usize).map_or(0, |&delay| delay.into())
    }

    /// The line, and the T-states along it, that lie `elapsed` after the start of the paper.
    #[inline(always)]
    pub fn place_on_paper(&self, elapsed: u32) -> Option<(usize, u32)> {
        let (line, along) = ((elapsed / self.line_length) as usize, elapsed % self.line_length);
        (line < PAPER_LINES && along < PAPER_WIDTH_TIME).then_some((line, along))
    }
}
