//! Puts the controller's stops into words.

use crate::debug::{Hit, source_view, view};
use crate::firmware::interpreter;
use crate::script::IS_PAGE;
use crate::session::debugging::Stop;
use crate::session::{Message, Session};

/// If the machine has just stopped, logs why and where.
pub fn report_stop(session: &mut Session) {
    if !IS_PAGE && let Some(stop) = session.debugger.take_stop() {
        for line in stop_in_words(stop, session) {
            session.reports.log(Message::Plain(line));
        }
    }
}

/// The first line says why the machine has stopped, and any others say where.
pub fn stop_in_words(Stop { hit, goal, is_before_change }: Stop, session: &Session) -> Vec<String> {
    let (machine, debugger) = (session.emulator.machine(), &session.debugger);
    let (labels, breakpoints) = (debugger.labels(), &debugger.observer.breakpoints);
    let prefers_basic = hit.is_some() || goal.is_some_and(|goal| goal.is_basic());
    let next = view::next(machine, labels, prefers_basic);
    let mut lines = match (hit, hit.and_then(|hit| breakpoints.watched_variable(hit.number))) {
        (Some(Hit { number, access: Some(access) }), _) => {
            vec![
                format!("Watch {number}: {}", view::access(access, machine.memory(), labels)),
                next,
            ]
        }
        (Some(Hit { number, .. }), Some((variable, before))) => {
            let now = debugger.scope(machine).of_basic().value_of_variable(variable);
            let now = now.map_or("not set".to_owned(), |value| value.to_string());
            let change = match before {
                _ if is_before_change => format!("is {now}, and this changes it"),
                Some(before) if before.to_string() != now => {
                    format!("has changed from {before} to {now}")
                }
                _ => format!("is now {now}"),
            };
            vec![format!("Watch {number}: {variable} {change}"), next]
        }
        (Some(Hit { number, .. }), None) => vec![format!("Break {number}: {next}")],
        (None, _) => vec![next],
    };
    let is_basic = prefers_basic && interpreter::event(machine).is_some();
    lines.extend(source_view::stop(machine, labels, is_basic));
    lines
}
