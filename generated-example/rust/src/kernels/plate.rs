use cuf_runtime::device::{Kernel, Schedule, Target, arg};
use cuf_runtime::prelude::*;

use crate::kernels::IMAGE;
use crate::plate::{Mesh, Wp};

/// Launches `plate_diffuse`.
pub fn diffuse(
    launch: Launch,
    grid: Mesh,
    old: &DeviceView<Wp, 1>,
    new_: &DeviceView<Wp, 1>,
) {
    static KERNEL: Kernel = Kernel::new(&IMAGE, "plate_diffuse");
    let arguments = [arg::value(&grid), arg::address(old), arg::address(new_)];
    // SAFETY: the arguments match the kernel's parameters in kernels/plate.cu.
    unsafe {
        KERNEL.launch(launch, arguments);
    }
}

/// Launches `plate_measure_peak`.
pub fn measure_peak(
    loops: impl Into<Loops<2>>,
    now: &DeviceView<Wp, 2>,
    peak: impl Target<Wp>,
    total: impl Target<Wp>,
) {
    static KERNEL: Kernel = Kernel::new(&IMAGE, "plate_measure_peak").scheduled(Schedule::flat(4));
    let arguments = [arg::input(now), arg::reduce(peak), arg::reduce(total)];
    // SAFETY: the arguments match the kernel's parameters in kernels/plate.cu.
    unsafe {
        KERNEL.launch_loops(loops.into(), arguments);
    }
}
