//! Opening, saving and recording by path. Scripts and the app both do these, in the same way.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::files::{self, Files, look_for_tr_dos, write_media};
use super::{Store, TapeFinder, read_game};
use crate::basic::{Program, listing};
use crate::emulator::{GameFile, GameKind};
use crate::firmware::screen_text::Alphabet;
use crate::firmware::{printout, program};
use crate::formats::{Format, Media, disks, has_extension, png};
use crate::hardware::disk::DriveLetter;
use crate::session::{CaptureKind, Event, MediaFile, OpenMode, Reports, SavedProgram, Session};
use crate::text::diagnostics::InFile;

/// Opens a file of any kind. If it cannot be used, nothing changes.
pub fn open(files: Files, path: &Path, mode: OpenMode, session: &mut Session) -> Result<()> {
    let file = read_game(files, path, session.reports())?;
    open_read(files, file, mode, session)
}

/// Opens a file that has already been read. If a person is playing, a disk image is replaced by its
/// newest written copy in the store.
pub fn open_read(
    files: Files,
    file: MediaFile,
    mode: OpenMode,
    session: &mut Session,
) -> Result<()> {
    if !session.has_tape_source() {
        session.set_tape_source(Box::new(TapeFinder::for_script(files)));
    }
    open_with(files, file, session, |file, session| session.open(file, mode))
}

/// Puts the disk at `path` in drive B, as `open_read` would put it in drive A.
pub fn open_in_drive_b(files: Files, path: &Path, session: &mut Session) -> Result<()> {
    let file = read_game(files, path, session.reports())?;
    open_with(files, file, session, |file, session| session.open_in_drive_b(file))
}

/// Calls `open` with a file, once any TR-DOS ROM that it needs and any written copy have been found.
fn open_with(
    files: Files,
    mut file: MediaFile,
    session: &mut Session,
    open: impl FnOnce(MediaFile, &mut Session) -> Result<()>,
) -> Result<()> {
    if file.media.may_use_tr_dos() {
        look_for_tr_dos(files, Some(&file.file.path), session);
    }
    let store = session.data_folder().map(|folder| Store::new(files, folder));
    let running = session.emulator().play().game().map(|game| files::stem(&game.path));
    let mut copy = None;
    if let Some(store) = &store {
        if session.has_player() {
            copy = store.swap_for_newest_copy(&mut file, running, session.reports());
        } else {
            store.mention_newest_copy(&file, session.reports());
        }
    }
    let disk = if let Media::Disk(disk) = &file.media { Some(disk.clone()) } else { None };
    open(file, session)?;
    // Report the stored copy only if it is really in a drive. A disk that was written to earlier
    // in this run is put back instead, as it was when it was taken out.
    if let Some(copy) = copy
        && session.emulator().machine().drives().disks().any(|own| Some(own) == disk.as_ref())
    {
        session.reports().emit(Event::KeptDiskInserted(copy));
    }
    Ok(())
}

impl Store {
    /// If the file is a disk image with written copies in the store, replaces `media` with the
    /// newest undamaged copy, and returns that copy's path. `running` is the name of the running
    /// game, if any.
    pub fn swap_for_newest_copy(
        &self,
        MediaFile { file, media }: &mut MediaFile,
        running: Option<String>,
        reports: &mut Reports,
    ) -> Option<PathBuf> {
        let Media::Disk(disk) = media else { return None };
        let copies = self.copies_of(file, disk, running.as_slice());
        let (version, Media::Disk(mut copy)) = self.read_first_intact(&copies, reports)? else {
            return None;
        };
        copy.origin = disk.origin;
        copy.is_written = true;
        *disk = copy;
        Some(version.path.clone())
    }

    /// If the file is a disk image with written copies in the store, logs a note that gives the
    /// newest copy's path.
    pub fn mention_newest_copy(
        &self,
        MediaFile { file, media }: &MediaFile,
        reports: &mut Reports,
    ) {
        if let Media::Disk(disk) = media
            && let Some(newest) = self.copies_of(file, disk, &[]).first()
        {
            reports.note(format_args!(
                "{}: a newer version of this disk, with what was saved to it in play, is {}",
                file.path.display(),
                newest.path.display()
            ));
        }
    }
}

