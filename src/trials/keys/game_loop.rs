//! Knows a game's play by the code that it runs.
//!
//! The picture cannot always show that a game is over. One of its directions may choose something in its
//! menu, and any two keys may scatter the menu's stars differently. But a menu runs little of the code
//! that play does.

use std::rc::Rc;

use super::branches::Branches;
use super::experiment::Moment;

/// The branches that a program takes over and over, with no key held. A program in BASIC has none.
#[derive(Clone, Default)]
pub struct GameLoop(Rc<Branches>);

impl GameLoop {
    pub async fn at(moment: &Moment) -> Self {
        let mut branches = Branches::default();
        moment.start().trace(moment.hold_time(), &mut branches).await;
        Self(Rc::new(branches))
    }

    /// Whether the program still runs this loop at a later moment.
    pub async fn runs_at(&self, moment: &Moment) -> bool {
        let mut experiment = moment.start();
        let mut branches = Branches::default();
        for _ in 0..moment.hold_time() {
            experiment.trace(1, &mut branches).await;
            if branches.has_half_of(&self.0) {
                return true;
            }
        }
        false
    }

    /// Whether a loop that was seen later is this one still.
    pub fn goes_on_in(&self, later: &Self) -> bool {
        later.0.has_half_of(&self.0)
    }
}
