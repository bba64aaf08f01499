use super::*;
use crate::language::{Stage, Version};
use crate::source::Sources;
use crate::syntax::parse::{parse, prepare};
use crate::syntax::{Input, preprocess};

/// With a space between each two tokens.
const BODIES: [&str; 8] = [
    "a = b || c ^^ d && e | f ^ g & h == i != j < k > l <= m >= n << o >> p + q - r * s / t % u ;",
    "a % b / c * d - e + f >> g << h >= i <= j > k < l != m == n & o ^ p | q && r ^^ s || t ;",
    "a += b -= c *= d /= e %= f <<= g >>= h &= i ^= j |= k , l ? m , n : o ? p : q = r ;",
    "- + ! ~ ++ -- ( a + b ) . x [ i , j ] ++ -- * f ( ) . y + g ( 1.0 , true ) ;",
    "const highp vec2 a = vec2 ( 1 ) , b [ 2 ] [ ] ; S [ N + 1 ] c = S [ ] ( s , t ) ; ;",
    "if ( a ) if ( b ) return ; else { discard ; } else if ( c ) return d , e ;",
    "for ( int i = 0 ; i < 2 ; i ++ ) continue ; for ( ; ; ) break ; for ( i = 0 ; ; ) { }",
    "while ( a ) { b ; } switch ( c ) { case 1 : case N + 1 : d ; default : break ; }",
];
const GLOBALS: [&str; 4] = [
    "flat in highp vec2 a , b [ 2 ] ;",
    "struct S { lowp float a , b [ 2 ] ; T c ; } ;",
    "highp S [ 2 ] f ( const in S a , out float b [ 2 ] ) ;",
    "void g ( ) { } const S c = S ( 1 ) ;",
];

fn samples() -> impl Iterator<Item = String> {
    let functions = BODIES.iter().map(|body| format!("void f ( ) {{ {body} }}"));
    functions.chain(GLOBALS.map(str::to_owned))
}

/// The tree or the errors, and how many tokens took the shortcut.
fn outcome(sample: &str, has_shortcut: bool) -> (String, u32) {
    let mut sources = Sources::new();
    let source = format!("precision lowp int; {sample} precision lowp float;");
    let input = Input {
        stage: Stage::Fragment,
        version: Version::parse("450").unwrap(),
        files: &[sources.add_text("test.frag", &source).unwrap()],
        defines: &[],
        open: &[],
        include_folders: &[],
    };
    let mut text = preprocess::run(&mut sources, &input, &[]).0.unwrap();
    let Ok(words) = prepare(&mut text) else {
        return (String::new(), 0);
    };
    let mut read = declarations(&text, &words);
    read.retain(|_, _| has_shortcut);
    let count = read.values().map(|(_, at)| at.end - at.first).sum::<u32>();
    let result = parse(text, &words, read, &sources).map(|unit| unit.declarations);
    (format!("{result:?}"), count)
}

#[test]
fn everyday_declarations_take_the_shortcut_to_the_same_tree() {
    for sample in samples() {
        let expected = (outcome(&sample, false).0, sample.split(' ').count() as u32);
        assert_eq!(outcome(&sample, true), expected, "{sample}");
    }
}

#[test]
fn a_missing_or_doubled_token_gives_the_same_tree_or_error() {
    for sample in samples() {
        let tokens: Vec<&str> = sample.split(' ').collect();
        for cut in 0..tokens.len() {
            for (before, after) in [(cut, cut + 1), (cut + 1, cut)] {
                let sample = [&tokens[..before], &tokens[after..]].concat().join(" ");
                assert_eq!(
                    outcome(&sample, true).0,
                    outcome(&sample, false).0,
                    "{sample}"
                );
            }
        }
    }
}
