//! Hidden numbers: the five bytes of binary that the ROM stores after each number in a program.
//!
//! A whole number up to 65535 is stored as a zero, a sign byte, the value in two bytes, and another
//! zero. Any other is floating point: an exponent byte, and then a 32-bit mantissa, high byte
//! first.
//!
//! The ROM builds the value digit by digit, and rounds at each step, so that 0.5 comes out just
//! under a half. This file copies that arithmetic, to give exactly the bytes that a Spectrum would.

/// The byte that comes before a hidden number in a line.
pub const MARKER: u8 = 0x0E;
pub type Hidden = [u8; 5];

/// The value of the exponent byte that stands for 2 to the power 0. The mantissa is a fraction, at
/// least 0.5 and less than 1.
const BIAS: i32 = 128;
const TOP_BIT: u64 = 1 << 31;
const TEN: Number = Number::Whole(10);

/// A number in a program. It is never negative, since a minus sign there is an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Whole(u16),
    Float { exponent: i32, mantissa: u64 },
}

impl Number {
    /// Works out a number from the digits before and after its point, each from 0 to 9, and its
    /// power of ten. Returns `None` where the ROM would report "Number too big".
    pub fn from_digits(whole: &[u8], fraction: &[u8], power: i32) -> Option<Self> {
        let digit = |&digit: &u8| Self::Whole(digit.into());
        let mut value = Self::Whole(0);
        for next in whole.iter().map(digit) {
            value = next.plus(value.times(TEN)?)?;
        }
        let mut weight = Self::Whole(1);
        for next in fraction.iter().map(digit) {
            weight = weight.divided_by(TEN)?;
            value = value.plus(next.times(weight)?)?;
        }
        let mut left = power.unsigned_abs();
        let mut factor = TEN;
        while left > 0 {
            if left % 2 == 1 {
                value = if power < 0 { value.divided_by(factor)? } else { value.times(factor)? };
            }
            left /= 2;
            if left > 0 {
                factor = factor.times(factor)?;
            }
        }
        Some(value)
    }

    /// The five bytes that the ROM stores for this number.
    pub fn hidden(self) -> Hidden {
        match self {
            Self::Whole(whole) => [0, 0, whole as u8, (whole >> 8) as u8, 0],
            Self::Float { exponent, mantissa } => {
                // The mantissa's top bit is always set, so it is not stored. Its place holds the
                // sign, which is 0 here.
                let [first, second, third, fourth] = ((mantissa - TOP_BIT) as u32).to_be_bytes();
                [exponent as u8, first, second, third, fourth]
            }
        }
    }

    /// The number's exponent and mantissa, or `None` for zero.
    fn parts(self) -> Option<(i32, u64)> {
        match self {
            Self::Whole(0) => None,
            Self::Whole(whole) => {
                let spare = u32::from(whole).leading_zeros();
                Some((BIAS + 32 - spare as i32, u64::from(whole) << spare))
            }
            Self::Float { exponent, mantissa } => Some((exponent, mantissa)),
        }
    }

    /// Makes a number from a 33-bit mantissa, whose lowest bit is used only for rounding. Returns
    /// `None` on overflow.
    fn rounded(exponent: i32, long_mantissa: u64) -> Option<Self> {
        let (exponent, mantissa) = match (exponent, long_mantissa.div_ceil(2)) {
            (..0, _) => return Some(Self::Whole(0)),
            (0, _) => (1, TOP_BIT),
            (_, mantissa) if mantissa == 2 * TOP_BIT => (exponent + 1, TOP_BIT),
            unchanged => unchanged,
        };
        (exponent <= u8::MAX.into()).then_some(Self::Float { exponent, mantissa })
    }

    fn plus(self, other: Self) -> Option<Self> {
        if let (Self::Whole(first), Self::Whole(second)) = (self, other)
            && let Some(sum) = first.checked_add(second)
        {
            return Some(Self::Whole(sum));
        }
        let first = self.parts();
        let second = other.parts();
        let (exponent, larger) = first.max(second)?;
        let aligned = first.min(second).map_or(0, |(smaller_exponent, smaller)| {
            (2 * smaller).checked_shr((exponent - smaller_exponent) as u32).unwrap_or(0).div_ceil(2)
        });
        match larger + aligned {
            sum if sum < 2 * TOP_BIT => Self::rounded(exponent, 2 * sum),
            sum => Self::rounded(exponent + 1, sum),
        }
    }

    fn times(self, other: Self) -> Option<Self> {
        if let (Self::Whole(first), Self::Whole(second)) = (self, other)
            && let Some(product) = first.checked_mul(second)
        {
            return Some(Self::Whole(product));
        }
        let (Some(first), Some(second)) = (self.parts(), other.parts()) else {
            return Some(Self::Whole(0));
        };
        let product = first.1 * second.1;
        let shift = product.leading_zeros();
        Self::rounded(first.0 + second.0 - BIAS - shift as i32, product << shift >> 31)
    }

    fn divided_by(self, other: Self) -> Option<Self> {
        let second = other.parts()?;
        let Some(first) = self.parts() else {
            return Some(Self::Whole(0));
        };
        let exponent = first.0 - second.0 + BIAS;
        let quotient = (first.1 << 32) / second.1;
        // The ROM's division does not compute a 34th bit, so it truncates a quotient below one
        // instead of rounding it.
        match quotient {
            _ if quotient < 2 * TOP_BIT => Self::rounded(exponent, 2 * quotient),
            _ => Self::rounded(exponent + 1, quotient),
        }
    }
}
