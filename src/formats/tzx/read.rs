//! Reads TZX. Each block is first cut out by its length, and then interpreted, so that one bad
//! block does not lose those after it.

use anyhow::{Context, Result, bail, ensure};

use super::{CUSTOM_NAME_LENGTH, SIGNATURE, STARTS, VERSION, id};
use crate::formats::collector::BlockCollector;
use crate::formats::fields::Fields;
use crate::formats::{Parsed, SIZE_LIMIT, TooBig, csw, newer_version};
use crate::hardware::tape::{
    Block, Data, Flow, Note, Run, Samples, Symbol, Symbols, Tape, Timing, Wave,
};
use crate::text::unicode;

const UNKNOWN: &str = "unknown";

/// The layout of a kind of block: `fixed` bytes, then a count that takes `count_size` bytes, and
/// then that many items of `unit` bytes each.
struct BlockLayout {
    name: &'static str,
    fixed: usize,
    count_size: usize,
    unit: usize,
}

fn layout(kind: u8) -> BlockLayout {
    let (name, fixed, count_size, unit) = match kind {
        id::STANDARD => ("standard data", 2, 2, 1),
        id::TURBO => ("turbo data", 15, 3, 1),
        id::TONE => ("tone", 4, 0, 0),
        id::PULSES => ("pulses", 0, 1, 2),
        id::PURE_DATA => ("pure data", 7, 3, 1),
        id::DIRECT => ("direct recording", 5, 3, 1),
        id::C64_ROM | id::C64_TURBO => ("Commodore 64 data", 0, 4, 1),
        id::CSW => ("CSW recording", 0, 4, 1),
        id::GENERALISED => ("generalised data", 0, 4, 1),
        id::PAUSE => ("pause", 2, 0, 0),
        id::GROUP_START => ("group start", 0, 1, 1),
        id::GROUP_END => ("group end", 0, 0, 0),
        id::JUMP => ("jump", 2, 0, 0),
        id::LOOP_START => ("loop start", 2, 0, 0),
        id::LOOP_END => ("loop end", 0, 0, 0),
        id::CALL => ("call", 0, 2, 2),
        id::RETURN => ("return", 0, 0, 0),
        id::SELECT => ("select", 0, 2, 1),
        id::STOP_48K => ("stop a 48K", 0, 4, 1),
        id::SET_LEVEL => ("set level", 0, 4, 1),
        id::TEXT => ("text", 0, 1, 1),
        id::MESSAGE => ("message", 1, 1, 1),
        id::ARCHIVE => ("archive info", 0, 2, 1),
        id::HARDWARE => ("hardware info", 0, 1, 3),
        id::EMULATION => ("emulation info", 8, 0, 0),
        id::CUSTOM => ("custom info", CUSTOM_NAME_LENGTH, 4, 1),
        id::SNAPSHOT => ("snapshot", 1, 3, 1),
        id::KANSAS_CITY => ("MSX data", 0, 4, 1),
        id::GLUE => ("glue", 9, 0, 0),
        // The specification promises this layout for any kind that is added later.
        _ => (UNKNOWN, 0, 4, 1),
    };
    BlockLayout { name, fixed, count_size, unit }
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Tape>> {
    let mut file = Fields::new(bytes);
    let header =
        file.take(SIGNATURE.len() + VERSION.len()).ok().context("the tape is cut short")?;
    let major = header[SIGNATURE.len()];
    ensure!(!file.rest.is_empty(), "the tape has no blocks");

    let mut tape = BlockCollector::default();
    let mut allowance = SIZE_LIMIT;
    if major > VERSION[0] {
        tape.warn(newer_version("TZX", major, VERSION[0]));
    }
    while let Ok(kind) = file.byte() {
        let BlockLayout { name, fixed, count_size, unit } = layout(kind);
        let name = if name == UNKNOWN { &format!("unknown kind 0x{kind:02X}") } else { name };
        let (Ok(head), Ok(count)) = (file.take(fixed), file.number(count_size)) else {
            tape.note(name, "is cut short");
            break;
        };
        let count = if kind == id::ARCHIVE { archive_length(file.rest, count) } else { count };
        let Ok(body) = file.take(count * unit) else {
            tape.note(name, format!("is cut short: {} of {} bytes", file.rest.len(), count * unit));
            if let Ok(partial) = block(kind, head, file.rest, &mut allowance)
                && partial.is_signal()
            {
                tape.push_partial(partial);
            }
            break;
        };
        match block(kind, head, body, &mut allowance) {
            Ok(block) => tape.push(block)?,
            Err(error) if error.is::<TooBig>() => return Err(error),
            Err(fault) => tape.skip(name, fault)?,
        }
    }
    tape.finish()
}

/// Returns the true length in bytes of an archive info block. Some files declare a wrong length,
/// which went unnoticed because most readers add up the entries instead. The sum of the entries is
/// used if a known block follows at that offset and `declared` cannot be right.
fn archive_length(rest: &[u8], declared: usize) -> usize {
    let mut entries = Fields::new(rest);
    let count = entries.byte().unwrap_or(0);
    if (0..count).any(|_| entries.byte().and_then(|_| entries.counted(1)).is_err()) {
        return declared;
    }
    let actual = rest.len() - entries.rest.len();
    let starts_block = |offset| {
        rest.get(offset).map_or(offset == rest.len(), |&kind| layout(kind).name != UNKNOWN)
    };
    if (actual > declared || !starts_block(declared)) && starts_block(actual) {
        actual
    } else {
        declared
    }
}

/// Parses a TZX block whose ID is `kind`. `head` is the block's fixed-size fields, and `bytes` is its
/// variable-length data. `allowance` is the number of bytes of memory that the tape's blocks may
/// still unpack to, and is reduced by what this block unpacks.
fn block(kind: u8, head: &[u8], bytes: &[u8], allowance: &mut u64) -> Result<Block> {
    let mut head = Fields::new(head);
    let mut body = Fields::new(bytes);
    Ok(match kind {
        id::STANDARD => Block::sound(Wave::Data(Data::standard(bytes.to_vec())), head.word()?),
        id::TURBO => {
            let [pilot, first_sync, second_sync, zero, one, count] = head.words()?;
            let lead_in = Some((Run { t_states: pilot.into(), count }, [first_sync, second_sync]));
            data(Timing { lead_in, bits: [zero, one] }, head, bytes)?
        }
        id::PURE_DATA => data(Timing { lead_in: None, bits: head.words()? }, head, bytes)?,
        id::TONE => {
            let [t_states, count] = head.words()?;
            Block::sound(Wave::Runs(vec![Run { t_states: t_states.into(), count }]), 0)
        }
        id::PULSES => {
            let single = |t_states: u16| Run { t_states: t_states.into(), count: 1 };
            let pulses = body.word_list(bytes.len() / 2)?;
            Block::sound(Wave::Runs(pulses.into_iter().map(single).collect()), 0)
        }
        id::DIRECT => {
            let [t_states, pause_ms] = head.words()?;
            let unused_bits = unused_bits(head.byte()?);
            let bytes = bytes.to_vec();
            Block::sound(Wave::Samples(Samples { t_states, bytes, unused_bits }), pause_ms)
        }
        id::CSW => {
            let pause_ms = body.word()?;
            let rate = body.number(3)?;
            let compression = body.byte()?;
            let _pulse_count = body.long()?;
            let (pulses, is_whole) = csw::unpack(rate as u32, compression, body.rest, *allowance)?;
            *allowance = allowance.saturating_sub(pulses.packed.len() as u64);
            ensure!(is_whole, "is damaged");
            Block::sound(Wave::PulseLengths(pulses), pause_ms)
        }
        id::GENERALISED => generalised(body, allowance)?,
        id::PAUSE => match head.word()? {
            0 => Block::Flow(Flow::Stop),
            pause_ms => Block::sound(Wave::Rest(0), pause_ms),
        },
        id::SET_LEVEL => Block::starting_at(body.byte()? != 0, Wave::Rest(0)),
        id::JUMP => Block::Flow(Flow::Jump(head.word()? as i16)),
        id::LOOP_START => Block::Flow(Flow::LoopStart(head.word()?)),
        id::LOOP_END => Block::Flow(Flow::LoopEnd),
        id::CALL => {
            let offsets = body.word_list(bytes.len() / 2)?.into_iter().map(|word| word as i16);
            Block::Flow(Flow::Call(offsets.collect()))
        }
        id::RETURN => Block::Flow(Flow::Return),
        id::SELECT => Block::Flow(Flow::Select(list(body, |item| Ok(item.word()? as i16))?)),
        id::STOP_48K => Block::Flow(Flow::StopIf48K),
        id::GROUP_START => Block::Note(Note::GroupStart(text(bytes))),
        id::GROUP_END => Block::Note(Note::GroupEnd),
        id::TEXT => Block::Note(Note::Text(text(bytes))),
        id::MESSAGE => Block::Note(Note::Message { seconds: head.byte()?, text: text(bytes) }),
        id::ARCHIVE => Block::Note(Note::Archive(list(body, Fields::byte)?)),
        id::HARDWARE => Block::Note(Note::Hardware(bytes.as_chunks().0.to_vec())),
        id::CUSTOM => Block::Note(Note::Custom { name: text(head.rest), bytes: bytes.to_vec() }),
        id::EMULATION | id::GLUE => Block::Note(Note::Skipped(layout(kind).name.to_owned())),
        _ => bail!("cannot be played"),
    })
}

/// Decodes text. The specification says Latin-1, but the tools that made the files wrote
/// Windows-1252.
fn text(bytes: &[u8]) -> String {
    unicode::from_windows_1252(bytes)
}

/// Reads a count, and then that many entries, each a key and a text.
fn list<'a, Key>(
    mut body: Fields<'a>,
    key: impl Fn(&mut Fields<'a>) -> Result<Key>,
) -> Result<Vec<(Key, String)>> {
    (0..body.byte()?).map(|_| Ok((key(&mut body)?, text(body.counted(1)?)))).collect()
}

/// Converts the number of bits used in a last byte to the number unused. Some tools write 0 for 8.
fn unused_bits(used: u8) -> u8 {
    8u8.saturating_sub(used) % 8
}

fn data(timing: Timing, mut head: Fields, bytes: &[u8]) -> Result<Block> {
    let data = Data { timing, bytes: bytes.to_vec(), unused_bits: unused_bits(head.byte()?) };
    Ok(Block::sound(Wave::Data(data), head.word()?))
}

/// The size in bytes of a `Symbol` on a 64-bit host. The memory limit uses this figure on every host,
/// so that all hosts accept the same files.
const SYMBOL_SIZE: usize = 32;

fn generalised(mut body: Fields, allowance: &mut u64) -> Result<Block> {
    let pause_ms = body.word()?;
    let mut sizes = || Ok::<_, anyhow::Error>((body.number(4)?, body.byte()?, body.byte()?));
    let lead_sizes = sizes()?;
    let data_sizes = sizes()?;

    let mut symbols = Symbols { count: data_sizes.0, ..Symbols::default() };
    symbols.lead_alphabet = alphabet(&mut body, lead_sizes)?;
    // The multiplication saturates because the count has 32 bits, and so does `usize` in a browser.
    let (entries, _) = body.take(lead_sizes.0.saturating_mul(3))?.as_chunks();
    symbols.lead =
        entries.iter().map(|&[at, low, high]| (at, u16::from_le_bytes([low, high]))).collect();
    symbols.alphabet = alphabet(&mut body, data_sizes)?;
    // A symbol can take one byte in the file but many in memory, so it counts against the limit.
    let unpacked = (symbols.lead_alphabet.len() + symbols.alphabet.len()) * SYMBOL_SIZE;
    *allowance = allowance.checked_sub(unpacked as u64).ok_or(TooBig)?;
    let bits = symbols.count.saturating_mul(Symbols::bits_for(symbols.alphabet.len()));
    symbols.packed = body.take(bits.div_ceil(8))?.to_vec();
    Ok(Block::sound(Wave::Symbols(symbols), pause_ms))
}

/// Reads an alphabet of `size` symbols, each of up to `width` pulses. A size of 0 means 256. If
/// `uses` is zero, the file leaves the alphabet out.
fn alphabet(body: &mut Fields, (uses, width, size): (usize, u8, u8)) -> Result<Vec<Symbol>> {
    let size = if uses == 0 { 0 } else { usize::from(size.wrapping_sub(1)) + 1 };
    let symbol = |_| {
        let start = STARTS[usize::from(body.byte()?) % STARTS.len()];
        let pulses = body.word_list(width.into())?.into_iter().take_while(|&pulse| pulse > 0);
        Ok(Symbol { start, pulses: pulses.collect() })
    };
    (0..size).map(symbol).collect()
}
