//! Writes WAV files: sound as it comes, or a whole tape.

use std::io::{Seek, SeekFrom, Write};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::formats::sampling;
use crate::tape::Tape;

pub const SAMPLE_RATE: u32 = 48_000;
/// The format counts bytes in 32 bits, which is enough for this long in mono.
const HOURS_LIMIT: u32 = 12;

/// Loud enough for a real Spectrum, and short of clipping.
const TAPE_LEVEL: i8 = 100;
/// The file starts with `RIFF`, and then the number of bytes that follow these eight.
const RIFF_SIZE_PLACE: u64 = 4;
const RIFF_HEADER_LENGTH: u64 = 8;

pub fn write_tape(tape: &Tape, mut destination: impl Write + Seek) -> Result<()> {
    let mut writer = WavWriter::new(&mut destination, mono(sampling::RATE.get(), 8))?;
    for (high, samples) in sampling::stretches(tape) {
        let level = if high { TAPE_LEVEL } else { -TAPE_LEVEL };
        (0..samples).try_for_each(|_| writer.write_sample(level))?;
    }
    writer.finalize()?;
    pad_to_even_length(destination)
}

/// RIFF wants a zero after a chunk of odd length, and `hound` does not write it.
fn pad_to_even_length(mut file: impl Write + Seek) -> Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    if length % 2 == 1 {
        file.write_all(&[0])?;
        file.seek(SeekFrom::Start(RIFF_SIZE_PLACE))?;
        file.write_all(&u32::try_from(length + 1 - RIFF_HEADER_LENGTH)?.to_le_bytes())?;
    }
    Ok(())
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
