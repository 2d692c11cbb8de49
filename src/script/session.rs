//! An emulator with a script running against it. A window and a headless run drive it alike:
//! `advance_script`, `run_frame`, and so on in turn.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::choosing::Choosing;
use super::debugging::Debugging;
use super::launch::Launch;
use super::opening::{self, Manner, Opening};
use super::recording::{Recorded, Recording};
use super::saving::{self, Keeper, SavedProgram};
use super::source::{Next, Script};
use super::step::Time;
use super::waiting::{self, StepFailed, Wait};
use crate::audio::Stereo;
use crate::emulator::{Command, Emulator, Ending, Forecast, MachineChoice, MachineRule};
use crate::formats::Format;
use crate::{console, diagnostics, terminal};

/// Frames for which the window shows a piece of news.
const NEWS_TIME: u64 = 400;
/// In seconds.
const USUAL_TIMEOUT: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    NeedsFrame,
    /// The next step has yet to arrive on standard input.
    NeedsInput,
    /// The same at the debugger's prompt, where the machine has to stand still.
    AtPrompt,
    Finished,
    Quit,
}

struct Current {
    wait: Wait,
    label: String,
    started: u64,
}

pub struct Session<W> {
    pub emulator: Emulator,
    pub(super) script: Script,
    pub(super) debugging: Debugging,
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
    /// While there is one, its trials run and the emulator stands still.
    choosing: Option<Choosing>,
    /// The machine that the last trials chose, in few words, until the window takes it.
    verdict: Option<String>,
    /// Whether to name `-m auto` if a program tries to page. It would not help a snapshot.
    may_suggest_auto: bool,
    /// The last file that was opened, but for a patch.
    opening: Option<Opening>,
    /// Where results go.
    output: W,
}

impl<W: Write> Session<W> {
    pub fn new(emulator: Emulator, script: Script, timeout: Option<f64>, output: W) -> Self {
        let current = Some(Current { wait: Wait::Start, label: String::new(), started: 0 });
        Self {
            emulator,
            script,
            debugging: Debugging::default(),
            current,
            timeout,
            stereo: Stereo::Mono,
            recording: None,
            keeper: None,
            launch: None,
            news: None,
            may_hang: false,
            choosing: None,
            verdict: None,
            may_suggest_auto: true,
            opening: None,
            output,
        }
    }

    #[cfg(test)]
    pub fn script_mut(&mut self) -> &mut Script {
        &mut self.script
    }

    /// From now on SAVE writes files in `folder`, with no `save` step.
    pub fn keep_saves(&mut self, folder: &Path) {
        self.keeper.get_or_insert_default().folder = folder.to_owned();
    }

    /// Writes the screen, the machine, the program or what SAVE has written, as `format` says.
    pub fn save(&mut self, path: &Path, format: Format) -> Result<()> {
        saving::save(&self.emulator, path, format, self.keeper.as_mut())
    }

    /// The programs that have reached a file since the last call. It needs `keep_saves`.
    pub fn take_saved_programs(&mut self) -> Vec<SavedProgram> {
        self.keeper.as_mut().map(|it| std::mem::take(&mut it.saved_programs)).unwrap_or_default()
    }

    /// Goes back for a user who is holding a key, and so cannot be holding what they were then.
    /// Returns false if there is no further to go.
    pub fn rewind_by_hand(&mut self, frames: u64) -> bool {
        self.emulator.foresee_edits();
        let has_moved = self.emulator.rewind(frames) > 0;
        self.emulator.apply(Command::LetGo);
        self.keeper.iter_mut().for_each(|keeper| _ = keeper.keep(self.emulator.saved()));
        (self.news, self.choosing) = (None, None);
        has_moved
    }

    /// If the file cannot be used, nothing changes.
    pub fn open(&mut self, path: &Path, manner: Manner) -> Result<()> {
        // A tape that is put into a machine in use may be the next part of what is running.
        let is_fresh = manner != Manner::AsItStands || self.emulator.is_unused();
        let opening = opening::open(&mut self.emulator, path, manner)?;
        self.follow_opening(opening, is_fresh, None);
        Ok(())
    }

