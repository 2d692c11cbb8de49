//! Carries out commands.

use std::sync::Arc;

use super::edits::{Edit, EditKind, Editing};
use super::keyboard::Reader;
use super::loading::{self, LOAD_CODE};
use super::redo::Stamped;
use super::starting::Starting;
use super::{Command, Emulator, MachineChoice, MachineRule, State, needs};
use crate::basic::Program;
use crate::firmware::{program, rom, sysvars};
use crate::machine::{Hardware, Model, Snapshot};
use crate::tape::Tape;

impl Emulator {
    /// Keys wait for the next frame. The rest takes effect at once.
    pub fn apply(&mut self, command: Command) {
        self.redo_what_is_due();
        self.prepare_edit_log_for(&command);
        self.redo.give_way_to(&command);
        self.note_and_perform(command);
    }

    pub(super) fn note_and_perform(&mut self, command: Command) {
        if let Some(history) = &mut self.history {
            let (clock, is_in_frame) = (self.state.machine.clock(), self.state.is_in_frame);
            history.note(Stamped { clock, is_in_frame, command: command.clone() });
        }
        match &command {
            // A shift may be on its way to one of the window's own keys.
            Command::KeyDown(_, stroke) if stroke.is_shift() => {}
            Command::KeyDown(..) | Command::Joystick(_, true) | Command::Nmi => self.take_over(),
            _ => {}
        }
        self.is_idle = false;
        self.perform(command);
        if self.state.machine.take_outside_change().is_some() {
            self.break_off_recording();
        }
    }

    fn perform(&mut self, command: Command) {
        let State { machine, keyboard, loading, starting, choice, .. } = &mut self.state;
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
            Command::Poke { address, bytes } => machine.poke(address, &bytes),
            Command::PokeBank { bank, address, value } => machine.poke_bank(bank, address, value),
            Command::SetRegisters(registers) => machine.set_registers(&registers),
            Command::OpenTape(tape) => self.open_tape(tape),
            Command::Tape(transport) => {
                loading.work_deck(transport, machine.deck_mut(&mut self.outputs))
            }
            Command::OpenProgram(program) => self.open_program(program),
            Command::PasteProgram(program) => {
                let (before, after) = (self.program_lines(), program.lines[..].into());
                self.open_program(program);
                self.note_edit(Edit { kind: EditKind::Typed, before, after });
            }
            Command::RunWhenLoaded(line) => starting.run_when_loaded(line, loading.stage, now),
            Command::OpenSnapshot(snapshot) => self.restore(&snapshot),
            Command::Play(rzx) => self.start_playback(rzx),
            Command::TakeOver => self.take_over(),
            Command::Nmi => machine.trigger_nmi(),
            Command::Reset => self.reset(self.same_model()),
            Command::ResetAfresh => self.reset(self.state.choice.model),
            Command::ResetAs(new) => {
                *choice = new;
                self.reset(new.model);
            }
            Command::ResetFor(model) => self.reset(model),
        }
    }

    /// The model of this hardware, with the quirks and the way of starting that the user asked for.
    fn like_the_users(&self, hardware: Hardware) -> Model {
        let own = self.state.choice.model;
        let model =
            Model::of(hardware).unwrap_or(own).with_quirks(own.issue_2, own.has_late_timings());
        if own.usr_0 { model.in_usr_0_mode() } else { model }
    }

    /// The machine that is running, without any quirks that only a snapshot brought.
    fn same_model(&self) -> Model {
        let running = self.machine().model();
        let model = self.like_the_users(running.hardware);
        if running.usr_0 { model.in_usr_0_mode() } else { model }
    }

    /// What to change to, for a file that needs a 128K.
    fn other_model_for(&self, needed: Option<Hardware>) -> Option<Model> {
        let MachineChoice { model, rule } = self.state.choice;
        let may_change = !self.machine().model().hardware.has_128_basic();
        match needed.filter(|_| may_change)? {
            _ if model.hardware.has_128_basic() => Some(model),
            hardware => (rule != MachineRule::Fixed).then(|| self.like_the_users(hardware)),
        }
    }

    /// The machine that a listing would be opened on.
    pub fn model_for(&self, program: &Program) -> Model {
        let model = self.other_model_for(needs::of_program(program)).unwrap_or(self.same_model());
        // USR 0 mode has only 48 BASIC.
        Model { usr_0: model.usr_0 && !program.uses_128_basic(), ..model }
    }

    fn forget_what_was_running(&mut self) {
        let state = &mut self.state;
        (state.starting, state.editing) = (Starting::default(), Editing::default());
        (state.playback, state.ending) = (None, None);
        self.break_off_recording();
    }

    pub(super) fn reset(&mut self, model: Model) {
        self.forget_what_was_running();
        self.state.machine.reset(model, rom::images(model.hardware, &self.rom_48));
        self.state.machine.take_outside_change();
        let reader = if self.can_type() { Reader::Booting } else { Reader::Program };
        let State { machine, keyboard, loading, .. } = &mut self.state;
        keyboard.reset(reader, machine.frame());
        loading.reset(machine.deck_mut(&mut self.outputs));
    }

    pub(super) fn restore(&mut self, snapshot: &Snapshot) {
        self.forget_what_was_running();
        let State { machine, keyboard, loading, choice, is_in_frame, .. } = &mut self.state;
        loading.start_afresh(machine.deck_mut(&mut self.outputs));
        machine.restore(
            choice.model,
            rom::images(snapshot.hardware, &self.rom_48),
            snapshot,
            &mut self.outputs,
        );
        machine.take_outside_change();
        loading.motor.follow(machine.deck());
        keyboard.reset(Reader::Program, machine.frame());
        *is_in_frame = false;
        if let Some(transcript) = &mut self.transcript {
            transcript.join_running_program();
        }
    }

    /// At an empty prompt it takes the place of the old program, as by LOAD.
    fn open_program(&mut self, program: Arc<Program>) {
        let memory = self.machine().memory();
        let lacks_128_basic = program.uses_128_basic() && !sysvars::is_128_basic(memory);
        if !self.is_at_empty_prompt() || !program::fits(memory, &program) || lacks_128_basic {
            self.reset(self.model_for(&program));
        }
        self.state.starting = Starting::with_program(program);
    }

    /// A machine that is booting or at an empty prompt is told to load it. Any other may be a game
    /// that has asked for the next side, and is left alone.
    fn open_tape(&mut self, tape: Arc<Tape>) {
        let is_free = self.is_booting() || self.is_at_empty_prompt();
        if is_free && let Some(model) = self.other_model_for(needs::of_tape(&tape)) {
            self.reset(model);
        }
        self.state.ending = None;
        let can_type = self.can_type();
        let State { machine, loading, starting, .. } = &mut self.state;
        loading.insert(tape, machine.deck_mut(&mut self.outputs));
        *starting = Starting::default();
        let notice = if !self.options.auto_load {
            return;
        } else if !can_type {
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
