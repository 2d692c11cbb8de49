//! Limits that keep a damaged or hostile file from using up memory or time.

use std::fmt;

/// The most bytes that are read from a file, or unpacked from one. A WAV is streamed, and may be
/// larger.
pub const SIZE_LIMIT: u64 = 32 << 20;
/// The most pulses allowed in a tape that is read from a WAV, or that is written out pulse by pulse.
/// Any real tape would take hours to reach the limit. A WAV's pulses take about a byte each in
/// memory.
pub const PULSE_LIMIT: u64 = 150_000_000;

/// The most warnings that are given for one file.
pub const WARNING_LIMIT: usize = 5;

/// The error for a file that exceeds `SIZE_LIMIT`.
#[derive(Debug)]
pub struct TooBig;

impl fmt::Display for TooBig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "it is larger than the limit of {} MiB", SIZE_LIMIT >> 20)
    }
}

impl std::error::Error for TooBig {}
