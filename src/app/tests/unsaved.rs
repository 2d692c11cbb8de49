//! No typed program is lost, however the end comes.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;

const SAVE: &str = "wait-for Start tape; press enter; wait-for 0 OK; wait 5";

impl User {
    /// The listings in the folder of unsaved programs.
    fn copies(&self) -> BTreeSet<String> {
        let entries = std::fs::read_dir(self.path(".data/unsaved")).into_iter().flatten();
        entries.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
    }

    /// Lets two seconds pass with the machine standing still, and checks the copies.
    #[track_caller]
    fn expect_copies(&mut self, listings: &[&str]) {
        (0..100).for_each(|_| self.turn());
        assert_eq!(self.copies(), listings.iter().map(|&text| text.to_owned()).collect());
    }
}

#[test]
fn a_program_outlives_whatever_replaces_it_and_the_next_has_its_own_copy() {
    let ends: [fn(&mut User); 6] = [
        |user| _ = user.keys("F5"),
        |user| user.run("type NEW"),
        |user| user.run("type RANDOMIZE USR 0"),
        |user| user.run("type 10"),
        |user| _ = user.keys("Shift+F3"),
        |user| user.run("open tetris.tap; wait-for 0 OK; type NEW"),
    ];
    for end in ends {
        let mut user = User::new();
        user.keys("Shift+F2");
        user.run("type 10 PRINT \"my work\"");
        end(&mut user);
        user.run("wait 3s; type 10 PRINT 2");
        user.expect_copies(&["10 PRINT \"my work\"\n", "10 PRINT 2\n"]);
    }
}

#[test]
fn a_line_is_kept_though_the_machine_stops_before_the_rom_has_read_it() {
    for model in [Model::SPECTRUM_48K, Model::SPECTRUM_128K] {
        for keys in ["Pause", "F1", "F5", "F12"] {
            let mut user = User::new();
            user.perform(Action::Machine(MachineChoice::fixed(model)));
            user.run("wait 3s");
            user.app.paste("10 print 1\n", &mut user.session);
            user.keys(keys);
            user.expect_copies(&["10 PRINT 1\n"]);
        }
    }
}

#[test]
fn only_a_successful_save_of_that_very_program_removes_its_copy() {
    let mut user = User::set_up(TempDir::new().unwrap(), |setup| setup.folder.push("out"));
    std::fs::create_dir(user.path("out")).unwrap();
    user.run(&format!(
        "type 10 CLS; reset; type 10 DEF FN a(x)=x; type SAVE \"a\" SCREEN$; {SAVE}"
    ));
    let both = ["10 CLS\n", "10 DEF FN a(x)=x\n"];
    user.expect_copies(&both);
    std::fs::remove_dir_all(user.path("out")).unwrap();
    user.run(&format!("type PRINT FN a(7): SAVE \"a\"; {SAVE}"));
    user.expect_copies(&both);
    std::fs::create_dir(user.path("out")).unwrap();
    user.run(&format!("type CLS: SAVE \"a\"; {SAVE}"));
    user.expect_copies(&both[..1]);

    user.run("type 20 STOP; wait 1s");
    assert_eq!(user.copies().len(), 2);
    user.keys("F2");
    user.enter("<<<bas\n");
    user.expect_copies(&both[..1]);
    user.run(&format!("type 30 STOP; wait 1s; save {}", user.path("b.bas").display()));
    user.expect_copies(&both[..1]);
}

#[test]
fn corrections_share_a_copy_and_wholesale_changes_leave_the_old_program_too() {
    let mut user = User::new();
    user.run(
        "type 1 CLS; type 2 RUN; type 3 NEW; wait 1s; type 3 STOP; wait 1s; type 4 LIST; type 4",
    );
    user.expect_copies(&["1 CLS\n2 RUN\n3 STOP\n"]);
    user.run("type 5 NEW; type 1; wait 1s; type 2; wait 1s; type 3; wait 1s; type 5; type 1 COPY");
    let first = "1 CLS\n2 RUN\n3 STOP\n5 NEW\n";
    user.expect_copies(&[first, "1 COPY\n"]);
    user.app.paste("1 REM a\n2 STOP\n", &mut user.session);
    user.run("wait 1s; type POKE 23760,98; wait 1s; type POKE 23760,99");
    user.expect_copies(&[first, "1 COPY\n", "1 REM a\n2 STOP\n", "1 REM c\n2 STOP\n"]);
}

#[test]
fn a_rewind_keeps_the_later_version_and_the_one_that_it_brings_back() {
    let mut user = User::new();
    user.run("type 10 PRINT 1; wait 3s; type 10 PRINT 2; wait 1s; rewind 2s");
    user.expect_copies(&["10 PRINT 1\n", "10 PRINT 2\n"]);
}

