//! A menu as data: a list to choose from, or a question to answer.

mod cells;
mod pixels;
mod placing;
mod search;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use placing::PanelLayout;

use super::action::Action;
use super::layout::Layout;
use super::text;
use crate::hardware::machine::Picture;

/// A long list opens with this many rows above its selection.
const ROWS_ABOVE: usize = 6;
const WHEEL_ROWS: isize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Moves the selection down this many rows, or up if it is negative.
    Move(isize),
    /// Selects the row with this index among the rows that match the search.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    Select(usize),
    Left,
    Right,
    Enter,
    Escape,
    Backspace,
    Character(char),
    /// The mouse has moved to this pixel.
    Point(usize, usize),
    Click(usize, usize),
}

impl Input {
    /// The input for turning the mouse wheel by one notch, up or down.
    pub fn wheel(is_up: bool) -> Self {
        Self::Move(if is_up { -WHEEL_ROWS } else { WHEEL_ROWS })
    }
}

/// A small picture. Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct Thumbnail(pub Arc<Picture>);

impl PartialEq for Thumbnail {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Thumbnail {}

impl fmt::Debug for Thumbnail {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Thumbnail")
    }
}

/// The space for a preview picture, beside a row or beside the whole list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Preview {
    /// No space is reserved for a preview picture.
    #[default]
    None,
    Blank,
    Of(Thumbnail),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuEntry {
    pub label: String,
    /// A few words that are shown on the right.
    pub note: String,
    /// A sentence that is shown below the list while the entry is selected.
    pub help: String,
    pub action: Action,
    /// The actions for Left and Right, if the note shows a value that those keys change.
    pub sideways: Option<[Action; 2]>,
    pub preview: Preview,
    /// Whether the entry is shown only when it is searched for.
    pub is_hidden: bool,
}

impl MenuEntry {
    pub fn new(label: impl AsRef<str>, note: impl AsRef<str>, action: Action) -> Self {
        Self {
            label: text::tidied(&String::from_iter(
                label.as_ref().chars().take(Panel::LONGEST_TEXT),
            )),
            note: text::tidied(note.as_ref()),
            help: String::new(),
            action,
            sideways: None,
            preview: Preview::None,
            is_hidden: false,
        }
    }

