//! Calls `shader!` from a user's own macro. Rust wraps the fragments that such a macro passes on in
//! invisible groups, which our parser must see through.

macro_rules! program {
    ($(#[$attribute:meta])* $visibility:vis $name:ident, $text:expr) => {
        shaderopt_macro::shader! {
            $(#[$attribute])* $visibility mod $name { fragment = source($text) }
        }
    };
}

mod programs {
    program!(
        /// Documented.
        #[cfg(test)]
        pub(super) shown,
        ::core::concat!("void main() { gl_FragColor = vec4(", 0.125, "); }")
    );
    program!(hidden, "void main() { gl_FragColor = vec4(0.125); }");
    program!(#[cfg(not(test))] pub hidden, "void main() {}");
    shaderopt_macro::shader! { pub(in super::super) mod plain { "../../../messages/ui/good.frag" } }

    pub const HIDDEN: &str = hidden::FRAGMENT;
}

#[test]
fn attributes_visibilities_and_macro_calls_arrive() {
    assert_eq!(programs::shown::FRAGMENT, programs::HIDDEN);
    assert!(programs::plain::FRAGMENT.contains("main"));
}
