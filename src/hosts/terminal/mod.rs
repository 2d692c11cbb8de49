//! The terminal host: the same app as the window's, drawn with characters or an image protocol.
//!
//! - `probe` asks the terminal what it can do, and `takeover` changes its modes and puts them back.
//! - `keys` turns its input into key events, and `holding` guesses releases that it does not report.
//! - `painter` and `images` write what has changed, and `link` sends that no faster than it is taken.
//!
//! The debugger's prompt and the picture never share the screen. The terminal is restored to its
//! normal mode while the prompt is shown.

mod holding;
mod images;
mod keys;
mod layouts;
mod link;
mod painter;
mod probe;
mod signals;
mod sixel;
mod takeover;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use termina::Event;
use termina::escape::csi::{Csi, Device};

use images::Protocol;
use keys::{HostInput, Keyboard};
use painter::Painter;
use probe::Abilities;
use signals::Signals;
use takeover::Takeover;

use crate::app::{App, HostEvent, Request, Surface, is_picture_due};
use crate::firmware::screen_text::Alphabet;
use crate::hardware::machine::Picture;
use crate::hosts::system::{Front, console};
use crate::session::{InCharge, Session};
use crate::ui::cells::{CellView, Style};
use crate::ui::{Framing, Scene};

/// The machine has to run for this long before the picture replaces the debugger's prompt.
const MIN_RUN: Duration = Duration::from_millis(250);
/// How often an unchanged picture is redrawn. This is needed because the layout of the cells can
/// change with time alone.
const REDRAW_PERIOD: Duration = Duration::from_millis(500);

/// How to draw the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// The best that the terminal reports
    Auto,
    /// Each cell as its character, for a plain 80x24
    Text,
    /// Block characters, scaled to fit
    Blocks,
    Sixel,
    Kitty,
}

pub struct Terminal {
    mode: Mode,
    abilities: Abilities,
    signals: Signals,
    clock: Instant,
    /// The state for drawing on the terminal. It is `None` while the debugger's prompt or the shell
    /// is using the terminal.
    screen: Option<Screen>,
    /// The time on `clock` at which the debugger's prompt was last shown, or `None` if it never has
    /// been.
    prompted_at: Option<Duration>,
    /// Input events that have been read but not yet handled, each with its time of arrival on `clock`.
    input: Vec<(Duration, Event)>,
    is_gone: bool,
}

struct Screen {
    takeover: Takeover,
    keyboard: Keyboard,
    view: CellView,
    painter: Painter,
    drawn_at: Duration,
    drawn: Option<(Box<Picture>, Scene)>,
}

impl Terminal {
    pub fn open(mode: Mode) -> Result<Self> {
        let (abilities, typed) = probe::ask(mode).context("--terminal needs a terminal")?;
        let input = typed.into_iter().map(|event| (Duration::ZERO, event)).collect();
        let signals = Signals::catch();
        let clock = Instant::now();
        Ok(Self {
            mode,
            abilities,
            signals,
            clock,
            screen: None,
            prompted_at: console::has_prompt().then_some(Duration::ZERO),
            input,
            is_gone: false,
        })
    }

    fn take_screen(&self) -> Result<Screen> {
        let (style, protocol) = match self.mode {
            Mode::Text => (Style::Text, None),
            Mode::Blocks => (Style::Blocks, None),
            Mode::Sixel => (Style::Pixels, Some(Protocol::Sixel)),
            Mode::Kitty => (Style::Pixels, Some(Protocol::Kitty)),
            Mode::Auto if self.abilities.has_kitty_images => (Style::Pixels, Some(Protocol::Kitty)),
            Mode::Auto if self.abilities.has_sixel => (Style::Pixels, Some(Protocol::Sixel)),
            Mode::Auto => (Style::TextOrBlocks, None),
        };
        Ok(Screen {
            takeover: Takeover::start(self.abilities, protocol).context("the terminal")?,
            keyboard: Keyboard::new(self.abilities.reports_releases),
            view: CellView::new(style, if console::has_prompt() { "debugs" } else { "exits" }),
            painter: Painter::new(self.abilities.has_true_colour, protocol),
            drawn_at: Duration::ZERO,
            drawn: None,
        })
    }

