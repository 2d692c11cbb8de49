//! A menu as data: a list or a grid to choose from, a text to read, or a question to answer.

mod cells;
mod document;
mod entry;
mod filmstrip;
mod grid;
mod pictures;
mod pixels;
mod placing;
mod search;
#[cfg(test)]
mod tests;
mod tiles;

use std::ops::Range;
use std::sync::Arc;

pub use document::Document;
pub use entry::{MenuEntry, Preview, Visibility};
pub use filmstrip::Filmstrip;
pub use grid::Viewport;
pub use pictures::Beside;
use pictures::FilePictures;
use placing::PanelLayout;

use super::action::Action;
use super::layout::Layout;
use super::text;

/// A long list opens with this many rows above its selection.
const ROWS_ABOVE: usize = 6;
const WHEEL_ROWS: isize = 3;
/// A text scrolls until only this many of its lines are left in view.
const LAST_LINES: usize = 12;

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
    /// Opens the page of the selected game.
    Details,
    Escape,
    Backspace,
    Character(char),
    /// The mouse has moved to this pixel.
    Point(usize, usize),
    Click(usize, usize),
    /// The host has laid out a grid, or scrolled it.
    #[cfg_attr(not(feature = "web"), allow(dead_code))]
    View(Viewport),
}

impl Input {
    /// The input for turning the mouse wheel by one notch, up or down.
    pub fn wheel(is_up: bool) -> Self {
        Self::Move(if is_up { -WHEEL_ROWS } else { WHEEL_ROWS })
    }
}

