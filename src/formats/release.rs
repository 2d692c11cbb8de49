//! Makes a tape or a disk of a listing's programs.
//!
//! A program that has a screen or machine code becomes several files: a loader, each of those parts,
//! and last the program itself. The loader lowers RAMTOP below the code, and loads the rest.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::parts::check_extra_room;
use crate::basic::{Part, Program, listing};
use crate::hardware::disk::{Contents, Disk, DiskFile, System, plus_3_dos, tr_dos};
use crate::hardware::tape::{FileKind, Header, Tape, saved_block};

/// The name on a tape of a program that a loader loads. `SILENCER` waits for its last character.
const MAIN_ON_TAPE: &[u8] = b"main     .";
/// Stands in for the ROM's printing while a tape loads, so that the files' names do not spoil the
/// picture. At the end of the last name it puts the ROM's routine back, before it is itself overwritten.
#[rustfmt::skip]
const SILENCER: [u8; 12] = [
    0xFE, b'.',       // CP '.'
    0xC0,             // RET NZ
    0x2A, 0x51, 0x5C, // LD HL,(CURCHL)
    0x36, 0xF4,       // LD (HL),the low byte of PRINT-OUT
    0x23,             // INC HL
    0x36, 0x09,       // LD (HL),its high byte
    0xC9,             // RET
];
/// The bytes that TR-DOS takes from BASIC: its system variables, a sector's buffer and some stack.
const TR_DOS_MEMORY: usize = 112 + 257 + 100;
const DISK_NAME_LENGTH: usize = 8;

pub fn tape(programs: &[Program]) -> Result<Tape> {
    let mut blocks = Vec::new();
    for program in programs {
        let name = program.name.clone().unwrap_or_default();
        let files = if program.parts.is_empty() {
            vec![program_file(program, name, program.autostart)]
        } else {
            let loader = loader_file(&tape_loader(program), name)?;
            let parts = program.parts.iter().map(|part| part_file(part, kind_of(part).into()));
            [loader]
                .into_iter()
                .chain(parts)
                .chain([main_file(program, MAIN_ON_TAPE.into())])
                .collect()
        };
        blocks.extend(files.iter().flat_map(tape_blocks));
    }
    Ok(Tape::standard(blocks))
}

/// Makes a disk that starts the first program by itself.
pub fn disk(programs: &[Program], system: System) -> Result<Disk> {
    let mut files = Vec::new();
    for (index, program) in programs.iter().enumerate() {
        ensure!(!program.lines.is_empty(), "the program has no lines");
        let name = match (index, system) {
            (0, System::Plus3) => plus_3_dos::BOOT.to_vec(),
            (0, System::TrDos) => tr_dos::BOOT.to_vec(),
            _ => disk_name(program.name.as_deref().unwrap_or_default(), system)?,
        };
        if !program.parts.is_empty() {
            let others = loaded_from_disk(program, files.len() + 1, system)?;
            files.push(loader_file(&disk_loader(program, &others, system), name)?);
            files.extend(others);
        } else if index == 0 {
            files.push(main_file(program, name));
        } else {
            files.push(program_file(program, name, program.autostart));
        }
    }
    let mut names = HashSet::new();
    let repeated = files.iter().find(|file| !names.insert(&file.name));
    if let Some(name) = repeated.map(|file| String::from_utf8_lossy(&file.name)) {
        bail!("two files would be called {name}; give each #program a name of its own");
    }
    match system {
        System::Plus3 => plus_3_dos::disk_with(&files),
        System::TrDos => tr_dos::disk_with_files(&files),
    }
    .context("the files do not fit on one disk")
}

fn kind_of(part: &Part) -> &'static str {
    if part.is_on_screen() { "screen" } else { "code" }
}

fn program_file(program: &Program, name: Vec<u8>, autostart: Option<u16>) -> DiskFile {
    let contents = Contents::Program { lines_length: program.lines.len() as u16, autostart };
    DiskFile { name, contents, data: [&program.lines[..], &program.variables].concat() }
}

/// The file of a program that must start by itself. It starts at its first line unless it names another.
fn main_file(program: &Program, name: Vec<u8>) -> DiskFile {
    program_file(program, name, program.autostart.or(Some(0)))
}

fn loader_file(text: &str, name: Vec<u8>) -> Result<DiskFile> {
    Ok(main_file(&listing::read(text)?.0, name))
}

