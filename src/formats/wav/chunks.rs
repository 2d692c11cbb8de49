//! Finds the sound among a WAV file's chunks. `hound` is strict about the others, and about fields
//! that say nothing new, so it is given a plain header in place of the file's own.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, ensure};

use super::SIGNATURE;
use crate::formats::fields::{Fields, PutFields};
use crate::formats::{SIZE_LIMIT, TooBig};

/// RIFF holds other things too, such as films. This follows the signature and the file's length.
const WAVE: &[u8] = b"WAVE";
const RIFF_HEADER_LENGTH: usize = 12;
const CHUNK_HEADER_LENGTH: usize = 8;
const FORMAT: &[u8] = b"fmt ";
const SOUND: &[u8] = b"data";
const INTEGERS: u16 = 1;
/// In place of an encoding: the real one is further on in the chunk.
const EXTENSIBLE: u16 = 0xFFFE;
const EXTENSIBLE_ENCODING_PLACE: usize = 24;
/// A program that cannot go back to fill in the sound's length leaves zero, or a number this high.
const UNKNOWN_LENGTH: u32 = 0x7FFF_0000;
pub const DAMAGED: &str = "the recording is cut short, or its header is damaged";

pub struct Header {
    /// All that comes before the samples in the simplest of WAV files.
    pub bytes: Vec<u8>,
    /// If not, the sound goes on to the end of the file.
    pub has_length: bool,
}

/// Whether a file that starts like this is a WAV, as far as there is enough of it to tell.
pub fn is_wav(start: &[u8]) -> bool {
    let kind = start.get(RIFF_HEADER_LENGTH - WAVE.len()..RIFF_HEADER_LENGTH);
    start.starts_with(SIGNATURE) && kind.is_none_or(|kind| kind == WAVE)
}

/// Reads up to the first sample.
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

fn plain_header(format: &[u8], length: u32) -> Option<Header> {
    let mut fields = Fields::new(format);
    let [stated_encoding, channels] = fields.words().ok()?;
    let (rate, _bytes_a_second) = (fields.long().ok()?, fields.long().ok()?);
    let [stated_frame, bits] = fields.words().ok()?;
    let encoding = match stated_encoding {
        EXTENSIBLE => Fields::new(format.get(EXTENSIBLE_ENCODING_PLACE..)?).word().ok()?,
        plain => plain,
    };
    // A frame is one sample for each channel. A sample may have more room than its bits need.
    let (needed, room) = (bits.div_ceil(8).max(1), stated_frame.checked_div(channels)?);
    let sample = if (needed..=size_of::<i32>() as u16).contains(&room) { room } else { needed };
    let frame = sample.checked_mul(channels)?;
    // Spare bits go at the bottom, except that ALSA puts 24 bits in the low end of 32.
    let is_alsas = (stated_encoding, bits) == (INTEGERS, 24);
    let bits = if is_alsas { bits } else { sample.checked_mul(8)? };

    let mut format = Vec::new();
    format.put_words([encoding, channels]);
    format.extend([rate, rate.checked_mul(frame.into())?].map(u32::to_le_bytes).as_flattened());
    format.put_words([frame, bits]);
    let most = if length == 0 { u32::MAX } else { length };
    let mut bytes = [SIGNATURE, &u32::MAX.to_le_bytes(), WAVE, FORMAT].concat();
    bytes.put_counted(4, &format);
    bytes.extend(SOUND);
    bytes.extend((most - most % u32::from(frame)).to_le_bytes());
    Some(Header { bytes, has_length: (1..UNKNOWN_LENGTH).contains(&length) })
}
