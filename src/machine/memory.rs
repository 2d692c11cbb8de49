//! The memory map: four slots of 16K, and the ROMs and banks of RAM that can be put in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::hardware::{BANKS_48K, Hardware};
use super::screen::SCREEN;

pub const ROM_LENGTH: usize = 0x4000;
pub const BANK_LENGTH: usize = 0x4000;
pub const RAM_START: u16 = 0x4000;
pub const RAM_LENGTH: usize = 0xC000;
/// The RAM that the CPU always has to share with the ULA. On a 128K it shares every odd bank.
pub const CONTENDED: Range<u16> = RAM_START..0x8000;

pub type Rom = [u8; ROM_LENGTH];

#[derive(Clone, Copy)]
pub struct Roms<'a> {
    pub basic: &'a Rom,
    /// The one that a 128K starts in.
    pub editor: Option<&'a Rom>,
}

/// The last byte written to the 128K's paging port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paging(pub u8);

impl Paging {
    const TOP_BANK: u8 = 0x07;
    const SECOND_SCREEN: u8 = 0x08;
    const BASIC_ROM: u8 = 0x10;
    const LOCKED: u8 = 0x20;
    /// What a machine with no such port amounts to.
    pub const FIXED: Self = Self(Self::BASIC_ROM | Self::LOCKED);
    /// `USR 0` jumps to the start of the BASIC ROM, and leaves the port unlocked.
    pub(super) const AFTER_USR_0: Self = Self(Self::BASIC_ROM);

    pub fn top_bank(self) -> usize {
        (self.0 & Self::TOP_BANK).into()
    }

    pub fn screen_bank(self) -> usize {
        if self.0 & Self::SECOND_SCREEN != 0 { 7 } else { BANKS_48K[0] }
    }

    pub fn has_basic_rom(self) -> bool {
        self.0 & Self::BASIC_ROM != 0
    }

    /// Only a reset undoes it.
    pub fn is_locked(self) -> bool {
        self.0 & Self::LOCKED != 0
    }
}

/// The BASIC ROM and a 48K's banks are stored first, in order, so that an address is its own place
/// while they are in the slots.
const PLACES_OF_BANKS: [usize; 8] = [3, 4, 2, 5, 6, 1, 7, 8];
const PLACE_OF_EDITOR: usize = 9;
const STORED: usize = (PLACE_OF_EDITOR + 1) * BANK_LENGTH;
/// Kept states share pieces of this size.
const PIECE: usize = 0x1000;

#[derive(Clone, Copy, PartialEq)]
struct Map {
    paging: Paging,
    /// What to add to an address in each slot to get its place.
    offsets: [usize; 4],
    /// The last address that has RAM.
    top: u16,
}

#[derive(Clone, PartialEq)]
pub struct Memory {
    bytes: [u8; STORED],
    map: Map,
    /// Something other than the CPU has changed a byte, and nobody has yet asked.
    pub(super) was_poked: bool,
}

/// Memory that is being kept for later.
#[derive(Clone)]
pub struct KeptMemory {
    pieces: Vec<Arc<[u8; PIECE]>>,
    map: Map,
}

impl Memory {
    pub fn new(hardware: Hardware, roms: Roms) -> Box<Self> {
        let top = if hardware == Hardware::Spectrum16 { CONTENDED.end - 1 } else { u16::MAX };
        let map = Map { paging: Paging::FIXED, offsets: [0; 4], top };
        let mut memory = Box::new(Self { bytes: [0; STORED], map, was_poked: false });
        memory.bytes[..ROM_LENGTH].copy_from_slice(roms.basic);
        memory.bytes[usize::from(top) + 1..=u16::MAX.into()].fill(0xFF);
        if let Some(editor) = roms.editor {
            memory.bytes[PLACE_OF_EDITOR * BANK_LENGTH..].copy_from_slice(editor);
            memory.set_paging(Paging(0));
        }
        memory
    }

    pub fn paging(&self) -> Paging {
        self.map.paging
    }

    /// Locked or not.
    pub(super) fn set_paging(&mut self, paging: Paging) {
        let rom = if paging.has_basic_rom() { 0 } else { PLACE_OF_EDITOR };
        let top = PLACES_OF_BANKS[paging.top_bank()];
        let offsets = [rom * BANK_LENGTH, 0, 0, (top * BANK_LENGTH).wrapping_sub(RAM_LENGTH)];
        self.map = Map { paging, offsets, ..self.map };
    }

