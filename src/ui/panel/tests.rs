use proptest::prelude::*;

use super::Input::*;
use super::*;
use crate::formats::Screen;
use crate::ui::canvas::Canvas;
use crate::ui::colours::SELECTION;
use crate::ui::{Framing, Menu, Setting, Thumbnail};

const SIZE: (usize, usize) = (320, 260);

fn named(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Panel {
    let entry = |(at, label)| MenuEntry::new(label, "note", Action::WindTo(at));
    Panel::list("Title", labels.into_iter().enumerate().map(entry).collect(), 0)
}

fn blocks(count: usize) -> Panel {
    named((0..count).map(|at| format!("Block {at}")))
}

fn layout(size: (usize, usize)) -> Layout {
    Layout::fitting(size, Framing::default())
}

fn chosen(mut panel: Panel, inputs: &[Input]) -> Option<Action> {
    inputs.iter().map(|&input| panel.handle_input(input, &layout(SIZE))).last()?
}

/// The corners of the selection's bar, as it is drawn.
fn bar(panel: &Panel) -> [(usize, usize); 2] {
    let mut canvas = Canvas::default();
    canvas.resize(SIZE);
    panel.draw(&mut canvas, &layout(SIZE));
    let is_bar = |&pixel: &u32| pixel == SELECTION;
    [canvas.pixels().iter().position(is_bar), canvas.pixels().iter().rposition(is_bar)]
        .map(|place| (place.unwrap() % SIZE.0, place.unwrap() / SIZE.0))
}

#[test]
fn the_keys_move_wrap_search_and_choose() {
    assert_eq!(chosen(blocks(50), &[Move(-1), Enter]), Some(Action::WindTo(49)));
    assert_eq!(chosen(blocks(50), &[Move(10), Move(1), Enter]), Some(Action::WindTo(11)));
    assert_eq!(
        chosen(blocks(50), &[Character('K'), Character(' '), Character('4'), Move(1), Enter]),
        Some(Action::WindTo(40))
    );
    assert_eq!(chosen(blocks(5), &[Character('x'), Backspace, Escape]), Some(Action::Back));
    let question = Panel::asking("Save", "Name?", "ab".into());
    assert_eq!(
        chosen(question, &[Backspace, Character('c'), Enter]),
        Some(Action::Answer("ac".into()))
    );
}

#[test]
fn the_best_match_comes_first_whatever_its_case_and_accents() {
    let labels = ["cfg/", "Megabad", "La Abadi\u{301}a", "g/", "games/", "ДИЗЗИ", "Abadon"];
    let found = |typed: &str| {
        let mut panel = named(labels);
        typed.chars().for_each(|it| _ = panel.handle_input(Character(it), &layout(SIZE)));
        Vec::from_iter(panel.visible().map(|entry| entry.label.clone()))
    };
    assert_eq!(found("g/"), ["g/"]);
    assert_eq!(found("g"), ["g/", "games/", "cfg/", "Megabad"]);
    assert_eq!(found("abad"), ["Abadon", "La Abadía", "Megabad"]);
    assert_eq!([found("abadia"), found("диз")], [["La Abadía"], ["ДИЗЗИ"]]);
    assert!(found("/").is_empty());
}

#[test]
fn a_click_chooses_the_row_that_is_drawn_there() {
    let mut panel = blocks(50);
    panel.handle_input(Move(30), &layout(SIZE));
    let [(_, y), _] = bar(&panel);
    assert_eq!(chosen(panel.clone(), &[Click(100, y)]), Some(Action::WindTo(30)));
    assert_eq!(chosen(panel.clone(), &[Point(100, y - 1), Enter]), Some(Action::WindTo(29)));
    assert_eq!(chosen(panel, &[Click(2, y)]), Some(Action::Back));
}

#[test]
fn left_and_right_and_clicks_on_the_arrows_change_a_value() {
    let [down, up] = [-1, 1].map(|step| Action::Step(Setting::Volume, step));
    let entry = MenuEntry::new("Volume", "60%", Action::Change(Setting::Volume));
    let panel = Panel::list("", vec![entry.with_sideways([down.clone(), up.clone()])], 0);
    let [_, (right, y)] = bar(&panel);
    for (inputs, action) in
        [([Left, Click(right - 112, y)], down), ([Right, Click(right - 4, y)], up)]
    {
        assert!(inputs.iter().all(|&it| chosen(panel.clone(), &[it]).as_ref() == Some(&action)));
    }
    assert_eq!(chosen(blocks(1), &[Right]), None);
}

/// Two games in a first section and twenty in a second. At this size, a line has three tiles.
fn games() -> Panel {
    let entry = |at: usize| MenuEntry {
        section: if at < 2 { "First" } else { "Second" },
        ..MenuEntry::new(format!("Game {at}"), "", Action::Play(at.to_string().into()))
    };
    Panel::of_games("Library", Form::Grid, (0..22).map(entry).map(Arc::new).collect())
}

#[test]
fn the_arrows_move_among_tiles_by_lines_and_keep_to_their_column() {
    let play = |name: &str| Some(Action::Play(name.into()));
    assert_eq!(chosen(games(), &[Right, Move(1), Move(1), Enter]), play("6"));
    assert_eq!(chosen(games(), &[Move(1), Right, Right, Move(-1), Enter]), play("1"));
    assert_eq!(chosen(games(), &[Left, Move(-1), Move(isize::MAX), Right, Enter]), play("21"));
    assert_eq!(chosen(games(), &[Right, Details]), Some(Action::Show(Menu::Game("1".into()))));
    let on_a_page = View(Viewport { columns: 5, first: 0, count: 9 });
    assert_eq!(chosen(games(), &[on_a_page, Move(1), Move(1), Enter]), play("7"));
}

#[test]
fn a_click_plays_the_tile_that_is_drawn_there_and_its_corner_opens_its_page() {
    let mut panel = games();
    panel.handle_input(Move(15), &layout(SIZE));
    let [(left, top), (right, bottom)] = bar(&panel);
    assert_eq!(chosen(panel.clone(), &[Click(left, bottom - 2)]), Some(Action::Play("14".into())));
    let page = Action::Show(Menu::Game("14".into()));
    assert_eq!(chosen(panel.clone(), &[Click(right - 10, top + 12)]), Some(page));
    assert!(panel.files_in_view(&layout(SIZE)).contains(&"14".as_ref()));
    assert!(!panel.files_in_view(&layout(SIZE)).contains(&"0".as_ref()));
}

proptest! {
    #![proptest_config(crate::testing::seeded(96))]

    #[test]
    fn any_room_and_any_input_give_a_choice_from_the_list(
        size in (prop_oneof![1usize..40, 1usize..700], prop_oneof![1usize..40, 1usize..500]),
        (count, form) in (0usize..40, 0..5),
        inputs in prop::collection::vec(prop_oneof![
            (-20isize..20).prop_map(Move), any::<char>().prop_map(Character), Just(Backspace),
            (0usize..700, 0usize..500).prop_map(|(x, y)| Click(x, y)), Just(Enter), Just(Left), Just(Right),
        ], 0..12),
    ) {
        let mut panel = blocks(count).with_subtitle("/a/folder");
        let mut canvas = Canvas::default();
        let forms = [Form::List, Form::Grid, Form::Picture, Form::Text(Document::new(&"word ".repeat(50 * count)))];
        if let Some(form) = forms.into_iter().nth(form as usize) {
            let picture = Thumbnail::of_screen(&Screen::at_start_of(&[]));
            panel.set_pictures(Arc::new([("a".into(), picture)].into()));
            panel.beside = Beside::Files(vec!["a".into(), "a".into()]);
            panel.form = form;
        }
        canvas.resize(size);
        for input in inputs {
            let action = panel.handle_input(input, &layout(size));
            prop_assert!(!matches!(action, Some(Action::WindTo(at)) if at >= count));
            panel.draw(&mut canvas, &layout(size));
        }
    }
}
