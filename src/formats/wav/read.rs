//! Reads a WAV as a tape. The samples are streamed and only the pulses are kept, so the file can be
//! very large.

use std::io::{BufRead, BufReader, Read};
use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};

use super::chunks::{self, Header, SampleFormat};
use super::edges::Trigger;
use crate::formats::{PULSE_LIMIT, Parsed};
use crate::hardware::tape::{SampledTapeBuilder, Tape};

/// The factor by which `Downmixer::movement`, a running measure of signal activity, decays at each
/// sample.
const MOVEMENT_DECAY: f32 = 0.999;

pub fn read(file: &mut dyn BufRead) -> Result<Parsed<Tape>> {
    let header = chunks::read_header(file)?;
    match header.format {
        SampleFormat::Unsigned8 => pulses(file, &header, |[byte]| scaled([0, 0, 0, byte ^ 0x80])),
        SampleFormat::Signed16 => pulses(file, &header, |[low, high]| scaled([0, 0, low, high])),
        SampleFormat::Signed24 => {
            pulses(file, &header, |[low, middle, high]| scaled([0, low, middle, high]))
        }
        SampleFormat::Signed24In32 => {
            pulses(file, &header, |[low, middle, high, _]| scaled([0, low, middle, high]))
        }
        SampleFormat::Signed32 => pulses(file, &header, scaled),
        SampleFormat::Float32 => pulses(file, &header, f32::from_le_bytes),
    }
}

/// A signed 32-bit sample as a level from -1 to 1.
fn scaled(bytes: [u8; 4]) -> f32 {
    i32::from_le_bytes(bytes) as f32 / -(i32::MIN as f32)
}

/// Reads the samples, and finds the pulses in them. `decode` turns a sample's bytes into a level.
fn pulses<const LENGTH: usize>(
    file: &mut dyn BufRead,
    header: &Header,
    decode: impl Fn([u8; LENGTH]) -> f32,
) -> Result<Parsed<Tape>> {
    let rate = NonZeroU32::new(header.rate).context("the recording has no sample rate")?;
    // Wrapping the `dyn` reader in a concrete `BufReader` avoids a virtual call for each sample.
    let mut file = BufReader::new(file);
    let mut trigger = Trigger::new(rate.get());
    let mut builder = SampledTapeBuilder::new(rate, false);
    let mut mixer = Downmixer::default();
    let mut pulses = 0;
    let mut warnings = Vec::new();
    for _ in 0..header.frames * u32::from(header.channels) {
        let mut bytes = [0; LENGTH];
        if file.read_exact(&mut bytes).is_err() {
            if header.has_length {
                warnings.push("the recording is cut short".to_owned());
            }
            break;
        }
        let sample = decode(bytes);
        // A float sample may be huge, infinite or NaN.
        let sample = if sample.abs() <= f32::from(i16::MAX) { sample } else { 0.0 };
        if let Some(length) = mixer.take(sample, header.channels).and_then(|mix| trigger.take(mix))
        {
            builder.push(length);
            pulses += 1;
            ensure!(
                pulses <= PULSE_LIMIT,
                "the recording is too long to open: it has over {PULSE_LIMIT} pulses"
            );
        }
    }
    ensure!(pulses > 1, warnings.pop().unwrap_or_else(|| "the recording is silent".to_owned()));
    builder.push(trigger.finish());
    Ok(Parsed::new(builder.finish(), warnings))
}

/// Mixes the first two channels into one. Normally the channels are added. If one channel has
/// inverted polarity, so that adding would cancel the signal, they are subtracted instead.
#[derive(Default)]
struct Downmixer {
    channel: u16,
    sides: [f32; 2],
    /// The previous values of left plus right, and of left minus right.
    before: [f32; 2],
    /// A decaying total of how much each mix has changed: left plus right, and left minus right.
    movement: [f32; 2],
}

impl Downmixer {
    /// Takes the sample of the next channel in turn. Returns the mixed sample after the frame's last
    /// channel, and `None` before then.
    #[inline]
    fn take(&mut self, sample: f32, channels: u16) -> Option<f32> {
        if channels == 1 {
            return Some(sample);
        }
        if let Some(side) = self.sides.get_mut(usize::from(self.channel)) {
            *side = sample;
        }
        self.channel += 1;
        if self.channel < channels {
            return None;
        }
        let [left, right] = self.sides;
        let mixes = [left + right, left - right];
        for (index, mix) in mixes.into_iter().enumerate() {
            let change = (mix - self.before[index]).abs() + f32::EPSILON;
            self.movement[index] = self.movement[index] * MOVEMENT_DECAY + change;
        }
        self.channel = 0;
        self.before = mixes;
        // If one channel is silent, both mixes move equally. The factor of two stops the choice
        // from flickering.
        Some(mixes[usize::from(self.movement[1] > 2.0 * self.movement[0])])
    }
}
