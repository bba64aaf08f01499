//! Built-in functions that the optimizer does not compute, and knows only by how they behave.

use super::{Access, ExtensionSet, functions};

/// A call prints as `name(operands...)`. Samplers, images, `out` arguments, the memory of an atomic
/// and the input of `interpolateAt*` are passed as places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    name: &'static str,
    pub kind: IntrinsicKind,
    /// Follows from the kind.
    pub behavior: Behavior,
}

impl Intrinsic {
    /// Prints as `(operand);`, which nothing removes.
    pub const MENTION: Intrinsic = Intrinsic::new("", IntrinsicKind::Mention);

    /// The statement `demote;`
    pub const DEMOTE: Intrinsic = Intrinsic::new("demote", IntrinsicKind::Demote);

    pub(super) const fn new(name: &'static str, kind: IntrinsicKind) -> Intrinsic {
        Intrinsic {
            name,
            kind,
            behavior: kind.behavior(),
        }
    }

    /// For printing. Decisions go by the kind or the behavior.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Whether a name of the author's is this one.
    pub fn is_called(self, name: &str) -> bool {
        self.name == name
    }

    /// Those that offer a function of this name.
    pub fn extensions(self) -> ExtensionSet {
        functions::extensions(self.name)
    }
}

macro_rules! kinds {
    ($($behavior:ident: $($kind:ident),+;)*) => {
        /// What an intrinsic does, however a version spells it. Functions that no step tells apart
        /// share a kind, as `noise1` and `noise2` do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum IntrinsicKind {
            /// Its first operand is a sampler or an image.
            Texture(Access),
            $($($kind,)+)*
        }

        impl IntrinsicKind {
            const fn behavior(self) -> Behavior {
                match self {
                    IntrinsicKind::Texture(access) => access.behavior(),
                    $($(IntrinsicKind::$kind)|+ => Behavior::$behavior,)*
                }
            }
        }
    };
}

kinds! {
    Query: Truncate, Min3, Max3, Mid3, FixedTransform, Noise, ConvertYuv;
    Derivative: DerivativeX, DerivativeY, DerivativeWidth, ControlledDerivative,
        ControlledDerivativeY;
    Interpolate: InterpolateAt, InterpolateAtOffset;
    WritesArguments: Modf, Frexp, AddCarry, SubBorrow, MulExtended;
    ReadsMemory: ReadCounter;
    WritesMemory: UpdateCounter, UpdateMemory;
    Barrier: ControlBarrier, MemoryBarrier, InterlockBoundary, AcrossLanes, ReadClock, Demote,
        IsHelper, Mention;
    EmitVertex: EmitVertex;
    EndPrimitive: EndPrimitive;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    /// Depends on its operands and on uniforms alone: `textureSize`, `ftransform`, `noise1`.
    Query,
    /// A texture lookup that needs no derivatives: `textureLod`, `texelFetch`.
    Lookup,
    /// A texture lookup that, in a fragment shader, takes derivatives of its coordinates.
    ImplicitLookup,
    /// `dFdx`, `dFdy`, `fwidth` and their variants.
    Derivative,
    /// `interpolateAt*`.
    Interpolate,
    /// Writes its place operands and nothing else: `modf`, `frexp`, `uaddCarry`.
    WritesArguments,
    /// `imageLoad`, `atomicCounter`.
    ReadsMemory,
    /// Image stores and atomics.
    WritesMemory,
    /// Depends on when it runs, or on which other invocations run it too: barriers, interlocks,
    /// clocks, subgroup operations and `demote`. It is never removed, merged or moved.
    Barrier,
    /// `EmitVertex` and `EmitStreamVertex`.
    EmitVertex,
    /// `EndPrimitive` and `EndStreamPrimitive`.
    EndPrimitive,
}
