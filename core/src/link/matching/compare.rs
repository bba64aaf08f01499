//! Compares a declaration in one stage with its counterpart in another. Each module has its own
//! table of types, so types are compared by structure.

use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::ir::{Module, Variable, VariableId};
use crate::language::{Field, Layout, LayoutName, Name, Type, Types, Version};
use crate::link::interface::outer_name;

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

    pub fn types(self) -> &'m Types {
        &self.module.types
    }

    /// See [`outer_name`].
    pub fn name(self) -> &'m Name {
        outer_name(self.module, self.id)
    }

    /// The fields of its struct or block, if it is one or an array of them.
    pub fn fields(self) -> &'m [Field] {
        self.types().members(self.variable().ty)
    }
}

/// The version whose rules apply. A driver links by the highest version in the program.
pub fn common_version(first: &Module, second: &Module) -> Version {
    let (first, second) = (first.target.version, second.target.version);
    if first.is_newer_than(second) {
        first
    } else {
        second
    }
}

/// How severe each kind of difference inside a type is.
#[derive(Clone, Copy)]
pub struct TypeRules {
    pub struct_names: Conformance,
    pub precision: Conformance,
}

struct Difference {
    conformance: Conformance,
    aspect: String,
    /// A description of each side, such as "`flat`" and "not `flat`".
    texts: [String; 2],
}

/// Collects the differences between two declarations. It keeps only the most severe, or the first
/// of those if there are several.
pub struct Comparison<'m> {
    pub sides: [Side<'m>; 2],
    pub version: Version,
    /// The members that lead to what is being compared.
    path: Vec<&'m str>,
    worst: Option<Difference>,
}

impl<'m> Comparison<'m> {
    pub fn new(sides: [Side<'m>; 2]) -> Comparison<'m> {
        Comparison {
            sides,
            version: common_version(sides[0].module, sides[1].module),
            path: Vec::new(),
            worst: None,
        }
    }

    pub fn variables(&self) -> [&'m Variable; 2] {
        self.sides.map(Side::variable)
    }

    pub fn record(&mut self, conformance: Conformance, aspect: &str, texts: [String; 2]) {
        let so_far = self.worst.as_ref().map(|difference| difference.conformance);
        if conformance <= so_far.unwrap_or(Conformance::Allowed) {
            return;
        }
        let aspect = match self.path.as_slice() {
            [] => aspect.to_owned(),
            path => format!("{aspect} of member `{}`", path.join(".")),
        };
        self.worst = Some(Difference {
            conformance,
            aspect,
            texts,
        });
    }

    /// Compares a qualifier, which either side may lack.
    pub fn keywords(&mut self, conformance: Conformance, aspect: &str, [a, b]: [Option<&str>; 2]) {
        let describe = |stated: Option<&str>, other: Option<&str>| match stated {
            Some(keyword) => format!("`{keyword}`"),
            None => format!("not `{}`", other.unwrap_or_default()),
        };
        if a != b {
            self.record(conformance, aspect, [describe(a, b), describe(b, a)]);
        }
    }

    /// Compares precisions, in ES only. A desktop source may have them too, for translation to ES,
    /// but they need not match.
    pub fn precisions(&mut self, conformance: Conformance, keywords: [Option<&str>; 2]) {
        let conformance = conformance.when(self.version.is_es());
        self.keywords(conformance, "precision", keywords);
    }

    /// Compares the value of a layout item, which either side may lack.
    pub fn values(&mut self, conformance: Conformance, item: LayoutName, values: [Option<i64>; 2]) {
        let describe = |value| match value {
            Some(value) => format!("`{item} = {value}`"),
            None => format!("no `{item}`"),
        };
        if values[0] != values[1] {
            self.record(conformance, item.text(), values.map(describe));
        }
    }

    /// Compares layout items that only one side needs to state. If both state one, they must agree.
    pub fn consistent(&mut self, items: &[LayoutName], layouts: [&Layout; 2]) {
        for &item in items {
            if let (Some(a), Some(b)) = (layouts[0].value(item), layouts[1].value(item)) {
                self.values(Conformance::Forbidden, item, [Some(a), Some(b)]);
            }
        }
    }

    /// GLSL §4.3.9 and GL §7.4.1: members have the same names and types, in the same order.
    pub fn types(&mut self, [a, b]: [Type; 2], rules: TypeRules) {
        if a == b && matches!(a, Type::Basic(_) | Type::Opaque(_)) {
            return;
        }
        let [first, second] = self.sides.map(Side::types);
        let names = [first.name(a), second.name(b)];
        let inner = [first.innermost(a), second.innermost(b)];
        let are_alike = matches!(inner, [Type::Struct(_), Type::Struct(_)])
            && first.dimensions(a) == second.dimensions(b);
        // Blocks with a location match even if their names differ.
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
        let names =
            fields.map(|fields| Vec::from_iter(fields.iter().map(|field| field.name.as_str())));
        if names[0] != names[1] {
            let lists = names.map(|names| format!("`{}`", names.join("`, `")));
            self.record(conformance, "members", lists);
        }
    }

    /// Calls `compare` with each pair of members and their index.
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

    /// The problem for the worst difference, which points at the later stage first. `kind` goes
    /// before the name in the message, such as "block ", and may be empty.
    pub fn finish(self, kind: &str, name: &str) -> Option<Problem> {
        let worst = self.worst?;
        let aspect = worst.aspect;
        let message = format!("the stages disagree on the {aspect} of {kind}`{name}`");
        let mut problem = Problem::error(message);
        for (side, text) in self.sides.iter().zip(worst.texts).rev() {
            let variable = side.variable();
            // A built-in that is not redeclared has no declaration to point at, so point at its
            // first use.
            let span = variable.first_use.filter(|_| variable.span.is_none());
            let label = format!("{text} in the {} stage", side.module.target.stage);
            problem = problem.label(span.unwrap_or(variable.span), label);
        }
        worst.conformance.apply(self.version, problem)
    }
}
