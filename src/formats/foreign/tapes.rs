//! Knows the tapes of other computers, which use the Spectrum's tape formats as well.

use super::{ACE_TAPE, CPC_TAPE};
use crate::formats::fields::Fields;
use crate::tape::{Block, Header, Note, Tape, Wave, has_good_parity};

const ZX81_TAPE: &str = "a ZX81 tape";
const SAM_TAPE: &str = "a SAM Coupé tape";

/// In a TZX's list of hardware: the kind for a computer, and the verdict that rules one out.
const COMPUTER: u8 = 0;
const DOES_NOT_RUN: u8 = 3;

/// What a tape is, if it has none of a Spectrum's files and shows itself to be another computer's.
pub fn other_computer(tape: &Tape) -> Option<&'static str> {
    let data = tape.blocks().iter().filter_map(Block::data).map(|data| &data.bytes[..]);
    if data.clone().any(|bytes| Header::in_block(bytes).is_some()) {
        return None;
    }
    let by_first_file = data.clone().zip(data.skip(1)).next().and_then(|(header, data)| {
        let kinds = [
            (is_cpc_file([header, data]), CPC_TAPE),
            (is_ace_file([header, data]), ACE_TAPE),
            (is_sam_header(header), SAM_TAPE),
        ];
        kinds.into_iter().find_map(|(is_its, kind)| is_its.then_some(kind))
    });
    by_first_file.or_else(|| tape.blocks().iter().find_map(by_block))
}

/// A CPC starts a header and its data with marks of their own, where a Spectrum has 0 and 255.
pub fn is_cpc_file(blocks: [&[u8]; 2]) -> bool {
    /// The name, the addresses and the lengths, with the mark. A real tape pads them.
    const SHORTEST_HEADER: usize = 29;
    matches!(blocks, [[0x2C, ..], [0x16, ..]]) && blocks[0].len() >= SHORTEST_HEADER
}

/// An Ace's header has a kind, a name, the data's length, twelve more bytes, and parity. Its TAP
/// files leave out the flag that starts each block.
pub fn is_ace_file([header, data]: [&[u8]; 2]) -> bool {
    const HEADER_LENGTH: usize = 26;
    const LENGTH_PLACE: usize = 11;
    let Some(flag_length @ 0..=1) = header.len().checked_sub(HEADER_LENGTH) else { return false };
    let stated = Fields::new(&header[flag_length + LENGTH_PLACE..]).number(2);
    Header::in_block(header).is_none()
        && stated.is_ok_and(|length| flag_length + length + 1 == data.len())
}

fn is_sam_header(block: &[u8]) -> bool {
    const LENGTH: usize = 82;
    // Its flag is 1, and its kinds of file are numbered from 16.
    matches!(block, [1, 16..=20, ..]) && block.len() == LENGTH && has_good_parity(block)
}

fn by_block(block: &Block) -> Option<&'static str> {
    /// A ZX81 sends four waves for a 0 and nine for a 1, each of two pulses.
    const ZX81_PULSES: [usize; 2] = [8, 18];
    if let Some(Wave::Symbols(symbols)) = block.wave() {
        let pulses = symbols.alphabet.iter().map(|symbol| symbol.pulses.len());
        return pulses.eq(ZX81_PULSES).then_some(ZX81_TAPE);
    }
    let Block::Note(Note::Hardware(entries)) = block else { return None };
    let computers =
        entries.iter().filter(|&&[kind, _, verdict]| kind == COMPUTER && verdict != DOES_NOT_RUN);
    // It is another computer's only if no Spectrum is listed.
    let tapes: Option<Vec<&str>> = computers.map(|&[_, number, _]| by_number(number)).collect();
    tapes?.first().copied()
}

/// The tape of a computer that TZX has a number for, unless that is a Spectrum or a copy of one.
fn by_number(computer: u8) -> Option<&'static str> {
    Some(match computer {
        0x09 => SAM_TAPE,
        0x0C => "a ZX80 tape",
        0x0D => ZX81_TAPE,
        0x15..=0x19 => CPC_TAPE,
        0x1A => ACE_TAPE,
        0x1B => "an Enterprise tape",
        0x1C | 0x1D => "a Commodore 64 tape",
        _ => return None,
    })
}
