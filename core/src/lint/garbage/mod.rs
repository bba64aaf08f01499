//! Follows the values that nobody wrote through a program, to where they show.
//!
//! Authors often write a variable under one test and read it under another that implies it. We
//! cannot tell that from a fault. So a value that only some paths leave unset counts just until the
//! next test that could be such a guard.

mod operations;
mod value;
mod walk;

use std::rc::Rc;

use crate::conditions::Configuration;
use crate::diagnostic::Problem;
use crate::ir::{Module, VariableId};
use crate::language::{Name, Stage};
use crate::source::Span;
use value::Garbage;
use walk::Walk;

pub const WHAT_DRIVERS_DO: &str =
    "WebGL and some drivers give zero, and others whatever a register held";

/// A variable of one of the modules.
#[derive(Clone, Copy)]
pub struct Port {
    /// Its position among them.
    pub module: usize,
    pub variable: VariableId,
}

/// One varying, in all the modules that can meet.
pub struct Wire {
    pub outputs: Vec<Port>,
    pub inputs: Vec<Port>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Variable,
    /// An `out` parameter.
    Parameter,
    Varying,
    /// One that goes to GL itself: a colour, or a built-in.
    Output,
    /// That of a function.
    Result,
}

/// What was not written.
#[derive(PartialEq)]
pub struct Origin {
    pub kind: Kind,
    pub name: Name,
    pub span: Span,
    /// That of its stage's `main`.
    pub main: Span,
}

/// The story of one value that nobody wrote.
#[derive(Clone, PartialEq)]
pub struct Leak {
    pub origin: Rc<Origin>,
    /// The field or component, if others were written.
    part: Option<Name>,
    /// Where it was first read.
    pub read: Option<Span>,
    /// The construct of which one path writes it and another does not.
    parting: Option<Span>,
}

impl Leak {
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
        self.part.as_ref().is_some_and(|part| part.is_empty()) && self.parting.is_none()
    }

    pub fn with_path(&self, warning: Problem) -> Problem {
        match self.parting {
            Some(span) => warning.label(span, "not every path from here writes it"),
            None => warning,
        }
    }
}

/// Those that reach a test, memory or the result of the program.
pub fn leaks(modules: &[&Module], wires: &[Wire], configuration: &Configuration) -> Vec<Leak> {
    let mut leaks = Vec::new();
    // For each module that has run, what it leaves in its varyings.
    let mut left: Vec<Vec<(VariableId, Garbage)>> = vec![Vec::new(); modules.len()];
    for &stage in Stage::ALL {
        for (position, &module) in modules.iter().enumerate() {
            if module.target.stage != stage
                || module.has_external_calls()
                || !configuration.is_in(module.configurations.set)
            {
                continue;
            }
            let mut walk = Walk::new(module, configuration);
            for wire in wires {
                for port in wire.inputs.iter().filter(|port| port.module == position) {
                    walk.receive(port.variable, arriving(modules, &left, wire, *port));
                }
                for port in wire.outputs.iter().filter(|port| port.module == position) {
                    walk.hand_on(port.variable);
                }
            }
            left[position] = walk.run(&mut leaks);
        }
    }
    leaks
}

/// What the producer that has run leaves unset in an input.
fn arriving(
    modules: &[&Module],
    left: &[Vec<(VariableId, Garbage)>],
    wire: &Wire,
    input: Port,
) -> Garbage {
    let shape = |port: Port| {
        let module = modules[port.module];
        module.types.components(module[port.variable].ty)
    };
    let sent = wire.outputs.iter().find_map(|&output| {
        let mut own = left[output.module].iter();
        Some((output, &own.find(|(id, _)| *id == output.variable)?.1))
    });
    match sent {
        Some((_, all @ Garbage::All(_))) => all.clone(),
        Some((output, parts)) if shape(output) == shape(input) && is_fragment(modules, input) => {
            parts.clone()
        }
        _ => Garbage::None,
    }
}

/// Any other stage has an element for each vertex.
fn is_fragment(modules: &[&Module], port: Port) -> bool {
    modules[port.module].target.stage == Stage::Fragment
}
