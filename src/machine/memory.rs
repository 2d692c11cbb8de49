//! The memory map.
//!
//! The CPU's 64K of addresses are four slots of 16K, and each slot holds one page: a ROM or a bank
//! of RAM. A 48K has its ROM in the first slot and RAM in the rest, for good. A 128K changes the
//! pages of the first and last slots through its paging latch. We number a 48K's RAM as the banks
//! that a 128K has in the same slots, so that one kind of memory serves every model.

use std::fmt;
use std::sync::Arc;

use super::devices::paging::Paging;
use super::hardware::{BANKS_48K, RomId};
use super::model::Model;
use super::screen::SCREEN;
use crate::cpu::RegionSet;

const PAGE_LENGTH: usize = 0x4000;
const SLOTS: usize = 4;
pub const ROM_LENGTH: usize = PAGE_LENGTH;
pub const BANK_LENGTH: usize = PAGE_LENGTH;
/// The address and the length of a 48K's RAM.
pub const RAM_START: u16 = 0x4000;
pub const RAM_LENGTH: usize = 0xC000;

/// Every page is stored in one array. A 48K's four come first and in order, so that while they are
/// in the slots an address is its own index. These are the positions of the other pages.
const BANK_POSITIONS: [usize; 8] = [3, 4, 2, 5, 6, 1, 7, 8];
const EDITOR_POSITION: usize = 9;
const STORED_LENGTH: usize = (EDITOR_POSITION + 1) * PAGE_LENGTH;
/// Compact copies of memory share their unchanged bytes in chunks of this length.
const CHUNK_LENGTH: usize = 0x1000;

pub type Rom = [u8; ROM_LENGTH];

/// The images to put in a machine's ROM sockets.
#[derive(Clone, Copy)]
pub struct Roms<'a> {
    pub basic: &'a Rom,
    /// The ROM with the menus and the editor of 128 BASIC, if the model has one.
    pub editor: Option<&'a Rom>,
}

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
enum Page {
    Rom(RomId),
    Ram(u8),
    /// The place of a bank that the model lacks, as a 16K does. It reads as 0xFF.
    MissingRam(u8),
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    page: Page,
    is_writable: bool,
    /// Whether the CPU shares this page with the ULA, and so can be delayed there.
    is_contended: bool,
    /// What to add to an address in this slot, with wrapping, to get the index of its stored byte.
    offset: u32,
}

impl Slot {
    const fn new(number: usize, page: Page, is_contended: bool) -> Self {
        let position = match page {
            Page::Rom(RomId::Basic) => 0,
            Page::Rom(RomId::Editor128 | RomId::EditorPlus2) => EDITOR_POSITION,
            Page::Ram(bank) | Page::MissingRam(bank) => BANK_POSITIONS[bank as usize],
        };
        let offset = position.wrapping_sub(number).wrapping_mul(PAGE_LENGTH) as u32;
        Self { page, is_writable: matches!(page, Page::Ram(_)), is_contended, offset }
    }
}

/// The slots of a 48K. Memory that is laid out like this is called flat, and the `flat_` methods
/// can use it without looking at the slots.
const FLAT: [Slot; SLOTS] = [
    Slot::new(0, Page::Rom(RomId::Basic), false),
    Slot::new(1, Page::Ram(BANKS_48K[0] as u8), true),
    Slot::new(2, Page::Ram(BANKS_48K[1] as u8), false),
    Slot::new(3, Page::Ram(BANKS_48K[2] as u8), false),
];

/// The addresses of each set of slots. Bit `n` of the index stands for slot `n`.
static ADDRESSES_OF_SLOTS: [RegionSet; 1 << SLOTS] = {
    let (mut sets, mut index) = ([RegionSet::NONE; _], 1usize);
    while index < sets.len() {
        let start = index.trailing_zeros() as u16 * PAGE_LENGTH as u16;
        sets[index] = sets[index & (index - 1)].with(start, start + (PAGE_LENGTH as u16 - 1));
        index += 1;
    }
    sets
};

