//! One Spectrum in use, with what every client needs: opening media, choosing a machine, the
//! debugger, and capturing sound, pictures or play.
//!
//! A session is made from a `Config`. It takes media and commands, and gives back results and one
//! queue of events. It has no disk, clock, thread or global. Scripts, the app and the library are
//! its clients, side by side.

mod capture;
mod capturing;
mod choosing;
mod config;
pub mod debugging;
mod first_load;
mod media;
mod music;
mod opening;
mod player;
mod reports;
mod seeking;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use capture::Capture;
pub use capture::{Addition, CaptureKind, GrowingFile};
use choosing::Choosing;
pub use config::Config;
use debugging::Controller;
use first_load::FirstLoad;
pub use first_load::{LoadKey, LoadResult};
pub use music::Playlist;
pub use opening::{MediaFile, NeedsMachine, NeedsTrDos, OpenMode, Opening, poked_byte};
pub use reports::{Event, Message, Reports, SavedProgram};
use seeking::TapeSeeker;
pub use seeking::TapeSource;

use crate::emulator::{Command, Emulator, Forecast, MachineChoice, Options, PlaybackEnd};
use crate::firmware::rom::AMSTRAD_48;
use crate::firmware::screen_text;
use crate::firmware::transcript::Transcript;
use crate::formats::Cheat;
use crate::hardware::audio::Stereo;
use crate::hardware::machine::Picture;
use crate::trials::Spawn;

/// Who controls the running of the machine: the player, a script step or the debugger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InCharge {
    #[default]
    Player,
    /// A script step is in progress, and is running frames until it is done.
    Step,
    /// A script step is waiting for an RZX recording to end. The step reports a playback that falls
    /// out of step, so the session does not.
    StepAwaitingPlayback,
    /// The debugger has stopped the machine, and no frames are to be run.
    Debugger,
}

pub struct Session {
    emulator: Emulator,
    debugger: Controller,
    reports: Reports,
    in_charge: InCharge,
    stereo: Stereo,
    data_folder: Option<PathBuf>,
    spawn: Spawn,
    capture: Option<Capture>,
    /// The trials that are choosing a machine, if any. The emulator stands still while they run.
    choosing: Option<Choosing>,
    first_load: Option<FirstLoad>,
    tape_seeker: TapeSeeker,
    last_opening: Option<Opening>,
    /// Whether to watch for a hang and warn of it. True after opening a snapshot that has
    /// interrupts disabled, as assemblers write them, until the program enables interrupts or
    /// hangs.
    may_hang: bool,
}

impl Session {
    pub fn new(config: Config) -> Self {
        let options = Options { machine_rule: config.machine.rule, ..config.options };
        let rom_48 = config.rom_48.as_deref().unwrap_or(AMSTRAD_48);
        let mut emulator = Emulator::new(config.machine.model, rom_48, options);
        if config.keeps_history {
            emulator.keep_history();
        }
        if let Some(image) = config.tr_dos {
            emulator.apply(Command::FitTrDos(image.into()));
        }
        Self {
            stereo: config.stereo,
            data_folder: config.data_folder,
            spawn: config.spawn,
            reports: Reports::for_readers(config.has_log, config.has_player),
            ..Self::with_emulator(emulator)
        }
    }

    /// Makes a session whose machine carries on exactly as this one's would. It has none of this
    /// one's past, breakpoints or captures.
    pub fn fork(&self) -> Self {
        Self::with_emulator(self.emulator.fork())
    }

    fn with_emulator(emulator: Emulator) -> Self {
        Self {
            emulator,
            debugger: Controller::default(),
            reports: Reports::default(),
            in_charge: InCharge::default(),
            stereo: Stereo::Mono,
            data_folder: None,
            spawn: drop,
            capture: None,
            choosing: None,
            first_load: None,
            tape_seeker: TapeSeeker::default(),
            last_opening: None,
            may_hang: false,
        }
    }

    /// Read-only access to the emulator. It is changed only by `apply` and the session's other
    /// methods.
    pub fn emulator(&self) -> &Emulator {
        &self.emulator
    }

    /// Read-only access to the debugger. Use `debugging` to change it.
    pub fn debugger(&self) -> &Controller {
        &self.debugger
    }

    /// The queue of events, to add to or to read.
    pub fn reports(&mut self) -> &mut Reports {
        &mut self.reports
    }

    /// Calls `look` with read-only access to the debugger and the emulator, and with the queue for
    /// anything that it reports.
    pub fn inspect<T>(
        &mut self,
        look: impl FnOnce(&Controller, &Emulator, &mut Reports) -> T,
    ) -> T {
        look(&self.debugger, &self.emulator, &mut self.reports)
    }

