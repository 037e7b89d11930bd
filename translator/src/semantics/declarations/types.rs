//! Type specifications, kinds and implicit typing.

use crate::diagnostic::Code;
use crate::ir::*;
use crate::semantics::scope::{Meaning, Pending, ScopeId, ScopeKind, State};
use crate::semantics::{Checked, Checker};
use crate::source::Span;
use crate::syntax::ast::{self, KindSelector, TypeKind};

/// Where a name with no declared type gets one from.
enum ImplicitRule<'a> {
    Forbidden,
    ByFirstLetter,
    Stated(ScopeId, &'a ast::TypeSpec),
}

impl<'a> Checker<'a> {
    /// Of integers and logicals.
    pub fn default_integer_kind(&self) -> Kind {
        let doubled = self.options.i8 && !self.is_builtin(self.scope);
        Kind::of(if doubled { 8 } else { 4 })
    }

    pub fn default_real_kind(&self) -> Kind {
        let doubled = self.options.r8 && !self.is_builtin(self.scope);
        Kind::of(if doubled { 8 } else { 4 })
    }

    pub fn type_of(&mut self, spec: &ast::TypeSpec) -> Checked<Type> {
        self.entity_type(spec, None)
    }

    /// `length` is the `*n` after a name, which overrides the specification's.
    pub fn entity_type(
        &mut self,
        spec: &ast::TypeSpec,
        length: Option<&ast::Length>,
    ) -> Checked<Type> {
        let (integer, real) = (self.default_integer_kind(), self.default_real_kind());
        let (make, selector, default): (fn(Kind) -> Type, _, _) = match &spec.kind {
            TypeKind::Integer(selector) => (Type::Integer, selector, integer),
            TypeKind::Logical(selector) => (Type::Logical, selector, integer),
            TypeKind::Real(selector) => (Type::Real, selector, real),
            TypeKind::Complex(selector) => (Type::Complex, selector, real),
            TypeKind::DoublePrecision => (Type::Real, &None, Kind::of(8)),
            TypeKind::DoubleComplex => (Type::Complex, &None, Kind::of(8)),
            TypeKind::Character { length: own, kind } => {
                self.character_kind(kind.as_ref())?;
                return Ok(Type::Character(self.length(length.or(own.as_ref()))?));
            }
            TypeKind::Type(name) if self.is_builtin_enumeration(name) => return Ok(Type::INTEGER),
            TypeKind::Type(name) | TypeKind::Class(name) => {
                return Ok(Type::Record(self.record_named(name)?.0));
            }
            // In an interface to C it is only an address.
            TypeKind::AnyClass
                if !(self.here().procedure)
                    .is_some_and(|id| matches!(self.program[id].linkage, Linkage::C(_))) =>
            {
                return Ok(self.unlimited_type(spec.span));
            }
            TypeKind::AnyType | TypeKind::AnyClass => return Ok(Type::Integer(Kind::of(1))),
        };
        let parts = if matches!(spec.kind, TypeKind::Complex(_)) {
            2
        } else {
            1
        };
        let (bytes, named) = match (length, selector) {
            (Some(ast::Length::Expr(size)), _) => (self.constant_integer(size)? / parts, None),
            (_, Some(KindSelector::Bytes(size))) => (i64::from(*size) / parts, None),
            (_, Some(KindSelector::Kind(kind))) => return self.type_of_kind(make, kind),
            _ => return Ok(make(default)),
        };
        self.valid_type(make, bytes, named, spec.span)
    }

    pub fn type_of_kind(&mut self, make: fn(Kind) -> Type, kind: &ast::Expr) -> Checked<Type> {
        let expr = self.integer(kind)?;
        let bytes = self.value_of_integer(&expr)?;
        // The runtime's constants have no aliases in the output.
        let named = expr.as_variable().filter(|&named| {
            !matches!(self.program[named].owner,
                Owner::Module(module) if self.program[module].kind == ModuleKind::Builtin)
        });
        self.valid_type(make, bytes, named, kind.span)
    }

    fn valid_type(
        &mut self,
        make: fn(Kind) -> Type,
        bytes: i64,
        named: Option<VarId>,
        span: Span,
    ) -> Checked<Type> {
        let ty = make(Kind {
            bytes: bytes as u8,
            named,
        });
        let is_real = matches!(ty, Type::Real(_) | Type::Complex(_));
        match (is_real, bytes) {
            (_, 4 | 8) | (false, 1 | 2) => Ok(ty),
            (_, 2) if ty.is_half() => Ok(ty),
            (true, 2 | 3 | 10 | 16) | (false, 16) => {
                let what = format!("the type {}", self.type_name(&ty));
                Err(self.unsupported(span, &what, "use kind 4 or 8"))
            }
            (true, -3..0) => {
                let what = "a real with more precision or range than `real(8)`, such as real(16)";
                Err(self.unsupported(span, what, "use kind 4 or 8"))
            }
            _ => {
                let message = format!("{bytes} is not a kind of this type");
                Err(self.error(Code::InvalidDeclaration, span, message))
            }
        }
    }

