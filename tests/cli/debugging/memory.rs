//! Seeing and searching memory.

use crate::support::{Folder, rows, sized_png_pixels, spectris, tool};

#[test]
fn a_search_narrows_to_the_bytes_that_changed_as_asked_in_any_bank() {
    let steps = "poke 40000 3 3 3; poke 4:0xC123 3; search start; search == 3; poke 40000 2 4 3; poke 4:0xC123 1; \
        search changed; search; poke 40000 1 5; poke 4:0xC123 0; search less; search same; search";
    let printed = spectris(&["-m", "128"], steps);
    assert_eq!(
        rows(&printed),
        ["0x9C40  2", "0x9C41  4", "4:0xC123  1", "0x9C40  1", "4:0xC123  0"]
    );
    assert!(Folder::new().headless(&[], "search more").message(2).contains("search start"));
}

#[test]
fn find_leaves_out_the_rom_unless_it_is_asked() {
    assert_eq!(spectris(&[], "find \"Sinclair\""), "");
    assert!(spectris(&[], "find rom \"Sinclair\"").starts_with("0x1540"));
}

#[test]
fn graphics_are_drawn_row_by_row_with_the_top_bit_on_the_left() {
    let folder = Folder::new();
    folder.headless(&[], "poke 40000 128 1 0 255; save-graphics 40000 2 2 a b.png").quiet();
    let pixels = sized_png_pixels(&folder.get("a b.png"), 16, 2);
    let drawn = String::from_iter(pixels.iter().map(|it| if it[0] == 0 { '#' } else { '.' }));
    assert_eq!(drawn, "#..............#........########");
}

#[test]
fn a_failed_expect_screen_saves_what_was_expected_what_was_found_and_the_difference() {
    let folder = Folder::new();
    for name in ["a.scr", "a.png"] {
        let outcome =
            folder.headless(&[], &format!("save {name}; poke 16384 128; expect-screen {name}"));
        assert!(outcome.stderr.contains("see a.diff.png"), "{}", outcome.stderr);
        let pixels = sized_png_pixels(&folder.get("a.diff.png"), 960, 240);
        let corner = [0, 320, 640, 641].map(|left| pixels[24 * 960 + left + 32]);
        assert_eq!(corner, [[0xD7; 3], [0; 3], [255, 0, 0], [255, 255, 0]]);
    }
}

#[test]
#[ignore = "needs SkoolKit; see docs/testing.md"]
fn skoolkit_tells_code_from_data_by_the_execution_map() {
    let folder = Folder::new();
    // JP 40010; seven bytes that would pass for code; INC A; RET
    let code = "poke 40000 195 74 156 62 1 6 2 14 3 201 60 201";
    let steps = format!("{code}; profile start; call 40000; profile map a.map; save a.z80");
    assert_eq!(folder.headless(&[], &steps).status, Some(0));
    let control = tool(&folder, "sna2ctl.py -m a.map -s 40000 -e 40012 a.z80");
    let code = Vec::from_iter(control.lines().filter(|line| line.starts_with("c ")));
    assert_eq!(code, ["c 40000", "c 40010"], "{control}");
}
