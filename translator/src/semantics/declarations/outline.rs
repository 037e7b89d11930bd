//! Goes through specification parts in source order, giving each declaration and comment its place.

use super::entities;
use crate::diagnostic::Code;
use crate::ir::*;
use crate::semantics::scope::{Meaning, Pending, State};
use crate::semantics::{Checker, comments};
use crate::syntax::ast::{self, Comment, Declaration, Name};

impl<'a> Checker<'a> {
    pub(super) fn push_item(&mut self, item: Item) {
        let module = self.here().module;
        self.program[module].items.push(item);
    }

    /// Keeps comments that belong to no declaration.
    fn loose(&mut self, comments: &[Comment]) {
        match self.here().procedure {
            Some(procedure) => {
                comments::push_paragraphs(&mut self.program[procedure].body, comments)
            }
            None => comments::paragraphs(comments).for_each(|p| self.push_item(Item::Comment(p))),
        }
    }

    /// Lists a variable with its owner, unless it is there already.
    pub fn place(&mut self, id: VarId) {
        match (self.program[id].owner, self.program[id].role) {
            (_, Role::Dummy | Role::Result) | (Owner::Record(_), _) => {}
            (Owner::Procedure(procedure), _) => {
                if !self.program[procedure].locals.contains(&id) {
                    self.program[procedure].locals.push(id);
                }
            }
            (Owner::Module(module), _) => {
                if !self.program[module].items.contains(&Item::Variable(id)) {
                    self.program[module].items.push(Item::Variable(id));
                }
            }
        }
    }

    pub fn outline_module(&mut self, line: &ast::Line, body: &'a ast::Body) {
        let module = self.here().module;
        if self.here().parent.is_none() && self.program[module].kind == ModuleKind::Module {
            self.program[module].comments = comments::of_heading(line);
        } else {
            self.loose(&comments::of_line(line));
        }
        self.outline(&body.statements);
        for statement in &body.statements {
            if !matches!(statement.kind, ast::StmtKind::Declaration(_)) {
                let message = "only declarations may stand here";
                self.error(Code::InvalidStatement, statement.line.span, message);
            }
        }
        if let Some(contains) = &body.contains {
            self.loose(&comments::of_line(contains));
        }
        body.procedures
            .iter()
            .for_each(|p| self.outline_procedure(p));
        self.loose(&comments::of_line(&body.end));
    }

    pub fn outline_main(&mut self, line: &ast::Line, body: &'a ast::Body) {
        let Some(procedure) = self.here().procedure else {
            return;
        };
        self.program[procedure].comments = comments::of_heading(line);
        self.outline(&body.statements);
        self.push_item(Item::Procedure(procedure));
        body.procedures
            .iter()
            .for_each(|p| self.outline_procedure(p));
        if body.contains.is_some() {
            let paragraphs: Vec<_> = comments::paragraphs(&comments::of_line(&body.end)).collect();
            paragraphs
                .into_iter()
                .for_each(|p| self.push_item(Item::Comment(p)));
        }
    }

    pub fn outline_procedure(&mut self, source: &'a ast::Procedure) {
        if let Some(procedure) = self.procedure_of(source) {
            if super::entries(source).next().is_some() {
                self.outline_entries(source);
            }
            let scope = self.procedures[&procedure].scope;
            self.within(scope, |this| this.outline_main(&source.line, &source.body));
        }
    }

    /// The comments of declarations among executable statements are left to the body.
    pub fn outline(&mut self, statements: &'a [ast::Stmt]) {
        let mut in_specification = true;
        for statement in statements {
            match &statement.kind {
                ast::StmtKind::Declaration(declaration) if in_specification => {
                    self.outline_declaration(&statement.line, declaration);
                }
                ast::StmtKind::Declaration(declaration) => {
                    self.outline_declaration(&ast::Line::default(), declaration);
                }
                _ => in_specification = false,
            }
        }
    }

