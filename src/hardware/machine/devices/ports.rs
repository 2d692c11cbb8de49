//! How a device recognises its port.
//!
//! To save chips, a Spectrum's devices look at only a few of the sixteen address lines. So a device
//! answers many ports besides its documented one, and one port can reach several devices.

/// The ports whose address, masked by `lines`, equals `levels`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ports {
    /// The address lines that the device looks at.
    lines: u16,
    levels: u16,
}

impl Ports {
    pub const ALL: Self = Self::like(0, 0);

    /// The ports that look the same as `port` to a device that sees only the address `lines`.
    pub const fn like(port: u16, lines: u16) -> Self {
        Self { lines, levels: port & lines }
    }

    #[inline(always)]
    pub fn contains(self, port: u16) -> bool {
        port & self.lines == self.levels
    }
}

/// The mask of address line `number`, which circuit diagrams call A0 to A15.
pub const fn line(number: u32) -> u16 {
    1 << number
}
