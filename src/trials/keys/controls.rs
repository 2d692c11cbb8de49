//! The six controls of a game, and the input that works each.

use crate::emulator::Input;
use crate::hardware::machine::Switch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Up,
    Down,
    Left,
    Right,
    Fire,
    Fire2,
}

impl Control {
    pub const ALL: [Self; 6] =
        [Self::Up, Self::Down, Self::Left, Self::Right, Self::Fire, Self::Fire2];

    /// The Kempston's switch for this control. The two have the same name.
    pub fn switch(self) -> Switch {
        Switch::ALL[self as usize]
    }
}

/// The input for each control, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls(pub [Option<Input>; Control::ALL.len()]);

impl Controls {
    pub fn get(&self, control: Control) -> Option<Input> {
        self.0[control as usize]
    }

    pub fn set(&mut self, control: Control, input: Input) {
        self.0[control as usize] = Some(input);
    }

    /// These controls, with any that they lack taken from `other`. No input is used twice.
    pub fn completed_by(self, other: Self) -> Self {
        let unused = other.0.map(|input| input.filter(|&it| !self.0.contains(&Some(it))));
        Self(std::array::from_fn(|index| self.0[index].or(unused[index])))
    }

    /// Whether `other` has the same left and right. If these lack that pair, it must have the same up and down.
    pub fn agree_with(&self, other: Self) -> bool {
        let upright = other.get(Control::Up).zip(other.get(Control::Down)).map(<[Input; 2]>::from);
        self.opposites().is_some_and(|pair| [other.opposites(), upright].contains(&Some(pair)))
    }

    /// Two inputs that move the player in opposite ways: left and right, or else up and down.
    pub fn opposites(&self) -> Option<[Input; 2]> {
        let pair = |first, second| Some([self.get(first)?, self.get(second)?]);
        pair(Control::Left, Control::Right).or(pair(Control::Up, Control::Down))
    }
}
