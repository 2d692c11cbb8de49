//! Follows the manual's examples.

use std::process::Command;

use super::{Folder, Outcome};

/// Writes the files that a page of the manual shows, and checks that its commands print what it says.
pub fn walk_through(manual: &str, sessions: usize) -> Folder {
    let blocks =
        |kind| manual.split(kind).skip(1).map(|rest: &str| rest.split("```").next().unwrap());
    let folder = Folder::new();
    // Each file has its name in a comment on its first line.
    for file in blocks("```asm\n").chain(blocks("```steps\n")).chain(blocks("```basic\n")) {
        folder.put(&file.lines().next().unwrap()[2..], file);
    }
    assert_eq!(blocks("```console\n").count(), sessions);
    for block in blocks("```console\n") {
        let given = |mark| block.lines().filter_map(move |line| line.strip_prefix(mark));
        folder.put("typed", Vec::from_iter(given("(spectris) ")).join("\n"));
        let commands = Vec::from_iter(given("$ ")).join(" && ").replace("spectris ", "\"$0\" ");
        let commands = format!("({commands}) <typed 2>&1");
        let mut shell = Command::new("sh");
        shell.args(["-c", &commands, env!("CARGO_BIN_EXE_spectris")]).current_dir(folder.path(""));
        let printed = Outcome::from(shell.output().unwrap()).quiet();
        let shown = block.lines().filter(|line| !line.starts_with(['$', '(']));
        let mut rest = printed.as_str();
        for part in String::from_iter(shown.flat_map(|line| [line, "\n"])).split("...\n") {
            rest = rest.split_once(part).unwrap_or_else(|| panic!("{part}\nis not in\n{rest}")).1;
        }
    }
    folder
}
