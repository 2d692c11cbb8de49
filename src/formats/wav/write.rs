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

/// Turns sound into the bytes of a 16-bit WAV file as it comes. `hound` is no use for this: it has
/// to go back over the file, which a pipe does not allow.
pub struct Writer {
    channels: u16,
    bytes: Vec<u8>,
    /// The bytes of sound so far.
    length: u32,
}

impl Writer {
    const SAMPLE_LENGTH: u16 = 2;
    const PCM: u16 = 1;
    const FORMAT_LENGTH: u32 = 16;
    /// The bytes between the file's own length and the sound.
    const REST_OF_HEADER: u32 = 36;

    /// The file starts with a header that gives the greatest length, as is usual in a pipe.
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

    /// The bytes of the file since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// The start of the file, with the true length of the sound so far.
    pub fn header(&self) -> Vec<u8> {
        self.header_for(self.length)
    }

    fn bytes_per_second(&self) -> u32 {
        SAMPLE_RATE * u32::from(self.channels * Self::SAMPLE_LENGTH)
    }

    fn header_for(&self, length: u32) -> Vec<u8> {
        let fields: [&[u8]; 12] = [
            b"RIFF",
            &length.saturating_add(Self::REST_OF_HEADER).to_le_bytes(),
            b"WAVEfmt ",
            &Self::FORMAT_LENGTH.to_le_bytes(),
            &Self::PCM.to_le_bytes(),
            &self.channels.to_le_bytes(),
            &SAMPLE_RATE.to_le_bytes(),
            &self.bytes_per_second().to_le_bytes(),
            &(self.channels * Self::SAMPLE_LENGTH).to_le_bytes(),
            &(8 * Self::SAMPLE_LENGTH).to_le_bytes(),
            b"data",
            &length.to_le_bytes(),
        ];
        fields.concat()
    }
}
