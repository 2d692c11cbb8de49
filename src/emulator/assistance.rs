//! What happens at each of the ROM's landmarks.

use super::{Emulator, State};
use crate::basic::charset::control::ENTER;
use crate::firmware::Landmark;
use crate::firmware::editor::{self, Asker};
use crate::firmware::screen_editor::Prompt128;
use crate::firmware::sysvars::{KEY_WAITING, LAST_K};
use crate::firmware::{remembered_keys, saver};
use crate::machine::{Keys, Machine};

impl Emulator {
    /// Does what `landmark` calls for, and then executes the instruction there.
    pub(super) fn pass(&mut self, landmark: Landmark) {
        self.follow_printing(landmark);
        if self.state.playback.is_some() {
            return self.counted(Machine::execute);
        }
        let true_keys = self.state.machine.keys();
        if let Some(keys) = self.remembered_keys(landmark) {
            // For this one instruction only, so that the interrupt never sees them.
            self.state.machine.set_keys(keys);
            self.counted(Machine::execute);
            return self.state.machine.set_keys(true_keys);
        }
        self.follow_editing(landmark);
        self.follow_keyboard(landmark);
        self.follow_tape(landmark);
        if self.state.machine.take_outside_change().is_some() {
            self.break_off_recording();
        }
        self.counted(Machine::execute);
    }

    /// `place` is where a 128K's own editor is asking.
    fn serve_editor(&mut self, place: Option<Prompt128>) {
        let State { machine, keyboard, loading, starting, .. } = &mut self.state;
        keyboard.typist.prompt_128 = place;
        starting.at_prompt(&mut loading.stage, machine, &mut keyboard.typist);
        keyboard.serve_editor(machine);
        // Its loop is two instructions long, and nothing can get it out until the next interrupt.
        self.is_idle = place.is_some() && keyboard.editor_is_idle() && machine.interrupt_is_over();
    }

    fn remembered_keys(&mut self, landmark: Landmark) -> Option<Keys> {
        let (machine, remembered) = (&self.state.machine, &mut self.state.keyboard.remembered_keys);
        match landmark {
            Landmark::KeyScanRead => {
                remembered_keys::scanning_site(machine).and(remembered.for_scan())
            }
            Landmark::BreakSpaceRead => remembered.for_break_check(machine.frame()),
            Landmark::BreakShiftRead => {
                remembered.for_break_check(machine.frame()).inspect(|_| remembered.forget_break())
            }
            _ => None,
        }
    }

    fn follow_keyboard(&mut self, landmark: Landmark) {
        let (machine, keyboard) = (&mut self.state.machine, &mut self.state.keyboard);
        let now = machine.frame();
        let key_waiting = KEY_WAITING.is_set(machine.memory());
        match landmark {
            Landmark::KeyWanted => match editor::asker(machine) {
                Asker::Editor => self.serve_editor(None),
                Asker::Scroll if self.transcript.is_some() && !key_waiting => {
                    editor::give_key(machine, ENTER);
                }
                _ => {}
            },
            Landmark::KeyTaken if editor::asker(machine) != Asker::Editor => {
                keyboard.remembered_keys.forget();
                keyboard.note_reading();
            }
            Landmark::ScreenKeyWanted => {
                let place = Prompt128::of(machine.memory());
                self.serve_editor(Some(place));
            }
            Landmark::ReportKeyWanted => self.serve_editor(Some(Prompt128::Report)),
            Landmark::LineRejected => keyboard.typist.is_rejected = true,
            Landmark::LineEntered if !editor::line_goes_to_main_loop(machine) => {
                keyboard.hand_to_program(now);
            }
            Landmark::CommandStart => keyboard.hand_to_program(now),
            Landmark::KeyScan => {
                if let Some(site) = remembered_keys::scanning_site(machine) {
                    keyboard.remembered_keys.start_scan(site, now);
                    keyboard.note_reading();
                }
            }
            Landmark::PauseEnd if key_waiting => {
                keyboard.remembered_keys.keep_only_newest();
                keyboard.note_reading();
            }
            Landmark::PortRead => keyboard.note_reading(),
            Landmark::Peek if machine.cpu.registers().bc == LAST_K => keyboard.note_reading(),
            Landmark::Print => keyboard.remembered_keys.note_printing(),
            _ => {}
        }
    }

    fn follow_tape(&mut self, landmark: Landmark) {
        let (machine, loading) = (&mut self.state.machine, &mut self.state.loading);
        match landmark {
            Landmark::LoadCommand => loading.note_load_command(machine, &mut self.outputs),
            Landmark::LoadRequest => loading.note_load_request(machine, &mut self.outputs),
            Landmark::LoadBytes if self.options.traps => {
                let before = self.watch.is_some().then(|| machine.clone());
                loading.trap(machine, &mut self.outputs);
                if let Some((watch, old)) = self.watch.as_ref().zip(before) {
                    self.outputs
                        .accesses
                        .extend(watch.trapped_writes(old.memory(), machine.memory()));
                }
            }
            Landmark::SavePilot if self.options.traps => saver::end_pilot(machine),
            Landmark::SaveSynced => loading.saved.start_block(),
            Landmark::SaveNext if self.options.traps => {
                loading.saved.send(&saver::take_data(machine))
            }
            Landmark::SaveByte => loading.saved.send(&[saver::byte_sent(machine)]),
            Landmark::SaveEnd => loading.saved.end_block(machine.frame()),
            Landmark::Report => loading.note_report(machine.memory()),
            _ => {}
        }
    }

    fn follow_printing(&mut self, landmark: Landmark) {
        let Some(transcript) = &mut self.transcript else { return };
        transcript.follow(landmark, &self.state.machine);
        if self.state.machine.clock() < self.redo.heard_until {
            transcript.take();
        }
    }
}
