//! CSW 1 and 2: a recording as the length of each pulse, in samples.

use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::fields::{Fields, PutFields, deflate, inflate};
use super::{Parsed, SIZE_LIMIT, TooBig, sampling};
use crate::tape::{Recording, Reel, Tape};

pub const SIGNATURE: &[u8] = b"Compressed Square Wave\x1A";
const PLAIN: u8 = 1;
pub(super) const DEFLATED: u8 = 2;
const STARTS_HIGH: u8 = 1;
const CREATOR: &[u8; 16] = b"spectris\0\0\0\0\0\0\0\0";

pub fn read(bytes: &[u8]) -> Result<Parsed<Tape>> {
    let (recording, is_whole, starts_high) = parse(Fields::new(bytes)).map_err(|fault| {
        if fault.is::<TooBig>() { fault } else { anyhow!("the recording {fault}") }
    })?;
    ensure!(is_whole || !recording.packed.is_empty(), "the recording is cut short");
    let mut reel = Reel::new(recording.rate, starts_high);
    recording.lengths().for_each(|samples| reel.push(samples));
    Ok(Parsed::new(reel.finish(), (!is_whole).then_some("the recording is cut short")))
}

fn parse(mut file: Fields) -> Result<(Recording, bool, bool)> {
    file.take(SIGNATURE.len())?;
    let (major, _minor) = (file.byte()?, file.byte()?);
    let (rate, count) = match major {
        1 => (file.word()?.into(), 0),
        2 => (file.long()?, file.number(4)?),
        _ => bail!("is of version {major}, and spectris knows 1 and 2"),
    };
    let (compression, flags) = (file.byte()?, file.byte()?);
    let rest_of_header = if major == 1 { 3 } else { file.number(1)? + CREATOR.len() };
    file.take(rest_of_header)?;
    let (recording, is_whole) = unpack(rate, compression, file.rest, SIZE_LIMIT)?;
    // It should be a count of pulses, but libspectrum writes the number of bytes.
    let is_whole = is_whole && recording.packed.len() >= count;
    Ok((recording, is_whole, flags & STARTS_HIGH != 0))
}

/// Also returns whether all of it could be unpacked.
pub(super) fn unpack(
    rate: u32,
    compression: u8,
    bytes: &[u8],
    limit: u64,
) -> Result<(Recording, bool)> {
    let rate = NonZeroU32::new(rate).context("has no sample rate")?;
    let (packed, is_whole) = match compression {
        PLAIN => (bytes.to_vec(), true),
        DEFLATED if bytes.is_empty() => (Vec::new(), true),
        DEFLATED => inflate(bytes, limit)?,
        _ => bail!("is packed in an unknown way"),
    };
    Ok((Recording { rate, packed }, is_whole))
}

pub fn write(tape: &Tape) -> Result<Vec<u8>> {
    let mut recording = Recording::new(sampling::RATE);
    let mut stretches = sampling::stretches(tape).peekable();
    let starts_high = stretches.peek().is_some_and(|&(high, _)| high);
    for (_, samples) in stretches {
        recording.push(samples as u32);
        ensure!(recording.packed.len() as u64 <= SIZE_LIMIT, TooBig);
    }
    let mut file = [SIGNATURE, &[2, 0]].concat();
    file.put_number(4, sampling::RATE.get() as usize);
    file.put_number(4, recording.lengths().count());
    file.extend([DEFLATED, if starts_high { STARTS_HIGH } else { 0 }, 0]);
    file.extend(CREATOR);
    file.extend(deflate(&recording.packed)?);
    Ok(file)
}
