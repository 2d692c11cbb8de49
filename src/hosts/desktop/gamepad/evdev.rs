//! Linux's input devices. The names of the buttons are those of the kernel's gamepad specification.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode};

use super::Report;
use crate::app::{PadButton, PadChange};

const DEVICES: &str = "/dev/input";
const SCAN_PERIOD: Duration = Duration::from_secs(2);
/// The offset that is added to an axis's evdev code to give its control number. It is above every
/// button's code, so axes and buttons never share a number.
const FIRST_AXIS: u32 = 0x1_0000;

/// An axis with its least and greatest values.
type AxisRange = (Axis, i32, i32);

/// How a driver names the two upper face buttons.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    ByPosition,
    /// The drivers of Xbox pads send `BTN_X` for X, which is on the left. That is the same code as
    /// `BTN_NORTH`, and `BTN_Y` is the same as `BTN_WEST`.
    ByXboxLetter,
}

impl Naming {
    /// `node` is the name of the device's file, such as `event5`.
    fn of(device: &Device, node: &OsStr) -> Self {
        const MICROSOFT: u16 = 0x045E;
        // Pads from other makers use the `xpad` driver too, and Microsoft's use others by Bluetooth.
        let driver =
            Path::new("/sys/class/input").join(node).join("device/device/driver").read_link();
        if driver.is_ok_and(|driver| driver.ends_with("xpad"))
            || device.input_id().vendor() == MICROSOFT
        {
            Self::ByXboxLetter
        } else {
            Self::ByPosition
        }
    }
}

/// Starts a thread for each gamepad that is plugged in, now or later.
pub fn watch(reports: &Sender<Report>) {
    // `tried` includes each device file's ctime, so that a device is tried again when its
    // permissions change. They do so just after it is plugged in.
    let mut tried = HashSet::new();
    let mut opened = HashSet::new();
    loop {
        for entry in std::fs::read_dir(DEVICES).into_iter().flatten().flatten() {
            let is_device = entry.file_name().as_encoded_bytes().starts_with(b"event");
            if let Ok(file) = entry.metadata()
                && is_device
                && !opened.contains(&file.ino())
                && tried.insert((file.ino(), file.ctime(), file.ctime_nsec()))
                && let Some(device) = Device::open(entry.path()).ok().filter(is_gamepad)
            {
                opened.insert(file.ino());
                let number = opened.len();
                let reports = reports.clone();
                let naming = Naming::of(&device, &entry.file_name());
                std::thread::spawn(move || read(device, number, naming, &reports));
            }
        }
        std::thread::sleep(SCAN_PERIOD);
    }
}

fn is_gamepad(device: &Device) -> bool {
    let has = |key| device.supported_keys().is_some_and(|keys| keys.contains(key));
    has(KeyCode::BTN_SOUTH) || has(KeyCode::BTN_TRIGGER)
}

fn read(mut device: Device, number: usize, naming: Naming, reports: &Sender<Report>) {
    let axes = device.get_absinfo().into_iter().flatten();
    let ranges: Vec<AxisRange> =
        axes.map(|(axis, it)| (axis, it.minimum(), it.maximum())).collect();
    while let Ok(events) = device.fetch_events() {
        for change in events.filter_map(|event| change_of(event, &ranges, naming)) {
            let _ = reports.send((number, change));
        }
    }
    let _ = reports.send((number, PadChange::Unplugged));
}

fn change_of(event: InputEvent, ranges: &[AxisRange], naming: Naming) -> Option<PadChange> {
    match event.destructure() {
        EventSummary::Key(_, key, value) => {
            Some(PadChange::button(key.0.into(), button(key, naming)?, value != 0))
        }
        EventSummary::AbsoluteAxis(_, axis, value) => {
            let buttons = match axis {
                Axis::ABS_X | Axis::ABS_HAT0X => [PadButton::Left, PadButton::Right],
                Axis::ABS_Y | Axis::ABS_HAT0Y => [PadButton::Up, PadButton::Down],
                _ => return None,
            };
            let &(_, least, most) = ranges.iter().find(|it| it.0 == axis && it.1 < it.2)?;
            let along = (value as f32 - least as f32) / (most as f32 - least as f32);
            Some(PadChange::Moved(FIRST_AXIS + u32::from(axis.0), buttons, 2.0 * along - 1.0))
        }
        _ => None,
    }
}

/// Maps a key code to a gamepad button. A cheap pad calls itself a joystick, and sends the joystick
/// codes, such as `BTN_TRIGGER`, which come after the gamepad codes in each pattern here.
fn button(key: KeyCode, naming: Naming) -> Option<PadButton> {
    Some(match key {
        KeyCode::BTN_SOUTH | KeyCode::BTN_TRIGGER => PadButton::A,
        KeyCode::BTN_EAST | KeyCode::BTN_THUMB => PadButton::B,
        KeyCode::BTN_NORTH if naming == Naming::ByXboxLetter => PadButton::X,
        KeyCode::BTN_WEST if naming == Naming::ByXboxLetter => PadButton::Y,
        KeyCode::BTN_WEST | KeyCode::BTN_THUMB2 => PadButton::X,
        KeyCode::BTN_NORTH | KeyCode::BTN_TOP => PadButton::Y,
        KeyCode::BTN_TL | KeyCode::BTN_TOP2 => PadButton::LeftShoulder,
        KeyCode::BTN_TR | KeyCode::BTN_PINKIE => PadButton::RightShoulder,
        KeyCode::BTN_SELECT | KeyCode::BTN_BASE3 => PadButton::Select,
        KeyCode::BTN_START | KeyCode::BTN_BASE4 => PadButton::Start,
        // The driver of an Xbox's wireless pad has long reported its directions as the
        // `BTN_TRIGGER_HAPPY` codes.
        KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 => PadButton::Left,
        KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 => PadButton::Right,
        KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 => PadButton::Up,
        KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 => PadButton::Down,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// BTN_X is 0x133 and BTN_Y is 0x134. Other drivers send those for the top and the left button.
    #[test]
    fn the_left_face_button_is_x_whatever_the_driver_calls_it() {
        let buttons = |naming| [0x133, 0x134].map(|code| button(KeyCode(code), naming).unwrap());
        assert_eq!(buttons(Naming::ByXboxLetter), [PadButton::X, PadButton::Y]);
        assert_eq!(buttons(Naming::ByPosition), [PadButton::Y, PadButton::X]);
    }

    /// The numbers are those of linux/input-event-codes.h.
    #[test]
    fn buttons_sticks_and_hats_are_read_whatever_their_range() {
        let ranges = [(Axis::ABS_X, 0, 255), (Axis::ABS_HAT0Y, -1, 1), (Axis::ABS_Y, 0, 0)];
        let read = |kind, code, value| match change_of(
            InputEvent::new(kind, code, value),
            &ranges,
            Naming::ByPosition,
        )? {
            PadChange::Moved(_, buttons, value) => {
                Some((buttons[usize::from(value > 0.0)], value.abs().round()))
            }
            PadChange::Unplugged => None,
        };
        assert_eq!(read(1, 0x130, 1), Some((PadButton::A, 1.0)));
        assert_eq!(read(1, 0x13B, 0), Some((PadButton::Start, 0.0)));
        assert_eq!(read(3, 0x00, 255), Some((PadButton::Right, 1.0)));
        assert_eq!(read(3, 0x00, 127), Some((PadButton::Left, 0.0)));
        assert_eq!(read(3, 0x11, -1), Some((PadButton::Up, 1.0)));
        assert_eq!([read(3, 0x01, 0), read(3, 0x02, 9)], [None, None]);
    }
}
