//! Writes WAV files: sound as it comes, or a whole tape.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::formats::sampling;
use crate::tape::Tape;

pub const SAMPLE_RATE: u32 = 48_000;
/// The format counts bytes in 32 bits, which is enough for this long in mono.
const HOURS_LIMIT: u32 = 12;

/// Loud enough for a real Spectrum, and short of clipping.
const TAPE_LEVEL: i8 = 100;

pub fn write_tape(tape: &Tape, destination: impl Write + Seek) -> Result<()> {
    let mut writer = WavWriter::new(destination, mono(sampling::RATE.get(), 8))?;
    for (high, samples) in sampling::stretches(tape) {
        let level = if high { TAPE_LEVEL } else { -TAPE_LEVEL };
        (0..samples).try_for_each(|_| writer.write_sample(level))?;
    }
    Ok(writer.finalize()?)
}

fn mono(sample_rate: u32, bits_per_sample: u16) -> WavSpec {
    WavSpec { channels: 1, sample_rate, bits_per_sample, sample_format: SampleFormat::Int }
}

pub struct Writer<W: Write + Seek>(WavWriter<W>);

impl<W: Write + Seek> Writer<W> {
    pub fn new(destination: W, channels: u16) -> Result<Self> {
        Ok(Self(WavWriter::new(destination, WavSpec { channels, ..mono(SAMPLE_RATE, 16) })?))
    }

    pub fn write(&mut self, samples: &[[f32; 2]]) -> Result<()> {
        let channels = self.0.spec().channels;
        let hours = HOURS_LIMIT / u32::from(channels);
        ensure!(
            self.0.duration() < hours * 3600 * SAMPLE_RATE,
            "a WAV file cannot hold more than {hours} hours"
        );
        for sample in samples.iter().flat_map(|pair| &pair[..channels.into()]) {
            self.0.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.finalize()?)
    }
}
