//! Chooses all names: the author's where possible, or with `minify` the shortest.
//!
//! A local never hides anything that its function mentions, so no use can refer to the wrong
//! variable.

use super::Settings;
use super::{Expr, Function, Stmt, Symbol, SymbolKind, Symbols, Unit};
use super::{each_declared, each_mention, each_stmt};
use crate::arena::{Map, SparseTable, Table};
use crate::ir::Module;
use crate::language::{Name, StructId, Type};
use crate::limits;
use crate::sort::sort_by_key;

/// The structs that the output mentions, each after those that it contains.
#[derive(Default)]
pub struct Structs {
    pub in_order: Vec<StructId>,
    /// Empty for a struct that stays anonymous.
    pub names: SparseTable<StructId, Name>,
    mentions: Table<StructId, u32>,
}

impl Structs {
    fn add(&mut self, module: &Module, ty: Type) {
        let Type::Struct(id) = module.types.innermost(ty) else {
            return;
        };
        self.mentions[id] += 1;
        if self.mentions[id] == 1 {
            for field in &module.types.structs[id].fields {
                self.add(module, field.ty);
            }
            self.in_order.push(id);
        }
    }

    fn add_constructed(&mut self, module: &Module, expr: &Expr) {
        expr.each(&mut |expr| {
            if let Expr::Construct(ty, _) = expr {
                self.add(module, *ty);
            }
        });
    }
}

pub fn choose(module: &Module, unit: &mut Unit, settings: &Settings) -> Structs {
    let mut namer = Namer {
        minify: settings.minify,
        is_reserved: settings.language.is_reserved,
        claims: Map::default(),
        history: Vec::new(),
    };
    for name in settings.reserved {
        namer.reserve(name.into());
    }
    namer.reserve_fixed(&unit.symbols);
    if settings.language.links_by_name {
        namer.reserve_interface(module);
    }
    let structs = namer.name_structs(module, unit);
    let before_globals = namer.history.len();
    for symbol in globals_by_use(unit) {
        namer.name(symbol, &mut unit.symbols);
    }
    // A short name is free again in a function that does not mention it.
    if settings.minify {
        namer.roll_back(before_globals);
    }
    for function in &unit.functions {
        let outer = namer.history.len();
        if settings.minify {
            namer.reserve_mentioned(function, &unit.symbols);
        }
        for &param in &function.params {
            namer.name(param, &mut unit.symbols);
        }
        namer.name_locals(&function.body, &mut unit.symbols);
        namer.roll_back(outer);
    }
    structs
}

/// The globals, with the most used first, so that those get the shortest names.
fn globals_by_use(unit: &Unit) -> Vec<Symbol> {
    let mut globals: Vec<Symbol> = unit.symbols.handles().collect();
    globals.retain(|&symbol| unit.symbols[symbol].kind == SymbolKind::Global);
    if globals.len() > 1 {
        let mut uses: Table<Symbol, u32> = Table::default();
        for function in &unit.functions {
            each_mention(&function.body, &mut |symbol| uses[symbol] += 1);
        }
        sort_by_key(&mut globals, |&symbol| std::cmp::Reverse(uses[symbol]));
    }
    globals
}

struct Namer {
    minify: bool,
    is_reserved: fn(&str) -> bool,
    claims: Map<Name, Claim>,
    /// Each name whose claim has changed, with its earlier claim, so that leaving a scope can undo
    /// the change.
    history: Vec<(Name, Claim)>,
}

#[derive(Clone, Copy, Default)]
struct Claim {
    is_taken: bool,
    /// The first number that may still be free as a suffix to this name.
    next: usize,
}

impl Namer {
    fn edit(&mut self, name: &Name) -> &mut Claim {
        let claim = self.claims.get_or_default(name.clone());
        self.history.push((name.clone(), *claim));
        claim
    }

    fn roll_back(&mut self, checkpoint: usize) {
        for (name, claim) in self.history.drain(checkpoint..).rev() {
            self.claims.insert(name, claim);
        }
    }

    fn reserve(&mut self, name: Name) {
        self.edit(&name).is_taken = true;
    }

    fn reserve_mentioned(&mut self, function: &Function, symbols: &Symbols) {
        each_mention(&function.body, &mut |symbol| {
            if symbols[symbol].kind == SymbolKind::Global {
                self.reserve(symbols[symbol].name.clone());
            }
        });
    }

    fn reserve_fixed(&mut self, symbols: &Symbols) {
        for (_, symbol) in symbols.iter() {
            if symbol.kind == SymbolKind::Fixed {
                self.reserve(symbol.name.clone());
            }
        }
    }

    fn reserve_interface(&mut self, module: &Module) {
        for variable in module.interface() {
            for name in module.global_names(variable) {
                self.reserve(name);
            }
        }
    }

