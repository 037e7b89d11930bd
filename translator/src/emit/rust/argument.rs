//! One actual argument, in the form that its dummy takes.

use super::node::{self, Postfix};
use super::place::{Place, Via};
use super::writer::Writer;
use crate::ir::*;
use crate::ownership::{Borrow, Form, Passing};

impl Writer<'_> {
    /// With `detach`, a handle must not stay borrowed from its variable.
    pub fn argument(&mut self, actual: &Expr, dummy: VarId, detach: bool) -> syn::Expr {
        if let ExprKind::Procedure(kernel) = actual.kind
            && self.program[kernel].is_kernel()
        {
            return self.kernel_handle(kernel);
        }
        let passing = self.ownership.passing_of(dummy, actual);
        let declared = &self.program[dummy];
        if actual.rank > 0
            && declared.rank() == 0
            && !declared.any_type
            && actual.root().is_some()
            && passing.form != Form::Buffer
        {
            let element = first_element(self.program, actual);
            self.evaluate_subscripts(&element, |it| matches!(it.kind, ExprKind::Inquiry(..)));
            return self.argument(&element, dummy, detach);
        }
        if !declared.optional {
            let argument = self.in_form(actual, dummy, passing, detach);
            return match (&actual.ty, declared.owner) {
                (Type::Logical(kind), Owner::Procedure(callee))
                    if kind.bytes != 4 && declared.rank() > 0 && self.program[callee].is_mpi() =>
                {
                    let bytes = node::integer(kind.bytes);
                    node::apply(syn::parse_quote!(mpi::Logical::<#bytes, _>), [argument])
                }
                _ => argument,
            };
        }
        let whole = actual.whole().map(|it| &self.program[it]);
        let inquiry = match whole {
            Some(whole) if whole.optional => Inquiry::Present,
            Some(whole)
                if whole.allocation != Allocation::Fixed
                    && declared.allocation == Allocation::Fixed =>
            {
                if whole.allocation == Allocation::Pointer {
                    Inquiry::Associated(None)
                } else {
                    Inquiry::Allocated
                }
            }
            _ if actual.kind == ExprKind::Null && declared.allocation == Allocation::Fixed => {
                return node::path("None");
            }
            _ => return node::call("Some", [self.in_form(actual, dummy, passing, detach)]),
        };
        if let Some(own) = actual.as_variable().filter(|_| inquiry == Inquiry::Present) {
            let binding = self
                .frame
                .binding_of(own)
                .map(|it| &self.frame.bindings[it]);
            let held = self
                .ownership
                .passing_captured(own, self.ownership.passing(own).borrow == Borrow::Write);
            let weakened = Passing {
                borrow: Borrow::Read,
                ..held
            };
            if binding.is_some_and(|it| it.optional)
                && passing.form != Form::Handle
                && (passing == held || passing == weakened && held.borrow == Borrow::Write)
            {
                return self.optional(own, passing.borrow == Borrow::Write);
            }
        }
        let given = self.inquiry(&inquiry, actual, &Type::LOGICAL);
        match self.in_form(actual, dummy, passing, passing.form == Form::Handle) {
            // A temporary must outlive the branch that makes it.
            syn::Expr::Reference(made)
                if matches!(*made.expr, syn::Expr::MethodCall(_) | syn::Expr::Call(_)) =>
            {
                let borrow = match (
                    is_guard(&made.expr)
                        || actual.ty.is_character() && passing.form != Form::Handle,
                    made.mutability,
                ) {
                    (true, None) => "as_deref",
                    (true, Some(_)) => "as_deref_mut",
                    (false, None) => "as_ref",
                    (false, Some(_)) => "as_mut",
                };
                given
                    .method("then", [node::closure([], *made.expr)])
                    .method(borrow, [])
            }
            argument => {
                let tail = |value| vec![syn::Stmt::Expr(value, None)];
                node::branch(
                    given,
                    tail(node::call("Some", [argument])),
                    tail(node::path("None")),
                )
            }
        }
    }

    /// Lends `copy`, a local that stands in for the actual.
    pub fn copied_argument(&mut self, copy: syn::Expr, actual: &Expr, dummy: VarId) -> syn::Expr {
        let Passing { form, borrow } = self.ownership.passing_of(dummy, actual);
        let borrowed = node::reference(copy, borrow == Borrow::Write);
        match form {
            Form::Sequence if actual.ty.is_character() => self.reinterpreted(borrowed, borrow),
            Form::Scalar
                if !actual.ty.is_character() && self.ownership.is_retyped(actual, dummy) =>
            {
                self.retyped_scalar(as_slice(borrowed, borrow), borrow)
            }
            _ => borrowed,
        }
    }

    /// A variable that the callee reaches by host or use association.
    pub fn captured_argument(&mut self, variable: VarId, exclusive: bool) -> syn::Expr {
        if self.program[variable].optional {
            let optional = self
                .frame
                .binding_of(variable)
                .is_some_and(|it| self.frame.bindings[it].optional);
            if optional {
                return self.optional(variable, exclusive);
            }
        }
        let actual = self
            .program
            .reference(variable, self.program[variable].span);
        let argument = match self.ownership.passing_captured(variable, exclusive) {
            Passing {
                form: Form::Handle, ..
            } => self.handle_to(&actual).borrowed(false),
            passing => self.in_form(&actual, variable, passing, false),
        };
        if self.program[variable].optional {
            node::call("Some", [argument])
        } else {
            argument
        }
    }

    fn in_form(
        &mut self,
        actual: &Expr,
        dummy: VarId,
        Passing { form, borrow }: Passing,
        detach: bool,
    ) -> syn::Expr {
        let declared = &self.program[dummy];
        let takes_any =
            self.ownership.passing(dummy).form == Form::Buffer && !self.ownership.is_reduced(dummy);
        if takes_any && actual.kind == ExprKind::Null {
            return node::reference(node::call("CPtr::null", []), false);
        } else if takes_any
            && form == Form::Scalar
            && actual.ty.kind().is_some()
            && !self.program.is_variable(actual)
        {
            return node::reference(self.anchored(actual), false);
        }
        let retyped = !takes_any && self.ownership.is_retyped(actual, dummy);
        let needs_host = !matches!(form, Form::Handle | Form::Container);
        if needs_host && self.program.space_of(actual).is_device() {
            return self.unsupported(
                actual.span,
                "device data passed for a host dummy",
                "declare the dummy `device`",
            );
        }
        let is_logical = |ty: &Type| matches!(ty, Type::Logical(_));
        if retyped && (is_logical(&actual.ty) || is_logical(&declared.ty)) {
            return self.unsupported(
                actual.span,
                "an argument that is logical on only one side of a call",
                "a logical takes one byte here: convert it with `merge` or a comparison",
            );
        }
        let is_opaque = |ty: &Type| ty.record().is_some() && !self.program.is_plain(ty);
        if retyped && needs_host && (is_opaque(&actual.ty) || is_opaque(&declared.ty)) {
            let what = "an argument of another type than its dummy, where one has padding, extensions, \
                or logical, pointer or allocatable components,";
            return self.unsupported(actual.span, what, "give both one type");
        }
        let argument = match form {
            Form::Closure => self.procedure_argument(actual, dummy),
            Form::Sequence | Form::View
                if !takes_any
                    && actual.ty.is_character()
                    && declared.ty.is_character()
                    && self.program.is_buffered(actual) != declared.is_buffered()
                    && (actual.rank > 0 || is_element(actual) || declared.is_buffered()) =>
            {
                self.recast_text(actual, dummy, Passing { form, borrow })
            }
            Form::Value if declared.rank() > 0 => {
                let ty = self.inline_type_of(dummy);
                node::apply(
                    node::associated(&ty, "from_elements", false),
                    [self.owned_array(actual)],
                )
            }
            Form::Value if retyped => self.retyped_value(actual, &declared.ty),
            Form::Value => self.element(actual, &declared.ty, takes_any),
            Form::Scalar if retyped && declared.ty.is_character() && borrow != Borrow::Shared => {
                let slice = self.sequence(actual, borrow);
                self.reinterpreted(slice, borrow)
            }
            Form::Scalar if retyped => {
                let slice = self.sequence(actual, borrow);
                self.retyped_scalar(slice, borrow)
            }
            // A generic parameter would take a `&mut` itself, not reborrow it.
            Form::Scalar
                if self.ownership.is_reduced(dummy) || takes_any && borrow == Borrow::Write =>
            {
                self.lendable(actual, borrow)
                    .borrowed_exactly(borrow == Borrow::Write)
            }
            Form::Scalar => self.scalar(actual, borrow),
            Form::Sequence => {
                let slice = self.sequence(actual, borrow);
                let bytes = actual.ty.is_character() && actual.rank == 0 && !is_element(actual);
                let is_fixed = matches!(actual.ty, Type::Character(Length::Fixed(_)));
                if bytes && self.length_parameter(dummy).is_some() && (is_fixed || !takes_any) {
                    self.as_strings(slice, actual, borrow)
                } else if retyped || bytes && !takes_any {
                    self.reinterpreted(slice, borrow)
                } else {
                    slice
                }
            }
            Form::View => self.strided(actual, borrow),
            Form::Container
                if actual
                    .whole()
                    .is_some_and(|it| self.program[it].allocation == declared.allocation) =>
            {
                self.handle(actual, borrow == Borrow::Write)
                    .borrowed(borrow == Borrow::Write)
            }
            Form::Container if declared.allocation == Allocation::Pointer => {
                node::reference(self.alias(actual), borrow == Borrow::Write)
            }
            Form::Container => {
                node::reference(self.holding(dummy, actual), borrow == Borrow::Write)
            }
            Form::Handle | Form::Buffer => self.handle_argument(actual, dummy, retyped, detach),
        };
        // A generic parameter does not coerce, and would be given the owner for its contents.
        let is_text =
            actual.ty.is_character() && actual.rank == 0 && needs_host && borrow != Borrow::Shared;
        match argument {
            syn::Expr::Reference(it) if takes_any && (is_text || is_guard(&it.expr)) => {
                let owner = it.expr;
                node::reference(syn::parse_quote!(*#owner), it.mutability.is_some())
            }
            argument => argument,
        }
    }

    /// A copy of an array of text in the dummy's form, inline or in buffers.
    fn recast_text(
        &mut self,
        actual: &Expr,
        dummy: VarId,
        Passing { form, borrow }: Passing,
    ) -> syn::Expr {
        if actual.rank == 0 && !is_element(actual) {
            let what = "a string as an array whose length varies";
            return self.unsupported(actual.span, what, "give the dummy a constant length");
        }
        let lent = if borrow == Borrow::Read {
            borrow
        } else {
            Borrow::Shared
        };
        let source = match form {
            Form::View => self.strided(actual, lent),
            _ => {
                let first = node::range(Some(node::integer(1)), Some(node::integer(1)));
                node::call("View::assumed_size", [self.sequence(actual, lent), first])
            }
        };
        let function = node::ident(if lent == Borrow::Read {
            "recast"
        } else {
            "recast_cells"
        });
        let element = self.element_type_of(dummy);
        let copy = node::apply(
            syn::parse_quote!(text::#function::<#element, _, _>),
            [source],
        );
        let methods: &[_] = match (form, borrow) {
            (Form::View, Borrow::Read) => &["view"],
            (Form::View, Borrow::Write) => &["view_mut"],
            (Form::View, Borrow::Shared) => &["as_shared"],
            (_, Borrow::Read) => &["as_slice"],
            (_, Borrow::Write) => &["as_mut_slice"],
            (_, Borrow::Shared) => &["as_shared", "as_slice"],
        };
        methods
            .iter()
            .fold(copy, |code, method| code.method(method, []))
    }

    /// The value of another type that starts where the actual does.
    fn retyped_value(&mut self, actual: &Expr, ty: &Type) -> syn::Expr {
        let ty = self.element_type(ty);
        let bytes = if is_element(actual) && self.is_in_cells(actual) {
            let cells =
                reinterpreted_as(self.sequence(actual, Borrow::Shared), &ty, Borrow::Shared);
            return cells.at(node::integer(0)).method("get", []);
        } else if is_element(actual) {
            reinterpreted_as(
                self.sequence(actual, Borrow::Read),
                &node::named_type("u8"),
                Borrow::Read,
            )
        } else {
            node::reference(node::array([self.anchored(actual)]), false)
        };
        node::apply(syn::parse_quote!(intrinsic::transfer::<#ty>), [bytes])
    }

    fn retyped_scalar(&mut self, slice: syn::Expr, borrow: Borrow) -> syn::Expr {
        let first = self.reinterpreted(slice, borrow).at(node::integer(0));
        node::reference(first, borrow == Borrow::Write)
    }

    fn reinterpreted(&mut self, slice: syn::Expr, borrow: Borrow) -> syn::Expr {
        node::call(&format!("array::{}", reinterpreter(borrow)), [slice])
    }

    /// The bytes from a scalar on, for an array dummy that takes the scalar's length.
    fn as_strings(&mut self, bytes: syn::Expr, scalar: &Expr, borrow: Borrow) -> syn::Expr {
        if !matches!(scalar.ty, Type::Character(Length::Fixed(_))) {
            let what = "a string whose length varies as an array of length `*`";
            return self.unsupported(scalar.span, what, "give the dummy a length");
        }
        let element = self.element_type(&scalar.ty);
        reinterpreted_as(bytes, &element, borrow)
    }

    /// Whether the data is in cells here, by nature or because it has been lent.
    fn is_in_cells(&self, actual: &Expr) -> bool {
        actual
            .parts()
            .find_map(|part| self.substituted(part))
            .is_some_and(|place| place.cell)
            || self.ownership.is_shared(actual) && self.substituted(actual).is_none()
    }

    /// The place to borrow. A value that the callee may write gets a temporary of its own.
    fn lendable(&mut self, actual: &Expr, borrow: Borrow) -> Place {
        let is_copy = actual.rank == 0 && matches!(actual.kind, ExprKind::Copy(_));
        match borrow {
            Borrow::Read if !is_copy || self.substituted(actual).is_some() => self.place(actual),
            _ if self.is_in_cells(actual) => self.place(actual),
            _ if self.program.is_variable(actual) => self.place_mut(actual),
            _ if actual.rank > 0 && self.substituted(actual).is_none() => {
                Place::direct(self.array_value(actual))
            }
            _ => {
                let value = if actual.rank > 0 {
                    self.place(actual).code
                } else {
                    self.value(actual)
                };
                // Braces make a temporary of what would otherwise be a place.
                let is_place = matches!(
                    value,
                    syn::Expr::Path(_)
                        | syn::Expr::Field(_)
                        | syn::Expr::Index(_)
                        | syn::Expr::Unary(_)
                );
                Place::direct(if is_place {
                    node::block_expr(None, vec![syn::Stmt::Expr(value, None)])
                } else {
                    value
                })
            }
        }
    }

    fn scalar(&mut self, actual: &Expr, borrow: Borrow) -> syn::Expr {
        if actual.ty.is_character() && borrow == Borrow::Read {
            return self.text_slice(actual);
        }
        let place = self.lendable(actual, borrow);
        match borrow {
            Borrow::Shared if place.cell => place.borrowed(false),
            Borrow::Shared => node::call("Shared::from_mut", [place.borrowed(true)]),
            _ if place.cell => {
                node::reference(place.code.method("get", []), borrow == Borrow::Write)
            }
            _ => place.borrowed(borrow == Borrow::Write),
        }
    }

    fn sequence(&mut self, actual: &Expr, borrow: Borrow) -> syn::Expr {
        if let ExprKind::Index(array, subscripts) = &actual.kind
            && is_element(actual)
            && self.substituted(actual).is_none()
        {
            let first = self.element_subscripts(subscripts);
            let array = self.lendable(array, borrow);
            return match borrow {
                Borrow::Write => array.code.method("slice_from_mut", [first]),
                Borrow::Shared if !array.cell => array
                    .code
                    .method("as_shared", [])
                    .method("slice_from", [first]),
                _ => array.code.method("slice_from", [first]),
            };
        }
        // From within an element, the characters of all later elements follow.
        if let ExprKind::Substring(element, first, _) = &actual.kind
            && (is_element(element) || borrow == Borrow::Shared && actual.rank == 0)
            && self.substituted(actual).is_none()
            && (borrow == Borrow::Shared || !self.is_in_cells(actual))
        {
            let skipped = first.as_deref().map(|it| self.anchored(it));
            let rest = self.sequence(element, borrow);
            let bytes = reinterpreted_as(rest, &node::named_type("u8"), borrow);
            let function = if borrow == Borrow::Write {
                "text::tail_mut"
            } else {
                "text::tail"
            };
            return skipped
                .into_iter()
                .fold(bytes, |bytes, first| node::call(function, [bytes, first]));
        }
        if actual.rank == 0
            && actual.ty.is_character()
            && borrow == Borrow::Shared
            && !self.is_in_cells(actual)
        {
            return node::call(
                "Shared::from_mut_slice",
                [self.scalar(actual, Borrow::Write)],
            );
        }
        if actual.rank == 0 {
            let scalar = self.scalar(actual, borrow);
            return if actual.ty.is_character() && borrow != Borrow::Shared {
                scalar
            } else {
                as_slice(scalar, borrow)
            };
        }
        let contiguous = self.is_contiguous(actual);
        let mut array = self.lendable(actual, borrow);
        if borrow == Borrow::Shared && !array.cell {
            array.code = lent(array.clone());
        }
        match (borrow, contiguous) {
            (Borrow::Write, true) if array.via == Via::NewView => {
                array.code.method("into_slice", [])
            }
            (Borrow::Write, true) => array.code.method("as_mut_slice", []),
            (_, true) => array.code.method("as_slice", []),
            (Borrow::Read, false) => node::reference(array.code.method("packed", []), false),
            (Borrow::Write, false) if array.via == Via::NewView => {
                node::reference(array.code.method("into_packed", []), true)
            }
            (Borrow::Write, false) => node::reference(array.code.method("packed_mut", []), true),
            (Borrow::Shared, false) => {
                node::reference(array.code.method("packed_shared", []), false)
            }
        }
    }

    fn strided(&mut self, actual: &Expr, borrow: Borrow) -> syn::Expr {
        let array = self.lendable(actual, borrow);
        let is_view = actual
            .as_variable()
            .is_some_and(|it| self.is_plain_view(it));
        match borrow {
            Borrow::Shared if !array.cell => lent(array),
            _ if array.via == Via::NewView || is_view && borrow != Borrow::Write => array.code,
            Borrow::Write => array.code.method("view_mut", []),
            _ => array.code.method("view", []),
        }
    }

    /// Whether a variable is bound here to a `View`, which can be copied.
    pub fn is_plain_view(&self, variable: VarId) -> bool {
        let declared = &self.program[variable];
        let own = self
            .frame
            .procedure
            .is_some_and(|it| declared.owner == Owner::Procedure(it));
        let passing = || self.ownership.passing(variable);
        own && declared.role == Role::Dummy
            && matches!(passing().form, Form::View | Form::Sequence)
            && passing().borrow != Borrow::Write
    }

    fn handle_argument(
        &mut self,
        actual: &Expr,
        dummy: VarId,
        retyped: bool,
        detach: bool,
    ) -> syn::Expr {
        let declared = &self.program[dummy];
        let (to_kernel, to_runtime) = match declared.owner {
            Owner::Procedure(it) => (
                self.program[it].is_kernel(),
                matches!(self.program[it].linkage, Linkage::Runtime(_)),
            ),
            _ => (false, false),
        };
        let on_device = to_kernel
            || declared.space.is_device()
                && !(to_runtime && !self.program.space_of(actual).is_device() && declared.any_type)
            || self.program.space_of(actual).is_device();
        let buffer = declared.any_type && self.ownership.passing(dummy).form == Form::Buffer;
        let flat =
            declared.shape.dimensions().is_some() || buffer && !self.ownership.is_reduced(dummy);
        if let (ExprKind::Index(array, subscripts), true) =
            (&actual.kind, flat && !on_device && is_element(actual))
        {
            let first = self.element_subscripts(subscripts);
            return node::reference(
                self.handle_to(array).code.method("pointer_from", [first]),
                false,
            );
        }
        let mut handle = if on_device {
            self.device_view(actual)
        } else {
            self.handle_to(actual)
        };
        let made = |code| Place {
            via: Via::NewView,
            ..Place::direct(code)
        };
        let is_kept = buffer && declared.target;
        let wants_no_gaps = flat || declared.contiguous && declared.allocation == Allocation::Fixed;
        if wants_no_gaps && !on_device && !buffer && !self.is_contiguous(actual) {
            handle = Place::direct(handle.code.method("gathered", []));
        }
        if flat && !self.is_contiguous(actual) && on_device && !is_kept {
            handle = made(handle.code.method("packed", []));
        } else if flat && actual.rank == 0 && !on_device {
            handle = made(handle.code.method(
                "as_array",
                [node::range(Some(node::integer(1)), Some(node::integer(1)))],
            ));
        } else if flat && (actual.rank == 0 || actual.rank > 1 && !buffer) {
            handle = made(handle.code.method("flat", []));
        }
        if retyped {
            handle = made(handle.code.method("cast", []));
        }
        if detach && handle.via != Via::NewView {
            handle = made(handle.code.method(
                if actual.rank == 0 && !on_device {
                    "clone"
                } else {
                    "pointer"
                },
                [],
            ));
        }
        match buffer {
            true => handle.borrowed_exactly(false),
            false => handle.borrowed(false),
        }
    }

    /// Whether the elements are adjacent whatever happens at run time.
    pub fn is_contiguous(&self, array: &Expr) -> bool {
        match &array.kind {
            _ if array.rank == 0
                || array.root().is_none()
                || self.substituted(array).is_some_and(|it| !it.cell) =>
            {
                true
            }
            _ if array.projected_array().is_some() => false,
            ExprKind::Index(base, subscripts) => {
                leaves_no_gaps(subscripts) && self.is_contiguous(base)
            }
            _ => array.whole().is_some_and(|it| {
                let variable = &self.program[it];
                variable.allocation != Allocation::Pointer
                    && !matches!(variable.shape, Shape::AssumedShape(_))
            }),
        }
    }
}

fn as_slice(scalar: syn::Expr, borrow: Borrow) -> syn::Expr {
    let function = match borrow {
        Borrow::Write => "std::slice::from_mut",
        _ => "std::slice::from_ref",
    };
    node::call(function, [scalar])
}

/// Whether it makes a packed copy, which dereferences to the elements.
fn is_guard(code: &syn::Expr) -> bool {
    matches!(code, syn::Expr::MethodCall(it) if it.method.to_string().contains("packed"))
}

fn reinterpreter(borrow: Borrow) -> &'static str {
    match borrow {
        Borrow::Read => "reinterpret",
        Borrow::Write => "reinterpret_mut",
        Borrow::Shared => "reinterpret_shared",
    }
}

fn reinterpreted_as(slice: syn::Expr, element: &syn::Type, borrow: Borrow) -> syn::Expr {
    let function = node::ident(reinterpreter(borrow));
    node::apply(syn::parse_quote!(array::#function::<_, #element>), [slice])
}

fn lent(array: Place) -> syn::Expr {
    array.code.method(
        if array.via == Via::NewView {
            "into_shared"
        } else {
            "as_shared"
        },
        [],
    )
}

fn is_element(expr: &Expr) -> bool {
    expr.rank == 0 && matches!(expr.kind, ExprKind::Index(..))
}

/// What a scalar dummy gets when, with no interface to object, it is given a whole array.
fn first_element(program: &Program, array: &Expr) -> Expr {
    let lower = |dim| {
        let inquiry = Inquiry::LowerBound(Box::new(Expr::integer(dim, array.span)));
        let bound = Expr::new(
            ExprKind::Inquiry(inquiry, Box::new(array.clone())),
            Type::INTEGER,
            0,
            array.span,
        );
        Subscript::At(
            program
                .integer(&bound)
                .map_or(bound, |it| Expr::integer(it, array.span)),
        )
    };
    let subscripts = (1..=i64::from(array.rank)).map(lower).collect();
    Expr::new(
        ExprKind::Index(Box::new(array.clone()), subscripts),
        array.ty.clone(),
        0,
        array.span,
    )
}
