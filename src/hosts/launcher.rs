//! The launcher in the Windows package, which starts spectris with no console window.
//!
//! Windows gives every console program a console when it is double-clicked, and `spectris.exe` has to be a
//! console program for the sake of scripts. With no console to show an error in, the launcher shows it in a
//! message box.
#![windows_subsystem = "windows"]

use std::os::windows::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};
use std::{env, io, ptr};

use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// The most lines of standard error that the message box shows. The error is at their end.
const SHOWN_LINES: usize = 8;

fn main() -> ExitCode {
    let message = match run() {
        Ok(None) => return ExitCode::SUCCESS,
        Ok(Some(errors)) => errors,
        Err(error) => {
            format!("spectris.exe cannot be started: {error}\n\nUnpack the whole zip first.")
        }
    };
    show(&message);
    ExitCode::FAILURE
}

/// Runs the `spectris.exe` beside the launcher. If that fails, returns the end of its standard error.
fn run() -> io::Result<Option<String>> {
    let output = Command::new(env::current_exe()?.with_file_name("spectris.exe"))
        .args(env::args_os().skip(1))
        .creation_flags(CREATE_NO_WINDOW)
        .stdin(Stdio::null())
        .output()?;
    if output.status.success() {
        return Ok(None);
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let lines = Vec::from_iter(errors.lines());
    Ok(Some(lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")))
}

#[allow(unsafe_code, reason = "the system's message box has no safe wrapper")]
fn show(message: &str) {
    let [text, title] =
        [message, "spectris"].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
    // SAFETY: both strings end with a zero, and outlive the call.
    unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
}
