//! Checks that a key does not pause, quit or restart the game, before it is given to a control.
//!
//! Both checks use two inputs that are known to move the player in opposite ways. After a key that
//! pauses or quits, the two no longer differ. After a key that restarts, it no longer matters which
//! of them came before.

use super::cells::Shot;
use super::experiment::Moment;
use crate::emulator::{Emulator, Input};

/// Checks inputs at one moment of a game.
pub struct Checker<'a> {
    opposites: [Input; 2],
    moment: &'a Moment,
    /// Whether the player is able to move just now. If not, every input would seem to pause the game.
    can_tell: bool,
}

impl<'a> Checker<'a> {
    pub async fn new(opposites: [Input; 2], moment: &'a Moment) -> Self {
        let can_tell = controls_differ(opposites, &moment.after_waiting().await).await;
        Self { opposites, moment, can_tell }
    }

    /// Whether an input pauses, quits or restarts the game, or `None` if there is no telling.
    pub async fn is_harmful(&self, input: Input) -> Option<bool> {
        if !self.can_tell {
            return None;
        }
        if !controls_differ(self.opposites, &self.moment.after(input).await).await {
            return Some(true);
        }
        let [first, second] = self.opposites;
        let moved = [&self.moment.after(first).await, &self.moment.after(second).await];
        Some(makes_alike(input, moved).await)
    }
}

/// Whether either of two inputs that seem to be opposites undoes all that the other has done, as a
/// key that restarts the game does.
pub async fn either_restarts([first, second]: [Input; 2], moment: &Moment) -> bool {
    for [input, other] in [[first, second], [second, first]] {
        if makes_alike(input, [&moment.after(other).await, &moment.after_waiting().await]).await {
            return true;
        }
    }
    false
}

/// Whether two moments that would go on differently come to the same picture after `input`.
async fn makes_alike(input: Input, [one, other]: [&Moment; 2]) -> bool {
    picture_after(None, one).await != picture_after(None, other).await
        && picture_after(Some(input), one).await == picture_after(Some(input), other).await
}

/// Whether two inputs that used to move the player still do anything.
pub async fn controls_work(opposites: [Input; 2], emulator: Emulator) -> bool {
    controls_differ(opposites, &Moment::now(emulator)).await
}

/// Whether two inputs lead to different pictures, within three times the usual hold.
async fn controls_differ([first, second]: [Input; 2], moment: &Moment) -> bool {
    let mut experiments = [moment.start(), moment.start()];
    experiments[0].set(&[first], true);
    experiments[1].set(&[second], true);
    for _ in 0..3 * moment.hold_time() / moment.interval {
        for experiment in &mut experiments {
            experiment.wait(moment.interval).await;
        }
        if !experiments[0].shot().cells_unlike(&experiments[1].shot()).is_empty() {
            return true;
        }
    }
    false
}

/// The picture after `input`, if there is one, has been held and released.
async fn picture_after(input: Option<Input>, moment: &Moment) -> Shot {
    let mut experiment = moment.start();
    experiment.hold(input.as_slice(), moment.hold_time() / 2).await;
    experiment.wait(2 * moment.interval).await;
    experiment.shot()
}
