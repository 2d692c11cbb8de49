//! Looks through the rewind history. It replays copies, so the game itself stays where it is.

use std::ops::Range;

use crate::emulator::{Emulator, Past};
use crate::formats::Image;
use crate::session::CaptureKind;
use crate::trials::job::Job;
use crate::trials::task::run_to_frame;
use crate::trials::{SECOND, Spawn};
use crate::ui::{Action, Beside, Filmstrip, MenuEntry, Panel, Scrub, Thumbnail};

const MINUTE: u64 = 60 * SECOND;
/// The frames in a clip that has not been marked.
const USUAL_CLIP: u64 = 20 * SECOND;

pub struct Scrubber {
    past: Past,
    spawn: Spawn,
    pictures: Vec<Thumbnail>,
    /// The moment that the user has chosen.
    frame: u64,
    mark: Option<u64>,
    /// The moment whose picture was made last, and that picture.
    shown: (u64, Thumbnail),
    replay: Option<Job<(u64, Thumbnail)>>,
}

impl Scrubber {
    /// Starts at the present. `emulator` is the one whose past this is.
    pub fn new(past: Past, emulator: &Emulator, spawn: Spawn) -> Self {
        let (first, frame) = (past.first_frame(), past.last_frame());
        let picture = |index: u64| {
            let middle = first + (frame - first) * (2 * index + 1) / (2 * Filmstrip::COUNT as u64);
            let mut replay = past.replay_towards(middle);
            replay.run_frame();
            thumbnail(&replay)
        };
        let pictures = (0..Filmstrip::COUNT as u64).map(picture).collect();
        Self {
            past,
            spawn,
            pictures,
            frame,
            mark: None,
            shown: (frame, thumbnail(emulator)),
            replay: None,
        }
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The frames between the mark and the chosen moment, or else those just before that moment.
    pub fn clip(&self) -> Range<u64> {
        match self.mark {
            Some(mark) => mark.min(self.frame)..mark.max(self.frame),
            None => usual_clip(&self.past, self.frame),
        }
    }

    pub fn scrub(&mut self, scrub: Scrub) {
        let (first, last) = (self.past.first_frame(), self.past.last_frame());
        match scrub {
            Scrub::By(frames) => {
                self.frame = self.frame.saturating_add_signed(frames).clamp(first, last)
            }
            Scrub::To(position) => {
                let position = position.min(Filmstrip::LENGTH) as u64;
                self.frame = first + (last - first) * position / Filmstrip::LENGTH as u64;
            }
            Scrub::Mark => self.mark = self.mark.is_none().then_some(self.frame),
        }
    }

    /// Keeps the picture following the chosen moment. Returns whether there is a new picture. A replay
    /// is never cut short, so that pictures keep coming while a key is held.
    pub fn follow(&mut self) -> bool {
        let finished = self.replay.as_mut().and_then(Job::take_result);
        let has_picture = finished.is_some();
        if let Some(shown) = finished {
            (self.shown, self.replay) = (shown, None);
        }
        if self.replay.is_none() && self.shown.0 != self.frame {
            let frame = self.frame;
            let mut replay = self.past.replay_towards(frame.saturating_sub(1));
            self.replay = Some(Job::start(self.spawn, move || async move {
                run_to_frame(&mut replay, frame).await;
                (frame, thumbnail(&replay))
            }));
        }
        has_picture
    }

    /// Does a step of the replay, if no other thread is doing it. Returns whether there is more.
    pub fn step(&mut self) -> bool {
        self.replay.as_mut().is_some_and(Job::step)
    }

    pub fn panel(&self) -> Panel {
        let (first, last) = (self.past.first_frame(), self.past.last_frame());
        let back = last - self.frame;
        let unit = |label: &str, frames: u64, value: u64| {
            let actions = [-(frames as i64), frames as i64].map(|it| Action::Scrub(Scrub::By(it)));
            MenuEntry::new(label, (-(value as i64)).to_string(), actions[0].clone())
                .with_sideways(actions)
        };
        let clip = self.clip();
        let length = duration(clip.end - clip.start);
        let save = |label: &str, kind, help: &str| {
            MenuEntry::new(label, &length, Action::Clip(kind)).with_help(help)
        };
        let mark = if self.mark.is_some() { "marked" } else { "" };
        let entries = vec![
            MenuEntry::new("Play on from here", "", Action::PlayOn)
                .with_help("The moment that you leave is kept among the game's saves."),
            unit("Minutes", MINUTE, back / MINUTE),
            unit("Seconds", SECOND, back % MINUTE / SECOND),
            unit("Frames", 1, back % SECOND),
            MenuEntry::new("Mark a clip", mark, Action::Scrub(Scrub::Mark))
                .with_help("Mark one end of the clip, and then move to the other."),
            save("Save as a GIF", CaptureKind::Pictures, "The clip's pictures, to show anywhere."),
            save(
                "Save as an RZX",
                CaptureKind::Play,
                "The clip's play, which an emulator repeats exactly.",
            ),
        ];
        let position = |frame: u64| {
            ((frame - first) * Filmstrip::LENGTH as u64 / (last - first).max(1)) as usize
        };
        let whole = duration(last - first);
        let subtitle = match back {
            0 => format!("The present, after {whole}"),
            _ => format!("{} back, of {whole}", duration(back)),
        };
        let mut panel = Panel::list("Look back", entries, 0).with_subtitle(subtitle);
        panel.beside = Beside::Filmstrip(Filmstrip {
            picture: self.shown.1.clone(),
            pictures: self.pictures.clone(),
            position: position(self.frame),
            clip: [clip.start, clip.end].map(position),
        });
        panel
    }
}

/// The frames of the clip that ends at `frame`, if the user has marked none.
pub fn usual_clip(past: &Past, frame: u64) -> Range<u64> {
    frame.saturating_sub(USUAL_CLIP).max(past.first_frame())..frame
}

/// A number of frames as a time, such as "4.2 s" or "3 min 05 s".
pub fn duration(frames: u64) -> String {
    match (frames / MINUTE, frames % MINUTE / SECOND) {
        (0, seconds) => format!("{seconds}.{} s", frames % SECOND * 10 / SECOND),
        (minutes, seconds) => format!("{minutes} min {seconds:02} s"),
    }
}

fn thumbnail(emulator: &Emulator) -> Thumbnail {
    Thumbnail::new(Image::of_paper(emulator.picture()))
}
