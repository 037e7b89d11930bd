//! Arithmetic, mathematical functions and the floating-point model.

use super::elemental;
use crate::ir::Intrinsic;

const REAL: &str = "x: real -> same";
const FLOAT: &str = "x: real|complex -> same";

#[rustfmt::skip]
pub static STANDARD: &[Intrinsic] = &[
    elemental("abs", "a: int|real -> same", "_0.abs()", "abs(_0)"),
    elemental("abs", "a: complex -> part", "_0.norm()", "abs(_0)"),
    elemental("max", "a1: int|real, a2: same -> same", "_0.max(_1)", "max(_0, _1)"),
    elemental("min", "a1: int|real, a2: same -> same", "_0.min(_1)", "min(_0, _1)"),
    elemental("max", "a1: text, a2: text -> text", "intrinsic::max_text(&_0, &_1)", ""),
    elemental("min", "a1: text, a2: text -> text", "intrinsic::min_text(&_0, &_1)", ""),
    elemental("mod", "a: int, p: same -> same", "_0 % _1", "_0 % _1"),
    elemental("mod", "a: real, p: same -> same", "_0 % _1", "fmod(_0, _1)"),
    elemental("modulo", "a: int|real, p: same -> same", "_0.modulo(_1)", "cuf::modulo(_0, _1)"),
    elemental("sign", "a: int, b: same -> same", "_0.with_sign_of(_1)", "cuf::sign(_0, _1)"),
    elemental("sign", "a: real, b: same -> same", "_0.copysign(_1)", "copysign(_0, _1)"),
    elemental("dim", "x: int, y: same -> same", "(_0 - _1).max(0)", "cuf::dim(_0, _1)"),
    elemental("dim", "x: real, y: same -> same", "(_0 - _1).max(0.0)", "fdim(_0, _1)"),
    elemental("aint", "a: real, kind: kind -> same", "_0.trunc()", "trunc(_0)"),
    elemental("anint", "a: real, kind: kind -> same", "_0.round()", "round(_0)"),
    elemental("nint", "a: real, kind: kind -> int", "_0.round() as T", "static_cast<T>(round(_0))"),
    elemental("floor", "a: real, kind: kind -> int", "_0.floor() as T", "static_cast<T>(floor(_0))"),
    elemental("ceiling", "a: real, kind: kind -> int", "_0.ceil() as T", "static_cast<T>(ceil(_0))"),
    elemental("conjg", "z: complex -> same", "_0.conj()", "conj(_0)"),

    elemental("sqrt", REAL, "_0.sqrt()", "sqrt(_0)"),
    elemental("sqrt", "x: complex -> same", "intrinsic::complex_sqrt(_0)", "sqrt(_0)"),
    elemental("exp", FLOAT, "_0.exp()", "exp(_0)"),
    elemental("log", FLOAT, "_0.ln()", "log(_0)"),
    elemental("log10", REAL, "_0.log10()", "log10(_0)"),
    elemental("hypot", "x: real, y: same -> same", "_0.hypot(_1)", "hypot(_0, _1)"),
    elemental("sin", FLOAT, "_0.sin()", "sin(_0)"),
    elemental("cos", FLOAT, "_0.cos()", "cos(_0)"),
    elemental("tan", FLOAT, "_0.tan()", "tan(_0)"),
    elemental("asin", FLOAT, "_0.asin()", "asin(_0)"),
    elemental("acos", FLOAT, "_0.acos()", "acos(_0)"),
    elemental("atan", FLOAT, "_0.atan()", "atan(_0)"),
    elemental("atan", "y: real, x: same -> same", "_0.atan2(_1)", "atan2(_0, _1)"),
    elemental("atan2", "y: real, x: same -> same", "_0.atan2(_1)", "atan2(_0, _1)"),
    elemental("sinh", FLOAT, "_0.sinh()", "sinh(_0)"),
    elemental("cosh", FLOAT, "_0.cosh()", "cosh(_0)"),
    elemental("tanh", FLOAT, "_0.tanh()", "tanh(_0)"),
    elemental("asinh", FLOAT, "_0.asinh()", "asinh(_0)"),
    elemental("acosh", FLOAT, "_0.acosh()", "acosh(_0)"),
    elemental("atanh", FLOAT, "_0.atanh()", "atanh(_0)"),
    elemental("erf", REAL, "intrinsic::erf(_0)", "erf(_0)"),
    elemental("erfc", REAL, "intrinsic::erfc(_0)", "erfc(_0)"),
    elemental("erfc_scaled", REAL, "intrinsic::erfc_scaled(_0)", "cuf::erfc_scaled(_0)"),
    elemental("gamma", REAL, "intrinsic::gamma(_0)", "tgamma(_0)"),
    elemental("log_gamma", REAL, "intrinsic::log_gamma(_0)", "lgamma(_0)"),
    elemental("bessel_j0", REAL, "intrinsic::bessel_j(0, _0)", "cuf::bessel_j(0, _0)"),
    elemental("bessel_j1", REAL, "intrinsic::bessel_j(1, _0)", "cuf::bessel_j(1, _0)"),
    elemental("bessel_y0", REAL, "intrinsic::bessel_y(0, _0)", "cuf::bessel_y(0, _0)"),
    elemental("bessel_y1", REAL, "intrinsic::bessel_y(1, _0)", "cuf::bessel_y(1, _0)"),

    elemental("huge", "x: #int|real -> same", "T::MAX", "cuf::huge<T>()"),
    elemental("tiny", "x: #real -> same", "T::MIN_POSITIVE", "cuf::tiny<T>()"),
    elemental("epsilon", "x: #real -> same", "T::EPSILON", "cuf::epsilon<T>()"),
    elemental("exponent", "x: real -> i32", "_0.exponent()", "cuf::exponent(_0)"),
    elemental("fraction", REAL, "_0.fraction()", "cuf::fraction(_0)"),
    elemental("spacing", REAL, "_0.spacing()", "cuf::spacing(_0)"),
    elemental("rrspacing", REAL, "_0.rrspacing()", "cuf::rrspacing(_0)"),
    elemental("nearest", "x: real, s: ~f64 -> same", "_0.nearest(_1)", "cuf::nearest(_0, _1)"),
    elemental("scale", "x: real, i: ~i32 -> same", "_0.scaled(_1)", "ldexp(_0, _1)"),
    elemental("set_exponent", "x: real, i: ~i32 -> same", "_0.fraction().scaled(_1)", "ldexp(cuf::fraction(_0), _1)"),
];

