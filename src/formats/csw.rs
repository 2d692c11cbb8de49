//! CSW (Compressed Square Wave), versions 1 and 2: a sampled tape, as the length of each pulse.
//!
//! The header gives the sample rate and the level of the first pulse. Each length that follows is a
//! count of samples, in one byte, or in four bytes after a zero. Version 2 may deflate them.

use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::fields::{Fields, PutFields, deflate, inflate};
use super::{Parsed, SIZE_LIMIT, TooBig, sampling};
use crate::hardware::tape::{PulseLengths, SampledTapeBuilder, Tape};

pub const SIGNATURE: &[u8] = b"Compressed Square Wave\x1A";
const PLAIN: u8 = 1;
pub(super) const DEFLATED: u8 = 2;
const STARTS_HIGH: u8 = 1;
const CREATOR: &[u8; 16] = b"spectris\0\0\0\0\0\0\0\0";

pub fn read(bytes: &[u8]) -> Result<Parsed<Tape>> {
    let (pulses, is_whole, starts_high) = parse(Fields::new(bytes)).map_err(|fault| {
        if fault.is::<TooBig>() { fault } else { anyhow!("the recording {fault}") }
    })?;
    ensure!(is_whole || !pulses.packed.is_empty(), "the recording is cut short");
    let mut builder = SampledTapeBuilder::new(pulses.rate, starts_high);
    pulses.lengths().for_each(|samples| builder.push(samples));
    Ok(Parsed::new(builder.finish(), (!is_whole).then_some("the recording is cut short")))
}

/// Parses a CSW file. Returns the pulses, whether the file has all of its pulses, and whether the
/// first pulse is high.
fn parse(mut file: Fields) -> Result<(PulseLengths, bool, bool)> {
    file.take(SIGNATURE.len())?;
    let major = file.byte()?;
    let _minor = file.byte()?;
    let (rate, count) = match major {
        1 => (file.word()?.into(), 0),
        2 => (file.long()?, file.number(4)?),
        _ => bail!("is CSW version {major}, and spectris reads only versions 1 and 2"),
    };
    let compression = file.byte()?;
    let flags = file.byte()?;
    let rest_of_header = if major == 1 { 3 } else { file.number(1)? + CREATOR.len() };
    file.take(rest_of_header)?;
    let (pulses, is_whole) = unpack(rate, compression, file.rest, SIZE_LIMIT)?;
    // `count` should be the number of pulses, but libspectrum writes the number of bytes. With either
    // meaning, a complete file unpacks to at least `count` bytes.
    let is_whole = is_whole && pulses.packed.len() >= count;
    Ok((pulses, is_whole, flags & STARTS_HIGH != 0))
}

/// Unpacks the pulses of a CSW file, or of a CSW block in a TZX. Also returns whether they were
/// complete.
pub(super) fn unpack(
    rate: u32,
    compression: u8,
    bytes: &[u8],
    limit: u64,
) -> Result<(PulseLengths, bool)> {
    let rate = NonZeroU32::new(rate).context("has no sample rate")?;
    let (packed, is_whole) = match compression {
        PLAIN => (bytes.to_vec(), true),
        DEFLATED if bytes.is_empty() => (Vec::new(), true),
        DEFLATED => inflate(bytes, limit)?,
        _ => bail!("uses a kind of compression that CSW does not define"),
    };
    Ok((PulseLengths { rate, packed }, is_whole))
}

pub fn write(tape: &Tape) -> Result<Vec<u8>> {
    let mut pulses = PulseLengths::new(sampling::RATE);
    let mut level_runs = sampling::level_runs(tape).peekable();
    let starts_high = level_runs.peek().is_some_and(|&(high, _)| high);
    for (_, samples) in level_runs {
        pulses.push(samples as u32);
        ensure!(pulses.packed.len() as u64 <= SIZE_LIMIT, TooBig);
    }
    let mut file = [SIGNATURE, &[2, 0]].concat();
    file.put_number(4, sampling::RATE.get() as usize);
    file.put_number(4, pulses.lengths().count());
    file.extend([DEFLATED, if starts_high { STARTS_HIGH } else { 0 }, 0]);
    file.extend(CREATOR);
    file.extend(deflate(&pulses.packed)?);
    Ok(file)
}
