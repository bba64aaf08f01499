//! The command, run as a user runs it.

mod glslc;
mod lsp;
mod reports;
mod vulkan;
mod wgsl;
mod writing;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderopt");
const VERTEX: &str = "attribute vec4 a; varying vec2 uv; varying float shade;
void main() { uv = a.xy; shade = a.z; gl_Position = a; }";
const FRAGMENT: &str = "uniform float unused; varying vec2 uv; varying float shade;
void main() { gl_FragColor = vec4(uv, shade, 1.0); }";
const LEVEL: &str = "void main() { gl_FragColor = vec4(LEVEL); }";
const FAULTY: &str = "void main() {\n\tgl_FragColor = missing;\n}";

struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Folder(folder)
    }

    fn execute(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Run {
        command.current_dir(&self.0).stdin(Stdio::piped());
        let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(input.as_ref()).unwrap();
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn run(&self, arguments: &str) -> Run {
        self.execute(&mut command(arguments), "")
    }

    #[track_caller]
    fn succeed(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        run.stdout
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split_whitespace());
    command.env_remove("SHADEROPT");
    command
}

#[test]
fn the_command_gives_the_bytes_of_the_macro() {
    let expected = shaderopt_macro::shader!(
        "../tests/app/shaders/trail.vert",
        "../tests/app/shaders/trail.geom",
        "../tests/app/shaders/trail.frag",
        include = "../tests/app/shaders/lib",
        defines = { FADE = 0.5 },
    );
    let shaders = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/app/shaders");
    let names = ["trail.vert", "trail.geom", "trail.frag"];
    let mut command = command("--out-dir . -D FADE=0.5 -I");
    command.arg(format!("{shaders}/lib"));
    command.args(names.map(|name| format!("{shaders}/{name}")));
    let folder = Folder::with(&[]);
    assert_eq!(folder.execute(&mut command, "").stderr, "");
    assert_eq!(names.map(|name| folder.read(name)), expected);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::with(&[("a.frag", LEVEL), ("level.glsl", "#define LEVEL 0.25")]);
    let input = format!("#include \"level.glsl\"\n{LEVEL}");
    let piped = folder.execute(&mut command("- -S frag"), &input);
    assert_eq!(piped.stdout, folder.succeed("a.frag -DLEVEL=0.25"));
    assert_eq!(piped.stdout, folder.succeed("a.frag --prelude level.glsl"));
}

#[test]
fn standard_input_is_decoded_like_a_file() {
    let folder = Folder::with(&[("A.FRAG", FRAGMENT)]);
    let saved = [b"\xEF\xBB\xBF// \xE9\r", FRAGMENT.as_bytes()].concat();
    let piped = folder.execute(&mut command("- -S frag"), saved);
    assert_eq!(piped.stdout, folder.succeed("A.FRAG"));
    let utf16 = folder.execute(&mut command("- -S frag"), b"\xFF\xFE#\0\n\0");
    assert!(utf16.stderr.contains("saved as UTF-16"), "{}", utf16.stderr);
}

#[test]
fn the_last_define_counts() {
    let folder = Folder::with(&[("a.frag", LEVEL)]);
    let text = folder.succeed("a.frag -U LEVEL -D LEVEL=0.75 -D vert:LEVEL=0.5");
    assert!(text.contains("0.75"), "{text}");
    assert_eq!(folder.run("a.frag -D LEVEL -U LEVEL").status, Some(1));
}

#[test]
fn a_define_never_reaches_into_the_next_line() {
    let folder = Folder::with(&[("a.frag", LEVEL)]);
    let run = |flags, define| folder.execute(command(flags).arg(define), "");
    let broken = "-DLEVEL=1\n#error";
    assert!(run("a.frag", broken).stderr.contains("must be one line"));
    for (define, line) in [(broken, "1 #error"), ("-DLEVEL=1\\", "1\\ ")] {
        let expected = format!("#define LEVEL {line}\n{LEVEL}\n");
        assert_eq!(run("a.frag --no-optimize", define).stdout, expected);
    }
}

#[test]
fn one_file_can_hold_every_stage() {
    let both = format!("#ifdef VERTEX\n{VERTEX}\n#else\n{FRAGMENT}\n#endif");
    let folder = Folder::with(&[
        ("all.glsl", &both),
        ("a.vert", VERTEX),
        ("a.frag", FRAGMENT),
    ]);
    folder.succeed("-S vert all.glsl -S frag all.glsl -D vert:VERTEX --out-dir out");
    folder.succeed("a.frag a.vert --out-dir out");
    assert_eq!(folder.read("out/all.glsl.vert"), folder.read("out/a.vert"));
    assert_eq!(folder.read("out/all.glsl.frag"), folder.read("out/a.frag"));
}

#[test]
fn a_folder_gives_the_same_bytes_with_any_number_of_threads() {
    let folder = Folder::with(&[
        ("in/a.vert", VERTEX),
        ("in/a.frag", FRAGMENT),
        ("in/post é/b.frag", FRAGMENT),
        ("in/library.glsl", "not a program"),
    ]);
    let table = folder.succeed("in --out-dir in/one -j 1");
    let names: Vec<&str> = table.lines().filter_map(|l| l.split("  ").next()).collect();
    assert_eq!(names, ["program", "a", "post é/b", "total"]);
    assert_eq!(folder.succeed("in --out-dir in/one -j 1"), table);

    fs::rename(folder.0.path().join("in/one"), folder.0.path().join("one")).unwrap();
    assert_eq!(folder.succeed("in --out-dir many -j 8 --quiet"), "");
    for name in ["a.vert", "a.frag", "post é/b.frag"] {
        assert_eq!(
            folder.read(&format!("one/{name}")),
            folder.read(&format!("many/{name}"))
        );
    }
}

#[test]
fn a_second_partner_of_a_linked_stage_is_refused_where_stages_match_by_location() {
    let folder = Folder::with(&[
        ("in/blur.vert", VERTEX),
        ("in/blur.frag", FRAGMENT),
        (
            "in/glow.frag",
            "varying vec2 uv; void main() { gl_FragColor = uv.xyxy; }",
        ),
    ]);
    let run = folder.run("in --target wgsl --check");
    assert_eq!(run.status, Some(2));
    assert!(
        run.stderr.contains("glow.frag` has no partner"),
        "{}",
        run.stderr
    );
    folder.succeed("in --target 330 --check");

    fs::create_dir(folder.0.path().join("in/post")).unwrap();
    fs::rename(
        folder.0.path().join("in/glow.frag"),
        folder.0.path().join("in/post/glow.frag"),
    )
    .unwrap();
    folder.succeed("in --target wgsl --check");
}

#[test]
fn a_fragment_stage_that_counts_rows_needs_a_clip_space_for_targets_that_count_them_differently() {
    let shader = |value| format!("void main() {{ gl_FragColor = vec4({value}); }}");
    let folder = Folder::with(&[
        ("x.frag", &shader("gl_FragCoord.x")),
        ("y.frag", &shader("gl_FragCoord.y")),
        ("slope.frag", &shader("dFdy(gl_FragCoord.z)")),
    ]);
    folder.succeed("x.frag --target 330,wgsl --check");
    for file in ["y.frag", "slope.frag"] {
        let run = folder.run(&format!("{file} --target 330,wgsl --check"));
        assert!(run.stderr.contains("from opposite edges"), "{}", run.stderr);
        folder.succeed(&format!("{file} --target vulkan1.1,wgsl --check"));
        folder.succeed(&format!(
            "{file} --target 330,wgsl --clip-space opengl --offscreen --check"
        ));
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let files = [
        ("a.vert", VERTEX),
        ("a.frag", FRAGMENT),
        ("b.frag", FRAGMENT),
        ("c.glsl", ""),
    ];
    let folder = Folder::with(&files);
    for arguments in [
        "",
        "a.frag --unknown",
        "a.frag -D 1A",
        "a.frag -S pixel",
        "a.frag --disable no-such-pass",
        "a.frag --glsl-version 331",
        "a.frag --depfile a.d",
        "a.frag b.frag",
        "a.vert a.frag -o both",
        "c.glsl",
        "-",
        ".",
    ] {
        assert_eq!(folder.run(arguments).status, Some(2), "for `{arguments}`");
    }
    folder.succeed("a.frag b.frag --no-link --check");
}

#[test]
fn switching_off_checks_but_gives_the_authors_text() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("b.frag", FAULTY)]);
    let run = |arguments, value| folder.execute(command(arguments).env("SHADEROPT", value), "");
    assert_eq!(run("a.frag", "off").stdout.trim_end(), FRAGMENT);
    assert_eq!(run("b.frag", "off").status, Some(1));
    assert_eq!(run("a.frag", "0").status, Some(2));
    assert_eq!(folder.succeed("b.frag --no-optimize").trim_end(), FAULTY);
}

