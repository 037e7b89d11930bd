// Makes two kernels from the function that holds a kernel loop.
//
//   template <class Loops>
//   static __device__ void scale(Loops loops, cuf::Operand<float, 1> a, float factor) { ... }
//   CUF_FLAT(scale, 1, 4);
//
// The tuned kernel relies on what the host checks before each launch: no array that is written
// overlaps another, first subscripts have a stride of one, offsets fit in 32 bits, and complex
// numbers are aligned to their size. If any of that fails, the host launches the literal kernel,
// which relies on nothing.
#pragma once

#include "array.cuh"
#include "complex.h"
#include "schedules.cuh"

namespace cuf {

namespace detail {
template <class T> constexpr bool is_complex = false;
template <class T> constexpr bool is_complex<Complex<T>> = true;
}  // namespace detail

// An array that is passed to a scheduled loop.
template <class T, int N, Form form = Form::contiguous>
struct Operand : Descriptor<T, N, form> {
  bool is_tuned;  // a constant in each kernel

  template <class... I>
  CUF_ACCESSOR T& operator()(I... subscripts) const {
    if (!is_tuned) return Descriptor<T, N, form>::operator()(subscripts...);
    const int at[] = {int(subscripts)...};
    int offset = at[0] - int(this->lower(0));
    for (int d = 1; d < N; ++d) offset += (at[d] - int(this->lower(d))) * int(this->strides[d]);
#if CUF_CPU
    // The plain access reports a stray subscript.
    T& checked = Descriptor<T, N, form>::operator()(subscripts...);
    if (&checked != this->address(subscripts...)) return checked;
#endif
    // Complex numbers can then move in one piece.
    if constexpr (detail::is_complex<detail::Plain<T>>) {
      return *static_cast<T*>(__builtin_assume_aligned(this->first + offset, sizeof(T)));
    } else {
      return this->first[offset];
    }
  }
};

template <class T, int N> using StridedOperand = Operand<T, N, Form::strided>;

namespace detail {

// A parameter as the host sends it.
template <class T>
struct Sent {
  T value;

  template <bool is_tuned>
  CUF_ACCESSOR const T& received(void*, bool) const { return value; }
};

template <class T, int N, Form form>
struct Sent<Operand<T, N, form>> {
  Descriptor<T, N, form> value;

  template <bool is_tuned>
  CUF_ACCESSOR Operand<T, N, form> received(void* unaliased, bool is_given) const {
    Operand<T, N, form> operand{value, is_tuned};
    if (is_tuned && is_given) operand.first = static_cast<T*>(unaliased);
    return operand;
  }
};

template <class Loops, class... Rest>
Tuple<Sent<Loops>, Sent<Rest>...> packed(void (*)(Loops, Rest...));

// Calls `f` with the parameters from number `K` on, after those that are `ready`.
template <bool is_tuned, int K, int Count, class F, class First, class... Rest, class... Ready>
CUF_ACCESSOR void unpack(const F& f, const Tuple<First, Rest...>& packed, void* const (&data)[Count],
                         const Ready&... ready) {
  const auto& next = packed.first.template received<is_tuned>(data[K < Count ? K : 0], K < Count);
  if constexpr (sizeof...(Rest) == 0) f(ready..., next);
  else unpack<is_tuned, K + 1>(f, packed.rest, data, ready..., next);
}

}  // namespace detail
}  // namespace cuf

// nvcc is only sure to heed `__restrict__` on a kernel's own parameters. So the host also sends
// the data of the first 24 arguments by itself, as src/device/arg.rs says.
#define CUF_EIGHT(each, name) each(name##0), each(name##1), each(name##2), each(name##3), \
                              each(name##4), each(name##5), each(name##6), each(name##7)
#define CUF_EACH_DATA(each) CUF_EIGHT(each, cuf_a), CUF_EIGHT(each, cuf_b), CUF_EIGHT(each, cuf_c)
#define CUF_UNALIASED(name) void* __restrict__ name

#define CUF_ENTRY(entry, name, ...)                                                        \
  extern "C" __global__ void entry(decltype(cuf::detail::packed(name<__VA_ARGS__>)) packed, \
                                   CUF_EACH_DATA(CUF_UNALIASED)) {                         \
    cuf::detail::unpack<__VA_ARGS__::is_tuned, 0>(                                         \
        [](const auto&... received) { name<__VA_ARGS__>(received...); }, packed,           \
        {static_cast<void*>(nullptr), CUF_EACH_DATA()});                                   \
  }                                                                                        \
  CUF_KERNEL(entry)

// The CPU back end has the tuned kernels only to test them.
#if CUF_CPU && !defined(CUF_GPU_SCHEDULES)
#define CUF_TUNED_ENTRY(...) static_assert(true, "")
#else
#define CUF_TUNED_ENTRY CUF_ENTRY
#endif

// The names spell out the schedule, so a host that expects another finds no kernel.
#define CUF_FLAT(name, loops, items)                  \
  CUF_ENTRY(name##_Literal, name, cuf::Loops<loops>); \
  CUF_TUNED_ENTRY(name##_Flat_##items, name, cuf::Flat<loops, items>)

#define CUF_TILES(name, loops, wide, deep, axis)      \
  CUF_ENTRY(name##_Literal, name, cuf::Loops<loops>); \
  CUF_TUNED_ENTRY(name##_Tiles_##wide##x##deep##_##axis, name, cuf::Tiles<loops, wide, deep, axis>)

#define CUF_RELAY(name, loops)                        \
  CUF_ENTRY(name##_Literal, name, cuf::Loops<loops>); \
  CUF_TUNED_ENTRY(name##_Relay, name, cuf::Relay<loops>)
