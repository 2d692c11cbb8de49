//! The user's choice of machine, and how far a file may change it.

use super::needs;
use crate::basic::Program;
use crate::hardware::machine::{Hardware, Model};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MachineRule {
    /// The user asked for this model, so opening a tape or a listing does not change it. A snapshot
    /// can.
    Fixed,
    /// A tape or a listing gets the machine that it says it needs, or the one that trials choose.
    #[default]
    Automatic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineChoice {
    pub model: Model,
    pub rule: MachineRule,
}

impl MachineChoice {
    pub const AUTOMATIC: Self = Self { model: Model::SPECTRUM_48K, rule: MachineRule::Automatic };

    pub const fn fixed(model: Model) -> Self {
        Self { model, rule: MachineRule::Fixed }
    }

    /// Returns this choice with any Issue 2 board or late timings that `other` has.
    pub fn with_quirks_of(self, other: Model) -> Self {
        Self { model: self.model.with_quirks(other.issue_2, other.has_late_timings()), ..self }
    }

    /// The model for `hardware`, with the user's choice of Issue 2 board, late timings and USR 0
    /// mode.
    pub(super) fn model_of(self, hardware: Hardware) -> Model {
        let own = self.model;
        let model =
            Model::of(hardware).unwrap_or(own).with_quirks(own.issue_2, own.has_late_timings());
        if own.usr_0 { model.in_usr_0_mode() } else { model }
    }

    /// The `running` model with the user's own Issue 2 and late-timing settings, in place of any
    /// that a snapshot set.
    pub(super) fn same_model(self, running: &Model) -> Model {
        let model = self.model_of(running.hardware);
        if running.usr_0 { model.in_usr_0_mode() } else { model }
    }

    /// The model to change to, for a file that says that it needs some kind of 128K. Returns `None`
    /// if the `running` model will do, or may not be changed.
    pub(super) fn upgrade(self, needed: Hardware, running: &Model) -> Option<Model> {
        let will_do = |model: &Model| match needed {
            Hardware::Plus3 => model.hardware.has_gate_array(),
            _ => model.hardware.has_128_basic(),
        };
        if will_do(running) {
            None
        } else if will_do(&self.model) {
            Some(self.model)
        } else {
            (self.rule != MachineRule::Fixed).then(|| self.model_of(needed))
        }
    }

    pub(super) fn model_for_program(self, program: &Program, running: &Model) -> Model {
        // A drive name in a program selects a +3 only under `ByTrial`. Scripts must keep their
        // released behaviour, and on a 48K such a name is a valid name for a tape file.
        let wants_disk = self.rule == MachineRule::Automatic && program.names_a_drive();
        let needs_plus_3 = (wants_disk || program.uses_plus_3_basic()).then_some(Hardware::Plus3);
        let upgrade = needs_plus_3
            .or(needs::of_program(program))
            .and_then(|needed| self.upgrade(needed, running));
        let model = upgrade.unwrap_or(self.same_model(running));
        // USR 0 mode has only 48 BASIC.
        Model { usr_0: model.usr_0 && !program.uses_128_basic() && needs_plus_3.is_none(), ..model }
    }
}