    /// The last file that was opened, but for a screen or cheats.
    pub fn last_opening(&self) -> Option<&Opening> {
        self.opening.as_ref()
    }

    pub fn reset(&mut self) {
        self.choosing = None;
        self.emulator.apply(Command::Reset);
    }

    pub fn reset_as(&mut self, choice: MachineChoice) {
        self.choosing = None;
        self.emulator.apply(Command::ResetAs(choice));
    }

    /// While a machine is being chosen, a few words on how far that has got.
    pub fn choosing_progress(&self) -> Option<String> {
        self.choosing.as_ref().map(Choosing::progress)
    }

    /// The machine that has been chosen since the last call, and why, as in "a 128K, for its sound".
    pub fn take_verdict(&mut self) -> Option<String> {
        self.verdict.take()
    }

    /// Whether what is going on is only to be waited for.
    pub fn wants_top_speed(&self, forecast: &mut Forecast) -> bool {
        self.choosing.is_some() || self.emulator.wants_top_speed(forecast)
    }

    pub fn start_recording(&mut self, path: &Path, recorded: Recorded) -> Result<()> {
        self.stop_recording()?;
        self.recording = Some(Recording::start(path, recorded, self.stereo, &mut self.emulator)?);
        Ok(())
    }

    pub fn news(&self) -> Option<&str> {
        let is_fresh = |(_, until): &&(String, u64)| self.emulator.machine().frame() < *until;
        let news = self.news.as_ref().filter(is_fresh).map(|(text, _)| text.as_str());
        let held = self.is_at_prompt().then_some("Stopped: the debugger is in the terminal");
        self.launch.as_ref().and_then(Launch::problem).or(held).or(news)
    }

    pub fn launch(&mut self, mut launch: Launch) -> Result<()> {
        let opened = launch.open(&mut self.emulator);
        let run = launch.run_command();
        self.launch = Some(launch);
        if let Some(opening) = opened? {
            self.follow_opening(opening, true, run);
        }
        Ok(())
    }

    fn follow_opening(&mut self, opening: Opening, is_fresh: bool, run: Option<Command>) {
        if let Some(run) = &run {
            self.emulator.apply(run.clone());
        }
        self.choosing = match &opening {
            Opening::Patch => return,
            Opening::Tape(_, command) | Opening::Listing(command) => {
                let is_automatic = self.emulator.machine_choice().rule == MachineRule::ByTrial;
                let commands = [command.clone()].into_iter().chain(run).collect();
                (is_automatic && is_fresh).then(|| Choosing::start(commands)).flatten()
            }
            Opening::Snapshot | Opening::Recording => {
                self.may_suggest_auto = false;
                None
            }
        };
        self.may_hang |=
            opening == Opening::Snapshot && !self.emulator.machine().cpu.registers().iff1;
        self.opening = Some(opening);
    }

    pub fn read_labels(&mut self, paths: &[PathBuf]) -> Result<()> {
        self.debugging.read_labels(paths, &self.emulator)?;
        self.script.check_names(&self.debugging.scope(&self.emulator))
    }

    /// Gives up the step in hand and any that were to follow, for the prompt.
    pub fn break_in(&mut self) -> Result<()> {
        ensure!(
            self.script.has_prompt() || terminal::is_there(),
            "The debugger needs spectris to be started from a terminal"
        );
        if !self.script.has_prompt() {
            self.script.add_prompt();
        }
        self.give_up_step();
        self.script.skip_to_prompt();
        Ok(())
    }

    fn give_up_step(&mut self) {
        if let Some(Current { wait, .. }) = self.current.take() {
            wait.give_up(&mut self.emulator);
            self.debugging.unheeded.forget();
            if self.script.is_at_prompt() {
                self.debugging.stop(None, &self.emulator);
            } else {
                self.debugging.give_up(&self.emulator);
            }
        }
    }

    pub fn is_at_prompt(&self) -> bool {
        self.current.is_none() && self.script.is_at_prompt()
    }

