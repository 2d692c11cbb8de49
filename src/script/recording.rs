//! The `record` step: sound to a WAV file, or pictures to a GIF, in emulated time.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

use crate::audio::Synth;
use crate::emulator::Emulator;
use crate::files::PendingFile;
use crate::formats::{gif, wav};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Sound,
    Pictures,
}

enum Writer {
    Sound(Synth, wav::Writer<BufWriter<File>>),
    Pictures(gif::Writer<BufWriter<File>>),
}

pub struct Recording {
    writer: Writer,
    file: PendingFile,
}

impl Recording {
    pub fn start(path: &Path, recorded: Recorded) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let destination = BufWriter::new(file.handle()?);
        let writer = match recorded {
            Recorded::Sound => {
                Writer::Sound(Synth::new(wav::SAMPLE_RATE), wav::Writer::new(destination)?)
            }
            Recorded::Pictures => Writer::Pictures(gif::Writer::new(destination)?),
        };
        Ok(Self { writer, file })
    }

    pub fn add_frame(&mut self, emulator: &Emulator) -> Result<()> {
        let written = match &mut self.writer {
            Writer::Sound(synth, writer) => {
                let model = emulator.machine().model();
                let length = f64::from(wav::SAMPLE_RATE) / model.frames_per_second();
                writer.write(synth.render(emulator.sound(), model.frame_length(), length))
            }
            Writer::Pictures(writer) => writer.write(emulator.picture()),
        };
        written.with_context(|| self.file.path().display().to_string())
    }

    pub fn finish(self, emulator: &Emulator) -> Result<()> {
        let finished = match self.writer {
            Writer::Sound(_, writer) => writer.finish(),
            Writer::Pictures(writer) => writer.finish(emulator.picture()),
        };
        finished.with_context(|| self.file.path().display().to_string())?;
        self.file.commit()
    }
}
