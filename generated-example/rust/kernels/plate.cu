// The device code of `plate`.
#include "cuf.cuh"

namespace plate {

using Wp = double;

// The mesh, as both the host and the kernels see it.
struct Mesh {
  int n = 0;  // interior points along each side
  Wp spacing = Wp(0.0);
  Wp ratio = Wp(0.0);  // time step / spacing**2, stable up to 1/4
};
static_assert(sizeof(Mesh) == 24 && offsetof(Mesh, spacing) == 8 && offsetof(Mesh, ratio) == 16,
              "the host has this layout too");

// One time step, with a thread for each interior point.
extern "C" __global__ void plate_diffuse(Mesh grid, const Wp* old_data, Wp* new_data) {
  const cuf::View<const Wp, 2> old(old_data, {{0, grid.n + 1}, {0, grid.n + 1}});
  const cuf::View<Wp, 2> new_(new_data, {{0, grid.n + 1}, {0, grid.n + 1}});

  const int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  const int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
  // The last blocks overhang the plate.
  if (i > grid.n || j > grid.n) return;
  const Wp around = old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1);
  new_(i, j) = old(i, j) + grid.ratio * (around - 4 * old(i, j));
}
CUF_KERNEL(plate_diffuse);

template <class Loops>
static __device__ void plate_measure_peak(Loops loops, cuf::StridedOperand<const Wp, 2> now,
                                          cuf::Max<Wp> peak, cuf::Sum<Wp> total) {
  cuf::for_each(loops, peak, total, [&](int i, int j, Wp& peak, Wp& total) {
    peak = max(peak, now(i, j));
    total += now(i, j);
  });
}
CUF_FLAT(plate_measure_peak, /*loops*/ 2, /*items*/ 4);

}  // namespace plate
