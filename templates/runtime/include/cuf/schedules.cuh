// The tuned schedules of kernel loops: which thread runs which iterations.
//
// Each has the methods of `Loops`, and works only where the indices fit in 32 bits and rise by one.
// src/device/schedule.rs checks that, fills in the `Tiling`, and shapes the launch.
#pragma once

#include "loops.cuh"

namespace cuf {

// Divides numbers below 2^31 by multiplying.
struct Divisor {
  unsigned value, multiplier, shift;

  // Returns the remainder, and leaves the quotient in `number`.
  CUF_ACCESSOR int take_from(int& number) const {
    const int quotient = (unsigned((1ULL * unsigned(number) * multiplier) >> 32) + number) >> shift;
    const int remainder = number - quotient * int(value);
    number = quotient;
    return remainder;
  }
};

template <int N>
struct Tiling {
  static constexpr bool is_tuned = true;

  int first[N], count[N];
  Divisor patches[N];  // how many there are along each loop
  int rows;            // of patches, over all the loops that are counted as one
  int wide, deep;      // the size of a patch, which is 1 by 1 if there is little work

  // The iteration that has `position` others before it, where all loops are counted as one.
  CUF_ACCESSOR detail::Point<int, N> nth(int position) const {
    detail::Point<int, N> point;
#pragma unroll
    for (int d = 0; d < N; ++d) {
      point.index[d] = first[d] + (d + 1 < N ? patches[d].take_from(position) : position);
    }
    return point;
  }
};

// For a body that streams through memory. All loops are counted as one, so no lane idles at the end
// of a row. Each thread takes `Items` iterations, a block apart, whose loads are under way at once.
template <int N, int Items>
struct Flat : Tiling<N> {
  static constexpr int threads = 256;  // where a thread has several iterations

  template <class Body, class... Values>
  CUF_ACCESSOR void run(const Body& body, Values&... values) const {
    const bool is_wide = Items > 1 && this->wide > 1;
    const int width = is_wide ? Items * threads : blockDim.x;
#pragma unroll 1
    for (int at = blockIdx.x * width + threadIdx.x; at < this->rows; at += gridDim.x * width) {
      if (is_wide && at + (Items - 1) * threads < this->rows) {
#pragma unroll
        for (int u = 0; u < Items; ++u) this->nth(at + u * threads).apply(body, values...);
      } else {
        int next = at;
#pragma unroll 1
        do this->nth(next).apply(body, values...);
        while (is_wide && (next += threads) < this->rows);
      }
      // Only the grid of a reduction may fall short of the loops.
      if (sizeof...(Values) == 0) break;
    }
  }
};

// Each thread takes a patch of iterations: `Wide` along the first loop, a row of threads apart,
// by `Deep` neighbours along loop `Axis`. Unrolled, they have more loads under way at once, and
// load only once what they share.
template <int N, int Wide, int Deep, int Axis>
struct Tiles : Tiling<N> {
  using Point = detail::Point<int, N>;

  template <class Body, class... Values>
  CUF_ACCESSOR void run(const Body& body, Values&... values) const {
    each_patch<(sizeof...(Values) > 0)>([&](Point corner, int room, int left) {
      const auto visit = [&](int u, int v) { moved(corner, u, v).apply(body, values...); };
      if (is_whole(room, left)) each_of_whole(visit);
      else if constexpr (Wide * Deep > 1) each_of_part(room, left, visit);
    });
  }

  // The iterations of a patch go through their inner loops side by side.
  template <class State, class Start, class Step, class End>
  CUF_ACCESSOR void run_split(int first, int last, const Start& start, const Step& step, const End& end) const {
    each_patch<false>([&](Point corner, int room, int left) {
      if (!is_whole(room, left)) {
        return each_of_part(room, left, [&](int u, int v) {
          detail::run_phases<State>(moved(corner, u, v), first, last, start, step, end);
        });
      }
      State states[Deep][Wide] = {};
      const auto all = [&](const auto& phase, auto... inner) {
        each_of_whole([&](int u, int v) {
          states[v][u].apply([&](auto&... carried) { moved(corner, u, v).apply(phase, inner..., carried...); });
        });
      };
      all(start);
#pragma unroll 2
      for (int k = first; k <= last; ++k) all(step, k);
      all(end);
    });
  }

