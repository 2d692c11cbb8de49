//! Takes keys to the ROM's editor. With key assist, the editor is handed characters, and never sees
//! the keyboard's matrix.

use super::held::{Destination, HeldKey, HeldKeys};
use super::stroke::{KeyEvent, KeyQueue, Source, Stroke};
use crate::firmware::sysvars::{REPDEL, REPPER};
use crate::firmware::typist::Typist;
use crate::hardware::machine::Memory;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EditorFeed {
    /// The frame at which a key that a script is holding next repeats.
    next_repeat: u64,
}

impl EditorFeed {
    /// Gives the typist keys from the queue, until it has something to type or the queue is empty.
    pub fn feed(
        &mut self,
        typist: &mut Typist,
        queue: &mut KeyQueue,
        held: &mut HeldKeys,
        memory: &Memory,
        now: u64,
    ) {
        while typist.is_idle() {
            let stroke = match queue.pop_front() {
                Some((arrived, event)) => self.stroke_for(event, arrived, held, memory, now),
                None => match self.repeat_script_key(held, memory, now) {
                    None => return,
                    stroke => stroke,
                },
            };
            if let Some(code) = stroke.and_then(|stroke| stroke.editor_code(memory)) {
                typist.press(memory, code);
            }
        }
    }

    /// Applies an event to the keys that are held, and returns the stroke that it types, if any.
    fn stroke_for(
        &mut self,
        event: KeyEvent,
        arrived: u64,
        held: &mut HeldKeys,
        memory: &Memory,
        now: u64,
    ) -> Option<Stroke> {
        let stroke = match event {
            KeyEvent::Typed(stroke) => return Some(stroke),
            KeyEvent::Up(source) => {
                held.release(source);
                return None;
            }
            KeyEvent::Down(source, stroke) => match held.get(source) {
                Some(key) => is_auto_repeat(&key).then_some(key.stroke)?,
                None => {
                    let destination = Destination::Editor;
                    held.press(HeldKey { source, stroke, arrived, pressed: now, destination });
                    self.next_repeat = now + u64::from(memory.byte(REPDEL));
                    stroke
                }
            },
        };
        Some(stroke.with_shifts(held.shifts()))
    }

    /// Returns the stroke of a key that a script is holding, if the ROM's repeat rate makes it due
    /// to repeat. Host keys are not repeated here, because the PC sends its own auto-repeat.
    fn repeat_script_key(&mut self, held: &HeldKeys, memory: &Memory, now: u64) -> Option<Stroke> {
        let key = held.newest().filter(|key| {
            matches!(key.source, Source::Script(_))
                && key.destination == Destination::Editor
                && now >= self.next_repeat
        })?;
        self.next_repeat = now + u64::from(memory.byte(REPPER).max(1));
        Some(key.stroke.with_shifts(held.shifts()))
    }
}

/// Whether a second press of a key that is already held should type it again. It should if it comes
/// from the PC's auto-repeat, and the key is more than a shift.
fn is_auto_repeat(key: &HeldKey) -> bool {
    key.destination == Destination::Editor
        && matches!(key.source, Source::Host(_))
        && key.stroke.keys.main_key().is_some()
}
