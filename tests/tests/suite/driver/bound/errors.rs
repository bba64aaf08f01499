//! What a context cannot run.

use shaderopt::Shader;
use shaderopt::glow::{Program, Setup};
use shaderopt_tests::driver::Gpu;

use super::{Canvas, on_es_2, on_new_contexts, run_again_with};

shaderopt::shader! {
    mod new { "bound/points.vert", "bound/points.frag", target = ["330 core", "300 es"] }
    mod extended {
        fragment = source("#version 300 es
            #extension GL_EXT_YUV_target : require
            out lowp vec4 c; void main() { c = vec4(1); }"),
    }
    mod faulty {
        fragment = source("#version 300 es\nout lowp vec4 c;\nvoid main() { c = missing; }"),
        optimize = false,
    }
    mod sloped {
        "bound/row.vert",
        fragment = source("#version 330\nout vec4 c; void main() { c = dFdx(gl_FragCoord); }"),
        target = "100",
    }
    mod far_bound {
        "bound/row.vert",
        fragment = source("#version 420
            layout(std140, binding = 5000) uniform Paint { vec4 paint; };
            out vec4 color; void main() { color = paint; }"),
        target = ["330 core", "300 es"],
        allow = "beyond_limits",
    }
    mod mirrored {
        vertex = source("#version 330\nin vec4 position; void main() { gl_Position = position; }"),
        fragment = source("#version 330\nout vec4 color; void main() { color = vec4(1); }"),
        target = ["330 core", "300 es"],
        clip_space = "webgpu",
        offscreen = true,
    }
    mod unlinked { fragment = source("#version 300 es\nvoid other() {}"), optimize = false }
}

#[track_caller]
fn check<S: Shader<Key = ()>>(canvas: &Canvas, parts: &[&str]) {
    let error = Program::<S>::new(canvas.gl()).unwrap_err().to_string();
    for part in parts {
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn an_old_context_is_named_beside_the_targets() {
    let parts = [
        "no target of `suite::",
        "`OpenGL ES 2.0",
        "`330 core`, `300 es`",
    ];
    on_es_2(|canvas| check::<new::Shader>(canvas, &parts));
}

#[test]
fn a_refusal_says_why() {
    on_new_contexts(|canvas| {
        let context = "the context is `";
        check::<extended::Shader>(canvas, &["needs `GL_EXT_YUV_target`", context]);
        check::<faulty::Shader>(
            canvas,
            &["fragment stage", "3 | void main() { c = missing; }"],
        );
        check::<unlinked::Shader>(canvas, &["does not link", "main", context]);
    });
}

#[test]
fn a_binding_beyond_the_limit_of_the_context_is_an_error() {
    on_new_contexts(|canvas| check::<far_bound::Shader>(canvas, &["`Paint`", "the binding 5000"]));
}

#[test]
fn a_reversed_winding_must_be_confirmed() {
    on_new_contexts(|canvas| {
        check::<mirrored::Shader>(canvas, &["reverses the winding", "`reverses_winding`"]);
        let setup = Setup {
            reverses_winding: true,
            ..Setup::default()
        };
        let program = Program::<mirrored::Shader>::with_setup(canvas.gl(), (), setup).unwrap();
        program.delete(canvas.gl());
    });
}

/// WebGL 2 offers none of the extensions of WebGL 1. Mesa's ES 3 does the same if it is told to.
#[test]
fn an_extension_of_target_100_on_a_newer_context_suggests_300_es() {
    const WITHOUT: &str = "MESA_EXTENSION_OVERRIDE";
    if std::env::var_os(WITHOUT).is_none() {
        run_again_with(WITHOUT, "-GL_OES_standard_derivatives");
        return;
    }
    let parts = [
        "needs `GL_OES_standard_derivatives`",
        "add `300 es` to `target`",
    ];
    check::<sloped::Shader>(&Canvas::new(Gpu::new(true), "100"), &parts);
}
