//! One stage: its declarations, and the arenas that hold its code.

use std::ops::{Index, IndexMut};

use super::analysis::Analyses;
use super::control::{EdgeData, LabelData};
use super::inst::Run;
use super::value_table::ValueTable;
use super::{
    Bits, Edge, Exactness, Exit, Function, FunctionId, Global, Inst, Label, LastElement, Op,
    SpecializationConstant, SpecializationId, Value, Variable, VariableId,
};
use crate::arena::{Arena, Pool, Table};
use crate::conditions::ConfigurationSet;

use crate::language::{Directive, Name, Precision, Storage, StructId, Target, Type, Types};
use crate::limits;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Module {
    pub target: Target,
    /// The target that the source was written for, once the module has been given another.
    pub origin: Option<Target>,
    /// The configurations that it is compiled for.
    pub configurations: ConfigurationSet,
    /// Whether some of its code or declarations stand under an `#if` that is decided at run time.
    pub has_open_arms: bool,
    pub directives: Vec<Directive>,
    pub types: Types,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    pub globals: Vec<Global>,
    pub last_elements: Vec<LastElement>,
    pub specialization_constants: Arena<SpecializationId, SpecializationConstant>,
    /// The formats of `debugPrintfEXT`.
    pub strings: Vec<String>,
    /// The size of a work group, if specialization constants can change it.
    pub specialized_work_group: Option<[Value; 3]>,
    /// The built-in functions that are hidden by a declaration which cannot be renamed, such as
    /// `uniform float step;`.
    pub hidden_builtins: Vec<Name>,
    /// `main`. Only a module under construction has none.
    pub(super) entry: Option<FunctionId>,
    /// How many instructions `lower` made.
    source_size: usize,
    never_constructed: Table<StructId, bool>,
    pub(super) insts: Pool<Value, Inst>,
    pub(super) floating: ValueTable,
    pub(super) places: Table<VariableId, Option<Value>>,
    pub(super) analyses: Analyses,
    labels: Arena<Label, LabelData>,
    edges: Arena<Edge, EdgeData>,
    operands: Pool<usize, Value>,
    constants: Pool<usize, Bits>,
}

macro_rules! index_by {
    ($($handle:ty => $arena:ident: $item:ty,)*) => {$(
        impl Index<$handle> for Module {
            type Output = $item;

            #[inline(always)]
            fn index(&self, handle: $handle) -> &$item {
                &self.$arena[handle]
            }
        }

        impl IndexMut<$handle> for Module {
            #[inline(always)]
            fn index_mut(&mut self, handle: $handle) -> &mut $item {
                &mut self.$arena[handle]
            }
        }
    )*};
}

index_by! {
    Value => insts: Inst,
    Label => labels: LabelData,
    Edge => edges: EdgeData,
    VariableId => variables: Variable,
    FunctionId => functions: Function,
    SpecializationId => specialization_constants: SpecializationConstant,
}

impl Module {
    pub fn new(target: Target) -> Module {
        Module {
            target,
            origin: None,

            configurations: ConfigurationSet::default(),
            has_open_arms: false,

            directives: Vec::new(),
            types: Types::default(),
            variables: Arena::default(),
            functions: Arena::default(),
            globals: Vec::new(),
            last_elements: Vec::new(),
            specialization_constants: Arena::default(),
            strings: Vec::new(),
            specialized_work_group: None,
            hidden_builtins: Vec::new(),
            entry: None,
            source_size: 0,
            never_constructed: Table::default(),
            insts: Pool::default(),
            floating: ValueTable::default(),
            places: Table::default(),
            analyses: Analyses::default(),
            labels: Arena::default(),
            edges: Arena::default(),
            operands: Pool::default(),
            constants: Pool::default(),
        }
    }

    /// Ends the work of `lower`, and records what later passes need to know about the original
    /// code.
    pub fn complete(&mut self, main: FunctionId) {
        self.entry = Some(main);
        self.source_size = self.insts.len();
        if self.types.structs.len() == 0 {
            return;
        }
        for id in self.types.structs.handles() {
            self.never_constructed[id] = true;
        }
        for value in self.insts.handles() {
            if let (Op::Construct, Type::Struct(id)) = (self.op(value), self.ty(value)) {
                self.never_constructed[id] = false;
            }
        }
    }

    /// Whether this is a struct whose constructor the source never calls.
    pub fn is_never_constructed(&self, ty: Type) -> bool {
        matches!(ty, Type::Struct(id) if self.never_constructed[id])
    }

    /// Whether passes may make this many more instructions. Together they may make only a fixed
    /// multiple of the source's size, so inlining and unrolling cannot grow the code without bound.
    pub fn has_room_for(&self, instructions: usize) -> bool {
        let allowed = limits::GROWTH * self.source_size + limits::GROWTH_FLOOR;
        self.instructions_made() + instructions <= allowed
    }

    /// How many instructions were ever made, including those that have been removed.
    pub fn instructions_made(&self) -> usize {
        self.insts.len()
    }

    /// The target that the source was written for.
    pub fn source_target(&self) -> &Target {
        self.origin.as_ref().unwrap_or(&self.target)
    }

    pub fn main(&self) -> FunctionId {
        self.entry.expect("a lowered module has a main function")
    }

    #[inline(always)]
    pub fn op(&self, value: Value) -> Op {
        self.insts[value].op
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> Type {
        self.insts[value].ty
    }

    #[inline(always)]
    pub fn operands(&self, value: Value) -> &[Value] {
        let run = self.insts[value].operands;
        self.operands.slice(run.start as usize, run.len as usize)
    }

    #[inline(always)]
    pub fn operand_count(&self, value: Value) -> usize {
        self.insts[value].operands.len as usize
    }

    #[inline(always)]
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.operands[self.insts[value].operands.start as usize + index]
    }

