//! The game in a running spectris, a frame at a time. Every frame is checked for tearing.

use std::io::{BufRead, BufReader, BufWriter, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use crate::model::{Field, HEIGHT, Piece, Square, WIDTH};
use crate::support::Folder;

pub const LABELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tapes/tetris-modern.sym");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Left,
    Right,
    TurnLeft,
    TurnRight,
    Soft,
    Hard,
    Hold,
}

/// The usual keys: alone, on the left, and on the right.
const KEYS: [[&str; 7]; 3] = [
    ["o", "p", "q", "s", "l", "space", "x"],
    ["q", "e", "c", "f", "w", "2", "c+f"],
    ["y", "i", "m", "k", "u", "7", "m+k"],
];

/// By their numbers as tiles: nothing, garbage, and the pieces.
const NAMES: [char; 17] =
    ['.', 'x', '?', '?', '?', '?', '?', '?', '?', '?', 'I', 'O', 'T', 'S', 'Z', 'J', 'L'];

/// The shorter of the 48K's frame and the 128K's, in T-states.
pub const FRAME: u32 = 69_888;
/// The rows of the field that are on the screen.
pub const DRAWN_ROWS: usize = 22;

pub struct Game {
    pub folder: Folder,
    child: Child,
    input: BufWriter<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    players: usize,
    /// The number of the break that ends each frame.
    frame_break: usize,
}

impl Game {
    pub fn at_title(machine: &str) -> Self {
        let folder = Folder::new();
        let arguments =
            ["tetris-modern.tap", "--headless", "-m", machine, "--labels", LABELS, "--script", "-"];
        let mut command = folder.command(&arguments, "");
        command.args(["--timeout", "1000"]);
        command.stderr(std::fs::File::create(folder.path("log")).unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = BufWriter::new(child.stdin.take().unwrap());
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut game = Self { folder, child, input, output, players: 1, frame_break: 2 };
        game.send("wait-for TWO PLAYERS; wait 10");
        // The ULA starts to fetch row N at 14,336 + 1,792 N.
        game.send("break row_is_drawn if tstate >= 14336 + (de - canvas - 32) * 56");
        game.send("break frame_done; continue");
        game
    }

    /// Pieces stay where they are put.
    pub fn weightless(players: usize) -> Self {
        let mut game = Self::at_title("48");
        game.poke("speeds", &[0; 30]);
        game.start(players);
        game
    }

    /// From the title, to the frame in which the first piece appears.
    pub fn start(&mut self, players: usize) {
        self.start_by(&players.to_string());
    }

    /// The same for any key that starts a game.
    pub fn start_by(&mut self, key: &str) {
        self.choose(key);
        self.players = self.value("[people]") as usize;
        self.send("stopwatch each_frame frame_done");
        self.run_until("dpeek (player_1+STATE) == falling");
    }

    /// Taps each of these keys, which have spaces between them, and waits for what it brings to be drawn.
    #[track_caller]
    pub fn choose(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.tap_keys(key);
            self.run_until("dpeek display == draw_changes");
        }
    }

    /// Runs whole frames until a condition holds, if it does not already.
    #[track_caller]
    pub fn run_until(&mut self, condition: &str) {
        if self.value(condition) == 0 {
            self.send(&format!("delete {}; break frame_done if {condition}", self.frame_break));
            self.frames(1);
            self.send(&format!("delete {}; break frame_done", self.frame_break + 1));
            self.frame_break += 2;
        }
    }

    /// Ends a game for one by filling its well, and runs until the next screen takes keys.
    pub fn top_out(&mut self) {
        self.arrange(0, &Field::of(&"xxxxxxxxx. ".repeat(20)), Piece::new('O'));
        self.tap(0, Action::Hard);
        self.await_menu();
    }

    pub fn await_menu(&mut self) {
        let is_drawn = "dpeek display == draw_changes";
        self.run_until(&format!(
            "(dpeek scene == in_menu or dpeek scene == signing) and {is_drawn}"
        ));
    }

    pub fn send(&mut self, steps: &str) {
        writeln!(self.input, "{}", steps.replace("; ", "\n")).unwrap();
    }

