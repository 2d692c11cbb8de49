//! Starts a trial on another thread, before it is known to be needed.
//!
//! The trial can be taken back at any moment, and goes on from where it has got to. So nobody waits
//! for the other thread, and the result is the same however little that thread has done.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use super::trial::Trial;
use crate::trials::Spawn;

pub struct HeadStart {
    /// Nothing is sent on this channel. The other thread stops when it is closed.
    keeps_running: Sender<()>,
    trial: Receiver<Trial>,
}

impl HeadStart {
    pub fn new(spawn: Spawn, start: impl FnOnce() -> Trial + Send + 'static) -> Self {
        let (keeps_running, stop) = mpsc::channel();
        let (hand_back, trial) = mpsc::channel();
        spawn(Box::new(move || {
            let mut trial = start();
            while !trial.is_over() && stop.try_recv() == Err(TryRecvError::Empty) {
                trial.run_frame();
            }
            // The trial may no longer be wanted.
            _ = hand_back.send(trial);
        }));
        Self { keeps_running, trial }
    }

    /// Stops the other thread, and returns its trial. Returns `None` if the host ran no thread.
    pub fn take(self) -> Option<Trial> {
        drop(self.keeps_running);
        self.trial.recv().ok()
    }
}
