//! The machine state that SZX has no field for, such as the exact position on a tape.
//!
//! It is written as `name=number` words in the creator chunk's free-form data, which other
//! emulators ignore. A few words have a list of numbers, with commas between them, and the printer's paper
//! is deflated and in base64. Saved files depend on the words, so their meanings must never change.
//!
//! | Names | Meaning |
//! |---|---|
//! | `after-prefix`, `after-ld-a-i`, `after-fetch`, `flags-set` | In that order, 1 if the last instruction was a lone prefix, was `LD A,I` or `LD A,R`, ended with an opcode fetch, or set the flags |
//! | `nmi`, `flash` | 1 if an NMI is pending; the count of frames that times the FLASH attribute |
//! | `envelope-step`, `envelope-time` | How far the AY's envelope has gone, and its counter |
//! | `motor`, `block`, `elapsed` | 1 if the tape is playing; its block, counted from 0; T-states into that block |
//! | `next-level`, `last-level` | At the start of that block: the level of the next pulse; the level of the last pulse, if no edge had ended it |
//! | `loop`, `passes`, `call`, `calls` | For a TZX loop, its first block and the passes still to come; for a TZX call, its block and the calls already made |
//! | `disk-written`, `disk-image`, `disk-id`, `disk-blank` | 1 if the disk has been written to; the CRC-32 and the id of the image that it came from, or the T-state at which it was put in blank. Drive B has `disk-b-written` and so on |
//! | `disk-unit` | Drive A and the controller, in the order of `DiskUnit::save_or_restore` |
//! | `drive-b` | Drive B, in the order of `Drives::save_or_restore_second` |
//! | `mouse` | X, Y and the buttons that are down |
//! | `turbosound` | 1 if the second AY is chosen; its selected register, its envelope's step, its 16 registers and its envelope's counter |
//! | `printer`, `paper` | The ZX Printer, in the order of `ZxPrinter::save_or_restore`; its rows of 32 bytes |

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use crate::formats::fields::{deflate, inflate};
use crate::hardware::audio::{Ay, Counter, Envelope};
use crate::hardware::cpu::LastInstruction;
use crate::hardware::disk::{DriveLetter, Numbers, Origin};
use crate::hardware::machine::{
    AddOns, DiskUnit, Mouse, Paper, PaperRow, Snapshot, TurboSound, ZxPrinter,
};
use crate::hardware::tape::{Bookmark, Deck, Levels, Route};

/// The names of the words that describe the disk in one drive.
struct DiskWords {
    written: &'static str,
    image: &'static str,
    id: &'static str,
    blank: &'static str,
}

const DISK_WORDS: [DiskWords; 2] = [
    DiskWords { written: "disk-written", image: "disk-image", id: "disk-id", blank: "disk-blank" },
    DiskWords {
        written: "disk-b-written",
        image: "disk-b-image",
        id: "disk-b-id",
        blank: "disk-b-blank",
    },
];
const PAPER: &str = "paper";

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
    for (letter, names) in DriveLetter::ALL.into_iter().zip(&DISK_WORDS) {
        let Some(disk) = snapshot.disks.as_ref().and_then(|it| it.drives[letter].disk.as_ref())
        else {
            continue;
        };
        words.push((names.written, disk.is_written.into()));
        match disk.origin {
            Origin::Image { crc, id } => {
                words.push((names.image, crc.into()));
                words.extend(id.map(|id| (names.id, id)));
            }
            Origin::Blank(time) => words.push((names.blank, time)),
        }
    }
    let mut words: Vec<String> =
        words.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let mut disks = snapshot.disks.clone();
    let mut add_ons = snapshot.add_ons.clone();
    for name in LISTS {
        let mut numbers = Numbers::Saving(Vec::new());
        pass_list(name, &mut disks, &mut add_ons, &mut numbers);
        if let Numbers::Saving(list) = numbers
            && !list.is_empty()
        {
            words.push(format!(
                "{name}={}",
                Vec::from_iter(list.iter().map(u64::to_string)).join(",")
            ));
        }
    }
    if !snapshot.paper.is_empty()
        && let Ok(packed) = deflate(snapshot.paper.rows_from(0).as_flattened())
    {
        words.push(format!("{PAPER}={}", BASE64_STANDARD_NO_PAD.encode(packed)));
    }
    words.join(" ")
}

