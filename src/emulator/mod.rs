//! The machine with its conveniences: a keyboard that helps, and a tape that loads itself.

mod assistance;
mod choice;
mod command;
mod edits;
mod forecast;
mod history;
mod keyboard;
mod loading;
mod motor;
mod needs;
mod perform;
mod playback;
mod recorder;
mod redo;
mod reversing;
mod running;
mod saved;
mod starting;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use choice::{MachineChoice, MachineRule};
pub use command::{Command, Transport};
pub use edits::{Edit, EditKind, ProgramLines};
use edits::{EditLog, Editing};
pub use forecast::Forecast;
use history::History;
use keyboard::{Keyboard, Reader};
pub use keyboard::{Source, Stroke};
pub use loading::can_auto_load;
use loading::{Loading, Stage};
pub use playback::Ending;
use playback::Playback;
use recorder::Recorder;
use redo::Redo;
pub use saved::Saved;
use starting::Starting;

use crate::audio::Sound;
use crate::basic::spelling::Purpose;
use crate::firmware::Landmark;
use crate::firmware::landmarks::Landmarks;
use crate::firmware::screen_editor::Prompt128;
use crate::firmware::transcript::Transcript;
use crate::firmware::{editor, rom, saver, sysvars};
use crate::machine::{Machine, Model, Outputs, Picture, Rom, Watch};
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
    pub machine_rule: MachineRule,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            auto_load: true,
            traps: true,
            fast_load: true,
            key_assist: true,
            transcript: false,
            machine_rule: MachineRule::AsStated,
        }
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
    Playing {
        percent: usize,
    },
    /// A program has loaded, and has not been run.
    AwaitingRun,
    AtPrompt,
    Running,
}

/// Everything that decides the future.
#[derive(Clone, Debug, PartialEq)]
struct State<M = Machine> {
    machine: M,
    keyboard: Keyboard,
    loading: Loading,
    starting: Starting,
    playback: Option<Playback>,
    ending: Option<Ending>,
    /// What the user asked for, or the default. A file may ask for another.
    choice: MachineChoice,
    editing: Editing,
    /// This frame's keys have been set.
    is_in_frame: bool,
}

impl<M> State<M> {
    fn with_machine<Other>(&self, machine: Other) -> State<Other> {
        State {
            machine,
            keyboard: self.keyboard.clone(),
            loading: self.loading.clone(),
            starting: self.starting.clone(),
            playback: self.playback.clone(),
            ending: self.ending.clone(),
            choice: self.choice,
            editing: self.editing.clone(),
            is_in_frame: self.is_in_frame,
        }
    }
}

pub struct Emulator {
    state: State,
    options: Options,
    rom_48: Arc<Rom>,
    /// For each of `Model::ALL`.
    landmarks: [Arc<Landmarks>; Model::ALL.len()],
    /// No landmark can matter for the rest of the frame.
    is_idle: bool,
    outputs: Outputs,
    watch: Option<Arc<Watch>>,
    transcript: Option<Transcript>,
    notices: Vec<String>,
    history: Option<History>,
    redo: Redo,
    recorder: Option<Recorder>,
    edit_log: Option<EditLog>,
}

impl Emulator {
    pub fn new(model: Model, rom_48: &Rom, options: Options) -> Self {
        let state = State {
            machine: Machine::new(model, rom::images(model.hardware, rom_48)),
            keyboard: Keyboard::new(options.key_assist, Reader::Program, 0),
            loading: Loading::default(),
            starting: Starting::default(),
            playback: None,
            ending: None,
            choice: MachineChoice { model, rule: options.machine_rule },
            editing: Editing::default(),
            is_in_frame: false,
        };
        let mut emulator = Self {
            state,
            options,
            rom_48: Arc::new(*rom_48),
            landmarks: Model::ALL.map(|model| Arc::new(Landmarks::of(&model, rom_48))),
            is_idle: false,
            outputs: Outputs::default(),
            watch: None,
            transcript: options.transcript.then(Transcript::default),
            notices: Vec::new(),
            history: None,
            redo: Redo::default(),
            recorder: None,
            edit_log: None,
        };
        emulator.reset(model);
        emulator
    }