#[test]
fn an_opened_listing_gets_a_copy_once_edited_and_nothing_is_written_while_nothing_changes() {
    let mut user = User::new();
    user.put("mine.bas", "10 CLS");
    user.open("mine.bas");
    user.expect_copies(&[]);
    user.run("type 20 STOP");
    user.expect_copies(&["10 CLS\n20 STOP\n"]);
    std::fs::remove_file(user.path(".data/unsaved/mine.bas")).unwrap();
    user.run("type RUN; wait 3s; type 20 STOP; type LIST; wait 3s");
    user.expect_copies(&[]);
}

#[test]
fn a_copy_that_cannot_be_written_is_reported_and_tried_again() {
    let mut user = User::new();
    user.put(".data/unsaved", "in the way");
    user.run("type 10 CLS; wait 1s");
    assert!(user.notice().contains("SAVE it"));
    std::fs::remove_file(user.path(".data/unsaved")).unwrap();
    user.expect_copies(&["10 CLS\n"]);
}

#[test]
fn the_next_start_offers_the_program_and_its_edits_go_on_in_the_same_copy() {
    let mut user = User::new();
    user.run("type 10 PRINT 111; wait 1s");
    let mut user = User::in_folder(user.folder);
    assert!(user.notice().contains("Shift+Home recovers"));
    user.keys("Shift+Home");
    user.run("wait 3s; type 20 PRINT 222; type RUN; expect 111");
    user.expect_copies(&["10 PRINT 111\n20 PRINT 222\n"]);
    user.keys("Shift+Home");
    assert_eq!(user.labels(), ["10 PRINT 111"]);
    user.enter("\n");
    user.run(&format!("wait 3s; type SAVE \"a\"; {SAVE}"));
    user.expect_copies(&[]);
    assert!(!User::in_folder(user.folder).notice().contains("recover"));
}

#[derive(Clone, Copy, Debug)]
enum Deed {
    Type,
    Save,
    SaveScreen,
    Open,
    Reset,
    New,
    Rewind(u64),
    Wait(u64),
}

/// The program in the machine, as the `save` step lists it.
fn program_in(user: &User) -> Option<String> {
    let program =
        crate::firmware::program::in_snapshot(&user.session.emulator().machine().snapshot());
    program.map(|program| crate::basic::lister::list(&program))
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    /// Stopping dead is looking at the disk with no call to `finish`, which is done after each deed.
    #[test]
    fn every_program_of_two_seconds_ago_is_in_a_copy_or_was_saved(
        model in prop::sample::select(vec![Model::SPECTRUM_48K, Model::SPECTRUM_128K]),
        deeds in prop::collection::vec(prop_oneof![
            5 => Just(Deed::Type),
            4 => prop::sample::select(vec![Deed::Save, Deed::SaveScreen, Deed::Open, Deed::Reset, Deed::New]),
            2 => (1u64..200).prop_map(Deed::Rewind),
            2 => (1u64..150).prop_map(Deed::Wait),
        ], 5..25),
    ) {
        let mut user = User::new();
        user.put("other.bas", "9000 REM from a file");
        user.perform(Action::Machine(MachineChoice::fixed(model)));
        let mut entered = Vec::new();
        for (number, deed) in (1..).zip(deeds) {
            match deed {
                Deed::Open => user.open("other.bas"),
                Deed::Reset => _ = user.keys("F5"),
                Deed::Rewind(frames) => {
                    user.session.rewind(frames);
                    user.session.apply(Command::LetGo);
                }
                Deed::Wait(frames) => user.run(&format!("wait {frames}")),
                _ => {
                    // A rewind may have gone back to a question, or into a line.
                    user.run("wait 3s");
                    if !user.session.emulator().is_at_128_menu() {
                        user.run("press enter; wait 1s");
                    }
                    match deed {
                        Deed::Save => user.run(&format!("type CLS: SAVE \"p\"; {SAVE}")),
                        Deed::SaveScreen => user.run(&format!("type CLS: SAVE \"s\" SCREEN$; {SAVE}")),
                        Deed::New => user.run("type NEW"),
                        _ => {
                            user.run(&format!("type {number} REM line {number}"));
                            entered.extend(program_in(&user).map(|program| (user.now, program)));
                        }
                    }
                }
            }
            let tapes = std::fs::read_dir(user.path("")).unwrap().map(|entry| entry.unwrap().path());
            let saved = tapes.filter(|path| path.extension().is_some_and(|it| it == "tap")).flat_map(|path| {
                crate::basic::Program::on_tape(&crate::formats::tap::read(&std::fs::read(path).unwrap()).unwrap().value)
            });
            let found: Vec<String> = saved.map(|it| crate::basic::lister::list(&it)).chain(user.copies()).collect();
            for (_, program) in entered.iter().filter(|(time, _)| user.now - *time >= Duration::from_secs(2)) {
                let holds_it = |text: &String| program.lines().all(|line| text.lines().any(|it| it == line));
                prop_assert!(found.iter().any(holds_it), "{program:?} is not in {found:?}");
            }
        }
    }
}
