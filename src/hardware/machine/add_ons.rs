//! The add-ons that can be plugged into any model.

use super::devices::mouse::Mouse;
use super::devices::turbo_sound::TurboSound;
use super::devices::ula_plus::UlaPlus;
use super::devices::zx_printer::{Connection, ZxPrinter};

/// Which add-ons a machine is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AddOnChoice {
    pub ula_plus: bool,
    pub mouse: bool,
    pub turbo_sound: bool,
    /// Whether to add an AY to a model that has none, as the Melodik interface does.
    pub melodik: bool,
    pub printer: bool,
    /// Whether to emulate "snow", the picture corruption that occurs when the I register points into
    /// contended RAM. Only models with Sinclair's ULA have this fault.
    pub snow: bool,
    /// Whether to plug in ULAplus, the mouse, TurboSound, a Melodik or the printer as soon as a program tries to
    /// use it.
    pub on_demand: bool,
}

/// The add-ons that are plugged in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AddOns {
    pub ula_plus: Option<UlaPlus>,
    pub mouse: Option<Mouse>,
    pub turbo_sound: Option<TurboSound>,
    /// Whether a Melodik gives the machine an AY. The chip's state is in the `Board`, as a 128K's is.
    pub has_melodik: bool,
    pub printer: ZxPrinter,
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
        self.has_melodik |= add_on_choice.melodik;
        if add_on_choice.printer {
            self.printer.connection = Connection::PluggedIn;
        }
    }

    pub fn has_printer(&self) -> bool {
        self.printer.connection == Connection::PluggedIn
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let names = [
            self.ula_plus.as_ref().map(|_| "ULAplus"),
            self.mouse.map(|_| "a Kempston mouse"),
            self.turbo_sound.map(|_| "TurboSound"),
            self.has_melodik.then_some("an AY sound chip (Melodik)"),
            self.has_printer().then_some("a ZX Printer"),
        ];
        names.into_iter().flatten()
    }
}
