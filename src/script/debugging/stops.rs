//! Puts the controller's stops into words.

use crate::debug::{CommentKind, source_view, view};
use crate::firmware::interpreter;
use crate::session::Session;
use crate::session::debugging::{Focus, Stop, StopReason};

/// If the machine has just stopped because an ASSERTION in its source is false, says so.
pub fn failed_assertion(session: &Session) -> Option<String> {
    let debugger = session.debugger();
    let (breakpoint, _) = debugger.breakpoints().get(debugger.stop()?.reason.breakpoint()?)?;
    let scope = debugger.scope(session.emulator().machine());
    let values = breakpoint.condition.iter().map(|it| format!(": {}", scope.explanation(it)));
    let message = format!("{} is false{}", breakpoint.text, String::from_iter(values));
    (breakpoint.comment == Some(CommentKind::Assertion)).then_some(message)
}

/// Logs the messages of any logpoints and, if the machine has just stopped, why and where.
pub fn report_stop(session: &mut Session) {
    let mut lines = session.debugging().take_log();
    lines.extend(failed_assertion(session));
    lines.into_iter().for_each(|line| session.reports().print(line));
    if let Some(stop) = session.debugging().take_stop() {
        for line in describe(stop, session) {
            session.reports().print(line);
        }
    }
}

/// The lines that report a stop: why the machine stopped, what it will run next, and the source
/// line of that code if it is known.
fn describe(Stop { reason, focus }: Stop, session: &Session) -> Vec<String> {
    let machine = session.emulator().machine();
    let labels = session.debugger().labels();
    // A pause can come in the middle of a BASIC statement, so it always shows the Z80 instruction.
    let prefers_basic = focus == Focus::Source && reason != StopReason::Pause;
    let next = view::next(machine, labels, prefers_basic);
    let mut lines = match reason {
        StopReason::Pause | StopReason::Entry | StopReason::Step => vec![next],
        StopReason::Breakpoint(number) => vec![format!("Break {number}: {next}")],
        StopReason::Access(number, access) => {
            let access = view::access(access, machine.memory(), labels);
            vec![format!("Watch {number}: {access}"), next]
        }
        StopReason::Variable(number, change) => vec![format!("Watch {number}: {change}"), next],
    };
    let is_basic = prefers_basic && interpreter::event(machine).is_some();
    lines.extend(source_view::stop(machine, labels, is_basic));
    lines
}
