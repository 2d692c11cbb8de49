//! Lets a debugger read and change the paging latches, the screen mode and the AY's registers.

use super::devices::paging::Paging;
use super::devices::pentagon_paging::PentagonPaging;
use super::devices::scld::Scld;
use super::layout::Layout;
use super::{Hardware, Machine, Outputs, Plus3Paging};

/// A paging latch or a sound register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Latch {
    Paging,
    Plus3Paging,
    /// The second latch of a Pentagon 1024.
    Pentagon,
    /// The port that sets a Timex's screen mode.
    Scld,
    /// A register of the AY, or of the first AY if there are two.
    Sound(u8),
}

impl Machine {
    /// The value in a latch, or `None` if this machine has no such latch.
    pub fn latch(&self, latch: Latch) -> Option<u8> {
        let model = self.model();
        let layout = self.memory.layout();
        match latch {
            Latch::Paging => model.hardware.has_paging().then_some(layout.paging.0),
            Latch::Plus3Paging => model.hardware.has_gate_array().then_some(layout.plus_3.0),
            Latch::Pentagon => layout.pentagon.latch(),
            Latch::Scld => (model.hardware == Hardware::Tc2048).then_some(layout.scld.0),
            Latch::Sound(register) => {
                if self.board.has_ay() {
                    self.board.ay.chip.registers.get(usize::from(register)).copied()
                } else {
                    None
                }
            }
        }
    }

    /// Changes a latch that this machine has, even if the paging is locked.
    pub fn set_latch(&mut self, latch: Latch, value: u8, outputs: &mut Outputs) {
        let board = &mut self.board;
        let layout = self.memory.layout();
        match latch {
            Latch::Paging => {
                outputs.video.fetch_until(&self.memory, &board.model, board.now);
                self.memory.set_layout(Layout { paging: Paging(value), ..layout });
            }
            Latch::Plus3Paging => {
                self.memory.set_layout(Layout { plus_3: Plus3Paging(value), ..layout });
                board.disks.set_motor(Plus3Paging(value).motor_is_on());
            }
            Latch::Pentagon => {
                let pentagon = PentagonPaging::Of1024(value);
                board.change_screen(Layout { pentagon, ..layout }, &mut self.memory, outputs);
            }
            Latch::Scld => board.change_screen(
                Layout { scld: Scld(value), ..layout },
                &mut self.memory,
                outputs,
            ),
            Latch::Sound(register) => {
                let selected = std::mem::replace(&mut board.ay.chip.selected, register);
                let write = board.ay.write(value, board.now, board.model.frame_length());
                outputs.sound.chips[0].writes.push(write);
                board.ay.chip.selected = selected;
            }
        }
        self.note_edit();
    }
}
