//! The command, run as a user runs it.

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
fn a_refused_shader_exits_with_1_and_writes_nothing() {
    let folder = Folder::with(&[("in/a.frag", FRAGMENT), ("in/b.frag", FAULTY)]);
    let run = folder.run("in --out-dir out");
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("b.frag:2:17"), "{}", run.stderr);
    assert!(run.stderr.ends_with("error: refused 1 of 2 programs: b\n"));
    assert!(!folder.has("out"));
    assert_eq!(folder.run("missing.frag").status, Some(1));
    assert!(
        folder
            .run("in/b.frag --color always")
            .stderr
            .contains('\x1b')
    );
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
fn an_input_is_never_overwritten() {
    let text = "#include \"b.glsl\"\nvoid main() {}";
    let folder = Folder::with(&[("a.frag", text), ("b.glsl", "// kept")]);
    for arguments in [
        "a.frag --out-dir .",
        "a.frag --out-dir new/..",
        "a.frag -o b.glsl",
        "a.frag -o out --depfile a.frag",
        ". --out-dir .",
    ] {
        assert_eq!(folder.run(arguments).status, Some(2), "for `{arguments}`");
    }
    assert_eq!(
        [folder.read("a.frag"), folder.read("b.glsl")],
        [text, "// kept"]
    );
}

