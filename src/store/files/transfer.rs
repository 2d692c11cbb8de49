//! Opening, saving and recording by path. Scripts and the app both do these, in the same way.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::media::{read_media, write_media};
use super::storage::Files;
use super::tr_dos::look_for_tr_dos;
use crate::basic::Program;
use crate::firmware::program;
use crate::formats::{Format, Media, disks, png};
use crate::hardware::machine::Hardware;
use crate::session::{CaptureKind, Event, MediaFile, OpenMode, Reports, SavedProgram, Session};

/// Opens a file of any kind. If it cannot be used, nothing changes.
pub fn open(files: Files, path: &Path, mode: OpenMode, session: &mut Session) -> Result<()> {
    let opened = read_media(files, path, &mut session.reports)?;
    let exact_path = opened.member.map_or(path.to_owned(), |it| files.container(path).join(it));
    if opened.media.may_use_tr_dos() {
        look_for_tr_dos(files, Some(path), session);
    }
    session.open(MediaFile { path, exact_path, media: opened.media }, mode)
}

pub fn insert_blank_disk(files: Files, session: &mut Session) -> Result<()> {
    if session.emulator.machine().model().hardware == Hardware::Pentagon {
        look_for_tr_dos(files, None, session);
    }
    session.insert_blank_disk()
}

/// Writes the screen, the machine, the BASIC program, the disk or what SAVE has written, as `format` says.
pub fn save(files: Files, path: &Path, format: Format, session: &mut Session) -> Result<()> {
    let (emulator, reports) = (&session.emulator, &mut session.reports);
    let media = match format {
        Format::Png => return files.write(path, &png::write(&session.next_picture())?),
        Format::Bas => {
            let program = program::in_snapshot(&emulator.machine().snapshot());
            Media::Program(program.context("there is no BASIC program in memory")?)
        }
        _ if format.is_tape() => {
            ensure!(emulator.saved().count() > 0, "SAVE has not written anything yet");
            Media::Tape(emulator.saved().tape_from(0))
        }
        _ if format.disk_system().is_some() => {
            Media::Disk(emulator.machine().disk().context("there is no disk in the drive")?.clone())
        }
        _ => Media::Snapshot(emulator.machine().snapshot().into()),
    };
    write_media(files, path, &media, format, reports)?;
    report_saved_programs(&media, path, reports);
    Ok(())
}

/// Starts to capture sound, pictures or play in a file.
pub fn record(files: Files, path: &Path, kind: CaptureKind, session: &mut Session) -> Result<()> {
    session.start_capture(kind, &|first| files.start_growing(path, first))
}

/// Emits an event for each BASIC program that is now safe in the file at `path`. A snapshot does
/// not count: it is a moment to come back to, and the next one may replace it.
pub fn report_saved_programs(media: &Media, path: &Path, reports: &mut Reports) {
    let programs = match media {
        Media::Tape(tape) => Program::on_tape(tape),
        Media::Disk(disk) => disks::programs(disk),
        Media::Program(program) => vec![program.clone()],
        _ => Vec::new(),
    };
    for Program { lines, .. } in programs {
        reports.emit(Event::ProgramSaved(SavedProgram { lines, path: path.to_owned() }));
    }
}
