//! Runs a machine for the debug adapter: headless until a program is launched, and then in a window.

use anyhow::{Result, anyhow};
use clap::{Parser, ValueEnum};

use super::arguments::{Arguments, MachineName};
use super::playing;
use crate::app::TURN;
use crate::emulator::{Command, Emulator, MachineChoice, Options};
use crate::firmware::rom::AMSTRAD_48;
use crate::hosts::dap::Adapter;
use crate::hosts::system::{Driver, console};
use crate::script::Progress;
use crate::session::Session;

pub fn serve() -> Result<()> {
    let choice = choose_machine(None)?;
    let options =
        Options { transcript: true, waits_at_scroll: true, ..as_debugged()?.options(choice.rule) };
    let mut session = Session::new(Emulator::new(choice.model, AMSTRAD_48, options));
    session.data_folder = playing::folders().ok().map(|[_, data]| data);
    let mut adapter = Adapter::new(choose_machine);
    console::catch_interrupts();
    let mut has_display = true;
    while !adapter.is_over() && !console::is_interrupted() {
        let progress = adapter.advance(&mut session)?;
        if adapter.take_window_request().is_some() && has_display {
            has_display = play(&mut adapter, &mut session)?;
            continue;
        }
        if progress == Progress::NeedsFrame {
            let ran = session.run_frame();
            session.reports.tolerate(ran);
        }
        // Only the app has a use for events.
        session.reports.take_events();
        if progress != Progress::NeedsFrame || adapter.is_only_waiting(&session) {
            adapter.rest(TURN);
        }
    }
    adapter.finish(&mut session)
}

/// The flags that the adapter runs as if by.
fn as_debugged() -> Result<Arguments> {
    Ok(Arguments::try_parse_from(["spectris", "--debug"])?)
}

fn choose_machine(name: Option<&str>) -> Result<MachineChoice> {
    let named = |name| {
        let all = MachineName::value_variants().iter().filter_map(ValueEnum::to_possible_value);
        let names = Vec::from_iter(all.map(|value| value.get_name().to_owned())).join(", ");
        MachineName::from_str(name, true).map_err(|_| anyhow!("`machine` must be one of {names}"))
    };
    Arguments { machine: name.map(named).transpose()?, ..as_debugged()? }.machine_choice()
}

/// Plays until the window is closed, or the editor has finished. Returns false if there is no display.
fn play(adapter: &mut Adapter, session: &mut Session) -> Result<bool> {
    let mut setup = playing::setup(&as_debugged()?, &mut session.reports)?;
    setup.machine_flags = crate::app::MachineFlags::Decide(session.emulator.machine_choice());
    session.emulator.apply(Command::KeyAssist(setup.settings.key_assist));
    match playing::play_in_window(setup, session, adapter) {
        Ok(played) => {
            session.reports.tolerate(played);
            adapter.take_window_request();
            adapter.end_program(session);
            Ok(true)
        }
        Err(cause) => {
            adapter.say(format_args!(
                "There is no window, because {cause}. In this console, `text` shows the screen."
            ));
            Ok(false)
        }
    }
}
