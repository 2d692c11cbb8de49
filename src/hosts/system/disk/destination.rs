//! Finds out what is already at a path that is about to be written, which decides how to write to it.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

/// The most symbolic links that Linux follows in a row.
const MAX_LINKS: usize = 40;

pub enum Destination {
    /// A pipe, a device, or our own standard output. It is written to, and never replaced.
    Stream(File),
    /// An ordinary file, or nothing yet. `path` is where any symbolic links lead.
    File { path: PathBuf, old: Option<Metadata> },
}

impl Destination {
    /// Finds out what is at `path`. Refuses a file that is read-only. For a named pipe, this waits
    /// until it has a reader.
    pub fn at(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if let Some(old) = &old {
            if let Some(stream) = own_output(old) {
                return Ok(Self::Stream(stream));
            }
            // Check the read-only flag ourselves, because the system would let root write to a
            // read-only file.
            if old.is_file() && old.permissions().readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            // Open the file to check that we may write to it. A rename would replace it without
            // that permission.
            let file = File::options().write(true).open(path)?;
            if !old.is_file() {
                return Ok(Self::Stream(file));
            }
        }
        Ok(Self::File { path: through_links(path), old })
    }
}

/// Follows the symbolic links from `path`. Unlike `canonicalize`, this follows a link to a file
/// that does not exist yet.
fn through_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().unwrap_or_default()
}

/// Returns standard output or standard error, if either is the file that `file` describes. After
/// `> log`, `/dev/stdout` leads to an ordinary file, and replacing it would lose everything else
/// that is printed.
#[cfg(unix)]
fn own_output(file: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let is_same = |own: Metadata| (own.dev(), own.ino()) == (file.dev(), file.ino());
    let (stdout, stderr) = (io::stdout(), io::stderr());
    [stdout.as_fd(), stderr.as_fd()]
        .into_iter()
        .filter_map(|stream| stream.try_clone_to_owned().ok().map(File::from))
        .find(|stream| stream.metadata().is_ok_and(is_same))
}

#[cfg(not(unix))]
fn own_output(_: &Metadata) -> Option<File> {
    None
}
