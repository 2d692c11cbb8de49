//! Running ahead of the real machine, to hide a game's own delay.

use proptest::prelude::*;

use super::*;
use crate::hardware::audio::Sound;
use HostEvent::{Character, Down, Up};

const KEY: HostKey = HostKey::Enter;
/// Where the program keeps the mask of the bit that it shows, and the count of its frames.
const MASK: u16 = 32792;
const COUNT: u16 = 0x4000;

/// A program that counts its frames on the screen. While a key was down `delay` frames ago, it has a
/// red border and clicks in each frame.
fn late_program(delay: u8) -> String {
    // The interrupt goes through the ROM's run of 0xFF at 0x3900 to a JR at 65535, and so to an EI and
    // a RET. The ROM's own handler would take longer with a key down.
    #[rustfmt::skip]
    let code = [
        0x3E, 0x39, 0xED, 0x47, 0xED, 0x5E, // LD A,0x39; LD I,A; IM 2
        0x16, 0x00, 0x21, 0x00, 0x40, // LD D,0; LD HL,COUNT
        0x76, 0x34, // again: HALT; INC (HL)
        0xAF, 0xDB, 0xFE, 0xF6, 0xE0, 0xFE, 0xFF, // XOR A; IN A,(254); OR 0xE0; CP 0xFF
        0xCB, 0x12, 0x7A, 0xE6, 1 << delay, // RL D; LD A,D; AND mask
        0x28, 0x06, 0x3E, 0x12, 0xD3, 0xFE, 0x3E, 0x02, // JR Z,show; LD A,0x12; OUT (254),A; LD A,2
        0xD3, 0xFE, 0x18, 0xE6, // show: OUT (254),A; JR again
    ];
    let bytes = Vec::from_iter(code.iter().map(u8::to_string)).join(" ");
    format!(
        "type CLEAR 32767; poke 65535 24; poke 65524 251 201; poke 32768 {bytes}; type RANDOMIZE USR 32768; wait 10"
    )
}

impl User {
    fn with_late_program(delay: u8, lead: Lead) -> Self {
        let mut user = Self::set_up(TempDir::new().unwrap(), |it| it.settings.run_ahead = lead);
        user.run(&late_program(delay));
        for _ in 0..10 {
            user.next_frame(&[]);
        }
        user
    }

    /// What the player gets in the next turn, on a host that has all the spare time it wants.
    fn next_frame(&mut self, events: &[HostEvent]) -> (Box<Picture>, Sound) {
        self.now = self.app.tick(self.now, events, &mut self.session).next_at;
        self.app.use_spare_time(Duration::MAX, || Duration::ZERO, &mut self.session);
        (self.shown_picture(), self.app.sound(&self.session).clone())
    }

    fn shown_picture(&self) -> Box<Picture> {
        self.app.draw(&self.session, |frames, _| Box::new(frames.newest.clone()))
    }

    /// By how many frames the picture's count is ahead of the real machine's.
    fn lead(&self) -> u8 {
        count_in(&self.shown_picture()).wrapping_sub(self.peek(COUNT))
    }

    fn frames_until_red(&mut self) -> usize {
        let mut events = vec![Down(KEY)];
        let is_red = |_: &usize| self.next_frame(&std::mem::take(&mut events)).0.line(0)[0] != 0;
        let frames = (0..20).find(is_red).unwrap();
        self.next_frame(&[Up(KEY)]);
        frames
    }
}

fn count_in(picture: &Picture) -> u8 {
    let [across, down] = Picture::PAPER;
    picture.line(down.start)[across][..8].iter().fold(0, |count, &it| 2 * count + u8::from(it == 0))
}

