//! The names of the variables to which a program gives values.

use std::collections::HashSet;

/// The most letters that are examined to tell a keyword from a name. A name may be longer.
pub const LOOK_AHEAD: usize = 64;

/// The variable names that a program assigns to.
#[derive(Default)]
pub struct Names {
    spelled: HashSet<Vec<u8>>,
    lower_case: HashSet<Vec<u8>>,
    longest: usize,
}

impl Names {
    pub fn new(names: impl Iterator<Item = Vec<u8>>) -> Self {
        let spelled: HashSet<Vec<u8>> = names.collect();
        let lower_case = spelled.iter().map(|name| name.to_ascii_lowercase()).collect();
        let longest = spelled.iter().map(Vec::len).max().unwrap_or(0).min(LOOK_AHEAD);
        Self { spelled, lower_case, longest }
    }

    /// Whether the set has `name`, ignoring case as BASIC does.
    pub fn has(&self, name: &[u8]) -> bool {
        self.lower_case.contains(&name.to_ascii_lowercase())
    }

    /// Whether the set has `name` in exactly this case.
    pub fn has_exactly(&self, name: &[u8]) -> bool {
        self.spelled.contains(name)
    }

    /// The length of the longest name, up to `LOOK_AHEAD`.
    pub fn longest(&self) -> usize {
        self.longest
    }
}
