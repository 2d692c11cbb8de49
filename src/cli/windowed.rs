//! Opens the window, or says how to do without one.

use std::io::Write;

use anyhow::{Result, anyhow};

use super::Arguments;
use crate::emulator::MachineChoice;
use crate::script::Session;

/// What the settings file says, where no flag says otherwise.
#[cfg(feature = "desktop")]
pub struct Preferences(crate::app::App);

#[cfg(feature = "desktop")]
impl Preferences {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        use crate::app::{App, Home, MachineFlags};

        let home = Home::of_user()?;
        let mut settings = home.settings.read().unwrap_or_else(|error| {
            crate::console::warn(format_args!(
                "{error:#}; the file is not used, and is left as it is"
            ));
            Default::default()
        });
        settings.scale = arguments.scale.unwrap_or(settings.scale);
        settings.stereo = arguments.stereo().unwrap_or(settings.stereo);
        let flags = match arguments.machine_choice()? {
            choice if arguments.leaves_machine_open() => MachineFlags::LeaveOpen(choice.model),
            choice => MachineFlags::Decide(choice),
        };
        Ok(Self(App::new(home, settings, flags, arguments.speed.0, std::env::current_dir()?)))
    }

    pub fn machine(&self, arguments: &Arguments) -> Result<MachineChoice> {
        Ok(self.0.machine_for(arguments.file.as_deref()))
    }

    pub fn key_assist(&self) -> bool {
        self.0.settings.key_assist
    }

    pub fn run(self, session: &mut Session<impl Write>, arguments: &Arguments) -> Result<()> {
        use crate::{desktop, ui};

        let Self(mut app) = self;
        let window =
            desktop::Window::open(ui::window_size(app.settings.scale.into(), app.settings.border))
                .map_err(|error| {
                    no_window(&format!("no display was found ({error})"), arguments)
                })?;
        arguments.file.iter().for_each(|file| app.set_game(file, session));
        app.start(session);
        session.stereo = app.settings.stereo;
        let played = desktop::play(session, &mut app, window, !arguments.no_sound);
        played.and(app.finish(session))
    }
}

#[cfg(not(feature = "desktop"))]
pub struct Preferences;

#[cfg(not(feature = "desktop"))]
impl Preferences {
    pub fn read(_: &Arguments) -> Result<Self> {
        Ok(Self)
    }

    pub fn machine(&self, arguments: &Arguments) -> Result<MachineChoice> {
        arguments.machine_choice()
    }

    pub fn key_assist(&self) -> bool {
        true
    }

    pub fn run(self, _: &mut Session<impl Write>, arguments: &Arguments) -> Result<()> {
        Err(no_window("this build has no `desktop` feature", arguments))
    }
}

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

/// Quoted so that the suggested command can be pasted.
fn shell_word(text: &str) -> String {
    if text.chars().all(|character| character.is_alphanumeric() || "._-/".contains(character)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
