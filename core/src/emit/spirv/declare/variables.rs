//! Global variables, and the bindings of resources.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::{Form, images};
use crate::diagnostic::Problem;
use crate::emit::spirv::Encoder;
use crate::emit::spirv::code::{Pointee, Pointer};
use crate::emit::spirv::words::{Id, words};
use crate::emit::spirv::writer::Subject;
use crate::ir::VariableId;
use crate::language::{
    Coherence, Layout, LayoutName, MemoryQualifiers, OpaqueClass, Payload, Storage,
};

impl Encoder<'_> {
    /// Declares the variables that must exist even if no code uses them. A pipeline is invalid if
    /// a stage lacks an output that the next stage declares.
    pub fn declare_outputs(&mut self) {
        for id in self.module.interface() {
            let variable = &self.module[id];
            if !variable.is_builtin() && (variable.keep || variable.storage == Storage::Output) {
                self.global(id);
            }
        }
    }

    pub fn global(&mut self, variable: VariableId) -> Pointer {
        let pointee = self.pointee_of(variable);
        if self.declared.variables[variable].is_none() {
            let (outer, span) = (self.span, self.module[variable].span);
            self.span = if span.is_none() { outer } else { span };
            let id = match self.module[variable].builtin {
                _ if self.module[variable].is_indexed_by_address() => {
                    self.declare_referenced(variable, pointee)
                }
                Some(builtin) => self.declare_builtin(variable, builtin, pointee),
                None => self.declare_global(variable, pointee),
            };
            self.declared.variables[variable] = Some(id);
            self.span = outer;
        }
        Pointer::new(
            self.declared.variables[variable].unwrap_or_default(),
            pointee,
        )
    }

    fn pointee_of(&self, id: VariableId) -> Pointee {
        let (variable, types) = (&self.module[id], &self.module.types);
        let layout = &variable.qualifiers.layout;
        let in_block = || Form::InBlock(self.module.block_layout(id));
        let (class, form) = match variable.storage {
            Storage::Input => (StorageClass::Input, Form::Plain),
            Storage::Output => (StorageClass::Output, Form::Plain),
            Storage::Private => (StorageClass::Private, Form::Plain),
            Storage::Shared => (StorageClass::Workgroup, Form::Plain),
            Storage::Payload(payload) => (class_of(payload), Form::Plain),
            Storage::Buffer if variable.is_indexed_by_address() => {
                (StorageClass::PhysicalStorageBuffer, in_block())
            }
            Storage::Buffer if layout.has(LayoutName::ShaderRecord) => {
                (StorageClass::ShaderRecordBufferKHR, in_block())
            }
            Storage::Uniform if types.is_opaque(variable.ty, OpaqueClass::Image) => (
                StorageClass::UniformConstant,
                Form::Image(images::format(layout.image_format())),
            ),
            Storage::Uniform
                if types.block(variable.ty).is_none() && types.contains_opaque(variable.ty) =>
            {
                (StorageClass::UniformConstant, Form::Plain)
            }
            Storage::Uniform if layout.has(LayoutName::PushConstant) => {
                (StorageClass::PushConstant, in_block())
            }
            Storage::Buffer if self.has_version(3) => (StorageClass::StorageBuffer, in_block()),
            // Before SPIR-V 1.3, the decoration `BufferBlock` tells these two apart.
            Storage::Uniform | Storage::Buffer => (StorageClass::Uniform, in_block()),
            storage => unreachable!("Vulkan has no global of the storage {storage:?}"),
        };
        let mut memory = variable.qualifiers.memory;
        memory.volatile |= self.module.is_volatile(id);
        // The invocations of a work group always see each other's shared variables.
        if variable.storage == Storage::Shared {
            memory.scope = Some(Coherence::Workgroup);
        }
        Pointee {
            class,
            form,
            memory,
            ..Pointee::local(variable.ty)
        }
    }

    /// Declares a variable with its name and precision.
    pub(super) fn declare_variable(&mut self, id: VariableId, pointee: Pointee) -> Id {
        let variable = &self.module[id];
        self.require_storage(variable.storage, pointee);
        let ty = self.pointer_to(pointee);
        let mut operands = words![pointee.class].to_vec();
        // `main` stores an initializer that is more than a plain constant.
        if let Some(value) = variable
            .initializer
            .filter(|_| variable.storage == Storage::Private)
            && let Some(bits) = self.module.constant(value)
        {
            operands.push(self.constant_value(value, bits).0);
        }
        let declared = self.writer.distinct(Op::Variable, ty, &operands);
        self.writer.name(Subject::Whole(declared), &variable.name);
        self.decorate_precision(
            Subject::Whole(declared),
            variable.ty,
            variable.qualifiers.precision,
        );
        // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
        if self.has_version(4) || matches!(variable.storage, Storage::Input | Storage::Output) {
            self.declared.interface.push(declared);
        }
        declared
    }

    fn declare_global(&mut self, id: VariableId, pointee: Pointee) -> Id {
        let (variable, types) = (&self.module[id], &self.module.types);
        let declared = self.declare_variable(id, pointee);
        let block = types
            .block(variable.ty)
            .map(|_| self.type_in(pointee.form, types.innermost(variable.ty)));
        if let Some(block) = block.filter(|_| !matches!(variable.storage, Storage::Payload(_))) {
            let is_old_buffer =
                variable.storage == Storage::Buffer && pointee.class == StorageClass::Uniform;
            let decoration = if is_old_buffer {
                Decoration::BufferBlock
            } else {
                Decoration::Block
            };
            self.writer.decorate(Subject::Whole(block), decoration, &[]);
        }
        match variable.storage {
            Storage::Input | Storage::Output => self.decorate_varying(id, declared, block),
            Storage::Uniform | Storage::Buffer => self.decorate_resource(id, declared, block),
            Storage::Payload(payload) => self.note_payload(payload),
            _ => {}
        }
        declared
    }

    /// Memory that is reached through addresses has no variable, but its block has decorations.
    fn declare_referenced(&mut self, id: VariableId, pointee: Pointee) -> Id {
        if pointee.class == StorageClass::PhysicalStorageBuffer {
            self.require_storage(Storage::Buffer, pointee);
            let block = self.type_in(pointee.form, self.module.types.innermost(pointee.ty));
            self.writer
                .decorate(Subject::Whole(block), Decoration::Block, &[]);
            self.decorate_members(id, block);
        }
        Id::default()
    }

    /// A stage can use only one of each payload, apart from those that it passes to its own calls.
    fn note_payload(&mut self, payload: Payload) {
        let is_single = !matches!(payload, Payload::Ray | Payload::Callable);
        if is_single && self.declared.payloads.contains(&payload) {
            self.refuse(Problem::error(
                "a stage can use only one variable with this storage",
            ));
        }
        self.declared.payloads.push(payload);
    }

    fn decorate_resource(&mut self, id: VariableId, declared: Id, block: Option<Id>) {
        let (variable, whole) = (&self.module[id], Subject::Whole(declared));
        let (layout, memory) = (&variable.qualifiers.layout, variable.qualifiers.memory);
        if layout.has(LayoutName::Binding) {
            let set = layout.value(LayoutName::Set).unwrap_or(0);
            self.writer
                .decorate(whole, Decoration::DescriptorSet, &[set as u32]);
        }
        self.decorate_number(whole, Decoration::Binding, layout, LayoutName::Binding);
        self.decorate_number(
            whole,
            Decoration::InputAttachmentIndex,
            layout,
            LayoutName::InputAttachmentIndex,
        );
        if self.module.types.is_unsized(variable.ty) {
            self.writer.require(Capability::RuntimeDescriptorArray);
        }
        match block {
            Some(block) => self.decorate_members(id, block),
            None if self.module.types.is_opaque(variable.ty, OpaqueClass::Image) => {
                self.decorate_memory(whole, memory)
            }
            None => {}
        }
    }

    fn decorate_members(&mut self, id: VariableId, block: Id) {
        let (variable, memory) = (&self.module[id], self.module[id].qualifiers.memory);
        if variable.storage != Storage::Buffer {
            return;
        }
        for (index, field) in (0..).zip(self.module.types.members(variable.ty)) {
            self.decorate_memory(
                Subject::Member(block, index),
                memory.union(field.qualifiers.memory),
            );
        }
    }

    fn decorate_memory(&mut self, subject: Subject, memory: MemoryQualifiers) {
        // In Vulkan's memory model, each access says the first two instead.
        let is_declared = !self.has_vulkan_memory_model();
        self.decorate_where(
            subject,
            &[
                (
                    is_declared && memory.coherence().is_some(),
                    Decoration::Coherent,
                ),
                (is_declared && memory.volatile, Decoration::Volatile),
                (memory.restrict, Decoration::Restrict),
                (memory.readonly, Decoration::NonWritable),
                (memory.writeonly, Decoration::NonReadable),
            ],
        );
    }

    /// Adds each decoration whose condition is true.
    pub(super) fn decorate_where(&mut self, subject: Subject, rows: &[(bool, Decoration)]) {
        for &(_, decoration) in rows.iter().filter(|(applies, _)| *applies) {
            self.writer.decorate(subject, decoration, &[]);
        }
    }

    /// Gives the value of a layout qualifier as a decoration, if the layout has that qualifier.
    pub(super) fn decorate_number(
        &mut self,
        subject: Subject,
        decoration: Decoration,
        layout: &Layout,
        name: LayoutName,
    ) {
        if let Some(number) = layout.value(name) {
            self.writer.decorate(subject, decoration, &[number as u32]);
        }
    }
}

fn class_of(payload: Payload) -> StorageClass {
    match payload {
        Payload::Ray => StorageClass::RayPayloadKHR,
        Payload::IncomingRay => StorageClass::IncomingRayPayloadKHR,
        Payload::Callable => StorageClass::CallableDataKHR,
        Payload::IncomingCallable => StorageClass::IncomingCallableDataKHR,
        Payload::HitAttribute => StorageClass::HitAttributeKHR,
        Payload::Task => StorageClass::TaskPayloadWorkgroupEXT,
    }
}
