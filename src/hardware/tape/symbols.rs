//! Data in any encoding, which TZX calls generalised data.
//!
//! An alphabet defines each symbol as a short sequence of pulses, and the data is a string of those
//! symbols. The lead-in (the pilot tone and sync pulses) has an alphabet of its own.

use super::pulse::{Extent, Progress, RelativePulse, Start};

/// The multiplier that packs a repeat count and a pulse index into `Progress::within`. It is one more
/// than the most pulses that a symbol can have.
const SLOTS: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub start: Start,
    pub pulses: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    pub lead_alphabet: Vec<Symbol>,
    /// The lead-in, as indexes into `lead_alphabet`, each with the number of times that it repeats.
    pub lead: Vec<(u8, u16)>,
    pub alphabet: Vec<Symbol>,
    pub count: usize,
    /// The data: `count` indexes into `alphabet`, packed top bit first in as few bits as they need.
    pub packed: Vec<u8>,
}

impl Symbol {
    fn extent(&self) -> Extent {
        let t_states = self.pulses.iter().map(|&pulse| u64::from(pulse)).sum();
        Extent { t_states, pulses: self.pulses.len().max(1) as u64 }
    }
}

impl Symbols {
    /// The number of bits needed to store one symbol of an alphabet that has `alphabet_length`
    /// symbols.
    pub fn bits_for(alphabet_length: usize) -> usize {
        alphabet_length.next_power_of_two().trailing_zeros() as usize
    }

    fn number_at(&self, index: usize) -> usize {
        let width = Self::bits_for(self.alphabet.len());
        let byte = |offset| self.packed.get(index * width / 8 + offset).copied().unwrap_or(0);
        let window = u32::from(u16::from_be_bytes([byte(0), byte(1)]));
        (window >> (16 - width - index * width % 8)) as usize & ((1 << width) - 1)
    }

    /// Returns the next pulse. `progress.within` is the symbol's repeats so far times `SLOTS`, plus
    /// the index of the pulse in the symbol.
    pub(super) fn next(&self, progress: &mut Progress) -> Option<RelativePulse> {
        let (symbol, repeats) = match self.lead.get(progress.item) {
            Some(&(number, repeats)) => (self.lead_alphabet.get(usize::from(number)), repeats),
            None => {
                let index = Some(progress.item - self.lead.len()).filter(|&at| at < self.count)?;
                (self.alphabet.get(self.number_at(index)), 1)
            }
        };
        let Some(symbol) = symbol.filter(|symbol| !symbol.pulses.is_empty() && repeats > 0) else {
            progress.next_item();
            return Some(RelativePulse { t_states: 0, start: Start::NoEdge });
        };
        let pulse = (progress.within % SLOTS) as usize;
        progress.within += if pulse + 1 < symbol.pulses.len() { 1 } else { SLOTS - pulse as u64 };
        if progress.within / SLOTS == u64::from(repeats) {
            progress.next_item();
        }
        let start = if pulse == 0 { symbol.start } else { Start::Edge };
        Some(RelativePulse { t_states: symbol.pulses[pulse].into(), start })
    }

    pub(super) fn extent(&self) -> Extent {
        let extents = |alphabet: &[Symbol]| -> [Extent; 256] {
            std::array::from_fn(|at| alphabet.get(at).map_or(Extent::pulse(0u64), Symbol::extent))
        };
        let lead = extents(&self.lead_alphabet);
        let data = extents(&self.alphabet);
        let lead = self.lead.iter().map(|&(at, repeats)| lead[usize::from(at)] * repeats.into());
        let data = match self.alphabet.len() {
            // With at most one symbol in the alphabet, each symbol takes zero bits, so a short block
            // can hold billions. Multiply, instead of adding them up one by one.
            0 | 1 => data[0] * self.count as u64,
            _ => (0..self.count).map(|index| data[self.number_at(index)]).sum(),
        };
        lead.sum::<Extent>() + data
    }
}
