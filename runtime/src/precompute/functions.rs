//! The built-in functions on scalars and vectors: GLSL 4.60, sections 8.1 to 8.5.

use super::{Floats, Vector};

macro_rules! componentwise {
    ($($name:ident: $function:expr,)*) => {$(
        pub fn $name<T: Floats>(x: T) -> T {
            x.map($function)
        }
    )*};
}

componentwise! {
    radians: f32::to_radians,
    degrees: f32::to_degrees,
    sin: libm::sinf,
    cos: libm::cosf,
    tan: libm::tanf,
    asin: libm::asinf,
    acos: libm::acosf,
    atan: libm::atanf,
    sinh: libm::sinhf,
    cosh: libm::coshf,
    tanh: libm::tanhf,
    exp: libm::expf,
    log: libm::logf,
    exp2: libm::exp2f,
    log2: libm::log2f,
    sqrt: libm::sqrtf,
    inversesqrt: |x| 1.0 / libm::sqrtf(x),
    abs: f32::abs,
    sign: |x| f32::from(x > 0.0) - f32::from(x < 0.0),
}

pub fn atan2<T: Floats>(y: T, x: T) -> T {
    y.zip(x, libm::atan2f)
}

pub fn pow<T: Floats>(x: T, y: T) -> T {
    x.zip(y, libm::powf)
}

pub fn min<T: Floats>(x: T, y: T) -> T {
    x.zip(y, f32::min)
}

pub fn max<T: Floats>(x: T, y: T) -> T {
    x.zip(y, f32::max)
}

/// Unlike `f32::clamp`, this does not panic if `low` is greater than `high`.
pub fn clamp<T: Floats>(x: T, low: T, high: T) -> T {
    min(max(x, low), high)
}

pub fn mix<T: Floats>(x: T, y: T, weight: T) -> T {
    of_three([x, y, weight], |[x, y, weight]| {
        x * (1.0 - weight) + y * weight
    })
}

pub fn step<T: Floats>(edge: T, x: T) -> T {
    edge.zip(x, |edge, x| f32::from(x >= edge))
}

pub fn smoothstep<T: Floats>(low: T, high: T, x: T) -> T {
    of_three([low, high, x], |[low, high, x]| {
        let t = clamp((x - low) / (high - low), 0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    })
}

pub fn fma<T: Floats>(a: T, b: T, c: T) -> T {
    of_three([a, b, c], |[a, b, c]| libm::fmaf(a, b, c))
}

fn of_three<T: Floats>(operands: [T; 3], function: impl Fn([f32; 3]) -> f32) -> T {
    T::from_fn(|at| function(operands.map(|operand| operand.floats()[at])))
}

pub fn dot<T: Floats>(x: T, y: T) -> f32 {
    x.zip(y, |x, y| x * y).floats().iter().sum()
}

pub fn length<T: Floats>(x: T) -> f32 {
    sqrt(dot(x, x))
}

pub fn distance<T: Floats>(x: T, y: T) -> f32 {
    length(x.zip(y, |x, y| x - y))
}

pub fn normalize<T: Floats>(x: T) -> T {
    let length = length(x);
    x.map(|x| x / length)
}

pub fn cross(x: Vector<3>, y: Vector<3>) -> Vector<3> {
    x.pick([1, 2, 0]) * y.pick([2, 0, 1]) - x.pick([2, 0, 1]) * y.pick([1, 2, 0])
}

pub fn reflect<T: Floats>(incident: T, normal: T) -> T {
    let scale = 2.0 * dot(normal, incident);
    incident.zip(normal, |incident, normal| incident - scale * normal)
}
