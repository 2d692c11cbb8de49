//! What is to be done for the user at the next prompt: a program put in, or a command typed.

use std::sync::Arc;

use super::loading::{LOAD_PROGRAM, Stage};
use crate::basic::Program;
use crate::basic::spelling::Purpose;
use crate::firmware::typist::Typist;
use crate::firmware::{editor, program, rom, sysvars};
use crate::machine::Machine;

/// Frames in which a trapped LOAD is sure to be over, if its blocks are on the tape.
const TRAPPED_LOAD: u64 = 25;
const TYPING_ON_128K: u64 = 100;
/// Frames in which a snapshot that was taken at the prompt is sure to ask for a key.
const PROMPT_IN_SNAPSHOT: u64 = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Starting {
    program: Option<Arc<Program>>,
    /// To be typed as soon as the editor is ready.
    command: Option<String>,
    /// The frame at which it was typed, until it has finished.
    typed_at: Option<u64>,
    run: Option<(String, RunWhen)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunWhen {
    TapeHasLoaded,
    PromptBefore(u64),
}

fn run_command(line: Option<u16>) -> String {
    line.map_or("RUN".to_owned(), |line| format!("RUN {line}"))
}

impl Starting {
    pub fn with_command(command: Option<&str>) -> Self {
        Self { command: command.map(str::to_owned), ..Self::default() }
    }

    pub fn with_program(program: Arc<Program>) -> Self {
        // RUN would clear the variables that come with it.
        let command = program.autostart.map(|line| match program.variables.is_empty() {
            true => run_command(Some(line)),
            false => format!("GO TO {line}"),
        });
        Self { program: Some(program), command, ..Self::default() }
    }

    pub fn run_when_loaded(&mut self, line: Option<u16>, stage: Stage, now: u64) {
        match (&self.program, stage) {
            (Some(_), _) if line.is_none() && self.command.is_some() => {}
            (Some(_), _) => self.command = Some(run_command(line)),
            (None, Stage::Inserted | Stage::Loading) => {
                self.run = Some((run_command(line), RunWhen::TapeHasLoaded))
            }
            (None, _) => {
                self.run =
                    Some((run_command(line), RunWhen::PromptBefore(now + PROMPT_IN_SNAPSHOT)))
            }
        }
    }

    pub fn is_waiting_for_editor(&self) -> bool {
        self.program.is_some() || self.command.is_some()
    }

    /// Whether a snapshot may yet come to the prompt and be told to RUN.
    pub fn may_run_soon(&self, now: u64) -> bool {
        matches!(self.run, Some((_, RunWhen::PromptBefore(end))) if now < end)
    }

    /// Whether the command has yet to end, by a prompt or by starting a program. It counts only for
    /// as long as a trapped LOAD should need.
    pub fn is_in_command(&self, stage: Stage, machine: &Machine) -> bool {
        let typing = if machine.memory().is_in_48k_mode() { 0 } else { TYPING_ON_128K };
        self.typed_at.is_some_and(|start| machine.frame() - start < typing + TRAPPED_LOAD)
            && stage != Stage::Settled
            && (stage != Stage::Loading || rom::is_running(machine))
    }

    /// To be called when the editor asks for a key.
    pub fn at_prompt(&mut self, stage: &mut Stage, machine: &mut Machine, typist: &mut Typist) {
        let now = machine.frame();
        if let Some(program) = self.program.take() {
            program::put(machine, &program);
            typist.list_again();
            *stage = Stage::Loaded;
        }
        let memory = machine.memory();
        let is_loading = matches!(stage, Stage::Inserted | Stage::Loading);
        if let Some((run, when)) = self.run.take_if(|_| !is_loading && self.command.is_none()) {
            self.command = Some(run).filter(|_| match when {
                // A program that started itself has had its run.
                RunWhen::TapeHasLoaded => {
                    *stage == Stage::Loaded && sysvars::is_direct_command(memory)
                }
                RunWhen::PromptBefore(end) => {
                    now < end && editor::purpose(memory) == Purpose::Command
                }
            });
        }
        if self.command.is_some() {
            self.typed_at = Some(now);
        } else if *stage != Stage::Inserted {
            self.typed_at = None;
        }
        if let Some(command) = self.command.take()
            && !(command == LOAD_PROGRAM && typist.choose_tape_loader())
        {
            typist.enter_line(memory, command.as_bytes());
        }
    }
}
