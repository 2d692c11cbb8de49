//! Finds the landmarks in the ROMs of one machine, and says when the CPU has come to one.

use super::addresses::RomMap;
use super::landmark::Landmark;
use super::rom;
use crate::hardware::cpu::AddressSet;
use crate::hardware::machine::{Machine, Memory, Model, Rom, RomId};

/// Every address at which any ROM has a landmark.
pub fn addresses() -> impl Iterator<Item = u16> {
    let groups = RomMap::ALL.into_iter().flat_map(|map| map.landmarks);
    groups.flat_map(|&(_, landmarks)| landmarks).map(|&(address, _)| address)
}

/// The landmarks of the ROMs that one machine has.
#[derive(PartialEq, Eq)]
pub struct Landmarks {
    /// Each landmark with its address and its ROM, sorted by address and then by ROM.
    found: Vec<((u16, RomId), Landmark)>,
    stops: Box<AddressSet>,
}

impl Landmarks {
    /// Finds the landmarks in a model's ROMs. `rom_48` is the image for a model that has only one
    /// ROM, and the user may have supplied it.
    pub fn of(model: &Model, rom_48: &Rom) -> Self {
        let mut found = Vec::new();
        for (id, image) in rom::images(model, rom_48) {
            for &(code, landmarks) in RomMap::of(id).landmarks {
                let is_there = |&&(address, _): &&(u16, Landmark)| {
                    id != RomId::Basic
                        || rom::is_amstrads_at(image, address)
                            && code.iter().all(|range| rom::is_amstrads_in(image, range.clone()))
                };
                let present = landmarks.iter().filter(is_there);
                found.extend(present.map(|&(address, landmark)| ((address, id), landmark)));
            }
        }
        found.sort_by_key(|&(key, _)| key);
        Self { stops: AddressSet::of(found.iter().map(|&((address, _), _)| address)), found }
    }

    /// The addresses at which the CPU has to stop. Whether there is a landmark at one of them
    /// depends on which ROM is paged in at the time.
    pub fn stops(&self) -> &AddressSet {
        &self.stops
    }

    /// The landmark at the instruction that the CPU is about to execute, if there is one.
    pub fn at(&self, machine: &Machine) -> Option<Landmark> {
        let pc = machine.cpu.pc();
        let may_be_at_one = self.stops.contains(pc) && !machine.cpu.is_halted();
        may_be_at_one.then(|| self.at_address(pc, machine.memory()))?
    }

    /// The landmark at `address` in whichever ROM is paged in there, if there is one.
    #[inline]
    pub fn at_address(&self, address: u16, memory: &Memory) -> Option<Landmark> {
        let here = (address, memory.rom_at(address)?);
        let index = self.found.binary_search_by_key(&here, |&(key, _)| key).ok()?;
        Some(self.found[index].1)
    }

    pub fn has(&self, wanted: Landmark) -> bool {
        self.found.iter().any(|&(_, landmark)| landmark == wanted)
    }
}
