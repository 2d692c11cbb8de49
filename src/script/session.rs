//! An emulator with a script running against it. A window and a headless run drive it alike:
//! `advance_script`, `run_frame`, and so on in turn.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::launch::Launch;
use super::opening::{self, Manner};
use super::recording::{Recorded, Recording};
use super::saving::{self, Keeper};
use super::source::{Next, Script};
use super::step::{Button, Step, Time};
use super::waiting::{self, StepFailed, Wait};
use crate::audio::Stereo;
use crate::console;
use crate::emulator::{Command, Emulator, Ending, Forecast, Transport};
use crate::machine::RAM_START;

/// Frames for which the window shows a piece of news.
const NEWS_TIME: u64 = 400;
/// In seconds.
const USUAL_TIMEOUT: f64 = 120.0;
const NO_TAPE: &str = "there is no tape in the deck";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    NeedsFrame,
    /// The next step has yet to arrive on standard input.
    NeedsInput,
    Finished,
}

struct Current {
    wait: Wait,
    label: String,
    started: u64,
}

pub struct Session<W> {
    pub emulator: Emulator,
    script: Script,
    current: Option<Current>,
    /// In seconds, if the user has given one.
    timeout: Option<f64>,
    pub stereo: Stereo,
    recording: Option<Recording>,
    keeper: Option<Keeper>,
    launch: Option<Launch>,
    /// With the frame at which it goes.
    news: Option<(String, u64)>,
    /// A snapshot was opened with interrupts disabled, as assemblers write them, and has not
    /// been seen to enable them.
    may_hang: bool,
    /// Where results go.
    output: W,
}

impl<W: Write> Session<W> {
    pub fn new(emulator: Emulator, script: Script, timeout: Option<f64>, output: W) -> Self {
        let current = Some(Current { wait: Wait::Start, label: String::new(), started: 0 });
        Self {
            emulator,
            script,
            current,
            timeout,
            stereo: Stereo::Mono,
            recording: None,
            keeper: None,
            launch: None,
            news: None,
            may_hang: false,
            output,
        }
    }

    #[cfg(test)]
    pub fn script_mut(&mut self) -> &mut Script {
        &mut self.script
    }

    /// From now on SAVE writes files, with no `save` step.
    pub fn keep_saves(&mut self) {
        self.keeper = Some(Keeper::default());
    }

    /// Goes back for a user who is holding a key, and so cannot be holding what they were then.
    /// Returns false if there is no further to go.
    pub fn rewind_by_hand(&mut self, frames: u64) -> bool {
        let has_moved = self.emulator.rewind(frames) > 0;
        self.emulator.apply(Command::LetGo);
        self.keeper.iter_mut().for_each(|keeper| _ = keeper.keep(self.emulator.saved()));
        self.news = None;
        has_moved
    }

    /// If the file cannot be used, nothing changes.
    pub fn open(&mut self, path: &Path, manner: Manner) -> Result<()> {
        opening::open(&mut self.emulator, path, manner)
            .map(|is_snapshot| self.note_opening(is_snapshot))
    }

    pub fn start_recording(&mut self, path: &Path, recorded: Recorded) -> Result<()> {
        self.stop_recording()?;
        self.recording = Some(Recording::start(path, recorded, self.stereo, &mut self.emulator)?);
        Ok(())
    }

    pub fn news(&self) -> Option<&str> {
        let is_fresh = |(_, until): &&(String, u64)| self.emulator.machine().frame() < *until;
        let news = self.news.as_ref().filter(is_fresh).map(|(text, _)| text.as_str());
        self.launch.as_ref().and_then(Launch::problem).or(news)
    }

    pub fn launch(&mut self, mut launch: Launch) -> Result<()> {
        let opened = launch.open(&mut self.emulator);
        self.launch = Some(launch);
        opened.map(|is_snapshot| self.note_opening(is_snapshot))
    }

    fn note_opening(&mut self, is_snapshot: bool) {
        self.may_hang |= is_snapshot && !self.emulator.machine().cpu.registers().iff1;
    }

