//! What the command tells other tools: depfiles, and diagnostics and reports in JSON.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{FAULTY, FRAGMENT, Folder, LEVEL, PROGRAM, VERTEX, command};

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
    let page = include_str!("../../../docs/command.md");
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
