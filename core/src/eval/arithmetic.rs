//! The built-in functions that are plain arithmetic, but that the optimizer does not fold.

use super::{Evaluated, Machine};
use crate::ir::{Bits, Mask, Value, fold};
use crate::language::IntrinsicKind::{self, *};
use crate::language::Scalar;

const TWO_TO_THE_32: f64 = 4_294_967_296.0;

/// Takes one component of each input. Returns that component of the result, followed by that of each
/// `out` argument.
type Lane = fn(&[f64]) -> [f64; 3];

fn lane(kind: IntrinsicKind) -> Option<Lane> {
    Some(match kind {
        Truncate => |x| [x[0].trunc(), 0.0, 0.0],
        Min3 => |x| [x[0].min(x[1]).min(x[2]), 0.0, 0.0],
        Max3 => |x| [x[0].max(x[1]).max(x[2]), 0.0, 0.0],
        Mid3 => |x| [x[2].max(x[0].min(x[1])).min(x[0].max(x[1])), 0.0, 0.0],
        Modf => |x| [x[0].fract(), x[0].trunc(), 0.0],
        Frexp => |x| [libm::frexp(x[0]).0, libm::frexp(x[0]).1.into(), 0.0],
        AddCarry => |x| wrapped(x[0] + x[1]),
        SubBorrow => |x| wrapped(x[0] - x[1]),
        MulExtended => |x| {
            let product = x[0] as i128 * x[1] as i128;
            [0.0, (product >> 32) as f64, (product as u32).into()]
        },
        _ => return None,
    })
}

/// The low 32 bits of a number, and its carry or borrow.
fn wrapped(number: f64) -> [f64; 3] {
    let low = number.rem_euclid(TWO_TO_THE_32);
    [low, u8::from(low != number).into(), 0.0]
}

fn to_bits(scalar: Scalar, number: f64) -> Bits {
    match scalar {
        Scalar::Int | Scalar::Uint => (number as i64 as u32).into(),
        _ => fold::from_number(scalar, number),
    }
}

impl Machine<'_> {
    /// Returns `None` if the intrinsic is not one of these functions.
    pub(super) fn arithmetic(
        &mut self,
        kind: IntrinsicKind,
        call: Value,
    ) -> Evaluated<Option<Vec<Bits>>> {
        let Some(lane) = lane(kind) else {
            return Ok(None);
        };
        let module = self.module;
        let operands = module.operands(call).iter();
        let (written, read): (Vec<Value>, Vec<Value>) =
            operands.partition(|&&operand| module.op(operand).is_place());
        let (scalar, read) = (module.scalar(read[0]), self.get_all(&read)?);
        let compute = |index: usize| {
            let numbers = read.iter().map(|bits| fold::number(scalar, bits[index]));
            lane(&numbers.collect::<Vec<_>>())
        };
        let lanes: Vec<[f64; 3]> = (0..read[0].len()).map(compute).collect();
        let column = |position: usize, scalar| -> Vec<Bits> {
            lanes
                .iter()
                .map(|results| to_bits(scalar, results[position]))
                .collect()
        };
        for (position, &operand) in (1..).zip(&written) {
            let place = self.place(operand)?;
            self.memory
                .store(place, Mask::ALL, &column(position, module.scalar(operand)))?;
        }
        Ok(Some(column(0, scalar)))
    }
}
