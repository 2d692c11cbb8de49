//! The BASIC listings in the page's editor. Each is stored as a file. An imported listing gets a
//! new file, so opening a link never replaces the user's work.

use std::path::{Path, PathBuf};

use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Page, as_json, as_text, link};
use crate::basic::review::{Remark, review};
use crate::basic::{lister, listing};
use crate::firmware::program;
use crate::formats::LISTING_LIMIT;
use crate::store::files::Storage;
use crate::text::diagnostics::printable;
use crate::text::mistake::Mistake;
use crate::ui::Action;

pub const LISTINGS: &str = "/.listings";
/// The most characters of a listing's first line that are used as its name in a list.
const LONGEST_NAME: usize = 40;
/// The most mistakes that are marked at one time.
const MAX_MARKED: usize = 200;

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct ListingName {
    path: PathBuf,
    name: String,
}

/// A mistake or a warning. Its line and column count from 1, and the column is in UTF-16 units.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Finding {
    line: u32,
    column: usize,
    message: String,
    is_mistake: bool,
}

#[wasm_bindgen]
impl Page {
    /// The path and name of each stored listing, as JSON, with the newest first.
    pub fn listings(&self) -> String {
        let named = |(path, _): (PathBuf, _)| {
            let text = self.text_of(&path);
            let first = text.lines().map(str::trim).find(|line| !line.is_empty());
            let name =
                printable(String::from_iter(first.unwrap_or("Empty").chars().take(LONGEST_NAME)));
            ListingName { path, name }
        };
        as_json(&Vec::from_iter(self.memory.newest_under(LISTINGS.as_ref()).into_iter().map(named)))
    }

    #[wasm_bindgen(js_name = readListing)]
    pub fn read_listing(&self, path: &str) -> String {
        self.text_of(path.as_ref())
    }

    #[wasm_bindgen(js_name = writeListing)]
    pub fn write_listing(&mut self, path: &str, text: &str) {
        self.session.reports().tolerate(self.memory.write(path.as_ref(), text.as_bytes()));
    }

    /// Stores `text` as a listing and returns its path, reusing a listing that already has exactly
    /// this text. It also removes any other listings that are blank.
    #[wasm_bindgen(js_name = addListing)]
    pub fn add_listing(&mut self, text: &str) -> Result<String, String> {
        self.add(text).map(|path| path.to_string_lossy().into()).map_err(as_text)
    }

    /// The program that is in the Spectrum, as a listing.
    #[wasm_bindgen(js_name = listProgram)]
    pub fn list_program(&self) -> Result<String, String> {
        let program = program::in_snapshot(&self.session.emulator().machine().snapshot());
        let program = program.context("There is no BASIC program in the Spectrum");
        program.map(|program| lister::list(&program)).map_err(as_text)
    }

    /// Runs a listing on a fresh machine. Returns whether the listing could be opened.
    #[wasm_bindgen(js_name = runListing)]
    pub fn run_listing(&mut self, path: &str) -> bool {
        if let Err(error) = check_runnable(&self.text_of(path.as_ref())) {
            self.app.complain(error);
            return false;
        }
        let has_opened = self.perform(Action::Open(path.into()));
        if has_opened {
            self.session.run_when_loaded(None);
        }
        has_opened
    }
}

impl Page {
    fn text_of(&self, path: &Path) -> String {
        self.memory.read_loose_text(path).unwrap_or_default()
    }

    fn add(&self, text: &str) -> Result<PathBuf> {
        check_size(text)?;
        let mut same = None;
        for (path, contents) in self.memory.newest_under(LISTINGS.as_ref()) {
            if contents.bytes.trim_ascii().is_empty() {
                self.memory.remove(&path)?;
            } else if *contents.bytes == *text.as_bytes() {
                same = Some(path);
            }
        }
        match same {
            // Rewrite the identical listing to make it the newest, because the editor opens the
            // newest listing.
            Some(path) => self.memory.write(&path, text.as_bytes()).map(|()| path),
            // The folder is named after the moment, so that no other tab's listing can have that path.
            None => {
                let now =
                    (self.clock.calendar.now)().duration_since(UNIX_EPOCH).unwrap_or_default();
                let folder = Path::new(LISTINGS).join(now.as_millis().to_string());
                self.memory.write_new(&folder, "listing", "bas", text.as_bytes())
            }
        }
    }
}

/// A listing's mistakes or, if it has none, its warnings, as JSON.
#[wasm_bindgen(js_name = checkListing)]
pub fn check_listing(text: &str) -> String {
    let remarks = match check_size(text) {
        Ok(()) => review(text),
        Err(error) => {
            vec![Remark {
                fix: None,
                is_mistake: true,
                position: None,
                text: error.to_string(),
                finding: None,
            }]
        }
    };
    let lines: Vec<&str> = text.split('\n').collect();
    let finding = |Remark { position, text, is_mistake, .. }| {
        let (line, column) = position.map_or((1, 1), |it| (it.line, it.column));
        let before = lines.get(line as usize - 1).unwrap_or(&"").chars().take(column as usize - 1);
        let column = 1 + before.map(char::len_utf16).sum::<usize>();
        Finding { line, column, message: printable(text), is_mistake }
    };
    as_json(&Vec::from_iter(remarks.into_iter().take(MAX_MARKED).map(finding)))
}

#[wasm_bindgen(js_name = fragmentFor)]
pub fn fragment_for(listing: &str) -> Result<String, String> {
    check_runnable(listing).and_then(|()| link::write(listing)).map_err(as_text)
}

/// The listing that a link's fragment carries, if it is that kind of link.
#[wasm_bindgen(js_name = listingIn)]
pub fn listing_in(fragment: &str) -> Result<Option<String>, String> {
    link::read(fragment).transpose().map_err(as_text)
}

/// Fails if a listing is empty or has a mistake. The message gives the mistake's BASIC line, since the
/// user never sees the listing's file.
pub(super) fn check_runnable(text: &str) -> Result<()> {
    check_size(text)?;
    let mut lines = listing::outlines(text).into_iter().flat_map(|outline| outline.lines);
    if let Err(mistakes) = listing::read_all(text) {
        let Mistake { position, message, .. } = &mistakes.0[0];
        let line = lines.find(|(_, [start, end])| (start.line..=end.line).contains(&position.line));
        let place =
            line.map_or(format!("Row {}", position.line), |(number, _)| format!("Line {number}"));
        bail!("{place} has a mistake: {message}");
    }
    ensure!(lines.next().is_some(), "The listing has no lines of BASIC");
    Ok(())
}

fn check_size(text: &str) -> Result<()> {
    ensure!(
        text.len() <= LISTING_LIMIT,
        "This text is larger than a listing's limit of {} MiB",
        LISTING_LIMIT >> 20
    );
    Ok(())
}
