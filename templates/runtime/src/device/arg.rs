//! The arguments of a launch: one function for each way that a kernel can take a parameter.

use std::ffi::c_void;

use std::mem::MaybeUninit;
use std::ptr;

use super::footprint::Placed;
use super::reduction::{Reduction, Target};
use super::{DeviceData, DeviceView};

/// How many of a scheduled loop's arguments can be `__restrict__`.
const UNALIASED: usize = 24;

/// One argument, which borrows what it was made from.
pub struct Argument<'a> {
    pub(super) kind: Kind,
    /// The device data that it stands for, if any.
    pub(super) data: Option<&'a dyn Placed>,
    pub(super) is_written: bool,
}

pub(super) enum Kind {
    Borrowed(*const c_void, usize),
    Address(*mut c_void),
    Reduction(Reduction),
}

impl<'a> Argument<'a> {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            data: None,
            is_written: true,
        }
    }

    fn standing_for(self, data: &'a dyn Placed) -> Self {
        Self {
            data: Some(data),
            ..self
        }
    }

    /// Where the parameter's bytes are, and how many.
    pub(super) fn bytes(&self) -> (*const c_void, usize) {
        match &self.kind {
            &Kind::Borrowed(start, size) => (start, size),
            Kind::Address(address) => bytes_of(address),
            Kind::Reduction(reduction) => bytes_of(&reduction.parameter),
        }
    }
}

/// A launch's arguments as the back ends take them.
#[derive(Default)]
pub(super) struct Parameters {
    pub starts: Vec<*const c_void>,
    pub sizes: Vec<usize>,
    packed: Vec<MaybeUninit<u64>>,
}

impl Parameters {
    /// With `as_one`, they become what `CUF_ENTRY` takes: one tuple, and then some addresses again.
    pub fn fill<'a>(
        &mut self,
        arguments: impl Iterator<Item = &'a Argument<'a>> + Clone,
        as_one: bool,
    ) {
        self.starts.clear();
        self.sizes.clear();
        self.packed.clear();
        for (start, size) in arguments.clone().map(Argument::bytes) {
            if as_one {
                let used = self.packed.len();
                (self.packed).resize(used + size.div_ceil(8), MaybeUninit::new(0));
                let slot = self.packed[used..].as_mut_ptr().cast();
                // SAFETY: the argument borrows its bytes, and the slot has room for them.
                unsafe { start.copy_to_nonoverlapping(slot, size) };
            } else {
                self.starts.push(start);
                self.sizes.push(size);
            }
        }
        if as_one {
            self.starts.push(self.packed.as_ptr().cast());
            self.sizes.push(size_of_val(&self.packed[..]));
            // The loops come first. A descriptor starts with the address of its data.
            let mut addresses = arguments.skip(1).map(|it| it.data.map(|_| it.bytes().0));
            for _ in 0..UNALIASED {
                self.starts
                    .push(addresses.next().flatten().unwrap_or(bytes_of(&0_usize).0));
                self.sizes.push(size_of::<usize>());
            }
        }
    }
}

/// C++ gives an empty struct one byte, and so does this.
fn bytes_of<T>(value: &T) -> (*const c_void, usize) {
    match size_of::<T>() {
        0 => bytes_of::<u8>(&0),
        size => (ptr::from_ref(value).cast(), size),
    }
}

/// For a parameter `T`.
pub fn value<T>(value: &T) -> Argument<'_> {
    let (start, size) = bytes_of(value);
    Argument::new(Kind::Borrowed(start, size))
}

/// For a parameter `cuf::Array<T, N>`.
pub fn array<T, const N: usize>(view: &DeviceView<T, N>) -> Argument<'_> {
    value(view).standing_for(view.descriptor())
}

/// [`array()`], for an array that a scheduled loop only reads. Inputs may overlap each other.
pub fn input<T, const N: usize>(view: &DeviceView<T, N>) -> Argument<'_> {
    Argument {
        is_written: false,
        ..array(view)
    }
}

/// [`array()`], with null data if the argument is absent.
pub fn optional_array<T, const N: usize>(view: Option<&DeviceView<T, N>>) -> Argument<'_> {
    // Larger than a descriptor of rank 15.
    static ZEROS: [i64; 48] = [0; 48];
    let size = const {
        assert!(size_of::<DeviceView<T, N>>() <= size_of::<[i64; 48]>());
        size_of::<DeviceView<T, N>>()
    };
    view.map_or(
        Argument::new(Kind::Borrowed(ZEROS.as_ptr().cast(), size)),
        array,
    )
}

/// For a parameter `T*` or `T&`: the first element.
pub fn address<T, const N: usize>(view: &DeviceView<T, N>) -> Argument<'_> {
    let first = view.descriptor().data();
    Argument::new(Kind::Address(first.cast())).standing_for(view.descriptor())
}

/// [`address`], or null if the argument is absent.
pub fn optional_address<T, const N: usize>(view: Option<&DeviceView<T, N>>) -> Argument<'_> {
    view.map_or(Argument::new(Kind::Address(ptr::null_mut())), address)
}

/// For a parameter of a kernel loop such as `cuf::Sum<T>`. The target's value is folded in.
#[track_caller]
pub fn reduce<'a, T: DeviceData>(target: impl Target<T> + 'a) -> Argument<'a> {
    Argument::new(Kind::Reduction(Reduction::new(target)))
}
