//! Answers the debugger's steps that only look at the machine.

use anyhow::{Context, Result};

use crate::basic::variables;
use crate::debug::view;
use crate::emulator::Emulator;
use crate::script::debug_step::Question;
use crate::session::debugging::Controller;

pub const NO_PROFILE: &str = "there is no profile; `profile start` begins one";

pub fn answer(question: Question, debugger: &Controller, emulator: &Emulator) -> Result<String> {
    let (machine, labels) = (emulator.machine(), debugger.labels());
    let (scope, observer) = (debugger.scope(machine), &debugger.observer);
    let memory = machine.memory();
    Ok(match question {
        Question::Points => view::points(&observer.points),
        Question::Where => view::whereabouts(machine, labels, emulator.is_in_program()),
        Question::Disassemble(start, count) => {
            let start = start.map_or(Ok(machine.cpu.pc()), |start| scope.address(&start, 1))?;
            view::listing(memory, labels, start, count)
        }
        Question::Dump(start, count) => view::dump(memory, scope.address(&start, 1)?, count),
        Question::Find(wanted) => view::find(machine, labels, &wanted),
        Question::Print(expression) => match scope.where_stopped().value(&expression)? {
            whole @ 0.0..=65535.0 if whole.fract() == 0.0 => {
                format!("{whole} (0x{:X})\n", whole as u16)
            }
            whole if whole.fract() == 0.0 => format!("{whole}\n"),
            other => variables::shown(other) + "\n",
        },
        Question::Variables => view::variables(memory),
        Question::GoSubs => {
            view::go_subs(memory).context("BASIC's stack is not in use just now")?
        }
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
