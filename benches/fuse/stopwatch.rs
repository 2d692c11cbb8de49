//! A library that is preloaded into Fuse, to time a number of its frames.
//!
//! Fuse's own ways to stop after some frames need its debugger, which slows it down. But it asks
//! SDL for input once at the end of each frame, so this library answers in place of SDL, and counts.
//! After `FUSE_FRAMES` frames it prints the nanoseconds of CPU time that they took, and ends Fuse.

#![expect(unsafe_code, reason = "only an unmangled name can stand in for SDL's function")]

use std::ffi::{c_int, c_void};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

const NO_EVENT: c_int = 0;
/// Linux's clock of the CPU time that this process has used.
const PROCESS_CLOCK: c_int = 2;

static FRAMES_DONE: AtomicU64 = AtomicU64::new(0);
static START: LazyLock<i64> = LazyLock::new(cpu_nanoseconds);
static FRAMES_WANTED: LazyLock<u64> = LazyLock::new(|| {
    let frames = std::env::var("FUSE_FRAMES").ok().and_then(|text| text.parse().ok());
    frames.expect("FUSE_FRAMES must be a number")
});

unsafe extern "C" {
    safe fn clock_gettime(clock: c_int, seconds_and_nanoseconds: &mut [i64; 2]) -> c_int;
}

fn cpu_nanoseconds() -> i64 {
    let mut time = [0; 2];
    clock_gettime(PROCESS_CLOCK, &mut time);
    time[0] * 1_000_000_000 + time[1]
}

#[unsafe(export_name = "SDL_PollEvent")]
extern "C" fn end_frame(_event: *mut c_void) -> c_int {
    let start = *START;
    if FRAMES_DONE.fetch_add(1, Ordering::Relaxed) == *FRAMES_WANTED {
        println!("{}", cpu_nanoseconds() - start);
        std::process::exit(0);
    }
    NO_EVENT
}
