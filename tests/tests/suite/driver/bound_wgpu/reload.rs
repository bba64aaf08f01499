//! Edits to the files of a running program.

use std::fs;
use std::path::Path;

use shaderopt::Shader;
use shaderopt::wgpu::{Bindings, Program, Setup, WgpuShader};

use super::{Gpu, column, pipeline};

shaderopt::shader! {
    mod edited {
        "bound_wgpu/cover.vert", "bound_wgpu/edited.frag",
        target = ["450", "wgsl"],
        clip_space = "opengl",
        variants = { plain, precomputed { precompute = true }, specialized { usually = defaults } },
    }
    mod unlinked { "bound_wgpu/unlinked.vert", "bound_wgpu/unlinked.frag", target = "wgsl", link = false }
    mod namesakes {
        "bound_wgpu/namesakes.vert", "bound_wgpu/namesakes.frag",
        target = "wgsl",
        usually = { gain = 0.0 },
    }
    mod either {
        "bound_wgpu/cover.vert", "bound_wgpu/either.frag",
        target = "wgsl",
        variants = { in_block { defines = { IN_BLOCK = 1 } }, plain },
    }
}

/// A copy of a program's files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new(files: &[&str]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("bound_wgpu")).unwrap();
        for file in files {
            let original = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
            fs::copy(original, folder.path().join(file)).unwrap();
        }
        Folder(folder)
    }

    fn program<S: WgpuShader<Pipeline = wgpu::RenderPipeline>>(
        &self,
        gpu: &Gpu,
        key: S::Key,
        layout: &S::Layout,
    ) -> Program<S> {
        let setup = Setup {
            crate_folder: Some(self.0.path().to_owned()),
            ..Setup::default()
        };
        Program::with_setup(&gpu.device, key, layout, setup, pipeline).unwrap()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let file = self.0.path().join("bound_wgpu").join(name);
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains(old));
        fs::write(file, text.replace(old, new)).unwrap();
    }
}

fn draw<S>(gpu: &Gpu, program: &Program<S>, uniforms: &S::Uniforms) -> Vec<f32>
where
    S: WgpuShader<Pipeline = wgpu::RenderPipeline, Resources = ()>,
{
    gpu.row(1, |pass| {
        program.bind(pass, uniforms);
        column(pass, 0);
    })
}

#[test]
fn a_pipeline_follows_edits_that_move_bindings_and_offsets() {
    use edited::Variant::{Plain, Precomputed, Specialized};
    let gpu = Gpu::new();
    let bindings = Bindings::new(edited::Resources {
        first: gpu.plain(0),
        second: gpu.plain(255),
    });
    for variant in [Plain, Precomputed, Specialized] {
        let folder = Folder::new(edited::FILES);
        let key = edited::Key { variant };
        let mut program = folder.program::<edited::Shader>(&gpu, key, &edited::Layout {});
        assert_eq!(program.reload(), Ok(false));

        let mut initial = edited::Uniforms::default();
        (initial.spare, initial.base, initial.camera.zoom) = (1000.0, 4.0, 100.0);
        // The first number is drawn with the initializer of `gain`, and the second with another value.
        let mut edit = |old: &str, new: &str, error: Option<&str>, expected: [f32; 2]| {
            folder.edit("edited.frag", old, new);
            match (program.reload(), error) {
                (Err(error), Some(part)) => assert!(error.to_string().contains(part), "{error}"),
                (result, _) => assert_eq!((result, error), (Ok(true), None)),
            }
            assert_eq!(program.reload(), Ok(false));
            assert_eq!(
                program.variant().specialized.is_some(),
                variant == Specialized
            );
            let row = gpu.row(2, |pass| {
                for (x, gain) in [(0, initial.gain), (1, 1.0)] {
                    program.bind_with(pass, &edited::Uniforms { gain, ..initial }, &bindings);
                    column(pass, x);
                }
            });
            assert_eq!(row, expected, "{variant:?}, after `{new}`");
        };
        edit("zoom *", "zoom * *", Some("edited.frag:9:"), [108.0, 104.0]);
        edit("zoom * *", "spare + zoom *", None, [1108.0, 1104.0]);
        edit(
            "float spare;",
            "int spare;",
            Some("the uniform `spare` has changed"),
            [1108.0, 1104.0],
        );
        edit(
            "uniform int spare;",
            "const float spare = 0.0;",
            None,
            [108.0, 104.0],
        );
        edit("texture(second,", "texture(first,", None, [8.0, 4.0]);
        edit(
            "uniform sampler2D first;",
            "#define first second",
            None,
            [108.0, 104.0],
        );
        edit(
            "const float spare = 0.0",
            "uniform vec2 added = vec2(0, 20);\n#define spare added.y\n//",
            None,
            [128.0, 124.0],
        );
        edit("gain = 2.0", "gain = 4.0", None, [136.0, 124.0]);
    }
}

#[test]
fn unlinked_stages_each_keep_their_globals_and_push_constants() {
    let (gpu, folder) = (Gpu::new(), Folder::new(unlinked::FILES));
    let mut program = folder.program::<unlinked::Shader>(&gpu, (), &unlinked::Layout {});
    let mut uniforms = unlinked::Uniforms::default();
    uniforms.push.pushed = 3.0;
    assert_eq!(draw(&gpu, &program, &uniforms), [3321.0]);
    for (file, old, new, expected) in [
        (
            "unlinked.frag",
            "void main",
            "// A comment\nvoid main",
            3321.0,
        ),
        ("unlinked.frag", "far = 2.0", "far = 5.00", 3351.0),
        ("unlinked.vert", "near = 1.0", "near = 7.00", 3357.0),
    ] {
        folder.edit(file, old, new);
        assert_eq!(program.reload(), Ok(true));
        assert_eq!(draw(&gpu, &program, &uniforms), [expected], "after `{new}`");
    }
}

#[test]
fn a_usual_value_stays_with_its_block() {
    let (gpu, folder) = (Gpu::new(), Folder::new(namesakes::FILES));
    let mut program = folder.program::<namesakes::Shader>(&gpu, (), &namesakes::Layout {});
    folder.edit("namesakes.frag", "void main", "// A comment\nvoid main");
    assert_eq!(program.reload(), Ok(true));
    let mut uniforms = namesakes::Uniforms::default();
    assert!(namesakes::Shader::is_usual(
        program.variant().specialized,
        &uniforms
    ));
    assert_eq!(draw(&gpu, &program, &uniforms), [1.0]);
    uniforms.far.gain = 0.001;
    assert_eq!(draw(&gpu, &program, &uniforms), [2.0]);
}

#[test]
fn an_initializer_is_not_taken_for_a_member_of_the_same_name() {
    let (gpu, folder) = (Gpu::new(), Folder::new(either::FILES));
    let variant = either::Variant::Plain;
    let mut program =
        folder.program::<either::Shader>(&gpu, either::Key { variant }, &either::Layout {});
    folder.edit("either.frag", "2.0", "12.0");
    assert_eq!(program.reload(), Ok(true));
    let uniforms = either::Uniforms {
        gain: 2.0,
        settings: Default::default(),
    };
    assert_eq!(draw(&gpu, &program, &uniforms), [12.0]);
}
