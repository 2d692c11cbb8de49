//! Opens the window, or says how to do without one.

use std::io::Write;

use anyhow::{Result, anyhow};

use super::Arguments;
use crate::script::Session;

#[cfg(feature = "desktop")]
pub fn run(session: &mut Session<impl Write>, arguments: &Arguments) -> Result<()> {
    use crate::{console, desktop};

    let title = match arguments.file.as_deref().and_then(std::path::Path::file_name) {
        Some(name) => format!("{} - spectris", console::printable(name.display())),
        None => "spectris".to_owned(),
    };
    let window = desktop::Window::open(&title, arguments.scale.into())
        .map_err(|error| no_window(&format!("no display was found ({error})"), arguments))?;
    let settings = desktop::Settings { speed: arguments.speed.0, sound: !arguments.no_sound };
    session.keep_saves();
    desktop::play(session, window, &settings)
}

#[cfg(not(feature = "desktop"))]
pub fn run(_: &mut Session<impl Write>, arguments: &Arguments) -> Result<()> {
    Err(no_window("this build has no `desktop` feature", arguments))
}

fn no_window(cause: &str, arguments: &Arguments) -> anyhow::Error {
    let file = arguments.file.as_deref();
    let name =
        file.map_or(String::new(), |file| format!(" {}", shell_word(&file.to_string_lossy())));
    let game = file.and_then(|file| crate::files::bundled::named(file.file_name()?.as_ref()));
    let start = game.map_or(String::new(), |game| format!(" -e 'type {}'", game.command));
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
