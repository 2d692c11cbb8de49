//! The models that we can run, as a table of what tells one from another.
//!
//! Times are in T-states from the interrupt that starts a frame. The television's beam then draws
//! the top border, the 192 lines that cross the paper, and the bottom border.

use std::fmt;
use std::ops::Range;

use super::contention::{Contention, Delays};
use super::devices::paging::Paging;
use super::devices::plus_3_paging::Plus3Paging;
use super::devices::scld::{self, SECOND_SCREEN};
use super::devices::ula::{EAR_OUT, MIC_OUT};
use super::hardware::{Hardware, RomId};
use super::layout::Layout;
use super::port_map::{self, PortMap};
use super::screen::{CELL_TIME, PAPER_LINES, PAPER_WIDTH_TIME};

/// Address line A15, which is all that tells the top slot (0xC000) from the screen's usual one (0x4000).
const TOP_SLOT_ALIAS: u16 = 0x8000;

/// The timings, ROMs and ports of one model of Spectrum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    pub hardware: Hardware,
    /// The ROMs, in the order in which the paging latch numbers them.
    pub roms: &'static [RomId],
    pub contention: Contention,
    pub ports: &'static PortMap,
    /// Whether there is an AY. A 48K gets one only from a snapshot that has one.
    pub has_sound_chip: bool,
    pub clock_hz: u32,
    /// The T-states in each line of the picture, and the lines in each frame.
    pub line_length: u32,
    pub lines: u32,
    /// The length in T-states of the interrupt signal at the start of each frame.
    pub interrupt_length: u32,
    /// The number of T-states at the start of the interrupt signal during which the CPU notices the
    /// interrupt only if its last cycle was an opcode fetch. It is 1 with late timings, and otherwise
    /// 0.
    pub marginal_interrupt: u32,
    /// The T-state within the frame at which the beam reaches the top left corner of the paper.
    pub paper_start: u32,
    /// The first T-state in the frame at which contention can delay the CPU.
    pub first_contended: u32,
    /// The interval, in T-states, at which a change of border colour can take effect. Each T-state is
    /// two pixels.
    pub border_step: u32,
    /// The address lines in which a byte that is displayed can differ from its place in the usual screen.
    pub screen_aliases: u16,
    /// The bits of the keyboard's port that read the opposite way to a Sinclair ULA's.
    pub inverted_ula_bits: u8,
    /// Whether the machine is an Issue 2, an early circuit board on which the EAR input bit follows
    /// the MIC output as well as the EAR output.
    pub issue_2: bool,
    /// Whether it is a 128K that starts in 48 BASIC with its paging unlocked, as after `USR 0`.
    pub usr_0: bool,
}

/// Writes the model's short name, as in "a 48K".
impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.usr_0 { " in USR 0 mode" } else { "" };
        write!(formatter, "{}{mode}", self.hardware.short_name())
    }
}

impl Model {
    pub const SPECTRUM_48K: Self = Self {
        hardware: Hardware::Spectrum48,
        roms: &[RomId::Basic],
        contention: Contention::SPECTRUM_48K,
        ports: &port_map::SPECTRUM_48K,
        has_sound_chip: false,
        clock_hz: 3_500_000,
        line_length: Hardware::Spectrum48.raster().0,
        lines: Hardware::Spectrum48.raster().1,
        interrupt_length: 32,
        marginal_interrupt: 0,
        paper_start: 14_336,
        first_contended: 14_335,
        border_step: CELL_TIME,
        screen_aliases: TOP_SLOT_ALIAS,
        inverted_ula_bits: 0,
        issue_2: false,
        usr_0: false,
    };

    pub const SPECTRUM_128K: Self = Self {
        hardware: Hardware::Spectrum128,
        roms: &[RomId::Editor128, RomId::Basic],
        contention: Contention::SPECTRUM_128K,
        ports: &port_map::SPECTRUM_128K,
        has_sound_chip: true,
        clock_hz: 3_546_900,
        line_length: Hardware::Spectrum128.raster().0,
        lines: Hardware::Spectrum128.raster().1,
        interrupt_length: 36,
        paper_start: 14_362,
        first_contended: 14_361,
        ..Self::SPECTRUM_48K
    };

    pub const SPECTRUM_16K: Self = Self { hardware: Hardware::Spectrum16, ..Self::SPECTRUM_48K };
    pub const PLUS_2: Self = Self {
        hardware: Hardware::Plus2,
        roms: &[RomId::EditorPlus2, RomId::Basic],
        ..Self::SPECTRUM_128K
    };

    pub const PLUS_2A: Self = Self {
        hardware: Hardware::Plus2A,
        roms: &[RomId::Plus3Editor, RomId::Plus3Syntax, RomId::Plus3Dos, RomId::Basic],
        contention: Contention::PLUS_3,
        ports: &port_map::PLUS_2A,
        interrupt_length: 32,
        paper_start: 14_365,
        ..Self::SPECTRUM_128K
    };
    pub const PLUS_3: Self =
        Self { hardware: Hardware::Plus3, ports: &port_map::PLUS_3, ..Self::PLUS_2A };

    /// The usual Russian copy of the 128K, which was built from ordinary logic chips.
    pub const PENTAGON: Self = Self {
        hardware: Hardware::Pentagon,
        contention: Contention::PENTAGON,
        ports: &port_map::PENTAGON,
        clock_hz: 3_500_000,
        line_length: Hardware::Pentagon.raster().0,
        lines: Hardware::Pentagon.raster().1,
        paper_start: 17_988,
        first_contended: 17_987,
        border_step: 1,
        ..Self::SPECTRUM_128K
    };

