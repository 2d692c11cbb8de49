//! The hardware of a ZX Spectrum. It knows nothing of what the programs in its ROMs do.
//!
//! A Spectrum is a Z80 processor, some memory, and one custom chip called the ULA. The ULA sends a
//! picture to the television fifty times a second, and starts each of those frames by interrupting
//! the CPU. It also reads the keyboard and the tape, and drives the speaker. The 128K models add
//! paged memory and a sound chip, and the +3 and the Pentagon a disk drive. Time is counted in
//! T-states, the ticks of the CPU's clock.
//!
//! A [`Machine`] is plain data, so a clone runs exactly as its original does. What tells one model
//! from another is data too, in [`Model`]. Pictures and sound go to [`Outputs`], which the caller
//! owns.

mod add_ons;
mod board;
mod bus;
mod contention;
mod detail;
mod devices;
mod hardware;
mod high_banks;
mod keys;
mod latches;
mod layout;
mod memory;
mod model;
mod outputs;
mod paper;
mod picture;
mod port_map;
mod probes;
mod repeating;
mod requests;
mod running;
mod screen;
mod snapshot;
mod snow;
#[cfg(test)]
mod tests;
mod video;
mod watch;
mod watched_bus;

pub use add_ons::{AddOnChoice, AddOns};
use board::Board;
pub use devices::disk_unit::DiskUnit;
pub use devices::kempston::{Kempston, Switch};
pub use devices::mouse::{Mouse, MouseButton};
use devices::paging::Paging;
pub use devices::plus_3_paging::Plus3Paging;
pub use devices::scld::{SECOND_SCREEN, Scld};
pub use devices::turbo_sound::TurboSound;
pub use devices::ula_plus::UlaPlus;
pub use devices::zx_printer::ZxPrinter;
pub use hardware::{BANKS_48K, BANKS_128K, Hardware, MOST_BANKS, RomId};
pub use keys::{Key, Keys};
pub use latches::Latch;
use layout::Layout;
use memory::CompactMemory;
pub use memory::{BANK_LENGTH, Memory, RAM_LENGTH, RAM_START, ROM_LENGTH, Rom, Roms};
pub use model::Model;
pub use outputs::Outputs;
pub use paper::{Paper, PaperRow};
pub use picture::{PALETTE, Picture};
pub use probes::{Follower, PortLog, Probes, RzxInput};
pub use requests::Requests;
pub use screen::{COLUMNS, ROWS, SCREEN, attribute_address, bitmap_address};
pub use snapshot::{Snapshot, SoundChip};
pub use watch::{Access, AccessKind, Cause, Watch};

use crate::audio::Ay;
use crate::cpu::{Cpu, Registers};
use crate::disk::{Disk, DriveLetter, Drives};
use crate::tape::Deck;

/// A whole Spectrum: its CPU, its memory and its devices.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    /// The CPU. To change its registers, call `set_registers` on the machine, which notes the
    /// change.
    pub cpu: Cpu,
    board: Box<Board>,
    memory: Box<Memory>,
    outside_change: Option<OutsideChange>,
}

/// A change to a machine that did not come from its own program. Keys, the joystick and the tape do
/// not count, because a program learns of those by reading a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutsideChange {
    /// Some memory or a register was changed.
    Edited,
    /// The machine was reset, or a snapshot was restored.
    Replaced,
}

/// A copy of a machine that is kept for rewinding, and takes little room.
#[derive(Clone)]
pub struct CompactMachine {
    cpu: Cpu,
    board: Box<Board>,
    memory: CompactMemory,
}

impl CompactMachine {
    pub fn expand(&self) -> Machine {
        let cpu = self.cpu.clone();
        let board = self.board.clone();
        Machine { cpu, board, memory: self.memory.expand(), outside_change: None }
    }

    pub fn frame(&self) -> u64 {
        self.board.frame
    }

    pub fn clock(&self) -> u64 {
        self.board.clock()
    }
}

// Constructors and read-only accessors.
impl Machine {
    pub fn new(model: Model, roms: Roms) -> Self {
        let cpu = Cpu::new(&Registers::at_power_on());
        let board = Box::new(Board::new(model));
        Self { cpu, board, memory: Memory::new(&model, roms), outside_change: None }
    }

