//! Draws a panel like the menu of a Spectrum 128, and finds the row that the mouse is on.

use super::{Input, Panel};
use crate::machine::PALETTE;
use crate::ui::action::Action;
use crate::ui::canvas::{Area, Canvas};

/// A row's height, in pixels of the font.
const ROW_HEIGHT: usize = 10;
const MOST_COLUMNS: usize = 46;
/// The rows that are not entries: the title above, and what has been typed below.
const OTHER_ROWS: usize = 2;

const BLACK: u32 = PALETTE[0];
const BLUE: u32 = PALETTE[1];
const GREY: u32 = PALETTE[7];
const CYAN: u32 = PALETTE[13];
const WHITE: u32 = PALETTE[15];
const STRIPES: [u32; 4] = [PALETTE[10], PALETTE[14], PALETTE[12], PALETTE[13]];

/// The room that a panel has, and the size of its letters.
#[derive(Clone, Copy)]
pub struct Room {
    pub width: usize,
    pub height: usize,
    pub scale: usize,
}

impl Room {
    /// Where a panel goes, and how many entries it shows at once.
    fn place(self, panel: &Panel) -> (Area, usize) {
        let (cell, row) = (8 * self.scale, ROW_HEIGHT * self.scale);
        let rows =
            panel.entries.len().min((self.height / row).saturating_sub(OTHER_ROWS + 1)).max(1);
        let width = cell * (self.width / cell).saturating_sub(2).min(MOST_COLUMNS);
        let height = (rows + OTHER_ROWS) * row;
        (
            Area {
                left: (self.width - width) / 2,
                top: self.height.saturating_sub(height) / 2,
                width,
                height,
            },
            rows,
        )
    }

    /// Gives a panel a key or the mouse, and returns the action that is chosen, if any.
    pub fn handle_input(self, panel: &mut Panel, input: Input) -> Option<Action> {
        let (area, rows) = self.place(panel);
        let (Input::Point(x, y) | Input::Click(x, y)) = input else {
            return panel.handle_input(input, rows);
        };
        let is_click = matches!(input, Input::Click(..));
        if !area.contains(x, y) {
            return is_click.then_some(Action::Back);
        }
        let row = ((y - area.top) / (ROW_HEIGHT * self.scale)).checked_sub(1)?;
        (panel.select_row(row, rows) && is_click).then(|| panel.handle_input(Input::Enter, rows))?
    }

    pub fn draw(self, panel: &Panel, canvas: &mut Canvas) {
        let ((area, rows), scale, visible) = (self.place(panel), self.scale, panel.visible());
        let (cell, height) = (8 * scale, ROW_HEIGHT * scale);
        let columns = (area.width / cell).saturating_sub(2);
        let write =
            |canvas: &mut Canvas, row: usize, paper: u32, ink: u32, text: &str, note: &str| {
                let top = area.top + row * height;
                canvas.fill(Area { top, height, ..area }, paper);
                let note: String = note.chars().take(columns / 2).collect();
                let room =
                    columns.saturating_sub(note.chars().count() + usize::from(!note.is_empty()));
                canvas.text(&shortened(text, room), area.left + cell, top + scale, scale, ink);
                let left = area.left + cell * (1 + columns - note.chars().count());
                canvas.text(&note, left, top + scale, scale, BLUE);
            };

        let outline = Area {
            left: area.left.saturating_sub(scale),
            top: area.top,
            width: area.width + 2 * scale,
            height: area.height + scale,
        };
        canvas.fill(outline, BLACK);
        write(canvas, 0, BLACK, WHITE, &shortened(panel.title(), columns.saturating_sub(5)), "");
        for (number, colour) in STRIPES.into_iter().enumerate() {
            for line in 0..ROW_HEIGHT {
                let left =
                    (area.left + area.width).saturating_sub((5 - number) * cell + line * scale);
                canvas.fill(
                    Area {
                        left: left + cell / 2,
                        top: area.top + line * scale,
                        width: cell,
                        height: scale,
                    },
                    colour,
                );
            }
        }
        let first = panel.first_shown(rows);
        for row in 0..rows {
            let paper =
                if first + row == panel.selected() && !visible.is_empty() { CYAN } else { WHITE };
            let (label, note) = match (visible.get(first + row), panel.question()) {
                (Some(entry), _) => (entry.label.as_str(), entry.note.as_str()),
                (None, Some(question)) => (question, ""),
                (None, None) => (if row == 0 { "Nothing matches" } else { "" }, ""),
            };
            write(canvas, 1 + row, paper, BLACK, label, note);
        }
        let position = if visible.len() > rows {
            format!("{}/{}", panel.selected() + 1, visible.len())
        } else {
            String::new()
        };
        let is_idle = panel.typed().is_empty() && panel.question().is_none();
        let footer = if is_idle {
            "Type to filter; Esc goes back".to_owned()
        } else {
            format!("> {}_", panel.typed())
        };
        write(canvas, 1 + rows, GREY, BLACK, &footer, &position);
    }
}

