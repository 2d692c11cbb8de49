//! TAP: the simplest tape format, which holds only blocks in the ROM's own encoding.
//!
//! Each block is a 16-bit length and then that many bytes: the flag, the data and the parity byte.
//! There are no timings, and there is no signature.

use anyhow::{Result, ensure};

use super::fields::{Fields, PutFields};
use super::{PULSE_LIMIT, Parsed, SIZE_LIMIT, TooBig};
use crate::basic::charset::PRINTABLE;
use crate::hardware::tape::{
    BLOCK_LIMIT, Block, DecodedBlock, Extent, Header, Tape, has_good_parity,
};

/// Splits a file into its whole blocks and the bytes left over. Empty blocks are dropped. It stops
/// one block past the limit, so that the caller can tell that there are too many.
fn split(bytes: &[u8]) -> (Vec<&[u8]>, &[u8]) {
    let mut blocks = Vec::new();
    let mut rest = bytes;
    while blocks.len() <= BLOCK_LIMIT {
        let mut file = Fields::new(rest);
        let Ok(block) = file.counted(2) else { break };
        blocks.extend(Some(block).filter(|block| !block.is_empty()));
        rest = file.rest;
    }
    (blocks, rest)
}

/// Whether a block is a real tape header, and does not just resemble one by chance. Any file can be
/// cut into long blocks, and a few of those will start as a header does. So a block that is longer
/// than a normal header must also have a printable name.
fn is_surely_header(block: &[u8]) -> bool {
    let is_readable = |header: &Header| header.name.iter().all(|code| PRINTABLE.contains(code));
    Header::in_block(block)
        .is_some_and(|header| block.len() == Header::BLOCK_LENGTH || is_readable(&header))
}

/// Whether a file is probably a TAP. Any bytes can be cut into blocks, so more evidence is needed:
/// either one valid header, or any two of these three signs: a `.tap` extension, block lengths that
/// add up to the file's length, and a first block with good parity.
pub fn is_likely(bytes: &[u8], is_named_tap: bool) -> bool {
    let (blocks, rest) = split(bytes);
    let Some(first) = blocks.first() else { return false };
    // A block of nothing but zeros has good parity by accident, so it is not evidence of a TAP.
    let looks_valid = has_good_parity(first) && first.iter().any(|&byte| byte != 0);
    let signs =
        [is_named_tap, rest.is_empty(), looks_valid].into_iter().filter(|&sign| sign).count();
    signs >= 2 || blocks.iter().any(|block| is_surely_header(block))
}

/// Whether a file is so clearly a TAP that it should be read as one, even if it has the exact length
/// of an SNA or an SCR.
pub fn is_certain(bytes: &[u8]) -> bool {
    let (blocks, rest) = split(bytes);
    blocks.first().is_some_and(|first| {
        is_surely_header(first)
            || rest.is_empty()
                && blocks.iter().all(|block| has_good_parity(block))
                && is_likely(bytes, false)
    })
}

/// Reads a TAP. A last block that is cut short is kept, with a warning.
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

/// Writes every block of bytes that can be found on the tape. Also returns warnings about what TAP
/// cannot hold.
pub fn write(tape: &Tape) -> Result<(Vec<u8>, Vec<String>)> {
    let to_decode =
        tape.blocks().iter().zip(tape.extents()).filter(|(block, _)| block.data().is_none());
    let pulses = to_decode.map(|(_, &extent)| extent).sum::<Extent>().pulses;
    ensure!(
        pulses <= PULSE_LIMIT,
        "the tape is too long to convert: it has over {PULSE_LIMIT} pulses"
    );
    let mut file = Vec::new();
    let mut decoded_blocks = tape.decoded_blocks(PULSE_LIMIT);
    let mut is_kept = vec![false; tape.blocks().len()];
    let mut turbo = 0;
    let mut bad_parity = 0;
    for DecodedBlock { block, bytes } in
        decoded_blocks.by_ref().filter(|decoded| decoded.bytes.len() <= u16::MAX.into())
    {
        file.put_counted(2, &bytes);
        ensure!(file.len() as u64 <= SIZE_LIMIT, TooBig);
        let Some(source) = tape.blocks().get(block) else { continue };
        is_kept[block] = true;
        match source.data() {
            Some(data) => turbo += usize::from(!data.has_rom_speed()),
            None => bad_parity += usize::from(!has_good_parity(&bytes)),
        }
    }
    ensure!(
        !decoded_blocks.was_cut_short(),
        "the tape's loops make it too long to convert to TAP; use .tzx"
    );
    ensure!(!file.is_empty(), "the tape has no block of bytes, which is all that TAP can hold");

    let is_empty = |block: &Block| block.data().is_some_and(|data| data.bytes.is_empty());
    let blocks = tape.blocks().iter().zip(is_kept);
    let lost = blocks.filter(|&(block, is_kept)| block.is_signal() && !is_kept && !is_empty(block));
    let losses = [
        (turbo, "turbo blocks lose their speed, so their loader may fail"),
        (lost.count(), "blocks that are not plain bytes are left out"),
        (bad_parity, "blocks decoded from pulses have bad parity, and may not load"),
    ];
    let losses = losses.iter().filter(|(count, _)| *count > 0);
    Ok((file, losses.map(|(count, what)| format!("{what}: {count}")).collect()))
}
