//! Generates programs with varyings of every shape, and computes the fewest slots that each can be
//! packed into.

use std::collections::BTreeMap;
use std::fmt::Write;

use shaderopt_core::Stage::{self, Fragment, Geometry, TessControl, TessEvaluation, Vertex};

use crate::program::Program;
use crate::random::Random;

const CHAINS: [(&str, &[Stage]); 10] = [
    ("100", &[Vertex, Fragment]),
    ("120", &[Vertex, Fragment]),
    ("150", &[Vertex, Fragment]),
    ("300 es", &[Vertex, Fragment]),
    ("330", &[Vertex, Fragment]),
    ("150", &[Vertex, Geometry, Fragment]),
    ("430", &[Vertex, Geometry, Fragment]),
    ("320 es", &[Vertex, Fragment]),
    ("430", &[Vertex, TessControl, TessEvaluation, Fragment]),
    (
        "430",
        &[Vertex, TessControl, TessEvaluation, Geometry, Fragment],
    ),
];
/// The most slots that a program uses. With the built-in varyings added, that is still below any
/// driver's limit.
const MOST_SLOTS: usize = 24;

/// What the vertex stage writes and the fragment stage does with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// Every component has its own value, and nothing can move between stages.
    Distinct,
    /// Some components are constants or duplicates, and some arithmetic can move between stages.
    Redundant,
}

/// A generated program.
#[derive(Debug)]
pub struct Generated {
    /// Its stages.
    pub program: Program,
    /// The components that the fragment stage reads, divided by four and rounded up, for each
    /// class of varyings that may share slots.
    pub fewest_slots: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Float,
    Int,
    Uint,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Array(usize),
    /// A struct with two fields of the type.
    Struct,
    /// A block with two members of the type.
    Block,
}

struct Varying {
    name: String,
    form: Form,
    interpolation: &'static str,
    precision: &'static str,
    kind: Kind,
    columns: usize,
    rows: usize,
}

impl Varying {
    fn type_name(&self) -> String {
        let (scalar, prefix) = match self.kind {
            Kind::Float => ("float", ""),
            Kind::Int => ("int", "i"),
            Kind::Uint => ("uint", "u"),
        };
        match (self.columns, self.rows) {
            (1, 1) => scalar.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (size, _) => format!("mat{size}"),
        }
    }

    /// For each scalar or vector in the varying, the suffix that selects it, such as `[1]`.
    fn leaves(&self) -> Vec<String> {
        let parts = match self.form {
            Form::Plain => vec![String::new()],
            Form::Array(length) => (0..length).map(|index| format!("[{index}]")).collect(),
            Form::Struct | Form::Block => vec![".a".to_owned(), ".b".to_owned()],
        };
        if self.columns == 1 {
            return parts;
        }
        let columns =
            |part: String| (0..self.columns).map(move |column| format!("{part}[{column}]"));
        parts.into_iter().flat_map(columns).collect()
    }

    fn components(&self) -> Vec<String> {
        let lanes: &[&str] = if self.rows == 1 {
            &[""]
        } else {
            &[".x", ".y", ".z", ".w"][..self.rows]
        };
        let of_leaf = |leaf: String| lanes.iter().map(move |lane| format!("{leaf}{lane}"));
        self.leaves().into_iter().flat_map(of_leaf).collect()
    }

