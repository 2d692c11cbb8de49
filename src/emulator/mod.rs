//! The machine with its conveniences: a keyboard that helps, and a tape that loads itself.

mod assistance;
mod command;
mod forecast;
mod history;
mod keyboard;
mod loading;
mod motor;
mod saved;
mod starting;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use command::{Command, Transport};
pub use forecast::Forecast;
use history::History;
use keyboard::{Keyboard, Reader};
pub use keyboard::{Source, Stroke};
use loading::{LOAD_CODE, Loading, Stage};
pub use saved::Saved;
use starting::Starting;

use crate::audio::Step;
use crate::basic::Program;
use crate::basic::spelling::Purpose;
use crate::cpu::AddressSet;
use crate::firmware::landmarks::{Landmark, Landmarks};
use crate::firmware::transcript::Transcript;
use crate::firmware::{editor, program, saver};
use crate::machine::{Machine, Model, Outputs, Picture, Rom, Stop};
use crate::tape::Tape;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub auto_load: bool,
    /// Load and save blocks at once when the ROM is asked to.
    pub traps: bool,
    /// Ask for top speed while the tape plays.
    pub fast_load: bool,
    pub key_assist: bool,
    pub transcript: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { auto_load: true, traps: true, fast_load: true, key_assist: true, transcript: false }
    }
}

/// What the machine is doing, as far as a user needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A tape is in, and the prompt waits for LOAD.
    AwaitingLoad,
    Loading {
        percent: usize,
    },
    /// A program has loaded, and has not been run.
    AwaitingRun,
    AtPrompt,
    Running,
}

/// Everything that decides the future.
#[derive(Clone, Debug, PartialEq)]
struct State {
    machine: Machine,
    keyboard: Keyboard,
    loading: Loading,
    starting: Starting,
    /// What the user asked for. A snapshot may ask for more, until the next reset.
    model: Model,
    /// A line has been typed since the program was last saved or replaced.
    is_edited: bool,
}

pub struct Emulator {
    state: State,
    options: Options,
    landmarks: Landmarks,
    stops: Arc<AddressSet>,
    outputs: Outputs,
    transcript: Option<Transcript>,
    notices: Vec<String>,
    history: Option<History>,
}

impl Emulator {
    pub fn new(model: Model, rom: &Rom, options: Options) -> Self {
        let landmarks = Landmarks::of(rom);
        let state = State {
            machine: Machine::new(model, rom),
            keyboard: Keyboard::new(options.key_assist, first_reader(&landmarks), 0),
            loading: Loading::default(),
            starting: Starting::default(),
            model,
            is_edited: false,
        };
        Self {
            state,
            options,
            stops: AddressSet::of(landmarks.addresses()).into(),
            landmarks,
            outputs: Outputs::default(),
            transcript: options.transcript.then(Transcript::default),
            notices: Vec::new(),
            history: None,
        }
    }

    /// Commands take effect between frames.
    pub fn apply(&mut self, command: Command) {
        if let Some(history) = &mut self.history {
            history.note(self.state.machine.frame(), &command);
        }
        self.perform(command);
    }

    fn perform(&mut self, command: Command) {
        let State { machine, keyboard, loading, starting, model, is_edited } = &mut self.state;
        let now = machine.frame();
        match command {
            Command::KeyDown(source, stroke) => keyboard.press(source, stroke, now),
            Command::KeyUp(source) => keyboard.release(source, now),
            Command::Joystick(switch, is_closed) => machine.joystick_mut().set(switch, is_closed),
            Command::LetGo => {
                machine.joystick_mut().centre();
                keyboard.release_host_keys();
            }
            Command::EnterLine(text) => keyboard.typist.enter_line(machine.memory(), &text),
            Command::Poke { address, bytes } => machine.memory_mut().set_bytes(address, &bytes),
            Command::OpenTape(tape) => self.open_tape(tape),
            Command::Tape(transport) => {
                loading.work_deck(transport, machine.deck_mut(&mut self.outputs))
            }
            Command::OpenProgram(program) => self.open_program(program),
            Command::PasteProgram(program) => {
                self.open_program(program);
                self.state.is_edited = true;
            }
            Command::RunWhenLoaded(line) => starting.run_when_loaded(line, loading.stage, now),
            Command::OpenSnapshot(snapshot) => {
                (*starting, *is_edited) = (Starting::default(), false);
                loading.start_afresh(machine.deck_mut(&mut self.outputs));
                machine.restore(*model, &snapshot, &mut self.outputs);
                loading.motor.follow(machine.deck());
                keyboard.reset(Reader::Program, now);
                if let Some(transcript) = &mut self.transcript {
                    transcript.end_line();
                    transcript.set_muted(false);
                }
            }
            Command::Nmi => machine.trigger_nmi(),
            Command::ResetAs(new) => {
                *model = new;
                self.perform(Command::Reset);
            }
            Command::Reset => {
                (*starting, *is_edited) = (Starting::default(), false);
                machine.reset(*model);
                keyboard.reset(first_reader(&self.landmarks), now);
                loading.reset(machine.deck_mut(&mut self.outputs));
            }
        }
    }

    pub fn run_frame(&mut self) {
        self.outputs.sound.clear();
        self.state.keyboard.start_frame(&mut self.state.machine);
        while let Stop::Address(address) = self.state.machine.run(&mut self.outputs, &self.stops) {
            match self.landmarks.at(address) {
                Some(landmark) => self.pass(landmark),
                None => self.state.machine.step(&mut self.outputs),
            }
        }
        self.state.loading.end_frame(&mut self.state.machine, &mut self.outputs);
        self.add_to_history();
    }

    pub fn machine(&self) -> &Machine {
        &self.state.machine
    }

    pub fn saved(&self) -> &Saved {
        &self.state.loading.saved
    }

