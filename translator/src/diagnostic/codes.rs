//! The stable codes of diagnostics. A code is never renumbered or reused.

macro_rules! codes {
    ($($name:ident = $id:literal, $summary:literal;)*) => {
        /// The kind of a diagnostic. `E` codes are errors and `W` codes are warnings.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $(#[doc = $summary] $name,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),*];

            pub fn id(self) -> &'static str {
                match self {
                    $(Code::$name => $id,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Code::$name => $summary,)*
                }
            }
        }
    };
}

codes! {
    // Any stage.
    Unsupported = "E0001", "Valid Fortran that cuf2rs cannot translate.";
    Library = "E0002", "The program needs a library, or a C function, that cuf2rs cannot link yet.";

    // Source files: 01xx.
    MissingInclude = "E0101", "An include file was not found.";
    IncludeCycle = "E0102", "A file includes itself, or includes nest too deeply.";
    Preprocessor = "E0103", "A preprocessor directive or a macro call is malformed.";
    ErrorDirective = "E0104", "The preprocessor reached an `#error` directive.";
    Encoding = "E0105", "A string in a UTF-8 file holds bytes of another encoding.";
    WarningDirective = "W0101", "The preprocessor reached a `#warning` directive.";
    IgnoredDirectives = "W0102", "OpenMP or OpenACC directives are kept as comments and have no effect.";

    // Syntax: 02xx.
    Syntax = "E0201", "A statement cannot be parsed.";
    Unbalanced = "E0202", "A construct is not closed, or a statement stands outside its construct.";
    TooDeep = "E0203", "Constructs or expressions nest more deeply than cuf2rs can follow.";

    // Names and types: 03xx.
    MissingModule = "E0301", "A `use` statement names a module that no source defines.";
    UnknownName = "E0302", "A name, a component or a label is not declared.";
    Duplicate = "E0303", "One name has two definitions.";
    Circular = "E0304", "A module, a type or a declaration depends on itself.";
    WrongKindOfName = "E0305", "A name is used as something that it is not, such as a scalar as an array.";
    InvalidDeclaration = "E0306", "The parts of a declaration do not go together.";
    InvalidStatement = "E0307", "A statement is malformed, or cannot stand where it does.";
    TypeMismatch = "E0308", "A value has the wrong type or kind.";
    ShapeMismatch = "E0309", "An array has the wrong rank or shape.";
    NotConstant = "E0310", "A value must be known at translation time, and is not.";
    NotAssignable = "E0311", "A statement stores into something that cannot change.";
    Arguments = "E0312", "The arguments of a call or a constructor do not fit.";
    MissingProcedure = "E0313", "A procedure is called that no source defines.";
    RepeatedType = "W0301", "Two definitions of a derived type meet in a call, and are treated as one.";
    Pause = "W0302", "A `pause` statement does not wait.";
    ExtraArguments = "W0303", "A call without an interface passes more arguments than the procedure takes.";
    UnsetBound = "W0304", "The last bound of a dummy array uses a local variable, and is taken as `*`.";
    MissingInDeadCode = "W0305", "A branch that never runs calls a procedure that no source file defines.";
    UnusedMissingName = "W0310", "An interface body imports a name that the module lacks.";
    IntrinsicArguments = "E0380", "The arguments do not fit any form of an intrinsic procedure.";
    IntrinsicSide = "E0381", "An intrinsic is called in host code but only exists on the device, or the reverse.";

    // Device code: 04xx.
    HostDataOnDevice = "E0401", "Device code is given data that lives on the host.";
    DeviceDataOnHost = "E0402", "Host code is given data that lives on the device.";
    InvalidLaunch = "E0403", "A kernel is called without chevrons, or a launch or a kernel loop is malformed.";
    WrongSide = "E0404", "Device code does what only the host can, or the reverse.";
    TooMuchConstantData = "E0420", "The program has more `constant` data than a GPU holds.";
    CallWouldCrash = "W0410", "Host code calls a `host, device` subroutine that needs the device.";
    PrivateDeviceScalar = "W0420", "A device scalar that a kernel loop uses as a temporary is made private.";
    SerialLoop = "W0421", "A kernel loop whose iterations depend on each other runs in order.";
    MaybeUnassigned = "W0422", "An iteration of a kernel loop may read a scalar before it assigns it.";

    BlockTooLarge = "W0440", "A launch asks for more threads than a block can have.";
    DivergentBarrier = "W0441", "A barrier stands where only some threads of a block may reach it.";
    RacingWrite = "W0442", "Many threads write one scalar at once.";

    // Output: 05xx.
    WouldOverwrite = "E0501", "The output would replace a file that cuf2rs did not write.";
    NothingToTranslate = "E0502", "The sources hold no program unit.";
    Conflict = "E0503", "An edit to the output conflicts with the new translation.";
    Configuration = "E0504", "`cuf2rs.toml` has a mistake.";
    NotTranslated = "W0501", "`--keep-going` made a stub of a procedure, or left a declaration out.";
    NotExported = "W0520", "A `bind(c)` procedure has an argument that C could not pass, and is not exported.";
}

impl Code {
    /// Whether it tells of a race or another mistake in the original that compilers accept.
    pub fn is_hazard(self) -> bool {
        self.id().starts_with("W04")
    }
}