#[test]
fn the_authors_text_leaves_conditions_to_the_driver() {
    let main = "#version 100\n#if defined(GL_EXT_frag_depth)\n#include \"once.glsl\"\n\
                #include \"missing.glsl\"\n#endif\n#include \"once.glsl\"\nvoid main() {}";
    let once = "\u{feff}#pragma once\r\n#include \"once.glsl\"\r\nint a;";
    let folder = Folder::with(&[("a.frag", main), ("once.glsl", once)]);
    let guarded = "#ifndef SHADEROPT_ONCE_0\n#define SHADEROPT_ONCE_0\nint a;\n#endif\n";
    let expected = format!(
        "#undef N\n#define N 2\n#undef SHADEROPT_GL_EXT_frag_depth\n\
         #if defined(SHADEROPT_GL_EXT_frag_depth)\n{guarded}\
         #error an included file was not found\n#endif\n{guarded}void main() {{}}\n"
    );
    let arguments = "a.frag --no-optimize --no-emit-version -D N=2 -U GL_EXT_frag_depth";
    assert_eq!(folder.succeed(arguments), expected);
}

#[test]
fn completions_know_the_flags() {
    let script = Folder::with(&[]).succeed("--completions bash");
    assert!(script.contains("--strict-math"));
}

#[test]
fn each_of_several_targets_has_a_folder_and_a_report() {
    let vertex = "#version 330\nlayout(location = 2) in vec4 a; void main() { gl_Position = a; }";
    let folder = Folder::with(&[("in/post/a.vert", vertex)]);
    let mut call = command("in --out-dir out --report json --target 100 --target");
    let report = folder.execute(call.arg("300 es"), "").stdout;
    assert!(
        folder
            .read("out/300es/post/a.vert")
            .starts_with("#version 300 es")
    );
    let alone = folder.succeed("in/post/a.vert --target 100");
    assert_eq!(folder.read("out/100/post/a.vert"), alone);

    let programs = &serde_json::from_str::<Value>(&report).unwrap()["programs"];
    assert_eq!(programs[1]["target"], "300 es");
    let duties = serde_json::json!([{ "kind": "bind_attribute", "name": "a", "location": 2 }]);
    assert_eq!(programs[0]["reflection"]["duties"], duties);
    assert_eq!(
        folder.run("in/post/a.vert --target 100,120 -o b").status,
        Some(2)
    );
}

