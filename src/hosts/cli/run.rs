//! Runs a machine as the command line asks: in a window, or headless.

use std::time::Duration;

use anyhow::Result;
use clap::ArgMatches;

use super::arguments::Arguments;
use super::{playing, second_drive};
use crate::app::{Loading, Setup};
use crate::formats;
use crate::hosts::system::{self, DISK, Stdio, console};
use crate::script::{Launch, PickedMachine, Progress, Runner, Script};
use crate::session::{Config, NeedsTrDos, Reports, Session};
use crate::store::files;
use crate::ui::{Hint, Scene, View};

/// How often a headless run that waits for standard input looks for Ctrl+C.
const INPUT_TIMEOUT: Duration = Duration::from_millis(50);

pub fn run(arguments: &Arguments, matches: &ArgMatches) -> Result<()> {
    let mut stdio = Stdio::new(if arguments.headless { INPUT_TIMEOUT } else { Duration::ZERO });
    let mut script = console::reporting(|reports| script_in_order(arguments, matches, reports))?;
    if arguments.debug {
        script.add_prompt(&mut stdio);
    }
    let read_rom =
        |path| console::reporting(|it| files::read_as(formats::read_rom, DISK, path, it));
    let rom_48 = arguments.rom_48.as_deref().map(read_rom).transpose()?;
    let tr_dos = arguments.rom_beta128.as_deref().map(read_rom).transpose()?;

    let mut reports = Reports::default();
    let setup =
        (!arguments.headless).then(|| playing::setup_from(arguments, &mut reports)).transpose()?;
    let mut config = Config {
        machine: arguments.machine_choice()?,
        options: arguments.options(),
        rom_48,
        tr_dos,
        keeps_history: setup.is_some() || script.might_go_back(),
        stereo: arguments.stereo().unwrap_or_default(),
        data_folder: playing::data_folder(),
        has_log: true,
        has_player: setup.is_some(),
        spawn: system::spawn,
    };
    if let Some(setup) = &setup {
        config.machine = setup.first_machine();
        config.options.key_assist = setup.settings.key_assist;
        config.options.fast_load = setup.settings.loading != Loading::RealSpeed;
        config.options.traps &= config.options.fast_load;
    }
    let mut session = Session::new(config);
    session.reports().append(reports);
    if arguments.fail_on_error {
        session.debugging().note_failures();
    }

    let mut runner = Runner::new(script, arguments.timeout);
    // The app opens a folder, as the library.
    let has_folder =
        setup.is_some() && arguments.file.as_ref().is_some_and(|path| DISK.is_folder(path));
    let launch = arguments.file.as_ref().filter(|_| !has_folder).map(|path| {
        Launch::new(DISK, path, arguments.run, arguments.watch)
            .with_picked_machine(setup.as_ref().map(picked_machine))
    });
    let is_open = match runner.start(&arguments.labels, launch, &mut session, &mut stdio) {
        // In interactive play, a missing TR-DOS ROM is not fatal. Print the error, and let the app
        // ask for the ROM with its file browser.
        Err(error)
            if error.is::<NeedsTrDos>()
                && !arguments.has_script()
                && arguments.disk_b.is_none() =>
        {
            super::explain(&error);
            Ok(false)
        }
        // The app tries the file again, and shows the same error.
        Err(_) if arguments.from_desktop => Ok(false),
        started => started
            .and_then(|()| second_drive::insert(arguments, &mut session))
            .map(|()| !has_folder),
    };
    let outcome = is_open.and_then(|is_open| {
        console::catch_interrupts();
        match setup {
            Some(setup) => playing::play(
                setup,
                is_open,
                arguments,
                &mut session,
                &mut (&mut runner, &mut stdio),
            ),
            None => run_headless(arguments, &mut session, &mut runner, &mut stdio),
        }
    });
    outcome.and(runner.finish(&mut session, &mut stdio))
}

fn picked_machine(setup: &Setup) -> PickedMachine {
    let store = setup.store.clone();
    let flags = setup.machine_flags;
    Box::new(move |game| flags.remembered_for(game, &store))
}

/// Joins the steps of `-e` and `--script`, which can be mixed, in the order given.
fn script_in_order(
    arguments: &Arguments,
    matches: &ArgMatches,
    reports: &mut Reports,
) -> Result<Script> {
    let indices = |id| matches.indices_of(id).into_iter().flatten();
    let mut files = indices("scripts").zip(&arguments.scripts).peekable();
    let mut script = Script::default();
    for (index, step) in indices("steps").zip(&arguments.steps) {
        while let Some((_, path)) = files.next_if(|&(file_index, _)| file_index < index) {
            script.add_file(DISK, path, reports)?;
        }
        script.add_step(step)?;
    }
    files.try_for_each(|(_, path)| script.add_file(DISK, path, reports))?;
    Ok(script)
}

fn run_headless(
    arguments: &Arguments,
    session: &mut Session,
    runner: &mut Runner,
    stdio: &mut Stdio,
) -> Result<()> {
    let mut view = arguments.draw_every_frame.then(View::default);
    while !console::is_interrupted() {
        match runner.advance(session, stdio)? {
            Progress::NeedsFrame => session.run_frame()?,
            Progress::NeedsInput => {}
            Progress::Finished | Progress::Quit => break,
        }
        if let Some(view) = &mut view {
            let scene = Scene { hint: Hint::new(session.emulator(), None), ..Scene::default() };
            view.update(scene.framing.window_size(1), session.emulator().picture().into(), scene);
            std::hint::black_box(view.pixels());
        }
    }
    Ok(())
}