/// Which page is in each slot, and why.
#[derive(Clone, Copy, PartialEq)]
struct Map {
    roms: &'static [RomId],
    banks: &'static [usize],
    contended_banks: &'static [usize],
    paging: Paging,
    /// The slots follow from the fields above, and the last two fields from the slots.
    slots: [Slot; SLOTS],
    is_flat: bool,
    /// A bit for each slot that is contended.
    contended_slots: u8,
}

impl Map {
    fn set_paging(&mut self, paging: Paging) {
        let rom = self.roms[paging.rom_number().min(self.roms.len() - 1)];
        self.slots[0] = Slot::new(0, Page::Rom(rom), false);
        for (number, bank) in (1..).zip([BANKS_48K[0], BANKS_48K[1], paging.top_bank()]) {
            let page = if self.banks.contains(&bank) { Page::Ram } else { Page::MissingRam };
            self.slots[number] =
                Slot::new(number, page(bank as u8), self.contended_banks.contains(&bank));
        }
        (self.paging, self.is_flat) = (paging, self.slots == FLAT);
        self.contended_slots = (0..)
            .zip(&self.slots)
            .map(|(number, slot)| u8::from(slot.is_contended) << number)
            .sum();
    }
}

#[derive(Clone, PartialEq)]
pub struct Memory {
    bytes: [u8; STORED_LENGTH],
    map: Map,
}

impl Memory {
    /// Makes the memory of a `model` that has just been switched on.
    pub fn new(model: &Model, roms: Roms) -> Box<Self> {
        let map = Map {
            roms: model.roms,
            banks: model.hardware.banks(),
            contended_banks: model.contention.banks,
            paging: Paging::FIXED,
            slots: FLAT,
            is_flat: true,
            contended_slots: 0,
        };
        let mut memory = Box::new(Self { bytes: [0; STORED_LENGTH], map });
        memory.bytes[..ROM_LENGTH].copy_from_slice(roms.basic);
        if let Some(editor) = roms.editor {
            memory.bytes[EDITOR_POSITION * PAGE_LENGTH..].copy_from_slice(editor);
        }
        for bank in BANKS_48K.into_iter().filter(|bank| !map.banks.contains(bank)) {
            memory.bank_mut(bank).fill(0xFF);
        }
        memory.set_paging(model.paging_at_reset());
        memory
    }

    pub fn paging(&self) -> Paging {
        self.map.paging
    }

    /// Sets the paging, even if the latch is locked.
    pub(super) fn set_paging(&mut self, paging: Paging) {
        self.map.set_paging(paging);
    }

    /// Whether the machine can do no more than a 48K: it has no paging, or has locked it.
    pub fn is_in_48k_mode(&self) -> bool {
        self.map.paging.is_locked()
    }

    #[inline(always)]
    fn slot(&self, address: u16) -> &Slot {
        &self.map.slots[usize::from(address) / PAGE_LENGTH]
    }

    #[inline(always)]
    fn index(&self, address: u16) -> usize {
        self.slot(address).offset.wrapping_add(address.into()) as usize
    }

    /// The ROM that is paged in at `address`, unless there is RAM there.
    pub fn rom_at(&self, address: u16) -> Option<RomId> {
        match self.slot(address).page {
            Page::Rom(rom) => Some(rom),
            Page::Ram(_) | Page::MissingRam(_) => None,
        }
    }

    /// Whether the ROM that holds the BASIC interpreter is paged in.
    pub fn has_basic_rom(&self) -> bool {
        self.rom_at(0) == Some(RomId::Basic)
    }

    #[inline(always)]
    pub fn is_ram(&self, address: u16) -> bool {
        self.slot(address).is_writable
    }

    #[inline(always)]
    pub(super) fn is_contended(&self, address: u16) -> bool {
        self.slot(address).is_contended
    }

