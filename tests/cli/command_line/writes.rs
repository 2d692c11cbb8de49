//! Writing respects what is there, a recording outlives any end, and a long script fits in memory.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;

use crate::support::{Folder, Outcome, recorded_frames, signal, tool};

const WRITERS: [(&str, &str); 5] = [
    ("save", "a.scr"),
    ("trace", "a.txt"),
    ("record", "a.wav"),
    ("record", "a.gif"),
    ("record", "a.rzx"),
];

/// A headless run of `a.steps` under a limit of the shell's, such as `-f 100`.
fn limited(folder: &Folder, limit: &str) -> Outcome {
    let line = format!("ulimit {limit}; exec \"$0\" --headless --script a.steps");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_spectris")]).current_dir(folder.path(""));
    shell.output().unwrap().into()
}

#[test]
fn links_and_permissions_stay_and_a_read_only_file_is_refused() {
    for (step, name) in WRITERS {
        let (folder, steps) = (Folder::new(), format!("{step} {name}; wait 1"));
        let chmod = |mode| fs::set_permissions(folder.path("real"), Permissions::from_mode(mode));
        symlink("real", folder.path(name)).unwrap();
        folder.headless(&[], &steps).quiet();
        let written = folder.get("real");
        folder.put("real", "old");
        chmod(0o640).unwrap();
        folder.headless(&[], &steps).quiet();
        assert!(folder.path(name).is_symlink() && folder.get("real") == written);
        assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);

        folder.put("real", "old");
        chmod(0o444).unwrap();
        let message = folder.headless(&[], &steps).message(2);
        assert_eq!(message, format!("spectris: {name}: the file is read-only\n"));
        assert_eq!(folder.get("real"), b"old");
        assert_eq!(folder.names(), [name, "real"]);
    }
}

#[test]
fn a_pipe_gets_what_a_file_would() {
    for (step, name) in WRITERS {
        let (folder, steps) = (Folder::new(), format!("{step} {name}; wait 2"));
        folder.headless(&[], &steps).quiet();
        let (mut expected, path) = (folder.get(name), folder.path(name));
        if name == "a.wav" {
            expected[4..8].fill(0xFF);
            expected[40..44].fill(0xFF);
        }
        fs::remove_file(&path).unwrap();
        tool(&folder, &format!("mkfifo {name}"));
        let reader = std::thread::spawn(|| fs::read(path).unwrap());
        folder.headless(&[], &steps).quiet();
        assert!(folder.path(name).metadata().unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap() == expected, "{name}");
    }
}

#[test]
fn the_file_that_standard_output_goes_to_is_added_to() {
    let folder = Folder::new();
    let mut command = folder.command(&["--headless"], "peek 0; trace log; step 2; peek 1");
    command.stdout(File::create(folder.path("log")).unwrap()).output().unwrap();
    let log = String::from_utf8(folder.get("log")).unwrap();
    assert!(
        log.starts_with("243\n") && log.ends_with("\n175\n") && log.lines().count() > 2,
        "{log}"
    );
}

#[test]
fn a_recording_that_runs_out_of_room_is_valid_up_to_there() {
    for name in ["a.wav", "a.gif", "a.rzx"] {
        // Each poke makes an RZX take a snapshot.
        let play = "wait 30\npoke 40000 1\nwait 30\npoke 40000 2\n".repeat(200);
        let program = "type 1 PRINT AT 0,0;RND: GO TO 1\ntype RUN";
        let folder = Folder::with("a.steps", format!("{program}\nrecord {name}\n{play}"));
        let message = limited(&folder, "-f 100").message(2);
        assert_eq!(message, format!("spectris: {name}: file too large\n"));
        assert!(folder.get(name).len() > 30_000 && recorded_frames(&folder, name) > 15, "{name}");
    }
}

#[test]
fn two_signals_lose_nothing_of_a_recording_and_a_kill_half_a_second() {
    for name in ["a.wav", "a.gif", "a.rzx"] {
        for (signals, status, least) in [("HUP HUP", Some(130), 120), ("KILL", None, 95)] {
            let folder = Folder::new();
            let mut child = folder.listening();
            writeln!(child.stdin.as_mut().unwrap(), "record {name}\nwait 121\npeek 0").unwrap();
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
            signal(&child, signals);
            assert_eq!(child.wait().unwrap().code(), status);
            assert_eq!(folder.names(), [name]);
            assert!(recorded_frames(&folder, name) >= least, "{name} {signals}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_million_steps_fit_in_256_mib() {
    let folder = Folder::with("a.steps", "peek 0\nquit\n".to_owned() + &"wait 1\n".repeat(1 << 20));
    assert_eq!(limited(&folder, "-v 262144").quiet(), "243\n");
}
