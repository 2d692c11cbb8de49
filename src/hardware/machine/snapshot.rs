//! A snapshot: the state of a machine at one moment, in no particular file format.
//!
//! Every snapshot format is read into this one value, and written from it. It can also describe
//! machines that we cannot run, so that `spectris info` can still describe their files.

use std::sync::Arc;

use super::add_ons::AddOns;
use super::board::Board;
use super::devices::disk_unit::DiskUnit;
use super::devices::paging::Paging;
use super::devices::pentagon_paging::PentagonPaging;
use super::devices::plus_3_paging::Plus3Paging;
use super::devices::scld::Scld;
use super::devices::ula::BORDER_BITS;
use super::hardware::{BANKS_48K, Hardware, MOST_BANKS, RomId};
use super::layout::Layout;
use super::memory::{BANK_LENGTH, Memory, Rom, Roms};
use super::model::Model;
use super::paper::Paper;
use super::picture::Picture;
use super::video::Video;
use crate::audio::{Ay, Envelope};
use crate::cpu::{Cpu, CpuLatches, Registers};
use crate::tape::Deck;

pub type Bank = Box<[u8; BANK_LENGTH]>;

/// The AY's registers, as snapshot files store them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundChip {
    pub selected: u8,
    pub registers: [u8; 16],
    /// Whether a 48K has the chip in a Fuller Box, an add-on that does not use the 128K's ports.
    pub in_fuller_box: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub hardware: Hardware,
    pub registers: Registers,
    pub latches: CpuLatches,
    pub nmi_pending: bool,
    pub banks: [Option<Bank>; MOST_BANKS],
    /// The last byte written to the ULA, with the border in its low bits.
    pub ula_output: u8,
    /// The last bytes written to the 128K's paging port, and to the second one of a +3 or a Pentagon 1024.
    pub paging: u8,
    pub second_paging: u8,
    /// The screen mode of a Timex.
    pub scld: Scld,
    pub sound_chip: Option<SoundChip>,
    pub envelope: Envelope,
    /// The T-states since the interrupt.
    pub time: u32,
    /// The frame count that drives FLASH.
    pub flash_counter: u8,
    pub issue_2: bool,
    pub late_timings: bool,
    pub deck: Option<Deck>,
    /// The state of the disk drives and their controller. If this is `None`, restoring the snapshot
    /// leaves the current disks in the drives.
    pub disks: Option<DiskUnit>,
    pub tr_dos_is_paged: bool,
    pub cartridge: Option<Arc<Rom>>,
    pub add_ons: AddOns,
    /// What has been printed. If this is empty, restoring the snapshot leaves the present paper alone.
    pub paper: Paper,
    /// Whether the file specified joystick types. That does not change how the snapshot runs in
    /// spectris. It is recorded so that a conversion can warn that the types are lost.
    pub names_joysticks: bool,
}

impl Snapshot {
    /// Makes a snapshot that has no memory yet. Its time is set to one scan line before an interrupt,
    /// because most formats do not store the time, and their files were saved just as an interrupt
    /// was due.
    pub fn new(hardware: Hardware, registers: Registers) -> Self {
        Self {
            hardware,
            registers,
            latches: CpuLatches::default(),
            nmi_pending: false,
            banks: [const { None }; _],
            ula_output: 0,
            paging: 0,
            second_paging: 0,
            scld: Scld::default(),
            sound_chip: None,
            envelope: Envelope::default(),
            time: hardware.frame_length() - Model::SPECTRUM_48K.line_length,
            flash_counter: 0,
            issue_2: false,
            late_timings: false,
            deck: None,
            disks: None,
            tr_dos_is_paged: false,
            cartridge: None,
            add_ons: AddOns::default(),
            names_joysticks: false,
            paper: Paper::default(),
        }
    }

    pub fn border(&self) -> u8 {
        self.ula_output & BORDER_BITS
    }

    /// Whether the snapshot has every bank of RAM that its machine has.
    pub fn is_whole(&self) -> bool {
        self.hardware.banks().iter().all(|&number| self.banks[number].is_some())
    }

