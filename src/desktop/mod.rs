//! The window, the sound device and the wall clock.

mod keymap;
mod pacing;
mod sound;
mod window;
#[cfg(target_os = "linux")]
mod x11;

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;

use keymap::Keymap;
use pacing::Pacer;
use sound::Sound;
pub use window::Window;

use crate::console;
use crate::emulator::Forecast;
use crate::script::Session;
use crate::ui::Hint;

/// However fast or slowly the machine runs, the window gets a turn this often.
const TURN: Duration = Duration::from_millis(20);
/// Frames that each turn goes back while the key is held.
const REWIND_STEP: u64 = 3;
/// Outside these speeds the sound would be no use.
const AUDIBLE_SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=4.0;

pub struct Settings {
    /// A multiple of the true speed; nothing means as fast as possible.
    pub speed: Option<f64>,
    pub sound: bool,
}

/// Runs until the window is closed.
pub fn play(
    session: &mut Session<impl Write>,
    mut window: Window,
    settings: &Settings,
) -> Result<()> {
    let frames_per_second =
        session.emulator.machine().model().frames_per_second() * settings.speed.unwrap_or(1.0);
    let is_audible =
        settings.sound && settings.speed.is_some_and(|speed| AUDIBLE_SPEEDS.contains(&speed));
    let mut sound = is_audible.then(Sound::start);
    let mut pacer = Pacer::new(frames_per_second, Instant::now());
    let (mut keymap, mut forecast) = (Keymap::default(), Forecast::default());

    while !console::is_interrupted() {
        let Some(events) = window.poll() else { break };
        keymap.is_joystick_read = session.emulator.is_reading_joystick();
        for command in keymap.translate(&events) {
            session.emulator.apply(command);
        }

        let turn_start = Instant::now();
        if keymap.wants_rewind() {
            session.rewind_by_hand(REWIND_STEP);
            let hint = Hint::for_emulator(&session.emulator).with_news(session.news());
            window.show(session.emulator.picture(), hint, false)?;
            std::thread::sleep(TURN.saturating_sub(turn_start.elapsed()));
            pacer.restart(Instant::now());
            continue;
        }
        let mut is_behind = true;
        while turn_start.elapsed() < TURN {
            let at_top_speed =
                settings.speed.is_none() || session.emulator.wants_top_speed(&mut forecast);
            if at_top_speed {
                pacer.restart(Instant::now());
            } else if !pacer.take_frame(Instant::now()) {
                is_behind = false;
                break;
            }
            session.advance_script(Duration::ZERO)?;
            session.run_frame()?;
            if let Some(sound) = sound.as_mut().filter(|_| !at_top_speed) {
                sound.play(&session.emulator, frames_per_second);
            }
        }

        if !session.emulator.is_starting() {
            let hint = Hint::for_emulator(&session.emulator).with_news(session.news());
            window.show(session.emulator.picture(), hint, is_behind)?;
        }
        std::thread::sleep(pacer.time_to_next_frame(Instant::now()).min(TURN));
    }
    Ok(())
}
