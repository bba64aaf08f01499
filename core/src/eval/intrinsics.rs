//! Stand-ins for the built-in functions that only a GPU can compute. Each is a smooth function of
//! its name and operands, so a wrong operand changes its result clearly, and a rounding error hardly at all.

use super::{Cell, Evaluated, Machine};
use crate::ir::{Bits, Value, fold};
use crate::language::{Access, Behavior, Intrinsic, IntrinsicKind, Scalar, Type};

impl Machine<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: Value) -> Evaluated<Vec<Bits>> {
        if intrinsic == Intrinsic::MENTION {
            return Ok(Vec::new());
        }
        if let Some(result) = self.arithmetic(intrinsic.kind, call)? {
            return Ok(result);
        }
        let (module, operands) = (self.module, self.module.operands(call));
        let mut name = match intrinsic.kind {
            IntrinsicKind::Texture(access) => format!("{access:?}"),
            _ => intrinsic.name().trim_end_matches("ARB").to_owned(),
        };
        let mut numbers = Vec::new();
        for &operand in operands {
            if !module.op(operand).is_place() {
                let scalar = module.types.innermost(module.ty(operand)).scalar();
                let bits = self.get(operand)?.iter();
                numbers.extend(bits.map(|&bits| fold::number(scalar.unwrap_or(Scalar::Int), bits)));
            } else {
                let place = self.place(operand)?;
                name += &self.memory.name(place, 0);
            }
        }
        match intrinsic.behavior {
            Behavior::Interpolate => return self.load(operands[0]),
            Behavior::EmitVertex => self.trace.vertices.push(self.memory.outputs()),
            Behavior::ReadsMemory => name += &self.trace.memory.len().to_string(),
            Behavior::WritesMemory | Behavior::Barrier | Behavior::EndPrimitive => {
                name = self.record(&name, &numbers);
            }
            _ => {}
        }
        if intrinsic.kind == IntrinsicKind::ControlBarrier {
            self.has_stopped = !self.memory.pass_barrier();
        }
        let mut result = self.stand_in(&name, &numbers, module.ty(call));
        // `shadow2D` and the like return their one number as a luminance: (x, x, x, 1).
        if let Some(Type::Opaque(opaque)) = operands.first().map(|&first| module.ty(first))
            && let (true, IntrinsicKind::Texture(Access::Lookup(_))) =
                (opaque.shadow, intrinsic.kind)
            && let [red, green, blue, alpha] = &mut result[..]
        {
            (*green, *blue, *alpha) = (*red, *red, fold::from_number(Scalar::Float, 1.0));
        }
        Ok(result)
    }

    /// Records a call that has a side effect. The name that it returns includes the call's position
    /// among all such calls, so reordering them changes the trace.
    fn record(&mut self, name: &str, numbers: &[f64]) -> String {
        let (calls, vertices) = (self.trace.memory.len(), self.trace.vertices.len());
        let name = format!("call {calls} after vertex {vertices}: {name}");
        for (position, &number) in [1.0].iter().chain(numbers).enumerate() {
            let (scalar, bits) = (Scalar::Double, number.to_bits());
            let key = format!("{name}[{position}]");
            self.trace.memory.insert(key, Cell { scalar, bits });
        }
        name
    }

    fn stand_in(&self, name: &str, numbers: &[f64], ty: Type) -> Vec<Bits> {
        let Some(shape) = ty.shape() else {
            return Vec::new();
        };
        let weight =
            |salt: usize| (self.memory.world.hash(name, salt as u64) % 1000) as f64 / 500.0;
        let component = |lane: usize| {
            let term = |(index, x): (usize, &f64)| x * weight(4 * index + lane + 16);
            let angle: f64 = numbers.iter().enumerate().map(term).sum();
            let unit = 0.5 + 0.5 * libm::sin(angle + 3.0 * weight(lane));
            let scale = if shape.scalar.is_float() { 1.0 } else { 3.9 };
            fold::from_number(shape.scalar, unit * scale)
        };
        (0..shape.components()).map(component).collect()
    }
}