    /// Reads terminal input for the length of `time`. Each event is timestamped as it arrives, and
    /// not at the next frame.
    fn read_for(&mut self, time: Duration) {
        let end = Instant::now() + time;
        while let Some(screen) = &mut self.screen
            && !self.is_gone
        {
            match screen.takeover.read(end.saturating_duration_since(Instant::now())) {
                Ok(Some(Event::Csi(Csi::Device(Device::DeviceAttributes(_))))) => {
                    screen.takeover.link.note_answer()
                }
                Ok(Some(event)) => self.input.push((self.clock.elapsed(), event)),
                Ok(None) => return,
                Err(_) => self.is_gone = true,
            }
        }
        std::thread::sleep(end.saturating_duration_since(Instant::now()));
    }
}

impl Front for Terminal {
    fn poll(&mut self, app: &mut App, session: &mut Session) -> Result<Option<Vec<HostEvent>>> {
        let now = self.clock.elapsed();
        // Give the app the default window's size, so that menus scroll as they would in that window.
        app.set_surface(Surface { size: Framing::default().window_size(3), is_full_screen: false });
        if session.in_charge() == InCharge::Debugger {
            self.prompted_at = Some(now);
        }
        let is_wanted = self.prompted_at.is_none_or(|time| now > time + MIN_RUN);
        let should_stop = self.signals.take_stop();
        let was_stopped = self.signals.take_continue();
        if should_stop || was_stopped || !is_wanted {
            let had_screen = self.screen.take().is_some();
            if should_stop {
                self.signals.stop();
            }
            return Ok(Some(Vec::from_iter(had_screen.then_some(HostEvent::FocusLost))));
        }
        let screen = match &mut self.screen {
            Some(screen) => screen,
            None => self.screen.insert(self.take_screen()?),
        };
        let mut events = Vec::new();
        for (time, event) in std::mem::take(&mut self.input) {
            match screen.keyboard.translate(time, event, &mut events) {
                Some(HostInput::Paste(text)) => {
                    // The keys that came before the paste must be handled first.
                    app.handle(&std::mem::take(&mut events), session);
                    app.paste(&text, session);
                }
                Some(HostInput::Interrupt) => signals::interrupt(),
                Some(HostInput::Suspend) => self.signals.suspend(),
                Some(HostInput::Redraw) => {
                    screen.painter.invalidate();
                    screen.drawn = None;
                }
                None => {}
            }
        }
        let is_playing = session.emulator().is_running_program() && !app.has_menu();
        if let Some(request) = screen.keyboard.tick(now, is_playing, &mut events) {
            screen.takeover.link.send(request.into());
        }
        Ok((!self.is_gone).then_some(events))
    }

    fn serve(&mut self, request: Request, _: &mut App, _: &mut Session) -> Result<()> {
        match request {
            Request::Clipboard => {
                bail!("Use the terminal's own paste, which is often Ctrl+Shift+V")
            }
            Request::FullScreen => {
                bail!("Use the terminal's own full screen; the picture follows it")
            }
            _ => Ok(()),
        }
    }

    fn show(&mut self, app: &App, session: &Session, is_behind: bool) -> Result<()> {
        let now = self.clock.elapsed();
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let waited = now.saturating_sub(screen.drawn_at);
        if !is_picture_due(waited, is_behind) || !screen.takeover.link.has_room() {
            return Ok(());
        }
        app.draw(session, |frames, scene| {
            let is_same = |(picture, old): &(Box<Picture>, Scene)| {
                **picture == *frames.newest && *old == scene
            };
            if screen.drawn.as_ref().is_some_and(is_same)
                && frames.previous.is_none()
                && waited < REDRAW_PERIOD
            {
                return;
            }
            let (size, cell_size) = screen.takeover.size();
            let alphabet = Alphabet::of(session.emulator().machine().memory());
            let (grid, area) = screen.view.draw(now, size, (frames, &alphabet), &scene);
            screen.takeover.link.send(screen.painter.paint(grid, area, cell_size, frames, &scene));
            screen.drawn_at = now;
            screen.drawn = Some((Box::new(frames.newest.clone()), scene));
        });
        Ok(())
    }

    fn wait(&mut self, time: Duration) {
        self.read_for(time);
    }
}
