//! The window, the sound device, the clipboard and the wall clock.

mod controls;
#[cfg(feature = "gamepad")]
mod gamepad;
mod keymap;
mod pacing;
mod sound;
mod window;
#[cfg(target_os = "linux")]
mod window_manager;
#[cfg(target_os = "linux")]
mod x11;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;

use controls::Controls;
use pacing::Pacer;
use sound::Sound;
pub use window::Window;

use crate::app::{App, Request};
use crate::console;
use crate::emulator::Forecast;
use crate::script::{Progress, Session};
use crate::ui::Action;

/// However fast or slowly the machine runs, the window gets a turn this often.
const TURN: Duration = Duration::from_millis(20);
/// Frames that each turn goes back while the key is held.
const REWIND_STEP: u64 = 3;
/// A multiple of the true speed that a person can still follow.
const FAST_FORWARD: f64 = 10.0;
/// Outside these speeds the sound would be no use.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=4.0;

struct Clock {
    pacer: Pacer,
    sound: Option<Sound>,
    forecast: Forecast,
}

/// Runs until the window is closed.
pub fn play(
    session: &mut Session<impl Write>,
    app: &mut App,
    mut window: Window,
    has_sound: bool,
) -> Result<()> {
    let pacer = Pacer::new(session.emulator.machine().model().frames_per_second(), Instant::now());
    let mut clock =
        Clock { pacer, sound: has_sound.then(Sound::start), forecast: Forecast::default() };
    let (mut controls, opened_at) = (Controls::default(), Instant::now());

    while !console::is_interrupted() {
        let turn_start = Instant::now();
        let Some(events) = window.poll() else { return window.close() };
        for request in controls.take(&events, window.size(), app, session) {
            match request {
                Request::Quit => return Ok(()),
                Request::FullScreen => window
                    .toggle_full_screen()
                    .unwrap_or_else(|error| app.complain(&error.to_string())),
                Request::Clipboard => {
                    let text =
                        arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
                    app.paste(&text.unwrap_or_default(), session);
                }
            }
        }

        app.keep_work(opened_at.elapsed(), session);
        let progress = session.advance_script(Duration::ZERO)?;
        if progress == Progress::Quit {
            break;
        }
        let (mut is_behind, mut is_still) = (false, true);
        match controls.held() {
            Some(Action::Rewind) => {
                let has_moved = session.rewind_by_hand(REWIND_STEP);
                app.announce(if has_moved {
                    "Going back..."
                } else {
                    "This is as far back as it goes"
                });
            }
            _ if app.take_owed_frame() => session.run_frame()?,
            _ if app.is_stopped() || progress == Progress::AtPrompt => {}
            held => {
                if held.is_some() {
                    app.announce("Fast-forward");
                }
                let speed = app
                    .speed
                    .map(|speed| if held.is_some() { speed.max(FAST_FORWARD) } else { speed });
                (is_behind, is_still) = (clock.run(session, speed, app.loudness())?, false);
            }
        }
        if is_still || !session.emulator.is_starting() || session.choosing_progress().is_some() {
            window.set_title(app.title());
            let (scene, unfinished) = (app.scene(session), session.emulator.unfinished_picture());
            let picture = unfinished.as_deref().unwrap_or(session.emulator.picture());
            window.show(picture, scene, is_behind)?;
        }
        if is_still {
            std::thread::sleep(TURN.saturating_sub(turn_start.elapsed()));
            clock.pacer.restart(Instant::now());
        }
        std::thread::sleep(clock.pacer.time_to_next_frame(Instant::now()).min(TURN));
    }
    Ok(())
}

impl Clock {
    /// Runs the frames that are due, for up to a turn. Returns whether more still are.
    fn run(
        &mut self,
        session: &mut Session<impl Write>,
        speed: Option<f64>,
        loudness: f32,
    ) -> Result<bool> {
        let frames_per_second =
            session.emulator.machine().model().frames_per_second() * speed.unwrap_or(1.0);
        let is_audible = speed.is_some_and(|speed| AUDIBLE_SPEEDS.contains(&speed));
        self.pacer.set_rate(frames_per_second);
        let start = Instant::now();
        while start.elapsed() < TURN {
            let at_top_speed = speed.is_none() || session.wants_top_speed(&mut self.forecast);
            if at_top_speed {
                self.pacer.restart(Instant::now());
            } else if !self.pacer.take_frame(Instant::now()) {
                return Ok(false);
            }
            if let Progress::AtPrompt | Progress::Quit = session.advance_script(Duration::ZERO)? {
                return Ok(false);
            }
            session.run_frame()?;
            if !session.emulator.is_between_frames() {
                // The debugger has stopped it, and the frame's time is not used up.
                self.pacer.restart(Instant::now());
            } else if let Some(sound) = self.sound.as_mut().filter(|_| is_audible && !at_top_speed)
            {
                sound.play(session.emulator.sound(), frames_per_second, session.stereo, loudness);
            }
        }
        Ok(true)
    }
}
