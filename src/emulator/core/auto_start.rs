//! Starts what the user has opened, as soon as the ROM comes to its prompt.
//!
//! That can mean putting a program in memory, typing LOAD for a tape, or typing RUN after a load.

use std::sync::Arc;

use super::loading::{LOAD_PROGRAM, LoadStage};
use crate::basic::spelling::Purpose;
use crate::basic::{Part, Program};
use crate::firmware::typist::Typist;
use crate::firmware::{editor, program, rom, sysvars};
use crate::hardware::machine::{Hardware, Machine};

/// The most frames that a LOAD takes with the tape trap on, if its blocks are on the tape.
const TRAPPED_LOAD: u64 = 25;
/// The number of extra frames that a 128K's slower editor may take to reach the LOAD command.
const TYPING_ON_128K: u64 = 100;
/// The number of frames for which a +3's Loader tries its empty drive before it turns to the tape.
const TRYING_DRIVE: u64 = 200;
const FROM_TAPE: &[u8] = b"LOAD \"t:\": ";
/// The most frames that pass before the editor asks for a key, after restoring a snapshot that was
/// taken at the BASIC prompt.
const PROMPT_IN_SNAPSHOT: u64 = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AutoStart {
    /// A program to put in memory as soon as the editor is ready. `command` is typed at that time
    /// too.
    program: Option<Arc<Program>>,
    command: Option<Vec<u8>>,
    /// The RAMTOP that a CLEAR must set before the program and its machine code are put in memory.
    ramtop: Option<u16>,
    /// The program's parts that go on the screen. They wait until the editor has finished with it.
    pictures: Vec<Part>,
    /// The frame at which the command was typed, or `None` once the command has finished.
    typed_at: Option<u64>,
    /// The text of a RUN command that is to be typed later, and the condition for typing it.
    run: Option<(Vec<u8>, RunWhen)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunWhen {
    TapeHasLoaded,
    /// Type RUN only if the BASIC prompt appears before this frame. The limit is needed because a
    /// snapshot may have been taken either at the prompt or in a game.
    PromptBefore(u64),
}

fn run_command(line: Option<u16>) -> Vec<u8> {
    line.map_or("RUN".into(), |line| format!("RUN {line}").into())
}

/// The command that starts a program at a line. RUN would clear any variables or screen that come with it.
fn start_command(program: &Program, line: Option<u16>) -> Vec<u8> {
    if program.variables.is_empty() && !program.parts.iter().any(Part::is_on_screen) {
        run_command(line)
    } else {
        format!("GO TO {}", line.unwrap_or(0)).into()
    }
}

impl AutoStart {
    pub fn with_command(command: Option<Vec<u8>>) -> Self {
        Self { command, ..Self::default() }
    }

    pub fn with_program(program: Arc<Program>) -> Self {
        let command = program.autostart.map(|line| start_command(&program, Some(line)));
        Self { ramtop: program.ramtop(), program: Some(program), command, ..Self::default() }
    }

    pub fn run_when_loaded(&mut self, line: Option<u16>, stage: LoadStage, now: u64) {
        match (&self.program, stage) {
            (Some(_), _) if line.is_none() && self.command.is_some() => {}
            (Some(program), _) if program.parts.is_empty() => {
                self.command = Some(run_command(line))
            }
            (Some(program), _) => self.command = Some(start_command(program, line)),
            (None, LoadStage::Inserted | LoadStage::Loading) => {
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

    /// Whether a program is waiting for a CLEAR to make room for its machine code.
    pub fn is_making_room(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.ramtop().is_some())
    }

    /// Whether RUN is waiting to be typed, in case a snapshot that was just opened reaches the
    /// prompt.
    pub fn may_run_soon(&self, now: u64) -> bool {
        matches!(self.run, Some((_, RunWhen::PromptBefore(end))) if now < end)
    }

    /// Whether the automatically typed command is still running: it has neither returned to the
    /// prompt nor started a program. Becomes false once a trapped LOAD would have had time to
    /// finish.
    pub fn is_in_command(&self, stage: LoadStage, machine: &Machine) -> bool {
        let typing = match machine.model().hardware {
            _ if machine.memory().is_in_48k_mode() => 0,
            Hardware::Plus3 => TYPING_ON_128K + TRYING_DRIVE,
            _ => TYPING_ON_128K,
        };
        self.typed_at.is_some_and(|start| machine.frame() - start < typing + TRAPPED_LOAD)
            && stage != LoadStage::Settled
            && (stage != LoadStage::Loading || rom::is_running(machine))
    }

    /// Shows any screen that came with the program. Call it as a command starts.
    pub fn at_command(&mut self, machine: &mut Machine) {
        for part in self.pictures.drain(..) {
            machine.poke_unpaged(part.address, &part.bytes);
        }
    }

    /// Puts any waiting program in memory, and types any waiting command. Call it each time that
    /// the editor asks for a key.
    pub fn at_prompt(&mut self, stage: &mut LoadStage, machine: &mut Machine, typist: &mut Typist) {
        let now = machine.frame();
        if let Some(ramtop) = self.ramtop.take() {
            return typist.enter_line(machine.memory(), format!("CLEAR {ramtop}").as_bytes());
        }
        if self.is_making_room() && !typist.is_idle() {
            return;
        }
        if let Some(program) = self.program.take() {
            program::put(machine, &program);
            for part in &program.parts {
                if part.is_on_screen() {
                    self.pictures.push(part.clone());
                } else {
                    machine.poke_unpaged(part.address, &part.bytes);
                }
            }
            typist.list_again();
            *stage = LoadStage::Loaded;
        }
        let memory = machine.memory();
        let is_loading = matches!(stage, LoadStage::Inserted | LoadStage::Loading);
        if let Some((run, when)) = self.run.take_if(|_| !is_loading && self.command.is_none()) {
            let should_run = match when {
                // A program that started itself has already run, and is not run again.
                RunWhen::TapeHasLoaded => {
                    *stage == LoadStage::Loaded && sysvars::is_direct_command(memory)
                }
                RunWhen::PromptBefore(end) => {
                    now < end && editor::purpose(memory) == Purpose::Command
                }
            };
            if should_run {
                self.command = Some(run);
            }
        }
        if self.command.is_some() {
            self.typed_at = Some(now);
        } else if *stage != LoadStage::Inserted {
            self.typed_at = None;
        }
        if let Some(command) = self.command.take()
            && !(command == LOAD_PROGRAM.as_bytes() && typist.choose_tape_loader())
        {
            // +3 BASIC loads from a disk unless it is told otherwise.
            let wants_disk =
                machine.model().hardware == Hardware::Plus3 && sysvars::is_128_basic(memory);
            let prefix = if wants_disk && command.starts_with(LOAD_PROGRAM.as_bytes()) {
                FROM_TAPE
            } else {
                b""
            };
            typist.enter_line(memory, &[prefix, &command].concat());
        }
    }
}
