//! The public type `Program`: a linked program that takes the `Uniforms` and `Layout` of its
//! shader.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use glow::{Context, HasContext};

use super::link::Linked;
use super::request::LinkRequest;
use super::{Error, context};
use crate::{Shader, Variant};

/// One variant of the program `S`, linked for a context.
///
/// Like glow's own objects, it lives in GL until you [`delete`](Self::delete) it.
pub struct Program<S> {
    request: LinkRequest,
    linked: Linked,
    #[cfg(feature = "reload")]
    reloader: super::reload::Reloader,
    shader: PhantomData<fn() -> S>,
}

/// Less common settings for linking a program. See [`Program::with_setup`].
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Lines to insert into every stage, after its `#version` line if it has one. Put the
    /// `#define`s of `open` macros here. With `emit_version = false`, start with the `#version`
    /// line.
    pub header: String,
    /// A function to call just before linking, for example to name the varyings for transform
    /// feedback.
    pub before_link: Option<fn(&Context, glow::Program)>,
    /// The folder in which [`Program::reload`] looks for the crate's files, if the crate has moved
    /// since it was built.
    pub crate_folder: Option<PathBuf>,
}

impl<S: Shader<Key = ()>> Program<S> {
    /// Compiles and links the best target that the context runs.
    ///
    /// # Errors
    /// If the context runs none of the targets, lacks an extension, or refuses the program.
    pub fn new(gl: &Context) -> Result<Self, Error> {
        Self::with_key(gl, ())
    }
}

impl<S: Shader> Program<S> {
    /// Like [`Program::new`], for a program with variants.
    ///
    /// # Errors
    /// Those of [`Program::new`].
    pub fn with_key(gl: &Context, key: S::Key) -> Result<Self, Error> {
        Self::with_setup(gl, key, Setup::default())
    }

    /// Like [`Program::with_key`], with further settings for linking.
    ///
    /// # Errors
    /// Those of [`Program::new`].
    pub fn with_setup(gl: &Context, key: S::Key, setup: Setup) -> Result<Self, Error> {
        let variant = S::for_context(key, &context::glsl_version(gl));
        let request = LinkRequest {
            name: S::NAME,
            variant: variant.ok_or_else(|| no_target(gl, S::NAME, S::variants(key)))?,
            leaves: S::LEAVES,
            attributes: S::ATTRIBUTES,
            setup,
        };
        Ok(Program {
            linked: request.link(gl, request.variant.stages)?,
            #[cfg(feature = "reload")]
            reloader: super::reload::Reloader::new(S::ORIGIN, &request.setup),
            request,
            shader: PhantomData,
        })
    }

    /// Makes the program current, and uploads those of `uniforms` that have changed since the last
    /// call. It allocates no memory.
    ///
    /// The program owns a buffer for each uniform block. It binds that buffer at the block's
    /// `binding`, or else at the lowest binding point that its other blocks leave free. On a target
    /// without blocks, it sets each member as a plain uniform.
    #[inline]
    pub fn bind(&mut self, gl: &Context, uniforms: &S::Uniforms) {
        // SAFETY: the program is linked.
        unsafe { gl.use_program(Some(self.linked.raw)) };
        self.linked
            .uniforms
            .bind::<S>(gl, self.request.variant, uniforms);
    }

    /// Tells GL to read the attributes from `buffers` as `layout` describes. GL stores this in the
    /// vertex array that is currently bound.
    ///
    /// An attribute has the same location in all variants and after a reload, so one vertex array
    /// serves them all. The exception is a source that itself gives an attribute different
    /// locations in different variants, or gives one location to different attributes.
    ///
    /// # Errors
    /// If `layout` names a buffer that is not in the list, or needs instancing or a type of number
    /// that the context lacks, or if a core profile has no vertex array bound.
    pub fn set_layout(
        &self,
        gl: &Context,
        layout: &S::Layout,
        buffers: &[glow::Buffer],
    ) -> Result<(), Error> {
        self.linked.attributes.point(gl, layout, buffers)
    }

    /// Compiles and links the program again if one of its files has changed, and returns whether it
    /// did. Call this once a frame, before [`bind`](Self::bind). Without the feature `reload`, it
    /// does nothing.
    ///
    /// # Errors
    /// If the compiler or the driver refuses an edit, or if the edit would change the generated
    /// Rust. The error is returned only once, and the program stays as it was.
    pub fn reload(&mut self, gl: &Context) -> Result<bool, Error> {
        let Some(linked) = self.relink(gl)? else {
            return Ok(false);
        };
        std::mem::replace(&mut self.linked, linked).delete(gl);
        Ok(true)
    }

    #[cfg(feature = "reload")]
    fn relink(&mut self, gl: &Context) -> Result<Option<Linked>, Error> {
        self.reloader.poll(gl, &self.request)
    }

    #[cfg(not(feature = "reload"))]
    fn relink(&mut self, _: &Context) -> Result<Option<Linked>, Error> {
        Ok(None)
    }

    /// The variant and target that were chosen.
    #[must_use]
    pub fn variant(&self) -> &'static Variant {
        self.request.variant
    }

    /// glow's handle for the program, which is valid until the next reload. If you set a uniform
    /// through it, [`bind`](Self::bind) does not notice, and may skip setting that uniform back.
    #[must_use]
    pub fn raw(&self) -> glow::Program {
        self.linked.raw
    }

    /// Frees the program and the buffers of its blocks.
    pub fn delete(self, gl: &Context) {
        self.linked.delete(gl);
    }
}

impl<S> fmt::Debug for Program<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Program({})", self.request)
    }
}

fn no_target(gl: &Context, name: &str, variants: &[Variant]) -> Error {
    let targets = variants.iter().filter_map(|variant| variant.target);
    let targets: Vec<String> = targets.map(|target| format!("`{}`", target.name)).collect();
    Error::new(format!("the context runs no target of `{name}`"))
        .on(gl)
        .note(format!("the targets are {}", targets.join(", ")))
        .help("add a version that it runs to `target`")
}
