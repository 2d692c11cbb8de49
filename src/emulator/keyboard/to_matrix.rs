//! Keys on their way into the matrix: for a program, or for the editor without key assist.

use super::held::{HeldKey, Reach};
use super::pace::Pace;
use super::{Event, Keyboard, Reader, Source, Stroke};
use crate::firmware::editor;
use crate::machine::{Keys, Memory};

/// The key that we press ourselves to enter extended mode.
const OWN_KEY: Source = Source::Host(u32::MAX);

impl Keyboard {
    /// Plays the next event into the matrix. Returns false when there is none, or it has to wait.
    pub(super) fn play_next(&mut self, memory: &Memory, now: u64) -> bool {
        let Some(&(arrived, event)) = self.events.front() else { return false };
        let is_typing = self.reader != Reader::Program;
        match event {
            Event::Down(source, stroke) if self.held.get(source).is_none() => {
                let waits_for_editor =
                    is_typing && !self.editor_idle && matches!(source, Source::Host(_));
                let is_due =
                    !waits_for_editor && self.pace.may_press(source, stroke.keys.main_key(), now);
                if !is_due && !stroke.is_shift() {
                    return false;
                }
                let (stroke, needs_extended_mode) = if is_typing {
                    stroke.for_bare_editor(editor::mode(memory))
                } else {
                    (stroke, false)
                };
                if needs_extended_mode {
                    self.events[0].1 = Event::Down(source, stroke);
                    self.insert_tap(Stroke::keys(Keys::EXTENDED_MODE), arrived);
                    return true;
                }
                self.press_in_matrix(HeldKey {
                    source,
                    stroke,
                    arrived,
                    pressed: now,
                    reach: Reach::Matrix,
                });
            }
            Event::Down(..) => {}
            Event::Up(source) => {
                if let Some(key) = self.held.get(source).filter(|key| key.reach == Reach::Matrix) {
                    // A shift that comes up early must still be seen with its key.
                    let is_shifting = key.stroke.is_shift()
                        && self.held.newest().is_some_and(|newest| newest.pressed == now);
                    if is_shifting || !Pace::may_release(&key, arrived, now) {
                        return false;
                    }
                    self.pace.note_release(&key, arrived, now, is_typing);
                }
                self.held.release(source);
            }
            Event::Typed(stroke) => {
                self.events.pop_front();
                self.insert_tap(Stroke { hides_shifts: true, ..stroke }, arrived);
                return true;
            }
        }
        self.events.pop_front();
        true
    }

    fn insert_tap(&mut self, stroke: Stroke, arrived: u64) {
        self.events.push_front((arrived, Event::Up(OWN_KEY)));
        self.events.push_front((arrived, Event::Down(OWN_KEY, stroke)));
    }

    fn press_in_matrix(&mut self, key: HeldKey) {
        self.held.press(key);
        self.matrix_was_used = true;
        if !key.stroke.is_shift() {
            self.editor_idle = false;
        }
        if !self.assist || key.stroke.is_shift() {
            return;
        }
        let stroke = key.stroke.with_shifts(self.held.shifts());
        self.remembered_keys.remember(stroke.keys, key.pressed);
        if stroke.keys == Keys::BREAK {
            self.note_reading();
        } else if matches!(key.source, Source::Host(_)) {
            self.type_ahead.push(stroke, key.pressed);
        }
    }
}
