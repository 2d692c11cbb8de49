//! Reads the files that a listing's `#screen` and `#code` lines name, and checks that they fit in memory.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};

use super::{Format, Media, Parsed, fitting, png, scr};
use crate::basic::{BASICS_MEMORY, Listing, Mistakes, NamedFile, Part, PartKind, Program, Warning};
use crate::hardware::machine::{RAM_START, SCREEN};
use crate::hardware::tape::{FileKind, Header, Tape};

/// The most parts of one program. Each is a file of its own on a tape or a disk.
const MOST_PARTS: usize = 40;
/// The most pulses of a tape that are searched for code. That is over an hour of tape.
const MOST_PULSES: u64 = 10_000_000;
/// Where a program starts on a Spectrum with nothing plugged in.
const PROGRAM_START: usize = 23_755;
/// The least room that is left for a program, which is enough for a short loader.
const LOADER_ROOM: usize = 200;
/// The room that BASIC needs above a program for its stacks, even if the program makes no variables.
const STACK_ROOM: usize = 200;

/// Reads each file that `listing` names into the parts of its program. `read` gives a file's bytes.
pub fn attach(
    listing: &mut Listing,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>>,
) -> Result<Vec<Warning>, Mistakes> {
    let mut warnings = Vec::new();
    let mut mistakes = Vec::new();
    for file in std::mem::take(&mut listing.named_files) {
        match attach_file(&file, &mut listing.programs[file.program], read) {
            Ok(found) => warnings.extend(found.into_iter().map(|warning| Warning {
                position: Some(file.position),
                text: format!("{}: {}", file.name, warning.text),
            })),
            Err(error) => mistakes.push(file.mistake(format!("{error:#}"))),
        }
        if mistakes.len() == MOST_PARTS {
            break;
        }
    }
    if mistakes.is_empty() { Ok(warnings) } else { Err(Mistakes(mistakes)) }
}

fn attach_file(
    file: &NamedFile,
    program: &mut Program,
    read: &mut dyn FnMut(&str) -> Result<Vec<u8>>,
) -> Result<Vec<Warning>> {
    let bytes = read(&file.name)?;
    let parsed = match file.kind {
        PartKind::Screen => screen(&bytes),
        PartKind::Code(address) => code(&file.name, bytes, address),
    };
    let Parsed { value: parts, warnings } = parsed.with_context(|| file.name.clone())?;
    for part in parts {
        check_room(&part, program).with_context(|| file.name.clone())?;
        // The screen loads first, so that there is something to look at.
        let index = if part.is_on_screen() { 0 } else { program.parts.len() };
        program.parts.insert(index, part);
    }
    Ok(warnings)
}

fn screen(bytes: &[u8]) -> Result<Parsed<Vec<Part>>> {
    let mut parsed =
        if png::is_png(bytes) { fitting::read(bytes)? } else { Parsed::clean(scr::read(bytes)?) };
    ensure!(parsed.value.timex.is_none(), "a Timex's screen cannot be a loading screen");
    if parsed.value.ula_plus.is_some() {
        parsed.warnings.push("the ULAplus palette is left out".into());
    }
    Ok(parsed.map(|screen| vec![Part { address: SCREEN.start, bytes: screen.bytes().into() }]))
}

/// The parts in a file of code. With an address, any file but a HEX file or a tape is taken as it is.
fn code(name: &str, bytes: Vec<u8>, address: Option<u64>) -> Result<Parsed<Vec<Part>>> {
    const NEEDS_ADDRESS: &str = "only a HEX file or a tape says where it loads; give an address";
    ensure!(!bytes.is_empty(), "the file is empty");
    let address = address.map(u16::try_from).transpose().ok();
    let address = address.context("an address goes up to 65535")?;
    let has_addresses = Format::of_name(name).is_some_and(|it| it == Format::Hex || it.is_tape());
    if let Some(address) = address.filter(|_| !has_addresses) {
        return Ok(Parsed::clean(vec![Part { address, bytes }]));
    }
    let Parsed { value: opened, warnings } = match super::read(name, Cursor::new(bytes), None) {
        Err(_) if !has_addresses => bail!(NEEDS_ADDRESS),
        parsed => parsed?,
    };
    let mut parts = match opened.media {
        Media::Code(code) => {
            Vec::from_iter(code.0.into_iter().map(|(address, bytes)| Part { address, bytes }))
        }
        Media::Tape(tape) => code_on_tape(&tape),
        _ => bail!(NEEDS_ADDRESS),
    };
    match (&mut parts[..], address) {
        ([], _) if has_addresses => bail!("the tape has no CODE file"),
        ([], _) => bail!(NEEDS_ADDRESS),
        ([part], Some(address)) => part.address = address,
        (_, Some(_)) => bail!("it has code for several addresses, so leave the address out"),
        (_, None) => {}
    }
    Ok(Parsed { value: parts, warnings })
}

fn code_on_tape(tape: &Tape) -> Vec<Part> {
    let blocks = Vec::from_iter(tape.decoded_blocks(MOST_PULSES).map(|it| it.bytes.into_owned()));
    let part = |pair: &[Vec<u8>]| {
        let header = Header::in_block(&pair[0]).filter(|header| header.kind == FileKind::Code)?;
        let bytes = pair[1].strip_prefix(&[Header::DATA_FLAG])?.get(..header.length.into())?;
        (!bytes.is_empty()).then(|| Part { address: header.parameter, bytes: bytes.into() })
    };
    blocks.windows(2).filter_map(part).collect()
}

/// The memory that BASIC must have for `program`.
fn memory_for(program: &Program) -> std::ops::Range<usize> {
    let loader = LOADER_ROOM + 10 * program.parts.len();
    BASICS_MEMORY.start.into()..PROGRAM_START + program.size().max(loader) + STACK_ROOM
}

fn check_room(part: &Part, program: &Program) -> Result<()> {
    let own = part.range();
    let place = format!("it would fill {} to {}", own.start, own.end - 1);
    let overlaps = |other: &std::ops::Range<usize>| own.start < other.end && other.start < own.end;
    ensure!(program.parts.len() < MOST_PARTS, "a program can load up to {MOST_PARTS} pieces");
    ensure!(part.address >= RAM_START, "{place}, and the ROM goes up to {}", RAM_START - 1);
    ensure!(own.end <= 1 << 16, "{place}, and memory ends at 65535");
    let basic = memory_for(program);
    ensure!(!overlaps(&basic), "{place}, and BASIC needs {} to {}", basic.start, basic.end - 1);
    if let Some(other) = program.parts.iter().map(Part::range).find(overlaps) {
        bail!("{place}, which overlaps other code at {} to {}", other.start, other.end - 1);
    }
    Ok(())
}

/// Checks that a program's parts leave `extra` more bytes for BASIC than it usually needs.
pub(super) fn check_extra_room(program: &Program, extra: usize) -> Result<()> {
    let end = memory_for(program).end + extra;
    let fits = program.ramtop().is_none_or(|ramtop| usize::from(ramtop) + 1 >= end);
    ensure!(fits, "this disk system takes memory of its own, so code must start at {end} or above");
    Ok(())
}
