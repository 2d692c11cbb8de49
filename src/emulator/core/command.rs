//! The one way to change the emulator. The window, scripts and tests all give it these commands.
//!
//! A command is plain data, so the timeline can store it and give it again.

use std::sync::Arc;

use super::choice::MachineChoice;
use super::keyboard::{Source, Stroke};
use super::loading::LoadedMachine;
use super::play::{GameFile, PlayedGame};
use crate::basic::Program;
use crate::formats::Rzx;
use crate::hardware::cpu::Registers;
use crate::hardware::disk::{Disk, DriveLetter};
use crate::hardware::machine::{Latch, Model, MouseButton, Rom, Snapshot, Switch, UlaPlus};
use crate::hardware::tape::Tape;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Presses a key. A second press of a key that is down is taken for auto-repeat.
    KeyDown(Source, Stroke),
    KeyUp(Source),
    /// Presses (`true`) or releases (`false`) one of the joystick's directions or its fire button.
    Joystick(Switch, bool),
    /// Moves the Kempston mouse, if one is fitted. The fields are the distances right and down.
    MoveMouse(i16, i16),
    MouseButton(MouseButton, bool),
    /// Releases the joystick, the mouse's buttons and the PC's keys, which a rewind may have left
    /// held.
    LetGo,
    /// Turns key assist on or off.
    KeyAssist(bool),
    /// Chooses between loading at once (`true`), and loading from pulses at the true speed.
    FastLoad(bool),
    /// Types Spectrum characters, with keywords spelled out, and then ENTER. The editor must be
    /// idle.
    EnterLine(Vec<u8>),
    /// Writes `bytes` at `address`, with the current paging. Writes to ROM are ignored.
    Poke {
        address: u16,
        bytes: Vec<u8>,
    },
    /// Writes to a bank of RAM, whether or not it is paged in.
    PokeBank {
        bank: usize,
        address: u16,
        bytes: Vec<u8>,
    },
    SetRegisters(Registers),
    /// Writes a value to a hardware latch, such as a paging port. The machine must have that latch.
    SetLatch(Latch, u8),
    /// Puts a tape in the deck. Also loads it, if auto-load is on and the machine is booting or at
    /// an empty prompt.
    OpenTape(Arc<Tape>),
    /// Does what `OpenTape` does, but keeps the running machine even if the tape asks for another.
    OpenTapeOnThisMachine(Arc<Tape>),
    /// Puts the machine, and the tape that has just been opened, in the state that loading it gives.
    SkipLoading(Arc<LoadedMachine>),
    /// Puts a tape in the deck for the load that is waiting, wound to the block with index `block`.
    /// The user's own tape is set aside, and goes back in when the load is over.
    LendTape {
        tape: Arc<Tape>,
        block: usize,
    },
    /// Presses a button of the tape deck.
    Tape(Transport),
    /// Puts a disk in drive A. If the machine is not the model for this kind of disk, or has not
    /// been used yet, it is first reset as that model, and then starts the disk.
    OpenDisk(Disk),
    /// Puts a disk in a drive, without resetting the machine or starting the disk. If the disk is in the
    /// other drive, it is taken out of that.
    InsertDisk(DriveLetter, Disk),
    /// Puts exactly this disk in drive A, or in drive B if it is there already, in place of any written copy of it that the emulator
    /// has.
    ReplaceDisk(Disk),
    /// Sets the TR-DOS ROM, for the running machine if it is a Pentagon and for any later Pentagon.
    FitTrDos(Arc<Rom>),
    /// Plugs a cartridge in, and resets. `Reset` leaves the cartridge in, and every other kind of
    /// reset removes it.
    OpenCartridge(Arc<Rom>),
    /// Fits the ULAplus palette add-on, with the given palette and mode.
    FitUlaPlus(UlaPlus),
    /// Puts a BASIC program in memory, and starts it if it has a line to start at. The machine is
    /// reset first, unless it is at an empty prompt.
    OpenProgram(Arc<Program>),
    /// Opens a BASIC program as `OpenProgram` does, and also reports it as an edit, because pasted
    /// lines are the user's unsaved work.
    PasteProgram(Arc<Program>),
    /// Types RUN, with the line number if one is given, once the file that was just opened has
    /// loaded and the prompt is back.
    RunWhenLoaded(Option<u16>),
    /// Restores a snapshot, which must have all its memory and be of a machine that we can run.
    OpenSnapshot(Arc<Snapshot>),
    /// Plays an RZX recording. Its snapshots must have all their memory and be of machines that we
    /// can run.
    Play(Arc<Rzx>),
    /// Stops RZX playback and gives control to the user, as pressing a key does.
    TakeOver,
    /// Throws away all that has been printed.
    TearOffPaper,
    /// Raises a non-maskable interrupt, as the button on some add-ons does.
    Nmi,
    /// Resets the machine and rewinds the tape. A Pentagon with a disk starts the disk again.
    Reset,
    /// Resets to the model that the user chose, even if a file has since switched to another model.
    ResetAfresh,
    /// Changes the user's choice of machine, and resets as that machine.
    ResetAs(MachineChoice),
    /// Resets as the machine that a file needs, and leaves the user's choice as it is.
    ResetFor(Model),
    /// Sets which game is being played from now on. The machine is not changed.
    SetGame(PlayedGame),
    /// Records which file the newly inserted tape or disk came from.
    SetSide(Arc<GameFile>),
    /// Records which file the disk in drive B came from.
    SetSecondDisk(Arc<GameFile>),
}

impl Command {
    /// Whether the command is a press of a key, a button or the joystick that a player could have made.
    pub(super) fn is_players_press(&self) -> bool {
        match self {
            Self::KeyDown(Source::Host(_), stroke) => !stroke.is_shift(),
            Self::Joystick(_, is_down) | Self::MouseButton(_, is_down) => *is_down,
            _ => false,
        }
    }

    /// Whether the command only releases a key, a button or the joystick.
    pub fn is_release(&self) -> bool {
        matches!(
            self,
            Self::KeyUp(_) | Self::Joystick(_, false) | Self::MouseButton(_, false) | Self::LetGo
        )
    }
}

/// The buttons of the tape deck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Play,
    Stop,
    /// Winds to the start of a block, counted from zero.
    WindTo(usize),
}
