//! Keys on their way to the ROM's editor, which is handed characters and never sees the matrix.

use super::held::{HeldKey, Reach};
use super::{Event, Keyboard, Reader, Source, Stroke};
use crate::firmware::editor;
use crate::firmware::sysvars::{KEY_WAITING, REDRAW_DUE, REPDEL, REPPER};
use crate::machine::{Keys, Machine, Memory};

impl Keyboard {
    /// To be called whenever the editor asks for a key.
    pub fn serve_editor(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader == Reader::Program && self.assist {
            self.take_back_from_program(machine);
        }
        (self.reader, self.last_asked) = (Reader::Editor, now);
        let memory = machine.memory();
        if !KEY_WAITING.is_set(memory) {
            while self.assist && self.typist.is_idle() && self.type_next(memory, now) {}
            self.typist.feed(machine);
        }
        let memory = machine.memory();
        let is_redrawing = self.typist.prompt_128.is_none() && REDRAW_DUE.is_set(memory);
        self.editor_idle = !KEY_WAITING.is_set(memory) && !is_redrawing;
    }

    fn take_back_from_program(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        self.held.spend_all();
        machine.set_keys(Keys::NONE);
        if std::mem::take(&mut self.matrix_was_used) {
            KEY_WAITING.set(machine, false);
        }
        for stroke in self.type_ahead.take(editor::purpose(machine.memory()), now).into_iter().rev()
        {
            self.events.push_front((now, Event::Typed(stroke)));
        }
    }

    /// Gives the next event to the editor. Returns false when there is none.
    fn type_next(&mut self, memory: &Memory, now: u64) -> bool {
        let stroke = match self.events.pop_front() {
            None => match self.repeating_script_key(memory, now) {
                Some(stroke) => stroke,
                None => return false,
            },
            Some((_, Event::Up(source))) => {
                self.held.release(source);
                return true;
            }
            Some((_, Event::Typed(stroke))) => stroke,
            Some((arrived, Event::Down(source, stroke))) => match self.held.get(source) {
                None => {
                    self.held.press(HeldKey {
                        source,
                        stroke,
                        arrived,
                        pressed: now,
                        reach: Reach::Editor,
                    });
                    self.next_repeat = now + u64::from(memory.byte(REPDEL));
                    stroke.with_shifts(self.held.shifts())
                }
                Some(key) if key.reach == Reach::Editor && is_repeatable(&key) => {
                    key.stroke.with_shifts(self.held.shifts())
                }
                Some(_) => return true,
            },
        };
        if let Some(code) = stroke.editor_code(memory) {
            self.typist.press(memory, code);
        }
        true
    }

    /// A key that a script holds repeats as the ROM would repeat it.
    fn repeating_script_key(&mut self, memory: &Memory, now: u64) -> Option<Stroke> {
        let key = self.held.newest().filter(|key| {
            matches!(key.source, Source::Script(_))
                && key.reach == Reach::Editor
                && now >= self.next_repeat
        })?;
        self.next_repeat = now + u64::from(memory.byte(REPPER).max(1));
        Some(key.stroke.with_shifts(self.held.shifts()))
    }
}

/// A script's second `hold` of a key is no repeat, and the shifts have nothing to repeat.
fn is_repeatable(key: &HeldKey) -> bool {
    matches!(key.source, Source::Host(_)) && key.stroke.keys.main_key().is_some()
}
