// Compiled once for each instruction set, which FSAD_ISA names. Nothing that it includes may use a
// template or an inline function from outside that namespace: see jobs.h.
#include "kernels/quality.h"
#include "kernels/resample.h"
#include "kernels/write.h"

namespace fsad::FSAD_ISA {

extern const Kernels kKernels = {resample_line, write_pixels, quality_sums};

}  // namespace fsad::FSAD_ISA
