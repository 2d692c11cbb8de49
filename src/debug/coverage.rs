//! A profile as an LCOV tracefile, which says how many times each line of source has run.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, ensure};

use super::profile::Profile;
use super::source_map::{Code, SourceMap};
use crate::text::diagnostics::printable;

pub fn lcov(profile: &Profile, source: &SourceMap) -> Result<String> {
    let mut files: BTreeMap<usize, Vec<(u32, u64)>> = BTreeMap::new();
    for (line, code) in source.code() {
        let count = match code {
            Code::Instructions(starts) => starts.iter().map(|&start| profile.count_at(start)).sum(),
            Code::BasicLine(number) => profile.count_of_line(*number),
        };
        files.entry(line.file).or_default().push((line.number, count));
    }
    ensure!(
        !files.is_empty(),
        "no source is known; `labels` reads a source map or a BASIC listing"
    );
    let mut text = String::from("TN:\n");
    for (file, lines) in files {
        let _ = writeln!(text, "SF:{}", printable(source.files[file].path.display()));
        for (number, count) in &lines {
            let _ = writeln!(text, "DA:{number},{count}");
        }
        let hit = lines.iter().filter(|(_, count)| *count > 0).count();
        let _ = writeln!(text, "LF:{}\nLH:{hit}\nend_of_record", lines.len());
    }
    Ok(text)
}
