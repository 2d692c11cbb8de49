//! A picture that is shown in place of the machine's own, while play waits for a moment.

use std::time::Duration;

use crate::emulator::GameKind;
use crate::formats::Screen;
use crate::hardware::machine::Picture;
use crate::session::Session;
use crate::trials::screen::{self, ScreenWatcher};

/// The time that a player is given to get ready after a load.
const READY_TIME: Duration = Duration::from_secs(1);
const LOADING_SCREEN_TIME: Duration = Duration::from_secs(3);

pub struct Still {
    picture: Box<Picture>,
    /// The machine's frame and clock. The still is over once the machine has moved.
    moment: (u64, u64),
    until: Duration,
    is_loading_screen: bool,
}

impl Still {
    /// The picture of a save that has just been loaded, which the machine has yet to draw.
    pub fn of_loaded_game(now: Duration, session: &Session) -> Self {
        let picture = Box::new(session.next_picture());
        Self {
            picture,
            moment: moment_of(session),
            until: now + READY_TIME,
            is_loading_screen: false,
        }
    }

    pub fn of_loading_screen(screen: &Screen, now: Duration, session: &Session) -> Self {
        let picture = Box::new(screen.picture());
        Self {
            picture,
            moment: moment_of(session),
            until: now + LOADING_SCREEN_TIME,
            is_loading_screen: true,
        }
    }

    /// The picture, unless the machine has moved on since.
    pub fn picture(&self, session: &Session) -> Option<&Picture> {
        (self.moment == moment_of(session)).then_some(&self.picture)
    }

    pub fn holds_play(&self, now: Duration, session: &Session) -> bool {
        now < self.until && self.picture(session).is_some()
    }

    /// Whether this is a loading screen, which any key skips.
    pub fn is_loading_screen(&self) -> bool {
        self.is_loading_screen
    }
}

fn moment_of(session: &Session) -> (u64, u64) {
    let machine = session.emulator().machine();
    (machine.frame(), machine.clock())
}

/// Catches the loading screen of a tape that loads too quickly for the screen to be seen.
#[derive(Default)]
pub struct LoadingScreenCatcher {
    /// The watcher, from when a tape's machine starts until its first load is over.
    watcher: Option<ScreenWatcher>,
}

impl LoadingScreenCatcher {
    /// Follows a frame that has just run. Once the load is over, returns its screen if it had one.
    pub fn follow_frame(&mut self, is_loading: bool, session: &Session) -> Option<Screen> {
        let emulator = session.emulator();
        if emulator.is_booting() {
            let is_tape = emulator.play().game().is_some_and(|game| game.kind == GameKind::Tape);
            self.watcher = is_tape.then(ScreenWatcher::default);
        }
        self.watcher.as_mut()?.watch(emulator.machine());
        if is_loading || emulator.machine().deck().is_unplayed() {
            return None;
        }
        let watcher = self.watcher.take()?;
        watcher.picture().cloned().or_else(|| screen::stored_on(&*emulator.tape()?))
    }

    /// Gives up on the load, because a save has taken its place.
    pub fn cancel(&mut self) {
        self.watcher = None;
    }
}