    pub fn character_kind(&mut self, kind: Option<&ast::Expr>) -> Checked<()> {
        match kind {
            Some(kind) if self.constant_integer(kind)? != 1 => {
                Err(self.unsupported(kind.span, "wide characters", "use the default kind"))
            }
            _ => Ok(()),
        }
    }

    fn length(&mut self, length: Option<&ast::Length>) -> Checked<Length> {
        Ok(match length {
            None => Length::Fixed(1),
            Some(ast::Length::Assumed) => Length::Assumed,
            Some(ast::Length::Deferred) => Length::Deferred,
            Some(ast::Length::Expr(length)) => {
                let length = self.integer(length)?;
                match self.program.integer(&length) {
                    Some(value) => Length::Fixed(value.clamp(0, i32::MAX.into()) as u32),
                    None => Length::Computed(Box::new(length)),
                }
            }
        })
    }

    /// The record, and the place of the definition that the name refers to.
    pub fn record_named(&mut self, name: &ast::Name) -> Checked<(RecordId, Span)> {
        // A variable may hide the plain name of a structure.
        let is_type = |it: &State| {
            matches!(
                it,
                State::Pending(Pending::Type(_)) | State::Resolved(Meaning::Record(..))
            )
        };
        let symbols = self.lookup(&name.key).symbols;
        let structure = (!symbols.iter().any(|&it| is_type(&self.symbols[it].state)))
            .then(|| crate::semantics::uses::structure_name(name));
        let structure = structure.filter(|it| !self.lookup(&it.key).is_empty());
        match self.find(structure.as_ref().unwrap_or(name))?.meaning {
            Some(Meaning::Record(record, definition)) => Ok((record, definition)),
            None => Err(self.unknown("the type ", name)),
            Some(_) => {
                let message = format!("`{name}` is not a type");
                Err(self.error(Code::WrongKindOfName, name.span, message))
            }
        }
    }

    /// Whether this is one of the IEEE types, whose values are plain integers here.
    fn is_builtin_enumeration(&mut self, name: &ast::Name) -> bool {
        let symbols = self.lookup(&name.key).symbols;
        symbols
            .iter()
            .map(|&id| &self.symbols[id])
            .any(|symbol| self.is_builtin(symbol.scope) && symbol.name.key.starts_with("ieee_"))
    }

    fn implicit_rule(&self, name: &ast::Name) -> ImplicitRule<'a> {
        let letter = name.key.chars().next().unwrap_or_default();
        let covers = |rule: &&&ast::ImplicitRule| {
            (rule.letters.iter()).any(|(first, last)| (*first..=*last).contains(&letter))
        };
        for id in self.enclosing() {
            let scope = &self.scopes[id];
            if let Some(rule) = scope.implicit_rules.iter().find(covers) {
                return ImplicitRule::Stated(id, &rule.type_spec);
            } else if scope.implicit_none {
                return ImplicitRule::Forbidden;
            } else if matches!(scope.kind, ScopeKind::InterfaceBody | ScopeKind::Global) {
                break;
            }
        }
        ImplicitRule::ByFirstLetter
    }

    /// `None` under `implicit none`.
    pub fn implicit_type(&mut self, name: &ast::Name) -> Checked<Option<Type>> {
        Ok(match self.implicit_rule(name) {
            ImplicitRule::Forbidden => None,
            ImplicitRule::Stated(scope, spec) => Some(self.within(scope, |c| c.type_of(spec))?),
            ImplicitRule::ByFirstLetter if name.key.starts_with(|c| ('i'..='n').contains(&c)) => {
                Some(Type::Integer(self.default_integer_kind()))
            }
            ImplicitRule::ByFirstLetter => Some(Type::Real(self.default_real_kind())),
        })
    }

    /// The type of a name that an index or the dummy of a statement function hides.
    pub fn type_of_namesake(&mut self, name: &ast::Name) -> Checked<Option<Type>> {
        match self.find(name)?.meaning {
            Some(Meaning::Variable(variable)) if !self.is_broken(variable) => {
                Ok(Some(self.program[variable].ty.clone()))
            }
            _ => self.implicit_type(name),
        }
    }
}
