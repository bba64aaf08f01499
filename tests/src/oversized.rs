//! Input that exceeds a documented limit, or whose output would blow up if there were no limits.
//! The test suite checks the result of each case, and `benches/growth` measures its cost.

use shaderopt_core::{Error, OpenMacro, Options, Output, Source, Stage, optimize_with};

/// A fragment shader, and the expected result.
pub struct Case {
    /// A short description.
    pub name: &'static str,
    /// Text that the one error must contain, or `None` if the shader must compile.
    pub refusal: Option<&'static str>,
    shader: fn() -> Shader,
}

#[derive(Default)]
struct Shader {
    globals: String,
    body: String,
    /// The text of `other.glsl`.
    included: &'static str,
    /// How many of `OPEN0`, `OPEN1` and so on are open macros.
    open: usize,
}

/// The limit on the size of any output.
const MOST_BYTES: usize = 1 << 20;

/// The limits on nesting are lower in WebAssembly.
const fn by_stack<T: Copy>(large: T, small: T) -> T {
    if cfg!(target_family = "wasm") {
        small
    } else {
        large
    }
}

const BRACKET_LIMIT: &str = by_stack("nesting limit of 256", "nesting limit");
const LENGTH_LIMIT: &str = by_stack("length limit", "levels in WebAssembly");
const STATEMENT_LIMIT: &str = by_stack("nesting limit of 1024", "nesting limit");
const WEB_LEVELS: usize = if cfg!(debug_assertions) { 100 } else { 800 };
/// These sizes are just within the limits.
const BRACKETS: usize = by_stack(250, if cfg!(debug_assertions) { 30 } else { 45 });
const STATEMENTS: usize = by_stack(1000, if cfg!(debug_assertions) { 90 } else { 250 });
const OPERATORS: usize = by_stack(4000, WEB_LEVELS - 5);
const CALLS: usize = by_stack(1000, 120);

impl Case {
    /// Builds the case's text, and returns a function that compiles it for `target` and checks the
    /// result. A case with open macros ignores `target`.
    pub fn prepare(
        &self,
        target: Option<&str>,
    ) -> impl FnOnce() -> Result<(), String> + Send + use<> {
        let Shader {
            globals,
            body,
            included,
            open,
        } = (self.shader)();
        let text = format!(
            "#version 450\nuniform float a; out float o;\n{globals}\nvoid main() {{\n{body}\n}}\n"
        );
        let mut options = Options::default();
        options.open = (0..open)
            .map(|n| OpenMacro::new(format!("OPEN{n}"), &[]))
            .collect();
        options.target = target.filter(|_| open == 0).map(str::to_owned);
        let (sources, refusal) = (
            [Source::text(Stage::Fragment, "main.frag", text)],
            self.refusal,
        );
        move || check(optimize_with(&sources, &options, |_| Ok(included)), refusal)
    }
}

fn check(result: Result<Output, Error>, refusal: Option<&str>) -> Result<(), String> {
    match (result, refusal) {
        (Ok(output), None) => match output.shaders[0].to_bytes().len() {
            ..=MOST_BYTES => Ok(()),
            bytes => Err(format!("the output has {bytes} bytes")),
        },
        (Ok(_), Some(_)) => Err("it compiles".to_owned()),
        (Err(error), _) => {
            let messages = Vec::from_iter(error.diagnostics.into_iter().map(|error| error.message));
            match (&messages[..], refusal) {
                ([only], Some(part)) if only.contains(part) => Ok(()),
                // WGSL has a lower limit on nesting than the source has.
                ([only], None) if only.ends_with("levels that WGSL allows") => Ok(()),
                _ => Err(messages.join("\n")),
            }
        }
    }
}