    /// Runs steps until one needs time to pass. Waits up to `patience` for standard input.
    pub fn advance_script(&mut self, patience: Duration) -> Result<Progress> {
        if let Some(launch) = self.launch.take_if(Launch::is_due_again) {
            self.launch(launch)?;
        }
        loop {
            if !self.current_step_is_over()? {
                return Ok(Progress::NeedsFrame);
            }
            let line = match self.script.next(patience)? {
                Next::Line(line) => line,
                Next::NotYet => return Ok(Progress::NeedsInput),
                Next::End => return Ok(Progress::Finished),
            };
            let wait = self.start(line.step).with_context(|| line.label.clone())?;
            let started = self.emulator.machine().frame();
            self.current = wait.map(|wait| Current { wait, label: line.label, started });
        }
    }

    pub fn run_frame(&mut self) -> Result<()> {
        let was_full = self.emulator.saved().is_full();
        let was_playing = self.emulator.playback().is_some();
        self.emulator.run_frame();
        match self.emulator.ending().filter(|_| was_playing) {
            Some(Ending::OutOfStep(_))
                if matches!(self.current, Some(Current { wait: Wait::RecordingEnd, .. })) => {}
            Some(Ending::OutOfStep(reason)) => console::warn(reason),
            Some(_) => {
                self.news = Some((
                    "The recording has ended".to_owned(),
                    self.emulator.machine().frame() + NEWS_TIME,
                ))
            }
            None => {}
        }
        if self.may_hang {
            let hang = waiting::hang(&self.emulator);
            self.may_hang = hang.is_none() && !self.emulator.machine().cpu.registers().iff1;
            hang.into_iter().for_each(console::warn);
        }
        let saved = self.emulator.saved();
        if saved.is_full() && !was_full {
            console::warn("SAVE has filled the largest tape there can be, and no more is kept");
        }
        if let Some(news) = self.keeper.as_mut().and_then(|keeper| keeper.keep(saved)) {
            self.news = Some((news, self.emulator.machine().frame() + NEWS_TIME));
        }
        if let Some(Err(error)) =
            self.recording.as_mut().map(|recording| recording.add_frame(&mut self.emulator))
        {
            // What there is of it is kept. Someone who is playing would rather go on.
            let error = self.stop_recording().err().unwrap_or(error);
            if self.keeper.is_none() {
                return Err(error);
            }
            console::warn(format_args!("{error:#}"));
        }
        self.copy_transcript()
    }

    /// Completes whatever is being written. To be called however the run has ended.
    pub fn finish(mut self) -> Result<()> {
        self.stop_recording()?;
        self.print("")
    }

    fn current_step_is_over(&mut self) -> Result<bool> {
        let Some(current) = &mut self.current else { return Ok(true) };
        if current.wait.is_over(&mut self.emulator) {
            if matches!(current.wait, Wait::LineTaken(_)) && self.emulator.line_was_rejected() {
                console::warn(format_args!("{}: the ROM found a syntax error", current.label));
            }
            if let (Wait::RecordingEnd, Some(Ending::OutOfStep(reason))) =
                (&current.wait, self.emulator.ending())
            {
                return Err(StepFailed::new(reason, &self.emulator)).context(current.label.clone());
            }
            self.current = None;
            return Ok(true);
        }
        let machine = self.emulator.machine();
        let seconds = self.timeout.unwrap_or(USUAL_TIMEOUT);
        let limit = Time::Seconds(seconds).frames(machine.model());
        // A recording is sure to end, and is often long.
        let is_limited = self.timeout.is_some() || !matches!(current.wait, Wait::RecordingEnd);
        match current.wait.open_ended().filter(|_| is_limited) {
            Some(awaited) if machine.frame().saturating_sub(current.started) >= limit => {
                let mut reason = format!("timed out after {seconds} s waiting for {awaited}");
                if let Some(hang) = waiting::hang(&self.emulator) {
                    reason += &format!("; {hang}");
                } else if machine.deck().is_playing() {
                    let percent = machine.deck().percent_played();
                    reason += &format!(", with the tape at {percent}%; --timeout allows longer");
                }
                Err(StepFailed::new(reason, &self.emulator)).context(current.label.clone())
            }
            _ => Ok(false),
        }
    }

