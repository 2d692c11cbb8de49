//! The page's files as the TypeScript sees them, for copying to the browser's database and back.

use std::path::Path;
use std::time::SystemTime;

use wasm_bindgen::prelude::*;

use super::clock::{self, Clock};
use super::storage::{Contents, Memory};

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub struct Store {
    pub(super) memory: &'static Memory,
    pub(super) clock: Clock,
}

#[wasm_bindgen(getter_with_clone)]
#[derive(Clone)]
pub struct File {
    pub path: String,
    /// The file's contents, or `None` if the file has been removed.
    pub bytes: Option<Vec<u8>>,
    /// The time at which the file was last changed, in milliseconds since 1970.
    pub modified: f64,
}

impl File {
    pub fn new(path: &Path, contents: Contents) -> Self {
        let age = contents.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let bytes = Some(contents.bytes.to_vec());
        let modified = age.as_millis() as f64;
        Self { path: path.to_string_lossy().into(), bytes, modified }
    }
}

#[wasm_bindgen]
impl Store {
    pub fn empty() -> Self {
        Self::with_clock(clock::BROWSER)
    }

    /// Stores a file that was read from the browser's database or sent by another tab. `bytes` is
    /// `None` if the file has been removed, and `modified` is in milliseconds since 1970.
    pub fn restore(&self, path: &str, bytes: Option<Vec<u8>>, modified: f64) {
        let modified = SystemTime::UNIX_EPOCH + clock::duration(modified);
        let contents = bytes.map(|bytes| Contents { bytes: bytes.into(), modified });
        self.memory.restore(path.as_ref(), contents);
    }

    /// Frees the files of a store that is no longer needed.
    pub fn clear(self) {
        self.memory.clear();
    }

    /// The next file that has been written or removed since it was last taken.
    #[wasm_bindgen(js_name = takeChange)]
    pub fn take_change(&self) -> Option<File> {
        let path = self.memory.take_changed()?;
        let removed = || File { path: path.to_string_lossy().into(), bytes: None, modified: 0.0 };
        Some(self.memory.get(&path).map_or_else(removed, |contents| File::new(&path, contents)))
    }
}

impl Store {
    /// Makes an empty store. Its `Memory` is leaked, because the app needs a storage that lasts as
    /// long as the program.
    pub fn with_clock(clock: Clock) -> Self {
        Self { memory: Box::leak(Box::new(Memory::new(clock.calendar.now))), clock }
    }
}
