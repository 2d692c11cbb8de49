//! Decides whether a program is using the disk drive, so that it can be run at top speed.
//!
//! A load is more than the moving of data: it also starts the motor, seeks and reads IDs. But many
//! boot menus give such commands at every frame, to keep the motor turning or to notice a change of
//! disk, and they must run at their true speed. So anything but data adds only a limited time.

/// How many frames the drive stays in use after a command.
const AFTER_COMMAND: u8 = 25;
/// How many frames the drive stays in use while its motor comes up to speed, or TR-DOS starts up.
const AFTER_START: u8 = 100;
/// The most frames that can be added to a use of the drive between one byte of data and the next.
/// The slowest seek across a whole disk takes 120.
const MOST_ADDED: u8 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DiskActivity {
    /// The drive is in use until this has counted down to zero.
    pub frames_left: u8,
    /// How many frames have been added to `frames_left` since data last moved.
    pub frames_added: u8,
}

impl DiskActivity {
    pub fn is_in_use(self) -> bool {
        self.frames_left > 0
    }

    pub fn note_tr_dos_start(&mut self) {
        *self = Self { frames_left: AFTER_START, frames_added: 0 };
    }

    pub fn note_data(&mut self) {
        *self = Self { frames_left: AFTER_COMMAND, frames_added: 0 };
    }

    /// Notes a command that is looking for a sector or an ID.
    pub fn note_search(&mut self) {
        self.prolong_to(AFTER_COMMAND);
    }

    /// Notes a command that only moves the head. That prolongs a use of the drive, but never starts
    /// one.
    pub fn note_seek(&mut self) {
        if self.is_in_use() {
            self.prolong_to(AFTER_COMMAND);
        }
    }

    pub fn note_motor_start(&mut self) {
        self.prolong_to(AFTER_START);
    }

    pub fn end_frame(&mut self) {
        self.frames_left = self.frames_left.saturating_sub(1);
    }

    /// Raises `frames_left` to `frames`, or as near to that as `MOST_ADDED` allows.
    fn prolong_to(&mut self, frames: u8) {
        let allowed = MOST_ADDED.saturating_sub(self.frames_added);
        let added = frames.saturating_sub(self.frames_left).min(allowed);
        self.frames_left += added;
        self.frames_added += added;
    }
}