    pub const PENTAGON_512: Self = Self { hardware: Hardware::Pentagon512, ..Self::PENTAGON };
    pub const PENTAGON_1024: Self = Self {
        hardware: Hardware::Pentagon1024,
        contention: Contention::PENTAGON_1024,
        ports: &port_map::PENTAGON_1024,
        screen_aliases: TOP_SLOT_ALIAS | SECOND_SCREEN,
        ..Self::PENTAGON
    };

    /// Timex's Portuguese 48K, which has more screen modes. Its timings are Fuse's.
    pub const TC2048: Self = Self {
        hardware: Hardware::Tc2048,
        ports: &port_map::TC2048,
        paper_start: 14_321,
        first_contended: 14_320,
        screen_aliases: SECOND_SCREEN,
        inverted_ula_bits: scld::INVERTED_BITS,
        ..Self::SPECTRUM_48K
    };

    pub const ALL: [Self; 10] = [
        Self::SPECTRUM_16K,
        Self::SPECTRUM_48K,
        Self::SPECTRUM_128K,
        Self::PLUS_2,
        Self::PLUS_2A,
        Self::PLUS_3,
        Self::PENTAGON,
        Self::PENTAGON_512,
        Self::PENTAGON_1024,
        Self::TC2048,
    ];

    /// The model for a kind of hardware, or `None` if we cannot run that hardware.
    pub fn of(hardware: Hardware) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.hardware == hardware)
    }

    /// Returns the model with Issue 2 behaviour and late timings turned on as requested. Neither is
    /// ever turned off. Only a 16K or a 48K can be an Issue 2, and only a model with Sinclair's ULA
    /// can have late timings.
    pub const fn with_quirks(self, issue_2: bool, late_timings: bool) -> Self {
        let issue_2 = (self.issue_2 || issue_2)
            && matches!(self.hardware, Hardware::Spectrum16 | Hardware::Spectrum48);
        let model = Self { issue_2, ..self };
        let turns_late =
            late_timings && self.hardware.has_sinclair_ula() && !self.has_late_timings();
        if turns_late { model.with_late_timings() } else { model }
    }

    /// Returns the model set to start in USR 0 mode: in 48 BASIC, with paging unlocked. A model
    /// without 128 BASIC is returned unchanged.
    pub const fn in_usr_0_mode(self) -> Self {
        Self { usr_0: self.hardware.has_128_basic(), ..self }
    }

    /// Gives the model late timings. In such a machine the CPU catches the start of the interrupt one
    /// T-state sooner. Counted from that moment, the picture and the end of the interrupt both come
    /// one T-state later. The Butlers' timing tests use this to tell late machines from early ones.
    ///
    /// We infer that the extra T-state counts only after an opcode fetch. That fits all seven cases
    /// in those tests in which an instruction ends there.
    pub const fn with_late_timings(self) -> Self {
        Self {
            paper_start: self.paper_start + 1,
            first_contended: self.first_contended + 1,
            interrupt_length: self.interrupt_length + 1,
            marginal_interrupt: 1,
            ..self
        }
    }

    pub const fn has_late_timings(&self) -> bool {
        self.marginal_interrupt > 0
    }

    pub(super) fn layout_at_reset(&self) -> Layout {
        let (paging, plus_3) = if !self.hardware.has_paging() {
            (Paging::FIXED, Plus3Paging::default())
        } else if !self.usr_0 {
            (Paging::AT_RESET, Plus3Paging::default())
        } else if self.hardware.has_gate_array() {
            (Paging::AFTER_USR_0, Plus3Paging::FOR_BASIC)
        } else {
            (Paging::AFTER_USR_0, Plus3Paging::default())
        };
        Layout { paging, plus_3, ..Layout::with_clear_latches(self.hardware) }
    }

    /// A mask of the ULA's output bits (EAR and MIC) that feed back to its EAR input while no tape is
    /// playing.
    pub(super) fn ear_feedback(&self) -> u8 {
        if self.issue_2 {
            EAR_OUT | MIC_OUT
        } else if self.hardware.has_gate_array() || self.hardware == Hardware::Tc2048 {
            0
        } else {
            EAR_OUT
        }
    }

    /// Whether the CPU may use the quicker bus while memory is laid out as a 48K's. That bus knows only
    /// the usual screen, and the contention of Sinclair's ULA.
    pub(super) fn may_be_flat(&self) -> bool {
        !self.hardware.has_gate_array() && self.screen_aliases == TOP_SLOT_ALIAS
    }

    pub fn frame_length(&self) -> u32 {
        self.line_length * self.lines
    }

    pub fn frames_per_second(&self) -> f64 {
        f64::from(self.clock_hz) / f64::from(self.frame_length())
    }

    /// The time at which the first byte of the screen is on the data bus.
    pub fn first_fetch(&self) -> u32 {
        self.paper_start + 2
    }

    /// The T-states outside which the ULA neither fetches the paper nor delays the CPU.
    pub(super) fn paper_time(&self) -> Range<u32> {
        let last_line = (PAPER_LINES as u32 - 1) * self.line_length;
        self.first_contended.min(self.paper_start)
            ..self.first_fetch() + last_line + PAPER_WIDTH_TIME
    }

    pub(super) fn delays(&self) -> Delays {
        self.contention.delays_from(self.first_contended)
    }

    /// Finds the beam `elapsed` T-states after the start of the paper. Returns its line and the
    /// T-states along that line, or `None` if the beam is not on the paper.
    #[inline(always)]
    pub fn beam_on_paper(&self, elapsed: u32) -> Option<(usize, u32)> {
        let line = (elapsed / self.line_length) as usize;
        let along = elapsed % self.line_length;
        (line < PAPER_LINES && along < PAPER_WIDTH_TIME).then_some((line, along))
    }
}
