//! The manual holds together.

use std::path::{Path, PathBuf};

use crate::support::spectris;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes =
        ["", "roms", "tapes", "tapes/tetris-modern"].map(|it| root.join(it).join("README.md"));
    docs.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(readmes).collect()
}

/// Whether a page has a heading with this anchor, as GitHub makes them.
fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = std::fs::read_to_string(page).unwrap();
    let mut headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    headings.any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "") == anchor
    })
}

#[test]
fn every_link_and_picture_leads_somewhere() {
    let mut count = 0;
    let mut broken = Vec::new();
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let after = |mark| {
            text.split(mark).skip(1).map(|rest: &str| rest.split([')', '"']).next().unwrap())
        };
        for link in after("](").chain(after("src=\"")).filter(|link| !link.starts_with("http")) {
            count += 1;
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            if !target.exists() || !anchor.is_empty() && !has_anchor(&target, anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty() && count > 100, "{broken:#?}");
}

#[test]
fn the_changelog_starts_with_the_version_that_the_program_gives() {
    let heading =
        include_str!("../../../docs/changelog.md").lines().find_map(|it| it.strip_prefix("## "));
    assert_eq!(spectris(&["--version"], ""), format!("spectris {}\n", heading.unwrap()));
}
