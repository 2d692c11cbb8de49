use std::fs::File;
use std::process::{Command, Stdio};

use crate::desk::{Desk, Process, Spectris, eventually};
use crate::support::{pitch, rising_edges};

/// Points a program at this desk's own sound server, through ALSA.
fn with_sound<'a>(desk: &Desk, command: &'a mut Command) -> &'a mut Command {
    desk.folder.put("alsa.conf", "pcm.!default { type pulse }");
    command
        .env("HOME", desk.folder.path(""))
        .env("XDG_RUNTIME_DIR", desk.folder.path(""))
        .env("PULSE_SERVER", format!("unix:{}", desk.folder.path("pulse.socket").display()))
        .env("ALSA_CONFIG_PATH", desk.folder.path("alsa.conf"))
}

fn sound_server(desk: &Desk) -> Process {
    let socket = desk.folder.path("pulse.socket");
    let mut command = Command::new("pulseaudio");
    command.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]);
    command.args(["-L", "module-null-sink sink_name=speaker rate=48000 norewinds=1"]);
    command.args([
        "-L",
        &format!("module-native-protocol-unix socket={} auth-anonymous=1", socket.display()),
    ]);
    let server = Process::start(with_sound(desk, &mut command).stderr(Stdio::null()));
    eventually("the sound server", || socket.exists().then_some(()));
    server
}

/// What the speaker plays around `BEEP 1,9`. It must end with a quarter of a second of silence.
fn heard_beep(desk: &Desk, spectris: &mut Spectris) -> Vec<f32> {
    eventually("the program to open the device", || {
        let streams =
            with_sound(desk, Command::new("pactl").args(["list", "short", "sink-inputs"])).output();
        (!streams.unwrap().stdout.is_empty()).then_some(())
    });
    let mut parec = Command::new("parec");
    parec.args([
        "-d",
        "speaker.monitor",
        "--format=float32le",
        "--rate=48000",
        "--channels=1",
        "--latency-msec=20",
    ]);
    let _recorder = Process::start(
        with_sound(desk, &mut parec).stdout(File::create(desk.folder.path("heard")).unwrap()),
    );
    eventually("the recording to start", || (!desk.folder.get("heard").is_empty()).then_some(()));
    // The speaker is left high, which must not be heard.
    spectris.run("type PAUSE 25: BEEP 1,9: OUT 254,23: PAUSE 50; wait-for 0 OK");
    eventually("silence after the note", || {
        let bytes = desk.folder.get("heard");
        let samples: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        let ends_in_silence = samples.ends_with(&[0.0; 12_000]);
        ends_in_silence.then_some(samples)
    })
}

/// Plays the note until the whole of it is heard, since a busy host can drop any part of one try.
/// Then it checks the pitch of the typical run of twenty cycles.
#[track_caller]
fn assert_440_hz(mut play_note: impl FnMut() -> Vec<f32>) {
    let edges = eventually("a note of about 440 cycles", || {
        let edges = rising_edges(&play_note());
        println!("heard {} cycles", edges.len());
        (400..460).contains(&edges.len()).then_some(edges)
    });
    let mut pitches: Vec<f64> = edges.windows(20).map(|run| pitch(run, 48_000.0)).collect();
    pitches.sort_by(f64::total_cmp);
    let typical = pitches[pitches.len() / 2];
    assert!((typical - 440.0).abs() < 2.0, "{typical} Hz");
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and PulseAudio"]
fn the_device_gets_440_hz_and_then_silence() {
    let desk = Desk::new();
    let _server = sound_server(&desk);
    let mut spectris = desk.start(with_sound(&desk, &mut desk.command(&[])));
    assert_440_hz(|| heard_beep(&desk, &mut spectris));
    desk.xdotool("key F10");
    assert_eq!(spectris.ending(), (Some(0), String::new()));
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and PulseAudio"]
fn the_device_rests_in_silence_and_wakes_for_the_whole_of_the_next_note() {
    let desk = Desk::new();
    let _server = sound_server(&desk);
    let mut spectris = desk.start(with_sound(&desk, &mut desk.command(&[])));
    assert_440_hz(|| {
        eventually("the stream to be paused", || {
            let streams =
                with_sound(&desk, Command::new("pactl").args(["list", "sink-inputs"])).output();
            String::from_utf8(streams.unwrap().stdout)
                .unwrap()
                .contains("Corked: yes")
                .then_some(())
        });
        heard_beep(&desk, &mut spectris)
    });
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and PulseAudio"]
fn a_device_that_vanishes_gets_one_warning_and_is_used_again_when_it_returns() {
    let desk = Desk::new();
    let server = sound_server(&desk);
    let mut spectris = desk.start(with_sound(&desk, &mut desk.command(&[])));
    assert_440_hz(|| heard_beep(&desk, &mut spectris));
    drop(server);
    spectris.run("type BEEP 3,0: PRINT 6*7; wait-for 42");
    let _server = sound_server(&desk);
    assert_440_hz(|| heard_beep(&desk, &mut spectris));
    desk.xdotool("key F10");
    let (status, stderr) = spectris.ending();
    assert_eq!((status, stderr.lines().count()), (Some(0), 1), "{stderr}");
    assert!(stderr.starts_with("spectris: warning: playing without sound"));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn with_no_device_there_is_one_warning_and_the_game_goes_on() {
    let desk = Desk::new();
    desk.folder.put("alsa.conf", "pcm.!default { type hw; card 31 }");
    let mut spectris = desk.start(
        desk.command(&["tetris.tap"]).env("ALSA_CONFIG_PATH", desk.folder.path("alsa.conf")),
    );
    spectris.run("type RUN 30; wait-for Score: 0");
    desk.xdotool("key F10");
    let (status, stderr) = spectris.ending();
    assert_eq!((status, stderr.lines().count()), (Some(0), 1), "{stderr}");
    assert!(stderr.starts_with("spectris: warning: playing without sound"));
}
