//! Scopes, the names in them, and what those names mean.

use std::collections::HashMap;
use std::sync::Arc;

use super::declarations::Declared;
use super::uses::UseEdge;
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::*;
use crate::libraries::Library;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

pub type ScopeId = usize;
pub type SymbolId = usize;
/// A name in lower case, or the spelling of an operator such as `operator(+)`.
pub type Key = Arc<str>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// A module, a submodule, a block data unit, or a file's external procedures.
    Global,
    Procedure,
    InterfaceBody,
    /// A `block`, an `associate`, a kernel loop or the range of an index.
    Construct,
}

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub module: ModuleId,
    pub procedure: Option<ProcId>,
    /// In a device procedure or a kernel loop.
    pub on_device: bool,
    /// A module or an include file is missing, so an unknown name is not news.
    pub incomplete: bool,
    /// See [`ast::Body::lacks_module`].
    pub lacks_module: bool,
    pub names: HashMap<Key, SymbolId>,
    /// The specific procedures that this scope adds to each generic.
    pub generics: HashMap<Key, Vec<&'a Name>>,
    pub uses: Vec<UseEdge>,
    /// The length of the longest chain of modules that it uses.
    pub depth: usize,
    pub exports: HashMap<Key, Visible>,
    pub access: HashMap<Key, ast::Access>,
    pub private_by_default: bool,
    pub implicit_none: bool,
    pub implicit_rules: Vec<&'a ast::ImplicitRule>,
    pub save_all: bool,
    /// The last member so far of each common block.
    pub common_tails: HashMap<Key, SymbolId>,
}

pub struct Symbol<'a> {
    pub name: Name,
    pub scope: ScopeId,
    pub state: State<'a>,
}

pub enum State<'a> {
    Pending(Pending<'a>),
    Resolving,
    Resolved(Meaning),
    Broken,
}

