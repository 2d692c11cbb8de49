//! When frames run, and when they are undone, by the keys that a host reports.

use super::*;
use HostEvent::{Down, FocusLost, Up};

const F12: HostKey = HostKey::Function(12);
const SECOND: Duration = Duration::from_secs(1);

impl User {
    /// Plays a host for some time. It sleeps for as long as it is told to, and then for the next of
    /// `oversleeps` in milliseconds. Returns how many frames the machine has moved, and how many of
    /// them were heard.
    fn host(&mut self, mut events: &[HostEvent], time: Duration, oversleeps: &[u64]) -> (i64, u32) {
        let frame = |user: &Self| user.session.emulator().machine().frame() as i64;
        let start = frame(self);
        let end = self.now + time;
        let mut heard = 0;
        let mut oversleeps = oversleeps.iter().cycle();
        loop {
            let tick = self.app.tick(self.now, std::mem::take(&mut events), &mut self.session);
            heard += u32::from(tick.sound.is_some());
            assert!(tick.next_at <= self.now + TURN);
            if tick.next_at > self.now && self.now == end {
                return (frame(self) - start, heard);
            } else if tick.next_at > self.now {
                let oversleep = Duration::from_millis(*oversleeps.next().unwrap_or(&0));
                self.now = end.min(tick.next_at + oversleep);
            }
        }
    }

    pub fn frames_in(&mut self, events: &[HostEvent], time: Duration) -> i64 {
        self.host(events, time, &[]).0
    }
}

#[test]
fn a_minute_has_3005_frames_however_badly_the_host_sleeps() {
    // A 48K's frame is 69,888 T-states at 3.5 MHz.
    assert_eq!(User::new().host(&[], 60 * SECOND, &[0, 3, 1, 45, 0, 7]), (3005, 3005));
}

#[test]
fn a_suspend_is_not_raced_through() {
    let mut user = User::new();
    user.frames_in(&[], SECOND);
    user.now += 3600 * SECOND;
    assert_eq!(user.frames_in(&[], Duration::ZERO), 1);
}

#[test]
fn a_pause_a_menu_and_the_debugger_stop_the_machine_and_no_time_is_made_up() {
    let mut user = User::new();
    for key in [HostKey::Pause, HostKey::Function(1)] {
        assert_eq!(user.frames_in(&[Down(key), Up(key)], SECOND / 10), 0);
        assert_eq!(user.frames_in(&[Down(key), Up(key)], SECOND), 51);
    }
    user.session.put_in_charge(InCharge::Debugger);
    assert_eq!(user.frames_in(&[], SECOND), 0);
    let next_frame = [Down(HostKey::LeftShift), Down(HostKey::Pause), FocusLost];
    assert_eq!(user.frames_in(&next_frame, SECOND), 1);
}

#[test]
fn the_rewind_key_goes_back_three_times_as_fast_until_it_comes_up_or_the_past_runs_out() {
    let mut user = User::new();
    user.frames_in(&[], 10 * SECOND);
    assert_eq!(user.host(&[Down(F12)], SECOND - TURN, &[]), (-150, 0));
    assert_eq!(user.notice(), "3.0 s back");
    assert_eq!(user.frames_in(&[Up(F12)], SECOND), 51);
    user.frames_in(&[Down(F12)], 5 * SECOND);
    assert_eq!(user.notice(), "The rewind history goes no further back");
    assert!(user.frames_in(&[FocusLost], SECOND) > 50);
}

#[test]
fn fast_forward_is_ten_times_as_fast_and_silent_and_double_speed_is_heard() {
    let mut user = User::new();
    assert_eq!(user.host(&[Down(HostKey::LeftShift), Down(F12)], SECOND, &[]), (501, 0));
    let faster = [Down(HostKey::PageUp), Up(HostKey::PageUp)];
    let events = [&[FocusLost, Down(HostKey::LeftCtrl)][..], &faster, &faster].concat();
    // One frame is due as the second starts, and 100.16 more within it.
    assert_eq!(user.host(&events, SECOND, &[]), (101, 101));
}

#[test]
fn a_boot_takes_no_time_and_is_neither_shown_nor_heard() {
    let mut user = User::new();
    let tick = user.app.tick(user.now, &[Down(HostKey::Function(5))], &mut user.session);
    assert!(!tick.is_worth_showing && tick.sound.is_none() && tick.next_at <= user.now);
    user.frames_in(&[], Duration::ZERO);
    assert!(user.session.screen_text().contains("1982"));
}

#[test]
fn a_notice_stays_for_three_seconds() {
    let mut user = User::new();
    user.keys("F5");
    user.frames_in(&[], 3 * SECOND - TURN);
    assert!(user.notice().starts_with("Reset"));
    user.frames_in(&[], TURN);
    assert_eq!(user.notice(), "");
}
