//! Gives the crate a digest of the code that decides how a game loads, as `LOADING_CODE_DIGEST`.
//!
//! The cache of loaded games has that digest in its keys. So a release that chooses a machine or loads
//! a tape in another way never uses what an earlier release found.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const FOLDERS: [&str; 7] =
    ["hardware", "basic", "formats", "firmware", "emulator", "trials", "session"];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A package does not hold the hardware's crate, but its version fixes the hardware's.
    hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
    for folder in FOLDERS {
        add_sources(&Path::new("src").join(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=LOADING_CODE_DIGEST={:016x}", hasher.finish());
    Ok(())
}

fn add_sources(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            add_sources(&path, hasher)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        println!("cargo::rerun-if-changed={}", path.display());
        hasher.write(&fs::read(path)?);
    }
    Ok(())
}