/// How a panel shows what it holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    List,
    Grid,
    /// A text, which scrolls. The panel's `selected` is the index of the first line shown.
    Text(Document),
    /// Nothing but the panel's picture, as large as it can be.
    Picture,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Panel {
    pub title: String,
    pub form: Form,
    /// A line below the title, such as a folder's path.
    pub subtitle: String,
    /// The menu's entries. The list is shared, because a panel is copied and compared at every frame.
    /// So is each entry, because the library keeps its thousands of them between panels.
    entries: Arc<Vec<Arc<MenuEntry>>>,
    /// The indices of the entries that match what has been typed, the best first.
    matches: Arc<Vec<usize>>,
    /// Each heading of a grid, with its range of the matches.
    sections: Arc<Vec<(&'static str, Range<usize>)>>,
    /// Whether a search that finds nothing is tried again with letters allowed to be missing.
    is_search_loose: bool,
    /// What the user has typed. It searches the entries or, if there is a question, answers it.
    pub typed: String,
    pub question: Option<String>,
    /// Whether the question is answered by pressing a key, and not by typing a line.
    pub wants_key: bool,
    pub beside: Beside,
    pictures: FilePictures,
    /// The index of the selected entry among the matches. `top` is the index of the first match
    /// that is shown.
    pub selected: usize,
    top: usize,
    viewport: Option<Viewport>,
}

impl Panel {
    /// The maximum length of a label or of typed text, in characters. Anything beyond
    /// it is dropped.
    pub const LONGEST_TEXT: usize = 1000;

    pub fn list(title: &str, entries: Vec<MenuEntry>, selected: usize) -> Self {
        let mut panel = Self {
            selected,
            top: selected.saturating_sub(ROWS_ABOVE),
            ..Self::titled(title, Form::List)
        };
        panel.set_entries(Arc::new(entries.into_iter().map(Arc::new).collect()));
        panel
    }

    /// A panel of games, as a grid or a list, which are searched by loose words.
    pub fn of_games(title: &str, form: Form, entries: Vec<Arc<MenuEntry>>) -> Self {
        let mut panel =
            Self { is_search_loose: true, beside: Beside::Selection, ..Self::titled(title, form) };
        panel.set_entries(Arc::new(entries));
        panel
    }

    /// A panel with no entries.
    pub fn titled(title: &str, form: Form) -> Self {
        Self { title: text::tidied(title), form, ..Self::default() }
    }

    pub fn asking(title: &str, question: impl AsRef<str>, suggestion: String) -> Self {
        let question = Some(text::tidied(question.as_ref()));
        Self { question, typed: suggestion, ..Self::titled(title, Form::List) }
    }

    pub fn asking_for_key(title: &str, question: impl AsRef<str>) -> Self {
        Self { wants_key: true, ..Self::asking(title, question, String::new()) }
    }

    pub fn with_subtitle(self, subtitle: impl AsRef<str>) -> Self {
        Self { subtitle: text::tidied(subtitle.as_ref()), ..self }
    }

    /// Takes the rows of a newer copy of this menu, and keeps the search and the selection.
    pub fn renew(&mut self, newer: Self) {
        self.subtitle = newer.subtitle;
        self.beside = newer.beside;
        self.set_entries(newer.entries);
    }

    /// Does what `renew` does for a menu whose rows may have moved. A selection that the user has
    /// moved stays on the row that has the same action.
    pub fn renew_by_action(&mut self, newer: Self) {
        let old = self
            .selection()
            .filter(|_| self.selected > 0)
            .map(|it| (it.section, it.action.clone()));
        self.renew(newer);
        let position = old.and_then(|(section, action)| {
            self.visible().position(|it| it.action == action && it.section == section)
        });
        if let Some(position) = position {
            self.top = (self.top + position).saturating_sub(self.selected);
            self.selected = position;
        }
    }

    /// Replaces the text of the search.
    pub fn search_for(&mut self, text: &str) {
        self.typed = text.chars().take(Self::LONGEST_TEXT).collect();
        self.selected = 0;
        self.set_entries(Arc::clone(&self.entries));
    }

    /// The entries that match what has been typed.
    pub fn visible(&self) -> impl Iterator<Item = &MenuEntry> {
        self.matches.iter().map(|&index| &*self.entries[index])
    }

    pub fn selection(&self) -> Option<&MenuEntry> {
        self.entry(self.selected)
    }

    /// Handles a key or a mouse event, and returns the action that it chooses, if any.
    pub fn handle_input(&mut self, input: Input, layout: &Layout) -> Option<Action> {
        let placing = PanelLayout::of(self, layout);
        match (input, &self.form) {
            (Input::Escape, _) | (Input::Enter, Form::Text(_) | Form::Picture) => {
                return Some(Action::Back);
            }
            (Input::Click(x, y), form)
                if *form == Form::Picture || !placing.panel.contains(x, y) =>
            {
                return Some(Action::Back);
            }
            (Input::Click(x, y), _) if placing.strip.contains(x, y) => {
                return Some(Filmstrip::click(placing.strip, x));
            }
            (Input::Move(lines), Form::Text(document)) => {
                let last = document.line_count().saturating_sub(LAST_LINES);
                self.selected = self.selected.saturating_add_signed(lines).min(last);
            }
            (_, Form::Text(_) | Form::Picture) => {}
            (Input::Enter, _) => {
                let chosen = self.selection().map(|entry| entry.action.clone());
                return chosen.or_else(|| Some(Action::Answer(self.typed.clone())));
            }
            (Input::Details, _) => return self.selection()?.action.details(),
            (Input::Select(index), _) => {
                self.selected = index.min(self.matches.len().saturating_sub(1))
            }
            (Input::View(viewport), _) => self.viewport = Some(viewport),
            (Input::Backspace, _) => {
                let (last, _) = self.typed.char_indices().last()?;
                self.search_for(&self.typed.clone()[..last]);
            }
            (Input::Character(character), _) if character.is_control() => {}
            (Input::Character(character), _) => {
                self.search_for(&format!("{}{character}", self.typed))
            }
            (_, Form::Grid) => return self.move_in_grid(input, &placing),
            (_, Form::List) => return self.move_in_list(input, &placing, layout),
        }
        None
    }

    /// Handles an input that moves among a list's rows, changes a value or points at a row.
    fn move_in_list(
        &mut self,
        input: Input,
        placing: &PanelLayout,
        layout: &Layout,
    ) -> Option<Action> {
        let count = self.matches.len();
        self.top = self.first_shown(placing.rows);
        match input {
            Input::Left | Input::Right => {
                let scrubbing = self.filmstrip().map(|_| Filmstrip::SIDEWAYS);
                let actions = self.selection()?.sideways.as_deref().or(scrubbing.as_ref())?;
                return Some(actions[usize::from(input == Input::Right)].clone());
            }
            Input::Move(step @ (-1 | 1)) => {
                self.selected = (self.selected + count).saturating_add_signed(step) % count.max(1);
            }
            Input::Move(step) => {
                self.selected =
                    self.selected.saturating_add_signed(step).min(count.saturating_sub(1));
            }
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
            _ => {}
        }
        None
    }

    /// The entry with this index among the matches.
    fn entry(&self, index: usize) -> Option<&MenuEntry> {
        self.matches.get(index).map(|&index| &*self.entries[index])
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
        } else if let Form::Text(_) = self.form {
            Some("Up, Down, Page Up and Page Down scroll")
        } else if self.filmstrip().is_some() {
            is_idle.then_some("Left and Right move through time")
        } else if self.form == Form::Picture {
            Some("")
        } else {
            is_idle.then_some("Type to search")
        }
    }

    /// The keys to name beside the text field. `fits` says whether a longer text than usual has room.
    fn escape_hint(&self, fits: impl Fn(&str) -> bool) -> &'static str {
        let is_on_game = self.selection().is_some_and(|entry| entry.action.details().is_some());
        let for_games = ["Enter plays · Tab shows more · Esc goes back", "Tab shows more"];
        match for_games.into_iter().find(|hint| is_on_game && fits(hint)) {
            Some(hint) => hint,
            None if self.question.is_some() => "Esc cancels",
            None => "Esc goes back",
        }
    }

    fn set_entries(&mut self, entries: Arc<Vec<Arc<MenuEntry>>>) {
        let mut matches = search::matches(&entries, &self.typed);
        if matches.is_empty() && self.is_search_loose {
            matches = search::loose_matches(&entries, &self.typed);
        }
        let is_searching = !self.typed.trim().is_empty();
        let heading = |index: usize| if is_searching { "" } else { entries[index].section };
        let mut end = 0;
        let sections = matches.chunk_by(|&one, &next| heading(one) == heading(next)).map(|run| {
            end += run.len();
            (heading(run[0]), end - run.len()..end)
        });
        self.sections = Arc::new(sections.collect());
        self.matches = Arc::new(matches);
        self.entries = entries;
        self.selected = self.selected.min(self.matches.len().saturating_sub(1));
    }

    /// The index of the first match to show, if there is room for `rows` of them.
    fn first_shown(&self, rows: usize) -> usize {
        let top = self.top.min(self.matches.len().saturating_sub(rows));
        top.clamp((self.selected + 1).saturating_sub(rows.max(1)), self.selected)
    }
}
