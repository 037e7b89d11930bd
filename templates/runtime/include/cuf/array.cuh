// Arrays with Fortran's subscripts and bounds, in column-major order. None of these owns its data.
//
//   Array<T, N>         contiguous: an allocatable
//   ArrayPointer<T, N>  any strides: a pointer
//   Section<T, N>       any strides, lower bounds of 1: an assumed-shape dummy or a section
//   View<T, N>          an explicit-shape or assumed-size dummy, laid over an address
//   Pointer<T>          an allocatable, pointer or managed scalar
//
// On the CPU back end a subscript may leave its own dimension, as on a GPU, but an access outside
// the array is reported.
#pragma once

#include "scalar.cuh"

namespace cuf {

// The upper bound of an assumed-size array.
constexpr long long star = 1LL << 40;

// One dimension of a declaration: `n` or `{0, n}`.
struct Bounds {
  long long lower, upper;

  template <class U>
  CUF_ACCESSOR Bounds(U upper) : lower(1), upper(detail::to_signed(upper)) {}
  template <class L, class U>
  CUF_ACCESSOR Bounds(L lower, U upper)
      : lower(detail::to_signed(lower)), upper(detail::to_signed(upper)) {}
};

// `first:last:step` in a section.
struct Range {
  long long first, last, step;
};

CUF_ACCESSOR Range range(long long first, long long last, long long step = 1) {
  return {first, last, step};
}

// `:` in a section.
enum Whole { all };

enum class Form { contiguous, strided, from_one };

template <class T, int N, Form form>
struct Descriptor;

template <class T, int N> using Array = Descriptor<T, N, Form::contiguous>;
template <class T, int N> using ArrayPointer = Descriptor<T, N, Form::strided>;
template <class T, int N> using Section = Descriptor<T, N, Form::from_one>;

namespace detail {

template <class S> constexpr int kept_dimensions = 0;
template <> constexpr int kept_dimensions<Range> = 1;
template <> constexpr int kept_dimensions<Whole> = 1;

template <class T> struct Referent;
template <class T> struct Referent<T&> { using Type = T; };

}  // namespace detail

// The host's `Descriptor` has the same layout, and kernels read it in place.
template <class T, int N, Form form>
struct Descriptor {
  T* first;
  long long lowers[N], extents[N], strides[N];
  void* owner;

  Descriptor() = default;

  // Contiguous data with these bounds.
  CUF_ACCESSOR Descriptor(T* data, const Bounds (&bounds)[N]) : first(data), owner(nullptr) {
    long long stride = 1;
    for (int d = 0; d < N; ++d) {
      lowers[d] = bounds[d].lower;
      extents[d] = bounds[d].upper - bounds[d].lower + 1;
      strides[d] = stride;
      if (d + 1 < N) stride *= extents[d];
    }
  }

  template <class U, Form other>
  CUF_ACCESSOR Descriptor(const Descriptor<U, N, other>& from)
      : first(const_cast<detail::Plain<U>*>(from.first)), owner(nullptr) {
    for (int d = 0; d < N; ++d) {
      lowers[d] = from.lower(d);
      extents[d] = from.extents[d];
      strides[d] = from.stride(d);
    }
  }

  // These three count dimensions from 0.
  CUF_ACCESSOR long long lower(int d) const { return form == Form::from_one ? 1 : lowers[d]; }
  CUF_ACCESSOR long long count(int d) const { return extents[d] > 0 ? extents[d] : 0; }
  CUF_ACCESSOR long long stride(int d) const {
    return form == Form::contiguous && d == 0 ? 1 : strides[d];
  }

  CUF_ACCESSOR T* data() const { return first; }

  // Where an element is, without reaching it.
  template <class... I>
  CUF_ACCESSOR T* address(I... subscripts) const {
    static_assert(sizeof...(I) == N, "one subscript for each dimension");
    // A fold, as g++ would leave a loop rolled.
    long long offset = 0;
    int d = 0;
    ((offset += (static_cast<long long>(detail::to_signed(subscripts)) - lower(d)) * stride(d), ++d), ...);
    return first + offset;
  }

