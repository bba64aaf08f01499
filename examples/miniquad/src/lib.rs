//! Uses generated modules with miniquad instead of glow. Every function but the last works for any
//! program.

use miniquad::{
    Pipeline, PipelineParams, RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout,
    UniformDesc, UniformType, VertexAttribute, VertexFormat,
};
use shaderopt::{Numbers, Scalar, Shader, Type, Variable, Variant};

shaderopt::shader! {
    pub mod sprite {
        vertex = source("#version 330
            uniform mat4 transform;
            in vec2 position;
            out vec2 uv;
            void main() { uv = position; gl_Position = transform * vec4(position, 0, 1); }"),
        fragment = source("#version 330
            uniform Paint { vec4 tint; };
            uniform sampler2D image;
            in vec2 uv;
            out vec4 color;
            void main() { color = tint * texture(image, uv); }"),
        // miniquad has no uniform blocks, and it runs this version on every platform.
        target = "100",
    }
}

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Describes the uniforms to miniquad, in the order in which [`apply`] packs them.
pub fn meta<S: Shader<Uniforms: Default>>(variant: &Variant) -> Result<ShaderMeta> {
    let mut all = Vec::new();
    S::walk(variant, &S::Uniforms::default(), |uniform, _| {
        all.push(uniform)
    });
    let (images, values): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|uniform| uniform.ty == Type::Sampler);
    let uniforms = values.into_iter().map(uniform).collect::<Result<_>>()?;
    Ok(ShaderMeta {
        uniforms: UniformBlockLayout { uniforms },
        images: images.iter().map(|image| image.name.to_owned()).collect(),
    })
}

/// Packs the values of the uniforms and uploads them. Samplers are skipped, because miniquad
/// chooses the texture units itself.
pub fn apply<S: Shader>(
    backend: &mut dyn RenderingBackend,
    variant: &Variant,
    uniforms: &S::Uniforms,
) {
    let mut words: Vec<u32> = Vec::new();
    S::walk(variant, uniforms, |_, value| match value {
        Numbers::Float(numbers) => words.extend(numbers.iter().map(|number| number.to_bits())),
        Numbers::Int(numbers) => words.extend(numbers.iter().map(|number| number.cast_unsigned())),
        _ => {}
    });
    backend.apply_uniforms_from_bytes(words.as_ptr().cast(), size_of_val(&words[..]));
}

fn uniform(uniform: &Variable) -> Result<UniformDesc> {
    use UniformType::*;
    let ty = match uniform.ty {
        Type::Scalar(Scalar::Float) => Float1,
        Type::Vector(Scalar::Float, size) => [Float2, Float3, Float4][usize::from(size) - 2],
        Type::Scalar(Scalar::Int) => Int1,
        Type::Vector(Scalar::Int, size) => [Int2, Int3, Int4][usize::from(size) - 2],
        Type::Matrix(Scalar::Float, 4, 4) => Mat4,
        _ => return Err(format!("miniquad has no uniform of type `{}`", uniform.glsl_type).into()),
    };
    Ok(UniformDesc::new(uniform.name, ty).array(uniform.array_size.unwrap_or(1) as usize))
}

fn attribute(attribute: &Variable) -> Result<VertexAttribute> {
    use VertexFormat::*;
    let format = match attribute.ty {
        Type::Scalar(Scalar::Float) => Float1,
        Type::Vector(Scalar::Float, size) => [Float2, Float3, Float4][usize::from(size) - 2],
        _ => return Err(format!("expected floats, not `{}`", attribute.glsl_type).into()),
    };
    Ok(VertexAttribute::new(attribute.name, format))
}

/// Makes a pipeline that reads a buffer of `sprite::Vertex`.
pub fn sprite_pipeline(backend: &mut dyn RenderingBackend) -> Result<Pipeline> {
    let source = ShaderSource::Glsl {
        vertex: sprite::VERTEX,
        fragment: sprite::FRAGMENT,
    };
    let meta = meta::<sprite::Shader>(&sprite::Shader::VARIANTS[0])?;
    let shader = backend.new_shader(source, meta)?;
    let attributes: Vec<_> = sprite::ATTRIBUTES
        .iter()
        .map(attribute)
        .collect::<Result<_>>()?;
    Ok(backend.new_pipeline(
        &[Default::default()],
        &attributes,
        shader,
        PipelineParams::default(),
    ))
}
