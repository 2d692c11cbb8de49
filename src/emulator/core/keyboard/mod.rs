//! Takes the user's keys, in order, to whoever is reading the keyboard.
//!
//! A running program reads the keyboard's matrix. So does the ROM's editor on a real Spectrum,
//! which makes typing slow and puts each keyword on a key of its own. With "key assist" on, the
//! editor is instead handed characters, as fast as they come, and keywords can be spelled out. Key
//! assist also keeps short presses for a BASIC program, and keeps what is typed ahead while a
//! command runs.

mod held;
mod spacing;
mod stroke;
mod to_editor;
mod to_matrix;
mod type_ahead;

use held::{HeldKey, HeldKeys};
use spacing::KeySpacing;
use stroke::{KeyEvent, KeyQueue};
pub use stroke::{Source, Stroke};
use to_editor::EditorFeed;
use to_matrix::BareEditor;
use type_ahead::TypeAhead;

use crate::firmware::remembered_keys::RememberedKeys;
use crate::firmware::sysvars::{KEY_WAITING, REDRAW_DUE};
use crate::firmware::typist::Typist;
use crate::firmware::{editor, rom};
use crate::hardware::machine::{Keys, Machine, Memory};

/// If the ROM's editor has not asked for a key in this many frames, a program is assumed to be
/// reading the keyboard instead.
const EDITOR_ABSENCE: u64 = 250;
/// The number of waiting key events above which the queue counts as a backlog. Only a paste can
/// queue so many.
const BACKLOG: usize = 200;

/// Who is reading the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reader {
    /// The ROM is starting up, and its editor comes next.
    #[default]
    Booting,
    /// The ROM's editor, including while it checks, stores and lists a line.
    Editor,
    Program,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyboard {
    pub assist: bool,
    reader: Reader,
    /// The frame at which the editor last asked for a key, or the machine was reset.
    last_asked: u64,
    /// Whether the ROM's editor has asked for a key in this frame, with no key or redraw pending.
    editor_idle: bool,
    events: KeyQueue,
    held: HeldKeys,
    to_editor: EditorFeed,
    spacing: KeySpacing,
    /// Whether a key has gone down in the matrix since the editor last ran. If so, the ROM may
    /// still hold that key as unread.
    matrix_was_used: bool,
    type_ahead: TypeAhead,
    pub typist: Typist,
    pub remembered: RememberedKeys,
}

impl Keyboard {
    pub fn new(assist: bool, reader: Reader, now: u64) -> Self {
        Self { assist, reader, last_asked: now, ..Self::default() }
    }

    /// Resets the keyboard's state, keeping only the queued events and the keys that are held.
    pub fn reset(&mut self, reader: Reader, now: u64) {
        let old = std::mem::replace(self, Self::new(self.assist, reader, now));
        self.events = old.events;
        self.held = old.held;
        self.held.spend_all();
    }

    pub fn reader(&self) -> Reader {
        self.reader
    }

    /// Whether the ROM's editor is waiting for a key, and has received every key typed so far.
    pub fn editor_is_idle(&self) -> bool {
        self.editor_idle && self.typist.is_idle() && self.events.is_empty()
    }

    pub fn press(&mut self, source: Source, stroke: Stroke, now: u64) {
        self.events.push_back((now, KeyEvent::Down(source, stroke)));
    }

    pub fn release(&mut self, source: Source, now: u64) {
        self.events.push_back((now, KeyEvent::Up(source)));
    }

    /// Whether more keys are waiting than a person could have typed.
    pub fn has_backlog(&self) -> bool {
        self.events.len() > BACKLOG
    }

    pub fn release_host_keys(&mut self) {
        self.events.retain(|(_, event)| {
            matches!(event, KeyEvent::Down(Source::Script(_), _) | KeyEvent::Up(Source::Script(_)))
        });
        self.held.release_host_keys();
    }

    /// Sets which keys are down in the keyboard matrix for the frame that is starting.
    pub fn start_frame(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader != Reader::Program && now - self.last_asked > EDITOR_ABSENCE {
            self.hand_to_program(now);
        }
        if self.reader == Reader::Program && !rom::is_running(machine) {
            // Machine code can read the keyboard without passing a landmark, so assume that it has.
            self.note_reading();
            self.remembered.forget_break();
        }
        if self.assist && self.reader != Reader::Program {
            machine.set_keys(Keys::NONE);
        } else {
            while let Some(key) = self.next_press(machine.memory(), now) {
                self.follow_press(key);
            }
            machine.set_keys(self.held.matrix());
        }
        self.editor_idle = false;
    }

    fn next_press(&mut self, memory: &Memory, now: u64) -> Option<HeldKey> {
        let editor = (self.reader != Reader::Program)
            .then(|| BareEditor { mode: editor::mode(memory), is_idle: self.editor_idle });
        to_matrix::next_press(&mut self.events, &mut self.held, &mut self.spacing, editor, now)
    }

    /// Records that a key has gone down in the matrix, and remembers it in case the program does
    /// not read it in time.
    fn follow_press(&mut self, key: HeldKey) {
        self.matrix_was_used = true;
        self.editor_idle &= key.stroke.is_shift();
        if !self.assist || key.stroke.is_shift() {
            return;
        }
        let stroke = key.stroke.with_shifts(self.held.shifts());
        self.remembered.remember(stroke.keys, key.pressed);
        if stroke.keys == Keys::BREAK {
            self.note_reading();
        } else if matches!(key.source, Source::Host(_)) {
            self.type_ahead.push(stroke, key.pressed);
        }
    }

    /// Gives the ROM's editor the next typed character code, if any. Call it whenever the editor
    /// asks for a key.
    pub fn serve_editor(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader == Reader::Program && self.assist {
            self.take_back_from_program(machine);
        }
        self.reader = Reader::Editor;
        self.last_asked = now;
        if !KEY_WAITING.is_set(machine.memory()) {
            if self.assist {
                let Self { to_editor, typist, events, held, .. } = self;
                to_editor.feed(typist, events, held, machine.memory(), now);
            }
            self.typist.feed(machine);
        }
        let memory = machine.memory();
        let is_redrawing = self.typist.prompt_128.is_none() && REDRAW_DUE.is_set(memory);
        self.editor_idle = !KEY_WAITING.is_set(memory) && !is_redrawing;
    }

    /// Returns the keyboard to the editor after a program has run. Discards the keys that were
    /// pressed for the program, and queues any that were typed ahead for the editor.
    fn take_back_from_program(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        self.held.spend_all();
        machine.set_keys(Keys::NONE);
        if std::mem::take(&mut self.matrix_was_used) {
            KEY_WAITING.set(machine, false);
        }
        let typed_ahead = self.type_ahead.take(editor::purpose(machine.memory()), now);
        for stroke in typed_ahead.into_iter().rev() {
            self.events.push_front((now, KeyEvent::Typed(stroke)));
        }
    }

    /// Sends keys to the matrix from now on, because a command or a program is running.
    pub fn hand_to_program(&mut self, now: u64) {
        self.reader = Reader::Program;
        self.editor_idle = false;
        self.remembered = RememberedKeys::default();
        self.type_ahead = TypeAhead::after_enter(now);
        self.spacing.note_enter(now);
        if self.assist {
            self.held.spend_all();
        }
    }

    /// Records that the running program has looked at the keyboard.
    pub fn note_reading(&mut self) {
        self.type_ahead.note_reading();
    }
}
