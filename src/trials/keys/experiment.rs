//! Holds keys on a copy of the machine, and records what it shows and what it has in memory.

use super::branches::Branches;
use super::cells::Shot;
use crate::emulator::{Command, Emulator, Input};
use crate::firmware::rom;
use crate::hardware::machine::{RAM_LENGTH, RAM_START};
use crate::trials::task::{pause, run_frames};

/// The most frames that are spent waiting for the program to read a key.
const LONGEST_WAIT: usize = 120;
/// A key is held until the program has read the keys in this many frames, within these limits.
const READS_IN_A_HOLD: usize = 5;
const SHORTEST_HOLD: usize = 24;
const LONGEST_HOLD: usize = 96;
/// The hold for a BASIC program, which may take a second to come round its loop.
const BASIC_HOLD: usize = 72;
/// The number of pictures that are taken while a key is held, and after it has been released.
pub const SHOTS_HELD: usize = 8;
pub const SHOTS_AFTER: usize = 4;

/// A moment of the game from which experiments start, and how long they must hold a key.
pub struct Moment {
    emulator: Emulator,
    /// The frames from one picture to the next.
    pub interval: usize,
    pub reads_joystick: bool,
    /// Whether the program spends most of its time in the ROM, as one in BASIC does.
    pub is_basic: bool,
}

impl Moment {
    /// The present moment of a copy of the game, with all keys let go.
    pub fn now(mut emulator: Emulator) -> Self {
        emulator.apply(Command::LetGo);
        for key in emulator.machine().keys().iter() {
            emulator.apply(Input::Key(key).exact_command(false));
        }
        let is_basic = rom::is_running(emulator.machine());
        let hold = if is_basic { BASIC_HOLD } else { SHORTEST_HOLD };
        Self { emulator, interval: hold / SHOTS_HELD, reads_joystick: true, is_basic }
    }

    /// Lets go of all keys on a copy of the game, and runs it until it is about to read one. Returns
    /// `None` if it reads none for a long time.
    pub async fn find(emulator: Emulator) -> Option<Self> {
        let mut emulator = Self::now(emulator).emulator;
        // A program that waits for its last key to come up has to see that first.
        run_frames(&mut emulator, 2).await;
        let mut ahead = emulator.fork();
        let mut reading_frames = Vec::new();
        let mut frames_in_rom = 0;
        let mut frames = 0;
        let mut reads_joystick = false;
        while frames < LONGEST_WAIT
            && (reading_frames.len() < READS_IN_A_HOLD || frames < SHORTEST_HOLD)
        {
            run_frames(&mut ahead, 1).await;
            let machine = ahead.machine();
            let has_read_joystick = machine.frames_since_joystick_was_read() == Some(1);
            reading_frames.extend((machine.ula_reads() > 0 || has_read_joystick).then_some(frames));
            reads_joystick |= has_read_joystick;
            frames_in_rom += usize::from(rom::is_running(machine));
            frames += 1;
        }
        let first_read = *reading_frames.first()?;
        run_frames(&mut emulator, first_read).await;
        let is_basic = 4 * frames_in_rom > 3 * frames;
        let reading_time = reading_frames.get(READS_IN_A_HOLD - 1).unwrap_or(&frames) - first_read;
        let shortest = if is_basic { BASIC_HOLD } else { SHORTEST_HOLD };
        let interval = reading_time.clamp(shortest, LONGEST_HOLD).div_ceil(SHOTS_HELD);
        Some(Self { emulator, interval, reads_joystick: reads_joystick || is_basic, is_basic })
    }

    /// The frames for which a key is held.
    pub fn hold_time(&self) -> usize {
        SHOTS_HELD * self.interval
    }

    pub fn start(&self) -> Experiment {
        Experiment(self.emulator.fork())
    }

    /// The moment that comes after `input` has been held and released.
    pub async fn after(&self, input: Input) -> Self {
        self.after_holding(&[input], self.hold_time()).await
    }

    /// The moment that comes after `input` has been held only just long enough to be read.
    pub async fn after_touch(&self, input: Input) -> Self {
        self.after_holding(&[input], 2 * self.interval).await
    }

    /// The moment that comes as much later as `after` gives, with nothing held.
    pub async fn after_waiting(&self) -> Self {
        self.after_holding(&[], self.hold_time()).await
    }

    /// The moment that comes after a press of `input` that is too short for the ROM to repeat.
    pub async fn after_tap(&self, input: Input) -> Self {
        self.after_holding(&[input], SHORTEST_HOLD).await
    }

    async fn after_holding(&self, inputs: &[Input], frames: usize) -> Self {
        let mut experiment = self.start();
        experiment.hold(inputs, frames).await;
        experiment.wait(self.interval).await;
        Self { emulator: experiment.0, ..*self }
    }
}

/// The T-state, PC and R at the end of a frame. They nearly always differ if the CPU has taken another path.
pub type Timing = (u32, u16, u8);

/// A copy of the machine on which keys are being pressed.
pub struct Experiment(Emulator);

impl Experiment {
    pub fn set(&mut self, inputs: &[Input], is_down: bool) {
        inputs.iter().for_each(|input| self.0.apply(input.exact_command(is_down)));
    }

    pub async fn wait(&mut self, frames: usize) {
        run_frames(&mut self.0, frames).await;
    }

    /// Does what `wait` does, and adds the branches that the program takes to `branches`.
    pub async fn trace(&mut self, frames: usize, branches: &mut Branches) {
        for _ in 0..frames {
            self.0.run_observed(u64::MAX, branches);
            pause().await;
        }
    }

    pub async fn hold(&mut self, inputs: &[Input], frames: usize) {
        self.set(inputs, true);
        self.wait(frames).await;
        self.set(inputs, false);
    }

    pub fn shot(&self) -> Shot {
        Shot::of(self.0.machine().memory())
    }

    /// The 48K of RAM that BASIC would see.
    pub fn ram(&self) -> &[u8] {
        self.0.machine().memory().unpaged(RAM_START, RAM_LENGTH)
    }

    pub fn timing(&self) -> Timing {
        let machine = self.0.machine();
        let registers = machine.cpu.registers();
        (machine.time(), registers.pc, registers.r)
    }

    /// Whether the program has gone to the tape or the disk, or has ended.
    pub fn has_left_game(&self) -> bool {
        let machine = self.0.machine();
        machine.deck().is_playing() || machine.is_using_drive() || self.has_ended()
    }

    pub fn has_ended(&self) -> bool {
        !self.0.is_running_program()
    }
}
