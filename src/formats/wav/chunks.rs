//! Finds the samples among a WAV file's chunks.
//!
//! Many real files have a fault in some other chunk, or in a field that repeats what another says.
//! So only what is needed to decode the samples is read, and nothing else is checked.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, bail, ensure};

use super::header::{FLOAT, FORMAT, PCM, SIGNATURE, SOUND, WAVE};
use crate::formats::fields::Fields;
use crate::formats::{SIZE_LIMIT, TooBig};

const RIFF_HEADER_LENGTH: usize = 12;
const CHUNK_HEADER_LENGTH: usize = 8;
/// The encoding number of WAVE_FORMAT_EXTENSIBLE, which means that the real encoding is given later
/// in the format chunk.
const EXTENSIBLE: u16 = 0xFFFE;
const EXTENSIBLE_ENCODING_OFFSET: usize = 24;
/// A data chunk length of this value or more is treated as unknown. A program that writes to a pipe
/// cannot go back to fill in the length, so it leaves either zero or a very high number.
const UNKNOWN_LENGTH: u32 = 0x7FFF_0000;
const DAMAGED: &str = "the recording is cut short, or its header is damaged";

/// What a file says about its samples.
pub struct Header {
    pub format: SampleFormat,
    pub channels: u16,
    /// The samples in a second, for each channel.
    pub rate: u32,
    /// An upper limit on the number of sample frames in the file. A frame is one sample for each
    /// channel.
    pub frames: u32,
    /// Whether the file gives the length of its samples. If not, they go on to the end of the file.
    pub has_length: bool,
}

/// How one sample is stored. All are little-endian.
#[derive(Clone, Copy)]
pub enum SampleFormat {
    Unsigned8,
    Signed16,
    Signed24,
    /// A 24-bit sample in the low end of 32 bits, as ALSA writes it.
    Signed24In32,
    Signed32,
    Float32,
}

/// Whether `start`, the first bytes of a file, could be the start of a WAV. The `WAVE` tag is checked
/// only if `start` is long enough to include it.
pub fn is_wav(start: &[u8]) -> bool {
    let kind = start.get(RIFF_HEADER_LENGTH - WAVE.len()..RIFF_HEADER_LENGTH);
    start.starts_with(SIGNATURE) && kind.is_none_or(|kind| kind == WAVE)
}

/// Reads the file up to its first sample.
pub fn read_header(file: &mut dyn BufRead) -> Result<Header> {
    file.read_exact(&mut [0; RIFF_HEADER_LENGTH]).ok().context(DAMAGED)?;
    let mut format = Vec::new();
    let mut passed = 0;
    loop {
        let mut header = [0; CHUNK_HEADER_LENGTH];
        file.read_exact(&mut header).ok().context(DAMAGED)?;
        let mut header = Fields::new(&header);
        let tag = header.take(SOUND.len())?;
        let length = header.long()?;
        if tag == SOUND {
            return FormatChunk::read(&format).context(DAMAGED)?.header(length);
        }
        let mut body = (&mut *file).take(u64::from(length).min(SIZE_LIMIT));
        passed += CHUNK_HEADER_LENGTH as u64
            + match tag {
                FORMAT => body.read_to_end(&mut format)? as u64,
                _ => io::copy(&mut body, &mut io::sink())?,
            };
        ensure!(passed <= SIZE_LIMIT, TooBig);
        // A pad byte should follow an odd length. Some programs go straight on to the next tag.
        if length % 2 == 1
            && file.fill_buf()?.first().is_some_and(|next| !next.is_ascii_alphabetic())
        {
            file.consume(1);
        }
    }
}

/// The fields of the format chunk that are needed.
struct FormatChunk {
    encoding: u16,
    /// Whether the encoding was given in the chunk's extension.
    is_extensible: bool,
    channels: u16,
    rate: u32,
    /// The number of significant bits in a sample. `sample_length` is the number of bytes that a
    /// sample occupies.
    bits: u16,
    sample_length: u16,
}

impl FormatChunk {
    /// Parses the body of the format chunk. Returns `None` if the body is too short or has impossible
    /// values.
    fn read(body: &[u8]) -> Option<Self> {
        let mut fields = Fields::new(body);
        let [stated_encoding, channels] = fields.words().ok()?;
        let rate = fields.long().ok()?;
        let _bytes_a_second = fields.long().ok()?;
        let [frame_length, bits] = fields.words().ok()?;
        let is_extensible = stated_encoding == EXTENSIBLE;
        let encoding = if is_extensible {
            Fields::new(body.get(EXTENSIBLE_ENCODING_OFFSET..)?).word().ok()?
        } else {
            stated_encoding
        };
        // A sample may take more bytes than its bits need. An impossible frame length is ignored.
        let needed = bits.div_ceil(8).max(1);
        let room = frame_length.checked_div(channels)?;
        let sample_length = if (needed..=4).contains(&room) { room } else { needed };
        // Reject the chunk if the bytes per frame overflow 16 bits, or the bytes per second overflow
        // 32 bits. Those are the sizes of the WAV header's own fields, so no real file exceeds them.
        rate.checked_mul(sample_length.checked_mul(channels)?.into())?;
        Some(Self { encoding, is_extensible, channels, rate, bits, sample_length })
    }

    /// Describes the samples, given the length that the data chunk claims.
    fn header(&self, length: u32) -> Result<Header> {
        // A sample's padding is normally in its low bits, so a padded sample can be read at its full
        // width.
        let format = match (self.encoding, self.sample_length) {
            (PCM, 1) => SampleFormat::Unsigned8,
            (PCM, 2) => SampleFormat::Signed16,
            (PCM, 3) => SampleFormat::Signed24,
            (PCM, 4) if self.bits == 24 && !self.is_extensible => SampleFormat::Signed24In32,
            (PCM, 4) => SampleFormat::Signed32,
            (FLOAT, 4) => SampleFormat::Float32,
            (PCM | FLOAT, _) => {
                bail!("{}-bit samples cannot be read; save it as 16-bit PCM", self.bits)
            }
            _ => bail!("the sound is compressed; save it as plain PCM"),
        };
        let most_bytes = if length == 0 { u32::MAX } else { length };
        Ok(Header {
            format,
            channels: self.channels,
            rate: self.rate,
            frames: most_bytes / u32::from(self.channels * self.sample_length),
            has_length: (1..UNKNOWN_LENGTH).contains(&length),
        })
    }
}
