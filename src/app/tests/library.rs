//! The library, as a collector would use it.

use std::io::{Cursor, Write};

use super::*;
use crate::formats::{self, Format, Media, png};
use crate::hardware::machine::Picture;
use crate::hardware::tape::{Block, Note, Tape};
use crate::ui::Form;

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn tzx_with_archive_block(title: &str) -> Vec<u8> {
    let entries =
        [(0, title), (1, "Hewson"), (3, "1987")].map(|(kind, text)| (kind, text.to_owned()));
    let mut blocks = vec![Block::Note(Note::Archive(entries.into()))];
    blocks.extend_from_slice(crate::testing::tetris_tape().blocks());
    let mut file = Cursor::new(Vec::new());
    formats::write(&Media::Tape(Tape::new(blocks)), Format::Tzx, &mut file).unwrap();
    file.into_inner()
}

impl User {
    /// A user whose library is open on a folder of these files.
    fn with_library(files: &[(&str, &[u8])]) -> Self {
        let mut user = Self::new();
        files.iter().for_each(|(name, bytes)| user.put(&format!("games/{name}"), bytes));
        user.perform(Action::Open(user.path("games")));
        user.finish_background_work();
        user
    }

    /// The label and the note of each entry under a heading.
    fn section(&self, heading: &str) -> Vec<String> {
        let panel = self.panel();
        let entries = panel.visible().filter(|entry| entry.section == heading);
        entries.map(|entry| format!("{} {}", entry.label, entry.note).trim().to_owned()).collect()
    }

    fn found_by(&mut self, search: &str) -> Vec<String> {
        self.enter(&("<".repeat(30) + search));
        self.labels()
    }

    fn document(&self) -> String {
        let Form::Text(document) = self.panel().form else { panic!("{}", self.notice()) };
        document.text()
    }
}

fn collector() -> User {
    User::with_library(&[
        ("b/deep/BombJack.tzx", TETRIS),
        ("tosec/Bomb Jack (1986)(Elite)(Side B).tap", TETRIS),
        ("tosec/Bomb Jack (1986)(Elite)(Side A).tap", TETRIS),
        (
            "tosec/Hobbit, The (1982)(Melbourne House).zip",
            &zip_of(&[("HOB.TAP", TETRIS), ("README.TXT", b"Go east")]),
        ),
        ("tosec/Invaders (1982)(Artic).tap", TETRIS),
        ("tosec/Invaders (1983)(Dk'tronics).tap", TETRIS),
        ("EXO.TZX", &tzx_with_archive_block("Exolon")),
        (
            "pack.zip",
            &zip_of(&[
                ("a/Manic Miner.tap", TETRIS),
                ("La Abadía.tap", TETRIS),
                ("notes.txt", b"Mine"),
            ]),
        ),
        ("holiday.zip", &zip_of(&[("beach.jpg", b"")])),
        ("cheats.pok", b"NImmortal\nZ 8 40000 7 0\nY\n"),
        (".hidden/Secret.tap", TETRIS),
    ])
}

#[test]
fn each_game_is_one_entry_with_its_title_year_and_publisher() {
    let games = [
        "Bomb Jack 1986, Elite",
        "Exolon 1987, Hewson",
        "The Hobbit 1982, Melbourne House",
        "Invaders 1982, Artic",
        "Invaders 1983, Dk'tronics",
        "La Abadía",
        "Manic Miner",
    ];
    assert_eq!(collector().section("All games"), games);
}

#[test]
fn a_search_goes_through_subfolders_and_zips_by_loose_words() {
    let mut user = collector();
    for search in ["bomb", "bomb jack", "JACK BOMB", "bombjack", "elite 86", " bomb "] {
        assert_eq!(user.found_by(search), ["Bomb Jack"], "{search}");
    }
    assert_eq!(user.found_by("abadia"), ["La Abadía"]);
    assert_eq!(user.found_by("hewson"), ["Exolon"]);
    assert_eq!(user.found_by("mnic mnr"), ["Manic Miner"]);
    user.enter("\n");
    assert_eq!(user.app.title(), "Manic Miner.tap - spectris");
    user.run("type RUN 30; wait-for Score");
}

#[test]
fn enter_waits_for_a_scan_that_has_not_come_to_the_game() {
    let mut user = collector().restarted();
    user.perform(Action::Show(Menu::Library));
    user.enter("exolon\n");
    assert!(user.app.has_menu() && user.notice().is_empty());
    user.finish_background_work();
    assert_eq!(user.app.title(), "EXO.TZX - spectris");
    user.keys("F3");
    user.enter("zzzz\n");
    assert_eq!(user.notice(), "No game or file is called zzzz");
}

#[test]
fn the_folder_the_favourites_and_what_was_played_are_there_next_time() {
    let mut user = collector();
    user.enter("hobbit");
    user.tap(&[HostKey::Tab]);
    user.choose("Favourite");
    assert_eq!(user.panel().visible().last().unwrap().note, "yes");
    user.open("games/tosec/Bomb Jack (1986)(Elite)(Side B).tap");
    let mut user = user.restarted();
    assert!(user.hint().contains("*F3* library") && user.hint().ends_with("resumes Bomb Jack"));
    user.keys("F3");
    assert_eq!(user.labels()[..3], ["Bomb Jack", "The Hobbit", "Bomb Jack"]);
    assert_eq!(user.section("Favourites"), ["The Hobbit 1982, Melbourne House"]);
    assert_eq!(user.found_by("bomb"), ["Bomb Jack"]);
    user.enter("\n");
    assert!(user.app.title().contains("Side B"));
}

