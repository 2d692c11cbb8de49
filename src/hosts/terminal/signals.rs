//! Job control. A terminal in raw mode sends no signals, so Ctrl+C and Ctrl+Z are sent from here.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::{consts, low_level};

#[derive(Default)]
pub struct Signals {
    stop: Arc<AtomicBool>,
    continued: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> Self {
        let signals = Self::default();
        #[cfg(unix)]
        {
            let _ = signal_hook::flag::register(consts::SIGTSTP, Arc::clone(&signals.stop));
            let _ = signal_hook::flag::register(consts::SIGCONT, Arc::clone(&signals.continued));
            // Make these signals end the program cleanly. By default they would kill it without
            // restoring the terminal.
            [consts::SIGQUIT, consts::SIGUSR1, consts::SIGUSR2, consts::SIGALRM]
                .into_iter()
                .for_each(crate::hosts::system::console::end_in_good_order_at);
        }
        signals
    }

    /// Whether SIGTSTP has asked the process to suspend since the last call.
    pub fn take_stop(&self) -> bool {
        self.stop.swap(false, Ordering::Relaxed)
    }

    /// Whether the process has been suspended without warning and then resumed (SIGCONT) since the
    /// last call. If so, the shell has used the terminal meanwhile.
    pub fn take_continue(&self) -> bool {
        self.continued.swap(false, Ordering::Relaxed)
    }

    /// Sends SIGTSTP to the whole process group, as Ctrl+Z does, if there is a shell to resume it.
    pub fn suspend(&self) {
        #[cfg(unix)]
        if has_job_control() {
            let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
        }
    }

    /// Suspends the process until the shell resumes it. Does nothing if there is no shell with job
    /// control.
    pub fn stop(&self) {
        #[cfg(unix)]
        if has_job_control() {
            let _ = low_level::raise(consts::SIGSTOP);
        }
        self.take_continue();
    }
}

pub fn interrupt() {
    let _ = low_level::raise(consts::SIGINT);
}

/// Whether there is a shell that could continue the program. A session leader has none, as after
/// `ssh -t host spectris`.
#[cfg(unix)]
fn has_job_control() -> bool {
    rustix::process::getsid(None).is_ok_and(|session| session != rustix::process::getpgrp())
}
