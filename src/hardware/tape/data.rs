//! Bytes encoded as the ROM saves them.
//!
//! A block starts with a pilot tone: a few seconds of equal pulses, which a loader can recognise
//! and lock on to. Two short sync pulses mark the end of that tone. Then come the bytes, top bit
//! first. Each bit is two equal pulses, short for a 0 and twice as long for a 1.
//!
//! Many games have a turbo loader, which keeps this scheme but uses shorter pulses.

use super::pulse::{Extent, Run};

// The lengths of the ROM's pulses in T-states, and the number of pulses in its pilot tones.
const PILOT_PULSE: u32 = 2168;
const SYNC_PULSES: [u16; 2] = [667, 735];
const BIT_PULSES: [u16; 2] = [855, 1710];
const HEADER_PILOT_PULSES: u16 = 8063;
const DATA_PILOT_PULSES: u16 = 3223;
/// The fewest pilot pulses that the ROM's loader is sure to accept. After the first edge the ROM
/// waits for about one second, and then counts 256 pairs of pulses.
const SHORTEST_PILOT: usize = 2300;
/// The tolerance on a pulse's length. A pulse is sure to load if it differs from the ROM's length
/// by at most one part in this many.
const TOLERANCE: u32 = 12;

/// A block of bytes, with the timings of its pulses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    pub timing: Timing,
    /// The block's bytes. In the ROM's format they are a flag byte, the data and a parity byte, but
    /// real tapes may hold anything.
    pub bytes: Vec<u8>,
    /// How many low bits of the last byte are not played, from 0 to 7.
    pub unused_bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The pilot tone, and the lengths of the two sync pulses. A "pure data" block has neither.
    pub lead_in: Option<(Run, [u16; 2])>,
    /// The length in T-states of each pulse of a 0 bit, and of each pulse of a 1 bit.
    pub bits: [u16; 2],
}

impl Timing {
    fn standard(bytes: &[u8]) -> Self {
        let is_header = matches!(bytes, [0x00..=0x7F, ..]);
        let count = if is_header { HEADER_PILOT_PULSES } else { DATA_PILOT_PULSES };
        Self {
            lead_in: Some((Run { t_states: PILOT_PULSE, count }, SYNC_PULSES)),
            bits: BIT_PULSES,
        }
    }
}

fn is_near(t_states: impl Into<u32>, standard: impl Into<u32>) -> bool {
    let standard = standard.into();
    t_states.into().abs_diff(standard) <= standard / TOLERANCE
}

impl Data {
    pub fn standard(bytes: Vec<u8>) -> Self {
        Self { timing: Timing::standard(&bytes), bytes, unused_bits: 0 }
    }

    pub fn is_standard(&self) -> bool {
        self.timing == Timing::standard(&self.bytes) && self.unused_bits == 0
    }

    /// Whether the block is whole bytes, at close to the ROM's speed.
    pub fn has_rom_speed(&self) -> bool {
        let [zero, one] = self.timing.bits;
        is_near(zero, BIT_PULSES[0]) && is_near(one, BIT_PULSES[1]) && self.unused_bits == 0
    }

    /// Whether the ROM is sure to load the block if it starts listening `missed` pulses into the
    /// pilot tone.
    pub fn suits_rom_after(&self, missed: usize) -> bool {
        self.has_rom_speed()
            && self.timing.lead_in.is_some_and(|(pilot, sync)| {
                is_near(pilot.t_states, PILOT_PULSE)
                    && usize::from(pilot.count) >= missed + SHORTEST_PILOT
                    && sync.iter().zip(SYNC_PULSES).all(|(&pulse, usual)| is_near(pulse, usual))
            })
    }

    pub fn bits(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.unused_bits.into())
    }

    /// The length in T-states of the block's pulse at index `number`, counted from 0 at the start of
    /// the block. `None` if the index is past the end.
    #[inline]
    pub(super) fn pulse(&self, mut number: usize) -> Option<u32> {
        if let Some((pilot, sync)) = self.timing.lead_in {
            match number.checked_sub(pilot.count.into()) {
                None => return Some(pilot.t_states),
                Some(in_sync @ 0..2) => return Some(sync[in_sync].into()),
                Some(after_pilot) => number = after_pilot - sync.len(),
            }
        }
        let bit = number / 2;
        (bit < self.bits()).then(|| {
            let is_one = self.bytes[bit / 8] << (bit % 8) & 0x80 != 0;
            self.timing.bits[usize::from(is_one)].into()
        })
    }

    /// The duration and pulse count of the pilot tone, the sync pulses and the first `bits` bits of
    /// data.
    pub(super) fn extent_before(&self, bits: usize) -> Extent {
        let lead_in = self.timing.lead_in.map_or(Extent::default(), |(pilot, [first, second])| {
            pilot.extent() + Extent::pulse(first) + Extent::pulse(second)
        });
        let whole: u64 = self.bytes[..bits / 8].iter().map(|byte| byte.count_ones() as u64).sum();
        let part = self.bytes.get(bits / 8).map_or(0, |&byte| u16::from(byte) >> (8 - bits % 8));
        let ones = whole + u64::from(part.count_ones());
        let [zero, one] = self.timing.bits.map(|t_states| Extent::pulse(t_states) * 2);
        lead_in + zero * (bits as u64 - ones) + one * ones
    }
}
