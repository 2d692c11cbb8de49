//! The `record` step: sound to a WAV file, pictures to a GIF, or play to an RZX, in emulated time.

use std::path::Path;

use anyhow::{Context, Result};

use crate::audio::{Mixer, Stereo};
use crate::emulator::Emulator;
use crate::files::{Addition, GrowingFile};
use crate::formats::{gif, has_extension, rzx, wav};
use crate::machine::Picture;

/// What has been recorded goes to the file this often, and sooner if there is this much of it.
const MOST_FRAMES_HELD: u32 = 25;
const MOST_BYTES_HELD: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Sound,
    Pictures,
    Play,
}

impl Recorded {
    pub fn extension(self) -> &'static str {
        ["wav", "gif", "rzx"][self as usize]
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
                mixer.take(emulator.sound());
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

    /// `body` and all that has come since, with whatever makes a valid file of it.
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

pub struct Recording {
    writer: Writer,
    /// Nothing, once a write has failed and the file has ended there.
    file: Option<GrowingFile>,
    name: String,
    held_bytes: Vec<u8>,
    held_frames: u32,
}

impl Recording {
    pub fn start(
        path: &Path,
        recorded: Recorded,
        stereo: Stereo,
        emulator: &mut Emulator,
    ) -> Result<Self> {
        let mut writer = match recorded {
            Recorded::Sound => Writer::Sound(
                Box::new(Mixer::new(wav::SAMPLE_RATE, stereo)),
                wav::Writer::new(if stereo == Stereo::Mono { 1 } else { 2 }),
            ),
            Recorded::Pictures => Writer::Pictures(gif::Writer::new()?),
            Recorded::Play => Writer::Play(rzx::Writer::new(Vec::new())?),
        };
        let file = GrowingFile::create(path, writer.addition(Vec::new(), emulator.picture())?)?;
        if recorded == Recorded::Play {
            emulator.start_recording();
        }
        let name = path.display().to_string();
        Ok(Self { writer, file: Some(file), name, held_bytes: Vec::new(), held_frames: 0 })
    }

    /// After an error the recording has to be finished. What it has so far is a valid file.
    pub fn add_frame(&mut self, emulator: &mut Emulator) -> Result<()> {
        self.writer.add_frame(emulator).with_context(|| self.name.clone())?;
        self.held_bytes.extend(self.writer.take_bytes());
        self.held_frames += 1;
        if self.held_frames >= MOST_FRAMES_HELD || self.held_bytes.len() >= MOST_BYTES_HELD {
            self.write_what_is_held(emulator.picture())?;
        }
        Ok(())
    }

    pub fn finish(mut self, emulator: &mut Emulator) -> Result<()> {
        if let Writer::Play(writer) = &mut self.writer {
            // The one way to fail is by being full, and that has been said.
            let _ = emulator.stop_recording().into_iter().try_for_each(|piece| writer.write(piece));
        }
        self.write_what_is_held(emulator.picture())?;
        self.file.map_or(Ok(()), GrowingFile::finish)
    }

    fn write_what_is_held(&mut self, picture: &Picture) -> Result<()> {
        let Some(mut file) = self.file.take() else { return Ok(()) };
        self.held_frames = 0;
        file.add(self.writer.addition(std::mem::take(&mut self.held_bytes), picture)?)?;
        self.file = Some(file);
        Ok(())
    }
}
