//! Tells a tape loader from a loop that waits for a key. Both read the ULA's port all the time,
//! but only a loader takes another path when the EAR bit changes, so we try that on a copy.

use super::{Machine, Outputs};

/// The ROM's loader reads the port 500 to 1,100 times a frame; its keyboard scan, eight times.
const POLLING_READS: u32 = 100;
/// Enough to get from anywhere in a loader's bit loop to its next test of the EAR bit.
const TRIAL_INSTRUCTIONS: usize = 300;

impl Machine {
    /// Whether the last frame read the ULA's port over and over.
    pub fn is_polling(&self) -> bool {
        self.board.ula_reads_last_frame >= POLLING_READS
    }

    pub fn is_listening_to_tape(&self) -> bool {
        if !self.is_polling() {
            return false;
        }
        let (mut plain, mut inverted) = (self.clone(), self.clone());
        inverted.board.ear_inverted = true;
        let mut outputs = Outputs::default();
        (0..TRIAL_INSTRUCTIONS).any(|_| {
            plain.step(&mut outputs);
            inverted.step(&mut outputs);
            plain.cpu.pc() != inverted.cpu.pc()
        })
    }
}
