//! Finds the last jump in a run: the last instruction that did not go on to the one after it.

use super::disassembler::{self, Flow};
use super::observer::{Move, Observer, Pace};
use crate::hardware::machine::{Access, Machine};

#[derive(Default)]
pub struct LastJump {
    /// The machine's clock just before the last jump, if there has been one.
    pub clock: Option<u64>,
    /// The machine's clock at the start of the running instruction, its address, and the four bytes
    /// there.
    current: (u64, u16, [u8; 4]),
    /// While an interrupt is being handled: the PC and SP to which it will return, and the value of
    /// `clock` before it. That value is restored on return, so that the handler's jumps are
    /// ignored.
    interrupted: Option<((u16, u16), Option<u64>)>,
}

impl Observer for LastJump {
    fn pace(&self) -> Pace {
        Pace::EveryStep
    }

    fn stops_before(&mut self, machine: &Machine) -> bool {
        let pc = machine.cpu.pc();
        let bytes = [0, 1, 2, 3].map(|offset| machine.memory().byte(pc.wrapping_add(offset)));
        self.current = (machine.clock(), pc, bytes);
        false
    }

    fn stops_after(&mut self, machine: &Machine, moved: Move, t_states: u64, _: &[Access]) -> bool {
        let (clock, from, bytes) = self.current;
        let pc = machine.cpu.pc();
        let sp = machine.cpu.sp();
        if moved == Move::Interrupt {
            self.interrupted = Some(((machine.stack_word(0), sp.wrapping_add(2)), self.clock));
            self.clock = Some(machine.clock() - t_states);
        } else if let Some((_, before)) = self.interrupted.take_if(|(end, _)| *end == (pc, sp)) {
            self.clock = before;
        } else if moved == Move::Instruction
            && pc.wrapping_sub(from) != 1
            && disassembler::flow([bytes[0], bytes[1]]) != Flow::Repeat
            && pc.wrapping_sub(from) != disassembler::disassemble(bytes, from, |_, _| None).length
        {
            self.clock = Some(clock);
        }
        false
    }
}
