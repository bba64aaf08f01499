//! Compiles a polyfill with our own front end, and copies its code into a stage.

use super::table::Row;
use crate::arena::Table;
use crate::conditions::ConfigurationSet;
use crate::diagnostic::step;
use crate::ir::{Block, Builder, Exactness, Exit, If, Module, Op, Stmt, Value, VariableId};
use crate::language::{Precision, Scalar, Stage, Storage, Type, Types, Version};
use crate::opt::{self, Settings};
use crate::retarget::declarations::precision;
use crate::source::Sources;
use crate::{lower, syntax};

const OPERAND_NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// The types for which a polyfill is compiled.
#[derive(Clone, PartialEq)]
pub struct Signature {
    /// The type of each operand, and whether it is an `out` operand.
    pub operands: Vec<(Type, bool)>,
    pub result: Type,
}

/// A compiled polyfill, as a compute stage in SSA form. Its uniforms stand for the operands that
/// are read, and its shared variables for the `out` operands and the result.
pub struct Template(Module);

/// One use of a template.
pub struct Call<'a> {
    pub operands: &'a [Value],
    pub precision: Precision,
    pub exactness: Exactness,
}

/// Puts a detached instruction into the code, and returns its value.
pub type Insert<'a> = dyn FnMut(&mut Builder, Value) -> Value + 'a;

impl Template {
    pub fn compile(row: &Row, signature: &Signature, settings: &Settings) -> Template {
        let text = format!("{}void main() {{ {} }}", declarations(signature), row.text);
        let mut sources = Sources::new();
        let file = sources.add_text("built-in", &text).expect("a short text");
        let files = [file];
        let input = syntax::Input::plain(Stage::Compute, Version::GLSL_460, &files);
        let pass = step::current();
        let unit = syntax::parse(&mut sources, &input, &ConfigurationSet::default()).result;
        step::enter(pass);
        let unit = unit.expect("the table holds GLSL");
        let lowered = lower::lower(&unit, &sources, lower::Settings::default());
        let mut module = lowered.expect("the table holds valid GLSL").module;
        precision::drop_all(&mut module);
        opt::mem2reg::run(&mut module, settings);
        Template(module)
    }

    /// Builds the code for one use, and gives its result if it has one.
    pub fn expand(&self, b: &mut Builder, call: &Call, insert: &mut Insert) -> Option<Value> {
        let mut expansion = Expansion {
            template: &self.0,
            call,
            insert,
            copies: Table::default(),
            result: None,
        };
        expansion.block(b, &self.0[self.0.main()].body);
        expansion.result
    }
}

fn declarations(signature: &Signature) -> String {
    let name_of = |ty| Types::default().name(ty);
    let mut text = format!("#define T {}\n", name_of(signature.operands[0].0));
    for (&(ty, is_written), name) in signature.operands.iter().zip(OPERAND_NAMES) {
        let storage = if is_written { "shared" } else { "uniform" };
        text += &format!("{storage} {} {name};\n", name_of(ty));
    }
    if signature.result != Type::Void {
        text += &format!("shared {} result;\n", name_of(signature.result));
    }
    text
}

struct Expansion<'a, 'i> {
    template: &'a Module,
    call: &'a Call<'a>,
    insert: &'a mut Insert<'i>,
    copies: Table<Value, Option<Value>>,
    result: Option<Value>,
}

impl Expansion<'_, '_> {
    fn block(&mut self, b: &mut Builder, block: &Block) {
        for stmt in &block.stmts {
            match stmt {
                &Stmt::Inst(value) => self.copies[value] = self.inst(b, value),
                Stmt::If(branch) => self.choice(b, branch),
                _ => unreachable!("the table has no loop and no switch"),
            }
        }
    }

    /// Turns an `if` into selects. The arms of a polyfill have no effects, so both can be computed.
    fn choice(&mut self, b: &mut Builder, branch: &If) {
        let template = self.template;
        self.block(b, &branch.then);
        self.block(b, &branch.otherwise);
        let condition = self.copy(b, branch.condition);
        for (position, &param) in template[branch.merge].params.iter().enumerate() {
            let [then, otherwise] = [true, false].map(|arm| match branch.arm(arm).exit {
                Exit::Jump(edge) => self.copy(b, template[edge].args[position]),
                _ => unreachable!("the table has no early exit"),
            });
            self.copies[param] = Some(b.select(condition, then, otherwise));
        }
    }

    fn inst(&mut self, b: &mut Builder, value: Value) -> Option<Value> {
        let template = self.template;
        let (inst, operands) = (template[value], template.operands(value));
        let variable = operands
            .first()
            .and_then(|&first| match template.op(first) {
                Op::Variable(variable) => Some(&template[variable]),
                _ => None,
            });
        match (inst.op, variable) {
            (Op::Load, Some(variable)) if variable.storage == Storage::Uniform => {
                return Some(self.copy(b, operands[0]));
            }
            (Op::Store(_), Some(variable)) if variable.name == "result" => {
                self.result = Some(self.copy(b, operands[1]));
                return None;
            }
            _ => {}
        }
        let operands: Vec<Value> = operands
            .iter()
            .map(|&operand| self.copy(b, operand))
            .collect();
        if inst.op == Op::ElementPlace || inst.op == Op::Element {
            return Some(b.element(operands[0], operands[1]));
        }
        if inst.op == Op::Load && !b.op(operands[0]).is_place() {
            return Some(operands[0]);
        }
        let types = operands
            .iter()
            .map(|&operand| b.ty(operand))
            .chain([inst.ty]);
        let has_numbers = types
            .filter_map(Type::scalar)
            .any(|scalar| scalar != Scalar::Bool);
        let computes = has_numbers && !matches!(inst.op, Op::Store(_));
        let precision = if computes {
            self.call.precision
        } else {
            Precision::None
        };
        let copy = b.add(inst.op, inst.ty, precision, &operands);
        b[copy].name = inst.name.map(|name| b.name_only(&template[name].name));
        if let Op::Math(_) = inst.op {
            b[copy].exactness = self.call.exactness;
        }
        Some((self.insert)(b, copy))
    }

    fn copy(&mut self, b: &mut Builder, value: Value) -> Value {
        if let Some(copy) = self.copies[value] {
            return copy;
        }
        let inst = self.template[value];
        let copy = match (inst.op, self.template.constant(value)) {
            (_, Some(bits)) => b.add_constant(inst.ty, bits),
            (Op::Variable(variable), _) => self.variable(b, variable),
            (op, _) => b.leaf(op, inst.ty),
        };
        self.copies[value] = Some(copy);
        copy
    }

    /// The counterpart of a template's variable: an operand of the call, or the place of a new
    /// local.
    fn variable(&self, b: &mut Builder, variable: VariableId) -> Value {
        let variable = &self.template[variable];
        match OPERAND_NAMES.iter().position(|&name| variable.name == name) {
            Some(position) => self.call.operands[position],
            None => {
                let local = b.temporary(variable.ty, self.call.precision);
                b.place_of(local)
            }
        }
    }
}
