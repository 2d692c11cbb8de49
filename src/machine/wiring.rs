//! The bus through which the CPU sees the rest, and the ULA's delays on it.

use super::board::Board;
use super::memory::{CONTENDED, Memory, Paging};
use super::outputs::Outputs;
use super::ports::ULA_SELECT;
use super::screen::SCREEN;
use crate::cpu::{Bus, Pages, Pass};

/// The address line that tells the top slot from the first screen's.
pub const TOP_HALF: u16 = 0x8000;

pub const CONTENDED_PAGES: Pages = Pages::NONE.with(CONTENDED.start, CONTENDED.end - 1);

pub const fn with_contended_top(pages: Pages) -> Pages {
    pages.with(TOP_HALF + CONTENDED.start, u16::MAX)
}

/// The parts joined, for as long as the CPU runs. The plain `Wiring` is right at any time. The others
/// are quicker: without `TIMED` the ULA must be leaving memory alone, without `PAGED` memory must be
/// flat, and `LOADING` skips the loops in which a loader waits.
pub struct Wiring<
    'a,
    const TIMED: bool = true,
    const PAGED: bool = true,
    const LOADING: bool = false,
> {
    pub(super) board: &'a mut Board,
    pub(super) memory: &'a mut Memory,
    pub(super) outputs: &'a mut Outputs,
    pub(super) must_pause: bool,
    pub(super) paging_by_read: Option<Paging>,
}

impl<'a, const TIMED: bool, const PAGED: bool, const LOADING: bool>
    Wiring<'a, TIMED, PAGED, LOADING>
{
    pub fn new(board: &'a mut Board, memory: &'a mut Memory, outputs: &'a mut Outputs) -> Self {
        Self { board, memory, outputs, must_pause: false, paging_by_read: None }
    }

    /// The next one starts at `time`.
    pub fn end_frame(&mut self, time: u32) {
        self.catch_up_tape();
        let board = &mut *self.board;
        self.outputs.video.end_frame(self.memory, board);
        board.flash_counter = board.flash_counter.wrapping_add(1);
        board.chip = board.chip_now();
        board.restart_at(time);
        board.frame += 1;
        board.joystick.end_frame();
        board.ula_reads_last_frame = std::mem::take(&mut board.ula_reads);
    }

    fn wait_for_ula(&mut self) {
        self.board.now += self.board.model.contention(self.board.now);
    }

    /// The middle of a port cycle. The ULA guards its own port once, but it cannot tell any
    /// other port from a memory address, and so may hold up each T-state.
    fn wait_for_port(&mut self, port: u16) {
        if port & ULA_SELECT == 0 {
            self.wait_for_ula();
            self.advance(2);
        } else {
            self.hold(port, 1);
            self.hold(port, 1);
            self.hold(port, 0);
        }
    }
}

impl<const TIMED: bool, const PAGED: bool, const LOADING: bool> Bus
    for Wiring<'_, TIMED, PAGED, LOADING>
{
    const HAS_TIMED_PAGES: bool = TIMED;
    const SKIPS_LOOPS: bool = LOADING;

    #[inline(always)]
    fn now(&self) -> u32 {
        self.board.now
    }

    #[inline(always)]
    fn advance(&mut self, t_states: u32) {
        self.board.now += t_states;
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        if PAGED { self.memory.byte(address) } else { self.memory.flat_byte(address) }
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8) {
        if PAGED {
            self.memory.store(address, value)
        } else {
            self.memory.store_flat(address, value)
        }
    }

    #[inline(always)]
    fn timed(&self) -> &Pages {
        match TIMED {
            false => &Pages::NONE,
            true if PAGED && self.memory.top_is_contended() => {
                &const { with_contended_top(CONTENDED_PAGES) }
            }
            true => &CONTENDED_PAGES,
        }
    }

    #[inline(always)]
    fn must_pause(&self) -> bool {
        self.must_pause
    }

    #[inline(always)]
    fn hold(&mut self, address: u16, t_states: u32) {
        let is_alike = PAGED && self.memory.top_is_contended();
        if CONTENDED.contains(&if is_alike { address & !TOP_HALF } else { address }) {
            self.wait_for_ula();
        }
        self.advance(t_states);
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.hold(address, 3);
        // Either screen may be in the top slot. Catching up too soon does no harm.
        let on_screen = if PAGED { address & !TOP_HALF } else { address };
        if SCREEN.contains(&on_screen) {
            self.outputs.video.before_write(
                on_screen,
                self.memory,
                &self.board.model,
                self.board.now,
            );
        }
        self.store(address, value);
    }

    fn input(&mut self, port: u16) -> u8 {
        self.hold(port, 1);
        self.wait_for_port(port);
        let value = self.read_port(port);
        self.advance(1);
        value
    }

    fn note_refresh_skew(&mut self, change: u8) {
        self.outputs.refresh_skew = self.outputs.refresh_skew.wrapping_add(change);
    }

    fn repeat_input(&mut self, pass: Pass, most: u32, until: u32) -> u32 {
        if pass.port & ULA_SELECT != 0 {
            return 0;
        }
        // The last read brought the tape up to date, and the keys change only between frames.
        let next_edge = self.board.deck.steady_for().saturating_add(self.board.tape_time.into());
        let mut passes = 0;
        while passes < most {
            let start = self.board.now;
            self.advance(pass.lead);
            self.hold(pass.port, 1);
            self.wait_for_port(pass.port);
            let is_steady = u64::from(self.board.now) < next_edge;
            self.advance(1 + pass.rest);
            if !is_steady || self.board.now > until {
                self.board.now = start;
                break;
            }
            passes += 1;
        }
        self.board.ula_reads += passes;
        passes
    }

    fn output(&mut self, port: u16, value: u8) {
        self.hold(port, 1);
        self.write_port(port, value);
        self.wait_for_port(port);
        self.advance(1);
    }
}
