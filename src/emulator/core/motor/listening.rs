//! Tells whether the running program is listening to the tape.
//!
//! The tape's signal and the keys are read from the same port. So a loader and a loop that waits
//! for a key look alike: both read that port all the time. But only a loader takes another path
//! when the signal changes, and we can try that on a copy of the machine.
//!
//! Some protected loaders also "glance" at the tape: they read the port in one short burst, to check
//! that a tone is playing. A glance is usually over before its frame ends, so it can be found only
//! by running that frame on a copy.

use crate::hardware::cpu::Registers;
use crate::hardware::machine::{Key, Machine, Outputs};
use crate::hardware::tape::Deck;

/// The fewest port reads in a frame that count as polling. The ROM's loader reads the port 500 to
/// 1,100 times a frame, and its keyboard scan eight times.
const POLLING_READS: u32 = 100;
/// The fewest port reads in a frame that may be a glance.
const GLANCE_READS: u32 = 24;
/// The reads, counted from the start of a frame, at which a burst is examined. A scan of the keys may
/// come before the burst.
const EXAMINED_READS: [u32; 2] = [16, 48];
/// Code within this many bytes of a loader's loop is taken to be the same loader.
pub const LOADER_REACH: u16 = 128;
/// The most bursts that one look ahead examines. A game may scan its keys in a burst at every turn.
const MOST_BURSTS: u32 = 8;
/// How many frames past its limit a look ahead still searches for a glance, which is ten seconds.
/// A glance may use up a block that no loader is meant to read.
const GLANCE_MARGIN: u32 = 500;
/// The most frames between two glances of a program that keeps glancing until it hears a tone.
pub const GLANCE_PERIOD: u32 = 50;
/// Enough instructions to get from anywhere in a loader's loop to its next test of the signal.
const TRIAL_INSTRUCTIONS: usize = 300;

/// Whether the last frame read the ULA's port over and over.
pub fn is_polling(machine: &Machine) -> bool {
    machine.ula_reads() >= POLLING_READS
}

/// Whether the last frame read the ULA's port often enough to have glanced at the tape.
pub fn may_have_glanced(machine: &Machine) -> bool {
    machine.ula_reads() >= GLANCE_READS
}

/// Whether the CPU is in a loader's loop, at the end of a frame.
pub fn is_listening_to_tape(machine: &Machine) -> bool {
    is_polling(machine) && branches_on_signal(machine)
}

/// The number of frames until the program would listen to the tape, if the tape fell silent and no
/// key changed. Returns `None` if that would take so many frames that `is_too_late` holds, unless the
/// program then only glances.
pub fn frames_until_listening(machine: &Machine, is_too_late: impl Fn(u32) -> bool) -> Option<u32> {
    let mut outputs = Outputs::default();
    let mut copy = in_silence(machine, &mut outputs);
    let mut bursts = 0;
    for frame in (1u32..).take_while(|frame| !is_too_late(frame.saturating_sub(GLANCE_MARGIN))) {
        let is_new_burst = frame == 1 || !may_have_glanced(&copy);
        let start = (is_new_burst && bursts < MOST_BURSTS).then(|| copy.clone());
        copy.run_frame(&mut outputs);
        let start = start.filter(|_| may_have_glanced(&copy));
        bursts += u32::from(start.is_some());
        let loop_address = start.and_then(loop_that_listens);
        if is_too_late(frame) {
            if let Some(address) = loop_address {
                return soon_leaves(address, copy).then_some(frame);
            }
        } else if loop_address.is_some() || is_listening_to_tape(&copy) {
            return Some(frame);
        }
    }
    None
}

/// The number of frames until the program's next burst of reads, if that burst is a glance.
pub fn frames_until_next_glance(machine: &Machine) -> Option<u32> {
    let mut outputs = Outputs::default();
    let mut copy = in_silence(machine, &mut outputs);
    for frame in 1..=GLANCE_PERIOD {
        let start = copy.clone();
        copy.run_frame(&mut outputs);
        if may_have_glanced(&copy) {
            return loop_that_listens(start).map(|_| frame);
        }
    }
    None
}

/// A copy of the machine in which a silent tape is playing.
fn in_silence(machine: &Machine, outputs: &mut Outputs) -> Machine {
    let mut copy = machine.clone();
    *copy.deck_mut(outputs) = Deck::playing_silence();
    copy
}

/// Whether a program that has been listening in the loop at `address` leaves it within a few frames.
fn soon_leaves(address: u16, mut machine: Machine) -> bool {
    let mut outputs = Outputs::default();
    (0..3).for_each(|_| machine.run_frame(&mut outputs));
    !is_polling(&machine) || machine.cpu.pc().abs_diff(address) > LOADER_REACH
}

/// The address of a loop in which the program listens to the tape, during the frame that `machine`
/// is about to run. Returns `None` if it does not listen.
fn loop_that_listens(mut machine: Machine) -> Option<u16> {
    let mut outputs = Outputs::default();
    for read in EXAMINED_READS {
        if !machine.run_to_ula_read(read, &mut outputs) {
            return None;
        }
        if branches_on_signal(&machine) || counts_only_signal(&machine) {
            return Some(machine.cpu.pc());
        }
    }
    None
}

/// Whether the CPU's next instructions take another path if the tape's signal is inverted, and are
/// not merely a loop that waits for a key.
fn branches_on_signal(machine: &Machine) -> bool {
    let usual: Vec<Registers> = trial(machine, |_| {}).collect();
    let notices = |change: fn(&mut Machine)| {
        trial(machine, change).zip(&usual).any(|(changed, usual)| changed.pc != usual.pc)
    };
    let start = counters(&machine.cpu.registers());
    let is_counting = usual.iter().any(|registers| counters(registers) != start);
    // Some key loops compare the port's whole byte, so they notice the signal as well as the keys.
    // A few loaders do the same, but a loader has to count as it waits.
    notices(Machine::invert_ear) && (is_counting || !notices(press_all_but_break))
}

/// Whether the CPU's next instructions work out numbers that depend on the tape's signal, and not
/// on the keys. A glance may add up the signal in that way, with no branch.
fn counts_only_signal(machine: &Machine) -> bool {
    let counts = |change| Vec::from_iter(trial(machine, change).map(|it| counters(&it)));
    let usual = counts(|_| {});
    counts(Machine::invert_ear) != usual && counts(press_all_but_break) == usual
}

/// The registers in which a loop could count.
fn counters(registers: &Registers) -> [u16; 5] {
    [registers.bc, registers.de, registers.hl, registers.ix, registers.iy]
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