    fn own_meaning(&mut self, name: &Name) -> Option<Meaning> {
        let symbol = *self.here().names.get(&name.key)?;
        // nvfortran lets an attribute statement list a name that nothing declares or uses.
        if let State::Pending(Pending::Declared(declared)) = &self.symbols[symbol].state
            && declared.type_spec.is_none()
            && !declared.attributes.is_empty()
            && declared
                .attributes
                .iter()
                .all(|it| matches!(it, ast::AttributeKind::Cuda(_)))
            && declared.shape.is_none()
            && declared.common.is_none()
            && declared.pointee_of.is_none()
            && matches!(self.implicit_type(name), Ok(None))
        {
            return None;
        }
        self.resolve(symbol).ok()
    }

    fn outline_declaration(&mut self, line: &ast::Line, declaration: &'a Declaration) {
        match declaration {
            Declaration::Type(definition) => return self.outline_type(line, definition),
            Declaration::Interface(interface) => return self.outline_interface(line, interface),
            Declaration::Enum(definition) => {
                self.loose(&comments::of_line(line));
                for (line, list) in &definition.enumerators {
                    self.outline_entities(line, list.iter().map(|e| &e.name).collect());
                }
                return self.loose(&comments::of_line(&definition.end));
            }
            // It may be said of a host's or a module's variable, which then is so everywhere.
            Declaration::Attributes {
                attributes,
                entities,
                ..
            } if attributes
                .iter()
                .any(|it| it.kind == ast::AttributeKind::Volatile) =>
            {
                for entity in entities {
                    if let Ok(variable) = self.variable_named(&entity.name) {
                        self.program[variable].volatile = true;
                    }
                }
            }
            Declaration::Data(sets) => _ = self.each(sets, Self::data_set),
            Declaration::Equivalence(sets) => _ = self.each(sets, |c, set| c.equivalence(set)),
            Declaration::Namelist(groups) => groups
                .iter()
                .for_each(|group| _ = self.own_meaning(&group.name)),
            _ => {}
        }
        self.outline_entities(line, entities(declaration));
    }

    fn outline_entities(&mut self, line: &ast::Line, names: Vec<&Name>) {
        let variables: Vec<_> = (names.into_iter())
            .filter_map(|name| match self.own_meaning(name)? {
                Meaning::Variable(variable) => Some((name, variable)),
                _ => None,
            })
            .collect();
        if variables.is_empty() {
            return self.loose(&comments::of_line(line));
        }
        let (apart, leading) = comments::split_leading(&line.comments);
        self.loose(apart);
        self.attach(&variables, leading, &line.comments.trailing);
        variables.iter().for_each(|&(_, id)| self.place(id));
    }

    /// A comment beside a continued statement goes to the first name on its line.
    fn attach(&mut self, variables: &[(&Name, VarId)], leading: &[Comment], trailing: &[Comment]) {
        let mut additions = vec![Comments::default(); variables.len()];
        additions[0].leading = comments::texts(leading);
        let mut next = 0;
        for comment in trailing {
            let line = self.map.position(comment.span).line;
            let on_line = |(name, _): &(&Name, VarId)| self.map.position(name.span).line >= line;
            next = (variables.iter().position(on_line)).unwrap_or(next);
            additions[next].trailing.push(comment.text.clone());
        }
        for (&(_, id), added) in variables.iter().zip(additions) {
            // Every procedure that includes a common block repeats its comments.
            let known = &mut self.program[id].comments;
            if !added
                .lines()
                .all(|line| known.lines().any(|old| old == line))
            {
                known.leading.extend(added.leading);
                known.trailing.extend(added.trailing);
            }
        }
    }