/// Every case.
pub const CASES: &[Case] = &[
    refused("17 MiB of source", "source size limit", || {
        globals(" ".repeat(17 << 20))
    }),
    refused("an include cycle", "depth limit of 64", || {
        including(1, "#include \"other.glsl\"")
    }),
    refused("20,000 includes", "limit of 10000", || {
        including(20_000, "")
    }),
    refused("2 million tokens", "limit of 1048576 tokens", || {
        body("o = a;\n".repeat(500_000))
    }),
    refused("a macro that doubles 40 times", "macro expansion", || {
        let macros = lines(40, |n| format!("#define M{} M{n} + M{n}", n + 1));
        shader(format!("#define M0 a\n{macros}"), "o = M40;")
    }),
    refused(
        "an argument that doubles 40 times",
        "macro expansion",
        || shader("#define f(x) x x", nested(40, "f(", "a", ")")),
    ),
    refused("a name that doubles 40 times", "macro expansion", || {
        shader(
            "#define P(x) x##x\n#define Q(x) P(x)",
            nested(40, "Q(", "a", ")"),
        )
    }),
    refused("300 nested macro calls", "nesting limit", || {
        shader("#define f(x) x", nested(300, "f(", "a", ")"))
    }),
    refused(
        "a macro with 1,000 parameters",
        "limit of 256 parameters",
        || {
            globals(format!(
                "#define f({}last)",
                String::from_iter((0..1000).map(|n| format!("p{n}, ")))
            ))
        },
    ),
    refused(
        "100,000 nested parentheses in a condition",
        "nesting limit",
        || globals(format!("#if {}\n#endif", nested(100_000, "(", "1", ")"))),
    ),
    refused("100,000 nested parentheses", BRACKET_LIMIT, || {
        assigned(nested(100_000, "(", "a", ")"))
    }),
    refused("100,000 nested blocks", BRACKET_LIMIT, || {
        body(nested(100_000, "{", "", "}"))
    }),
    refused("a sum of 100,000 terms", LENGTH_LIMIT, || {
        chain(" + a", 100_000)
    }),
    refused("100,000 commas", LENGTH_LIMIT, || chain(", a", 100_000)),
    refused("100,000 swizzles", LENGTH_LIMIT, || chain(".x", 100_000)),
    refused("100,000 signs", LENGTH_LIMIT, || {
        assigned("- ".repeat(100_000) + "a")
    }),
    refused("5,000 nested ifs", STATEMENT_LIMIT, || {
        body("if (a > 0.0) ".repeat(5000) + ";")
    }),
    refused("5,000 else-ifs", STATEMENT_LIMIT, || {
        body("if (a > 0.0) do ; while (false); else ".repeat(5000) + ";")
    }),
    refused("1,000 qualifiers", "limit of 256 qualifiers", || {
        globals("layout(location = 1) ".repeat(1000) + "out float b;")
    }),
    refused("float b[2000000000]", "array size limit", || {
        globals("float b[2000000000];")
    }),
    refused("100 array dimensions", "nesting limit of 64", || {
        globals(format!("float b{};", "[1]".repeat(100)))
    }),
    refused("a struct that doubles 40 times", "16384 fields", || {
        let structs = lines(40, |n| format!("struct S{} {{ S{n} a, b; }};", n + 1));
        globals(format!("struct S0 {{ int a; }};\n{structs}"))
    }),
    refused(
        "a constant that doubles 40 times",
        "array size limit",
        || {
            let table = |n| {
                format!(
                    "const vec4 c{}{} = {{ c{n}, c{n} }};",
                    n + 1,
                    "[2]".repeat(n + 1)
                )
            };
            globals(format!("const vec4 c0 = vec4(1);\n{}", lines(40, table)))
        },
    ),
    refused("recursion through 1,000 functions", "recursion", || {
        let functions = lines(1000, |n| format!("void f{}() {{ f{n}(); }}", n + 1));
        shader(
            format!("void f0();\n{functions}void f0() {{ f1000(); }}"),
            "f0();",
        )
    }),
    refused(
        "a chain of too many functions",
        "calls are over the nesting limit",
        || call_chain(by_stack(70_000, 200), 0),
    ),
    refused(
        "too many branches around a chain of calls",
        "calls are over the nesting limit",
        || call_chain(by_stack(1400, 3), 50),
    ),
    compiles("200 open conditions", || Shader {
        open: 200,
        ..body(lines(200, |n| format!("#ifdef OPEN{n}\no += a;\n#endif")))
    }),
    refused(
        "13 open conditions in one sum",
        "limit of 512 specializations",
        || {
            let terms = lines(13, |n| format!("#ifdef OPEN{n}\n+ a\n#endif"));
            Shader {
                open: 13,
                ..body(format!("o = a\n{terms};"))
            }
        },
    ),
    refused(
        "the parity of 12 open macros",
        "limit of 1024 cases",
        || {
            let terms: String = (0..12).map(|n| format!(" ^ defined(OPEN{n})")).collect();
            Shader {
                open: 12,
                ..body(format!("#if 0{terms}\no = a;\n#endif"))
            }
        },
    ),
    compiles("the most nested calls", || {
        assigned(nested(BRACKETS, "sin(", "a", ")"))
    }),
    compiles("the most nested loops", || {
        body(nested(
            BRACKETS,
            "for (int i = 0; i < 2; i++) {",
            "o = sin(o + a);",
            "}",
        ))
    }),
    compiles("the longest sum", || chain(" + a", OPERATORS)),
    compiles("the most choices", || {
        body(format!(
            "bool b = a > 0.0; o = {}a;",
            "b ? a : ".repeat(OPERATORS)
        ))
    }),
    compiles("the most commas", || chain(", a", OPERATORS)),
    compiles("the most swizzles", || chain(".x", OPERATORS)),
    compiles("the most else-ifs", || {
        body(
            lines(STATEMENTS, |n| {
                format!("if (a < {n}.5) o = sin(a + {n}.5); else")
            }) + "discard;",
        )
    }),
    compiles("the longest chain of functions", || call_chain(CALLS, 0)),
    compiles("a chain of functions that call from branches", || {
        call_chain(CALLS / 10, 9)
    }),
    compiles("deep brackets at the bottom of a long sum", || {
        assigned(nested(BRACKETS, "sin(", "a", ")") + &" + a".repeat(OPERATORS - BRACKETS))
    }),
    compiles("every kind of nesting at once", || {
        // In WebAssembly, the three kinds share one limit.
        let share = by_stack(1, 3);
        let sum = format!("a{}", " + a".repeat(OPERATORS / share));
        let expression = nested(BRACKETS / share, "(", &sum, ")");
        body(format!(
            "{}o = {expression};",
            "if (a > o) o++; else ".repeat(STATEMENTS / share)
        ))
    }),
    compiles("a table of 10,000 numbers", || {
        let table = format!("const float t[] = float[]({}0.0);", "-1.0, ".repeat(10_000));
        shader(table, "o = t[int(a)];")
    }),
    compiles("4,000 empty statements in a row", || {
        body("if (true) {} while (false);".repeat(2000))
    }),
    compiles("float b[4000000]", || {
        body("float b[4000000]; b[int(a)] = a; o = b[7];")
    }),
    compiles("a loop of 2 billion iterations", || {
        body("float x = a; for (int i = 0; i < 2000000000; i++) x = sin(x); o = x;")
    }),
    compiles("8 nested loops of 16 iterations over an array", || {
        let loops = lines(8, |n| {
            format!("for (int i{n} = 0; i{n} < 16; i{n}++) {{ b[i{n}] += sin(b[0]);")
        });
        body(format!(
            "float b[16]; b[0] = a;\n{loops}{} o = b[15];",
            "}".repeat(8)
        ))
    }),
    compiles("40 levels of functions that call the next twice", || {
        doubling_calls("f(f(x))", "a")
    }),
    compiles("the same, side by side", || {
        doubling_calls("f(x) * f(x + 1.0)", "a")
    }),
    compiles("the same, decided by a constant", || {
        doubling_calls("x > 0.0 ? f(x + 1.0) * f(x * 2.0) : a", "1.0")
    }),
];

