//! The search, on small games whose keys are known because we wrote them.

use super::*;
use crate::basic::listing;
use crate::emulator::Options;
use crate::testing::Spectrum;
use crate::testing::games::Act::*;
use crate::testing::games::{Act, Kind, SLOW_BASIC, game};
use crate::trials::task::Task;

/// Keys that no custom would suggest, so that only the picture can tell what they do.
const ODD_KEYS: [(Act, Option<&str>); 5] =
    [(Left, Some("j")), (Right, Some("l")), (Up, Some("e")), (Down, Some("d")), (Fire, Some("v"))];
const FOUND_ODD_KEYS: &str = "up e, down d, left j, right l, fire v";

fn running(listing: &str) -> Spectrum {
    let mut spectrum =
        Spectrum::loading(listing::read(listing).unwrap().0.as_tape(), Options::default());
    spectrum.run("wait-for-end; wait 6s");
    spectrum
}

fn controls_of(listing: &str) -> String {
    Vec::from_iter(running(listing).run("find-controls").lines()).join(", ")
}

fn active_keys(lines: &str) -> ActiveKeys {
    let spectrum = running(&format!("#autostart 1\n{lines}"));
    Task::new(search(spectrum.emulator().fork())).finish().active
}

#[test]
fn a_sprite_is_followed_on_an_empty_screen_and_as_a_hole_in_the_scenery() {
    assert_eq!(controls_of(&game(Kind::Plain, &ODD_KEYS)), FOUND_ODD_KEYS);
    assert_eq!(controls_of(&game(Kind::Masked, &ODD_KEYS)), FOUND_ODD_KEYS);
}

#[test]
fn scenery_scrolls_the_opposite_way_to_the_player() {
    assert_eq!(
        controls_of(&game(Kind::Scrolling, &ODD_KEYS[..4])),
        "up e, down d, left j, right l"
    );
}

#[test]
fn a_player_may_turn_round_before_it_moves() {
    assert_eq!(controls_of(&game(Kind::Turning, &ODD_KEYS)), FOUND_ODD_KEYS);
}

#[test]
fn what_is_seen_is_believed_unless_it_is_the_reverse_of_a_custom() {
    let controls =
        |left, right| controls_of(&game(Kind::Plain, &[(Left, Some(left)), (Right, Some(right))]));
    assert_eq!(controls("h", "f"), "left h, right f");
    assert_eq!(controls("p", "o"), "");
}

#[test]
fn opposites_in_memory_are_left_and_right_where_the_picture_shows_no_movement() {
    let controls = |left, right| {
        controls_of(&game(Kind::Cockpit, &[(Left, Some(left)), (Right, Some(right))]))
    };
    assert_eq!(controls("g", "j"), "left g, right j");
    // Keys in two rows could be any kind of opposites, such as faster and slower.
    assert_eq!(controls("t", "j"), "");
}

#[test]
fn a_bat_has_only_up_and_down() {
    let acts = [(Up, Some("q")), (Down, Some("a"))];
    assert_eq!(controls_of(&game(Kind::Plain, &acts)), "up q, down a");
}

#[test]
fn a_game_in_which_every_row_has_a_meaning_is_no_menu() {
    let rows = [
        (Left, Some("zcbm")),
        (Right, Some("xvn")),
        (Up, Some("qwertyuiop")),
        (Down, Some("asdfghjkl")),
        (Fire, Some("1234567890")),
    ];
    let found = controls_of(&game(Kind::Plain, &rows));
    assert_eq!(found, "up q, down a, left z, right x, fire 0");
}

#[test]
fn no_key_acts_in_a_program_that_only_beeps_and_ends() {
    let mut spectrum = Spectrum::new();
    spectrum.run("type 10 FOR n=3 TO 1 STEP -1: PRINT n: BEEP .2,n: NEXT n; type RUN");
    for _ in 0..8 {
        assert_eq!(spectrum.run("find-keys; wait 3"), "none\n");
    }
}

#[test]
fn the_guesses_are_explained_with_the_likeliest_first() {
    let guesses = running(&game(Kind::Plain, &ODD_KEYS)).run("find-controls why");
    let first = guesses.lines().next().unwrap();
    assert!(first.starts_with("Sideways: ") && first.contains(": left=j right=l: "), "{first}");
    assert!(first.contains(" Drift=1.00"), "{first}");
}

#[test]
fn the_handiest_key_of_a_row_is_taken() {
    let rows = [(Left, Some("qetuo")), (Right, Some("wryip")), (Fire, Some("zxcvbnm"))];
    assert_eq!(controls_of(&game(Kind::Plain, &rows)), "left o, right p, fire m");
}

#[test]
fn a_direction_that_leads_to_death_is_no_pause() {
    let acts = [(Left, Some("o")), (Right, Some("p")), (Up, Some("q")), (Down, Some("a"))];
    assert_eq!(controls_of(&game(Kind::Cliff, &acts)), "up q, down a, left o, right p");
}

