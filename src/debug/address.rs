//! An address that may name its bank.
//!
//! A 128K has eight banks that take turns at 0xC000, so an address there can mean eight bytes. One
//! with a bank means that bank's byte, paged in or not. A bare one means whatever is paged in.

use std::fmt;

use crate::hardware::machine::{BANK_LENGTH, BANKS_48K, MOST_BANKS, Memory};

/// The start of the slot at which a 128K pages in its banks.
pub const TOP_SLOT: u16 = 0xC000;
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
    /// The address `value`, with the RAM bank that is now paged in there, if any.
    pub fn paged(value: u16, memory: &Memory) -> Self {
        Self { bank: memory.bank_at(value), value }
    }

    /// The address `value`, with the bank that BASIC normally has there (5, 2 or 0), whatever is
    /// paged in now.
    pub fn of_basic(value: u16) -> Self {
        Self { bank: usual_bank(value), value }
    }

    /// Makes an address from an assembler's value and bank. The bank is dropped if it does not
    /// exist, or if it is the one that is normally fixed there (5 at 0x4000, or 2 at 0x8000).
    pub fn assembled(value: u16, bank: Option<u8>) -> Self {
        let is_fixed = value < TOP_SLOT && bank == usual_bank(value);
        Self { bank: bank.filter(|&bank| usize::from(bank) < MOST_BANKS && !is_fixed), value }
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

    /// Reads `count` bytes from this address on. It stops early at the end of memory, or of the
    /// address's bank.
    pub fn bytes(self, count: usize, memory: &Memory) -> impl Iterator<Item = u8> {
        (0..count.min(self.room())).map(move |distance| self.plus(distance as u16).byte(memory))
    }

    /// This address with a bank filled in. If it names no bank, it gets the one that is now paged
    /// in there.
    pub fn resolved(self, memory: &Memory) -> Self {
        Self { bank: self.bank.or(memory.bank_at(self.value)), ..self }
    }

    /// The four addresses, one in each 16K slot, at which this byte would appear if its bank were
    /// paged into that slot.
    pub fn aliases(self) -> [u16; 4] {
        [0, 1, 2, 3].map(|slot| slot * SLOT_LENGTH + self.value % SLOT_LENGTH)
    }

    /// Whether two addresses name the same byte, as 5:0x4000 and 5:0xC000 do. Both must have had
    /// their banks filled in, as by `resolved`.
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
