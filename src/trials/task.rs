//! Work on copies of the machine that is done a frame at a time.
//!
//! A search runs thousands of frames, in an order that depends on what it finds. It is written as an
//! `async` function so that it reads from top to bottom, and yet can stop after any frame to let the
//! game run. No executor or thread is involved: the owner of a [`Task`] calls `step`.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use crate::emulator::Emulator;

pub struct Task<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Task<T> {
    pub fn new(work: impl Future<Output = T> + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Does the work up to its next `pause`. Returns the result once there is one, after which the
    /// task must not be stepped again.
    pub fn step(&mut self) -> Option<T> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }

    /// Does all of the work at once.
    pub fn finish(mut self) -> T {
        loop {
            if let Some(result) = self.step() {
                return result;
            }
        }
    }
}

/// Runs a copy of the machine for some frames, with a step of the task for each.
pub async fn run_frames(emulator: &mut Emulator, frames: usize) {
    for _ in 0..frames {
        emulator.run_frame();
        pause().await;
    }
}

/// Runs a copy of the machine until `frame` frames have ended since it was switched on.
pub async fn run_to_frame(emulator: &mut Emulator, frame: u64) {
    let frames_left = frame.saturating_sub(emulator.machine().frame());
    run_frames(emulator, frames_left as usize).await;
}

/// Ends the present step of the task.
pub async fn pause() {
    let mut has_paused = false;
    poll_fn(
        |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending },
    )
    .await
}
