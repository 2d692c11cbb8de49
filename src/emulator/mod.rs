//! A Spectrum with its conveniences: a keyboard that helps, a tape that loads itself, a past that
//! can be returned to, and recordings.
//!
//! [`Emulator`] is the one type that the layers above hold, and a [`Command`] is the one way to
//! change it. It joins these parts, each of which uses only the ones before it:
//!
//! - `core` is the machine and its helpers. The same commands at the same times always give the
//!   same result.
//! - `rzx` plays and makes RZX recordings, by standing between the core and its ports.
//! - `runner` makes time pass for those two, and tells a debugger what happens.
//! - `timeline` remembers the past, and goes back to it. `past` is a copy of what it remembers.
//! - `reversing` searches the past, and `edit_log` and `forecast` look into the future, all by
//!   running copies.
//! - `jumps` logs each reset, load and rewind, for whoever keeps the player's work.

mod core;
mod edit_log;
mod forecast;
mod input;
mod jumps;
pub mod names;
mod past;
mod reversing;
mod runner;
mod rzx;
#[cfg(test)]
mod shortcut_tests;
#[cfg(test)]
mod tests;
mod timeline;

use std::ops::Deref;

use self::core::Core;
pub use self::core::{Activity, Command, Edit, EditKind, MachineChoice, MachineRule, Options};
pub use self::core::{GameFile, GameId, GameKind, Play, PlayedGame, State};
pub use self::core::{LoadedMachine, ProgramLines, Source, Stroke, TapeRequest, Transport};
pub use self::core::{blank_disk, can_auto_load, first_program};
use edit_log::EditLog;
pub use forecast::Forecast;
pub use input::Input;
use jumps::JumpLog;
pub use jumps::{Jump, JumpCause};
pub use past::Past;
pub use runner::RunEnd;
use runner::Runner;
use rzx::Playback;
pub use rzx::PlaybackEnd;
use timeline::Timeline;

use crate::debug::{CallStack, Debugger, Hit, Observer};
use crate::firmware::transcript::Transcript;
use crate::formats::rzx::RecordedItem;
use crate::hardware::audio::Sound;
use crate::hardware::machine::{Model, Picture, Requests, Rom};

/// How many frames of history are replayed to find the call stack (one minute).
const FRAMES_FOR_CALLS: u64 = 3000;

pub struct Emulator {
    timeline: Timeline,
    edit_log: Option<EditLog>,
    jump_log: JumpLog,
    commands_given: u64,
}

/// An emulator dereferences to its present `State`, which has methods such as `machine` and
/// `wants_line`. There is no `DerefMut`, because every change must go through the timeline.
impl Deref for Emulator {
    type Target = State;

    fn deref(&self) -> &State {
        self.timeline.state()
    }
}

impl Emulator {
    /// Makes an emulator of `model`, just switched on. A model that has only one ROM uses `rom_48`.
    pub fn new(model: Model, rom_48: &Rom, options: Options) -> Self {
        let runner = Runner::new(Core::new(model, rom_48, options));
        Self::on(Timeline::new(runner))
    }

    fn on(timeline: Timeline) -> Self {
        Self { timeline, edit_log: None, jump_log: JumpLog::default(), commands_given: 0 }
    }

    /// Makes a copy that will run exactly as this emulator would. The copy has its own outputs and
    /// no rewind history, and makes no RZX recording.
    pub fn fork(&self) -> Self {
        Self::on(self.timeline.fork())
    }

    /// A copy of the rewind history, or `None` if none is kept.
    pub fn past(&self) -> Option<Past> {
        Past::of(&self.timeline)
    }

    /// Carries out a command in a replay of the past. Unlike `apply`, it lets the replay go on.
    pub fn alter_replay(&mut self, command: Command) {
        self.timeline.perform(command);
    }

    /// Carries out a command. Key presses and releases wait for the next frame, and other commands
    /// take effect at once.
    pub fn apply(&mut self, command: Command) {
        self.timeline.redo_what_is_due();
        if let Some(log) = &mut self.edit_log {
            log.prepare_for(&command, &mut self.timeline);
        }
        self.commands_given += u64::from(!command.is_release());
        self.jump_log.apply(command, &mut self.timeline);
    }

