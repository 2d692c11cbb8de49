//! Runs a script against a session. The caller alternates `advance` with the session's `run_frame`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::checks;
use super::debugging::{self, DebugFiles};
use super::host::{self, Host};
use super::launch::Launch;
use super::line::{Line, parse_line};
use super::perform;
use super::source::{Next, Script};
use super::step::Time;
use super::waiting::{StepFailed, Wait};
use crate::emulator::PlaybackEnd;
use crate::session::debugging::Activity;
use crate::session::{InCharge, Session};
use crate::text::diagnostics;

/// The emulated seconds that a step may wait, unless `--timeout` says otherwise.
const USUAL_TIMEOUT: f64 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    NeedsFrame,
    /// The next step has yet to arrive, on standard input or at the prompt.
    NeedsInput,
    Finished,
    Quit,
}

/// A step that has started, and needs more frames to be emulated before it finishes.
struct Pending {
    wait: Wait,
    activity: Activity,
    label: String,
    first_frame: u64,
}

impl Pending {
    fn new(wait: Wait, label: String, first_frame: u64) -> Self {
        Self { activity: wait.activity(), wait, label, first_frame }
    }
}

pub struct Runner {
    pub script: Script,
    pending: Option<Pending>,
    /// The value of `--timeout`, in emulated seconds.
    timeout: Option<f64>,
    launch: Option<Launch>,
    debug_files: DebugFiles,
}

impl Runner {
    /// Makes a runner. Its first step will wait until the machine has started.
    pub fn new(script: Script, timeout: Option<f64>) -> Self {
        let pending = Some(Pending::new(Wait::Start, String::new(), 0));
        Self { script, pending, timeout, launch: None, debug_files: DebugFiles::default() }
    }

    /// Reads the files that the command line names, and checks the script's use of their labels.
    pub fn start(
        &mut self,
        label_files: &[PathBuf],
        launch: Option<Launch>,
        session: &mut Session,
        host: &mut dyn Host,
    ) -> Result<()> {
        // With no files, the session keeps any labels that an earlier script has read.
        if !label_files.is_empty() {
            self.debug_files.read_labels(label_files, session, host)?;
        }
        if let Some(launch) = &launch {
            self.debug_files.follow_program(&launch.path, session, host)?;
        }
        self.script.check_names(&session.debugger().scope(session.emulator().machine()))?;
        self.launch = launch;
        self.launch.iter().try_for_each(|launch| launch.open(session).map(drop))?;
        host::flush(session, host)
    }

    /// Runs steps until one needs a frame to be emulated, more input is needed, or the script ends.
    /// The result says which.
    pub fn advance(&mut self, session: &mut Session, host: &mut dyn Host) -> Result<Progress> {
        self.report_stop(session)?;
        self.debug_files.write_trace(session)?;
        if host.take_break_in() {
            self.break_in(session, host)?;
        }
        let progress = match self.run_steps(session, host) {
            Err(error) if self.script.has_prompt() && !diagnostics::is_closed_pipe(&error) => {
                for line in diagnostics::lines(&error) {
                    session.reports().print(line);
                }
                self.break_in(session, host)?;
                session.put_in_charge(InCharge::Debugger);
                self.announce_activity(session);
                return host::flush(session, host).map(|()| Progress::NeedsInput);
            }
            outcome => outcome?,
        };
        session.put_in_charge(match &self.pending {
            Some(Pending { wait: Wait::RecordingEnd, .. }) => InCharge::StepAwaitingPlayback,
            Some(_) => InCharge::Step,
            None if self.script.is_at_prompt() => InCharge::Debugger,
            None => InCharge::Player,
        });
        self.announce_activity(session);
        host::flush(session, host).map(|()| progress)
    }

    /// Replaces the current script with `script`, and runs it to its end, emulating the frames that
    /// it needs.
    pub fn run_whole(
        &mut self,
        script: Script,
        session: &mut Session,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.script = script;
        let mut run = || {
            while self.advance(session, host)? == Progress::NeedsFrame {
                session.run_frame()?;
            }
            Ok(())
        };
        run().inspect_err(|_| self.give_up_step(session))
    }

