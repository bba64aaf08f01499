//! The limits that `docs/limits.md` states. Past one comes an error that names it.

/// In WebAssembly the compiler cannot make a [large stack](crate::program). Rust reserves 1 MiB there,
/// and browsers allow about as much for calls.
pub const HAS_SMALL_STACK: bool = cfg!(target_family = "wasm");

/// A limit on something that the compiler follows by recursion.
const fn by_stack(large: usize, small: usize) -> usize {
    if HAS_SMALL_STACK { small } else { large }
}

/// Bytes in one file, and in all that one stage reads.
pub const SOURCE_BYTES: usize = 16 << 20;

/// Parts of one uniform or block that are reflected. The compiler itself takes more.
pub const REFLECTED_PARTS: usize = 4096;

/// Tokens in one stage, after preprocessing.
pub const TOKENS: usize = 1 << 20;
/// Files open at once.
pub const INCLUDE_DEPTH: usize = 64;
/// `#include` lines that one stage follows.
pub const INCLUDES: usize = 10_000;
/// Tokens that the macros of one stage take and give.
pub const MACRO_TOKENS: usize = 1 << 20;
/// Open brackets of any kind, and macro calls inside each other's arguments.
pub const BRACKET_DEPTH: usize = by_stack(256, 48);
/// Statements inside each other. Each `else if` counts as one.
pub const STATEMENT_DEPTH: usize = by_stack(1024, 256);
/// Operators in one expression.
pub const EXPRESSION_OPERATORS: usize = 4096;
/// With a small stack: the operators of an expression, plus the statements and twice the brackets
/// around them. In a debug build, V8 takes up to 8 KB of its stack for each of these levels.
pub const SMALL_STACK_LEVELS: usize = if cfg!(debug_assertions) { 100 } else { 800 };
/// Functions in a chain, each of which calls the next, plus the branches and loops around those calls.
pub const CALL_DEPTH: usize = by_stack(1 << 16, 128);
/// Scalars in one variable that is not a block, and in all constant arrays and structs together.
pub const VARIABLE_SCALARS: usize = 1 << 22;
/// Fields in one struct, with those of the structs inside it.
pub const STRUCT_FIELDS: usize = 1 << 14;
/// Arrays and structs inside each other.
pub const TYPE_DEPTH: usize = 64;
/// Parameters of one macro, and qualifiers or layout items of one declaration.
pub const LIST_ITEMS: usize = 256;
/// Errors that one stage reports before it stops.
pub const ERRORS: usize = 20;
/// The warnings that one lint gives for a program. Each quotes its line, which may be very long.
pub const WARNINGS: usize = 20;
/// Specializations of one stage, each of which is compiled by itself.
pub const SPECIALIZATIONS: usize = 512;
/// Specializations of one stage, times those of the next that each can meet.
pub const MEETINGS: usize = 4096;
/// Cases that the test of one `#if` is split into, if it uses macros that are set at run time.
pub const CONDITION_CASES: usize = 1024;
/// Steps of all the logic on the [open conditions](crate::conditions) of one program.
pub const CONDITION_STEPS: usize = 1 << 20;

// Past these, a pass leaves the code as it is.

/// A stage may grow to `GROWTH` times the instructions of its source, plus `GROWTH_FLOOR`.
pub const GROWTH: usize = 24;
pub const GROWTH_FLOOR: usize = 20_000;
/// Blocks that a pass may put inside each other. WebGL refuses a syntax tree that is 256 deep, and
/// each block counts twice.
pub const ADDED_NESTING: usize = 40;
/// Operations that are printed inside each other.
pub const PRINTED_DEPTH: u32 = 64;
/// Characters that a name which we choose keeps of the author's. WebGL 1 takes 256, and a suffix
/// may follow.
pub const NAME_STEM: usize = 200;

/// Levels of statements and blocks in a function of WGSL.
#[cfg(feature = "wgsl")]
pub const WGSL_NESTING: usize = 127;
/// Parameters of a function of WGSL.
#[cfg(feature = "wgsl")]
pub const WGSL_PARAMETERS: usize = 255;
