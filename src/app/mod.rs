//! All that a player sees and does, with no window: keys, menus, files, speed and notices.
//!
//! A host calls [`App::tick`] with the time and the user's events, plays the sound that it returns,
//! draws what [`App::draw`] gives it, and calls again when it is told to. The app never blocks, and reaches
//! files only through the host's `Storage`.

mod actions;
mod allowance;
mod browser;
mod calendar;
mod cheats;
mod controls;
mod defining;
mod display;
mod double_click;
mod events;
mod game;
mod gamepads;
pub mod joystick;
mod key_finder;
mod key_offer;
mod keymap;
mod library;
mod lone_shift;
mod machines;
mod menu_stack;
mod menus;
mod notices;
mod outputs;
mod pacing;
mod paste;
mod pc_keys;
mod picture_limit;
mod pictures;
mod players;
mod pointer;
mod preferences;
mod recovery;
mod reporting;
mod run_ahead;
mod running;
mod saves;
mod screen_keyboard;
mod scrubber;
mod settings;
mod setup;
mod still;
#[cfg(test)]
mod tests;
mod touch;
#[cfg(any(test, feature = "web"))]
mod widgets;

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};

use actions::Actions;
pub use calendar::Calendar;
use controls::{Controls, Focus, Intent};
pub use display::{Request, Surface};
use double_click::DoubleClickGuard;
pub use events::{HostEvent, PadButton};
pub use gamepads::{Gamepads, PadChange};
pub use machines::MachineFlags;
use notices::Notices;
pub use picture_limit::is_picture_due;
use pointer::Pointer;
pub use run_ahead::Lead;
use run_ahead::RunAhead;
use screen_keyboard::ScreenKeyboard;
pub use settings::{Loading, SettingsFile};
pub use setup::Setup;
use still::{LoadingScreenCatcher, Still};

use crate::hardware::machine::Picture;
use crate::session::{InCharge, Session};
use crate::ui::{Action, Frames, HostKey, Input, Mark, Menu, Panel, Scene};

/// The longest time between two ticks, however slowly the machine runs.
pub const TURN: Duration = Duration::from_millis(20);
/// Work in spare time stops this long before the next tick, since its last step may overrun.
const SAFETY_MARGIN: Duration = Duration::from_millis(6);

/// What the host has to do after a tick.
#[derive(Debug, PartialEq)]
pub struct Tick {
    pub requests: Vec<Request>,
    /// How to play `App::sound`, or `None` if there is no sound to play.
    pub sound: Option<Playing>,
    /// Whether the host should draw the picture. False while it would only flicker, as when the
    /// machine boots at top speed.
    pub is_worth_showing: bool,
    /// The time at which the host is to call `tick` again, which may be immediately.
    pub next_at: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    pub frames_per_second: f64,
    /// The volume, as a factor from 0 to 1.
    pub loudness: f32,
}

pub struct App {
    controls: Controls,
    pointer: Pointer,
    double_clicks: DoubleClickGuard,
    actions: Actions,
    notices: Notices,
    /// The time of the latest tick.
    now: Duration,
    next_rewind_at: Duration,
    /// The frames that the rewind key has gone back since a frame last ran.
    frames_rewound: u64,
    run_ahead: RunAhead,
    /// While frame blending is on, the previous picture, and the real machine's frame number at which
    /// it is to be blended with the newest picture.
    previous: Option<(Box<Picture>, u64)>,
    /// The joystick hint that was last shown as a message. Such messages are shown only while the
    /// hint is hidden.
    announced_joystick: Option<String>,
    still: Option<Still>,
    loading_screen: LoadingScreenCatcher,
}

impl App {
    /// Starts the app on a session, which may have opened a game already.
    pub fn start(setup: Setup, session: &mut Session) -> Self {
        let mut app = Self {
            controls: Controls::new(setup.abilities.keys),
            pointer: Pointer::default(),
            double_clicks: DoubleClickGuard::default(),
            actions: Actions::start(setup, session),
            notices: Notices::default(),
            now: Duration::ZERO,
            next_rewind_at: Duration::ZERO,
            frames_rewound: 0,
            run_ahead: RunAhead::default(),
            previous: None,
            announced_joystick: None,
            still: None,
            loading_screen: LoadingScreenCatcher::default(),
        };
        app.follow_game(session);
        app
    }

    pub fn surface(&self) -> Surface {
        self.actions.display.surface()
    }

    /// Sets the surface that the host draws on. The position of a click is relative to this
    /// surface.
    pub fn set_surface(&mut self, surface: Surface) {
        self.actions.display.set_surface(surface);
    }

