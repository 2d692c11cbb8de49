//! Describes a tape block by block. Blocks are numbered from 1, as the `tape block` step expects.

use super::{counted, file_name};
use crate::hardware::machine::SCREEN;
use crate::hardware::tape::{
    Block, Data, DecodedBlock, FileKind, Flow, Header, MILLISECOND, Note, SECOND, Sound, Tape,
    Wave, has_good_parity,
};

/// The most pulses that are decoded in a search for files. That is over three hours of tape.
pub(super) const PULSE_LIMIT: u64 = 30_000_000;
const MARGIN: &str = "             ";

pub fn summary(tape: &Tape) -> String {
    let length = tape.played_extent().map(|extent| format!("plays for {}", clock(extent.t_states)));
    let blocks = counted(tape.blocks().len(), "block");
    format!(" of {blocks}, which {}", length.as_deref().unwrap_or("never ends"))
}

/// A time as minutes and seconds.
pub(super) fn clock(t_states: u64) -> String {
    let seconds = t_states.saturating_add(SECOND / 2) / SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// For each block of the tape, gives its start time as minutes and seconds, its title, and any lines
/// of detail.
fn described(tape: &Tape) -> impl Iterator<Item = (String, String, Vec<String>)> {
    let mut time = 0u64;
    let blocks = tape.blocks().iter().zip(tape.extents()).zip(decoded_contents(tape));
    blocks.enumerate().map(move |(index, ((block, extent), decoded))| {
        let (title, details) = match block {
            Block::Sound(sound) => (self::sound(sound, extent.t_states), decoded),
            Block::Flow(flow) => self::flow(flow, index + 1),
            Block::Note(note) => self::note(note),
        };
        let start = clock(time);
        time = time.saturating_add(extent.t_states);
        (start, title, details)
    })
}

pub fn blocks(tape: &Tape) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, (start, title, details)) in (1..).zip(described(tape)) {
        lines.push(format!("{number:>3} {start:>6}  {title}"));
        let details = details.iter().flat_map(|detail| detail.split(['\r', '\n']));
        lines
            .extend(details.filter(|line| !line.is_empty()).map(|line| format!("{MARGIN} {line}")));
    }
    lines
}

/// Decodes the blocks that are stored as pulses, and describes the bytes found in each one. A tape
/// that jumps backwards is followed only as far as that jump.
fn decoded_contents(tape: &Tape) -> Vec<Vec<String>> {
    let mut decoded = vec![Vec::new(); tape.blocks().len()];
    let is_pulses = |block: &Block| block.is_signal() && block.data().is_none();
    if tape.blocks().iter().any(is_pulses) {
        let mut furthest = 0;
        for DecodedBlock { block, bytes } in tape.decoded_blocks(PULSE_LIMIT) {
            if std::mem::replace(&mut furthest, block) > block {
                break;
            }
            if tape.blocks().get(block).is_some_and(is_pulses) {
                decoded[block].push(contents(&bytes));
            }
        }
    }
    decoded
}

fn sound(sound: &Sound, t_states: u64) -> String {
    let level = |high| if high { "high" } else { "low" };
    match &sound.wave {
        Wave::Rest(_) if t_states == 0 => {
            format!("Set the level {}", level(sound.start == Some(true)))
        }
        Wave::Rest(_) => format!("Pause of {} ms", t_states / MILLISECOND),
        Wave::Runs(runs) => {
            let pulses = counted(runs.iter().map(|run| usize::from(run.count)).sum(), "pulse");
            match runs[..] {
                [run] => format!("Tone: {pulses} of {} T-states", run.t_states),
                _ => format!("Sequence of {pulses}"),
            }
        }
        Wave::Data(data) => self::data(data),
        Wave::Symbols(symbols) => format!("Generalised data: {}", counted(symbols.count, "symbol")),
        Wave::Samples(samples) => {
            let count = counted(samples.count(), "sample");
            format!("Direct recording: {count} of {} T-states", samples.t_states)
        }
        Wave::PulseLengths(pulses) => {
            let count = counted(pulses.lengths().count(), "pulse");
            format!("Recording: {count} at {} Hz", pulses.rate)
        }
    }
}

