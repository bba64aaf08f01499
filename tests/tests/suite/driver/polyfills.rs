//! Each polyfill gives the same results as the driver's own built-in function, for every pair of
//! some edge-case values.

use shaderopt_core::{Options, Stage};
use shaderopt_tests::case::{sources, texts};
use shaderopt_tests::check_all;
use shaderopt_tests::driver::{BACKGROUND, Gpu, SIZE};
use shaderopt_tests::program::Program;

/// Ties, zeros, both signs, and the sizes at which a float has no fraction or no odd value.
const FLOATS: &str = "0.0, -0.0, 0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 0.49999997, -0.99999994, 1.0, \
    -1.0, 8388607.5, -8388609.0, 16777216.0, 1e-6";
/// Also the values at which rounding to a 16-bit float is a tie, is subnormal or overflows.
const HALVES: &str = "0.0, 1.0, -1.0, 0.5, 1.00048828125, 1.00146484375, 65504.0, 65519.0, \
    65520.0, -1e9, 6.1035156e-5, 6.0e-5, 5.9604645e-8, 2.9e-8, 0.0019607844, -0.3";
/// Integers that fit in 16 bits, which every ES 1.00 driver supports.
const SMALL: &str = "0, 1, -1, 2, -2, 3, -3, 5, 7, -7, 8, 12, 100, -100, 32767, -32767";
const WORDS: &str = "0, 1, -1, 2, -2, 0x7FFFFFFF, 0x80000000, 0x80000001, 0xFFFF, 0x10000, \
    0x7C00FC00, 0x7E000001, 0x12345678, 0xDEADBEEF, 0x03FF8400, 0x80818000";

