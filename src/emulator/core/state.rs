//! Everything that decides what the emulator will do next, and what can be asked about it.

use std::sync::Arc;

use super::auto_start::AutoStart;
use super::choice::{MachineChoice, MachineRule};
use super::disks::DiskShelf;
use super::edits::{EditTracker, ProgramLines};
use super::keyboard::{Keyboard, Reader};
use super::loading::{LoadStage, TapeOperator, TapeRequest};
use super::motor::{is_listening_to_tape, is_polling};
use super::play::Play;
use super::saved::SavedBlocks;
use crate::basic::Program;
use crate::basic::spelling::Purpose;
use crate::firmware::landmarks::Landmarks;
use crate::firmware::line_printer::LinePrinter;
use crate::firmware::screen_editor::Prompt128;
use crate::firmware::transcript::Transcript;
use crate::firmware::{Landmark, editor, saver, sysvars};
use crate::hardware::disk::Disk;
use crate::hardware::machine::{AddOnChoice, CompactMachine, Key, Machine, Model, Rom};
use crate::hardware::tape::Tape;

/// A program counts as using the joystick for this many frames (two seconds) after it last read it.
const JOYSTICK_READ_FRAMES: u64 = 100;
/// The lowest address at which running code is taken to be a program's. The ROMs run a few routines
/// of their own in RAM, all of which are below this address.
const PROGRAM_MEMORY: u16 = 0x5D00;

/// Which kinds of help the emulator gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Whether to type LOAD for a tape that is opened, and to start a disk that is opened.
    pub auto_load: bool,
    /// Whether the ROM's tape routines are trapped, so that blocks load and save instantly.
    pub traps: bool,
    /// Whether to ask for top speed while the tape plays, or the disk drive is in use.
    pub fast_load: bool,
    /// Whether keywords can be spelled out, and short presses wait for a BASIC program to read
    /// them.
    pub key_assist: bool,
    /// Whether to keep a copy of what programs print.
    pub transcript: bool,
    /// Whether `scroll?` waits for the player's key even when a transcript is kept.
    pub waits_at_scroll: bool,
    pub machine_rule: MachineRule,
    pub add_on_choice: AddOnChoice,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            auto_load: true,
            traps: true,
            fast_load: true,
            key_assist: true,
            transcript: false,
            waits_at_scroll: false,
            machine_rule: MachineRule::Automatic,
            add_on_choice: AddOnChoice::default(),
        }
    }
}

/// What the machine is doing, as far as a user needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A tape is in the deck, and BASIC is waiting for the user to type LOAD.
    AwaitingLoad,
    Loading {
        percent: usize,
    },
    /// An RZX recording is playing.
    Playing {
        percent: usize,
    },
    /// A program has loaded, and has not been run.
    AwaitingRun,
    AtPrompt,
    Running,
}

/// The machine and each of its helpers, as plain data. `M` is `CompactMachine` in a checkpoint.
#[derive(Clone, PartialEq)]
pub struct State<M = Machine> {
    pub(super) machine: M,
    pub(super) options: Options,
    /// The ROM image for the models that have a single ROM: the 16K and the 48K.
    pub(super) rom_48: Arc<Rom>,
    /// The landmarks of the ROMs that the machine has now.
    pub(super) landmarks: Arc<Landmarks>,
    /// The machine that the user asked for, or the default. The running machine may differ, if a
    /// file needed another.
    pub(super) choice: MachineChoice,
    pub(super) keyboard: Keyboard,
    pub(super) tapes: TapeOperator,
    pub(super) shelf: DiskShelf,
    pub(super) tr_dos: Option<Arc<Rom>>,
    pub(super) auto_start: AutoStart,
    pub(super) edits: EditTracker,
    pub(super) transcript: Option<Transcript>,
    pub(super) line_printer: LinePrinter,
    pub(super) play: Play,
    /// Whether a frame is under way, which means that the keyboard matrix has been set for it.
    pub(super) is_in_frame: bool,
}

impl<M> State<M> {
    pub fn machine(&self) -> &M {
        &self.machine
    }

