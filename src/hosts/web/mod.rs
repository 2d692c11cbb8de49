//! The Rust half of the browser host, which runs the app as WebAssembly. The other half is the
//! TypeScript in `page/`, which passes in the user's events and shows what this half describes.
//! `build` makes a web site from the two.
//!
//! All that is marked `wasm_bindgen` is what the TypeScript can call. Anything with a structure
//! crosses as JSON, and `page/types.ts` has the same types.

mod clock;
mod folders;
mod input;
mod keys;
mod link;
mod listings;
mod opening;
mod published;
mod recordings;
mod scripting;
mod showing;
mod speaker;
mod storage;
mod store;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use anyhow::anyhow;
use wasm_bindgen::prelude::*;

use clock::Clock;
use keys::Keyboard;
use published::PublishedGame;
use showing::Shown;
use speaker::Speaker;
use storage::Memory;
use store::{File, Store};

use crate::app::{App, Gamepads, MachineFlags, Request, SettingsFile, Setup};
use crate::emulator::Options;
use crate::hardware::machine::Model;
use crate::session::{Config, Reports, Session};
use crate::store::LoadCache;
use crate::ui::{Abilities, KeyScheme};

/// The size limit for the store of saved games, in bytes. It is small because a page reads the
/// whole store into memory at start-up.
const BROWSER_BUDGET: u64 = 32 << 20;
/// The root folder, which gets the files that SAVE writes. The other folders are hidden from the
/// app's list of files.
const ROOT: &str = "/";
const CONFIG: &str = "/.config";
const DATA: &str = "/.data";
const CACHE: &str = "/.cache";
/// The most games whose loading is remembered. Like the store, the cache is read whole at start-up.
const CACHED_LOADS: usize = 20;
/// The files that are made only to be downloaded pass through this folder.
const DOWNLOADS: &str = "/.downloads";
const ABILITIES: Abilities = Abilities {
    keys: KeyScheme::NoFunctionKeys,
    owns_window: false,
    has_debugger: false,
    has_folders: false,
    has_buttons: true,
    has_downloads: true,
    has_grid: true,
    chooses_games: true,
};
/// The longest time for which `Page::turn` keeps running frames before it returns to the browser,
/// as at top speed.
const LONGEST_TURN: Duration = Duration::from_millis(12);
/// The most of the time between two turns that is offered to the app, which leaves some of it unused.
const LONGEST_SPARE_TIME: Duration = Duration::from_millis(15);

/// The app in a page.
#[wasm_bindgen]
pub struct Page {
    app: App,
    session: Session,
    memory: &'static Memory,
    clock: Clock,
    started_at: Duration,
    keyboard: Keyboard,
    gamepads: Gamepads,
    speaker: Option<Speaker>,
    shown: Shown,
    /// The game that is embedded in the page, or `None` if this is not a published game's page.
    published: Option<PublishedGame>,
    /// The downloads, and the requests to the browser, that the app has made and the TypeScript has
    /// not yet taken.
    downloads: Vec<File>,
    requests: Vec<&'static str>,
}

#[wasm_bindgen]
impl Page {
    /// Starts the app at BASIC or, if `published` holds the JSON that `publish` made, with that
    /// game.
    pub fn start(store: &Store, published: Option<String>) -> Result<Page, String> {
        let published =
            published.as_deref().map(PublishedGame::read).transpose().map_err(as_text)?;
        let Store { memory, clock } = *store;
        let mut reports = Reports::default();
        recordings::restore_unfinished(memory);
        let settings_file = SettingsFile::in_folder(memory, CONFIG.as_ref());
        let setup = Setup {
            abilities: Abilities { chooses_games: published.is_none(), ..ABILITIES },
            calendar: clock.calendar,
            store: crate::store::Store::new(memory, DATA.as_ref()),
            budget: BROWSER_BUDGET,
            settings: settings_file.read(&mut reports),
            settings_file,
            machine_flags: match &published {
                Some(published) => MachineFlags::Decide(published.machine()),
                None => MachineFlags::LeaveOpen(Model::SPECTRUM_48K),
            },
            speed: Some(1.0),
            folder: ROOT.into(),
            download_folder: Some(DOWNLOADS.into()),
            opened_folder: Some(opening::OPENED.into()),
            home_folder: None,
            cache_folder: None,
            load_cache: Some(LoadCache::new(memory, CACHE.as_ref(), CACHED_LOADS)),
            is_used_from_outside: false,
        };
        let mut session = Session::new(Config {
            machine: setup.first_machine(),
            options: Options { key_assist: setup.settings.key_assist, ..Options::default() },
            keeps_history: true,
            data_folder: Some(DATA.into()),
            has_log: false,
            has_player: true,
            ..Config::default()
        });
        session.reports().append(reports);
        let mut page = Self {
            app: App::start(setup, &mut session),
            session,
            memory,
            clock,
            started_at: (clock.steady)(),
            keyboard: Keyboard::default(),
            gamepads: Gamepads::default(),
            speaker: None,
            shown: Shown::default(),
            published,
            downloads: Vec::new(),
            requests: Vec::new(),
        };
        page.restart_published();
        Ok(page)
    }

