! The functions of C's <math.h> that Fortran has no name for.
module libm
  implicit none
  intrinsic :: cbrt, cbrtf, exp2, exp2f, expm1, expm1f, log2, log2f
  intrinsic :: log1p, log1pf, fabs, fabsf, ceil, ceilf, trunc, truncf
  intrinsic :: round, roundf, rint, rintf, pow, powf, fmod, fmodf
  intrinsic :: fmin, fminf, fmax, fmaxf, copysign, copysignf, fma, fmaf
end module
