use super::*;
use crate::language::{Stage, Version};
use crate::source::Sources;
use crate::syntax::parse::{parse, prepare};
use crate::syntax::{Input, preprocess};

/// With a space between each two tokens.
const BODIES: [&str; 9] = [
    "a = b || c ^^ d && e | f ^ g & h == i != j < k > l <= m >= n << o >> p + q - r * s / t % u ;",
    "a % b / c * d - e + f >> g << h >= i <= j > k < l != m == n & o ^ p | q && r ^^ s || t ;",
    "a += b -= c *= d /= e %= f <<= g >>= h &= i ^= j |= k , l ? m , n : o ? p : q = r ;",
    "- + ! ~ ++ -- ( a + b ) . x [ i , j ] ++ -- * f ( ) . y + g ( 1.0 , true ) ;",
    "const highp vec2 a = vec2 ( 1 ) , b [ 2 ] [ ] ; S [ N + 1 ] c = S [ ] ( s , t ) ; ;",
    "if ( a ) if ( b ) return ; else { discard ; } else if ( c ) return d , e ;",
    "for ( int i = 0 ; i < 2 ; i ++ ) continue ; for ( ; ; ) break ; for ( i = 0 ; ; ) { }",
    "while ( a ) { b ; } switch ( c ) { case 1 : case N + 1 : d ; default : break ; }",
    "",
];

/// The tree or the errors, and how many bodies took the shortcut.
fn outcome(body: &str, has_shortcut: bool) -> (String, usize) {
    let mut sources = Sources::new();
    let source = format!("void f() {{ {body} }} int after;");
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
    let mut read = bodies(&text, &words);
    read.retain(|_, _| has_shortcut);
    let count = read.len();
    let result = parse(text, &words, read, &sources).map(|unit| unit.declarations);
    (format!("{result:?}"), count)
}

#[test]
fn everyday_bodies_take_the_shortcut_to_the_same_tree() {
    for body in BODIES {
        assert_eq!(outcome(body, true), (outcome(body, false).0, 1), "{body}");
    }
}

#[test]
fn a_missing_or_doubled_token_gives_the_same_tree_or_error() {
    for body in BODIES {
        let tokens: Vec<&str> = body.split(' ').collect();
        for cut in 0..tokens.len() {
            for (before, after) in [(cut, cut + 1), (cut + 1, cut)] {
                let body = [&tokens[..before], &tokens[after..]].concat().join(" ");
                assert_eq!(outcome(&body, true).0, outcome(&body, false).0, "{body}");
            }
        }
    }
}