    /// Whether the snapshot has all the memory that the CPU can see, with the paging as it is.
    pub fn has_mapped_banks(&self) -> bool {
        self.mapped_banks().iter().all(|&number| self.banks[number].is_some())
    }

    fn paging(&self) -> Paging {
        if self.hardware.has_paging() { Paging(self.paging) } else { Paging::FIXED }
    }

    pub fn layout(&self) -> Layout {
        let clear = Layout::with_clear_latches(self.hardware);
        let pentagon = match clear.pentagon {
            PentagonPaging::Of1024(_) => PentagonPaging::Of1024(self.second_paging),
            other => other,
        };
        let plus_3 =
            Plus3Paging(if self.hardware.has_gate_array() { self.second_paging } else { 0 });
        let tr_dos = self.tr_dos_is_paged.then_some(RomId::TrDos);
        let overlay = self.cartridge.as_ref().map(|_| RomId::Cartridge).or(tr_dos);
        Layout { paging: self.paging(), plus_3, pentagon, scld: self.scld, overlay }
    }

    /// Whether the machine cannot go on without the TR-DOS ROM.
    pub fn needs_tr_dos(&self) -> bool {
        self.tr_dos_is_paged || self.has_disk() && self.hardware.is_pentagon()
    }

    pub fn has_disk(&self) -> bool {
        self.disks.as_ref().is_some_and(|unit| unit.drives.disks().next().is_some())
    }

    /// The byte that the CPU sees at `address`, unless there is a ROM there.
    pub fn byte(&self, address: u16) -> Option<u8> {
        let slots_above = usize::from(!address) / BANK_LENGTH;
        let bank = self.layout().banks().into_iter().nth_back(slots_above)?;
        Some(self.bank(bank)[usize::from(address) % BANK_LENGTH])
    }

    /// The banks at 0x4000, 0x8000 and 0xC000.
    pub fn mapped_banks(&self) -> [usize; 3] {
        [BANKS_48K[0], BANKS_48K[1], self.layout().top_bank()]
    }

    /// A bank of RAM. One that the snapshot lacks is all zeros.
    pub fn bank(&self, number: usize) -> &[u8; BANK_LENGTH] {
        self.banks[number].as_deref().unwrap_or(&[0; BANK_LENGTH])
    }

    /// Memory from `RAM_START` up, as the CPU sees it.
    pub fn ram(&self) -> Vec<u8> {
        self.mapped_banks().map(|number| &self.bank(number)[..]).concat()
    }

    pub fn set_ram(&mut self, ram: &[u8]) {
        for (number, bank) in self.mapped_banks().into_iter().zip(ram.as_chunks().0) {
            self.banks[number] = Some(Box::new(*bank));
        }
    }

    /// The RAM bank that holds the displayed screen in its first 6,912 bytes.
    pub fn screen_bank(&self) -> &[u8; BANK_LENGTH] {
        self.bank(self.paging().screen_bank())
    }

    /// The picture that the machine would show if nothing changed, with flashing cells in their unswapped
    /// colours. The snapshot's hardware must have a `Model`.
    pub fn picture(&self) -> Picture {
        let mut board = Board::new(Model::SPECTRUM_48K);
        self.restore_board(&mut board, Model::SPECTRUM_48K);
        let memory = self.to_memory(&board.model, &[]);
        let mut video = Video::default();
        video.colour_until(&board.view(&memory), board.model.frame_length());
        video.picture().clone()
    }

