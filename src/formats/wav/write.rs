//! Writes WAV files: sound as it comes, or a whole tape.

use std::io::{Seek, SeekFrom, Write};

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

use super::header::{self, PCM};
use crate::formats::sampling;
use crate::hardware::tape::Tape;

pub const SAMPLE_RATE: u32 = 48_000;
/// The longest mono file. The format counts bytes in 32 bits, which allows a little more.
const HOURS_LIMIT: u32 = 12;

/// The amplitude of a tape's 8-bit samples. It is loud enough for a real Spectrum, and does not
/// clip.
const TAPE_LEVEL: i8 = 100;
/// The offset of the file's length field. That length leaves out the first `RIFF_HEADER_LENGTH`
/// bytes.
const RIFF_SIZE_OFFSET: u64 = 4;
const RIFF_HEADER_LENGTH: u64 = 8;

pub fn write_tape(tape: &Tape, mut destination: impl Write + Seek) -> Result<()> {
    let (sample_rate, sample_format) = (sampling::RATE.get(), SampleFormat::Int);
    let spec = WavSpec { channels: 1, sample_rate, bits_per_sample: 8, sample_format };
    let mut writer = WavWriter::new(&mut destination, spec)?;
    for (high, samples) in sampling::level_runs(tape) {
        let level = if high { TAPE_LEVEL } else { -TAPE_LEVEL };
        (0..samples).try_for_each(|_| writer.write_sample(level))?;
    }
    writer.finalize()?;
    pad_to_even_length(destination)
}

/// Adds the zero that RIFF requires after a chunk of odd length, which `hound` does not write.
fn pad_to_even_length(mut file: impl Write + Seek) -> Result<()> {
    let length = file.seek(SeekFrom::End(0))?;
    if length % 2 == 1 {
        file.write_all(&[0])?;
        file.seek(SeekFrom::Start(RIFF_SIZE_OFFSET))?;
        file.write_all(&u32::try_from(length + 1 - RIFF_HEADER_LENGTH)?.to_le_bytes())?;
    }
    Ok(())
}

/// Turns sound into the bytes of a 16-bit WAV file as it is made. `hound` cannot do this, since it
/// seeks back in the file, which a pipe does not allow.
pub struct Writer {
    channels: u16,
    bytes: Vec<u8>,
    /// The number of bytes of samples so far.
    length: u32,
}

impl Writer {
    const SAMPLE_LENGTH: u16 = 2;

    /// Starts a file. Its header claims the greatest possible length, as is usual in a pipe.
    pub fn new(channels: u16) -> Self {
        let empty = Self { channels, bytes: Vec::new(), length: 0 };
        Self { bytes: empty.header_for(u32::MAX), ..empty }
    }

    pub fn write(&mut self, samples: &[[f32; 2]]) -> Result<()> {
        let hours = HOURS_LIMIT / u32::from(self.channels);
        ensure!(
            self.length < hours * 3600 * self.bytes_per_second(),
            "a WAV file cannot hold more than {hours} hours"
        );
        for sample in samples.iter().flat_map(|pair| &pair[..self.channels.into()]) {
            self.bytes.extend(((sample * f32::from(i16::MAX)).round() as i16).to_le_bytes());
            self.length += u32::from(Self::SAMPLE_LENGTH);
        }
        Ok(())
    }

    /// Takes the bytes that have been made since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// A header with the true length so far, to write over the first one if the file can seek.
    pub fn header(&self) -> Vec<u8> {
        self.header_for(self.length)
    }

    fn bytes_per_second(&self) -> u32 {
        SAMPLE_RATE * u32::from(self.channels * Self::SAMPLE_LENGTH)
    }

    fn header_for(&self, length: u32) -> Vec<u8> {
        let (frame, bits) = (self.channels * Self::SAMPLE_LENGTH, 8 * Self::SAMPLE_LENGTH);
        header::minimal([PCM, self.channels, frame, bits], SAMPLE_RATE, length)
    }
}
