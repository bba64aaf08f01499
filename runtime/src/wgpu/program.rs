//! The public type `Program`: a pipeline that takes the `Uniforms` and `Layout` of its shader.

use std::fmt;
use std::path::PathBuf;

use wgpu::{Device, WasmNotSendSync};

use super::bindings::Cache;
use super::prepared::{Prepared, Request};
use super::vertex::Pointers;
use super::{Bindings, Encoder, Error, Modules, NoResources, Pass, WgpuShader};
use crate::Override;
use crate::wgsl::Variant;

/// Less common settings for making a program. See [`Program::with_setup`].
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Values for the specialization constants, from `Specialization::overrides`. The others keep the
    /// values that the source gives them.
    pub overrides: Vec<Override>,
    /// The names of the textures whose format cannot be filtered, such as `R32Float` or a depth format, and
    /// of any separate samplers that read them. The samplers must be `Nearest`.
    pub unfiltered: Vec<&'static str>,
    /// Confirms that the first vertex of each primitive has the values of the `flat` varyings. OpenGL takes
    /// them from the last, so without this a program with such a varying is refused.
    pub flat_from_first_vertex: bool,
    /// The folder in which `Program::reload` looks for the crate's files, if the crate has moved since it
    /// was built.
    pub crate_folder: Option<PathBuf>,
}

/// One variant of the program `S`, with a pipeline that you have described.
///
/// For other targets, blending or vertex buffers, make another `Program` of the same `S`.
pub struct Program<S: WgpuShader> {
    request: Request<S>,
    prepared: Prepared<S>,
    /// The bind groups of a program without resources.
    no_resources: Cache,
    #[cfg(feature = "reload")]
    reloader: super::reload::Reloader,
}

impl<S: WgpuShader<Key = ()>> Program<S> {
    /// Makes the modules and the layouts, and calls `make` to make a pipeline from them. The program keeps
    /// that function, and calls it again for the second program of the option `usually`, and after a reload.
    ///
    /// `layout` says which vertex buffer holds each attribute.
    ///
    /// # Errors
    /// If the device lacks a feature, if WebGPU cannot read vertices as `layout` describes, or if the
    /// pipeline would break a [duty](crate::Duty). Outside a browser, also if wgpu refuses the pipeline.
    pub fn new(
        device: &Device,
        layout: &S::Layout,
        make: impl Fn(&Device, &Modules<S::Pipeline>) -> S::Pipeline + WasmNotSendSync + 'static,
    ) -> Result<Self, Error> {
        Self::with_key(device, (), layout, make)
    }
}

impl<S: WgpuShader> Program<S> {
    /// Like [`Program::new`], for a program with variants.
    ///
    /// # Errors
    /// Those of [`Program::new`].
    pub fn with_key(
        device: &Device,
        key: S::Key,
        layout: &S::Layout,
        make: impl Fn(&Device, &Modules<S::Pipeline>) -> S::Pipeline + WasmNotSendSync + 'static,
    ) -> Result<Self, Error> {
        Self::with_setup(device, key, layout, Setup::default(), make)
    }

    /// Like [`Program::with_key`], with further settings.
    ///
    /// # Errors
    /// Those of [`Program::new`], and if `setup` names something that the program does not declare.
    pub fn with_setup(
        device: &Device,
        key: S::Key,
        layout: &S::Layout,
        setup: Setup,
        make: impl Fn(&Device, &Modules<S::Pipeline>) -> S::Pipeline + WasmNotSendSync + 'static,
    ) -> Result<Self, Error> {
        check_names::<S>(&setup)?;
        let variant = S::wgsl(key);
        let label = match variant.name {
            "" => format!("`{}`", S::NAME),
            name => format!("`{}` ({name})", S::NAME),
        };
        let request = Request {
            device: device.clone(),
            label,
            pointers: Pointers::of(layout),
            setup,
            make: Box::new(make),
        };
        Ok(Program {
            prepared: request.prepare(variant)?,
            no_resources: Cache::default(),
            #[cfg(feature = "reload")]
            reloader: super::reload::Reloader::new::<S>(variant, &request.setup),
            request,
        })
    }

