//! Checks that a key does not pause, quit or restart the game, before it is given to a control.
//!
//! Both checks use two inputs that are known to move the player in opposite ways. After a key that
//! pauses or quits, the two no longer differ. After a key that restarts, it no longer matters which
//! of them came before. The key is only touched for the first check, since a real direction that is held
//! may take the player to its death.

use super::cells::Shot;
use super::effect;
use super::experiment::Moment;
use super::response::Response;
use crate::emulator::Input;

/// Checks inputs at one moment of a game.
pub struct Checker<'a> {
    opposites: [Input; 2],
    moment: &'a Moment,
    /// The moments after each of the two opposites has been held. There are none if the player is unable
    /// to move just now, when every input would seem to pause the game.
    moved: Option<[Moment; 2]>,
}

impl<'a> Checker<'a> {
    pub async fn new(opposites: [Input; 2], moment: &'a Moment) -> Self {
        let [first, second] = opposites;
        let moved = if controls_differ(opposites, &moment.after_waiting().await).await {
            Some([moment.after(first).await, moment.after(second).await])
        } else {
            None
        };
        Self { opposites, moment, moved }
    }

    /// Whether a response's input pauses, quits or restarts the game, or `None` if there is no telling.
    pub async fn is_harmful(&self, response: &Response) -> Option<bool> {
        let input = response.input;
        if response.freezes && stops_at_once(input, self.moment).await {
            return Some(true);
        }
        let moved = self.moved.as_ref()?;
        let stops_control =
            !controls_differ(self.opposites, &self.moment.after_touch(input).await).await;
        Some(stops_control || makes_alike(input, moved.each_ref()).await)
    }
}

/// Whether even a touch of an input stops the program. That finds a pause which any key ends.
async fn stops_at_once(input: Input, moment: &Moment) -> bool {
    let activity = effect::activity(&moment.after_touch(input).await).await;
    effect::is_frozen(activity, effect::activity(moment).await)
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

/// Whether two inputs lead to different pictures, within three times the usual hold.
pub async fn controls_differ([first, second]: [Input; 2], moment: &Moment) -> bool {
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
