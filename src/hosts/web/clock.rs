//! The browser's monotonic clock and wall clock. The standard library's clocks do not work in
//! WebAssembly.

use std::time::{Duration, SystemTime};

use wasm_bindgen::prelude::*;

use crate::app::Calendar;

#[derive(Clone, Copy)]
pub struct Clock {
    /// Returns the monotonic time, measured from an arbitrary fixed moment.
    pub steady: fn() -> Duration,
    pub calendar: Calendar,
}

pub const BROWSER: Clock = Clock {
    steady: || duration(performance_now()),
    calendar: Calendar { now: || SystemTime::UNIX_EPOCH + duration(date_now()), utc_offset },
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date_now() -> f64;

    #[wasm_bindgen(js_name = Date)]
    type Moment;
    #[wasm_bindgen(constructor, js_class = "Date")]
    fn new(milliseconds: f64) -> Moment;
    /// The minutes by which local time is behind UTC.
    #[wasm_bindgen(method, js_class = "Date", js_name = getTimezoneOffset)]
    fn timezone_offset(this: &Moment) -> f64;
}

fn utc_offset(time: SystemTime) -> i32 {
    let since_1970 = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    (-60.0 * Moment::new(since_1970.as_millis() as f64).timezone_offset()) as i32
}

/// Converts a JavaScript time, in milliseconds, to a `Duration`.
pub fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((1000.0 * milliseconds) as u64)
}
