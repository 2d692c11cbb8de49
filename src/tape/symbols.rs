//! Data in any scheme at all: an alphabet of short waves, and a string of them.

use super::wave::{Extent, Piece, Progress, Start};

/// A symbol has fewer pulses than this.
const SLOTS: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub start: Start,
    pub pulses: Vec<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    pub lead_alphabet: Vec<Symbol>,
    /// The pilot and sync: symbols, and how many times each comes.
    pub lead: Vec<(u8, u16)>,
    pub alphabet: Vec<Symbol>,
    pub count: usize,
    /// `count` symbols, packed from the top bit down in as few bits as the alphabet needs.
    pub packed: Vec<u8>,
}

impl Symbol {
    fn extent(&self) -> Extent {
        let t_states = self.pulses.iter().map(|&pulse| u64::from(pulse)).sum();
        Extent { t_states, pulses: self.pulses.len().max(1) as u64 }
    }
}

impl Symbols {
    pub fn bits_for(alphabet_length: usize) -> usize {
        alphabet_length.next_power_of_two().trailing_zeros() as usize
    }

    fn number_at(&self, place: usize) -> usize {
        let width = Self::bits_for(self.alphabet.len());
        let byte = |offset| self.packed.get(place * width / 8 + offset).copied().unwrap_or(0);
        let window = u32::from(u16::from_be_bytes([byte(0), byte(1)]));
        (window >> (16 - width - place * width % 8)) as usize & ((1 << width) - 1)
    }

    /// `within` counts a symbol's repeats in `SLOTS`, and its pulses in ones.
    pub(super) fn next(&self, progress: &mut Progress) -> Option<Piece> {
        let (symbol, repeats) = match self.lead.get(progress.item) {
            Some(&(number, repeats)) => (self.lead_alphabet.get(usize::from(number)), repeats),
            None => {
                let place = Some(progress.item - self.lead.len()).filter(|&at| at < self.count)?;
                (self.alphabet.get(self.number_at(place)), 1)
            }
        };
        let Some(symbol) = symbol.filter(|symbol| !symbol.pulses.is_empty() && repeats > 0) else {
            progress.next_item();
            return Some(Piece { t_states: 0, start: Start::NoEdge });
        };
        let pulse = (progress.within % SLOTS) as usize;
        progress.within += if pulse + 1 < symbol.pulses.len() { 1 } else { SLOTS - pulse as u64 };
        if progress.within / SLOTS == u64::from(repeats) {
            progress.next_item();
        }
        let start = if pulse == 0 { symbol.start } else { Start::Edge };
        Some(Piece { t_states: symbol.pulses[pulse].into(), start })
    }

    pub(super) fn extent(&self) -> Extent {
        let extents = |alphabet: &[Symbol]| -> [Extent; 256] {
            std::array::from_fn(|at| alphabet.get(at).map_or(Extent::pulse(0u64), Symbol::extent))
        };
        let (lead, data) = (extents(&self.lead_alphabet), extents(&self.alphabet));
        let lead = self.lead.iter().map(|&(at, repeats)| lead[usize::from(at)] * repeats.into());
        let data = match self.alphabet.len() {
            // These take no bits, so a short block can have billions.
            0 | 1 => data[0] * self.count as u64,
            _ => (0..self.count).map(|place| data[self.number_at(place)]).sum(),
        };
        lead.sum::<Extent>() + data
    }
}
