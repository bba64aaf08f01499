//! How versions differ, beyond the names and forms that they offer. No step outside `language`
//! compares version numbers: it asks for a row here, or for a [`Feature`](super::Feature).

use std::ops::Range;

use super::Version;
use super::availability::NEVER;

const ALL: Range<u16> = 0..NEVER;
const NONE: Range<u16> = 0..0;

/// Each row gives the desktop versions, and then the ES versions, in which the fact is true.
macro_rules! facts {
    ($($(#[$doc:meta])* $name:ident: $desktop:expr, $es:expr;)*) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Fact {
            $($(#[$doc])* $name,)*
        }

        impl Version {
            pub(crate) fn has(self, fact: Fact) -> bool {
                let (desktop, es) = match fact {
                    $(Fact::$name => ($desktop, $es),)*
                };
                let versions: Range<u16> = if self.is_es() { es } else { desktop };
                versions.start <= self.number && self.number < versions.end
            }
        }
    };
}

facts! {
    // The preprocessor and the tokens.
    /// `#line N` gives the number N to the next line, and not to the directive's own line.
    LineNumbersTheNext: 330..NEVER, ALL;
    /// `#extension` must come before all code.
    ExtensionsComeFirst: NONE, 300..NEVER;
    /// `GL_core_profile` is defined.
    Profiles: 150..NEVER, NONE;
    /// The driver decides whether fragment shaders have `highp`.
    OptionalHighp: NONE, 100..300;
    /// `GL_FRAGMENT_PRECISION_HIGH` is always defined.
    HighpMacro: 130..NEVER, 300..NEVER;
    /// A literal must fit in 32 bits. Earlier versions leave the range open.
    Integers32: 130..NEVER, 300..NEVER;
    /// `EXT_gpu_shader4` spells `uint` as `unsigned int`.
    UnsignedIsTwoWords: 110..130, NONE;

    // Names.
    /// Functions have a name space of their own.
    FunctionsApart: 110..120, NONE;
    /// A function of the author's hides every built-in overload of the same name.
    FunctionsHideBuiltins: 110..130, NONE;
    /// A function may take the name of a built-in one, with other parameters.
    OverloadedBuiltins: ALL, 100..300;
    /// A function may have several prototypes.
    RepeatedPrototypes: ALL, 300..NEVER;
    /// The body of a function may hide a parameter.
    BodyHidesParameters: NONE, 100..300;

    // Expressions and statements.
    /// `a, b` can be a constant expression.
    ConstantSequences: 110..430, 100..300;
    /// WebGL lets the initializer of a global read uniforms and other globals.
    GlobalsFromUniforms: NONE, 100..300;
    /// Any array of samplers may be indexed by a variable.
    FreeSamplerIndex: 110..130, 100..300;
    /// `interpolateAt*` takes a swizzle.
    InterpolatedSwizzles: 440..NEVER, NONE;
    /// A driver has to accept only `for` loops with a counter: ES 1.00, appendix A, section 4.
    OnlyCountedLoops: NONE, 100..300;
    /// A driver has to accept only indices made of constants and loop counters: ES 1.00, appendix
    /// A, section 5.
    OnlyCountedIndices: NONE, 100..300;
    /// `gl_SampleID` needs no extension.
    SampleId: 400..NEVER, 320..NEVER;

    // Inputs and outputs.
    /// An integer must be `flat` as a vertex output too.
    FlatOnBothSides: NONE, 300..310;
    InvariantInputs: ALL, 100..300;
    InvariantFragmentOutputs: 130..NEVER, ALL;
    /// A fragment shader may have `#pragma STDGL invariant(all)`.
    InvariantAllInFragment: ALL, 100..300;
    /// A vertex shader that never assigns an output may fail to link.
    OutputsMustBeWritten: 110..140, NONE;
    /// Its GPUs can sample a texture before the stage runs, if the coordinates are a whole varying.
    PrefetchedLookups: NONE, 100..300;
    /// Most of its GPUs do arithmetic on uniforms alone once for each draw call.
    UniformsOncePerDraw: NONE, ALL;

    // What two stages must agree on.
    InterpolationMustMatch: 110..430, ALL;
    /// Mesa demands matching interpolation for one version longer than the specification does.
    MesaComparesInterpolation: 110..440, ALL;
    /// A varying that is read must be assigned by the stage before.
    VaryingsMustBeWritten: 110..130, NONE;
    /// Stages may disagree about `row_major` on a member that holds no matrix.
    IdleOrderMayDiffer: NONE, 310..NEVER;
    /// Browsers have this version, and link it by rules of their own.
    InWebGl: NONE, 100..310;
    /// WebGL 1 takes names of at most 256 characters.
    ShortNames: NONE, 100..300;
    /// `centroid` and `sample` must be the same in both stages.
    SamplingMustMatch: 110..430, 100..310;
    InvarianceMustMatch: 110..420, 100..300;
    /// `gl_FragCoord` may be invariant only if `gl_Position` is, and `gl_PointCoord` only if
    /// `gl_PointSize` is.
    BuiltinInvarianceMustMatch: NONE, 100..300;
    /// Drivers compare the precisions of a uniform only if both stages use it.
    UnusedPrecisionMayDiffer: NONE, 100..300;
}
