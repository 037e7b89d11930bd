//! Specification statements, type definitions and interface blocks.

use super::{BinaryOp, Expr, Line, Name, Procedure, Stmt};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    Use(Use),
    /// No names means everything.
    Import(Vec<Name>),
    ImplicitNone,
    Implicit(Vec<ImplicitRule>),
    /// `real(8), device :: a(n), b`.
    Variables {
        type_spec: TypeSpec,
        attributes: Vec<Attribute>,
        entities: Vec<Entity>,
    },
    /// `dimension a(n)`, `save`, `external f`, `attributes(device) :: a`, `parameter (n = 3)` and
    /// the like. Shapes and values are on the entities. A bare `save` has neither list, and
    /// `dimension` has no attribute.
    Attributes {
        attributes: Vec<Attribute>,
        entities: Vec<Entity>,
        common_blocks: Vec<Name>,
    },
    /// `public` or `private`; with no items it sets the default.
    Access {
        access: Access,
        items: Vec<GenericSpec>,
    },
    /// `procedure(interface), pointer :: p => null()`.
    Procedures {
        interface: ProcedureInterface,
        attributes: Vec<Attribute>,
        entities: Vec<Entity>,
    },
    /// `pointer (address, pointee(n))`.
    CrayPointers(Vec<(Name, Entity)>),
    Common(Vec<CommonBlock>),
    Equivalence(Vec<Vec<Expr>>),
    Namelist(Vec<NamelistGroup>),
    Data(Vec<DataSet>),
    Type(TypeDefinition),
    Interface(Interface),
    Enum(Enum),
    /// `!dir$ ignore_tkr (letters) name, ...`; no items means every dummy.
    IgnoreTkr(Vec<IgnoreTkr>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    pub module: Name,
    /// `Some(true)` for `intrinsic`, `Some(false)` for `non_intrinsic`.
    pub intrinsic: Option<bool>,
    pub only: bool,
    pub items: Vec<UseItem>,
}

/// `local => remote`, or just `remote`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UseItem {
    pub local: Option<GenericSpec>,
    pub remote: GenericSpec,
}

/// A name, or what stands for one in `use`, `public`, `interface` and `generic`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GenericSpec {
    Name(Name),
    /// Unary `+` and `-` are `Add` and `Subtract`.
    Operator(BinaryOp, Span),
    Not(Span),
    /// The name has no dots.
    DefinedOperator(Name),
    Assignment(Span),
    /// `read(formatted)` and its kin.
    Io {
        write: bool,
        formatted: bool,
        span: Span,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImplicitRule {
    pub type_spec: TypeSpec,
    /// Inclusive ranges of lower-case letters.
    pub letters: Vec<(char, char)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeSpec {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// `byte` arrives as `integer*1`.
    Integer(Option<KindSelector>),
    Real(Option<KindSelector>),
    Complex(Option<KindSelector>),
    Logical(Option<KindSelector>),
    DoublePrecision,
    DoubleComplex,
    Character {
        length: Option<Length>,
        kind: Option<Expr>,
    },
    Type(Name),
    Class(Name),
    /// `class(*)`.
    AnyClass,
    /// `type(*)`.
    AnyType,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KindSelector {
    /// `(8)` or `(kind=8)`.
    Kind(Expr),
    /// `*8`; for a complex type, twice the kind.
    Bytes(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Length {
    Expr(Expr),
    /// `*`
    Assumed,
    /// `:`
    Deferred,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Access(Access),
    Allocatable,
    Asynchronous,
    Automatic,
    Bind(Bind),
    Contiguous,
    Cuda(CudaData),
    Dimension(ArraySpec),
    External,
    Intent(Intent),
    Intrinsic,
    NoPass,
    Optional,
    Parameter,
    Pass(Option<Name>),
    Pointer,
    Protected,
    /// Also `static`.
    Save,
    Target,
    /// Of `parameter` without parentheses.
    TypedByValue,
    Value,
    Volatile,
    // Of type definitions.
    Abstract,
    Extends(Name),
    // Of type-bound procedures.
    Deferred,
    NonOverridable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CudaData {
    Device,
    Managed,
    Constant,
    Shared,
    Pinned,
    Texture,
    Unified,
}

/// `bind(c[, name=...])`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bind {
    pub name: Option<Expr>,
}

/// One declared name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entity {
    pub name: Name,
    pub shape: Option<ArraySpec>,
    /// `name*n`: a length, or for other types than `character` a size in bytes.
    pub length: Option<Length>,
    pub initializer: Option<Initializer>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Initializer {
    /// `= value`
    Value(Expr),
    /// `=> null()`
    Pointer(Expr),
    /// `/1, 2, 3/`
    Data(Vec<DataValue>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArraySpec {
    Dimensions(Vec<Dimension>),
    /// `(..)`
    AssumedRank,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub lower: Option<Expr>,
    pub upper: UpperBound,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UpperBound {
    Expr(Expr),
    /// `*`
    Star,
    /// Nothing after the colon.
    Open,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProcedureInterface {
    Implicit,
    Named(Name),
    Returning(TypeSpec),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommonBlock {
    /// `None` for blank common.
    pub name: Option<Name>,
    pub entities: Vec<Entity>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamelistGroup {
    pub name: Name,
    pub members: Vec<Name>,
}

/// `objects / values /`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataSet {
    pub objects: Vec<Expr>,
    pub values: Vec<DataValue>,
}

/// `[repeat *] value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataValue {
    pub repeat: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeDefinition {
    pub name: Name,
    /// `Access`, `Abstract`, `Bind` and `Extends`.
    pub attributes: Vec<Attribute>,
    pub sequence: bool,
    /// From `structure /name/`, whose name a variable may have too.
    pub is_structure: bool,
    pub private_components: bool,
    /// `Variables` and `Procedures` declarations. The comments of `sequence`, `private` and
    /// `contains` lead the statement after them.
    pub components: Vec<Stmt>,
    pub private_bindings: bool,
    pub bindings: Vec<Binding>,
    pub end: Line,
}

/// A statement after `contains` in a type definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub line: Line,
    pub kind: BindingKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// `procedure(interface), attributes :: name => target, ...`
    Specific {
        interface: Option<Name>,
        attributes: Vec<Attribute>,
        names: Vec<(Name, Option<Name>)>,
    },
    Generic {
        access: Option<Access>,
        spec: GenericSpec,
        specifics: Vec<Name>,
    },
    Final(Vec<Name>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    pub is_abstract: bool,
    pub generic: Option<GenericSpec>,
    pub items: Vec<InterfaceItem>,
    pub end: Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InterfaceItem {
    Body(Box<Procedure>),
    /// `[module] procedure a, b`.
    Procedures {
        line: Line,
        names: Vec<Name>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum {
    /// The `enumerator` statements.
    pub enumerators: Vec<(Line, Vec<Entity>)>,
    pub end: Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IgnoreTkr {
    /// In lower case; `None` when no letters were given.
    pub letters: Option<String>,
    pub name: Name,
}
