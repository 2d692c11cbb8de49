//! Limits how often a host shows a picture, since showing one costs far more than emulating a frame.

use std::time::Duration;

/// The least time between two pictures. It matters only above the true speed.
const GAP: Duration = Duration::from_millis(10);
/// The least time between two pictures while frames are overdue, as they are at top speed.
const GAP_WHEN_BEHIND: Duration = Duration::from_millis(50);

/// Whether a host may show a picture now. `waited` is the time since it showed the last one, and
/// `is_behind` is true while frames are overdue.
pub fn is_picture_due(waited: Duration, is_behind: bool) -> bool {
    waited >= if is_behind { GAP_WHEN_BEHIND } else { GAP }
}
