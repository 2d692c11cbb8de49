//! The small things that make an evening's play smooth: messages, hints, pauses and loading.

use super::*;
use crate::formats::{self, Format, Media, Screen};
use crate::hardware::machine::PALETTE;
use crate::hardware::tape::Tape;
use crate::ui::{Filter, Mark};

const SECOND: Duration = Duration::from_secs(1);
const AWAY: HostEvent = HostEvent::Present(false);

impl User {
    /// The colour at the top left of the paper, as the host would draw it.
    fn shown_colour(&self) -> u32 {
        self.app.draw(&self.session, |frames, _| frames.newest.line(24)[32])
    }

    fn shown_text(&self) -> String {
        let rows = self.app.draw(&self.session, |frames, scene| {
            let alphabet = crate::firmware::screen_text::Alphabet::of(
                self.session.emulator().machine().memory(),
            );
            let mut view = crate::ui::cells::CellView::new(crate::ui::cells::Style::Text, "exits");
            view.draw(Duration::ZERO, (48, 24), (frames, &alphabet), &scene).0
        });
        crate::ui::Area::of_size((32, 24))
            .places()
            .map(|(x, y)| rows.get(x, y).unwrap().character())
            .collect()
    }
}

#[test]
fn messages_take_turns_and_a_failure_comes_first() {
    let mut user = User::new();
    user.app.announce("First");
    user.app.complain(anyhow::anyhow!("Failed"));
    user.app.announce("Second");
    let mut shown = Vec::from_iter((0..800).map(|_| (user.notice(), user.turn()).0));
    shown.dedup();
    assert_eq!(shown, ["Failed", "Second", "First", ""]);
}

#[test]
fn only_a_failure_is_red() {
    let mut user = User::new();
    user.put("cut.tap", [TETRIS, &TETRIS[..30]].concat());
    user.put("empty.tap", "");
    for (name, is_error) in [("cut.tap", false), ("empty.tap", true)] {
        user.perform(Action::Open(user.path(name)));
        let message = user.scene().message.unwrap();
        assert!(message.text.starts_with(name) && message.is_error == is_error, "{message:?}");
    }
}

#[test]
fn a_program_is_offered_until_the_offer_is_declined_and_never_over_a_game() {
    let mut user = User::new();
    user.run("type 10 PRINT 1");
    let is_offered = |user: &User| user.notice().contains("unsaved program");
    let mut user = user.restarted().restarted();
    assert!(is_offered(&user));
    user.perform(Action::Open("tetris.tap".into()));
    user.run("wait 10s");
    user.tap(&[HostKey::Enter]);
    assert!(!is_offered(&user));
    let mut user = user.restarted();
    assert!(is_offered(&user));
    user.tap(&[HostKey::Enter]);
    let mut user = user.restarted();
    assert!(!is_offered(&user));
    user.keys("Shift+Home");
    assert_eq!(user.labels(), ["10 PRINT 1"]);
}

#[test]
fn the_hint_follows_the_first_start_the_trials_and_a_listing() {
    let mut user = User::new();
    assert!(user.hint().starts_with("*F3* library  *Ctrl+F11* Tetris"), "{}", user.hint());
    user.run("type 10 PRINT 1");
    assert!(user.hint().contains("*Home* edits"), "{}", user.hint());
    user.perform(Action::Open("tetris-modern.tap".into()));
    assert!(
        user.hint().starts_with("Trying a 128K") && !user.hint().contains("LOAD"),
        "{}",
        user.hint()
    );
    user.keys("Ctrl+F11");
    user.run("wait-for 0 OK; type RUN 30; wait-for Score");
}

#[test]
fn a_load_shows_its_picture_at_once_even_when_paused_and_waits_a_second() {
    let mut user = User::new();
    user.run("type PAPER 2: CLS; wait 10");
    user.keys("Shift+F2");
    user.run("type PAPER 4: CLS; wait 10");
    user.keys("Pause");
    user.keys("Shift+F3");
    assert_eq!(user.shown_colour(), PALETTE[2]);
    user.keys("Pause");
    assert_eq!(user.scene().marks, [Mark::Ready]);
    assert_eq!(user.frames_in(&[], SECOND * 9 / 10), 0);
    assert!(user.frames_in(&[], SECOND) > 40 && user.scene().marks.is_empty());
}

