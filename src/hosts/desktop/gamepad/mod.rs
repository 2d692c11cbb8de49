//! Reads the gamepads and joysticks. Threads wait for the devices, so an idle one costs nothing.
//!
//! On Linux the kernel's devices are read directly, because gilrs would need libudev-dev there.

#[cfg(target_os = "linux")]
mod evdev;
#[cfg(not(target_os = "linux"))]
mod gilrs;

use std::sync::mpsc::{self, Receiver};

#[cfg(target_os = "linux")]
use self::evdev::watch;
#[cfg(not(target_os = "linux"))]
use self::gilrs::watch;
use crate::app::{Gamepads, HostEvent, PadChange};

/// A device's number, and a change in that device's controls.
type Report = (usize, PadChange);

pub struct GamepadReader {
    reports: Receiver<Report>,
    gamepads: Gamepads,
}

impl GamepadReader {
    pub fn start() -> Self {
        let (sender, reports) = mpsc::channel();
        std::thread::spawn(move || watch(&sender));
        Self { reports, gamepads: Gamepads::default() }
    }

    pub fn poll(&mut self) -> Vec<HostEvent> {
        let reports = self.reports.try_iter();
        reports.flat_map(|(device, change)| self.gamepads.follow(device, change)).collect()
    }
}
