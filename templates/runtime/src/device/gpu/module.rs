//! Loading an image, finding its kernels and variables, and launching the kernels.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Mutex;

use cudarc::driver::sys;

use super::device::{cache_kind, limit, set_limit};
use super::{check, enumeration, output, pointer, stop, wait_for_unordered_work};
use crate::device::error::{Error, Result};
use crate::device::geometry::Geometry;
use crate::device::{Kernel, Stream, lock, warn};

/// A fatbin.
pub(crate) type Code = &'static [u8];

const NO_BINARY_FOR_GPU: Error = Error(209);

/// An image on one device. It stays loaded until the process ends.
#[derive(Clone, Copy)]
pub(crate) struct Module(sys::CUmodule);

pub(crate) struct Function(sys::CUfunction);

// SAFETY: any thread may use the driver's handles.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Sync for Module {}
// SAFETY: as above.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Module {
    /// # Safety
    /// `code` must be a fatbin that includes `cuf/backend.cuh`.
    pub(crate) unsafe fn load(code: Code) -> Result<Self> {
        static LOADING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = lock(&LOADING);
        // SAFETY: passed on from the caller.
        let loaded =
            output(|module| unsafe { sys::cuModuleLoadData(module, code.as_ptr().cast()) });
        if loaded == Err(NO_BINARY_FOR_GPU) {
            warn(
                "the kernels were built for other GPUs: rebuild with CUF_CUDA_ARCH set for this one",
            );
        }
        let module = Self(loaded?);
        stop::connect(module)?;
        Ok(module)
    }

    pub(crate) fn function(self, name: &str) -> Result<Function> {
        let name = CString::new(name).map_err(|_| Error::INVALID_VALUE)?;
        // SAFETY: the module is loaded.
        output(|function| unsafe { sys::cuModuleGetFunction(function, self.0, name.as_ptr()) })
            .map(Function)
    }

    /// The address and the size of a variable.
    pub(crate) fn variable(self, name: &str) -> Result<(*mut u8, usize)> {
        let name = CString::new(mangled(name)).map_err(|_| Error::INVALID_VALUE)?;
        let mut bytes = 0;
        // SAFETY: the module is loaded.
        let address = output(|address| unsafe {
            sys::cuModuleGetGlobal_v2(address, &raw mut bytes, self.0, name.as_ptr())
        })?;
        Ok((pointer(address), bytes))
    }
}

/// The symbol of a C++ variable, from its qualified name.
fn mangled(name: &str) -> String {
    if !name.contains("::") {
        return name.into();
    }
    let parts = name.split("::").map(|part| format!("{}{part}", part.len()));
    format!("_ZN{}E", String::from_iter(parts))
}

pub(crate) fn runs_tuned_loops() -> bool {
    true
}

pub(crate) fn loop_geometry(on_gpu: Geometry, _iterations: u64) -> Geometry {
    on_gpu
}

impl Function {
    /// # Safety
    /// `arguments` must point to values of the kernel's parameter types.
    pub(crate) unsafe fn launch(
        &self,
        kernel: &'static Kernel,
        geometry: Geometry,
        stream: Stream,
        arguments: &[*const c_void],
        _sizes: &[usize],
    ) -> Result {
        let Geometry {
            grid: [gx, gy, gz],
            block: [bx, by, bz],
            shared_bytes,
        } = geometry;
        let (raw, arguments) = (stream.raw(), arguments.as_ptr().cast_mut().cast());
        // SAFETY: passed on from the caller. The driver copies the arguments and changes none.
        check(unsafe {
            if kernel.is_cooperative() {
                // `cuf::sync_grid` has one counter for all kernels.
                wait_for_unordered_work()?;
                sys::cuLaunchCooperativeKernel(
                    self.0,
                    gx,
                    gy,
                    gz,
                    bx,
                    by,
                    bz,
                    shared_bytes,
                    raw,
                    arguments,
                )
            } else {
                let extra = ptr::null_mut();
                sys::cuLaunchKernel(
                    self.0,
                    gx,
                    gy,
                    gz,
                    bx,
                    by,
                    bz,
                    shared_bytes,
                    raw,
                    arguments,
                    extra,
                )
            }
        })?;
        if kernel.can_stop() {
            stop::note_launch(kernel, stream);
        }
        Ok(())
    }

    /// How many such blocks one multiprocessor holds at once.
    pub(crate) fn resident_blocks(&self, threads: u32, shared_bytes: u32) -> Result<u32> {
        let (threads, bytes) = (threads as i32, shared_bytes as usize);
        // SAFETY: the function is loaded.
        let blocks = output(|blocks| unsafe {
            sys::cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, self.0, threads, bytes)
        })?;
        Ok(blocks as u32)
    }

    /// By default the kernel's own frame and all its recursive calls share 1 KiB.
    pub(crate) fn reserve_stack(&self) -> Result {
        const FRAME_BYTES: u32 = 3;
        const STACK_LIMIT: u32 = 0;
        const FOR_CALLS: usize = 4096;
        let wanted = self.attribute(FRAME_BYTES)? as usize + FOR_CALLS;
        set_limit(STACK_LIMIT, limit(STACK_LIMIT)?.max(wanted))
    }

    pub(crate) fn attribute(&self, attribute: u32) -> Result<i32> {
        let attribute = attribute_kind(attribute)?;
        // SAFETY: the function is loaded.
        output(|value| unsafe { sys::cuFuncGetAttribute(value, attribute, self.0) })
    }

    pub(crate) fn set_attribute(&self, attribute: u32, value: i32) -> Result {
        // SAFETY: the function is loaded.
        check(unsafe { sys::cuFuncSetAttribute(self.0, attribute_kind(attribute)?, value) })
    }

    pub(crate) fn prefer_cache(&self, preference: u32) -> Result {
        // SAFETY: the function is loaded.
        check(unsafe { sys::cuFuncSetCacheConfig(self.0, cache_kind(preference)?) })
    }
}

fn attribute_kind(attribute: u32) -> Result<sys::CUfunction_attribute> {
    // SAFETY: CUDA 12.0 defines each of these attributes.
    unsafe { enumeration(attribute, 0..=15) }
}