    /// Does what can be done of a step at once, and returns what it then has to wait for.
    fn start(&mut self, step: Step) -> Result<Option<Wait>> {
        let machine = self.emulator.machine();
        let (now, model) = (machine.frame(), *machine.model());
        // The rest of a snapshot's frame is not one of the whole frames that were asked for.
        let part_frame = u64::from(machine.is_inside_frame());
        let after = |time: Time| match time.frames(&model) {
            0 => now,
            frames => frames.saturating_add(now + part_frame),
        };
        match step {
            Step::Type(_) if !self.emulator.can_type() => {
                bail!("this ROM's editor is not the one that spectris knows; use `press`")
            }
            Step::Type(text) => {
                self.emulator.apply(Command::TakeOver);
                return Ok(Some(Wait::Editor(text)));
            }
            Step::Press(keys, time) => {
                self.hold(&keys);
                return Ok(Some(Wait::Release(keys, after(time))));
            }
            Step::Hold(keys) => self.hold(&keys),
            Step::Release(keys) => waiting::release(&keys, &mut self.emulator),
            Step::Wait(time) => return Ok(Some(Wait::Frame(after(time)))),
            Step::WaitFor(text) => return Ok(Some(Wait::Text(text, Vec::new()))),
            Step::Expect(text) if waiting::screen_contains(&self.emulator, &text) => {}
            Step::Expect(_) => bail!(StepFailed::new("that is not on the screen", &self.emulator)),
            Step::Text => self.print(&waiting::screen(&self.emulator))?,
            Step::Peek { address, count } => {
                let addresses = (address..=u16::MAX).take(count);
                let bytes: Vec<_> =
                    addresses.map(|address| machine.memory().byte(address).to_string()).collect();
                self.print(&(bytes.join(" ") + "\n"))?;
            }
            Step::Poke { address, bytes } => {
                if address < RAM_START {
                    console::warn(format_args!(
                        "{address} is in the ROM, which a poke cannot change"
                    ));
                }
                self.emulator.apply(Command::Poke { address, bytes });
            }
            Step::Regs => self.print(&format!("{}\n", machine.cpu.registers()))?,
            Step::Open(path) => {
                return self.open(&path, Manner::AsItStands).map(|()| Some(Wait::Start));
            }
            Step::Nmi => self.emulator.apply(Command::Nmi),
            Step::Reset => {
                self.emulator.apply(Command::Reset);
                return Ok(Some(Wait::Start));
            }
            Step::Tape(transport) => {
                let blocks = self.emulator.tape().context(NO_TAPE)?.blocks().len();
                if let Transport::WindTo(block @ 1..) = transport {
                    ensure!(block < blocks, "the tape's last block is number {blocks}");
                }
                self.emulator.apply(Command::Tape(transport));
            }
            Step::WaitForEnd
                if self.emulator.playback().is_some() || self.emulator.ending().is_some() =>
            {
                return Ok(Some(Wait::RecordingEnd));
            }
            Step::WaitForEnd => {
                self.emulator.tape().context(NO_TAPE)?;
                // A stop block that the tape is already waiting at has had its turn.
                let stops_met = machine.deck().past_gap().stops_met();
                return Ok(Some(Wait::TapeEnd(stops_met, Forecast::default())));
            }
            Step::Save(path, format) => saving::save(&self.emulator, &path, format)?,
            Step::Rewind(time) => {
                let wanted = time.frames(&model);
                let gone = self.emulator.rewind(wanted);
                if gone < wanted {
                    console::warn(format_args!(
                        "`rewind` went back only {gone} frames, to the oldest that is kept"
                    ));
                }
            }
            Step::Record(path, recorded) => self.start_recording(&path, recorded)?,
            Step::StopRecording => self.stop_recording()?,
        }
        Ok(None)
    }

    fn hold(&mut self, buttons: &[Button]) {
        buttons.iter().for_each(|button| self.emulator.apply(button.command(true)));
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn stop_recording(&mut self) -> Result<()> {
        self.recording.take().map_or(Ok(()), |recording| recording.finish(&mut self.emulator))
    }

    /// A step's result starts on a line of its own, whatever the program was printing.
    fn print(&mut self, text: &str) -> Result<()> {
        if let Some(transcript) = self.emulator.transcript() {
            transcript.end_line();
        }
        self.copy_transcript()?;
        self.write(text)
    }

    fn copy_transcript(&mut self) -> Result<()> {
        match self.emulator.transcript().map(|transcript| transcript.take()) {
            Some(text) if !text.is_empty() => self.write(&text),
            _ => Ok(()),
        }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        let written = self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush());
        written.context("standard output")
    }
}
