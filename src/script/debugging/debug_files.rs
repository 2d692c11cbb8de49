//! The files that the debugger's steps use: the labels and sources that they read, and what they
//! write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::answers::NO_PROFILE;
use super::names;
use crate::basic::listing;
use crate::debug::{FrameWrites, Labels, coverage, symbols};
use crate::formats::png;
use crate::script::host::Host;
use crate::session::{Addition, GrowingFile, Session};
use crate::store::files::Files;
use crate::text::diagnostics::InFile;

/// The most bytes in a trace. That is about eight million instructions, or twenty seconds.
const LARGEST_TRACE: usize = 1 << 30;

#[derive(Default)]
pub struct DebugFiles {
    /// The path of the program, tape or other file that was last opened on the machine.
    pub program: Option<PathBuf>,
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
        for path in &paths {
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

    /// Reads a BASIC listing as a source map: the one with this name, or else the program that was
    /// opened. Does nothing if the file has been read already, or is not a listing.
    pub fn read_listing(
        &mut self,
        name: Option<&str>,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        let opened =
            self.program.as_deref().filter(|path| name.is_none_or(|name| path.ends_with(name)));
        let (Some(path), Ok(files)) = (opened.or(name.map(Path::new)), host.files()) else {
            return Ok(());
        };
        let is_known =
            !session.debugger().labels().source.files_called(&path.to_string_lossy()).is_empty();
        if !is_known
            && files.is_file(path)
            && files.read_loose_text(path).is_ok_and(|it| listing::is_likely(&it))
        {
            self.read_labels(&[path.to_owned()], session, host)?;
        }
        Ok(())
    }

    pub fn save_coverage(
        &mut self,
        path: &Path,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        self.read_listing(None, session, host)?;
        let profile = session.debugger().profile().context(NO_PROFILE)?;
        host.files()?
            .write(path, coverage::lcov(profile, &session.debugger().labels().source)?.as_bytes())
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
