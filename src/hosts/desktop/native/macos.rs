//! macOS, through AppKit.
//!
//! On macOS, minifb reports the focus wrongly, and its Quit menu item ends the process in the middle of
//! an update. `unsafe` is needed to use the window's pointer, and to define an Objective-C class.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::path::PathBuf;
use std::ptr::NonNull;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{AnyObject, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSEvent, NSEventMask,
    NSEventType, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::{NSObject, NSObjectProtocol, NSSize};

use super::{Ending, report_button};
use crate::app::HostEvent;
use crate::hardware::machine::MouseButton;

define_class!(
    /// An application delegate that cancels Cmd+Q and the Dock's Quit and sets a flag instead, so
    /// that unsaved work can be written before spectris exits.
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Cell<bool>]
    struct QuitListener;

    // SAFETY: this protocol has no requirements.
    unsafe impl NSObjectProtocol for QuitListener {}

    // SAFETY: the method has the signature that the protocol gives it.
    unsafe impl NSApplicationDelegate for QuitListener {
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _: &NSApplication) -> NSApplicationTerminateReply {
            self.ivars().set(true);
            NSApplicationTerminateReply::TerminateCancel
        }
    }
);

pub struct Native {
    window: Retained<NSWindow>,
    /// The application's delegate. It is held here because the application does not keep its
    /// delegate alive.
    quit: Retained<QuitListener>,
    _monitor: Option<Retained<AnyObject>>,
}

impl Native {
    pub fn prepare() {}

    /// Gives no size, since macOS itself makes a new window fit the screen.
    pub fn screen_size() -> Option<(usize, usize)> {
        None
    }

    pub fn attach(window: &minifb::Window, events: Sender<HostEvent>) -> Result<Self> {
        let thread =
            MainThreadMarker::new().context("the window must be opened on the main thread")?;
        // SAFETY: minifb's handle is its NSWindow, which is open.
        let window = unsafe { Retained::retain(window.get_window_handle().cast::<NSWindow>()) };
        let window = window.context("the window has no native handle")?;
        window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);

        let quit = QuitListener::alloc(thread).set_ivars(Cell::new(false));
        // SAFETY: this is NSObject's own `init`.
        let quit: Retained<QuitListener> = unsafe { msg_send![super(quit), init] };
        NSApplication::sharedApplication(thread)
            .setDelegate(Some(ProtocolObject::from_ref(&*quit)));

        let own = window.clone();
        let handler = RcBlock::new(move |event: NonNull<NSEvent>| {
            // SAFETY: AppKit passes an event that is valid for the length of the call.
            report(&events, unsafe { event.as_ref() }, &own);
            event.as_ptr()
        });
        let buttons = NSEventMask::LeftMouseDown
            | NSEventMask::LeftMouseUp
            | NSEventMask::RightMouseDown
            | NSEventMask::RightMouseUp;
        // SAFETY: the handler returns the event that it was given.
        let monitor =
            unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(buttons, &handler) };
        Ok(Self { window, quit, _monitor: monitor })
    }

    pub fn poll(&mut self) -> Option<Ending> {
        self.quit.ivars().get().then_some(Ending::Asked)
    }

    /// Dropping is not supported here: it needs a subclass of the view that minifb owns.
    pub fn take_dropped(&mut self) -> Option<PathBuf> {
        None
    }

    pub fn has_focus(&self, _: &mut minifb::Window) -> bool {
        self.window.isKeyWindow()
    }

    pub fn is_full_screen(&self) -> bool {
        self.window.styleMask().contains(NSWindowStyleMask::FullScreen)
    }

    pub fn toggle_full_screen(&mut self) -> Result<()> {
        self.window.toggleFullScreen(None);
        Ok(())
    }

    pub fn resize(&self, (width, height): (usize, usize)) -> Result<()> {
        self.window.setContentSize(NSSize::new(width as f64, height as f64));
        Ok(())
    }
}

fn report(events: &Sender<HostEvent>, event: &NSEvent, window: &NSWindow) {
    let (kind, place) = (event.r#type(), event.locationInWindow());
    let is_down = [NSEventType::LeftMouseDown, NSEventType::RightMouseDown].contains(&kind);
    let is_left = [NSEventType::LeftMouseDown, NSEventType::LeftMouseUp].contains(&kind);
    // AppKit measures y from the bottom of the window, so the height is needed to flip it.
    let height = window.contentRectForFrameRect(window.frame()).size.height;
    let button = if is_left { MouseButton::Left } else { MouseButton::Right };
    if event.windowNumber() == window.windowNumber() {
        report_button(events, button, is_down, [place.x as i32, (height - place.y).floor() as i32]);
    }
}
