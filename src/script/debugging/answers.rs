//! Answers the debugger's steps that only look at the machine.

use anyhow::{Context, Result};

use crate::debug::Labels;
use crate::debug::{SourceLine, Target, Value, profile_view, source_view, view};
use crate::emulator::Emulator;
use crate::firmware::interpreter::{self, Position};
use crate::hardware::machine::Machine;
use crate::script::debug_step::Query;
use crate::session::Reports;
use crate::session::debugging::{Controller, Focus, Frame, Stack, go_subs};

pub const NO_PROFILE: &str = "there is no profile; `profile start` begins one";
pub const NO_SEARCH: &str = "there is no search; `search start` begins one";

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
            // The state has BASIC's statement already, so its listing's line is only a report, as at a stop.
            let is_at_basic = interpreter::event(machine).is_some();
            let mut source = source_view::stop(machine, labels, is_at_basic);
            if is_at_basic {
                source.drain(..).for_each(|line| reports.print(line));
            }
            for line in source.into_iter().chain([source_view::beam(machine)]) {
                text += &line;
                text.push('\n');
            }
            text
        }
        Query::Backtrace => backtrace(debugger, emulator),
        Query::Search => view::search(debugger.search().context(NO_SEARCH)?, labels, memory),
        Query::List(target) => list(target, debugger, machine)?,
        Query::Disassemble(start, count) => {
            let start =
                start.map_or(Ok(machine.cpu.pc().into()), |start| scope.address(&start, 1))?;
            view::listing(memory, labels, start, count)
        }
        Query::Dump(start, count) => view::dump(memory, scope.address(&start, 1)?, count),
        Query::Find { wanted, includes_rom } => view::find(machine, labels, &wanted, includes_rom),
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
        Query::GoSubs => view::statements(&go_subs(machine)?, &Labels::default(), memory),
        Query::Stopwatch => {
            let stopwatch = debugger
                .stopwatch()
                .context("the stopwatch has not been started; `stopwatch start` starts it");
            view::stopwatch(stopwatch?.read(machine)) + "\n"
        }
        Query::Profile(grouping, most_rows) => {
            let profile = debugger.profile().context(NO_PROFILE)?;
            let grouping = grouping.unwrap_or(profile.natural_grouping(labels));
            profile_view::tables(profile, grouping, most_rows, machine, labels)
        }
    })
}

/// The calls that have yet to return, and then the GO SUBs. At a BASIC statement, the ROM's own calls are
/// left out.
fn backtrace(debugger: &Controller, emulator: &Emulator) -> String {
    let machine = emulator.machine();
    let labels = debugger.labels();
    let is_at_basic = interpreter::event(machine).is_some();
    let statement =
        |frame| if let Frame::Statement(position) = frame { Some(position) } else { None };
    let focus = if is_at_basic { Focus::Source } else { Focus::Instruction };
    let frames = Stack::new(focus).frames(debugger, emulator).into_iter();
    let basic =
        view::statements(&Vec::from_iter(frames.filter_map(statement)), labels, machine.memory());
    if is_at_basic {
        return basic;
    }
    source_view::backtrace(&emulator.calls().calls, machine, labels) + &basic
}

fn list(target: Option<Target>, debugger: &Controller, machine: &Machine) -> Result<String> {
    let labels = debugger.labels();
    let memory = machine.memory();
    match (target, source_view::source_line(machine, labels)) {
        (Some(Target::Source(name, number)), _) => {
            let (SourceLine { file, .. }, _) = labels.source.code_from(&name, 0)?;
            source_view::source_lines(SourceLine { file, number }, machine, labels)
        }
        (Some(Target::Line(number, _)), _) => source_view::basic_lines(number, labels, memory),
        (Some(Target::Labelled(label)), _) => {
            let line = labels.source.labelled_line(&label);
            let line = line.with_context(|| format!("the listing has no label `{label}`"))?;
            source_view::basic_lines(line, labels, memory)
        }
        (_, Some(line)) => source_view::source_lines(line, machine, labels),
        (_, None) => {
            let position = Position::of(memory);
            source_view::basic_lines(
                if position.is_in_program() { position.line } else { 0 },
                labels,
                memory,
            )
        }
    }
}
