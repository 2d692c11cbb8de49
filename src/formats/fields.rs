//! Reads and writes the fields of binary files. Numbers are little-endian in every format.

use std::io::{self, Read, Write};

use anyhow::{Result, bail, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

/// Reads fields in order from the front of a slice. Running out of bytes gives the error "is cut
/// short", which the caller completes by naming what was being read.
pub struct Fields<'a> {
    pub rest: &'a [u8],
}

impl<'a> Fields<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest }
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else { bail!("is cut short") };
        self.rest = rest;
        Ok(taken)
    }

    /// Reads a number of `size` bytes, up to four.
    pub fn number(&mut self, size: usize) -> Result<usize> {
        Ok(self.take(size)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.number(1)? as u8)
    }

    pub fn word(&mut self) -> Result<u16> {
        Ok(self.number(2)? as u16)
    }

    pub fn long(&mut self) -> Result<u32> {
        Ok(self.number(4)? as u32)
    }

    pub fn words<const COUNT: usize>(&mut self) -> Result<[u16; COUNT]> {
        let (pairs, _) = self.take(2 * COUNT)?.as_chunks();
        Ok(std::array::from_fn(|index| u16::from_le_bytes(pairs[index])))
    }

    pub fn word_list(&mut self, count: usize) -> Result<Vec<u16>> {
        Ok(self.take(2 * count)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
    }

    /// Reads a length of `size` bytes, and then that many bytes.
    pub fn counted(&mut self, size: usize) -> Result<&'a [u8]> {
        let length = self.number(size)?;
        self.take(length)
    }
}

/// Appends fields to a file that is being built.
pub trait PutFields {
    fn put_number(&mut self, size: usize, number: usize);
    fn put_words(&mut self, words: impl IntoIterator<Item = u16>);
    /// Appends the length of `bytes` as a number of `size` bytes, and then `bytes` itself. If the
    /// length is too large for that field, `bytes` is truncated to fit.
    fn put_counted(&mut self, size: usize, bytes: &[u8]);
}

impl PutFields for Vec<u8> {
    fn put_number(&mut self, size: usize, number: usize) {
        self.extend(&number.to_le_bytes()[..size]);
    }

    fn put_words(&mut self, words: impl IntoIterator<Item = u16>) {
        self.extend(words.into_iter().flat_map(u16::to_le_bytes));
    }

    fn put_counted(&mut self, size: usize, bytes: &[u8]) {
        let length = (bytes.len() as u64).min((1 << (8 * size)) - 1) as usize;
        self.put_number(size, length);
        self.extend(&bytes[..length]);
    }
}

pub fn deflate(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// Inflates as much of `packed` as it can, and returns whether the stream was complete. More than
/// `limit` bytes is an error.
pub fn inflate(packed: &[u8], limit: u64) -> Result<(Vec<u8>, bool)> {
    let mut bytes = Vec::new();
    let is_whole = ZlibDecoder::new(packed).take(limit + 1).read_to_end(&mut bytes).is_ok();
    ensure!(bytes.len() as u64 <= limit, super::TooBig);
    Ok((bytes, is_whole))
}