    /// Runs steps until one needs time to pass. Waits up to `patience` for standard input.
    pub fn advance_script(&mut self, patience: Duration) -> Result<Progress> {
        if console::take_break_in() {
            self.break_in()?;
        }
        match self.run_steps(patience) {
            Err(error) if self.script.has_prompt() && !diagnostics::is_closed_pipe(&error) => {
                diagnostics::lines(&error).into_iter().for_each(console::line);
                self.break_in().map(|()| Progress::AtPrompt)
            }
            outcome => outcome,
        }
    }

    fn run_steps(&mut self, patience: Duration) -> Result<Progress> {
        if let Some(launch) = self.launch.take_if(Launch::is_due_again) {
            self.launch(launch)?;
            self.debugging.unheeded.forget();
            if let Err(error) = self.debugging.read_labels(&[], &self.emulator) {
                console::warn(format_args!("{error:#}"));
            }
        }
        loop {
            if !self.current_step_is_over()? {
                return Ok(Progress::NeedsFrame);
            }
            let line = match self.script.next(self.debugging.labels(), patience)? {
                Next::Line(line) => line,
                Next::PromptOpened => {
                    self.debugging.stop(None, &self.emulator);
                    continue;
                }
                Next::NotYet if self.script.is_at_prompt() => return Ok(Progress::AtPrompt),
                Next::NotYet => return Ok(Progress::NeedsInput),
                Next::End => return Ok(Progress::Finished),
                Next::Quit => return Ok(Progress::Quit),
            };
            let wait = self.start(line.step).map_err(|error| line.label.explain(error))?;
            let label = line.label.to_string();
            let started = self.emulator.machine().frame();
            self.current = wait.map(|wait| Current { wait, label, started });
        }
    }

    /// A step of the debugger may stop it short of the frame's end.
    pub fn run_frame(&mut self) -> Result<()> {
        if let Some(choosing) = &mut self.choosing {
            if let Some(verdict) = choosing.run_frame(&mut self.emulator) {
                console::note(format_args!("chose {verdict}"));
                (self.choosing, self.verdict) = (None, Some(verdict));
            }
            return Ok(());
        }
        if self.current.is_none() {
            self.debugging.unheeded.forget();
        }
        let was_full = self.emulator.saved().is_full();
        let was_playing = self.emulator.playback().is_some();
        self.debugging.run(&mut self.emulator)?;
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
        self.suggest_auto();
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
        let recording = self.recording.as_mut().filter(|_| self.emulator.is_between_frames());
        if let Some(Err(error)) = recording.map(|recording| recording.add_frame(&mut self.emulator))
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

    /// Scripts get a 48K unless they ask, and a program that wants a 128K often fails in silence.
    fn suggest_auto(&mut self) {
        if self.emulator.banks_asked_for() != 0
            && self.emulator.machine_choice().rule == MachineRule::AsStated
            && !self.emulator.machine().model().hardware.has_paging()
            && std::mem::take(&mut self.may_suggest_auto)
        {
            console::note("the program tried to page a 128K's memory; -m auto would give it one");
        }
    }

    /// Completes whatever is being written. To be called however the run has ended.
    pub fn finish(mut self) -> Result<()> {
        self.stop_recording().and(self.debugging.stop_trace())?;
        self.print("")
    }

    fn current_step_is_over(&mut self) -> Result<bool> {
        let Some(current) = &mut self.current else { return Ok(true) };
        if self.choosing.is_some() {
            return Ok(false);
        }
        match current.wait {
            Wait::Start => self.debugging.unheeded.note_opening(&self.emulator),
            Wait::Goal(_) if self.debugging.goal().is_none() => current.wait = Wait::Frame(0),
            _ => {}
        }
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
        let is_limited = match current.wait {
            _ if self.timeout.is_some() => true,
            // A recording is sure to end, and is often long. Someone at the prompt has Ctrl+C.
            Wait::RecordingEnd => false,
            Wait::Goal(_) => !self.script.is_typed(),
            _ => true,
        };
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

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn stop_recording(&mut self) -> Result<()> {
        self.recording.take().map_or(Ok(()), |recording| recording.finish(&mut self.emulator))
    }

    /// A step's result starts on a line of its own, whatever the program was printing.
    pub(super) fn print(&mut self, text: &str) -> Result<()> {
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
