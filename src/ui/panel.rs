//! A list to choose from or a question to answer, drawn like the menu of a Spectrum 128.

use super::action::Action;
use super::canvas::{Area, Canvas};
use crate::machine::PALETTE;

/// In pixels of the font.
const ROW_HEIGHT: usize = 10;
const MOST_COLUMNS: usize = 46;
/// The title above, and what has been typed below.
const OTHER_ROWS: usize = 2;
const LONGEST_ANSWER: usize = 1000;

const BLACK: u32 = PALETTE[0];
const BLUE: u32 = PALETTE[1];
const GREY: u32 = PALETTE[7];
const CYAN: u32 = PALETTE[13];
const WHITE: u32 = PALETTE[15];
const STRIPES: [u32; 4] = [PALETTE[10], PALETTE[14], PALETTE[12], PALETTE[13]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Rows down, or up if negative.
    Move(isize),
    Enter,
    Escape,
    Backspace,
    Character(char),
    Point(usize, usize),
    Click(usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub label: String,
    /// Shown on the right.
    pub note: String,
    pub action: Action,
}

impl Entry {
    pub fn new(label: impl Into<String>, note: impl Into<String>, action: Action) -> Self {
        Self { label: label.into(), note: note.into(), action }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panel {
    title: String,
    pub entries: Vec<Entry>,
    /// It filters the entries or, if there is a question, answers it.
    typed: String,
    question: Option<String>,
    /// These count the entries that pass the filter.
    selected: usize,
    top: usize,
}

/// The room that a panel has, and the size of its letters.
#[derive(Clone, Copy)]
pub struct Room {
    pub width: usize,
    pub height: usize,
    pub scale: usize,
}

impl Panel {
    pub fn list(title: impl Into<String>, entries: Vec<Entry>, selected: usize) -> Self {
        let selected = selected.min(entries.len().saturating_sub(1));
        Self {
            title: title.into(),
            entries,
            typed: String::new(),
            question: None,
            selected,
            top: 0,
        }
    }

    pub fn asking(title: &str, question: impl Into<String>, suggestion: String) -> Self {
        Self {
            typed: suggestion,
            question: Some(question.into()),
            ..Self::list(title, Vec::new(), 0)
        }
    }

    /// Shows new values, with the same filter and the same row selected.
    pub fn refresh(&mut self, fresh: Self) {
        self.entries = fresh.entries;
    }

    fn visible(&self) -> Vec<&Entry> {
        let wanted = self.typed.to_lowercase();
        self.entries.iter().filter(|entry| entry.label.to_lowercase().contains(&wanted)).collect()
    }

    /// Where it is, and how many entries it shows at once.
    fn place(&self, room: Room) -> (Area, usize) {
        let (cell, row) = (8 * room.scale, ROW_HEIGHT * room.scale);
        let rows =
            self.entries.len().min((room.height / row).saturating_sub(OTHER_ROWS + 1)).max(1);
        let width = cell * (room.width / cell).saturating_sub(2).min(MOST_COLUMNS);
        let height = (rows + OTHER_ROWS) * row;
        (
            Area {
                left: (room.width - width) / 2,
                top: room.height.saturating_sub(height) / 2,
                width,
                height,
            },
            rows,
        )
    }

    fn first_shown(&self, rows: usize) -> usize {
        self.top.clamp((self.selected + 1).saturating_sub(rows), self.selected)
    }

    pub fn take(&mut self, input: Input, room: Room) -> Option<Action> {
        let ((area, rows), count) = (self.place(room), self.visible().len());
        self.top = self.first_shown(rows);
        match input {
            Input::Escape => return Some(Action::Back),
            Input::Enter if self.question.is_some() => {
                return Some(Action::Answer(self.typed.clone()));
            }
            Input::Enter => {
                let chosen = self.visible().get(self.selected).map(|entry| entry.action.clone());
                return chosen.or_else(|| Some(Action::Answer(self.typed.clone())));
            }
            Input::Move(step @ (-1 | 1)) => {
                self.selected = (self.selected + count).saturating_add_signed(step) % count.max(1);
            }
            Input::Move(step) => {
                self.selected =
                    self.selected.saturating_add_signed(step).min(count.saturating_sub(1));
            }
            Input::Backspace => (_, self.selected) = (self.typed.pop(), 0),
            Input::Character(character)
                if !character.is_control() && self.typed.len() < LONGEST_ANSWER =>
            {
                self.typed.push(character);
                self.selected = 0;
            }
            Input::Character(_) => {}
            Input::Click(x, y) if !area.contains(x, y) => return Some(Action::Back),
            Input::Point(x, y) | Input::Click(x, y) => {
                let row = (y.checked_sub(area.top)? / (ROW_HEIGHT * room.scale)).checked_sub(1)?;
                self.selected = Some(self.top + row)
                    .filter(|&at| area.contains(x, y) && row < rows && at < count)?;
                return self.take(Input::Enter, room).filter(|_| matches!(input, Input::Click(..)));
            }
        }
        None
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, room: Room) {
        let ((area, rows), scale, visible) = (self.place(room), room.scale, self.visible());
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
        write(canvas, 0, BLACK, WHITE, &shortened(&self.title, columns.saturating_sub(5)), "");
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
        let first = self.first_shown(rows);
        for row in 0..rows {
            let paper =
                if first + row == self.selected && !visible.is_empty() { CYAN } else { WHITE };
            let (label, note) = match (visible.get(first + row), &self.question) {
                (Some(entry), _) => (entry.label.as_str(), entry.note.as_str()),
                (None, Some(question)) => (question.as_str(), ""),
                (None, None) => (if row == 0 { "Nothing matches" } else { "" }, ""),
            };
            write(canvas, 1 + row, paper, BLACK, label, note);
        }
        let position = if visible.len() > rows {
            format!("{}/{}", self.selected + 1, visible.len())
        } else {
            String::new()
        };
        let is_idle = self.typed.is_empty() && self.question.is_none();
        let footer = if is_idle {
            "Type to filter; Esc goes back".to_owned()
        } else {
            format!("> {}_", self.typed)
        };
        write(canvas, 1 + rows, GREY, BLACK, &footer, &position);
    }
}

/// Keeps both ends, which are where names differ.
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
        inputs.iter().map(|&input| panel.take(input, ROOM)).last()?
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
        panel.take(Input::Move(30), ROOM);
        let mut canvas = Canvas::default();
        canvas.clear(ROOM.width, ROOM.height, 1);
        panel.draw(&mut canvas, ROOM);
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
                let action = panel.take(input, room);
                prop_assert!(!matches!(action, Some(Action::WindTo(at)) if at >= count));
                panel.draw(&mut canvas, room);
            }
        }
    }
}
