//! Compares what the generated Rust precomputes with what the driver computes from the same source.

use shaderopt::Shader;
use shaderopt::glow::Program;

use super::{CORNER, on_every_context};

const COLUMNS: usize = 84;

shaderopt::shader! {
    mod on_gpu {
        "bound/row.vert", "bound/computed.frag",
        target = ["330 core", "300 es", "100"],
        defines = { SCALE = 24.0 },
    }
    mod on_host {
        "bound/row.vert", "bound/computed.frag",
        target = ["330 core", "300 es", "100"],
        axes = { SCALE = [12.0, 24.0] },
        precompute = true,
    }
}

macro_rules! uniforms {
    ($module:ident, $x:expr, $power:expr) => {
        $module::Uniforms {
            lights: [0.5, 1.0].map(|level| $module::types::Light {
                direction: [level, -level, 2.0 * level],
                power: [3.0, level + $power],
            }),
            x: $x,
            y: 0.4,
            u: [0.9, -0.7, 0.3],
            v: [-0.2, 0.6, 1.1],
            small: [[1.0, 0.5], [-0.3, 0.8]],
            medium: [[0.9, 0.2, -0.4], [0.1, 1.2, 0.3], [0.5, -0.6, 0.7]],
            large: [
                [1.1, 0.2, 0.3, -0.1],
                [-0.4, 0.9, 0.1, 0.2],
                [0.3, -0.2, 1.3, 0.4],
                [0.6, 0.1, -0.5, 1.0],
            ],
            size: [3, -5],
            flag: true,
        }
    };
}

#[test]
fn the_host_computes_what_the_driver_does() {
    on_every_context(|canvas| {
        let gl = canvas.gl();
        let scale = on_host::Scale::V24_0;
        let mut driver = Program::<on_gpu::Shader>::new(gl).unwrap();
        let mut host = Program::<on_host::Shader>::with_key(gl, on_host::Key { scale }).unwrap();
        canvas.cover(&host, &on_host::Layout { corner: CORNER });
        // Each call of `bind` changes different inputs.
        for (x, power) in [(1.2, 0.0), (0.8, 0.0), (0.8, 1.0)] {
            driver.bind(gl, &uniforms!(on_gpu, x, power));
            let expected = canvas.row(COLUMNS);
            host.bind(gl, &uniforms!(on_host, x, power));
            let actual = canvas.row(COLUMNS);
            let is_close =
                |(old, new): (&u8, &u8)| old.abs_diff(*new) <= 1 && (1..255).contains(old);
            assert!(
                expected.iter().zip(&actual).all(is_close),
                "{expected:?}\n{actual:?}"
            );
        }
    });
}

#[test]
fn no_input_is_left_in_the_shader() {
    for variant in on_host::Shader::VARIANTS
        .iter()
        .filter(|variant| variant.target.unwrap().number > 100)
    {
        let mut uniforms = variant.stages[1]
            .1
            .lines()
            .filter(|line| line.starts_with("uniform"));
        assert!(
            uniforms.all(|line| line.contains(" pre_")),
            "{}",
            variant.stages[1].1
        );
    }
}