    /// Takes a snapshot of the parts of a machine.
    pub(super) fn of(cpu: &Cpu, board: &Board, memory: &Memory) -> Self {
        let model = &board.model;
        let hardware = board.model.hardware;
        let deck = &board.tape.deck;
        let Ay { selected, registers, envelope } = board.ay.chip_at(board.now);
        let time = board.now % model.frame_length();
        let mut disks = board.disks.clone();
        // A snapshot records a Melodik as a `sound_chip` on a model that has none of its own.
        let mut add_ons = AddOns { has_melodik: false, ..board.add_ons.clone() };
        add_ons.printer.reverse_time(board.clock());
        disks.restart_at(board.now, time);
        if let Some(turbo_sound) = &mut add_ons.turbo_sound {
            turbo_sound.second.catch_up(board.now);
            turbo_sound.second.time = 0;
        }
        let bank = |number| Box::new(*memory.bank(number));
        Self {
            latches: cpu.latches(),
            nmi_pending: board.nmi_pending,
            banks: std::array::from_fn(|number| {
                hardware.banks().contains(&number).then(|| bank(number))
            }),
            ula_output: board.ula.output,
            paging: if hardware.has_paging() { memory.paging().0 } else { 0 },
            second_paging: memory.layout().pentagon.latch().unwrap_or(memory.layout().plus_3.0),
            scld: memory.layout().scld,
            paper: board.paper.clone(),
            sound_chip: board.has_ay().then_some(SoundChip {
                selected,
                registers,
                in_fuller_box: false,
            }),
            disks: (hardware == Hardware::Plus3 || memory.has_tr_dos()).then_some(disks),
            tr_dos_is_paged: memory.rom_at(0) == Some(RomId::TrDos),
            cartridge: memory.cartridge().copied().map(Arc::new),
            add_ons,
            envelope,
            time,
            flash_counter: board.ula.flash_counter,
            issue_2: model.issue_2,
            late_timings: model.has_late_timings(),
            deck: (deck.is_playing() || !deck.is_spent()).then(|| deck.clone()),
            ..Self::new(hardware, cpu.registers())
        }
    }

    /// Sets the model and the devices of `board` from the snapshot. The model also takes the Issue 2
    /// and late timings settings of `like`, if those are on, and its USR 0 mode if the hardware is the same.
    pub(super) fn restore_board(&self, board: &mut Board, like: Model) {
        match &self.deck {
            Some(deck) => board.tape.deck.clone_from(deck),
            None => board.tape.deck.set_motor(false),
        }
        let model = Model::of(self.hardware).unwrap_or(like).with_quirks(
            like.issue_2 || self.issue_2,
            like.has_late_timings() || self.late_timings,
        );
        // A 48K snapshot may have an add-on AY. That chip is emulated unless it is in a Fuller Box,
        // which uses other ports.
        let chip = self.sound_chip.filter(|chip| !chip.in_fuller_box || model.has_sound_chip);

        board.model = Model { usr_0: like.usr_0 && like.hardware == self.hardware, ..model };
        board.nmi_pending = self.nmi_pending;
        board.add_ons = self.add_ons.clone();
        board.add_ons.has_melodik =
            chip.is_some() && !model.has_sound_chip && self.add_ons.turbo_sound.is_none();
        let clock = board.clock();
        board.add_ons.printer.reverse_time(clock);
        board.add_ons.fit(board.add_on_choice);
        if !self.paper.is_empty() {
            board.paper.clone_from(&self.paper);
        }
        board.restart_at(self.time % model.frame_length());
        board.contended_bus = Default::default();
        board.disks.reset();
        if let Some(disks) = &self.disks {
            let own = std::mem::replace(&mut board.disks, disks.clone());
            board.disks.drives.fill_from(own.drives);
        }
        board.disks.upd765.motor_is_on = self.layout().plus_3.motor_is_on();
        board.ula.output = self.ula_output;
        board.ula.flash_counter = self.flash_counter;
        board.ay.chip = chip.map_or(Ay::default(), |SoundChip { selected, registers, .. }| Ay {
            selected,
            envelope: self.envelope,
            ..Ay::with_registers(registers)
        });
    }

    /// Makes the memory of a `model`, with the snapshot's RAM and paging.
    pub(super) fn to_memory(&self, model: &Model, roms: Roms) -> Box<Memory> {
        let mut memory = Memory::new(model, roms);
        for &number in model.hardware.banks() {
            *memory.bank_mut(number) = *self.bank(number);
        }
        if let Some(cartridge) = &self.cartridge {
            memory.fit_rom(RomId::Cartridge, cartridge);
        }
        memory.set_layout(self.layout());
        memory
    }
}
