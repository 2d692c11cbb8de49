//! Bytes in the ROM's own scheme: a pilot tone, two sync pulses, and two equal pulses to a bit.
//! Turbo loaders keep the scheme and change the lengths.

use super::wave::{Extent, Run};

const PILOT_PULSE: u32 = 2168;
const SYNC_PULSES: [u16; 2] = [667, 735];
const BIT_PULSES: [u16; 2] = [855, 1710];
const HEADER_PILOT_PULSES: u16 = 8063;
const DATA_PILOT_PULSES: u16 = 3223;
/// The ROM looks away for a second, and then wants 256 whole waves.
const SHORTEST_PILOT: usize = 2300;
/// How far a pulse may be from the ROM's own and still be sure to load, as a fraction.
const TOLERANCE: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Data {
    pub timing: Timing,
    /// For the ROM: a flag, the data, and a parity byte. Real tapes break every rule.
    pub bytes: Vec<u8>,
    /// From 0 to 7. The top bits of the last byte are the ones played.
    pub unused_bits: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The pilot tone and the sync pulses.
    pub lead_in: Option<(Run, [u16; 2])>,
    /// The pulses of a zero, and of a one.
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

    /// Whether its bits are whole bytes at about the ROM's speed.
    pub fn has_rom_speed(&self) -> bool {
        let [zero, one] = self.timing.bits;
        is_near(zero, BIT_PULSES[0]) && is_near(one, BIT_PULSES[1]) && self.unused_bits == 0
    }

    /// Whether the ROM is sure to read it, having missed so many pulses of its pilot tone.
    pub fn suits_rom_after(&self, missed: usize) -> bool {
        self.has_rom_speed()
            && self.timing.lead_in.is_some_and(|(pilot, sync)| {
                is_near(pilot.t_states, PILOT_PULSE)
                    && usize::from(pilot.count) >= missed + SHORTEST_PILOT
                    && sync.iter().zip(SYNC_PULSES).all(|(&own, usual)| is_near(own, usual))
            })
    }

    pub fn bits(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.unused_bits.into())
    }

    /// The length of pulse number `number`.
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

    /// The lead-in and the first `bits` bits.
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
