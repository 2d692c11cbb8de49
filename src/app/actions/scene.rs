//! Says what the window is to show besides the Spectrum's picture.

use super::Actions;
use crate::emulator::Activity;
use crate::session::Session;
use crate::ui::{Action, Filter, Framing, Hint, Layout, Mark, Menu, Message, Platform, Scene};

impl Actions {
    pub fn scene(&self, mut messages: Vec<Message>, is_hurried: bool, session: &Session) -> Scene {
        let (emulator, framing) = (&session.emulator, self.framing());
        messages.extend(self.offers(session).filter(|_| !self.has_menu()));
        Scene {
            framing,
            filter: match (self.settings.television, self.settings.scanlines) {
                (true, _) => Filter::Television,
                (_, true) => Filter::Scanlines,
                _ => Filter::None,
            },
            hint: Hint::new(emulator, self.joystick_hint(session)),
            pressed: self.keyboard.as_ref().map(|it| it.pressed(emulator)).unwrap_or_default(),
            marks: self.marks(framing, is_hurried, session),
            messages,
            panel: self.menus.last().map(|(_, panel)| panel.clone()),
        }
    }

    /// What can be brought back from an earlier run. A page gives each a button.
    fn offers(&self, session: &Session) -> impl Iterator<Item = Message> {
        let (recover, is_browser) =
            (Action::Show(Menu::Unsaved), self.platform == Platform::Browser);
        let program = self.recovery.is_offering(session).then(|| match is_browser {
            true => Message::offer("There is a program that you did not save", recover),
            false => Message::news(format!("{} recovers an unsaved program", self.keys(recover))),
        });
        let left = self.game.left.as_ref().filter(|_| is_browser && !self.game.is_played);
        let place =
            left.map(|age| Message::offer(format!("You left this game {age}"), Action::Resume));
        program.into_iter().chain(place)
    }

    /// What the arrows and Tab do, if they are working a joystick.
    pub fn joystick_hint(&self, session: &Session) -> Option<String> {
        self.players.hint(self.settings.joystick, &session.emulator)
    }

    pub fn framing(&self) -> Framing {
        let framing = self.settings.framing();
        let has_hint = framing.has_hint && !self.surface.is_full_screen;
        Framing { has_hint, has_keyboard: self.keyboard.is_some(), ..framing }
    }

    pub fn layout(&self) -> Layout {
        Layout::fitting(self.surface.size, self.framing())
    }

    fn marks(&self, framing: Framing, is_hurried: bool, session: &Session) -> Vec<Mark> {
        let (machine, speed) = (session.emulator.machine(), self.pacer.speed_when(is_hurried));
        // The hint names the machine, and full screen shows nothing that is always so.
        let names_machine = !framing.has_hint && !self.surface.is_full_screen;
        let percent = match session.emulator.activity() {
            Activity::Loading { percent } => Some(percent),
            _ => None,
        };
        let marks = [
            names_machine.then(|| Mark::Machine(machine.model().hardware.short_name())),
            session.capture_kind().map(Mark::Recording),
            (self.settings.loudness() == 0.0).then_some(Mark::Muted),
            (speed != Some(1.0)).then_some(Mark::Speed(speed)),
            self.is_paused.then_some(Mark::Paused),
            percent.map(|percent| Mark::Tape((!framing.has_hint).then_some(percent))),
            machine.is_using_drive().then_some(Mark::Disk),
        ];
        marks.into_iter().flatten().collect()
    }
}
