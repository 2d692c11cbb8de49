//! Carries out the debugger's steps with the session's controller.

mod answers;
mod debug_files;
mod names;
mod stops;

use anyhow::{Context, Result, anyhow, bail, ensure};

use answers::{NO_PROFILE, NO_SEARCH};
pub use debug_files::DebugFiles;
pub use stops::{failed_assertion, report_stop};

use super::debug_step::{DebugStep, Query};
use super::host::Host;
use super::waiting::StepFailed;
use crate::basic::stored;
use crate::debug::{
    Breakpoint, Comparison, Expression, MemorySearch, Stopwatch, Target, source_view, view,
};
use crate::firmware::{interpreter, sysvars};
use crate::hardware::machine::AccessKind;
use crate::session::Session;
use crate::session::debugging::StepUnit;

/// Starts a debugger step, and returns the text that it prints. A step that runs the machine only
/// starts the run, and the caller must then run frames. `is_typed` means that a person typed the
/// step at the prompt.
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
        debug_files.read_named_listing(name, session, host)?;
    }
    let machine = session.emulator().machine();
    let scope = session.debugger().scope(machine);
    match step {
        DebugStep::AddBreakpoint(breakpoint) => add_breakpoint(breakpoint, is_typed, session)?,
        DebugStep::Delete(numbers) => delete(&numbers, session)?,
        DebugStep::Run(motion) => session.debugging().resume(motion)?,
        DebugStep::Back(unit, count) => {
            let undone = session.debugging().step_back(unit, count, || host.may_go_on());
            if undone < count && host.may_go_on() {
                let name = match unit {
                    StepUnit::Instruction => "back",
                    StepUnit::Statement => "statement back",
                    StepUnit::Line => "line back",
                };
                session.reports().warn(anyhow!(
                    "`{name}` undid only {undone}, because the rewind history goes back no further"
                ));
            }
        }
        DebugStep::ReverseContinue => {
            ensure!(
                !session.debugger().breakpoints().is_empty(),
                "no break or watch is set, so there is no hit to go back to"
            );
            if !session.debugging().reverse_continue(|| host.may_go_on()) {
                return Err(failed_search("hit", session, host));
            }
        }
        DebugStep::LastWrite(address) => last_write(address, session, host)?,
        DebugStep::LastJump => last_jump(session, host)?,
        DebugStep::Until(address) => {
            let address = scope.address(&address, 1)?;
            session.debugging().run_to(address);
        }
        DebugStep::Call(address) => {
            let address = scope.address(&address, 1)?;
            session.debugging().call(address)?;
        }
        DebugStep::Set { target, value } => {
            let is_at_basic = interpreter::event(machine).is_some();
            session.debugging().assign(&target, &value, false)?;
            if is_at_basic && names::is_register(&target) {
                session.inspect(|debugger, emulator, reports| {
                    names::note_hidden_variable(
                        &target,
                        &debugger.scope(emulator.machine()),
                        reports,
                    )
                });
            }
        }
        DebugStep::SaveCoverage(path) => debug_files::save_coverage(&path, session, host)?,
        DebugStep::SaveExecutionMap(path) => {
            let profile = session.debugger().profile().context(NO_PROFILE)?;
            host.files()?.write(&path, &profile.execution_map(machine))?;
        }
        DebugStep::SaveGraphics { address, size, path } => {
            let address = scope.address(&address, size[0] * size[1])?;
            debug_files::save_graphics(address, size, &path, machine.memory(), host)?;
        }
        DebugStep::StartSearch => {
            let search = MemorySearch::start(machine);
            session.debugging().set_search(search);
        }
        DebugStep::NarrowSearch(comparison) => narrow_search(comparison, is_typed, session)?,
        DebugStep::SaveBeam(path) => return debug_files::save_beam(&path, session, host),
        DebugStep::Labels(path) => debug_files.read_labels(&[path], session, host)?,
        DebugStep::Trace(Some(path)) => debug_files.start_trace(&path, session, host)?,
        DebugStep::Trace(None) => debug_files.stop_trace(session)?,
        DebugStep::StartStopwatch => {
            let stopwatch = Stopwatch::Since(machine.clock());
            session.debugging().set_stopwatch(stopwatch);
        }
        DebugStep::TimeLaps([from, to]) => {
            let ends = [scope.address(&from, 1)?, scope.address(&to, 1)?];
            if let Some(old @ Stopwatch::Laps(_)) = session.debugger().stopwatch() {
                let reading = view::stopwatch(old.read(machine));
                session.reports().warn(anyhow!(
                    "there is one stopwatch, so this step replaces the earlier timing, which read: {reading}"
                ));
            }
            session.debugging().set_stopwatch(Stopwatch::between(ends));
        }
        DebugStep::StartProfile => session.debugging().start_profile(),
        DebugStep::StopProfile => {
            ensure!(session.debugger().profile().is_some(), NO_PROFILE);
            session.debugging().stop_profile();
        }
        DebugStep::Show(query) => {
            return session.inspect(|debugger, emulator, reports| {
                answers::answer(query, debugger, emulator, reports)
            });
        }
    }
    Ok(String::new())
}

