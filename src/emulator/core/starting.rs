//! Starts the machine on something new: a reset, a snapshot, a program, a disk or a tape.

use std::sync::Arc;

use super::Core;
use super::auto_start::AutoStart;
use super::disks::{self, Start, blank_disk};
use super::edits::{Edit, EditKind, EditTracker};
use super::keyboard::Reader;
use super::loading::{self, LOAD_CODE};
use super::needs;
use super::state::State;
use crate::basic::Program;
use crate::firmware::landmarks::Landmarks;
use crate::firmware::line_printer::LinePrinter;
use crate::firmware::{program, rom, sysvars};
use crate::hardware::disk::{Disk, DriveLetter};
use crate::hardware::machine::{Hardware, Model, Rom, RomId, Snapshot};
use crate::hardware::tape::Tape;

const NOTHING_TO_START: &str =
    "the disk is in the drive, but has no BASIC program or boot sector to start";

impl Core {
    /// Forgets the program that was running, and sets up the machine's drive. Finds the landmarks
    /// again if the hardware, and so the ROMs, differ from those of the `old` model.
    fn follow_new_machine(&mut self, old: Model) {
        self.state.play.start_again();
        self.state.line_printer = LinePrinter::default();
        let State { machine, rom_48, tr_dos, landmarks, shelf, auto_start, edits, .. } =
            &mut self.state;
        *auto_start = AutoStart::default();
        *edits = EditTracker::default();
        let hardware = machine.model().hardware;
        if let Some(image) = tr_dos
            && hardware.is_pentagon()
        {
            machine.fit_tr_dos(image);
        }
        shelf.follow_model(machine);
        if hardware != old.hardware {
            *landmarks = Arc::new(Landmarks::of(machine.model(), rom_48));
        }
    }

    pub(super) fn reset(&mut self, model: Model) {
        self.reset_with(model, None);
    }

    pub(super) fn reset_with(&mut self, model: Model, cartridge: Option<&Rom>) {
        let old = *self.machine().model();
        let mut roms = rom::images(&model, &self.state.rom_48);
        roms.extend(cartridge.map(|image| (RomId::Cartridge, image)));
        self.state.machine.reset(model, &roms);
        self.follow_new_machine(old);
        let reader = if self.state.can_type() { Reader::Booting } else { Reader::Program };
        let State { machine, keyboard, tapes, .. } = &mut self.state;
        keyboard.reset(reader, machine.frame());
        tapes.reset(machine.deck_mut(&mut self.outputs));
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.restore_like(self.state.choice.model, snapshot);
    }

    /// Restores a snapshot on a machine that has the quirks of the model `like`.
    pub(super) fn restore_like(&mut self, like: Model, snapshot: &Snapshot) {
        let State { machine, rom_48, keyboard, tapes, shelf, choice, transcript, .. } =
            &mut self.state;
        let old = *machine.model();
        let old_disks = Vec::from_iter(machine.drives().disks().cloned());
        let roms = rom::images(&choice.model_of(snapshot.hardware), rom_48);
        tapes.start_afresh(machine.deck_mut(&mut self.outputs));
        machine.restore(like, &roms, snapshot, &mut self.outputs);
        shelf.follow_snapshot(old_disks, machine);
        tapes.follow_deck(machine.deck());
        keyboard.reset(Reader::Program, machine.frame());
        if let Some(transcript) = transcript {
            transcript.join_running_program();
        }
        self.state.is_in_frame = false;
        self.follow_new_machine(old);
    }

    /// Arranges for a program to be put in memory at the next prompt. At an empty prompt it
    /// replaces the old program, as LOAD would. The machine is reset first if it is not at an empty
    /// prompt, or if it cannot run the program in its present state.
    pub(super) fn open_program(&mut self, program: Arc<Program>) {
        let memory = self.machine().memory();
        let lacks_128_basic = program.uses_128_basic() && !sysvars::is_128_basic(memory);
        let model = self.state.model_for(&program);
        let lacks_plus_3 =
            model.hardware == Hardware::Plus3 && self.machine().model().hardware != Hardware::Plus3;
        if !self.state.is_at_empty_prompt()
            || !program::fits(memory, &program)
            || lacks_128_basic
            || lacks_plus_3
        {
            self.reset(model);
        }
        // +3 BASIC saves to disk, so put a blank disk in the drive if it is empty.
        let State { machine, shelf, .. } = &mut self.state;
        if model.hardware == Hardware::Plus3 && machine.disk(DriveLetter::A).is_none() {
            shelf.change(DriveLetter::A, blank_disk(DriveLetter::A, machine), machine);
        }
        self.state.auto_start = AutoStart::with_program(program);
    }