#[test]
fn two_instances_keep_each_others_favourites() {
    let mut one = collector();
    let mut other = User::in_folder(Rc::clone(&one.folder));
    one.perform(Action::ToggleFavourite(one.path("games/EXO.TZX")));
    other.perform(Action::ToggleFavourite("tetris.tap".into()));
    other.keys("F3");
    assert_eq!(other.section("Favourites"), ["Exolon 1987, Hewson", "Tetris"]);
    other.perform(Action::ToggleFavourite(one.path("games/EXO.TZX")));
    assert_eq!(other.section("Favourites"), ["Tetris"]);
}

#[test]
fn a_games_page_has_its_instructions_inlay_saves_cheats_and_files() {
    let inlay = png::write(&Picture::blank()).unwrap();
    let mut user = User::with_library(&[
        ("tapes/Exolon - Side 1.tap", TETRIS),
        ("tapes/Exolon - Side 2.tap", &TETRIS.repeat(2)),
        ("tapes/Exolon - Side 1.pok", b"NImmortal\nZ 8 40000 7 0\nY\n"),
        ("tapes/Other.tap", &TETRIS.repeat(3)),
        ("tapes/readme.txt", b"About this folder"),
        ("manuals/exolon.html", b"<p>Q &amp; A\x1b[2J"),
        ("scans/EXOLON_inlay.PNG", &inlay),
    ]);
    user.enter("\n");
    user.run("wait-for 0 OK");
    user.keys("Shift+F2");
    user.keys("Ctrl+F10");
    assert_eq!(user.document(), "Q & A\\u{1b}[2J");
    user.keys("Ctrl+F10");
    user.open("games/tapes/Other.tap");
    user.keys("Ctrl+F10");
    assert!(user.notice().starts_with("This game has no instructions"));

    user.keys("F3");
    user.enter("exo");
    user.tap(&[HostKey::Tab]);
    let files = ["Exolon - Side 1.tap", "Exolon - Side 2.tap"];
    let rows =
        ["Play from the start", "Instructions", "Inlay", "Saves...", "Cheats...", "Favourite"];
    assert_eq!(user.labels(), [&rows[..], &files].concat());
    user.finish_background_work();
    assert_eq!(user.panel().pictures_beside()[1].unwrap().image().size(), (320, 240));
    user.choose("Cheats");
    assert_eq!(user.labels(), ["Immortal"]);
    user.tap(&[HostKey::Escape]);
    user.choose("Saves");
    user.choose("Quick");
    assert_eq!(user.app.title(), "Exolon - Side 1.tap - spectris");
}

#[test]
fn any_text_in_a_games_own_zip_is_its_instructions() {
    let mut user = collector();
    user.enter("hobbit\n");
    user.keys("Ctrl+F10");
    assert_eq!(user.document(), "Go east");
    user.keys("F3");
    user.enter("manic\n");
    user.keys("Ctrl+F10");
    assert!(user.notice().starts_with("This game has no instructions"));
}

#[test]
fn the_modern_tetris_comes_back_with_its_best_score() {
    let best = |user: &User| {
        let text = user.session.screen_text();
        let row = text.lines().position(|row| row.contains("BEST")).expect(&text);
        text.lines().nth(row + 1).unwrap().split_whitespace().collect::<String>()
    };
    let mut user = User::new();
    user.keys("F3");
    user.enter("modern\n");
    user.run("wait-for ONE PLAYER; wait 10");
    user.tap(&[HostKey::Main(b'1')]);
    user.run("wait 4s");
    let at_first = best(&user);
    user.run("press space; wait 1s; press space; wait 1s");
    let scored = best(&user);
    assert_ne!(scored, at_first);
    let mut user = user.restarted();
    user.keys("F3");
    user.enter("\n");
    assert_eq!(best(&user), scored);
    user.keys("Ctrl+F9");
    user.run("wait-for ONE PLAYER");
}

#[cfg(unix)]
#[test]
fn loops_pipes_and_damaged_files_do_no_harm_and_nothing_is_written_there() {
    let mut user = User::new();
    let files: [(&str, &[u8]); 5] = [
        ("Good.bas", b"1 PRINT 1: PAUSE 0"),
        ("Cut.tzx", b"ZXTape!\x1A\x01\x14\x32\xFF"),
        ("Cut.jpg", b"\xFF\xD8\xFF\xC0"),
        ("Broken.zip", b"PK\x03\x04"),
        ("folder.tap/Inside.tap", TETRIS),
    ];
    files.iter().for_each(|(name, bytes)| user.put(&format!("games/{name}"), bytes));
    std::os::unix::fs::symlink(user.path("games"), user.path("games/again")).unwrap();
    std::os::unix::fs::symlink("nowhere", user.path("games/gone.tap")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(user.path("games/pipe.tzx"))
            .status()
            .unwrap()
            .success()
    );
    let count = |folder: PathBuf| std::fs::read_dir(folder).unwrap().count();
    let before = count(user.path("games"));
    user.perform(Action::Open(user.path("games")));
    (0..2).for_each(|_| user.finish_background_work());
    assert_eq!(user.section("All games"), ["Cut", "Good", "Inside"]);
    user.tap(&[HostKey::Tab]);
    user.finish_background_work();
    assert_eq!(user.panel().pictures_beside(), [None, None]);
    assert_eq!(count(user.path("games")), before);
    assert!(count(user.path(".cache/screens")) >= 2);
}

#[test]
fn a_terminal_gets_the_library_as_a_list() {
    let mut user =
        User::set_up(Rc::clone(&collector().folder), |setup| setup.abilities.has_grid = false);
    user.keys("F3");
    user.tap(&[HostKey::Down]);
    assert_eq!((user.panel().form, user.selection()), (Form::List, "Exolon".to_owned()));
}
