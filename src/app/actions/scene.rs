//! Says what the window is to show besides the Spectrum's picture.

use super::Actions;
use crate::emulator::Activity;
use crate::hardware::machine::Keys;
use crate::session::Session;
use crate::text::diagnostics::capitalised;
use crate::ui::keyboard::Pressed;
use crate::ui::{Action, Filter, Framing, Hint, HintLine, Layout, Mark, Menu, Message, Scene};

impl Actions {
    pub fn scene(&self, mut messages: Vec<Message>, is_hurried: bool, session: &Session) -> Scene {
        let emulator = session.emulator();
        let framing = self.framing();
        if self.menus.is_empty() {
            messages.extend(self.offers(session));
        }
        Scene {
            framing,
            filter: match (self.settings().television, self.settings().scanlines) {
                (true, _) => Filter::Television,
                (_, true) => Filter::Scanlines,
                _ => Filter::None,
            },
            hint: Hint::new(emulator, self.joystick_hint(session)),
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
            messages,
            panel: self.menus.top_panel().cloned(),
        }
    }

    /// The messages that offer to put in a tape, or to bring something back from an earlier run.
    fn offers(&self, session: &Session) -> Vec<Message> {
        let mut offers = Vec::new();
        if self.recovery.is_offering(session) {
            let recover = Action::Show(Menu::Unsaved);
            offers.push(if self.host.has_buttons {
                Message::offer("There is a program that you did not save", recover)
            } else {
                Message::news(format!("{} recovers an unsaved program", self.keys(recover)))
            });
        }
        if let Some(request) = session.unmet_tape_request() {
            let change = Action::Show(Menu::Files { folder: None, only_sides: true });
            let request = capitalised(request);
            offers.push(if self.host.has_buttons {
                Message::offer(request, change)
            } else {
                Message::news(format!("{request}; {} puts one in", self.keys(change)))
            });
        }
        if let Some(left) = self.game.left()
            && self.host.has_buttons
        {
            offers.push(Message::offer(format!("You left this game {left}"), Action::Resume));
        }
        offers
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
            self.pacer.is_paused().then_some(Mark::Paused),
            percent.map(|percent| Mark::Tape((!framing.has_hint).then_some(percent))),
            machine.is_using_drive().then_some(Mark::Disk),
        ];
        marks.into_iter().flatten().collect()
    }
}
