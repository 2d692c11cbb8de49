//! The file that `trace` writes.

use std::path::Path;

use anyhow::Result;

use crate::console;
use crate::files::{Addition, GrowingFile};

/// In bytes: about eight million instructions, or twenty seconds.
const LARGEST: usize = 1 << 30;

pub struct TraceFile {
    file: GrowingFile,
    length: usize,
}

impl TraceFile {
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { file: GrowingFile::create(path, Addition::default())?, length: 0 })
    }

    /// Returns whether there is room for more.
    pub fn add(&mut self, lines: &str) -> Result<bool> {
        self.file.add(Addition { body: lines.into(), ..Addition::default() })?;
        let name = self.file.path().display();
        self.length += lines.len();
        if self.length >= LARGEST {
            console::warn(format_args!("{name}: the trace has reached 1 GiB, and ends there"));
        }
        Ok(self.length < LARGEST)
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()
    }
}