/// `x` and `y` are floats, and `h` and `k` the floats for the 16-bit tests. `i` and `j` are small
/// integers, `m` and `n` signed words, and `u` and `v` unsigned words. A field of `count` bits fits
/// at `offset`.
const PRELUDE: &str = "#version 450
    #extension GL_AMD_shader_trinary_minmax : enable
    out vec4 color;
    vec4 show(uint a, uint b) { return vec4(a >> 16, a & 0xFFFFu, b >> 16, b & 0xFFFFu); }
    vec4 show(int a, int b) { return show(uint(a), uint(b)); }
    void main() {
        int column = int(gl_FragCoord.x), row = int(gl_FragCoord.y);
        float floats[] = float[](FLOATS), halves[] = float[](HALVES);
        int small[] = int[](SMALL), words[] = int[](WORDS);
        float x = floats[column], y = floats[row], h = halves[column], k = halves[row];
        int i = small[column], j = small[row], m = words[column], n = words[row], e;
        uint u = uint(m), v = uint(n), w, z;
        int count = row % 4 * 32 / 3, offset = row / 4 * (32 - count) / 3;
        float s = clamp(x, -9.0, 9.0), t = clamp(y, -9.0, 9.0), whole;
        vec4 p = vec4(s, t, 1.0, -2.0), q = vec4(3.0, s, t, 0.5);
        mat4 a = mat4(p, q, p.wzyx * q, q.yzwx) + mat4(200.0);";

/// Each row is the name of a built-in, and statements that output its result. These fit ES 1.00.
#[rustfmt::skip]
const ON_NUMBERS: &[(&str, &str)] = &[
    ("trunc", "color = vec4(trunc(x), trunc(vec3(x, y, x * 0.5)));"),
    ("roundEven", "color = vec4(roundEven(x), roundEven(vec3(x, y, x + 2.0)));"),
    ("round", "color = vec4(abs(round(x) - x));"),
    ("modf", "color.x = modf(x, whole); color.yzw = vec3(whole);"),
    ("fma", "color = fma(p, q, vec4(t));"),
    ("mix", "color = mix(p, vec4(1.0 / x), notEqual(vec4(x), vec4(0.0)));"),
    ("isnan", "color = vec4(isnan(x / y), isnan(vec3(x, 1.0 / y, sqrt(x))));"),
    ("isinf", "color = vec4(isinf(x / y), isinf(vec3(x * 1e38, 1.0 / y, y)));"),
    ("ldexp", "color = vec4(ldexp(x, clamp(j, -100, 100)));"),
    ("frexp", "color.x = frexp(x * k, e); color.yzw = vec3(e);"),
    // It is undefined for a negative operand.
    ("%", "color = vec4(abs(ivec4(i, i, 7, i)) % max(abs(ivec4(j, 3, i, 2)), 1));"),
    ("abs", "color = vec4(abs(i), abs(ivec3(i, j, i - j)));"),
    ("sign", "color = vec4(sign(i), sign(ivec3(i, j, i - j)));"),
    ("min", "color = vec4(min(i, j), min(ivec3(i, j, 0), i));"),
    ("max", "color = vec4(max(i, j), max(ivec3(i, j, 0), i));"),
    ("clamp", "color = vec4(clamp(i, -2, 7), clamp(ivec3(i, j, 0), j, j + 3));"),
    ("min3", "color = vec4(min3(x, y, 0.5));"),
    ("max3", "color = vec4(max3(x, y, 0.5));"),
    ("mid3", "color = vec4(mid3(x, y, 0.5), mid3(i, j, 2), 0, 0);"),
    ("outerProduct", "color = outerProduct(p, q) * q + vec4(outerProduct(p.xyz, q.xyz)[1], outerProduct(p.xy, q.xy)[1].x);"),
    ("transpose", "color = transpose(a) * p + vec4(transpose(mat3(a)) * q.xyz, transpose(mat2(a))[1].x);"),
];

/// These fit ES 1.00 too, but drivers round them in their own ways.
#[rustfmt::skip]
const APPROXIMATED: &[(&str, &str)] = &[
    ("sinh", "color = sinh(p);"),
    ("cosh", "color = cosh(p);"),
    ("tanh", "color = tanh(vec4(x, y, s, t));"),
    ("asinh", "color = asinh(p);"),
    ("acosh", "color = acosh(1.0 + abs(p));"),
    ("atanh", "color = atanh(p / 10.0);"),
    ("determinant", "color = vec4(determinant(a), determinant(mat3(a)), determinant(mat2(a)), 0);"),
    ("inverse", "color = inverse(a) * (p * 1e3) + vec4(inverse(mat3(a)) * q.xyz, inverse(mat2(a))[1].x) * 1e3;"),
];

/// These need the operators of GLSL 1.30.
#[rustfmt::skip]
const ON_BITS: &[(&str, &str)] = &[
    ("bitfieldExtract", "color = show(uint(bitfieldExtract(m, offset, count)), bitfieldExtract(u, offset, count));"),
    ("bitfieldInsert", "color = show(uint(bitfieldInsert(m, ~m, offset, count)), bitfieldInsert(u, v, offset, count));"),
    ("bitfieldReverse", "color = show(uint(bitfieldReverse(m)), bitfieldReverse(v));"),
    ("bitCount", "color = show(bitCount(m), bitCount(v));"),
    ("findLSB", "color = show(findLSB(m), findLSB(v));"),
    ("findMSB", "color = show(findMSB(m), findMSB(v));"),
    ("uaddCarry", "z = uaddCarry(u, v, w); color = show(z, w);"),
    ("usubBorrow", "z = usubBorrow(u, v, w); color = show(z, w);"),
    ("umulExtended", "umulExtended(u, v, z, w); color = show(z, w);"),
    ("imulExtended", "imulExtended(m, n, e, i); color = show(e, i);"),
    ("packUnorm2x16", "color = show(packUnorm2x16(vec2(h, y)), packUnorm2x16(vec2(x, k)));"),
    ("packSnorm2x16", "color = show(packSnorm2x16(vec2(h, y)), packSnorm2x16(vec2(x, k)));"),
    ("packUnorm4x8", "color = show(packUnorm4x8(vec4(x, y, h, k)), 0u);"),
    ("packSnorm4x8", "color = show(packSnorm4x8(vec4(x, y, h, k)), 0u);"),
    ("packHalf2x16", "color = show(packHalf2x16(vec2(h, k)), 0u);"),
    ("unpackUnorm2x16", "color = vec4(unpackUnorm2x16(u), unpackUnorm2x16(v));"),
    ("unpackSnorm2x16", "color = vec4(unpackSnorm2x16(u), unpackSnorm2x16(v));"),
    ("unpackUnorm4x8", "color = unpackUnorm4x8(u);"),
    ("unpackSnorm4x8", "color = unpackSnorm4x8(u);"),
    ("unpackHalf2x16", "color = vec4(unpackHalf2x16(u), unpackHalf2x16(v));"),
];

fn program(statements: &str) -> Program {
    let lists = [
        ("FLOATS", FLOATS),
        ("HALVES", HALVES),
        ("SMALL", SMALL),
        ("WORDS", WORDS),
    ];
    let mut fragment = PRELUDE.to_owned();
    for (name, values) in lists {
        fragment = fragment.replace(name, values);
    }
    let vertex = "#version 450\nin vec4 position;\nvoid main() { gl_Position = position; }";
    Program::new([
        (Stage::Vertex, vertex.to_owned()),
        (Stage::Fragment, format!("{fragment}\n{statements}\n}}")),
    ])
}

fn picture(program: &Program) -> Result<Vec<f32>, String> {
    let mut observations = Gpu::new(program.is_es()).observe(program, &[], 1)?;
    Ok(observations.remove(0).pixels[..4 * SIZE * SIZE].to_vec())
}

/// `tolerance` is relative to the expected value, or to `floor` if that is larger.
fn check(rows: &[(&str, &str)], target: &str, tolerance: f32, floor: f32) {
    let mut options = Options::default();
    options.target = Some(target.to_owned());
    let named = rows.iter().map(|row| (row.0.to_owned(), row));
    check_all(named, |(name, statements)| {
        let original = program(statements);
        let output = shaderopt_core::optimize(&sources(&original), &options);
        let output = output.map_err(|error| error.to_string())?;
        if !output.report.to_string().contains(&format!("`{name}`")) {
            return Err("no polyfill was used".to_owned());
        }
        let output = texts(&output);
        let (expected, actual) = (picture(&original)?, picture(&output)?);
        assert!(expected.iter().any(|&channel| channel != BACKGROUND));
        for (index, (&old, &new)) in expected.iter().zip(&actual).enumerate() {
            let is_close = (old - new).abs() <= tolerance * old.abs().max(floor);
            if !(is_close || old == new || (old.is_nan() && new.is_nan())) {
                let (column, row, channel) = (index / 4 % SIZE, index / 4 / SIZE, index % 4);
                let place = format!("channel {channel} of values {column} and {row}");
                return Err(format!("{place} was {old:e} and is {new:e}\n{output}"));
            }
        }
        Ok(())
    });
}

#[test]
fn functions_on_numbers_are_exact() {
    check(ON_NUMBERS, "100", 0.0, 0.0);
}

#[test]
fn approximated_functions_are_close() {
    check(APPROXIMATED, "100", 1e-4, 1.0);
}

#[test]
fn functions_on_bits_are_exact_but_for_the_last_place_of_a_quotient() {
    check(ON_BITS, "130", f32::EPSILON, 0.0);
}
