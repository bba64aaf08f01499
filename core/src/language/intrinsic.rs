//! Built-in functions that the optimizer does not compute, and knows only by how they behave.

/// A call prints as `name(operands...)`. Samplers, images, `out` arguments, the memory of an atomic
/// and the input of `interpolateAt*` are passed as places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    pub name: &'static str,
    pub behavior: Behavior,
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
    /// Barriers, interlocks, clocks and votes: never removed, merged or moved.
    Barrier,
    /// `EmitVertex` and `EmitStreamVertex`.
    EmitVertex,
    /// `EndPrimitive` and `EndStreamPrimitive`.
    EndPrimitive,
}
