//! An emulator with a script running against it. A window and a headless run drive it alike:
//! `advance_script`, `run_frame`, and so on in turn.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::recording::Recording;
use super::source::{Next, Script};
use super::step::{Saved, Step, Time};
use super::waiting::{self, StepFailed, Wait};
use crate::cpu::Registers;
use crate::emulator::{Command, Emulator, Source, Stroke};
use crate::formats::{Media, png};
use crate::machine::{Key, RAM_START, SCREEN};
use crate::{console, files};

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
    timeout_seconds: f64,
    recording: Option<Recording>,
    /// Where results go.
    output: W,
}

impl<W: Write> Session<W> {
    pub fn new(emulator: Emulator, script: Script, timeout_seconds: f64, output: W) -> Self {
        let current = Some(Current { wait: Wait::Start, label: String::new(), started: 0 });
        Self { emulator, script, current, timeout_seconds, recording: None, output }
    }

    /// If the file cannot be used, nothing changes.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        self.emulator.apply(match files::read_media(path)? {
            Media::Tape(tape) => Command::OpenTape(Arc::new(tape)),
            Media::Snapshot(snapshot) => Command::OpenSnapshot(Arc::new(snapshot)),
        });
        for notice in self.emulator.take_notices() {
            console::warn(format_args!("{}: {notice}", path.display()));
        }
        Ok(())
    }

    /// Runs steps until one needs time to pass. Waits up to `patience` for standard input.
    pub fn advance_script(&mut self, patience: Duration) -> Result<Progress> {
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
        self.emulator.run_frame();
        if let Some(recording) = &mut self.recording {
            recording.add_frame(&self.emulator)?;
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
            self.current = None;
            return Ok(true);
        }
        let machine = self.emulator.machine();
        let limit = Time::Seconds(self.timeout_seconds).frames(machine.model());
        match current.wait.open_ended() {
            Some(awaited) if machine.frame() - current.started >= limit => {
                let reason =
                    format!("timed out after {} s waiting for {awaited}", self.timeout_seconds);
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
            Step::Type(text) => return Ok(Some(Wait::Editor(text))),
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
                let bytes: Vec<_> =
                    machine.memory().bytes(address, count).iter().map(u8::to_string).collect();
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
            Step::Regs => self.print(&register_line(&machine.cpu.registers()))?,
            Step::Open(path) => return self.open(&path).map(|()| Some(Wait::Start)),
            Step::Nmi => self.emulator.apply(Command::Nmi),
            Step::Reset => {
                self.emulator.apply(Command::Reset);
                return Ok(Some(Wait::Start));
            }
            Step::Save(path, Saved::Scr) => {
                files::write(&path, machine.memory().bytes(SCREEN.start, SCREEN.len()))?;
            }
            Step::Save(path, Saved::Png) => {
                // The last frame may lack what was drawn behind the beam, which `text` can
                // already see. The next one has it.
                let mut copy = self.emulator.fork();
                copy.run_frame();
                files::write(&path, &png::write(copy.picture())?)?;
            }
            Step::Record(path) => {
                self.stop_recording()?;
                self.recording = Some(Recording::start(&path)?);
            }
            Step::StopRecording => self.stop_recording()?,
        }
        Ok(None)
    }

    fn hold(&mut self, keys: &[Key]) {
        for &key in keys {
            self.emulator.apply(Command::KeyDown(Source::Script(key), Stroke::keys(key)));
        }
    }

    fn stop_recording(&mut self) -> Result<()> {
        self.recording.take().map_or(Ok(()), Recording::finish)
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

fn register_line(registers: &Registers) -> String {
    let Registers { pc, sp, af, bc, de, hl, ix, iy, i, r, interrupt_mode, .. } = registers;
    let Registers { af_alt, bc_alt, de_alt, hl_alt, .. } = registers;
    let (iff1, iff2) = (u8::from(registers.iff1), u8::from(registers.iff2));
    format!(
        "PC={pc:04X} SP={sp:04X} AF={af:04X} BC={bc:04X} DE={de:04X} HL={hl:04X} \
         IX={ix:04X} IY={iy:04X} AF'={af_alt:04X} BC'={bc_alt:04X} DE'={de_alt:04X} \
         HL'={hl_alt:04X} I={i:02X} R={r:02X} IM={interrupt_mode} IFF1={iff1} IFF2={iff2}\n"
    )
}
