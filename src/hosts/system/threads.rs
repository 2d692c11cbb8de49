//! Runs work on another thread.

use std::thread;

/// Starts `work` on a thread of its own. It is dropped if there is no second core, or if the system
/// refuses a thread.
pub fn spawn(work: Box<dyn FnOnce() + Send>) {
    if thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        _ = thread::Builder::new().spawn(work);
    }
}
