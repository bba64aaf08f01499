//! The names by which passes are switched off and dumped.

macro_rules! passes {
    ($($pass:ident: $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass {
            $($pass,)*
        }

        impl Pass {
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

passes! {
    Promote: "promote",
    Inline: "inline",
    Parameters: "parameters",
    Simplify: "simplify",
    Algebra: "algebra",
    Facts: "facts",
    Diamonds: "diamonds",
    Thread: "thread",
    Memory: "memory",
    Constants: "constants",
    Unroll: "unroll",
    Dead: "dead",
    Narrow: "narrow",
    Invariants: "invariants",
    Vectorize: "vectorize",
    Sink: "sink",
}

impl Pass {
    pub fn name(self) -> &'static str {
        Pass::NAMES[self as usize]
    }

    /// Some passes run as part of another one's walk, and show its result.
    pub fn is_shown_by(self, name: &str) -> bool {
        let parts: &[Pass] = match self {
            Pass::Simplify => &[Pass::Algebra, Pass::Facts, Pass::Diamonds],
            Pass::Dead => &[Pass::Narrow],
            _ => &[],
        };
        self.name() == name || parts.iter().any(|part| part.name() == name)
    }
}

/// The passes that are switched on.
#[derive(Clone, Copy)]
pub struct Passes(u32);

impl Passes {
    pub fn without(disabled: &[String]) -> Passes {
        let mut set = u32::MAX;
        for (index, name) in Pass::NAMES.iter().enumerate() {
            if disabled.iter().any(|other| other == name) {
                set &= !(1 << index);
            }
        }
        Passes(set)
    }

    #[inline(always)]
    pub fn has(self, pass: Pass) -> bool {
        self.0 & (1 << pass as u32) != 0
    }
}
