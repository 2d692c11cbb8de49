//! Starts and ends the session's captures of sound, pictures or play.

use std::ops::Range;

use anyhow::{Context, Result};

use super::Session;
use super::capture::{Capture, CaptureKind, MakeFile};
use crate::trials::job::Job;

impl Session {
    /// Ends any capture, and starts another in the file that `make_file` makes.
    pub fn start_capture(&mut self, kind: CaptureKind, make_file: MakeFile) -> Result<()> {
        self.stop_capture()?;
        let capture = Capture::new(kind, make_file, self.stereo, self.emulator.picture())?;
        self.capture.insert(capture).begin(&mut self.emulator);
        Ok(())
    }

    /// Starts to capture some frames of the past, in the file that `make_file` makes. Play goes on
    /// meanwhile.
    pub fn start_clip(
        &self,
        kind: CaptureKind,
        frames: Range<u64>,
        make_file: MakeFile,
    ) -> Result<Job<Result<()>>> {
        let past = self.emulator.past().context("no rewind history is kept")?;
        let capture = Capture::new(kind, make_file, self.stereo, self.emulator.picture())?;
        let replay = past.replay_towards(frames.start);
        Ok(Job::start(self.spawn, || capture.add_past(replay, frames)))
    }

    /// The kind of capture that is being made, if any.
    pub fn capture_kind(&self) -> Option<CaptureKind> {
        self.capture.as_ref().map(Capture::kind)
    }

    /// Writes everything that has been captured so far to the capture's file, since the program may
    /// be about to end.
    pub fn flush_capture(&mut self) -> Result<()> {
        let picture = self.emulator.picture();
        self.capture.as_mut().map_or(Ok(()), |capture| capture.write_what_is_held(picture))
    }

    pub fn stop_capture(&mut self) -> Result<()> {
        self.capture.take().map_or(Ok(()), |capture| capture.finish(&mut self.emulator))
    }
}
