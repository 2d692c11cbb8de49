//! The subcommands, which work on files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;

use super::arguments::{Arguments, Subcommand};
use super::status::{FAILED, UNUSABLE};
use super::{debug_adapter, desktop_files, generate, playing};
use crate::basic::{Program, lint, lister, listing};
use crate::emulator::{MachineChoice, MachineRule};
use crate::firmware::program;
use crate::formats::info;
use crate::formats::{self, Format, Media, disks};
use crate::hardware::machine::Model;
use crate::hardware::tape::Deck;
use crate::hosts::lsp;
use crate::hosts::system::{DISK, console};
use crate::script;
use crate::session::{CaptureKind, Config, MediaFile, Message, OpenMode, Playlist, Session};
use crate::store::files;
use crate::store::{self, Store};
use crate::text::diagnostics;
use crate::text::diagnostics::InFile;

pub fn run(subcommand: &Subcommand) -> Result<ExitCode> {
    match subcommand {
        Subcommand::Info { file } => info(file)?,
        Subcommand::List { file } => list(file)?,
        Subcommand::Convert { input, output, track } => convert(input, output, *track)?,
        Subcommand::Generate { what } => {
            let mut file = Vec::new();
            generate::write(*what, Arguments::command(), &mut file)?;
            io::stdout().write_all(&file).context("standard output")?;
        }
        Subcommand::Steps => print(script::help::everything().lines())?,
        Subcommand::Dap => debug_adapter::serve()?,
        Subcommand::Lsp { .. } => return lsp::serve(),
        Subcommand::InstallDesktop => {
            print(desktop_files::install()?.iter().map(|path| format!("Wrote {}", path.display())))?
        }
        Subcommand::Check { files, strict } => return check(files, *strict),
    }
    Ok(ExitCode::SUCCESS)
}

fn info(path: &Path) -> Result<()> {
    let opened = console::reporting(|reports| files::read_media(DISK, path, reports))?;
    let description = info::describe(path, &opened);
    mention_newest_copy(&store::identify(DISK, path, opened));
    print(description)
}

fn read(path: &Path) -> Result<MediaFile> {
    console::reporting(|reports| store::read_game(DISK, path, reports)).inspect(mention_newest_copy)
}

/// If `file` is a disk image that a game has written to, tells the user where its newest copy is
/// stored.
fn mention_newest_copy(file: &MediaFile) {
    if let Some(data) = playing::data_folder() {
        console::reporting(|reports| Store::new(DISK, &data).mention_newest_copy(file, reports));
    }
}

fn print(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    let text: String = lines
        .into_iter()
        .map(|line| diagnostics::printable(line.as_ref().trim_end()) + "\n")
        .collect();
    io::stdout().write_all(text.as_bytes()).context("standard output")
}

/// The BASIC programs in a file. It is an error if there are none.
fn programs_in(MediaFile { file, media }: &MediaFile) -> Result<Vec<Program>> {
    let programs = match media {
        Media::Tape(tape) => Program::on_tape(tape),
        Media::Snapshot(snapshot) => program::in_snapshot(snapshot).into_iter().collect(),
        Media::Program(program) => vec![program.clone()],
        Media::Listing(listing) => listing.programs.clone(),
        Media::Disk(disk) => disks::programs(disk),
        Media::Cartridge(_)
        | Media::Music(_)
        | Media::Recording(_)
        | Media::Screen(_)
        | Media::Code(_)
        | Media::Cheats(_) => Vec::new(),
    };
    ensure!(!programs.is_empty(), "{}: it holds no BASIC program", file.path.display());
    Ok(programs)
}

fn list(path: &Path) -> Result<()> {
    let programs = programs_in(&read(path)?)?;
    let is_alone = programs.len() == 1;
    let listing = |program: Program| {
        let name = if is_alone { None } else { program.name };
        lister::list(&Program { name, ..program })
    };
    print(programs.into_iter().map(listing).collect::<Vec<_>>().join("\n").lines())
}

