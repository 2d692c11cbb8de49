//! The 48K memory map: 16K of ROM, 16K of RAM shared with the ULA, and 32K of the CPU's own.

use std::fmt;
use std::ops::Range;

pub const ROM_LENGTH: usize = 0x4000;
pub const RAM_START: u16 = 0x4000;
pub const RAM_LENGTH: usize = 0xC000;
/// The RAM that the CPU has to share with the ULA.
pub const CONTENDED: Range<u16> = RAM_START..0x8000;

pub type Rom = [u8; ROM_LENGTH];

#[derive(Clone, PartialEq)]
pub struct Memory([u8; 1 << 16]);

impl Memory {
    pub fn new(rom: &Rom) -> Self {
        let mut bytes = [0; 1 << 16];
        bytes[..ROM_LENGTH].copy_from_slice(rom);
        Self(bytes)
    }

    #[inline(always)]
    pub fn byte(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    pub fn word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.byte(address), self.byte(address.wrapping_add(1))])
    }

    /// `length` bytes from `start`, or as many as there are below the top of memory.
    pub fn bytes(&self, start: u16, length: usize) -> &[u8] {
        let rest = &self.0[usize::from(start)..];
        &rest[..length.min(rest.len())]
    }

    /// Writing to the ROM does nothing.
    #[inline(always)]
    pub fn set_byte(&mut self, address: u16, value: u8) {
        if address >= RAM_START {
            self.0[usize::from(address)] = value;
        }
    }

    pub fn set_bytes(&mut self, start: u16, values: &[u8]) {
        for (offset, &value) in values.iter().enumerate() {
            self.set_byte(start.wrapping_add(offset as u16), value);
        }
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Memory")
    }
}
