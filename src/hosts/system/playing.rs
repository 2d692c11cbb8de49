//! The main loop for interactive play in a window or a terminal, paced by the wall clock.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Stdio, console};
use crate::app::{App, HostEvent, Playing, Request, TURN};
use crate::script::{Progress, Runner};
use crate::session::Session;

/// A front end: a window or a terminal. It only supplies input events and shows the picture.
pub trait Front {
    /// Returns the input events since the last call, or `None` once the user has closed the window
    /// or the terminal.
    fn poll(&mut self, app: &mut App, session: &mut Session) -> Result<Option<Vec<HostEvent>>>;
    /// Carries out the app's request to paste from the clipboard, to resize, or to toggle full screen.
    fn serve(&mut self, request: Request, app: &mut App, session: &mut Session) -> Result<()>;
    /// Shows the picture, unless the last one was shown too recently. `is_behind` is true if
    /// emulation has fallen behind real time.
    fn show(&mut self, app: &App, session: &Session, is_behind: bool) -> Result<()>;

    fn wait(&mut self, time: Duration) {
        std::thread::sleep(time);
    }

    fn close(self: Box<Self>) {}
}

/// The client that takes turns with the app to control the session: a script, or an editor's
/// debugger.
pub trait Driver {
    /// Runs the script steps or debugger requests that are ready, and returns what the driver needs
    /// next, such as a frame.
    fn advance(&mut self, session: &mut Session) -> Result<Progress>;
    /// Stops the machine, because the player has asked for the debugger.
    fn break_in(&mut self, session: &mut Session) -> Result<()>;

    fn wait(&mut self, time: Duration, front: &mut dyn Front) {
        front.wait(time);
    }
}

impl Driver for (&mut Runner, &mut Stdio) {
    fn advance(&mut self, session: &mut Session) -> Result<Progress> {
        self.0.advance(session, self.1)
    }

    fn break_in(&mut self, session: &mut Session) -> Result<()> {
        self.0.break_in(session, self.1)
    }
}

/// A callback that plays the sound of the frame that has just run. It is given `None` if that frame
/// is not to be heard.
pub type Speak<'a> = &'a mut dyn FnMut(Option<Playing>, &App, &mut Session);

/// Runs the main loop until the user quits. The app and the driver take turns to control the session.
pub fn play(
    front: &mut dyn Front,
    speak: Speak,
    session: &mut Session,
    app: &mut App,
    driver: &mut dyn Driver,
) -> Result<()> {
    let clock = Instant::now();
    while !console::is_interrupted() {
        let Some(mut events) = front.poll(app, session)? else { break };
        // Run frames while they are due, but for no longer than `TURN`, so that input and drawing
        // are not starved.
        let turn_end = clock.elapsed() + TURN;
        let (tick, is_behind) = loop {
            if driver.advance(session)? == Progress::Quit {
                return Ok(());
            }
            let tick = app.tick(clock.elapsed(), &std::mem::take(&mut events), session);
            speak(tick.sound, app, session);
            let now = clock.elapsed();
            if now < tick.next_at || now >= turn_end || !tick.requests.is_empty() {
                let is_behind = now >= tick.next_at;
                break (tick, is_behind);
            }
        };
        for request in tick.requests {
            let served = match request {
                Request::Quit => return Ok(()),
                Request::Debugger => driver.break_in(session),
                other => front.serve(other, app, session),
            };
            served.unwrap_or_else(|error| app.complain(error));
        }
        if tick.is_worth_showing {
            front.show(app, session, is_behind)?;
        }
        app.use_spare_time(tick.next_at, || clock.elapsed(), session);
        driver.wait(tick.next_at.saturating_sub(clock.elapsed()), front);
    }
    Ok(())
}
