//! The five bytes that the ROM hides after each number in a program. They are worked out digit by
//! digit in the ROM's own arithmetic, which rounds so that 0.5 comes out just under a half.

/// In a line, this comes before the five bytes.
pub const MARKER: u8 = 0x0E;
pub type Hidden = [u8; 5];

/// A mantissa of a half or more, as 32 bits, has this exponent if the number is below one.
const BIAS: i32 = 128;
const TOP_BIT: u64 = 1 << 31;
const TEN: Number = Number::Whole(10);

/// Never negative: in a program a minus sign is an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Whole(u16),
    Float { exponent: i32, mantissa: u64 },
}

impl Number {
    /// From digits, 0 to 9 each. Nothing, if the ROM would say "Number too big".
    pub fn from_digits(whole: &[u8], fraction: &[u8], power: i32) -> Option<Self> {
        let digit = |&digit: &u8| Self::Whole(digit.into());
        let mut value = Self::Whole(0);
        for next in whole.iter().map(digit) {
            value = next.plus(value.times(TEN)?)?;
        }
        let mut place = Self::Whole(1);
        for next in fraction.iter().map(digit) {
            place = place.over(TEN)?;
            value = value.plus(next.times(place)?)?;
        }
        let (mut left, mut factor) = (power.unsigned_abs(), TEN);
        while left > 0 {
            if left % 2 == 1 {
                value = if power < 0 { value.over(factor)? } else { value.times(factor)? };
            }
            left /= 2;
            if left > 0 {
                factor = factor.times(factor)?;
            }
        }
        Some(value)
    }

    pub fn hidden(self) -> Hidden {
        match self {
            Self::Whole(whole) => [0, 0, whole as u8, (whole >> 8) as u8, 0],
            Self::Float { exponent, mantissa } => {
                // The top bit is always set, so the sign takes its place.
                let [first, second, third, fourth] = ((mantissa - TOP_BIT) as u32).to_be_bytes();
                [exponent as u8, first, second, third, fourth]
            }
        }
    }

    /// Nothing for zero.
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

    /// From a mantissa of 33 bits, whose last is only for rounding.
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
        let (first, second) = (self.parts(), other.parts());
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

    fn over(self, other: Self) -> Option<Self> {
        let (Some(first), second) = (self.parts(), other.parts()?) else {
            return Some(Self::Whole(0));
        };
        let (exponent, quotient) = (first.0 - second.0 + BIAS, (first.1 << 32) / second.1);
        // The ROM never works out a 34th bit, so a quotient below one is not rounded.
        match quotient {
            _ if quotient < 2 * TOP_BIT => Self::rounded(exponent, 2 * quotient),
            _ => Self::rounded(exponent + 1, quotient),
        }
    }
}