    fn outline_type(&mut self, line: &ast::Line, definition: &'a ast::TypeDefinition) {
        let record = match self.own_meaning(&filed_name(definition)) {
            Some(Meaning::Record(record, _))
                if std::ptr::eq(self.records[&record].definition, definition) =>
            {
                record
            }
            _ => {
                let mut all = comments::of_line(line);
                all.extend(comments::inside(&Declaration::Type(definition.clone())));
                return self.loose(&all);
            }
        };
        let (apart, leading) = comments::split_leading(&line.comments);
        self.loose(apart);
        let mut trailing = comments::texts(&line.comments.trailing);
        trailing.extend(comments::texts(&comments::after_components(definition)));
        let leading = comments::texts(leading);
        self.program[record].comments = Comments { leading, trailing };
        let inherited = usize::from(self.program[record].parent.is_some());
        let components = self.program[record].components.clone();
        let mut components = components.into_iter().skip(inherited);
        for statement in &definition.components {
            if let ast::StmtKind::Declaration(declaration) = &statement.kind {
                let own: Vec<_> = entities(declaration)
                    .into_iter()
                    .zip(&mut components)
                    .collect();
                let comments = &statement.line.comments;
                if !own.is_empty() {
                    self.attach(&own, &comments.leading, &comments.trailing);
                }
            }
        }
        self.push_item(Item::Record(record));
        self.outline_bindings(record);
    }

    fn outline_interface(&mut self, line: &ast::Line, interface: &'a ast::Interface) {
        self.loose(&comments::of_line(line));
        for item in &interface.items {
            match item {
                ast::InterfaceItem::Procedures { line, names } => {
                    _ = self.each(names, Self::specific_named);
                    self.loose(&comments::of_line(line));
                }
                ast::InterfaceItem::Body(source) => {
                    let comments = comments::of_interface_body(source);
                    match self.own_meaning(&source.name) {
                        Some(Meaning::Procedure(id))
                            if !interface.is_abstract && self.is_foreign(id) =>
                        {
                            self.program[id].comments.leading = comments::texts(&comments);
                            self.push_item(Item::Procedure(id));
                        }
                        _ => self.loose(&comments),
                    }
                    self.outline_interface_body(source);
                }
            }
        }
        self.loose(&comments::of_line(&interface.end));
    }

    pub fn is_foreign(&self, procedure: ProcId) -> bool {
        matches!(&self.program[procedure].linkage,
            Linkage::C(label) if !self.units.c_symbols.contains_key(label))
    }

    /// Lists the constants and types that an interface body declares for itself.
    fn outline_interface_body(&mut self, source: &'a ast::Procedure) {
        let own = (self.procedures.values().rev()).find(|p| std::ptr::eq(p.heading, source));
        let Some(scope) = own.map(|own| own.scope) else {
            return;
        };
        self.within(scope, |this| {
            for declaration in super::declarations(&source.body.statements) {
                let mut names = entities(declaration);
                let filed;
                if let Declaration::Type(definition) = declaration {
                    filed = filed_name(definition);
                    names.push(&filed);
                }
                for name in names {
                    match this.own_meaning(name) {
                        Some(Meaning::Variable(variable)) => this.place(variable),
                        Some(Meaning::Record(record, span))
                            if this.program[record].span == span =>
                        {
                            let items = &this.program[this.here().module].items;
                            if !items.contains(&Item::Record(record)) {
                                this.push_item(Item::Record(record));
                            }
                        }
                        _ => {}
                    }
                }
            }
        });
    }

    /// Removes a variable that turned out to be a function, and returns its comments.
    pub fn unplace(&mut self, id: VarId) -> Vec<String> {
        match self.program[id].owner {
            Owner::Procedure(procedure) => self.program[procedure].locals.retain(|&v| v != id),
            Owner::Module(module) => {
                (self.program[module].items).retain(|i| *i != Item::Variable(id))
            }
            Owner::Record(_) => {}
        }
        self.program[id].role = Role::Temporary;
        let comments = std::mem::take(&mut self.program[id].comments);
        comments.lines().cloned().collect()
    }

    /// The declarations of a `block`; returns the comments that belong to none of its variables.
    pub fn outline_block(&mut self, statements: &'a [ast::Stmt]) -> Block {
        self.collect(statements);
        self.outline(statements);
        (self.here().procedure).map_or(Vec::new(), |id| std::mem::take(&mut self.program[id].body))
    }
}

/// The name that stands for this type even if a variable shares its own.
fn filed_name(definition: &ast::TypeDefinition) -> Name {
    match definition.is_structure {
        true => crate::semantics::uses::structure_name(&definition.name),
        false => definition.name.clone(),
    }
}