    #[track_caller]
    fn line(&mut self) -> String {
        self.input.flush().unwrap();
        let Some(line) = self.output.next() else {
            let log = String::from_utf8(self.folder.get("log")).unwrap();
            panic!("{}", &log[log.rfind("spectris:").unwrap_or(0)..]);
        };
        line.unwrap()
    }

    #[track_caller]
    pub fn value(&mut self, expression: &str) -> i32 {
        self.send(&format!("print {expression}"));
        self.line().split(' ').next().unwrap().parse().unwrap()
    }

    pub fn peek(&mut self, address: &str, count: usize) -> Vec<u8> {
        self.send(&format!("peek {address} {count}"));
        self.line().split(' ').map(|byte| byte.parse().unwrap()).collect()
    }

    pub fn poke(&mut self, address: &str, bytes: &[u8]) {
        let bytes: Vec<String> = bytes.iter().map(u8::to_string).collect();
        self.send(&format!("poke {address} {}", bytes.join(" ")));
    }

    pub fn screen(&mut self) -> String {
        self.send("text");
        (0..24).map(|_| self.line() + "\n").collect()
    }

    /// The screen's rows that have words or numbers, with single spaces between those.
    pub fn phrases(&mut self) -> Vec<String> {
        let words = |row: &str| Vec::from_iter(row.replace('▒', " ").split_whitespace()).join(" ");
        self.screen().lines().map(words).filter(|row| !row.is_empty()).collect()
    }

    #[track_caller]
    pub fn expect(&mut self, words: &str) {
        let phrases = self.phrases();
        assert!(phrases.iter().any(|row| row.contains(words)), "{words}: {phrases:#?}");
    }

    /// In T-states, since the game started.
    pub fn worst_frame(&mut self) -> u32 {
        self.send("stopwatch");
        self.line().split(' ').nth_back(1).unwrap().parse().unwrap()
    }

