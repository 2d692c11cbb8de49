//! The paper that has come out of the printer.
//!
//! The paper is part of a machine's state, so that a rewind takes back what was printed. Copies share
//! all but the last few rows.

use std::sync::Arc;

use super::screen::COLUMNS;

/// One row of dots, with the leftmost in the top bit of the first byte.
pub type PaperRow = [u8; COLUMNS];

const ROWS_IN_A_SHEET: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paper {
    sheets: Vec<Arc<Vec<PaperRow>>>,
    /// Whether a row has been lost, because the roll had run out.
    has_run_out: bool,
}

impl Paper {
    pub const WIDTH: usize = 8 * COLUMNS;
    /// The rows on a roll, which hold 8,192 lines of text.
    pub const MOST_ROWS: usize = 1 << 16;

    pub fn len(&self) -> usize {
        self.sheets.last().map_or(0, |last| (self.sheets.len() - 1) * ROWS_IN_A_SHEET + last.len())
    }

    pub fn is_empty(&self) -> bool {
        self.sheets.is_empty()
    }

    pub fn has_run_out(&self) -> bool {
        self.has_run_out
    }

    /// The rows from number `first` to the newest.
    pub fn rows_from(&self, first: usize) -> Vec<PaperRow> {
        let sheets = self.sheets.iter().skip(first / ROWS_IN_A_SHEET);
        sheets.flat_map(|sheet| sheet.iter().copied()).skip(first % ROWS_IN_A_SHEET).collect()
    }

    /// Adds a blank row.
    pub fn feed(&mut self) {
        self.push([0; COLUMNS]);
    }

    pub fn push(&mut self, row: PaperRow) {
        self.has_run_out = self.len() == Self::MOST_ROWS;
        match self.sheets.last_mut() {
            _ if self.has_run_out => {}
            Some(sheet) if sheet.len() < ROWS_IN_A_SHEET => Arc::make_mut(sheet).push(row),
            _ => self.sheets.push(Arc::new(vec![row])),
        }
    }

    /// Adds dots to one byte of the row that is `rows_back` before the newest, if there is such a row.
    pub fn mark(&mut self, rows_back: usize, column: usize, dots: u8) {
        if let Some(row) = self.len().checked_sub(rows_back + 1)
            && !self.has_run_out
        {
            let sheet = Arc::make_mut(&mut self.sheets[row / ROWS_IN_A_SHEET]);
            sheet[row % ROWS_IN_A_SHEET][column] |= dots;
        }
    }
}

impl FromIterator<PaperRow> for Paper {
    fn from_iter<T: IntoIterator<Item = PaperRow>>(rows: T) -> Self {
        let mut paper = Self::default();
        rows.into_iter().for_each(|row| paper.push(row));
        paper
    }
}