    /// How many commands `apply` has been given, not counting releases. While this stays the same, the
    /// machine has been left to itself.
    pub fn commands_given(&self) -> u64 {
        self.commands_given
    }

    /// Runs to the end of the frame.
    pub fn run_frame(&mut self) {
        self.run_until(u64::MAX);
    }

    /// Runs until the frame ends, or until the machine's clock reaches `clock`.
    pub fn run_until(&mut self, clock: u64) -> RunEnd {
        self.run_observed(clock, &mut ())
    }

    /// Runs until the frame ends, the machine's clock reaches `clock`, or the observer asks to
    /// stop.
    pub fn run_observed(&mut self, clock: u64, observer: &mut impl Observer) -> RunEnd {
        let end = self.timeline.run(clock, observer);
        match &mut self.edit_log {
            Some(log) => log.collect(&mut self.timeline),
            None => _ = self.timeline.take_edits(),
        }
        end
    }

    fn core(&self) -> &Core {
        &self.timeline.runner().core
    }

    /// The picture of the frame that has just run.
    pub fn picture(&self) -> &Picture {
        self.core().outputs().video.picture()
    }

    /// The picture as far as the beam has drawn it. Returns `None` between frames.
    pub fn unfinished_picture(&self) -> Option<Box<Picture>> {
        (!self.is_between_frames()).then(|| self.machine().picture_so_far(self.core().outputs()))
    }

    /// The sound of the frame that has just run.
    pub fn sound(&self) -> &Sound {
        &self.core().outputs().sound
    }

    /// What the last frame asked of the hardware.
    pub fn requests(&self) -> Requests {
        self.core().outputs().requests
    }

    /// What programs have printed, if `Options::transcript` is on.
    pub fn transcript(&mut self) -> Option<&mut Transcript> {
        self.timeline.runner_mut().core.transcript()
    }

