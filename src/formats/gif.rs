//! The picture as an animated GIF, written as it comes. Only the lines that change are stored.

use std::io::Write;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use crate::machine::{PALETTE, Picture};

/// A GIF counts in hundredths of a second.
const FRAME_TIME: u16 = 2;

pub struct Writer<W: Write> {
    encoder: Encoder<W>,
    /// The last picture, and its part that is still to be written once its length is known.
    last: Option<(Box<Picture>, Frame<'static>)>,
}

impl<W: Write> Writer<W> {
    pub fn new(destination: W) -> Result<Self> {
        let palette = PALETTE.map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8));
        let mut encoder = Encoder::new(
            destination,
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
        let frame = Frame {
            delay: FRAME_TIME,
            top: *lines.start() as u16,
            width: Picture::WIDTH as u16,
            height: lines.clone().count() as u16,
            buffer: lines.flat_map(|y| picture.line(y).map(number)).collect(),
            ..Frame::default()
        };
        match self.last.replace((Box::new(picture.clone()), frame)) {
            Some((_, finished)) => Ok(self.encoder.write_frame(&finished)?),
            None => Ok(()),
        }
    }

    /// A GIF must have a picture, so it gets this one if it has none.
    pub fn finish(mut self, picture: &Picture) -> Result<()> {
        if self.last.is_none() {
            self.write(picture)?;
        }
        if let Some((_, frame)) = &self.last {
            self.encoder.write_frame(frame)?;
        }
        Ok(self.encoder.into_inner()?.flush()?)
    }
}