/// What the source says about a name that nothing has needed yet.
pub enum Pending<'a> {
    Declared(Box<Declared<'a>>),
    Procedure(&'a ast::Procedure),
    Type(&'a ast::TypeDefinition),
    Enumerator {
        entity: &'a ast::Entity,
        previous: Option<SymbolId>,
    },
    Namelist(Vec<&'a Name>),
    /// Asked of this builtin module, which lacks it.
    Unprovided(&'a Name),
}

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Variable(VarId),
    Procedure(ProcId),
    /// A procedure with an implicit interface, and the type declared for its result.
    External(Option<Type>),
    Intrinsic(Key),
    /// With the place of the definition that was named.
    Record(RecordId, Span),
    Namelist(Vec<VarId>),
    /// The index of an implied loop in a `data` statement.
    Index(i64),
}

/// All that one name stands for in one scope.
#[derive(Clone, Default)]
pub struct Visible {
    pub symbols: Vec<SymbolId>,
    pub generics: Vec<(ScopeId, Key)>,
}

/// A generic may share its name with a type or with one of its specifics.
pub struct Found {
    pub meaning: Option<Meaning>,
    /// Innermost first.
    pub generics: Vec<(ScopeId, Key)>,
}

impl Visible {
    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.generics.is_empty()
    }

    pub fn merge(&mut self, other: Visible) {
        for symbol in other.symbols {
            if !self.symbols.contains(&symbol) {
                self.symbols.push(symbol);
            }
        }
        for generic in other.generics {
            if !self.generics.contains(&generic) {
                self.generics.push(generic);
            }
        }
    }
}

impl Scope<'_> {
    pub fn is_private(&self, key: &str) -> bool {
        (self.access.get(key)).map_or(self.private_by_default, |a| *a == ast::Access::Private)
    }
}

impl<'a> Checker<'a> {
    pub fn here(&self) -> &Scope<'a> {
        &self.scopes[self.scope]
    }

    pub fn here_mut(&mut self) -> &mut Scope<'a> {
        &mut self.scopes[self.scope]
    }

    pub fn new_scope(
        &mut self,
        kind: ScopeKind,
        parent: Option<ScopeId>,
        module: ModuleId,
    ) -> ScopeId {
        let outer = parent.map(|parent| &self.scopes[parent]);
        self.scopes.push(Scope {
            kind,
            parent,
            module,
            procedure: outer.and_then(|outer| outer.procedure),
            on_device: outer.is_some_and(|outer| outer.on_device),
            incomplete: outer.is_some_and(|outer| outer.incomplete),
            lacks_module: outer.is_some_and(|outer| outer.lacks_module),
            names: HashMap::new(),
            generics: HashMap::new(),
            uses: Vec::new(),
            depth: 0,
            exports: HashMap::new(),
            access: HashMap::new(),
            private_by_default: false,
            implicit_none: false,
            implicit_rules: Vec::new(),
            save_all: false,
            common_tails: HashMap::new(),
        });
        self.scopes.len() - 1
    }

    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    pub fn within_construct<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(ScopeKind::Construct, Some(self.scope), self.here().module);
        self.within(scope, work)
    }

    /// The current scope and its hosts, innermost first.
    pub fn enclosing(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].parent)
    }

    /// The innermost scope that is no construct; implicit variables belong to it.
    pub fn unit_scope(&self) -> ScopeId {
        (self.enclosing())
            .find(|&scope| self.scopes[scope].kind != ScopeKind::Construct)
            .unwrap_or(self.scope)
    }

    pub fn owner(&self) -> Owner {
        (self.here().procedure).map_or(Owner::Module(self.here().module), Owner::Procedure)
    }

    pub fn in_device_procedure(&self) -> bool {
        (self.here().procedure).is_some_and(|id| self.program[id].runs_on_device())
    }

    pub fn define(&mut self, name: &Name, state: State<'a>) -> SymbolId {
        let symbol = self.symbols.len();
        self.symbols.push(Symbol {
            name: name.clone(),
            scope: self.scope,
            state,
        });
        self.provide(&name.key);
        self.here_mut().names.insert(name.key.clone(), symbol);
        symbol
    }

    pub fn bind(&mut self, name: &Name, meaning: Meaning) {
        self.define(name, State::Resolved(meaning));
    }

    /// Follows use and host association, without resolving anything.
    pub fn lookup(&mut self, key: &Key) -> Visible {
        let mut all = Visible::default();
        let mut next = Some(self.scope);
        while let Some(scope) = next
            && all.symbols.is_empty()
        {
            all.merge(self.visible_in(scope, key));
            next = self.scopes[scope].parent;
        }
        if all.symbols.is_empty()
            && self.here().on_device
            && let Some(module) = self.device_module()
        {
            all.merge(self.exported(module, key));
        }
        all
    }

    pub fn find(&mut self, name: &Name) -> Checked<Found> {
        let Visible { symbols, generics } = self.lookup(&name.key);
        let mut meaning = None;
        if let Some((&first, others)) = symbols.split_first() {
            let found = self.resolve(first)?;
            for &other in others {
                let rival = self.resolve(other)?;
                if !self.same_meaning(&found, &rival) && generics.is_empty() {
                    let message = format!("`{name}` comes from two modules, with two meanings");
                    let diagnostic = Diagnostic::new(Code::Duplicate, name.span, message)
                        .related(self.symbols[first].name.span, "one is declared here")
                        .related(self.symbols[other].name.span, "and the other here")
                        .help("hide or rename one in its `use` statement");
                    return Err(self.report(diagnostic));
                }
            }
            meaning = Some(found);
        }
        Ok(Found { meaning, generics })
    }

    fn same_meaning(&self, one: &Meaning, other: &Meaning) -> bool {
        match (one, other) {
            (Meaning::Record(a, _), Meaning::Record(b, _)) => a == b,
            (Meaning::Procedure(a), Meaning::Procedure(b)) => {
                let (a, b) = (&self.program[*a], &self.program[*b]);
                a.linkage != Linkage::Defined && a.linkage == b.linkage
            }
            (Meaning::Variable(a), Meaning::Variable(b)) if a != b => {
                let (a, b) = (&self.program[*a], &self.program[*b]);
                a.value.is_some() && a.value == b.value && a.ty == b.ty
            }
            _ => one == other,
        }
    }

    pub fn resolve(&mut self, symbol: SymbolId) -> Checked<Meaning> {
        let Symbol { name, scope, state } = &mut self.symbols[symbol];
        let pending = match state {
            State::Resolved(meaning) => return Ok(meaning.clone()),
            State::Broken => return Err(Reported),
            _ => std::mem::replace(state, State::Resolving),
        };
        let (name, scope) = (name.clone(), *scope);
        let State::Pending(pending) = pending else {
            let message = format!("the declaration of `{name}` depends on itself");
            return Err(self.error(Code::Circular, name.span, message));
        };
        let meaning = self.within(scope, |this| match pending {
            Pending::Declared(declared) => this.declared(symbol, &name, &declared),
            Pending::Procedure(source) => this.defined_procedure(symbol, source),
            Pending::Type(definition) => Ok(this.record(symbol, definition)),
            Pending::Enumerator { entity, previous } => this.enumerator(entity, previous),
            Pending::Namelist(members) => {
                let members = this.each(members, Self::variable_named)?;
                Ok(Meaning::Namelist(members))
            }
            Pending::Unprovided(module)
                if let Some(library) = Library::with_header(&module.key) =>
            {
                Err(this.report(library.refusal(&name.text, name.span)))
            }
            Pending::Unprovided(module) => {
                let what = format!("`{name}` of the module `{module}`");
                let help = "declare it yourself, with `bind(c)` if it is a library routine";
                Err(this.unsupported(name.span, &what, help))
            }
        });
        self.symbols[symbol].state = meaning.clone().map_or(State::Broken, State::Resolved);
        meaning
    }

    /// Gives a symbol its meaning before the parts of its declaration that may refer to it.
    pub fn publish(&mut self, symbol: SymbolId, meaning: Meaning) {
        self.symbols[symbol].state = State::Resolved(meaning);
    }

    /// The variable of this name, which is declared implicitly if need be.
    pub fn variable_named(&mut self, name: &Name) -> Checked<VarId> {
        let found = self.find(name)?;
        let meaning = match found.meaning {
            None if found.generics.is_empty() => Some(self.declare_implicitly(name)?),
            meaning => meaning,
        };
        match meaning {
            Some(Meaning::Variable(variable)) if self.is_broken(variable) => Err(Reported),
            Some(Meaning::Variable(variable)) => Ok(variable),
            _ => {
                let message = format!("`{name}` is not a variable");
                Err(self.error(Code::WrongKindOfName, name.span, message))
            }
        }
    }

    fn declare_implicitly(&mut self, name: &Name) -> Checked<Meaning> {
        if self.here().incomplete {
            return Err(Reported);
        }
        self.not_of_a_runtime(name)?;
        if self.here().lacks_module {
            let message = format!("`{name}` is not declared, and may be from a missing module");
            return Err(self.error(Code::UnknownName, name.span, message));
        }
        self.within(self.unit_scope(), |this| {
            let symbol = this.define(name, State::Pending(Pending::Declared(Box::default())));
            let meaning = this.resolve(symbol)?;
            if let Meaning::Variable(variable) = meaning {
                this.place(variable);
            }
            Ok(meaning)
        })
    }

    /// Dummies and components keep their place after an error, but have no type.
    pub fn is_broken(&self, variable: VarId) -> bool {
        self.program[variable].ty == Type::Nothing
    }

    /// Reports a name that is not declared, unless a missing file may explain that.
    pub fn unknown(&mut self, what: &str, name: &Name) -> Reported {
        if self.here().incomplete || self.not_of_a_runtime(name).is_err() {
            return Reported;
        }
        let message = format!("{what}`{name}` is not declared");
        let help = match (
            self.module_exporting(&name.key),
            self.similar_name(&name.key),
        ) {
            (Some(module), _) => format!("the module `{module}` has it: add `use {module}`"),
            (None, Some(similar)) => format!("did you mean `{similar}`?"),
            _ => "declare it, or `use` the module that does".into(),
        };
        self.report(Diagnostic::new(Code::UnknownName, name.span, message).help(help))
    }

    fn similar_name(&self, key: &str) -> Option<Arc<str>> {
        (self.enclosing())
            .flat_map(|scope| &self.scopes[scope].names)
            .filter(|(other, _)| key.len() > 3 && is_one_slip(key.as_bytes(), other.as_bytes()))
            .map(|(_, &symbol)| self.symbols[symbol].name.text.clone())
            .min()
    }

    /// A scalar that the translation introduces.
    pub fn temporary(&mut self, name: &str, ty: Type, span: Span) -> VarId {
        match self.owner() {
            Owner::Procedure(procedure) => self.program.temporary(procedure, name, ty, span),
            owner => {
                let variable = Variable::new(name, span, owner, Role::Temporary, ty);
                self.program.variables.push(variable)
            }
        }
    }
}

/// Whether two words differ by one letter, or by two that have changed places.
fn is_one_slip(a: &[u8], b: &[u8]) -> bool {
    let start = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[start..], &b[start..]);
    let pairs = a.iter().rev().zip(b.iter().rev());
    let end = pairs.take_while(|(x, y)| x == y).count();
    match (&a[..a.len() - end], &b[..b.len() - end]) {
        ([p, q], [r, s]) => (p, q) == (s, r),
        (a, b) => a.len().max(b.len()) == 1,
    }
}