/// Cuts the middle out of text that is too long. It keeps both ends, which are where names differ.
fn shortened(text: &str, room: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= room {
        return text.to_owned();
    }
    let kept = room.saturating_sub(2);
    let (start, end) =
        (&characters[..kept / 2], &characters[characters.len() - kept.div_ceil(2)..]);
    start.iter().chain(&['.', '.']).chain(end).take(room).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ui::Entry;

    const ROOM: Room = Room { width: 320, height: 240, scale: 1 };

    fn blocks(count: usize) -> Panel {
        Panel::list(
            "Title",
            (0..count)
                .map(|at| Entry::new(format!("Block {at}"), "note", Action::WindTo(at)))
                .collect(),
            0,
        )
    }

    fn chosen(mut panel: Panel, inputs: &[Input]) -> Option<Action> {
        inputs.iter().map(|&input| ROOM.handle_input(&mut panel, input)).last()?
    }

    #[test]
    fn the_keys_move_wrap_filter_and_choose() {
        use Input::*;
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
    fn a_click_chooses_the_row_that_is_drawn_there() {
        let mut panel = blocks(50);
        ROOM.handle_input(&mut panel, Input::Move(30));
        let mut canvas = Canvas::default();
        canvas.clear(ROOM.width, ROOM.height, 1);
        ROOM.draw(&panel, &mut canvas);
        let y = (30..ROOM.height).find(|y| canvas.pixels()[y * ROOM.width + 12] == CYAN).unwrap();
        assert_eq!(chosen(panel.clone(), &[Input::Click(100, y)]), Some(Action::WindTo(30)));
        assert_eq!(
            chosen(panel.clone(), &[Input::Point(100, y - 1), Input::Enter]),
            Some(Action::WindTo(29))
        );
        assert_eq!(chosen(panel, &[Input::Click(2, y)]), Some(Action::Back));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn any_room_and_any_input_give_a_choice_from_the_list(
            (width, height, scale, count) in (1usize..700, 1usize..500, 1usize..4, 0usize..40),
            inputs in prop::collection::vec(prop_oneof![
                (-20isize..20).prop_map(Input::Move), any::<char>().prop_map(Input::Character), Just(Input::Backspace),
                (0usize..700, 0usize..500).prop_map(|(x, y)| Input::Click(x, y)), Just(Input::Enter),
            ], 0..12),
        ) {
            let (mut panel, mut canvas, room) = (blocks(count), Canvas::default(), Room { width, height, scale });
            canvas.clear(width, height, 0);
            for input in inputs {
                let action = room.handle_input(&mut panel, input);
                prop_assert!(!matches!(action, Some(Action::WindTo(at)) if at >= count));
                room.draw(&panel, &mut canvas);
            }
        }
    }
}
