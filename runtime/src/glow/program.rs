//! The public type `Program`: a linked program that takes the `Uniforms` and `Layout` of its
//! shader.

use std::fmt;
use std::marker::PhantomData;

use glow::{Context, HasContext};

use super::link::Linked;
use super::owner::Owner;
use super::pair::Pair;
use super::request::{LinkRequest, Setup};
use super::{Error, context, duties, points, state};
use crate::{Shader, Variant};

/// One variant of the program `S`, linked for a context.
///
/// Like glow's own objects, it lives in GL until you [`delete`](Self::delete) it.
pub struct Program<S> {
    request: LinkRequest,
    linked: Pair<Linked>,
    /// Whether the specialized program was the last to be bound.
    is_specialized: bool,
    owner: Owner,
    #[cfg(feature = "reload")]
    reloader: crate::reload::Reloader,
    shader: PhantomData<fn() -> S>,
}

impl<S: Shader<Key = ()>> Program<S> {
    /// Compiles and links the best target that the context runs.
    ///
    /// # Errors
    /// If the context runs none of the targets, lacks an extension, or refuses the program. Also if the
    /// program [reverses the winding](Setup::reverses_winding) or
    /// [depends on the provoking vertex](Setup::handles_provoking_vertex), and no `Setup` confirms that.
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
        let request = Self::request(gl, S::variants(key), setup)?;
        let linked = request.link_pair(gl, request.code())?;
        Ok(Self::from_linked(gl, request, linked))
    }

    /// The request to link the best of `targets`, which are the variants for one key.
    pub(super) fn request(
        gl: &Context,
        targets: &'static [Variant],
        setup: Setup,
    ) -> Result<LinkRequest, Error> {
        let variant = Variant::best(targets, &context::glsl_version(gl));
        Ok(LinkRequest {
            name: S::NAME,
            variant: variant.ok_or_else(|| no_target(gl, S::NAME, targets))?,
            targets,
            leaves: S::LEAVES,
            attributes: S::ATTRIBUTES,
            setup,
        })
    }

    pub(super) fn from_linked(gl: &Context, request: LinkRequest, linked: Pair<Linked>) -> Self {
        Program {
            linked,
            is_specialized: false,
            #[cfg(feature = "reload")]
            reloader: crate::reload::Reloader::new(
                S::ORIGIN,
                S::LEAVES,
                request.setup.crate_folder.as_deref(),
            ),
            request,
            owner: Owner::of(gl),
            shader: PhantomData,
        }
    }

    /// Makes the program current, and uploads those of `uniforms` that have changed since the last
    /// call. It allocates no memory.
    ///
    /// The program owns a buffer for each uniform block, except that all programs of a context use
    /// one buffer for a [shared](crate::Shared) block. It binds each at the
    /// [block's binding point](Self::block_binding). On a target without blocks, it sets each member
    /// as a plain uniform.
    ///
    /// With the option `usually`, it makes the second program current if `uniforms` has the usual values.
    ///
    /// On desktop GL it also enables `GL_PROGRAM_POINT_SIZE` and `GL_POINT_SPRITE` if the
    /// program's [duties](crate::Duty) ask for them. It never disables them.
    ///
    /// # Panics
    /// If the program was made with another context. This is checked on the web, and in debug builds.
    ///
    /// Also if the program has [`Duty::BroadcastColor`](crate::Duty::BroadcastColor), and the current
    /// framebuffer has several draw buffers. Asking GL is slow, so a release build checks only the first call.
    #[inline]
    pub fn bind(&mut self, gl: &Context, uniforms: &S::Uniforms) {
        state::forget();
        self.update(gl, uniforms);
    }

    /// Like [`bind`](Self::bind), but does not bind the program or a buffer again if it is still
    /// bound. It may follow `bind` or `update` of any program.
    ///
    /// It cannot see what other code does. So use `bind` for the first draw after anything else has
    /// changed the current context, the current program or the binding of a uniform buffer.
    ///
    /// # Panics
    /// As `bind` does. In debug builds, also if other code has changed the current program.
    #[inline]
    pub fn update(&mut self, gl: &Context, uniforms: &S::Uniforms) {
        if context::IS_WEB || cfg!(debug_assertions) {
            self.assert_owner(gl);
        }
        let linked;
        (linked, self.is_specialized) = self.linked.choose(uniforms);
        if state::use_program(gl, self.owner, linked.raw) {
            points::enable(gl, &linked.capabilities);
        }
        if linked.checks_draw_buffers {
            duties::assert_one_draw_buffer(gl, &self.request);
            linked.checks_draw_buffers = cfg!(debug_assertions);
        }
        linked
            .uniforms
            .bind::<S>(gl, self.request.variant, uniforms);
    }

    /// Whether the last [`bind`](Self::bind) or [`update`](Self::update) has chosen the second program
    /// that the option `usually` makes.
    #[must_use]
    pub fn is_specialized(&self) -> bool {
        self.is_specialized
    }

    /// The option `usually = { ... }` for the uniforms that have had one value in every draw since the
    /// program was linked or reloaded. Arrays are left out. Print it, and paste it into `shader!`.
    #[cfg(feature = "reload")]
    #[must_use]
    pub fn usual_values(&self) -> String {
        super::unchanged::option(&self.linked, &self.request)
    }

    /// The binding point of the uniform block `name`, such as `Camera` or `Light[1]`. It is `None` if
    /// the linked program has no such block, as on a target without blocks.
    #[must_use]
    pub fn block_binding(&self, name: &str) -> Option<u32> {
        let mut blocks = self.linked.general.uniforms.active_blocks.iter();
        blocks
            .find(|block| block.name == name)
            .map(|block| block.binding)
    }

    /// Makes a vertex array that reads the attributes from `buffers` as `layout` describes. It stays
    /// bound, so that you can add an index buffer. Delete it with glow.
    ///
    /// # Errors
    /// Those of [`set_layout`](Self::set_layout), after which no vertex array is bound. It also fails
    /// on a context without vertex arrays.
    pub fn vertex_array(
        &self,
        gl: &Context,
        layout: &S::Layout,
        buffers: &[glow::Buffer],
    ) -> Result<glow::VertexArray, Error> {
        if !context::has_vertex_arrays(gl) {
            let error = Error::new("the context has no vertex arrays").on(gl);
            return Err(error.help("call `set_layout` before each draw instead"));
        }
        // SAFETY: the context has vertex arrays, and nothing else has this one.
        unsafe {
            let array = gl.create_vertex_array().map_err(Error::new)?;
            gl.bind_vertex_array(Some(array));
            let result = self.set_layout(gl, layout, buffers);
            result
                .map(|()| array)
                .inspect_err(|_| gl.delete_vertex_array(array))
        }
    }

    /// Tells GL to read the attributes from `buffers` as `layout` describes, and disables the
    /// arrays at all other locations. GL stores this in the vertex array that is currently bound.
    ///
    /// An attribute has the same location in all variants and after a reload, so one vertex array
    /// serves them all. The exception is a source that itself gives an attribute different
    /// locations in different variants, or gives one location to different attributes.
    ///
    /// # Errors
    /// If `layout` cannot be right, in which case the vertex array stays as it was:
    ///
    /// - An attribute that the program reads has `Feed::NONE`, or a buffer that is not in the list.
    /// - Two attributes are interleaved in one buffer, but have different strides.
    /// - The context lacks instancing, or a type of number that the layout needs.
    /// - WebGL would refuse a stride or an offset, and the program has a target that WebGL runs.
    ///
    /// It also fails if the program or a buffer is not of this context, or if a core profile has no
    /// vertex array bound.
    pub fn set_layout(
        &self,
        gl: &Context,
        layout: &S::Layout,
        buffers: &[glow::Buffer],
    ) -> Result<(), Error> {
        self.owner.check(gl, self.linked.general.raw)?;
        let is_for_webgl = context::IS_WEB || self.request.has_webgl_target();
        self.linked
            .general
            .attributes
            .point(gl, layout, buffers, is_for_webgl)
    }

    /// Compiles and links the program again if one of its files has changed, and returns whether it
    /// did. Warnings go to standard error. Call this once a frame, before [`bind`](Self::bind).
    /// Without the feature `reload`, it does nothing.
    ///
    /// # Errors
    /// If the compiler refuses an edit for any of the program's targets, if the driver refuses it,
    /// or if it would change the generated Rust. The error is returned only once, and the program
    /// stays as it was.
    pub fn reload(&mut self, gl: &Context) -> Result<bool, Error> {
        let Some(linked) = self.relink(gl)? else {
            return Ok(false);
        };
        std::mem::replace(&mut self.linked, linked).delete(gl);
        self.is_specialized = false;
        Ok(true)
    }

    #[cfg(feature = "reload")]
    fn relink(&mut self, gl: &Context) -> Result<Option<Pair<Linked>>, Error> {
        self.owner.check(gl, self.linked.general.raw)?;
        super::reload::poll(&mut self.reloader, gl, &self.request)
    }

    #[cfg(not(feature = "reload"))]
    fn relink(&mut self, _: &Context) -> Result<Option<Pair<Linked>>, Error> {
        Ok(None)
    }

    /// The variant and target that were chosen.
    #[must_use]
    pub fn variant(&self) -> &'static Variant {
        self.request.variant
    }

    /// glow's handle for the program, which is valid until the next reload. If you set a uniform
    /// through it, [`bind`](Self::bind) does not notice, and may skip setting that uniform back.
    ///
    /// The `Program` still owns the handle. Passing it to glow's unsafe `delete_program` is sound
    /// only if you never use the `Program` again.
    #[must_use]
    pub fn raw(&self) -> glow::Program {
        self.linked.general.raw
    }

    /// Like [`raw`](Self::raw), for the second program that the option `usually` makes. Whatever you set
    /// through one handle, set through the other too.
    #[must_use]
    pub fn raw_specialized(&self) -> Option<glow::Program> {
        self.linked.specialized.as_ref().map(|linked| linked.raw)
    }

    /// Frees the program, and the buffers of its blocks that no other program shares.
    ///
    /// # Panics
    /// If the program was made with another context.
    pub fn delete(self, gl: &Context) {
        self.assert_owner(gl);
        self.linked.delete(gl);
    }

    fn assert_owner(&self, gl: &Context) {
        if let Err(error) = self.owner.check(gl, self.linked.general.raw) {
            panic!("{error}");
        }
    }
}

impl<S> fmt::Debug for Program<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Program({})", self.request)
    }
}

fn no_target(gl: &Context, name: &str, variants: &[Variant]) -> Error {
    if variants.is_empty() {
        return Error::new(format!("`{name}` has no OpenGL target"))
            .help("add a version of GLSL to `target`");
    }
    let targets = variants.iter().filter_map(|variant| variant.target);
    let targets: Vec<String> = targets.map(|target| format!("`{}`", target.name)).collect();
    Error::new(format!("the context runs no target of `{name}`"))
        .on(gl)
        .note(format!("the targets are {}", targets.join(", ")))
        .help("add a version that it runs to `target`")
}
