//! Everything on the circuit board but the CPU and its memory: the clock and the devices.
//!
//! The board takes each port access to the devices that the model's `PortMap` names.

use super::add_ons::{AddOnChoice, AddOns};
use super::devices::ay::{self, AyInterface};
use super::devices::disk_unit::DiskUnit;
use super::devices::gate_array::ContendedBus;
use super::devices::kempston::Kempston;
use super::devices::mouse;
use super::devices::paging::Paging;
use super::devices::pentagon_paging::PentagonPaging;
use super::devices::scld::Scld;
use super::devices::tape_lead::TapeLead;
use super::devices::turbo_sound::{self, TurboSound};
use super::devices::ula::{self, BORDER_BITS, Ula};
use super::hardware::RomId;
use super::keys::Keys;
use super::layout::Layout;
use super::memory::Memory;
use super::model::Model;
use super::outputs::Outputs;
use super::paper::Paper;
use super::port_map::{Readable, Writable};
use super::video;
use crate::audio::Ay;

/// The byte that is read when nothing drives the data bus, because resistors pull its lines high.
pub const IDLE_BUS: u8 = 0xFF;

/// The clock and the devices of a machine.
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
    pub contended_bus: ContendedBus,
    pub disks: DiskUnit,
    pub add_on_choice: AddOnChoice,
    pub add_ons: AddOns,
    pub paper: Paper,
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
            contended_bus: ContendedBus::default(),
            disks: DiskUnit::default(),
            add_on_choice: AddOnChoice::default(),
            add_ons: AddOns::default(),
            paper: Paper::default(),
        }
    }

    /// The T-states since power-on.
    pub fn clock(&self) -> u64 {
        self.clock_offset.wrapping_add(self.now.into())
    }

    /// Sets the T-state within the frame to `time`. The count of T-states since power-on is
    /// unchanged, and no time passes for any device.
    pub fn restart_at(&mut self, time: u32) {
        self.clock_offset = self.clock().wrapping_sub(time.into());
        self.disks.restart_at(self.now, time);
        self.now = time;
        self.tape.time = time;
        self.ay.time = time;
        if let Some(turbo_sound) = &mut self.add_ons.turbo_sound {
            turbo_sound.second.time = time;
        }
        self.ula.reads_last_frame = 0;
    }

    /// Brings the picture and every device up to date, and starts the next frame at `time`.
    pub fn end_frame(&mut self, time: u32, memory: &Memory, outputs: &mut Outputs) {
        self.catch_up_tape(memory, outputs);
        outputs.video.end_frame(&self.view(memory));
        self.ay.catch_up(self.now);
        if let Some(turbo_sound) = &mut self.add_ons.turbo_sound {
            turbo_sound.second.catch_up(self.now);
        }
        if self.model.hardware.has_gate_array() {
            self.contended_bus.end_frame(video::last_fetch(memory, &self.model, self.now));
        }
        self.disks.end_frame(self.now, self.model.clock_hz);
        self.restart_at(time);
        self.frame += 1;
        self.kempston.end_frame();
        self.ula.end_frame();
    }

    pub fn catch_up_tape(&mut self, memory: &Memory, outputs: &mut Outputs) {
        self.tape.deck.is_on_128k = !memory.is_in_48k_mode();
        self.tape.catch_up(self.now, &mut outputs.sound);
    }

    /// Borrows everything that the picture is made from.
    pub fn view<'a>(&'a self, memory: &'a Memory) -> video::PictureSource<'a> {
        video::PictureSource {
            memory,
            model: &self.model,
            ula: &self.ula,
            ula_plus: self.add_ons.ula_plus.as_ref(),
        }
    }

    /// Whether the machine has an AY, either built in or as an add-on.
    pub fn has_ay(&self) -> bool {
        self.model.has_sound_chip || self.add_ons.has_melodik || self.add_ons.turbo_sound.is_some()
    }

    pub fn shows_snow(&self) -> bool {
        self.add_on_choice.snow && self.model.hardware.has_sinclair_ula()
    }

    /// Loaders and beeper tunes use the ULA's port a thousand times a frame, so that port is served
    /// with no search of the port map. `write_port` does the same.
    pub fn read_port(&mut self, port: u16, memory: &Memory, outputs: &mut Outputs) -> u8 {
        if ula::OWN_PORTS.contains(port) {
            self.read_ula(port, memory, outputs)
        } else {
            self.read_by_port_map(port, memory, outputs)
        }
    }

    #[inline]
    fn read_ula(&mut self, port: u16, memory: &Memory, outputs: &mut Outputs) -> u8 {
        self.catch_up_tape(memory, outputs);
        let key_lines = self.keys.scan(port.to_be_bytes()[0]);
        self.ula.read(key_lines, self.tape.deck.signal(), self.model.ear_feedback())
            ^ self.model.inverted_ula_bits
    }

    #[inline(never)]
    fn read_by_port_map(&mut self, port: u16, memory: &Memory, outputs: &mut Outputs) -> u8 {
        let devices = self.model.ports.readable.iter().filter(|(ports, _)| ports.contains(port));
        let mut answers = devices.filter_map(|&(_, device)| match device {
            Readable::Ula => Some(self.read_ula(port, memory, outputs)),
            Readable::Kempston => Some(self.kempston.read(self.frame)),
            Readable::Ay => self.chosen_ay()?.0.chip.read(),
            Readable::FloatingBus => video::floating_bus(memory, &self.model, self.now),
            Readable::GateArrayBus if memory.is_in_48k_mode() => None,
            Readable::GateArrayBus => {
                Some(self.contended_bus.read(video::last_fetch(memory, &self.model, self.now)))
            }
            Readable::DiskStatus => {
                self.use_disks(|unit, now| Some(unit.upd765.main_status(unit.drives.fitted(), now)))
            }
            Readable::DiskData => {
                self.use_disks(|unit, now| unit.upd765.read_data(unit.drives.fitted(), now))
            }
            Readable::Beta if memory.rom_at(0) != Some(RomId::TrDos) => None,
            Readable::Beta => {
                self.use_disks(|unit, now| Some(unit.beta.read(port, unit.drives.fitted(), now)))
            }
            Readable::UlaPlus => self.add_ons.ula_plus.as_ref()?.read(),
            Readable::Mouse => {
                if self.add_on_choice.on_demand && port == mouse::X_PORT {
                    self.add_ons.mouse.get_or_insert_default();
                }
                Some(self.add_ons.mouse?.read(port))
            }
            Readable::Printer => {
                let clock = self.clock();
                self.add_ons.printer.read(
                    port,
                    clock,
                    self.add_on_choice.on_demand,
                    &mut self.paper,
                )
            }
            Readable::Scld => Some(memory.layout().scld.0),
        });
        answers.next().unwrap_or(IDLE_BUS)
    }

    /// The time until which a port that has just been read will give the same byte. Keys and the
    /// joystick never change while the CPU is running.
    pub fn steady_until(&self, port: u16, memory: &Memory) -> u32 {
        match self.first_reader(port, memory) {
            Some(Readable::Ula) => self.tape.next_edge().try_into().unwrap_or(u32::MAX),
            Some(Readable::Kempston) => u32::MAX,
            _ => 0,
        }
    }

    /// The first device that is asked when `port` is read.
    pub fn first_reader(&self, port: u16, memory: &Memory) -> Option<Readable> {
        let is_there = |device| device != Readable::Beta || memory.rom_at(0) == Some(RomId::TrDos);
        let mut devices = self.model.ports.readable.iter();
        let found = devices.find(|&&(ports, device)| ports.contains(port) && is_there(device));
        found.map(|&(_, device)| device)
    }

    /// Returns whether the write has changed the layout of memory.
    pub fn write_port(
        &mut self,
        port: u16,
        value: u8,
        memory: &mut Memory,
        outputs: &mut Outputs,
    ) -> bool {
        if ula::OWN_PORTS.contains(port) {
            self.write_ula(value, memory, outputs);
            return false;
        }
        let layout = memory.layout();
        self.write_by_port_map(port, value, memory, outputs);
        memory.layout() != layout
    }

    #[inline]
    fn write_ula(&mut self, value: u8, memory: &Memory, outputs: &mut Outputs) {
        if value & BORDER_BITS != self.ula.border() {
            outputs.video.paint_border_until(self.view(memory).border(), &self.model, self.now);
        }
        self.ula.write(value, self.now, &mut outputs.sound);
    }

    #[inline(never)]
    fn write_by_port_map(
        &mut self,
        port: u16,
        value: u8,
        memory: &mut Memory,
        outputs: &mut Outputs,
    ) {
        outputs.requests.note_write(port, value);
        let devices = self.model.ports.writable.iter().filter(|(ports, _)| ports.contains(port));
        for &(_, device) in devices {
            match device {
                Writable::Ula => self.write_ula(value, memory, outputs),
                Writable::AySelect | Writable::AyData if !self.has_ay() => {
                    self.plug_in_melodik_if_played(port, value, outputs)
                }
                Writable::AySelect => self.select_ay(value, outputs),
                Writable::AyData => {
                    let now = self.now;
                    let frame_length = self.model.frame_length();
                    if let Some((ay, number)) = self.chosen_ay() {
                        outputs.sound.chips[number].writes.push(ay.write(value, now, frame_length));
                    }
                }
                Writable::PagingLatch => self.page(Paging(value), memory, outputs),
                Writable::Plus3Latch => {
                    let plus_3 = memory.layout().plus_3.written(value, memory.is_in_48k_mode());
                    memory.set_layout(Layout { plus_3, ..memory.layout() });
                    self.disks.set_motor(plus_3.motor_is_on());
                }
                Writable::DiskData => self.use_disks(|unit, now| {
                    unit.upd765.write_data(value, unit.drives.fitted(), now)
                }),
                Writable::Beta if memory.rom_at(0) != Some(RomId::TrDos) => {}
                Writable::Beta => self
                    .use_disks(|unit, now| unit.beta.write(port, value, unit.drives.fitted(), now)),
                Writable::UlaPlusSelect => {
                    if self.add_on_choice.on_demand {
                        self.add_ons.ula_plus.get_or_insert_default();
                    }
                    if let Some(ula_plus) = &mut self.add_ons.ula_plus {
                        ula_plus.selected = value;
                    }
                }
                Writable::UlaPlusData => {
                    outputs.video.colour_until(&self.view(memory), self.now);
                    if let Some(ula_plus) = &mut self.add_ons.ula_plus {
                        ula_plus.write(value);
                    }
                }
                Writable::Printer if memory.rom_at(0) == Some(RomId::TrDos) => {}
                Writable::Printer => {
                    let clock = self.clock();
                    self.add_ons.printer.write(port, value, clock, &mut self.paper)
                }
                Writable::Scld => self.change_screen(
                    Layout { scld: Scld(value), ..memory.layout() },
                    memory,
                    outputs,
                ),
                Writable::PentagonLatch if memory.is_in_48k_mode() => {}
                Writable::PentagonLatch => {
                    let pentagon = PentagonPaging::Of1024(value);
                    self.change_screen(Layout { pentagon, ..memory.layout() }, memory, outputs)
                }
            }
        }
    }

    /// Writes `new` to the 128K's paging latch and pages memory to match, unless the latch is locked.
    pub fn page(&self, new: Paging, memory: &mut Memory, outputs: &mut Outputs) {
        let old = memory.paging();
        if memory.is_in_48k_mode() || new == old {
            return;
        }
        if new.screen_bank() != old.screen_bank() {
            outputs.video.fetch_until(memory, &self.model, self.now);
        }
        memory.set_layout(Layout { paging: new, ..memory.layout() });
    }

    /// Sets a layout that may have another screen mode, once the picture has been drawn up to the beam.
    pub fn change_screen(&self, layout: Layout, memory: &mut Memory, outputs: &mut Outputs) {
        outputs.video.colour_until(&self.view(memory), self.now);
        memory.set_layout(layout);
    }

    /// The AY chip that the sound ports currently address, and its index: 0 for the first chip, and 1
    /// for TurboSound's second. `None` if the machine has no AY.
    fn chosen_ay(&mut self) -> Option<(&mut AyInterface, usize)> {
        let has_ay = self.has_ay();
        match &mut self.add_ons.turbo_sound {
            Some(TurboSound { second, is_second_chosen: true }) => Some((second, 1)),
            _ => has_ay.then_some((&mut self.ay, 0)),
        }
    }

    /// Follows a write to the AY's ports on a machine that has no AY. If add-ons come on demand, a
    /// Melodik is plugged in once the program turns up a channel's volume. Until then reads find no
    /// chip, so a program that only probes for one does not take the machine for a 128K.
    fn plug_in_melodik_if_played(&mut self, port: u16, value: u8, outputs: &mut Outputs) {
        if !self.add_on_choice.on_demand {
            return;
        }
        match port {
            ay::SELECT_PORT => self.ay.chip.selected = value,
            ay::DATA_PORT => {
                let before = self.ay.chip_at(self.now);
                let write = self.ay.write(value, self.now, self.model.frame_length());
                if Ay::is_volume_above_zero(write.register, value) {
                    self.add_ons.has_melodik = true;
                    outputs.sound.chips[0].start = Some(before);
                    outputs.sound.chips[0].writes.push(write);
                }
            }
            // Any other port reaches the AY by accident.
            _ => {}
        }
    }

    fn select_ay(&mut self, value: u8, outputs: &mut Outputs) {
        let is_asked_for = value == turbo_sound::SECOND_CHIP;
        if is_asked_for && self.add_on_choice.on_demand && self.add_ons.turbo_sound.is_none() {
            let second = self.add_ons.turbo_sound.insert(TurboSound::default()).second;
            outputs.sound.chips[1].start = Some(second.chip);
        }
        if !self.add_ons.turbo_sound.as_mut().is_some_and(|turbo_sound| turbo_sound.choose(value))
            && let Some((ay, _)) = self.chosen_ay()
        {
            ay.chip.selected = value;
        }
    }

    /// Calls `act` with the disk unit and the time in that unit's ticks, and notes any use of the
    /// drive.
    fn use_disks<T>(&mut self, act: impl FnOnce(&mut DiskUnit, u64) -> T) -> T {
        let now = self.disks.ticks(self.now, self.model.clock_hz);
        let result = act(&mut self.disks, now);
        self.disks.note_use();
        result
    }
}
