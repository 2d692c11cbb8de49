//! Remembers a short tap until INKEY$ reads it. A BASIC game may look at the keyboard once a
//! second, and would miss nine taps in ten. Times are in frames.

use std::collections::VecDeque;

use super::sysvars::CH_ADD;
use crate::machine::{Keys, Machine};

/// Where KEY-SCAN returns to when INKEY$ has called it, in a 48K's ROM and in a 128K's.
const IN_INKEY: [u16; 2] = [0x2649, 0x3B6F];

/// A program that has not looked for this long is not playing, and taps made for it go stale.
const PATIENCE: u64 = 100;
/// About the length of a real tap, during which every INKEY$ would see it.
const TAP_LENGTH: u64 = 5;
/// Hammering on a key must not build up a long lag.
const SAME_KEY_LIMIT: usize = 8;
const WAITING_LIMIT: usize = 256;
/// More INKEY$s than any one loop has.
const HISTORY_LENGTH: usize = 64;

/// One INKEY$ in the program, known by the interpreter's place in the text.
pub type Site = u16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Taps {
    waiting: VecDeque<Tap>,
    showing: Option<Showing>,
    /// The sites of the latest scans, newest first.
    history: VecDeque<Site>,
    last_scan: Option<u64>,
    printed_since_scan: bool,
    /// What the scan that is under way sees in place of the true keys.
    substitute: Option<Keys>,
    break_tapped: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
struct Tap {
    keys: Keys,
    made: u64,
    /// Nothing had been printed since the last scan.
    at_still_screen: bool,
}

/// A tap that one INKEY$ has seen, and that the others in its loop are yet to see.
#[derive(Clone, Debug, PartialEq)]
struct Showing {
    keys: Keys,
    last_shown: u64,
    seen_by: Vec<Site>,
    /// The sites that were each scanned once the last time round.
    loop_mates: Vec<Site>,
}

/// At `Landmark::KeyScan` or `KeyScanRead`, the INKEY$ that is scanning, if one is.
pub fn scanning_site(machine: &Machine) -> Option<Site> {
    IN_INKEY.contains(&machine.stack_word(0)).then(|| machine.memory().word(CH_ADD))
}

impl Taps {
    pub fn remember(&mut self, keys: Keys, now: u64) {
        if keys == Keys::BREAK {
            self.break_tapped = Some(now);
        }
        let since = self.last_scan.unwrap_or(0);
        self.waiting.retain(|tap| now - tap.made.max(since) <= PATIENCE);
        let same = self.waiting.iter().filter(|tap| tap.keys == keys).count();
        if same < SAME_KEY_LIMIT && self.waiting.len() < WAITING_LIMIT {
            self.waiting.push_back(Tap {
                keys,
                made: now,
                at_still_screen: !self.printed_since_scan,
            });
        }
    }

    pub fn note_printing(&mut self) {
        self.printed_since_scan = true;
    }

    /// After `PAUSE 0`, INKEY$ is meant to read the key that ended the pause and no older one.
    pub fn keep_only_newest(&mut self) {
        if let Some(newest) = self.waiting.pop_back() {
            self.waiting = VecDeque::from([newest]);
            self.showing = None;
        }
    }

    /// Forgets the taps so far, which something other than INKEY$ has taken.
    pub fn forget(&mut self) {
        self.waiting.clear();
        self.showing = None;
    }

    pub fn start_scan(&mut self, site: Site, now: u64) {
        self.drop_stale(now);
        self.substitute = self.choose(site, now);
        self.history.push_front(site);
        self.history.truncate(HISTORY_LENGTH);
        (self.last_scan, self.printed_since_scan) = (Some(now), false);
    }

    pub fn for_scan(&self) -> Option<Keys> {
        self.substitute
    }

    /// BASIC looks for BREAK only between statements, and one statement can take seconds.
    pub fn for_break_check(&self, now: u64) -> Option<Keys> {
        self.break_tapped.filter(|made| now - made <= PATIENCE).map(|_| Keys::BREAK)
    }

    pub fn forget_break(&mut self) {
        self.break_tapped = None;
    }

    fn drop_stale(&mut self, now: u64) {
        let silence = self.last_scan.map(|scan| now - scan);
        if silence.is_some_and(|silence| silence <= PATIENCE) {
            return;
        }
        // A tap at a screen that stood still, and has since been redrawn, was meant for the old
        // scene: an impatient second SPACE must not drop the next piece.
        let new_scene = silence.is_some() && self.printed_since_scan;
        self.waiting
            .retain(|tap| now - tap.made <= PATIENCE && !(new_scene && tap.at_still_screen));
        self.showing = None;
    }

    fn choose(&mut self, site: Site, now: u64) -> Option<Keys> {
        if let Some(mut showing) = self.showing.take() {
            let is_recent = now - showing.last_shown <= TAP_LENGTH;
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
