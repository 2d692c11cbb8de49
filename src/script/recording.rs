//! The `record` step: sound to a WAV file, in emulated time.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::{Context, Result};

use crate::audio::Synth;
use crate::emulator::Emulator;
use crate::files::PendingFile;
use crate::formats::wav;

pub struct Recording {
    synth: Synth,
    writer: wav::Writer<BufWriter<File>>,
    file: PendingFile,
}

impl Recording {
    pub fn start(path: &Path) -> Result<Self> {
        let file = PendingFile::create(path)?;
        let writer = wav::Writer::new(BufWriter::new(file.handle()?))?;
        Ok(Self { synth: Synth::new(wav::SAMPLE_RATE), writer, file })
    }

    pub fn add_frame(&mut self, emulator: &Emulator) -> Result<()> {
        let model = emulator.machine().model();
        let length = f64::from(wav::SAMPLE_RATE) / model.frames_per_second();
        let samples = self.synth.render(emulator.sound(), model.frame_length(), length);
        self.writer.write(samples).with_context(|| self.file.path().display().to_string())
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish().with_context(|| self.file.path().display().to_string())?;
        self.file.commit()
    }
}
