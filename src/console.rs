//! The terminal: messages on standard error, and Ctrl+C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use signal_hook::{consts, flag};

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Ctrl+C stops the machine, and not the program.
static HAS_PROMPT: AtomicBool = AtomicBool::new(false);
static LAST_WARNING: Mutex<Option<String>> = Mutex::new(None);

/// Text from a user or a file, with anything that could steer a terminal written as an escape.
pub fn printable(text: impl Display) -> String {
    let steers = |character: char| {
        let reorders = matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        character.is_control() || reorders
    };
    let mut safe = String::new();
    for character in text.to_string().chars() {
        if steers(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Writes one line to standard error. If nobody is reading it, there is nobody to tell.
pub fn line(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// An error, or news.
pub fn note(message: impl Display) {
    line(format_args!("spectris: {message}"));
}

pub fn warn(message: impl Display) {
    line(format_args!("spectris: warning: {message}"));
    LAST_WARNING.lock().into_iter().for_each(|mut last| *last = Some(message.to_string()));
}

/// For a window, whose user may have no terminal in view.
pub fn take_warning() -> Option<String> {
    LAST_WARNING.lock().ok()?.take()
}

/// Lets Ctrl+C and SIGTERM end the program in good order, so that a recording is kept.
pub fn catch_interrupts() {
    let signals = [
        (consts::SIGINT, &CTRL_C),
        (consts::SIGTERM, &TERMINATED),
        #[cfg(unix)]
        (consts::SIGHUP, &TERMINATED),
    ];
    for (signal, noted) in signals {
        // A second one that comes before the first is dealt with ends the program at once, as
        // the first does if there is no handler.
        let _ = flag::register_conditional_shutdown(
            signal,
            INTERRUPTED_STATUS.into(),
            Arc::clone(noted),
        );
        let _ = flag::register(signal, Arc::clone(noted));
    }
}

pub fn keep_ctrl_c_for_prompt() {
    HAS_PROMPT.store(true, Ordering::Relaxed);
}

pub fn take_break_in() -> bool {
    HAS_PROMPT.load(Ordering::Relaxed) && CTRL_C.swap(false, Ordering::Relaxed)
}

/// What shells expect of a program that Ctrl+C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// Whether long work should carry on.
pub fn is_undisturbed() -> bool {
    !TERMINATED.load(Ordering::Relaxed) && !CTRL_C.load(Ordering::Relaxed)
}

pub fn is_interrupted() -> bool {
    TERMINATED.load(Ordering::Relaxed)
        || CTRL_C.load(Ordering::Relaxed) && !HAS_PROMPT.load(Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(printable("a\x1b[2J\n£\u{202E}"), "a\\u{1b}[2J\\n£\\u{202e}");
    }
}
