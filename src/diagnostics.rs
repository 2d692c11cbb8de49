//! An error as lines for a terminal. Mistakes in a listing take the form that editors can follow.

use std::io;

use anyhow::Error;

use crate::basic::{Mistake, Mistakes};
use crate::console::printable;

/// Mistakes that are shown when a listing is opened. `check` shows them all.
const MOST_SHOWN: usize = 10;

pub fn lines(error: &Error) -> Vec<String> {
    let Some(mut reports) = mistakes(error) else { return vec![format!("spectris: {error:#}")] };
    let hidden = reports.split_off(reports.len().min(MOST_SHOWN)).len();
    let more =
        (hidden > 0).then(|| format!("spectris: and {hidden} more, which `spectris check` lists"));
    reports.into_iter().flatten().chain(more).collect()
}

/// Whoever was reading the results has all that they wanted.
pub fn is_closed_pipe(error: &Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// For each: `file:line:column: message`, the line itself, and a caret below the place.
pub fn mistakes(error: &Error) -> Option<Vec<[String; 3]>> {
    let Mistakes(mistakes) = error.downcast_ref()?;
    // The file's name is the last context that was added before any step's.
    let file = error.chain().take_while(|cause| !cause.is::<Mistakes>()).last()?;
    let report = |mistake: &Mistake| {
        let [before, after] = mistake.excerpt.each_ref().map(printable);
        [
            format!("{file}:{mistake}"),
            format!("{before}{after}"),
            " ".repeat(before.chars().count()) + "^",
        ]
    };
    Some(mistakes.iter().map(report).collect())
}
