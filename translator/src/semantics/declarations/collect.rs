//! Gathers what the statements of a scope say about each name, without evaluating anything.

use super::declarations;
use crate::ir::Role;
use crate::semantics::Checker;
use crate::semantics::scope::{Pending, State, SymbolId};
use crate::semantics::uses::{generic_name, structure_name};
use crate::syntax::ast::{self, AttributeKind, Declaration, Name};

/// The parts of a declaration, which may be spread over many statements.
#[derive(Default)]
pub struct Declared<'a> {
    /// For a dummy, a result or a component.
    pub role: Option<Role>,
    pub type_spec: Option<&'a ast::TypeSpec>,
    pub length: Option<&'a ast::Length>,
    pub shape: Option<&'a ast::ArraySpec>,
    pub initializer: Option<&'a ast::Initializer>,
    pub attributes: Vec<&'a AttributeKind>,
    pub interface: Option<&'a ast::ProcedureInterface>,
    pub interface_body: Option<&'a ast::Procedure>,
    /// Its common block, and the member before it.
    pub common: Option<(Name, Option<SymbolId>)>,
    /// The Cray pointer that it lies behind.
    pub pointee_of: Option<&'a Name>,
    pub is_cray_pointer: bool,
    /// Named in a `data` statement.
    pub has_data: bool,
    /// The letters of `ignore_tkr`.
    pub ignored: String,
}

impl<'a> Declared<'a> {
    pub fn has(&self, attribute: &AttributeKind) -> bool {
        self.attributes.contains(&attribute)
    }

    pub fn add(&mut self, attributes: &'a [ast::Attribute], entity: &'a ast::Entity) {
        for attribute in attributes {
            match &attribute.kind {
                AttributeKind::Dimension(shape) => self.shape = Some(shape),
                kind => self.attributes.push(kind),
            }
        }
        self.shape = entity.shape.as_ref().or(self.shape);
        self.length = entity.length.as_ref().or(self.length);
        self.initializer = entity.initializer.as_ref().or(self.initializer);
    }

    pub fn is_procedure(&self) -> bool {
        self.interface.is_some()
            || self.interface_body.is_some()
            || self.has(&AttributeKind::External)
    }
}

impl<'a> Checker<'a> {
    pub fn collect_body(&mut self, body: &'a ast::Body) {
        self.here_mut().incomplete |= body.incomplete;
        self.here_mut().lacks_module |= body.lacks_module;
        self.collect(&body.statements);
        for source in &body.procedures {
            self.collect_definition(source);
        }
    }

    fn collect_definition(&mut self, source: &'a ast::Procedure) {
        let name = &source.name;
        let is_separate = source.prefix.module || source.kind == ast::ProcedureKind::Separate;
        let separate_key = (self.here().module, name.key.clone());
        let earlier = match is_separate {
            true => self.units.separate_bodies.get(&separate_key),
            false => self.here().names.get(&name.key),
        };
        // A host may repeat the type of its own function, or call it external.
        if let Some(earlier) = earlier.map(|&earlier| &self.symbols[earlier])
            && !matches!(&earlier.state, State::Pending(Pending::Declared(declared))
                if declared.role.is_none() && declared.shape.is_none())
        {
            self.duplicate(&format!("`{name}`"), name.span, earlier.name.span);
            return;
        }
        let symbol = self.define(name, State::Pending(Pending::Procedure(source)));
        self.note_c_symbol(source, symbol);
        if is_separate {
            self.units.separate_bodies.insert(separate_key, symbol);
        }
        for entry in super::entries(source) {
            self.define_once(&entry.name, Pending::Procedure(source));
        }
    }

