//! Finding the kernels and variables of an image, and launching the kernels.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{iter, mem, slice};

use super::abi::{Entry, Symbol};
use super::grid::{Grid, Outcome};
use super::{MAX_SHARED_BYTES, SETTINGS, streams};
use crate::device::error::{Error, Result};
use crate::device::geometry::{Geometry, MAX_THREADS};
use crate::device::{Kernel, Stream, function_attribute, lock};
use crate::process::fail;

/// The function that `CUF_IMAGE` defines.
pub(crate) type Code = unsafe extern "C" fn() -> *const c_void;

const NOT_FOUND: Error = Error(500);
const COOPERATIVE_LAUNCH_TOO_LARGE: Error = Error(720);

/// What a block gets unless `cudaFuncSetAttribute` allows more.
pub(super) const DEFAULT_SHARED_BYTES: u32 = 48 * 1024;

/// A cooperative launch may be as large as an H100 can hold.
const MAX_RESIDENT_MULTIPROCESSORS: u64 = 132;

/// There is one of each module variable, so changing device swaps its contents.
struct Variables {
    resident: usize,
    /// Each variable with its contents on every device.
    saved: Vec<(&'static Symbol, Vec<Vec<u8>>)>,
}

static VARIABLES: Mutex<Variables> = Mutex::new(Variables {
    resident: 0,
    saved: Vec::new(),
});

/// # Safety
/// `symbol` must be a variable, and no kernel may run while the result is in use.
unsafe fn contents<'a>(symbol: &Symbol) -> &'a mut [u8] {
    // SAFETY: passed on from the caller.
    unsafe { slice::from_raw_parts_mut(symbol.address, symbol.sizes().sum()) }
}

pub(crate) fn activate(device: usize) -> Result {
    let mut variables = lock(&VARIABLES);
    let before = mem::replace(&mut variables.resident, device);
    for (symbol, copies) in variables.saved.iter_mut().filter(|_| before != device) {
        // SAFETY: only variables are saved, and this thread's kernels have finished.
        let live = unsafe { contents(symbol) };
        copies[before].copy_from_slice(live);
        live.copy_from_slice(&copies[device]);
    }
    Ok(())
}

#[derive(Clone, Copy)]
pub(crate) struct Module(Option<&'static Symbol>);

impl Module {
    /// # Safety
    /// `code` must come from `CUF_IMAGE`.
    pub(crate) unsafe fn load(code: Code) -> Result<Self> {
        // SAFETY: such a function returns the head of the list of symbols.
        let module = Self(unsafe { code().cast::<Symbol>().as_ref() });
        let saved = &mut lock(&VARIABLES).saved;
        for symbol in module.symbols().filter(|symbol| symbol.is_variable) {
            if SETTINGS.devices > 1 && !saved.iter().any(|(s, _)| s.address == symbol.address) {
                // SAFETY: this is the first load, so no kernel of the image has started.
                let initial = unsafe { contents(symbol) }.to_vec();
                saved.push((symbol, vec![initial; SETTINGS.devices]));
            }
        }
        Ok(module)
    }

    fn symbols(self) -> impl Iterator<Item = &'static Symbol> {
        iter::successors(self.0, |symbol| symbol.next)
    }

    fn find(self, name: &str, is_variable: bool) -> Result<&'static Symbol> {
        let wanted = |s: &&Symbol| s.is_variable == is_variable && s.name() == name.as_bytes();
        self.symbols().find(wanted).ok_or(NOT_FOUND)
    }

    pub(crate) fn function(self, name: &str) -> Result<Function> {
        let symbol = self.find(name, false)?;
        Ok(Function {
            symbol,
            shared_limit: AtomicU32::new(DEFAULT_SHARED_BYTES),
        })
    }

    /// The address and the size of a variable.
    pub(crate) fn variable(self, name: &str) -> Result<(*mut u8, usize)> {
        self.find(name, true)
            .map(|symbol| (symbol.address, symbol.sizes().sum()))
    }
}

