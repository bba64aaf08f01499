//! Which extensions the strictest driver of each target has, and which we can do without.

use super::Extension::{self, *};
use super::{ExtensionSet, Version};

impl Version {
    /// The extensions that a translation may rely on. Above the versions listed here, no one driver
    /// is the strictest, and only the version itself is certain.
    #[rustfmt::skip]
    pub fn strictest_extensions(self) -> ExtensionSet {
        let listed: &[Extension] = match (self.is_es(), self.number) {
            // WebGL 1, once the application has enabled them.
            (true, 100) => &[DrawBuffers, FragDepth, StandardDerivatives, TextureLodEs],
            // Apple's legacy context, OpenGL 2.1.
            (false, ..=120) => &[DrawBuffers, DrawInstanced, GpuShader4, TextureArray, TextureLod, TextureRectangle],
            // Apple's core profile, OpenGL 4.1.
            (false, ..=410) => &[
                BitEncoding, CubeMapArray, ExplicitAttribLocation, GpuShader5, GpuShaderFp64, QueryLod, SampleShading,
                SeparateShaderObjects, Subroutines, Tessellation, TextureGather, VertexAttrib64, ViewportArray,
            ],
            _ => &[],
        };
        listed.iter().fold(ExtensionSet::EMPTY, |set, &extension| set.with(extension))
    }
}

impl Extension {
    /// Whether `version` is below the one that the extension's specification requires. Some drivers
    /// take it there, so a source may, but no translation moves it there.
    pub fn is_too_new_for(self, version: Version) -> bool {
        let required = match self {
            GpuShader5 | GpuShaderFp64 | Subroutines | Tessellation | VertexAttrib64 => 150,
            DerivativeControl | GpuShaderInt64 => 400,
            _ => 110,
        };
        !version.is_es() && version.number < required
    }

    /// Whether translation can rewrite what it adds, or make that a duty, at least in most uses.
    #[rustfmt::skip]
    pub fn can_be_rewritten(self) -> bool {
        matches!(
            self,
            ArraysOfArrays | BitEncoding | ConservativeDepth | ControlFlowAttributes | DrawParameters | EnhancedLayouts | Es31Compatibility
                | ExplicitAttribLocation | ExplicitUniformLocation | GpuShader5 | GpuShader5Es | GroupVote | IntegerFunctions
                | IntegerMix | IoBlocks | Pack420 | Packing | SamplerlessTextures | SeparateShaderObjects | TrinaryMinMax
                | UniformBuffers
        )
    }
}
