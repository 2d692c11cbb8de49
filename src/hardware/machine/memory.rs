//! The memory map.
//!
//! The CPU's 64K of addresses are four slots of 16K, and each slot holds one page: a ROM or a bank
//! of RAM. A 48K has its ROM in the first slot and RAM in the rest, for good. A 128K changes the
//! pages of the first and last slots through its paging latch, and a +3 can change all four. An
//! add-on can also put its own ROM over the first slot. We number a 48K's RAM as the banks that a
//! 128K has in the same slots, so that one kind of memory serves every model.

use std::fmt;
use std::sync::Arc;

use super::devices::beta;
use super::devices::paging::Paging;
use super::hardware::{BANKS_48K, BANKS_128K, RomId};
use super::high_banks::HighBanks;
use super::layout::Layout;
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

/// The index in `Memory::bytes` at which a 16K page (a ROM or a RAM bank) starts. A 48K's four pages
/// come first and in order, so that while they are paged in, an address is also an index into the
/// array. This is an enum so that the compiler knows that the position is in range, and omits bounds
/// checks.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum StoragePosition {
    BasicRom = 0x00000,
    Bank5 = 0x04000,
    Bank2 = 0x08000,
    Bank0 = 0x0C000,
    Bank1 = 0x10000,
    Bank3 = 0x14000,
    Bank4 = 0x18000,
    Bank6 = 0x1C000,
    Bank7 = 0x20000,
    SecondRom = 0x24000,
    ThirdRom = 0x28000,
    FourthRom = 0x2C000,
    /// Whichever of the `HighBanks` is paged in. It is all zeros while none is.
    HighBank = 0x30000,
}

impl StoragePosition {
    /// The number of pages that are stored before this one.
    const fn number(self) -> usize {
        self as usize / PAGE_LENGTH
    }
}

const BANK_POSITIONS: [StoragePosition; BANKS_128K] = {
    use StoragePosition::*;
    [Bank0, Bank1, Bank2, Bank3, Bank4, Bank5, Bank6, Bank7]
};
const STORED_LENGTH: usize = StoragePosition::HighBank as usize + PAGE_LENGTH;
/// The length of the chunks in which compact copies of memory share their unchanged bytes.
const CHUNK_LENGTH: usize = 0x1000;

pub type Rom = [u8; ROM_LENGTH];

