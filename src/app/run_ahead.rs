//! Hides a game's own delay, by showing and playing a frame that the real machine has yet to reach.
//!
//! If a key makes no difference to the next three frames, the third of them can be shown now. After
//! each frame of the real machine, a copy runs that far with the keys as they are, and its last frame
//! is the one that the player gets. The real machine is never changed.
//!
//! The player always gets consecutive frames, even when the lead changes, so the picture never jumps
//! and the sound never clicks. To gain a frame of lead, the real machine sits out one turn. To lose
//! some, it runs extra frames that have been shown already.

use std::collections::VecDeque;
use std::time::Duration;

use super::allowance::Allowance;
use crate::emulator::Emulator;
use crate::session::{InCharge, Session};
use crate::trials::delay::{DelayMeter, FrameOutput};

/// The most frames that the user can ask to run ahead by.
const LONGEST_LEAD: u8 = 8;
const SHARE_OF_CORE: f64 = 0.005;
/// The seconds of measuring that can be saved up.
const FULL_ALLOWANCE: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// As many frames as the game's delay has been measured to be.
    Measured,
    Frames(u8),
}

impl Lead {
    pub const VALID: &str = "\"auto\", or a number of frames from 0 to 8";

    pub fn named(name: &str) -> Option<Self> {
        match name.parse() {
            Ok(frames @ ..=LONGEST_LEAD) => Some(Self::Frames(frames)),
            _ if name.eq_ignore_ascii_case("off") => Some(Self::Frames(0)),
            _ => name.eq_ignore_ascii_case("auto").then_some(Self::Measured),
        }
    }
}

/// What identifies a state of the real machine that came from play: its count of resets and loads, and
/// its clock.
type Moment = (u64, u64);

/// What has to be done to give the player one more frame.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The frames that the real machine must run.
    pub real_frames: usize,
    /// The frames by which the player's frame is then ahead of the real machine.
    lead: usize,
}

pub struct RunAhead {
    meter: DelayMeter,
    allowance: Allowance,
    /// The frames that the player has had and that the real machine has yet to run, oldest first.
    given: VecDeque<FrameOutput>,
    /// Where the real machine was when it was last followed. If it is anywhere else, it has been
    /// rewound, reset or stepped, and all that is known is out of date.
    moment: Moment,
}

impl Default for RunAhead {
    fn default() -> Self {
        Self {
            meter: DelayMeter::default(),
            allowance: Allowance::new(FULL_ALLOWANCE, SHARE_OF_CORE),
            given: VecDeque::new(),
            moment: Moment::default(),
        }
    }
}

impl RunAhead {
    /// The frame that the player is to have, or `None` if that is the real machine's own.
    pub fn output(&self, session: &Session) -> Option<&FrameOutput> {
        let is_current = self.moment == moment_of(session.emulator())
            && session.in_charge() != InCharge::Debugger;
        self.given.back().filter(|_| is_current)
    }

    /// Starts the player's next frame. `wanted` is `None` if the speed or the host rules a lead out.
    pub fn start_turn(&mut self, wanted: Option<Lead>, session: &Session) -> Turn {
        let has_jumped = self.moment != moment_of(session.emulator());
        let wanted = wanted.filter(|_| is_being_played(session));
        if has_jumped || is_driven_from_outside(session) {
            self.given.clear();
        }
        if has_jumped || wanted != Some(Lead::Measured) {
            self.meter = DelayMeter::default();
        }
        let lead = match wanted {
            Some(Lead::Measured) => {
                self.allowance.earn_frame();
                if self.allowance.seconds() > 0.0 {
                    self.meter.start_if_due(session.emulator());
                }
                self.meter.delay()
            }
            Some(Lead::Frames(frames)) => frames.into(),
            None => 0,
        };
        let next_lead = self.given.len() + 1;
        let lead = lead.min(next_lead);
        Turn { real_frames: next_lead - lead, lead }
    }

    /// Checks the frame that the real machine has just run against what the player was given for it.
    pub fn follow_real_frame(&mut self, emulator: &Emulator) {
        if let Some(given) = self.given.pop_front()
            && !given.is_like_last_frame_of(emulator)
        {
            self.meter.note_shorter_delay(0, emulator);
        }
        self.meter.watch(emulator);
    }

    /// Runs a copy of the machine ahead, to make the frame that the player is to have.
    pub fn finish_turn(&mut self, Turn { real_frames, lead }: Turn, session: &Session) {
        let emulator = session.emulator();
        self.moment = moment_of(emulator);
        if lead == 0 || !emulator.is_between_frames() {
            return self.given.clear();
        }
        let mut copy = emulator.fork();
        for frame in 0..lead {
            copy.run_frame();
            match self.given.get_mut(frame) {
                Some(given) if given.is_like_last_frame_of(&copy) => {}
                Some(given) => {
                    *given = FrameOutput::of(&copy);
                    self.meter.note_shorter_delay(real_frames + frame, emulator);
                }
                None => self.given.push_back(FrameOutput::of(&copy)),
            }
        }
    }

    /// Measures until `clock` reaches `deadline`, or there is no more to do.
    pub fn work(&mut self, deadline: Duration, clock: &dyn Fn() -> Duration) {
        if self.meter.is_working() {
            self.allowance.spend(deadline, clock, || {
                self.meter.step();
                self.meter.is_working()
            });
        }
    }
}

fn moment_of(emulator: &Emulator) -> Moment {
    (emulator.play().starts(), emulator.machine().clock())
}

/// Whether a script or the debugger is counting the real machine's frames, so that each turn must run one.
fn is_driven_from_outside(session: &Session) -> bool {
    session.in_charge() != InCharge::Player || session.debugger().goal().is_some()
}

/// Whether a person is playing a program, and nothing else could stop it or change its course.
fn is_being_played(session: &Session) -> bool {
    let emulator = session.emulator();
    !is_driven_from_outside(session)
        && !session.is_running_trials()
        && session.music().is_none()
        && emulator.is_between_frames()
        && emulator.is_running_program()
        && emulator.playback().is_none()
        && !emulator.is_keeping_user_waiting()
        && !emulator.machine().deck().is_playing()
}