    /// Acts on the user's events, and runs a frame if one is due. `now` is the time since the app
    /// started.
    pub fn tick(&mut self, now: Duration, events: &[HostEvent], session: &mut Session) -> Tick {
        self.now = now;
        self.notices.advance_to(now);
        self.handle(events, session);
        if let Some(input) = self.controls.repeat(now) {
            self.follow_intent(Intent::Input(input), session);
        }
        if let Some(action) = self.actions.follow_background_work() {
            self.perform(action, session);
        }
        let outcome = self.actions.follow_work_on_past(session);
        self.show_outcome(outcome);
        let requests = self.actions.display.take_requests();
        let mut tick = Tick { requests, sound: None, is_worth_showing: true, next_at: now + TURN };
        if !tick.requests.is_empty() {
            tick.next_at = now;
        } else if self.controls.held() == Some(&Action::Rewind) {
            self.rewind_when_due(now, session);
            tick.next_at = self.next_rewind_at;
        } else if self.actions.pacer.take_owed_frame() {
            self.give_next_frame(None, session);
        } else if self.is_standing_still(session) {
            self.actions.pacer.restart();
        } else {
            self.run_when_due(now, &mut tick, session);
        }
        self.save_and_report(now, session);
        tick
    }

    /// Spends some of the time before the next tick on finding the game's keys and its delay, or on
    /// work that has no thread of its own. A host calls this after it has shown the picture, with the
    /// time of that tick and the clock that `tick` is given.
    pub fn use_spare_time(
        &mut self,
        next_at: Duration,
        clock: impl Fn() -> Duration,
        session: &mut Session,
    ) {
        let deadline = next_at.saturating_sub(SAFETY_MARGIN);
        while self.actions.step_work_on_past() {
            if clock() >= deadline {
                return;
            }
        }
        if self.has_menu() {
            while self.actions.step_background_work() && clock() < deadline {}
        } else if !self.is_standing_still(session) {
            self.actions.find_keys(deadline, &clock, session);
            self.run_ahead.work(deadline, &clock);
        }
    }

    /// Acts on the user's events, with no time passing.
    pub fn handle(&mut self, events: &[HostEvent], session: &mut Session) {
        controls::groups(events).for_each(|group| self.handle_group(group, session));
    }

    /// Calls `draw` with the pictures to show, and the scene of menus, messages and hint that goes
    /// with them.
    pub fn draw<T>(&self, session: &Session, draw: impl FnOnce(Frames, Scene) -> T) -> T {
        let emulator = session.emulator();
        let music = session.music().map(|playlist| playlist.picture(emulator));
        if let Some(picture) = music.as_ref().or_else(|| self.still.as_ref()?.picture(session)) {
            return draw(picture.into(), self.scene(session));
        }
        let unfinished = emulator.unfinished_picture();
        let previous = self.previous.as_ref().filter(|(_, frame)| {
            *frame == emulator.machine().frame()
                && self.actions.settings().blend
                && unfinished.is_none()
        });
        let frames = Frames {
            newest: unfinished.as_deref().unwrap_or(self.picture(session)),
            previous: previous.map(|(picture, _)| &**picture),
        };
        draw(frames, self.scene(session))
    }

    /// The sound of the player's latest frame.
    #[cfg(any(test, feature = "desktop", feature = "web"))]
    pub fn sound<'a>(&'a self, session: &'a Session) -> &'a crate::hardware::audio::Sound {
        self.run_ahead.output(session).map_or(session.emulator().sound(), |ahead| &ahead.sound)
    }

    /// The picture of the player's latest frame.
    fn picture<'a>(&'a self, session: &'a Session) -> &'a Picture {
        self.run_ahead.output(session).map_or(session.emulator().picture(), |ahead| &ahead.picture)
    }

    pub fn has_menu(&self) -> bool {
        !self.actions.menus.is_empty()
    }

    /// The menu that is on top.
    pub fn menu(&self) -> Option<&Menu> {
        self.actions.menus.top()
    }

    pub fn title(&self) -> String {
        self.actions.game.title()
    }

    /// Pastes `text` into the open menu, or else into the machine. The host calls this in answer to
    /// `Request::Clipboard`, or when it receives pasted text itself.
    pub fn paste(&mut self, text: &str, session: &mut Session) {
        if self.has_menu() {
            let characters = text.trim().chars().take(Panel::LONGEST_TEXT);
            characters
                .for_each(|it| self.follow_intent(Intent::Input(Input::Character(it)), session));
        } else {
            self.show_outcome(paste::paste(text, session).map(Some));
        }
    }

    /// Opens a file, as if the user had picked it in the file browser.
    pub fn open(&mut self, path: &Path, session: &mut Session) {
        self.perform(Action::Open(path.to_owned()), session);
    }

    /// Performs an action, as choosing its menu row would. Returns whether the action succeeded. If
    /// it failed, a message says why.
    pub fn perform(&mut self, action: Action, session: &mut Session) -> bool {
        self.notices.clear();
        let outcome = self.actions.perform(action, session);
        let has_worked = outcome.is_ok();
        if self.actions.take_has_loaded() {
            self.still = Some(Still::of_loaded_game(self.now, session));
            self.loading_screen.cancel();
        }
        self.show_outcome(outcome);
        has_worked
    }

    /// Shows an error from the host to the user, as a message over the picture.
    pub fn complain(&mut self, error: Error) {
        self.notices.complain(error);
    }

