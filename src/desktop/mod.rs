//! The desktop host: a window, a sound device, gamepads, the clipboard and the wall clock. It only moves
//! events in, and pixels and sound out. What they mean is the app's business.

mod gamepad;
mod keys;
mod native;
mod sound;
mod window;

use std::time::Instant;

use anyhow::Result;

use sound::Speaker;
pub use window::Window;

use crate::app::{App, Request, TURN};
use crate::host::{Stdio, console};
use crate::script::{Progress, Runner};
use crate::session::Session;

/// Runs until the window is closed. The app and the script take turns with the session.
pub fn play(
    mut window: Window,
    has_sound: bool,
    session: &mut Session,
    app: &mut App,
    runner: &mut Runner,
    stdio: &mut Stdio,
) -> Result<()> {
    let (clock, mut speaker) = (Instant::now(), has_sound.then(Speaker::start));
    while !console::is_interrupted() {
        let Some(mut events) = window.poll() else { return window.close() };
        app.set_surface(window.surface());
        // Tick for as long as frames are due, but come back to the window after a turn.
        let turn_end = clock.elapsed() + TURN;
        let (tick, is_behind) = loop {
            if runner.advance(session, stdio)? == Progress::Quit {
                return Ok(());
            }
            let tick = app.tick(clock.elapsed(), &std::mem::take(&mut events), session);
            if let Some(speaker) = &mut speaker {
                speaker.play(tick.sound, session);
            }
            let now = clock.elapsed();
            if now < tick.next_at || now >= turn_end || !tick.requests.is_empty() {
                let is_behind = now >= tick.next_at;
                break (tick, is_behind);
            }
        };
        for request in tick.requests {
            let served = match request {
                Request::Quit => return Ok(()),
                Request::FullScreen => window.toggle_full_screen(),
                Request::Resize(size) => window.resize(size),
                Request::Debugger => runner.break_in(session, stdio),
                Request::Clipboard => {
                    let text = arboard::Clipboard::new().and_then(|mut it| it.get_text());
                    app.paste(&text.unwrap_or_default(), session);
                    Ok(())
                }
            };
            served.unwrap_or_else(|error| app.complain(error));
        }
        if tick.is_worth_showing {
            window.set_title(app.title());
            window.show(app, session, is_behind)?;
        }
        std::thread::sleep(tick.next_at.saturating_sub(clock.elapsed()));
    }
    Ok(())
}
