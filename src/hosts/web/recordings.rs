//! Recordings in a page, where the tab may close at any moment.
//!
//! The database can only store whole files, so a recording is stored in pieces while it is being
//! made. When it ends, it becomes one file and its pieces go. Pieces that are left behind are put
//! together each time that the page starts. They are not removed then, since another tab may still be
//! adding to them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::ROOT;
use super::storage::{Contents, LARGEST_FILE, Memory};
use crate::session::{Addition, CaptureKind, GrowingFile};
use crate::store::files::{self, Storage, failure};

/// The folder that holds unfinished recordings. Each has a subfolder, named after the recording,
/// with its numbered pieces.
const PIECES: &str = "/.pieces";
/// The folder of markers for downloaded recordings. Each marker is an empty file with the
/// recording's name.
const DOWNLOADED: &str = "/.downloaded";
/// The length in bytes at which a recording's piece is full. Until then, each addition rewrites the
/// last piece.
const PIECE_LENGTH: usize = 64 << 10;
/// When the recordings take more bytes than this, the oldest that have been downloaded are removed.
const BUDGET: usize = 64 << 20;

pub struct Recording {
    memory: Memory,
    path: PathBuf,
    /// The number of pieces before the last, and the total length of their bodies in bytes.
    full_pieces: usize,
    full_length: usize,
    last_body: Vec<u8>,
}

impl Recording {
    pub fn start(memory: Memory, path: PathBuf) -> Self {
        remove_pieces_and_mark(&memory, &path);
        make_room(&memory);
        // Reserve the name with an empty file in this tab's memory. The real file goes to the
        // database once it is complete.
        memory.restore(&path, Some(memory.dated_now([])));
        Self { memory, path, full_pieces: 0, full_length: 0, last_body: Vec::new() }
    }
}

impl GrowingFile for Recording {
    fn path(&self) -> &Path {
        &self.path
    }

    fn add(&mut self, Addition { body, ending, header }: Addition) -> Result<()> {
        if self.full_length + self.last_body.len() + body.len() > LARGEST_FILE {
            return Err(failure(&self.path, &std::io::ErrorKind::FileTooLarge.into()));
        }
        self.last_body.extend(body);
        let piece = Piece { header: &header, ending: &ending, body: &self.last_body };
        let name = format!("{:08}", self.full_pieces);
        self.memory.put(&pieces_folder(&self.path).join(name), piece.bytes());
        if self.last_body.len() >= PIECE_LENGTH {
            self.full_pieces += 1;
            self.full_length += std::mem::take(&mut self.last_body).len();
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

/// Joins the recording's pieces into one file and removes them, however the recording has ended.
impl Drop for Recording {
    fn drop(&mut self) {
        if let Some(whole) = joined(&self.memory, &self.path) {
            self.memory.put(&self.path, whole.bytes);
        }
        remove_pieces(&self.memory, &self.path);
    }
}

/// A part of a recording's body, with the header and the ending that the whole file had when this
/// part was written.
///
/// Pieces persist in the browser's database in this format: the header's length and the ending's
/// length, each as a little-endian `u32`, and then the header, the ending and the body.
struct Piece<'a> {
    header: &'a [u8],
    ending: &'a [u8],
    body: &'a [u8],
}

impl<'a> Piece<'a> {
    fn bytes(&self) -> Vec<u8> {
        let lengths = [self.header, self.ending].map(|part| (part.len() as u32).to_le_bytes());
        [lengths.as_flattened(), self.header, self.ending, self.body].concat()
    }

    fn read(bytes: &'a [u8]) -> Option<Self> {
        let (header_length, rest) = bytes.split_first_chunk()?;
        let (ending_length, rest) = rest.split_first_chunk()?;
        let (header, rest) = rest.split_at_checked(u32::from_le_bytes(*header_length) as usize)?;
        let (ending, body) = rest.split_at_checked(u32::from_le_bytes(*ending_length) as usize)?;
        Some(Self { header, ending, body })
    }
}

/// Makes a file, in memory only, of each recording that was still being made when its tab closed.
pub fn restore_unfinished(memory: &Memory) {
    for folder in memory.list(PIECES.as_ref()).unwrap_or_default() {
        let path = Path::new(ROOT).join(files::name(&folder));
        if memory.get(&path).is_some() {
            remove_pieces(memory, &path);
        } else {
            memory.restore(&path, joined(memory, &path));
        }
    }
}

/// Marks a file as downloaded if it is a recording, so that it can be removed when room is needed.
pub fn note_downloaded(memory: &Memory, path: &Path) {
    if is_recording(path) {
        memory.put(&download_mark(path), []);
    }
}

fn is_recording(path: &Path) -> bool {
    CaptureKind::of_name(&files::name(path)).is_some()
}

fn make_room(memory: &Memory) {
    let mut total = 0;
    let mut saved = memory.newest_under(ROOT.as_ref());
    saved.retain(|(path, _)| path.parent() == Some(ROOT.as_ref()));
    for (path, contents) in saved {
        if is_recording(&path) {
            total += contents.bytes.len();
            if total > BUDGET && memory.is_file(&download_mark(&path)) {
                remove_pieces_and_mark(memory, &path);
                memory.delete(&path);
            }
        }
    }
}

fn remove_pieces_and_mark(memory: &Memory, path: &Path) {
    remove_pieces(memory, path);
    if memory.is_file(&download_mark(path)) {
        memory.delete(&download_mark(path));
    }
}

fn remove_pieces(memory: &Memory, path: &Path) {
    for piece in memory.list(&pieces_folder(path)).unwrap_or_default() {
        memory.delete(&piece);
    }
}

/// Joins a recording's pieces into its file, stopping at the first missing piece.
fn joined(memory: &Memory, path: &Path) -> Option<Contents> {
    let folder = pieces_folder(path);
    let stored = (0..).map_while(|number: u32| memory.get(&folder.join(format!("{number:08}"))));
    let stored: Vec<Contents> = stored.collect();
    let pieces: Vec<Piece> = stored.iter().map_while(|piece| Piece::read(&piece.bytes)).collect();
    let last = pieces.last()?;
    let mut bytes: Vec<u8> = pieces.iter().flat_map(|piece| piece.body).copied().collect();
    bytes.splice(..last.header.len().min(bytes.len()), last.header.iter().copied());
    bytes.extend(last.ending);
    Some(Contents { bytes: bytes.into(), modified: stored.last()?.modified })
}

fn pieces_folder(path: &Path) -> PathBuf {
    Path::new(PIECES).join(path.strip_prefix(ROOT).unwrap_or(path))
}

fn download_mark(path: &Path) -> PathBuf {
    Path::new(DOWNLOADED).join(files::name(path))
}
