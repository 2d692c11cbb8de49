//! The filmstrip, clips of past play, and cheats that are found by asking.

use super::*;
use crate::basic::listing;
use crate::formats::{self, Format, Image, Media, pok};
use crate::ui::Scrub;

/// A game whose screen changes at every frame, and in which D loses a life.
const GAME: &str = "#autostart 10\n10 LET lives=3\n20 PRINT AT 0,0;\"Lives \";lives;AT 2,0;PEEK 23672;\"  \"\n\
    30 IF INKEY$<>\"d\" THEN GO TO 20\n40 LET lives=lives-1: FOR n=1 TO 60: NEXT n\n\
    50 IF lives>0 THEN GO TO 20\n60 PRINT \"Game over\"\n";

fn playing() -> User {
    let mut user = User::new();
    let tape = listing::read(GAME).unwrap().0.as_tape();
    let mut bytes = std::io::Cursor::new(Vec::new());
    let media = Media::Tape(tape);
    formats::write(&media, Format::Tap, &mut bytes).unwrap();
    user.put("Bomb Run (1984)(Us).tap", bytes.into_inner());
    user.open("Bomb Run (1984)(Us).tap");
    user.run("wait-for Lives 3");
    user.run("wait 3s");
    user
}

fn lose_a_life(user: &mut User) {
    user.send(&[HostEvent::Down(HostKey::Main(b'd')), HostEvent::Character('d')]);
    user.run("wait 10");
    user.send(&[HostEvent::Up(HostKey::Main(b'd'))]);
    user.run("wait 3s");
}

fn frame(user: &User) -> u64 {
    user.session.emulator().machine().frame()
}

fn paper(user: &User) -> Vec<u32> {
    Image::of_paper(user.session.emulator().picture()).pixels().to_vec()
}

fn shown_moment(user: &mut User) -> Vec<u32> {
    user.send(&[]);
    user.finish_background_work();
    user.panel().filmstrip().unwrap().picture.image().pixels().to_vec()
}

#[test]
fn the_filmstrip_shows_each_frame_as_it_was_and_gives_nothing_up() {
    let mut user = playing();
    let mut pictures = Vec::new();
    user.run("press d 10");
    for _ in 0..60 {
        user.run("wait 1");
        pictures.push(paper(&user));
    }
    let before = user.session.emulator().machine().snapshot();
    user.keys("Ctrl+Home");
    for (step, index) in [(0, 59), (-1, 58), (-50, 8), (3, 11), (1000, 59)] {
        user.perform(Action::Scrub(Scrub::By(step)));
        assert!(shown_moment(&mut user) == pictures[index], "{step}");
    }
    user.tap(&[HostKey::Left]);
    assert!(user.panel().subtitle.starts_with("1.0 s back"));
    user.tap(&[HostKey::Escape]);
    assert!(user.session.emulator().machine().snapshot() == before);
}

#[test]
fn playing_on_from_the_past_keeps_the_moment_that_was_left() {
    let mut user = playing();
    let earlier = frame(&user);
    lose_a_life(&mut user);
    user.keys("Ctrl+Home");
    user.perform(Action::Scrub(Scrub::By(earlier as i64 - frame(&user) as i64)));
    user.choose("Play on from here");
    assert_eq!(frame(&user), earlier);
    assert!(user.session.screen_text().contains("Lives 3"));
    user.perform(Action::Resume);
    assert!(user.session.screen_text().contains("Lives 2"), "{}", user.notice());
}

#[test]
fn a_marked_clip_plays_back_as_the_game_did() {
    let mut user = playing();
    let start = frame(&user);
    lose_a_life(&mut user);
    let ending = paper(&user);
    user.keys("Ctrl+Home");
    user.choose("Mark a clip");
    user.perform(Action::Scrub(Scrub::By(start as i64 - frame(&user) as i64)));
    user.choose("Save as an RZX");
    user.finish_background_work();
    assert_eq!(user.notice(), "Saved as Bomb Run (1984)(Us)-1.rzx");
    user.perform(Action::Open(user.path("Bomb Run (1984)(Us)-1.rzx")));
    assert!(user.session.screen_text().contains("Lives 3"));
    user.run("wait-for-end");
    assert!(paper(&user) == ending);
}

#[test]
fn the_last_20_seconds_are_whole_even_if_spectris_is_closed_at_once() {
    let mut user = playing();
    user.run("wait 25s");
    user.keys("Ctrl+End");
    let user = user.restarted();
    let file = std::fs::File::open(user.path("Bomb Run (1984)(Us)-1.gif")).unwrap();
    let mut decoder = gif::DecodeOptions::new().read_info(file).unwrap();
    let mut hundredths = 0;
    while let Some(picture) = decoder.read_next_frame().unwrap() {
        hundredths += picture.delay;
    }
    assert!((1990..=2010).contains(&hundredths), "{hundredths}");
}

#[test]
fn infinite_lives_are_found_by_asking_and_are_then_a_cheat_like_any_other() {
    let mut user = playing();
    let ask = |user: &mut User| {
        user.keys("Shift+F9");
        user.choose("I just lost a life");
        user.finish_background_work();
    };
    ask(&mut user);
    assert_eq!(user.notice(), "The lives cannot be told yet. Lose another, and ask again");
    user.tap(&[HostKey::Escape]);
    lose_a_life(&mut user);
    ask(&mut user);
    assert!(user.notice().starts_with("Turned on: Infinite lives"), "{}", user.notice());
    user.choose("Save as a .pok file");
    let written = std::fs::read(user.path("Bomb Run (1984)(Us).pok")).unwrap();
    assert_eq!(pok::read(&written).unwrap().value[0].pokes[0].value, Some(0));
    lose_a_life(&mut user);
    assert!(user.session.screen_text().contains("Lives 2"));

    for is_file_kept in [true, false] {
        if !is_file_kept {
            std::fs::remove_file(user.path("Bomb Run (1984)(Us).pok")).unwrap();
        }
        user = user.restarted();
        user.open("Bomb Run (1984)(Us).tap");
        user.run("wait-for Lives 3");
        user.keys("Shift+F9");
        assert_eq!(user.labels().iter().filter(|it| it.starts_with("Infinite")).count(), 1);
    }
    for lives in ["Lives 3", "Lives 2"] {
        user.choose("Infinite lives");
        user.keys("Shift+F9");
        lose_a_life(&mut user);
        assert!(user.session.screen_text().contains(lives));
        user.keys("Shift+F9");
    }
}

#[test]
fn a_pok_file_is_found_by_its_title_in_the_library_or_the_data_folder() {
    for is_in_library in [true, false] {
        let mut user = playing();
        let top = if is_in_library { user.path("shelf") } else { user.store().folder().to_owned() };
        std::fs::create_dir_all(top.join("pokes/b")).unwrap();
        std::fs::write(top.join("pokes/b/BOMBRUN.POK"), "NImmortal\nZ 8 40000 7 0\nY\n").unwrap();
        std::fs::write(top.join("pokes/Bomb Run 2.pok"), "NOther\nZ 8 40000 7 0\nY\n").unwrap();
        if is_in_library {
            user.open("shelf");
        }
        user.keys("Shift+F9");
        assert_eq!(user.labels()[..2], ["Immortal", "I just lost a life"]);
    }
}
