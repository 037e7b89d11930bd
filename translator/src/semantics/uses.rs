//! `use` statements, and what a module lets others see.

use super::Checker;
use super::scope::{Key, Pending, ScopeId, ScopeKind, State, SymbolId, Visible};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::ModuleKind;
use crate::syntax::ast::{self, BinaryOp, GenericSpec};

/// All the `use` statements of one scope that name one module.
pub struct UseEdge {
    module: ScopeId,
    /// One of them has no `only`.
    everything: bool,
    /// Pairs of the local name and the module's.
    listed: Vec<(Key, Key)>,
}

pub const ASSIGNMENT: &str = "assignment(=)";
pub const NOT: &str = "operator(.not.)";

pub fn operator_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Power => "**",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Concat => "//",
        BinaryOp::Eq => "==",
        BinaryOp::Ne => "/=",
        BinaryOp::Lt => "<",
        BinaryOp::Le => "<=",
        BinaryOp::Gt => ">",
        BinaryOp::Ge => ">=",
        BinaryOp::And => ".and.",
        BinaryOp::Or => ".or.",
        BinaryOp::Eqv => ".eqv.",
        BinaryOp::Neqv => ".neqv.",
    }
}

/// The name under which a scope files a generic.
pub fn generic_name(spec: &GenericSpec) -> ast::Name {
    match spec {
        GenericSpec::Name(name) => name.clone(),
        GenericSpec::Operator(op, span) => {
            ast::Name::new(&format!("operator({})", operator_symbol(*op)), *span)
        }
        GenericSpec::Not(span) => ast::Name::new(NOT, *span),
        GenericSpec::DefinedOperator(name) => {
            ast::Name::new(&format!("operator(.{name}.)"), name.span)
        }
        GenericSpec::Assignment(span) => ast::Name::new(ASSIGNMENT, *span),
        GenericSpec::Io {
            write,
            formatted,
            span,
        } => ast::Name::new(defined_io_key(*write, *formatted), *span),
    }
}

/// What a `structure` is filed under.
pub fn structure_name(name: &ast::Name) -> ast::Name {
    ast::Name::new(&format!("/{name}/"), name.span)
}

pub fn defined_io_key(write: bool, formatted: bool) -> &'static str {
    match (write, formatted) {
        (true, true) => "write(formatted)",
        (true, false) => "write(unformatted)",
        (false, true) => "read(formatted)",
        (false, false) => "read(unformatted)",
    }
}

impl<'a> Checker<'a> {
    pub fn use_module(&mut self, statement: &'a ast::Use) {
        let module = self.load_module(&statement.module, statement.intrinsic);
        let incomplete = module.map_or(true, |module| self.scopes[module].incomplete);
        self.here_mut().incomplete |= incomplete && !statement.only;
        let mut listed = Vec::new();
        for item in &statement.items {
            let remote = generic_name(&item.remote);
            let local = generic_name(item.local.as_ref().unwrap_or(&item.remote));
            let state = match module {
                // An operator may be bound to a type, where no look-up by name finds it.
                Ok(module)
                    if !self.exported(module, &remote.key).is_empty()
                        || !matches!(item.remote, GenericSpec::Name(_)) =>
                {
                    let [alias, structure] = [&local, &remote].map(|it| structure_name(it).key);
                    if !self.exported(module, &structure).is_empty() {
                        self.provide(&alias);
                        listed.push((alias, structure));
                    }
                    self.provide(&local.key);
                    listed.push((local.key, remote.key));
                    continue;
                }
                Ok(module) if self.is_builtin(module) => {
                    State::Pending(Pending::Unprovided(&statement.module))
                }
                // nvfortran does not look at these.
                Ok(_) if !incomplete && self.here().kind == ScopeKind::InterfaceBody => {
                    let message =
                        format!("the module `{}` exports no `{remote}`", statement.module);
                    let warning = Diagnostic::new(Code::UnusedMissingName, remote.span, message);
                    self.report(warning.help("remove it from this interface body"));
                    continue;
                }
                Ok(module) if !incomplete => {
                    self.not_exported(module, &statement.module, &remote);
                    State::Broken
                }
                _ => State::Broken,
            };
            self.define(&local, state);
        }
        let Ok(module) = module else { return };
        self.here_mut().lacks_module |= self.scopes[module].lacks_module && !statement.only;
        self.here_mut().depth = self.here().depth.max(self.scopes[module].depth + 1);
        let uses = &mut self.here_mut().uses;
        match uses.iter_mut().find(|edge| edge.module == module) {
            Some(edge) => {
                edge.everything |= !statement.only;
                edge.listed.append(&mut listed);
            }
            None => uses.push(UseEdge {
                module,
                everything: !statement.only,
                listed,
            }),
        }
    }

