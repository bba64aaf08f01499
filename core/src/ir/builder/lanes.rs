//! Vectors as lists of components. Every swizzle and vector constructor is rebuilt from where its
//! components come from, so that there is one way to write each arrangement.

use super::Builder;
use crate::ir::{Bits, Module, Op, Swizzle, Value};
use crate::language::{Precision, Scalar, Type};

/// Where one component of a vector comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// A component of a value that is neither a swizzle nor a constructor; 0 for a scalar.
    Of(Value, u8),
    Constant(Bits),
    Uninitialized,
    Unused,
}

impl Module {
    /// The origin of one component of a vector. A scalar stands for every component.
    pub fn lane(&self, value: Value, lane: u8) -> Lane {
        let lane = if self.ty(value).is_scalar() { 0 } else { lane };
        match self.op(value) {
            Op::Uninitialized => Lane::Uninitialized,
            Op::Unused => Lane::Unused,
            Op::Swizzle(swizzle) => {
                self.lane(self.operand(value, 0), swizzle.lanes()[lane as usize])
            }
            Op::Construct => self.constructed_lane(value, lane),
            _ => match self.constant(value) {
                Some(bits) => Lane::Constant(bits[lane as usize]),
                None => Lane::Of(value, lane),
            },
        }
    }

    fn constructed_lane(&self, construct: Value, mut lane: u8) -> Lane {
        let parts = self.operands(construct);
        for &part in parts {
            if lane < self.width(part) {
                return self.lane(part, lane);
            }
            lane -= self.width(part);
        }
        self.lane(parts[0], 0)
    }

    /// The origins of all components of a scalar or vector.
    pub fn lanes(&self, value: Value) -> Vec<Lane> {
        let mut lanes = Vec::with_capacity(4);
        for lane in 0..self.width(value) {
            lanes.push(self.lane(value, lane));
        }
        lanes
    }

    /// The number of components of a vector, and 1 for anything else.
    #[inline(always)]
    pub fn width(&self, value: Value) -> u8 {
        match self.ty(value) {
            Type::Basic(shape) if shape.columns == 1 => shape.rows,
            _ => 1,
        }
    }

    /// The type of the components of a value that is known to have a basic type.
    pub fn scalar(&self, value: Value) -> Scalar {
        self.ty(value).scalar().expect("a basic type")
    }
}

impl Builder<'_> {
    /// Components of a vector, or copies of a scalar.
    pub fn swizzle(&mut self, value: Value, swizzle: Swizzle) -> Value {
        if swizzle.is_identity(self.width(value)) {
            return value;
        }
        let mut lanes = Vec::with_capacity(4);
        for &lane in swizzle.lanes() {
            lanes.push(self.lane(value, lane));
        }
        self.gather(self.scalar(value), &lanes)
    }

    /// The scalar or vector that has these components.
    pub fn gather(&mut self, scalar: Scalar, lanes: &[Lane]) -> Value {
        let parts = self.runs(scalar, lanes);
        match parts[..] {
            [whole] => whole,
            _ => self.arrange(
                Op::Construct,
                Type::vector(scalar, lanes.len() as u8),
                &parts,
            ),
        }
    }

    /// The scalar that fills every component of a vector.
    pub fn repeated_scalar(&mut self, vector: Value) -> Option<Value> {
        if !matches!(
            self.op(vector),
            Op::Construct | Op::Swizzle(_) | Op::Constant(_)
        ) || !self.ty(vector).is_vector()
        {
            return None;
        }
        let mut lanes = self.lanes(vector);
        lanes.retain(|&lane| lane != Lane::Unused);
        lanes.dedup();
        (lanes.len() == 1).then(|| self.gather(self.scalar(vector), &lanes))
    }

    pub(super) fn fold_swizzle(&mut self, value: Value) -> Option<Value> {
        let source = self.operand(value, 0);
        let is_canonical = matches!(self.lane(source, 0), Lane::Of(origin, _) if origin == source)
            && self.ty(source).is_vector()
            && !matches!(self.op(value), Op::Swizzle(s) if s.is_identity(self.width(source)));
        (!is_canonical).then(|| self.gather(self.scalar(value), &self.lanes(value)))
    }

    pub(super) fn fold_vector(&mut self, construct: Value) -> Option<Value> {
        let first = self.operand(construct, 0);
        let is_splat = self.operand_count(construct) == 1 && self.ty(first).is_scalar();
        if is_splat && self.ty(construct).is_vector() && self.lane(first, 0) == Lane::Of(first, 0) {
            return None;
        }
        let parts = self.runs(self.scalar(construct), &self.lanes(construct));
        match parts[..] {
            [whole] => Some(whole),
            _ if parts == self.operands(construct) => None,
            _ => Some(self.arrange(Op::Construct, self.ty(construct), &parts)),
        }
    }

    /// One value for each run of neighbouring components that have the same origin.
    fn runs(&mut self, scalar: Scalar, lanes: &[Lane]) -> Vec<Value> {
        let lanes = self.fill_unused(lanes);
        let same_origin = |a: &Lane, b: &Lane| match (a, b) {
            (Lane::Of(a, _), Lane::Of(b, _)) => a == b,
            (Lane::Constant(_), Lane::Constant(_)) => true,
            _ => a == b,
        };
        let mut parts = Vec::with_capacity(4);
        for run in lanes.chunk_by(same_origin) {
            parts.push(self.run(Type::vector(scalar, run.len() as u8), run));
        }
        parts
    }

    fn run(&mut self, ty: Type, lanes: &[Lane]) -> Value {
        let (mut swizzle, mut bits) = (Swizzle::default(), Vec::new());
        for lane in lanes {
            match *lane {
                Lane::Of(_, component) => swizzle.push(component),
                Lane::Constant(scalar) => bits.push(scalar),
                Lane::Uninitialized | Lane::Unused => {}
            }
        }
        match lanes[0] {
            Lane::Of(source, _) if swizzle.is_identity(self.width(source)) => source,
            Lane::Of(source, _) if self.width(source) == 1 => {
                self.arrange(Op::Construct, ty, &[source])
            }
            Lane::Of(source, _) => self.arrange(Op::Swizzle(swizzle), ty, &[source]),
            Lane::Constant(_) => self.add_constant(ty, &bits),
            Lane::Uninitialized => self.uninitialized(ty),
            Lane::Unused => self.unused(ty),
        }
    }

    /// Where the used components are a vector in its own order, that whole vector serves.
    fn fill_unused(&self, lanes: &[Lane]) -> Vec<Lane> {
        let mut source = None;
        for (position, lane) in lanes.iter().enumerate() {
            match *lane {
                Lane::Unused => {}
                Lane::Of(value, component)
                    if component as usize == position && *source.get_or_insert(value) == value => {}
                _ => return lanes.to_vec(),
            }
        }
        match source {
            Some(source) if self.width(source) as usize == lanes.len() => self.lanes(source),
            _ => lanes.to_vec(),
        }
    }

    /// Adds a move that is already canonical.
    fn arrange(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.module.add(op, ty, Precision::None, operands);
        self.module[value].precision = self.moved_precision(value);
        match self.fold_constants(value) {
            Some(constant) => constant,
            None => self.append(value),
        }
    }
}
