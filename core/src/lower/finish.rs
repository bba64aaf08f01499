//! The checks that need the whole stage, and the last touches to its module.

use super::declare::Call;
use super::{Checked, Lowerer};
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::{FunctionId, FunctionKind, VariableId};
use crate::language::{BuiltIn, Fact, Feature, LayoutName, Stage, Storage};
use crate::limits::CALL_DEPTH;
use crate::syntax::tree::At;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    New,
    Open,
    Done,
}

impl Lowerer<'_> {
    pub(super) fn finish(&mut self) {
        self.refuse_unclaimed_hints();
        let _ = self.check_recursion();
        let _ = self.check_color_outputs();
        let _ = self.check_framebuffer_reads();
        // These checks look at the arms of all open `#if`s together, though no configuration
        // compiles them together. So an error here asks for a fork, which compiles each arm
        // separately, and is reported only if it is still there afterwards.
        if !self.problems.is_empty()
            && let Some(test) = self.unit.first_test()
        {
            self.problems.clear();
            return self.scopes.path.fork(test);
        }
        self.fork_on_missing_definitions();
        let _ = self.check_invariant_all();
        if self.settings.is_complete() {
            self.check_definitions();
        }
        self.check_layouts();
        let is_main = |&id: &FunctionId| self.b[id].name == "main" && self.b[id].has_body();
        let Some(main) = self.b.functions.handles().find(is_main) else {
            let message = format!("the {} shader has no `main` function", self.target.stage);
            let _ = self.error::<()>(self.unit.end(), message);
            return;
        };
        self.scopes.path.decide_or_fork(self.b[main].declared_if);
        let _ = self.note_hidden_builtins();
        self.fix_implicit_sizes();
        self.specialize_work_group();
        self.spread_nonuniform();
        self.erase_references();
        let prologue = std::mem::take(&mut self.prologue);
        self.b[main].body.stmts.splice(..0, prologue);
        self.b.complete(main);
    }

    fn check_recursion(&mut self) -> Checked<()> {
        let mut visits: Table<FunctionId, Visit> = Table::default();
        // How deeply the calls of each function are nested, as `CALL_DEPTH` counts.
        let mut depths: Table<FunctionId, usize> = Table::default();
        for root in self.b.functions.handles() {
            // Each function on the path, with how many of its calls have been followed.
            let mut path = vec![(root, 0)];
            while let Some((caller, followed)) = path.pop() {
                let next = self.declared(caller).calls.get(followed);
                let Some(&Call { callee, at, .. }) = next.filter(|_| visits[caller] != Visit::Done)
                else {
                    if std::mem::replace(&mut visits[caller], Visit::Done) != Visit::Done {
                        depths[caller] = self.call_depth(caller, &depths)?;
                    }
                    continue;
                };
                visits[caller] = Visit::Open;
                path.push((caller, followed + 1));
                match visits[callee] {
                    Visit::New => path.push((callee, 0)),
                    Visit::Open => return self.refuse_cycle(&path, callee, at),
                    Visit::Done => {}
                }
            }
        }
        Ok(())
    }

    /// `depths` has the result for every function that `caller` calls.
    fn call_depth(
        &mut self,
        caller: FunctionId,
        depths: &Table<FunctionId, usize>,
    ) -> Checked<usize> {
        let calls = self.declared(caller).calls.iter();
        let levels = calls.map(|call| (call.nesting + 1 + depths[call.callee], call.at));
        let Some((depth, at)) = levels.max_by_key(|&(depth, _)| depth) else {
            return Ok(0);
        };
        if depth <= CALL_DEPTH {
            return Ok(depth);
        }
        let problem = self.problem(
            at,
            format!("calls are over the nesting limit of {CALL_DEPTH}"),
        );
        self.report(
            problem.note("each function in a chain counts, and each branch or loop around a call"),
        )
    }

    fn refuse_cycle(
        &mut self,
        path: &[(FunctionId, usize)],
        callee: FunctionId,
        at: At,
    ) -> Checked<()> {
        let mut cycle = String::new();
        for &(function, _) in path.iter().skip_while(|step| step.0 != callee) {
            cycle += &format!("`{}` calls ", self.b[function].name);
        }
        let problem = self.problem(at, "GLSL does not allow recursion");
        self.report(problem.note(format!("{cycle}`{}`", self.b[callee].name)))
    }

    /// A fragment shader writes its colors in one of four ways.
    fn check_color_outputs(&mut self) -> Checked<()> {
        if self.target.stage != Stage::Fragment {
            return Ok(());
        }
        let mut declared = self.b.interface();
        declared.retain(|&variable| !self.b[variable].is_builtin());
        let way = |variable: VariableId| match (self.b[variable].builtin, self.b[variable].storage)
        {
            (Some(BuiltIn::FragColor | BuiltIn::SecondaryFragColorEXT), _) => Some("one color"),
            (Some(BuiltIn::FragData | BuiltIn::SecondaryFragDataEXT), _) => Some("an array"),
            (None, Storage::Output | Storage::Framebuffer) => Some("declared"),
            (_, Storage::PixelLocal(_)) => Some("pixel local"),
            _ => None,
        };
        let all = self.builtins.iter().copied().chain(declared);
        let mut written = all.filter_map(|variable| {
            let block = self.b.types.block(self.b[variable].ty);
            let name = block.map_or(&self.b[variable].name, |block| &block.name);
            Some((way(variable)?, name, self.b[variable].first_write?))
        });
        let Some((first_way, first, first_at)) = written.next() else {
            return Ok(());
        };
        let Some((_, second, at)) = written.find(|&(way, ..)| way != first_way) else {
            return Ok(());
        };
        let message = format!("a shader cannot write both `{first}` and `{second}`");
        let problem = Problem::error(message).at(at);
        self.report(problem.label(first_at, "the other write"))
    }

    fn check_framebuffer_reads(&mut self) -> Checked<()> {
        let Some(variable) = self.b.find_builtin(BuiltIn::LastFragData) else {
            return Ok(());
        };
        let layout = &self.b[variable].qualifiers.layout;
        if layout.has(LayoutName::Noncoherent)
            || self.target.accepts(Feature::CoherentFramebufferOutputs)
        {
            return Ok(());
        }
        let message = "`gl_LastFragData` must be declared again with `layout(noncoherent)`";
        let span = self.b[variable].first_use.unwrap_or(self.b[variable].span);
        self.report(Problem::error(message).at(span))
    }

    fn check_invariant_all(&mut self) -> Checked<()> {
        let is_allowed = self.target.stage != Stage::Fragment
            || self.target.version.has(Fact::InvariantAllInFragment);
        let Some(span) = self.unit.header.invariant_all.filter(|_| !is_allowed) else {
            return Ok(());
        };
        self.report(Problem::error("this pragma is not allowed in a fragment shader").at(span))
    }

    /// In a linked program, no other compilation unit can supply what is missing.
    fn check_definitions(&mut self) {
        for function in self.b.functions.handles() {
            let declared = self.declared(function).at;
            let called = self.declared(function).first_call;
            if let (FunctionKind::External, Some(at)) = (&self.b[function].kind, called) {
                let message = format!("the function `{}` is never defined", self.b[function].name);
                let problem = self.problem(at, message);
                let _ = self.report::<()>(problem.label(self.span(declared), "declared here"));
            }
        }
    }

    /// Reports a missing layout such as `layout(triangles) in;`. For a lone stage it is only a
    /// warning, since a second compilation unit could supply it.
    fn check_layouts(&mut self) {
        let stage = self.target.stage;
        // In Vulkan, a work group has one invocation unless the stage says otherwise.
        let has_default =
            matches!(stage, Stage::Compute | Stage::Task) && self.settings.is_for_vulkan();
        let Some(example) = self.layout.missing(stage).filter(|_| !has_default) else {
            return;
        };
        let message = format!("this {stage} shader lacks a layout declaration");
        let problem = self.problem(self.unit.start(), message);
        let problem = problem.help(format!("add one such as `{example}`"));
        if self.settings.is_complete() {
            let _ = self.report::<()>(problem);
        } else {
            let note = format!("no driver links it, unless another {stage} shader has one");
            self.warnings.push(problem.into_warning().note(note));
        }
    }
}