    fn with_machine<Other>(&self, machine: Other) -> State<Other> {
        State {
            machine,
            options: self.options,
            rom_48: Arc::clone(&self.rom_48),
            landmarks: Arc::clone(&self.landmarks),
            choice: self.choice,
            keyboard: self.keyboard.clone(),
            tapes: self.tapes.clone(),
            shelf: self.shelf.clone(),
            tr_dos: self.tr_dos.clone(),
            auto_start: self.auto_start.clone(),
            edits: self.edits.clone(),
            transcript: self.transcript.clone(),
            line_printer: self.line_printer.clone(),
            play: self.play.clone(),
            is_in_frame: self.is_in_frame,
        }
    }
}

impl State<CompactMachine> {
    pub fn expand(&self) -> State {
        self.with_machine(self.machine.expand())
    }
}

impl State {
    /// Makes a copy that shares with `earlier` whatever memory has not changed.
    pub fn compact(&self, earlier: Option<&State<CompactMachine>>) -> State<CompactMachine> {
        self.with_machine(self.machine.compact(earlier.map(State::machine)))
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn rom_48(&self) -> &Rom {
        &self.rom_48
    }

    pub fn machine_choice(&self) -> MachineChoice {
        self.choice
    }

    /// The machine that a listing would be opened on.
    pub fn model_for(&self, program: &Program) -> Model {
        self.choice.model_for_program(program, self.machine.model())
    }

    /// The game that is being played, and the time played.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// Adds the frame that has just ended to the time played, if the player was active. Also
    /// records whether the machine has left the game for an empty BASIC, or has returned to it.
    pub(super) fn follow_play(&mut self) {
        let machine = &self.machine;
        if self.wants_line()
            && sysvars::program(machine.memory()).is_empty()
            && self.is_at_empty_prompt()
        {
            self.play.leave_game();
        } else if machine.cpu.pc() >= PROGRAM_MEMORY || machine.is_using_drive() {
            self.play.return_to_game();
        }
        if self.play.has_recent_input(machine.frame()) && !self.is_keeping_user_waiting() {
            self.play.count_frame();
        }
    }

    pub fn saved(&self) -> &SavedBlocks {
        &self.tapes.saved
    }

    /// The tape that `Command::Tape` works on: the user's tape or, if there is none, a tape of the
    /// saved blocks.
    pub fn tape(&self) -> Option<Arc<Tape>> {
        self.tapes.tape(self.machine.deck())
    }

    /// Whether the last frame read the keys or the tape over and over.
    pub fn is_polling(&self) -> bool {
        is_polling(&self.machine)
    }

    /// Whether a loader is listening to the tape. Call it between frames. The answer can take as
    /// long to find as a frame takes to run.
    pub fn is_listening_to_tape(&self) -> bool {
        is_listening_to_tape(&self.machine)
    }

    /// Whether a loader is listening although the tape has ended, or there is no tape.
    pub fn is_waiting_for_tape(&self) -> bool {
        self.machine.deck().is_at_end() && self.is_listening_to_tape()
    }

    /// What the loader wants. The answer means something only while a loader is listening.
    pub fn tape_request(&self) -> TapeRequest {
        self.tapes.request(&self.machine)
    }

    /// Every disk that has been written to, whether or not it is still in a drive.
    pub fn written_disks(&self) -> impl Iterator<Item = &Disk> {
        self.shelf
            .disks()
            .iter()
            .chain(self.machine.drives().disks().filter(|disk| disk.is_written))
    }

    /// The TR-DOS ROM, if the emulator has been given it.
    pub fn tr_dos(&self) -> Option<&Arc<Rom>> {
        self.tr_dos.as_ref()
    }

    /// The BASIC program after the last typed edit, or `None` if nothing has been typed since a
    /// reset. A rewind takes this back to an earlier version.
    pub fn last_typed_program(&self) -> Option<&ProgramLines> {
        self.edits.last_typed()
    }

    pub fn is_between_frames(&self) -> bool {
        !self.is_in_frame
    }

    /// Whether we can type into the ROM's editor. We cannot if the user's own ROM has a different
    /// editor, or a cartridge has replaced the ROM.
    pub fn can_type(&self) -> bool {
        self.landmarks.has(Landmark::KeyWanted) && self.machine.memory().cartridge().is_none()
    }

    pub fn spells_keywords(&self) -> bool {
        self.options.key_assist && self.can_type()
    }

    /// Whether the ROM is waiting for a command, or for the answer to an INPUT.
    pub fn wants_line(&self) -> bool {
        self.keyboard.editor_is_idle()
    }

    /// Whether the ROM has yet to finish with keys that were typed for its editor.
    pub fn has_unfinished_typing(&self) -> bool {
        !self.is_running_program() && !self.wants_line()
    }

    pub fn line_was_rejected(&self) -> bool {
        self.wants_line() && self.keyboard.typist.line_was_rejected(self.machine.memory())
    }

    /// Whether a command or a program is running, and not BASIC's line editor. This is false during an
    /// INPUT, which uses the editor.
    pub fn is_running_program(&self) -> bool {
        self.keyboard.reader() == Reader::Program
    }

    /// Whether a program is running, or has handed the keyboard back to the editor for an INPUT.
    pub fn is_in_program(&self) -> bool {
        self.is_running_program() || editor::purpose(self.machine.memory()) != Purpose::Command
    }

    pub fn is_reading_joystick(&self) -> bool {
        let frames = self.machine.frames_since_joystick_was_read();
        self.is_running_program() && frames.is_some_and(|frames| frames < JOYSTICK_READ_FRAMES)
    }

    pub fn is_booting(&self) -> bool {
        self.keyboard.reader() == Reader::Booting
    }

    /// Whether the editor is waiting for a command, with nothing typed yet. A 128K's menu counts.
    pub fn is_at_empty_prompt(&self) -> bool {
        self.keyboard.reader() == Reader::Editor
            && self.keyboard.typist.is_at_empty_line(self.machine.memory())
    }

    /// Whether a tape that is opened now can be told to load, since nothing is running or typed.
    pub(super) fn is_free_to_load(&self) -> bool {
        self.is_booting() || self.is_at_empty_prompt()
    }

    pub fn is_at_128_menu(&self) -> bool {
        self.is_at_empty_prompt()
            && matches!(self.keyboard.typist.prompt_128, Some(Prompt128::MainMenu { .. }))
    }

    /// Whether a reset would lose nothing: no program has been typed, and none loaded.
    pub fn is_unused(&self) -> bool {
        self.is_booting()
            || self.is_at_empty_prompt()
                && sysvars::program(self.machine.memory()).is_empty()
                && self.machine.deck().is_unplayed()
    }

    /// Whether the machine is still booting, or is still having its automatic LOAD or RUN typed. A
    /// trapped load is almost instant, and so also counts as part of starting.
    pub fn is_starting(&self) -> bool {
        let Self { machine, keyboard, tapes, auto_start, .. } = self;
        let is_typing = auto_start.is_waiting_for_editor() || !keyboard.typist.is_idle();
        self.is_booting()
            || keyboard.reader() == Reader::Editor && is_typing
            || auto_start.is_making_room()
            || auto_start.may_run_soon(machine.frame())
            || self.options.traps && auto_start.is_in_command(tapes.stage, machine)
    }

    /// Whether the user can only wait: the machine is starting, is taking a long paste, or is using
    /// the tape or the disk with `fast_load` on. Disk use does not count while music is playing.
    pub fn is_keeping_user_waiting(&self) -> bool {
        // Do not run a SAVE at top speed while SPACE is down. SPACE can be the "any key" that
        // starts the SAVE, and would act as BREAK if the pilot tone ended before the player
        // released it.
        let is_saving = saver::is_running(&self.machine)
            && self.landmarks.has(Landmark::SaveEnd)
            && !self.machine.keys().contains(Key::SPACE);
        let is_using_disk = self.machine.is_using_drive() && !self.machine.is_playing_music();
        self.is_starting()
            || self.keyboard.has_backlog() && !self.is_running_program()
            || self.options.fast_load
                && (is_saving || is_using_disk || self.tapes.is_heard(self.machine.deck()))
    }

    /// What the machine is doing, without regard to any RZX recording that is playing.
    pub fn own_activity(&self) -> Activity {
        let deck = self.machine.deck();
        match self.tapes.stage {
            _ if deck.is_playing() => Activity::Loading { percent: deck.percent_played() },
            LoadStage::Loaded => Activity::AwaitingRun,
            _ if self.is_in_program() => Activity::Running,
            LoadStage::Inserted => Activity::AwaitingLoad,
            LoadStage::Settled | LoadStage::Loading => Activity::AtPrompt,
        }
    }
}
