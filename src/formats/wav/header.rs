//! The simplest WAV header, with only a format chunk before the samples.

use crate::formats::fields::PutFields;

pub const SIGNATURE: &[u8] = b"RIFF";
/// The kind of RIFF file, which follows the signature and the length. RIFF also holds video.
pub const WAVE: &[u8] = b"WAVE";
pub const FORMAT: &[u8] = b"fmt ";
pub const SOUND: &[u8] = b"data";
/// The encoding of plain integer samples.
pub const PCM: u16 = 1;
/// The encoding of floating-point samples.
pub const FLOAT: u16 = 3;
/// The number of bytes between the file's length field and the samples.
const REST_OF_HEADER: u32 = 36;

/// The header for `length` bytes of integer samples. `rate` is the samples in a second for each
/// channel, and `sample_length` is the bytes in one sample.
pub fn minimal(channels: u16, sample_length: u16, rate: u32, length: u32) -> Vec<u8> {
    let frame_length = channels * sample_length;
    let mut format = Vec::new();
    format.put_words([PCM, channels]);
    format.extend([rate, rate * u32::from(frame_length)].map(u32::to_le_bytes).as_flattened());
    format.put_words([frame_length, 8 * sample_length]);
    // A pad byte follows an odd number of bytes of samples.
    let file_length = length.saturating_add(REST_OF_HEADER + length % 2).to_le_bytes();
    let mut bytes = [SIGNATURE, &file_length, WAVE, FORMAT].concat();
    bytes.put_counted(4, &format);
    [&bytes, SOUND, &length.to_le_bytes()].concat()
}
