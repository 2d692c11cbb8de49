//! Tells whether the running program is listening to the tape.
//!
//! The tape's signal and the keys are read from the same port. So a loader and a loop that waits
//! for a key look alike: both read that port all the time. But only a loader takes another path
//! when the signal changes, and we can try that on a copy of the machine.

use crate::hardware::cpu::Registers;
use crate::hardware::machine::{Key, Machine, Outputs};
use crate::hardware::tape::Deck;

/// The fewest port reads in a frame that count as polling. The ROM's loader reads the port 500 to
/// 1,100 times a frame, and its keyboard scan eight times.
const POLLING_READS: u32 = 100;
/// Enough instructions to get from anywhere in a loader's loop to its next test of the signal.
const TRIAL_INSTRUCTIONS: usize = 300;

/// Whether the last frame read the ULA's port at least `POLLING_READS` times.
pub fn is_polling(machine: &Machine) -> bool {
    machine.ula_reads() >= POLLING_READS
}

pub fn is_listening_to_tape(machine: &Machine) -> bool {
    if !is_polling(machine) {
        return false;
    }
    let usual: Vec<Registers> = trial(machine, |_| {}).collect();
    let notices = |change: fn(&mut Machine)| {
        trial(machine, change).zip(&usual).any(|(changed, usual)| changed.pc != usual.pc)
    };
    let counters = |it: &Registers| [it.bc, it.de, it.hl, it.ix, it.iy];
    let start = counters(&machine.cpu.registers());
    let is_counting = usual.iter().any(|registers| counters(registers) != start);
    // The program is a loader if inverting the tape signal changes its path. Some keyboard loops
    // and a few loaders compare the port's whole byte, and so react to both the signal and the
    // keys. Of those, only a loader counts in a register as it waits.
    notices(Machine::invert_ear) && (is_counting || !notices(press_all_but_break))
}

/// The number of frames until the program would be listening, if the tape fell silent and no key
/// changed. Returns `None` if that would take more than `limit` frames.
pub fn frames_until_listening(machine: &Machine, limit: u32) -> Option<u32> {
    let mut copy = machine.clone();
    let mut outputs = Outputs::default();
    *copy.deck_mut(&mut outputs) = Deck::playing_silence();
    (1..=limit).find(|_| {
        copy.run_frame(&mut outputs);
        is_listening_to_tape(&copy)
    })
}

/// Applies `change` to a copy of the machine, and yields the registers after each of its next
/// instructions. Interrupts are disabled, since their handler scans the keyboard and would be
/// mistaken for part of the loop.
fn trial(machine: &Machine, change: fn(&mut Machine)) -> impl Iterator<Item = Registers> {
    let mut copy = machine.clone();
    let mut outputs = Outputs::default();
    copy.set_registers(&Registers { iff1: false, ..machine.cpu.registers() });
    change(&mut copy);
    (0..TRIAL_INSTRUCTIONS).map(move |_| {
        copy.step(&mut outputs);
        copy.cpu.registers()
    })
}

/// Presses every key that is not on the data line of SPACE, which a loader reads as BREAK.
fn press_all_but_break(machine: &mut Machine) {
    let keys = Key::all().filter(|key| !key.shares_data_line_with(Key::SPACE));
    machine.set_keys(keys.fold(machine.keys(), |down, key| down | key));
}
