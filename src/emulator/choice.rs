//! The user's choice of machine, and how far a file may change it.

use crate::machine::Model;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MachineRule {
    /// The user asked for this machine, so only a snapshot can change it.
    Fixed,
    /// A tape or a listing gets another machine if it says that it needs one.
    #[default]
    AsStated,
    /// A tape or a listing is also tried on other machines, to see what it gains there.
    ByTrial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineChoice {
    pub model: Model,
    pub rule: MachineRule,
}

impl MachineChoice {
    pub const AUTOMATIC: Self = Self { model: Model::SPECTRUM_48K, rule: MachineRule::ByTrial };

    pub const fn fixed(model: Model) -> Self {
        Self { model, rule: MachineRule::Fixed }
    }

    /// The same choice, with any Issue 2 board or late timings that `other` has.
    pub fn with_quirks_of(self, other: Model) -> Self {
        Self { model: self.model.with_quirks(other.issue_2, other.has_late_timings()), ..self }
    }
}
