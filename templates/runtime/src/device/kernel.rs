//! Compiled device code, and launching it.

use std::cell::Cell;

use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::arg::{self, Argument, Parameters};
use super::backend::{self, Code, Function, Module};
use super::context::{self, MAX_DEVICES};
use super::error::{Error, OrFail, Result};
use super::geometry::Geometry;
use super::{Launch, Loops, Schedule, Stream, attribute, reduction, trace, warn};

/// Something that is looked up once on each device.
struct PerDevice<T>([OnceLock<Result<T>>; MAX_DEVICES]);

impl<T> PerDevice<T> {
    const fn new() -> Self {
        Self([const { OnceLock::new() }; MAX_DEVICES])
    }

    #[inline]
    fn get(&self, find: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.0[context::current()?]
            .get_or_init(find)
            .as_ref()
            .map_err(|&error| error)
    }
}

/// All the device code of a crate. The build script writes the expression that makes it.
pub struct Image {
    code: Code,
    modules: PerDevice<Module>,
}

impl Image {
    /// # Safety
    /// `code` must be what `cuf-build` compiled for this back end.
    pub const unsafe fn new(code: Code) -> Self {
        Self {
            code,
            modules: PerDevice::new(),
        }
    }

    pub(super) fn module(&self) -> Result<Module> {
        // SAFETY: the caller of `new` vouched for the code.
        self.modules
            .get(|| unsafe { Module::load(self.code) })
            .copied()
    }
}

/// One kernel of an [`Image`].
pub struct Kernel {
    image: &'static Image,
    name: &'static str,
    may_stop: bool,
    cooperative: bool,
    recursive: bool,
    warned: AtomicBool,
    schedule: Option<Schedule>,
    functions: PerDevice<Function>,
    tuned: PerDevice<Function>,
}

impl Kernel {
    /// The kernel with this C name.
    pub const fn new(image: &'static Image, name: &'static str) -> Self {
        Self {
            image,
            name,
            may_stop: false,
            cooperative: false,
            recursive: false,
            warned: AtomicBool::new(false),
            schedule: None,
            functions: PerDevice::new(),
            tuned: PerDevice::new(),
        }
    }

    /// Marks a kernel that can reach `cuf::stop`, so that the report can name it.
    #[must_use]
    pub const fn may_stop(mut self) -> Self {
        self.may_stop = true;
        self
    }

    /// Marks a kernel whose blocks all run at once, so that it can call `cuf::sync_grid`.
    #[must_use]
    pub const fn cooperative(mut self) -> Self {
        self.cooperative = true;
        self
    }

    /// Marks a kernel that reaches a recursive procedure, so that nvcc cannot size its stack.
    #[must_use]
    pub const fn recursive(mut self) -> Self {
        self.recursive = true;
        self
    }

    /// Marks a loop that its schedule has made into two kernels.
    #[must_use]
    pub const fn scheduled(mut self, schedule: Schedule) -> Self {
        self.schedule = Some(schedule);
        self
    }

    /// Its C name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is marked with [`Self::may_stop`].
    pub fn can_stop(&self) -> bool {
        self.may_stop
    }

    /// Whether it is marked with [`Self::cooperative`].
    pub fn is_cooperative(&self) -> bool {
        self.cooperative
    }

    #[inline]
    pub(crate) fn function(&self) -> Result<&Function> {
        let suffix = self.schedule.map_or("", |_| "_Literal");
        self.functions.get(|| self.load(suffix))
    }

    fn load(&self, suffix: impl Display) -> Result<Function> {
        let function = (self.image.module()?).function(&format!("{}{suffix}", self.name))?;
        if self.recursive {
            function.reserve_stack()?;
        }
        Ok(function)
    }

    /// The tuned kernel, where the back end runs those.
    fn tuned(&self) -> Option<(&Function, Schedule)> {
        let schedule = self.schedule.filter(|_| backend::runs_tuned_loops())?;
        match self.tuned.get(|| self.load(format_args!("_{schedule}"))) {
            Err(_) if !super::ON_GPU => None,
            found => Some((found.or_fail("loading a kernel loop's schedule"), schedule)),
        }
    }

    /// `call kernel<<<...>>>(arguments)`. As in CUDA, an invalid launch only sets the last error;
    /// the first also prints a warning.
    ///
    /// # Safety
    /// The arguments must match the kernel's parameters, and the kernel must stay within them.
    #[track_caller]
    pub unsafe fn launch<const K: usize>(&'static self, launch: Launch, arguments: [Argument; K]) {
        // SAFETY: passed on from the caller.
        unsafe { self.launch_slice(launch, &arguments) }
    }

    #[track_caller]
    unsafe fn launch_slice(&'static self, launch: Launch, arguments: &[Argument]) {
        let function = self.function().or_fail("loading a kernel");
        let geometry = Geometry::new(
            launch.grid.unwrap_or(1.into()),
            launch.block,
            launch.shared_bytes,
        );
        let Some((mut geometry, stream)) = self.accept(geometry, launch.stream) else {
            return;
        };
        if launch.grid.is_none() {
            let count =
                backend::device_attribute(context::selected(), attribute::MULTIPROCESSOR_COUNT);
            let each = function.resident_blocks(geometry.threads(), geometry.shared_bytes);
            geometry.grid[0] = count.unwrap_or(1) as u32 * each.unwrap_or(1).max(1);
        }
        // SAFETY: passed on from the caller.
        self.conclude(geometry, unsafe {
            self.start(function, geometry, stream, None, arguments)
        });
    }

