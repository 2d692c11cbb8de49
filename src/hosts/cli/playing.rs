//! Sets up the app from the flags and the user's settings, and plays it in a window or a terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail};
use chrono::{DateTime, Local};
use etcetera::BaseStrategy;

use super::arguments::Arguments;
use crate::app::{App, Calendar, Loading, MachineFlags, Playing, SettingsFile, Setup};
use crate::hosts::system::{self, DISK, Driver, Front, Speak};
use crate::hosts::terminal::{Mode, Terminal};
use crate::session::{Reports, Session};
use crate::store::{DESKTOP_BUDGET, LoadCache, Store};
use crate::ui::{Abilities, KeyScheme};

/// The most games whose loading is remembered.
const CACHED_LOADS: usize = 500;

/// The user's folders for spectris: for the settings, the data and the caches.
fn folders() -> Result<[PathBuf; 3]> {
    let base = etcetera::choose_base_strategy().context("there is no home folder for settings")?;
    Ok([base.config_dir(), base.data_dir(), base.cache_dir()].map(|it| it.join("spectris")))
}

/// The user's data folder for spectris, or `None` if the user has no home folder.
pub fn data_folder() -> Option<PathBuf> {
    folders().ok().map(|[_, data, _]| data)
}

/// Sets up the app as the command line asks. A flag overrides the settings file.
pub fn setup_from(arguments: &Arguments, reports: &mut Reports) -> Result<Setup> {
    let machine_flags = match arguments.machine_choice()? {
        choice if arguments.leaves_machine_open() => MachineFlags::LeaveOpen(choice.model),
        choice => MachineFlags::Decide(choice),
    };
    let mut setup = setup(machine_flags, reports)?;
    let settings = &mut setup.settings;
    settings.scale = arguments.scale.unwrap_or(settings.scale);
    settings.stereo = arguments.stereo().unwrap_or(settings.stereo);
    settings.run_ahead = arguments.run_ahead.unwrap_or(settings.run_ahead);
    settings.key_assist &= !arguments.no_key_assist;
    if arguments.no_fastload {
        settings.loading = Loading::RealSpeed;
    }
    if arguments.has_script() || arguments.watch {
        setup.load_cache = None;
    }
    Ok(Setup {
        speed: arguments.speed.0,
        is_used_from_outside: arguments.watch || arguments.debug,
        ..setup
    })
}

/// Sets up the app with the user's settings.
pub fn setup(machine_flags: MachineFlags, reports: &mut Reports) -> Result<Setup> {
    let [config, data, cache] = folders()?;
    let settings_file = SettingsFile::in_folder(DISK, &config);
    let settings = settings_file.read(reports);
    let keys = if cfg!(target_os = "macos") { KeyScheme::Mac } else { KeyScheme::Pc };
    Ok(Setup {
        store: Store::new(DISK, &data),
        budget: DESKTOP_BUDGET,
        settings,
        settings_file,
        machine_flags,
        speed: Some(1.0),
        folder: std::env::current_dir()?,
        download_folder: None,
        opened_folder: None,
        home_folder: etcetera::home_dir().ok(),
        load_cache: Some(LoadCache::new(DISK, &cache, CACHED_LOADS)),
        cache_folder: Some(cache),
        is_used_from_outside: false,
        abilities: Abilities::of_desktop(keys),
        calendar: Calendar { now: SystemTime::now, utc_offset },
    })
}

fn utc_offset(time: SystemTime) -> i32 {
    DateTime::<Local>::from(time).offset().local_minus_utc()
}