    /// Whether it is laid out as a 48K's, so that `flat_byte` and `store_flat` will do.
    pub(super) fn is_flat(&self) -> bool {
        self.map.offsets == [0; 4] && self.map.top == u16::MAX
    }

    #[inline(always)]
    pub(super) fn top_is_contended(&self) -> bool {
        self.map.paging.top_bank() % 2 == 1
    }

    #[inline(always)]
    fn place(&self, address: u16) -> usize {
        let address = usize::from(address);
        address.wrapping_add(self.map.offsets[address / BANK_LENGTH])
    }

    #[inline(always)]
    pub fn byte(&self, address: u16) -> u8 {
        self.bytes[self.place(address)]
    }

    #[inline(always)]
    pub(super) fn flat_byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    /// What the CPU sees from `start` on, as far as the end of memory.
    pub fn bytes(&self, start: u16, count: usize) -> impl Iterator<Item = u8> {
        (start..=u16::MAX).take(count).map(|address| self.byte(address))
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    /// The CPU's write. Where there is no RAM it does nothing.
    #[inline(always)]
    pub(super) fn store(&mut self, address: u16, value: u8) {
        if self.is_ram(address) {
            self.bytes[self.place(address)] = value;
        }
    }

    #[inline(always)]
    pub(super) fn store_flat(&mut self, address: u16, value: u8) {
        if address >= RAM_START {
            self.bytes[usize::from(address)] = value;
        }
    }

    #[inline(always)]
    pub fn is_ram(&self, address: u16) -> bool {
        (RAM_START..=self.map.top).contains(&address)
    }

    pub fn set_byte(&mut self, address: u16, value: u8) {
        self.was_poked |= self.byte(address) != value;
        self.store(address, value);
    }

    pub fn set_bytes(&mut self, start: u16, values: &[u8]) {
        for (offset, &value) in values.iter().enumerate() {
            self.set_byte(start.wrapping_add(offset as u16), value);
        }
    }

    pub fn take_was_poked(&mut self) -> bool {
        std::mem::take(&mut self.was_poked)
    }

    /// `length` bytes from `start`, or as many as there are below 64K, as BASIC sees them: with its
    /// own ROM and bank 0, whatever is paged in just now.
    pub fn unpaged(&self, start: u16, length: usize) -> &[u8] {
        let rest = &self.bytes[usize::from(start)..=u16::MAX.into()];
        &rest[..length.min(rest.len())]
    }

    /// Does something with `paging` in force.
    pub fn with_paging<T>(&mut self, paging: Paging, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.paging();
        self.set_paging(paging);
        let result = work(self);
        self.set_paging(own);
        result
    }

    pub fn bank(&self, number: usize) -> &[u8; BANK_LENGTH] {
        &self.bytes.as_chunks().0[PLACES_OF_BANKS[number]]
    }

    pub fn bank_mut(&mut self, number: usize) -> &mut [u8; BANK_LENGTH] {
        &mut self.bytes.as_chunks_mut().0[PLACES_OF_BANKS[number]]
    }

    /// The screen that is on show, from the byte that would be at `address` in the first one.
    #[inline(always)]
    pub fn screen_from(&self, address: u16) -> &[u8] {
        &self.bank(self.map.paging.screen_bank())[usize::from(address - SCREEN.start)..SCREEN.len()]
    }

    /// It shares with `earlier` whatever has not changed.
    pub(super) fn keep(&self, earlier: Option<&KeptMemory>) -> KeptMemory {
        let piece = |(number, piece): (usize, &[u8; PIECE])| {
            let same = earlier.map(|kept| &kept.pieces[number]).filter(|old| ***old == *piece);
            same.map_or_else(|| Arc::new(*piece), Arc::clone)
        };
        KeptMemory {
            pieces: self.bytes.as_chunks().0.iter().enumerate().map(piece).collect(),
            map: self.map,
        }
    }
}

impl KeptMemory {
    pub(super) fn bring_back(&self) -> Box<Memory> {
        let mut memory = Box::new(Memory { bytes: [0; STORED], map: self.map, was_poked: false });
        memory
            .bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.pieces)
            .for_each(|(own, kept)| *own = **kept);
        memory
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Memory with {:02X?}", self.map.paging)
    }
}
