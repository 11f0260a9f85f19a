// Compiled once for each instruction set, which FSAD_ISA names. Nothing that it includes may use a
// template or an inline function from outside that namespace: see jobs.h.
#include "kernels/convert.h"
#include "kernels/lbp.h"
#include "kernels/quality.h"
#include "kernels/resample.h"
#include "kernels/write.h"

namespace fsad::FSAD_ISA {

extern const Kernels kKernels = {resample_line, write_pixels, convert_runs, quality_sums,
                                 codes_3x3,     pair_samples, circle_codes, label_codes};

}  // namespace fsad::FSAD_ISA
