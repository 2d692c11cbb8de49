//! Starts and stops the tape, as a person would who knew what the program was about to do.
//!
//! A real tape rolls on while a program unpacks or draws, and some loaders count on that. But a
//! game that loads each level as it comes needs the tape to wait, and so does a file whose pauses
//! are too short. So when a loader stops listening, we run a copy of the machine ahead. If the copy
//! listens again before the next pilot tone would be lost, the tape rolls on. If not, the tape
//! waits where it was last heard. A pilot tone is the steady note that starts each block. Only the
//! signal and the program decide, so it does not matter how a file divides the signal into blocks.

mod listening;

use std::cell::LazyCell;

pub use listening::{is_listening_to_tape, is_polling};

use listening::LOADER_REACH;

use crate::hardware::machine::{Machine, Outputs};
use crate::hardware::tape::Deck;

/// The number of frames for which the tape plays with no loader reading it, before a copy of the
/// machine is run ahead to see whether a loader will resume.
const FRAMES_BEFORE_LOOKING_AHEAD: u32 = 3;
/// The interval, in frames, between full checks that the code polling the port is a loader. The
/// check is slow, so in between, polling within `LOADER_REACH` bytes of the last known loader
/// counts as that loader.
const TRUSTED_FRAMES: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MotorControl {
    #[default]
    Automatic,
    /// The user has pressed play. The motor runs until the tape stops it.
    Playing,
    /// The user has pressed stop. The motor waits for play, or for the next LOAD.
    Stopped,
}

/// Whether the program is listening to the tape while it plays, as far as we know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ListeningState {
    #[default]
    Present,
    /// No loader has read the tape for this many frames.
    AwayFor(u32),
    /// A look-ahead has shown that a loader will read the tape again within this many frames.
    BackIn(u32),
    /// A look-ahead has shown that no loader will read the tape before the next pilot tone is lost.
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motor {
    pub control: MotorControl,
    listener: ListeningState,
    /// The state of the deck when a loader last listened to it.
    heard: Deck,
    /// The PC at which a loader was last detected, or `None` if the latest check found no loader.
    loader_address: Option<u16>,
    /// The first frame in which a program may again be examined for glances at a stopped tape.
    next_glance_check: u64,
}

impl Motor {
    /// Marks the tape as heard up to its present position. Call it when something else has moved
    /// the tape.
    pub fn follow(&mut self, deck: &Deck) {
        self.heard = deck.clone();
        self.listener = ListeningState::Present;
    }

    /// Whether the tape is playing, and a loader is reading it or may soon resume reading it.
    pub fn is_heard(&self, deck: &Deck) -> bool {
        deck.is_playing() && self.listener != ListeningState::Gone
    }

    /// Winds the tape back over any sound that was missed, because the ROM's loader needs most of a
    /// pilot tone. Call it when that loader is entered.
    pub fn make_ready_for_rom(&mut self, deck: &mut Deck) {
        if self.control == MotorControl::Automatic
            && matches!(self.listener, ListeningState::BackIn(_))
        {
            if deck.is_playing() && !deck.is_quiet() {
                deck.clone_from(&self.heard);
            }
            self.follow(deck);
        }
    }

    pub fn end_frame(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let deck = machine.deck();
        if self.control == MotorControl::Playing && !deck.is_playing() {
            self.control = MotorControl::Automatic;
        }
        if deck.is_at_end() || self.control == MotorControl::Stopped {
            return;
        }
        if self.finds_loader(machine) {
            machine.deck_mut(outputs).set_motor(true);
            return self.follow(machine.deck());
        }
        match self.listener {
            _ if !deck.is_playing() => {
                self.follow(deck);
                self.start_for_next_glance(machine, outputs);
            }
            ListeningState::Present => {
                // Count the tape as heard up to here, since the loader may have run for the first
                // part of this frame.
                self.follow(deck);
                self.listener = ListeningState::AwayFor(1);
            }
            ListeningState::AwayFor(frames @ ..FRAMES_BEFORE_LOOKING_AHEAD) => {
                self.listener = ListeningState::AwayFor(frames + 1)
            }
            ListeningState::AwayFor(_) => self.roll_on_or_wait(machine, outputs),
            // The loader is due back now. Count the tape as heard even though no loader was
            // detected, because one that is skipping unwanted data reads the port too briefly to
            // detect.
            ListeningState::BackIn(..=1) => self.follow(deck),
            ListeningState::BackIn(frames) => self.listener = ListeningState::BackIn(frames - 1),
            ListeningState::Gone => {}
        }
    }

    fn finds_loader(&mut self, machine: &Machine) -> bool {
        let address = machine.cpu.pc();
        let is_trusted = machine.deck().is_playing()
            && !machine.frame().is_multiple_of(TRUSTED_FRAMES)
            && self.loader_address.is_some_and(|loader| loader.abs_diff(address) <= LOADER_REACH);
        if !(is_trusted && is_polling(machine)) {
            self.loader_address = listening::is_listening_to_tape(machine).then_some(address);
        }
        self.loader_address.is_some()
    }

    /// Starts a stopped tape if the program has just glanced at it, and is going to glance again.
    fn start_for_next_glance(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let is_due =
            listening::may_have_glanced(machine) && machine.frame() >= self.next_glance_check;
        if !is_due || machine.deck().is_spent() {
            return;
        }
        self.next_glance_check = machine.frame() + u64::from(listening::GLANCE_PERIOD);
        if let Some(frames) = listening::frames_until_next_glance(machine) {
            machine.deck_mut(outputs).set_motor(true);
            self.listener = ListeningState::BackIn(frames);
        }
    }

    /// Decides whether the tape keeps playing, now that no loader is reading it. If none will
    /// resume in time, and the motor is automatic, the tape stops where it was last heard.
    fn roll_on_or_wait(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let back_in = if self.heard.is_spent() {
            None
        } else {
            let in_frames = |slack: u64| {
                let frames = (slack / u64::from(machine.model().frame_length())) as u32;
                frames.saturating_sub(FRAMES_BEFORE_LOOKING_AHEAD)
            };
            let least = in_frames(self.heard.least_slack());
            let limit = LazyCell::new(|| in_frames(self.heard.slack()));
            listening::frames_until_listening(machine, |frame| frame > least && frame > *limit)
        };
        self.listener = back_in.map_or(ListeningState::Gone, ListeningState::BackIn);
        if back_in.is_none() && self.control == MotorControl::Automatic {
            let deck = machine.deck_mut(outputs);
            deck.clone_from(&self.heard);
            deck.set_motor(false);
        }
    }
}

#[cfg(test)]
mod tests;