    pub fn collect(&mut self, statements: &'a [ast::Stmt]) {
        for declaration in declarations(statements) {
            self.collect_declaration(declaration);
        }
        for declaration in declarations(statements) {
            match declaration {
                Declaration::Data(sets) => (sets.iter().flat_map(|set| &set.objects))
                    .for_each(|object| self.note_data_object(object)),
                Declaration::IgnoreTkr(items) if items.is_empty() => {
                    for symbol in self.here().names.values().copied().collect::<Vec<_>>() {
                        self.ignore_tkr(symbol, None);
                    }
                }
                Declaration::IgnoreTkr(items) => {
                    for item in items {
                        if let Some(&symbol) = self.here().names.get(&item.name.key) {
                            self.ignore_tkr(symbol, item.letters.as_deref());
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn ignore_tkr(&mut self, symbol: SymbolId, letters: Option<&str>) {
        if let State::Pending(Pending::Declared(declared)) = &mut self.symbols[symbol].state
            && declared.role == Some(Role::Dummy)
        {
            declared.ignored += letters.filter(|l| !l.contains('a')).unwrap_or("tkrdm");
        }
    }

    fn note_data_object(&mut self, object: &'a ast::Expr) {
        match &object.kind {
            ast::ExprKind::Name(name) => self.amend(name, |declared| declared.has_data = true),
            ast::ExprKind::Apply { base, .. } | ast::ExprKind::Component { base, .. } => {
                self.note_data_object(base)
            }
            ast::ExprKind::ImpliedDo(implied) => {
                (implied.items.iter()).for_each(|item| self.note_data_object(item))
            }
            _ => {}
        }
    }

    fn collect_declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Use(statement) => self.use_module(statement),
            Declaration::ImplicitNone => self.here_mut().implicit_none = true,
            Declaration::Implicit(rules) => self.here_mut().implicit_rules.extend(rules),
            Declaration::Variables {
                type_spec,
                attributes,
                entities,
            } => (entities.iter())
                .for_each(|entity| self.collect_typed(type_spec, attributes, entity)),
            Declaration::Attributes {
                attributes,
                entities,
                common_blocks,
            } => self.collect_attributes(attributes, entities, common_blocks),
            Declaration::Access { access, items } => {
                let scope = self.here_mut();
                if items.is_empty() {
                    scope.private_by_default = *access == ast::Access::Private;
                }
                (scope.access).extend(items.iter().map(|item| (generic_name(item).key, *access)));
            }
            Declaration::Procedures {
                interface,
                attributes,
                entities,
            } => {
                for entity in entities {
                    self.collect_entity(attributes, entity);
                    self.amend(&entity.name, |declared| {
                        declared.interface = Some(interface)
                    });
                }
            }
            Declaration::CrayPointers(pairs) => {
                for (pointer, pointee) in pairs {
                    self.amend(pointer, |declared| declared.is_cray_pointer = true);
                    self.collect_entity(&[], pointee);
                    self.amend(&pointee.name, |declared| {
                        declared.pointee_of = Some(pointer)
                    });
                }
            }
            Declaration::Common(blocks) => {
                blocks.iter().for_each(|block| self.collect_common(block))
            }
            Declaration::Namelist(groups) => {
                groups.iter().for_each(|group| self.collect_namelist(group))
            }
            Declaration::Type(definition) if definition.is_structure => {
                self.collect_structure(definition)
            }
            Declaration::Type(definition) => {
                self.note_access(&definition.name, &definition.attributes);
                self.define_once(&definition.name, Pending::Type(definition));
            }
            Declaration::Interface(interface) => self.collect_interface(interface),
            Declaration::Enum(definition) => {
                let mut previous = None;
                for entity in definition.enumerators.iter().flat_map(|(_, list)| list) {
                    let pending = Pending::Enumerator { entity, previous };
                    previous = self.define_once(&entity.name, pending);
                }
            }
            // Interface bodies see their host whether they import from it or not.
            Declaration::Import(_)
            | Declaration::Equivalence(_)
            | Declaration::Data(_)
            | Declaration::IgnoreTkr(_) => {}
        }
    }

    fn define_once(&mut self, name: &Name, pending: Pending<'a>) -> Option<SymbolId> {
        if let Some(&first) = self.here().names.get(&name.key) {
            self.duplicate(
                &format!("`{name}`"),
                name.span,
                self.symbols[first].name.span,
            );
            return None;
        }
        Some(self.define(name, State::Pending(pending)))
    }

    /// A structure keeps its plain name, as for `use, only`, unless a variable takes that.
    fn collect_structure(&mut self, definition: &'a ast::TypeDefinition) {
        let name = &definition.name;
        if let Some(symbol) = self.define_once(&structure_name(name), Pending::Type(definition)) {
            self.provide(&name.key);
            self.here_mut()
                .names
                .entry(name.key.clone())
                .or_insert(symbol);
        }
    }

    /// Adds to what is known of a name in this scope.
    pub fn amend(&mut self, name: &Name, change: impl FnOnce(&mut Declared<'a>)) {
        let is_structure = |&it: &SymbolId| self.symbols[it].name.key.starts_with('/');
        let symbol = match self
            .here()
            .names
            .get(&name.key)
            .filter(|it| !is_structure(it))
        {
            Some(&symbol) => symbol,
            None => self.define(name, State::Pending(Pending::Declared(Box::default()))),
        };
        let symbol = &mut self.symbols[symbol];
        match &mut symbol.state {
            State::Pending(Pending::Declared(declared)) => change(declared),
            State::Broken => {}
            _ => {
                let first = symbol.name.span;
                self.duplicate(&format!("`{name}`"), name.span, first);
            }
        }
    }

    fn note_access(&mut self, name: &Name, attributes: &[ast::Attribute]) {
        for attribute in attributes {
            if let AttributeKind::Access(access) = attribute.kind {
                self.here_mut().access.insert(name.key.clone(), access);
            }
        }
    }

    fn check_binding(&mut self, name: &Name, attributes: &[ast::Attribute]) {
        for attribute in attributes {
            if let AttributeKind::Bind(bind) = &attribute.kind {
                match bind.name.as_ref().map(|it| &it.kind) {
                    Some(ast::ExprKind::String { value, .. }) => {
                        self.keep_from_c(name, value.trim())
                    }
                    _ => self.keep_from_c(name, &name.key),
                }
            }
        }
    }

    /// Module variables and common blocks are fields of structs, which have no symbol.
    pub(super) fn keep_from_c(&mut self, name: &Name, symbol: &str) {
        if !name.key.is_empty() && self.c_sources.mentions(symbol) {
            let what = format!("sharing `{name}` with C as the global `{symbol}`");
            self.unsupported(
                name.span,
                &what,
                "pass it to the C functions as an argument",
            );
        }
    }

    fn collect_entity(&mut self, attributes: &'a [ast::Attribute], entity: &'a ast::Entity) {
        self.note_access(&entity.name, attributes);
        self.amend(&entity.name, |declared| declared.add(attributes, entity));
    }

    fn collect_typed(
        &mut self,
        type_spec: &'a ast::TypeSpec,
        attributes: &'a [ast::Attribute],
        entity: &'a ast::Entity,
    ) {
        let name = &entity.name;
        self.check_binding(name, attributes);
        self.collect_entity(attributes, entity);
        let mut earlier = None;
        self.amend(name, |declared| {
            earlier = declared.type_spec.replace(type_spec)
        });
        let symbol = self.here().names[&name.key];
        // nvfortran lets a name be declared twice with one type, so only unlike ones are refused.
        let category = |spec: &ast::TypeSpec| std::mem::discriminant(&spec.kind);
        if earlier.is_some_and(|earlier| category(earlier) != category(type_spec)) {
            self.duplicate(
                &format!("`{name}`"),
                name.span,
                self.symbols[symbol].name.span,
            );
        }
        self.symbols[symbol].name = name.clone();
    }

    fn collect_attributes(
        &mut self,
        attributes: &'a [ast::Attribute],
        entities: &'a [ast::Entity],
        common_blocks: &[Name],
    ) {
        let is_hint = |attribute: &ast::Attribute| {
            matches!(
                attribute.kind,
                AttributeKind::Volatile | AttributeKind::Asynchronous
            )
        };
        if entities.is_empty() && common_blocks.is_empty() {
            self.here_mut().save_all |= attributes.iter().any(|a| a.kind == AttributeKind::Save);
        }
        for entity in entities {
            let key = &entity.name.key;
            // These two may be said of a host's or a module's variable without hiding it.
            if attributes.iter().all(is_hint)
                && !self.here().names.contains_key(key)
                && !self.lookup(key).is_empty()
            {
                continue;
            }
            self.check_binding(&entity.name, attributes);
            self.collect_entity(attributes, entity);
        }
    }

    fn collect_common(&mut self, block: &'a ast::CommonBlock) {
        for entity in &block.entities {
            let name = (block.name.clone()).unwrap_or(Name::new("", entity.span));
            self.collect_entity(&[], entity);
            let symbol = self.here().names[&entity.name.key];
            let previous = (self.here_mut().common_tails).insert(name.key.clone(), symbol);
            self.amend(&entity.name, |d| d.common = Some((name, previous)));
        }
    }

    fn collect_namelist(&mut self, group: &'a ast::NamelistGroup) {
        let earlier = self.here().names.get(&group.name.key).copied();
        match earlier.map(|symbol| &mut self.symbols[symbol].state) {
            Some(State::Pending(Pending::Namelist(members))) => members.extend(&group.members),
            _ => {
                let members = group.members.iter().collect();
                self.define_once(&group.name, Pending::Namelist(members));
            }
        }
    }

    fn collect_interface(&mut self, interface: &'a ast::Interface) {
        let mut specifics = Vec::new();
        for item in &interface.items {
            match item {
                ast::InterfaceItem::Procedures { names, .. } => specifics.extend(names),
                ast::InterfaceItem::Body(source) => {
                    specifics.push(&source.name);
                    self.amend(&source.name, |d| d.interface_body = Some(source));
                    if source.prefix.module {
                        let key = (self.here().module, source.name.key.clone());
                        self.units.separate_interfaces.insert(key, source);
                    }
                }
            }
        }
        if let Some(spec) = &interface.generic {
            let key = generic_name(spec).key;
            self.provide(&key);
            let generics = &mut self.here_mut().generics;
            generics.entry(key).or_default().extend(specifics);
        }
    }
}
