//! Treats a vector as a list of components, which are called lanes.
//!
//! Every swizzle and vector constructor is rebuilt from the origins of its lanes, so that each
//! arrangement has one form. For example, both `vec2(v.x, v.y)` and `v.xyz.xy` become `v.xy`.

use std::ops::Deref;

use super::Builder;
use crate::arena::Handle;
use crate::ir::{Bits, Mask, Module, Op, Swizzle, Value};
use crate::language::{Precision, Scalar, Type};

/// Where one component of a vector comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// A component of a value that is neither a swizzle nor a constructor. A scalar has only
    /// component 0.
    Of(Value, u8),
    Constant(Bits),
    Uninitialized,
    Unused,
}

/// A list with up to four entries, one for each lane, that needs no allocation.
pub(super) struct PerLane<T> {
    items: [T; 4],
    len: usize,
}

impl<T: Copy> PerLane<T> {
    /// An empty list. `filler` is never read.
    #[inline(always)]
    fn new(filler: T) -> Self {
        PerLane {
            items: [filler; 4],
            len: 0,
        }
    }

    #[inline(always)]
    fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }
}

impl<T> Deref for PerLane<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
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
        self.lanes_of(value).to_vec()
    }

    pub(super) fn lanes_of(&self, value: Value) -> PerLane<Lane> {
        let mut lanes = PerLane::new(Lane::Unused);
        while lanes.len < self.width(value) as usize {
            lanes.push(self.lane(value, lanes.len as u8));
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
    /// Picks components of a vector, or repeats a scalar.
    pub fn swizzle(&mut self, value: Value, swizzle: Swizzle) -> Value {
        if swizzle.is_identity(self.width(value)) {
            return value;
        }
        let mut lanes = PerLane::new(Lane::Unused);
        for &lane in swizzle.lanes() {
            lanes.push(self.lane(value, lane));
        }
        self.gather(self.scalar(value), &lanes)
    }

    /// The scalar or vector that has these components.
    pub fn gather(&mut self, scalar: Scalar, lanes: &[Lane]) -> Value {
        let parts = self.runs(scalar, lanes);
        let ty = Type::vector(scalar, lanes.len() as u8);
        match *parts {
            [whole] => whole,
            _ => self.arrange(Op::Construct, ty, &parts),
        }
    }

    /// The vector that has the components of `part` at the positions in `mask`, and those of
    /// `lanes` elsewhere.
    pub fn blend(&mut self, mut lanes: Vec<Lane>, mask: Mask, part: Value) -> Value {
        for (position, &lane) in mask.swizzle().lanes().iter().enumerate() {
            lanes[lane as usize] = self.lane(part, position as u8);
        }
        self.gather(self.scalar(part), &lanes)
    }

    /// The scalar, if every component of a vector is that same scalar.
    pub fn repeated_scalar(&mut self, vector: Value) -> Option<Value> {
        let op = self.op(vector);
        let may_repeat = matches!(op, Op::Construct | Op::Swizzle(_) | Op::Constant(_));
        if !may_repeat || !self.ty(vector).is_vector() {
            return None;
        }
        let mut only = None;
        for &lane in &*self.lanes_of(vector) {
            if lane != Lane::Unused && *only.get_or_insert(lane) != lane {
                return None;
            }
        }
        Some(self.gather(self.scalar(vector), &[only?]))
    }

    pub(super) fn fold_swizzle(&mut self, value: Value) -> Option<Value> {
        let source = self.operand(value, 0);
        let is_canonical = matches!(self.lane(source, 0), Lane::Of(origin, _) if origin == source)
            && self.ty(source).is_vector()
            && !matches!(self.op(value), Op::Swizzle(s) if s.is_identity(self.width(source)));
        (!is_canonical).then(|| self.gather(self.scalar(value), &self.lanes_of(value)))
    }

    pub(super) fn fold_vector(&mut self, construct: Value) -> Option<Value> {
        let first = self.operand(construct, 0);
        let is_splat = self.operand_count(construct) == 1 && self.ty(first).is_scalar();
        if is_splat && self.ty(construct).is_vector() && self.lane(first, 0) == Lane::Of(first, 0) {
            return None;
        }
        let parts = self.runs(self.scalar(construct), &self.lanes_of(construct));
        match *parts {
            [whole] => Some(whole),
            _ if *parts == *self.operands(construct) => None,
            _ => Some(self.arrange(Op::Construct, self.ty(construct), &parts)),
        }
    }

    /// Splits the lanes into runs of neighbours that come from the same value, and builds one value
    /// for each run.
    fn runs(&mut self, scalar: Scalar, lanes: &[Lane]) -> PerLane<Value> {
        let mut parts = PerLane::new(Value::from_index(0));
        if let Some(whole) = self.whole_source(lanes) {
            parts.push(whole);
            return parts;
        }
        let same_origin = |a: &Lane, b: &Lane| match (a, b) {
            (Lane::Of(a, _), Lane::Of(b, _)) => a == b,
            (Lane::Constant(_), Lane::Constant(_)) => true,
            _ => a == b,
        };
        for run in lanes.chunk_by(same_origin) {
            parts.push(self.run(Type::vector(scalar, run.len() as u8), run));
        }
        parts
    }

    fn run(&mut self, ty: Type, lanes: &[Lane]) -> Value {
        let (mut swizzle, mut bits) = (Swizzle::default(), PerLane::new(0));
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

    /// The source vector, if every lane that is used is that vector's lane at the same position.
    fn whole_source(&self, lanes: &[Lane]) -> Option<Value> {
        let mut source = None;
        for (position, lane) in lanes.iter().enumerate() {
            match *lane {
                Lane::Unused => {}
                Lane::Of(value, component)
                    if component as usize == position && *source.get_or_insert(value) == value => {}
                _ => return None,
            }
        }
        source.filter(|&source| self.width(source) as usize == lanes.len())
    }

    /// Adds a swizzle or constructor that is already in its canonical form.
    fn arrange(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.add(op, ty, Precision::None, operands);
        self.module[value].precision = self.moved_precision(value);
        match self.fold_constants(value) {
            Some(constant) => constant,
            None => self.append(value),
        }
    }
}
