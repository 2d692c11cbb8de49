//! Notices a window that has been destroyed from outside, without the usual request to close.
//!
//! Left to itself, Xlib then prints a BadWindow report and calls `exit(1)` inside minifb's next
//! update, which loses any recording. minifb has no hook for that, and Xlib's has no safe wrapper.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

use x11_dl::xlib::{BadDrawable, BadWindow, Display, XErrorEvent, Xlib};

static DESTROYED: AtomicBool = AtomicBool::new(false);

pub fn survive_destruction() {
    if let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler has the signature that Xlib expects, and makes no Xlib calls.
        unsafe { (xlib.XSetErrorHandler)(Some(note_error)) };
    }
}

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
