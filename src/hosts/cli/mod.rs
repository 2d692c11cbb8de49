//! The `spectris` program: arguments in, exit status out.

mod arguments;
mod commands;
mod debug_adapter;
mod desktop_files;
mod generate;
mod playing;
mod run;
mod second_drive;
mod status;
mod vscode;

use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use arguments::Arguments;
use status::{FAILED, UNUSABLE};

use crate::hosts::system::console;
use crate::script::StepFailed;
use crate::session::{NeedsMachine, NeedsTrDos};
use crate::text::diagnostics;

/// Runs the `spectris` program with this process's arguments.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     spectris::main()
/// }
/// ```
#[allow(clippy::needless_doctest_main, reason = "being a program's main is its whole use")]
pub fn main() -> ExitCode {
    let matches = match Arguments::command().try_get_matches() {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            // The error may quote an argument, so print it with `console::line`, which escapes
            // control characters.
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
    let mut arguments = Arguments::from_arg_matches(matches)?;
    second_drive::choose_machine(&mut arguments)?;
    match &arguments.subcommand {
        Some(subcommand) => commands::run(subcommand),
        None => run::run(&arguments, matches).map(|()| ExitCode::SUCCESS),
    }
}

fn report(error: &anyhow::Error) -> ExitCode {
    if diagnostics::is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    let Some(failure) = error.downcast_ref::<StepFailed>() else {
        explain(error);
        return UNUSABLE.into();
    };
    let heading = match (failure.screen.as_str(), failure.screen.trim()) {
        ("", _) => "",
        (_, "") => ". The screen is blank",
        _ => ". The screen shows:",
    };
    console::line(format_args!("spectris: {error:#}{heading}"));
    failure.screen.trim_end().lines().for_each(console::line);
    FAILED.into()
}

/// Prints an error, and suggests the command-line option that would fix it, if there is one.
fn explain(error: &anyhow::Error) {
    let advice = match error.downcast_ref() {
        Some(NeedsMachine::Spectrum128) => "; use -m 128",
        Some(NeedsMachine::Plus3) => "; use -m plus3",
        Some(NeedsMachine::Timex) => "; use -m 2048",
        None if error.is::<NeedsTrDos>() => ", or give it with --rom-beta128",
        None => "",
    };
    for line in diagnostics::lines(error) {
        console::line(line + advice);
    }
}