    /// A kernel loop. `loops` becomes the kernel's first parameter; if any loop is empty, nothing
    /// is launched.
    ///
    /// # Safety
    /// As for [`Self::launch`].
    #[track_caller]
    pub unsafe fn launch_loops<const N: usize, const K: usize>(
        &'static self,
        loops: Loops<N>,
        mut arguments: [Argument; K],
    ) {
        // SAFETY: passed on from the caller.
        unsafe { self.launch_nest(&loops, &mut arguments) }
    }

    #[track_caller]
    unsafe fn launch_nest<const N: usize>(
        &'static self,
        loops: &Loops<N>,
        arguments: &mut [Argument],
    ) {
        let Loops { nest, chevrons, .. } = loops;
        if nest.count.contains(&0) {
            return;
        }
        let reduces = reduction::count(arguments) > 0;
        let tuned = self.tuned().and_then(|(function, schedule)| {
            Some((function, schedule.plan(loops, arguments, reduces)?))
        });
        let (function, first, geometry) = match &tuned {
            Some((function, (tiling, geometry))) => (*function, arg::value(tiling), Ok(*geometry)),
            None => {
                let function = self.function().or_fail("loading a kernel");
                let iterations =
                    (nest.count.iter()).fold(1, |all: u64, &n| all.saturating_mul(n as u64));
                let geometry = chevrons.geometry(&nest.count, reduces);
                (
                    function,
                    arg::value(nest),
                    geometry.map(|it| backend::loop_geometry(it, iterations)),
                )
            }
        };
        // SAFETY: passed on from the caller.
        unsafe { self.launch_planned(function, geometry, chevrons.stream, &first, arguments) }
    }

    #[track_caller]
    unsafe fn launch_planned(
        &'static self,
        function: &Function,
        geometry: std::result::Result<Geometry, String>,
        stream: Option<i64>,
        first: &Argument,
        arguments: &mut [Argument],
    ) {
        let Some((geometry, stream)) = self.accept(geometry, stream) else {
            return;
        };
        // SAFETY: passed on from the caller.
        let start = |arguments: &[Argument]| unsafe {
            self.start(function, geometry, stream, Some(first), arguments)
        };
        let result = match reduction::count(arguments) {
            0 => start(arguments),
            _ => reduction::around(arguments, geometry.blocks() as usize, stream, start),
        };
        self.conclude(geometry, result);
    }

    /// # Safety
    /// As for [`Self::launch`].
    pub(super) unsafe fn start(
        &'static self,
        function: &Function,
        geometry: Geometry,
        stream: Stream,
        first: Option<&Argument>,
        rest: &[Argument],
    ) -> Result {
        thread_local! {
            /// Reused, so that a launch allocates nothing.
            static REUSED: Cell<Parameters> = Cell::default();
        }
        let mut parameters = REUSED.take();
        parameters.fill(first.into_iter().chain(rest), self.schedule.is_some());
        let Parameters { starts, sizes, .. } = &parameters;
        // SAFETY: passed on from the caller.
        let result = unsafe { function.launch(self, geometry, stream, starts, sizes) };
        REUSED.set(parameters);
        result
    }

    fn accept(
        &self,
        geometry: std::result::Result<Geometry, String>,
        stream: Option<i64>,
    ) -> Option<(Geometry, Stream)> {
        match (geometry, Stream::or_default(stream)) {
            (Ok(geometry), Ok(stream)) => return Some((geometry, stream)),
            (Err(limit), _) => self.refuse(Error::INVALID_CONFIGURATION, limit),
            (_, Err(error)) => self.refuse(error, "its stream does not exist"),
        }
        None
    }

    #[track_caller]
    fn conclude(&self, geometry: Geometry, result: Result) {
        const DEFAULT_SHARED_BYTES: u32 = 48 * 1024;
        match result {
            Ok(()) => trace::launched(self.name),
            // An earlier kernel failed. The next wait says so again.
            Err(error) if error.is_fault() => context::report_kernel_failure_if(error.record()),
            Err(error @ Error::INVALID_VALUE) if geometry.shared_bytes > DEFAULT_SHARED_BYTES => {
                let limit = format!(
                    "the limit is {DEFAULT_SHARED_BYTES} unless cudaFuncSetAttribute raises it"
                );
                self.refuse(error, format_args!("it has {geometry}; {limit}"));
            }
            Err(error) => self.refuse(error, format_args!("{error}, with {geometry}")),
        }
    }

    #[cold]
    fn refuse(&self, error: Error, cause: impl Display) {
        error.record();
        if !self.warned.swap(true, Relaxed) {
            warn(format_args!(
                "kernel `{}` was not launched: {cause}",
                self.name
            ));
        }
    }
}
