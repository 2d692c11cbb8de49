//! Sound as a 16-bit mono WAV, written as it comes.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

pub const SAMPLE_RATE: u32 = 48_000;
/// The format counts bytes in 32 bits, which is enough for this long.
const HOURS_LIMIT: u32 = 12;

pub struct Writer<W: Write + Seek>(WavWriter<W>);

impl<W: Write + Seek> Writer<W> {
    pub fn new(destination: W) -> Result<Self> {
        let spec = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        Ok(Self(WavWriter::new(destination, spec)?))
    }

    pub fn write(&mut self, samples: &[f32]) -> Result<()> {
        ensure!(
            self.0.duration() < HOURS_LIMIT * 3600 * SAMPLE_RATE,
            "a WAV file cannot hold more than {HOURS_LIMIT} hours"
        );
        for sample in samples {
            self.0.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.finalize()?)
    }
}
