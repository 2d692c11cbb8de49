//! Who answers which port: the ULA, the joystick, the sound chip and the 128K's paging.

use super::IDLE_BUS;
use super::board::BORDER_BITS;
use super::memory::Paging;
use super::video;
use super::wiring::Wiring;
use crate::audio::{ChipWrite, Step};

/// The ULA answers any port with this address line low.
pub const ULA_SELECT: u16 = 0x0001;
/// So does a Kempston interface with these, and the paging latch with these.
const KEMPSTON_SELECT: u16 = 0x00E0;
const PAGING_SELECT: u16 = 0x8002;
/// A program that means to page uses 0x7FFD, or at least its low byte. Other addresses reach the
/// latch by accident.
const MEANT_PAGING_LINES: u16 = 0x80FF;
const MEANT_PAGING: u16 = 0x00FD;
/// The address lines that the sound chip looks at, and what they are for its two ports.
const CHIP_LINES: u16 = 0xC002;
const CHIP_CONTROL: u16 = 0xC000;
const CHIP_DATA: u16 = 0x8000;

const MIC_OUT: u8 = 0x08;
const EAR_OUT: u8 = 0x10;
const EAR_IN: u8 = 0x40;
const UNUSED_IN: u8 = 0xA0;

/// EAR and MIC share one pin of the ULA, where MIC makes a tenth of EAR's swing.
const EAR_LOUDNESS: f32 = 0.45;
const MIC_LOUDNESS: f32 = 0.045;
const TAPE_LOUDNESS: f32 = 0.15;

impl<const TIMED: bool, const PAGED: bool, const LOADING: bool> Wiring<'_, TIMED, PAGED, LOADING> {
    pub(super) fn read_port(&mut self, port: u16) -> u8 {
        let value = if port & ULA_SELECT == 0 {
            self.read_ula(port)
        } else if port & KEMPSTON_SELECT == 0 {
            self.board.joystick.read(self.board.frame)
        } else {
            let board = &*self.board;
            let is_for_chip = board.model.has_sound_chip && port & CHIP_LINES == CHIP_CONTROL;
            let answer = board.chip.read().filter(|_| is_for_chip);
            answer
                .or_else(|| video::floating_bus(self.memory, &board.model, board.now))
                .unwrap_or(IDLE_BUS)
        };
        // The latch does not look at whether it is a write. Players of recordings leave that out.
        if port & PAGING_SELECT == 0
            && !self.memory.paging().is_locked()
            && self.outputs.answers.is_none()
        {
            self.paging_by_read = Some(Paging(value));
            self.must_pause = true;
        }
        self.outputs.tap_port_read(value)
    }

    pub(super) fn write_port(&mut self, port: u16, value: u8) {
        if port & ULA_SELECT == 0 {
            self.write_ula(value);
        }
        if port & MEANT_PAGING_LINES == MEANT_PAGING {
            self.outputs.banks_asked_for |= 1 << Paging(value).top_bank();
        }
        match port & CHIP_LINES {
            _ if port & PAGING_SELECT == 0 => self.page(Paging(value)),
            CHIP_CONTROL if self.board.model.has_sound_chip => self.board.chip.selected = value,
            CHIP_DATA if self.board.model.has_sound_chip => self.write_chip(value),
            _ => {}
        }
    }

    fn page(&mut self, new: Paging) {
        let old = self.memory.paging();
        if old.is_locked() || new == old {
            return;
        }
        if new.screen_bank() != old.screen_bank() {
            self.outputs.video.fetch_until(self.memory, &self.board.model, self.board.now);
        }
        self.memory.set_paging(new);
        self.must_pause = true;
    }

    fn write_chip(&mut self, value: u8) {
        let (register, board) = (self.board.chip.selected, &mut *self.board);
        (board.chip, board.chip_time) = (board.chip_now(), board.now);
        board.chip.write(register, value);
        let time = board.now.min(board.model.frame_length());
        self.outputs.sound.chip_writes.push(ChipWrite { time, register, value });
    }

    pub fn catch_up_tape(&mut self) {
        let start = std::mem::replace(&mut self.board.tape_time, self.board.now);
        self.board.deck.is_on_128k = !self.memory.paging().is_locked();
        self.board.deck.advance(self.board.now - start, |offset, high| {
            let height = if high { TAPE_LOUDNESS } else { -TAPE_LOUDNESS };
            self.outputs.sound.steps.push(Step { time: start + offset, height });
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
            self.outputs.sound.steps.push(Step { time: board.now, height });
        }
    }
}

/// A read pages only once its instruction is over, since the rest of an INI may be on a bus that
/// takes memory to be flat.
impl<const TIMED: bool, const PAGED: bool, const LOADING: bool> Drop
    for Wiring<'_, TIMED, PAGED, LOADING>
{
    fn drop(&mut self) {
        if let Some(paging) = self.paging_by_read {
            self.page(paging);
            self.memory.was_poked |= self.outputs.port_reads.is_some();
        }
    }
}

fn speaker_level(ula_output: u8) -> f32 {
    let level = |bit: u8, loudness: f32| if ula_output & bit != 0 { loudness } else { 0.0 };
    level(EAR_OUT, EAR_LOUDNESS) + level(MIC_OUT, MIC_LOUDNESS)
}
