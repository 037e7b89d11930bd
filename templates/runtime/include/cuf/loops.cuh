// Kernel loops (`!$cuf kernel do`), and their literal schedule.
//
//   cuf::for_each(loops, total, [&](int i, int j, double& total) { total += a(i, j); });
//
// Any number of reductions come between the loops and the body. The body takes the indices, the
// one along which threads run first, and then its share of each reduction.
#pragma once

#include "reductions.cuh"
#include "tuple.cuh"

namespace cuf {
namespace detail {

// The indices of one iteration.
template <class I, int N>
struct Point {
  I index[N];

  // Calls `f(indices..., rest...)`.
  template <int D = N, class F, class... Rest>
  CUF_ACCESSOR void apply(const F& f, Rest&&... rest) const {
    if constexpr (D == 0) f(rest...);
    else apply<D - 1>(f, index[D - 1], rest...);
  }
};

template <class State, class At, class Start, class Step, class End>
CUF_ACCESSOR void run_phases(const At& point, int first, int last, const Start& start, const Step& step,
                             const End& end) {
  State state{};
  state.apply([&](auto&... carried) {
    point.apply(start, carried...);
    for (int k = first; k <= last; ++k) point.apply(step, k, carried...);
    point.apply(end, carried...);
  });
}

}  // namespace detail

// The iterations of a nest. No count is zero. src/device/loops.rs has the same layout.
template <int N>
struct Loops {
  static constexpr bool is_tuned = false;

  long long first[N], count[N], step[N];

  template <class Body, class... Values>
  CUF_ACCESSOR void run(const Body& body, Values&... values) const {
    each_point<(sizeof...(Values) > 0)>([&](const Point& point) { point.apply(body, values...); });
  }

  template <class State, class... Phases>
  CUF_ACCESSOR void run_split(int from, int to, const Phases&... phases) const {
    each_point<false>([&](const Point& point) { detail::run_phases<State>(point, from, to, phases...); });
  }

 private:
  using Point = detail::Point<long long, N>;

  // The iteration that has made `trips[d]` trips of each loop d.
  CUF_ACCESSOR Point after(const long long (&trips)[N]) const {
    Point point;
#if CUF_CPU
#pragma GCC unroll 7
#endif
    for (int d = 0; d < N; ++d) point.index[d] = first[d] + trips[d] * step[d];
    return point;
  }

  // The iterations of the loops from `D` outwards, counted as one loop.
  template <int D>
  CUF_ACCESSOR long long flat_count() const {
    long long total = 1;
    for (int d = D; d < N; ++d) total *= count[d];
    return total;
  }

  template <int D>
  CUF_ACCESSOR void unflatten(long long flat, long long (&trips)[N]) const {
    for (int d = D; d < N - 1; ++d) {
      trips[d] = flat % count[d];
      flat /= count[d];
    }
    trips[N - 1] = flat;
  }

#if CUF_CPU

  // Each block runs one stretch of the iterations, in order.
  template <bool, class Visit>
  CUF_ACCESSOR void each_point(const Visit& visit) const {
    const long long total = flat_count<0>(), blocks = gridDim.x, block = blockIdx.x;
    const long long share = total / blocks, extra = total % blocks;
    long long next = block * share + (block < extra ? block : extra);
    const long long end = next + share + (block < extra);
    while (next < end) {
      long long trips[N];
      unflatten<0>(next, trips);
      const long long start = trips[0];
      const long long stop = end - next < count[0] - start ? start + end - next : count[0];
      for (; trips[0] < stop; ++trips[0]) visit(after(trips));
      next += stop - start;
    }
  }

#else

  // The first loop runs along x, the next along y, and the rest along z.
  // Threads stride over what the grid does not cover.
  template <bool reduces, class Visit>
  CUF_ACCESSOR void each_point(const Visit& visit) const {
    const long long x0 = 1LL * blockIdx.x * blockDim.x + threadIdx.x, dx = 1LL * gridDim.x * blockDim.x;
    const long long y0 = blockIdx.y * blockDim.y + threadIdx.y, dy = gridDim.y * blockDim.y;
    const long long z0 = blockIdx.z * blockDim.z + threadIdx.z, dz = gridDim.z * blockDim.z;
    long long trips[N];
    const auto along_x = [&] {
      // Unrolling costs each thread a 64-bit division. Only in a reduction do most make many trips.
#pragma unroll(reduces ? 4 : 1)
      for (trips[0] = x0; trips[0] < count[0]; trips[0] += dx) visit(after(trips));
    };
    if constexpr (N == 1) {
      along_x();
    } else {
      const auto along_y = [&] {
#pragma unroll 1
        for (trips[1] = y0; trips[1] < count[1]; trips[1] += dy) along_x();
      };
      if constexpr (N == 2) {
        along_y();
      } else {
#pragma unroll 1
        for (long long z = z0; z < flat_count<2>(); z += dz) {
          unflatten<2>(z, trips);
          along_y();
        }
      }
    }
  }

#endif
};

namespace detail {

template <class Schedule, class Body, class... R>
CUF_ACCESSOR void reduce(const Schedule& loops, const Body& body, Partial<R>... partials) {
  loops.run(body, partials.value...);
  finish<(!CUF_CPU || Schedule::is_tuned)>(partials...);
}

// Moves `Reductions` arguments from the front to the back, which leaves the body first.
template <int Reductions, class Schedule, class First, class... Rest>
CUF_ACCESSOR void rotate(const Schedule& loops, First& first, Rest&... rest) {
  if constexpr (Reductions == 0) {
    reduce(loops, first, Partial<Rest>(rest)...);
  } else {
    rotate<Reductions - 1>(loops, rest..., first);
  }
}

}  // namespace detail

template <class Schedule, class... Arguments>
CUF_ACCESSOR void for_each(const Schedule loops, Arguments... reductions_then_body) {
  detail::rotate<sizeof...(Arguments) - 1>(loops, reductions_then_body...);
}

// A body in three parts: what precedes an inner loop from `first` to `last`, that loop's body, and
// what follows it. Each takes the indices and then the variables that they all share.
template <class... Carried, class Schedule, class Start, class Step, class End>
CUF_ACCESSOR void for_each_split(const Schedule loops, int first, int last, Start start, Step step, End end) {
  loops.template run_split<detail::Tuple<Carried...>>(first, last, start, step, end);
}

}  // namespace cuf
