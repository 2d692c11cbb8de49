//! Writes what the Spectrum's SAVE command sends to tape into TAP files, without being asked.
//!
//! The blocks that one command or program saves together are a take. Each take gets a new file,
//! which is written again as each of its blocks arrives.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::formats::{Media, tap};
use crate::hardware::tape::Header;
use crate::session::Session;
use crate::store::files::{self, Files};

/// The name of a file whose take has no header, or a name with no letters.
const NAMELESS: &str = "saved";

#[derive(Default)]
pub struct SavedTapes {
    blocks_written: usize,
    /// The first block of the latest take that has a file, and that file.
    take: Option<(usize, PathBuf)>,
}

impl SavedTapes {
    /// Writes any block that has been saved since the last call. Returns a few words for the
    /// window, if there was one.
    pub fn write_new(
        &mut self,
        files: Files,
        folder: &Path,
        session: &mut Session,
    ) -> Option<String> {
        let count = session.emulator.saved().count();
        let before = std::mem::replace(&mut self.blocks_written, count);
        if count < before {
            // A rewind has undone a SAVE, but its file stays as it is.
            self.take = None;
        }
        (count > before).then(|| match self.write_take(files, folder, session) {
            Ok(path) => format!("Saved as {}", files::name(path)),
            Err(error) => {
                session.reports.warn(error.context("SAVE could not write"));
                "SAVE could not write to this folder".to_owned()
            }
        })
    }

    fn write_take(&mut self, files: Files, folder: &Path, session: &mut Session) -> Result<&Path> {
        let saved = session.emulator.saved();
        let start = saved.batch_start();
        let tape = saved.tape_from(start);
        let (bytes, _) = tap::write(&tape)?;
        let path = match &self.take {
            Some((own_start, path)) if *own_start == start => {
                files.write(path, &bytes).map(|()| path.clone())?
            }
            _ => {
                let header = saved.block(start).and_then(Header::in_block);
                let stem = file_stem(header.as_ref().map_or(&[], |header| &header.name));
                let path = files.write_new(folder, &stem, "tap", &bytes)?;
                session.reports.note(format_args!("saved as {}", files.absolute(&path).display()));
                path
            }
        };
        files::report_saved_programs(&Media::Tape(tape), &path, &mut session.reports);
        Ok(&self.take.insert((start, path)).1)
    }
}

/// Makes a safe file name of a Spectrum's, which can hold anything, dots and slashes included.
fn file_stem(name: &[u8]) -> String {
    let words = name.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.map(String::from_utf8_lossy).collect::<Vec<_>>().join("-");
    if stem.is_empty() { NAMELESS.to_owned() } else { stem }
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn a_name_stays_a_name() {
        let names: [&[u8]; 4] = [b"My game   ", b"../../x.sh", b"-rf \x1B[2J\xF5", b"  ..  \0   "];
        assert_eq!(names.map(file_stem), ["My-game", "x-sh", "rf-2J", "saved"]);
    }
}
