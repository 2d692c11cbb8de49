//! The file that `trace` writes.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use crate::console;
use crate::files::PendingFile;

/// In bytes: about eight million instructions, or twenty seconds.
const LARGEST: usize = 1 << 30;

pub struct TraceFile {
    file: PendingFile,
    length: usize,
}

impl TraceFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: PendingFile::create(path)?, length: 0 })
    }

    /// Returns whether there is room for more.
    pub fn add(&mut self, lines: &str) -> Result<bool> {
        let name = self.file.path().display();
        self.file.handle()?.write_all(lines.as_bytes()).with_context(|| name.to_string())?;
        self.length += lines.len();
        if self.length >= LARGEST {
            console::warn(format_args!("{name}: the trace has reached 1 GiB, and ends there"));
        }
        Ok(self.length < LARGEST)
    }

    pub fn finish(self) -> Result<()> {
        self.file.commit()
    }
}
