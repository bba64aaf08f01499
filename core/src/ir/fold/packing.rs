//! The `pack*` and `unpack*` functions.

use super::{Operand, from_number, number};
use crate::ir::Bits;
use crate::language::{Math, Scalar};

/// How one component is stored in a field of a packed word.
#[derive(Clone, Copy)]
enum Format {
    Unorm,
    Snorm,
    Half,
    Raw,
}

pub fn apply(math: Math, operand: Operand) -> Option<Vec<Bits>> {
    use Math::*;
    let (format, size, count) = match math {
        PackUnorm2x16 | UnpackUnorm2x16 => (Format::Unorm, 16, 2),
        PackSnorm2x16 | UnpackSnorm2x16 => (Format::Snorm, 16, 2),
        PackUnorm4x8 | UnpackUnorm4x8 => (Format::Unorm, 8, 4),
        PackSnorm4x8 | UnpackSnorm4x8 => (Format::Snorm, 8, 4),
        PackHalf2x16 | UnpackHalf2x16 => (Format::Half, 16, 2),
        PackDouble2x32 | PackInt2x32 | PackUint2x32 => (Format::Raw, 32, 2),
        UnpackDouble2x32 | UnpackInt2x32 | UnpackUint2x32 => (Format::Raw, 32, 2),
        _ => return None,
    };
    let mask = (1 << size) - 1;
    if let [word] = *operand.bits {
        let unpack = |index| decode(format, size, (word >> (index * size)) & mask);
        return (0..count).map(unpack).collect();
    }
    let mut word = 0;
    for &bits in operand.bits.iter().rev() {
        word = (word << size) | (encode(format, size, bits)? & mask);
    }
    Some(vec![word])
}

fn largest(size: u32) -> f64 {
    ((1u64 << size) - 1) as f64
}

fn encode(format: Format, size: u32, bits: Bits) -> Option<Bits> {
    let value = number(Scalar::Float, bits);
    Some(match format {
        Format::Unorm => libm::rint(value.clamp(0.0, 1.0) * largest(size)) as Bits,
        Format::Snorm => libm::rint(value.clamp(-1.0, 1.0) * largest(size - 1)) as i64 as Bits,
        Format::Half => {
            // Drivers round differently outside the range of normal 16-bit floats.
            let sign = (bits >> 16) & 0x8000;
            let (fraction, exponent) = libm::frexp(value.abs());
            match exponent {
                _ if value == 0.0 => sign,
                -13..=16 if value.is_finite() => {
                    let mantissa = libm::rint(fraction * 2048.0) as Bits - 1024;
                    sign | ((((exponent + 14) as Bits) << 10) + mantissa)
                }
                _ => return None,
            }
        }
        Format::Raw => bits,
    })
}

fn decode(format: Format, size: u32, field: Bits) -> Option<Bits> {
    let value = match format {
        Format::Unorm => field as f64 / largest(size),
        Format::Snorm => {
            let signed = (field as i64) << (64 - size) >> (64 - size);
            (signed as f64 / largest(size - 1)).max(-1.0)
        }
        Format::Half => {
            let (exponent, mantissa) = ((field >> 10) as i32 & 31, (field & 1023) as f64);
            let magnitude = match exponent {
                0 => libm::ldexp(mantissa, -24),
                31 => return None,
                _ => libm::ldexp(1024.0 + mantissa, exponent - 25),
            };
            let is_negative = field >> 15 == 1;
            if is_negative { -magnitude } else { magnitude }
        }
        Format::Raw => return Some(field),
    };
    Some(from_number(Scalar::Float, value))
}