/// They are slower here, so they only run to be tested.
pub(crate) fn runs_tuned_loops() -> bool {
    SETTINGS.reversed
}

/// A kernel loop runs as stretches of iterations, each a block of one thread. Their number does
/// not depend on the machine, so neither do the results of reductions.
pub(crate) fn loop_geometry(on_gpu: Geometry, iterations: u64) -> Geometry {
    let threads = on_gpu.blocks().saturating_mul(on_gpu.threads().into());
    // Long loops get more stretches than any machine has cores, to keep each partial sum short.
    let stretches = (iterations / 64)
        .clamp(1, 64)
        .max((iterations / 8192).min(4096));
    Geometry {
        grid: [stretches.min(threads) as u32, 1, 1],
        block: [1; 3],
        ..on_gpu
    }
}

pub(crate) struct Function {
    symbol: &'static Symbol,
    shared_limit: AtomicU32,
}

impl Function {
    /// # Safety
    /// `arguments` must point to values of the kernel's parameter types, which are `sizes` long.
    pub(crate) unsafe fn launch(
        &self,
        kernel: &'static Kernel,
        geometry: Geometry,
        _: Stream,
        arguments: &[*const c_void],
        sizes: &[usize],
    ) -> Result {
        if !self.symbol.sizes().eq(sizes.iter().copied()) {
            let (name, expected) = (kernel.name(), Vec::from_iter(self.symbol.sizes()));
            fail(format_args!(
                "kernel `{name}` has parameters of {expected:?} bytes, but is given {sizes:?}"
            ));
        }
        if geometry.shared_bytes > self.shared_limit.load(Relaxed) {
            return Err(Error::INVALID_VALUE);
        }
        if kernel.is_cooperative() {
            let each = self.resident_blocks(geometry.threads(), geometry.shared_bytes)?;
            if geometry.blocks() > u64::from(each) * MAX_RESIDENT_MULTIPROCESSORS {
                return Err(COOPERATIVE_LAUNCH_TOO_LARGE);
            }
        }
        streams::unless_failed(|| {
            // SAFETY: `CUF_KERNEL` registers a function of this type.
            let entry = unsafe { mem::transmute::<*mut u8, Entry>(self.symbol.address) };
            let grid = Grid {
                kernel,
                entry,
                geometry,
                arguments,
                outcome: Outcome::default(),
            };
            grid.run();
            grid.outcome
        });
        Ok(())
    }

    /// How many such blocks one multiprocessor holds at once.
    pub(crate) fn resident_blocks(&self, threads: u32, shared_bytes: u32) -> Result<u32> {
        match threads {
            0 => Err(Error::INVALID_VALUE),
            1..=MAX_THREADS => {
                let by_threads = (2 * MAX_THREADS / threads.next_multiple_of(32)).min(32);
                Ok(by_threads.min(MAX_SHARED_BYTES / shared_bytes.max(1)))
            }
            _ => Ok(0),
        }
    }

    pub(crate) fn reserve_stack(&self) -> Result {
        Ok(())
    }

    pub(crate) fn attribute(&self, attribute: u32) -> Result<i32> {
        Ok(match attribute {
            function_attribute::MAX_THREADS => MAX_THREADS as i32,
            function_attribute::MAX_DYNAMIC_SHARED_BYTES => self.shared_limit.load(Relaxed) as i32,
            _ => 0,
        })
    }

    pub(crate) fn set_attribute(&self, attribute: u32, value: i32) -> Result {
        if attribute == function_attribute::MAX_DYNAMIC_SHARED_BYTES {
            let bytes = u32::try_from(value)
                .ok()
                .filter(|&bytes| bytes <= MAX_SHARED_BYTES);
            self.shared_limit
                .store(bytes.ok_or(Error::INVALID_VALUE)?, Relaxed);
        }
        Ok(())
    }

    pub(crate) fn prefer_cache(&self, _: u32) -> Result {
        Ok(())
    }
}
