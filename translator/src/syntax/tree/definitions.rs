//! Type definitions, interface blocks and enumerations.

use super::Builder;
use crate::syntax::ast::{
    Access, Attribute, Binding, Declaration, Enum, GenericSpec, Interface, InterfaceItem, Line,
    Name, Stmt, StmtKind, TypeDefinition,
};
use crate::syntax::grammar::{Construct, Opener, Parsed, Place};

fn declaration(parsed: &Parsed) -> Option<&Declaration> {
    match parsed {
        Parsed::Simple(StmtKind::Declaration(declaration)) => Some(declaration),
        _ => None,
    }
}

impl Builder<'_> {
    pub(super) fn type_definition(
        &mut self,
        construct: Construct,
        first: &Line,
        name: Name,
        attributes: Vec<Attribute>,
    ) -> TypeDefinition {
        self.enter(construct, first.span, None);
        let mut definition = TypeDefinition {
            name,
            attributes,
            sequence: construct == Construct::Structure,
            is_structure: construct == Construct::Structure,
            private_components: false,
            components: Vec::new(),
            private_bindings: false,
            bindings: Vec::new(),
            end: Line::default(),
        };
        let mut place = Place::Body;
        while let Some((line, parsed)) = self.next(place) {
            let in_components = place == Place::Body;
            let (is_component, is_private) = match declaration(&parsed) {
                Some(Declaration::Variables { .. } | Declaration::Procedures { .. }) => {
                    (in_components, false)
                }
                Some(Declaration::Access {
                    access: Access::Private,
                    items,
                }) => (false, items.is_empty()),
                _ => (false, false),
            };
            match parsed {
                Parsed::Simple(kind) if is_component => {
                    definition.components.push(Stmt { line, kind });
                    continue;
                }
                Parsed::Binding(kind) => {
                    definition.bindings.push(Binding { line, kind });
                    continue;
                }
                _ if is_private && in_components => definition.private_components = true,
                _ if is_private => definition.private_bindings = true,
                Parsed::Sequence => definition.sequence = true,
                Parsed::Open(_, Opener::Structure(None)) => self.skip_structure(),
                Parsed::Contains if in_components => place = Place::Bindings,
                _ => match self.reject(line, parsed) {
                    true => break,
                    false => continue,
                },
            }
            self.carry(line);
        }
        definition.end = self.close(Some(&definition.name));
        definition
    }

    pub(super) fn interface(
        &mut self,
        first: &Line,
        is_abstract: bool,
        generic: Option<GenericSpec>,
    ) -> Interface {
        self.enter(Construct::Interface, first.span, None);
        let mut items = Vec::new();
        while let Some((line, parsed)) = self.next(Place::Procedures) {
            match parsed {
                Parsed::Procedure(header) => {
                    items.push(InterfaceItem::Body(Box::new(self.procedure(line, *header))));
                }
                Parsed::ProcedureNames(names) => {
                    items.push(InterfaceItem::Procedures { line, names })
                }
                _ => {
                    if self.reject(line, parsed) {
                        break;
                    }
                }
            }
        }
        Interface {
            is_abstract,
            generic,
            items,
            end: self.close(None),
        }
    }

    pub(super) fn enumeration(&mut self, first: &Line) -> Enum {
        self.enter(Construct::Enum, first.span, None);
        let mut enumerators = Vec::new();
        while let Some((line, parsed)) = self.next(Place::Body) {
            if let Parsed::Enumerators(entities) = parsed {
                enumerators.push((line, entities));
            } else if self.reject(line, parsed) {
                break;
            }
        }
        Enum {
            enumerators,
            end: self.close(None),
        }
    }
}
