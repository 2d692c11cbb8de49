//! Finds the samples among a WAV file's chunks.
//!
//! The `hound` crate decodes the samples. But it refuses many real files, for a fault in another
//! chunk or in a redundant field. So the file's own header is read here, and `hound` is given a
//! clean one in its place.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, ensure};

use super::header::{self, FORMAT, PCM, SIGNATURE, SOUND, WAVE};
use crate::formats::fields::Fields;
use crate::formats::{SIZE_LIMIT, TooBig};

const RIFF_HEADER_LENGTH: usize = 12;
const CHUNK_HEADER_LENGTH: usize = 8;
/// An encoding which means that the real one is given further on in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;
const EXTENSIBLE_ENCODING_OFFSET: usize = 24;
/// A program that writes to a pipe cannot go back to fill in the length of the samples. It leaves
/// zero there, or a number at least this high.
const UNKNOWN_LENGTH: u32 = 0x7FFF_0000;
pub const DAMAGED: &str = "the recording is cut short, or its header is damaged";

pub struct Header {
    /// A minimal WAV header for the same samples.
    pub bytes: Vec<u8>,
    /// Whether the file gives the length of its samples. If not, they go on to the end of the file.
    pub has_length: bool,
}

/// Whether a file that starts with these bytes is a WAV, as far as they go.
pub fn is_wav(start: &[u8]) -> bool {
    let kind = start.get(RIFF_HEADER_LENGTH - WAVE.len()..RIFF_HEADER_LENGTH);
    start.starts_with(SIGNATURE) && kind.is_none_or(|kind| kind == WAVE)
}

/// Reads the file up to its first sample.
pub fn read_header(file: &mut dyn BufRead) -> Result<Header> {
    file.read_exact(&mut [0; RIFF_HEADER_LENGTH]).ok().context(DAMAGED)?;
    let (mut format, mut passed) = (Vec::new(), 0);
    loop {
        let mut header = [0; CHUNK_HEADER_LENGTH];
        file.read_exact(&mut header).ok().context(DAMAGED)?;
        let mut header = Fields::new(&header);
        let (tag, length) = (header.take(SOUND.len())?, header.long()?);
        if tag == SOUND {
            return plain_header(&format, length).context(DAMAGED);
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

/// Builds a minimal header from the body of the format chunk and the length of the samples.
fn plain_header(format: &[u8], length: u32) -> Option<Header> {
    let mut fields = Fields::new(format);
    let [stated_encoding, channels] = fields.words().ok()?;
    let (rate, _bytes_a_second) = (fields.long().ok()?, fields.long().ok()?);
    let [stated_frame, bits] = fields.words().ok()?;
    let encoding = match stated_encoding {
        EXTENSIBLE => Fields::new(format.get(EXTENSIBLE_ENCODING_OFFSET..)?).word().ok()?,
        plain => plain,
    };
    // A frame is one sample for each channel. A sample may take more bytes than its bits need.
    let (needed, room) = (bits.div_ceil(8).max(1), stated_frame.checked_div(channels)?);
    let sample = if (needed..=size_of::<i32>() as u16).contains(&room) { room } else { needed };
    let frame = sample.checked_mul(channels)?;
    // Padding normally goes in the low bits, so the sample can be read at its full width. But ALSA
    // puts a 24-bit sample in the low end of 32 bits.
    let is_alsas = (stated_encoding, bits) == (PCM, 24);
    let bits = if is_alsas { bits } else { sample.checked_mul(8)? };

    // The header has to be able to count the bytes in a second.
    rate.checked_mul(frame.into())?;
    let most = if length == 0 { u32::MAX } else { length };
    let whole_frames = most - most % u32::from(frame);
    let bytes = header::minimal([encoding, channels, frame, bits], rate, whole_frames);
    Some(Header { bytes, has_length: (1..UNKNOWN_LENGTH).contains(&length) })
}
