use proptest::prelude::*;

use super::*;
use crate::emulator::Options;
use crate::hardware::machine::PALETTE;
use crate::testing::{Spectrum, seeded};
use crate::ui::{Action, Framing, Hint, MenuEntry, Message, Panel};

const PLAIN: (usize, usize) = (80, 24);

fn drawn_with(spectrum: &Spectrum, style: Style, size: (usize, usize), scene: Scene) -> Grid {
    let emulator = spectrum.emulator();
    let alphabet = Alphabet::of(emulator.machine().memory());
    let scene = Scene { hint: Hint::new(emulator, None), ..scene };
    CellView::new(style, "exits")
        .draw(Duration::ZERO, size, (emulator.picture().into(), &alphabet), &scene)
        .0
}

fn drawn(spectrum: &Spectrum, size: (usize, usize)) -> Grid {
    drawn_with(spectrum, Style::Text, size, Scene::default())
}

fn text(grid: &Grid) -> String {
    let row = |y| (0..grid.size.0).map(move |x| grid.get(x, y).unwrap().character()).chain(['\n']);
    (0..grid.size.1).flat_map(row).collect()
}

#[test]
fn each_cell_is_its_character_in_its_own_ink_and_paper() {
    let mut spectrum = Spectrum::new();
    spectrum.run("type PRINT INK 2;PAPER 6;\"a\";BRIGHT 1;\"£\";INVERSE 1;\"c\";INVERSE 0;\"▞\";FLASH 1;\"e\"; wait 5");
    let cells = |spectrum: &Spectrum| {
        [16, 17, 18, 19, 20].map(|x| drawn(spectrum, PLAIN).get(x, 0).unwrap())
    };
    let cell = |character, ink: usize, paper: usize| {
        Cell::new(character, Pen::new(PALETTE[ink], PALETTE[paper]))
    };
    let before = cells(&spectrum);
    assert_eq!(
        before[..4],
        [cell('a', 2, 6), cell('£', 10, 14), cell('c', 14, 10), cell('▞', 10, 14)]
    );
    spectrum.run("wait 16");
    let flashing = [before[4], cells(&spectrum)[4]];
    assert!(flashing.contains(&cell('e', 10, 14)) && flashing.contains(&cell('e', 14, 10)));
}

#[test]
fn the_original_tetris_is_squares_of_colour_with_its_score_in_words() {
    let mut spectrum = Spectrum::with_tetris();
    assert!(text(&drawn(&spectrum, PLAIN)).contains("Type RUN 30"));
    spectrum.run("type RUN 30; wait-for Score: 17; wait 1s");
    assert!(spectrum.rows()[20].matches('L').count() > 2);
    for size in [PLAIN, (80, 23)] {
        let grid = drawn(&spectrum, size);
        let shown = text(&grid);
        assert!(
            shown.starts_with("Score: 17")
                && shown.contains("Ctrl+C exits")
                && !shown.contains('L'),
            "{shown}"
        );
        assert!((0..32).all(|x| grid.get(x, 21) == Some(Cell::blank(PALETTE[9]))));
    }
}

#[test]
fn letters_on_coloured_paper_stay_letters_unless_they_are_built_with() {
    let mut spectrum = Spectrum::new();
    spectrum.run("type FOR n=0 TO 15: PRINT PAPER 2;\"X\";PAPER 7;\" \";PAPER 4;\"LOLL 000\": NEXT n; wait-for 0 OK");
    let shown = text(&drawn(&spectrum, PLAIN));
    assert_eq!(shown.matches("X LOLL 000").count(), 16, "{shown}");
}

#[test]
fn the_modern_tetris_shows_its_words_its_piece_and_that_pieces_shadow() {
    let tape =
        crate::formats::tap::read(include_bytes!("../../../tapes/tetris-modern.tap")).unwrap();
    let mut spectrum = Spectrum::loading(tape.value, Options::default());
    spectrum.run("wait-for ONE PLAYER; wait 1s");
    assert!(text(&drawn(&spectrum, PLAIN)).contains("1 ONE PLAYER"));
    spectrum.run("press 1 10; wait 6s");
    let grid = drawn(&spectrum, PLAIN);
    assert!(text(&grid).contains("SCORE"));
    let lit = (2..22).flat_map(|y| (22..42).map(move |x| (x, y)));
    assert_eq!(lit.filter(|&(x, y)| grid.get(x, y) != Some(Cell::blank(0))).count(), 2 * (4 + 4));
}

#[test]
fn with_a_column_to_each_pixel_blocks_lose_nothing() {
    let mut spectrum = Spectrum::new();
    spectrum.run("type CIRCLE INK 1;99,99,60: PRINT PAPER 5;\"text\"; wait-for 0 OK; wait 2");
    let grid = drawn_with(&spectrum, Style::Blocks, (256, 98), Scene::default());
    for (y, x) in (0..192).flat_map(|y| (0..256).map(move |x| (y, x))) {
        let cell = grid.get(x, y / 2).unwrap();
        let shown =
            if cell.character() == '▀' && y % 2 == 0 { cell.pen.ink } else { cell.pen.paper };
        assert_eq!(shown, spectrum.emulator().picture().line(24 + y)[32 + x]);
    }
}

#[test]
fn a_terminal_that_is_too_small_is_told_so() {
    assert!(text(&drawn(&Spectrum::new(), (47, 22))).contains("too small"));
    assert!(text(&drawn(&Spectrum::new(), (48, 22))).contains("1982"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_text_puts_a_control_character_in_a_grid_of_any_size(
        size in (0usize..150, 0usize..50),
        words in "[\\x00-\\x{A0}\\u{202E}\\u{2028}中]{0,200}",
        style in prop::sample::select(&[Style::Text, Style::Blocks, Style::Pixels]),
        has_keyboard: bool,
    ) {
        let entries = vec![MenuEntry::new(&words, &words, Action::Back).with_help(&words)];
        let scene = Scene {
            framing: Framing { has_keyboard, ..Framing::default() },
            panel: Some(Panel::list("Title", entries, 0).with_subtitle(&words)),
            message: Some(Message { text: words, is_error: true, action: None }),
            ..Scene::default()
        };
        let shown = text(&drawn_with(&Spectrum::new(), style, size, scene));
        let steers = |it: char| it != '\n' && it.is_control() || it == '\u{202E}';
        prop_assert!(!shown.contains(steers));
    }
}
