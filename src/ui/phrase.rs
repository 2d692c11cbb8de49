//! The phrases that make up a hint. Each says which keys it needs, so that every host can word it
//! for the keys that it has, or leave it out.

use std::borrow::Cow;

/// The usual spaces between two phrases.
const GAP: &str = "   ";

/// The keys that a host gives the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "web"), allow(dead_code))]
pub enum HintKeys {
    Window,
    /// A terminal has all the keys, but its hint omits the menu key, because the status bar already
    /// shows Ctrl+G.
    Terminal,
    /// A browser keeps the function keys and Tab for itself.
    Browser,
    /// A touch screen has only the Spectrum's keys.
    Touch,
}

/// One piece of advice. In its text, the names of keys are between asterisks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    /// Text that names no keys but the Spectrum's own.
    Words(Cow<'static, str>),
    /// Text that names a key of the host's keyboard, such as Esc or an arrow.
    HostKeys(Cow<'static, str>),
    /// The text before and after the name of the key that fires the joystick.
    Fire {
        before: &'static str,
        after: String,
    },
    OpenMenu,
    OpenControls,
    /// The shortcut that shows the Spectrum's keyboard, with these words after it.
    ShowKeyboard(&'static str),
    Rewind,
    OpenLibrary,
    PlayTetris,
    /// The shortcut that goes back to the game with this title.
    ResumeLastGame(String),
    /// How to bring a line of the program down for editing, in 48 BASIC.
    EditLine,
    Break,
    /// How to reach the keywords that are written above and below the keys.
    ExtendedMode,
}

impl Phrase {
    pub fn words(text: impl Into<Cow<'static, str>>) -> Self {
        Self::Words(text.into())
    }

    pub fn host_keys(text: impl Into<Cow<'static, str>>) -> Self {
        Self::HostKeys(text.into())
    }

    /// The phrase in a host's terms, or `None` if it is of no use in that host.
    pub fn text(&self, keys: HintKeys) -> Option<String> {
        use HintKeys::{Browser, Terminal, Touch, Window};
        Some(match (self, keys) {
            (Self::Words(text), _) | (Self::HostKeys(text), Window | Terminal | Browser) => {
                text.to_string()
            }
            (Self::Fire { before, after }, Window | Terminal) => format!("{before}*Tab*{after}"),
            (Self::Fire { before, after }, Browser) => {
                format!("{before}*`* or *right Ctrl*{after}")
            }
            (Self::OpenMenu, Window) => "*F1* menu".to_owned(),
            (Self::OpenControls, Window | Terminal) => "*Ctrl+F1* controls".to_owned(),
            (Self::OpenControls, Browser | Touch) => {
                "*Menu*, *Controls* gives the joystick a game's keys".to_owned()
            }
            (Self::ShowKeyboard(words), Window | Terminal) => format!("*Shift+F1* {words}"),
            (Self::Rewind, Window | Terminal) => "*F12* rewinds".to_owned(),
            (Self::OpenLibrary, Window | Terminal) => "*F3* library".to_owned(),
            (Self::OpenLibrary, Browser | Touch) => "*Library* has your games".to_owned(),
            (Self::PlayTetris, Window | Terminal) => "*Ctrl+F11* Tetris".to_owned(),
            (Self::ResumeLastGame(title), Window | Terminal) => {
                format!("*Ctrl+F12* resumes {title}")
            }
            (Self::EditLine, Window | Terminal | Browser) => {
                "*Up*, *Down* pick a line, *Home* edits it".to_owned()
            }
            (Self::EditLine, Touch) => {
                "*CAPS* *6*, *7* pick a line, *CAPS* *1* edits it".to_owned()
            }
            (Self::Break, Window | Terminal | Browser) => "*Esc* is BREAK".to_owned(),
            (Self::Break, Touch) => "*BREAK* is on the picture".to_owned(),
            (Self::ExtendedMode, Touch) => "*CAPS*, *SYMBOL* shows more keywords".to_owned(),
            _ => return None,
        })
    }
}

/// The phrases that share one line of a window's hint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HintLine {
    pub(super) phrases: Cow<'static, [Phrase]>,
    /// The spaces between two phrases.
    gap: &'static str,
}

impl HintLine {
    pub fn new(phrases: impl IntoIterator<Item = Phrase>) -> Self {
        Self { phrases: Vec::from_iter(phrases).into(), gap: GAP }
    }

    /// A line whose phrases never change. A hint is made at every frame, and such a line needs no
    /// allocation.
    pub fn fixed(phrases: &'static [Phrase]) -> Self {
        Self { phrases: phrases.into(), gap: GAP }
    }

    /// A hint line with two spaces between phrases instead of three, for phrases that would not
    /// otherwise fit.
    pub fn tight(phrases: impl IntoIterator<Item = Phrase>) -> Self {
        Self { gap: "  ", ..Self::new(phrases) }
    }

    /// The line as a window shows it.
    pub fn text(&self) -> String {
        let texts = self.phrases.iter().filter_map(|phrase| phrase.text(HintKeys::Window));
        Vec::from_iter(texts).join(self.gap)
    }

    /// The number of characters that a window draws for the line.
    pub fn columns(&self) -> usize {
        self.text().chars().filter(|&character| character != '*').count()
    }
}

impl From<Phrase> for HintLine {
    fn from(phrase: Phrase) -> Self {
        Self::new([phrase])
    }
}