fn part_file(part: &Part, name: Vec<u8>) -> DiskFile {
    DiskFile { name, contents: Contents::Code(part.address), data: part.bytes.clone() }
}

fn tape_blocks(DiskFile { name, contents, data }: &DiskFile) -> [Vec<u8>; 2] {
    let (kind, parameter, lines_length) = match *contents {
        Contents::Program { lines_length, autostart } => {
            (FileKind::Program, autostart.unwrap_or(Header::NO_AUTOSTART), lines_length)
        }
        Contents::Code(address) => (FileKind::Code, address, Header::UNUSED),
        Contents::Other => (FileKind::Code, 0, Header::UNUSED),
    };
    let name = std::array::from_fn(|index| name.get(index).copied().unwrap_or(b' '));
    let header = Header { kind, name, length: data.len() as u16, parameter, lines_length };
    [header.block(), saved_block(Header::DATA_FLAG, data)]
}

/// The statement that starts a loader.
fn clear(program: &Program) -> String {
    program.ramtop().map_or("CLS".to_owned(), |ramtop| format!("CLEAR {ramtop}"))
}

/// The listing of a tape's loader. It is all line 0, so that it sets off no breakpoint that was meant for
/// the program.
fn tape_loader(program: &Program) -> String {
    let loads = "LOAD \"\" CODE: ".repeat(program.parts.len()) + "LOAD \"\"";
    if !program.parts.iter().any(Part::is_on_screen) {
        return format!("0 {}: {loads}", clear(program));
    }
    // The routine ends the line, so it is found from NXTLIN. The screen's channel is the second in CHANS.
    let routine = format!("PEEK 23637+256*PEEK 23638-{}", SILENCER.len() + 1);
    let channel = "PEEK 23631+256*PEEK 23632+5";
    let silence =
        format!("LET r={routine}: LET c={channel}: POKE c,r-256*INT (r/256): POKE c+1,INT (r/256)");
    let code: String = SILENCER.iter().map(|byte| format!("\\{{{byte}}}")).collect();
    format!("0 {}: {silence}: {loads}: REM {code}", clear(program))
}

/// The files that a disk's loader loads. Their names are made unique by numbers from `first_number`.
fn loaded_from_disk(
    program: &Program,
    first_number: usize,
    system: System,
) -> Result<Vec<DiskFile>> {
    if system == System::TrDos {
        check_extra_room(program, TR_DOS_MEMORY + 40 * program.parts.len())?;
    }
    let name = |kind: &str, index: usize| {
        format!("{kind:.5}{}", first_number + index).to_ascii_uppercase().into_bytes()
    };
    let parts = program.parts.iter().enumerate();
    let parts = parts.map(|(index, part)| part_file(part, name(kind_of(part), index)));
    Ok(parts.chain([main_file(program, name("main", program.parts.len()))]).collect())
}

/// The listing of a disk's loader, which prints nothing.
fn disk_loader(program: &Program, files: &[DiskFile], system: System) -> String {
    let mut text = format!("1 {}", clear(program));
    for (line, file) in (2..).zip(files) {
        let name = String::from_utf8_lossy(&file.name);
        text += &match (system, file.is_program()) {
            (System::Plus3, true) => format!(": LOAD \"{name}\""),
            (System::Plus3, false) => format!(": LOAD \"{name}\" CODE"),
            // TR-DOS reads its command from a REM, in which 239 is LOAD and 175 is CODE.
            (System::TrDos, is_program) => {
                let code = if is_program { "" } else { "\\{175}" };
                format!("\n{line} RANDOMIZE USR 15619: REM :\\{{239}}\"{name}\"{code}")
            }
        };
    }
    text
}

/// A program's name as it is stored on a disk, if the disk can have that name.
fn disk_name(name: &[u8], system: System) -> Result<Vec<u8>> {
    let is_allowed = |code: &u8| match system {
        System::Plus3 => code.is_ascii_alphanumeric() || b"#$@^_{}~".contains(code),
        System::TrDos => *code >= b' ',
    };
    ensure!(
        (1..=DISK_NAME_LENGTH).contains(&name.len()) && name.iter().all(is_allowed),
        "\"{}\" cannot be a name on this disk; use up to {DISK_NAME_LENGTH} letters and digits",
        String::from_utf8_lossy(name)
    );
    Ok(if system == System::Plus3 { name.to_ascii_uppercase() } else { name.to_vec() })
}
