//! Everything on the board but the CPU, and the bus through which the CPU sees it.

use super::IDLE_BUS;
use super::joystick::Joystick;
use super::keys::Keys;
use super::memory::{CONTENDED, Memory, Rom};
use super::model::Model;
use super::screen::SCREEN;
use super::video::{self, Video};
use crate::audio::Step;
use crate::cpu::{Bus, Pages, Pass};
use crate::tape::Deck;

/// The ULA answers any port with this address line low.
const ULA_SELECT: u16 = 0x0001;
/// A Kempston interface answers any port with these address lines low.
const KEMPSTON_SELECT: u16 = 0x00E0;

pub const BORDER_BITS: u8 = 0x07;
const MIC_OUT: u8 = 0x08;
const EAR_OUT: u8 = 0x10;
const EAR_IN: u8 = 0x40;
const UNUSED_IN: u8 = 0xA0;

/// EAR and MIC share one pin of the ULA, where MIC makes a tenth of EAR's swing.
const EAR_LOUDNESS: f32 = 0.45;
const MIC_LOUDNESS: f32 = 0.045;
const TAPE_LOUDNESS: f32 = 0.15;

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub model: Model,
    pub memory: Memory,
    pub keys: Keys,
    pub joystick: Joystick,
    pub deck: Deck,
    pub frame: u64,
    /// T-states since the frame began.
    pub now: u32,
    /// How far into the frame the deck has played.
    tape_time: u32,
    /// The last byte written to the ULA.
    pub ula_output: u8,
    pub flash_counter: u8,
    ula_reads: u32,
    pub ula_reads_last_frame: u32,
    /// Only ever set on a copy of the machine, to see whether the program notices.
    pub ear_inverted: bool,
    pub nmi_pending: bool,
}

/// What a running machine puts out.
#[derive(Default)]
pub struct Outputs {
    pub video: Video,
    /// The caller takes these after each frame.
    pub sound: Vec<Step>,
}

impl Board {
    pub fn new(model: Model, rom: &Rom) -> Self {
        Self {
            model,
            memory: Memory::new(rom),
            keys: Keys::NONE,
            joystick: Joystick::default(),
            deck: Deck::default(),
            frame: 0,
            now: 0,
            tape_time: 0,
            ula_output: 0,
            flash_counter: 0,
            ula_reads: 0,
            ula_reads_last_frame: 0,
            ear_inverted: false,
            nmi_pending: false,
        }
    }

    /// Moves to another moment of the coming frame.
    pub fn restart_at(&mut self, time: u32) {
        (self.now, self.tape_time, self.ula_reads_last_frame) = (time, time, 0);
    }
}

/// The board joined to its outputs, for as long as the CPU runs. `TIMED` says whether the ULA may
/// be using memory meanwhile, and `LOADING` whether a loader may be waiting on the tape.
pub struct Wiring<'a, const TIMED: bool, const LOADING: bool = false> {
    board: &'a mut Board,
    outputs: &'a mut Outputs,
}

impl<'a> Wiring<'a, true> {
    pub fn timed(board: &'a mut Board, outputs: &'a mut Outputs) -> Self {
        Self { board, outputs }
    }
}

impl<'a> Wiring<'a, false> {
    pub fn untimed(board: &'a mut Board, outputs: &'a mut Outputs) -> Self {
        Self { board, outputs }
    }
}

impl<'a> Wiring<'a, true, true> {
    pub fn loading(board: &'a mut Board, outputs: &'a mut Outputs) -> Self {
        Self { board, outputs }
    }
}

impl<const TIMED: bool, const LOADING: bool> Wiring<'_, TIMED, LOADING> {
    pub fn end_frame(&mut self) {
        self.catch_up_tape();
        let board = &mut *self.board;
        let border = board.ula_output & BORDER_BITS;
        self.outputs.video.end_frame(&board.memory, &board.model, border, board.flash_counter);
        board.flash_counter = board.flash_counter.wrapping_add(1);
        board.now -= board.model.frame_length();
        board.tape_time = board.now;
        board.frame += 1;
        board.joystick.end_frame();
        board.ula_reads_last_frame = std::mem::take(&mut board.ula_reads);
    }

    pub fn catch_up_tape(&mut self) {
        let start = std::mem::replace(&mut self.board.tape_time, self.board.now);
        self.board.deck.advance(self.board.now - start, |offset, high| {
            let height = if high { TAPE_LOUDNESS } else { -TAPE_LOUDNESS };
            self.outputs.sound.push(Step { time: start + offset, height });
        });
    }

    fn read_ula(&mut self, port: u16) -> u8 {
        self.catch_up_tape();
        let board = &mut *self.board;
        board.ula_reads += 1;
        // With no tape signal, the ULA reads back its own output.
        let fed_back = if board.model.issue_2 { EAR_OUT | MIC_OUT } else { EAR_OUT };
        let ear = board.deck.signal().unwrap_or(board.ula_output & fed_back != 0);
        let ear = if ear != board.ear_inverted { EAR_IN } else { 0 };
        UNUSED_IN | ear | board.keys.scan(port.to_be_bytes()[0])
    }

    fn write_ula(&mut self, value: u8) {
        let board = &mut *self.board;
        let old = std::mem::replace(&mut board.ula_output, value);
        if (old ^ value) & BORDER_BITS != 0 {
            self.outputs.video.paint_border_until(old & BORDER_BITS, &board.model, board.now);
        }
        if (old ^ value) & (EAR_OUT | MIC_OUT) != 0 {
            let height = speaker_level(value) - speaker_level(old);
            self.outputs.sound.push(Step { time: board.now, height });
        }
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

fn speaker_level(ula_output: u8) -> f32 {
    let level = |bit: u8, loudness: f32| if ula_output & bit != 0 { loudness } else { 0.0 };
    level(EAR_OUT, EAR_LOUDNESS) + level(MIC_OUT, MIC_LOUDNESS)
}

impl<const TIMED: bool, const LOADING: bool> Bus for Wiring<'_, TIMED, LOADING> {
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
        self.board.memory.byte(address)
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8) {
        self.board.memory.set_byte(address, value);
    }

    #[inline(always)]
    fn timed(&self) -> &Pages {
        if TIMED { &const { Pages::of(CONTENDED) } } else { &Pages::NONE }
    }

    #[inline(always)]
    fn hold(&mut self, address: u16, t_states: u32) {
        if CONTENDED.contains(&address) {
            self.wait_for_ula();
        }
        self.advance(t_states);
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.hold(address, 3);
        let board = &mut *self.board;
        if SCREEN.contains(&address) {
            self.outputs.video.before_write(address, &board.memory, &board.model, board.now);
        }
        board.memory.set_byte(address, value);
    }

    fn input(&mut self, port: u16) -> u8 {
        self.hold(port, 1);
        self.wait_for_port(port);
        let value = if port & ULA_SELECT == 0 {
            self.read_ula(port)
        } else if port & KEMPSTON_SELECT == 0 {
            self.board.joystick.read(self.board.frame)
        } else {
            video::floating_bus(&self.board.memory, &self.board.model, self.board.now)
                .unwrap_or(IDLE_BUS)
        };
        self.advance(1);
        value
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
        if port & ULA_SELECT == 0 {
            self.write_ula(value);
        }
        self.wait_for_port(port);
        self.advance(1);
    }
}
