//! Holds today's program to the first release: its scripts still do what the manual promises, and
//! the files that it wrote still open. README.md says what is pinned, and how the fixtures were made.

mod fixture;
#[path = "../support/mod.rs"]
mod support;

use fixture::{Case, folder_with};

/// Every option, subcommand and step of the release, one to a line.
const FORMS: &str = include_str!("forms.txt");

const WRITING: &str = include_str!("scripts/writing.txt");
const SNAPSHOTS: &str = include_str!("scripts/snapshots.txt");
const FILES: &str = include_str!("scripts/files.txt");
const OPTIONS: &str = include_str!("scripts/options.txt");
const STEPS: &str = include_str!("scripts/steps.txt");
const DEBUGGER: &str = include_str!("scripts/debugger.txt");

/// Runs a script's commands in order, in one folder that starts with the files of `sources`.
/// It reports every command that differs, since one change can affect many.
#[track_caller]
fn assert_same_results(script: &'static str, sources: &[&str]) {
    let (folder, cases) = (folder_with(sources), Case::all_in(script));
    assert!(!cases.is_empty(), "the script has no commands");
    let differences: Vec<String> =
        cases.iter().filter_map(|case| case.difference(&folder)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn files_are_written_as_they_were() {
    assert_same_results(WRITING, &["inputs"]);
}

#[test]
fn stored_snapshots_open_whole() {
    assert_same_results(SNAPSHOTS, &["inputs", "written"]);
}

#[test]
fn stored_tapes_recordings_listings_and_screens_open_whole() {
    assert_same_results(FILES, &["inputs", "written"]);
}

#[test]
fn options_and_subcommands_give_the_same_results() {
    assert_same_results(OPTIONS, &["inputs", "written"]);
}

#[test]
fn steps_give_the_same_results() {
    assert_same_results(STEPS, &["inputs", "written"]);
}

#[test]
fn the_debugger_gives_the_same_results() {
    assert_same_results(DEBUGGER, &["inputs", "written"]);
}

/// The `name=number` words in an SZX's creator chunk, which keep what the format has no field for.
fn creator_words(szx: &[u8]) -> Vec<&str> {
    // The chunk follows the file's header of 8 bytes. Its tag, its length, and the creator's name
    // and version come before the words.
    assert_eq!(&szx[8..12], b"CRTR");
    let text = szx[8 + 4 + 4 + 32 + 4..].split(|&byte| byte == 0).next().unwrap();
    str::from_utf8(text).unwrap().split(' ').collect()
}

#[test]
fn each_creator_word_of_a_stored_szx_survives_opening_and_saving() {
    let folder = folder_with(&["written"]);
    let names: Vec<_> = folder.names().into_iter().filter(|it| it.ends_with(".szx")).collect();
    assert!(!names.is_empty());
    for name in names {
        folder.headless(&[&name], "save again.szx").quiet();
        let (stored, again) = (folder.get(&name), folder.get("again.szx"));
        let (mut lost, kept) = (creator_words(&stored), creator_words(&again));
        lost.retain(|word| !kept.contains(word));
        assert!(lost.is_empty(), "{name} lost {lost:?}, and has {kept:?}");
    }
}

#[test]
fn every_released_form_is_used_by_a_command_that_succeeds() {
    let scripts = [WRITING, SNAPSHOTS, FILES, OPTIONS, STEPS, DEBUGGER];
    let cases: Vec<Case> = scripts.into_iter().flat_map(Case::all_in).collect();
    let is_used = |form: &str| cases.iter().any(|case| case.status == Some(0) && case.uses(form));
    let forms = FORMS.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let unused: Vec<&str> = forms.filter(|form| !is_used(form)).collect();
    assert!(unused.is_empty(), "no fixture uses {unused:?}");
}

#[test]
fn every_stored_file_is_opened_by_a_command_that_succeeds() {
    let cases: Vec<Case> = [SNAPSHOTS, FILES].into_iter().flat_map(Case::all_in).collect();
    let mut unopened = folder_with(&["written"]).names();
    unopened.retain(|name| {
        !cases.iter().any(|case| case.status == Some(0) && case.arguments.contains(&name.as_str()))
    });
    assert!(unopened.is_empty(), "no fixture opens {unopened:?}");
}