    pub(super) fn paste_program(&mut self, program: Arc<Program>) {
        let before = sysvars::program(self.machine().memory()).into();
        let edit = Edit { kind: EditKind::Typed, before, after: program.lines[..].into() };
        self.open_program(program);
        if let Some(edit) = self.state.edits.accept(edit) {
            self.edits.push((self.machine().clock(), edit));
        }
    }

    pub(super) fn open_disk(&mut self, disk: Disk) {
        let running = self.machine().model().hardware;
        let takes_disk = |hardware: &Hardware| hardware.disk_system() == Some(disk.system);
        let hardware = [running, self.state.choice.model.hardware].into_iter().find(takes_disk);
        let hardware = hardware.unwrap_or(Hardware::for_disk(disk.system));
        let starts = running != hardware || self.state.is_unused();
        // The disk goes in before the reset, so that the program does not see a change of disk.
        self.state.shelf.change(DriveLetter::A, Some(disk), &mut self.state.machine);
        if starts {
            self.reset(Model { usr_0: false, ..self.state.choice.model_of(hardware) });
            self.start_disk();
        }
    }

    /// Starts the disk in the drive, if auto-load is on. The machine must just have been reset.
    pub(super) fn start_disk(&mut self) {
        let State { machine, keyboard, auto_start, options, .. } = &mut self.state;
        if !options.auto_load {
            return;
        }
        let Some(start) = machine.disk(DriveLetter::A).map(disks::how_to_start) else { return };
        if machine.memory().has_tr_dos() {
            machine.start_in_tr_dos();
        }
        match start {
            Start::ByItself => keyboard.reset(Reader::Program, machine.frame()),
            Start::Command(command) => *auto_start = AutoStart::with_command(Some(command)),
            Start::Impossible => self.notices.push(NOTHING_TO_START.to_owned()),
        }
    }

    /// Resets as the machine that a tape says it needs, unless a program is running or the user has
    /// fixed the machine.
    pub(super) fn change_machine_for(&mut self, tape: &Tape) {
        if self.state.is_free_to_load()
            && let Some(needed) = needs::of_tape(tape)
            && let Some(model) = self.state.choice.upgrade(needed, self.machine().model())
        {
            self.reset(model);
        }
    }

    /// Puts a tape in the deck. A machine that is booting or at an empty prompt is told to load it.
    /// A machine in any other state may be running a game that has asked for its next side, and is
    /// left alone.
    pub(super) fn open_tape(&mut self, tape: Arc<Tape>) {
        let is_free = self.state.is_free_to_load();
        let can_type = self.state.can_type();
        let State { machine, tapes, shelf, auto_start, options, .. } = &mut self.state;
        tapes.insert(tape, machine.deck_mut(&mut self.outputs));
        *auto_start = AutoStart::default();
        let notice = if !options.auto_load {
            return;
        } else if !can_type {
            "the tape cannot be loaded automatically with this ROM; type LOAD yourself"
        } else if is_free {
            let command = loading::load_command(machine.deck());
            *auto_start = AutoStart::with_command(command.map(Vec::from));
            if command.is_some() && machine.model().hardware == Hardware::Plus3 {
                // Eject any disk, or the +3's Loader would start the disk instead of the tape.
                shelf.change(DriveLetter::A, None, machine);
            }
            match command {
                None => {
                    "the tape has no program or code header, so it is left in the deck, unloaded"
                }
                Some(LOAD_CODE) => {
                    "the tape starts with code, not BASIC, so it is loaded with LOAD \"\" CODE"
                }
                Some(_) => return,
            }
        } else {
            return;
        };
        self.notices.push(notice.to_owned());
    }
}