    /// Writes whatever is still unsaved. The host must call this at the end of every run, however
    /// the run has ended.
    pub fn finish(&mut self, session: &mut Session) -> Result<()> {
        let play_kept = self.actions.finish_play(session);
        self.follow_events(session);
        let typing_kept = self.actions.finish_typed_work(session);
        play_kept.and(typing_kept)
    }

    /// Everything that is shown with the Spectrum's picture: the hint, marks, messages and any
    /// menu.
    pub fn scene(&self, session: &Session) -> Scene {
        let is_hurried = self.controls.held() == Some(&Action::FastForward);
        let mut scene = self.actions.scene(self.notices.message(session), is_hurried, session);
        let is_counting_down =
            |still: &Still| still.holds_play(self.now, session) && !still.is_loading_screen();
        if self.still.as_ref().is_some_and(is_counting_down) && !self.actions.is_stopped(session) {
            scene.marks.push(Mark::Ready);
        }
        scene
    }

    fn is_standing_still(&self, session: &Session) -> bool {
        self.actions.is_stopped(session)
            || session.in_charge() == InCharge::Debugger
            || self.still.as_ref().is_some_and(|still| still.holds_play(self.now, session))
    }

    /// Notes whether the user is at the window. Any press shows that they are, and skips a loading screen.
    fn follow_presence(&mut self, event: HostEvent) {
        use HostEvent::{Down, Gamepad, MouseButton, Present, Touch};
        match event {
            Present(is_present) => self.actions.pacer.set_user_away(!is_present),
            Down(_) | Gamepad(.., true) | Touch(_, true) | MouseButton(_, true) => {
                self.actions.pacer.set_user_away(false);
                self.still.take_if(|still| still.is_loading_screen());
            }
            _ => {}
        }
    }

    fn handle_group(&mut self, group: &[HostEvent], session: &mut Session) {
        self.follow_presence(group[0]);
        let focus = self.actions.focus();
        if focus == Focus::Spectrum
            && let Some(track) = track_asked_for(group[0], session)
        {
            self.perform(Action::Track(track), session);
            return;
        }
        if let (Focus::Spectrum, HostEvent::Gamepad(0, button, is_down)) = (focus, group[0])
            && self.actions.offer_keys((button, is_down), session)
        {
            return;
        }
        let joysticks = self.actions.joystick_setup(session);
        if matches!(focus, Focus::Spectrum | Focus::ScreenKeyboard) {
            self.pointer.follow(group[0], || self.actions.layout(), session);
        }
        if let Some(intent) = self.controls.route(group, focus, joysticks, session) {
            self.follow_intent(intent, session);
        }
    }

    fn follow_intent(&mut self, intent: Intent, session: &mut Session) {
        match intent {
            Intent::Action(action) => _ = self.perform(action, session),
            Intent::Input(Input::Click(x, y)) => self.click([x, y], session),
            Intent::Input(input) => self.handle_input(input, session),
            Intent::Key(key) => {
                let outcome = self.actions.handle_key(key, session);
                self.show_outcome(outcome.map(|()| None));
            }
            Intent::HostKey(key) => {
                let outcome = self.actions.handle_host_key(key, session);
                self.show_outcome(outcome.map(|()| None));
            }
            Intent::PadKeyboard => {
                self.actions.display.toggle_keyboard(ScreenKeyboard::for_gamepad())
            }
        }
    }

    fn click(&mut self, pixel @ [x, y]: [usize; 2], session: &mut Session) {
        if self.double_clicks.is_second_click(self.now, pixel) {
            return;
        }
        let menu = self.menu().cloned();
        self.handle_input(Input::Click(x, y), session);
        if self.menu() != menu.as_ref() {
            self.double_clicks.note_click_that_changed_menu(self.now, pixel);
        }
    }

    fn handle_input(&mut self, input: Input, session: &mut Session) {
        if let Some(action) = self.actions.handle_input(input, session) {
            self.perform(action, session);
        }
    }

    /// Switches the app's state to any game that a script or the command line has opened.
    fn follow_game(&mut self, session: &mut Session) {
        if let Some(news) = self.actions.follow_game(session) {
            self.notices.announce(news);
        }
    }

    fn show_outcome(&mut self, outcome: Result<Option<String>>) {
        match outcome {
            Ok(Some(done)) => self.notices.announce(done),
            Ok(None) => {}
            Err(error) => self.notices.complain(error),
        }
    }
}

/// The track that an arrow or a gamepad asks for, while music is playing.
fn track_asked_for(event: HostEvent, session: &Session) -> Option<usize> {
    let playlist = session.music()?;
    let count = playlist.music.tracks.len();
    let (track, _) = playlist.playing(session.emulator().machine().frame());
    match event {
        HostEvent::Down(HostKey::Left) | HostEvent::Gamepad(_, PadButton::Left, true) => {
            Some((track + count - 1) % count)
        }
        HostEvent::Down(HostKey::Right) | HostEvent::Gamepad(_, PadButton::Right, true) => {
            Some((track + 1) % count)
        }
        _ => None,
    }
}