    /// Makes a copy that shares with `earlier` whatever memory has not changed.
    pub fn compact(&self, earlier: Option<&CompactMachine>) -> CompactMachine {
        let memory = self.memory.compact(earlier.map(|earlier| &earlier.memory));
        CompactMachine { cpu: self.cpu.clone(), board: self.board.clone(), memory }
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.cpu, &self.board, &self.memory)
    }

    pub fn model(&self) -> &Model {
        &self.board.model
    }

    /// The frames completed since power-on.
    pub fn frame(&self) -> u64 {
        self.board.frame
    }

    /// The T-states since the frame began.
    pub fn time(&self) -> u32 {
        self.board.now
    }

    /// The T-states since power-on.
    pub fn clock(&self) -> u64 {
        self.board.clock()
    }

    pub fn has_nmi_pending(&self) -> bool {
        self.board.nmi_pending
    }

    /// Whether the interrupt signal at the start of this frame has ended.
    pub fn interrupt_is_over(&self) -> bool {
        self.board.now >= self.board.model.interrupt_length
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// The word that is `depth` words below the top of the stack.
    pub fn stack_word(&self, depth: u16) -> u16 {
        self.memory.stack_word(self.cpu.sp(), depth)
    }

    pub fn keys(&self) -> Keys {
        self.board.keys
    }

    pub fn deck(&self) -> &Deck {
        &self.board.tape.deck
    }

    pub fn disk(&self, letter: DriveLetter) -> Option<&Disk> {
        self.drives()[letter].disk.as_ref()
    }

    pub fn drives(&self) -> &Drives {
        &self.board.disks.drives
    }

    /// Whether there is no ZX Printer yet, and one would be connected for a program that printed.
    pub fn would_connect_printer(&self) -> bool {
        self.board.add_on_choice.on_demand && !self.board.add_ons.has_printer()
    }

    /// All that has been printed.
    pub fn paper(&self) -> &Paper {
        &self.board.paper
    }

    /// Whether a program is moving data to or from the disk, or has only paused in doing so.
    pub fn is_using_drive(&self) -> bool {
        self.board.disks.is_in_use()
    }

    pub fn is_playing_music(&self) -> bool {
        self.board.ay.chip.is_audible()
    }

    pub fn add_ons(&self) -> &AddOns {
        &self.board.add_ons
    }

    /// The number of times that the ULA's port was read in the last frame, whether for the keys or
    /// for the tape.
    pub fn ula_reads(&self) -> u32 {
        self.board.ula.reads_last_frame
    }

    /// The number of frames since a program last read the joystick, or `None` if none ever has.
    pub fn frames_since_joystick_was_read(&self) -> Option<u64> {
        self.board.kempston.last_read().map(|frame| self.board.frame - frame)
    }

    /// This frame's picture as far as the beam has drawn it, and the last frame's from there on.
    pub fn picture_so_far(&self, outputs: &Outputs) -> Box<Picture> {
        outputs.video.so_far(&self.board.view(&self.memory), self.board.now)
    }
}

// Inputs, which a program learns of through its ports or by an interrupt.
impl Machine {
    pub fn set_keys(&mut self, keys: Keys) {
        self.board.keys = keys;
    }

    pub fn joystick_mut(&mut self) -> &mut Kempston {
        &mut self.board.kempston
    }

    pub fn mouse_mut(&mut self) -> Option<&mut Mouse> {
        self.board.add_ons.mouse.as_mut()
    }

    /// Changes the disk in a drive, and returns the one that was there.
    pub fn swap_disk(&mut self, letter: DriveLetter, disk: Option<Disk>) -> Option<Disk> {
        self.board.disks.drives.swap_disk(letter, disk)
    }

    /// The printer's paper, which no program can read.
    pub fn paper_mut(&mut self) -> &mut Paper {
        &mut self.board.paper
    }

    /// Makes the next read of a +3's parallel port find a printer that is ready.
    pub fn make_parallel_printer_ready(&mut self) {
        self.board.contended_bus.is_printer_ready = true;
    }

    /// Plays the tape up to the present, and then returns the deck.
    pub fn deck_mut(&mut self, outputs: &mut Outputs) -> &mut Deck {
        self.board.catch_up_tape(&self.memory, outputs);
        &mut self.board.tape.deck
    }

    /// Inverts the tape's signal permanently. This is for experiments on a copy of the machine.
    pub fn invert_ear(&mut self) {
        self.board.ula.is_ear_inverted = true;
    }

    /// Asks for a non-maskable interrupt, which the CPU takes as soon as its instruction ends.
    pub fn trigger_nmi(&mut self) {
        self.board.nmi_pending = true;
    }
}

