//! Answers the debugger's steps that only look at the machine.

use anyhow::{Context, Result};

use crate::debug::{SourceLine, Target, Value, source_view, view};
use crate::emulator::Emulator;
use crate::firmware::interpreter::{self, Position};
use crate::hardware::machine::Machine;
use crate::script::debug_step::Question;
use crate::session::debugging::Controller;
use crate::session::{Message, Reports};

pub const NO_PROFILE: &str = "there is no profile; `profile start` begins one";
pub const NO_STACK: &str = "BASIC's stack is not in use just now";

pub fn answer(
    question: Question,
    debugger: &Controller,
    emulator: &Emulator,
    reports: &mut Reports,
) -> Result<String> {
    let (machine, labels) = (emulator.machine(), debugger.labels());
    let (scope, observer) = (debugger.scope(machine), &debugger.observer);
    let memory = machine.memory();
    Ok(match question {
        Question::Breakpoints => view::breakpoints(&observer.breakpoints),
        Question::Where => {
            // These go with the messages, since scripts rely on what `where` prints.
            let more = source_view::stop(machine, labels, interpreter::event(machine).is_some());
            for line in more.into_iter().chain([source_view::beam(machine)]) {
                reports.log(Message::Plain(line));
            }
            view::whereabouts(machine, labels, emulator.is_in_program())
        }
        Question::Backtrace => source_view::backtrace(&emulator.calls().calls, machine, labels),
        Question::List(place) => list(place, debugger, machine)?,
        Question::Disassemble(start, count) => {
            let start =
                start.map_or(Ok(machine.cpu.pc().into()), |start| scope.address(&start, 1))?;
            view::listing(memory, labels, start, count)
        }
        Question::Dump(start, count) => view::dump(memory, scope.address(&start, 1)?, count),
        Question::Find(wanted) => view::find(machine, labels, &wanted),
        Question::Print(expression) => {
            let scope = scope.where_stopped();
            let value = scope.value(&expression)?;
            for name in
                scope.registers_in(&expression).filter(|_| interpreter::event(machine).is_some())
            {
                reports
                    .note(format_args!("BASIC has no variable `{name}`, so that is the register"));
            }
            match value {
                Value::Number(whole @ 0.0..=65535.0) if whole.fract() == 0.0 => {
                    format!("{whole} (0x{:X})\n", whole as u16)
                }
                other => format!("{other}\n"),
            }
        }
        Question::Variables => view::variables(memory),
        Question::GoSubs => view::go_subs(memory).context(NO_STACK)?,
        Question::Stopwatch => {
            let stopwatch = observer.stopwatch().context("the stopwatch has not been started");
            view::stopwatch(stopwatch?.read(machine)) + "\n"
        }
        Question::Profile(grouping) => {
            let profile = observer.profile.as_ref().context(NO_PROFILE)?;
            let grouping = grouping.unwrap_or(profile.natural_grouping(labels));
            view::profile(profile, grouping, machine, labels)
        }
    })
}

fn list(place: Option<Target>, debugger: &Controller, machine: &Machine) -> Result<String> {
    let (labels, memory) = (debugger.labels(), machine.memory());
    match (place, source_view::source_line(machine, labels)) {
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