fn convert(input: &Path, output: &Path, track: Option<u16>) -> Result<()> {
    let name = output.to_string_lossy();
    let format = Format::of_name(&name).with_context(|| {
        format!("{name}: the name must end in the extension of a format, such as .tzx or .szx")
    })?;
    let is_same = input
        .canonicalize()
        .is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output));
    ensure!(!is_same, "{name}: this is the file to be converted; give another name");
    let mut file = read(input)?;
    if format == Format::Bas {
        let mut programs = programs_in(&file)?;
        if let Some(loss) = lost_in_listing(&file, programs.len()) {
            console::line(Message::Warning(format!("{}: {loss}", input.display())));
        }
        let mut program = programs.swap_remove(0);
        program.name.take_if(|own| *own == formats::program_name(&name));
        file.media = Media::Program(program);
    }
    // Catch Ctrl+C and SIGTERM, so that they cannot leave a half-written temporary file behind.
    console::catch_interrupts();
    if let (Media::Music(_), Format::Wav) = (&file.media, format) {
        return record_music(file, track, output);
    }
    ensure!(track.is_none(), "--track is for turning an .ay file into a .wav");
    console::reporting(|reports| files::write_media(DISK, output, &file.media, format, reports))
}

/// Describes what is lost when a file is converted to a listing, or returns `None` if nothing is.
/// `programs` is the number of BASIC programs in the file.
fn lost_in_listing(MediaFile { file, media }: &MediaFile, programs: usize) -> Option<String> {
    if programs > 1 {
        return Some(format!(
            "converted only the first of its {programs} programs; `spectris list` prints them all"
        ));
    }
    let has_more = match media {
        // A BASIC program takes two tape blocks (header and data), so a third block is something else.
        Media::Tape(tape) => {
            Deck::with_tape(Arc::new(tape.clone())).blocks_to_come().nth(2).is_some()
        }
        Media::Disk(disk) => disk.files().len() > 1,
        Media::Program(_) if DISK.is_file(&file.path) => {
            let text = DISK.read_loose_text(&file.path).ok()?;
            let loss = "its comments and labels are left out";
            return listing::has_comments_or_labels(&text).then(|| loss.to_owned());
        }
        _ => false,
    };
    has_more.then(|| "converted its BASIC program, and left out the rest".to_owned())
}

/// Plays one track of an .ay file into a WAV file. `track` counts from 1, and `None` means the
/// file's default track.
fn record_music(file: MediaFile, track: Option<u16>, output: &Path) -> Result<()> {
    let machine = MachineChoice { model: Model::PLUS_2A, rule: MachineRule::Automatic };
    let mut session = Session::new(Config { machine, ..Config::default() });
    let input = InFile::new(&file.file.path);
    session.open(file, OpenMode::AsItStands)?;
    track
        .iter()
        .try_for_each(|&number| session.play_track(usize::from(number) - 1))
        .context(input)?;
    let end = session.playlist().and_then(|playlist| playlist.playing(0).1).unwrap_or_else(|| {
        console::line(Message::Warning(
            "the file gives no length, so three minutes are written".to_owned(),
        ));
        Playlist::USUAL_TRACK_FRAMES
    });
    store::record(DISK, output, CaptureKind::Sound, &mut session)?;
    while session.emulator().machine().frame() < end && !console::is_interrupted() {
        session.run_frame()?;
    }
    session.stop_capture()
}

/// Checks every listing, even if an earlier one has mistakes or cannot be read.
fn check(paths: &[PathBuf], is_strict: bool) -> Result<ExitCode> {
    let mut status = 0;
    for path in paths {
        let read = console::reporting(|reports| {
            let listing = files::read_listing(DISK, path, reports)?;
            let text = DISK.read_loose_text(path).unwrap_or_default();
            let warnings =
                lint::check(&listing.programs, &text).into_iter().map(|(warning, _)| warning);
            files::warn_of(path, warnings.collect(), reports);
            if is_strict && reports.has_warnings() {
                status = status.max(FAILED);
            }
            Ok(())
        });
        let Err(error) = read else { continue };
        match diagnostics::mistakes(&error) {
            Some(reports) => {
                status = status.max(FAILED);
                print(reports.into_iter().flatten())?;
            }
            None => {
                status = UNUSABLE;
                diagnostics::lines(&error).into_iter().for_each(console::line);
            }
        }
    }
    Ok(status.into())
}
