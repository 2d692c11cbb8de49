//! Moves the machine through time for the app: a frame forwards when one is due, or backwards while
//! the rewind key is held.

use std::time::Duration;

use super::pacing::Frame;
use super::still::Still;
use super::{App, Lead, Loading, Playing, TURN, Tick, scrubber};
use crate::emulator::Command;
use crate::session::{InCharge, Session};
use crate::ui::Action;

/// The number of frames that are rewound in each `TURN` while the rewind key is held.
const REWIND_STEP: u64 = 3;

impl App {
    pub(super) fn rewind_when_due(&mut self, now: Duration, session: &mut Session) {
        self.actions.pacer.restart();
        if now >= self.next_rewind_at {
            self.next_rewind_at = now + TURN;
            let frames = session.rewind(REWIND_STEP);
            self.frames_rewound += frames;
            // Release any keys that were down in the rewound state, since the user is no longer
            // holding them.
            session.apply(Command::LetGo);
            self.actions.follow_game(session);
            self.notices.drop_news();
            self.notices.clear();
            let news = if frames > 0 {
                format!("{} back", scrubber::duration(self.frames_rewound))
            } else {
                "The rewind history goes no further back".to_owned()
            };
            self.notices.announce(news);
        }
    }

    pub(super) fn run_when_due(&mut self, now: Duration, tick: &mut Tick, session: &mut Session) {
        let hurry = self.controls.held() == Some(&Action::FastForward);
        if let Some(frame) = self.actions.pacer.take_frame(now, hurry, session) {
            let may_lead = self.actions.pacer.is_keeping_true_time(now, hurry);
            let wanted = may_lead.then_some(self.actions.settings().run_ahead);
            self.give_next_frame(wanted, session);
            if !session.emulator().is_between_frames() {
                // The debugger stopped the machine part of the way through the frame, so drop the
                // frame's deadline.
                self.actions.pacer.restart();
            } else if let Frame::Audible(frames_per_second) = frame {
                let loudness = self.actions.settings().loudness();
                tick.sound = Some(Playing { frames_per_second, loudness });
            }
        }
        tick.is_worth_showing = session.is_running_trials() || !session.emulator().is_starting();
        tick.next_at = tick.next_at.min(self.actions.pacer.next_frame_at());
    }

    /// Moves the player on by one frame, which is ahead of the real machine by the `wanted` lead if
    /// that can be had.
    pub(super) fn give_next_frame(&mut self, wanted: Option<Lead>, session: &mut Session) {
        self.frames_rewound = 0;
        let is_blended = self.actions.settings().blend;
        let previous = is_blended.then(|| Box::new(self.picture(session).clone()));
        let turn = self.run_ahead.start_turn(wanted, session);
        for _ in 0..turn.real_frames {
            self.run_frame(session);
            if !session.emulator().is_between_frames() {
                break;
            }
            self.run_ahead.follow_real_frame(session.emulator());
        }
        self.run_ahead.finish_turn(turn, session);
        self.previous = previous.map(|picture| (picture, session.emulator().machine().frame()));
    }

    /// Runs one frame of the real machine. A failure to write a capture is reported as a warning, so
    /// that play can continue.
    fn run_frame(&mut self, session: &mut Session) {
        let ran = session.run_frame();
        session.reports().tolerate(ran);
        let now = session.emulator().machine().frame();
        let is_players = session.in_charge() == InCharge::Player;
        match session.music().map(|playlist| playlist.next_if_ended(now)) {
            Some(Some(track)) if is_players => {
                let started = session.play_track(track);
                session.reports().tolerate(started);
            }
            Some(_) => {}
            None => self.actions.follow_keys(self.controls.take_missing_control(), session),
        }
        if self.actions.settings().loading == Loading::HoldingScreen
            && let Some(screen) =
                self.loading_screen.follow_frame(self.actions.pacer.is_hurrying(session), session)
        {
            self.still = Some(Still::of_loading_screen(&screen, self.now, session));
        }
        self.actions.follow_load(session);
        if self.actions.settings().autofire {
            self.controls.autofire(session);
        }
    }
}
