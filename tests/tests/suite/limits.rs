//! Input that is too large meets a stated limit, and input just inside one compiles.

use shaderopt_core::Stage::Fragment;

use crate::language::{refuses, takes};

const GLOBALS: &str = "uniform float a; out float o;";

#[track_caller]
fn meets(globals: &str, body: &str, limit: &str) {
    refuses(
        Fragment,
        "450",
        &format!("{GLOBALS}\n{globals}"),
        body,
        limit,
    );
}

/// `line(0)`, `line(1)` and so on.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

#[test]
fn deep_and_long_expressions() {
    let nested = |depth| format!("o = {}a{};", "(".repeat(depth), ")".repeat(depth));
    takes(Fragment, "450", GLOBALS, &nested(250));
    meets("", &nested(100_000), "nesting limit of 256");
    for link in [" + a", ", a", ".x"] {
        takes(
            Fragment,
            "450",
            GLOBALS,
            &format!("o = a{};", link.repeat(4000)),
        );
        meets(
            "",
            &format!("o = a{};", link.repeat(100_000)),
            "length limit",
        );
    }
}

#[test]
fn long_lists_are_not_long_expressions() {
    let table = format!("const float t[] = float[]({}0.0);", "-1.0, ".repeat(10_000));
    takes(
        Fragment,
        "450",
        &table,
        &"if (true) {} while (false);".repeat(2000),
    );
}

#[test]
fn deep_statements() {
    takes(
        Fragment,
        "450",
        GLOBALS,
        &("if (a > 0.0) {} else ".repeat(1000) + ";"),
    );
    for link in ["if (a > 0.0) ", "if (a > 0.0) do ; while (false); else "] {
        meets("", &(link.repeat(5000) + ";"), "nesting limit of 1024");
    }
}

#[test]
fn macros_that_grow() {
    meets(
        "#define f(x) x x",
        &format!("{}a{}", "f(".repeat(40), ")".repeat(40)),
        "macro expansion",
    );
    let pasting = "#define P(x) x##x\n#define Q(x) P(x)";
    meets(
        pasting,
        &format!("{}a{}", "Q(".repeat(60), ")".repeat(60)),
        "macro expansion",
    );
    meets(
        "#define f(x) x",
        &format!("{}a{}", "f(".repeat(300), ")".repeat(300)),
        "nesting limit",
    );
}

#[test]
fn types_and_constants_that_grow() {
    meets("float b[2000000000];", "", "array size limit");
    let structs = lines(40, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1));
    meets(
        &format!("struct S0 {{ int a; }}; {structs}"),
        "",
        "16384 fields",
    );
    let tables = lines(40, |n| {
        format!(
            "const vec4 c{}{} = {{ c{n}, c{n} }};",
            n + 1,
            "[2]".repeat(n + 1)
        )
    });
    meets(
        &format!("const vec4 c0 = vec4(1); {tables}"),
        "",
        "array size limit",
    );
}
