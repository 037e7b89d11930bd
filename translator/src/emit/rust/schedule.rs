//! What a launch function tells the runtime about a kernel loop's schedule.

use super::node::{self, Postfix};
use super::place::Via;
use super::writer::Writer;
use crate::ir::*;

impl Writer<'_> {
    pub fn schedule(&mut self, schedule: &Schedule) -> syn::Expr {
        let ty = self.import("cuf_runtime::device", "Schedule");
        let patch = [
            schedule.wide.into(),
            schedule.deep.into(),
            schedule.axis as i64,
        ];
        let tiles = |name| node::call(&format!("{ty}::{name}"), patch.map(node::integer));
        let mapping = match schedule.mapping {
            Mapping::Flat => node::call(&format!("{ty}::flat"), [node::integer(patch[0])]),
            Mapping::Squares => tiles("squares"),
            Mapping::Crossed => tiles("crossed"),
            Mapping::Relay => node::call(&format!("{ty}::relay"), []),
        };
        match schedule.reach {
            Reach::ModuleData => mapping.method("beside_module_data", []),
            Reach::Arguments | Reach::Anything => mapping,
        }
    }

    /// The range of the inner loop, if the runtime needs it.
    pub fn inner_range(&mut self, kernel: &Procedure) -> Option<syn::Expr> {
        kernel
            .schedule()
            .filter(|it| it.split || it.product.is_some())?;
        let (_, counter, ..) = around_inner_loop(&kernel.body)?;
        for &dummy in &kernel.dummies {
            let via = if self.program[dummy].by_value {
                Via::Direct
            } else {
                Via::Reference
            };
            self.frame.bind(dummy, self.names.variable(dummy), via);
        }
        self.inclusive(&[(&counter.first, &counter.last)]).pop()
    }

    pub fn product(&mut self, product: &Product) -> syn::Expr {
        let [row, column, inner] = product.indices;
        let matrices = [
            self.matrix(&product.result, [row, column]),
            self.matrix(&product.left, [row, inner]),
            self.matrix(&product.right, [inner, column]),
        ];

        let ty = self.import("cuf_runtime::libraries", "Product");
        let mut code = node::call(&format!("{ty}::new"), matrices);
        for (method, factor) in [("times", &product.alpha), ("plus_old_times", &product.beta)] {
            if let Some(factor) = factor {
                code = code.method(method, [self.value(factor)]);
            }
        }
        code
    }

    /// `Matrix::new(a, |i, k| [k, i + 1])`.
    fn matrix(&mut self, element: &Expr, [row, column]: [VarId; 2]) -> syn::Expr {
        let mut subscripts = Vec::new();
        element.operands(&mut |it| subscripts.push(it));
        let array = subscripts.remove(0).as_variable();
        let (row, _, (column, _, subscripts)) = self.with_index(row, false, |it| {
            it.with_index(column, false, |it| {
                node::one_or(it.integers(&subscripts), node::array)
            })
        });
        let ty = self.import("cuf_runtime::libraries", "Matrix");
        let array = array.map(|it| node::path(self.names.variable(it)));
        let place = node::closure([row, column], subscripts);
        node::call(&format!("{ty}::new"), array.into_iter().chain([place]))
    }
}