    #[inline(always)]
    pub(super) fn contended_addresses(&self) -> &'static RegionSet {
        &ADDRESSES_OF_SLOTS[usize::from(self.map.contended_slots)]
    }

    /// The byte that the CPU sees at `address`.
    #[inline(always)]
    pub fn byte(&self, address: u16) -> u8 {
        self.bytes[self.index(address)]
    }

    /// The `count` bytes that the CPU sees from `start` on, or fewer if memory ends first.
    pub fn bytes(&self, start: u16, count: usize) -> impl Iterator<Item = u8> {
        (start..=u16::MAX).take(count).map(|address| self.byte(address))
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    /// Writes a byte as the CPU would. Where there is no RAM, nothing happens.
    #[inline(always)]
    pub(super) fn store(&mut self, address: u16, value: u8) {
        if self.is_ram(address) {
            self.bytes[self.index(address)] = value;
        }
    }

    /// Whether the slots are those of a 48K, so that the `flat_` methods may be used.
    pub(super) fn is_flat(&self) -> bool {
        self.map.is_flat
    }

    #[inline(always)]
    pub(super) fn flat_byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    #[inline(always)]
    pub(super) fn flat_store(&mut self, address: u16, value: u8) {
        if address >= RAM_START {
            self.bytes[usize::from(address)] = value;
        }
    }

    #[inline(always)]
    pub(super) fn flat_is_contended(address: u16) -> bool {
        usize::from(address) / PAGE_LENGTH == 1
    }

    /// Memory as 48 BASIC sees it, with its own ROM and bank 0 whatever is paged in just now.
    /// Returns `length` bytes from `start`, or fewer if memory ends first.
    pub fn unpaged(&self, start: u16, length: usize) -> &[u8] {
        let rest = &self.bytes[usize::from(start)..=u16::MAX.into()];
        &rest[..length.min(rest.len())]
    }

    /// A bank of RAM, whether or not it is paged in.
    pub fn bank(&self, number: usize) -> &[u8; BANK_LENGTH] {
        &self.bytes.as_chunks().0[BANK_POSITIONS[number]]
    }

    pub fn bank_mut(&mut self, number: usize) -> &mut [u8; BANK_LENGTH] {
        &mut self.bytes.as_chunks_mut().0[BANK_POSITIONS[number]]
    }

    /// The rest of the screen that is on show, from `address` on. The address is in `SCREEN`, even
    /// when a 128K is showing its second screen.
    #[inline(always)]
    pub fn screen_from(&self, address: u16) -> &[u8] {
        &self.bank(self.map.paging.screen_bank())[usize::from(address - SCREEN.start)..SCREEN.len()]
    }

    /// Makes a copy that shares with `earlier` every chunk that has not changed.
    pub(super) fn compact(&self, earlier: Option<&CompactMemory>) -> CompactMemory {
        let share = |(number, chunk): (usize, &[u8; CHUNK_LENGTH])| {
            let same =
                earlier.map(|earlier| &earlier.chunks[number]).filter(|old| ***old == *chunk);
            same.map_or_else(|| Arc::new(*chunk), Arc::clone)
        };
        let chunks = self.bytes.as_chunks().0.iter().enumerate().map(share).collect();
        CompactMemory { chunks, map: self.map }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Memory with {:02X?}", self.map.paging)
    }
}

/// A copy of memory that is kept for rewinding, and takes little room.
#[derive(Clone)]
pub struct CompactMemory {
    chunks: Vec<Arc<[u8; CHUNK_LENGTH]>>,
    map: Map,
}

impl CompactMemory {
    pub(super) fn expand(&self) -> Box<Memory> {
        let mut memory = Box::new(Memory { bytes: [0; STORED_LENGTH], map: self.map });
        for (own, kept) in memory.bytes.as_chunks_mut().0.iter_mut().zip(&self.chunks) {
            *own = **kept;
        }
        memory
    }
}