    /// The declaration for the interface after the stage numbered `link`.
    fn declaration(&self, link: usize, storage: &str, per_vertex: bool) -> String {
        let Varying {
            name,
            interpolation,
            precision,
            ..
        } = self;
        let (ty, vertices) = (self.type_name(), if per_vertex { "[]" } else { "" });
        let variable = format!("{name}_{link}{vertices}");
        let start = format!("{interpolation} {storage}");
        let text = match self.form {
            Form::Plain => format!("{start} {precision} {ty} {variable};"),
            Form::Array(length) => format!("{start} {precision} {ty} {variable}[{length}];"),
            Form::Struct => format!("{start} S{name} {variable};"),
            Form::Block => format!(
                "{storage} B{name}_{link} {{ {interpolation} {precision} {ty} a, b; }} {variable};"
            ),
        };
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

struct Generator {
    random: Random,
    values: Values,
    version: &'static str,
    varyings: Vec<Varying>,
    /// How many components the fragment stage reads, by class.
    live: BTreeMap<(&'static str, &'static str, Kind), usize>,
}

/// The program of `seed`.
pub fn generate(seed: u64, values: Values) -> Generated {
    let (version, stages) = CHAINS[seed as usize % CHAINS.len()];
    let mut generator = Generator {
        random: Random::new(seed),
        values,
        version,
        varyings: Vec::new(),
        live: BTreeMap::new(),
    };
    generator.choose_varyings(stages.len() > 2);
    let mut program = Program::default();
    for (link, &stage) in stages.iter().enumerate() {
        let body = match stage {
            Vertex => generator.vertex(),
            Fragment => generator.fragment(link - 1),
            _ => generator.middle(stage, link),
        };
        program
            .stages
            .push((stage, generator.declarations(stage, link) + &body));
    }
    let fewest_slots = generator.live.values().map(|count| count.div_ceil(4)).sum();
    Generated {
        program,
        fewest_slots,
    }
}

impl Generator {
    fn is_old(&self) -> bool {
        matches!(self.version, "100" | "120")
    }

    fn is_es(&self) -> bool {
        self.version == "100" || self.version.ends_with("es")
    }

    fn choose_varyings(&mut self, has_middle: bool) {
        let mut slots = 0;
        for number in 0..2 + self.random.below(10) {
            let varying = self.varying(number, has_middle);
            slots += varying.leaves().len();
            if slots <= MOST_SLOTS {
                self.varyings.push(varying);
            }
        }
    }

    fn varying(&mut self, number: usize, has_middle: bool) -> Varying {
        let (is_old, is_es) = (self.is_old(), self.is_es());
        let random = &mut self.random;
        let kind = if is_old || !random.one_in(3) {
            Kind::Float
        } else {
            random.pick(&[Kind::Int, Kind::Uint])
        };
        let interpolation = match kind {
            _ if is_old => "",
            Kind::Float if is_es => random.pick(&["", "", "flat", "flat", "centroid"]),
            Kind::Float => random.pick(&["", "", "flat", "flat", "centroid", "noperspective"]),
            _ => "flat",
        };
        let rows = 1 + random.below(4);
        let form = match random.below(8) {
            0 | 1 if !has_middle || self.version == "430" => Form::Array(1 + random.below(3)),
            2 if !is_old && !has_middle => Form::Struct,
            3 if !is_old && self.version != "300 es" => Form::Block,
            _ => Form::Plain,
        };
        Varying {
            name: format!("v{number}"),
            form,
            interpolation,
            precision: if is_es {
                random.pick(&["highp", "highp", "mediump"])
            } else {
                ""
            },
            kind,
            columns: if kind == Kind::Float && random.one_in(6) {
                rows
            } else {
                1
            },
            rows,
        }
    }

    fn declarations(&self, stage: Stage, link: usize) -> String {
        let mut text = format!("#version {}\n", self.version);
        if self.is_es() {
            text += "precision highp float;\nprecision highp int;\n";
        }
        text += "uniform vec4 gain;\n";
        let (input, output) = if self.is_old() {
            ("varying", "varying")
        } else {
            ("in", "out")
        };
        for varying in &self.varyings {
            if varying.form == Form::Struct {
                let (name, precision, ty) = (&varying.name, varying.precision, varying.type_name());
                writeln!(text, "struct S{name} {{ {precision} {ty} a, b; }};").unwrap();
            }
            if stage != Vertex {
                writeln!(
                    text,
                    "{}",
                    varying.declaration(link - 1, input, stage != Fragment)
                )
                .unwrap();
            }
            if stage != Fragment {
                writeln!(
                    text,
                    "{}",
                    varying.declaration(link, output, stage == TessControl)
                )
                .unwrap();
            }
        }
        text
    }

    fn vertex(&mut self) -> String {
        let input = if self.is_old() { "attribute" } else { "in" };
        let mut text =
            format!("{input} vec4 position, data;\nvoid main() {{\ngl_Position = position;\n");
        let mut count = 0;
        for varying in &self.varyings {
            for component in varying.components() {
                count += 1;
                let lane = ["x", "y", "z", "w"][count % 4];
                let value = match self.random.below(6) {
                    _ if self.values == Values::Distinct => format!("sin(data.{lane} * {count}.5)"),
                    0 => format!("0.{count}"),
                    1 => format!("sin(data.{lane})"),
                    2 => format!("sin(gain.{lane})"),
                    _ => format!("sin(data.{lane} * {count}.5)"),
                };
                let value = match varying.kind {
                    Kind::Float => value,
                    Kind::Int => format!("int({value} * 9.0)"),
                    Kind::Uint => format!("uint({value} * 9.0 + 9.5)"),
                };
                writeln!(text, "{}_0{component} = {value};", varying.name).unwrap();
            }
            if self.values == Values::Redundant && self.random.one_in(8) {
                text += "if (data.x > 8.0) return;\n";
            }
        }
        text + "}\n"
    }

    /// A stage that passes everything on.
    fn middle(&mut self, stage: Stage, link: usize) -> String {
        let target = if stage == TessControl {
            "[gl_InvocationID]"
        } else {
            ""
        };
        let source = if stage == TessControl { target } else { "[i]" };
        let mut copy = String::new();
        for varying in &self.varyings {
            for leaf in varying.leaves() {
                let (name, before) = (&varying.name, link - 1);
                writeln!(
                    copy,
                    "{name}_{link}{target}{leaf} = {name}_{before}{source}{leaf};"
                )
                .unwrap();
            }
        }
        match stage {
            TessControl => format!(
                "layout(vertices = 3) out;\nvoid main() {{\n{copy}\
                gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;\n\
                gl_TessLevelInner[0] = 1.0;\nfor (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = 1.0;\n}}\n"
            ),
            TessEvaluation => format!(
                "layout(triangles) in;\nvoid main() {{\nint i = int(gl_TessCoord.y + 2.0 * gl_TessCoord.z + 0.5);\n\
                {copy}gl_Position = gl_in[i].gl_Position;\n}}\n"
            ),
            _ => format!(
                "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n\
                void send(int i) {{\n{copy}gl_Position = gl_in[i].gl_Position;\nEmitVertex();\n}}\n\
                void main() {{\n{}\n}}\n",
                self.random.pick(&[
                    "send(0); send(1); send(2);",
                    "send(0); for (int i = 1; i < 3; i++) send(i);"
                ])
            ),
        }
    }

    fn fragment(&mut self, link: usize) -> String {
        let (declaration, color) = if self.is_old() {
            ("", "gl_FragColor")
        } else {
            ("out vec4 color;\n", "color")
        };
        let mut text = format!(
            "{declaration}void main() {{\nfloat s = 0.3 + gl_FragCoord.x / 32.0;\nvec4 sum = vec4(s);\n"
        );
        let (mut count, mut previous) = (0, "0.5".to_owned());
        for varying in &self.varyings {
            let is_all_read = self.random.one_in(2);
            for component in varying.components() {
                if !is_all_read && self.random.one_in(3) {
                    continue;
                }
                count += 1;
                let class = self.class(varying);
                *self.live.entry(class).or_default() += 1;
                let read = format!("{}_{link}{component}", varying.name);
                let scalar = format!("float({read})");
                let value = match (self.values, varying.kind, self.random.below(6)) {
                    (Values::Distinct, Kind::Int, _) => {
                        format!("float({read} + int(gl_FragCoord.y))")
                    }
                    (Values::Distinct, Kind::Uint, _) => {
                        format!("float({read} + uint(gl_FragCoord.y))")
                    }
                    (Values::Redundant, _, 0) => format!("({scalar} * 0.5 - gain.x)"),
                    (Values::Redundant, _, 1) => format!("({scalar} + {previous})"),
                    (Values::Redundant, _, 2) => format!("({scalar} * {previous} / 8.0)"),
                    (Values::Redundant, _, 3) => format!("cos({scalar})"),
                    _ => scalar.clone(),
                };
                writeln!(text, "sum[{}] += sin({value} * s + {count}.0);", count % 4).unwrap();
                previous = scalar;
            }
        }
        format!("{text}{color} = sum;\n}}\n")
    }

    fn class(&self, varying: &Varying) -> (&'static str, &'static str, Kind) {
        let has_bit_casts = !self.is_old() && self.version != "150";
        let kind = match varying.kind {
            kind if varying.precision == "mediump" => kind,
            Kind::Int | Kind::Uint if !has_bit_casts => Kind::Int,
            _ => Kind::Float,
        };
        (varying.interpolation, varying.precision, kind)
    }
}
