//! Files by path, on whatever storage the host provides. Every error names its file.

pub mod bundled;
mod media;
mod storage;
mod tr_dos;
mod transfer;
mod watcher;

use std::path::Path;

pub use media::{parse_media, read_as, read_media, sides_in_zip, warn_of, write_media};
pub use storage::{
    Files, Fill, Metadata, ReadAndSeek, Storage, WriteAndSeek, failure, plain_cause,
};
pub use transfer::{insert_blank_disk, open, record, report_saved_programs, save};
pub use watcher::Watcher;

/// A file's name without its folder, for showing to the user.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
