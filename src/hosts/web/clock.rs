//! The browser's two clocks. Rust's own are not there in WebAssembly.

use std::time::{Duration, SystemTime};

use wasm_bindgen::prelude::*;

#[derive(Clone, Copy)]
pub struct Clock {
    /// The time since some fixed moment. It never goes back.
    pub steady: fn() -> Duration,
    pub wall: fn() -> SystemTime,
}

pub const BROWSER: Clock = Clock {
    steady: || duration(performance_now()),
    wall: || SystemTime::UNIX_EPOCH + duration(date_now()),
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date_now() -> f64;
}

/// A time as JavaScript counts it.
pub fn duration(milliseconds: f64) -> Duration {
    Duration::from_micros((1000.0 * milliseconds) as u64)
}
