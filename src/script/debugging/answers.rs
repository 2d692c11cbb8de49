//! The steps that only look.

use anyhow::{Context, Result};

use super::step::Question;
use super::{Debugging, NO_PROFILE};
use crate::basic::variables;
use crate::debug::view;
use crate::emulator::Emulator;

impl Debugging {
    pub(super) fn answer(&self, question: Question, emulator: &Emulator) -> Result<String> {
        let (machine, labels, scope) = (emulator.machine(), self.labels(), self.scope(emulator));
        let memory = machine.memory();
        Ok(match question {
            Question::Points => self.debugger.points.list(),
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
                let stopwatch =
                    self.debugger.stopwatch().context("the stopwatch has not been started");
                stopwatch?.reading(machine) + "\n"
            }
            Question::Profile(grouping) => {
                let profile = self.debugger.profile.as_ref().context(NO_PROFILE)?;
                profile.table(grouping.unwrap_or(profile.natural_grouping(labels)), machine, labels)
            }
        })
    }
}
