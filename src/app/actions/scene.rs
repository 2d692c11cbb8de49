//! Says what the window is to show besides the Spectrum's picture.

use super::Actions;
use crate::emulator::Activity;
use crate::firmware::sysvars;
use crate::hardware::machine::Keys;
use crate::session::Session;
use crate::text::diagnostics::capitalised;
use crate::ui::keyboard::Pressed;
use crate::ui::{Action, Browsing, Framing, Hint, HintLine, Layout, Mark, Menu, Message, Scene};

impl Actions {
    /// The scene, with `notice` as its message if there is one.
    pub fn scene(&self, notice: Option<Message>, is_hurried: bool, session: &Session) -> Scene {
        let emulator = session.emulator();
        let framing = self.framing();
        Scene {
            printout: emulator.machine().paper().clone(),
            framing,
            filter: self.settings().filter,
            hint: self.hint(session),
            pressed: Pressed {
                active: self
                    .found_keys()
                    .active()
                    .listed()
                    .iter()
                    .filter_map(|input| input.key())
                    .fold(Keys::NONE, |all, key| all | key),
                ..self.display.keyboard().map(|it| it.pressed(emulator)).unwrap_or_default()
            },
            key_row: self.key_offer.row(),
            marks: self.marks(framing, is_hurried, session),
            message: notice.or_else(|| self.lasting_message(session)),
            panel: self.menus.top_panel().cloned(),
        }
    }

    fn hint(&self, session: &Session) -> Hint {
        let emulator = session.emulator();
        let is_untouched = self.game.file().is_none()
            && emulator.play().inputs() == 0
            && emulator.activity() == Activity::AtPrompt
            && sysvars::program(emulator.machine().memory()).is_empty();
        if let Some(progress) = session.trials_progress() {
            Hint::during_trials(&progress)
        } else if session.music().is_some() {
            Hint::of_music(emulator)
        } else if is_untouched {
            Hint::of_welcome(emulator, self.last_game.as_ref().map(|(_, title)| title.as_str()))
        } else {
            Hint::new(emulator, self.joystick_hint(session))
        }
    }

    /// A message that lasts as long as its cause. Most offer to put in a tape, or to bring something
    /// back from an earlier run.
    fn lasting_message(&self, session: &Session) -> Option<Message> {
        let offer = |with_button: String, with_keys: String, action| {
            if self.host.has_buttons {
                Message::offer(with_button, action)
            } else {
                Message::news(with_keys)
            }
        };
        if !self.menus.is_empty() {
            None
        } else if let Some(request) = session.unmet_tape_request().map(capitalised) {
            let change = Action::Show(Menu::files(Browsing::ToChangeSide));
            let with_keys = format!("{request}; {} puts one in", self.keys(change.clone()));
            Some(offer(request, with_keys, change))
        } else if self.recovery.is_offering(&self.game, session) {
            let recover = Action::Show(Menu::Unsaved);
            let with_keys = format!("{} recovers an unsaved program", self.keys(recover.clone()));
            Some(offer("There is a program that you did not save".to_owned(), with_keys, recover))
        } else if let Some(left) = self.game.left().filter(|_| self.host.has_buttons) {
            Some(Message::offer(format!("You left this game {left}"), Action::Resume))
        } else {
            // The hint shows the progress too.
            session.trials_progress().filter(|_| !self.framing().has_hint).map(Message::news)
        }
    }

    /// The hint line that says what the arrows and Tab do, if they are controlling a joystick.
    pub fn joystick_hint(&self, session: &Session) -> Option<HintLine> {
        self.game.players().hint(self.settings().joystick, session.emulator())
    }

    pub fn framing(&self) -> Framing {
        self.display.framing(self.settings())
    }

    pub fn layout(&self) -> Layout {
        self.display.layout(self.settings())
    }

    fn marks(&self, framing: Framing, is_hurried: bool, session: &Session) -> Vec<Mark> {
        let machine = session.emulator().machine();
        let speed = self.pacer.speed_when(is_hurried);
        // Show the machine's name in the picture's corner only if the hint, which also names it, is
        // hidden, and the window is not full screen.
        let names_machine = !framing.has_hint && !self.display.surface().is_full_screen;
        let percent = match session.emulator().activity() {
            Activity::Loading { percent } => Some(percent),
            _ => None,
        };
        let marks = [
            names_machine.then(|| Mark::Machine(machine.model().hardware.short_name())),
            session.capture_kind().map(Mark::Recording),
            (self.settings().loudness() == 0.0).then_some(Mark::Muted),
            (speed != Some(1.0)).then_some(Mark::Speed(speed)),
            self.is_paused(session).then_some(Mark::Paused),
            percent.map(|percent| Mark::Tape((!framing.has_hint).then_some(percent))),
            machine.is_using_drive().then_some(Mark::Disk),
        ];
        marks.into_iter().flatten().collect()
    }
}
