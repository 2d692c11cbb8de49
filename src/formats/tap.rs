//! TAP: each block is a 16-bit length and that many bytes. There is no signature.

use anyhow::{Result, ensure};

use super::fields::{Fields, PutFields};
use super::{PULSE_LIMIT, Parsed, SIZE_LIMIT, TooBig};
use crate::basic::charset::PRINTABLE;
use crate::tape::{BLOCK_LIMIT, Block, Extent, Header, Record, Tape, has_good_parity};

/// The whole blocks that are not empty, up to one more than the limit, and what follows them.
fn split(bytes: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let (mut blocks, mut rest) = (Vec::new(), bytes);
    while blocks.len() <= BLOCK_LIMIT {
        let mut file = Fields::new(rest);
        let Ok(block) = file.counted(2) else { break };
        blocks.extend(Some(block).filter(|block| !block.is_empty()));
        rest = file.rest;
    }
    (blocks, rest)
}

/// Of all the long blocks that any file can be cut into, a few start as a header does by chance. So
/// a long one has to have a name that can be read, too.
fn is_surely_header(block: &[u8]) -> bool {
    let is_readable = |header: &Header| header.name.iter().all(|code| PRINTABLE.contains(code));
    Header::in_block(block)
        .is_some_and(|header| block.len() == Header::BLOCK_LENGTH || is_readable(&header))
}

/// Any bytes at all can be cut into blocks, so a tape has to show something more: a header, or
/// two of a name, lengths that add up, and good parity.
pub fn is_likely(bytes: &[u8], is_named_tap: bool) -> bool {
    let (blocks, rest) = split(bytes);
    let Some(first) = blocks.first() else { return false };
    // A run of zeros has good parity too.
    let is_sound = has_good_parity(first) && first.iter().any(|&byte| byte != 0);
    let signs = [is_named_tap, rest.is_empty(), is_sound].into_iter().filter(|&sign| sign).count();
    signs >= 2 || blocks.iter().any(|block| is_surely_header(block))
}

/// Whether it could hardly be anything else, whatever its length.
pub fn is_certain(bytes: &[u8]) -> bool {
    let (blocks, rest) = split(bytes);
    blocks.first().is_some_and(|first| {
        is_surely_header(first)
            || rest.is_empty()
                && blocks.iter().all(|block| has_good_parity(block))
                && is_likely(bytes, false)
    })
}

/// Keeps whatever a damaged tape still has.
pub fn read(bytes: &[u8]) -> Result<Parsed<Tape>> {
    ensure!(is_likely(bytes, true), "this is not a TAP tape: it holds no whole block");
    let (mut blocks, rest) = split(bytes);
    ensure!(blocks.len() <= BLOCK_LIMIT, "the tape has more than {BLOCK_LIMIT} blocks");
    let mut warnings = Vec::new();
    match rest {
        [] => {}
        [_] | [_, _] => warnings.push("ignored stray bytes after the last block".to_owned()),
        [low, high, cut @ ..] => {
            let length = u16::from_le_bytes([*low, *high]);
            warnings.push(format!("the last block is cut short: {} of {length} bytes", cut.len()));
            blocks.push(cut);
        }
    }
    Ok(Parsed::new(Tape::standard(blocks.into_iter().map(<[u8]>::to_vec)), warnings))
}

/// Writes the bytes of each block, and says what that loses.
pub fn write(tape: &Tape) -> Result<(Vec<u8>, Vec<String>)> {
    let to_be_heard =
        tape.blocks().iter().zip(tape.extents()).filter(|(block, _)| block.data().is_none());
    let pulses = to_be_heard.map(|(_, &extent)| extent).sum::<Extent>().pulses;
    ensure!(pulses <= PULSE_LIMIT, "the tape has over {PULSE_LIMIT} pulses");
    let (mut file, mut records) = (Vec::new(), tape.records(PULSE_LIMIT));
    let mut is_kept = vec![false; tape.blocks().len()];
    let (mut turbo, mut unsound) = (0, 0);
    for Record { block, bytes } in
        records.by_ref().filter(|record| record.bytes.len() <= u16::MAX.into())
    {
        file.put_counted(2, &bytes);
        ensure!(file.len() as u64 <= SIZE_LIMIT, TooBig);
        let Some(source) = tape.blocks().get(block) else { continue };
        is_kept[block] = true;
        match source.data() {
            Some(data) => turbo += usize::from(!data.has_rom_speed()),
            None => unsound += usize::from(!has_good_parity(&bytes)),
        }
    }
    ensure!(!records.was_cut_short(), "the tape's loops make it too long to search");
    ensure!(!file.is_empty(), "the tape has no block of bytes, which is all that TAP can hold");

    let is_empty = |block: &Block| block.data().is_some_and(|data| data.bytes.is_empty());
    let blocks = tape.blocks().iter().zip(is_kept);
    let lost = blocks.filter(|&(block, is_kept)| block.is_signal() && !is_kept && !is_empty(block));
    let losses = [
        (turbo, "turbo blocks lose their speed, so their loader may fail"),
        (lost.count(), "blocks that are not plain bytes are left out"),
        (unsound, "blocks were heard with bad parity"),
    ];
    let losses = losses.iter().filter(|(count, _)| *count > 0);
    Ok((file, losses.map(|(count, what)| format!("{what}: {count}")).collect()))
}
