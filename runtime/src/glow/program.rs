//! A linked program with the types of its shader.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use glow::{Context, HasContext};

use super::job::Job;
use super::link::Linked;
use super::{Error, context};
use crate::{Shader, Variant};

/// One variant of the program `S`, linked for a context.
///
/// Like glow's own objects, it lives in GL until you [`delete`](Self::delete) it.
pub struct Program<S> {
    job: Job,
    linked: Linked,
    #[cfg(feature = "reload")]
    reloader: super::reload::Reloader,
    shader: PhantomData<fn() -> S>,
}

/// What few programs need, for [`Program::with_setup`].
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Lines for every stage, after any `#version` that it has: the `#define`s of `open` macros,
    /// and under `emit_version = false` the `#version` before them.
    pub header: String,
    /// Runs before linking, such as to name the varyings of transform feedback.
    pub before_link: Option<fn(&Context, glow::Program)>,
    /// Where [`Program::reload`] finds the crate's folder, if not where it was during the build.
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

    /// Like [`Program::with_key`], with a say in how the program is linked.
    ///
    /// # Errors
    /// Those of [`Program::new`].
    pub fn with_setup(gl: &Context, key: S::Key, setup: Setup) -> Result<Self, Error> {
        let variant = S::for_context(key, &context::glsl_version(gl));
        let job = Job {
            name: S::NAME,
            variant: variant.ok_or_else(|| no_target(gl, S::NAME, S::variants(key)))?,
            leaves: S::LEAVES,
            attributes: S::ATTRIBUTES,
            setup,
        };
        Ok(Program {
            linked: job.link(gl, job.variant.stages)?,
            #[cfg(feature = "reload")]
            reloader: super::reload::Reloader::new(S::ORIGIN, &job.setup),
            job,
            shader: PhantomData,
        })
    }

    /// Makes the program current, and uploads those of `uniforms` that differ from the last call's.
    /// It allocates nothing.
    ///
    /// Each block has a buffer that the program owns, or is plain uniforms on a target without
    /// blocks. The buffer is bound at the block's `binding`, or at the lowest that the program
    /// leaves free.
    #[inline]
    pub fn bind(&mut self, gl: &Context, uniforms: &S::Uniforms) {
        // SAFETY: the program is linked.
        unsafe { gl.use_program(Some(self.linked.raw)) };
        self.linked
            .uniforms
            .bind::<S>(gl, self.job.variant, uniforms);
    }

    /// Points the attributes at `buffers`, in the vertex array that is bound.
    ///
    /// An attribute has one location in all variants and after a reload, so one vertex array
    /// serves them all, unless the source gives it several, or one location to two attributes.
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

    /// With the feature `reload`, compiles and links the program again if one of its files has
    /// changed, and tells whether it did. Call this once a frame, before [`bind`](Self::bind).
    /// Without the feature it does nothing.
    ///
    /// # Errors
    /// Once for each edit that the compiler or the driver refuses, or that would change the
    /// generated Rust. The program then stays as it was.
    pub fn reload(&mut self, gl: &Context) -> Result<bool, Error> {
        let Some(linked) = self.relink(gl)? else {
            return Ok(false);
        };
        std::mem::replace(&mut self.linked, linked).delete(gl);
        Ok(true)
    }

    #[cfg(feature = "reload")]
    fn relink(&mut self, gl: &Context) -> Result<Option<Linked>, Error> {
        self.reloader.poll(gl, &self.job)
    }

    #[cfg(not(feature = "reload"))]
    fn relink(&mut self, _: &Context) -> Result<Option<Linked>, Error> {
        Ok(None)
    }

    /// The variant and target that were chosen.
    #[must_use]
    pub fn variant(&self) -> &'static Variant {
        self.job.variant
    }

    /// glow's handle, until the next reload. [`bind`](Self::bind) does not notice a uniform that
    /// is set through it.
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
        write!(f, "Program({})", self.job)
    }
}

fn no_target(gl: &Context, name: &str, variants: &[Variant]) -> Error {
    let targets = variants.iter().filter_map(|variant| variant.target);
    let targets: Vec<String> = targets.map(|own| format!("`{}`", own.name)).collect();
    Error::new(format!("the context runs no target of `{name}`"))
        .on(gl)
        .note(format!("the targets are {}", targets.join(", ")))
        .help("add a version that it runs to `target`")
}
