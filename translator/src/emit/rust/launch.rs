//! Kernel launches, and the typed functions that make them.

use syn::parse_quote;

use super::node::{self, Postfix};
use super::writer::Writer;
use crate::ir::*;
use crate::ownership::{Capture, Form};

impl Writer<'_> {
    /// The path of something in `src/kernels`.
    pub fn kernels_path(&mut self, name: &str) -> String {
        self.import_module("crate", "kernels");
        format!("kernels::{name}")
    }

    /// The `Kernel` itself, for the calls that ask about one.
    pub fn kernel_handle(&mut self, kernel: ProcId) -> syn::Expr {
        let path = format!(
            "{}::{}",
            self.names.module(self.program[kernel].module),
            self.names.procedure(kernel).to_uppercase()
        );
        node::reference(node::path(&self.kernels_path(&path)), false)
    }

    pub fn launch(&mut self, launch: &Launch) {
        let (arguments, stand_ins) = self.arguments(launch.kernel, &launch.arguments);
        let mut geometry = match &launch.geometry {
            Geometry::Chevrons {
                grid: Some(grid),
                block,
            } => node::call("Launch::new", [self.anchored(grid), self.anchored(block)]),
            Geometry::Chevrons { grid: None, block } => {
                node::call("Launch::resident", [self.anchored(block)])
            }
            Geometry::Loops {
                counters,
                grid,
                block,
            } => self.loops(counters, grid, block, launch.stream.is_some()),
        };
        for (method, setting) in [
            ("shared_bytes", &launch.shared_bytes),
            ("stream", &launch.stream),
        ] {
            if let Some(setting) = setting
                .as_ref()
                .filter(|it| method == "stream" || it.as_integer() != Some(0))
            {
                geometry = geometry.method(method, [self.anchored(setting)]);
            }
        }
        let name = self.names.procedure(launch.kernel);
        let function = match self.survey.is_unique_kernel(launch.kernel) {
            true => self.kernels_path(name),
            false => self.kernels_path(&format!(
                "{}::{name}",
                self.names.module(self.program[launch.kernel].module)
            )),
        };
        let call = node::call(
            &function,
            [geometry]
                .into_iter()
                .chain(self.captured_arguments(launch.kernel))
                .chain(arguments),
        );
        let rest = self.copy_out(call, stand_ins, false);
        if rest != node::tuple([]) {
            self.push(rest);
        }
    }

    fn loops(
        &mut self,
        counters: &[Counter],
        grid: &[Option<Expr>],
        block: &[Option<Expr>],
        has_stream: bool,
    ) -> syn::Expr {
        let mut ranges = Vec::new();
        for counter in counters {
            ranges.push(match &counter.step {
                Some(step) => node::call(
                    "range_by",
                    self.integers(&[&counter.first, &counter.last, step]),
                ),
                None => self.inclusive(&[(&counter.first, &counter.last)]).remove(0),
            });
        }
        let alike = counters.windows(2).all(|it| {
            it[0].first.ty == it[1].first.ty && it[0].step.is_some() == it[1].step.is_some()
        });
        let ranges = node::one_or(ranges, if alike { node::array } else { node::tuple });
        let asked = |shape: &[Option<Expr>]| shape.iter().any(Option::is_some);
        if !asked(grid) && !asked(block) && !has_stream {
            return ranges;
        }
        let mut loops = node::call("Loops::new", [ranges]);
        for (method, shape) in [("grid", grid), ("block", block)]
            .into_iter()
            .filter(|(_, shape)| asked(shape))
        {
            let extent = |it: &Option<Expr>| {
                it.as_ref().map_or_else(
                    || node::path("Dim3::AUTO"),
                    |it| self.value(&it.clone().converted(&Type::INTEGER)),
                )
            };
            loops = loops.method(
                method,
                [node::one_or(
                    shape.iter().take(3).map(extent).collect(),
                    node::array,
                )],
            );
        }
        loops
    }

    /// The function that launches a kernel, after its `Kernel` if other code names that.
    pub fn launch_function(&mut self, id: ProcId) -> Vec<syn::Item> {
        let kernel = &self.program[id];
        self.begin(id);
        let (kernel_type, image, arg) = (
            self.import("cuf_runtime::device", "Kernel"),
            self.import("crate::kernels", "IMAGE"),
            "arg",
        );
        let (kernel_type, image) = (node::ident(&kernel_type), node::ident(&image));
        let geometry =
            node::ident(
                &self
                    .frame
                    .fresh(&[if matches!(kernel.kind, ProcedureKind::Kernel(_)) {
                        "launch"
                    } else {
                        "loops"
                    }]),
            );
        let mut parameters: Vec<syn::FnArg> = Vec::new();
        let mut body: Vec<syn::Stmt> = Vec::new();
        let mut steps: Vec<syn::Stmt> = Vec::new();

        let (symbol, file) = match &kernel.linkage {
            Linkage::C(symbol) => (symbol.clone(), "its C file".to_owned()),
            _ => (
                self.names.procedure_symbol(id),
                format!("kernels/{}.cu", self.names.module(kernel.module)),
            ),
        };
        let mut definition: syn::Expr = parse_quote!(#kernel_type::new(&#image, #symbol));
        if self.survey.may_stop(id) {
            definition = definition.method("may_stop", []);
        }
        if self.ownership.effects.may_recurse(id) {
            definition = definition.method("recursive", []);
        }
        if matches!(&kernel.kind, ProcedureKind::Kernel(it) if it.cooperative) {
            definition = definition.method("cooperative", []);
        }
        if let Some(schedule) = kernel.schedule() {
            definition = definition.method("scheduled", [self.schedule(schedule)]);
        }
        let named_elsewhere = self.survey.is_handed(id);
        let handle = node::ident(&if named_elsewhere {
            self.names.procedure(id).to_uppercase()
        } else {
            "KERNEL".to_owned()
        });
        let mut items: Vec<syn::Item> = Vec::new();
        match named_elsewhere {
            true => items.extend([
                parse_quote!(pub static #handle: #kernel_type = #definition;),
                self.markers.item_gap(),
            ]),
            false => body.push(parse_quote!(static #handle: #kernel_type = #definition;)),
        }
        for &capture in self.ownership.captures(id) {
            let Capture::Variable { variable, .. } = capture else {
                continue;
            };
            let name = node::ident(&self.capture_name(variable));
            let (element, rank) = (
                self.element_type(&self.program[variable].ty),
                node::integer(self.program[variable].rank()),
            );
            parameters.push(parse_quote!(#name: &DeviceView<#element, #rank>));
            let home = node::path(&self.kernels_path(&self.symbol_path(variable)));
            steps.push(parse_quote!(#home.bind(#name);));
        }
        let mut arguments = Vec::new();
        for &dummy in &kernel.dummies {
            let (name, ty) = (
                node::ident(self.names.variable(dummy)),
                self.dummy_type(dummy),
            );
            parameters.push(parse_quote!(#name: #ty));
            let declared = &self.program[dummy];
            let described = matches!(declared.shape, Shape::AssumedShape(_) | Shape::Deferred(_))
                || declared.allocation != Allocation::Fixed;
            let is_input = kernel.schedule().is_some()
                && !declared.optional
                && !self.ownership.effects.dummy(dummy).changes();
            let function = match self.ownership.passing(dummy).form {
                Form::Value => "value",
                Form::Buffer => "reduce",
                _ if described && is_input => "input",
                _ if described => "array",
                _ => "address",
            };
            let by_reference = function == "value";
            let optional = if declared.optional && !by_reference {
                "optional_"
            } else {
                ""
            };
            let operand = if by_reference {
                node::reference(parse_quote!(#name), false)
            } else {
                parse_quote!(#name)
            };
            arguments.push(node::call(
                &format!("{arg}::{optional}{function}"),
                [operand],
            ));
        }
        if !arguments.is_empty() {
            self.import_module("cuf_runtime::device", arg);
        }
        let mut arguments = node::array(arguments);
        if !kernel.dummies.is_empty() {
            let name = self.frame.fresh(&["arguments"]);
            body.push(node::bind(
                &name,
                false,
                None,
                std::mem::replace(&mut arguments, node::path(&name)),
            ));
        }
        let (first, launch): (syn::FnArg, syn::Stmt) = match &kernel.kind {
            ProcedureKind::LoopKernel(it) => {
                let depth = node::integer(it.indices.len() as i64);
                let mut loops: syn::Expr = parse_quote!(#geometry.into());
                if let Some(range) = self.inner_range(kernel) {
                    body.push(parse_quote!(let #geometry = #loops.inner(#range);));
                    loops = parse_quote!(#geometry);
                }
                if let Some(product) = kernel.schedule().and_then(|it| it.product.as_ref()) {
                    let name = node::ident(&self.frame.fresh(&["product"]));
                    let product = self.product(product);
                    body.push(parse_quote!(let #name = #product;));
                    body.push(parse_quote!(if #name.start(&#geometry) { return; }));
                }
                (
                    parse_quote!(#geometry: impl Into<Loops<#depth>>),
                    parse_quote!(#handle.launch_loops(#loops, #arguments);),
                )
            }
            _ => (
                parse_quote!(#geometry: Launch),
                parse_quote!(#handle.launch(#geometry, #arguments);),
            ),
        };

        body.extend(self.markers.lines(&[format!(
            " SAFETY: the arguments match the kernel's parameters in {file}."
        )]));
        let (name, doc) = (
            node::ident(self.names.procedure(id)),
            format!(" Launches `{symbol}`."),
        );
        items.push(parse_quote! {
            #[doc = #doc]
            pub fn #name(#first, #(#parameters),*) {
                #(#body)*
                unsafe {
                    #(#steps)*
                    #launch
                }
            }
        });
        items
    }

    fn symbol_path(&self, variable: VarId) -> String {
        let module = self
            .ownership
            .group(variable)
            .map_or("", |it| self.names.module(it));
        format!("{module}::{}", self.names.variable(variable).to_uppercase())
    }

    /// Where kernels find a module variable that each launch describes anew.
    pub fn symbol_item(&mut self, variable: VarId) -> syn::Item {
        let (ty, image) = (
            node::ident(&self.import("cuf_runtime::device", "Symbol")),
            node::ident(&self.import("crate::kernels", "IMAGE")),
        );
        let (name, symbol) = (
            node::ident(&self.names.variable(variable).to_uppercase()),
            self.names.variable_symbol(variable),
        );
        parse_quote!(pub static #name: #ty = #ty::new(&#image, #symbol);)
    }
}
