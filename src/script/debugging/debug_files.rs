//! The files that the debugger's steps use: the labels that they read, and the trace that they write.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::debug::Labels;
use crate::diagnostics::InFile;
use crate::script::host::Host;
use crate::session::{Addition, GrowingFile, Session};

/// The most bytes in a trace. That is about eight million instructions, or twenty seconds.
const LARGEST_TRACE: usize = 1 << 30;

#[derive(Default)]
pub struct DebugFiles {
    label_files: Vec<PathBuf>,
    /// The trace's file, and its length so far.
    trace: Option<(Box<dyn GrowingFile>, usize)>,
}

impl DebugFiles {
    /// Reads these label files, and the earlier ones again. If one cannot be used, nothing changes.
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
            let (count, unread) = labels.read(&host.files()?.read_loose_text(path)?);
            if count == 0 {
                let cause = "it has no labels, as pasmo, sjasmplus or z88dk writes them";
                return Err(InFile::new(path).says(cause));
            }
            if let Some(first) = unread.first() {
                let warning = format!("passed over {} lines with no label", unread.len());
                session.reports.warn(InFile::at(path, first).says(warning));
            }
        }
        session.debugger.set_labels(labels, session.emulator.machine());
        self.label_files = paths;
        Ok(())
    }

    /// Ends any trace, and starts another.
    pub fn start_trace(
        &mut self,
        path: &Path,
        session: &mut Session,
        host: &dyn Host,
    ) -> Result<()> {
        let file = host.files()?.start_growing(path, Addition::default())?;
        self.stop_trace(session)?;
        (self.trace, session.debugger.observer.trace) = (Some((file, 0)), Some(String::new()));
        Ok(())
    }

    /// Writes the lines that have been traced since the last call.
    pub fn write_trace(&mut self, session: &mut Session) -> Result<()> {
        let lines = session.debugger.observer.trace.as_mut().filter(|lines| !lines.is_empty());
        let (Some((file, length)), Some(lines)) = (&mut self.trace, lines) else { return Ok(()) };
        *length += lines.len();
        let written =
            file.add(Addition { body: std::mem::take(lines).into(), ..Addition::default() });
        if written.is_ok() && *length < LARGEST_TRACE {
            return Ok(());
        } else if written.is_ok() {
            let warning = "the trace has reached 1 GiB, and ends there";
            session.reports.warn(InFile::new(file.path()).says(warning));
        }
        written.and(self.stop_trace(session))
    }

    pub fn stop_trace(&mut self, session: &mut Session) -> Result<()> {
        self.write_trace(session)?;
        session.debugger.observer.trace = None;
        self.trace.take().map_or(Ok(()), |(file, _)| file.finish())
    }
}
