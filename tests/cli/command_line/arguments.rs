use crate::support::{Folder, Outcome, spectris};

#[test]
fn bad_usage_is_status_2() {
    for arguments in [
        ["--speed", "0"],
        ["--speed", "nan"],
        ["--scale", "0"],
        ["--scale", "99"],
        ["--timeout", "x"],
        ["a", "b"],
    ] {
        let outcome = Folder::new().headless(&arguments, "");
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""), "{arguments:?}");
    }
}

#[test]
fn window_options_are_harmless_without_a_window() {
    assert_eq!(
        spectris(&["--speed", "max", "--speed", "50%", "--scale", "2", "--no-sound"], "peek 0"),
        "243\n"
    );
}

#[test]
fn every_option_in_the_help_is_in_the_manual() {
    let help = spectris(&["--help"], "");
    let manual = include_str!("../../../docs/command-line.md");
    let options: Vec<&str> =
        help.split([' ', '\n', '[']).filter(|word| word.starts_with("--")).collect();
    assert!(options.len() > 12);
    assert_eq!(
        options.into_iter().filter(|&option| !manual.contains(option)).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_suggests_a_command_that_works() {
    let folder = Folder::new();
    let message = Outcome::from(folder.command(&["tetris.tap"], "").output().unwrap()).message(2);
    let (_, arguments) = message.split_once("try: spectris ").unwrap();
    let line = format!("\"$0\" {arguments}");
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", &line, env!("CARGO_BIN_EXE_spectris")])
        .current_dir(folder.path(""))
        .output();
    assert!(Outcome::from(output.unwrap()).quiet().starts_with("Score: 0\n"));
}
