//! Answers the debugger's steps that only look at the machine.

use anyhow::{Context, Result};

use crate::debug::{SourceLine, Target, Value, source_view, view};
use crate::emulator::Emulator;
use crate::firmware::interpreter::{self, Position};
use crate::hardware::machine::Machine;
use crate::script::debug_step::Query;
use crate::session::Reports;
use crate::session::debugging::{Controller, go_subs};

pub const NO_PROFILE: &str = "there is no profile; `profile start` begins one";

pub fn answer(
    query: Query,
    debugger: &Controller,
    emulator: &Emulator,
    reports: &mut Reports,
) -> Result<String> {
    let machine = emulator.machine();
    let labels = debugger.labels();
    let scope = debugger.scope(machine);
    let memory = machine.memory();
    Ok(match query {
        Query::Breakpoints => view::breakpoints(debugger.breakpoints()),
        Query::Where => {
            let mut text = view::machine_state(machine, labels, emulator.is_in_program());
            let source = source_view::stop(machine, labels, interpreter::event(machine).is_some());
            for line in source.into_iter().chain([source_view::beam(machine)]) {
                text += &line;
                text.push('\n');
            }
            text
        }
        Query::Backtrace => source_view::backtrace(&emulator.calls().calls, machine, labels),
        Query::List(target) => list(target, debugger, machine)?,
        Query::Disassemble(start, count) => {
            let start =
                start.map_or(Ok(machine.cpu.pc().into()), |start| scope.address(&start, 1))?;
            view::listing(memory, labels, start, count)
        }
        Query::Dump(start, count) => view::dump(memory, scope.address(&start, 1)?, count),
        Query::Find(wanted) => view::find(machine, labels, &wanted),
        Query::Print(expression) => {
            let is_at_basic = interpreter::event(machine).is_some();
            let value = debugger.evaluate(&expression, is_at_basic, machine)?.value;
            if is_at_basic {
                for name in scope.preferring_basic(true).registers_in(&expression) {
                    reports.note(format_args!(
                        "BASIC has no variable `{name}`, so the name means the Z80's register"
                    ));
                }
            }
            match value {
                Value::Number(whole @ 0.0..=65535.0) if whole.fract() == 0.0 => {
                    format!("{whole} (0x{:X})\n", whole as u16)
                }
                other => format!("{other}\n"),
            }
        }
        Query::Variables => view::variables(memory),
        Query::GoSubs => view::statements(&go_subs(machine)?, memory),
        Query::Stopwatch => {
            let stopwatch = debugger
                .stopwatch()
                .context("the stopwatch has not been started; `stopwatch start` starts it");
            view::stopwatch(stopwatch?.read(machine)) + "\n"
        }
        Query::Profile(grouping) => {
            let profile = debugger.profile().context(NO_PROFILE)?;
            let grouping = grouping.unwrap_or(profile.natural_grouping(labels));
            view::profile(profile, grouping, machine, labels)
        }
    })
}

fn list(target: Option<Target>, debugger: &Controller, machine: &Machine) -> Result<String> {
    let labels = debugger.labels();
    let memory = machine.memory();
    match (target, source_view::source_line(machine, labels)) {
        (Some(Target::Source(name, number)), _) => {
            let (SourceLine { file, .. }, _) = labels.source.code_from(&name, 0)?;
            source_view::source_lines(SourceLine { file, number }, machine, labels)
        }
        (Some(Target::Line(number, _)), _) => source_view::basic_lines(number, memory),
        (_, Some(line)) => source_view::source_lines(line, machine, labels),
        (_, None) => {
            let position = Position::of(memory);
            source_view::basic_lines(
                if position.is_in_program() { position.line } else { 0 },
                memory,
            )
        }
    }
}
