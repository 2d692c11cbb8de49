//! What the tests of both crates share. The root crate includes this module by its path.

pub mod disks;
pub mod tapes;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run. `SPECTRIS_DEPTH` multiplies their number.
pub fn seeded(cases: u32) -> Config {
    let cases = cases * std::env::var("SPECTRIS_DEPTH").map_or(1, |depth| depth.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1982),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        max_local_rejects: u32::MAX,
        ..Config::default()
    }
}

/// A file of the outside test sets.
pub fn conformance_file(name: &str) -> PathBuf {
    let folder = std::env::var_os("SPECTRIS_CONFORMANCE");
    Path::new(&folder.expect("SPECTRIS_CONFORMANCE must name a folder; see docs/testing.md"))
        .join(name)
}
