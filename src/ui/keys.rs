//! The keys of the host's keyboard, and the shortcuts that are made of them.

use std::fmt;

/// A physical key, regardless of the character that it types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKey {
    /// A key of the main block that has this digit or small letter on it.
    Main(u8),
    /// A key of the numeric keypad that has this digit on it.
    Keypad(u8),
    Function(u8),
    Space,
    Enter,
    KeypadEnter,
    Escape,
    Tab,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
    Pause,
    LeftShift,
    RightShift,
    LeftCtrl,
    RightCtrl,
    LeftAlt,
    RightAlt,
    LeftSuper,
    RightSuper,
    /// Any other key, by a number that the host chooses. Only its character matters.
    Other(u32),
}

impl HostKey {
    pub const SHIFTS: [Self; 2] = [Self::LeftShift, Self::RightShift];
    pub const CTRLS: [Self; 2] = [Self::LeftCtrl, Self::RightCtrl];
    pub const ALTS: [Self; 2] = [Self::LeftAlt, Self::RightAlt];
    pub const SUPERS: [Self; 2] = [Self::LeftSuper, Self::RightSuper];

    pub fn is_modifier(self) -> bool {
        [Self::SHIFTS, Self::CTRLS, Self::ALTS, Self::SUPERS].as_flattened().contains(&self)
    }

    /// The key that is shown by this name, ignoring case. Function keys are not found, since they are
    /// all shortcuts.
    pub fn named(name: &str) -> Option<Self> {
        use HostKey::*;
        let others = [
            Space,
            Enter,
            KeypadEnter,
            Tab,
            Backspace,
            Delete,
            Insert,
            Home,
            End,
            PageUp,
            PageDown,
            Up,
            Down,
            Left,
            Right,
        ];
        let number = name.to_ascii_lowercase().strip_prefix("key").and_then(|it| it.parse().ok());
        let main = (b'a'..=b'z').chain(b'0'..=b'9').map(Main);
        let modifiers = [Self::SHIFTS, Self::CTRLS, Self::ALTS].concat();
        let mut keys = main.chain((b'0'..=b'9').map(Keypad)).chain(others).chain(modifiers);
        keys.find(|key| key.to_string().eq_ignore_ascii_case(name)).or(number.map(Other))
    }
}

/// Names the key as a menu and the settings file do, as in "W", "Keypad8" or "PageUp".
impl fmt::Display for HostKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Main(legend) => write!(formatter, "{}", char::from(legend.to_ascii_uppercase())),
            Self::Keypad(digit) => write!(formatter, "Keypad{}", char::from(digit)),
            Self::Function(number) => write!(formatter, "F{number}"),
            Self::Other(number) => write!(formatter, "Key{number}"),
            named => write!(formatter, "{named:?}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Plain(HostKey),
    Shift(HostKey),
    Ctrl(HostKey),
    /// The key pressed together with a Mac's Command key.
    Command(HostKey),
}

/// Which keys a host has for shortcuts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyScheme {
    #[default]
    Pc,
    /// A Mac's keyboard, which uses Command for shortcuts and lacks Insert and Pause.
    Mac,
    /// The host keeps the function keys and Tab for itself, as a web browser does.
    NoFunctionKeys,
}

/// Names the shortcut as the menu shows it, as in "Shift+F2".
impl fmt::Display for Shortcut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (modifier, key) = match self {
            Self::Plain(key) => ("", key),
            Self::Shift(key) => ("Shift+", key),
            Self::Ctrl(key) => ("Ctrl+", key),
            Self::Command(key) => ("Cmd+", key),
        };
        write!(formatter, "{modifier}{key}")
    }
}