fn data(data: &Data) -> String {
    let [zero, one] = data.timing.bits;
    let size = counted(data.bytes.len(), "byte");
    match data.timing.lead_in {
        Some(_) if data.has_rom_speed() => contents(&data.bytes),
        Some(_) => format!("Turbo data: {size}, with pulses of {zero} and {one} T-states"),
        None => format!("Pure data: {size}, with pulses of {zero} and {one} T-states"),
    }
}

/// Describes bytes in the ROM's format, as a header or as data.
fn contents(bytes: &[u8]) -> String {
    if let Some(header) = Header::in_block(bytes) {
        let text = self::header(&header);
        return match bytes.len() - Header::BLOCK_LENGTH {
            0 => text,
            extra => format!("{text}; the header has {} too many", counted(extra, "byte")),
        };
    }
    let Some(flag) = bytes.first() else { return "Empty block".to_owned() };
    let parity = if has_good_parity(bytes) { "" } else { ", bad parity" };
    format!("Data: {}, flag {flag}{parity}", counted(bytes.len().saturating_sub(2), "byte"))
}

/// Describes a header: first as the ROM prints it on loading, and then with the options that were
/// given to SAVE.
fn header(header: &Header) -> String {
    let Header { kind, name, length, parameter, .. } = *header;
    let letter = char::from(b'`' | parameter.to_be_bytes()[0] & 0x1F);
    let (kind, how) = match kind {
        FileKind::Program if parameter < Header::NO_AUTOSTART => {
            ("Program", format!(" LINE {parameter}"))
        }
        FileKind::Program => ("Program", String::new()),
        FileKind::Numbers => ("Number array", format!(" DATA {letter}()")),
        FileKind::Characters => ("Character array", format!(" DATA {letter}$()")),
        FileKind::Code if (parameter, length.into()) == (SCREEN.start, SCREEN.len()) => {
            ("Bytes", " SCREEN$".to_owned())
        }
        FileKind::Code => ("Bytes", format!(" CODE {parameter},{length}")),
    };
    let name = file_name(&name);
    format!("{kind}: \"{}\"{how}, {}", name.trim_end(), counted(length.into(), "byte"))
}

fn flow(flow: &Flow, number: usize) -> (String, Vec<String>) {
    let target = |offset: &i16| (number as i64 + i64::from(*offset)).to_string();
    let title = match flow {
        Flow::Stop => "Stop the tape".to_owned(),
        Flow::StopIf48K => "Stop the tape on a 48K".to_owned(),
        Flow::Jump(offset) => format!("Jump to block {}", target(offset)),
        Flow::LoopStart(passes) => format!("Loop {}", counted((*passes).into(), "time")),
        Flow::LoopEnd => "End of the loop".to_owned(),
        Flow::Call(offsets) => {
            format!("Call block {}", offsets.iter().map(target).collect::<Vec<_>>().join(", "))
        }
        Flow::Return => "Return".to_owned(),
        Flow::Select(choices) => {
            let choices =
                choices.iter().map(|(offset, name)| format!("Block {}: {name}", target(offset)));
            return ("Parts to choose from".to_owned(), choices.collect());
        }
    };
    (title, Vec::new())
}

fn note(note: &Note) -> (String, Vec<String>) {
    let one_line = |text: &str| text.replace(['\r', '\n'], " ");
    let title = match note {
        Note::GroupStart(name) => format!("Group: {}", one_line(name)),
        Note::GroupEnd => "End of the group".to_owned(),
        Note::Text(text) => format!("Text: {}", one_line(text)),
        Note::Message { text, .. } => format!("Message: {}", one_line(text)),
        Note::Archive(entries) => {
            let entry =
                |(number, text): &(u8, String)| format!("{}: {text}", Note::archive_name(*number));
            return ("Archive info".to_owned(), entries.iter().map(entry).collect());
        }
        Note::Hardware(entries) => format!("Hardware info on {}", counted(entries.len(), "item")),
        Note::Custom { name, bytes } => {
            let name = name.trim_end_matches([' ', '\0']);
            format!("Custom info: {name}, {}", counted(bytes.len(), "byte"))
        }
        Note::Skipped(name) => format!("Passed over: {name}"),
    };
    (title, Vec::new())
}
