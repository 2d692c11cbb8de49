//! The simplest WAV header, with only a format chunk before the samples.

use crate::formats::fields::PutFields;

pub const SIGNATURE: &[u8] = b"RIFF";
/// The kind of RIFF file, which follows the signature and the length. RIFF also holds video.
pub const WAVE: &[u8] = b"WAVE";
pub const FORMAT: &[u8] = b"fmt ";
pub const SOUND: &[u8] = b"data";
/// The encoding of plain integer samples.
pub const PCM: u16 = 1;
/// The number of bytes between the file's length field and the samples.
const REST_OF_HEADER: u32 = 36;

/// A header for `length` bytes of samples. A frame is one sample for each channel, and takes
/// `frame` bytes. `rate` is in frames a second.
pub fn minimal([encoding, channels, frame, bits]: [u16; 4], rate: u32, length: u32) -> Vec<u8> {
    let mut format = Vec::new();
    format.put_words([encoding, channels]);
    format.extend([rate, rate * u32::from(frame)].map(u32::to_le_bytes).as_flattened());
    format.put_words([frame, bits]);
    let file_length = length.saturating_add(REST_OF_HEADER).to_le_bytes();
    let mut bytes = [SIGNATURE, &file_length, WAVE, FORMAT].concat();
    bytes.put_counted(4, &format);
    [&bytes, SOUND, &length.to_le_bytes()].concat()
}
