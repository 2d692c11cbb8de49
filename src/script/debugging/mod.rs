//! Carries out the debugger's steps with the session's controller.

mod answers;
mod debug_files;
mod names;
mod stops;

use anyhow::{Result, anyhow, bail, ensure};

use answers::NO_PROFILE;
pub use debug_files::DebugFiles;
pub use stops::report_stop;

use super::debug_step::{DebugStep, Query};
use super::host::Host;
use super::waiting::StepFailed;
use crate::basic::stored;
use crate::debug::{Breakpoint, Expression, Stopwatch, Target, source_view, view};
use crate::firmware::{interpreter, sysvars};
use crate::hardware::machine::{AccessKind, Machine};
use crate::session::debugging::{Controller, StepUnit};
use crate::session::{Message, Session};

/// Starts a step, and returns what it prints. A step that runs the machine leaves the controller
/// with a run in progress.
pub fn start(
    step: DebugStep,
    is_typed: bool,
    debug_files: &mut DebugFiles,
    session: &mut Session,
    host: &dyn Host,
) -> Result<String> {
    if let DebugStep::AddBreakpoint(Breakpoint { target: Target::Source(name, _), .. })
    | DebugStep::Show(Query::List(Some(Target::Source(name, _)))) = &step
    {
        debug_files.read_listing(Some(name), session, host)?;
    }
    let Session { emulator, debugger, reports, .. } = session;
    let machine = emulator.machine();
    match step {
        DebugStep::AddBreakpoint(breakpoint) => {
            let mut lines = stored::lines(sysvars::program(machine.memory())).peekable();
            if let Target::Line(wanted, _) = breakpoint.target
                && lines.peek().is_some()
                && !lines.any(|line| line.number == wanted)
            {
                reports.warn(anyhow!("the program in memory has no line {wanted}"));
            }
            let target =
                names::watched(breakpoint.target, &debugger.scope(machine), machine, reports);
            let number = debugger.add_breakpoint(Breakpoint { target, ..breakpoint }, machine)?;
            if is_typed && let Some((breakpoint, site)) = debugger.breakpoints().get(number) {
                reports.log(Message::Plain(view::breakpoint(number, breakpoint, site)));
            }
        }
        DebugStep::Delete(numbers) => delete(&numbers, debugger, machine)?,
        DebugStep::Run(motion) => debugger.resume(motion, emulator)?,
        DebugStep::Back(unit, count) => {
            let undone = debugger.step_back(unit, count, emulator, || host.may_go_on());
            if undone < count && host.may_go_on() {
                let name = match unit {
                    StepUnit::Instruction => "back",
                    StepUnit::Statement => "statement back",
                    StepUnit::Line => "line back",
                };
                reports.warn(anyhow!(
                    "`{name}` undid only {undone}, because the rewind history goes back no further"
                ));
            }
        }
        DebugStep::ReverseContinue => {
            ensure!(!debugger.breakpoints().is_empty(), "no break or watch is set");
            if !debugger.reverse_continue(emulator, || host.may_go_on()) {
                return Err(failed_search("hit", session, host));
            }
        }
        DebugStep::LastWrite(address) => last_write(address, session, host)?,
        DebugStep::LastJump => last_jump(session, host)?,
        DebugStep::Until(address) => {
            let address = debugger.scope(machine).address(&address, 1)?;
            debugger.run_to(address, machine);
        }
        DebugStep::Call(address) => {
            let address = debugger.scope(machine).address(&address, 1)?;
            debugger.call(address, emulator)?;
        }
        DebugStep::Set { target, value } => {
            let is_at_basic = interpreter::event(machine).is_some();
            debugger.assign(&target, &value, false, emulator)?;
            if is_at_basic && names::is_register(&target) {
                names::note_hidden_variable(&target, &debugger.scope(emulator.machine()), reports);
            }
        }
        DebugStep::SaveCoverage(path) => debug_files.save_coverage(&path, session, host)?,
        DebugStep::SaveBeam(path) => return debug_files::save_beam(&path, session, host),
        DebugStep::Labels(path) => debug_files.read_labels(&[path], session, host)?,
        DebugStep::Trace(Some(path)) => debug_files.start_trace(&path, session, host)?,
        DebugStep::Trace(None) => debug_files.stop_trace(session)?,
        DebugStep::StartStopwatch => {
            debugger.set_stopwatch(Stopwatch::Since(machine.clock()), machine)
        }
        DebugStep::TimeLaps([from, to]) => {
            let scope = debugger.scope(machine);
            let ends = [scope.address(&from, 1)?, scope.address(&to, 1)?];
            if let Some(old @ Stopwatch::Laps(_)) = debugger.stopwatch() {
                let reading = view::stopwatch(old.read(machine));
                reports.warn(anyhow!(
                    "there is one stopwatch, so this replaces the last, which read: {reading}"
                ));
            }
            debugger.set_stopwatch(Stopwatch::between(ends), machine);
        }
        DebugStep::StartProfile => debugger.start_profile(emulator),
        DebugStep::StopProfile => {
            ensure!(debugger.profile().is_some(), NO_PROFILE);
            debugger.stop_profile();
        }
        DebugStep::Show(query) => return answers::answer(query, debugger, emulator, reports),
    }
    Ok(String::new())
}

/// Deletes the breakpoints with these numbers. With no numbers, it deletes them all.
fn delete(numbers: &[u32], debugger: &mut Controller, machine: &Machine) -> Result<()> {
    if let Some(number) = numbers.iter().find(|&&number| !debugger.breakpoints().has(number)) {
        bail!("there is no break or watch {number}; `breaks` lists them");
    }
    if numbers.is_empty() {
        debugger.clear_breakpoints(machine);
    }
    for &number in numbers {
        debugger.remove_breakpoint(number, machine);
    }
    Ok(())
}

/// The error for a search of the past that did not find what it wanted, or that Ctrl+C ended.
fn failed_search(wanted: &str, session: &Session, host: &dyn Host) -> anyhow::Error {
    if host.may_go_on() {
        let reason = format!("there is no earlier {wanted} in the rewind history");
        StepFailed::new(reason, session).into()
    } else {
        anyhow!("the search was cancelled")
    }
}

fn last_write(address: Expression, session: &mut Session, host: &dyn Host) -> Result<()> {
    let Session { emulator, debugger, reports, .. } = session;
    let machine = emulator.machine();
    let target = Target::Access(&[AccessKind::Write], address, 1);
    let target = names::watched(target, &debugger.scope(machine), machine, reports);
    let Some(hit) = debugger.return_to_last_write(target, emulator, || host.may_go_on())? else {
        return Err(failed_search("write", session, host));
    };
    if let Some(access) = hit.access {
        let line = view::access(access, emulator.machine().memory(), debugger.labels());
        reports.log(Message::Plain(line));
    }
    Ok(())
}

fn last_jump(session: &mut Session, host: &dyn Host) -> Result<()> {
    let Session { emulator, debugger, reports, .. } = session;
    if !debugger.return_to_last_jump(emulator, || host.may_go_on()) {
        return Err(failed_search("jump", session, host));
    }
    let calls = emulator.calls().calls;
    if let Some(fault) = source_view::stray_return(&calls, emulator.machine(), debugger.labels()) {
        reports.log(Message::Plain(fault));
    }
    Ok(())
}
