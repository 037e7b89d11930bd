//! Derived types.

use super::{Declared, declarations};
use crate::diagnostic::Code;
use crate::ir::*;
use crate::semantics::scope::{Meaning, ScopeId, ScopeKind, SymbolId};
use crate::semantics::{Checker, Facts, builtin};
use crate::syntax::ast::{self, AttributeKind, Declaration};

/// Copying, comparing and printing a value each visit every component at every depth.
const MAX_COMPONENTS: usize = 50_000;

/// The first definition of a record.
#[derive(Clone, Copy)]
pub struct RecordSource<'a> {
    pub definition: &'a ast::TypeDefinition,
    pub scope: ScopeId,
    /// A part of it has an error.
    pub incomplete: bool,
    /// How many components it has, with those of its components.
    size: usize,
}

impl RecordSource<'_> {
    /// Whether the standard lets other definitions name the same type.
    pub fn is_repeatable(&self) -> bool {
        let is_bind = |a: &ast::Attribute| matches!(a.kind, AttributeKind::Bind(_));
        self.definition.sequence || self.definition.attributes.iter().any(is_bind)
    }

    fn parent(&self) -> Option<&ast::Name> {
        (self.definition.attributes.iter()).find_map(|attribute| match &attribute.kind {
            AttributeKind::Extends(parent) => Some(parent),
            _ => None,
        })
    }

    /// Only data, so that a second definition can be compared with it.
    fn is_plain(&self) -> bool {
        let has_procedures = declarations(&self.definition.components)
            .any(|component| matches!(component, Declaration::Procedures { .. }));
        self.definition.bindings.is_empty() && self.parent().is_none() && !has_procedures
    }
}

impl<'a> Checker<'a> {
    pub fn record(&mut self, symbol: SymbolId, definition: &'a ast::TypeDefinition) -> Meaning {
        let name = &definition.name;
        let mut source = RecordSource {
            definition,
            scope: self.scope,
            incomplete: false,
            size: 0,
        };
        for twin in self.possible_twins(&source) {
            self.publish(symbol, Meaning::Record(twin, name.span));
            let components = self.components(definition, twin);
            let theirs = &self.program[twin].components;
            if theirs.len() == components.len()
                && (theirs.iter().zip(&components)).all(|(&a, (b, _))| self.same_component(a, b))
            {
                return Meaning::Record(twin, name.span);
            }
        }
        let is_builtin = self.is_builtin(self.scope);
        let record = self.program.records.push(Record {
            name: name.text.to_string(),
            span: name.span,
            module: self.here().module,
            components: Vec::new(),
            parent: None,
            runtime_path: builtin::runtime_path(&name.key).filter(|_| is_builtin),
            comments: Comments::default(),
        });
        self.publish(symbol, Meaning::Record(record, name.span));
        let mut components = Vec::new();
        match source.parent().map(|parent| self.record_named(parent)) {
            Some(Ok((parent, _))) => {
                let (owner, ty) = (Owner::Record(record), Type::Record(parent));
                let name = &self.program[parent].name;
                let part = Variable::new(name, definition.name.span, owner, Role::Component, ty);
                components.push((part, Facts::default()));
            }
            Some(Err(_)) => source.incomplete = true,
            None => {}
        }
        let is_extension = !components.is_empty();
        components.extend(self.components(definition, record));
        for (index, (mut component, facts)) in components.into_iter().enumerate() {
            let inner = component.ty.record().and_then(|it| self.records.get(&it));
            let inner = inner.filter(|_| component.allocation == Allocation::Fixed);
            let added = 1 + inner.map_or(0, |it| it.size);
            if source.size + added > MAX_COMPONENTS {
                let message = format!(
                    "the type `{name}` is past the limit of {MAX_COMPONENTS} nested components"
                );
                self.error(Code::TooDeep, component.span, message);
                component.ty = Type::Nothing;
            } else {
                source.size += added;
            }
            if component.allocation == Allocation::Fixed
                && self.contains_record(&component.ty, record)
            {
                let message = format!("the type `{name}` contains itself");
                self.error(Code::Circular, component.span, message);
                component.ty = Type::Nothing;
            }
            if index == 0 && is_extension {
                self.program[record].parent = component.ty.record();
            }
            source.incomplete |= component.ty == Type::Nothing;
            self.add_component(record, component, facts);
        }
        self.records.insert(record, source);
        Meaning::Record(record, name.span)
    }

