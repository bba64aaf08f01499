//! The sections of a SPIR-V module, which can be added to in any order.

use spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op};

use super::Binary;
use super::requirements::Requirements;
use super::words::{Code, Id, string, words};
use crate::arena::{Map, Table};
use crate::language::{SpirvVersion, VulkanVersion};

/// What a name or a decoration is attached to.
#[derive(Clone, Copy)]
pub enum Subject {
    Whole(Id),
    /// A member of a struct type.
    Member(Id, u32),
}

pub struct Writer {
    version: SpirvVersion,
    has_names: bool,
    last_id: u32,
    pub requirements: Requirements,
    imports: Vec<(&'static str, Id)>,
    /// The entry point and its execution modes.
    pub entry_point: Code,
    /// The names of the source files, which must all come before `sources`.
    pub strings: Code,
    pub sources: Code,
    names: Code,
    decorations: Code,
    /// Types, constants and global variables.
    pub globals: Code,
    pub functions: Code,
    /// The types and constants, by their opcode and operands.
    known: Map<Vec<u32>, Id>,
    /// The scalar constants that the application cannot change.
    literals: Table<usize, bool>,
}

impl Writer {
    pub fn new(version: SpirvVersion, has_names: bool) -> Writer {
        let mut requirements = Requirements::default();
        requirements.add(Capability::Shader);
        Writer {
            version,
            has_names,
            last_id: 0,
            requirements,
            imports: Vec::new(),
            entry_point: Code::default(),
            strings: Code::default(),
            sources: Code::default(),
            names: Code::default(),
            decorations: Code::default(),
            globals: Code::default(),
            functions: Code::default(),
            known: Map::default(),
            literals: Table::default(),
        }
    }

    /// A new id.
    pub fn id(&mut self) -> Id {
        self.last_id += 1;
        Id(self.last_id)
    }

    pub fn id_count(&self) -> usize {
        self.last_id as usize
    }

    pub fn require(&mut self, capability: Capability) {
        self.requirements.add(capability);
    }

    /// The id of an extended instruction set, such as `GLSL.std.450`.
    pub fn import(&mut self, name: &'static str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|(known, _)| *known == name) {
            return id;
        }
        let id = self.id();
        self.imports.push((name, id));
        id
    }

    /// Declares a type, unless an equal one exists.
    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        let (id, is_new) = self.id_for(&words![op], operands);
        if is_new {
            self.globals.add(op, &words![id], operands);
        }
        id
    }

    /// Declares an array type, unless an equal one with the same stride exists.
    pub fn array(&mut self, op: Op, operands: &[u32], stride: Option<u32>) -> Id {
        let (id, is_new) = self.id_for(&words![op, stride.unwrap_or(0)], operands);
        if is_new {
            self.globals.add(op, &words![id], operands);
            if let Some(stride) = stride {
                self.decorate(Subject::Whole(id), Decoration::ArrayStride, &[stride]);
            }
        }
        id
    }

    /// Declares a constant, unless an equal one exists.
    pub fn constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let (id, is_new) = self.id_for(&words![op, ty], operands);
        if is_new {
            self.globals.add(op, &words![ty, id], operands);
            self.literals[id.0 as usize] =
                matches!(op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse);
        }
        id
    }

    /// Whether `id` is a scalar constant, and not a specialization constant.
    pub fn is_literal(&self, id: Id) -> bool {
        self.literals[id.0 as usize]
    }

    /// Declares a variable or a constant that differs from every other, even from an equal one.
    pub fn distinct(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.globals.add(op, &words![ty, id], operands);
        id
    }

    /// The id of a type or a constant, and whether it has yet to be declared.
    fn id_for(&mut self, head: &[u32], operands: &[u32]) -> (Id, bool) {
        let fresh = Id(self.last_id + 1);
        let id = *self.known.get_or_insert([head, operands].concat(), fresh);
        self.last_id = self.last_id.max(id.0);
        (id, id == fresh)
    }

    pub fn name(&mut self, subject: Subject, name: &str) {
        if !self.has_names || name.is_empty() {
            return;
        }
        match subject {
            Subject::Whole(id) => self.names.add(Op::Name, &words![id], &string(name)),
            Subject::Member(id, index) => {
                self.names
                    .add(Op::MemberName, &words![id, index], &string(name))
            }
        }
    }

    pub fn decorate(&mut self, subject: Subject, decoration: Decoration, operands: &[u32]) {
        let code = &mut self.decorations;
        match subject {
            Subject::Whole(id) => code.add(Op::Decorate, &words![id, decoration], operands),
            Subject::Member(id, index) => {
                code.add(Op::MemberDecorate, &words![id, index, decoration], operands)
            }
        }
    }

    /// The sections after the memory model, in the order of section 2.4 of the specification.
    fn sections(&self) -> [&Code; 7] {
        [
            &self.entry_point,
            &self.strings,
            &self.sources,
            &self.names,
            &self.decorations,
            &self.globals,
            &self.functions,
        ]
    }

    pub fn longest_instruction(&self) -> usize {
        self.sections()
            .iter()
            .map(|code| code.longest)
            .max()
            .unwrap_or(0)
    }

    pub fn finish(self, vulkan: VulkanVersion) -> Binary {
        let version = 1 << 16 | u32::from(self.version.minor) << 8;
        // Zero stands for a generator that is not in Khronos's registry.
        let (generator, schema) = (0, 0);
        let mut code = Code::default();
        code.words.extend([
            spirv::MAGIC_NUMBER,
            version,
            generator,
            self.last_id + 1,
            schema,
        ]);
        for &capability in &self.requirements.capabilities {
            code.add(Op::Capability, &words![capability], &[]);
        }
        for name in self.requirements.spirv_extensions(self.version) {
            code.add(Op::Extension, &[], &string(name));
        }
        for &(name, id) in &self.imports {
            code.add(Op::ExtInstImport, &words![id], &string(name));
        }
        code.add(
            Op::MemoryModel,
            &words![self.addressing_model(), self.memory_model()],
            &[],
        );
        for section in self.sections() {
            code.append(section);
        }
        Binary {
            words: code.words,
            features: self.requirements.features(),
            extensions: self.requirements.device_extensions(vulkan, self.version),
        }
    }

    fn addressing_model(&self) -> AddressingModel {
        match self
            .requirements
            .has(Capability::PhysicalStorageBufferAddresses)
        {
            true => AddressingModel::PhysicalStorageBuffer64,
            false => AddressingModel::Logical,
        }
    }

    fn memory_model(&self) -> MemoryModel {
        match self.requirements.has(Capability::VulkanMemoryModel) {
            true => MemoryModel::Vulkan,
            false => MemoryModel::GLSL450,
        }
    }
}
