//! Instructions.

use super::{FunctionId, SpecializationId, VariableId};
use crate::arena::handle;
use crate::conditions::Condition;
use crate::language::{BuiltIn, Intrinsic, Math, Precision, Type};
use crate::source::Span;

handle! {
    /// An instruction, and the value or place that it defines.
    Value
}

/// One scalar: 0 or 1 for a boolean, otherwise its bit pattern, zero-extended.
pub type Bits = u64;

/// A range of items in one of the module's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub(super) start: u32,
    pub(super) len: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// For a place, the type of what it holds.
    pub ty: Type,
    pub precision: Precision,
    pub exactness: Exactness,
    /// The author's variable that held this value: a hint for naming it.
    pub name: Option<VariableId>,
    /// The source expression that this computes, or that a pass made it from.
    pub span: Span,

    /// For a floating instruction, the size of its expression; otherwise 0.
    pub(super) floating_size: u8,
    pub(super) operands: Run,
}

impl Inst {
    #[inline(always)]
    pub fn is_exact(&self) -> bool {
        !matches!(self.exactness, Exactness::Loose)
    }
}

/// How much a pass may change the rounding of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    Loose,
    /// The result reaches something that magnifies rounding errors, such as `floor`. Only rewrites
    /// that keep every bit are allowed.
    Exact,
    /// It must also give the same bits as the same expression in another program. So it is folded
    /// only if every driver would compute the same.
    Invariant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// A constant of any type with a known number of scalars. [`super::Module::constant`] gives
    /// them.
    Constant(Run),
    /// A `gl_Max*` or `gl_Min*` constant, whose value only the driver knows.
    Limit(BuiltIn),
    /// A specialization constant. Only Vulkan has them.
    Specialization(SpecializationId),
    /// The test of an `#if` that is decided only at run time. It is always the condition of an
    /// `if`. No code may move out of that `if`, as other configurations may lack the names that it
    /// uses.
    Open(Condition),
    /// What a variable holds before its first write. A pass may turn it into zero but into nothing
    /// else, because WebGL guarantees zero.
    Uninitialized,
    /// A value that nothing depends on, so that any value will do.
    Unused,
    /// A label's parameter. Its value is the argument of the jump that arrived.
    Merge,
    /// What a parameter held when its function was entered.
    Argument(VariableId),

    /// The place of a variable.
    Variable(VariableId),
    /// `[place]`: the place of a field.
    FieldPlace(u32),
    /// `[place, index]`: the place of an element, column or component.
    ElementPlace,
    /// `[place of a texture, place of a sampler state]`: Vulkan's `sampler2D(texture, state)`. It
    /// counts as a place in the texture's variable.
    CombineSampler,
    /// `[place]`
    Load,
    /// `[place, value]`. A partial mask takes a value of just those components.
    Store(Mask),
    /// `[place]`: `.length()` of an array whose length is not a known number.
    ArrayLength,

    /// `[struct]`
    Field(u32),
    /// `[array, matrix or vector, index]`
    Element,
    /// `[vector]`
    Swizzle(Swizzle),
    /// A vector from scalars and vectors, or from one scalar repeated; a matrix from its columns;
    /// an array or a struct from its parts. Nothing is converted.
    Construct,
    /// `[matrix]`: cut down, or extended with the identity.
    Resize,
    /// `[value]`: to another scalar type, in the same shape.
    Convert,
    /// `[condition, if true, if false]`
    Select,
    /// `[value]`: the same value, passed through a variable of its own. That variable has this
    /// instruction's precision, and is declared `precise` if this instruction is invariant.
    Copy,

    Math(Math),
    Intrinsic(Intrinsic),
    /// The operands are values for `in` parameters, and places for `out`, `inout` and opaque ones.
    Call(FunctionId),
    /// `[place of a subroutine uniform, arguments...]`
    CallSubroutine,
}

