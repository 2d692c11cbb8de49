//! One choice in a menu.

use super::Panel;
use crate::text::unicode::folded;
use crate::ui::action::Action;
use crate::ui::text;
use crate::ui::thumbnail::Thumbnail;

/// The space for a picture at the start of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Preview {
    /// No space is reserved for a picture.
    #[default]
    None,
    Blank,
    Of(Thumbnail),
}

/// When an entry is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Always,
    OnlyInSearch,
    /// The entry repeats a later one, so a search leaves it out.
    NotInSearch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuEntry {
    pub label: String,
    /// A few words that are shown on the right, or below the label in a grid.
    pub note: String,
    /// A sentence that is shown below the list while the entry is selected.
    pub help: String,
    pub action: Action,
    /// The actions for Left and Right, if the note shows a value that those keys change.
    pub sideways: Option<Box<[Action; 2]>>,
    pub preview: Preview,
    pub visibility: Visibility,
    /// The heading under which a grid shows the entry.
    pub section: &'static str,
    /// All the text that a search looks in, folded. If this is empty, a search looks in the label.
    pub keywords: String,
}

impl MenuEntry {
    pub fn new(label: impl AsRef<str>, note: impl AsRef<str>, action: Action) -> Self {
        let label = label.as_ref();
        let end = label.char_indices().nth(Panel::LONGEST_TEXT).map_or(label.len(), |(at, _)| at);
        Self {
            label: text::tidied(&label[..end]),
            note: text::tidied(note.as_ref()),
            help: String::new(),
            action,
            sideways: None,
            preview: Preview::None,
            visibility: Visibility::Always,
            section: "",
            keywords: String::new(),
        }
    }

    pub fn with_help(self, help: impl AsRef<str>) -> Self {
        Self { help: text::tidied(help.as_ref()), ..self }
    }

    /// Lets a search find the entry by these words, as well as by its label.
    pub fn with_keywords(self, words: &str) -> Self {
        Self { keywords: folded(&format!("{} {words}", self.label)), ..self }
    }

    /// Gives the entry actions for Left and Right.
    pub fn with_sideways(self, actions: [Action; 2]) -> Self {
        Self { sideways: Some(Box::new(actions)), ..self }
    }

    pub fn only_in_search(self) -> Self {
        Self { visibility: Visibility::OnlyInSearch, ..self }
    }

    /// Whether the entry is shown while nothing has been typed.
    pub(super) fn is_listed(&self) -> bool {
        self.visibility != Visibility::OnlyInSearch
    }
}
