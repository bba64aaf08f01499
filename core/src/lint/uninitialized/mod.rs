//! Finds the uses of uninitialized values that can affect the result of a program. The lints
//! `unset_read`, `unset_varying`, `unset_output` and `missing_return` report them.
//!
//! The analysis is an abstract interpreter. It runs the stages in the order of the pipeline, and
//! for each value it tracks only which parts are uninitialized. It takes both arms of each `if`,
//! enters each call, and repeats each loop until its state stops changing. A use is reported when
//! such a part reaches a test, memory, or an output that the next stage or the GPU reads.
//!
//! # The lattice
//!
//! Each component, field and element is in one of three states. Where two paths join, equal states
//! stay, and different ones become the middle one.
//!
//! ```text
//! initialized  <  maybe uninitialized  <  uninitialized
//! ```
//!
//! Authors often write a variable under one test, and read it under another that implies the first.
//! The analysis cannot tell this pattern from a fault, and it prefers a missed fault to a false
//! warning. So a maybe uninitialized value is reported only if it is read before the next test or
//! early exit, either of which could be its guard. For the same reason, it counts as initialized
//! once it meets an initialized value at a second join.
//!
//! If that finds anything, the interpreter runs again with [constant propagation](constants), and
//! only the variables that it still finds are reported.
//!
//! # An example
//!
//! ```text
//! vec4 tint;                     all components are uninitialized
//! tint.rgb = albedo;             only tint.a is uninitialized
//! if (fades) tint.a = 0.5;       tint.a is maybe uninitialized
//! if (blends) glow = tint.a;     not reported, as `blends` may imply `fades`
//! color = tint;                  reported, as tint.a reaches an output with no test around it
//! ```

mod constants;
mod interpreter;
mod operations;
mod value;

use std::rc::Rc;

use crate::arena::Set;
use crate::conditions::Configuration;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{Name, Stage};
use crate::source::Span;
use interpreter::Interpreter;
use value::Uninitialized;

pub const WHAT_DRIVERS_DO: &str =
    "WebGL and some drivers give zero, and others whatever a register held";

/// An input or output variable of one of the modules that are analyzed together.
#[derive(Clone, Copy)]
pub struct Port {
    /// The position of its module in their list.
    pub module: usize,
    pub variable: VariableId,
}

/// One varying: the outputs that write it and the inputs that read it.
pub struct Wire {
    pub outputs: Vec<Port>,
    pub inputs: Vec<Port>,
}

/// The kind of thing that was left uninitialized, which decides the lint that reports it.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Variable,
    /// An `out` parameter.
    Parameter,
    Varying,
    /// An output that no later stage declares: a colour, or a built-in such as `gl_Position`.
    Output,
    /// The result of a function.
    Result,
}

/// The variable or function that an uninitialized value comes from.
#[derive(PartialEq)]
pub struct Origin {
    pub kind: Kind,
    pub name: Name,
    pub span: Span,
    /// The span of `main` in the same stage.
    pub main: Span,
}

/// A use of an uninitialized value, with all that a warning says about it.
#[derive(Clone, PartialEq)]
pub struct UninitializedUse {
    pub origin: Rc<Origin>,
    /// The name of the uninitialized field or component, if the rest was written. It is empty for
    /// an element of an array or a column of a matrix.
    part: Option<Name>,
    /// Where the value was first read. An output that is never written has no such place.
    pub read: Option<Span>,
    /// The test or function in which one path writes the value and another does not.
    split_at: Option<Span>,
}

impl UninitializedUse {
    /// How a message names the value, such as "`.w` of `tint`".
    pub fn subject(&self) -> String {
        let name = &self.origin.name;
        match &self.part {
            None => format!("`{name}`"),
            Some(part) if name.is_empty() => format!("`{part}`"),
            Some(part) if part.is_empty() => format!("a part of `{name}`"),
            Some(part) => format!("`.{part}` of `{name}`"),
        }
    }

    pub fn is_element_that_no_path_writes(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.is_empty()) && self.split_at.is_none()
    }

    /// Adds a label that points at the branch, if only some paths leave the value uninitialized.
    pub fn with_path(&self, warning: Problem) -> Problem {
        match self.split_at {
            Some(span) => warning.label(span, "not every path from here writes it"),
            None => warning,
        }
    }
}

/// The uses of uninitialized values in the stages that `configuration` compiles.
pub fn uses(
    modules: &[&Module],
    wires: &[Wire],
    configuration: &Configuration,
) -> Vec<UninitializedUse> {
    let (mut found, _) = interpret(modules, wires, configuration, false);
    if !found.is_empty()
        && let (confirmed, true) = interpret(modules, wires, configuration, true)
    {
        let origins: Set<Span> = confirmed.iter().map(|usage| usage.origin.span).collect();
        found.retain(|usage| origins.contains(&usage.origin.span));
    }
    found
}

/// Runs the stages and returns the uses in them, and whether it got through all within its budget.
fn interpret(
    modules: &[&Module],
    wires: &[Wire],
    configuration: &Configuration,
    tracks_constants: bool,
) -> (Vec<UninitializedUse>, bool) {
    let (mut uses, mut is_complete) = (Vec::new(), true);
    // For each module that has run, the uninitialized parts of its varyings.
    let mut left: Vec<Vec<(VariableId, Uninitialized)>> = vec![Vec::new(); modules.len()];
    for &stage in Stage::ALL {
        for (position, &module) in modules.iter().enumerate() {
            if module.target.stage != stage
                || module.has_external_calls()
                || !configuration.is_in(module.configurations.set)
            {
                continue;
            }
            let mut interpreter = Interpreter::new(module, configuration, tracks_constants);
            for wire in wires {
                for port in wire.inputs.iter().filter(|port| port.module == position) {
                    interpreter.set(port.variable, arriving(modules, &left, wire, *port));
                }
                for port in wire.outputs.iter().filter(|port| port.module == position) {
                    interpreter.varyings.push(port.variable);
                }
            }
            let earlier = uses.len();
            match interpreter.run(&mut uses) {
                Some(varyings) => left[position] = varyings,
                None => {
                    uses.truncate(earlier);
                    is_complete = false;
                }
            }
        }
    }
    (uses, is_complete)
}

/// The parts of an input that the previous stage leaves uninitialized.
fn arriving(
    modules: &[&Module],
    left: &[Vec<(VariableId, Uninitialized)>],
    wire: &Wire,
    input: Port,
) -> Uninitialized {
    let shape = |port: Port| {
        let module = modules[port.module];
        module.types.components(module[port.variable].ty)
    };
    let sent = wire.outputs.iter().find_map(|&output| {
        let mut outputs = left[output.module].iter();
        Some((output, &outputs.find(|(id, _)| *id == output.variable)?.1))
    });
    match sent {
        Some((_, all @ Uninitialized::All(_))) => all.clone(),
        Some((output, parts)) if shape(output) == shape(input) && is_fragment(modules, input) => {
            parts.clone()
        }
        _ => Uninitialized::None,
    }
}

/// Only a fragment stage sees a varying with the type that it was written with. Any other stage
/// sees an array, with an element for each vertex.
fn is_fragment(modules: &[&Module], port: Port) -> bool {
    modules[port.module].target.stage == Stage::Fragment
}
