//! Converts minifb's key codes to the app's `HostKey`.

use minifb::Key;

use crate::ui::HostKey;

pub fn host_key(key: Key) -> HostKey {
    // minifb numbers the digits, the letters and the function keys in order.
    let within = |first: Key, last: Key| (first..=last).contains(&key);
    let after = |first: Key| key as u8 - first as u8;
    match key {
        _ if within(Key::Key0, Key::Key9) => HostKey::Main(b'0' + after(Key::Key0)),
        _ if within(Key::A, Key::Z) => HostKey::Main(b'a' + after(Key::A)),
        _ if within(Key::NumPad0, Key::NumPad9) => HostKey::Keypad(b'0' + after(Key::NumPad0)),
        _ if within(Key::F1, Key::F15) => HostKey::Function(1 + after(Key::F1)),
        Key::Space => HostKey::Space,
        Key::Enter => HostKey::Enter,
        Key::NumPadEnter => HostKey::KeypadEnter,
        Key::Escape => HostKey::Escape,
        Key::Tab => HostKey::Tab,
        Key::Backspace => HostKey::Backspace,
        Key::Delete => HostKey::Delete,
        Key::Insert => HostKey::Insert,
        Key::Home => HostKey::Home,
        Key::End => HostKey::End,
        Key::PageUp => HostKey::PageUp,
        Key::PageDown => HostKey::PageDown,
        Key::Up => HostKey::Up,
        Key::Down => HostKey::Down,
        Key::Left => HostKey::Left,
        Key::Right => HostKey::Right,
        Key::Pause => HostKey::Pause,
        Key::LeftShift => HostKey::LeftShift,
        Key::RightShift => HostKey::RightShift,
        Key::LeftCtrl => HostKey::LeftCtrl,
        Key::RightCtrl => HostKey::RightCtrl,
        Key::LeftAlt => HostKey::LeftAlt,
        Key::RightAlt => HostKey::RightAlt,
        Key::LeftSuper => HostKey::LeftSuper,
        Key::RightSuper => HostKey::RightSuper,
        other => HostKey::Other(other as u32),
    }
}
