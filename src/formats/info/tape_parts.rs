//! Lists the parts of a tape in a player's words, for the menu that winds it.
//!
//! A tape has many blocks that no player would wind to: a file's data after its header, the tones and
//! pulses that lead into a block, pauses, and notes. A part is a whole file, or a whole recording
//! that has no header.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tape::{PULSE_LIMIT, clock};
use crate::basic::charset::{self, control};
use crate::basic::keywords;
use crate::hardware::machine::SCREEN;
use crate::hardware::tape::{Block, FileKind, Header, Note, Tape};

#[derive(Debug, PartialEq, Eq)]
pub struct TapePart {
    /// The index of the tape's block with which the part starts.
    pub block: usize,
    /// The time into the tape at which the part starts, as minutes and seconds.
    pub time: String,
    pub title: String,
}

pub fn tape_parts(tape: &Tape) -> Vec<TapePart> {
    let mut headers = BTreeMap::new();
    for decoded in tape.decoded_blocks(PULSE_LIMIT) {
        if let Some(header) = Header::in_block(&decoded.bytes) {
            headers.entry(decoded.block).or_insert(header);
        }
    }
    let mut parts = Vec::new();
    let mut follows_header = false;
    for blocks in recordings(tape) {
        let header = headers.range(blocks.clone()).next().map(|(_, header)| header);
        let is_files_data = follows_header && header.is_none();
        follows_header = header.is_some();
        if !is_files_data {
            let number = parts.len() + 1;
            let title = match header {
                Some(header) => file_title(header),
                None => label_before(tape, blocks.start).unwrap_or(format!("Part {number}")),
            };
            let time = clock(tape.start_of(blocks.start).unwrap_or_default());
            parts.push(TapePart { block: blocks.start, time, title });
        }
    }
    parts
}

/// The ranges of blocks that play as one recording, with no pause or second pilot tone in it.
fn recordings(tape: &Tape) -> Vec<Range<usize>> {
    let mut recordings: Vec<Range<usize>> = Vec::new();
    let mut is_unbroken = false;
    for (index, block) in tape.blocks().iter().enumerate() {
        let Block::Sound(sound) = block else { continue };
        if block.is_signal() {
            let has_own_pilot = block.data().is_some_and(|data| data.timing.lead_in.is_some());
            match recordings.last_mut() {
                Some(last) if is_unbroken && !has_own_pilot => last.end = index + 1,
                _ => recordings.push(index..index + 1),
            }
            is_unbroken = sound.pause_ms == 0;
        } else {
            // A rest of no length only sets the signal's level.
            is_unbroken &= tape.extents()[index].t_states == 0;
        }
    }
    recordings
}

/// The name that the file gives to the recording that starts at block `index`, such as "Level 2".
fn label_before(tape: &Tape, index: usize) -> Option<String> {
    let mut notes = tape.blocks()[..index].iter().rev().take_while(|block| !block.is_signal());
    notes.find_map(|block| match block {
        Block::Note(Note::GroupStart(text) | Note::Text(text)) => {
            Some(text.replace(['\r', '\n'], " "))
        }
        _ => None,
    })
}

fn file_title(header: &Header) -> String {
    let is_screen = (header.parameter, header.length.into()) == (SCREEN.start, SCREEN.len());
    let kind = match header.kind {
        FileKind::Program => "Program",
        FileKind::Code if is_screen => "Picture",
        FileKind::Code => "Code",
        FileKind::Numbers | FileKind::Characters => "Data",
    };
    match plain_name(&header.name) {
        name if name.is_empty() => kind.to_owned(),
        name => format!("{kind}: {name}"),
    }
}

/// A file's name as it reads on the screen, without the codes that colour or place it.
pub fn plain_name(name: &[u8]) -> String {
    let mut text = String::new();
    let mut codes = name.iter().copied();
    while let Some(code) = codes.next() {
        match (charset::to_unicode(code), keywords::name(code)) {
            (Some(character), _) => text.push(character),
            (_, Some(keyword)) => text += &format!(" {keyword} "),
            _ => codes.by_ref().take(control::operands(code)).for_each(drop),
        }
    }
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hardware::tape::{Data, Flow, Run, Timing, Wave, saved_block};

    #[test]
    fn a_part_is_a_whole_file_or_recording_with_no_escapes_or_pulse_lengths() {
        let file = |kind, name: &[u8; 10], length, parameter| {
            let header = Header { kind, name: *name, length, parameter, lines_length: length };
            [header.block(), saved_block(0xFF, &vec![0; length.into()])].map(Block::standard)
        };
        let tone = Block::sound(Wave::Runs(vec![Run { t_states: 2000, count: 3000 }]), 0);
        let standard = Data::standard(vec![1; 50]);
        let pure = Data { timing: Timing { lead_in: None, ..standard.timing }, ..standard };
        let turbo = [tone, Block::sound(Wave::Data(pure), 500)];
        let blocks = [
            &file(FileKind::Program, b"\x16\x01\x00 WORLD\x06", 10, 0)[..],
            &file(FileKind::Code, b"          ", 6912, 16384),
            &turbo,
            &[Block::Flow(Flow::Stop), Block::Note(Note::GroupStart("Level 2".into()))],
            &turbo,
        ];
        let parts = tape_parts(&Tape::new(blocks.concat()));
        let rows = Vec::from_iter(parts.iter().map(|part| (part.block, part.title.as_str())));
        assert_eq!(rows, [(0, "Program: WORLD"), (2, "Picture"), (4, "Part 3"), (8, "Level 2")]);
    }
}
