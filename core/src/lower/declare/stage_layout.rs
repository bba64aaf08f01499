//! Layouts that stand alone, such as `layout(triangles) in;`.

use super::qualifiers::Class;
use crate::ir::Global;
use crate::language::{
    Direction, Form, LayoutItem, LayoutRule, QualifierWord, Site, Stage, Storage, Type,
};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Qualifier};

const LOCAL_SIZE: [&str; 3] = ["local_size_x", "local_size_y", "local_size_z"];

#[derive(Default)]
pub struct StageLayout {
    items: Vec<(Storage, LayoutItem, At)>,

    /// The first work group size declared, which all others must repeat.
    pub local_size: Option<[i64; 3]>,
}

impl StageLayout {
    fn last(&self, storage: Storage, test: impl Fn(&LayoutItem) -> bool) -> Option<&LayoutItem> {
        let found = self
            .items
            .iter()
            .rfind(|(own, item, _)| *own == storage && test(item));
        found.map(|(_, item, _)| item)
    }

    pub fn value(&self, storage: Storage, name: &str) -> Option<i64> {
        self.last(storage, |item| item.name == name)?.value
    }

    /// The item of a group such as [`Form::Packing`] that holds at this point.
    pub fn choice(&self, storage: Storage, group: Form) -> Option<&str> {
        let is_of_group = |item: &LayoutItem| {
            LayoutRule::form_of(&item.name).is_some_and(|form| is_same_group(form, group))
        };
        self.last(storage, is_of_group)
            .map(|item| item.name.as_str())
    }

    /// The vertices of a geometry shader's input primitive.
    pub fn input_vertices(&self) -> Option<u32> {
        match LayoutRule::form_of(self.choice(Storage::Input, Form::Primitive(0))?) {
            Some(Form::Primitive(vertices)) => Some(vertices.into()),
            _ => None,
        }
    }

    /// What a complete stage must have declared and has not.
    pub fn missing(&self, stage: Stage) -> Option<&'static str> {
        let lacks_primitive = |storage| self.choice(storage, Form::Primitive(0)).is_none();
        let lacks = |name| self.value(Storage::Output, name).is_none();
        match stage {
            Stage::TessControl if lacks("vertices") => Some("layout(vertices = 3) out;"),
            Stage::TessEvaluation | Stage::Geometry if lacks_primitive(Storage::Input) => {
                Some("layout(triangles) in;")
            }
            Stage::Geometry if lacks_primitive(Storage::Output) => {
                Some("layout(triangle_strip) out;")
            }
            Stage::Geometry if lacks("max_vertices") => Some("layout(max_vertices = 3) out;"),
            Stage::Compute
                if self
                    .items
                    .iter()
                    .all(|(storage, ..)| *storage != Storage::Input) =>
            {
                Some("layout(local_size_x = 64) in;")
            }
            _ => None,
        }
    }
}

fn is_same_group(a: Form, b: Form) -> bool {
    std::mem::discriminant(&a) == std::mem::discriminant(&b)
}

/// Whether two items say different things about what a stage has only one of.
fn contradict(a: &LayoutItem, b: &LayoutItem) -> bool {
    let is_variable_size = |a: &LayoutItem, b: &LayoutItem| {
        a.name == "local_size_variable" && LOCAL_SIZE.contains(&b.name.as_str())
    };
    match (LayoutRule::form_of(&a.name), LayoutRule::form_of(&b.name)) {
        _ if a.name == b.name => {
            a.value != b.value && !matches!(a.name.as_str(), "stream" | "xfb_buffer" | "xfb_stride")
        }
        (Some(own @ (Form::Primitive(_) | Form::Spacing | Form::Winding)), Some(other)) => {
            is_same_group(own, other)
        }
        _ => {
            is_variable_size(a, b)
                || is_variable_size(b, a)
                || a.name.contains("interlock") && b.name.contains("interlock")
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn defaults(&mut self, qualifiers: &[Qualifier]) -> Checked<()> {
        let (written, at) = (self.written(qualifiers)?, qualifiers[0].at);
        self.allow_only(
            &written,
            &[Class::Layout, Class::Storage],
            "a declaration without a type",
        )?;
        self.ensure(
            self.scopes.is_global(),
            at,
            "a default layout must stand outside functions",
        )?;
        let (storage, site) = match written.storage {
            Some(QualifierWord::Direction(Direction::In)) => (Storage::Input, Site::Inputs),
            Some(QualifierWord::Direction(Direction::Out)) => (Storage::Output, Site::Outputs),
            Some(QualifierWord::Uniform) => (Storage::Uniform, Site::Uniforms),
            Some(QualifierWord::Buffer) => (Storage::Buffer, Site::Buffers),
            _ => return self.error(at, "expected `in`, `out`, `uniform` or `buffer`"),
        };
        let layout = &written.qualifiers.layout;
        self.ensure(!layout.0.is_empty(), at, "expected a type")?;
        self.check_layout(&written, site, Type::Void)?;
        for (index, (item, &at)) in layout.0.iter().zip(&written.layout_at).enumerate() {
            if layout.0[index + 1..]
                .iter()
                .all(|later| later.name != item.name)
            {
                self.add_default(storage, item, at)?;
            }
        }
        if LOCAL_SIZE.iter().any(|name| layout.has(name)) {
            let size = LOCAL_SIZE.map(|name| layout.value(name).unwrap_or(1));
            let first = *self.layout.local_size.get_or_insert(size);
            self.ensure(
                first == size,
                at,
                "the work group size is declared again, differently",
            )?;
        }
        self.b.globals.push(Global::Layout(storage, layout.clone()));
        self.check_vertex_counts(at)
    }

    fn add_default(&mut self, storage: Storage, item: &LayoutItem, at: At) -> Checked<()> {
        let mut earlier = self.layout.items.iter();
        if let Some(&(_, _, other)) =
            earlier.find(|(own, other, _)| *own == storage && contradict(item, other))
        {
            let problem =
                self.problem(at, format!("`{}` contradicts an earlier layout", item.name));
            return self.report(problem.label(self.span(other), "the earlier one"));
        }
        self.layout
            .items
            .retain(|(own, other, _)| (*own, &other.name) != (storage, &item.name));
        self.layout.items.push((storage, item.clone(), at));
        Ok(())
    }
}
