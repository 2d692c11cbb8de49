//! Windows, by seeing each of the window's messages before minifb does.
//!
//! minifb reports neither Alt key, and swallows Alt+F4. It has no hook for that, and the system's
//! calls have no safe wrapper.
#![allow(unsafe_code)]

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::mpsc::Sender;

use anyhow::{Result, ensure};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture, VK_F4, VK_MENU};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragAcceptFiles, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{Ending, report_button};
use crate::app::HostEvent;
use crate::hardware::machine::MouseButton;
use crate::ui::HostKey;

/// The bit in a key message's `LPARAM` that is set for the right Alt and clear for the left.
const EXTENDED_KEY: LPARAM = 1 << 24;
const IN_PLACE: SET_WINDOW_POS_FLAGS = SWP_NOZORDER | SWP_NOOWNERZORDER | SWP_FRAMECHANGED;

thread_local! {
    static EVENTS: OnceCell<Sender<HostEvent>> = const { OnceCell::new() };
    static DROPPED: Cell<Option<PathBuf>> = const { Cell::new(None) };
}

pub struct Native {
    window: HWND,
    /// The window style and placement to restore on leaving full screen, or `None` if not in full
    /// screen.
    windowed: Option<(i32, WINDOWPLACEMENT)>,
}

impl Native {
    /// Declares the process DPI-aware. Call it before the window is made, or Windows blurs the
    /// window on a high-DPI display.
    pub fn prepare() {
        // SAFETY: this takes no arguments.
        unsafe { SetProcessDPIAware() };
    }

    /// The size of the main monitor.
    pub fn screen_size() -> Option<(usize, usize)> {
        // SAFETY: this takes only a number.
        let [width, height] = [SM_CXSCREEN, SM_CYSCREEN].map(|it| unsafe { GetSystemMetrics(it) });
        Some((width.try_into().ok()?, height.try_into().ok()?))
    }

    pub fn attach(window: &minifb::Window, events: Sender<HostEvent>) -> Result<Self> {
        let window = window.get_window_handle();
        let _ = EVENTS.with(|cell| cell.set(events));
        // SAFETY: the window is this thread's, and `intercept` has the signature that is asked for.
        let is_set = unsafe { SetWindowSubclass(window, Some(intercept), 0, 0) } != 0;
        ensure!(is_set, "the window's messages cannot be intercepted");
        // SAFETY: the window is open.
        unsafe { DragAcceptFiles(window, 1) };
        Ok(Self { window, windowed: None })
    }

    pub fn poll(&mut self) -> Option<Ending> {
        None
    }

    pub fn take_dropped(&mut self) -> Option<PathBuf> {
        DROPPED.take()
    }

    pub fn has_focus(&self, window: &mut minifb::Window) -> bool {
        window.is_active()
    }

    pub fn is_full_screen(&self) -> bool {
        self.windowed.is_some()
    }

    /// Enters or leaves full screen, which here means a frameless window that covers its monitor.
    pub fn toggle_full_screen(&mut self) -> Result<()> {
        let window = self.window;
        // SAFETY: the window is open, and each pointer is to a local whose size field is filled in.
        unsafe {
            if let Some((style, placement)) = self.windowed.take() {
                SetWindowLongW(window, GWL_STYLE, style);
                SetWindowPlacement(window, &placement);
                SetWindowPos(window, null_mut(), 0, 0, 0, 0, IN_PLACE | SWP_NOMOVE | SWP_NOSIZE);
                return Ok(());
            }
            let length = size_of::<WINDOWPLACEMENT>() as u32;
            let mut placement = WINDOWPLACEMENT { length, ..Default::default() };
            let mut monitor =
                MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
            let nearest = MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST);
            let is_known = GetWindowPlacement(window, &mut placement) != 0
                && GetMonitorInfoW(nearest, &mut monitor) != 0;
            ensure!(is_known, "The monitor cannot be found");
            let style = GetWindowLongW(window, GWL_STYLE);
            self.windowed = Some((style, placement));
            SetWindowLongW(window, GWL_STYLE, style & !(WS_OVERLAPPEDWINDOW | WS_MAXIMIZE) as i32);
            let RECT { left, top, right, bottom } = monitor.rcMonitor;
            SetWindowPos(window, null_mut(), left, top, right - left, bottom - top, IN_PLACE);
        }
        Ok(())
    }

    pub fn resize(&self, (width, height): (usize, usize)) -> Result<()> {
        let mut frame = RECT { left: 0, top: 0, right: width as i32, bottom: height as i32 };
        // SAFETY: the window is open, and the pointer is to a local.
        unsafe {
            if IsZoomed(self.window) == 0 {
                AdjustWindowRect(&mut frame, GetWindowLongW(self.window, GWL_STYLE) as u32, 0);
                let (width, height) = (frame.right - frame.left, frame.bottom - frame.top);
                SetWindowPos(self.window, null_mut(), 0, 0, width, height, IN_PLACE | SWP_NOMOVE);
            }
        }
        Ok(())
    }
}

unsafe extern "system" fn intercept(
    window: HWND,
    message: u32,
    word: WPARAM,
    long: LPARAM,
    _: usize,
    _: usize,
) -> LRESULT {
    EVENTS.with(|events| events.get().map(|events| report(events, message, word, long)));
    // SAFETY: the arguments are those that Windows has just given, for a window of this thread.
    unsafe {
        match message {
            WM_SYSKEYDOWN if word == usize::from(VK_F4) => {
                return DefSubclassProc(window, WM_CLOSE, 0, 0);
            }
            WM_DROPFILES => {
                let files = word as HDROP;
                let mut name = vec![0; DragQueryFileW(files, 0, null_mut(), 0) as usize + 1];
                let length =
                    DragQueryFileW(files, 0, name.as_mut_ptr(), name.len() as u32) as usize;
                DROPPED.set((length > 0).then(|| OsString::from_wide(&name[..length]).into()));
                DragFinish(files);
                return 0;
            }
            // Capture the mouse, so that the button's release is reported even if the pointer has
            // left the window.
            WM_LBUTTONDOWN | WM_RBUTTONDOWN => _ = SetCapture(window),
            WM_LBUTTONUP | WM_RBUTTONUP => _ = ReleaseCapture(),
            _ => {}
        }
        DefSubclassProc(window, message, word, long)
    }
}

fn report(events: &Sender<HostEvent>, message: u32, word: WPARAM, long: LPARAM) {
    let alt = if long & EXTENDED_KEY == 0 { HostKey::LeftAlt } else { HostKey::RightAlt };
    let place = [long as i16, (long >> 16) as i16].map(i32::from);
    let button = |button, is_down| report_button(events, button, is_down, place);
    match message {
        WM_KEYDOWN | WM_SYSKEYDOWN if word == usize::from(VK_MENU) => {
            _ = events.send(HostEvent::Down(alt))
        }
        WM_KEYUP | WM_SYSKEYUP if word == usize::from(VK_MENU) => {
            _ = events.send(HostEvent::Up(alt))
        }
        WM_LBUTTONDOWN | WM_LBUTTONUP => button(MouseButton::Left, message == WM_LBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => button(MouseButton::Right, message == WM_RBUTTONDOWN),
        _ => {}
    }
}
