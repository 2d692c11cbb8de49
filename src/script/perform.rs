//! Starts a step: does what can be done at once, and says what the step then has to wait for.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::checks;
use super::debugging::{self, DebugFiles};
use super::expect_screen::expect_screen;
use super::finding;
use super::host::{Host, print};
use super::source::Script;
use super::step::{Button, Step, Time};
use super::waiting::{self, StepFailed, Wait};
use crate::debug::Expression;
use crate::emulator::{Command, Forecast, Transport};
use crate::hardware::disk::DriveLetter;
use crate::session::{OpenMode, Session};
use crate::store;
use crate::text::diagnostics::printable;

const NO_TAPE: &str = "there is no tape in the deck";

pub fn start(
    step: Step,
    script: &mut Script,
    debug_files: &mut DebugFiles,
    session: &mut Session,
    host: &mut dyn Host,
) -> Result<Option<Wait>> {
    let machine = session.emulator().machine();
    let now = machine.frame();
    let model = *machine.model();
    // A snapshot may start in the middle of a frame. The rest of that frame does not count towards
    // a wait. Nor does a key press count the rest of a frame in which the debugger has stopped.
    let part_frame = u64::from(if session.emulator().is_between_frames() {
        machine.interrupt_is_over()
    } else {
        matches!(step, Step::Press(..))
    });
    let after = |time: Time| match time.frames(&model) {
        0 => now,
        frames => frames.saturating_add(now + part_frame),
    };
    match step {
        Step::Type(_) if !session.emulator().can_type() => {
            bail!(
                "`type` does not work with this ROM, whose editor is not the standard one; use `press`"
            )
        }
        Step::Type(text) => {
            session.apply(Command::TakeOver);
            return Ok(Some(Wait::Editor(text)));
        }
        Step::Press(keys, time) => {
            Button::hold_all(&keys, session);
            return Ok(Some(Wait::Release(keys, after(time))));
        }
        Step::Hold(keys) => Button::hold_all(&keys, session),
        Step::Release(keys) => Button::release_all(&keys, session),
        Step::Wait(time) => return Ok(Some(Wait::Frame(after(time)))),
        Step::WaitFor(text) => return Ok(Some(Wait::Text(text, Vec::new()))),
        Step::Expect(text) if waiting::screen_contains(session.emulator(), &text) => {}
        Step::Expect(_) => bail!(StepFailed::new("that is not on the screen", session)),
        Step::WaitUntil(condition) => {
            session.debugger().scope_for_tests(machine).check_condition(&condition, false)?;
            return Ok(Some(Wait::Condition(condition)));
        }
        Step::ExpectNot(text) if !waiting::screen_contains(session.emulator(), &text) => {}
        Step::ExpectNot(_) => bail!(StepFailed::new("that is on the screen", session)),
        Step::ExpectScreen(path) => expect_screen(host.files()?, &path, session)?,
        Step::Assert(condition) => checks::assert(&condition, session)?,
        Step::Text => print(&session.screen_text(), session, host)?,
        Step::Cells(aspect) => print(&checks::cells(aspect, session), session, host)?,
        Step::LoadBytes(address, path) => poke(&address, host.files()?.read(&path)?, session)?,
        Step::SaveBytes(address, count, path) => {
            let address = session.debugger().scope(machine).address(&address, count)?;
            host.files()?.write(&path, &Vec::from_iter(address.bytes(count, machine.memory())))?;
        }
        Step::Peek { address, count } => {
            let address = session.debugger().scope(machine).address(&address, count)?;
            let bytes: Vec<_> =
                address.bytes(count, machine.memory()).map(|byte| byte.to_string()).collect();
            print(&(bytes.join(" ") + "\n"), session, host)?;
        }
        Step::Poke { address, bytes } => poke(&address, bytes, session)?,
        Step::Regs => print(&format!("{}\n", machine.cpu.registers()), session, host)?,
        Step::FindLives => print(&finding::lives(session.emulator()), session, host)?,
        Step::FindDelay => print(&finding::delay(session.emulator()), session, host)?,
        Step::FindKeys => print(&finding::keys(session.emulator()), session, host)?,
        Step::FindControls => print(&finding::controls(session.emulator()), session, host)?,
        Step::ExplainControls => print(&finding::guesses(session.emulator()), session, host)?,
        Step::Open(path) => {
            store::open(host.files()?, &path, OpenMode::AsItStands, session)?;
            if session.emulator().play().game().is_some_and(|game| game.path == path) {
                debug_files.follow_program(&path, session, host)?;
            }
            return Ok(Some(Wait::Start));
        }
        Step::Nmi => session.apply(Command::Nmi),
        Step::Reset => {
            session.reset(None);
            return Ok(Some(Wait::Start));
        }
        Step::Tape(transport) => {
            let blocks = session.emulator().tape().context(NO_TAPE)?.blocks().len();
            if let Transport::WindTo(block @ 1..) = transport {
                ensure!(block < blocks, "the tape's last block is number {blocks}");
            }
            session.apply(Command::Tape(transport));
        }
        Step::BlankDisk(letter) => match host.files() {
            Ok(files) => store::insert_blank_disk(files, letter, session)?,
            Err(_) => session.insert_blank_disk(letter)?,
        },
        Step::OpenInDriveB(path) => store::open_in_drive_b(host.files()?, &path, session)?,
        Step::SaveDiskB(path, format) => {
            store::save_disk(host.files()?, DriveLetter::B, &path, format, session)?
        }
        Step::SavePrintout(path) => store::save_printout(host.files()?, &path, session)?,
        Step::Track(track) => session.play_track(track)?,
        Step::Mouse(right, down) => {
            ensure!(
                machine.add_ons().mouse.is_some(),
                "there is no mouse; --kempston-mouse plugs one in"
            );
            session.apply(Command::MoveMouse(right, down));
        }
        Step::WaitForEnd
            if session.emulator().playback().is_some() || session.emulator().ending().is_some() =>
        {
            return Ok(Some(Wait::RecordingEnd));
        }
        Step::WaitForEnd => {
            if let Some(playlist) = session.playlist() {
                return Ok(Some(Wait::Frame(
                    playlist
                        .playing(now)
                        .1
                        .context("the file does not say how long this track is")?,
                )));
            } else if machine.drives().disks().next().is_some() && machine.deck().is_spent() {
                return Ok(Some(Wait::DiskIdle(now)));
            }
            session.emulator().tape().context(NO_TAPE)?;
            // Count any stop block that the tape is already waiting at, so that this step waits for
            // the next stop block.
            let stops_met = machine.deck().past_gap().stops_met();
            return Ok(Some(Wait::TapeEnd(stops_met, Forecast::default())));
        }
        Step::Save(path, format) => store::save(host.files()?, &path, format, session)?,
        Step::Rewind(time) => {
            let wanted = time.frames(&model);
            let gone = session.rewind(wanted);
            if gone < wanted {
                session.reports().warn(anyhow!(
                    "`rewind` went back only {gone} frames, to the start of the rewind history"
                ));
            }
        }
        Step::Record(path, kind) => store::record(host.files()?, &path, kind, session)?,
        Step::StopRecording => session.stop_capture()?,
        Step::Help(text) => print(&text, session, host)?,
        Step::Quit => script.quit(),
        Step::Debug(step) => {
            let text = debugging::start(step, script.is_typed(), debug_files, session, host)?;
            // Escape control characters, because the text may include a label that was read from a
            // file.
            let text: String = text.lines().map(|line| printable(line) + "\n").collect();
            if !text.is_empty() {
                print(&text, session, host)?;
            }
            return Ok(session.debugger().goal().map(Wait::Goal));
        }
    }
    Ok(None)
}

fn poke(address: &Expression, bytes: Vec<u8>, session: &mut Session) -> Result<()> {
    let machine = session.emulator().machine();
    let address = session.debugger().scope(machine).address(address, bytes.len())?;
    if address.resolved(machine.memory()).bank.is_none() {
        session
            .reports()
            .warn(anyhow!("{} is in the ROM, which a poke cannot change", address.value));
    }
    session.apply(match address.bank {
        Some(bank) => Command::PokeBank { bank: bank.into(), address: address.value, bytes },
        None => Command::Poke { address: address.value, bytes },
    });
    Ok(())
}
