//! The picture as an animated GIF, written as it comes. Only the lines that change are stored.

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use crate::machine::{PALETTE, Picture};

/// A GIF counts in hundredths of a second.
const FRAME_TIME: u16 = 2;
/// The last byte of every GIF.
const TRAILER: u8 = 0x3B;

pub struct Writer {
    encoder: Encoder<Vec<u8>>,
    /// The last picture, and its part that is still to be written once its length is known.
    last: Option<(Box<Picture>, Frame<'static>)>,
}

impl Writer {
    pub fn new() -> Result<Self> {
        let palette = PALETTE.map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8));
        let mut encoder = Encoder::new(
            Vec::new(),
            Picture::WIDTH as u16,
            Picture::HEIGHT as u16,
            palette.as_flattened(),
        )?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, last: None })
    }

    /// Adds a fiftieth of a second.
    pub fn write(&mut self, picture: &Picture) -> Result<()> {
        let is_new =
            |&y: &usize| self.last.as_ref().is_none_or(|(old, _)| !picture.has_same_line(old, y));
        let mut changed = (0..Picture::HEIGHT).filter(is_new);
        let (first, last) = (changed.next(), changed.next_back());
        if let (None, Some((_, frame))) = (first, &mut self.last)
            && let Some(longer) = frame.delay.checked_add(FRAME_TIME)
        {
            frame.delay = longer;
            return Ok(());
        }
        let lines = first.unwrap_or(0)..=last.or(first).unwrap_or(0);
        let number = |colour| PALETTE.iter().position(|&entry| entry == colour).unwrap_or(0) as u8;
        let mut frame = Frame {
            delay: FRAME_TIME,
            top: *lines.start() as u16,
            width: Picture::WIDTH as u16,
            height: lines.clone().count() as u16,
            buffer: lines.flat_map(|y| picture.line(y).map(number)).collect(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        match self.last.replace((Box::new(picture.clone()), frame)) {
            Some((_, finished)) => Ok(self.encoder.write_lzw_pre_encoded_frame(&finished)?),
            None => Ok(()),
        }
    }

    /// The bytes of the file that have been settled since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(self.encoder.get_mut())
    }

    /// What would complete the file now. A GIF must have a picture, so with none it gets this one.
    pub fn ending(&self, picture: &Picture) -> Result<Vec<u8>> {
        let mut scratch = Self::new()?;
        let Some((_, frame)) = &self.last else {
            scratch.write(picture)?;
            return scratch.ending(picture);
        };
        scratch.take_bytes();
        scratch.encoder.write_lzw_pre_encoded_frame(frame)?;
        Ok([scratch.take_bytes(), vec![TRAILER]].concat())
    }
}
