//! The digest that identifies a game or a save: the 64-bit XXH3 hash of its bytes.
//!
//! Stored data depends on these numbers, so the hash must never change.

use std::io::{self, Read};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub fn digest(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// A reader that works out the digest of all that is read through it.
pub struct DigestReader<R> {
    source: R,
    hash: Xxh3,
}

impl<R: Read> DigestReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, hash: Xxh3::new() }
    }

    /// Reads the rest of the source, up to `limit` more bytes, and returns the digest of everything
    /// read.
    pub fn finish(mut self, limit: u64) -> u64 {
        // Ignore a read error here. The caller has already read the part of the file that it needs.
        let _ = io::copy(&mut self.by_ref().take(limit), &mut io::sink());
        self.hash.digest()
    }
}

impl<R: Read> Read for DigestReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.hash.update(&buffer[..count]);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_xxh3_whether_the_bytes_are_whole_or_streamed() {
        // The value is from the `xxhash` package for Python.
        assert_eq!(digest(b"spectris"), 0x3B51_551D_573D_BB68);
        let mut reader = DigestReader::new(&b"spectris"[..]);
        reader.read_exact(&mut [0; 3]).unwrap();
        assert_eq!(reader.finish(100), digest(b"spectris"));
    }
}
