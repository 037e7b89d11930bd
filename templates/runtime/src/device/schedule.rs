//! The host's half of the schedules in `include/cuf/schedules.cuh`.

use std::fmt;

use super::arg::Argument;
use super::geometry::Geometry;
use super::loops::{MAX_BLOCKS, MAX_REDUCING_BLOCKS};
use super::{Loops, ON_GPU, footprint};

const THREADS: i64 = 256;
const RELAY_LANES: i64 = 8;

/// With fewer threads than this, patches would leave a GPU idle. The CPU only runs them as a test.
const BUSY_THREADS: i64 = if ON_GPU { 1 << 17 } else { 0 };

/// Leaves room for a grid's stride past the last iteration.
const MAX_TRIPS: i64 = i32::MAX as i64 - (1 << 25);

/// How a kernel loop's iterations are dealt out, as its `CUF_FLAT`, `CUF_TILES` or `CUF_RELAY` says.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Schedule {
    mapping: Mapping,
    wide: i64,
    deep: i64,
    axis: usize,
    names_module_data: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mapping {
    Flat,
    Squares,
    Crossed,
    Relay,
}

/// `cuf::Divisor`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Divisor {
    value: u32,
    multiplier: u32,
    shift: u32,
}

impl Divisor {
    fn new(value: u32) -> Self {
        let power = u64::from(value).next_power_of_two();
        Self {
            value,
            multiplier: (((power - u64::from(value)) << 32) / u64::from(value) + 1) as u32,
            shift: power.ilog2(),
        }
    }
}

/// `cuf::Tiling<N>`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Tiling<const N: usize> {
    first: [i32; N],
    count: [i32; N],
    patches: [Divisor; N],
    rows: i32,
    wide: i32,
    deep: i32,
}

impl Schedule {
    const fn new(mapping: Mapping, wide: i64, deep: i64, axis: usize) -> Self {
        Self {
            mapping,
            wide,
            deep,
            axis,
            names_module_data: false,
        }
    }

    /// All loops counted as one, for a body that streams through memory.
    pub const fn flat(items: i64) -> Self {
        Self::new(Mapping::Flat, items, 1, 0)
    }

    /// Tiles whose blocks cover several rows, for iterations that share what they read.
    pub const fn squares(wide: i64, deep: i64, axis: usize) -> Self {
        Self::new(Mapping::Squares, wide, deep, axis)
    }

    /// Tiles whose warps cover several rows, for arrays that disagree on the fast subscript.
    pub const fn crossed(wide: i64, deep: i64, axis: usize) -> Self {
        Self::new(Mapping::Crossed, wide, deep, axis)
    }

    /// Several lanes for each iteration, for an inner loop that runs along memory.
    pub const fn relay() -> Self {
        Self::new(Mapping::Relay, 1, 1, 0)
    }

    /// Marks a loop that names module variables, which its arguments therefore must not be.
    pub const fn beside_module_data(mut self) -> Self {
        self.names_module_data = true;
        self
    }

    /// The launch of the tuned kernel, or `None` if this one is for the literal kernel.
    pub(super) fn plan<const N: usize>(
        &self,
        loops: &Loops<N>,
        arguments: &[Argument],
        reduces: bool,
    ) -> Option<(Tiling<N>, Geometry)> {
        let ((ranges, inner), count) = (loops.ranges()?, loops.nest.count);
        narrowed(*count.iter().max()?)?;
        let (wide, deep) = self.patch(&count, inner.len(), reduces)?;
        let mut patches = count;
        patches[self.axis] = div_ceil(count[self.axis], deep);
        let across =
            &patches[usize::from(!matches!(self.mapping, Mapping::Flat | Mapping::Relay))..];
        let rows = (across.iter()).try_fold(1, |rows: i64, &n| rows.checked_mul(n))?;
        let tiling = Tiling {
            first: ranges.map(|it| it.start),
            count: count.map(|n| n as i32),
            patches: patches.map(|n| Divisor::new(n as u32)),
            rows: narrowed(rows)?,
            wide: wide as i32,
            deep: deep as i32,
        };
        let geometry = self.geometry(count[0], wide, rows, reduces);
        footprint::suit_tuning(arguments, self.names_module_data).then_some((tiling, geometry))
    }

    /// The size of each thread's patch, unless the schedule would not pay.
    fn patch(&self, count: &[i64], inner_trips: usize, reduces: bool) -> Option<(i64, i64)> {
        let iterations = count.iter().fold(1, |all: i64, &n| all.saturating_mul(n));
        let threads = iterations / (self.wide * self.deep);
        match self.mapping {
            Mapping::Relay => (inner_trips >= 64).then_some((1, 1)),
            // A reduction also pays for each block.
            _ if reduces && threads >= BUSY_THREADS / 8 => Some((self.wide, self.deep)),
            // Jammed inner loops keep a GPU busy with fewer threads, but take many registers.
            _ if inner_trips > 0 => (threads >= BUSY_THREADS / 8 && count[0] >= 32 * self.wide)
                .then_some((self.wide, self.deep)),
            _ if threads < BUSY_THREADS => Some((1, 1)),
            _ => Some((self.wide, self.deep)),
        }
    }