    pub fn apply(&mut self, command: Command) {
        if matches!(command, Command::OpenTape(_) | Command::Tape(_)) {
            self.tape_seeker.cancel();
        }
        self.emulator.apply(command);
    }

    /// Makes all of a cheat's pokes. If one cannot be made, it makes none and returns the reason.
    pub fn apply_cheat(&mut self, cheat: &Cheat) -> Result<(), String> {
        opening::apply_cheat(&mut self.emulator, cheat)
    }

    pub fn in_charge(&self) -> InCharge {
        self.in_charge
    }

    pub fn put_in_charge(&mut self, in_charge: InCharge) {
        self.in_charge = in_charge;
    }

    #[cfg(any(test, feature = "desktop", feature = "web"))]
    pub fn stereo(&self) -> Stereo {
        self.stereo
    }

    pub fn set_stereo(&mut self, stereo: Stereo) {
        self.stereo = stereo;
    }

    /// How the host runs work on another thread.
    pub fn spawn(&self) -> Spawn {
        self.spawn
    }

    pub fn data_folder(&self) -> Option<&Path> {
        self.data_folder.as_deref()
    }

    /// Starts the rewind history afresh, from this moment.
    pub fn restart_history(&mut self) {
        self.emulator.keep_history();
    }

    /// What programs have printed, if the session keeps a transcript.
    pub fn transcript(&mut self) -> Option<&mut Transcript> {
        self.emulator.transcript()
    }

    /// The file of music that is playing, if any.
    pub fn playlist(&self) -> Option<&Playlist> {
        if let Some(Opening::Music(playlist)) = &self.last_opening { Some(playlist) } else { None }
    }

    /// The file of music, if the machine is playing it now.
    pub fn music(&self) -> Option<&Playlist> {
        self.playlist().filter(|playlist| playlist.is_running_on(&self.emulator))
    }

    /// Starts a track of the music file that is playing, counted from zero.
    pub fn play_track(&mut self, track: usize) -> Result<()> {
        match &mut self.last_opening {
            Some(Opening::Music(playlist)) => playlist.play(track, &mut self.emulator),
            _ => Err(anyhow!("no .ay file is playing")),
        }
    }

    /// Arranges for RUN to be typed once the file that was just opened has loaded.
    pub fn run_when_loaded(&mut self, line: Option<u16>) {
        self.emulator.apply(Command::RunWhenLoaded(line));
        if let Some(choosing) = &mut self.choosing {
            choosing.repeat_after_opening(Command::RunWhenLoaded(line));
        }
    }

    /// The kind of the last file that was opened, not counting those that only patch the running
    /// machine, such as screens and cheats.
    pub fn last_opening(&self) -> Option<&Opening> {
        self.last_opening.as_ref()
    }

    /// Resets the machine. With `Some(choice)` it also changes to that model, and with `None` it
    /// keeps the running model.
    pub fn reset(&mut self, choice: Option<MachineChoice>) {
        self.choosing = None;
        self.tape_seeker.cancel();
        self.debugger.note_interruption();
        self.emulator.apply(choice.map_or(Command::Reset, Command::ResetAs));
    }

    /// Rewinds by `frames`, and returns how many frames it went back. That is fewer if the history
    /// is too short.
    pub fn rewind(&mut self, frames: u64) -> u64 {
        self.choosing = None;
        self.tape_seeker.cancel();
        self.debugger.note_interruption();
        self.emulator.foresee_edits();
        self.emulator.rewind(frames)
    }

    /// A short description of the progress of any trials that are running.
    pub fn trials_progress(&self) -> Option<String> {
        self.choosing.as_ref().map(Choosing::progress).or_else(|| self.tape_seeker.progress())
    }

    /// Whether the machine is being used for something that should go on with nobody watching.
    pub fn is_busy_by_itself(&self) -> bool {
        self.in_charge != InCharge::Player
            || self.is_running_trials()
            || self.emulator.is_keeping_user_waiting()
            || self.emulator.machine().deck().is_playing()
            || self.emulator.playback().is_some()
            || self.capture.is_some()
            || self.music().is_some()
    }

    /// Whether `run_frame` is running trials, to choose a machine or to find a tape. The emulator
    /// stands still meanwhile.
    pub fn is_running_trials(&self) -> bool {
        self.choosing.is_some() || self.tape_seeker.is_searching()
    }

    pub fn has_tape_source(&self) -> bool {
        self.tape_seeker.has_source()
    }

    /// Sets where to look for a tape that a program is waiting for.
    pub fn set_tape_source(&mut self, source: Box<dyn TapeSource>) {
        self.tape_seeker.set_source(source);
    }

