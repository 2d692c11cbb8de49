//! The help that the emulator gives at each of the ROM's landmarks.

use super::edits::{Edit, EditKind};
use super::state::State;
use crate::basic::charset::control::ENTER;
use crate::firmware::editor::{self, Asker};
use crate::firmware::screen_editor::Prompt128;
use crate::firmware::sysvars::{KEY_WAITING, LAST_K};
use crate::firmware::{Landmark, loader, printout, remembered_keys, saver};
use crate::hardware::machine::{Keys, Outputs, Watch};

/// What the core has left to do after a landmark.
pub enum LandmarkOutcome {
    /// The instruction at the landmark must read these keys instead of the keys that are really
    /// down.
    ShowKeys(Keys),
    /// The BASIC program has been edited, and the core must report the edit.
    Report(Edit),
    /// The ROM's editor is waiting for a key, and there is none to give it before the next
    /// interrupt, however often it asks.
    EditorServed,
}

/// Gives the assistance that belongs to `landmark`, just before the CPU executes the instruction
/// there. Returns `None` if the core has nothing more to do.
pub fn assist(
    landmark: Landmark,
    state: &mut State,
    outputs: &mut Outputs,
    watch: Option<&Watch>,
) -> Option<LandmarkOutcome> {
    let State {
        machine,
        keyboard,
        tapes,
        edits,
        options,
        transcript,
        play,
        auto_start,
        line_printer,
        ..
    } = state;
    let now = machine.frame();
    let memory = machine.memory();
    match landmark {
        Landmark::KeyWanted => match editor::asker(machine) {
            Asker::Editor => return serve_editor(state, None),
            // Answer `scroll?` with ENTER, so that a transcript does not stop at every screenful.
            Asker::Scroll
                if transcript.is_some()
                    && !options.waits_at_scroll
                    && !KEY_WAITING.is_set(memory) =>
            {
                editor::give_key(machine, ENTER);
            }
            Asker::Scroll | Asker::Other => {}
        },
        Landmark::ScreenKeyWanted => {
            let prompt = Prompt128::of(memory);
            return serve_editor(state, Some(prompt));
        }
        Landmark::ReportKeyWanted => return serve_editor(state, Some(Prompt128::Report)),
        Landmark::KeyTaken => {
            if editor::asker(machine) != Asker::Editor {
                keyboard.remembered.forget();
                keyboard.note_reading();
            }
        }
        Landmark::LineRejected => keyboard.typist.is_rejected = true,
        Landmark::LineEntered => {
            if !editor::line_goes_to_main_loop(machine) {
                keyboard.hand_to_program(now);
            }
        }
        Landmark::LineStoreStart => edits.start(EditKind::Typed, memory),
        Landmark::RenumberStart => edits.start(EditKind::Renumbered, memory),
        Landmark::EditEnd => return edits.finish(memory).map(LandmarkOutcome::Report),
        Landmark::CommandStart => {
            edits.start(EditKind::Poked, memory);
            auto_start.at_command(machine);
            keyboard.hand_to_program(now);
        }
        Landmark::Report => {
            tapes.note_report(memory);
            // If a typed line does not fit in memory, the ROM gives an error report after deleting
            // the old line of that number. That deletion is an edit.
            return edits.finish(memory).map(LandmarkOutcome::Report);
        }

        Landmark::KeyScan => {
            if let Some(site) = remembered_keys::scanning_site(machine) {
                keyboard.remembered.start_scan(site, now);
                keyboard.note_reading();
            }
        }
        Landmark::KeyScanRead => {
            remembered_keys::scanning_site(machine)?;
            return keyboard.remembered.for_scan().map(LandmarkOutcome::ShowKeys);
        }
        Landmark::BreakSpaceRead | Landmark::BreakShiftRead => {
            let keys = keyboard.remembered.for_break_check(now)?;
            if landmark == Landmark::BreakShiftRead {
                keyboard.remembered.forget_break();
            }
            return Some(LandmarkOutcome::ShowKeys(keys));
        }
        Landmark::PauseEnd if KEY_WAITING.is_set(memory) => {
            keyboard.remembered.keep_only_newest();
            keyboard.note_reading();
        }
        Landmark::PortRead => keyboard.note_reading(),
        Landmark::Peek if machine.cpu.registers().bc == LAST_K => keyboard.note_reading(),
        Landmark::PauseEnd | Landmark::Peek => {}
        Landmark::Print => keyboard.remembered.note_printing(),

        Landmark::LoadCommand => {
            // A program that LOAD brings from a tape does not count as an edit by the user.
            edits.cancel();
            tapes.note_load_command(loader::wanted_header(machine), machine, outputs);
        }
        Landmark::Plus3LoadCommand => {
            edits.cancel();
            tapes.note_load_command(loader::plus_3_wanted_header(machine)?, machine, outputs);
        }
        Landmark::LoadRequest => {
            play.return_to_game();
            tapes.note_load_request(machine, outputs);
        }
        Landmark::LoadBytes | Landmark::SavePilot | Landmark::SaveNext if !options.traps => {}
        Landmark::LoadBytes => {
            let watched = watch.map(|watch| (watch, machine.clone()));
            tapes.trap(machine, outputs);
            if let Some((watch, before)) = watched {
                outputs.accesses.extend(watch.trapped_writes(before.memory(), machine.memory()));
            }
        }
        Landmark::SavePilot => saver::end_pilot(machine),
        Landmark::SaveSynced => tapes.saved.start_block(),
        Landmark::SaveNext => tapes.saved.send(&saver::take_data(machine)),
        Landmark::SaveByte => tapes.saved.send(&[saver::byte_sent(machine)]),
        Landmark::SaveEnd => tapes.saved.end_block(now),

        Landmark::PrinterByte => line_printer.receive(machine.cpu.a(), machine.paper_mut()),
        Landmark::PrinterCheck => machine.make_parallel_printer_ready(),
        Landmark::CopyLine => {
            // Only someone who has asked for the printer, or for true speed, waits for the paper.
            if transcript.is_some() || options.traps && machine.would_connect_printer() {
                printout::copy_line(machine);
            }
        }

        // These landmarks matter only to the transcript.
        Landmark::SerialPrint
        | Landmark::ClearScreen
        | Landmark::MessageStart
        | Landmark::MessageEnd => {}
    }
    None
}

/// Gives any waiting program, command or key to an editor that is asking for a key. `prompt_128`
/// says which prompt is on the screen, if the editor is 128 BASIC's.
fn serve_editor(state: &mut State, prompt_128: Option<Prompt128>) -> Option<LandmarkOutcome> {
    let State { machine, keyboard, tapes, auto_start, .. } = state;
    keyboard.typist.prompt_128 = prompt_128;
    auto_start.at_prompt(&mut tapes.stage, machine, &mut keyboard.typist);
    keyboard.serve_editor(machine);
    (keyboard.editor_is_idle() && machine.interrupt_is_over())
        .then_some(LandmarkOutcome::EditorServed)
}