#[test]
fn a_programs_delay_is_hidden_up_to_four_frames() {
    for (delay, left) in [(0, 0), (1, 0), (3, 0), (6, 2)] {
        let mut user = User::with_late_program(delay, Lead::Measured);
        assert_eq!((user.lead(), user.frames_until_red()), (delay.min(4), left), "{delay}");
    }
    assert_eq!(User::with_late_program(3, Lead::Frames(0)).frames_until_red(), 3);
    assert_eq!(User::with_late_program(3, Lead::Frames(2)).frames_until_red(), 1);
}

#[test]
fn the_lead_falls_when_the_delay_does_and_no_frame_is_skipped_or_repeated() {
    let mut user = User::with_late_program(3, Lead::Measured);
    user.session.apply(Command::Poke { address: MASK, bytes: vec![1 << 1] });
    let first = count_in(&user.shown_picture());
    for turn in 1..=60 {
        assert_eq!(count_in(&user.next_frame(&[]).0), first.wrapping_add(turn));
    }
    assert_eq!(user.lead(), 1);
}

#[test]
fn it_stands_down_at_another_speed_on_a_slow_host_for_a_script_and_at_the_prompt() {
    let mut user = User::with_late_program(3, Lead::Frames(3));
    let lead_after = |user: &mut User, frames| {
        (0..frames).for_each(|_| _ = user.next_frame(&[]));
        user.lead()
    };
    user.app.actions.pacer.go_faster();
    assert_eq!(lead_after(&mut user, 1), 0);
    user.app.actions.pacer.go_slower();
    assert_eq!(lead_after(&mut user, 3), 3);
    user.now += Duration::from_secs(1);
    assert_eq!([lead_after(&mut user, 1), lead_after(&mut user, 200)], [0, 3]);

    user.session.put_in_charge(InCharge::Step);
    let count = user.peek(COUNT);
    assert_eq!((lead_after(&mut user, 1), user.peek(COUNT)), (0, count.wrapping_add(1)));
    user.session.put_in_charge(InCharge::Player);

    user.keys("F5");
    user.run("wait 1s");
    user.next_frame(&[Character('1')]);
    assert!(user.app.run_ahead.output(&user.session).is_none());
}

#[test]
fn a_pause_keeps_the_picture_and_a_rewind_shows_the_real_machine() {
    let mut user = User::with_late_program(3, Lead::Measured);
    let shown = user.shown_picture();
    assert!(user.next_frame(&[Down(HostKey::Pause), Up(HostKey::Pause)]).0 == shown);
    user.session.rewind(2);
    assert_eq!(user.lead(), 0);
}

proptest! {
    #![proptest_config(crate::testing::seeded(6))]

    /// The plain machine is given each event at the frame at which the other's real machine got it.
    #[test]
    fn the_player_gets_just_the_frames_of_a_plain_machine_and_the_real_machine_is_the_same(
        delay in 1u8..7,
        gaps in prop::collection::vec(4usize..12, 12),
    ) {
        let frame = |user: &User| user.session.emulator().machine().frame();
        let mut ahead = User::with_late_program(delay, Lead::Measured);
        let mut plain = User::with_late_program(delay, Lead::Frames(0));
        let lead = u64::from(ahead.lead());
        (0..lead).for_each(|_| _ = ahead.next_frame(&[]));
        let mut given = std::collections::BTreeMap::new();
        for (gap, event) in gaps.into_iter().zip([Down(KEY), Up(KEY)].into_iter().cycle()) {
            for turn in 0..gap {
                let events = if turn == 0 { &[event][..] } else { &[] };
                let output = ahead.next_frame(events);
                given.insert(frame(&ahead) + lead, output);
                let (picture, sound) = plain.next_frame(events);
                prop_assert!(**ahead.session.emulator() == **plain.session.emulator());
                if let Some((early_picture, early_sound)) = given.remove(&frame(&plain)) {
                    prop_assert!(early_picture == picture);
                    prop_assert_eq!(early_sound.steps.len(), sound.steps.len());
                }
            }
        }
        prop_assert_eq!(given.len() as u64, lead);
    }
}
