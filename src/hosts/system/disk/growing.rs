//! A file that is written bit by bit under its own name, such as a recording. It is a valid file
//! after every addition, so nothing has to be done to it when the disk fills or the program dies.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::atomic::{put_in_place, temporary_for, write_failure};
use super::destination::Destination;
use crate::session::{Addition, GrowingFile};

pub struct OnDisk {
    file: File,
    path: PathBuf,
    /// Whether the file is a stream, such as a pipe. A stream cannot seek, so its header is never
    /// updated, and its ending is written only once, by `finish`.
    is_stream: bool,
    body_length: u64,
    ending: Vec<u8>,
}

impl GrowingFile for OnDisk {
    fn path(&self) -> &Path {
        &self.path
    }

    fn add(&mut self, addition: Addition) -> Result<()> {
        self.write(addition).map_err(|error| {
            if !self.is_stream {
                // Restore the file to its last valid state, which needs no extra disk space. If
                // that fails too, the original error is still the one to report.
                let _ = self.go_back();
            }
            write_failure(&self.path, error)
        })
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let finished =
            if self.is_stream { self.file.write_all(&self.ending) } else { self.file.sync_all() };
        finished.map_err(|error| write_failure(&self.path, error))
    }
}

impl OnDisk {
    pub fn create(path: &Path, first: Addition) -> io::Result<Self> {
        let start = |file, is_stream| {
            let path = path.to_owned();
            let mut growing = Self { file, path, is_stream, body_length: 0, ending: Vec::new() };
            growing.write(first).map(|()| growing)
        };
        match Destination::at(path)? {
            Destination::Stream(stream) => start(stream, true),
            Destination::File { path, old } => {
                let temporary = temporary_for(&path, old.as_ref())?;
                let growing = start(temporary.as_file().try_clone()?, false)?;
                put_in_place(temporary, &path).map(|()| growing)
            }
        }
    }

    fn write(&mut self, Addition { mut body, ending, header }: Addition) -> io::Result<()> {
        let body_length = self.body_length + body.len() as u64;
        if self.is_stream {
            self.file.write_all(&body)?;
        } else {
            // Write the body and the ending in one call, so that killing the process cannot leave a
            // body with no ending.
            body.extend(&ending);
            self.write_at(self.body_length, &body)?;
            if body.len() < self.ending.len() {
                self.file.set_len(body_length + ending.len() as u64)?;
            }
            self.write_at(0, &header)?;
        }
        self.body_length = body_length;
        self.ending = ending;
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
        let mut file = OnDisk::create(&path, addition(["?one", " long ending", "1"])).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"1one long ending");
        file.add(addition([" two", ".", "2"])).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"2one two.");
    }
}
