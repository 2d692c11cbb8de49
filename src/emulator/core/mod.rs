//! The deterministic core: a machine, and the helpers that work its keyboard, its tape deck and its
//! disk drive.
//!
//! The core carries out commands, starts and ends frames, and helps at the ROM's landmarks. What it
//! does depends only on its `State` and on those commands. It knows nothing of the past or of
//! recordings, and `runner` decides when its CPU runs.

mod assistance;
mod auto_start;
mod choice;
mod command;
mod disks;
mod edits;
mod interest;
mod keyboard;
mod loading;
mod motor;
mod needs;
mod play;
mod saved;
mod starting;
mod state;

use std::sync::Arc;

use assistance::LandmarkOutcome;
use auto_start::AutoStart;
pub use choice::{MachineChoice, MachineRule};
pub use command::{Command, Transport};
use disks::DiskShelf;
pub use disks::blank_disk;
use edits::EditTracker;
pub use edits::{Edit, EditKind, ProgramLines};
pub use interest::Interest;
use keyboard::{Keyboard, Reader};
pub use keyboard::{Source, Stroke};
use loading::TapeOperator;
pub use loading::{LoadedMachine, TapeRequest, can_auto_load};
pub use needs::first_program;
pub use play::{GameFile, GameId, GameKind, Play, PlayedGame};
pub use state::{Activity, Options, State};

use crate::firmware::landmarks::Landmarks;
use crate::firmware::line_printer::LinePrinter;
use crate::firmware::rom;
use crate::firmware::transcript::Transcript;
use crate::hardware::machine::{
    AddOnChoice, Hardware, Keys, Machine, Model, Outputs, Paper, Rom, Snapshot, Watch,
};

/// The emulator's state, together with the outputs that it has produced. No field but `state` has
/// any effect on what happens next.
pub struct Core {
    state: State,
    outputs: Outputs,
    notices: Vec<String>,
    /// The edits to the BASIC program, each with the clock at which it was made.
    edits: Vec<(u64, Edit)>,
    /// The T-state count up to which printed text is already in the transcript. Text that is
    /// printed earlier than this is being replayed, and is left out.
    transcribed_until: u64,
    /// Whether the editor is waiting for a key, and will get none for the rest of the frame.
    is_editor_served: bool,
}

impl Core {
    pub fn new(model: Model, rom_48: &Rom, options: Options) -> Self {
        let mut core = Self::with_state(State {
            machine: Machine::new(model, &rom::images(&model, rom_48)),
            options,
            rom_48: Arc::new(*rom_48),
            landmarks: Arc::new(Landmarks::of(&model, rom_48)),
            choice: MachineChoice { model, rule: options.machine_rule },
            keyboard: Keyboard::new(options.key_assist, Reader::Program, 0),
            tapes: TapeOperator::default(),
            shelf: DiskShelf::default(),
            tr_dos: None,
            auto_start: AutoStart::default(),
            edits: EditTracker::default(),
            transcript: options.transcript.then(Transcript::default),
            line_printer: LinePrinter::default(),
            play: Play::default(),
            is_in_frame: false,
        });
        let on_demand =
            options.add_on_choice.on_demand || options.machine_rule == MachineRule::Automatic;
        core.state.machine.fit(AddOnChoice { on_demand, ..options.add_on_choice });
        core.reset(model);
        // The first reset is not a change that an RZX recording needs to hear of, so clear its
        // flag.
        core.state.machine.take_outside_change();
        core
    }

    fn with_state(state: State) -> Self {
        Self {
            state,
            outputs: Outputs::default(),
            notices: Vec::new(),
            edits: Vec::new(),
            transcribed_until: 0,
            is_editor_served: false,
        }
    }

