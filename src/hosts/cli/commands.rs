//! The subcommands, which work on files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::CommandFactory;

use super::arguments::{Arguments, Subcommand};
use super::status::{FAILED, UNUSABLE};
use super::{debug_adapter, desktop_files, generate};
use crate::basic::{Program, lint, lister};
use crate::emulator::{Emulator, MachineRule, Options};
use crate::firmware::program;
use crate::firmware::rom::AMSTRAD_48;
use crate::formats::info;
use crate::formats::{self, Format, Media, Opened, disks};
use crate::hardware::machine::Model;
use crate::hosts::lsp;
use crate::hosts::system::{DISK, console};
use crate::session::{CaptureKind, MediaFile, Message, OpenMode, Session};
use crate::store::files;
use crate::text::diagnostics;
use crate::text::diagnostics::InFile;

const USUAL_TRACK_FRAMES: u64 = 3 * 60 * 50;

pub fn run(subcommand: &Subcommand) -> Result<ExitCode> {
    match subcommand {
        Subcommand::Info { file } => print(info::describe(file, &read_media(file)?))?,
        Subcommand::List { file } => list(file)?,
        Subcommand::Convert { input, output, track } => convert(input, output, *track)?,
        Subcommand::Generate { what } => {
            let mut file = Vec::new();
            generate::write(*what, Arguments::command(), &mut file)?;
            io::stdout().write_all(&file).context("standard output")?;
        }
        Subcommand::Dap => debug_adapter::serve()?,
        Subcommand::Lsp { .. } => return lsp::serve(),
        Subcommand::InstallDesktop => {
            print(desktop_files::install()?.iter().map(|path| format!("Wrote {}", path.display())))?
        }
        Subcommand::Check { files, strict } => return check(files, *strict),
    }
    Ok(ExitCode::SUCCESS)
}

fn read_media(path: &Path) -> Result<Opened> {
    console::reporting(|reports| files::read_media(DISK, path, reports))
}

fn print(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
    let text: String = lines
        .into_iter()
        .map(|line| diagnostics::printable(line.as_ref().trim_end()) + "\n")
        .collect();
    io::stdout().write_all(text.as_bytes()).context("standard output")
}

/// The BASIC programs in a file. It is an error if there are none.
fn programs_in(path: &Path) -> Result<Vec<Program>> {
    let programs = match read_media(path)?.media {
        Media::Tape(tape) => Program::on_tape(&tape),
        Media::Snapshot(snapshot) => program::in_snapshot(&snapshot).into_iter().collect(),
        Media::Program(program) => vec![program],
        Media::Disk(disk) => disks::programs(&disk),
        Media::Cartridge(_)
        | Media::Music(_)
        | Media::Recording(_)
        | Media::Screen(_)
        | Media::Code(_)
        | Media::Cheats(_) => Vec::new(),
    };
    ensure!(!programs.is_empty(), "{}: it holds no BASIC program", path.display());
    Ok(programs)
}

fn list(path: &Path) -> Result<()> {
    let programs = programs_in(path)?;
    let is_alone = programs.len() == 1;
    let listing = |program: Program| {
        lister::list(&Program { name: program.name.filter(|_| !is_alone), ..program })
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
    let media = if format == Format::Bas {
        let mut programs = programs_in(input)?;
        if let count @ 2.. = programs.len() {
            console::line(Message::Warning(format!(
                "{}: took the first of its {count} programs; `spectris list` prints them all",
                input.display()
            )));
        }
        let mut program = programs.swap_remove(0);
        program.name.take_if(|own| *own == formats::program_name(&name));
        Media::Program(program)
    } else {
        read_media(input)?.media
    };
    // A signal must not leave a temporary file behind.
    console::catch_interrupts();
    if let (Media::Music(_), Format::Wav) = (&media, format) {
        return record_music(
            MediaFile { path: input, exact_path: input.into(), media },
            track,
            output,
        );
    }
    ensure!(track.is_none(), "--track is for turning an .ay file into a .wav");
    console::reporting(|reports| files::write_media(DISK, output, &media, format, reports))
}

/// Plays one track into a WAV file.
fn record_music(file: MediaFile, track: Option<u16>, output: &Path) -> Result<()> {
    let options = Options { machine_rule: MachineRule::ByTrial, ..Options::default() };
    let mut session = Session::new(Emulator::new(Model::PLUS_2A, AMSTRAD_48, options));
    let input = InFile::new(file.path);
    session.open(file, OpenMode::AsItStands)?;
    track
        .iter()
        .try_for_each(|&number| session.play_track(usize::from(number) - 1))
        .context(input)?;
    let end = session.playlist().and_then(|playlist| playlist.playing(0).1).unwrap_or_else(|| {
        console::line(Message::Warning(
            "the file gives no length, so three minutes are written".to_owned(),
        ));
        USUAL_TRACK_FRAMES
    });
    files::record(DISK, output, CaptureKind::Sound, &mut session)?;
    while session.emulator.machine().frame() < end && !console::is_interrupted() {
        session.run_frame()?;
    }
    session.stop_capture()
}

/// Checks every listing, whatever is wrong with the ones before it.
fn check(paths: &[PathBuf], is_strict: bool) -> Result<ExitCode> {
    let mut status = 0;
    for path in paths {
        let read = console::reporting(|reports| {
            let program = files::read_as(formats::read_listing, DISK, path, reports)?;
            let text = DISK.read_loose_text(path).unwrap_or_default();
            files::warn_of(path, lint::check(&program, &text), reports);
            // Each warning is an event as well.
            if is_strict && !reports.take_events().is_empty() {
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