/// The images to put in a machine's ROM sockets, and in those of its add-ons.
pub type Roms<'a> = &'a [(RomId, &'a Rom)];

/// Where a bank is stored while it is paged in.
const fn bank_position(bank: usize) -> StoragePosition {
    if bank < BANKS_128K { BANK_POSITIONS[bank] } else { StoragePosition::HighBank }
}

/// Where a ROM is stored. No machine has two ROMs that share a position.
const fn rom_position(rom: RomId) -> StoragePosition {
    match rom {
        RomId::Basic => StoragePosition::BasicRom,
        RomId::Editor128 | RomId::EditorPlus2 | RomId::Plus3Editor => StoragePosition::SecondRom,
        RomId::Plus3Syntax | RomId::TrDos => StoragePosition::ThirdRom,
        RomId::Plus3Dos | RomId::Cartridge => StoragePosition::FourthRom,
    }
}

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
enum Page {
    Rom(RomId),
    Ram(u8),
    /// A bank that the model lacks, as a 16K lacks two. It reads as 0xFF.
    MissingRam(u8),
}

#[derive(Clone, Copy, PartialEq)]
struct Slot {
    page: Page,
    is_writable: bool,
    /// Whether the CPU shares this page with the ULA, and so can be delayed there.
    is_contended: bool,
    position: StoragePosition,
}

impl Slot {
    const fn new(page: Page, is_contended: bool) -> Self {
        let position = match page {
            Page::Rom(rom) => rom_position(rom),
            Page::Ram(bank) | Page::MissingRam(bank) => bank_position(bank as usize),
        };
        Self { page, is_writable: matches!(page, Page::Ram(_)), is_contended, position }
    }
}

/// The slots of a 48K. Memory that is laid out like this is called flat, and the `flat_` methods
/// can use it without looking at the slots.
const FLAT: [Slot; SLOTS] = [
    Slot::new(Page::Rom(RomId::Basic), false),
    Slot::new(Page::Ram(BANKS_48K[0] as u8), true),
    Slot::new(Page::Ram(BANKS_48K[1] as u8), false),
    Slot::new(Page::Ram(BANKS_48K[2] as u8), false),
];

/// A table from a bit mask of 16K slots to the addresses in those slots. Bit `n` of the index stands
/// for slot `n`.
static ADDRESSES_OF_SLOTS: [RegionSet; 1 << SLOTS] = {
    let mut sets = [RegionSet::NONE; _];
    let mut index = 1usize;
    while index < sets.len() {
        let start = index.trailing_zeros() as u16 * PAGE_LENGTH as u16;
        sets[index] = sets[index & (index - 1)].with(start, start + (PAGE_LENGTH as u16 - 1));
        index += 1;
    }
    sets
};

/// Which ROM or RAM bank is in each 16K slot, with the model's properties and the latch values that
/// decide that.
#[derive(Clone, Copy, PartialEq)]
struct MemoryMap {
    roms: &'static [RomId],
    banks: &'static [usize],
    contended_banks: &'static [usize],
    /// Whether the fast path for the flat 48K layout is allowed on this model.
    may_be_flat: bool,
    has_tr_dos: bool,
    layout: Layout,
    /// The page in each 16K slot. `set_layout` derives the slots from the fields above, and derives
    /// `is_flat` and `contended_slots` from the slots.
    slots: [Slot; SLOTS],
    is_flat: bool,
    /// A bit for each slot that is contended.
    contended_slots: u8,
    /// A copy of `Layout::is_locked`, which every read of the keyboard needs.
    is_locked: bool,
}

impl MemoryMap {
    fn set_layout(&mut self, layout: Layout) {
        let all_ram = layout.all_ram_banks();
        let banks = all_ram.unwrap_or([0, BANKS_48K[0], BANKS_48K[1], layout.top_bank()]);
        for (number, bank) in banks.into_iter().enumerate().skip(all_ram.is_none().into()) {
            let page = if bank >= BANKS_128K || self.banks.contains(&bank) {
                Page::Ram
            } else {
                Page::MissingRam
            };
            self.slots[number] = Slot::new(page(bank as u8), self.contended_banks.contains(&bank));
        }
        if all_ram.is_none() {
            let own = self.roms[layout.rom_number().min(self.roms.len() - 1)];
            self.slots[0] = Slot::new(Page::Rom(layout.overlay.unwrap_or(own)), false);
        }
        self.layout = layout;
        self.is_locked = layout.is_locked();
        self.is_flat = self.may_be_flat && self.slots == FLAT;
        self.contended_slots = (0..)
            .zip(&self.slots)
            .map(|(number, slot)| u8::from(slot.is_contended) << number)
            .sum();
    }

    /// The number of the high bank that is paged in, if there is one.
    fn high_bank(&self) -> Option<usize> {
        match self.slots[SLOTS - 1].page {
            Page::Ram(bank) if usize::from(bank) >= BANKS_128K => Some(bank.into()),
            _ => None,
        }
    }
}

/// All of a machine's ROM and RAM, and how it is paged.
#[derive(PartialEq)]
pub struct Memory {
    bytes: [u8; STORED_LENGTH],
    map: MemoryMap,
    high_banks: HighBanks,
}

impl Clone for Memory {
    /// The derived method would copy the bytes twice, since it clones the high banks after them.
    #[inline(always)]
    fn clone(&self) -> Self {
        Self { high_banks: self.high_banks.clone(), ..*self }
    }
}

impl Memory {
    /// Makes the memory of a `model` that has just been switched on.
    pub fn new(model: &Model, roms: Roms) -> Box<Self> {
        let map = MemoryMap {
            roms: model.roms,
            banks: model.hardware.banks(),
            contended_banks: model.contention.banks,
            may_be_flat: model.may_be_flat(),
            has_tr_dos: false,
            layout: Layout::OF_48K,
            slots: FLAT,
            is_flat: true,
            contended_slots: 0,
            is_locked: true,
        };
        let high_banks = HighBanks::new(map.banks.len());
        let mut memory = Box::new(Self { bytes: [0; STORED_LENGTH], map, high_banks });
        for bank in BANKS_48K.into_iter().filter(|bank| !map.banks.contains(bank)) {
            memory.bank_mut(bank).fill(0xFF);
        }
        memory.reset(model, roms);
        memory
    }

    /// Fits these ROMs, and pages memory as a reset does. The RAM keeps its contents.
    pub(super) fn reset(&mut self, model: &Model, roms: Roms) {
        self.map.has_tr_dos = false;
        roms.iter().for_each(|&(id, image)| self.fit_rom(id, image));
        let overlay = roms.iter().map(|&(id, _)| id).find(|&id| id == RomId::Cartridge);
        self.set_layout(Layout { overlay, ..model.layout_at_reset() });
    }

    pub(super) fn fit_rom(&mut self, id: RomId, image: &Rom) {
        self.bytes.as_chunks_mut().0[rom_position(id).number()] = *image;
        self.map.has_tr_dos |= id == RomId::TrDos;
    }

    pub fn has_tr_dos(&self) -> bool {
        self.map.has_tr_dos
    }

    /// The cartridge that is plugged in, if there is one.
    pub fn cartridge(&self) -> Option<&Rom> {
        let is_there = self.map.layout.overlay == Some(RomId::Cartridge);
        is_there.then(|| &self.bytes.as_chunks().0[rom_position(RomId::Cartridge).number()])
    }

    pub fn layout(&self) -> Layout {
        self.map.layout
    }

    pub fn paging(&self) -> Paging {
        self.map.layout.paging
    }

    /// Sets the layout, even if the latches are locked.
    pub(super) fn set_layout(&mut self, layout: Layout) {
        let old = self.map.high_bank();
        self.map.set_layout(layout);
        let new = self.map.high_bank();
        if old != new {
            // The first exchange puts the old bank away, and the second fetches the new one.
            let room = &mut self.bytes.as_chunks_mut().0[StoragePosition::HighBank.number()];
            for bank in old.into_iter().chain(new) {
                std::mem::swap(room, self.high_banks.get_mut(bank));
            }
        }
    }

    /// The addresses at which an opcode fetch would page TR-DOS in or out just now.
    pub(super) fn tr_dos_switches(&self) -> &'static RegionSet {
        match self.rom_at(0) {
            Some(RomId::TrDos) => &beta::EXIT,
            Some(RomId::Basic) if self.map.has_tr_dos => &beta::ENTRY,
            _ => &RegionSet::NONE,
        }
    }

    /// Pages TR-DOS in or out, if an opcode fetch from `address` calls for that.
    pub(super) fn follow_fetch(&mut self, address: u16) {
        if self.tr_dos_switches().contains(address) {
            let overlay = self.map.layout.overlay.xor(Some(RomId::TrDos));
            self.set_layout(Layout { overlay, ..self.map.layout });
        }
    }

    /// Whether the machine can do no more than a 48K: it has no paging, or has locked it.
    pub fn is_in_48k_mode(&self) -> bool {
        self.map.is_locked
    }

    #[inline(always)]
    fn slot(&self, address: u16) -> &Slot {
        &self.map.slots[usize::from(address) / PAGE_LENGTH]
    }

    #[inline(always)]
    fn index(&self, address: u16) -> usize {
        self.slot(address).position as usize + usize::from(address) % PAGE_LENGTH
    }

    /// The ROM that is paged in at `address`, unless there is RAM there.
    pub fn rom_at(&self, address: u16) -> Option<RomId> {
        match self.slot(address).page {
            Page::Rom(rom) => Some(rom),
            Page::Ram(_) | Page::MissingRam(_) => None,
        }
    }

    /// The bank that is paged in at `address`, unless there is a ROM there.
    pub fn bank_at(&self, address: u16) -> Option<u8> {
        match self.slot(address).page {
            Page::Rom(_) => None,
            Page::Ram(bank) | Page::MissingRam(bank) => Some(bank),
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

    /// The word that is `depth` words below the top of the stack at `sp`.
    pub fn stack_word(&self, sp: u16, depth: u16) -> u16 {
        self.word(sp.wrapping_add(2 * depth))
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

    /// Returns `length` bytes from `start`, or fewer if memory ends first, as a 48K would see them:
    /// the 48 BASIC ROM and banks 5, 2 and 0, whatever is really paged in.
    pub fn unpaged(&self, start: u16, length: usize) -> &[u8] {
        let rest = &self.bytes[usize::from(start)..=u16::MAX.into()];
        &rest[..length.min(rest.len())]
    }

    /// A bank of RAM, whether or not it is paged in.
    pub fn bank(&self, number: usize) -> &[u8; BANK_LENGTH] {
        if self.is_put_away(number) {
            self.high_banks.get(number)
        } else {
            &self.bytes.as_chunks().0[bank_position(number).number()]
        }
    }

    /// A bank of RAM. If it is above a 128K's eight, the machine must have it.
    pub fn bank_mut(&mut self, number: usize) -> &mut [u8; BANK_LENGTH] {
        if self.is_put_away(number) {
            self.high_banks.get_mut(number)
        } else {
            &mut self.bytes.as_chunks_mut().0[bank_position(number).number()]
        }
    }

    #[inline(always)]
    fn is_put_away(&self, bank: usize) -> bool {
        bank >= BANKS_128K && self.map.high_bank() != Some(bank)
    }

    /// The bytes of the displayed screen from `address` to the end of the attributes. `address` must
    /// be in `SCREEN` (from 0x4000), even when a 128K or a Timex is showing its second screen.
    #[inline(always)]
    pub fn screen_from(&self, address: u16) -> &[u8] {
        let bank = self.bank(self.paging().screen_bank());
        let screen = &bank[self.map.layout.scld.screen_offset().into()..];
        &screen[usize::from(address - SCREEN.start)..SCREEN.len()]
    }

    /// Makes a copy that shares with `earlier` every chunk that has not changed.
    pub(super) fn compact(&self, earlier: Option<&CompactMemory>) -> CompactMemory {
        let share = |(number, chunk): (usize, &[u8; CHUNK_LENGTH])| {
            let same =
                earlier.map(|earlier| &earlier.chunks[number]).filter(|old| ***old == *chunk);
            same.map_or_else(|| Arc::new(*chunk), Arc::clone)
        };
        let chunks = self.bytes.as_chunks().0.iter().enumerate().map(share).collect();
        let high_banks = match earlier {
            Some(earlier) => self.high_banks.sharing_with(&earlier.high_banks),
            None => self.high_banks.clone(),
        };
        CompactMemory { chunks, map: self.map, high_banks }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Memory with {:02X?}", self.map.layout)
    }
}

/// A copy of memory that is kept for rewinding, and takes little room.
#[derive(Clone)]
pub struct CompactMemory {
    chunks: Vec<Arc<[u8; CHUNK_LENGTH]>>,
    map: MemoryMap,
    high_banks: HighBanks,
}

impl CompactMemory {
    pub(super) fn expand(&self) -> Box<Memory> {
        let high_banks = self.high_banks.clone();
        let mut memory = Box::new(Memory { bytes: [0; STORED_LENGTH], map: self.map, high_banks });
        for (chunk, kept) in memory.bytes.as_chunks_mut().0.iter_mut().zip(&self.chunks) {
            *chunk = **kept;
        }
        memory
    }
}
