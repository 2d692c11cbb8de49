//! Writes WAV files, either from the emulator's sound while it is being produced, or from a whole
//! tape.

use std::io::{self, Read, Seek, Write};

use anyhow::{Context, Result, ensure};

use super::header;
use crate::formats::sampling;
use crate::hardware::tape::Tape;

pub const SAMPLE_RATE: u32 = 48_000;
/// The longest mono WAV file that is written, in hours. A stereo file may be half as long. The
/// format's 32-bit byte count would allow only a little more.
const HOURS_LIMIT: u32 = 12;

/// The amplitude of a tape's 8-bit samples. It is loud enough for a real Spectrum, and does not
/// clip.
const TAPE_LEVEL: u8 = 100;
/// An 8-bit sample is unsigned, and has this value in silence.
const SILENCE: u8 = 128;

pub fn write_tape(tape: &Tape, mut destination: impl Write + Seek) -> Result<()> {
    let header = |length| header::minimal(1, 1, sampling::RATE.get(), length);
    destination.write_all(&header(0))?;
    let mut length = 0;
    for (high, samples) in sampling::level_runs(tape) {
        let level = if high { SILENCE + TAPE_LEVEL } else { SILENCE - TAPE_LEVEL };
        length += io::copy(&mut io::repeat(level).take(samples), &mut destination)?;
    }
    // RIFF requires a zero after a chunk of odd length.
    if length % 2 == 1 {
        destination.write_all(&[0])?;
    }
    let length = u32::try_from(length).ok().context("the tape is too long for a WAV file")?;
    destination.rewind()?;
    Ok(destination.write_all(&header(length))?)
}

/// Turns sound into the bytes of a 16-bit WAV file as it is made. It never needs to seek, so the
/// file can be a pipe.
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

    /// Returns a header with the true length of the samples so far. If the file is seekable, the
    /// caller writes this over the provisional header at its start.
    pub fn header(&self) -> Vec<u8> {
        self.header_for(self.length)
    }

    fn bytes_per_second(&self) -> u32 {
        SAMPLE_RATE * u32::from(self.channels * Self::SAMPLE_LENGTH)
    }

    fn header_for(&self, length: u32) -> Vec<u8> {
        header::minimal(self.channels, Self::SAMPLE_LENGTH, SAMPLE_RATE, length)
    }
}
