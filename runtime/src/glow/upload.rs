//! Calls the right `glUniform*` function for a type.

use glow::{Context, HasContext, UniformLocation};

use crate::{Numbers, Type};

/// Sets a uniform of the current program. `integers` is a scratch buffer with room for the value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn uniform(
    gl: &Context,
    location: &UniformLocation,
    ty: Type,
    value: Numbers,
    integers: &mut Vec<i32>,
) {
    let location = Some(location);
    match value {
        Numbers::Float(value) => floats(gl, location, ty, value),
        Numbers::Int(value) => signed(gl, location, ty, value),
        Numbers::Uint(value) => unsigned(gl, location, ty, value),
        Numbers::Bool(value) => {
            integers.clear();
            integers.extend(value.iter().map(|&one| i32::from(one)));
            signed(gl, location, ty, integers);
        }
        Numbers::Unit(value) => {
            integers.clear();
            integers.extend(value.iter().map(|unit| unit.0.cast_signed()));
            signed(gl, location, ty, integers);
        }
        Numbers::Double(_) | Numbers::Int64(_) | Numbers::Uint64(_) => {
            unreachable!("a program with such a location is refused when it is linked")
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn floats(gl: &Context, location: Option<&UniformLocation>, ty: Type, value: &[f32]) {
    // SAFETY: glow takes the count from the slice. The program has a uniform of this type, so the
    // context has the function for that type.
    unsafe {
        match ty.shape() {
            (1, 1) => gl.uniform_1_f32_slice(location, value),
            (1, 2) => gl.uniform_2_f32_slice(location, value),
            (1, 3) => gl.uniform_3_f32_slice(location, value),
            (1, _) => gl.uniform_4_f32_slice(location, value),
            (2, 2) => gl.uniform_matrix_2_f32_slice(location, false, value),
            (2, 3) => gl.uniform_matrix_2x3_f32_slice(location, false, value),
            (2, _) => gl.uniform_matrix_2x4_f32_slice(location, false, value),
            (3, 2) => gl.uniform_matrix_3x2_f32_slice(location, false, value),
            (3, 3) => gl.uniform_matrix_3_f32_slice(location, false, value),
            (3, _) => gl.uniform_matrix_3x4_f32_slice(location, false, value),
            (_, 2) => gl.uniform_matrix_4x2_f32_slice(location, false, value),
            (_, 3) => gl.uniform_matrix_4x3_f32_slice(location, false, value),
            (_, _) => gl.uniform_matrix_4_f32_slice(location, false, value),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn signed(gl: &Context, location: Option<&UniformLocation>, ty: Type, value: &[i32]) {
    // SAFETY: as for floats.
    unsafe {
        match ty.shape() {
            (_, 1) => gl.uniform_1_i32_slice(location, value),
            (_, 2) => gl.uniform_2_i32_slice(location, value),
            (_, 3) => gl.uniform_3_i32_slice(location, value),
            (_, _) => gl.uniform_4_i32_slice(location, value),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn unsigned(gl: &Context, location: Option<&UniformLocation>, ty: Type, value: &[u32]) {
    // SAFETY: as for floats.
    unsafe {
        match ty.shape() {
            (_, 1) => gl.uniform_1_u32_slice(location, value),
            (_, 2) => gl.uniform_2_u32_slice(location, value),
            (_, 3) => gl.uniform_3_u32_slice(location, value),
            (_, _) => gl.uniform_4_u32_slice(location, value),
        }
    }
}