    /// Runs the frames that are due, and returns the milliseconds until the next turn.
    /// `sound_position` is the number of the sample that the browser is playing, if it is playing.
    pub fn turn(&mut self, sound_position: Option<f64>) -> f64 {
        let end = self.now() + LONGEST_TURN;
        let mut now = self.now();
        loop {
            let tick = self.app.tick(now, &[], &mut self.session);
            if let Some((speaker, position)) = self.speaker.as_mut().zip(sound_position) {
                speaker.play(tick.sound, position as u64, &self.app, &self.session);
            }
            self.shown.is_worth_showing = tick.is_worth_showing;
            tick.requests.into_iter().for_each(|request| self.serve(request));
            now = self.now();
            if now < tick.next_at || now >= end {
                return 1000.0 * tick.next_at.saturating_sub(now).as_secs_f64();
            }
        }
    }

    /// Spends some of the `milliseconds` before the next turn on the app's background work. Call it after
    /// the picture has been shown.
    #[wasm_bindgen(js_name = useSpareTime)]
    pub fn use_spare_time(&mut self, milliseconds: f64) {
        // The browser needs the thread back in order to paint.
        let spare = Duration::from_micros((1000.0 * milliseconds) as u64).min(LONGEST_SPARE_TIME);
        let (steady, started_at) = (self.clock.steady, self.started_at);
        let clock = || steady().saturating_sub(started_at);
        self.app.use_spare_time(clock() + spare, clock, &mut self.session);
    }

    /// Saves whatever is still unsaved. Call this whenever the page may be about to close.
    pub fn keep(&mut self) {
        if let Err(error) = self.app.finish(&mut self.session) {
            self.app.complain(error);
        }
    }

    /// The next file that the user has asked to download.
    #[wasm_bindgen(js_name = takeDownload)]
    pub fn take_download(&mut self) -> Option<File> {
        self.downloads.pop()
    }

    /// The next request that only the browser can carry out: `clipboard` or `full-screen`.
    #[wasm_bindgen(js_name = takeRequest)]
    pub fn take_request(&mut self) -> Option<String> {
        self.requests.pop().map(str::to_owned)
    }

    pub fn announce(&mut self, news: &str) {
        self.app.announce(news);
    }

    pub fn complain(&mut self, text: &str) {
        self.app.complain(anyhow!("{text}"));
    }
}

impl Page {
    fn now(&self) -> Duration {
        (self.clock.steady)().saturating_sub(self.started_at)
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Clipboard => self.requests.push("clipboard"),
            Request::FullScreen => self.requests.push("full-screen"),
            Request::Download { path, name } => self.download(&path, &name),
            Request::Resize(_) | Request::Debugger | Request::Quit => {}
        }
    }

    fn download(&mut self, path: &Path, name: &str) {
        self.downloads.extend(self.memory.get(path).map(|it| File::new(name.as_ref(), it)));
        if path.starts_with(DOWNLOADS) {
            self.memory.restore(path, None);
        } else {
            recordings::note_downloaded(self.memory, path);
        }
    }
}

/// Converts an error to the text that the TypeScript gets.
fn as_text(error: anyhow::Error) -> String {
    crate::text::diagnostics::briefly(error)
}

fn as_json(value: &impl serde::Serialize) -> String {
    // Serialising fails only for a map whose keys are not strings, and no such map is passed here.
    serde_json::to_string(value).unwrap_or_default()
}
