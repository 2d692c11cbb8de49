//! Asks the user for a key for each of a joystick's controls in turn.

use super::joystick::CONTROL_NAMES;
use crate::ui::Panel;

/// The answers so far, in the order of `Control::ALL`. `None` is a control that was skipped.
pub struct Answers<K>(Vec<Option<K>>);

impl<K> Default for Answers<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy> Answers<K> {
    /// The panel that asks for the next key. `whose` says whose key is wanted, as in "the game's".
    pub fn question(&self, whose: &str) -> Panel {
        let count = CONTROL_NAMES.len();
        let question = format!("Press {whose} key for {}", CONTROL_NAMES[self.0.len() % count]);
        Panel::asking_for_key("Define keys", question)
            .with_subtitle(format!("{} of {count}", self.0.len() + 1))
    }

    /// Records the key for the next control. Returns all the keys once every control has been answered.
    pub fn take(&mut self, key: Option<K>) -> Option<[Option<K>; CONTROL_NAMES.len()]> {
        self.0.push(key);
        self.0.first_chunk().copied()
    }
}
