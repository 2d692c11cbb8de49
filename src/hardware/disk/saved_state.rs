//! A controller's state as a list of numbers, so that a snapshot can be taken in mid-command.
//!
//! Each controller has one method that passes all its fields to a [`Numbers`], in a fixed order.
//! That method both saves and restores, so the two cannot disagree. Stored snapshots depend on the
//! order: add new fields only at the end.

use std::collections::VecDeque;

/// The limit below which restored times are kept, so that no sum of them can overflow.
const LATEST: u64 = 1 << 56;

/// A controller's fields as a list of numbers, which is being either saved or restored.
pub enum Numbers {
    Saving(Vec<u64>),
    /// The numbers still to be restored. Any fields that are left over when they run out become
    /// zero.
    Restoring(VecDeque<u64>),
}

impl Numbers {
    /// Saves or restores a time, or any other large number.
    pub fn time(&mut self, field: &mut u64) {
        match self {
            Self::Saving(numbers) => numbers.push(*field),
            Self::Restoring(numbers) => *field = numbers.pop_front().unwrap_or(0) % LATEST,
        }
    }

    /// Saves `value` and returns it, or returns the next number that is to be restored.
    fn pass(&mut self, mut value: u64) -> u64 {
        self.time(&mut value);
        value
    }

    pub fn bytes<'a>(&mut self, fields: impl IntoIterator<Item = &'a mut u8>) {
        fields.into_iter().for_each(|field| *field = self.pass((*field).into()) as u8);
    }

    pub fn flag(&mut self, field: &mut bool) {
        *field = self.pass((*field).into()) != 0;
    }

    pub fn index(&mut self, field: &mut usize) {
        *field = (self.pass(*field as u64) as u16).into();
    }

    pub fn list(&mut self, field: &mut Vec<u8>) {
        let mut length = field.len();
        self.index(&mut length);
        field.resize(length, 0);
        self.bytes(field);
    }

    /// Saves or restores a field whose value is one of `all`.
    pub fn choice<T: Copy + PartialEq>(&mut self, field: &mut T, all: &[T]) {
        let mut index = all.iter().position(|one| one == field).unwrap_or(0);
        self.index(&mut index);
        *field = all[index % all.len()];
    }
}
