//! The neutral value in which snapshot formats meet, and how a machine becomes one and back.

use super::hardware::{BANKS_48K, Hardware};
use super::memory::{BANK_LENGTH, Memory, Paging, Roms};
use super::{Machine, Model, Outputs};
use crate::audio::{Chip, Envelope};
use crate::cpu::{Cpu, Interlude, Registers};
use crate::tape::Deck;

pub type Bank = Box<[u8; BANK_LENGTH]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoundChip {
    pub selected: u8,
    pub registers: [u8; 16],
    /// On a 48K: it is in a Fuller Box, and not at the 128K's ports.
    pub in_fuller_box: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub hardware: Hardware,
    pub registers: Registers,
    pub interlude: Interlude,
    pub nmi_pending: bool,
    pub banks: [Option<Bank>; 8],
    /// The last byte written to the ULA, with the border in its low bits.
    pub ula_output: u8,
    /// The last bytes written to the 128K's paging port, and to the +3's second one.
    pub paging: u8,
    pub plus_3_paging: u8,
    pub sound_chip: Option<SoundChip>,
    pub envelope: Envelope,
    /// T-states since the interrupt.
    pub time: u32,
    /// The frame count that drives FLASH.
    pub flash_counter: u8,
    pub issue_2: bool,
    pub late_timings: bool,
    pub deck: Option<Deck>,
    /// The file chose joysticks, or had a ZX Printer plugged in. Neither changes how it runs here,
    /// and they are noted only so that converting can say that they are lost.
    pub names_joysticks: bool,
    pub has_printer: bool,
}

impl Snapshot {
    /// With no memory yet. Most formats do not say when in the frame they were taken. They were
    /// saved as an interrupt fell due, so we take a line before.
    pub fn new(hardware: Hardware, registers: Registers) -> Self {
        Self {
            hardware,
            registers,
            interlude: Interlude::default(),
            nmi_pending: false,
            banks: Default::default(),
            ula_output: 0,
            paging: 0,
            plus_3_paging: 0,
            sound_chip: None,
            envelope: Envelope::default(),
            time: hardware.frame_length() - Model::SPECTRUM_48K.line_length,
            flash_counter: 0,
            issue_2: false,
            late_timings: false,
            deck: None,
            names_joysticks: false,
            has_printer: false,
        }
    }

    pub fn border(&self) -> u8 {
        self.ula_output & super::board::BORDER_BITS
    }

    pub fn is_whole(&self) -> bool {
        self.hardware.banks().iter().all(|&number| self.banks[number].is_some())
    }

    /// Whether it has all the memory that the CPU can see, with the paging as it is.
    pub fn has_mapped_banks(&self) -> bool {
        self.mapped_banks().iter().all(|&number| self.banks[number].is_some())
    }

    fn paging(&self) -> Paging {
        if self.hardware.has_paging() { Paging(self.paging) } else { Paging::FIXED }
    }

    /// The banks at 0x4000, 0x8000 and 0xC000.
    pub fn mapped_banks(&self) -> [usize; 3] {
        [BANKS_48K[0], BANKS_48K[1], self.paging().top_bank()]
    }

    /// All zeros, if the snapshot lacks it.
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

    /// The bank that starts with the screen on show.
    pub fn screen_bank(&self) -> &[u8; BANK_LENGTH] {
        self.bank(self.paging().screen_bank())
    }
}

impl Machine {
    pub fn snapshot(&self) -> Snapshot {
        let (board, hardware) = (&self.board, self.board.model.hardware);
        let Chip { selected, registers, envelope } = board.chip_now();
        let bank = |number| Box::new(*self.memory.bank(number));
        Snapshot {
            interlude: self.cpu.interlude(),
            nmi_pending: board.nmi_pending,
            banks: std::array::from_fn(|number| {
                hardware.banks().contains(&number).then(|| bank(number))
            }),
            ula_output: board.ula_output,
            paging: if hardware.has_paging() { self.memory.paging().0 } else { 0 },
            sound_chip: Some(SoundChip { selected, registers, in_fuller_box: false })
                .filter(|_| board.model.has_sound_chip),
            envelope,
            time: board.now % board.model.frame_length(),
            flash_counter: board.flash_counter,
            issue_2: board.model.issue_2,
            late_timings: board.model.has_late_timings(),
            deck: Some(board.deck.clone()).filter(|deck| deck.is_playing() || !deck.is_spent()),
            ..Snapshot::new(hardware, self.cpu.registers())
        }
    }

    /// Moves to the moment at which the ULA's interrupt is sure to be seen, with no time passing.
    /// To be called only between frames.
    pub fn restart_at_interrupt(&mut self) {
        let model = self.board.model;
        if !(model.marginal_interrupt..model.interrupt_length).contains(&self.board.now) {
            self.board.restart_at(model.marginal_interrupt);
        }
    }

    /// Becomes the snapshot's machine, with `like`'s quirks as well as its own, and the same tape
    /// unless it has one. Its hardware must be one that we can run.
    pub fn restore(&mut self, like: Model, roms: Roms, snapshot: &Snapshot, outputs: &mut Outputs) {
        let deck = self.deck_mut(outputs);
        match &snapshot.deck {
            Some(own) => deck.clone_from(own),
            None => deck.set_motor(false),
        }
        self.cpu = Cpu::resuming(&snapshot.registers, snapshot.interlude);
        let mut model = Model::of(snapshot.hardware).unwrap_or(like).with_quirks(
            like.issue_2 || snapshot.issue_2,
            like.has_late_timings() || snapshot.late_timings,
        );
        // A 48K may have had one plugged in.
        let chip = snapshot.sound_chip.filter(|chip| !chip.in_fuller_box || model.has_sound_chip);
        model.has_sound_chip |= chip.is_some();

        self.memory = Memory::new(model.hardware, roms);
        for &number in model.hardware.banks() {
            *self.memory.bank_mut(number) = *snapshot.bank(number);
        }
        self.memory.set_paging(snapshot.paging());
        let board = &mut self.board;
        (board.model, board.nmi_pending) = (model, snapshot.nmi_pending);
        board.restart_at(snapshot.time % model.frame_length());
        (board.ula_output, board.flash_counter) = (snapshot.ula_output, snapshot.flash_counter);
        board.chip = chip.map_or(Chip::default(), |SoundChip { selected, registers, .. }| Chip {
            selected,
            envelope: snapshot.envelope,
            ..Chip::with_registers(registers)
        });
        outputs.video.start_again();
    }
}