    /// Breaks into the debugger's prompt, cancelling the pending step and any steps that were to
    /// follow it.
    pub fn break_in(&mut self, session: &mut Session, host: &mut dyn Host) -> Result<()> {
        if !self.script.has_prompt() {
            ensure!(
                host.has_terminal(),
                "The debugger needs spectris to be started from a terminal"
            );
            self.script.add_prompt(host);
        }
        self.give_up_step(session);
        debugging::report_stop(session);
        self.script.skip_to_prompt();
        Ok(())
    }

    /// Opens a program afresh, and reads these label files in place of any others. If one of the
    /// files cannot be used, nothing changes.
    pub fn start_again(
        &mut self,
        label_files: &[PathBuf],
        launch: &Launch,
        session: &mut Session,
        host: &mut dyn Host,
    ) -> Result<()> {
        let old_labels = session.debugger().labels().clone();
        let mut files = DebugFiles::default();
        let opened = files
            .read_labels(label_files, session, host)
            .and_then(|()| files.follow_program(&launch.path, session, host))
            .and_then(|()| launch.open(session));
        if let Err(error) = opened {
            session.debugging().set_labels((*old_labels).clone());
            return Err(error);
        }
        self.cancel_step(session);
        std::mem::replace(&mut self.debug_files, files).stop_trace(session)
    }

    /// Starts a step for a client that handles the debugger's stops itself, such as the debug
    /// adapter. That client then calls `is_busy` in place of `advance`.
    ///
    /// Returns whether the step takes time, in which case it replaces any pending step. A step that
    /// resumes the debugger counts as finished once it has done so.
    pub fn begin_step(
        &mut self,
        text: &str,
        session: &mut Session,
        host: &mut dyn Host,
    ) -> Result<bool> {
        let Line { step, label } = parse_line(text, None)?;
        let wait = perform::start(step, &mut self.script, &mut self.debug_files, session, host)?;
        let first_frame = session.emulator().machine().frame();
        let Some(wait) = wait.filter(|wait| !matches!(wait, Wait::Goal(_))) else {
            return Ok(false);
        };
        self.cancel_step(session);
        self.pending = Some(Pending::new(wait, label.to_string(), first_frame));
        Ok(true)
    }

    /// Whether the step that `begin_step` started needs more frames. It also passes what the
    /// machine has printed to the host.
    pub fn is_busy(&mut self, session: &mut Session, host: &mut dyn Host) -> Result<bool> {
        self.debug_files.write_trace(session)?;
        let is_over = self.pending_step_is_over(session).inspect_err(|_| self.cancel_step(session));
        host::flush(session, host)?;
        Ok(!is_over?)
    }

    /// Cancels the step that `begin_step` started, and lets go of any keys that it was pressing.
    pub fn cancel_step(&mut self, session: &mut Session) {
        if let Some(Pending { wait, .. }) = self.pending.take() {
            wait.give_up(session);
        }
    }

    /// Finishes any recording or trace, and flushes the output. Call it at the end of every run,
    /// even one that failed.
    pub fn finish(&mut self, session: &mut Session, host: &mut dyn Host) -> Result<()> {
        let closed = session.stop_capture().and(self.debug_files.stop_trace(session));
        closed.and(host::print("", session, host))
    }

    /// Reports any stop. A false ASSERTION in the source fails a script, as the step `assert` would.
    fn report_stop(&self, session: &mut Session) -> Result<()> {
        if let Some(reason) =
            debugging::failed_assertion(session).filter(|_| !self.script.has_prompt())
        {
            session.debugging().take_stop();
            debugging::report_stop(session);
            return Err(StepFailed::of_machine(reason).into());
        }
        debugging::report_stop(session);
        Ok(())
    }

    fn give_up_step(&mut self, session: &mut Session) {
        let pending = self.pending.take();
        self.announce_activity(session);
        let Some(Pending { wait, .. }) = pending else { return };
        wait.give_up(session);
        session.debugging().cancel();
        if self.script.is_at_prompt() {
            session.debugging().pause();
        }
    }

    /// Tells the debugger what the pending step is doing, if there is one.
    fn announce_activity(&self, session: &mut Session) {
        let activity = self.pending.as_ref().map_or(Activity::Idle, |pending| pending.activity);
        session.debugging().set_activity(activity);
    }