#[test]
fn a_game_pauses_while_the_user_is_away_unless_something_else_is_going_on() {
    let mut user = User::new();
    assert_eq!(user.frames_in(&[AWAY], SECOND), 0);
    assert_eq!(user.scene().marks, [Mark::Paused]);
    assert!(user.frames_in(&[HostEvent::Present(true)], SECOND) > 40);

    let goes_on: [fn(&mut User); 5] = [
        |user| _ = user.perform(Action::Change(Setting::PauseWhenAway)),
        |user| _ = user.keys("Shift+F6"),
        |user| _ = user.keys("Shift+F10"),
        |user| user.session.put_in_charge(InCharge::Step),
        |user| {
            user.put("tune.ay", formats::tests::music());
            user.open("tune.ay");
        },
    ];
    for (index, start) in goes_on.into_iter().enumerate() {
        let mut user = User::new();
        start(&mut user);
        assert!(user.frames_in(&[AWAY], SECOND) > 40, "{index}");
    }
    let mut watcher =
        User::set_up(TempDir::new().unwrap(), |setup| setup.is_used_from_outside = true);
    assert!(watcher.frames_in(&[AWAY], SECOND) > 40);
}

#[test]
fn alt_and_enter_is_full_screen() {
    let keys = [HostKey::LeftAlt, HostKey::Enter].map(HostEvent::Down);
    assert_eq!(User::new().send(&keys), Some(Request::FullScreen));
}

/// A user who has chosen this way of loading, and opened a tape whose red picture is cleared at once.
fn loading(steps: isize) -> User {
    let mut user = User::new();
    let loader =
        crate::basic::listing::read("#autostart 1\n1 LOAD \"\" SCREEN$: CLS: PAUSE 0").unwrap().0;
    let screen = Screen::at_start_of(&[[0x0F; 6144].as_slice(), &[0x14; 768]].concat());
    let blocks =
        [loader.as_tape(), screen.as_tape()].iter().flat_map(Tape::blocks).cloned().collect();
    let mut file = std::io::Cursor::new(Vec::new());
    formats::write(&Media::Tape(Tape::new(blocks)), Format::Tap, &mut file).unwrap();
    user.put("game.tap", file.into_inner());
    user.perform(Action::Step(Setting::Loading, steps));
    user.perform(Action::Open(user.path("game.tap")));
    user.frames_in(&[], SECOND);
    user
}

#[test]
fn a_tape_loads_at_once_or_holds_its_picture_or_takes_its_real_time() {
    let is_done = |user: &User| user.session.emulator().machine().deck().is_spent();
    let instant = loading(0);
    assert!(is_done(&instant) && instant.shown_colour() == PALETTE[7]);

    let skips: [(&[HostEvent], u32); 2] = [(&[], 3), (&[HostEvent::Down(HostKey::LeftShift)], 1)];
    for (events, seconds) in skips {
        let mut holding = loading(1);
        assert!(is_done(&holding) && holding.shown_colour() == PALETTE[2]);
        holding.frames_in(events, seconds * SECOND);
        assert_eq!(holding.shown_colour(), PALETTE[7]);
    }

    let mut real = loading(2);
    assert!((45..55).contains(&real.frames_in(&[], SECOND)));
    assert!(real.hint().starts_with("Loading the tape") && !is_done(&real));
}

#[test]
fn the_old_switches_for_television_and_scanlines_become_one_setting() {
    for (old, filter) in [
        ("television = true\nscanlines = true\n", Filter::Television),
        ("television = false\nScanlines = true\n", Filter::Scanlines),
        ("scanlines = false\n", Filter::None),
    ] {
        let user = User::new();
        user.put(".config/settings.toml", format!("{old}blend = true\n"));
        let mut user = user.restarted();
        assert_eq!((user.scene().filter, user.stored_settings().1), (filter, vec![]));
        (0..3).for_each(|_| _ = user.perform(Action::Change(Setting::Filter)));
        let (stored, _) = user.stored_settings();
        assert!(stored.filter == filter && stored.blend);
        assert!(
            !std::fs::read_to_string(user.path(".config/settings.toml"))
                .unwrap()
                .contains("lines =")
        );
    }
}

#[test]
fn music_shows_its_time_skips_with_the_arrows_and_goes_on_to_the_next_track() {
    let mut user = User::new();
    user.put("tune.ay", formats::tests::music());
    user.perform(Action::Open(user.path("tune.ay")));
    user.tap(&[HostKey::Left]);
    user.frames_in(&[], SECOND * 3 / 2);
    let text = user.shown_text();
    assert!(text.contains("Track 1 of 2") && text.contains("0:01 of 0:02"), "{text}");
    user.frames_in(&[], SECOND);
    assert!(user.shown_text().contains("Track 2 of 2") && user.shown_text().contains("0:00 of"));
    user.tap(&[HostKey::Right]);
    assert!(user.shown_text().contains("Track 1 of 2"));
    user.keys("F5");
    user.run("wait 3s");
    assert!(!user.shown_text().contains("Beeper"));
}

#[test]
fn what_few_need_is_under_advanced() {
    let mut user = User::new();
    user.keys("F9");
    assert!(!user.labels().concat().contains("Issue 2"));
    user.choose("Advanced");
    let advanced = [
        "48K Spectrum, Issue 2",
        "48K Spectrum, late timings",
        "128K Spectrum, USR 0 mode",
        "Send NMI (no reset)",
    ];
    assert_eq!(user.labels(), advanced);
}
