//! Compares the declarations of two stages, each of which has its own types.

use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::ir::{Module, Variable, VariableId};
use crate::language::{Field, Layout, LayoutName, Type, Version};

/// One stage's declaration.
#[derive(Clone, Copy)]
pub struct Side<'m> {
    pub module: &'m Module,
    pub id: VariableId,
}

impl<'m> Side<'m> {
    pub fn new(module: &'m Module, id: VariableId) -> Side<'m> {
        Side { module, id }
    }

    pub fn variable(self) -> &'m Variable {
        &self.module[self.id]
    }

    /// The fields of its struct or block, if it is one or an array of them.
    pub fn fields(self) -> &'m [Field] {
        let types = &self.module.types;
        types.fields(types.innermost(self.variable().ty))
    }
}

/// A driver goes by the highest version in the program.
pub fn common_version(first: &Module, second: &Module) -> Version {
    let (first, second) = (first.target.version, second.target.version);
    if first.is_newer_than(second) {
        first
    } else {
        second
    }
}

/// What differences inside a type mean.
#[derive(Clone, Copy)]
pub struct TypeRules {
    pub struct_names: Conformance,
    pub precision: Conformance,
}

struct Difference {
    conformance: Conformance,
    aspect: String,
    /// How each side has it.
    texts: [String; 2],
}

/// Keeps the first of the gravest differences that it is shown.
pub struct Comparison<'m> {
    pub sides: [Side<'m>; 2],
    pub version: Version,
    /// The members that lead to what is being compared.
    path: Vec<&'m str>,
    gravest: Option<Difference>,
}

impl<'m> Comparison<'m> {
    pub fn new(sides: [Side<'m>; 2]) -> Comparison<'m> {
        Comparison {
            sides,
            version: common_version(sides[0].module, sides[1].module),
            path: Vec::new(),
            gravest: None,
        }
    }

    pub fn variables(&self) -> [&'m Variable; 2] {
        self.sides.map(Side::variable)
    }

    pub fn record(&mut self, conformance: Conformance, aspect: &str, texts: [String; 2]) {
        let so_far = self
            .gravest
            .as_ref()
            .map(|difference| difference.conformance);
        if conformance <= so_far.unwrap_or(Conformance::Allowed) {
            return;
        }
        let aspect = match self.path.as_slice() {
            [] => aspect.to_owned(),
            path => format!("{aspect} of member `{}`", path.join(".")),
        };
        self.gravest = Some(Difference {
            conformance,
            aspect,
            texts,
        });
    }

    /// A qualifier that each side has or lacks.
    pub fn keywords(&mut self, conformance: Conformance, aspect: &str, [a, b]: [Option<&str>; 2]) {
        let describe = |own: Option<&str>, other: Option<&str>| match own {
            Some(keyword) => format!("`{keyword}`"),
            None => format!("not `{}`", other.unwrap_or_default()),
        };
        if a != b {
            self.record(conformance, aspect, [describe(a, b), describe(b, a)]);
        }
    }

    /// Desktop GLSL ignores them, even where it is translated to ES and so has some.
    pub fn precisions(&mut self, conformance: Conformance, keywords: [Option<&str>; 2]) {
        self.keywords(
            conformance.when(self.version.is_es()),
            "precision",
            keywords,
        );
    }

    /// The value of a layout item, which a side may lack.
    pub fn values(&mut self, conformance: Conformance, item: LayoutName, values: [Option<i64>; 2]) {
        let describe = |value| match value {
            Some(value) => format!("`{item} = {value}`"),
            None => format!("no `{item}`"),
        };
        if values[0] != values[1] {
            self.record(conformance, item.text(), values.map(describe));
        }
    }

    /// Layout items that one side may leave to the other, but that both may not give differently.
    pub fn consistent(&mut self, items: &[LayoutName], layouts: [&Layout; 2]) {
        for &item in items {
            if let (Some(a), Some(b)) = (layouts[0].value(item), layouts[1].value(item)) {
                self.values(Conformance::Forbidden, item, [Some(a), Some(b)]);
            }
        }
    }

    /// GLSL 4.3.9 and GL 7.4.1: members have the same names and types, in the same order.
    pub fn types(&mut self, [a, b]: [Type; 2], rules: TypeRules) {
        if a == b && matches!(a, Type::Basic(_) | Type::Opaque(_)) {
            return;
        }
        let [first, second] = self.sides.map(|side| &side.module.types);
        let names = [first.name(a), second.name(b)];
        let inner = [first.innermost(a), second.innermost(b)];
        let are_alike = matches!(inner, [Type::Struct(_), Type::Struct(_)])
            && first.dimensions(a) == second.dimensions(b);
        // Blocks with a location are paired whatever their names.
        if names[0] != names[1] && !(are_alike && first.block(a).is_some()) {
            let conformance = rules.struct_names.or_forbidden(!are_alike);
            self.record(conformance, "type", names.map(|name| format!("`{name}`")));
        }
        let fields = [first.fields(inner[0]), second.fields(inner[1])];
        self.member_names(Conformance::Forbidden, fields);
        self.each_member(fields, |this, _, pair| {
            this.types(pair.map(|field| field.ty), rules);
            let precisions = pair.map(|field| field.qualifiers.precision.keyword());
            this.precisions(rules.precision, precisions);
        });
    }

    pub fn member_names(&mut self, conformance: Conformance, fields: [&[Field]; 2]) {
        let names = fields.map(|fields| Vec::from_iter(fields.iter().map(|own| own.name.as_str())));
        if names[0] != names[1] {
            let lists = names.map(|names| format!("`{}`", names.join("`, `")));
            self.record(conformance, "members", lists);
        }
    }

    /// Shows `compare` each pair of members, with its position.
    pub fn each_member(
        &mut self,
        [first, second]: [&'m [Field]; 2],
        mut compare: impl FnMut(&mut Self, usize, [&'m Field; 2]),
    ) {
        for (position, (a, b)) in first.iter().zip(second).enumerate() {
            self.path.push(&a.name);
            compare(self, position, [a, b]);
            self.path.pop();
        }
    }

    /// The problem points at the later stage first. `kind` is "block " or the like, or nothing.
    pub fn finish(self, kind: &str, name: &str) -> Option<Problem> {
        let Difference {
            conformance,
            aspect,
            texts,
        } = self.gravest?;
        let message = format!("the stages disagree on the {aspect} of {kind}`{name}`");
        let mut problem = Problem::error(message);
        for (side, text) in self.sides.iter().zip(texts).rev() {
            let variable = side.variable();
            // A built-in that is not declared again is known by its use.
            let span = variable.first_use.filter(|_| variable.span.is_none());
            let label = format!("{text} in the {} stage", side.module.target.stage);
            problem = problem.label(span.unwrap_or(variable.span), label);
        }
        conformance.apply(self.version, problem)
    }
}
