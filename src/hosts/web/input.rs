//! What the user does in the page: keys, fingers, gamepads, the mouse, buttons and menus.

use wasm_bindgen::prelude::*;

use super::Page;
use super::keys::KeyEvent;
use crate::app::{HostEvent, PadButton, PadChange};
use crate::emulator::names;
use crate::hardware::machine::MouseButton;
use crate::ui::Scrub;
use crate::ui::{Action, Browsing, Group, HostKey, Input, Menu, Setting, Viewport};

/// The buttons of the W3C's standard gamepad, in its order. The triggers and the sticks' clicks are
/// not used.
#[rustfmt::skip]
const STANDARD_BUTTONS: [Option<PadButton>; 16] = {
    use PadButton::*;
    [
        Some(A), Some(B), Some(X), Some(Y), Some(LeftShoulder), Some(RightShoulder), None, None,
        Some(Select), Some(Start), None, None, Some(Up), Some(Down), Some(Left), Some(Right),
    ]
};
const STANDARD_AXES: [[PadButton; 2]; 2] =
    [[PadButton::Left, PadButton::Right], [PadButton::Up, PadButton::Down]];
/// The offset that is added to an axis's index to give its control number. It is above every
/// button's index, so axes and buttons never share a number.
const FIRST_AXIS: u32 = 0x100;

#[wasm_bindgen]
impl Page {
    /// Handles a key event, given as JSON. Returns true if the browser's default action for the key
    /// is to be prevented.
    pub fn key(&mut self, event: &str) -> bool {
        let Ok(event) = serde_json::from_str::<KeyEvent>(event) else { return false };
        let mut events = Vec::new();
        let is_taken = self.keyboard.follow(&event, &mut events);
        self.handle(&events);
        is_taken
    }

    /// Releases every key. Call it when the page loses the focus, since the key releases will then
    /// go elsewhere.
    #[wasm_bindgen(js_name = letGo)]
    pub fn let_go(&mut self) {
        self.keyboard.forget();
        self.handle(&[HostEvent::FocusLost]);
    }

    /// Presses or releases one of the Spectrum's keys on the touch screen.
    #[wasm_bindgen(js_name = touchKey)]
    pub fn touch_key(&mut self, name: &str, is_down: bool) {
        let event = names::key_named(name).map(|key| HostEvent::Touch(key, is_down));
        self.handle(event.as_slice());
    }

    /// Presses or releases a control of the on-screen joystick, or one of the buttons that act
    /// while they are held.
    pub fn hold(&mut self, control: &str, is_down: bool) {
        let button = match control {
            "break" if is_down => return self.handle(&[HostEvent::Down(HostKey::Escape)]),
            "break" => return self.handle(&[HostEvent::Up(HostKey::Escape)]),
            "up" => PadButton::Up,
            "down" => PadButton::Down,
            "left" => PadButton::Left,
            "right" => PadButton::Right,
            "a" => PadButton::A,
            "b" => PadButton::B,
            "rewind" => PadButton::LeftShoulder,
            "fast-forward" => PadButton::RightShoulder,
            _ => return,
        };
        self.handle(&[HostEvent::Gamepad(0, button, is_down)]);
    }

    /// Handles the present state of a gamepad. Empty lists of buttons and axes mean that it has
    /// been unplugged.
    pub fn gamepad(&mut self, device: usize, buttons: &[f32], axes: &[f32]) {
        let buttons = (0..)
            .zip(STANDARD_BUTTONS)
            .zip(buttons)
            .filter_map(|((number, it), value)| Some(PadChange::button(number, it?, *value > 0.5)));
        let axes = (FIRST_AXIS..).zip(STANDARD_AXES).zip(axes);
        let axes = axes.map(|((number, ends), value)| PadChange::Moved(number, ends, *value));
        let mut changes: Vec<PadChange> = buttons.chain(axes).collect();
        if changes.is_empty() {
            changes.push(PadChange::Unplugged);
        }
        let events = changes.into_iter().flat_map(|change| self.gamepads.follow(device, change));
        let events: Vec<HostEvent> = events.collect();
        self.handle(&events);
    }

    /// Moves the mouse pointer over the picture, to these fractions of the picture's width and
    /// height.
    pub fn point(&mut self, across: f64, down: f64) {
        let (width, height) = self.picture_framing().window_size(1);
        let point = Input::Point((across * width as f64) as usize, (down * height as f64) as usize);
        if !self.app.has_menu() {
            self.handle(&[HostEvent::Mouse(point)]);
        }
    }

