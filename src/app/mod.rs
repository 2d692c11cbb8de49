//! All that a player sees and does, with no window: keys, menus, files, speed and notices.
//!
//! A host calls [`App::tick`] with the time and the user's events, plays the sound that it returns,
//! draws what [`App::draw`] gives it, and calls again when it is told to. The app never blocks, and reaches
//! files only through the host's `Storage`.

mod actions;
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
pub mod machines;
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
use pacing::Frame;
pub use picture_limit::is_picture_due;
use pointer::Pointer;
use screen_keyboard::ScreenKeyboard;
pub use settings::{Loading, SettingsFile};
pub use setup::Setup;
use still::{LoadingScreenCatcher, Still};

use crate::emulator::Command;
use crate::hardware::machine::Picture;
use crate::session::{Event, InCharge, Session};
use crate::store::files;
use crate::text::diagnostics::capitalised;
use crate::ui::{Action, Frames, HostKey, Input, Mark, Menu, Panel, Purpose, Scene};

/// The longest time between two ticks, however slowly the machine runs.
pub const TURN: Duration = Duration::from_millis(20);
/// The number of frames that are rewound in each `TURN` while the rewind key is held.
const REWIND_STEP: u64 = 3;
/// Work in spare time stops this long before the next tick, since its last step may overrun.
const SAFETY_MARGIN: Duration = Duration::from_millis(6);

/// What the host has to do after a tick.
#[derive(Debug, PartialEq)]
pub struct Tick {
    pub requests: Vec<Request>,
    /// How to play the sound of the frame that has just run, or `None` if there is no sound to
    /// play.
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
    /// While frame blending is on, the previous picture, and the machine's frame number at which it
    /// is to be blended with the newest picture.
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
            self.run_frame(session);
        } else if self.is_standing_still(session) {
            self.actions.pacer.restart();
        } else {
            self.run_when_due(now, &mut tick, session);
        }
        self.save_and_report(now, session);
        tick
    }

    /// Spends some of the time before the next tick on finding the game's keys, or on work that has
    /// no thread of its own. A host calls this after it has shown the picture, with the time of that tick and the clock that `tick` is given.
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
            self.actions.find_keys(deadline, clock, session);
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
            newest: unfinished.as_deref().unwrap_or(emulator.picture()),
            previous: previous.map(|(picture, _)| &**picture),
        };
        draw(frames, self.scene(session))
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

    fn rewind_when_due(&mut self, now: Duration, session: &mut Session) {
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

    fn run_when_due(&mut self, now: Duration, tick: &mut Tick, session: &mut Session) {
        let hurry = self.controls.held() == Some(&Action::FastForward);
        if let Some(frame) = self.actions.pacer.take_frame(now, hurry, session) {
            self.run_frame(session);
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

    /// Stores what the machine has saved and what the user has typed, and shows the session's new
    /// events as messages.
    fn save_and_report(&mut self, now: Duration, session: &mut Session) {
        self.actions.keep_play(now, session);
        self.follow_game(session);
        // A program that has just been saved needs no auto-saved copy, so the events are handled
        // before the auto-save.
        self.follow_events(session);
        self.actions.keep_typed_work(now, session);
        self.pointer.release_buttons(session);
        self.announce_joystick(session);
    }

    /// Says once that the arrow keys work a joystick, when a program starts to read one. The lines of
    /// help below the picture say this too, so the message appears only if they are turned off.
    fn announce_joystick(&mut self, session: &Session) {
        if !self.actions.framing().has_hint
            && !self.has_menu()
            && !self.actions.is_at_games_menu()
            && let Some(hint) = self.actions.joystick_hint(session).map(|line| line.text())
            && self.announced_joystick.replace(hint.clone()).as_ref() != Some(&hint)
        {
            self.notices.announce(hint.replace('*', ""));
        }
    }

    /// Runs one frame. A failure to write a capture is reported as a warning, so that play can
    /// continue.
    fn run_frame(&mut self, session: &mut Session) {
        self.frames_rewound = 0;
        let emulator = session.emulator();
        let is_blended = self.actions.settings().blend;
        self.previous = is_blended
            .then(|| (Box::new(emulator.picture().clone()), emulator.machine().frame() + 1));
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
            None => self.actions.follow_keys(session),
        }
        if self.actions.settings().loading == Loading::HoldingScreen
            && let Some(screen) =
                self.loading_screen.follow_frame(self.actions.pacer.is_hurrying(session), session)
        {
            self.still = Some(Still::of_loading_screen(&screen, self.now, session));
        }
        if self.actions.settings().autofire {
            self.controls.autofire(session);
        }
    }

    fn follow_events(&mut self, session: &mut Session) {
        for event in session.reports().take_events() {
            match event {
                Event::Note(_) | Event::Plain(_) => {}
                Event::Warning { brief, is_failure: true, .. } => {
                    self.notices.complain(Error::msg(brief))
                }
                Event::Warning { brief, .. } => self.notices.announce(brief),
                Event::MachineChosen(verdict) => {
                    let keys = self.actions.keys(Action::Show(Menu::Machine));
                    self.notices.announce(format!("Chose {verdict}; {keys} changes it"))
                }
                Event::TapeFound(done) => self.notices.announce(capitalised(&done)),
                Event::PlaybackEnded => self.notices.post_news("The recording has ended", session),
                Event::KeptDiskInserted(_) => {
                    self.notices.announce("This disk has what you saved before")
                }
                Event::TapeSaved(Some(path)) => {
                    self.notices.post_news(format!("Saved as {}", files::name(&path)), session)
                }
                Event::TapeSaved(None) => {
                    let list = self.actions.keys(Action::Show(Menu::versions(Purpose::Load)));
                    let news =
                        format!("SAVE could not write to this folder, but {list} has the tape");
                    self.notices.post_news(news, session)
                }
                Event::PluggedIn(name) => self.notices.announce(format!("Plugged in {name}")),
                Event::ProgramSaved(saved) => self.actions.note_saved(&saved, session),
                Event::WatchedFileRead(problem) => self.notices.problem = problem,
            }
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
