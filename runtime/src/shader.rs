//! The trait that every generated program implements.

use crate::internal::{Feeds, Leaves, Origin, Plan};
use crate::{Block, Duty, Numbers, Specialized, Target, Variable, usually};

/// A shader program. The type `Shader` in each generated module implements this trait. Do not
/// implement it yourself.
pub trait Shader: 'static {
    /// Selects a variant. It is `()` if the program has no named variants and no axes.
    type Key: Copy;
    /// The values of its uniforms and uniform blocks.
    type Uniforms: Leaves;
    /// Where each of its attributes comes from: a struct of [`Feed`](crate::Feed)s.
    type Layout: Feeds;

    /// The path of its module.
    const NAME: &'static str;
    /// Its uniforms outside blocks. A struct is listed field by field.
    const UNIFORMS: &'static [Variable];
    /// The inputs of its vertex stage.
    const ATTRIBUTES: &'static [Variable];
    /// The outputs of its fragment stage.
    const OUTPUTS: &'static [Variable];
    /// Its uniform and storage blocks.
    const BLOCKS: &'static [Block];
    /// Every variant, for every OpenGL target.
    const VARIANTS: &'static [Variant];

    /// The uniform for each value that [`Leaves::each`] visits, in the same order.
    #[doc(hidden)]
    const LEAVES: &'static [Variable];
    /// The number of entries in `VARIANTS` for each key.
    #[doc(hidden)]
    const TARGETS: usize;
    #[doc(hidden)]
    const ORIGIN: Origin;

    /// The variant that `key` selects, once for each OpenGL target, with the preferred one first.
    fn variants(key: Self::Key) -> &'static [Variant];

    /// The variant that `key` selects, for the best target that a context with this
    /// `GL_SHADING_LANGUAGE_VERSION` runs. A program without a `target` is returned for every
    /// context.
    fn for_context(key: Self::Key, version: &str) -> Option<&'static Variant> {
        Variant::best(Self::variants(key), version)
    }

    /// Whether a variant's `specialized` program is right for `uniforms`, which must then have exactly
    /// the values of the option `usually`. It is `false` for a variant without one.
    ///
    /// This serves the variants of every API, and allocates no memory.
    #[inline]
    fn is_usual<Code: ?Sized>(
        specialized: Option<&Specialized<Code>>,
        uniforms: &Self::Uniforms,
    ) -> bool {
        specialized.is_some_and(|program| usually::has_values(uniforms, program.values))
    }

    /// Calls `visit` with each uniform that `variant` may need, and with the value to set it to.
    ///
    /// A block is visited member by member, under the names that the members have on a target
    /// without blocks. The order is always the same. Skip any uniform for which GL has no location.
    fn walk(
        variant: &Variant,
        uniforms: &Self::Uniforms,
        mut visit: impl FnMut(&'static Variable, Numbers<'_>),
    ) {
        let mut leaves = Self::LEAVES.iter().enumerate();
        uniforms.each(&mut |_, value| {
            if let Some((at, leaf)) = leaves.next()
                && !variant.plan.shadowed.contains(&at)
            {
                visit(leaf, value);
            }
        });
        let mut visit = |at: usize, value: Numbers| visit(&variant.plan.derived[at], value);
        Self::derive(variant.position, uniforms, &|_| true, &mut visit);
    }

    /// Computes each uniform in [`Plan::derived`] that reads a leaf for which `has_changed` is
    /// true, and calls `visit` with its index and value. GL still holds the values of the others.
    #[doc(hidden)]
    fn derive(
        _variant: usize,
        _uniforms: &Self::Uniforms,
        _has_changed: &impl Fn(usize) -> bool,
        _visit: &mut impl FnMut(usize, Numbers<'_>),
    ) {
    }
}

/// A program as it was compiled for one key and one target.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// The key and the target as text, such as `LIGHTS=4, target 100`. It is empty if the program
    /// has only one variant.
    pub name: &'static str,
    /// The version of GLSL that it was translated to, if the program has a `target`.
    pub target: Option<Target>,
    /// For each stage in pipeline order, the argument to `glCreateShader` and the GLSL.
    pub stages: &'static [(u32, &'static str)],
    /// A hash of all stages, which can serve as the key of a cached program binary.
    pub digest: &'static str,
    /// What the application must do on this target.
    ///
    /// `glow::Program` does it for you, except for the duties that concern how you draw. It refuses a program
    /// with [`Duty::ReverseWinding`] or [`Duty::UseFirstProvokingVertex`] until its `Setup` confirms that you
    /// carry that out, and `bind` checks [`Duty::BroadcastColor`]. [`Duty::DrawFromInstanceZero`] stays yours
    /// unless the context has `ARB_shader_draw_parameters`, and the target is desktop GLSL 1.40 or later.
    pub duties: &'static [Duty],
    /// The second program, if the option `usually` has made one. `glow::Program` uses it for you.
    pub specialized: Option<&'static Specialized<str>>,
    /// Its index in the order in which the variants were compiled, which differs from that of
    /// `VARIANTS`.
    #[doc(hidden)]
    pub position: usize,
    #[doc(hidden)]
    pub plan: &'static Plan,
}

impl Variant {
    /// The first of `targets` that runs on a context with this version of GLSL.
    pub(crate) fn best(targets: &'static [Variant], version: &str) -> Option<&'static Variant> {
        let runs = |variant: &&Variant| variant.target.is_none_or(|target| target.runs_on(version));
        targets.iter().find(runs)
    }
}