fn paper_from_text(text: &str) -> Option<Paper> {
    let limit = Paper::MOST_ROWS * size_of::<PaperRow>();
    let (dots, _) = inflate(&BASE64_STANDARD_NO_PAD.decode(text).ok()?, limit as u64).ok()?;
    Some(dots.as_chunks().0.iter().copied().collect())
}

const DISK_UNIT: &str = "disk-unit";
const MOUSE: &str = "mouse";
const TURBO_SOUND: &str = "turbosound";
const DRIVE_B: &str = "drive-b";
const PRINTER: &str = "printer";
const LISTS: [&str; 5] = [DISK_UNIT, DRIVE_B, MOUSE, TURBO_SOUND, PRINTER];

/// Saves the state of the device called `name` to `numbers`, or restores it from them, according to
/// the mode of `numbers`. Does nothing if that device is not fitted.
fn pass_list(
    name: &str,
    disks: &mut Option<DiskUnit>,
    add_ons: &mut AddOns,
    numbers: &mut Numbers,
) {
    match (name, disks, add_ons) {
        (DISK_UNIT, Some(disks), _) => disks.save_or_restore(numbers),
        (DRIVE_B, Some(disks), _) if disks.drives.has_second => {
            disks.drives.save_or_restore_second(numbers)
        }
        (PRINTER, _, AddOns { printer, .. })
            if *printer != ZxPrinter::default() || matches!(numbers, Numbers::Restoring(_)) =>
        {
            printer.save_or_restore(numbers)
        }
        (MOUSE, _, AddOns { mouse: Some(Mouse { x, y, pressed }), .. }) => {
            numbers.bytes([x, y, pressed])
        }
        (
            TURBO_SOUND,
            _,
            AddOns { turbo_sound: Some(TurboSound { second, is_second_chosen }), .. },
        ) => {
            let Ay { mut selected, mut registers, envelope } = second.chip;
            let mut step = envelope.step as u8;
            let mut time = envelope.counter.0.into();
            numbers.flag(is_second_chosen);
            numbers.bytes([&mut selected, &mut step].into_iter().chain(&mut registers));
            numbers.time(&mut time);
            let envelope = Envelope { step: step.into(), counter: Counter(time as u32) };
            second.chip = Ay { selected, envelope, ..Ay::with_registers(registers) };
        }
        _ => {}
    }
}

/// Applies the `name=number` words in `text` to a snapshot. Call this after all of the file's chunks
/// have been read.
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

    let value_of =
        |name| text.split([' ', '\0']).find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    for name in LISTS {
        let Some(list) = value_of(name) else { continue };
        match name {
            DISK_UNIT if snapshot.hardware.disk_system().is_some() => {
                _ = snapshot.disks.get_or_insert_default()
            }
            DRIVE_B => snapshot.disks.iter_mut().for_each(|unit| unit.drives.has_second = true),
            TURBO_SOUND => _ = snapshot.add_ons.turbo_sound.get_or_insert_default(),
            _ => {}
        }
        let mut numbers =
            Numbers::Restoring(list.split(',').map(|it| it.parse().unwrap_or(0)).collect());
        pass_list(name, &mut snapshot.disks, &mut snapshot.add_ons, &mut numbers);
    }
    for (letter, names) in DriveLetter::ALL.into_iter().zip(&DISK_WORDS) {
        if let Some(disk) = snapshot.disks.as_mut().and_then(|it| it.drives[letter].disk.as_mut()) {
            let image = number(names.image)
                .map(|crc| Origin::Image { crc: crc as u32, id: number(names.id) });
            disk.origin = image.or(number(names.blank).map(Origin::Blank)).unwrap_or(disk.origin);
            disk.is_written = is_set(names.written);
        }
    }
    snapshot.paper = value_of(PAPER).and_then(paper_from_text).unwrap_or_default();

    if let (Some(deck), Some(elapsed)) = (&mut snapshot.deck, number("elapsed")) {
        let pair = |block, count| Some((number(block)? as usize, number(count)? as u16));
        let repeat = pair("loop", "passes");
        let call = pair("call", "calls");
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