    /// A struct keeps its name if it is part of something that is visible from outside.
    fn name_structs(&mut self, module: &Module, unit: &Unit) -> Structs {
        let mut structs = Structs::default();
        let is_fixed = |&symbol: &Symbol| unit.symbols[symbol].kind == SymbolKind::Fixed;
        let fixed_functions = unit.functions.iter().filter(|f| is_fixed(&f.symbol));
        let fixed_params = fixed_functions.flat_map(|function| function.params.iter().copied());
        for symbol in unit.symbols.handles().filter(is_fixed).chain(fixed_params) {
            structs.add(module, unit.symbols[symbol].ty);
        }
        let fixed_count = structs.in_order.len();
        add_private_structs(module, unit, &mut structs);
        for (position, &id) in structs.in_order.iter().enumerate() {
            let name = &module.types.structs[id].name;
            let is_anonymous = name.is_empty() && structs.mentions[id] > 1;
            let is_visible = position < fixed_count && !is_anonymous;
            structs.names[id] = if is_visible || module.types.structs[id].is_builtin {
                name.clone()
            } else if name.is_empty() {
                self.take(&"Anonymous".into())
            } else {
                self.take(name)
            };
            self.reserve(structs.names[id].clone());
        }
        structs
    }

    fn name_locals(&mut self, block: &[Stmt], symbols: &mut Symbols) {
        for stmt in block {
            if let Stmt::Declare(symbol, _) = stmt {
                self.name(*symbol, symbols);
                continue;
            }
            for inner in stmt.blocks() {
                let outer = self.history.len();
                if let Stmt::Loop(repeat) = stmt
                    && let Some(Stmt::Declare(counter, _)) = repeat.init
                {
                    self.name(counter, symbols);
                }
                self.name_locals(inner, symbols);
                self.roll_back(outer);
            }
            each_declared(stmt, &mut |symbol| {
                self.reserve(symbols[symbol].name.clone())
            });
        }
    }

    fn name(&mut self, symbol: Symbol, symbols: &mut Symbols) {
        symbols[symbol].name = self.take(&symbols[symbol].name);
    }

    /// Takes a free name that resembles `wish`, or with `minify` the shortest free name.
    fn take(&mut self, wish: &Name) -> Name {
        let stem = if self.minify {
            Name::default()
        } else {
            stem(wish)
        };
        let mut number = self.claims.get(&stem).map_or(0, |claim| claim.next);
        loop {
            let name = if self.minify {
                short_name(number)
            } else {
                numbered(&stem, number)
            };
            number += 1;
            if !(self.is_reserved)(&name)
                && !std::mem::replace(&mut self.edit(&name).is_taken, true)
            {
                if number > 1 {
                    self.edit(&stem).next = number;
                }
                return name;
            }
        }
    }
}

fn add_private_structs(module: &Module, unit: &Unit, structs: &mut Structs) {
    for (_, symbol) in unit.symbols.iter() {
        if symbol.kind != SymbolKind::Fixed {
            structs.add(module, symbol.ty);
        }
    }
    for expr in unit.globals.iter().flat_map(|global| &global.initializer) {
        structs.add_constructed(module, expr);
    }
    if module.types.structs.handles().next().is_none() {
        return;
    }
    for function in &unit.functions {
        each_stmt(&function.body, &mut |stmt| {
            stmt.each_own_expr(&mut |expr| structs.add_constructed(module, expr));
        });
    }
}

/// `wish` without the prefixes and the double underscores that GLSL and WebGL reserve, and cut to a
/// length that they take.
fn stem(wish: &Name) -> Name {
    if (1..=limits::NAME_STEM).contains(&wish.len()) && !wish.as_bytes().contains(&b'_') {
        return wish.clone();
    }
    let mut stem = wish.to_string();
    stem.truncate(limits::NAME_STEM);
    while stem.contains("__") {
        stem = stem.replace("__", "_");
    }
    let reserved = ["gl_", "GL_", "webgl_", "_webgl_"];
    while let Some(rest) = reserved.iter().find_map(|prefix| stem.strip_prefix(prefix)) {
        stem = rest.to_owned();
    }
    match stem.bytes().next() {
        Some(first) if !first.is_ascii_digit() => stem.into(),
        _ => format!("t{stem}").into(),
    }
}

/// Adds a number to a name: `color` becomes `color2`, and `uv0` becomes `uv0_2`.
fn numbered(stem: &Name, number: usize) -> Name {
    match number {
        0 => stem.clone(),
        _ if stem.ends_with(|last: char| last.is_ascii_digit()) => {
            format!("{stem}_{}", number + 1).into()
        }
        _ => format!("{stem}{}", number + 1).into(),
    }
}

fn short_name(mut number: usize) -> Name {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut name = String::new();
    loop {
        name.push(LETTERS[number % LETTERS.len()].into());
        number /= LETTERS.len();
        if number == 0 {
            return name.into();
        }
        number -= 1;
    }
}
