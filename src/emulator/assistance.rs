//! What happens at each of the ROM's landmarks.

use super::{Emulator, State};
use crate::basic::charset::control::ENTER;
use crate::firmware::editor::{self, Asker};
use crate::firmware::landmarks::Landmark;
use crate::firmware::screen_editor::Place;
use crate::firmware::sysvars::{KEY_WAITING, LAST_K};
use crate::firmware::{saver, taps};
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
        let registers = |emulator: &Self| {
            emulator.recorder.as_ref().map(|_| emulator.machine().cpu.registers())
        };
        let before = registers(self);
        self.follow_keyboard(landmark);
        self.follow_tape(landmark);
        if self.state.machine.memory_mut().take_was_poked() || registers(self) != before {
            self.break_off_recording();
        }
        self.counted(Machine::execute);
    }

    /// `place` is where a 128K's own editor is asking.
    fn serve_editor(&mut self, place: Option<Place>) {
        let State { machine, keyboard, loading, starting, .. } = &mut self.state;
        keyboard.typist.place = place;
        starting.at_prompt(&mut loading.stage, machine, &mut keyboard.typist);
        keyboard.serve_editor(machine);
        // Its loop is two instructions long, and nothing can get it out until the next interrupt.
        self.is_idle = place.is_some() && keyboard.editor_is_idle() && machine.is_inside_frame();
    }

    fn remembered_keys(&mut self, landmark: Landmark) -> Option<Keys> {
        let (machine, taps) = (&self.state.machine, &mut self.state.keyboard.taps);
        match landmark {
            Landmark::KeyScanRead => taps::scanning_site(machine).and(taps.for_scan()),
            Landmark::BreakSpaceRead => taps.for_break_check(machine.frame()),
            Landmark::BreakShiftRead => {
                taps.for_break_check(machine.frame()).inspect(|_| taps.forget_break())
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
                    editor::give_key(machine.memory_mut(), ENTER);
                }
                _ => {}
            },
            Landmark::KeyTaken if editor::asker(machine) != Asker::Editor => {
                keyboard.taps.forget();
                keyboard.note_reading();
            }
            Landmark::ScreenKeyWanted => {
                let place = Place::of(machine.memory());
                self.serve_editor(Some(place));
            }
            Landmark::ReportKeyWanted => self.serve_editor(Some(Place::Report)),
            Landmark::LineRejected => keyboard.typist.is_rejected = true,
            Landmark::LineEntered if !editor::line_goes_to_main_loop(machine) => {
                keyboard.hand_to_program(now);
            }
            Landmark::CommandStart => keyboard.hand_to_program(now),
            Landmark::KeyScan => {
                if let Some(site) = taps::scanning_site(machine) {
                    keyboard.taps.start_scan(site, now);
                    keyboard.note_reading();
                }
            }
            Landmark::PauseEnd if key_waiting => {
                keyboard.taps.keep_only_newest();
                keyboard.note_reading();
            }
            Landmark::PortRead => keyboard.note_reading(),
            Landmark::Peek if machine.cpu.registers().bc == LAST_K => keyboard.note_reading(),
            Landmark::Print => keyboard.taps.note_printing(),
            _ => {}
        }
    }

    fn follow_tape(&mut self, landmark: Landmark) {
        let (machine, loading) = (&mut self.state.machine, &mut self.state.loading);
        match landmark {
            Landmark::LoadCommand => loading.note_load_command(machine, &mut self.outputs),
            Landmark::LoadRequest => loading.note_load_request(machine, &mut self.outputs),
            Landmark::LoadBytes if self.options.traps => {
                let before = self.outputs.watch.is_some().then(|| machine.clone());
                loading.trap(machine, &mut self.outputs);
                before
                    .iter()
                    .for_each(|old| self.outputs.note_changes(old.memory(), machine.memory()));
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
        match landmark {
            Landmark::Print | Landmark::SerialPrint => {
                transcript.print(&self.state.machine, landmark == Landmark::SerialPrint)
            }
            Landmark::ClearScreen => transcript.end_line(),
            Landmark::Report => {
                transcript.end_line();
                transcript.set_muted(true);
            }
            Landmark::MessageStart | Landmark::LoadCommand => transcript.set_muted(true),
            Landmark::ScreenKeyWanted | Landmark::ReportKeyWanted => transcript.set_muted(true),
            Landmark::KeyWanted if editor::asker(&self.state.machine) == Asker::Editor => {
                transcript.set_muted(true);
            }
            Landmark::MessageEnd | Landmark::CommandStart => transcript.set_muted(false),
            _ => {}
        }
        if self.state.machine.clock() < self.redo.heard_until {
            transcript.take();
        }
    }
}
