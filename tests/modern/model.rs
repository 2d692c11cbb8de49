//! The rules, from their description: squares that turn about the middle of a box, and no masks.

pub const WIDTH: usize = 10;
pub const HEIGHT: usize = 24;

pub const STARTS: [(char, &str); 7] = [
    ('I', "d21 e21 f21 g21"),
    ('O', "e21 f21 e22 f22"),
    ('T', "d21 e21 f21 e22"),
    ('S', "d21 e21 e22 f22"),
    ('Z', "e21 f21 d22 e22"),
    ('J', "d21 e21 f21 d22"),
    ('L', "d21 e21 f21 f22"),
];

/// For the right turn from each state.
const TWISTS: [[Square; 4]; 4] = [
    [(-1, 0), (-1, 1), (0, -2), (-1, -2)],
    [(1, 0), (1, -1), (0, 2), (1, 2)],
    [(1, 0), (1, 1), (0, -2), (1, -2)],
    [(-1, 0), (-1, -1), (0, 2), (-1, 2)],
];
const I_TWISTS: [[Square; 4]; 4] = [
    [(-2, 0), (1, 0), (-2, -1), (1, 2)],
    [(-1, 0), (2, 0), (-1, 2), (2, -1)],
    [(2, 0), (-1, 0), (2, 1), (-1, -2)],
    [(1, 0), (-2, 0), (1, -2), (-2, 1)],
];

/// A column from 0, and a row from 1.
pub type Square = (i32, i32);

pub fn squares(names: &str) -> Vec<Square> {
    let square = |name: &str| (i32::from(name.as_bytes()[0] - b'a'), name[1..].parse().unwrap());
    let mut squares: Vec<Square> = names.split(' ').map(square).collect();
    squares.sort();
    squares
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub kind: char,
    pub turn: i32,
    pub left: i32,
    pub top: i32,
}

impl Piece {
    pub fn new(kind: char) -> Self {
        Self { kind, turn: 0, left: 3, top: 22 }
    }

    /// The one in this state that has these squares.
    pub fn at(kind: char, turn: i32, squares: &[Square]) -> Self {
        let piece = Self { turn, ..Self::new(kind) };
        let (from, to) = (piece.squares()[0], squares.iter().min().unwrap());
        piece.moved((to.0 - from.0, to.1 - from.1))
    }

    pub fn moved(self, (right, up): Square) -> Self {
        Self { left: self.left + right, top: self.top + up, ..self }
    }

    pub fn squares(self) -> Vec<Square> {
        let last = if self.kind == 'I' { 3 } else { 2 };
        let place = |(column, row): Square| {
            let turns = 0..if self.kind == 'O' { 0 } else { self.turn };
            let (across, down) =
                turns.fold((column - 3, 22 - row), |(across, down), _| (last - down, across));
            (self.left + across, self.top - down)
        };
        let start = STARTS.iter().find(|(kind, _)| *kind == self.kind).unwrap().1;
        let mut squares: Vec<Square> = squares(start).into_iter().map(place).collect();
        squares.sort();
        squares
    }

    /// Where a turn to the right (1) or the left (-1) is tried, in order.
    pub fn tries(self, way: i32) -> Vec<Self> {
        let turned = Self { turn: (self.turn + way).rem_euclid(4), ..self };
        let table = if self.kind == 'I' { I_TWISTS } else { TWISTS };
        let offsets = table[if way == 1 { self.turn } else { turned.turn } as usize];
        [(0, 0)]
            .into_iter()
            .chain(offsets)
            .map(|(right, up)| turned.moved((way * right, way * up)))
            .collect()
    }
}

/// From row 1 up.
#[derive(Clone, Debug, PartialEq)]
pub struct Field(pub Vec<[char; WIDTH]>);

impl Field {
    /// From a picture whose rows, separated by spaces, end at row 1. `o` is not part of it.
    pub fn of(picture: &str) -> Self {
        let row = |row: &str| Vec::from_iter(row.replace('o', ".").chars()).try_into().unwrap();
        let mut rows: Vec<[char; WIDTH]> = picture.split_whitespace().rev().map(row).collect();
        rows.resize(HEIGHT, ['.'; WIDTH]);
        Self(rows)
    }

    pub fn is_free(&self, (column, row): Square) -> bool {
        let is_inside = (0..WIDTH as i32).contains(&column) && row >= 1;
        is_inside && self.0.get(row as usize - 1).is_none_or(|row| row[column as usize] == '.')
    }

    pub fn put(&mut self, squares: &[Square], name: char) {
        squares.iter().for_each(|&(column, row)| self.0[row as usize - 1][column as usize] = name);
    }

    pub fn fits(&self, piece: Piece) -> bool {
        piece.squares().into_iter().all(|square| self.is_free(square))
    }

    pub fn dropped(&self, piece: Piece) -> Piece {
        (0..).map(|rows| piece.moved((0, -rows))).take_while(|&it| self.fits(it)).last().unwrap()
    }

    /// Returns how many rows that clears.
    pub fn fix(&mut self, piece: Piece) -> usize {
        self.put(&piece.squares(), piece.kind);
        self.0.retain(|row| row.contains(&'.'));
        let cleared = HEIGHT - self.0.len();
        self.0.resize(HEIGHT, ['.'; WIDTH]);
        cleared
    }

    pub fn height(&self) -> usize {
        self.0.iter().rposition(|row| *row != ['.'; WIDTH]).map_or(0, |index| index + 1)
    }
}
