//! The files that the debugger's steps use: the labels and sources that they read, and what they
//! write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::answers::NO_PROFILE;
use super::names;
use crate::debug::{Address, FrameWrites, Labels, coverage, symbols};
use crate::formats::png;
use crate::hardware::machine::Memory;
use crate::script::host::Host;
use crate::session::{Addition, GrowingFile, Session};
use crate::store::files::{Files, possible_listing};
use crate::text::diagnostics::InFile;

/// The most bytes in a trace. That is about eight million instructions, or twenty seconds.
const LARGEST_TRACE: usize = 1 << 30;

#[derive(Default)]
pub struct DebugFiles {
    /// The BASIC listing that was last opened on the machine, unless another program has replaced it.
    opened_listing: Option<PathBuf>,
    label_files: Vec<PathBuf>,
    /// The open trace file, and the number of bytes written to it so far.
    trace: Option<(Box<dyn GrowingFile>, usize)>,
}

impl DebugFiles {
    /// Reads the label files in `new`, and rereads those that were loaded earlier. If any file
    /// cannot be used, the labels stay as they were.
    pub fn read_labels(
        &mut self,
        new: &[PathBuf],
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        let earlier = self.label_files.iter().filter(|path| !new.contains(path));
        let paths: Vec<PathBuf> = new.iter().chain(earlier).cloned().collect();
        let mut labels = Labels::default();
        for path in paths.iter().chain(self.opened_listing.iter().filter(|it| !paths.contains(it)))
        {
            let files = host.files()?;
            let known = labels.source.files.len();
            let unread =
                symbols::read(&path.to_string_lossy(), &files.read_loose_text(path)?, &mut labels);
            let unread = unread.with_context(|| InFile::new(path))?;
            read_sources(files, path, known, &mut labels);
            if let Some(first) = unread.first() {
                let warning =
                    format!("skipped {} lines that could not be read as labels", unread.len());
                session.reports().warn(InFile::at(path, first).says(warning));
            }
        }
        session.inspect(|debugger, _, reports| {
            names::warn_of_shared(&labels, debugger.labels(), reports);
        });
        session.debugging().set_labels(labels);
        self.label_files = paths;
        Ok(())
    }

    /// Notes that a program has been opened. If it is a BASIC listing, it is read as a source map, in place
    /// of the last one that was opened.
    pub fn follow_program(
        &mut self,
        path: &Path,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        if self.opened_listing.is_some() || is_listing(path, host) {
            self.read_again(path, session, host)?;
        }
        Ok(())
    }

    /// Reads all the label files again, and `program` too if it is a listing.
    pub fn read_again(
        &mut self,
        program: &Path,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        self.opened_listing = is_listing(program, host).then(|| program.to_owned());
        self.read_labels(&[], session, host)
    }

    /// Reads the BASIC listing with this name as a source map, unless it has been read already.
    pub fn read_named_listing(
        &mut self,
        name: &str,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        let is_known = !session.debugger().labels().source.files_called(name).is_empty();
        if !is_known && is_listing(Path::new(name), host) {
            self.read_labels(&[name.into()], session, host)?;
        }
        Ok(())
    }

    /// Starts writing an instruction trace to `path`, after finishing any trace that is in
    /// progress.
    pub fn start_trace(
        &mut self,
        path: &Path,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        let file = host.files()?.start_growing(path, Addition::default())?;
        self.stop_trace(session)?;
        self.trace = Some((file, 0));
        session.debugging().set_tracing(true);
        Ok(())
    }

    /// Writes the lines that have been traced since the last call.
    pub fn write_trace(&mut self, session: &mut Session) -> Result<()> {
        let Some((file, length)) = &mut self.trace else { return Ok(()) };
        let lines = session.debugging().take_trace();
        if lines.is_empty() {
            return Ok(());
        }
        *length += lines.len();
        let written = file.add(Addition { body: lines.into(), ..Addition::default() });
        if written.is_ok() && *length < LARGEST_TRACE {
            return Ok(());
        } else if written.is_ok() {
            let warning = "the trace has reached 1 GiB, and ends there";
            session.reports().warn(InFile::new(file.path()).says(warning));
        }
        written.and(self.stop_trace(session))
    }

    pub fn stop_trace(&mut self, session: &mut Session) -> Result<()> {
        self.write_trace(session)?;
        session.debugging().set_tracing(false);
        self.trace.take().map_or(Ok(()), |(file, _)| file.finish())
    }
}

/// Finds and reads the source files that a map has named, from index `first` on. Their names are
/// relative to the folder in which the assembler ran. That may be the map's folder, one above it,
/// or the current folder.
fn read_sources(files: Files, map: &Path, first: usize, labels: &mut Labels) {
    for file in &mut labels.source.files[first..] {
        let name = PathBuf::from(file.name.replace('\\', "/"));
        let mut candidates =
            map.ancestors().skip(1).map(|folder| folder.join(&name)).chain([name.clone()]);
        // A BASIC listing is both the source map and the source file, so its path is already known.
        let found = if name == map { None } else { candidates.find(|path| files.is_file(path)) };
        file.path = found.unwrap_or_else(|| name.clone());
        if files.is_file(&file.path)
            && let Ok(text) = files.read_loose_text(&file.path)
        {
            file.text = (1..)
                .zip(text.lines().flat_map(|line| line.split('\r')).map(str::to_owned))
                .collect();
        }
    }
}

fn is_listing(path: &Path, host: &dyn Host) -> bool {
    let text = host.files().ok().and_then(|files| possible_listing(files, path));
    text.is_some_and(|text| symbols::is_basic(&path.to_string_lossy(), &text))
}

pub fn save_coverage(path: &Path, session: &Session, host: &dyn Host) -> Result<()> {
    let profile = session.debugger().profile().context(NO_PROFILE)?;
    host.files()?
        .write(path, coverage::lcov(profile, &session.debugger().labels().source)?.as_bytes())
}

/// Saves memory as a picture in black on white, `width` bytes across.
pub fn save_graphics(
    address: Address,
    [width, height]: [usize; 2],
    path: &Path,
    memory: &Memory,
    host: &dyn Host,
) -> Result<()> {
    let pixels_of = |byte: u8| (0..8).map(move |x| if byte << x >= 0x80 { 0 } else { 0xFF_FFFF });
    let pixels = Vec::from_iter(address.bytes(width * height, memory).flat_map(pixels_of));
    host.files()?.write(path, &png::write_pixels(8 * width, &pixels)?)
}

/// Saves a picture of the next whole frame, with its writes marked, and returns the legend. The
/// frame is run on a copy of the machine.
pub fn save_beam(path: &Path, session: &Session, host: &dyn Host) -> Result<String> {
    let mut copy = session.emulator().fork();
    if !copy.is_between_frames() {
        copy.run_frame();
    }
    let mut writes = FrameWrites::new(
        session.debugger().breakpoints(),
        session.debugger().labels(),
        copy.machine(),
    );
    copy.run_observed(u64::MAX, &mut writes);
    let (width, pixels) = writes.picture(copy.picture(), copy.machine().model());
    host.files()?.write(path, &png::write_pixels(width, &pixels)?)?;
    Ok(writes.legend())
}
