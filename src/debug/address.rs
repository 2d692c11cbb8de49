//! An address that may name its bank.
//!
//! A 128K has eight banks that take turns at 0xC000, so an address there can mean eight bytes. One
//! with a bank means that bank's byte, paged in or not. A bare one means whatever is paged in.

use std::fmt;

use crate::hardware::machine::{BANK_LENGTH, BANKS_48K, Memory};

/// The start of the slot at which a 128K pages in its banks.
pub const TOP_SLOT: u16 = 0xC000;
pub const BANKS: u8 = 8;
const SLOT_LENGTH: u16 = BANK_LENGTH as u16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub bank: Option<u8>,
    pub value: u16,
}

impl From<u16> for Address {
    fn from(value: u16) -> Self {
        Self { bank: None, value }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(bank) = self.bank {
            write!(formatter, "{bank}:")?;
        }
        write!(formatter, "0x{:04X}", self.value)
    }
}

/// The bank that a 48K has at an address.
fn usual_bank(value: u16) -> Option<u8> {
    Some(BANKS_48K[usize::from(value / SLOT_LENGTH).checked_sub(1)?] as u8)
}

impl Address {
    /// The byte that the CPU now sees at `value`.
    pub fn paged(value: u16, memory: &Memory) -> Self {
        Self { bank: memory.bank_at(value), value }
    }

    /// The byte that BASIC has at `value`, whatever is paged in.
    pub fn of_basic(value: u16) -> Self {
        Self { bank: usual_bank(value), value }
    }

    /// An address as an assembler gives it. A bank that is always in its slot is left out.
    pub fn assembled(value: u16, bank: Option<u8>) -> Self {
        let is_fixed = value < TOP_SLOT && bank == usual_bank(value);
        Self { bank: bank.filter(|&bank| bank < BANKS && !is_fixed), value }
    }

    /// This address without its bank.
    pub fn bare(self) -> Self {
        self.value.into()
    }

    /// The address that is `distance` bytes further on. An address with a bank wraps round within
    /// its slot.
    pub fn plus(self, distance: u16) -> Self {
        let value = match self.bank {
            Some(_) => self.slot_start() + self.value.wrapping_add(distance) % SLOT_LENGTH,
            None => self.value.wrapping_add(distance),
        };
        Self { value, ..self }
    }

    /// The number of bytes from this address to the end of memory, or to the end of its bank if it
    /// has one.
    pub fn room(self) -> usize {
        match self.bank {
            Some(_) => BANK_LENGTH - self.offset(),
            None => usize::from(!self.value) + 1,
        }
    }

    pub fn byte(self, memory: &Memory) -> u8 {
        self.bank
            .map_or_else(|| memory.byte(self.value), |it| memory.bank(it.into())[self.offset()])
    }

    /// The `count` bytes from here on, or fewer if there is no room for them.
    pub fn bytes(self, count: usize, memory: &Memory) -> impl Iterator<Item = u8> {
        (0..count.min(self.room())).map(move |distance| self.plus(distance as u16).byte(memory))
    }

    /// This address with its own bank, or else with the one that is paged in.
    pub fn resolved(self, memory: &Memory) -> Self {
        Self { bank: self.bank.or(memory.bank_at(self.value)), ..self }
    }

    /// The four addresses at which the CPU could see this byte, if its bank were paged in there.
    pub fn aliases(self) -> [u16; 4] {
        [0, 1, 2, 3].map(|slot| slot * SLOT_LENGTH + self.value % SLOT_LENGTH)
    }

    /// Whether two resolved addresses name the same byte, as 0x4000 and 5:0xC000 do.
    pub fn is_same_byte(self, other: Self) -> bool {
        self == other
            || self.bank.is_some() && (self.bank, self.offset()) == (other.bank, other.offset())
    }

    fn offset(self) -> usize {
        usize::from(self.value % SLOT_LENGTH)
    }

    fn slot_start(self) -> u16 {
        self.value / SLOT_LENGTH * SLOT_LENGTH
    }
}
