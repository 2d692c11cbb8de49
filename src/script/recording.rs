//! The `record` step: sound to a WAV file, pictures to a GIF, or play to an RZX, in emulated time.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

use crate::audio::{Mixer, Stereo};
use crate::emulator::Emulator;
use crate::files::PendingFile;
use crate::formats::{gif, has_extension, rzx, wav};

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
    Sound(Box<Mixer>, wav::Writer<BufWriter<File>>),
    Pictures(gif::Writer<BufWriter<File>>),
    Play(rzx::Writer<BufWriter<File>>),
}

pub struct Recording {
    writer: Writer,
    file: PendingFile,
}

impl Recording {
    pub fn start(
        path: &Path,
        recorded: Recorded,
        stereo: Stereo,
        emulator: &mut Emulator,
    ) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let destination = BufWriter::new(file.handle()?);
        let writer = match recorded {
            Recorded::Sound => {
                let writer =
                    wav::Writer::new(destination, if stereo == Stereo::Mono { 1 } else { 2 })?;
                Writer::Sound(Box::new(Mixer::new(wav::SAMPLE_RATE, stereo)), writer)
            }
            Recorded::Pictures => Writer::Pictures(gif::Writer::new(destination)?),
            Recorded::Play => Writer::Play(rzx::Writer::new(destination)?),
        };
        if recorded == Recorded::Play {
            emulator.start_recording();
        }
        Ok(Self { writer, file })
    }

    pub fn add_frame(&mut self, emulator: &mut Emulator) -> Result<()> {
        let written = match &mut self.writer {
            Writer::Sound(mixer, writer) => {
                mixer.take(emulator.sound());
                let frame_rate = emulator.machine().model().frames_per_second();
                writer.write(mixer.render(f64::from(wav::SAMPLE_RATE) / frame_rate))
            }
            Writer::Pictures(writer) => writer.write(emulator.picture()),
            Writer::Play(writer) => {
                emulator.take_recorded().into_iter().try_for_each(|piece| writer.write(piece))
            }
        };
        written.with_context(|| self.file.path().display().to_string())
    }

    pub fn finish(self, emulator: &mut Emulator) -> Result<()> {
        let finished = match self.writer {
            Writer::Sound(_, writer) => writer.finish(),
            Writer::Pictures(writer) => writer.finish(emulator.picture()),
            Writer::Play(mut writer) => {
                // If it is full, that has been said. Any other fault shows again in `finish`.
                let _ =
                    emulator.stop_recording().into_iter().try_for_each(|piece| writer.write(piece));
                writer.finish()
            }
        };
        finished.with_context(|| self.file.path().display().to_string())?;
        self.file.commit()
    }
}