// Changes that do not come from the emulated program, such as pokes and resets. Changes to RAM and
// registers are recorded for `take_outside_change`.
impl Machine {
    /// Returns any change that was made from outside since the last call. If the machine was both
    /// edited and replaced, that counts as replaced.
    pub fn take_outside_change(&mut self) -> Option<OutsideChange> {
        self.outside_change.take()
    }

    fn note_edit(&mut self) {
        self.outside_change.get_or_insert(OutsideChange::Edited);
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        self.cpu.set_registers(registers);
        self.note_edit();
    }

    /// Writes `bytes` to memory from `start` on, as the CPU would. If memory already holds those
    /// bytes, no outside change is recorded.
    pub fn poke(&mut self, start: u16, bytes: &[u8]) {
        for (offset, &value) in bytes.iter().enumerate() {
            let address = start.wrapping_add(offset as u16);
            if self.memory.byte(address) != value {
                self.memory.store(address, value);
                self.note_edit();
            }
        }
    }

    /// Pokes the memory that 48 BASIC sees, whatever is paged in just now.
    pub fn poke_unpaged(&mut self, start: u16, bytes: &[u8]) {
        let layout = self.memory.layout();
        self.memory.set_layout(Layout::OF_48K);
        self.poke(start, bytes);
        self.memory.set_layout(layout);
    }

    /// Writes to a bank of RAM, paged in or not. Only the offset of `address` in its slot counts.
    pub fn poke_bank(&mut self, bank: usize, address: u16, bytes: &[u8]) {
        if bank >= BANKS_128K.max(self.model().hardware.banks().len()) {
            return;
        }
        let rest = &mut self.memory.bank_mut(bank)[usize::from(address) % BANK_LENGTH..];
        rest.iter_mut().zip(bytes).for_each(|(byte, &value)| *byte = value);
        self.note_edit();
    }

    /// Plugs in the add-ons that `add_on_choice` names, now and after each reset or snapshot.
    pub fn fit(&mut self, add_on_choice: AddOnChoice) {
        self.board.add_on_choice = add_on_choice;
        self.board.add_ons.fit(add_on_choice);
    }

    /// Fits `ula_plus` to the machine, replacing any ULAplus that is already fitted.
    pub fn fit_ula_plus(&mut self, ula_plus: UlaPlus) {
        self.board.add_ons.ula_plus = Some(ula_plus);
        self.note_edit();
    }

    /// Gives a Pentagon's disk interface its ROM. Without that, the interface does nothing.
    pub fn fit_tr_dos(&mut self, image: &Rom) {
        self.memory.fit_rom(RomId::TrDos, image);
    }

    /// Makes a Pentagon that has just been reset start in TR-DOS, as its reset button can.
    pub fn start_in_tr_dos(&mut self) {
        let paging = Paging::AFTER_USR_0;
        let overlay = Some(RomId::TrDos);
        self.memory.set_layout(Layout { paging, overlay, ..self.memory.layout() });
        self.board.disks.expect_use();
    }

    /// Turns the machine into a `model`, and resets it. The RAM keeps its contents unless the
    /// hardware has changed.
    pub fn reset(&mut self, model: Model, roms: Roms) {
        self.cpu = Cpu::new(&Registers::at_power_on());
        if model.hardware != self.board.model.hardware {
            self.memory = Memory::new(&model, roms);
        }
        self.memory.reset(&model, roms);
        let board = &mut self.board;
        board.model = model;
        board.nmi_pending = false;
        board.ay.chip = Ay::default();
        board.disks.reset();
        board.disks.drives.has_second = board.disks.drives[DriveLetter::B].disk.is_some();
        board.add_ons = AddOns::default();
        board.add_ons.fit(board.add_on_choice);
        self.outside_change = Some(OutsideChange::Replaced);
    }

    /// Restores the machine from `snapshot`, whose hardware must have a `Model`. The machine is an
    /// Issue 2, or has late timings, if either the snapshot or the model `like` says so. The current
    /// tape stays in the deck, unless the snapshot has a tape of its own.
    pub fn restore(&mut self, like: Model, roms: Roms, snapshot: &Snapshot, outputs: &mut Outputs) {
        self.board.catch_up_tape(&self.memory, outputs);
        self.cpu = Cpu::resuming(&snapshot.registers, snapshot.latches);
        snapshot.restore_board(&mut self.board, like);
        self.memory = snapshot.to_memory(&self.board.model, roms);
        outputs.video.start_again();
        self.outside_change = Some(OutsideChange::Replaced);
    }
}
