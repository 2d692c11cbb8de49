//! Runs a machine for the debug adapter: headless until a program is launched, and then in a window.

use anyhow::Result;

use super::playing;
use crate::app::{MachineFlags, Setup, TURN};
use crate::emulator::{Command, Options};
use crate::hosts::dap::Adapter;
use crate::hosts::system::{self, Driver, console};
use crate::script::Progress;
use crate::session::{Config, Session};

pub fn serve() -> Result<()> {
    let mut session = Session::new(Config {
        options: Options { transcript: true, waits_at_scroll: true, ..Options::default() },
        data_folder: playing::data_folder(),
        spawn: system::spawn,
        ..Config::default()
    });
    let mut adapter = Adapter::new();
    console::catch_interrupts();
    let mut has_display = true;
    while !adapter.is_over() && !console::is_interrupted() {
        let progress = adapter.advance(&mut session)?;
        if adapter.take_window_request().is_some() {
            has_display = has_display && play(&mut adapter, &mut session)?;
            session.set_has_player(false);
            continue;
        }
        if progress == Progress::NeedsFrame {
            let ran = session.run_frame();
            session.reports().tolerate(ran);
        }
        if progress != Progress::NeedsFrame || adapter.is_only_waiting(&session) {
            adapter.rest(TURN);
        }
    }
    adapter.finish(&mut session)
}

/// Runs the launched program in a window, until the window is closed or the editor ends the
/// program. Returns false if no window could be opened.
fn play(adapter: &mut Adapter, session: &mut Session) -> Result<bool> {
    let machine_flags = MachineFlags::Decide(session.emulator().machine_choice());
    let setup = Setup {
        is_used_from_outside: true,
        load_cache: None,
        ..playing::setup(machine_flags, session.reports())?
    };
    session.apply(Command::KeyAssist(setup.settings.key_assist));
    match playing::play_in_window(setup, session, adapter) {
        Ok(played) => {
            session.reports().tolerate(played);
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
