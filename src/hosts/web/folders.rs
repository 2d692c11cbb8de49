//! Adds a folder that the user has dropped or picked to the library.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::Page;
use super::opening::{LARGEST_KEPT, MAX_BYTES, MAX_FILES, OPENED};
use crate::formats::Format;
use crate::store::collection::{Extra, may_be_game};
use crate::store::files;

/// The files of a folder that the library has a use for, and has room for.
#[wasm_bindgen]
#[derive(Default)]
pub struct Folder {
    files: Vec<(PathBuf, Vec<u8>)>,
    length: usize,
    left_out: usize,
}

#[wasm_bindgen]
impl Folder {
    pub fn empty() -> Self {
        Self::default()
    }

    /// Whether the file at this path within the folder is to be read and added.
    pub fn takes(&mut self, path: &str, length: f64) -> bool {
        let name = files::name(path.as_ref());
        let is_useful = may_be_game(&name)
            || Extra::of_name(&name).is_some()
            || matches!(Format::of_name(&name), Some(Format::Pok | Format::Rom));
        // This also refuses a path that would lead out of the folder.
        if !is_useful || path.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
            return false;
        }
        let has_room = length <= LARGEST_KEPT.min(MAX_BYTES.saturating_sub(self.length)) as f64
            && self.files.len() < MAX_FILES;
        self.left_out += usize::from(!has_room);
        has_room
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.length += bytes.len();
        self.files.push((Path::new(OPENED).join(path), bytes));
    }
}

#[wasm_bindgen]
impl Page {
    /// Keeps a folder's files, and shows them in the library.
    #[wasm_bindgen(js_name = addFolder)]
    pub fn add_folder(&mut self, Folder { files, left_out, .. }: Folder) {
        if files.is_empty() && left_out == 0 {
            return self.complain("That folder has no games");
        }
        let mut paths = Vec::new();
        for (path, bytes) in files {
            self.memory.restore(&path, Some(self.memory.dated_now(bytes)));
            paths.push(path);
        }
        self.keep_opened(&paths);
        self.app.show_library(&mut self.session);
        if left_out > 0 {
            let limits = format!(
                "{MAX_FILES} files and {} MiB, none over {} MiB",
                MAX_BYTES >> 20,
                LARGEST_KEPT >> 20
            );
            self.announce(&format!("A page keeps {limits}, so it has left out {left_out}"));
        }
    }
}
