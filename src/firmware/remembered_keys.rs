//! Remembers a short press of a key until BASIC's INKEY$ function reads it.
//!
//! INKEY$ gives only a key that is down at that very moment. A BASIC game may call it once a
//! second, and would miss nine presses in ten. So each press waits in a queue, and is shown to the
//! ROM's keyboard scan when INKEY$ next calls that. A game's loop often has several INKEY$s, one
//! for each key that it wants, and each of those sees the press once. Times are in frames.

use std::collections::VecDeque;

use super::addresses::returns;
use super::sysvars::CH_ADD;
use crate::hardware::machine::{Keys, Machine, Memory};

/// A program that has not looked for this long is not playing, and presses made for it go stale.
const PATIENCE: u64 = 100;
/// About the length of a real press, during which every INKEY$ would see it.
const PRESS_LENGTH: u64 = 5;
/// The most presses of one key that can wait, so that hammering on it builds up no long lag.
const SAME_KEY_LIMIT: usize = 8;
const WAITING_LIMIT: usize = 256;
/// How many scans are remembered. This is more than the INKEY$s of any one loop.
const HISTORY_LENGTH: usize = 64;

/// One INKEY$ in the program, known by the interpreter's place in the text.
pub type Site = u16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RememberedKeys {
    waiting: VecDeque<Press>,
    showing: Option<Showing>,
    /// The sites of the latest scans, newest first.
    history: VecDeque<Site>,
    last_scan: Option<u64>,
    printed_since_scan: bool,
    /// What the scan that is under way sees in place of the true keys.
    substitute: Option<Keys>,
    /// When BREAK was pressed, unless BASIC has seen it since.
    break_pressed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
struct Press {
    keys: Keys,
    made: u64,
    /// Whether nothing had been printed between the last scan and this press.
    at_still_screen: bool,
}

/// A press that one INKEY$ has seen, and that the others in its loop are yet to see.
#[derive(Clone, Debug, PartialEq)]
struct Showing {
    keys: Keys,
    last_shown: u64,
    seen_by: Vec<Site>,
    /// The other INKEY$s of the loop: those that scanned exactly once in its last round.
    loop_mates: Vec<Site>,
}

/// The INKEY$ that has called KEY-SCAN, if any. Call it at `Landmark::KeyScan` or `KeyScanRead`.
pub fn scanning_site(machine: &Machine) -> Option<Site> {
    is_scan_for_inkey(machine.cpu.sp(), machine.memory()).then(|| machine.memory().word(CH_ADD))
}

pub fn is_scan_for_inkey(sp: u16, memory: &Memory) -> bool {
    returns::TO_INKEY.contains(&memory.stack_word(sp, 0))
}

impl RememberedKeys {
    pub fn remember(&mut self, keys: Keys, now: u64) {
        if keys == Keys::BREAK {
            self.break_pressed = Some(now);
        }
        let since = self.last_scan.unwrap_or(0);
        self.waiting.retain(|press| now - press.made.max(since) <= PATIENCE);
        let same = self.waiting.iter().filter(|press| press.keys == keys).count();
        if same < SAME_KEY_LIMIT && self.waiting.len() < WAITING_LIMIT {
            self.waiting.push_back(Press {
                keys,
                made: now,
                at_still_screen: !self.printed_since_scan,
            });
        }
    }

    pub fn note_printing(&mut self) {
        self.printed_since_scan = true;
    }

    pub fn has_noted_printing(&self) -> bool {
        self.printed_since_scan
    }

    /// Drops all but the last press. After `PAUSE 0`, INKEY$ is meant to read the key that ended
    /// the pause and no older one.
    pub fn keep_only_newest(&mut self) {
        if let Some(newest) = self.waiting.pop_back() {
            self.waiting = VecDeque::from([newest]);
            self.showing = None;
        }
    }

    /// Forgets the presses so far, which something other than INKEY$ has taken.
    pub fn forget(&mut self) {
        self.waiting.clear();
        self.showing = None;
    }

    /// Decides what the scan by the INKEY$ at `site` will see.
    pub fn start_scan(&mut self, site: Site, now: u64) {
        self.drop_stale(now);
        self.substitute = self.choose(site, now);
        self.history.push_front(site);
        self.history.truncate(HISTORY_LENGTH);
        (self.last_scan, self.printed_since_scan) = (Some(now), false);
    }

    /// The keys to show to the scan that is under way, in place of the true ones.
    pub fn for_scan(&self) -> Option<Keys> {
        self.substitute
    }

    /// The keys to show to BASIC's check for BREAK. That check comes only between statements, and
    /// one statement can take seconds, so a press of BREAK is remembered too.
    pub fn for_break_check(&self, now: u64) -> Option<Keys> {
        self.break_pressed.filter(|made| now - made <= PATIENCE).map(|_| Keys::BREAK)
    }

    pub fn forget_break(&mut self) {
        self.break_pressed = None;
    }

    fn drop_stale(&mut self, now: u64) {
        let silence = self.last_scan.map(|scan| now - scan);
        if silence.is_some_and(|silence| silence <= PATIENCE) {
            return;
        }
        // A press at a screen that stood still, and has since been redrawn, was meant for the old
        // scene: an impatient second SPACE must not drop the next piece.
        let new_scene = silence.is_some() && self.printed_since_scan;
        self.waiting
            .retain(|press| now - press.made <= PATIENCE && !(new_scene && press.at_still_screen));
        self.showing = None;
    }

    /// Picks the press that the INKEY$ at `site` sees: the one that its loop is being shown, or the
    /// next in the queue.
    fn choose(&mut self, site: Site, now: u64) -> Option<Keys> {
        if let Some(mut showing) = self.showing.take() {
            let is_recent = now - showing.last_shown <= PRESS_LENGTH;
            if showing.seen_by.contains(&site) {
                if is_recent {
                    // A program that waits for the key to come up has to see it do so.
                    return None;
                }
            } else if is_recent || showing.loop_mates.contains(&site) {
                showing.seen_by.push(site);
                showing.last_shown = now;
                return Some(self.showing.insert(showing).keys);
            }
        }
        let keys = self.waiting.pop_front()?.keys;
        let loop_mates = self.loop_mates(site);
        self.showing = Some(Showing { keys, last_shown: now, seen_by: vec![site], loop_mates });
        Some(keys)
    }

    fn loop_mates(&self, site: Site) -> Vec<Site> {
        let length = self.history.iter().position(|&earlier| earlier == site).unwrap_or(0);
        let round = || self.history.iter().copied().take(length);
        round().filter(|&mate| round().filter(|&other| other == mate).count() == 1).collect()
    }
}