    pub fn with_help(self, help: impl AsRef<str>) -> Self {
        Self { help: text::tidied(help.as_ref()), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Panel {
    pub title: &'static str,
    /// A line below the title, such as a folder's path.
    pub subtitle: String,
    /// The menu's entries. They are shared, because a panel is copied and compared at every frame.
    entries: Arc<Vec<MenuEntry>>,
    /// The indices of the entries that match what has been typed, the best first.
    matches: Arc<Vec<usize>>,
    /// What the user has typed. It searches the entries or, if there is a question, answers it.
    pub typed: String,
    pub question: Option<String>,
    /// Whether the question is answered by pressing a key, and not by typing a line.
    pub wants_key: bool,
    pub preview: Preview,
    /// The index of the selected entry among the matches. `top` is the index of the first match
    /// that is shown.
    pub selected: usize,
    top: usize,
}

impl Panel {
    /// The maximum length of a label (in characters) or of typed text (in bytes). Anything beyond
    /// it is dropped.
    pub const LONGEST_TEXT: usize = 1000;

    pub fn list(title: &'static str, entries: Vec<MenuEntry>, selected: usize) -> Self {
        let mut panel =
            Self { title, selected, top: selected.saturating_sub(ROWS_ABOVE), ..Self::default() };
        panel.set_entries(Arc::new(entries));
        panel
    }

    pub fn asking(title: &'static str, question: impl AsRef<str>, suggestion: String) -> Self {
        let question = Some(text::tidied(question.as_ref()));
        Self { title, question, typed: suggestion, ..Self::default() }
    }

    pub fn asking_for_key(title: &'static str, question: impl AsRef<str>) -> Self {
        Self { wants_key: true, ..Self::asking(title, question, String::new()) }
    }

    pub fn with_subtitle(self, subtitle: impl AsRef<str>) -> Self {
        Self { subtitle: text::tidied(subtitle.as_ref()), ..self }
    }

    /// Takes the rows of a newer copy of this menu, and keeps the search and the selection.
    pub fn renew(&mut self, newer: Self) {
        self.subtitle = newer.subtitle;
        self.set_entries(newer.entries);
    }

    /// The entries that match what has been typed.
    pub fn visible(&self) -> impl Iterator<Item = &MenuEntry> {
        self.matches.iter().map(|&index| &self.entries[index])
    }

    pub fn selection(&self) -> Option<&MenuEntry> {
        self.entry(self.selected)
    }

    /// Handles a key or a mouse event, and returns the action that it chooses, if any.
    pub fn handle_input(&mut self, input: Input, layout: &Layout) -> Option<Action> {
        let placing = PanelLayout::of(self, layout);
        let count = self.matches.len();
        self.top = self.first_shown(placing.rows);
        match input {
            Input::Escape => return Some(Action::Back),
            Input::Enter => {
                let chosen = self.selection().map(|entry| entry.action.clone());
                return chosen.or_else(|| Some(Action::Answer(self.typed.clone())));
            }
            Input::Left | Input::Right => {
                let actions = self.selection()?.sideways.as_ref()?;
                return Some(actions[usize::from(input == Input::Right)].clone());
            }
            Input::Move(step @ (-1 | 1)) => {
                self.selected = (self.selected + count).saturating_add_signed(step) % count.max(1);
            }
            Input::Move(step) => {
                self.selected =
                    self.selected.saturating_add_signed(step).min(count.saturating_sub(1));
            }
            Input::Select(index) => self.selected = index.min(count.saturating_sub(1)),
            Input::Backspace if self.typed.pop().is_some() => self.search(),
            Input::Character(character)
                if !character.is_control() && self.typed.len() < Panel::LONGEST_TEXT =>
            {
                self.typed.push(character);
                self.search();
            }
            Input::Backspace | Input::Character(_) => {}
            Input::Click(x, y) if !placing.panel.contains(x, y) => return Some(Action::Back),
            Input::Point(x, y) | Input::Click(x, y) => {
                let row = (0..placing.rows).find(|&row| placing.row(row).contains(x, y))?;
                let entry = self.entry(self.top + row)?;
                let arrows = if entry.sideways.is_some() { placing.arrows(row) } else { None };
                let key = match arrows.map(|arrows| arrows.map(|arrow| arrow.contains(x, y))) {
                    Some([true, _]) => Input::Left,
                    Some([_, true]) => Input::Right,
                    _ => Input::Enter,
                };
                self.selected = self.top + row;
                if matches!(input, Input::Click(..)) {
                    return self.handle_input(key, layout);
                }
            }
        }
        None
    }

    /// The entry with this index among the matches.
    fn entry(&self, index: usize) -> Option<&MenuEntry> {
        self.matches.get(index).map(|&index| &self.entries[index])
    }

    /// The labels of the rows above and below the match with this index.
    fn neighbours(&self, index: usize) -> Vec<&str> {
        let entries = [index.wrapping_sub(1), index + 1].map(|it| self.entry(it));
        entries.into_iter().flatten().map(|entry| &entry.label[..]).collect()
    }

    /// The placeholder that the text field shows instead of the typed text, if any.
    fn placeholder(&self) -> Option<&'static str> {
        let is_idle = self.typed.is_empty() && self.question.is_none();
        if self.wants_key {
            Some("Tab skips this one")
        } else {
            is_idle.then_some("Type to search")
        }
    }

    fn escape_hint(&self) -> &'static str {
        if self.question.is_some() { "Esc cancels" } else { "Esc goes back" }
    }

    fn set_entries(&mut self, entries: Arc<Vec<MenuEntry>>) {
        self.matches = Arc::new(search::matches(&entries, &self.typed));
        self.entries = entries;
        self.selected = self.selected.min(self.matches.len().saturating_sub(1));
    }

    fn search(&mut self) {
        self.selected = 0;
        self.set_entries(Arc::clone(&self.entries));
    }

    /// The index of the first match to show, if there is room for `rows` of them.
    fn first_shown(&self, rows: usize) -> usize {
        let top = self.top.min(self.matches.len().saturating_sub(rows));
        top.clamp((self.selected + 1).saturating_sub(rows.max(1)), self.selected)
    }
}