    #[wasm_bindgen(js_name = mouseButton)]
    pub fn mouse_button(&mut self, is_right: bool, is_down: bool) {
        let button = if is_right { MouseButton::Right } else { MouseButton::Left };
        self.handle(&[HostEvent::MouseButton(button, is_down)]);
    }

    /// Whether a Kempston mouse is plugged in, in which case right clicks should go to the Spectrum.
    #[wasm_bindgen(js_name = hasMouse)]
    pub fn has_mouse(&self) -> bool {
        self.session.emulator().machine().add_ons().mouse.is_some()
    }

    pub fn paste(&mut self, text: &str) {
        self.app.paste(text, &mut self.session);
    }

    /// Whether play is paused now. The page's Pause button shows this only from the next frame.
    #[wasm_bindgen(js_name = isPaused)]
    pub fn is_paused(&self) -> bool {
        self.app.is_paused()
    }

    /// Performs the action of the page's button called `name`, such as "pause". An unknown name is
    /// ignored.
    pub fn command(&mut self, name: &str) {
        let action = match name {
            "pause" => Action::Pause,
            "rewind" => Action::Rewind,
            "fast-forward" => Action::Faster,
            "mute" => Action::Change(Setting::Mute),
            "resume" => Action::Resume,
            "recover" => Action::Show(Menu::Unsaved),
            "library" => Action::Show(Menu::Library),
            "change-tape" => Action::Show(Menu::files(Browsing::ToChangeSide)),
            "machine" => Action::Show(Menu::Machine),
            "saves" => Action::Show(Menu::Group(Group::Saves)),
            "download" => Action::Show(Menu::Downloads),
            "menu" => Action::Show(Menu::Main),
            "back" => Action::Back,
            "break" => {
                return [true, false].into_iter().for_each(|is_down| self.hold(name, is_down));
            }
            "restart" => return self.restart_published(),
            _ => return,
        };
        self.perform(action);
    }

    #[wasm_bindgen(js_name = setVolume)]
    pub fn set_volume(&mut self, percent: u8) {
        self.perform(Action::Volume(percent));
    }

    /// Selects a row of the menu.
    pub fn select(&mut self, row: usize) {
        self.handle(&[HostEvent::Mouse(Input::Select(row))]);
    }

    /// Activates a row of the menu as Enter does, if `step` is zero. A negative `step` acts as Left
    /// on the row, and a positive one as Right.
    pub fn choose(&mut self, row: usize, step: i32) {
        let input = match step {
            ..0 => Input::Left,
            0 => Input::Enter,
            _ => Input::Right,
        };
        self.handle(&[Input::Select(row), input].map(HostEvent::Mouse));
    }

    /// Opens the page of the game in a row of the library.
    #[wasm_bindgen(js_name = showDetails)]
    pub fn show_details(&mut self, row: usize) {
        self.handle(&[Input::Select(row), Input::Details].map(HostEvent::Mouse));
    }

    /// Says how many columns the library's grid has, and which of its tiles are in view.
    #[wasm_bindgen(js_name = viewGrid)]
    pub fn view_grid(&mut self, columns: usize, first: usize, count: usize) {
        self.handle(&[HostEvent::Mouse(Input::View(Viewport { columns, first, count }))]);
    }

    /// Moves the filmstrip to a position, from 0 to 1000.
    pub fn scrub(&mut self, position: usize) {
        self.app.perform(Action::Scrub(Scrub::To(position)), &mut self.session);
    }

    /// Searches the open menu for `text`.
    pub fn search(&mut self, text: &str) {
        self.app.search_menu(text);
    }

    #[wasm_bindgen(js_name = closeMenus)]
    pub fn close_menus(&mut self) {
        while self.app.has_menu() {
            self.perform(Action::Back);
        }
    }

    /// Answers "no key" to a menu that asks for a key, as Tab does in a window.
    #[wasm_bindgen(js_name = skipKey)]
    pub fn skip_key(&mut self) {
        self.handle(&[HostEvent::Down(HostKey::Tab), HostEvent::Up(HostKey::Tab)]);
    }

    /// Submits `text` as the answer to the question that the open menu asks.
    pub fn answer(&mut self, text: String) {
        self.perform(Action::Answer(text));
    }
}

impl Page {
    pub(super) fn perform(&mut self, action: Action) -> bool {
        self.app.perform(action, &mut self.session)
    }

    fn handle(&mut self, events: &[HostEvent]) {
        self.app.handle(events, &mut self.session);
    }
}