const fn refused(name: &'static str, part: &'static str, shader: fn() -> Shader) -> Case {
    Case {
        name,
        refusal: Some(part),
        shader,
    }
}

const fn compiles(name: &'static str, shader: fn() -> Shader) -> Case {
    Case {
        name,
        refusal: None,
        shader,
    }
}

/// `line(0)`, `line(1)` and so on.
pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn nested(depth: usize, open: &str, inner: &str, close: &str) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

fn shader(globals: impl Into<String>, body: impl Into<String>) -> Shader {
    Shader {
        globals: globals.into(),
        body: body.into(),
        ..Shader::default()
    }
}

fn globals(text: impl Into<String>) -> Shader {
    shader(text, "")
}

fn body(text: impl Into<String>) -> Shader {
    shader("", text)
}

fn assigned(value: String) -> Shader {
    body(format!("o = {value};"))
}

fn chain(link: &str, count: usize) -> Shader {
    assigned(format!("a{}", link.repeat(count)))
}

fn including(count: usize, included: &'static str) -> Shader {
    Shader {
        included,
        ..globals("#include \"other.glsl\"\n".repeat(count))
    }
}

/// Each function calls the previous one from inside some `branches`.
fn call_chain(count: usize, branches: usize) -> Shader {
    let tests = "if (a > o++) ".repeat(branches);
    let functions = lines(count, |n| format!("void f{}() {{ {tests}f{n}(); }}", n + 1));
    shader(
        format!("void f0() {{ o = sin(o); }}\n{functions}"),
        format!("o = a; f{count}();"),
    )
}

/// A chain of functions. Each returns the expression `result`, in which `f` stands for the previous
/// function.
fn doubling_calls(result: &str, argument: &str) -> Shader {
    let function = |n| {
        let result = result.replace("f(", &format!("f{n}("));
        format!("float f{}(float x) {{ return {result}; }}", n + 1)
    };
    let functions = format!(
        "float f0(float x) {{ return sin(x + a); }}\n{}",
        lines(40, function)
    );
    shader(functions, format!("o = f40({argument});"))
}
