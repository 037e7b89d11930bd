// The CPU back end: CUDA's mathematical functions, over the compiler's built-ins. Included by math.h.
#pragma once

#include <fenv.h>

// A program's own C needs <math.h>, which has these too but takes long to parse.
#ifndef CUF_HAS_MATH_H

#define CUF_UNARY(name)                                                  \
  static inline float name(float x) { return __builtin_##name##f(x); }   \
  static inline double name(double x) { return __builtin_##name(x); }
#define CUF_BINARY(name, FloatOperand, DoubleOperand)                                       \
  static inline float name(float x, FloatOperand y) { return __builtin_##name##f(x, y); }   \
  static inline double name(double x, DoubleOperand y) { return __builtin_##name(x, y); }

CUF_UNARY(sqrt) CUF_UNARY(exp) CUF_UNARY(log) CUF_UNARY(log10)
CUF_UNARY(sin) CUF_UNARY(cos) CUF_UNARY(tan) CUF_UNARY(asin) CUF_UNARY(acos) CUF_UNARY(atan)
CUF_UNARY(sinh) CUF_UNARY(cosh) CUF_UNARY(tanh) CUF_UNARY(asinh) CUF_UNARY(acosh) CUF_UNARY(atanh)
CUF_UNARY(cbrt) CUF_UNARY(exp2) CUF_UNARY(expm1) CUF_UNARY(log2) CUF_UNARY(log1p)
CUF_UNARY(erf) CUF_UNARY(erfc) CUF_UNARY(tgamma) CUF_UNARY(lgamma)
CUF_UNARY(floor) CUF_UNARY(ceil) CUF_UNARY(trunc) CUF_UNARY(round) CUF_UNARY(rint)
CUF_BINARY(atan2, float, double) CUF_BINARY(hypot, float, double) CUF_BINARY(pow, float, double)
CUF_BINARY(fmod, float, double) CUF_BINARY(remainder, float, double) CUF_BINARY(fdim, float, double)
CUF_BINARY(copysign, float, double) CUF_BINARY(nextafter, float, double)
CUF_BINARY(ldexp, int, int) CUF_BINARY(frexp, int*, int*)

#undef CUF_UNARY
#undef CUF_BINARY

static inline float powf(float x, float y) { return __builtin_powf(x, y); }
static inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
static inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }

extern "C" double jn(int, double) noexcept;
extern "C" double yn(int, double) noexcept;

static inline int abs(int i) { return i < 0 ? -i : i; }
static inline long long abs(long long i) { return i < 0 ? -i : i; }
static inline float abs(float x) { return __builtin_fabsf(x); }
static inline double abs(double x) { return __builtin_fabs(x); }

template <class T> static inline bool isnan(T x) { return __builtin_isnan(x); }
template <class T> static inline bool isfinite(T x) { return __builtin_isfinite(x); }
template <class T> static inline bool signbit(T x) { return __builtin_signbit(x); }

#endif

// As on the GPU, a NaN is ignored.
#define CUF_EXTREMES(T)                                                \
  static inline T max(T a, T b) { return a > b || b != b ? a : b; }    \
  static inline T min(T a, T b) { return a < b || b != b ? a : b; }
CUF_EXTREMES(int) CUF_EXTREMES(long long) CUF_EXTREMES(float) CUF_EXTREMES(double)
#undef CUF_EXTREMES

template <class T> static inline T rsqrt(T x) { return 1 / sqrt(x); }

namespace cuf::cpu {

// sin(pi x + quarters pi / 2), exact where the result is 0 or 1.
static inline double sin_of_turns(double x, int quarters) {
  const double turns = fmod(x, 2.0), whole = round(2 * turns);
  const double angle = 3.14159265358979323846 * (turns - whole / 2);
  quarters += isnan(whole) ? 0 : static_cast<int>(whole);
  const double size = quarters & 1 ? cos(angle) : sin(angle);
  return quarters & 2 ? 0 - size : size;
}

// Volatile operands keep the operation between the changes of mode, and out of any fused one.
template <class Operation, class... T>
static inline auto rounded(int mode, Operation operation, volatile T... operands) {
  if (mode != FE_TONEAREST) fesetround(mode);
  const volatile auto result = operation(operands...);
  if (mode != FE_TONEAREST) fesetround(FE_TONEAREST);
  return result;
}

// The GPU's conversions saturate, and give 0 for a NaN.
template <class I>
static inline I saturated(double x) {
  const I highest = static_cast<I>(~0ull >> (65 - 8 * sizeof(I)));
  if (isnan(x)) return 0;
  return x >= static_cast<double>(highest) ? highest : static_cast<I>(max(x, -1.0 - static_cast<double>(highest)));
}

}  // namespace cuf::cpu

template <class T> static inline T sinpi(T x) { return static_cast<T>(cuf::cpu::sin_of_turns(x, 0)); }
template <class T> static inline T cospi(T x) { return static_cast<T>(cuf::cpu::sin_of_turns(x, 1)); }

template <class T>
static inline T erfcx(T argument) {
  const double x = argument;
  if (x < 4) return static_cast<T>(exp(x * x) * erfc(x));
  // Laplace's continued fraction.
  double tail = x;
  for (int k = 40; k > 0; --k) tail = x + 0.5 * k / tail;
  return static_cast<T>(0.56418958354775628695 / tail);
}

#define CUF_ROUNDED_AS(name, mode, T, ...)                                       \
  template <class... Operands>                                                   \
  static inline auto name(Operands... operands) {                                \
    return cuf::cpu::rounded(mode, __VA_ARGS__, static_cast<T>(operands)...);    \
  }
#define CUF_ROUNDED(name, T, ...)                            \
  CUF_ROUNDED_AS(name##_rn, FE_TONEAREST, T, __VA_ARGS__)    \
  CUF_ROUNDED_AS(name##_rz, FE_TOWARDZERO, T, __VA_ARGS__)   \
  CUF_ROUNDED_AS(name##_ru, FE_UPWARD, T, __VA_ARGS__)       \
  CUF_ROUNDED_AS(name##_rd, FE_DOWNWARD, T, __VA_ARGS__)
#define CUF_ROUNDED_ARITHMETIC(prefix, T)                        \
  CUF_ROUNDED(prefix##add, T, [](T a, T b) { return a + b; })    \
  CUF_ROUNDED(prefix##sub, T, [](T a, T b) { return a - b; })    \
  CUF_ROUNDED(prefix##mul, T, [](T a, T b) { return a * b; })    \
  CUF_ROUNDED(prefix##div, T, [](T a, T b) { return a / b; })    \
  CUF_ROUNDED(prefix##rcp, T, [](T x) { return 1 / x; })         \
  CUF_ROUNDED(prefix##sqrt, T, [](T x) { return sqrt(x); })

CUF_ROUNDED_ARITHMETIC(__f, float)
CUF_ROUNDED_ARITHMETIC(__d, double)
CUF_ROUNDED(__fmaf, float, [](float a, float b, float c) { return fma(a, b, c); })
CUF_ROUNDED(__fma, double, [](double a, double b, double c) { return fma(a, b, c); })
CUF_ROUNDED(__double2float, double, [](double x) { return static_cast<float>(x); })
CUF_ROUNDED(__int2float, int, [](int i) { return static_cast<float>(i); })
CUF_ROUNDED(__ll2float, long long, [](long long i) { return static_cast<float>(i); })
CUF_ROUNDED(__ll2double, long long, [](long long i) { return static_cast<double>(i); })

#define CUF_TO_INTEGER(name, I)                                                        \
  static inline I name##_rn(double x) { return cuf::cpu::saturated<I>(rint(x)); }      \
  static inline I name##_rz(double x) { return cuf::cpu::saturated<I>(x); }            \
  static inline I name##_ru(double x) { return cuf::cpu::saturated<I>(ceil(x)); }      \
  static inline I name##_rd(double x) { return cuf::cpu::saturated<I>(floor(x)); }
CUF_TO_INTEGER(__float2int, int) CUF_TO_INTEGER(__float2ll, long long)
CUF_TO_INTEGER(__double2int, int) CUF_TO_INTEGER(__double2ll, long long)

#undef CUF_ROUNDED_AS
#undef CUF_ROUNDED
#undef CUF_ROUNDED_ARITHMETIC
#undef CUF_TO_INTEGER

static inline int __popc(unsigned i) { return __builtin_popcount(i); }
static inline int __popcll(unsigned long long i) { return __builtin_popcountll(i); }
static inline int __clz(int i) { return i == 0 ? 32 : __builtin_clz(i); }
static inline int __clzll(long long i) { return i == 0 ? 64 : __builtin_clzll(i); }

static inline unsigned long long __brevll(unsigned long long i) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (i >> bit & 1);
  return reversed;
}
static inline unsigned __brev(unsigned i) { return static_cast<unsigned>(__brevll(i) >> 32); }

static inline unsigned __umul24(unsigned i, unsigned j) { return (i & 0xffffff) * (j & 0xffffff); }
static inline int __mul24(unsigned i, unsigned j) { return unsigned(int(i << 8) >> 8) * unsigned(int(j << 8) >> 8); }
static inline int __mulhi(int i, int j) { return static_cast<int>(1ll * i * j >> 32); }
static inline unsigned __umulhi(unsigned i, unsigned j) { return static_cast<unsigned>(1ull * i * j >> 32); }
static inline long long __mul64hi(long long i, long long j) { return static_cast<long long>(static_cast<__int128_t>(i) * j >> 64); }
static inline unsigned long long __umul64hi(unsigned long long i, unsigned long long j) {
  return static_cast<unsigned long long>(static_cast<__uint128_t>(i) * j >> 64);
}
static inline unsigned __sad(int i, int j, unsigned k) { return unsigned(max(i, j)) - unsigned(min(i, j)) + k; }
static inline unsigned __usad(unsigned i, unsigned j, unsigned k) { return (i > j ? i - j : j - i) + k; }

static inline int __double2loint(double x) { return static_cast<int>(__builtin_bit_cast(long long, x)); }
static inline int __double2hiint(double x) { return static_cast<int>(__builtin_bit_cast(long long, x) >> 32); }
static inline double __hiloint2double(unsigned high, unsigned low) { return __builtin_bit_cast(double, 1ull * high << 32 | low); }