  template <class... I>
  CUF_ACCESSOR T& operator()(I... subscripts) const {
    T* const element = address(subscripts...);
#if CUF_CPU
    const long long at[] = {detail::to_signed(subscripts)...};
    // One test and one branch; all that the outer subscripts decide can leave the inner loop.
    unsigned long long limit = count(0);
#pragma GCC unroll 7
    for (int d = 1; d < N; ++d) limit &= -static_cast<unsigned long long>(is_within(d, at[d]));
    if (__builtin_expect(static_cast<unsigned long long>(at[0] - lower(0)) >= limit, 0)) {
      return outside(*this, subscripts...);
    }
#endif
    return *element;
  }

  // The element that has `position` others before it in array order.
  CUF_ACCESSOR T& nth(long long position) const {
    long long offset = 0;
    for (int d = 0; d + 1 < N; ++d) {
      offset += position % extents[d] * stride(d);
      position /= extents[d];
    }
    return first[offset + position * stride(N - 1)];
  }

  template <class I = int>
  CUF_ACCESSOR I size() const {
    long long total = 1;
    for (int d = 0; d < N; ++d) total *= count(d);
    return static_cast<I>(total);
  }
  template <class I = int>
  CUF_ACCESSOR I size(int dim) const { return static_cast<I>(count(dim - 1)); }
  template <class I = int>
  CUF_ACCESSOR I lbound(int dim) const { return static_cast<I>(count(dim - 1) ? lower(dim - 1) : 1); }
  template <class I = int>
  CUF_ACCESSOR I ubound(int dim) const {
    return static_cast<I>(lbound<long long>(dim) + count(dim - 1) - 1);
  }

  CUF_ACCESSOR bool is_contiguous() const {
    long long expected = 1;
    for (int d = 0; d < N; ++d) {
      if (extents[d] > 1 && stride(d) != expected) return false;
      expected *= extents[d];
    }
    return true;
  }

  // `associated(pointer, target)`.
  CUF_ACCESSOR bool points_at(const ArrayPointer<const T, N>& target) const {
    bool same = first != nullptr && first == target.first;
    for (int d = 0; d < N; ++d) {
      same = same && count(d) > 0 && count(d) == target.count(d) &&
             (count(d) == 1 || stride(d) == target.stride(d));
    }
    return same;
  }

  CUF_ACCESSOR ArrayPointer<T, N> rebased(const long long (&lower_bounds)[N]) const {
    ArrayPointer<T, N> result(*this);
    for (int d = 0; d < N; ++d) result.lowers[d] = lower_bounds[d];
    return result;
  }

  // The same elements of a rank-1 or contiguous array, with another shape.
  template <int Rank>
  CUF_ACCESSOR ArrayPointer<T, Rank> remapped(const Bounds (&bounds)[Rank]) const {
    ArrayPointer<T, Rank> result(first, bounds);
    for (int d = 0; d < Rank; ++d) result.strides[d] *= stride(0);
    return result;
  }

  // Each subscript is an integer, `all` or a `range`.
  template <class... S>
  CUF_ACCESSOR auto section(S... subscripts) const {
    Section<T, (detail::kept_dimensions<S> + ...)> result{};
    result.first = first;
    int from = 0, to = 0;
    (select(result, from++, to, subscripts), ...);
    return result;
  }

  // One part of each element, such as `cells%id`.
  template <class Select>
  CUF_ACCESSOR auto field(Select part) const {
    using Part = typename detail::Referent<decltype(part(*first))>::Type;
    static_assert(sizeof(T) % sizeof(Part) == 0, "strides count whole elements");
    Section<Part, N> result{};
    result.first = &part(*first);
    for (int d = 0; d < N; ++d) {
      result.extents[d] = extents[d];
      result.strides[d] = stride(d) * static_cast<long long>(sizeof(T) / sizeof(Part));
    }
    return result;
  }

 private:
  template <class Result, class I>
  CUF_ACCESSOR void select(Result& result, int from, int&, I index) const {
    result.first += (detail::to_signed(index) - lower(from)) * stride(from);
  }
  template <class Result>
  CUF_ACCESSOR void select(Result& result, int from, int& to, Whole) const {
    result.extents[to] = extents[from];
    result.strides[to++] = stride(from);
  }
  template <class Result>
  CUF_ACCESSOR void select(Result& result, int from, int& to, Range range) const {
    result.first += (range.first - lower(from)) * stride(from);
    result.extents[to] = (range.last - range.first + range.step) / range.step;
    result.strides[to++] = range.step * stride(from);
  }

#if CUF_CPU
  CUF_ACCESSOR bool is_within(int d, long long at) const {
    return static_cast<unsigned long long>(at - lower(d)) < count(d) + 0ULL;
  }

