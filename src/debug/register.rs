//! The Z80's registers and flags by name, for expressions and for setting them.

use crate::hardware::cpu::{Registers, flag};

/// The names of the whole registers. Any other name, such as `a` or `zf`, means some bits of one of
/// these. `ir` is I and R as a pair.
const WHOLE: [&str; 16] = [
    "pc", "sp", "af", "bc", "de", "hl", "af'", "bc'", "de'", "hl'", "ix", "iy", "ir", "im", "iff1",
    "iff2",
];
const FLAGS: [(&str, u8); 6] = [
    ("sf", flag::SIGN),
    ("zf", flag::ZERO),
    ("hf", flag::HALF_CARRY),
    ("pf", flag::PARITY),
    ("nf", flag::SUBTRACT),
    ("cf", flag::CARRY),
];
/// The names of the high and low halves of each register in `WHOLE`, in the same order.
#[rustfmt::skip]
const HALVES: [[&str; 2]; 13] = [
    ["", ""], ["", ""], ["a", "f"], ["b", "c"], ["d", "e"], ["h", "l"], ["a'", "f'"], ["b'", "c'"],
    ["d'", "e'"], ["h'", "l'"], ["ixh", "ixl"], ["iyh", "iyl"], ["i", "r"],
];
const LAST_MODE: u16 = 2;

/// A register, half of a pair, or a flag: the bits in `mask` of one of the registers in `WHOLE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    whole: usize,
    mask: u16,
}

#[rustfmt::skip]
fn words(all: &Registers) -> [u16; WHOLE.len()] {
    [
        all.pc, all.sp, all.af, all.bc, all.de, all.hl, all.af_alt, all.bc_alt, all.de_alt,
        all.hl_alt, all.ix, all.iy, u16::from_be_bytes([all.i, all.r]), all.interrupt_mode.into(),
        all.iff1.into(), all.iff2.into(),
    ]
}

impl Register {
    pub fn named(name: &str) -> Option<Self> {
        let is_it = |own: &&str| !own.is_empty() && own.eq_ignore_ascii_case(name);
        if let Some(whole) = WHOLE.iter().position(is_it) {
            let mask = if WHOLE[whole].starts_with("iff") { 1 } else { u16::MAX };
            return Some(Self { whole, mask });
        }
        if let Some(half) = HALVES.as_flattened().iter().position(is_it) {
            return Some(Self { whole: half / 2, mask: [0xFF00, 0x00FF][half % 2] });
        }
        let &(_, bit) = FLAGS.iter().find(|(own, _)| is_it(own))?;
        Some(Self { mask: bit.into(), ..Self::named("af")? })
    }

    /// The largest value that the register can hold.
    pub fn largest(self) -> u16 {
        if WHOLE[self.whole] == "im" { LAST_MODE } else { self.mask >> self.mask.trailing_zeros() }
    }

    pub fn value(self, registers: &Registers) -> u16 {
        (words(registers)[self.whole] & self.mask) >> self.mask.trailing_zeros()
    }

    /// Returns `old` with this register set to `value`. Setting PC also wakes a halted CPU.
    #[rustfmt::skip]
    pub fn with_value(self, old: &Registers, value: u16) -> Registers {
        let mut words = words(old);
        words[self.whole] = words[self.whole] & !self.mask | value << self.mask.trailing_zeros();
        let [pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, ir, mode, iff1, iff2] = words;
        let [i, r] = ir.to_be_bytes();
        Registers {
            pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, i, r,
            interrupt_mode: mode as u8, iff1: iff1 != 0, iff2: iff2 != 0,
            halted: old.halted && WHOLE[self.whole] != "pc", memptr: old.memptr,
        }
    }
}

/// Shows the flags as in `SZ-P-C`, with a letter for each one that is set.
pub fn flags(registers: &Registers) -> String {
    let letter = |(name, bit): (&str, u8)| match registers.f() & bit {
        0 => "-".to_owned(),
        _ => name[..1].to_uppercase(),
    };
    FLAGS.map(letter).concat()
}