impl Op {
    pub fn is_place(self) -> bool {
        matches!(
            self,
            Op::Variable(_) | Op::FieldPlace(_) | Op::ElementPlace | Op::CombineSampler
        )
    }

    /// Whether it is one of the two kinds of missing value.
    #[inline(always)]
    pub fn is_missing(self) -> bool {
        matches!(self, Op::Uninitialized | Op::Unused)
    }

    /// Each component of the result depends only on the same component of each vector operand.
    pub fn is_componentwise(self) -> bool {
        match self {
            Op::Math(math) => math.is_componentwise(),
            _ => matches!(self, Op::Convert | Op::Select | Op::Copy),
        }
    }

    /// Whether it is a *move*: it only picks or arranges its operands, and so rounds nothing.
    pub fn is_move(self) -> bool {
        use Op::*;
        matches!(self, Field(_) | Element | Swizzle(_) | Construct | Resize)
    }
}

/// A choice of one to four components of a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swizzle {
    lanes: [u8; 4],
    len: u8,
}

impl Swizzle {
    pub fn new(lanes: &[u8]) -> Swizzle {
        let mut swizzle = Swizzle::default();
        for &lane in lanes {
            swizzle.push(lane);
        }
        swizzle
    }

    pub fn push(&mut self, lane: u8) {
        self.lanes[self.len as usize] = lane;
        self.len += 1;
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..self.len as usize]
    }

    pub fn width(self) -> u8 {
        self.len
    }

    /// Whether this takes all of a vector of `width` components, in order.
    pub fn is_identity(self, width: u8) -> bool {
        self.len == width && self == Mask::first(width).swizzle()
    }

    /// Joins two swizzles: `.zyx` and then `.xy` give `.zy`.
    pub fn then(self, outer: Swizzle) -> Swizzle {
        let mut result = Swizzle::default();
        for &lane in outer.lanes() {
            result.push(self.lanes[lane as usize]);
        }
        result
    }

    pub fn mask(self) -> Mask {
        let mut mask = Mask::NONE;
        for &lane in self.lanes() {
            mask |= Mask::lane(lane);
        }
        mask
    }

    pub fn letters(self) -> String {
        let letter = |&lane: &u8| ['x', 'y', 'z', 'w'][lane as usize];
        self.lanes().iter().map(letter).collect()
    }
}

/// A set of a vector's components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mask(u8);

impl Mask {
    pub const NONE: Mask = Mask(0);
    /// The whole value, whatever its type.
    pub const ALL: Mask = Mask(0b1111);

    #[inline(always)]
    pub fn lane(lane: u8) -> Mask {
        Mask(1 << lane)
    }

    #[inline(always)]
    pub fn first(count: u8) -> Mask {
        Mask((1 << count) - 1)
    }

    #[inline(always)]
    pub fn has(self, lane: u8) -> bool {
        self.0 & (1 << lane) != 0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn covers(self, other: Mask) -> bool {
        other.0 & !self.0 == 0
    }

    /// Those of the first `width` components that pass `test`.
    pub fn matching(width: u8, test: &dyn Fn(u8) -> bool) -> Mask {
        let lanes = (0..width).filter(|&lane| test(lane));
        Mask(lanes.map(|lane| 1 << lane).sum())
    }

    pub fn without(self, other: Mask) -> Mask {
        Mask(self.0 & !other.0)
    }

    pub fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// The components of the set, in ascending order.
    pub fn swizzle(self) -> Swizzle {
        let mut swizzle = Swizzle::default();
        let mut lane = 0;
        while lane < 4 {
            if self.has(lane) {
                swizzle.push(lane);
            }
            lane += 1;
        }
        swizzle
    }
}

impl std::ops::BitOrAssign for Mask {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Mask) {
        self.0 |= other.0;
    }
}

impl std::ops::BitAnd for Mask {
    type Output = Mask;

    #[inline(always)]
    fn bitand(self, other: Mask) -> Mask {
        Mask(self.0 & other.0)
    }
}