    fn geometry(&self, columns: i64, wide: i64, rows: i64, reduces: bool) -> Geometry {
        let block = match self.mapping {
            Mapping::Relay => [RELAY_LANES, 16, 1],
            // Small blocks spread a few threads over all multiprocessors.
            Mapping::Flat if wide == 1 && !reduces && rows < BUSY_THREADS / 2 => [64, 1, 1],
            Mapping::Flat => [THREADS, 1, 1],
            _ => self.block(div_ceil(columns, wide), rows),
        };
        let (across, down) = match self.mapping {
            Mapping::Relay => (div_ceil(rows, block[1]), 1),
            Mapping::Flat => (div_ceil(rows, block[0] * wide), 1),
            _ => (
                div_ceil(columns, block[0] * block[2] * wide),
                div_ceil(rows, block[1]),
            ),
        };
        let grid = if reduces {
            let across = evenly_within(across, MAX_REDUCING_BLOCKS);
            [across, evenly_within(down, MAX_REDUCING_BLOCKS / across), 1]
        } else {
            [
                across,
                evenly_within(down, MAX_BLOCKS),
                div_ceil(down, MAX_BLOCKS),
            ]
        };
        let [grid, block] = [grid, block].map(|shape| shape.map(|n| n as u32));
        Geometry {
            grid,
            block,
            shared_bytes: 0,
        }
    }

    /// For this many patches along the first loop, and this many rows of them.
    fn block(&self, columns: i64, rows: i64) -> [i64; 3] {
        let (threads, longest) = match self.mapping {
            Mapping::Crossed if columns >= 32 && rows >= 8 => return [8, 8, 4],
            Mapping::Squares => (THREADS / 2, 32),
            _ => (THREADS, 128),
        };
        let lanes = match columns {
            // Short rows follow each other within a warp.
            ..48 => columns,
            _ => {
                32 * evenly_within(
                    div_ceil(columns, 32),
                    (longest / 32).max(threads / 32 / rows),
                )
            }
        };
        [lanes, (threads / lanes).min(rows), 1]
    }
}

/// The ending of the tuned kernel's name.
impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mapping {
            Mapping::Flat => write!(f, "Flat_{}", self.wide),
            Mapping::Relay => f.write_str("Relay"),
            _ => write!(f, "Tiles_{}x{}_{}", self.wide, self.deep, self.axis),
        }
    }
}

fn narrowed(trips: i64) -> Option<i32> {
    (trips <= MAX_TRIPS).then_some(trips as i32)
}

fn div_ceil(a: i64, b: i64) -> i64 {
    (a - 1) / b + 1
}

/// The size of each part, when `total` is cut evenly into parts of at most `limit`.
fn evenly_within(total: i64, limit: i64) -> i64 {
    div_ceil(total, div_ceil(total, limit))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::device::geometry::{MAX_GRID, MAX_THREADS};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn divisors_divide(bits in 0..31u32, value in 1..1u32 << 31, number in 0..1u32 << 31) {
            let Divisor { value, multiplier, shift } = Divisor::new((value >> bits).max(1));
            let high = ((u64::from(number) * u64::from(multiplier)) >> 32) as u32;
            prop_assert_eq!((high + number) >> shift, number / value);
        }

        #[test]
        fn launches_are_valid_and_cover_the_loops(
            sizes in [(1..1i64 << 30, 0..30u32), (1..1i64 << 30, 0..30u32)],
            schedule in prop::sample::select(vec![
                Schedule::squares(1, 4, 1), Schedule::squares(4, 4, 1), Schedule::crossed(1, 8, 1),
            ]),
        ) {
            let [n, m] = sizes.map(|(size, bits): (i64, u32)| (size >> bits).max(1));
            let (tiling, launch) = schedule.plan(&Loops::new([1..=n, 1..=m]), &[], false).unwrap();
            let [grid, block] = [launch.grid, launch.block].map(|it| it.map(i64::from));
            prop_assert!(launch.threads() <= MAX_THREADS && (0..3).all(|d| launch.grid[d] <= MAX_GRID[d]));
            prop_assert!(grid[0] * block[0] * block[2] * i64::from(tiling.wide) >= n);
            prop_assert!(grid[1] * grid[2] * block[1] * i64::from(tiling.deep) >= m);
        }
    }

    #[test]
    fn strided_and_huge_loops_are_left_to_the_literal_kernel() {
        let plan = |loops: Loops<1>| Schedule::flat(4).plan(&loops, &[], false);
        assert_eq!(
            plan(crate::array::range_by(9, 3, -1).into())
                .unwrap()
                .0
                .first,
            [3]
        );
        assert!(plan(crate::array::range_by(1, 9, 2).into()).is_none());
        assert!(plan((1..=1_i64 << 31).into()).is_none());
    }
}
