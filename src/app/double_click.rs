//! Keeps the second click of a double click from acting on a menu that the first click opened.

use std::time::Duration;

/// The longest time between the two clicks of a double click. `FURTHEST` is the most pixels that
/// the pointer may move between them.
const LONGEST_GAP: Duration = Duration::from_millis(400);
const FURTHEST: usize = 4;

#[derive(Default)]
pub struct DoubleClickGuard {
    /// The time and the pixel of the last click that changed which menu is on top.
    last: Option<(Duration, [usize; 2])>,
}

impl DoubleClickGuard {
    pub fn note_click_that_changed_menu(&mut self, now: Duration, pixel: [usize; 2]) {
        self.last = Some((now, pixel));
    }

    /// Whether this click completes a double click whose first click changed the menu.
    pub fn is_second_click(&self, now: Duration, [x, y]: [usize; 2]) -> bool {
        self.last.is_some_and(|(time, [first_x, first_y])| {
            now < time + LONGEST_GAP && x.abs_diff(first_x).max(y.abs_diff(first_y)) <= FURTHEST
        })
    }
}