#[rustfmt::skip]
pub static VENDOR: &[Intrinsic] = &[
    elemental("sind", REAL, "intrinsic::sind(_0)", "cuf::sind(_0)"),
    elemental("cosd", REAL, "intrinsic::cosd(_0)", "cuf::cosd(_0)"),
    elemental("tand", REAL, "intrinsic::tand(_0)", "cuf::tand(_0)"),
    elemental("asind", REAL, "_0.asin().to_degrees()", "cuf::degrees(asin(_0))"),
    elemental("acosd", REAL, "_0.acos().to_degrees()", "cuf::degrees(acos(_0))"),
    elemental("atand", REAL, "_0.atan().to_degrees()", "cuf::degrees(atan(_0))"),
    elemental("atan2d", "y: real, x: same -> same", "_0.atan2(_1).to_degrees()", "cuf::degrees(atan2(_0, _1))"),
    elemental("cotan", REAL, "1.0 / _0.tan()", "1 / tan(_0)"),
    elemental("isnan", "x: real -> bool", "_0.is_nan()", "isnan(_0)"),
];

#[rustfmt::skip]
pub static IEEE: &[Intrinsic] = &[
    elemental("ieee_is_nan", "x: real -> bool", "_0.is_nan()", "isnan(_0)"),
    elemental("ieee_is_finite", "x: real -> bool", "_0.is_finite()", "isfinite(_0)"),
    elemental("ieee_is_negative", "x: real -> bool", "_0.is_below_positive_zero()", "cuf::is_negative(_0)"),
    elemental("ieee_is_normal", "x: real -> bool", "_0.is_normal_or_zero()", "cuf::is_normal(_0)"),
    elemental("ieee_unordered", "x: real, y: same -> bool", "_0.is_nan() || _1.is_nan()", "isnan(_0) || isnan(_1)"),
    elemental("ieee_copy_sign", "x: real, y: same -> same", "_0.copysign(_1)", "copysign(_0, _1)"),
    elemental("ieee_next_after", "x: real, y: same -> same", "_0.next_after(_1)", "nextafter(_0, _1)"),
    elemental("ieee_rem", "x: real, y: same -> same", "intrinsic::remainder(_0, _1)", "remainder(_0, _1)"),
    elemental("ieee_logb", REAL, "_0.logb()", "::logb(_0)"),
    elemental("ieee_rint", REAL, "_0.round_ties_even()", "rint(_0)"),
    elemental("ieee_scalb", "x: real, i: ~i32 -> same", "_0.scaled(_1)", "ldexp(_0, _1)"),
    elemental("ieee_fma", "a: real, b: same, c: same -> same", "_0.mul_add(_1, _2)", "fma(_0, _1, _2)"),
];

