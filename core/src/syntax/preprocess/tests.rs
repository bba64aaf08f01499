use super::*;
use crate::conditions::Unknown;
use crate::language::{Stage, Version};

/// The tokens with a space between each two, or the fork, or the first error.
fn preprocessed(version: &str, text: &str) -> (String, Tested) {
    let mut sources = Sources::new();
    let files = [sources.add_text("test.frag", text).unwrap()];
    let input = Input {
        defines: &[("TAPS", Some("9")), ("GL_EXT_frag_depth", None)],
        open: &[
            Unknown::Flag("OPEN".into()),
            Unknown::Listed("MODE".into(), vec![1, 2, -3]),
        ],
        ..Input::plain(Stage::Fragment, Version::parse(version).unwrap(), &files)
    };
    let configurations = ConfigurationSet::default();
    let spell = |test| {
        let opposite = configurations.conditions.without(Condition::ALWAYS, test);
        configurations.conditions.expression(test, opposite)
    };
    let (result, tested) = run(&mut sources, &input, &configurations);
    let text = match result {
        Ok(text) => {
            let spelling = |token: &Token| match text.tests[token.symbol] {
                Some(test) if token.kind == Kind::OpenIf => format!("#if {}", spell(test)),
                _ => token.spelling(&text.symbols).to_owned(),
            };
            let spellings: Vec<String> = text.tokens.iter().map(spelling).collect();
            spellings.join(" ").trim_end().to_owned()
        }
        Err(Stop::Fork(test)) => format!("fork on {}", spell(test)),
        Err(Stop::Errors(problems)) => format!("error: {}", problems[0].message),
    };
    (text, tested)
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(preprocessed("330", text).0, expected);
}

#[test]
fn comments_end_where_they_should() {
    check("a /** b **/ c /*/ d */ e // f \\\n g\nh", "a c e h");
    check("a /* b", "error: this comment is never closed");
}

#[test]
fn continuations_join_tokens() {
    check("ab\\\n\\\ncd +\\\n= 1.\\\n5 x\\\n y", "abcd += 1.5 x y");
    check("#line 1 \"a\\\nb\"\nc", "c");
    check("#if 0\n/\\\n*\n#else\n*/\n#endif\na", "a");
}

#[test]
fn numbers_end_where_they_should() {
    check("1e+2+0xE+1.0.xx-.5f", "1e+2 + 0xE + 1.0 . xx - .5f");
}

#[test]
fn arguments_expand_before_they_are_substituted() {
    check("#define f(x) (x * TAPS)\nf(f(2)) f", "( ( 2 * 9 ) * 9 ) f");
    check("#define f(x) x\n#define g f\ng\n(f((a, b)))", "( a , b )");
}

#[test]
fn a_macro_never_expands_inside_itself() {
    check("#define a a b\n#define b a\n#define f(x) x\nf(a)", "a a");
    check("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g");
}

#[test]
fn pasting_takes_arguments_as_written() {
    let macros = "#define P(a, b) x a##b\n#define Q(a, b) P(a, b)\n";
    check(
        &format!("{macros}P(vec, TAPS) Q(vec, TAPS) P(, b) P(a,) P(<, =)"),
        "x vecTAPS x vec9 x b x a x <=",
    );
    check(
        &format!("{macros}P(a, +)"),
        "error: `##` gives `a+`, which is not one token",
    );
}

#[test]
fn one_branch_is_taken() {
    let text = "#if TAPS > 9\na\n#if\n#else\n#endif\n\
        #elif defined TAPS && 1 + 2 * 3 == 7\nb\n#elif 1 / 0\nc\n#else\nd\n#endif";
    check(text, "b");
    check("#if 0\n' \" @ /*\n#endif */\n#else\na\n#endif", "a");
    check("#if 1", "error: this conditional has no `#endif`");
}

#[test]
fn undefined_names_are_zero_except_in_es() {
    let text = "#if !A\na\n#endif";
    let (tokens, tested) = preprocessed("330", text);
    assert_eq!(
        (tokens.as_str(), tested.never_defined),
        ("a", vec!["A".to_owned()])
    );
    assert_eq!(
        preprocessed("100", text).0,
        "error: the macro `A` is not defined"
    );
    assert_eq!(preprocessed("100", "#if defined(A) && A\n#endif\nb").0, "b");
}

#[test]
fn line_numbers_follow_the_version() {
    let text = "__LINE__\n#line 10 3\n__LINE__ __FILE__";
    assert_eq!(preprocessed("330", text).0, "1 10 3");
    assert_eq!(preprocessed("120", text).0, "1 11 3");
}

#[test]
fn only_a_macro_that_matters_is_asked_for() {
    check("#if defined(OPEN) && 0 || defined(MODE)\na\n#endif", "a");
    check(
        "#if 0\n#ifdef OPEN\n#endif\n#endif\n#ifndef GL_EXT_frag_depth\na\n#endif",
        "a",
    );
    check(
        "#extension GL_ARB_gpu_shader5 : require\n#if GL_ARB_gpu_shader5\na\n#endif",
        "a",
    );
    check(
        "#ifdef GL_ACME_magic\n#endif",
        "fork on defined(GL_ACME_magic)",
    );
    check("#define f(x) x\nf(MODE)", "fork on MODE == 1");
}

#[test]
fn an_open_conditional_keeps_both_arms() {
    check(
        "#if 1 && defined(OPEN)\na\n#endif",
        "#if defined(OPEN) a #else #endif",
    );
    check(
        "#if OPEN != 0\na\n#endif",
        "#if defined(OPEN) && OPEN a #else #endif",
    );
    check(
        "#if MODE == 2\nMODE\n#elif MODE < 0\nMODE\n#elif MODE == 1\nb\n#else\n#error\n#endif",
        "#if MODE == 2 2 #else #if MODE != 1 - 3 #else b #endif #endif",
    );
}

#[test]
fn what_an_open_arm_defines_holds_in_its_configurations() {
    let defines = "#ifdef OPEN\n#define K 4\n#undef OPEN\n#endif\n";
    check(
        &format!("{defines}#if K > 3\nK\n#endif\nOPEN"),
        "#if defined(OPEN) 4 #else #endif OPEN",
    );
    check(
        &format!("{defines}x = K * K;"),
        "#if !defined(OPEN) x = K * K ; #else x = 4 * 4 ; #endif",
    );
    check(&format!("{defines}#define K 5"), "fork on defined(OPEN)");
}

#[test]
fn a_conditional_inside_a_statement_is_widened() {
    check(
        "a; f(b\n#ifdef OPEN\n, c\n#endif\n); d;",
        "a ; #if defined(OPEN) f ( b , c ) ; #else f ( b ) ; #endif d ;",
    );
}

#[test]
fn what_is_not_allowed_in_an_open_arm_forks() {
    for line in ["#error", "#pragma a", "#extension all : warn", "@"] {
        check(
            &format!("#if MODE > 1\n{line}\n#endif"),
            "fork on MODE == 2",
        );
    }
    check(
        "#define f(x) x\nf(\n#ifdef OPEN\n1\n#endif\n)",
        "fork on defined(OPEN)",
    );
    check(
        "#if OPEN == 2\n#endif",
        "fork on defined(OPEN) && OPEN && OPEN != 1",
    );
}

#[test]
fn a_doubling_macro_meets_the_limit() {
    let doubling: String = (0..40)
        .map(|n| format!("#define A{} A{n} A{n}\n", n + 1))
        .collect();
    check(
        &format!("#define A0\n{doubling}A40"),
        "error: macro expansion is over the limit of 1048576 tokens",
    );
}