  // Takes a copy, so that the original can stay in registers.
  template <class... I>
  __attribute__((cold, noinline)) static T& outside(Descriptor array, I... subscripts) {
    const long long at[] = {detail::to_signed(subscripts)...};
    T* const element = array.address(subscripts...);
    int d = 0;
    while (array.is_within(d, at[d])) ++d;
    const long long offset = element - array.first;
    if (array.is_contiguous() && offset >= 0 && offset < array.size<long long>()) return *element;
    return stray<T>(nullptr, d + 1, at[d], array.lower(d), array.lower(d) + array.count(d) - 1);
  }
#endif
};

#if CUF_CPU

// Old code declares such dummies larger or smaller than they are. So their bounds only give the
// shape, and an access must stay within the memory that the actual argument lies in.
template <class T, int N>
struct View : Array<T, N> {
  cpu::Extent room;

  CUF_ACCESSOR View(T* data, const Bounds (&bounds)[N])
      : Array<T, N>(data, bounds), room(cpu::room_around(reinterpret_cast<cpu::Size>(data))) {}

  template <class... I>
  CUF_ACCESSOR T& operator()(I... subscripts) const {
    T* const element = this->address(subscripts...);
    if (__builtin_expect(reinterpret_cast<cpu::Size>(element) - room.begin >= room.end - room.begin, 0)) {
      return outside(*this, subscripts...);
    }
    return *element;
  }

 private:
  // Blames the first subscript that is out of bounds, once the last bound is cut to the memory.
  template <class... I>
  __attribute__((cold, noinline)) static T& outside(View view, I... subscripts) {
    const long long at[] = {detail::to_signed(subscripts)...}, step = view.stride(N - 1);
    const long long held = (view.room.end - reinterpret_cast<cpu::Size>(view.first)) / sizeof(T);
    if (step > 0 && held / step < view.extents[N - 1]) view.extents[N - 1] = held / step;
    int d = 0;
    while (d + 1 < N && at[d] >= view.lower(d) && at[d] - view.lower(d) < view.count(d)) ++d;
    return stray<T>(nullptr, d + 1, at[d], view.lower(d), view.lower(d) + view.count(d) - 1);
  }
};

#else

template <class T, int N> using View = Array<T, N>;

#endif

// A descriptor of rank 0.
template <class T>
struct Pointer {
  T* first;
  void* owner;

  CUF_ACCESSOR T* data() const { return first; }
  CUF_ACCESSOR bool points_at(const T* target) const { return first != nullptr && first == target; }
  CUF_ACCESSOR T* operator->() const { return &**this; }
  CUF_ACCESSOR T& operator*() const {
#if CUF_CPU
    if (!first) stop("use of a scalar that is not allocated or not associated", "device code");
#endif
    return *first;
  }
};

// Assigns an array that does not overlap the target and has its shape.
template <class Target, class Source>
CUF_ACCESSOR void copy(Target&& target, const Source& source) {
  for (long long i = 0; i < target.template size<long long>(); ++i) target.nth(i) = source.nth(i);
}

template <class Target, class T>
CUF_ACCESSOR void fill(Target&& target, T value) {
  for (long long i = 0; i < target.template size<long long>(); ++i) target.nth(i) = value;
}

// Lays a kernel's automatic shared arrays end to end, in the bytes that the launch asked for.
class SharedArrays {
  unsigned used = 0;

 public:
  template <class T, int N>
  CUF_ACCESSOR View<T, N> next(const Bounds (&bounds)[N]) {
    used = (used + alignof(T) - 1) / alignof(T) * alignof(T);
    const View<T, N> array(reinterpret_cast<T*>(dynamic_shared() + used), bounds);
    used += array.size() * sizeof(T);
    return array;
  }
};

// Every assumed-size shared array starts here.
template <class T>
CUF_ACCESSOR T* shared_start() {
  return reinterpret_cast<T*>(dynamic_shared());
}

}  // namespace cuf
