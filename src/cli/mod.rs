//! The `spectris` program: arguments in, exit status out.

mod arguments;
mod commands;
mod generate;
mod windowed;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use arguments::Arguments;

use crate::emulator::Emulator;
use crate::firmware::rom::AMSTRAD_48;
use crate::script::{Launch, Progress, Script, Session, StepFailed};
use crate::ui::{self, Hint, Scene, View};
use crate::{console, diagnostics, files};

const FAILED: u8 = 1;
const UNUSABLE: u8 = 2;
/// How often a headless run that waits for standard input looks for Ctrl+C.
const INPUT_PATIENCE: Duration = Duration::from_millis(50);

/// Runs the `spectris` program with this process's arguments.
pub fn main() -> ExitCode {
    let matches = match Arguments::command().try_get_matches() {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            // It may quote an argument.
            error.render().to_string().lines().for_each(console::line);
            return UNUSABLE.into();
        }
        Err(help) => help.exit(),
    };
    match run(&matches) {
        Ok(_) if console::is_interrupted() => console::INTERRUPTED_STATUS.into(),
        Ok(status) => status,
        Err(error) => report(&error),
    }
}

fn run(matches: &ArgMatches) -> Result<ExitCode> {
    let arguments = Arguments::from_arg_matches(matches)?;
    if let Some(subcommand) = &arguments.subcommand {
        return commands::run(subcommand);
    }
    let script = script_in_order(&arguments, matches)?;
    let own_rom = arguments.rom_48.as_deref().map(files::read_rom).transpose()?;
    let rom = own_rom.as_deref().unwrap_or(AMSTRAD_48);
    let preferences =
        (!arguments.headless).then(|| windowed::Preferences::read(&arguments)).transpose()?;
    let choice = match &preferences {
        Some(preferences) => preferences.machine(&arguments)?,
        None => arguments.machine_choice()?,
    };
    let mut options = arguments.options(choice.rule);
    options.key_assist &= preferences.as_ref().is_none_or(windowed::Preferences::key_assist);
    let mut emulator = Emulator::new(choice.model, rom, options);
    if !arguments.headless || script.might_go_back() {
        emulator.keep_history();
    }
    let mut session = Session::new(emulator, script, arguments.timeout, io::stdout());
    session.stereo = arguments.stereo().unwrap_or_default();
    session.read_labels(&arguments.labels)?;
    if let Some(file) = &arguments.file {
        session.launch(Launch::new(file, arguments.run, arguments.watch))?;
    }
    console::catch_interrupts();
    let outcome = match preferences {
        Some(preferences) => preferences.run(&mut session, &arguments),
        None => run_headless(&mut session, &arguments),
    };
    let finished = session.finish();
    outcome.and(finished).map(|()| ExitCode::SUCCESS)
}

/// `-e` and `--script` can be mixed, and run in the order given.
fn script_in_order(arguments: &Arguments, matches: &ArgMatches) -> Result<Script> {
    let places = |id| matches.indices_of(id).into_iter().flatten();
    let mut files = places("scripts").zip(&arguments.scripts).peekable();
    let mut script = Script::default();
    for (place, step) in places("steps").zip(&arguments.steps) {
        while let Some((_, path)) = files.next_if(|&(file_place, _)| file_place < place) {
            script.add_file(path)?;
        }
        script.add_step(step)?;
    }
    files.try_for_each(|(_, path)| script.add_file(path))?;
    if arguments.debug {
        script.add_prompt();
    }
    Ok(script)
}

fn run_headless(session: &mut Session<impl Write>, arguments: &Arguments) -> Result<()> {
    let mut view = arguments.draw_every_frame.then(View::default);
    while !console::is_interrupted() {
        match session.advance_script(INPUT_PATIENCE)? {
            Progress::NeedsFrame => session.run_frame()?,
            Progress::NeedsInput | Progress::AtPrompt => {}
            Progress::Finished | Progress::Quit => break,
        }
        if let Some(view) = &mut view {
            let emulator = &session.emulator;
            let scene = Scene::plain(Hint::for_emulator(emulator));
            view.update(ui::window_size(1, scene.border), emulator.picture(), scene);
            std::hint::black_box(view.pixels());
        }
    }
    Ok(())
}

fn report(error: &anyhow::Error) -> ExitCode {
    if diagnostics::is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    let Some(failure) = error.downcast_ref::<StepFailed>() else {
        diagnostics::lines(error).into_iter().for_each(console::line);
        return UNUSABLE.into();
    };
    console::note(format_args!("{error:#}. The screen shows:"));
    failure.screen.lines().for_each(console::line);
    FAILED.into()
}
