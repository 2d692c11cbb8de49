//! TAP: each block is a 16-bit length and that many bytes. There is no signature.

use anyhow::{Result, bail, ensure};

use super::Parsed;
use crate::tape::{Block, Tape};

/// Days of tape.
const BLOCK_LIMIT: usize = 65_535;

/// Keeps whatever a damaged tape still has. `named_tap` says that the file's name claims to be one.
pub fn read(bytes: &[u8], named_tap: bool) -> Result<Parsed<Tape>> {
    let mut blocks = Vec::new();
    let mut rest = bytes;
    while let Some((block, after)) = split_block(rest) {
        if !block.is_empty() {
            blocks.push(Block { bytes: block.to_vec() });
        }
        rest = after;
        if blocks.len() > BLOCK_LIMIT {
            break;
        }
    }

    if !is_convincing(&blocks, rest.is_empty(), named_tap) {
        if named_tap {
            bail!("this is not a TAP tape: it holds no whole block");
        }
        bail!("this is not a TAP tape or a Z80 snapshot, which are what spectris opens");
    }
    ensure!(blocks.len() <= BLOCK_LIMIT, "the tape has more than {BLOCK_LIMIT} blocks");

    let mut warnings = Vec::new();
    match rest {
        [] => {}
        [_] | [_, _] => warnings.push("ignored stray bytes after the last block".to_owned()),
        [low, high, cut @ ..] => {
            let length = u16::from_le_bytes([*low, *high]);
            warnings.push(format!("the last block is cut short: {} of {length} bytes", cut.len()));
            blocks.push(Block { bytes: cut.to_vec() });
        }
    }
    Ok(Parsed { value: Tape { blocks }, warnings })
}

fn split_block(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u16::from_le_bytes(*length).into())
}

/// Any bytes at all can be cut into blocks, so a tape has to show something more: a header, or
/// two of a name, lengths that add up, and good parity.
fn is_convincing(blocks: &[Block], ends_cleanly: bool, named_tap: bool) -> bool {
    let Some(first) = blocks.first() else { return false };
    // A run of zeros has good parity too.
    let is_sound = first.has_good_parity() && first.bytes.iter().any(|&byte| byte != 0);
    let signs = [named_tap, ends_cleanly, is_sound].into_iter().filter(|&sign| sign).count();
    signs >= 2 || blocks.iter().any(|block| block.announces().is_some())
}

#[cfg(test)]
pub fn write(tape: &Tape) -> Vec<u8> {
    let with_length =
        |block: &Block| [&(block.bytes.len() as u16).to_le_bytes(), &block.bytes[..]].concat();
    tape.blocks.iter().flat_map(with_length).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TETRIS: &[u8] = include_bytes!("../../tapes/tetris.tap");

    fn lengths(bytes: &[u8]) -> (Vec<usize>, usize) {
        let parsed = read(bytes, false).unwrap();
        (parsed.value.blocks.iter().map(|block| block.bytes.len()).collect(), parsed.warnings.len())
    }

    #[test]
    fn empty_blocks_are_passed_over() {
        assert_eq!(lengths(&[&[0, 0], TETRIS, &[0, 0]].concat()), (vec![19, 1712], 0));
    }

    #[test]
    fn a_damaged_end_keeps_the_rest_and_warns() {
        assert_eq!(lengths(&[TETRIS, &[0x1A]].concat()), (vec![19, 1712], 1));
        assert_eq!(lengths(&TETRIS[..TETRIS.len() - 3]), (vec![19, 1709], 1));
    }

    #[test]
    fn a_tape_needs_no_header() {
        assert_eq!(lengths(&TETRIS[21..]), (vec![1712], 0));
    }

    #[test]
    fn other_files_are_refused_whatever_their_name() {
        let page = format!("<!DOCTYPE html><html>{}</html>", "<p>Not found</p>".repeat(2000));
        for bytes in [page.as_bytes(), &[0; 6912], &TETRIS[..10], &[], b"10 PRINT 1\n"] {
            assert!(read(bytes, true).is_err());
        }
    }

    #[test]
    fn too_many_blocks_are_refused() {
        let bytes = [TETRIS, &[1, 0, 0xFF].repeat(BLOCK_LIMIT)].concat();
        assert!(read(&bytes, true).unwrap_err().to_string().contains("more than 65535 blocks"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn blocks_round_trip(blocks in prop::collection::vec(prop::collection::vec(any::<u8>(), 1..300), 1..6)) {
            let tape = Tape { blocks: blocks.into_iter().map(|bytes| Block { bytes }).collect() };
            prop_assert_eq!(read(&write(&tape), true).unwrap().value, tape);
        }

        #[test]
        fn whatever_follows_a_tape_its_blocks_are_kept(junk: Vec<u8>) {
            let parsed = read(&[TETRIS, &junk].concat(), false).unwrap();
            prop_assert!(write(&parsed.value).starts_with(TETRIS));
        }
    }
}