    fn contains_record(&self, ty: &Type, record: RecordId) -> bool {
        let is_inline = |component: &Variable| {
            component.allocation == Allocation::Fixed && component.ty == Type::Record(record)
        };
        *ty == Type::Record(record) || self.program.has_component(ty, &is_inline)
    }

    fn add_component(&mut self, record: RecordId, component: Variable, facts: Facts) {
        let mut earlier = (self.program[record].components.iter()).map(|&id| &self.program[id]);
        if let Some(first) = earlier.find(|c| c.name.eq_ignore_ascii_case(&component.name)) {
            let what = format!("the component `{}`", component.name);
            self.duplicate(&what, component.span, first.span);
        }
        let id = self.program.variables.push(component);
        self.facts.insert(id, facts);
        self.program[record].components.push(id);
    }

    /// Types of the same name that this definition may be repeating. Beyond the standard's rule,
    /// PGI lets a type that is local to a procedure stand for any other of its name and structure.
    fn possible_twins(&self, source: &RecordSource) -> Vec<RecordId> {
        let is_local = |s: &RecordSource| self.scopes[s.scope].kind != ScopeKind::Global;
        let may_repeat = |other: &RecordSource| {
            other.definition.name.key == source.definition.name.key
                && other.is_plain()
                && source.is_plain()
                && (is_local(source)
                    || is_local(other)
                    || source.is_repeatable() && other.is_repeatable())
                && !self.is_builtin(other.scope)
                && !self.is_builtin(source.scope)
        };
        // Each main program is a crate of its own, which no other can take a type from.
        let is_reachable = |record: RecordId| {
            let module = self.program[record].module;
            module == self.here().module || self.program[module].kind != ModuleKind::Main
        };
        (self.records.iter())
            .filter(|(record, other)| may_repeat(other) && is_reachable(**record))
            .map(|(record, _)| *record)
            .collect()
    }

    fn same_component(&self, theirs: VarId, ours: &Variable) -> bool {
        let theirs = &self.program[theirs];
        let default = |v: &Variable| v.initial.as_ref().map(|e| self.program.evaluate(e));
        theirs.name.eq_ignore_ascii_case(&ours.name)
            && self.same_layout(theirs, ours)
            && default(theirs) == default(ours)
    }

    /// Whether two declarations give the same type and bounds in the same kind of memory.
    pub fn same_layout(&self, one: &Variable, other: &Variable) -> bool {
        let bounds = |variable: &Variable| {
            let mut values = Vec::new();
            variable.operands(&mut |bound| values.push(self.program.integer(bound)));
            values
        };
        one.ty == other.ty
            && (one.rank(), one.allocation, one.space)
                == (other.rank(), other.allocation, other.space)
            && bounds(one) == bounds(other)
    }

    fn components(
        &mut self,
        definition: &'a ast::TypeDefinition,
        record: RecordId,
    ) -> Vec<(Variable, Facts)> {
        let mut components = Vec::new();
        for declaration in declarations(&definition.components) {
            let (type_spec, interface, attributes, entities) = match declaration {
                Declaration::Variables {
                    type_spec,
                    attributes,
                    entities,
                } => (Some(type_spec), None, attributes, entities),
                Declaration::Procedures {
                    interface,
                    attributes,
                    entities,
                } => (None, Some(interface), attributes, entities),
                _ => continue,
            };
            for entity in entities {
                let mut declared = Declared {
                    role: Some(Role::Component),
                    type_spec,
                    interface,
                    ..Declared::default()
                };
                declared.add(attributes, entity);
                let (mut component, facts) =
                    self.variable(&entity.name, &declared, Owner::Record(record));
                component.private = declared.has(&AttributeKind::Access(ast::Access::Private))
                    || definition.private_components
                        && !declared.has(&AttributeKind::Access(ast::Access::Public));
                if component.ty != Type::Nothing
                    && self.initial_value(&mut component, &declared).is_err()
                {
                    component.ty = Type::Nothing;
                }
                components.push((component, facts));
            }
        }
        components
    }

    /// The type and its ancestors, nearest first.
    pub fn lineage(&self, record: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(record), |&record| self.program[record].parent)
    }

    /// The types that extend this one, at any remove.
    pub fn extensions(&self, record: RecordId) -> impl Iterator<Item = RecordId> {
        let records = self.program.records.ids();
        records.filter(move |&other| self.lineage(other).skip(1).any(|id| id == record))
    }
}
