//! Finds the bytes of RAM that have been counting, and ranks them by how much they look like lives.

use crate::emulator::{Command, Past};
use crate::hardware::machine::{BANK_LENGTH, BANKS_48K, Machine, RAM_START, SCREEN};
use crate::trials::SECOND;
use crate::trials::task::pause;

/// How much of the past is searched.
const REACH: u64 = 180 * SECOND;
/// The code of the digit 0. Some games keep their lives as the character that they print.
const DIGIT_ZERO: u8 = b'0';
/// A byte that changed in other ways this many times more than it counted is not a counter.
const MAX_OTHER_CHANGES: usize = 5;
/// A counter of lives goes down no more often than this, on average.
const SHORTEST_LIFE: u64 = 3 * SECOND / 2;
const MAX_LIVES: u8 = 0x20;

/// A byte of RAM, whether or not its bank is paged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    bank: usize,
    offset: usize,
}

impl Location {
    /// The address at which a program normally sees the byte.
    pub fn address(self) -> u16 {
        let slot = BANKS_48K.iter().position(|&bank| bank == self.bank).unwrap_or(2);
        RAM_START + (slot * BANK_LENGTH + self.offset) as u16
    }

    pub fn read(self, machine: &Machine) -> u8 {
        machine.memory().bank(self.bank)[self.offset]
    }

    /// The command that writes `value` here.
    pub fn write(self, value: u8) -> Command {
        Command::PokeBank { bank: self.bank, address: self.address(), bytes: vec![value] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    DownByOne,
    /// The counter loses several units at a time, as energy does, or loses one several times a second.
    DownByMore,
    /// The counter holds the lives that have been lost.
    UpByOne,
}

impl Counting {
    fn includes(self, Change { old, new, .. }: Change) -> bool {
        let is_bcd_borrow = old > 0 && old & 0x0F == 0 && new == old - 7;
        match self {
            Self::DownByOne => new == old.wrapping_sub(1) || is_bcd_borrow,
            Self::DownByMore => new < old,
            Self::UpByOne => new == old.wrapping_add(1),
        }
    }
}

/// A change in a byte from one checkpoint to the next.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The frame of the earlier checkpoint.
    pub frame: u64,
    pub old: u8,
    pub new: u8,
}

#[derive(Clone, Debug)]
pub struct Counter {
    pub location: Location,
    pub counting: Counting,
    /// The latest unbroken run of counts, oldest first. There is at least one.
    pub counts: Vec<Change>,
    /// How much the counter looks like lives. Only the order of scores has a meaning.
    pub score: f32,
}

impl Counter {
    /// Returns `None` unless the changes are mostly of this kind of counting.
    fn of(location: Location, counting: Counting, changes: &[Change], now: u64) -> Option<Self> {
        let (counted, others): (Vec<Change>, Vec<Change>) =
            changes.iter().partition(|&&change| counting.includes(change));
        if others.len() > MAX_OTHER_CHANGES + counted.len() / 2 {
            return None;
        }
        let mut runs = changes.split(|&change| !counting.includes(change));
        // A single change between 0 and 1 is what any flag does.
        let is_flag = |run: &[Change]| run.len() == 1 && run[0].old <= 1 && run[0].new != 2;
        let counts =
            runs.rfind(|run| !run.is_empty() && (counting == Counting::UpByOne || !is_flag(run)))?;
        let mut counter = Self { location, counting, counts: counts.to_vec(), score: 0.0 };
        let age = (now - counted.last()?.frame) as f32 / SECOND as f32;
        counter.score = counter.score_for_values() + 2.0 * counts.len().min(3) as f32
            - 0.7 * others.len() as f32
            - (1.0 + age / 5.0).ln();
        Some(counter)
    }

    fn score_for_values(&self) -> f32 {
        let start = self.counts[0].old - self.zero();
        match self.counting {
            Counting::DownByOne if self.looks_like_lives() && start < 10 => 8.0,
            Counting::DownByOne if self.looks_like_lives() => 5.0,
            Counting::UpByOne if self.looks_like_lives() => 2.0,
            Counting::DownByOne => 1.0,
            Counting::DownByMore => -1.0,
            Counting::UpByOne => -4.0,
        }
    }

    /// Whether the counter is small, and counts slowly and one at a time.
    pub fn looks_like_lives(&self) -> bool {
        let (first, last) = (self.counts[0], self.counts[self.counts.len() - 1]);
        let is_slow = last.frame - first.frame >= SHORTEST_LIFE * (self.counts.len() as u64 - 1);
        let start = first.old - self.zero();
        match self.counting {
            Counting::DownByOne => is_slow && (1..=MAX_LIVES).contains(&start),
            Counting::UpByOne => is_slow && start <= 1,
            Counting::DownByMore => false,
        }
    }

    /// The values with which one more count might end the game.
    pub fn last_values(&self) -> Vec<u8> {
        let from_zero: &[u8] =
            if self.counting == Counting::UpByOne { &[2, 3, 4] } else { &[1, 0] };
        from_zero.iter().map(|value| self.zero() + value).collect()
    }

    /// The byte that stands for none.
    pub fn zero(&self) -> u8 {
        if self.counts[0].old.is_ascii_digit() { DIGIT_ZERO } else { 0 }
    }
}

/// All the RAM at one moment.
struct Sample {
    frame: u64,
    bytes: Vec<u8>,
}

/// The counters in the recent past, with the highest score first.
pub async fn find(past: &Past) -> Vec<Counter> {
    let present = past.present();
    let now = past.last_frame();
    let banks = present.machine().model().hardware.banks();
    let sample = |machine: &Machine| Sample {
        frame: machine.frame(),
        bytes: Vec::from_iter(banks.iter().map(|&bank| machine.memory().bank(bank).as_slice()))
            .concat(),
    };
    let mut samples = vec![sample(present.machine())];
    for frame in Vec::from_iter(past.checkpoints().rev().take_while(|frame| now - frame <= REACH)) {
        let earlier = past.replay_towards(frame);
        if earlier.play().starts() != present.play().starts() {
            break;
        }
        samples.push(sample(earlier.machine()));
        pause().await;
    }
    samples.reverse();

    let mut counters = Vec::new();
    for index in 0..banks.len() * BANK_LENGTH {
        let location = Location { bank: banks[index / BANK_LENGTH], offset: index % BANK_LENGTH };
        if !SCREEN.contains(&location.address()) {
            counters.extend(best_counter(location, &changes_at(index, &samples), now));
        }
        if index.is_multiple_of(BANK_LENGTH / 8) {
            pause().await;
        }
    }
    counters.sort_by(|one, other| other.score.total_cmp(&one.score));
    counters
}

fn changes_at(index: usize, samples: &[Sample]) -> Vec<Change> {
    let changes = samples.windows(2).map(|pair| Change {
        frame: pair[0].frame,
        old: pair[0].bytes[index],
        new: pair[1].bytes[index],
    });
    changes.filter(|change| change.old != change.new).collect()
}

fn best_counter(location: Location, changes: &[Change], now: u64) -> Option<Counter> {
    let kinds = [Counting::DownByOne, Counting::DownByMore, Counting::UpByOne];
    let counters = kinds.into_iter().filter_map(|kind| Counter::of(location, kind, changes, now));
    counters.max_by(|one, other| one.score.total_cmp(&other.score))
}
