//! Reads a WAV as a tape. The samples are streamed and only the pulses are kept, so the file can be
//! very large.

use std::io::{BufRead, BufReader, Read};
use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow, ensure};
use hound::{Sample, SampleFormat, WavReader};

use super::chunks::{self, DAMAGED, Header};
use super::edges::Trigger;
use crate::formats::{PULSE_LIMIT, Parsed};
use crate::hardware::tape::{SampledTapeBuilder, Tape};

/// How much of a mix's measured movement is kept from one sample to the next.
const MOVEMENT_DECAY: f32 = 0.999;

pub fn read(file: &mut dyn BufRead) -> Result<Parsed<Tape>> {
    let Header { bytes, has_length } = chunks::read_header(file)?;
    let source = BufReader::new(bytes.as_slice().chain(file));
    let reader = WavReader::new(source).map_err(|error| match error {
        hound::Error::Unsupported => anyhow!("the sound is compressed; save it as plain PCM"),
        hound::Error::IoError(_) => anyhow!(DAMAGED),
        other => anyhow!("the recording's header is damaged ({other}); try saving it again"),
    })?;
    match reader.spec().sample_format {
        SampleFormat::Float => pulses(reader, has_length, |sample: f32| sample),
        SampleFormat::Int => {
            let scale = 0.5f32.powi(i32::from(reader.spec().bits_per_sample) - 1);
            pulses(reader, has_length, |sample: i32| sample as f32 * scale)
        }
    }
}

fn pulses<S: Sample>(
    mut reader: WavReader<impl Read>,
    has_length: bool,
    scaled: impl Fn(S) -> f32,
) -> Result<Parsed<Tape>> {
    let spec = reader.spec();
    let rate = NonZeroU32::new(spec.sample_rate).context("the recording has no sample rate")?;
    let (mut trigger, mut builder) =
        (Trigger::new(rate.get()), SampledTapeBuilder::new(rate, false));
    let (mut mixer, mut pulses, mut warnings) = (Downmixer::default(), 0, Vec::new());
    for sample in reader.samples() {
        let sample = match sample {
            Ok(sample) => scaled(sample),
            Err(hound::Error::IoError(_)) => {
                warnings.extend(has_length.then(|| "the recording is cut short".to_owned()));
                break;
            }
            Err(_) => return Err(anyhow!("{}-bit samples cannot be read", spec.bits_per_sample)),
        };
        // A float sample may be huge, infinite or NaN.
        let sample = if sample.abs() <= f32::from(i16::MAX) { sample } else { 0.0 };
        if let Some(length) = mixer.take(sample, spec.channels).and_then(|mix| trigger.take(mix)) {
            builder.push(length);
            pulses += 1;
            ensure!(pulses <= PULSE_LIMIT, "the recording has over {PULSE_LIMIT} pulses");
        }
    }
    ensure!(pulses > 1, warnings.pop().unwrap_or_else(|| "the recording is silent".to_owned()));
    builder.push(trigger.finish());
    Ok(Parsed::new(builder.finish(), warnings))
}

/// Mixes the first two channels into one. It adds them, unless one was wired the other way round,
/// when they would cancel out. It then subtracts them.
#[derive(Default)]
struct Downmixer {
    channel: u16,
    sides: [f32; 2],
    /// The last values of the sum and the difference.
    before: [f32; 2],
    /// How much the sum and the difference have been changing lately.
    movement: [f32; 2],
}

impl Downmixer {
    /// Takes one channel's sample. Returns the mix once every channel has given one.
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
        (self.channel, self.before) = (0, mixes);
        // If one channel is silent, both mixes move equally. The factor of two stops the choice
        // from flickering.
        Some(mixes[usize::from(self.movement[1] > 2.0 * self.movement[0])])
    }
}
