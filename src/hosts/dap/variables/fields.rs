//! The paging and AY values that the editor shows. Each is a bit field of the byte last written to
//! a paging port or an AY register.

use crate::emulator::Command;
use crate::hardware::machine::{Latch, Machine};

#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub name: &'static str,
    latch: Latch,
    /// The mask of the field's bits in its latch. A mask above 0xFF continues into the next AY
    /// register.
    mask: u16,
}

const fn field(name: &'static str, latch: Latch, mask: u16) -> Field {
    Field { name, latch, mask }
}

pub const PAGING: [Field; 8] = [
    field("bank at 0xC000", Latch::Paging, 0x07),
    field("second screen", Latch::Paging, 0x08),
    field("ROM", Latch::Paging, 0x10),
    field("locked", Latch::Paging, 0x20),
    field("port 0x7FFD", Latch::Paging, 0xFF),
    field("port 0x1FFD", Latch::Plus3Paging, 0xFF),
    field("port 0xEFF7", Latch::Pentagon, 0xFF),
    field("port 0xFF", Latch::Scld, 0xFF),
];

pub const SOUND: [Field; 10] = [
    field("tone A", Latch::Sound(0), 0x0FFF),
    field("tone B", Latch::Sound(2), 0x0FFF),
    field("tone C", Latch::Sound(4), 0x0FFF),
    field("noise", Latch::Sound(6), 0x1F),
    field("mixer", Latch::Sound(7), 0xFF),
    field("volume A", Latch::Sound(8), 0x1F),
    field("volume B", Latch::Sound(9), 0x1F),
    field("volume C", Latch::Sound(10), 0x1F),
    field("envelope period", Latch::Sound(11), 0xFFFF),
    field("envelope shape", Latch::Sound(13), 0x0F),
];

impl Field {
    /// Whether `machine` has the paging port or the AY register that holds this field.
    pub fn is_in(self, machine: &Machine) -> bool {
        machine.latch(self.latch).is_some()
    }

    pub fn largest(self) -> u16 {
        self.mask >> self.mask.trailing_zeros()
    }

    pub fn value(self, machine: &Machine) -> u16 {
        (self.latched(machine) & self.mask) >> self.mask.trailing_zeros()
    }

    /// The commands that give the field a value, and leave the other bits of its latches alone.
    pub fn setting(self, value: u16, machine: &Machine) -> Vec<Command> {
        let bits = self.latched(machine) & !self.mask | value << self.mask.trailing_zeros();
        let bytes = self.latches().into_iter().zip(bits.to_le_bytes());
        bytes.map(|(latch, byte)| Command::SetLatch(latch, byte)).collect()
    }

    /// The latches that hold the field, the low byte first.
    fn latches(self) -> Vec<Latch> {
        match self.latch {
            Latch::Sound(low) if self.mask > u8::MAX.into() => {
                vec![self.latch, Latch::Sound(low + 1)]
            }
            latch => vec![latch],
        }
    }

    /// The unmasked value of the one or two latches that hold the field.
    fn latched(self, machine: &Machine) -> u16 {
        let bytes = self.latches().into_iter().rev().map(|it| machine.latch(it).unwrap_or(0));
        bytes.fold(0, |high, byte| high << 8 | u16::from(byte))
    }
}
