//! The neutral value in which snapshot formats meet. One exists only if its whole file was good.

use super::memory::{RAM_LENGTH, RAM_START};
use super::{Machine, Model, Outputs};
use crate::cpu::{Cpu, Registers};

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub registers: Registers,
    pub ram: Box<[u8; RAM_LENGTH]>,
    pub border: u8,
    /// T-states since the interrupt.
    pub time: u32,
    /// The program needs an Issue 2 board.
    pub issue_2: bool,
}

impl Machine {
    /// Becomes a `model` in the snapshot's state, with the same ROM and tape. To be called
    /// between frames.
    pub fn restore(&mut self, model: Model, snapshot: &Snapshot, outputs: &mut Outputs) {
        self.deck_mut(outputs).set_motor(false);
        self.cpu = Cpu::new(&snapshot.registers);
        self.board.model = Model { issue_2: model.issue_2 || snapshot.issue_2, ..model };
        self.board.memory.set_bytes(RAM_START, &snapshot.ram[..]);
        self.board.restart_at(snapshot.time % model.frame_length(), snapshot.border);
    }
}