    /// Sets the pipeline and gives it `uniforms`, for the draws or dispatches that follow. Earlier ones
    /// keep their values.
    ///
    /// With the option `usually`, it sets the second pipeline if `uniforms` has the usual values.
    pub fn bind<E: Encoder<Pipeline = S::Pipeline>>(
        &self,
        pass: &mut Pass<E>,
        uniforms: &S::Uniforms,
    ) where
        S::Resources: NoResources,
    {
        self.bind_all(pass, uniforms, &S::Resources::NONE, &self.no_resources);
    }

    /// Like [`bind`](Self::bind), for a program with textures, samplers or storage buffers.
    ///
    /// Neither allocates memory for a draw. A bind group is made when `bindings` first meets this program,
    /// and again if the ring has had to grow. Only if the program has more uniform blocks than the device
    /// has dynamic offsets, which is at least 8, is one made whenever such a further block changes.
    ///
    /// # Panics
    /// If this variant uses a resource whose field is `None`.
    pub fn bind_with<E: Encoder<Pipeline = S::Pipeline>>(
        &self,
        pass: &mut Pass<E>,
        uniforms: &S::Uniforms,
        bindings: &Bindings<S>,
    ) {
        self.bind_all(pass, uniforms, bindings.resources(), &bindings.cache);
    }

    fn bind_all<E: Encoder<Pipeline = S::Pipeline>>(
        &self,
        pass: &mut Pass<E>,
        uniforms: &S::Uniforms,
        resources: &S::Resources,
        cache: &Cache,
    ) {
        self.prepared
            .bind(&self.request, pass, uniforms, resources, cache);
    }

    /// Compiles the program and makes its pipeline again if one of its files has changed, and returns
    /// whether it did. Warnings go to standard error. Call this once a frame. Without the feature
    /// `reload`, it does nothing.
    ///
    /// # Errors
    /// If the compiler or wgpu refuses the edit, or if it would change the generated Rust. The error is
    /// returned only once, and the program stays as it was.
    pub fn reload(&mut self) -> Result<bool, Error> {
        #[cfg(feature = "reload")]
        if let Some(prepared) = self.reloader.poll(&self.request)? {
            self.prepared = prepared;
            return Ok(true);
        }
        Ok(false)
    }

    /// The variant that was chosen, as of the last reload.
    #[must_use]
    pub fn variant(&self) -> &'static Variant {
        self.prepared.variant
    }

    /// The pipeline that [`bind`](Self::bind) sets for `uniforms`. Your function has made it.
    #[must_use]
    pub fn pipeline(&self, uniforms: &S::Uniforms) -> &S::Pipeline {
        self.prepared.pipeline_for(uniforms)
    }
}

impl<S: WgpuShader> fmt::Debug for Program<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Program({})", self.request.label)
    }
}

/// One `Setup` may serve all variants, so a name only has to be in one of them.
fn check_names<S: WgpuShader>(setup: &Setup) -> Result<(), Error> {
    let overrides = || S::WGSL_VARIANTS.iter().flat_map(|it| it.pipeline.overrides);
    if let Some(unknown) = setup
        .overrides
        .iter()
        .find(|given| overrides().all(|it| it.name != given.name))
    {
        return Err(Error::new(format!("`{}` has no override `{}`", S::NAME, unknown.name))
            .note("a specialization constant is fixed at its default if WGSL allows no override where it is used"));
    }
    let declared = || S::WGSL_VARIANTS.iter().flat_map(|it| it.declared);
    match setup
        .unfiltered
        .iter()
        .find(|&&name| declared().all(|it| it.name != name))
    {
        Some(name) => Err(Error::new(format!(
            "`{}` has no texture or sampler `{name}`",
            S::NAME
        ))),
        None => Ok(()),
    }
}
