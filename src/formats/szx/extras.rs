//! The machine state that SZX has no field for, such as the exact position on a tape.
//!
//! It is written as `name=number` words in the creator chunk's free-form data, which other
//! emulators ignore. `docs/files.md` lists the words. Saved files depend on them, so their meanings
//! must never change.

use std::collections::HashMap;

use crate::audio::{Counter, Envelope};
use crate::cpu::LastInstruction;
use crate::machine::Snapshot;
use crate::tape::{Bookmark, Deck, Levels, Route};

pub fn write(snapshot: &Snapshot, deck: Option<&Deck>) -> String {
    let last_instruction = snapshot.latches.last_instruction;
    let mut words: Vec<(&str, u64)> = vec![
        ("after-prefix", matches!(last_instruction, LastInstruction::Prefix { .. }).into()),
        ("flags-set", last_instruction.flags_set().into()),
        ("after-ld-a-i", (last_instruction == LastInstruction::Iff2Read).into()),
        ("after-fetch", snapshot.latches.ended_with_fetch.into()),
        ("nmi", snapshot.nmi_pending.into()),
        ("flash", snapshot.flash_counter.into()),
    ];
    if snapshot.sound_chip.is_some() {
        let Envelope { step, counter } = snapshot.envelope;
        words.extend([("envelope-step", step.into()), ("envelope-time", counter.0.into())]);
    }
    if let Some(deck) = deck {
        let Bookmark { route, levels, elapsed } = deck.bookmark();
        words.extend([("motor", deck.is_playing().into()), ("block", route.block as u64)]);
        words.extend([("elapsed", elapsed), ("next-level", levels.next_high.into())]);
        words.extend(levels.open.map(|high| ("last-level", high.into())));
        for (names, pair) in [(["loop", "passes"], route.repeat), (["call", "calls"], route.call)] {
            if let Some((block, count)) = pair {
                words.extend(names.into_iter().zip([block as u64, count.into()]));
            }
        }
    }
    let words: Vec<String> = words.iter().map(|(name, value)| format!("{name}={value}")).collect();
    words.join(" ")
}

/// Applies the words in `text` to a snapshot whose chunks have all been read.
pub fn apply(text: &str, snapshot: &mut Snapshot) {
    let pair = |word| {
        str::split_once(word, '=').and_then(|(name, value)| Some((name, value.parse().ok()?)))
    };
    let words: HashMap<&str, u64> = text.split([' ', '\0']).filter_map(pair).collect();
    let number = |name| words.get(name).copied();
    let is_set = |name| number(name) == Some(1);

    let latches = &mut snapshot.latches;
    if is_set("after-prefix") {
        latches.last_instruction = LastInstruction::Prefix { flags_set: is_set("flags-set") };
    } else if is_set("after-ld-a-i") {
        latches.last_instruction = LastInstruction::Iff2Read;
    }
    latches.ended_with_fetch = is_set("after-fetch");
    snapshot.nmi_pending = is_set("nmi");
    snapshot.flash_counter = number("flash").unwrap_or(0) as u8;
    snapshot.envelope = Envelope {
        step: (number("envelope-step").unwrap_or(0) as u8).into(),
        counter: Counter(number("envelope-time").unwrap_or(0) as u32),
    };

    if let (Some(deck), Some(elapsed)) = (&mut snapshot.deck, number("elapsed")) {
        let pair = |block, count| Some((number(block)? as usize, number(count)? as u16));
        let (repeat, call) = (pair("loop", "passes"), pair("call", "calls"));
        let route = Route { block: number("block").unwrap_or(0) as usize, repeat, call };
        let open = number("last-level").map(|level| level == 1);
        deck.wind_to(Bookmark {
            route,
            levels: Levels { next_high: is_set("next-level"), open },
            elapsed,
        });
        deck.set_motor(is_set("motor"));
    }
}