#[test]
fn targets_that_share_a_cause_share_an_error() {
    let text = "#version 330\nuniform uint n; out vec4 c; void main() { c = vec4(n); }";
    let folder = Folder::with(&[("a.frag", text)]);
    let run = folder.run("a.frag --target 100,330,120 --out-dir out --message-format json");
    let error: Value = serde_json::from_str(&run.stderr).unwrap();
    let message = error["message"].as_str().unwrap();
    assert!(message.ends_with("GLSL ES 1.00 or GLSL 1.20"), "{message}");
    assert!(run.status == Some(1) && !folder.has("out"));
}

#[test]
fn a_uniform_takes_only_a_value_that_fits() {
    for (ty, value, expected) in [
        ("int", "3000000000", None),
        ("int", "-2147483649", None),
        ("int", "2000000000*2", None),
        ("ivec2", "ivec2(1,3e9)", None),
        ("uint", "1-2", None),
        ("uint", "4294967296u", None),
        ("float", "1e39", None),
        ("int", "-2147483648", Some("-2147483648.0")),
        ("int", "1<<4", Some("16.0")),
        ("uint", "0x80000000", Some("2147483648.0")),
        ("float", "3000000000", Some("3e9")),
        ("float", "25e-2", Some("0.25")),
    ] {
        let text =
            format!("#version 330\nuniform {ty} u; out float c; void main() {{ c = float(u); }}");
        let run = Folder::with(&[("a.frag", &text)]).run(&format!("a.frag --uniform u={value}"));
        let printed = run
            .stdout
            .split_once("c = ")
            .and_then(|(_, rest)| rest.split_once(';'));
        let float = |text: &str| text.parse::<f32>().unwrap();
        assert_eq!(
            printed.map(|(text, _)| float(text)),
            expected.map(float),
            "{ty} {value}"
        );
        assert_eq!(
            run.stderr.contains("is no constant of type"),
            expected.is_none()
        );
    }
}
