//! A file that is written bit by bit under its own name, such as a recording. It is a valid file
//! after every addition, so nothing has to be done to it when the disk fills or the program dies.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::atomic::{put_in_place, temporary_for};
use super::destination::Destination;
use super::write_failure;

/// What is added to a file at one time.
#[derive(Default)]
pub struct Addition {
    /// Bytes that follow the last addition's, and will not change.
    pub body: Vec<u8>,
    /// Bytes that complete the file for now. The next addition is written over them.
    pub ending: Vec<u8>,
    /// Bytes to write over the start of the file, for a format that gives its length there.
    pub header: Vec<u8>,
}

pub struct GrowingFile {
    file: File,
    path: PathBuf,
    /// A pipe cannot be gone back over, so it gets no new header, and only the last ending.
    is_stream: bool,
    body_length: u64,
    ending: Vec<u8>,
}

impl GrowingFile {
    /// Any file that is there is replaced, but not before `first` has been written.
    pub fn create(path: &Path, first: Addition) -> Result<Self> {
        let start = |file, is_stream| -> io::Result<Self> {
            let path = path.to_owned();
            let mut growing = Self { file, path, is_stream, body_length: 0, ending: Vec::new() };
            growing.write(first).map(|()| growing)
        };
        let create = || match Destination::at(path)? {
            Destination::Stream(stream) => start(stream, true),
            Destination::File { path, old } => {
                let temporary = temporary_for(&path, old.as_ref())?;
                let growing = start(temporary.as_file().try_clone()?, false)?;
                put_in_place(temporary, &path).map(|_| growing)
            }
        };
        create().map_err(|error| write_failure(path, error))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// If it fails, the file is put back as the last addition left it.
    pub fn add(&mut self, addition: Addition) -> Result<()> {
        self.write(addition).map_err(|error| {
            if !self.is_stream {
                // This needs no more room than the file had. The first error is the one to report.
                let _ = self.go_back();
            }
            write_failure(&self.path, error)
        })
    }

    pub fn finish(mut self) -> Result<()> {
        let finished =
            if self.is_stream { self.file.write_all(&self.ending) } else { self.file.sync_all() };
        finished.map_err(|error| write_failure(&self.path, error))
    }

    fn write(&mut self, Addition { mut body, ending, header }: Addition) -> io::Result<()> {
        let body_length = self.body_length + body.len() as u64;
        if self.is_stream {
            self.file.write_all(&body)?;
        } else {
            // In one write, so that a kill does not come between the two.
            body.extend(&ending);
            self.write_at(self.body_length, &body)?;
            if body.len() < self.ending.len() {
                self.file.set_len(body_length + ending.len() as u64)?;
            }
            self.write_at(0, &header)?;
        }
        (self.body_length, self.ending) = (body_length, ending);
        Ok(())
    }

    fn go_back(&self) -> io::Result<()> {
        self.file.set_len(self.body_length + self.ending.len() as u64)?;
        self.write_at(self.body_length, &self.ending)
    }

    fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = &self.file;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_addition_replaces_the_header_and_the_ending_and_keeps_the_body() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let addition = |[body, ending, header]: [&str; 3]| Addition {
            body: body.into(),
            ending: ending.into(),
            header: header.into(),
        };
        let mut file = GrowingFile::create(&path, addition(["?one", " long ending", "1"])).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"1one long ending");
        file.add(addition([" two", ".", "2"])).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"2one two.");
    }
}
