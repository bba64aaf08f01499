//! How the command writes its outputs, also when that fails or would destroy an input.

use std::fs;
use std::process::Command;

use super::{FAULTY, FRAGMENT, Folder, LEVEL, PROGRAM, VERTEX};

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
