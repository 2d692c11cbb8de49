//! The `save` step, and the files that SAVE writes by itself in a window.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::basic::Program;
use crate::emulator::{Emulator, Saved};
use crate::firmware::program;
use crate::formats::{Format, Media, png, tap};
use crate::tape::Header;
use crate::{console, files};

/// For a save with no header, or a name with no letters.
const NAMELESS: &str = "saved";

/// A BASIC program that has been written to a tape file or a listing.
pub struct SavedProgram {
    pub lines: Vec<u8>,
    pub path: PathBuf,
}

/// A snapshot does not count: it is a moment to come back to, and the next may replace it.
fn programs_in(media: &Media, path: &Path) -> Vec<SavedProgram> {
    let programs = match media {
        Media::Tape(tape) => Program::on_tape(tape),
        Media::Program(program) => vec![program.clone()],
        _ => Vec::new(),
    };
    let saved = |program: Program| SavedProgram { lines: program.lines, path: path.to_owned() };
    programs.into_iter().map(saved).collect()
}

/// If there is a keeper, it is told of the programs that the file holds.
pub fn save(
    emulator: &Emulator,
    path: &Path,
    format: Format,
    keeper: Option<&mut Keeper>,
) -> Result<()> {
    if format == Format::Png {
        // The last frame may lack what was drawn behind the beam, which `text` can already see.
        // The next one has it.
        let mut copy = emulator.fork();
        copy.run_frame();
        return files::write(path, &png::write(copy.picture())?);
    }
    let media = if format.is_tape() {
        ensure!(emulator.saved().count() > 0, "SAVE has not written anything yet");
        Media::Tape(emulator.saved().tape_from(0))
    } else if format == Format::Bas {
        let program = program::in_snapshot(&emulator.machine().snapshot());
        Media::Program(program.context("there is no BASIC program in memory")?)
    } else {
        Media::Snapshot(emulator.machine().snapshot().into())
    };
    files::write_media(path, &media, format)?;
    if let Some(keeper) = keeper {
        keeper.saved_programs.extend(programs_in(&media, path));
    }
    Ok(())
}

/// Writes each take to a new TAP file in one folder, as its blocks arrive.
#[derive(Default)]
pub struct Keeper {
    pub folder: PathBuf,
    /// What has been saved, by SAVE or otherwise, since this was last emptied.
    pub saved_programs: Vec<SavedProgram>,
    blocks_kept: usize,
    /// The first block of the latest take that has a file, and that file.
    take: Option<(usize, PathBuf)>,
}

impl Keeper {
    /// Returns a few words for the window, if there is news.
    pub fn keep(&mut self, saved: &Saved) -> Option<String> {
        let before = std::mem::replace(&mut self.blocks_kept, saved.count());
        if saved.count() < before {
            // A rewind has undone a SAVE, but its file stays as it is.
            self.take = None;
        }
        if saved.count() <= before {
            return None;
        }
        Some(match self.write_take(saved) {
            Ok(path) => format!("Saved as {}", path.file_name().unwrap_or_default().display()),
            Err(error) => {
                console::warn(format_args!("SAVE could not write {error:#}"));
                "SAVE could not write to this folder".to_owned()
            }
        })
    }

    fn write_take(&mut self, saved: &Saved) -> Result<&Path> {
        let start = saved.take_start();
        let tape = saved.tape_from(start);
        let (bytes, _) = tap::write(&tape)?;
        let path = match &self.take {
            Some((own_start, path)) if *own_start == start => {
                files::write(path, &bytes).map(|()| path.clone())?
            }
            _ => {
                let header = saved.block(start).and_then(Header::in_block);
                let stem = file_stem(header.as_ref().map_or(&[], |header| &header.name));
                let path = files::write_new(&self.folder, &stem, "tap", &bytes)?;
                let whole = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
                console::note(format_args!("saved as {}", whole.display()));
                path
            }
        };
        self.saved_programs.extend(programs_in(&Media::Tape(tape), &path));
        Ok(&self.take.insert((start, path)).1)
    }
}

/// A Spectrum's name can hold anything, dots and slashes included.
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
