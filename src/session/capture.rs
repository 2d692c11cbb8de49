//! Captures sound as a WAV file, pictures as a GIF, or play as an RZX, in emulated time.
//!
//! The file grows under its own name and is valid after every addition. So nothing has to be done
//! to it when the disk fills or the program is killed.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use crate::emulator::Emulator;
use crate::formats::{gif, has_extension, rzx, wav};
use crate::hardware::audio::{Mixer, Stereo};
use crate::hardware::machine::Picture;
use crate::text::diagnostics::InFile;
use crate::trials::task::{pause, run_to_frame};

/// Captured data is buffered, and is written to the file after this many frames, or once it reaches
/// `MAX_BYTES_HELD` bytes.
const MAX_FRAMES_HELD: u32 = 25;
const MAX_BYTES_HELD: usize = 8 << 10;

/// One write to a capture file, which leaves the file complete and valid.
#[derive(Default)]
pub struct Addition {
    /// The new data, which goes after the previous addition's `body` and is never overwritten.
    pub body: Vec<u8>,
    /// A trailer that makes the file valid for now. The next addition is written over it.
    pub ending: Vec<u8>,
    /// Bytes to write over the start of the file, for a format that gives its length there.
    pub header: Vec<u8>,
}

/// A capture file that the host has opened, and that is written in a series of `Addition`s.
pub trait GrowingFile: Send {
    fn path(&self) -> &Path;
    /// Appends an addition to the file. If this fails, the file is put back as the last addition
    /// left it.
    fn add(&mut self, addition: Addition) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// A function that creates a capture file and writes its first `Addition`.
pub type MakeFile<'a> = &'a dyn Fn(Addition) -> Result<Box<dyn GrowingFile>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureKind {
    Sound,
    Pictures,
    Play,
}

impl CaptureKind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Sound => "wav",
            Self::Pictures => "gif",
            Self::Play => "rzx",
        }
    }

    pub fn of_name(name: &str) -> Option<Self> {
        [Self::Sound, Self::Pictures, Self::Play]
            .into_iter()
            .find(|kind| has_extension(name, kind.extension()))
    }
}

enum Writer {
    Sound(Box<Mixer>, wav::Writer),
    Pictures(gif::Writer),
    Play(rzx::Writer<Vec<u8>>),
}

impl Writer {
    fn add_frame(&mut self, emulator: &mut Emulator) -> Result<()> {
        match self {
            Self::Sound(mixer, writer) => {
                mixer.add_frame(emulator.sound());
                let frame_rate = emulator.machine().model().frames_per_second();
                writer.write(mixer.render(f64::from(wav::SAMPLE_RATE) / frame_rate))
            }
            Self::Pictures(writer) => writer.write(emulator.picture()),
            Self::Play(writer) => {
                emulator.take_recorded().into_iter().try_for_each(|piece| writer.write(piece))
            }
        }
    }

    fn take_bytes(&mut self) -> Vec<u8> {
        match self {
            Self::Sound(_, writer) => writer.take_bytes(),
            Self::Pictures(writer) => writer.take_bytes(),
            Self::Play(writer) => std::mem::take(writer.destination_mut()),
        }
    }

    /// Builds the next addition to the file: `body` followed by the writer's remaining bytes, with
    /// the header and the ending that make the file valid.
    fn addition(&mut self, mut body: Vec<u8>, picture: &Picture) -> Result<Addition> {
        body.extend(self.take_bytes());
        let (header, ending) = match self {
            Self::Sound(_, writer) => (writer.header(), Vec::new()),
            Self::Pictures(writer) => (Vec::new(), writer.ending(picture)?),
            Self::Play(writer) => (Vec::new(), writer.ending()?),
        };
        Ok(Addition { body, ending, header })
    }
}

pub struct Capture {
    writer: Writer,
    /// The file, or `None` once a write has failed and the capture has to end.
    file: Option<Box<dyn GrowingFile>>,
    held_bytes: Vec<u8>,
    held_frames: u32,
}

impl Capture {
    /// Makes the file, which shows `picture` until it has a frame. Call `begin` before the first frame.
    pub fn new(
        kind: CaptureKind,
        make_file: MakeFile,
        stereo: Stereo,
        picture: &Picture,
    ) -> Result<Self> {
        let mut writer = match kind {
            CaptureKind::Sound => Writer::Sound(
                Box::new(Mixer::new(wav::SAMPLE_RATE, stereo)),
                wav::Writer::new(if stereo == Stereo::Mono { 1 } else { 2 }),
            ),
            CaptureKind::Pictures => Writer::Pictures(gif::Writer::new()?),
            CaptureKind::Play => Writer::Play(rzx::Writer::new(Vec::new())?),
        };
        let file = make_file(writer.addition(Vec::new(), picture)?)?;
        Ok(Self { writer, file: Some(file), held_bytes: Vec::new(), held_frames: 0 })
    }

    pub fn begin(&self, emulator: &mut Emulator) {
        if self.kind() == CaptureKind::Play {
            emulator.start_recording();
        }
    }

    /// Captures some frames of the past, and finishes the file. `replay` is at or before the first of them.
    pub async fn add_past(mut self, mut replay: Emulator, frames: Range<u64>) -> Result<()> {
        run_to_frame(&mut replay, frames.start).await;
        self.begin(&mut replay);
        let mut captured = Ok(());
        while captured.is_ok() && replay.machine().frame() < frames.end {
            replay.run_frame();
            captured = self.add_frame(&mut replay);
            pause().await;
        }
        captured.and(self.finish(&mut replay))
    }

    pub fn kind(&self) -> CaptureKind {
        match self.writer {
            Writer::Sound(..) => CaptureKind::Sound,
            Writer::Pictures(_) => CaptureKind::Pictures,
            Writer::Play(_) => CaptureKind::Play,
        }
    }

    /// Adds the frame that has just run to the capture. After an error, the caller must call
    /// `finish`.
    pub fn add_frame(&mut self, emulator: &mut Emulator) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        self.writer.add_frame(emulator).with_context(|| InFile::new(file.path()))?;
        self.held_bytes.extend(self.writer.take_bytes());
        self.held_frames += 1;
        if self.held_frames >= MAX_FRAMES_HELD || self.held_bytes.len() >= MAX_BYTES_HELD {
            self.write_what_is_held(emulator.picture())?;
        }
        Ok(())
    }

    pub fn finish(mut self, emulator: &mut Emulator) -> Result<()> {
        if let Writer::Play(writer) = &mut self.writer {
            // This fails only if the file has reached its limit, and `add_frame` has reported that.
            let _ = emulator.stop_recording().into_iter().try_for_each(|piece| writer.write(piece));
        }
        self.write_what_is_held(emulator.picture())?;
        self.file.map_or(Ok(()), GrowingFile::finish)
    }

    pub fn write_what_is_held(&mut self, picture: &Picture) -> Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        self.held_frames = 0;
        file.add(self.writer.addition(std::mem::take(&mut self.held_bytes), picture)?)?;
        self.file = Some(file);
        Ok(())
    }
}
