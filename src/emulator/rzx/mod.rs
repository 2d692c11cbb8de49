//! Plays and makes RZX recordings.
//!
//! An RZX file stores no pictures and no keys. It has a snapshot, and then for each frame a count
//! of opcode fetches and every byte that the program read from a port. A player starts from the
//! snapshot, gives the program those same bytes, and raises an interrupt after each frame's count.
//! The program then does just what it did before, in any emulator.
//!
//! So the driver here stands between the core and its ports and interrupts. With no recording, it
//! passes everything through. It needs to know nothing of any device: whatever a device does shows
//! in a port read, and any other change reaches `follow_outside_change`.

mod playback;
mod recorder;

use std::sync::Arc;

pub use playback::Playback;
use recorder::RzxRecorder;

use super::core::{Command, Core};
use crate::formats::rzx::RecordedItem;
use crate::hardware::cpu::{FETCH, LastInstruction};
use crate::hardware::machine::{Machine, Outputs, OutsideChange, Probes, Watch};

/// The most fetches in one run of the CPU while a recording is played or made. Fetches are counted
/// by the R register, which has only seven bits for them.
const FETCHES_AT_A_TIME: u32 = 120;

/// Why a recording is no longer playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlaybackEnd {
    Finished,
    /// The user pressed a key, and is now in control.
    TakenOver,
    /// The program did not read its ports as recorded. The string describes the mismatch.
    OutOfStep(String),
}

/// The state of RZX playback. A rewind restores this state, but does not undo a recording that is
/// being made.
#[derive(Clone, Default)]
pub enum Player {
    #[default]
    Empty,
    Playing(Playback),
    Ended(PlaybackEnd),
}

#[derive(Default)]
pub struct RzxDriver {
    player: Player,
    recorder: Option<RzxRecorder>,
}

impl RzxDriver {
    /// Makes a driver that continues playback from `player`, and records nothing.
    pub fn with_player(player: Player) -> Self {
        Self { player, recorder: None }
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn playback(&self) -> Option<&Playback> {
        if let Player::Playing(playback) = &self.player { Some(playback) } else { None }
    }

    pub fn ending(&self) -> Option<&PlaybackEnd> {
        if let Player::Ended(ending) = &self.player { Some(ending) } else { None }
    }

    pub fn start_recording(&mut self) {
        self.recorder = Some(RzxRecorder::default());
    }

    pub fn take_recorded(&mut self) -> Vec<RecordedItem> {
        self.recorder.as_mut().map(RzxRecorder::take_entries).unwrap_or_default()
    }

    pub fn stop_recording(&mut self, machine: &Machine) -> Vec<RecordedItem> {
        self.recorder.take().map(|recorder| recorder.finish(machine)).unwrap_or_default()
    }

    /// Takes over any RZX recording that `earlier` was making, after a rewind. The recording
    /// continues from a new snapshot.
    pub fn continue_recording_of(&mut self, earlier: Self) {
        self.recorder = earlier.recorder;
        self.break_off_recording();
    }

    fn break_off_recording(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.break_off();
        }
    }

    /// Handles any change to the machine that an RZX file cannot express as port reads, such as a
    /// poke. A recording that is being made restarts from a snapshot. Playback is dropped if the
    /// whole machine has been replaced.
    pub fn follow_outside_change(&mut self, core: &mut Core) {
        if let Some(change) = core.hardware().0.take_outside_change() {
            self.break_off_recording();
            if change == OutsideChange::Replaced {
                self.player = Player::Empty;
            }
        }
    }

    /// Starts or stops RZX playback if `command` requires it. Call it before the command is
    /// performed.
    pub fn follow_command(&mut self, command: &Command, core: &mut Core) {
        match command {
            Command::Play(rzx) => {
                let playback = Playback::start(Arc::clone(rzx), core);
                self.continue_playback(playback, core);
            }
            Command::OpenTape(_) if self.ending().is_some() => self.player = Player::Empty,
            // A shift key does not stop playback, since it may be the start of one of the window's
            // own shortcuts.
            Command::KeyDown(_, stroke) if stroke.is_shift() => {}
            Command::KeyDown(..)
            | Command::Joystick(_, true)
            | Command::Nmi
            | Command::TakeOver
                if self.playback().is_some() =>
            {
                self.player = Player::Ended(PlaybackEnd::TakenOver)
            }
            _ => {}
        }
    }

