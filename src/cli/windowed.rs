//! Sets up the app from the flags and the user's settings, and plays it in a window.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;

use super::arguments::Arguments;
use crate::app::{Home, MachineFlags, MachinePicker, Settings, Setup};
use crate::diagnostics::InFile;
use crate::host::{DISK, Stdio};
use crate::script::Runner;
use crate::session::{Reports, Session};
use crate::ui::KeyStyle;

/// The user's folders for our settings and for our data.
pub fn folders() -> Result<[PathBuf; 2]> {
    let base = etcetera::choose_base_strategy().context("there is no home folder for settings")?;
    Ok([base.config_dir(), base.data_dir()].map(|it| it.join("spectris")))
}

/// Reads the settings. A flag beats the file.
pub fn setup(arguments: &Arguments, reports: &mut Reports) -> Result<Setup> {
    let [config, data] = folders()?;
    let home = Home::new(DISK, &config, &data);
    let mut settings = Settings::read(&home).unwrap_or_else(|error| {
        let advice = format!("{}; the file is not used, and is left as it is", error.root_cause());
        let file = error.downcast_ref::<InFile>().cloned();
        reports.warn(file.unwrap_or(InFile::new(&home.settings_file)).says(advice));
        Settings::default()
    });
    settings.scale = arguments.scale.unwrap_or(settings.scale);
    settings.stereo = arguments.stereo().unwrap_or(settings.stereo);
    settings.key_assist &= !arguments.no_key_assist;
    let flags = match arguments.machine_choice()? {
        choice if arguments.leaves_machine_open() => MachineFlags::LeaveOpen(choice.model),
        choice => MachineFlags::Decide(choice),
    };
    let (machines, folder) = (MachinePicker { flags, picked: None }, std::env::current_dir()?);
    let key_style = if cfg!(target_os = "macos") { KeyStyle::Mac } else { KeyStyle::Pc };
    let (speed, wall_clock) = (arguments.speed.0, SystemTime::now);
    Ok(Setup { home, settings, machines, speed, folder, key_style, wall_clock })
}

/// `is_open` is false if the file on the command line has yet to be opened.
#[cfg(feature = "desktop")]
pub fn play(
    setup: Setup,
    is_open: bool,
    arguments: &Arguments,
    session: &mut Session,
    runner: &mut Runner,
    stdio: &mut Stdio,
) -> Result<()> {
    use crate::app::App;
    use crate::desktop::{self, Window};

    let window = Window::open(setup.settings.window_size())
        .map_err(|error| no_window(&format!("no display was found ({error})"), arguments))?;
    let mut app = App::start(setup, arguments.file.as_deref().filter(|_| is_open), session);
    if let Some(file) = arguments.file.as_deref().filter(|_| !is_open) {
        app.open(file, session);
    }
    let played = desktop::play(window, !arguments.no_sound, session, &mut app, runner, stdio);
    played.and(app.finish(session))
}

#[cfg(not(feature = "desktop"))]
pub fn play(
    _: Setup,
    _: bool,
    arguments: &Arguments,
    _: &mut Session,
    _: &mut Runner,
    _: &mut Stdio,
) -> Result<()> {
    Err(no_window("this build has no `desktop` feature", arguments))
}

/// The error for a machine with no display, which says how to do without one.
fn no_window(cause: &str, arguments: &Arguments) -> anyhow::Error {
    let file = arguments.file.as_deref();
    let name =
        file.map_or(String::new(), |file| format!(" {}", shell_word(&file.to_string_lossy())));
    let game = file.and_then(|file| crate::files::bundled::named(file.file_name()?.as_ref()));
    let start = game
        .and_then(|game| game.command)
        .map_or(String::new(), |command| format!(" -e 'type {command}'"));
    anyhow!(
        "cannot open a window: {cause}. To run without one, try: \
         spectris{name} --headless{start} -e 'wait 10s' -e text"
    )
}

/// Quotes a word if it has to be, so that the suggested command can be pasted.
fn shell_word(text: &str) -> String {
    if text.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