/// Plays in a window or a terminal. `is_open` is false if the file or the folder on the command line has yet to
/// be opened.
pub fn play(
    mut setup: Setup,
    is_open: bool,
    arguments: &Arguments,
    session: &mut Session,
    driver: &mut dyn Driver,
) -> Result<()> {
    let reads_steps = arguments.scripts.iter().any(|script| script.as_os_str() == "-");
    let is_input_taken = reads_steps && io::stdin().is_terminal();
    let (front, is_window): (Box<dyn Front>, bool) = match arguments.terminal {
        Some(_) if is_input_taken => {
            bail!("--script - and --terminal cannot both read the terminal")
        }
        Some(mode) => (Box::new(Terminal::open(mode)?), false),
        None => match open_window(&setup) {
            Ok(window) => (window, true),
            Err(_)
                if io::stdin().is_terminal() && io::stdout().is_terminal() && !is_input_taken =>
            {
                (Box::new(Terminal::open(Mode::Auto)?), false)
            }
            Err(cause) => return Err(no_window(&cause, arguments)),
        },
    };
    setup.abilities.has_grid = is_window;
    let mut app = App::start(setup, session);
    if !is_open && let Some(file) = arguments.file.as_deref() {
        app.open(file, session);
    }
    // Warn of a missing sound device only in a window. A terminal is often on a computer with no sound.
    let mut speak = speaker(!arguments.no_sound, is_window);
    play_to_end(front, &mut speak, app, session, driver)
}

/// Opens a window, and plays the game that is already open in `session`. The outer error says why
/// no window could be opened, and the inner result is the outcome of playing.
pub fn play_in_window(
    setup: Setup,
    session: &mut Session,
    driver: &mut dyn Driver,
) -> Result<Result<()>, String> {
    let window = open_window(&setup)?;
    let app = App::start(setup, session);
    Ok(play_to_end(window, &mut speaker(true, true), app, session, driver))
}

fn play_to_end(
    mut front: Box<dyn Front>,
    speak: Speak,
    mut app: App,
    session: &mut Session,
    driver: &mut dyn Driver,
) -> Result<()> {
    let played = system::play(&mut *front, speak, session, &mut app, driver);
    front.close();
    played.and(app.finish(session))
}

/// Opens the window, or returns the reason why it cannot be opened.
#[cfg(feature = "desktop")]
fn open_window(setup: &Setup) -> Result<Box<dyn Front>, String> {
    let settings = &setup.settings;
    match crate::hosts::desktop::Window::open(settings.window_size(), settings.has_default_scale())
    {
        Ok(window) => Ok(Box::new(window)),
        Err(_) if std::env::var_os("WAYLAND_DISPLAY").is_some() => {
            Err("on a Wayland desktop spectris needs XWayland, and none was found".to_owned())
        }
        Err(error) => Err(format!("no display was found ({error})")),
    }
}

#[cfg(not(feature = "desktop"))]
fn open_window(_: &Setup) -> Result<Box<dyn Front>, String> {
    Err("this build has no `desktop` feature".to_owned())
}

#[cfg(feature = "desktop")]
fn speaker(is_wanted: bool, warns: bool) -> impl FnMut(Option<Playing>, &App, &mut Session) {
    let mut speaker = is_wanted.then(|| crate::hosts::desktop::Speaker::start(warns));
    move |playing, app, session| speaker.iter_mut().for_each(|it| it.play(playing, app, session))
}

#[cfg(not(feature = "desktop"))]
fn speaker(_: bool, _: bool) -> impl FnMut(Option<Playing>, &App, &mut Session) {
    |_, _, _| {}
}

/// The error for when no window can be opened. It suggests a `--headless` command to run instead.
fn no_window(cause: &str, arguments: &Arguments) -> anyhow::Error {
    let file = arguments.file.as_deref();
    let name =
        file.map_or(String::new(), |file| format!(" {}", shell_word(&file.to_string_lossy())));
    let game =
        file.and_then(|file| crate::store::files::bundled::named(file.file_name()?.as_ref()));
    let start = game
        .and_then(|game| game.command)
        .map_or(String::new(), |command| format!(" -e 'type {command}'"));
    anyhow!(
        "cannot open a window: {cause}. To run without one, try: \
         spectris{name} --headless{start} -e 'wait 10s' -e text"
    )
}

/// Quotes `text` for a shell if it needs quoting, so that a suggested command can be pasted.
fn shell_word(text: &str) -> String {
    if text.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