    fn not_exported(&mut self, module: ScopeId, module_name: &ast::Name, name: &ast::Name) {
        let (problem, help) = match self.visible_in(module, &name.key).is_empty() {
            true => ("has no", "check the spelling, and any macro that guards it"),
            false => ("does not export", "make it `public` there"),
        };
        let message = format!("the module `{module_name}` {problem} `{name}`");
        self.report(Diagnostic::new(Code::UnknownName, name.span, message).help(help));
    }

    pub fn is_builtin(&self, scope: ScopeId) -> bool {
        self.program[self.scopes[scope].module].kind == ModuleKind::Builtin
    }

    /// What a scope declares or uses under this name, leaving its host aside.
    pub fn visible_in(&mut self, scope: ScopeId, key: &Key) -> Visible {
        let mut sources = Vec::new();
        for edge in &self.scopes[scope].uses {
            let listed = edge.listed.iter().filter(|(local, _)| local == key);
            let is_listed = listed.clone().next().is_some();
            sources.extend(listed.map(|(_, remote)| (edge.module, remote.clone(), false)));
            if edge.everything && edge.listed.iter().all(|(_, remote)| remote != key) {
                sources.push((edge.module, key.clone(), is_listed));
            }
        }
        let mut visible = Visible::default();
        if self.scopes[scope].generics.contains_key(key) {
            visible.generics.push((scope, key.clone()));
        }
        for (module, remote, is_hidden) in sources {
            let mut exported = self.exported(module, &remote);
            // In nvfortran `use m, x => x_d` hides the `x` of `m`.
            if is_hidden {
                exported.symbols.clear();
            }
            visible.merge(exported);
        }
        // The builtin modules may offer more than nvfortran's, so the user's names come first.
        let is_users = |symbol: &SymbolId| !self.is_builtin(self.symbols[*symbol].scope);
        if let Some(&own) = self.scopes[scope].names.get(key) {
            visible.symbols = vec![own];
        } else if visible.symbols.iter().any(is_users) {
            visible.symbols.retain(is_users);
        }
        if visible.symbols.iter().any(is_users) {
            (visible.generics).retain(|(scope, _)| !self.is_builtin(*scope));
        }
        visible
    }

    /// Notes that the current scope has a name of its own, which others may come to use.
    pub fn provide(&mut self, key: &Key) {
        if self.here().kind == ScopeKind::Global {
            (self.providers.entry(key.clone()).or_default()).push(self.scope);
        }
    }

    pub fn exported(&mut self, module: ScopeId, key: &Key) -> Visible {
        // Most names are in no module this deep, and searching a long chain for each is quadratic.
        let is_within_reach = |&it: &ScopeId| self.scopes[it].depth <= self.scopes[module].depth;
        if !(self.providers.get(key)).is_some_and(|it| it.iter().any(is_within_reach)) {
            return Visible::default();
        }
        if let Some(known) = self.scopes[module].exports.get(key) {
            return known.clone();
        }
        let visible = match self.scopes[module].is_private(key) {
            true => Visible::default(),
            false => self.visible_in(module, key),
        };
        (self.scopes[module].exports).insert(key.clone(), visible.clone());
        visible
    }
}