    #[inline(always)]
    pub fn set_operand(&mut self, value: Value, index: usize, operand: Value) {
        self.operands[self.insts[value].operands.start as usize + index] = operand;
    }

    /// The scalars of a constant.
    pub fn constant(&self, value: Value) -> Option<&[Bits]> {
        match self.insts[value].op {
            Op::Constant(run) => Some(self.constants.slice(run.start as usize, run.len as usize)),
            _ => None,
        }
    }

    /// Whether a value is in no block and visible everywhere, as constants and variables are.
    #[inline(always)]
    pub fn is_floating(&self, value: Value) -> bool {
        self.insts[value].floating_size != 0
    }

    /// Every value that was ever made, including those that have been removed.
    pub fn values(&self) -> impl Iterator<Item = Value> + use<> {
        self.insts.handles()
    }

    /// Every constant, variable and constant expression.
    pub fn floating_values(&self) -> impl Iterator<Item = Value> {
        self.values().filter(|&value| self.is_floating(value))
    }

    /// Gives a variable another type, as when an implicit array size becomes known.
    pub fn set_variable_type(&mut self, variable: VariableId, ty: Type) {
        self[variable].ty = ty;
        let place = self.place_of(variable);
        self[place].ty = ty;
    }

    /// Changes the type of every variable, function result, field and value.
    pub fn map_types(&mut self, map: &dyn Fn(Type) -> Type) {
        for id in self.variables.handles() {
            self[id].ty = map(self[id].ty);
        }
        for id in self.functions.handles() {
            self[id].result = map(self[id].result);
        }
        for id in self.types.structs.handles() {
            for field in &mut self.types.structs[id].fields {
                field.ty = map(field.ty);
            }
        }
        for value in self.values() {
            self[value].ty = map(self[value].ty);
        }
    }

    pub fn set_storage(&mut self, variable: VariableId, storage: Storage) {
        self[variable].storage = storage;
        self.forget_analyses();
    }

    /// The place of a whole variable.
    pub fn place_of(&mut self, variable: VariableId) -> Value {
        let (ty, precision) = (self[variable].ty, self[variable].qualifiers.precision);
        let place = match self.places[variable] {
            Some(place) => place,
            None => self.leaf(Op::Variable(variable), ty),
        };
        self.places[variable] = Some(place);
        self[place].precision = precision;
        place
    }

    /// The floating instruction without operands that has this operation and type.
    pub fn leaf(&mut self, op: Op, ty: Type) -> Value {
        let value = self.add_at(Span::NONE, op, ty, Precision::None, &[]);
        let shared = self.float(value, 1);
        if shared != value {
            self.insts.retract(value);
        }
        shared
    }

    pub fn add_constant(&mut self, ty: Type, bits: &[Bits]) -> Value {
        let run = Run {
            start: self.constants.len() as u32,
            len: bits.len() as u32,
        };
        self.constants.extend(bits);
        self.leaf(Op::Constant(run), ty)
    }

    pub(super) fn add_at(
        &mut self,
        span: Span,
        op: Op,
        ty: Type,
        precision: Precision,
        operands: &[Value],
    ) -> Value {
        let run = Run {
            start: self.operands.len() as u32,
            len: operands.len() as u32,
        };
        self.operands.extend(operands);
        self.insts.push(Inst {
            op,
            ty,
            precision,
            exactness: Exactness::Loose,
            name: None,
            span,

            floating_size: 0,
            operands: run,
        })
    }

    /// Makes `value` floating, or finds the floating instruction that equals it.
    pub(super) fn float(&mut self, value: Value, size: u8) -> Value {
        let hash = ValueTable::hash(self, value);
        if let Some(twin) = self.floating.find(self, value, hash) {
            return twin;
        }
        self.floating.insert(value, hash);
        self[value].floating_size = size;
        value
    }

    pub fn add_label(&mut self) -> Label {
        self.labels.push(LabelData::default())
    }

    pub fn add_edge(&mut self, target: Label, args: Vec<Value>) -> Edge {
        let edge = self.add_unlisted_edge(target, args);
        self[target].edges.push(edge);
        edge
    }

    /// Makes an edge without adding it to its label's list. The rewriter adds it when it gets
    /// there.
    pub fn add_unlisted_edge(&mut self, target: Label, args: Vec<Value>) -> Edge {
        self.edges.push(EdgeData { target, args })
    }

    /// The jumps to a label. The builder and the rewriter keep the list.
    pub fn edges_to(&self, label: Label) -> &[Edge] {
        &self[label].edges
    }

    /// Where an exit jumps to.
    pub fn jump_target(&self, exit: Exit) -> Option<Label> {
        match exit {
            Exit::Jump(edge) => Some(self[edge].target),
            _ => None,
        }
    }

    /// What each jump passes for the parameter at `position`.
    pub fn incoming(&self, label: Label, position: usize) -> impl Iterator<Item = Value> {
        let edges = self[label].edges.iter();
        edges.map(move |&edge| self[edge].args[position])
    }

    /// Drops the parameters at whose position `keep` is false, with their arguments.
    pub fn retain_params(&mut self, label: Label, keep: &[bool]) {
        let retain = |values: &mut Vec<Value>| {
            let mut keep = keep.iter();
            values.retain(|_| keep.next() == Some(&true));
        };
        let label = &mut self.labels[label];
        retain(&mut label.params);
        for &edge in &label.edges {
            retain(&mut self.edges[edge].args);
        }
    }
}