pub fn insert_blank_disk(files: Files, letter: DriveLetter, session: &mut Session) -> Result<()> {
    if session.emulator().machine().model().hardware.is_pentagon() {
        look_for_tr_dos(files, None, session);
    }
    session.insert_blank_disk(letter)
}

/// Writes a file at `path`. `format` decides what is written: the screen, a snapshot, the BASIC
/// program, the disk, or a tape of what SAVE has written.
pub fn save(files: Files, path: &Path, format: Format, session: &mut Session) -> Result<()> {
    let emulator = session.emulator();
    if let Some(game) = emulator.play().game()
        && game.kind == GameKind::Listing
        && is_same_file(files, game, path)
        && listing::has_comments_or_labels(&files.read_loose_text(path)?)
    {
        let reason = "this is the listing that is open, and saving over it would lose its comments \
                      or labels; give another name";
        bail!(InFile::new(path).says(reason));
    }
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
            return save_disk(files, DriveLetter::A, path, format, session);
        }
        _ => Media::Snapshot(emulator.machine().snapshot().into()),
    };
    write_media(files, path, &media, format, session.reports())?;
    report_saved_programs(programs_in(&media), path, session.reports());
    Ok(())
}

/// Writes the disk that is in a drive.
pub fn save_disk(
    files: Files,
    letter: DriveLetter,
    path: &Path,
    format: Format,
    session: &mut Session,
) -> Result<()> {
    let disk = session.emulator().machine().disk(letter).context(match letter {
        DriveLetter::A => "there is no disk in the drive",
        DriveLetter::B => "there is no disk in drive B",
    })?;
    let media = Media::Disk(disk.clone());
    write_media(files, path, &media, format, session.reports())?;
    report_saved_programs(programs_in(&media), path, session.reports());
    Ok(())
}

/// Writes the printer's paper: as text if the name ends in `.txt`, and otherwise as a PNG.
pub fn save_printout(files: Files, path: &Path, session: &Session) -> Result<()> {
    let machine = session.emulator().machine();
    ensure!(!machine.paper().is_empty(), "nothing has been printed");
    let rows = machine.paper().rows_from(0);
    if !has_extension(&files::name(path), "txt") {
        return files.write(path, &png::write_paper(&rows)?);
    }
    let lines = printout::lines(&rows, &Alphabet::of(machine.memory()));
    files.write(path, (lines.join("\n") + "\n").as_bytes())
}

/// Starts to capture sound, pictures or play in a file.
pub fn record(files: Files, path: &Path, kind: CaptureKind, session: &mut Session) -> Result<()> {
    let play = session.emulator().play();
    if play
        .game()
        .into_iter()
        .chain(play.inserted_files())
        .any(|open| is_same_file(files, open, path))
    {
        bail!(InFile::new(path).says("this is the file that is being played; give another name"));
    }
    session.start_capture(kind, &|first| files.start_growing(path, first))
}

/// Whether writing to `path` would replace a file that is open, or the zip that holds it.
fn is_same_file(files: Files, open: &GameFile, path: &Path) -> bool {
    let open = files.canonical(files.container(&open.path));
    open.is_some() && open == files.canonical(path)
}

/// The BASIC programs that count as saved once `media` has been written to a file. A program inside
/// a snapshot does not count, because a snapshot is only a moment to return to.
pub(super) fn programs_in(media: &Media) -> Vec<Program> {
    match media {
        Media::Tape(tape) => Program::on_tape(tape),
        Media::Disk(disk) => disks::programs(disk),
        Media::Program(program) => vec![program.clone()],
        _ => Vec::new(),
    }
}

/// Emits an event for each BASIC program that is now safe in the file at `path`.
pub(super) fn report_saved_programs(programs: Vec<Program>, path: &Path, reports: &mut Reports) {
    for Program { lines, .. } in programs {
        reports.emit(Event::ProgramSaved(SavedProgram { lines, path: path.to_owned() }));
    }
}