    /// The tape that `Command::Tape` works on: the user's or, failing that, what has been saved.
    pub fn tape(&self) -> Option<Arc<Tape>> {
        self.state.loading.tape(self.machine().deck())
    }

    /// The frame just run.
    pub fn picture(&self) -> &Picture {
        self.outputs.video.picture()
    }

    /// The sound of the frame just run.
    pub fn sound(&self) -> &[Step] {
        &self.outputs.sound
    }

    /// A copy that will run exactly as this one would, with outputs of its own and no past.
    pub fn fork(&self) -> Self {
        Self {
            state: self.state.clone(),
            options: self.options,
            landmarks: self.landmarks.clone(),
            stops: Arc::clone(&self.stops),
            outputs: Outputs::default(),
            transcript: self.transcript.clone(),
            notices: Vec::new(),
            history: None,
        }
    }

    pub fn transcript(&mut self) -> Option<&mut Transcript> {
        self.transcript.as_mut()
    }

    /// What the user should be told about the last command.
    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    /// False for a ROM whose editor is not the one that we know.
    pub fn can_type(&self) -> bool {
        self.landmarks.has_editor()
    }

    pub fn spells_keywords(&self) -> bool {
        self.options.key_assist && self.can_type()
    }

    /// Whether the ROM is waiting for a command, or for the answer to an INPUT.
    pub fn wants_line(&self) -> bool {
        self.state.keyboard.editor_is_idle()
    }

    /// Whether the keyboard has passed from the editor to a command or a program.
    pub fn is_running_program(&self) -> bool {
        self.state.keyboard.reader() == Reader::Program
    }

    /// Whether a running program has looked at the joystick in the last two seconds.
    pub fn is_reading_joystick(&self) -> bool {
        self.is_running_program()
            && self.machine().frames_since_joystick_was_read().is_some_and(|frames| frames < 100)
    }

    pub fn line_was_rejected(&self) -> bool {
        self.wants_line() && self.state.keyboard.typist.line_was_rejected(self.machine().memory())
    }

    /// True until the machine has booted and, if a tape is to load itself, been told to load. A
    /// load by the trap is as good as instant, and so is included.
    pub fn is_starting(&self) -> bool {
        let State { machine, keyboard, loading, starting, .. } = &self.state;
        let is_typing = starting.is_waiting_for_editor() || !keyboard.typist.is_idle();
        keyboard.reader() == Reader::Booting
            || keyboard.reader() == Reader::Editor && is_typing
            || starting.may_run_soon(machine.frame())
            || self.options.traps && starting.is_in_command(loading.stage, machine)
    }

    /// Whether what is going on is only to be waited for, and is best run at top speed.
    /// Between the blocks of a tape it takes a `Forecast` to tell.
    pub fn wants_top_speed(&self, forecast: &mut Forecast) -> bool {
        let State { machine, loading, .. } = &self.state;
        let is_saving = self.landmarks.has(Landmark::SaveEnd) && saver::is_running(machine);
        self.is_starting()
            || self.state.keyboard.has_backlog() && !self.is_running_program()
            || self.options.fast_load
                && (is_saving
                    || loading.motor.is_heard(machine.deck())
                    || forecast.expects_more_loading(self))
    }

    pub fn activity(&self) -> Activity {
        let deck = self.machine().deck();
        let in_input = editor::purpose(self.machine().memory()) != Purpose::Command;
        match self.state.loading.stage {
            _ if deck.is_playing() => Activity::Loading { percent: deck.percent_played() },
            Stage::Loaded => Activity::AwaitingRun,
            _ if self.is_running_program() || in_input => Activity::Running,
            Stage::Inserted => Activity::AwaitingLoad,
            Stage::Settled | Stage::Loading => Activity::AtPrompt,
        }
    }

    /// The lines in memory, if some were typed and have not been saved.
    pub fn unsaved_program(&self) -> Option<Program> {
        program::in_snapshot(&self.machine().snapshot()).filter(|_| self.state.is_edited)
    }

    pub fn is_at_empty_prompt(&self) -> bool {
        let memory = self.machine().memory();
        self.state.keyboard.reader() == Reader::Editor
            && editor::purpose(memory) == Purpose::Command
            && editor::line_is_empty(memory)
    }

    /// At an empty prompt it takes the place of the old program, as by LOAD.
    fn open_program(&mut self, program: Arc<Program>) {
        if !(self.is_at_empty_prompt() && program::fits(self.machine().memory(), &program)) {
            self.perform(Command::Reset);
        }
        self.state.starting = Starting::with_program(program);
    }

    /// A machine that is booting or at an empty prompt is told to load it. Any other may be a game
    /// that has asked for the next side, and is left alone.
    fn open_tape(&mut self, tape: Arc<Tape>) {
        let is_free = self.state.keyboard.reader() == Reader::Booting || self.is_at_empty_prompt();
        let State { machine, loading, starting, .. } = &mut self.state;
        loading.insert(tape, machine.deck_mut(&mut self.outputs));
        *starting = Starting::default();
        let notice = if !self.options.auto_load {
            return;
        } else if !self.landmarks.has_editor() {
            "this ROM cannot be told to load it; type LOAD yourself"
        } else if is_free {
            let command = loading::load_command(machine.deck());
            *starting = Starting::with_command(command);
            match command {
                None => "it has no program or code header, so it is left in the deck",
                Some(LOAD_CODE) => {
                    "it starts with code and not BASIC, so it is loaded with LOAD \"\" CODE"
                }
                Some(_) => return,
            }
        } else {
            return;
        };
        self.notices.push(notice.to_owned());
    }
}

fn first_reader(landmarks: &Landmarks) -> Reader {
    if landmarks.has_editor() { Reader::Booting } else { Reader::Program }
}
