//! Reads PZX. The format keeps a pilot tone and its data in separate blocks. They are joined here,
//! so that a block in the ROM's encoding can be recognised and loaded at once.

use anyhow::{Result, ensure};

use super::*;
use crate::formats::Parsed;
use crate::formats::collector::BlockCollector;
use crate::formats::fields::Fields;
use crate::hardware::tape::{
    Block, Data, Flow, Note, Run, Sound, Start, Symbol, Symbols, Tape, Timing, Wave,
};

pub fn read(bytes: &[u8]) -> Result<Parsed<Tape>> {
    let mut file = Fields::new(bytes);
    let mut tape = BlockCollector::default();
    let mut has_blocks = false;
    while !file.rest.is_empty() {
        let tag = file.take(SIGNATURE.len()).unwrap_or(b"????");
        let name = tag.escape_ascii().to_string();
        let Ok(body) = file.counted(4) else {
            tape.note(&name, "is cut short");
            has_blocks = true;
            break;
        };
        if let (SIGNATURE, &[major, ..]) = (tag, body) {
            ensure!(
                major <= VERSION[0],
                "this is PZX version {major}, and spectris reads only version 1"
            );
        }
        has_blocks |= tag != SIGNATURE;
        match block(tag, Fields::new(body)) {
            Ok(Some(mut block)) => {
                if tape.blocks.last().is_some_and(|before| take_lead_in(before, &mut block)) {
                    tape.blocks.pop();
                }
                tape.push(block)?;
            }
            Ok(None) => {}
            Err(fault) => tape.skip(&name, fault)?,
        }
    }
    ensure!(has_blocks, "the tape has no blocks");
    tape.finish()
}

fn block(tag: &[u8], mut body: Fields) -> Result<Option<Block>> {
    Ok(Some(match tag {
        SIGNATURE => {
            body.take(VERSION.len())?;
            let entries = archive(&String::from_utf8_lossy(body.rest));
            return Ok((!entries.is_empty()).then_some(Block::Note(Note::Archive(entries))));
        }
        PULSES => pulses(body)?,
        DATA => data(body)?,
        PAUSE => {
            let (high, t_states) = level_and_length(&mut body)?;
            Block::starting_at(high, Wave::Rest(t_states))
        }
        BROWSE_POINT => Block::Note(Note::Text(String::from_utf8_lossy(body.rest).into_owned())),
        STOP if body.word()? == ONLY_48K => Block::Flow(Flow::StopIf48K),
        STOP => Block::Flow(Flow::Stop),
        // The format lets anyone add kinds of block, and tells readers to skip them.
        _ => Block::Note(Note::Skipped(tag.escape_ascii().to_string())),
    }))
}

/// Parses the text of a PZX header into pairs of a TZX archive-info number and its text. The header
/// has a title, and then alternating keys and values. Each string ends with a zero.
fn archive(text: &str) -> Vec<(u8, String)> {
    let mut strings = text.split_terminator('\0');
    let title = strings.next().filter(|title| !title.is_empty());
    let mut entries = Vec::from_iter(title.map(|title| (Note::TITLE, title.to_owned())));
    while let (Some(key), Some(value), ..256) = (strings.next(), strings.next(), entries.len()) {
        entries.push(match Note::archive_number(key) {
            Some(number) => (number, value.to_owned()),
            None => (Note::COMMENT, format!("{key}: {value}")),
        });
    }
    entries
}

fn level_and_length(body: &mut Fields) -> Result<(bool, u32)> {
    body.long().map(|both| (both & STARTS_HIGH != 0, both & !STARTS_HIGH))
}

fn pulses(mut body: Fields) -> Result<Block> {
    let mut runs = Vec::new();
    let mut high = false;
    while !body.rest.is_empty() {
        let mut count = 1;
        let mut word = body.word()?;
        if word > MORE_FOLLOWS {
            count = word - MORE_FOLLOWS;
            word = body.word()?;
        }
        let t_states = match word.checked_sub(MORE_FOLLOWS) {
            Some(top) => u32::from(top) << 16 | u32::from(body.word()?),
            None => word.into(),
        };
        match t_states {
            // A pulse block starts low. A first pulse of zero length makes it start high.
            0 if runs.is_empty() => high ^= count % 2 == 1,
            0 if count % 2 == 0 => {}
            0 => runs.push(Run { t_states, count: 1 }),
            _ => runs.push(Run { t_states, count }),
        }
    }
    Ok(Block::starting_at(high, Wave::Runs(runs)))
}

fn data(mut body: Fields) -> Result<Block> {
    let (high, bits) = level_and_length(&mut body)?;
    let tail = body.word()?;
    let zero_length = body.byte()?;
    let one_length = body.byte()?;
    let pulses = [body.word_list(zero_length.into())?, body.word_list(one_length.into())?];
    let bytes = body.take(bits.div_ceil(8) as usize)?.to_vec();
    let wave = match pulses.each_ref().map(Vec::as_slice) {
        [&[zero, other_zero], &[one, other_one]]
            if [zero, one] == [other_zero, other_one] && zero.min(one) > 0 =>
        {
            let timing = Timing { lead_in: None, bits: [zero, one] };
            Wave::Data(Data { timing, bytes, unused_bits: (bits.wrapping_neg() % 8) as u8 })
        }
        _ => Wave::Symbols(Symbols {
            alphabet: pulses.map(|pulses| Symbol { start: Start::Edge, pulses }).into(),
            count: bits as usize,
            packed: bytes,
            ..Symbols::default()
        }),
    };
    Ok(Block::Sound(Sound { start: Some(high), wave, tail, pause_ms: 0 }))
}

/// If `before` is just the pilot tone and sync pulses for `block`, copies them into `block` and
/// returns true.
fn take_lead_in(before: &Block, block: &mut Block) -> bool {
    let Block::Sound(Sound { start: Some(pilot_high), wave: Wave::Runs(runs), .. }) = before else {
        return false;
    };
    let Block::Sound(Sound { start, wave: Wave::Data(data), .. }) = block else { return false };
    let (pilot, sync) = match runs[..] {
        [pilot, first, second] if first.count == 1 && second.count == 1 => (pilot, [first, second]),
        [pilot, both] if both.count == 2 => (pilot, [both, both]),
        _ => return false,
    };
    let fits = runs.iter().all(|run| (1..=u16::MAX.into()).contains(&run.t_states))
        && *start == Some(*pilot_high != (pilot.count % 2 == 1));
    if fits {
        data.timing.lead_in = Some((pilot, sync.map(|run| run.t_states as u16)));
        *start = Some(*pilot_high);
    }
    fits
}