    /// Continues with `playback`, which has moved to a new frame and may have restored a snapshot.
    fn continue_playback(&mut self, playback: Playback, core: &mut Core) {
        self.follow_outside_change(core);
        self.player = if playback.is_finished() {
            Player::Ended(PlaybackEnd::Finished)
        } else {
            Player::Playing(playback)
        };
    }

    /// Offers the CPU an interrupt if one is due, from the recording or else from the machine.
    /// Returns whether the CPU accepted it.
    pub fn take_interrupt(&mut self, core: &mut Core, watch: Option<&Watch>) -> bool {
        let (machine, outputs) = core.hardware();
        // Other emulators could not replay this interrupt if it is an NMI, which RZX cannot hold,
        // or if it follows LD A,I or LD A,R, whose flags they treat differently.
        let is_unportable = machine.has_nmi_pending()
            || machine.cpu.latches().last_instruction == LastInstruction::Iff2Read;
        let is_accepted = match &mut self.player {
            Player::Playing(playback) => {
                playback.take_interrupt() && machine.force_interrupt(outputs, watch)
            }
            Player::Empty | Player::Ended(_) => machine.offer_interrupt(outputs, watch),
        };
        if let Some(recorder) = &mut self.recorder {
            if is_accepted && is_unportable {
                recorder.break_off();
            }
            recorder.follow_interrupt(machine, is_accepted);
        }
        is_accepted
    }

    /// The T-state of the frame up to which the CPU may run in one call of `run_cpu`.
    pub fn time_limit(&self, machine: &Machine) -> u32 {
        let after = |fetches: u32| machine.time() + FETCH * fetches.min(FETCHES_AT_A_TIME);
        match (self.playback(), &self.recorder) {
            (Some(playback), _) => after(playback.fetches_left().into()),
            (None, Some(_)) => after(FETCHES_AT_A_TIME).min(machine.model().frame_length()),
            (None, None) => machine.model().frame_length(),
        }
    }

    /// Calls `run` to run the CPU, with its ports connected to any recording and its fetches
    /// counted.
    #[inline(always)]
    pub fn run_cpu<T>(
        &mut self,
        core: &mut Core,
        watch: Option<&Watch>,
        run: impl FnOnce(&mut Machine, &mut Outputs, Probes) -> T,
    ) -> T {
        let (machine, outputs) = core.hardware();
        let mut playback = if let Player::Playing(it) = &mut self.player { Some(it) } else { None };
        let probes = Probes {
            watch,
            rzx_input: playback.as_deref_mut().map(Playback::input),
            port_log: self.recorder.as_mut().map(RzxRecorder::port_log),
            ..Probes::default()
        };
        let fetch_count = |machine: &Machine, outputs: &Outputs| {
            machine.cpu.r().wrapping_sub(outputs.refresh_skew)
        };
        let before = fetch_count(machine, outputs);
        let result = run(machine, outputs, probes);
        let fetches = || fetch_count(machine, outputs).wrapping_sub(before) & 0x7F;
        if let Some(playback) = playback {
            playback.count_fetches(fetches());
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.count_fetches(fetches());
        }
        result
    }

    /// Ends the frame if it is over, by the RZX recording's count during playback and otherwise by
    /// the machine's timing. Returns whether a television frame has ended, which not every RZX
    /// frame does.
    pub fn end_frame_if_over(&mut self, core: &mut Core) -> bool {
        let Some(playback) = self.playback() else { return core.end_frame_if_over() };
        if !playback.frame_is_over() {
            return false;
        }
        if let Some(mismatch) = playback.port_read_mismatch() {
            self.player = Player::Ended(PlaybackEnd::OutOfStep(mismatch));
            return false;
        }
        let mut playback = playback.clone();
        let ends_picture = playback.start_next_frame(core);
        self.continue_playback(playback, core);
        ends_picture
    }
}
