//! Makes an RZX recording that any emulator can play.
//!
//! A player raises an interrupt at the end of each frame. So we end a frame only where the CPU has
//! accepted an interrupt, or where it has interrupts disabled. When something happens that a player
//! could not reproduce, the recording is broken off. It starts again at the next of those places,
//! with a new snapshot. Interrupts are disabled in that snapshot, so all players treat it alike.

use crate::formats::rzx::RecordedItem;
use crate::hardware::machine::{Machine, PortLog, Snapshot};

/// The most fetches in a recorded frame. The file counts a frame's fetches in 16 bits. A frame with
/// more fetches than this is broken off, because it could overflow that count before it can be
/// ended.
const MAX_FETCHES: u32 = 30_000;

#[derive(Default)]
pub struct RzxRecorder {
    entries: Vec<RecordedItem>,
    /// The number of opcode fetches so far in the RZX frame. `port_log` has the frame's port reads.
    fetches: u32,
    port_log: PortLog,
    /// Whether replaying the entries so far would reach the machine's present state. False at the
    /// start and after `break_off`, until a new snapshot is recorded.
    has_snapshot: bool,
    /// The machine's frame in which `follow_interrupt` was last called.
    last_offer: Option<u64>,
}

impl RzxRecorder {
    pub fn port_log(&mut self) -> &mut PortLog {
        &mut self.port_log
    }

    /// Adds the fetches from one run of the CPU. That run's port reads are already in `port_log`.
    pub fn count_fetches(&mut self, fetches: u8) {
        self.fetches += u32::from(fetches);
        if self.port_log.has_paged_by_reading {
            self.break_off();
        }
    }

    /// Ends the recorded frame here, if an RZX player could end one here. Call it each time that
    /// the CPU has been offered an interrupt.
    pub fn follow_interrupt(&mut self, machine: &Machine, was_accepted: bool) {
        let is_new_frame = self.last_offer.replace(machine.frame()) != Some(machine.frame());
        if was_accepted || is_new_frame && !machine.cpu.interrupts_are_enabled() {
            self.start_frame(machine);
        } else if is_new_frame && self.fetches > MAX_FETCHES {
            self.break_off();
        }
    }

    /// Ends the frame, and records nothing more until a snapshot can be taken.
    pub fn break_off(&mut self) {
        self.end_frame();
        self.has_snapshot = false;
    }

    pub fn take_entries(&mut self) -> Vec<RecordedItem> {
        std::mem::take(&mut self.entries)
    }

    /// Ends the recording and returns its remaining entries, which lead to the present state of
    /// `machine`.
    pub fn finish(mut self, machine: &Machine) -> Vec<RecordedItem> {
        self.start_frame(machine);
        self.entries
    }

    fn start_frame(&mut self, machine: &Machine) {
        self.end_frame();
        if !std::mem::replace(&mut self.has_snapshot, true) {
            let snapshot = Snapshot { deck: None, disks: None, ..machine.snapshot() };
            self.entries.push(RecordedItem::Snapshot(Box::new(snapshot)));
        }
    }

    fn end_frame(&mut self) {
        let fetches = std::mem::take(&mut self.fetches);
        let log = std::mem::take(&mut self.port_log);
        if self.has_snapshot && fetches > 0 {
            let fetches = fetches.try_into().unwrap_or(u16::MAX);
            self.entries.push(RecordedItem::Frame { fetches, reads: log.reads });
        }
    }
}
