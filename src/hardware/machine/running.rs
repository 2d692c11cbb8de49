//! Runs a machine: its frames, its interrupts, and the choice of a bus for its CPU.

use super::Machine;
use super::board::IDLE_BUS;
use super::bus::SpectrumBus;
use super::hardware::RomId;
use super::outputs::Outputs;
use super::probes::{Follower, Probes};
use super::requests::Requests;
use super::watch::Watch;
use super::watched_bus::WatchedBus;
use crate::cpu::{AddressSet, Bus, Cpu, LONGEST_INSTRUCTION};

/// The T-states of IN A,(n), the quickest instruction that reads a port.
const SHORTEST_INPUT: u32 = 11;

impl Machine {
    /// Prepares `outputs` for a new frame: clears the last frame's sound and paging requests, and
    /// records the starting state of each AY.
    pub fn start_frame(&self, outputs: &mut Outputs) {
        outputs.requests = Requests::default();
        let sound = &mut outputs.sound;
        let model = &self.board.model;
        sound.steps.clear();
        sound.length = model.frame_length();
        let second =
            self.board.add_ons.turbo_sound.as_ref().map(|turbo_sound| turbo_sound.second.chip);
        let first = self.board.has_ay().then_some(self.board.ay.chip);
        for (chip, start) in sound.chips.iter_mut().zip([first, second]) {
            chip.start = start;
            chip.writes.clear();
        }
    }

    pub fn frame_is_over(&self) -> bool {
        self.board.now >= self.board.model.frame_length()
    }

    /// Ends the frame, even if its time is not up: an RZX recording says when its frames end. The
    /// next frame starts with any T-states by which the last instruction overran this one.
    pub fn end_frame(&mut self, outputs: &mut Outputs) {
        let overrun = self.board.now.checked_sub(self.board.model.frame_length());
        let time = overrun.filter(|&time| time < 2 * LONGEST_INSTRUCTION).unwrap_or(0);
        self.board.end_frame(time, &self.memory, outputs);
    }

    /// Sets the T-state within the frame to one at which the CPU is sure to see the ULA's interrupt.
    /// The count of T-states since power-on is unchanged. Call this only between frames.
    pub fn restart_at_interrupt(&mut self) {
        let model = self.board.model;
        if !(model.marginal_interrupt..model.interrupt_length).contains(&self.board.now) {
            self.board.restart_at(model.marginal_interrupt);
        }
    }

    pub fn run_frame(&mut self, outputs: &mut Outputs) {
        self.start_frame(outputs);
        while !self.frame_is_over() {
            if !self.offer_interrupt(outputs, None) {
                let end = self.board.model.frame_length();
                self.run(outputs, Probes::default(), AddressSet::empty(), end, None);
            }
        }
        self.end_frame(outputs);
    }

    /// Runs until the present frame has read the ULA's port `reads` times. Returns false if the frame is
    /// over first.
    pub fn run_to_ula_read(&mut self, reads: u32, outputs: &mut Outputs) -> bool {
        while self.board.ula.reads < reads {
            if self.frame_is_over() {
                return false;
            }
            if !self.offer_interrupt(outputs, None) {
                // The last read that is wanted cannot start any sooner than this.
                let soonest = self.board.now + (reads - self.board.ula.reads - 1) * SHORTEST_INPUT;
                let until = self.board.model.frame_length().min(soonest + 1);
                self.run(outputs, Probes::default(), AddressSet::empty(), until, None);
            }
        }
        true
    }

    /// Executes instructions until the T-state `until` at the latest, on the fastest kind of bus that
    /// suits the current paging and probes. Stops sooner if the paging changes, if a watchpoint is
    /// hit, or if an interrupt may be due. Returns true if it stopped because the next instruction is
    /// at one of `stops`.
    pub fn run(
        &mut self,
        outputs: &mut Outputs,
        probes: Probes,
        stops: &AddressSet,
        until: u32,
        follower: Option<Follower>,
    ) -> bool {
        let may_interrupt = !self.interrupt_is_over() || self.has_nmi_pending();
        let until = if may_interrupt { until.min(self.board.now + 1) } else { until };
        self.memory.follow_fetch(self.cpu.pc());
        let rom = self.memory.rom_at(0);
        let follower = match follower {
            Some(follower) if !self.cpu.is_halted() => Some((follower, rom)),
            _ => None,
        };
        if self.is_watched(&probes) {
            let (cpu, bus) = self.on_watched_bus(outputs, probes);
            run_on(cpu, bus, until, stops, follower)
        } else if self.memory.is_flat() {
            let (cpu, bus) = self.on_bus::<false>(outputs, probes);
            run_on(cpu, bus, until, stops, follower)
        } else {
            let (cpu, bus) = self.on_bus::<true>(outputs, probes);
            run_on(cpu, bus, until, stops, follower)
        }
    }

