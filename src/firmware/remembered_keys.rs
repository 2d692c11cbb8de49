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

/// The number of frames after which a remembered key press expires, if the program has not called
/// INKEY$ in that time.
const STALE_AFTER: u64 = 100;
/// About the length of a real press in frames, during which every INKEY$ would see it.
const PRESS_LENGTH: u64 = 5;
/// The most presses of one key that can be queued, so that pressing it rapidly does not build up a
/// long lag.
const SAME_KEY_LIMIT: usize = 8;
const WAITING_LIMIT: usize = 256;
/// The number of recent INKEY$ calls whose positions are remembered. It is meant to exceed the
/// number of INKEY$s in any one loop.
const HISTORY_LENGTH: usize = 64;

/// Identifies one INKEY$ in the BASIC program, by the value of CH_ADD (the interpreter's position
/// in the program's text) when it runs.
pub type Site = u16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RememberedKeys {
    waiting: VecDeque<Press>,
    showing: Option<ShownPress>,
    /// Which INKEY$ made each of the latest keyboard scans, newest first.
    history: VecDeque<Site>,
    last_scan: Option<u64>,
    printed_since_scan: bool,
    /// The keys that the keyboard scan in progress will read in place of the real keyboard, if any.
    substitute: Option<Keys>,
    /// The frame in which BREAK was pressed, or `None` if BASIC has already seen the press.
    break_pressed: Option<u64>,
}

/// A key press that is waiting for an INKEY$ to read it.
#[derive(Clone, Debug, PartialEq)]
struct Press {
    keys: Keys,
    pressed_at: u64,
    /// Whether the program had printed nothing between its last keyboard scan and this press.
    at_still_screen: bool,
}

/// A press that one INKEY$ has seen, and that the others in its loop are yet to see.
#[derive(Clone, Debug, PartialEq)]
struct ShownPress {
    keys: Keys,
    last_shown: u64,
    seen_by: Vec<Site>,
    /// The other INKEY$s that seem to be in the same loop, because each ran exactly once in the
    /// loop's last iteration.
    others_in_loop: Vec<Site>,
}

/// The INKEY$ that has called KEY-SCAN, if any. Call it at `Landmark::KeyScan` or `KeyScanRead`.
pub fn scanning_site(machine: &Machine) -> Option<Site> {
    is_scan_for_inkey(machine.cpu.sp(), machine.memory()).then(|| machine.memory().word(CH_ADD))
}

/// Whether KEY-SCAN was called by INKEY$, judged by the return address on the stack.
pub fn is_scan_for_inkey(sp: u16, memory: &Memory) -> bool {
    returns::TO_INKEY.contains(&memory.stack_word(sp, 0))
}

impl RememberedKeys {
    /// Queues a press of `keys`, unless the queue already has too many.
    pub fn remember(&mut self, keys: Keys, now: u64) {
        if keys == Keys::BREAK {
            self.break_pressed = Some(now);
        }
        let since = self.last_scan.unwrap_or(0);
        self.waiting.retain(|press| now - press.pressed_at.max(since) <= STALE_AFTER);
        let same = self.waiting.iter().filter(|press| press.keys == keys).count();
        if same < SAME_KEY_LIMIT && self.waiting.len() < WAITING_LIMIT {
            self.waiting.push_back(Press {
                keys,
                pressed_at: now,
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

    /// Discards all the remembered presses. Call it when something other than INKEY$ has read them.
    pub fn forget(&mut self) {
        self.waiting.clear();
        self.showing = None;
    }

    /// Chooses which remembered press, if any, the INKEY$ at `site` will read in the keyboard scan
    /// that is starting. `now` is the frame number.
    pub fn start_scan(&mut self, site: Site, now: u64) {
        self.drop_stale(now);
        self.substitute = self.choose(site, now);
        self.history.push_front(site);
        self.history.truncate(HISTORY_LENGTH);
        self.last_scan = Some(now);
        self.printed_since_scan = false;
    }

    /// The keys that the keyboard scan in progress should read, or `None` to read the real
    /// keyboard.
    pub fn for_scan(&self) -> Option<Keys> {
        self.substitute
    }

    /// Returns the BREAK keys if BASIC's check for BREAK should see a remembered press of them.
    /// That check comes only between statements, and one statement can take seconds, so it could
    /// miss a short press.
    pub fn for_break_check(&self, now: u64) -> Option<Keys> {
        self.break_pressed.filter(|pressed_at| now - pressed_at <= STALE_AFTER).map(|_| Keys::BREAK)
    }

    pub fn forget_break(&mut self) {
        self.break_pressed = None;
    }

    /// Drops the presses that are out of date, if the program has not scanned the keys for a while.
    fn drop_stale(&mut self, now: u64) {
        let silence = self.last_scan.map(|scan| now - scan);
        if silence.is_some_and(|silence| silence <= STALE_AFTER) {
            return;
        }
        // Also drop a press that was made while the program was printing nothing, if it has printed
        // since. That press was meant for the old screen: in a falling-block game, an impatient
        // second SPACE must not drop the next piece.
        let new_scene = silence.is_some() && self.printed_since_scan;
        self.waiting.retain(|press| {
            now - press.pressed_at <= STALE_AFTER && !(new_scene && press.at_still_screen)
        });
        self.showing = None;
    }

    /// Picks the press that the INKEY$ at `site` reads: the press that other INKEY$s in its loop
    /// have just read, or else the next in the queue.
    fn choose(&mut self, site: Site, now: u64) -> Option<Keys> {
        if let Some(mut showing) = self.showing.take() {
            let is_recent = now - showing.last_shown <= PRESS_LENGTH;
            if showing.seen_by.contains(&site) {
                if is_recent {
                    // This INKEY$ has read the press already. Give it no remembered key, so that a
                    // program that waits for the key's release sees one.
                    return None;
                }
            } else if is_recent || showing.others_in_loop.contains(&site) {
                showing.seen_by.push(site);
                showing.last_shown = now;
                return Some(self.showing.insert(showing).keys);
            }
        }
        let keys = self.waiting.pop_front()?.keys;
        let others_in_loop = self.others_in_loop(site);
        self.showing =
            Some(ShownPress { keys, last_shown: now, seen_by: vec![site], others_in_loop });
        Some(keys)
    }

    /// The other INKEY$s that have scanned exactly once since the last scan by the one at `site`.
    fn others_in_loop(&self, site: Site) -> Vec<Site> {
        let length = self.history.iter().position(|&earlier| earlier == site).unwrap_or(0);
        let round = || self.history.iter().copied().take(length);
        round().filter(|&mate| round().filter(|&other| other == mate).count() == 1).collect()
    }
}
