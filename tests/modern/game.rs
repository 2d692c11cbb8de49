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

/// As the title screen gives them.
const KEYS: [[&str; 7]; 3] = [
    ["o", "p", "q", "s", "l", "space", "x"],
    ["q", "e", "c", "f", "w", "2", "c+f"],
    ["y", "i", "m", "k", "u", "7", "m+k"],
];

/// By their numbers as tiles: nothing, garbage, and the pieces.
const NAMES: [char; 17] =
    ['.', 'x', '?', '?', '?', '?', '?', '?', '?', '?', 'I', 'O', 'T', 'S', 'Z', 'J', 'L'];

pub struct Game {
    pub folder: Folder,
    child: Child,
    input: BufWriter<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    players: usize,
}

impl Game {
    pub fn at_title(machine: &str) -> Self {
        let folder = Folder::new();
        let arguments =
            ["tetris-modern.tap", "--headless", "-m", machine, "--labels", LABELS, "--script", "-"];
        let mut command = folder.command(&arguments, "");
        command.stderr(std::fs::File::create(folder.path("log")).unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = BufWriter::new(child.stdin.take().unwrap());
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut game = Self { folder, child, input, output, players: 1 };
        game.send("wait-for TWO PLAYERS; wait 5");
        // The ULA starts to fetch row N at 14,336 + 1,792 N.
        game.send(
            "break frame_done; break row_is_drawn if tstate >= 14336 + (de - canvas - 32) * 56",
        );
        game.send("continue");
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
        self.players = players;
        self.tap_keys(&players.to_string());
        self.frames(1);
        self.send("stopwatch each_frame frame_done");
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

    /// What the visible rows show, by their attributes, with `:` for the shadow.
    pub fn well(&mut self, player: usize) -> Vec<[char; WIDTH]> {
        let left = self.get(player, "WELL_COLUMN") as usize;
        let name = |attribute: u8| match (attribute >> 3 & 7, attribute & 7) {
            (0, 7) => ':',
            (6, 2) => 'L',
            (paper, _) => ['.', 'J', 'Z', 'T', 'S', 'I', 'O', 'x'][usize::from(paper)],
        };
        let row = |row: &[u8]| std::array::from_fn(|column| name(row[left + column]));
        self.peek("0x5840", 32 * 20).chunks(32).rev().map(row).collect()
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
