//! Plays keys into the keyboard's matrix, at a speed at which the Spectrum can read them. That is
//! how they reach a running program, and how they reach the editor when key assist is off.

use super::held::{Destination, HeldKey, HeldKeys};
use super::spacing::KeySpacing;
use super::stroke::{KeyEvent, KeyQueue, Source, Stroke};
use crate::firmware::editor::Mode;
use crate::hardware::machine::Keys;

/// The source of the presses that we add ourselves, such as the one that enters extended mode.
const OWN_KEY: Source = Source::Host(u32::MAX);

/// The state of the ROM's editor, for when key assist is off and the editor reads the matrix.
#[derive(Clone, Copy)]
pub struct BareEditor {
    pub mode: Mode,
    pub is_idle: bool,
}

/// Plays events from the queue until a key goes down, and returns that key. Returns `None` if
/// the queue is empty first, or its next event has to wait for a later frame.
pub fn next_press(
    queue: &mut KeyQueue,
    held: &mut HeldKeys,
    spacing: &mut KeySpacing,
    editor: Option<BareEditor>,
    now: u64,
) -> Option<HeldKey> {
    loop {
        let &(arrived, event) = queue.front()?;
        match event {
            KeyEvent::Down(source, stroke) if held.get(source).is_none() => {
                let waits_for_editor = matches!(source, Source::Host(_))
                    && editor.is_some_and(|editor| !editor.is_idle);
                let is_due =
                    !waits_for_editor && spacing.may_press(source, stroke.keys.main_key(), now);
                if !is_due && !stroke.is_shift() {
                    return None;
                }
                let (stroke, needs_extended_mode) =
                    editor.map_or((stroke, false), |editor| stroke.for_bare_editor(editor.mode));
                if needs_extended_mode {
                    queue[0].1 = KeyEvent::Down(source, stroke);
                    insert_press(queue, Stroke::keys(Keys::EXTENDED_MODE), arrived);
                    continue;
                }
                queue.pop_front();
                let destination = Destination::Matrix;
                held.press(HeldKey { source, stroke, arrived, pressed: now, destination });
                return held.newest();
            }
            // The PC's auto-repeat changes nothing in the matrix.
            KeyEvent::Down(..) => _ = queue.pop_front(),
            KeyEvent::Up(source) => {
                let key = held.get(source).filter(|key| key.destination == Destination::Matrix);
                if let Some(key) = key {
                    // Delay a shift's release if a key went down in this frame, so that the
                    // Spectrum sees the two together.
                    let is_shifting = key.stroke.is_shift()
                        && held.newest().is_some_and(|newest| newest.pressed == now);
                    if is_shifting || !KeySpacing::may_release(&key, arrived, now) {
                        return None;
                    }
                    spacing.note_release(&key, arrived, now, editor.is_some());
                }
                held.release(source);
                queue.pop_front();
            }
            KeyEvent::Typed(stroke) => {
                queue.pop_front();
                insert_press(queue, Stroke { hides_shifts: true, ..stroke }, arrived);
            }
        }
    }
}

/// Puts a press and its release at the front of the queue.
fn insert_press(queue: &mut KeyQueue, stroke: Stroke, arrived: u64) {
    queue.push_front((arrived, KeyEvent::Up(OWN_KEY)));
    queue.push_front((arrived, KeyEvent::Down(OWN_KEY, stroke)));
}