    fn run_steps(&mut self, session: &mut Session, host: &mut dyn Host) -> Result<Progress> {
        if let Some(launch) = &mut self.launch
            && launch.is_due_again(host)
        {
            if launch.open(session)? && self.script.is_at_prompt() {
                let name = launch.path.display();
                session.reports().note(format_args!(
                    "{name} has changed, so it starts again from the beginning"
                ));
            }
            let read = self.debug_files.read_again(&launch.path, session, host);
            session.reports().tolerate(read);
        }
        if let Some(report) = session.debugging().take_failure() {
            let failure = StepFailed::new(format!("the program stopped with {report}"), session);
            return Err(match self.pending.as_ref().filter(|pending| !pending.label.is_empty()) {
                Some(pending) => anyhow!(failure).context(pending.label.clone()),
                None => failure.into(),
            });
        }
        while self.pending_step_is_over(session)? {
            // Report the last step's stop and messages before the prompt is shown again.
            self.report_stop(session)?;
            host::flush(session, host)?;
            let line = match self.script.next(session.debugger().labels(), host)? {
                Next::Line(line) => line,
                Next::PromptOpened => {
                    session.debugging().pause();
                    continue;
                }
                Next::NotYet => return Ok(Progress::NeedsInput),
                Next::End => return Ok(Progress::Finished),
                Next::Quit => return Ok(Progress::Quit),
            };
            let script = &mut self.script;
            let debug_files = &mut self.debug_files;
            let started = perform::start(line.step, script, debug_files, session, host);
            let wait = started.map_err(|error| line.label.explain(error))?;
            let first_frame = session.emulator().machine().frame();
            self.pending = wait.map(|wait| Pending::new(wait, line.label.to_string(), first_frame));
            self.announce_activity(session);
        }
        Ok(Progress::NeedsFrame)
    }

    fn pending_step_is_over(&mut self, session: &mut Session) -> Result<bool> {
        let Some(pending) = &mut self.pending else { return Ok(true) };
        if session.is_running_trials() {
            return Ok(false);
        }
        if !pending.wait.is_over(session) {
            return self.check_time_limit(session).map(|()| false);
        }
        match (&pending.wait, session.emulator().ending()) {
            (Wait::LineTaken(_), _) if session.emulator().line_was_rejected() => {
                session.reports().warn(anyhow!("{}: the ROM found a syntax error", pending.label))
            }
            (Wait::RecordingEnd, Some(PlaybackEnd::OutOfStep(reason))) => {
                return Err(StepFailed::new(reason, session)).context(pending.label.clone());
            }
            _ => {}
        }
        self.pending = None;
        Ok(true)
    }

    /// Fails a step that has waited too long for something that may never come.
    fn check_time_limit(&self, session: &Session) -> Result<()> {
        let Some(Pending { wait, label, first_frame, .. }) = &self.pending else { return Ok(()) };
        let is_limited = match wait {
            _ if self.timeout.is_some() => true,
            // There is no default time limit on playing a recording, which is often long but always
            // ends. Nor is there one on a run started at the prompt, where the user can press
            // Ctrl+C.
            Wait::RecordingEnd => false,
            Wait::Goal(_) => !self.script.is_typed(),
            _ => true,
        };
        let machine = session.emulator().machine();
        let seconds = self.timeout.unwrap_or(USUAL_TIMEOUT);
        let waited = machine.frame().saturating_sub(*first_frame);
        let is_late = is_limited && waited >= Time::Seconds(seconds).frames(machine.model());
        if !is_late {
            return Ok(());
        }
        let Some(awaited) = wait.open_ended() else { return Ok(()) };
        let mut reason = format!("timed out after {seconds} s waiting for {awaited}");
        if let Wait::Condition(condition) = wait {
            reason = checks::with_values(&reason, condition, session);
        }
        if let Some(hang) = session.hang() {
            reason += &format!("; {hang}");
        } else if machine.deck().is_playing() {
            let percent = machine.deck().percent_played();
            reason += &format!(", with the tape at {percent}%; --timeout allows longer");
        }
        Err(StepFailed::new(reason, session)).context(label.clone())
    }
}
