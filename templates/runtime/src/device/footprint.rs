//! What a tuned kernel loop takes for granted about its arrays, checked before each launch.

use std::ops::Range;

use super::arg::Argument;
use crate::shared::Descriptor;

/// Device data of any type and rank.
pub(super) trait Placed {
    /// From its first byte to its last.
    fn bytes(&self) -> Range<usize>;

    /// Whether its first stride is one, and its subscripts and offsets fit in 32 bits.
    fn is_narrow(&self) -> bool;

    /// Whether it starts at a multiple of its elements' size, if one load could move an element.
    fn is_aligned(&self) -> bool;

    /// Whether it may lie in a module variable that kernels can also name.
    fn may_be_in_image(&self) -> bool;
}

impl<T, const N: usize> Placed for Descriptor<T, N> {
    fn bytes(&self) -> Range<usize> {
        let at = |offset: i64| self.data().wrapping_offset(offset as isize).addr();
        let span = self.layout().span();
        span.map_or(0..0, |(lowest, highest)| at(lowest)..at(highest + 1))
    }

    fn is_narrow(&self) -> bool {
        let (layout, fits) = (self.layout(), |n: i64| i32::try_from(n).is_ok());
        let (lower, extents) = (layout.shape().lower(), layout.shape().extents());
        layout.span().is_none_or(|(lowest, highest)| {
            fits(highest - lowest)
                && (N == 0 || extents[0] == 1 || layout.strides()[0] == 1)
                && (0..N).all(|d| fits(lower[d]) && fits(lower[d] + extents[d]))
        })
    }

    fn is_aligned(&self) -> bool {
        !matches!(size_of::<T>(), 8 | 16) || self.data().addr().is_multiple_of(size_of::<T>())
    }

    fn may_be_in_image(&self) -> bool {
        self.owner().is_some_and(|owner| owner.is_never_freed())
    }
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether all are narrow and aligned, and none that is written overlaps another.
pub(super) fn suit_tuning(arguments: &[Argument], names_module_data: bool) -> bool {
    let all = || (arguments.iter().enumerate()).filter_map(|(k, it)| Some((k, it.data?)));
    all().all(|(k, data)| {
        let is_alone = || {
            let own = data.bytes();
            all().all(|(j, other)| j == k || !overlap(&own, &other.bytes()))
        };
        data.is_narrow()
            && data.is_aligned()
            && !(names_module_data && data.may_be_in_image())
            && (!arguments[k].is_written || is_alone())
    })
}