#[test]
fn two_keys_for_each_direction_are_not_rivals() {
    let acts = [(Left, Some("i5")), (Right, Some("p8")), (Up, Some("q7")), (Down, Some("z6"))];
    assert_eq!(controls_of(&game(Kind::Noisy, &acts)), "up q, down z, left i, right p");
}

#[test]
fn two_whole_rows_may_fire() {
    let fire = "qwertyuiop\x01zxcvbnm\x02 ";
    let acts = [(Left, Some("j")), (Right, Some("k")), (Pause, Some("1")), (Fire, Some(fire))];
    assert_eq!(controls_of(&game(Kind::Plain, &acts)), "left j, right k, fire space");
}

#[test]
fn the_leftmost_of_alternate_keys_is_left_where_the_picture_cannot_tell() {
    let acts = [(Left, Some("xvbm")), (Right, Some("cn")), (Fire, Some("qwertyuiop"))];
    assert!(controls_of(&game(Kind::Cockpit, &acts)).starts_with("left x, right c"));
}

#[test]
fn a_slow_basic_game_is_given_time() {
    assert_eq!(controls_of(SLOW_BASIC), "left z, right x, fire m");
}

#[test]
fn the_kempston_is_preferred_to_keys() {
    let both = [&ODD_KEYS[..], &[(Left, None), (Right, None), (Fire, None)]].concat();
    assert_eq!(
        controls_of(&game(Kind::Plain, &both)),
        "up up, down down, left left, right right, fire fire"
    );
}

#[test]
fn keys_that_pause_and_restart_are_never_given_however_customary() {
    let acts = [(Left, Some("o")), (Right, Some("p")), (Pause, Some(" q")), (Restart, Some("ma"))];
    assert_eq!(controls_of(&game(Kind::Plain, &acts)), "left o, right p");
}

#[test]
fn a_menu_has_keys_but_no_controls() {
    let mut spectrum = running(
        "#autostart 1\n1 LET k$=INKEY$\n2 IF k$=\"1\" OR k$=\"2\" THEN PRINT AT 5+VAL k$,3;\"chosen\"\n\
         3 IF k$=\"s\" THEN STOP\n4 GO TO 1",
    );
    assert_eq!(spectrum.run("find-keys; find-controls"), "s 1 2\n");
}

#[test]
fn a_menu_that_any_key_disturbs_offers_only_its_choices() {
    let menu = "1 IF INKEY$=\"\" THEN GO TO 1\n2 LET k$=INKEY$: PRINT \"The tune has stopped\"\n\
                3 IF k$=\"0\" THEN PRINT \"Playing\"\n4 GO TO 4";
    let zero = Input::Key(crate::hardware::machine::Key::with_letter_or_digit(b'0').unwrap());
    assert_eq!(active_keys(menu), ActiveKeys::These(vec![zero]));
}

#[test]
fn a_menu_that_any_other_key_leaves_offers_its_choices_and_enter() {
    // LD A,(23560); OR A; JR Z, to the start; CP '1'; JR Z, to the choice; CP '2'; RET NZ; the choice: 30 NOPs; RET
    let wait_for_key = [58, 8, 92, 183, 40, 250, 254, 49, 40, 3, 254, 50, 192];
    let code = [&wait_for_key[..], &[0; 30], &[201]].concat();
    let data = Vec::from_iter(code.iter().map(u8::to_string)).join(",");
    let menu = format!(
        "1 FOR a=40000 TO 40043: READ b: POKE a,b: NEXT a: DATA {data}\n\
         2 PRINT \"1 Play  2 Help\": POKE 23560,0: RANDOMIZE USR 40000: CLS\n3 GO TO 3"
    );
    let mut spectrum = running(&format!("#autostart 1\n{menu}"));
    assert_eq!(spectrum.run("find-keys"), "1 2 enter\n");
}

#[test]
fn a_menu_of_rows_offers_a_key_from_each() {
    let menu = "#autostart 1\n1 FOR n=1 TO 4: READ p\n2 IF IN p<>191 THEN PRINT AT n,0;n: GO TO 4\n\
                3 NEXT n: RESTORE: GO TO 1\n4 GO TO 4: DATA 59390,56318,48638,32510";
    assert_eq!(running(menu).run("find-keys"), "2 w s z\n");
}

#[test]
fn any_key_text_and_no_key_are_told_apart() {
    assert_eq!(active_keys("1 PAUSE 0: PRINT \"Go\"\n2 GO TO 2"), ActiveKeys::Any);
    let defining = "1 PAUSE 0: PRINT \"Key: \";INKEY$: GO TO 1";
    assert_eq!(active_keys(defining), ActiveKeys::Any);
    assert_eq!(active_keys("1 PAUSE 0: PRINT INKEY$;: GO TO 1"), ActiveKeys::Text);
    assert_eq!(active_keys("1 GO TO 1"), ActiveKeys::None);
}

#[test]
fn a_search_changes_nothing() {
    let mut searched = running(&game(Kind::Masked, &ODD_KEYS));
    let mut left_alone = searched.fork();
    searched.run("find-keys; find-controls");
    assert_eq!(
        searched.run("press j 20; regs; peek 40000"),
        left_alone.run("press j 20; regs; peek 40000")
    );
}