fn narrow_search(comparison: Comparison, is_typed: bool, session: &mut Session) -> Result<()> {
    let machine = session.emulator().machine();
    let search = match (session.debugger().search(), comparison) {
        (Some(search), _) => search.narrowed(comparison, machine.memory()),
        (None, Comparison::Equals(_)) => {
            MemorySearch::start(machine).narrowed(comparison, machine.memory())
        }
        (None, _) => bail!(NO_SEARCH),
    };
    if is_typed {
        session.reports().print(format!("{} left", search.count()));
    }
    session.debugging().set_search(search);
    Ok(())
}

fn add_breakpoint(breakpoint: Breakpoint, is_typed: bool, session: &mut Session) -> Result<()> {
    if let Target::Line(wanted, _) = breakpoint.target {
        let program = sysvars::program(session.emulator().machine().memory());
        let numbers: Vec<u16> = stored::lines(program).map(|line| line.number).collect();
        if !numbers.is_empty() && !numbers.contains(&wanted) {
            session.reports().warn(anyhow!("the program in memory has no line {wanted}"));
        }
    }
    let target = watched(breakpoint.target, session);
    let number = session.debugging().add_breakpoint(Breakpoint { target, ..breakpoint })?;
    if is_typed && let Some((breakpoint, site)) = session.debugger().breakpoints().get(number) {
        let line = view::breakpoint(number, breakpoint, site);
        session.reports().print(line);
    }
    Ok(())
}

/// Turns a watchpoint's target into a watch on a BASIC variable, if it names one. Any other target
/// is returned unchanged.
fn watched(target: Target, session: &mut Session) -> Target {
    session.inspect(|debugger, emulator, reports| {
        names::watched(target, &debugger.scope(emulator.machine()), reports)
    })
}

/// Deletes the breakpoints with these numbers. With no numbers, it deletes them all.
fn delete(numbers: &[u32], session: &mut Session) -> Result<()> {
    let mut debugger = session.debugging();
    if let Some(number) = numbers.iter().find(|&&number| !debugger.breakpoints().has(number)) {
        bail!("there is no break or watch {number}; `breaks` lists them");
    }
    if numbers.is_empty() {
        debugger.clear_breakpoints();
    }
    for &number in numbers {
        debugger.remove_breakpoint(number);
    }
    Ok(())
}

/// The error for a search of the rewind history that found nothing, or that Ctrl+C cancelled.
/// `wanted` names what was sought, such as "write".
fn failed_search(wanted: &str, session: &Session, host: &dyn Host) -> anyhow::Error {
    if host.may_go_on() {
        let reason = format!("there is no earlier {wanted} in the rewind history");
        StepFailed::new(reason, session).into()
    } else {
        anyhow!("the search was cancelled")
    }
}

fn last_write(address: Expression, session: &mut Session, host: &dyn Host) -> Result<()> {
    let target = watched(Target::Access(&[AccessKind::Write], address, 1), session);
    let Some(hit) = session.debugging().return_to_last_write(target, || host.may_go_on())? else {
        return Err(failed_search("write", session, host));
    };
    if let Some(access) = hit.access {
        let memory = session.emulator().machine().memory();
        let line = view::access(access, memory, session.debugger().labels());
        session.reports().print(line);
    }
    Ok(())
}

fn last_jump(session: &mut Session, host: &dyn Host) -> Result<()> {
    if !session.debugging().return_to_last_jump(|| host.may_go_on()) {
        return Err(failed_search("jump", session, host));
    }
    let emulator = session.emulator();
    let calls = emulator.calls().calls;
    let labels = session.debugger().labels();
    if let Some(fault) = source_view::stray_return(&calls, emulator.machine(), labels) {
        session.reports().print(fault);
    }
    Ok(())
}