/// Each function of C's `<math.h>` for `real(8)`, and with an `f` for `real(4)`.
macro_rules! c_functions {
    ($($name:literal $more:literal, $rust:literal, $cuda:literal;)*) => {&[$(
        elemental($name, concat!("x: f64", $more, " -> same"), $rust, $cuda),
        elemental(concat!($name, "f"), concat!("x: f32", $more, " -> same"), $rust, $cuda),
    )*]};
}

#[rustfmt::skip]
pub static LIBM: &[Intrinsic] = c_functions! {
    "cbrt" "", "_0.cbrt()", "::cbrt(_0)";
    "exp2" "", "_0.exp2()", "::exp2(_0)";
    "expm1" "", "_0.exp_m1()", "::expm1(_0)";
    "log2" "", "_0.log2()", "::log2(_0)";
    "log1p" "", "_0.ln_1p()", "::log1p(_0)";
    "fabs" "", "_0.abs()", "::abs(_0)";
    "ceil" "", "_0.ceil()", "::ceil(_0)";
    "trunc" "", "_0.trunc()", "::trunc(_0)";
    "round" "", "_0.round()", "::round(_0)";
    "rint" "", "_0.round_ties_even()", "::rint(_0)";
    "pow" ", y: same", "_0.powf(_1)", "::pow(_0, _1)";
    "fmod" ", y: same", "_0 % _1", "::fmod(_0, _1)";
    "fmin" ", y: same", "_0.min(_1)", "::min(_0, _1)";
    "fmax" ", y: same", "_0.max(_1)", "::max(_0, _1)";
    "copysign" ", y: same", "_0.copysign(_1)", "::copysign(_0, _1)";
    "fma" ", y: same, z: same", "_0.mul_add(_1, _2)", "::fma(_0, _1, _2)";
};

#[rustfmt::skip]
pub static PARTS: &[Intrinsic] = &[
    elemental("infinity", "-> given", "T::INFINITY", "cuf::infinity<T>()"),
    elemental("not_a_number", "-> given", "T::NAN", "cuf::not_a_number<T>()"),
    elemental("bessel_j", "x: real, n: ~i32 -> same", "intrinsic::bessel_j(_1, _0)", "cuf::bessel_j(_1, _0)"),
    elemental("bessel_y", "x: real, n: ~i32 -> same", "intrinsic::bessel_y(_1, _0)", "cuf::bessel_y(_1, _0)"),
    elemental("class_of", "x: real -> i32", "_0.class()", ""),
    elemental("moved_bits", "to: int, from: same, frompos: ~i32, len: ~i32, topos: ~i32 -> same", "_0.mvbits(_1, _2, _3, _4)", "cuf::mvbits(_0, _1, _2, _3, _4)"),
    // `transfer` between a real and an integer of its size, and between other scalars.
    elemental("to_bits", "x: real -> given", "_0.to_bits() as T", "cuf::transfer<T>(_0)"),
    elemental("from_bits", "i: int -> given", "T::from_bits(_0.cast_unsigned())", "cuf::transfer<T>(_0)"),
    elemental("transfer_scalar", "source: any -> given", "intrinsic::transfer::<T>(&[_0])", "cuf::transfer<T>(_0)"),
];