    #[track_caller]
    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.send("continue");
            if self.value("pc == frame_done") == 0 {
                let [row, time] = ["(de - canvas) / 32 - 1", "tstate"].map(|it| self.value(it));
                panic!("the beam overtook the drawing: row {row} was done at {time}");
            }
        }
    }

    #[track_caller]
    pub fn tap_keys(&mut self, keys: &str) {
        for step in ["hold", "release"] {
            if !keys.is_empty() {
                self.send(&format!("{step} {keys}"));
            }
            self.frames(1);
        }
    }

    pub fn key(&self, player: usize, action: Action) -> &'static str {
        KEYS[self.players - 1 + player][action as usize]
    }

    pub fn tap(&mut self, player: usize, action: Action) {
        self.tap_keys(self.key(player, action));
    }

    pub fn get(&mut self, player: usize, member: &str) -> i32 {
        self.peek(&format!("player_{}+{member}", player + 1), 1)[0].into()
    }

    pub fn set(&mut self, player: usize, member: &str, bytes: &[u8]) {
        self.poke(&format!("player_{}+{member}", player + 1), bytes);
    }

    pub fn score(&mut self, player: usize) -> u32 {
        let digits = self.peek(&format!("player_{}+SCORE", player + 1), 4);
        format!("{:x}", u32::from_be_bytes(digits.try_into().unwrap())).parse().unwrap()
    }

    pub fn lines(&mut self, player: usize) -> u32 {
        let digits = self.peek(&format!("player_{}+LINES", player + 1), 2);
        format!("{:x}{:02x}", digits[0], digits[1]).parse().unwrap()
    }

    /// Makes a player the computer, during the countdown.
    pub fn hand_over(&mut self, player: usize, strength: &str) {
        let number = player + 1;
        self.send(&format!("set ix player_{number}; set a {strength}; call start_opponent"));
    }

    pub fn is_falling(&mut self, player: usize) -> bool {
        self.value(&format!("dpeek (player_{}+STATE) == falling", player + 1)) == 1
    }

    /// Runs until everyone has a piece, and that has been drawn. False if the game ends first.
    pub fn settle(&mut self) -> bool {
        while !(0..self.players).all(|player| self.is_falling(player)) {
            if self.value("dpeek scene != playing") == 1 {
                return false;
            }
            self.frames(1);
        }
        self.frames(1);
        self.value("dpeek scene == playing") == 1
    }

    pub fn queue(&mut self, player: usize) -> String {
        let numbers = self.peek(&format!("player_{}+QUEUE", player + 1), 5);
        numbers.into_iter().map(|number| NAMES[usize::from(number)]).collect()
    }

    pub fn kind(&mut self, player: usize, member: &str) -> char {
        NAMES[self.get(player, member) as usize]
    }

    /// The falling piece's, in order.
    pub fn squares(&mut self, player: usize) -> Vec<Square> {
        let shape = self.value(&format!("dpeek (player_{}+DRAWN_SHAPE)", player + 1));
        let (left, top) = (self.get(player, "BOX_X") - 3, self.get(player, "BOX_Y"));
        let bits = (0..16).filter(|bit| shape & 0x8000 >> bit != 0);
        let mut squares: Vec<Square> = bits.map(|bit| (left + bit % 4, top - bit / 4)).collect();
        squares.sort();
        squares
    }

    /// Its masks and its colours must agree.
    pub fn field(&mut self, player: usize) -> Field {
        let masks = self.peek(&format!("player_{}+MASKS+8", player + 1), 2 * HEIGHT);
        let colours = self.peek(&format!("player_{}+COLOURS", player + 1), 32 * HEIGHT);
        let row =
            |tiles: &[u8]| std::array::from_fn(|column| NAMES[usize::from(tiles[3 + column])]);
        let field = Field(colours.chunks(32).rev().map(row).collect());
        assert_eq!(masks, Vec::from_iter(field.0.iter().flat_map(mask)));
        field
    }

    /// What the rows on the screen show, by their attributes, with `:` for the shadow.
    pub fn well(&mut self, player: usize) -> Vec<[char; WIDTH]> {
        let left = self.get(player, "WELL_COLUMN") as usize;
        let name = |attribute: u8| match (attribute >> 3 & 7, attribute & 7) {
            (0, 7) => ':',
            (6, 2) => 'L',
            (paper, _) => ['.', 'J', 'Z', 'T', 'S', 'I', 'O', 'x'][usize::from(paper)],
        };
        let row = |row: &[u8]| std::array::from_fn(|column| name(row[left + column]));
        self.peek("ATTRIBUTES", 32 * DRAWN_ROWS).chunks(32).rev().map(row).collect()
    }

    /// The field is not drawn until rows next move.
    pub fn arrange(&mut self, player: usize, field: &Field, piece: Piece) {
        self.set(player, "MASKS+8", &Vec::from_iter(field.0.iter().flat_map(mask)));
        let number = |name: &char| NAMES.iter().position(|own| own == name).unwrap() as u8;
        let row =
            |row: &[char; WIDTH]| [&[0; 3][..], &row.each_ref().map(number), &[0; 19]].concat();
        self.set(player, "COLOURS", &Vec::from_iter(field.0.iter().rev().flat_map(row)));
        let place =
            [piece.turn, piece.left + 3, piece.top, field.dropped(piece).top].map(|it| it as u8);
        self.set(player, "PIECE", &[&[number(&piece.kind)][..], &place].concat());
        self.set(player, "RESTED", &[0]);
        self.set(player, "HAS_TURNED", &[0]);
    }
}

/// The squares marked `o`.
fn marked(picture: &str) -> Vec<Square> {
    let rows = picture.split_whitespace().rev().zip(1..);
    rows.flat_map(|(text, row)| {
        text.match_indices('o').map(move |(column, _)| (column as i32, row))
    })
    .collect()
}

/// Gives a player the field in a picture, with the piece where that has `o`.
pub fn arrange(game: &mut Game, player: usize, kind: char, turn: i32, picture: &str) {
    game.arrange(player, &Field::of(picture), Piece::at(kind, turn, &marked(picture)));
}

pub const TETRIS: &str = "oxxxxxxxxx oxxxxxxxxx oxxxxxxxxx oxxxxxxxxx";

fn mask(row: &[char; WIDTH]) -> [u8; 2] {
    let bits = row.iter().fold(0, |bits, &square| bits << 1 | u16::from(square != '.'));
    (0xE007 | bits << 3).to_le_bytes()
}

impl Drop for Game {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