    /// Makes a copy of the core with empty outputs. If a frame is under way, the copy keeps that
    /// frame's sound so far, because the tape recorder has not heard it yet.
    pub fn fork(&self) -> Self {
        let mut copy = Self::with_state(self.state.clone());
        copy.transcribed_until = self.transcribed_until;
        if self.state.is_in_frame {
            copy.outputs.sound.steps.clone_from(&self.outputs.sound.steps);
        }
        copy
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Replaces the core's state with `state`, which must have been saved between frames.
    pub fn set_state(&mut self, state: State) {
        self.state = state;
        self.is_editor_served = false;
        self.outputs.video.start_again();
    }

    pub fn machine(&self) -> &Machine {
        &self.state.machine
    }

    /// Returns the machine and its outputs mutably, so that the CPU can be run.
    pub fn hardware(&mut self) -> (&mut Machine, &mut Outputs) {
        (&mut self.state.machine, &mut self.outputs)
    }

    pub fn outputs(&self) -> &Outputs {
        &self.outputs
    }

    pub fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    pub fn take_edits(&mut self) -> Vec<(u64, Edit)> {
        std::mem::take(&mut self.edits)
    }

    pub fn transcript(&mut self) -> Option<&mut Transcript> {
        self.state.transcript.as_mut()
    }

    /// Records that the transcript already has everything that will be printed up to `clock`.
    pub fn note_transcribed_until(&mut self, clock: u64) {
        self.transcribed_until = self.transcribed_until.max(clock);
    }

    /// Cancels `note_transcribed_until`, so that all text printed from now on is added to the
    /// transcript.
    pub fn forget_transcribed_future(&mut self) {
        self.transcribed_until = 0;
    }

    /// Starts a frame and sets the keyboard matrix for it. Does nothing if a frame is already under
    /// way.
    pub fn start_frame(&mut self) {
        if !std::mem::replace(&mut self.state.is_in_frame, true) {
            self.is_editor_served = false;
            self.state.machine.start_frame(&mut self.outputs);
            self.state.keyboard.start_frame(&mut self.state.machine);
        }
    }

    /// Ends the frame if its time is up, and returns whether it ended the frame.
    pub fn end_frame_if_over(&mut self) -> bool {
        let is_over = self.machine().frame_is_over();
        if is_over {
            self.end_recorded_frame();
            self.state.tapes.end_frame(&mut self.state.machine, &mut self.outputs);
            self.state.follow_play();
        }
        is_over
    }

    /// Ends the frame whatever the T-state, as RZX playback must. Unlike `end_frame_if_over`, this does
    /// not start or stop the tape's motor.
    pub fn end_recorded_frame(&mut self) {
        self.state.machine.end_frame(&mut self.outputs);
        self.state.is_in_frame = false;
    }

    /// The ROM's landmarks. The CPU must stop for `visit_landmark` at each one that `interest`
    /// includes.
    pub fn landmarks(&self) -> Arc<Landmarks> {
        Arc::clone(&self.state.landmarks)
    }

    pub fn interest(&self) -> Interest {
        Interest::of(&self.state, self.is_editor_served)
    }

    /// Handles the landmark that the CPU has reached, if any: updates the transcript and, if
    /// `may_help` is true, gives that landmark's assistance. The assistance may replace the keys
    /// that the next instruction sees. In that case this returns the real keys, which must be put
    /// back after that instruction so that no interrupt sees the replacements.
    pub fn visit_landmark(&mut self, may_help: bool, watch: Option<&Watch>) -> Option<Keys> {
        let State { machine, landmarks, transcript, .. } = &mut self.state;
        let landmark = landmarks.at(machine)?;
        let clock = machine.clock();
        let true_keys = machine.keys();
        if let Some(transcript) = transcript {
            transcript.follow(landmark, machine);
            if clock < self.transcribed_until {
                transcript.take();
            }
        }
        if !may_help {
            return None;
        }
        let outcome = assistance::assist(landmark, &mut self.state, &mut self.outputs, watch);
        self.is_editor_served = matches!(outcome, Some(LandmarkOutcome::EditorServed));
        match outcome? {
            LandmarkOutcome::ShowKeys(keys) => {
                self.state.machine.set_keys(keys);
                return Some(true_keys);
            }
            LandmarkOutcome::Report(edit) => self.edits.push((clock, edit)),
            LandmarkOutcome::EditorServed => {}
        }
        None
    }

    pub fn perform(&mut self, command: Command) {
        self.is_editor_served = false;
        if command.is_players_press() {
            self.state.play.note_input(self.state.machine.frame());
        }
        let State { machine, keyboard, tapes, shelf, auto_start, choice, .. } = &mut self.state;
        let now = machine.frame();
        match command {
            Command::KeyDown(source, stroke) => keyboard.press(source, stroke, now),
            Command::KeyUp(source) => keyboard.release(source, now),
            Command::Joystick(switch, is_closed) => machine.joystick_mut().set(switch, is_closed),
            Command::MoveMouse(right, down) => {
                if let Some(mouse) = machine.mouse_mut() {
                    mouse.move_by(right, down);
                }
            }
            Command::MouseButton(button, is_down) => {
                if let Some(mouse) = machine.mouse_mut() {
                    mouse.set(button, is_down);
                }
            }
            Command::LetGo => {
                if let Some(mouse) = machine.mouse_mut() {
                    mouse.pressed = 0;
                }
                machine.joystick_mut().centre();
                keyboard.release_host_keys();
            }
            Command::FastLoad(is_on) => {
                self.state.options.traps = is_on;
                self.state.options.fast_load = is_on;
            }
            Command::KeyAssist(is_on) => {
                keyboard.assist = is_on;
                self.state.options.key_assist = is_on;
            }
            Command::EnterLine(text) => keyboard.typist.enter_line(machine.memory(), &text),
            Command::Poke { address, bytes } => machine.poke(address, &bytes),
            Command::PokeBank { bank, address, bytes } => machine.poke_bank(bank, address, &bytes),
            Command::SetRegisters(registers) => machine.set_registers(&registers),
            Command::SetLatch(latch, value) => machine.set_latch(latch, value, &mut self.outputs),
            Command::OpenTape(tape) => {
                self.change_machine_for(&tape);
                self.open_tape(tape);
            }
            Command::OpenTapeOnThisMachine(tape) => self.open_tape(tape),
            Command::SkipLoading(loaded) => {
                let mut deck = machine.deck().clone();
                deck.wind_to(loaded.tape);
                let model = *machine.model();
                self.restore_like(model, &Snapshot { deck: Some(deck), ..loaded.snapshot.clone() });
            }
            Command::LendTape { tape, block } => {
                tapes.lend(tape, block, machine.deck_mut(&mut self.outputs))
            }
            Command::Tape(button) => tapes.work_deck(button, machine.deck_mut(&mut self.outputs)),
            Command::OpenDisk(disk) => self.open_disk(disk),
            Command::InsertDisk(letter, disk) => shelf.change(letter, Some(disk), machine),
            Command::ReplaceDisk(disk) => shelf.replace(disk, machine),
            Command::FitTrDos(image) => {
                if machine.model().hardware.is_pentagon() {
                    machine.fit_tr_dos(&image);
                }
                self.state.tr_dos = Some(image);
            }
            Command::OpenCartridge(image) => {
                let model = Some(choice.model).filter(|it| it.hardware.has_sinclair_ula());
                let model = model.unwrap_or(choice.model_of(Hardware::Spectrum48));
                self.reset_with(model, Some(&image));
            }
            Command::FitUlaPlus(ula_plus) => machine.fit_ula_plus(ula_plus),
            Command::OpenProgram(program) => self.open_program(program),
            Command::PasteProgram(program) => self.paste_program(program),
            Command::RunWhenLoaded(line) => auto_start.run_when_loaded(line, tapes.stage, now),
            Command::OpenSnapshot(snapshot) => self.restore(&snapshot),
            // The RZX driver carries out these commands.
            Command::Play(_) | Command::TakeOver => {}
            Command::TearOffPaper => {
                *machine.paper_mut() = Paper::default();
                self.state.line_printer = LinePrinter::default();
            }
            Command::Nmi => machine.trigger_nmi(),
            Command::Reset => {
                let model = choice.same_model(machine.model());
                let cartridge = machine.memory().cartridge().copied();
                self.reset_with(model, cartridge.as_ref());
                if model.hardware.is_pentagon() {
                    self.start_disk();
                }
            }
            Command::ResetAfresh => self.reset(self.state.choice.model),
            Command::ResetAs(new) => {
                *choice = new;
                self.reset(new.model);
                if new.model.hardware.is_pentagon() {
                    self.start_disk();
                }
            }
            Command::ResetFor(model) => self.reset(model),
            Command::SetGame(played) => self.state.play.set_game(played),
            Command::SetSide(side) => self.state.play.set_side(side),
            Command::SetSecondDisk(file) => self.state.play.set_second_disk(file),
        }
    }
}
