//! Turns each uninitialized argument of a jump into a value that is defined at the start of the
//! function.
//!
//! That gives it a live range. When variables are shared, it then joins its parameter's variable
//! only if nothing writes that variable earlier, so it never picks up a stale value.

use crate::ir::{Edge, Module, Op, Rewrite, Rewriter, Stmt, Value};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    module.rewrite(&mut Blanks(Vec::new()))
}

struct Blanks(Vec<Value>);

impl Rewrite for Blanks {
    fn edge(&mut self, r: &mut Rewriter, edge: Edge) {
        for position in 0..r[edge].args.len() {
            if r.op(r[edge].args[position]) == Op::Uninitialized {
                let param = r[r[r[edge].target].params[position]];
                let blank = r.add(Op::Uninitialized, param.ty, param.precision, &[]);
                r[edge].args[position] = blank;
                r.changed = true;
                self.0.push(blank);
            }
        }
    }

    fn end(&mut self, r: &mut Rewriter) {
        let blanks = self.0.drain(..).map(Stmt::Inst);
        let function = r.function;
        r[function].body.stmts.splice(0..0, blanks);
    }
}
