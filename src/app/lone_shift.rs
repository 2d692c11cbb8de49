//! Takes back a press of Shift or Ctrl that turns out to be the start of a shortcut.
//!
//! Those keys are the Spectrum's two shifts, and a game gets them at once, since many games use them to
//! jump or fire. Shift+F2 would therefore make the player jump, and then save the jump. So when the
//! shortcut's second key comes, the machine is rewound to just before the first.

use super::events::HostEvent;
use crate::session::Session;
use crate::ui::HostKey;

/// The most frames that are taken back. A key that is held for longer was meant for the game.
const LONGEST_HOLD: u64 = 100;

/// The frame at which a shift went down, while it is the only input that a running program has had since.
#[derive(Default)]
pub struct LoneShift(Option<u64>);

impl LoneShift {
    /// Follows an event that is going to the Spectrum. `down` has the PC's keys that are now held.
    pub fn follow(&mut self, event: HostEvent, down: &[HostKey], session: &Session) {
        let is_shift = |key| HostKey::SHIFTS.contains(&key) || HostKey::CTRLS.contains(&key);
        let emulator = session.emulator();
        self.0 = match event {
            HostEvent::Down(key)
                if is_shift(key) && down == [key] && emulator.is_running_program() =>
            {
                // The key may be repeating.
                self.0.or(Some(emulator.machine().frame()))
            }
            _ => None,
        };
    }

    /// Rewinds to before the shift, unless a script, a recording or a load would be disturbed.
    pub fn take_back(&mut self, session: &mut Session) {
        let Some(start) = self.0.take() else { return };
        let frames = session.emulator().machine().frame().saturating_sub(start);
        if (1..=LONGEST_HOLD).contains(&frames) && !session.is_busy_by_itself() {
            session.rewind(frames);
        }
    }
}
