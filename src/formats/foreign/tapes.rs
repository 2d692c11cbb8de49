//! Recognises the tapes of other computers, which are also kept in the Spectrum's tape formats.

use super::kinds::{ACE_TAPE, CPC_TAPE};
use crate::formats::fields::Fields;
use crate::hardware::tape::{Block, Header, Note, Tape, Wave, has_good_parity};

const ZX81_TAPE: &str = "a ZX81 tape";
const SAM_TAPE: &str = "a SAM Coupé tape";

/// Two values in a TZX hardware list. `COMPUTER` is the hardware type for computers, and
/// `DOES_NOT_RUN` says that the tape does not run on the listed hardware.
const COMPUTER: u8 = 0;
const DOES_NOT_RUN: u8 = 3;

/// Describes a tape that has no Spectrum header and shows signs of being for another computer.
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
        kinds.into_iter().find_map(|(is_match, kind)| is_match.then_some(kind))
    });
    by_first_file.or_else(|| tape.blocks().iter().find_map(by_block))
}

/// Whether two blocks are an Amstrad CPC's header and data. Their flags are 0x2C and 0x16, where a
/// Spectrum has 0 and 255.
pub fn is_cpc_file(blocks: [&[u8]; 2]) -> bool {
    /// The fewest bytes in a CPC header block: the flag, the name, the addresses and the lengths. A
    /// real tape has padding after those fields.
    const SHORTEST_HEADER: usize = 29;
    matches!(blocks, [[0x2C, ..], [0x16, ..]]) && blocks[0].len() >= SHORTEST_HEADER
}

/// Whether two blocks are a Jupiter Ace's header and data. The header has a kind, a name, the
/// data's length, twelve more bytes, and parity. In a TAP file each block lacks its flag.
pub fn is_ace_file([header, data]: [&[u8]; 2]) -> bool {
    const HEADER_LENGTH: usize = 26;
    const LENGTH_OFFSET: usize = 11;
    let Some(flag_length @ 0..=1) = header.len().checked_sub(HEADER_LENGTH) else { return false };
    let stated = Fields::new(&header[flag_length + LENGTH_OFFSET..]).number(2);
    Header::in_block(header).is_none()
        && stated.is_ok_and(|length| flag_length + length + 1 == data.len())
}

fn is_sam_header(block: &[u8]) -> bool {
    const LENGTH: usize = 82;
    // A SAM Coupé's header has flag 1, and its kinds of file are numbered from 16.
    matches!(block, [1, 16..=20, ..]) && block.len() == LENGTH && has_good_parity(block)
}

fn by_block(block: &Block) -> Option<&'static str> {
    /// The number of pulses in a ZX81's 0 bit and in its 1 bit: four cycles for a 0, and nine for a
    /// 1.
    const ZX81_PULSES: [usize; 2] = [8, 18];
    if let Some(Wave::Symbols(symbols)) = block.wave() {
        let pulses = symbols.alphabet.iter().map(|symbol| symbol.pulses.len());
        return pulses.eq(ZX81_PULSES).then_some(ZX81_TAPE);
    }
    let Block::Note(Note::Hardware(entries)) = block else { return None };
    let computers =
        entries.iter().filter(|&&[kind, _, verdict]| kind == COMPUTER && verdict != DOES_NOT_RUN);
    // The tape is another computer's only if no Spectrum is in the list.
    let tapes: Option<Vec<&str>> = computers.map(|&[_, number, _]| by_number(number)).collect();
    tapes?.first().copied()
}

/// Describes a tape for the computer with this number in TZX's list. `None` for a Spectrum or a
/// clone of one.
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
