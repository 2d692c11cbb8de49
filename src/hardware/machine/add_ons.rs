//! The add-ons that can be plugged into any model.

use super::devices::mouse::Mouse;
use super::devices::turbo_sound::TurboSound;
use super::devices::ula_plus::UlaPlus;

/// Which add-ons a machine is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddOnChoice {
    pub ula_plus: bool,
    pub mouse: bool,
    pub turbo_sound: bool,
    /// Whether to emulate "snow", the picture corruption that occurs when the I register points into
    /// contended RAM. Only models with Sinclair's ULA have this fault.
    pub snow: bool,
    /// Whether to plug in ULAplus, the mouse or TurboSound as soon as a program tries to use it.
    pub on_demand: bool,
}

/// The add-ons that are plugged in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AddOns {
    pub ula_plus: Option<UlaPlus>,
    pub mouse: Option<Mouse>,
    pub turbo_sound: Option<TurboSound>,
}

impl AddOns {
    /// Plugs in the add-ons that `add_on_choice` names, unless they are there already.
    pub fn fit(&mut self, add_on_choice: AddOnChoice) {
        fn fit<T: Default>(socket: &mut Option<T>, is_wanted: bool) {
            if is_wanted {
                socket.get_or_insert_default();
            }
        }
        fit(&mut self.ula_plus, add_on_choice.ula_plus);
        fit(&mut self.mouse, add_on_choice.mouse);
        fit(&mut self.turbo_sound, add_on_choice.turbo_sound);
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let ula_plus = self.ula_plus.as_ref().map(|_| "ULAplus");
        [ula_plus, self.mouse.map(|_| "a Kempston mouse"), self.turbo_sound.map(|_| "TurboSound")]
            .into_iter()
            .flatten()
    }
}
