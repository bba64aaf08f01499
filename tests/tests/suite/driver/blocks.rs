//! The driver reads each member of a block at the offset that reflection reports.
//!
//! Each word of a buffer holds its own position. A compute shader copies out the last scalar of
//! every member, so that every offset and stride counts.
#![allow(unsafe_code, reason = "calls OpenGL")]

use glow::HasContext;
use shaderopt_core::{Block, Member, Options, Source, Stage};
use shaderopt_tests::driver::Gpu;
use shaderopt_tests::program::Program;
use shaderopt_tests::random::Random;

/// This bit is set in every word, so that the word is also a normal float.
const MARK: u32 = 0x4000_0000;

#[rustfmt::skip]
const TYPES: &[&str] = &[
    "float", "int", "uint", "bool", "vec2", "vec3", "vec4", "ivec3", "uvec2", "double", "dvec2",
    "dvec3", "mat2", "mat3", "mat4", "mat2x3", "mat4x2", "dmat3x2",
];

fn members(random: &mut Random, structs: &[&str], in_block: bool) -> String {
    let mut text = String::new();
    for index in 0..2 + random.below(4) {
        let is_struct = !structs.is_empty() && random.one_in(3);
        let ty = random.pick(if is_struct { structs } else { TYPES });
        let sizes = random.pick(&["", "", "", "[1]", "[3]", "[2][2]"]);
        if in_block && random.one_in(3) {
            let layout = random.pick(&["row_major", "column_major", "align = 32"]);
            text += &format!("layout({layout}) ");
        }
        text += &format!("{ty} m{index}{sizes}; ");
    }
    text
}

fn declarations(seed: u64) -> String {
    let random = &mut Random::new(seed);
    let (inner, outer) = (members(random, &[], false), members(random, &["A"], false));
    let block = members(random, &["A", "B"], true);
    let (packing, storage) = random.pick(&[
        ("std140", "uniform"),
        ("std140", "buffer"),
        ("std430", "buffer"),
    ]);
    let order = random.pick(&["row_major", "column_major"]);
    let tail = match storage {
        "buffer" => "layout(offset = 32768) float far; vec3 rest[];",
        _ => "",
    };
    format!(
        "#version 450\nlayout(local_size_x = 1) in;\nstruct A {{ {inner}}};\nstruct B {{ {outer}}};\n\
         layout({order}) {storage};\n\
         layout({packing}, binding = 1) {storage} Tested {{ {block}{tail} }} b;\n"
    )
}

/// For each member, GLSL that reads the first word of its last scalar, and where that should lie.
fn probes(members: &[Member], path: &str, base: u32, found: &mut Vec<(String, u32)>) {
    for member in members {
        let mut path = format!("{path}.{}", member.name);
        let mut element = 0;
        for &size in &member.array_sizes {
            let size = if size == 0 { 3 } else { size };
            path += &format!("[{}]", size - 1);
            element = element * size + size - 1;
        }
        let offset = base + member.offset + element * member.stride;
        probes(&member.members, &path, offset, found);
        if member.members.is_empty() && member.glsl_type != "bool" {
            found.push(last_scalar(member, path, offset));
        }
    }
}

fn last_scalar(member: &Member, mut path: String, offset: u32) -> (String, u32) {
    let ty = &member.glsl_type;
    let mut indices: Vec<u32> = ty
        .chars()
        .filter_map(|c| Some(c.to_digit(10)? - 1))
        .collect();
    if member.matrix_stride.is_some() {
        indices.resize(2, indices[0]);
    }
    path.extend(indices.iter().map(|index| format!("[{index}]")));
    if member.row_major {
        indices.reverse();
    }
    let (read, size) = match ty.as_bytes()[0] {
        b'd' => (format!("unpackDouble2x32({path}).x"), 8),
        b'i' | b'u' => (format!("uint({path})"), 4),
        _ => (format!("floatBitsToUint({path})"), 4),
    };
    let component = indices.pop().unwrap_or(0) * size;
    let vector = indices.pop().unwrap_or(0) * member.matrix_stride.unwrap_or(0);
    (read, offset + vector + component)
}

/// The offset that each of the shader's `count` reads came from.
fn run(gpu: &Gpu, text: String, block: &Block, count: usize) -> Vec<u32> {
    let program = gpu
        .link(&Program::new([(Stage::Compute, text)]), &[])
        .unwrap();
    let words = 0..block.size.unwrap() / 4 + 16;
    let input: Vec<u8> = words.flat_map(|word| (MARK | word).to_ne_bytes()).collect();
    let mut output = vec![0; 4 * count];
    let gl = &gpu.gl;
    // SAFETY: the context is current, and the buffers cover all that the shader touches.
    unsafe {
        gl.bind_buffer_base(block.kind.gl_target(), 1, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(block.kind.gl_target(), &input, glow::STATIC_DRAW);
        gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, 0, gl.create_buffer().ok());
        gl.buffer_data_u8_slice(glow::SHADER_STORAGE_BUFFER, &output, glow::STATIC_READ);
        gl.use_program(Some(program));
        gl.dispatch_compute(1, 1, 1);
        gl.memory_barrier(glow::ALL_BARRIER_BITS);
        gl.get_buffer_sub_data(glow::SHADER_STORAGE_BUFFER, 0, &mut output);
        if block.kind.gl_target() == glow::UNIFORM_BUFFER {
            let size = gl.get_active_uniform_block_parameter_i32(
                program,
                0,
                glow::UNIFORM_BLOCK_DATA_SIZE,
            );
            assert!(
                block.size >= Some(size as u32),
                "the driver needs {size} bytes"
            );
        }
    }
    let words = output.as_chunks().0.iter();
    words
        .map(|&word| (u32::from_ne_bytes(word) ^ MARK) * 4)
        .collect()
}

#[test]
fn reflected_offsets_are_the_drivers() {
    let gpu = Gpu::new(false);
    for seed in 0..60 {
        let declarations = declarations(seed);
        let source = Source::text(
            Stage::Compute,
            "a.comp",
            format!("{declarations}void main() {{}}"),
        );
        let output = shaderopt_core::optimize(&[source], &Options::default()).unwrap();
        let block = &output.reflection.blocks[0];

        let mut found = Vec::new();
        probes(&block.members, "b", 0, &mut found);
        let (reads, expected): (Vec<String>, Vec<u32>) = found.into_iter().unzip();
        let text = format!(
            "{declarations}layout(std430, binding = 0) buffer Out {{ uint words[{}]; }};\n\
             void main() {{ words = uint[]({}); }}",
            reads.len(),
            reads.join(", ")
        );
        assert_eq!(
            run(&gpu, text.clone(), block, reads.len()),
            expected,
            "{text}"
        );
    }
}
