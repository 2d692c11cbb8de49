//! Notices a window that has been destroyed from outside, and an X server that has gone.
//!
//! By default, Xlib reacts to either by printing a report and calling `exit(1)` inside minifb's
//! next update, which loses the end of any recording. minifb has no hook to prevent this, and
//! Xlib's error handlers have no safe wrapper.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{BadDrawable, BadWindow, Display, XErrorEvent, Xlib};

static DESTROYED: AtomicBool = AtomicBool::new(false);
static DISCONNECTED: AtomicBool = AtomicBool::new(false);

type ExitHandler = unsafe extern "C" fn(*mut Display, *mut c_void);
type SetExitHandler = unsafe extern "C" fn(*mut c_void, ExitHandler, *mut c_void);

pub fn survive_loss_of(window: &minifb::Window) {
    let Ok(xlib) = Xlib::open() else { return };
    // SAFETY: the handler has the signature that Xlib expects, and makes no Xlib calls.
    unsafe { (xlib.XSetErrorHandler)(Some(note_error)) };
    let Ok(RawDisplayHandle::Xlib(handle)) = window.display_handle().map(|it| it.as_raw()) else {
        return;
    };
    // SAFETY: minifb has this library loaded already, and its display open. The types are those of
    // Xlib.h, which has had the function since version 1.7; x11-dl does not declare it.
    unsafe {
        if let Ok(library) = libloading::Library::new("libX11.so.6")
            && let Ok(set_handler) = library.get::<SetExitHandler>(b"XSetIOErrorExitHandler\0")
            && let Some(display) = handle.display
        {
            set_handler(display.as_ptr(), do_not_exit, std::ptr::null_mut());
            (xlib.XSetIOErrorHandler)(Some(note_disconnection));
        }
    }
}

pub fn was_disconnected() -> bool {
    DISCONNECTED.load(Ordering::Relaxed)
}

extern "C" fn note_disconnection(_: *mut Display) -> c_int {
    DISCONNECTED.store(true, Ordering::Relaxed);
    0
}

extern "C" fn do_not_exit(_: *mut Display, _: *mut c_void) {}

pub fn was_destroyed() -> bool {
    DESTROYED.load(Ordering::Relaxed)
}

unsafe extern "C" fn note_error(_: *mut Display, event: *mut XErrorEvent) -> c_int {
    // SAFETY: Xlib passes an event that is valid for the length of the call.
    let code = unsafe { (*event).error_code };
    if code == BadWindow || code == BadDrawable {
        DESTROYED.store(true, Ordering::Relaxed);
    }
    0
}