    /// Returns the notices for the user that the last command produced.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.timeline.runner_mut().core.take_notices()
    }

    pub fn activity(&self) -> Activity {
        match self.playback() {
            Some(playback) => Activity::Playing { percent: playback.percent() },
            None => self.own_activity(),
        }
    }

    /// Whether the emulator should run at top speed, because the user is only waiting for it to
    /// start, load, save or take a paste.
    pub fn wants_top_speed(&self, forecast: &mut Forecast) -> bool {
        self.is_keeping_user_waiting()
            || self.options().fast_load && self.expects_more_loading(forecast)
    }

    /// Whether the tape has stopped part of the way through, and will soon go on by itself.
    pub fn expects_more_loading(&self, forecast: &mut Forecast) -> bool {
        forecast.tape_will_move(&self.timeline)
    }

    /// The RZX recording that is playing, if any.
    pub fn playback(&self) -> Option<&Playback> {
        self.timeline.runner().rzx.playback()
    }

    /// How the last RZX playback ended, or `None` if none has ended or something has been opened
    /// since.
    pub fn ending(&self) -> Option<&PlaybackEnd> {
        self.timeline.runner().rzx.ending()
    }

    /// Starts to make an RZX recording.
    pub fn start_recording(&mut self) {
        self.timeline.runner_mut().rzx.start_recording();
    }

    /// Takes the RZX frames and snapshots that have been recorded since the last call.
    pub fn take_recorded(&mut self) -> Vec<RecordedItem> {
        self.timeline.runner_mut().rzx.take_recorded()
    }

    /// Stops recording, and returns the recorded items that have not been taken yet.
    pub fn stop_recording(&mut self) -> Vec<RecordedItem> {
        let Runner { core, rzx } = self.timeline.runner_mut();
        rzx.stop_recording(core.machine())
    }

    /// Starts to keep the rewind history, which has no cost until this is called. Call it before
    /// the first frame or command.
    pub fn keep_history(&mut self) {
        self.timeline.keep_history();
    }

    /// Goes back to the end of an earlier frame, and forgets what came after. Returns how many
    /// frames it went back, which is fewer than asked if the history is too short.
    pub fn rewind(&mut self, frames: u64) -> u64 {
        self.jump_log.go_back(&mut self.timeline, |timeline| timeline.rewind(frames))
    }

    /// Undoes `count` of the debugger's steps. Returns how many it undid, which is fewer if the
    /// history is too short, or if `may_go_on` returns false to cancel the search.
    pub fn step_back(&mut self, count: u64, may_go_on: impl Fn() -> bool) -> u64 {
        self.jump_log.go_back(&mut self.timeline, |timeline| {
            reversing::step_back(timeline, count, &may_go_on)
        })
    }

    /// Undoes `count` BASIC statements. Returns how many it undid, which is fewer if the history is
    /// too short, or if `may_go_on` returns false to cancel the search.
    pub fn statements_back(&mut self, count: u64, may_go_on: impl Fn() -> bool) -> u64 {
        self.jump_log.go_back(&mut self.timeline, |timeline| {
            reversing::statements_back(timeline, count, &may_go_on)
        })
    }

    /// Goes back to just before the last jump, call or return instruction. Returns false if the
    /// history has none, or if `may_go_on` returns false to cancel the search.
    pub fn return_to_last_jump(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        self.jump_log.go_back(&mut self.timeline, |timeline| {
            reversing::return_to_last_jump(timeline, &may_go_on)
        })
    }

    /// The call stack: the calls that have not returned yet.
    pub fn calls(&self) -> CallStack {
        self.calls_within(FRAMES_FOR_CALLS)
    }

    /// The call stack, found by replaying the last `frames` frames. Older calls are guessed from
    /// the contents of the stack.
    pub fn calls_within(&self, frames: u64) -> CallStack {
        reversing::calls(&self.timeline, frames)
    }

    /// Goes back to the last time that `searcher` would have stopped, if there is one. For a
    /// watchpoint, that is just before the instruction or the statement that triggered it.
    pub fn return_to_last_hit(
        &mut self,
        searcher: &mut Debugger,
        may_go_on: impl Fn() -> bool,
    ) -> Option<Hit> {
        self.jump_log.go_back(&mut self.timeline, |timeline| {
            reversing::return_to_last_hit(timeline, searcher, &may_go_on)
        })
    }

    /// Goes back to the first time since the clock was at `start` that `searcher` would have
    /// stopped, if there is one. `counts` is called with each hit and its clock, and returns false
    /// to skip that hit.
    pub fn return_to_first_hit(
        &mut self,
        start: u64,
        searcher: &mut Debugger,
        counts: impl Fn(Hit, u64) -> bool,
    ) -> Option<Hit> {
        self.jump_log.go_back(&mut self.timeline, |timeline| {
            reversing::return_to_first_hit(timeline, start, searcher, &counts)
        })
    }

    /// Starts to log each reset, load, rewind and change of disk, for `take_jumps`.
    pub fn log_jumps(&mut self) {
        self.jump_log.start();
    }

    /// Returns the jumps since the last call, oldest first.
    pub fn take_jumps(&mut self) -> Vec<Jump> {
        self.jump_log.take()
    }

    /// Starts to log each change that the user makes to the BASIC program, for `take_edits`.
    pub fn log_edits(&mut self) {
        self.timeline.take_edits();
        self.edit_log = Some(EditLog::default());
    }

    /// Takes the edits to the BASIC program since the last call, oldest first. An edit that is
    /// replayed after a rewind is not returned again.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        self.edit_log.as_mut().map(|log| log.take(&mut self.timeline)).unwrap_or_default()
    }

    /// Runs a copy ahead, to log the edits that keys already typed will make. The ROM takes some
    /// frames to store a line, so the line would be lost if the machine were paused or closed
    /// first.
    pub fn foresee_edits(&mut self) {
        if let Some(log) = &mut self.edit_log {
            log.foresee(&mut self.timeline);
        }
    }
}
