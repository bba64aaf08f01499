//! Whole stages: their declarations, functions and `main`.

use shaderopt_core::Stage;

use super::types::{Access, Function, Kind, Type, Variable};
use super::{Context, Recipe, Writer};
use crate::program::Program;
use crate::random::Random;

#[derive(Clone)]
struct Varying {
    variable: Variable,
    qualifier: &'static str,
}

/// A vertex and a fragment stage, on desktop sometimes with a geometry stage between them.
pub fn program(seed: u64, recipe: Recipe) -> Program {
    let random = &mut Random::new(seed);
    let has_geometry = ["330", "450"].contains(&recipe.version) && random.one_in(4);
    let (mut program, mut inputs) = (Program::default(), Vec::new());
    for stage in [Stage::Vertex, Stage::Geometry, Stage::Fragment] {
        if stage != Stage::Geometry || has_geometry {
            let mut writer = Writer::new(random, recipe);
            inputs = writer.stage(stage, &inputs);
            program.stages.push((stage, writer.text));
        }
    }
    program
}

impl Writer<'_> {
    /// Gives the stage's varying outputs.
    fn stage(&mut self, stage: Stage, inputs: &[Varying]) -> Vec<Varying> {
        self.preamble(stage);
        self.inputs(stage, inputs);
        let outputs = self.outputs(stage);
        self.private_declarations();
        for _ in 0..self.random.below(4) {
            self.function(stage);
        }
        self.line("void main() {");
        self.scoped(|writer| writer.main(stage, &outputs));
        self.line("}");
        outputs
    }

    fn preamble(&mut self, stage: Stage) {
        self.line(format!("#version {}", self.recipe.version));
        self.line("#define ONE 1.0");
        self.line("#define TWICE(x) ((x) + (x))");
        if self.is_es() {
            self.line("precision highp float; precision highp int; precision highp sampler2D;");
        }
        if stage == Stage::Geometry {
            self.line("layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;");
        }
        self.line("uniform sampler2D image;");
        for index in 0..5 {
            let ty = match index {
                0 => Type::INT,
                1 => Type::Vector(self.number_kind(), 4),
                _ => self.any_type(),
            };
            let name = format!("{}{index}_", stage.extension());
            self.line(format!("uniform {};", ty.declare(&name)));
            self.add(name, ty, Access::Read);
        }
    }

    fn inputs(&mut self, stage: Stage, inputs: &[Varying]) {
        let keyword = if self.is_old() { "varying" } else { "in" };
        for Varying {
            variable,
            qualifier,
        } in inputs
        {
            let (name, ty) = (&variable.name, variable.ty.clone());
            if stage == Stage::Geometry {
                self.line(format!("{qualifier}in {}[];", ty.declare(name)));
                let vertex = self.random.below(3);
                self.add(format!("{name}[{vertex}]"), ty, Access::Read);
            } else {
                self.line(format!("{qualifier}{keyword} {};", ty.declare(name)));
                self.add(name, ty, Access::Read);
            }
        }
        match stage {
            Stage::Vertex => {
                self.line(if self.is_old() {
                    "attribute vec4 position;"
                } else {
                    "in vec4 position;"
                });
                self.add("position", Type::Vector(Kind::Float, 4), Access::Read);
            }
            Stage::Fragment => self.add(
                "ivec2(gl_FragCoord.xy)",
                Type::Vector(Kind::Int, 2),
                Access::Read,
            ),
            _ => {}
        }
    }

    fn outputs(&mut self, stage: Stage) -> Vec<Varying> {
        if stage == Stage::Fragment {
            if !self.is_old() {
                self.line("out vec4 color;");
            }
            return Vec::new();
        }
        let mut outputs = Vec::new();
        for index in 0..self.random.below(if self.is_old() { 3 } else { 6 }) {
            let ty = self.varying_type(stage);
            let is_flat =
                ty.kind() != Some(Kind::Float) || (!self.is_old() && self.random.one_in(3));
            let qualifier = if is_flat { "flat " } else { "" };
            let name = format!("{}_out{index}_", stage.extension());
            let keyword = if self.is_old() { "varying" } else { "out" };
            self.line(format!("{qualifier}{keyword} {};", ty.declare(&name)));
            let access = Access::Shared;
            let variable = Variable { name, ty, access };
            outputs.push(Varying {
                variable,
                qualifier,
            });
        }
        outputs
    }

    fn varying_type(&mut self, stage: Stage) -> Type {
        let kind = if self.is_old() {
            Kind::Float
        } else {
            self.number_kind()
        };
        let vector = Type::Vector(kind, self.width());
        // An array would be an array of arrays to a geometry stage, which 3.30 lacks.
        let may_be_array = self.is_es() || stage == Stage::Geometry;
        match self.random.below(8) {
            0 if may_be_array => Type::Array(Box::new(vector), 2),
            1 if kind == Kind::Float => Type::Matrix(2 + self.random.below(2)),
            _ => vector,
        }
    }

    fn private_declarations(&mut self) {
        for index in 0..self.random.below(3) {
            let mut fields: Vec<Type> = (0..=self.random.below(3))
                .map(|_| self.any_type())
                .collect();
            fields.retain(|field| self.is_value(field));
            fields.push(Type::INT);
            let members = fields.iter().enumerate();
            let members: Vec<_> = members
                .map(|(i, ty)| ty.declare(&format!("f{i}")))
                .collect();
            self.line(format!("struct S{index} {{ {}; }};", members.join("; ")));
            self.structs.push(fields);
        }
        for index in 0..self.random.below(4) {
            let (ty, name) = (self.any_type(), format!("g{index}_"));
            if self.is_value(&ty) {
                let (keyword, access) = self
                    .random
                    .pick(&[("const ", Access::Read), ("", Access::Shared)]);
                let value = self.literal(&ty);
                self.line(format!("{keyword}{} = {value};", ty.declare(&name)));
                self.add(name, ty, access);
            }
        }
    }

    fn function(&mut self, stage: Stage) {
        let function = self.signature();
        let declared = function.params.iter().enumerate();
        let declared: Vec<_> = declared
            .map(|(i, (way, ty))| format!("{way} {}", ty.declare(&format!("v{i}_"))))
            .collect();
        let result = function
            .result
            .as_ref()
            .map_or("void".to_owned(), Type::name);
        self.line(format!(
            "{result} {}({}) {{",
            function.name,
            declared.join(", ")
        ));
        self.scoped(|writer| {
            writer.context = Context {
                result: function.result.clone(),
                is_pure: function.is_pure,
                ..writer.context_of(stage)
            };
            writer.context.may_return = true;
            for (index, (direction, ty)) in function.params.iter().enumerate() {
                if *direction == "out" {
                    let assignments = writer.fill_in(&format!("v{index}_"), ty);
                    writer.line(assignments);
                }
                writer.add(format!("v{index}_"), ty.clone(), Access::Write);
            }
            writer.statements(4);
            let last = writer.leave();
            writer.line(last);
        });
        self.line("}");
        self.functions.push(function);
    }

    /// Functions often share a name, and differ in how many parameters they have.
    fn signature(&mut self) -> Function {
        let is_pure = self.random.one_in(2);
        let mut params = Vec::new();
        for _ in 0..self.random.below(4) {
            let direction = if is_pure {
                "in"
            } else {
                self.random.pick(&["in", "out", "inout"])
            };
            params.push((direction, self.any_type()));
        }
        let is_taken = |other: &Function| other.name == "act" && other.params.len() == params.len();
        let name = match self.functions.iter().any(is_taken) {
            true => format!("act{}", self.functions.len()),
            false => "act".to_owned(),
        };
        let result = match self.random.below(5) {
            0 if !is_pure => None,
            1 => Some(Type::BOOL),
            _ => Some(self.any_type()).filter(|ty| self.is_value(ty)),
        };
        Function {
            name,
            params,
            result,
            is_pure,
        }
    }

    fn context_of(&self, stage: Stage) -> Context {
        Context {
            may_return: stage != Stage::Geometry,
            may_discard: stage == Stage::Fragment,
            may_sample: stage == Stage::Fragment,
            ..Context::default()
        }
    }

    fn main(&mut self, stage: Stage, outputs: &[Varying]) {
        self.context = self.context_of(stage);
        match stage {
            Stage::Vertex => {
                self.line("gl_Position = position;");
                self.compute(outputs);
            }
            Stage::Geometry => {
                self.line("for (int corner = 0; corner < 3; corner++) {");
                self.scoped(|writer| {
                    writer.add("corner", Type::INT, Access::Counter(3));
                    writer.compute(outputs);
                    writer.line("gl_Position = gl_in[corner].gl_Position;");
                    writer.line("EmitVertex();");
                });
                self.line("}");
            }
            _ => {
                let color = if self.is_old() {
                    "gl_FragColor"
                } else {
                    "color"
                };
                self.line(format!("{color} = vec4(0.25);"));
                self.statements(7);
                self.show_everything(color);
            }
        }
    }

    /// Writes every output, and then changes some.
    fn compute(&mut self, outputs: &[Varying]) {
        let may_return = std::mem::take(&mut self.context.may_return);
        self.statements(3);
        for Varying { variable, .. } in outputs {
            let assignments = self.fill_in(&variable.name, &variable.ty);
            self.line(assignments);
            self.add(&variable.name, variable.ty.clone(), Access::Shared);
        }
        self.context.may_return = may_return;
        self.statements(4);
    }

    /// Adds parts of most variables to the colour, so that little of the program is dead.
    fn show_everything(&mut self, color: &str) {
        for variable in self.visible() {
            let is_computed = variable.access != Access::Read || variable.name.contains("_out");
            let kinds = [Kind::Float, Kind::Int, Kind::Uint, Kind::Bool];
            for kind in kinds
                .into_iter()
                .cycle()
                .take(if is_computed { 8 } else { 0 })
            {
                let Some(part) =
                    self.part_of_type(std::slice::from_ref(&variable), &Type::Vector(kind, 1))
                else {
                    continue;
                };
                let shown = match kind {
                    Kind::Float => part,
                    Kind::Int | Kind::Uint if !self.is_old() => {
                        format!("float(int({part}) & 255) / 16.0")
                    }
                    _ => format!("float({part})"),
                };
                let channel = self.random.pick(&["x", "y", "z", "w"]);
                self.line(format!("{color}.{channel} += {shown};"));
            }
        }
    }
}
