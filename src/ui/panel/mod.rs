//! A menu as data: a list to choose from, or a question to answer. `pixels` draws one.

mod pixels;

pub use pixels::Room;

use super::action::Action;

const LONGEST_ANSWER: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Moves the selection down this many rows, or up if it is negative.
    Move(isize),
    Enter,
    Escape,
    Backspace,
    Character(char),
    /// The mouse has moved to this pixel.
    Point(usize, usize),
    Click(usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub label: String,
    /// A few words that are shown on the right.
    pub note: String,
    pub action: Action,
}

impl Entry {
    pub fn new(label: impl Into<String>, note: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), note: note.into(), action }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    title: String,
    pub entries: Vec<Entry>,
    /// What the user has typed. It filters the entries or, if there is a question, answers it.
    typed: String,
    question: Option<String>,
    /// The selected entry and the first one shown, counted among those that pass the filter.
    selected: usize,
    top: usize,
}

impl Panel {
    pub fn list(title: impl Into<String>, entries: Vec<Entry>, selected: usize) -> Self {
        let selected = selected.min(entries.len().saturating_sub(1));
        Self {
            title: title.into(),
            entries,
            typed: String::new(),
            question: None,
            selected,
            top: 0,
        }
    }

    pub fn asking(title: &str, question: impl Into<String>, suggestion: String) -> Self {
        Self {
            typed: suggestion,
            question: Some(question.into()),
            ..Self::list(title, Vec::new(), 0)
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn question(&self) -> Option<&str> {
        self.question.as_deref()
    }

    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The entries that pass the filter.
    pub fn visible(&self) -> Vec<&Entry> {
        let wanted = self.typed.to_lowercase();
        self.entries.iter().filter(|entry| entry.label.to_lowercase().contains(&wanted)).collect()
    }

    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The first visible entry to show, if there is room for `rows` of them.
    pub fn first_shown(&self, rows: usize) -> usize {
        self.top.clamp((self.selected + 1).saturating_sub(rows), self.selected)
    }

    /// Selects the entry that is shown on a row. Returns false if that row has none.
    pub fn select_row(&mut self, row: usize, rows: usize) -> bool {
        self.top = self.first_shown(rows);
        let has_entry = row < rows && self.top + row < self.visible().len();
        if has_entry {
            self.selected = self.top + row;
        }
        has_entry
    }

    /// Takes a key, and returns the action that it chooses, if any. The mouse is left to `Room`.
    pub fn handle_input(&mut self, input: Input, rows: usize) -> Option<Action> {
        let count = self.visible().len();
        self.top = self.first_shown(rows);
        match input {
            Input::Escape => return Some(Action::Back),
            Input::Enter if self.question.is_some() => {
                return Some(Action::Answer(self.typed.clone()));
            }
            Input::Enter => {
                let chosen = self.visible().get(self.selected).map(|entry| entry.action.clone());
                return chosen.or_else(|| Some(Action::Answer(self.typed.clone())));
            }
            Input::Move(step @ (-1 | 1)) => {
                self.selected = (self.selected + count).saturating_add_signed(step) % count.max(1);
            }
            Input::Move(step) => {
                self.selected =
                    self.selected.saturating_add_signed(step).min(count.saturating_sub(1));
            }
            Input::Backspace => (_, self.selected) = (self.typed.pop(), 0),
            Input::Character(character)
                if !character.is_control() && self.typed.len() < LONGEST_ANSWER =>
            {
                self.typed.push(character);
                self.selected = 0;
            }
            Input::Character(_) | Input::Point(..) | Input::Click(..) => {}
        }
        None
    }
}