/// A limit on the size of files simulates two failures. If its signal is ignored, a write fails as
/// on a full disk. Otherwise the signal kills the process in the middle of a write.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_leaves_the_old_output() {
    let long = format!("{}{FRAGMENT}", "// filler\n".repeat(1000));
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", &long), ("out/a.vert", "old")]);
    for (setup, status) in [("trap '' XFSZ;", Some(1)), ("ulimit -c 0;", None)] {
        let call = "exec \"$0\" a.vert a.frag --no-optimize --out-dir out";
        let script = format!("{setup} ulimit -f 4; {call}");
        let run = folder.execute(Command::new("sh").args(["-c", &script, PROGRAM]), "");
        assert_eq!(run.status, status, "{}", run.stderr);
        assert_eq!(folder.read("out/a.vert"), "old");
        assert!(!folder.has("out/a.frag"));
    }
    let count = || fs::read_dir(folder.0.path().join("out")).unwrap().count();
    assert!(count() > 1, "the killed run left no temporary file");
    fs::write(folder.0.path().join("out/.shaderopt-notes"), "").unwrap();
    folder.succeed("a.vert --out-dir out");
    assert!(count() == 2 && folder.has("out/.shaderopt-notes"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let folder = Folder::with(&[("a.frag", FRAGMENT)]);
    let script = "exec \"$0\" a.frag >/dev/full";
    let run = folder.execute(Command::new("sh").args(["-c", script, PROGRAM]), "");
    assert_eq!(run.status, Some(1));
    assert!(run.stderr.contains("No space left"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_leaves_the_old_output() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let folder = Folder::with(&[("a.frag", FRAGMENT), ("out/a.frag", "old")]);
    let shell = |script| folder.execute(Command::new("sh").args(["-c", script, PROGRAM]), "");
    shell("cp \"$0\" shaderopt && chmod -R a+rX . && chmod a-w out");
    let mut command = Command::new(folder.0.path().join("shaderopt"));
    // Root can write to a read-only folder, so run the command as another user.
    if folder.0.path().metadata().unwrap().uid() == 0 {
        command.uid(NOBODY);
    }
    let run = folder.execute(command.args(["a.frag", "--out-dir", "out"]), "");
    shell("chmod u+w out");
    let message = "error: cannot write `out/a.frag`: Permission denied";
    assert!(run.stderr.starts_with(message), "{}", run.stderr);
    assert_eq!(folder.read("out/a.frag"), "old");
}

#[test]
fn runs_at_once_leave_one_whole_output() {
    let long = format!("{}{LEVEL}", "// filler\n".repeat(20_000));
    let folder = Folder::with(&[("a.frag", &long)]);
    let calls = [1, 22, 333, 4444].map(|level| format!("a.frag --no-optimize -D LEVEL={level}"));
    let wholes = calls.each_ref().map(|call| folder.succeed(call));
    std::thread::scope(|scope| {
        for call in &calls {
            scope.spawn(|| {
                folder.succeed(&format!("{} --out-dir out", *call));
                assert!(wholes.contains(&folder.read("out/a.frag")));
            });
        }
    });
    let left = fs::read_dir(folder.0.path().join("out")).unwrap();
    assert_eq!(left.count(), 1);
}

#[test]
fn the_depfile_lists_every_file_read() {
    let text = "#include \"my lib/$b.glsl\"\nvoid main() {}";
    let folder = Folder::with(&[("a.frag", text), ("my lib/$b.glsl", "")]);
    folder.succeed("a.frag -o out.frag --depfile a.d");
    let expected = "out.frag: \\\n  a.frag \\\n  my\\ lib/$$b.glsl\na.frag:\nmy\\ lib/$$b.glsl:\n";
    assert_eq!(folder.read("a.d"), expected);
}

#[test]
fn a_lint_as_json_has_its_name_its_end_and_its_labels() {
    let text = "void main() {\n  vec4 tint;\n  gl_FragColor = tint;\n}";
    let folder = Folder::with(&[("a.frag", text)]);
    let run = folder.run("a.frag --message-format json");
    let warning: Value = serde_json::from_str(&run.stderr).unwrap();
    assert_eq!(warning["lint"], "unset_read");
    let place = ["line", "column", "end_line", "end_column"].map(|key| warning[key].as_u64());
    assert_eq!(place, [3, 18, 3, 22].map(Some));
    assert_eq!(warning["labels"][1]["line"], 2);
    assert_eq!(folder.run("a.frag --deny-warnings").status, Some(1));
    let misspelt = folder.run("a.frag --allow unset_reed").stderr;
    assert!(
        misspelt.contains("did you mean `unset_read`?"),
        "{misspelt}"
    );
}

#[cfg(unix)]
#[test]
fn a_wrong_option_as_json_has_a_message_of_one_line() {
    let run = Folder::with(&[("a.frag", LEVEL)]).run("a.frag --allow unset --message-format json");
    let error: Value = serde_json::from_str(&run.stderr).unwrap();
    assert_eq!(run.status, Some(2));
    assert_eq!(error["message"], "there is no lint `unset`");
    assert!(error["rendered"].as_str().unwrap().contains("unset_read"));
}

#[test]
fn errors_as_json_keep_any_file_name() {
    let name = "a \"b\" \\ \n.frag";
    let folder = Folder::with(&[(name, FAULTY)]);
    let run = folder.execute(command("--message-format json").arg(name), "");
    let error: Value = serde_json::from_str(&run.stderr).unwrap();
    assert_eq!(
        (&error["severity"], &error["file"]),
        (&"error".into(), &name.into())
    );
    assert_eq!((&error["line"], &error["column"]), (&2.into(), &17.into()));
}

#[cfg(unix)]
#[test]
fn the_json_report_keeps_any_name_and_a_depfile_refuses_one() {
    let name = "a \"b\" \\ */\nc";
    let folder = Folder::with(&[(&format!("in/{name}.frag"), FRAGMENT)]);
    let report = folder.succeed("in --check --report json");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["programs"][0]["name"], name);

    let run = folder.run("in --out-dir out --depfile a.d");
    assert!(
        run.stderr.contains("a depfile cannot name"),
        "{}",
        run.stderr
    );
    assert!(!folder.has("out") && !folder.has("a.d"));
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_not_written_through() {
    let folder = Folder::with(&[("in/a.frag", FRAGMENT)]);
    let path = |name| folder.0.path().join(name);
    std::os::unix::fs::symlink(path("in"), path("soft")).unwrap();
    assert_eq!(folder.run("in/a.frag --out-dir soft").status, Some(2));
    fs::hard_link(path("in/a.frag"), path("hard.frag")).unwrap();
    folder.succeed("in/a.frag -o hard.frag");
    assert_eq!(folder.read("in/a.frag"), FRAGMENT);
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_stays_one() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("real/old", "old"), ("out/x", "")]);
    let path = |name| folder.0.path().join(name);
    let link = |target, name| std::os::unix::fs::symlink(target, path(name)).unwrap();
    link("../real/old", "out/old");
    link("../real/new", "out/new");
    link("out/new", "twice");
    link("circle", "circle");
    for (output, real) in [("out/old", "real/old"), ("twice", "real/new")] {
        let call = format!("a.frag -o {output}");
        assert_eq!(
            folder.run(&format!("{call} --depfile {real}")).status,
            Some(2)
        );
        folder.succeed(&call);
        assert!(path(output).is_symlink());
        assert_eq!(folder.read(real), folder.succeed("a.frag"));
    }
    assert_eq!(folder.run("a.frag -o circle").status, Some(1));
}

#[test]
fn a_location_is_reflected_only_if_every_configuration_has_it() {
    let vertex = "#version 430
        #ifdef A
        layout(location = 3)
        #endif
        in vec4 sometimes;
        layout(location = 5) uniform float scale;
        void main() { gl_Position = sometimes * scale; }";
    let fragment = "#version 430\nuniform float scale; out float c; void main() { c = scale; }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    let report = folder.succeed("a.vert a.frag --open A --check --report json");
    let reflection = &serde_json::from_str::<Value>(&report).unwrap()["programs"][0]["reflection"];
    assert_eq!(
        reflection["attributes"][0].get("location"),
        Some(&Value::Null)
    );
    assert_eq!(reflection["uniforms"][0]["location"], 5);
}

/// This uses the Make recipe that the manual shows.
#[test]
#[ignore = "needs Ninja"]
fn ninja_builds_again_only_after_an_edit() {
    let page = include_str!("../../docs/command.md");
    let recipe = page.split("```ninja\n").nth(1).unwrap();
    let recipe = recipe.split("```").next().unwrap();
    let recipe = recipe.replace("= shaderopt", &format!("= \"{PROGRAM}\""));
    let other_outputs = recipe.replace("out/sky.vert out/sky.frag", "out/sky.frag out/sky.vert");
    let other_inputs = other_outputs.replace(" sky.vert sky.frag", " sky.frag sky.vert");
    let without_deps = other_inputs.replace("  deps = gcc\n", "");
    for recipe in [recipe, other_outputs, without_deps] {
        let folder = Folder::with(&[
            ("build.ninja", &recipe),
            ("sky.vert", VERTEX),
            (
                "sky.frag",
                &format!("#include \"my lib/$level.glsl\"\n{LEVEL}"),
            ),
            ("my lib/$level.glsl", "#define LEVEL 0.25"),
        ]);
        let builds = || {
            let run = folder.execute(&mut Command::new("ninja"), "");
            assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
            !run.stdout.contains("no work to do")
        };
        assert!(builds() && !builds(), "{recipe}");

        let included = folder.0.path().join("my lib/$level.glsl");
        let modified = |path: &std::path::Path| fs::metadata(path).unwrap().modified().unwrap();
        // Timestamps are coarse, so the edit could otherwise get the same one as the output.
        while modified(&included) <= modified(&folder.0.path().join(".ninja_log")) {
            fs::write(&included, "#define LEVEL 0.75").unwrap();
        }
        assert!(builds() && !builds(), "{recipe}");
        assert!(folder.read("out/sky.frag").contains("0.75"));
    }
}

#[test]
fn the_json_report_has_slots_and_reflection() {
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", FRAGMENT)]);
    let report = folder.succeed("a.vert a.frag --check --report json");
    let program = &serde_json::from_str::<Value>(&report).unwrap()["programs"][0];
    let slots = &program["interfaces"][0]["slots"];
    assert_eq!(*slots, serde_json::json!({ "before": 2, "after": 1 }));
    let uniform = &program["reflection"]["uniforms"][0];
    assert_eq!(
        (&uniform["name"], &uniform["active"]),
        (&"unused".into(), &false.into())
    );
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

#[cfg(unix)]
#[test]
fn a_device_can_be_the_output() {
    let folder = Folder::with(&[("a.frag", FRAGMENT), ("log", "before\n")]);
    let text = folder.succeed("a.frag");
    assert_eq!(folder.succeed("a.frag -o /dev/null"), "");
    assert_eq!(folder.succeed("a.frag -o /dev/stdout"), text);

    let mut shell = Command::new("sh");
    shell.args(["-c", "exec \"$0\" a.frag -o /dev/stdout >>log", PROGRAM]);
    folder.execute(shell.env_remove("SHADEROPT"), "");
    assert_eq!(folder.read("log"), format!("before\n{text}"));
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
