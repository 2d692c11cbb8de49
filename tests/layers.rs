//! Holds the source to the layers that `docs/architecture.md` draws.

use std::path::{Path, PathBuf};

/// The modules from the lowest up. Each may use those in earlier rows, and no others.
const LAYERS: &[&[&str]] = &[
    &["cpu", "tape", "disk", "audio", "unicode"],
    &["machine"],
    &["basic"],
    &["formats", "diagnostics"],
    &["firmware"],
    &["debug", "info"],
    &["emulator"],
    &["choosing"],
    &["session"],
    &["files"],
    &["script", "ui"],
    &["app"],
    &["host"],
    &["desktop", "terminal", "web", "dap", "lsp", "spectrum"],
    &["cli"],
];
/// The app and scripts are the session's clients, side by side.
const FORBIDDEN: (&str, &str) = ("app", "script");
const HOSTS: [&str; 7] = ["host", "desktop", "terminal", "web", "dap", "lsp", "cli"];
#[rustfmt::skip]
const ONLY_FOR_HOSTS: &[&str] = &[
    "fs::", "std::fs", "thread::", "std::thread", "std::env", "std::process", "Instant", "SystemTime::now",
    "stdin(", "stdout(", "stderr(", "print!", "println!", "dbg!",
    "static mut", "thread_local!", "Mutex", "RwLock", "atomic::",
    ".exists()", ".is_file()", ".is_dir()", ".metadata()", ".canonicalize()", "path::absolute",
];

const SKIPPED: [&str; 3] = ["tests", "testing", "node_modules"];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        _ if path.file_stem().is_some_and(|name| SKIPPED.iter().any(|it| name == *it)) => vec![],
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => vec![path.to_owned()],
        Err(_) => vec![],
    }
}

/// Each file with its module and its code, less comments and tests.
fn sources() -> Vec<(PathBuf, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let path = path.strip_prefix(&root).unwrap().to_owned();
        let module =
            path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs").to_owned();
        (path, module, code.join("\n"))
    };
    let all = rust_files(&root).into_iter().map(source);
    all.filter(|(_, module, _)| module != "lib" && module != "main").collect()
}

/// The modules that follow `crate::`, alone or in braces.
fn modules_used(code: &str) -> Vec<&str> {
    fn first_word(text: &str) -> &str {
        text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap()
    }
    let named = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(rest)],
    });
    named.filter(|name| layer_of(name).is_some()).collect()
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

#[test]
fn each_module_uses_only_those_below_it() {
    assert_eq!(modules_used("use crate::{app::App, ui}; crate::cpu::f()"), ["app", "ui", "cpu"]);
    let (mut faults, mut uses) = (Vec::new(), 0);
    for (path, module, code) in sources() {
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} has no place in LAYERS"));
        for used in modules_used(&code).into_iter().filter(|&used| used != module) {
            uses += 1;
            if layer_of(used) >= Some(own) || (module.as_str(), used) == FORBIDDEN {
                faults.push(format!("{} uses {used}", path.display()));
            }
        }
    }
    assert!(faults.is_empty() && uses > 100, "{faults:#?}");
}

#[test]
fn only_the_hosts_touch_the_world_outside() {
    let (mut faults, mut uses_by_hosts) = (Vec::new(), 0);
    for (path, module, code) in sources() {
        for name in ONLY_FOR_HOSTS.iter().filter(|&name| code.contains(name)) {
            match HOSTS.contains(&module.as_str()) {
                true => uses_by_hosts += 1,
                false => faults.push(format!("{} names {name}", path.display())),
            }
        }
    }
    assert!(faults.is_empty() && uses_by_hosts > 10, "{faults:#?}");
}
