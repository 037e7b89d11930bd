//! *Lowered.* How the iterations of a kernel loop are dealt out to threads.

use super::{Counter, Expr, Stmt, StmtKind, VarId};

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    pub mapping: Mapping,
    /// One thread's iterations: this many along the first index, by this many along index `axis`.
    pub wide: u8,
    pub deep: u8,
    pub axis: usize,
    /// The body is split around its one outermost `Do`, so that iterations can share its trips.
    pub split: bool,
    pub reach: Reach,
    pub product: Option<Box<Product>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// All loops are counted as one, and a thread has `wide` iterations of that.
    Flat,
    /// Blocks cover several rows, which read the same data.
    Squares,
    /// Warps cover several rows, as some arrays run along the second index.
    Crossed,
    /// Several lanes take turns at the inner loop of one iteration.
    Relay,
}

/// The changeable device data that a body reaches other than as its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Arguments,
    /// Module variables of fixed size, which a launch can tell from its arguments.
    ModuleData,
    Anything,
}

/// The whole body is `result = alpha * sum(left * right) + beta * result`, summed over the inner
/// loop. The subscripts are linear in the indices, and the host can evaluate them and both factors.
#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    /// The indices of the result's rows, of its columns, and of the sum.
    pub indices: [VarId; 3],
    pub result: Expr,
    pub left: Expr,
    pub right: Expr,
    /// `None` for one.
    pub alpha: Option<Expr>,
    /// `None` for zero.
    pub beta: Option<Expr>,
}

/// What precedes a `Do`, its counter, its body, and what follows it.
pub type AroundLoop<'a> = (&'a [Stmt], &'a Counter, &'a [Stmt], &'a [Stmt]);

/// The parts of a block that has only one outermost `Do`.
pub fn around_inner_loop(block: &[Stmt]) -> Option<AroundLoop<'_>> {
    let mut loops = block
        .iter()
        .enumerate()
        .filter_map(|(at, it)| match &it.kind {
            StmtKind::Do { counter, body, .. } => {
                Some((&block[..at], &**counter, &body[..], &block[at + 1..]))
            }
            _ => None,
        });
    loops.next().filter(|_| loops.next().is_none())
}
