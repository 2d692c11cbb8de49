//! Holds the source to the layers that `docs/architecture.md` draws.

use std::path::{Path, PathBuf};

/// The modules from the lowest up. Each may use those in earlier rows, and no others.
const LAYERS: &[&[&str]] = &[
    &["hardware::cpu", "hardware::tape", "hardware::disk", "hardware::audio", "text"],
    &["hardware::machine"],
    &["basic"],
    &["formats"],
    &["firmware"],
    &["debug"],
    &["emulator"],
    &["trials"],
    &["session"],
    &["store"],
    &["script", "ui"],
    &["app"],
    &["hosts::system"],
    &[
        "hosts::desktop",
        "hosts::terminal",
        "hosts::web",
        "hosts::dap",
        "hosts::lsp",
        "hosts::library",
    ],
    &["hosts::cli", "hosts::launcher"],
];
/// The folders whose modules each have a place of their own in the layers.
const GROUPS: [&str; 2] = ["hardware", "hosts"];
/// The app and scripts are the session's clients, side by side.
const FORBIDDEN: (&str, &str) = ("app", "script");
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
        let module = module_in(path.with_extension("").to_str().unwrap().split(['/', '\\']));
        // Inside the hardware's own crate, `crate` is the hardware.
        let root = if path.starts_with("hardware") { "crate::hardware::" } else { "crate::" };
        (path, module, code.join("\n").replace("crate::", root))
    };
    let is_root =
        |module: &str| ["build", "lib", "main", "hardware::lib", "hosts::mod"].contains(&module);
    rust_files(&root).into_iter().map(source).filter(|(_, module, _)| !is_root(module)).collect()
}

/// The module that a path of folders, or of Rust names, leads into.
fn module_in<'a>(mut parts: impl Iterator<Item = &'a str>) -> String {
    let first = parts.next().unwrap();
    match parts.next() {
        Some(second) if GROUPS.contains(&first) => format!("{first}::{second}"),
        _ => first.to_owned(),
    }
}

/// The modules that follow `crate::`. Braces that hold several modules give a name that has no layer.
fn modules_used(code: &str) -> Vec<String> {
    let path = |rest: &str| {
        let end = rest.find(|it: char| !it.is_alphanumeric() && !"_:".contains(it));
        module_in(rest[..end.unwrap_or(rest.len())].split("::"))
    };
    code.split("crate::").skip(1).map(path).filter(|name| name != "testing").collect()
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

#[test]
fn each_module_uses_only_those_below_it() {
    let example = "use crate::app::App; crate::hardware::cpu::f()";
    assert_eq!(modules_used(example), ["app", "hardware::cpu"]);
    let (mut faults, mut uses) = (Vec::new(), 0);
    for (path, module, code) in sources() {
        let own = layer_of(&module).unwrap_or_else(|| panic!("{module} has no place in LAYERS"));
        for used in modules_used(&code).into_iter().filter(|used| *used != module) {
            uses += 1;
            let is_below = layer_of(&used).is_some_and(|layer| layer < own);
            if !is_below || (module.as_str(), used.as_str()) == FORBIDDEN {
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
            if module.starts_with("hosts::") {
                uses_by_hosts += 1;
            } else {
                faults.push(format!("{} names {name}", path.display()));
            }
        }
    }
    assert!(faults.is_empty() && uses_by_hosts > 10, "{faults:#?}");
}
