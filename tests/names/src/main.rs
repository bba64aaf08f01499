//! Checks that names, paths and defines arrive as text, and prints all that was generated.

use std::ffi::{c_char, CStr};

include!("texts.rs");
include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

shaderopt_macro::shader! {
    mod called { "\"a\" \\ */\ncargo::error=b.frag", defines = { UNUSED = "\"\\\" */" } }
}

extern "C" {
    /// The first field of the first variant.
    #[link_name = "SHADERS_ODD_VARIANTS"]
    static NAME_IN_C: *const c_char;
}

fn main() {
    let variant = &odd::VARIANTS[0];
    assert_eq!(variant.name, format!("{}, AXIS={}", ODD, DEFINE));
    // SAFETY: `shaders.h` declares a string there.
    let name_in_c = unsafe { CStr::from_ptr(NAME_IN_C) };
    assert_eq!(name_in_c.to_str(), Ok(variant.name));
    assert_eq!([odd::FILES, called::FILES], [[FILE], [FILE]]);
    assert_eq!(variant.fragment, called::FRAGMENT);

    print!("{}", include_str!(concat!(env!("OUT_DIR"), "/shaders.rs")));
    print!("{}", include_str!(concat!(env!("OUT_DIR"), "/shaders.c")));
}