 private:
  // The threads along the first loop. Putting some of them along z makes each warp a rectangle.
  CUF_ACCESSOR static int lanes() { return blockDim.x * blockDim.z; }

  CUF_ACCESSOR static Point moved(Point point, int u, int v) {
    point.index[0] += u * lanes();
    point.index[Axis] += v;
    return point;
  }

  // Gives a patch's first iteration, and how far the patch may reach in its two directions.
  // With `strides`, threads go on over what the grid does not cover.
  template <bool strides, class Visit>
  CUF_ACCESSOR void each_patch(const Visit& visit) const {
    const int width = lanes() * (Wide > 1 ? this->wide : 1), deep = Deep > 1 ? this->deep : 1;
    const int x0 = blockIdx.x * width + threadIdx.x + blockDim.x * threadIdx.z;
    int y = (blockIdx.y + gridDim.y * blockIdx.z) * blockDim.y + threadIdx.y;
    for (; y < this->rows; y += gridDim.y * blockDim.y) {
      Point corner;
      int rest = y, left = 1;
#pragma unroll
      for (int d = 1; d < N; ++d) {
        int trips = d + 1 < N ? this->patches[d].take_from(rest) : rest;
        if (d == Axis && Deep > 1) left = this->count[d] - (trips *= deep);
        corner.index[d] = this->first[d] + trips;
      }
#pragma unroll 1
      for (int x = x0; x < this->count[0]; x += gridDim.x * width) {
        corner.index[0] = this->first[0] + x;
        const int room = this->count[0] - x;
        visit(corner, room < width ? room : width, left < deep ? left : deep);
        if (!strides) break;
      }
      if (!strides) break;
    }
  }

  CUF_ACCESSOR static bool is_whole(int room, int left) {
    return (Wide == 1 || room > (Wide - 1) * lanes()) && (Deep == 1 || left == Deep);
  }

  template <class Visit>
  CUF_ACCESSOR static void each_of_whole(const Visit& visit) {
#pragma unroll
    for (int v = 0; v < Deep; ++v) {
#pragma unroll
      for (int u = 0; u < Wide; ++u) visit(u, v);
    }
  }

  template <class Visit>
  CUF_ACCESSOR static void each_of_part(int room, int left, const Visit& visit) {
#pragma unroll 1
    for (int v = 0; v < (Deep == 1 ? 1 : left); ++v) {
#pragma unroll 1
      for (int u = 0; Wide == 1 ? u < 1 : u * lanes() < room; ++u) visit(u, v);
    }
  }
};

// For an inner loop that runs along memory. Eight lanes share an iteration: each loads for a few
// trips of the inner loop, and they hand the carried values on, so sums keep their order.
template <int N>
struct Relay : Tiling<N> {
  static constexpr int lanes = 8, stretch = 4;

  template <class State, class Start, class Step, class End>
  CUF_ACCESSOR void run_split(int first, int last, const Start& start, const Step& step, const End& end) const {
    const int own = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
    // Spare lanes repeat the last iteration, as a shuffle needs the whole warp.
    const auto point = this->nth(own < this->rows ? own : this->rows - 1);
    State state{};
    state.apply([&](auto&... carried) {
      point.apply(start, carried...);
      int k = first;
#pragma unroll 4
      for (; last - k >= lanes * stretch - 1; k += lanes * stretch) {
        // In each turn, only that lane's result counts. The compiler loads once for all turns.
#pragma unroll
        for (int turn = 0; turn < lanes; ++turn) {
#pragma unroll
          for (int trip = 0; trip < stretch; ++trip) point.apply(step, k + lane * stretch + trip, carried...);
          const auto hand_on = [&](unsigned word) { return __shfl_sync(~0u, word, turn, lanes); };
          ((carried = detail::by_words(carried, hand_on)), ...);
        }
      }
      for (; k <= last; ++k) point.apply(step, k, carried...);
      if (lane == 0 && own < this->rows) point.apply(end, carried...);
    });
  }
};

}  // namespace cuf