    fn landmarks(&self) -> &Arc<Landmarks> {
        let hardware = self.machine().model().hardware;
        &self.landmarks[Model::ALL.iter().position(|model| model.hardware == hardware).unwrap_or(0)]
    }

    pub fn machine(&self) -> &Machine {
        &self.state.machine
    }

    pub fn machine_choice(&self) -> MachineChoice {
        self.state.choice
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

    /// Nothing, between frames.
    pub fn unfinished_picture(&self) -> Option<Box<Picture>> {
        self.state.is_in_frame.then(|| self.machine().picture_so_far(&self.outputs))
    }

    pub fn is_between_frames(&self) -> bool {
        !self.state.is_in_frame
    }

    /// The sound of the frame just run.
    pub fn sound(&self) -> &Sound {
        &self.outputs.sound
    }

    /// A bit for each bank that the frame just run asked the paging port for.
    pub fn banks_asked_for(&self) -> u8 {
        self.outputs.banks_asked_for
    }

    /// A copy that will run exactly as this one would, with outputs of its own and no past.
    pub fn fork(&self) -> Self {
        Self {
            state: self.state.clone(),
            options: self.options,
            rom_48: Arc::clone(&self.rom_48),
            landmarks: self.landmarks.clone(),
            is_idle: false,
            outputs: Outputs::default(),
            watch: None,
            transcript: self.transcript.clone(),
            notices: Vec::new(),
            history: None,
            redo: self.redo.clone(),
            recorder: None,
            edit_log: None,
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
        self.landmarks().has(Landmark::KeyWanted)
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

    /// The same, but counting one that has handed the keyboard back for an INPUT.
    pub fn is_in_program(&self) -> bool {
        self.is_running_program() || editor::purpose(self.machine().memory()) != Purpose::Command
    }

    /// Whether a running program has looked at the joystick in the last two seconds.
    pub fn is_reading_joystick(&self) -> bool {
        self.is_running_program()
            && self.machine().frames_since_joystick_was_read().is_some_and(|frames| frames < 100)
    }

    pub fn line_was_rejected(&self) -> bool {
        self.wants_line() && self.state.keyboard.typist.line_was_rejected(self.machine().memory())
    }

    pub fn is_booting(&self) -> bool {
        self.state.keyboard.reader() == Reader::Booting
    }

    /// Whether a reset would lose nothing: no program has been typed, and none loaded.
    pub fn is_unused(&self) -> bool {
        let machine = self.machine();
        self.is_booting()
            || self.is_at_empty_prompt()
                && sysvars::program(machine.memory()).is_empty()
                && (machine.deck().tape().is_none() || machine.deck().is_unplayed())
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
        let is_saving = self.landmarks().has(Landmark::SaveEnd) && saver::is_running(machine);
        self.is_starting()
            || self.state.keyboard.has_backlog() && !self.is_running_program()
            || self.options.fast_load
                && (is_saving
                    || loading.motor.is_heard(machine.deck())
                    || forecast.expects_more_loading(self))
    }

    pub fn activity(&self) -> Activity {
        let deck = self.machine().deck();
        if let Some(playback) = self.playback() {
            return Activity::Playing { percent: playback.percent() };
        }
        match self.state.loading.stage {
            _ if deck.is_playing() => Activity::Loading { percent: deck.percent_played() },
            Stage::Loaded => Activity::AwaitingRun,
            _ if self.is_in_program() => Activity::Running,
            Stage::Inserted => Activity::AwaitingLoad,
            Stage::Settled | Stage::Loading => Activity::AtPrompt,
        }
    }

    pub fn is_at_empty_prompt(&self) -> bool {
        let keyboard = &self.state.keyboard;
        keyboard.reader() == Reader::Editor
            && keyboard.typist.is_at_empty_line(self.machine().memory())
    }

    pub fn is_at_128_menu(&self) -> bool {
        self.is_at_empty_prompt()
            && matches!(self.state.keyboard.typist.prompt_128, Some(Prompt128::MainMenu { .. }))
    }
}