    /// Borrows the machine as two parts: its CPU, and a bus through which the CPU reaches memory and
    /// the devices.
    pub(super) fn on_bus<'a, const PAGED: bool>(
        &'a mut self,
        outputs: &'a mut Outputs,
        probes: Probes<'a>,
    ) -> (&'a mut Cpu, SpectrumBus<'a, PAGED>) {
        (&mut self.cpu, SpectrumBus::new(&mut self.board, &mut self.memory, outputs, probes))
    }

    fn is_watched(&self, probes: &Probes) -> bool {
        probes.watch.is_some() || self.memory.has_tr_dos() || self.board.shows_snow()
    }

    /// Splits the machine into its CPU and a `WatchedBus`, which checks every access that matters.
    fn on_watched_bus<'a>(
        &'a mut self,
        outputs: &'a mut Outputs,
        probes: Probes<'a>,
    ) -> (&'a mut Cpu, WatchedBus<'a>) {
        let watch = probes.watch;
        let (cpu, bus) = self.on_bus(outputs, probes);
        (cpu, WatchedBus::new(bus, watch))
    }

    /// Accepts an interrupt if one is due, and otherwise executes one instruction. Unlike `run`, this
    /// never skips a loop.
    pub fn step(&mut self, outputs: &mut Outputs) {
        if !self.offer_interrupt(outputs, None) {
            self.execute(outputs, Probes::default());
        }
    }

    /// Executes one instruction, without offering an interrupt first.
    pub fn execute(&mut self, outputs: &mut Outputs, probes: Probes) {
        self.memory.follow_fetch(self.cpu.pc());
        if self.is_watched(&probes) {
            let (cpu, bus) = self.on_watched_bus(outputs, probes);
            cpu.step(bus);
        } else {
            let (cpu, bus) = self.on_bus::<true>(outputs, probes);
            cpu.step(bus);
        }
    }

    /// Offers the CPU any interrupt that is due. Returns whether it accepted one.
    pub fn offer_interrupt(&mut self, outputs: &mut Outputs, watch: Option<&Watch>) -> bool {
        if self.board.nmi_pending {
            self.board.nmi_pending = !self.interrupt(outputs, watch, true);
            return !self.board.nmi_pending;
        }
        let now = self.board.now;
        let model = &self.board.model;
        now < model.interrupt_length
            && (now >= model.marginal_interrupt || self.cpu.latches().ended_with_fetch)
            && !self.memory.layout().scld.masks_interrupts()
            && self.force_interrupt(outputs, watch)
    }

    /// Offers the CPU a maskable interrupt whatever the time. Returns whether it was accepted.
    pub fn force_interrupt(&mut self, outputs: &mut Outputs, watch: Option<&Watch>) -> bool {
        self.interrupt(outputs, watch, false)
    }

    fn interrupt(&mut self, outputs: &mut Outputs, watch: Option<&Watch>, is_nmi: bool) -> bool {
        fn offer(cpu: &mut Cpu, mut bus: impl Bus, is_nmi: bool) -> bool {
            let is_accepted =
                if is_nmi { cpu.nmi(&mut bus) } else { cpu.interrupt(&mut bus, IDLE_BUS) };
            bus.finish();
            is_accepted
        }
        let (cpu, bus) = self.on_bus(outputs, Probes::default());
        match watch {
            Some(_) => offer(cpu, WatchedBus::new(bus, watch), is_nmi),
            None => offer(cpu, bus, is_nmi),
        }
    }
}

/// Runs the CPU on `bus`, and returns true if it stopped at one of `stops`. `follower` is a callback
/// for each instruction, paired with the ROM that is paged in. That ROM cannot change during the run,
/// because any paging ends the run.
fn run_on(
    cpu: &mut Cpu,
    bus: impl Bus,
    until: u32,
    stops: &AddressSet,
    follower: Option<(Follower, Option<RomId>)>,
) -> bool {
    match follower {
        Some((follower, rom)) => {
            cpu.run_followed(bus, until, stops, |instruction| follower(instruction, rom))
        }
        None => cpu.run(bus, until, stops),
    }
}