    /// If the program is waiting for a tape that could not be found, a sentence that says so.
    pub fn unmet_tape_request(&self) -> Option<&str> {
        self.tape_seeker.unmet_request()
    }

    /// Whether to run at top speed, because the user is only waiting, as for a tape to load or a
    /// machine to be chosen.
    pub fn wants_top_speed(&self, forecast: &mut Forecast) -> bool {
        self.is_running_trials() || self.emulator.wants_top_speed(forecast)
    }

    /// Runs to the end of the frame, or until the debugger stops the machine. Fails only if a
    /// capture cannot be written any further. That capture has then been ended, and its file is
    /// valid.
    pub fn run_frame(&mut self) -> Result<()> {
        if let Some(choosing) = &mut self.choosing {
            if let Some(verdict) = choosing.run_frame() {
                self.end_trials(verdict);
            }
            return Ok(());
        }
        if self.tape_seeker.is_searching() {
            self.tape_seeker.search(&mut self.emulator, &mut self.reports);
            return Ok(());
        }
        let was_full = self.emulator.saved().is_full();
        let had_run_out = self.emulator.machine().paper().has_run_out();
        let was_playing = self.emulator.playback().is_some();
        let old_add_ons = self.emulator.machine().add_ons().names();
        self.debugger.run(&mut self.emulator);
        let is_new = |name: &&str| old_add_ons.clone().all(|old| old != *name);
        for name in self.emulator.machine().add_ons().names().filter(is_new) {
            self.reports.emit(Event::PluggedIn(name));
        }
        if was_playing {
            self.report_end_of_playback();
        }
        self.warn_of_hang();
        if self.emulator.saved().is_full() && !was_full {
            let warning = "the saved tape has reached its size limit, so later SAVEs are not kept";
            self.reports.warn(anyhow!(warning));
        }
        if self.emulator.machine().paper().has_run_out() && !had_run_out {
            self.reports.warn(anyhow!("the printer's paper has run out, after 8,192 lines"));
        }
        if !self.emulator.is_between_frames() {
            return Ok(());
        }
        self.tape_seeker.watch(&self.emulator, self.reports.has_player());
        let Some(capture) = &mut self.capture else { return Ok(()) };
        let captured = capture.add_frame(&mut self.emulator);
        captured.map_err(|error| self.stop_capture().err().unwrap_or(error))
    }

    /// The screen as 24 lines of text, without trailing spaces.
    pub fn screen_text(&self) -> String {
        let rows = screen_text::rows(self.emulator.machine().memory());
        rows.iter().flat_map(|row| [row.trim_end(), "\n"]).collect()
    }

    /// Runs a copy of the machine for one frame, and returns its picture. The last frame's picture
    /// may lack what the program drew after the beam had passed, which `screen_text` already shows.
    pub fn next_picture(&self) -> Picture {
        let mut copy = self.emulator.fork();
        copy.run_frame();
        copy.picture().clone()
    }

    /// Returns a message if the CPU has hung, so that only a reset or an NMI could make it
    /// continue.
    pub fn hang(&self) -> Option<String> {
        let registers = self.emulator.machine().cpu.registers();
        let address = registers.pc.wrapping_sub(1);
        (registers.halted && !registers.iff1).then(|| {
            format!("the program hangs: it ran HALT at 0x{address:04X} with interrupts disabled")
        })
    }

    fn has_interrupts_enabled(&self) -> bool {
        self.emulator.machine().cpu.registers().iff1
    }

    fn report_end_of_playback(&mut self) {
        match self.emulator.ending() {
            Some(PlaybackEnd::OutOfStep(_)) if self.in_charge == InCharge::StepAwaitingPlayback => {
            }
            Some(PlaybackEnd::OutOfStep(reason)) => self.reports.warn(anyhow!("{reason}")),
            Some(PlaybackEnd::Finished | PlaybackEnd::TakenOver) => {
                self.reports.emit(Event::PlaybackEnded)
            }
            None => {}
        }
    }

    fn warn_of_hang(&mut self) {
        if self.may_hang {
            let hang = self.hang();
            self.may_hang = hang.is_none() && !self.has_interrupts_enabled();
            if let Some(hang) = hang {
                self.reports.warn(anyhow!(hang));
            }
        }
    }
}

/// Conversions that let tests of the lower layers wrap their own emulator in a session, to run
/// script steps on it.
#[cfg(test)]
impl Session {
    pub fn for_test(emulator: Emulator) -> Self {
        Self::with_emulator(emulator)
    }

    pub fn into_emulator(self) -> Emulator {
        self.emulator
    }
}
