//! Checks that a key does not pause, quit or restart the game, before it is given to a control.
//!
//! Both checks use two inputs that are known to move the player in opposite ways. After a key that
//! pauses or quits, the two no longer differ. After a key that restarts, it no longer matters which
//! of them came before.

use super::cells::Shot;
use super::experiment::Moment;
use crate::emulator::{Emulator, Input};

pub async fn is_harmful(input: Input, opposites: [Input; 2], moment: &Moment) -> bool {
    let [first, second] = opposites;
    let after_input = moment.after(input).await;
    let stops_control = !controls_differ(opposites, &after_input).await;
    stops_control
        || makes_alike(input, [&moment.after(first).await, &moment.after(second).await]).await
}

/// Whether `is_harmful` can tell anything just now, which it cannot if the player is unable to move.
pub async fn can_be_checked(opposites: [Input; 2], moment: &Moment) -> bool {
    controls_differ(opposites, &moment.after_waiting().await).await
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
