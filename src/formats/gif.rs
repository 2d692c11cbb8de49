//! Writes pictures as an animated GIF, a frame at a time.
//!
//! Each image in a GIF is drawn over the last and then shown for a given time. So we store only the
//! band of lines that has changed, and a picture that does not change just stays up for longer.

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};

use super::png::rgb_bytes;
use crate::hardware::machine::{PALETTE, Picture};

/// The duration of one Spectrum frame, in hundredths of a second, which is the unit of a GIF's
/// delays.
const FRAME_TIME: u16 = 2;
const MAX_COLOURS: usize = 256;
/// The last byte of every GIF.
const TRAILER: u8 = 0x3B;

pub struct Writer {
    encoder: Encoder<Vec<u8>>,
    /// The most recent distinct picture, and the GIF frame made from it. The frame is not written
    /// until the picture changes, because its delay is not known before then.
    last: Option<(Box<Picture>, Frame<'static>)>,
}

impl Writer {
    pub fn new() -> Result<Self> {
        let mut encoder = Encoder::new(
            Vec::new(),
            Picture::WIDTH as u16,
            Picture::HEIGHT as u16,
            &rgb_bytes(&PALETTE),
        )?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, last: None })
    }

    /// Adds `picture` to the animation, to be shown for a fiftieth of a second.
    pub fn write(&mut self, picture: &Picture) -> Result<()> {
        let is_new =
            |&y: &usize| self.last.as_ref().is_none_or(|(old, _)| !picture.has_same_line(old, y));
        let mut changed = (0..Picture::HEIGHT).filter(is_new);
        let first = changed.next();
        let last = changed.next_back();
        if let (None, Some((_, frame))) = (first, &mut self.last)
            && let Some(longer) = frame.delay.checked_add(FRAME_TIME)
        {
            frame.delay = longer;
            return Ok(());
        }
        let lines = first.unwrap_or(0)..=last.or(first).unwrap_or(0);
        let mut palette = picture.palette();
        palette.truncate(MAX_COLOURS);
        let mut numbers: Vec<(u32, u8)> = palette.iter().copied().zip(0..=u8::MAX).collect();
        numbers.sort_unstable();
        let number = |colour| {
            numbers
                .get(numbers.partition_point(|entry| entry.0 < colour))
                .map_or(0, |entry| entry.1)
        };
        let mut frame = Frame {
            delay: FRAME_TIME,
            top: *lines.start() as u16,
            width: Picture::WIDTH as u16,
            height: lines.clone().count() as u16,
            // An image needs its own palette only if that is not the one in the file's header.
            palette: (palette != PALETTE).then(|| rgb_bytes(&palette)),
            buffer: lines.flat_map(|y| picture.line(y).map(number)).collect(),
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        match self.last.replace((Box::new(picture.clone()), frame)) {
            Some((_, finished)) => Ok(self.encoder.write_lzw_pre_encoded_frame(&finished)?),
            None => Ok(()),
        }
    }

    /// Takes the bytes of the file that have been finished since the last call.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(self.encoder.get_mut())
    }

    /// Returns the bytes that would complete the GIF if recording ended now. A GIF must have an
    /// image, so `picture` is used if no picture has been added yet.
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
