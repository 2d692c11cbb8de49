//! Does what can be done of a step at once.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};

use super::opening::Manner;
use super::session::Session;
use super::step::{Button, Step, Time};
use super::waiting::{self, StepFailed, Wait};
use crate::console;
use crate::emulator::{Command, Forecast, Transport};
use crate::machine::RAM_START;

const NO_TAPE: &str = "there is no tape in the deck";

impl<W: Write> Session<W> {
    /// Returns what it then has to wait for.
    pub(super) fn start(&mut self, step: Step) -> Result<Option<Wait>> {
        let machine = self.emulator.machine();
        let (now, model) = (machine.frame(), *machine.model());
        // The rest of a snapshot's frame is not one of the whole frames that were asked for.
        // Nor, for keys, is the rest of one that the debugger has stopped in.
        let part_frame = u64::from(match self.emulator.is_between_frames() {
            true => machine.is_inside_frame(),
            false => matches!(step, Step::Press(..)),
        });
        let after = |time: Time| match time.frames(&model) {
            0 => now,
            frames => frames.saturating_add(now + part_frame),
        };
        match step {
            Step::Type(_) | Step::Press(..) => self.debugging.unheeded.note_typing(machine.clock()),
            Step::Wait(_) | Step::WaitFor(_) | Step::WaitForEnd | Step::Rewind(_) | Step::Reset => {
                self.debugging.unheeded.forget()
            }
            _ => {}
        }
        match step {
            Step::Type(_) if !self.emulator.can_type() => {
                bail!("this ROM's editor is not the one that spectris knows; use `press`")
            }
            Step::Type(text) => {
                self.emulator.apply(Command::TakeOver);
                return Ok(Some(Wait::Editor(text)));
            }
            Step::Press(keys, time) => {
                self.hold(&keys);
                return Ok(Some(Wait::Release(keys, after(time))));
            }
            Step::Hold(keys) => self.hold(&keys),
            Step::Release(keys) => waiting::release(&keys, &mut self.emulator),
            Step::Wait(time) => return Ok(Some(Wait::Frame(after(time)))),
            Step::WaitFor(text) => return Ok(Some(Wait::Text(text, Vec::new()))),
            Step::Expect(text) if waiting::screen_contains(&self.emulator, &text) => {}
            Step::Expect(_) => bail!(StepFailed::new("that is not on the screen", &self.emulator)),
            Step::Text => self.print(&waiting::screen(&self.emulator))?,
            Step::Peek { address, count } => {
                let address = self.debugging.scope(&self.emulator).address(&address, count)?;
                let bytes: Vec<_> =
                    machine.memory().bytes(address, count).map(|it| it.to_string()).collect();
                self.print(&(bytes.join(" ") + "\n"))?;
            }
            Step::Poke { address, bytes } => {
                let address =
                    self.debugging.scope(&self.emulator).address(&address, bytes.len())?;
                if address < RAM_START {
                    console::warn(format_args!(
                        "{address} is in the ROM, which a poke cannot change"
                    ));
                }
                self.emulator.apply(Command::Poke { address, bytes });
            }
            Step::Regs => self.print(&format!("{}\n", machine.cpu.registers()))?,
            Step::Open(path) => {
                self.open(&path, Manner::AsItStands)?;
                self.debugging.unheeded.forget();
                return Ok(Some(Wait::Start));
            }
            Step::Nmi => self.emulator.apply(Command::Nmi),
            Step::Reset => {
                self.reset();
                return Ok(Some(Wait::Start));
            }
            Step::Tape(transport) => {
                let blocks = self.emulator.tape().context(NO_TAPE)?.blocks().len();
                if let Transport::WindTo(block @ 1..) = transport {
                    ensure!(block < blocks, "the tape's last block is number {blocks}");
                }
                self.emulator.apply(Command::Tape(transport));
            }
            Step::WaitForEnd
                if self.emulator.playback().is_some() || self.emulator.ending().is_some() =>
            {
                return Ok(Some(Wait::RecordingEnd));
            }
            Step::WaitForEnd => {
                self.emulator.tape().context(NO_TAPE)?;
                // A stop block that the tape is already waiting at has had its turn.
                let stops_met = machine.deck().past_gap().stops_met();
                return Ok(Some(Wait::TapeEnd(stops_met, Forecast::default())));
            }
            Step::Save(path, format) => self.save(&path, format)?,
            Step::Rewind(time) => {
                let wanted = time.frames(&model);
                self.emulator.foresee_edits();
                let gone = self.emulator.rewind(wanted);
                if gone < wanted {
                    console::warn(format_args!(
                        "`rewind` went back only {gone} frames, to the oldest that is kept"
                    ));
                }
            }
            Step::Record(path, recorded) => self.start_recording(&path, recorded)?,
            Step::StopRecording => self.stop_recording()?,
            Step::Help(text) => self.print(&text)?,
            Step::Quit => self.script.quit(),
            Step::Debug(step) => {
                let text =
                    self.debugging.start(step, &mut self.emulator, self.script.is_typed())?;
                if !text.is_empty() {
                    // It may hold a label from a file.
                    self.print(
                        &text
                            .lines()
                            .map(|line| console::printable(line) + "\n")
                            .collect::<String>(),
                    )?;
                }
                return Ok(self.debugging.goal().map(Wait::Goal));
            }
        }
        Ok(None)
    }

    fn hold(&mut self, buttons: &[Button]) {
        buttons.iter().for_each(|button| self.emulator.apply(button.command(true)));
    }
}
