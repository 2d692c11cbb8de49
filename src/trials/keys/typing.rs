//! Tells a program that takes typed text from one that asks the player to define keys.
//!
//! Both take any key, and both show it. But only typing puts the second key just after the first.

use super::cells::Bounds;
use super::experiment::Moment;
use crate::emulator::Input;
use crate::hardware::machine::Key;

/// The distance from one typed character to the next, in pixels, for fonts from narrow to wide.
const CHARACTER_WIDTHS: std::ops::RangeInclusive<i32> = 3..=20;

pub async fn takes_text(moment: &Moment) -> bool {
    let [Some(first), Some(second), Some(third)] =
        b"hwx".map(|it| Key::with_letter_or_digit(it).map(Input::Key))
    else {
        return false;
    };
    let Some(before) = echo([first, second], moment).await else { return false };
    let Some(after) = echo([second, third], &moment.after_tap(first).await).await else {
        return false;
    };
    let is_on_same_line = after.y[0] <= before.y[1] && before.y[0] <= after.y[1];
    is_on_same_line && CHARACTER_WIDTHS.contains(&(after.x[0] - before.x[0]))
}

/// Where the screen differs after a tap of the one input and a tap of the other.
async fn echo(inputs: [Input; 2], moment: &Moment) -> Option<Bounds> {
    let one = moment.after_tap(inputs[0]).await.start().shot();
    let other = moment.after_tap(inputs[1]).await.start().shot();
    Bounds::of(one.cells_unlike(&other).iter().map(|cell| (cell, one.difference(&other, cell))))
}
