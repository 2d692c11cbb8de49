//! Everything on the circuit board but the CPU and its memory: the clock and the devices.
//!
//! The board takes each port access to the devices that the model's `PortMap` names.

use super::devices::ay::AyInterface;
use super::devices::kempston::Kempston;
use super::devices::paging::{self, Paging};
use super::devices::tape_lead::TapeLead;
use super::devices::ula::{BORDER_BITS, Ula};
use super::keys::Keys;
use super::memory::Memory;
use super::model::Model;
use super::outputs::Outputs;
use super::port_map::{Readable, Writable};
use super::video;

/// The byte that is read when nothing drives the data bus, because resistors pull its lines high.
pub const IDLE_BUS: u8 = 0xFF;

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub model: Model,
    /// The frames completed since power-on.
    pub frame: u64,
    /// The T-states since the frame began.
    pub now: u32,
    /// What to add to `now` to get the T-states since power-on.
    clock_offset: u64,
    pub nmi_pending: bool,
    pub keys: Keys,
    pub ula: Ula,
    pub tape: TapeLead,
    pub kempston: Kempston,
    pub ay: AyInterface,
}

impl Board {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            frame: 0,
            now: 0,
            clock_offset: 0,
            nmi_pending: false,
            keys: Keys::NONE,
            ula: Ula::default(),
            tape: TapeLead::default(),
            kempston: Kempston::default(),
            ay: AyInterface::default(),
        }
    }

    /// The T-states since power-on.
    pub fn clock(&self) -> u64 {
        self.clock_offset.wrapping_add(self.now.into())
    }

    /// Moves to another `time` in the frame, with no time passing for the clock or any device.
    pub fn restart_at(&mut self, time: u32) {
        self.clock_offset = self.clock().wrapping_sub(time.into());
        (self.now, self.tape.time, self.ay.time) = (time, time, time);
        self.ula.reads_last_frame = 0;
    }

    /// Brings the picture and every device up to date, and starts the next frame at `time`.
    pub fn end_frame(&mut self, time: u32, memory: &Memory, outputs: &mut Outputs) {
        self.catch_up_tape(memory, outputs);
        outputs.video.end_frame(memory, &self.model, &self.ula);
        self.ay.catch_up(self.now);
        self.restart_at(time);
        self.frame += 1;
        self.kempston.end_frame();
        self.ula.end_frame();
    }

    pub fn catch_up_tape(&mut self, memory: &Memory, outputs: &mut Outputs) {
        self.tape.deck.is_on_128k = !memory.is_in_48k_mode();
        self.tape.catch_up(self.now, &mut outputs.sound);
    }

    pub fn read_port(&mut self, port: u16, memory: &Memory, outputs: &mut Outputs) -> u8 {
        let devices = self.model.ports.readable.iter().filter(|(ports, _)| ports.contains(port));
        let mut answers = devices.filter_map(|&(_, device)| match device {
            Readable::Ula => {
                self.catch_up_tape(memory, outputs);
                let key_lines = self.keys.scan(port.to_be_bytes()[0]);
                Some(self.ula.read(key_lines, self.tape.deck.signal(), self.model.issue_2))
            }
            Readable::Kempston => Some(self.kempston.read(self.frame)),
            Readable::Ay => self.ay.chip.read().filter(|_| self.model.has_sound_chip),
            Readable::FloatingBus => video::floating_bus(memory, &self.model, self.now),
        });
        answers.next().unwrap_or(IDLE_BUS)
    }

    pub fn write_port(&mut self, port: u16, value: u8, memory: &mut Memory, outputs: &mut Outputs) {
        if paging::INTENDED_PORTS.contains(port) {
            outputs.banks_asked_for |= 1 << Paging(value).top_bank();
        }
        let devices = self.model.ports.writable.iter().filter(|(ports, _)| ports.contains(port));
        for &(_, device) in devices {
            match device {
                Writable::Ula => {
                    if value & BORDER_BITS != self.ula.border() {
                        outputs.video.paint_border_until(self.ula.border(), &self.model, self.now);
                    }
                    self.ula.write(value, self.now, &mut outputs.sound);
                }
                Writable::AySelect | Writable::AyData if !self.model.has_sound_chip => {}
                Writable::AySelect => self.ay.chip.selected = value,
                Writable::AyData => {
                    let write = self.ay.write(value, self.now, self.model.frame_length());
                    outputs.sound.chip_writes.push(write);
                }
                Writable::PagingLatch => self.page(Paging(value), memory, outputs),
            }
        }
    }

    /// Loads the paging latch, unless it is locked.
    pub fn page(&self, new: Paging, memory: &mut Memory, outputs: &mut Outputs) {
        let old = memory.paging();
        if old.is_locked() || new == old {
            return;
        }
        if new.screen_bank() != old.screen_bank() {
            outputs.video.fetch_until(memory, &self.model, self.now);
        }
        memory.set_paging(new);
    }
}
