// What the kernels' loops share.
#pragma once

#include <cstddef>

#include FSAD_SIMD_HEADER

// Inlines all that a function calls. Among this many loops, compilers otherwise stop inlining.
#ifdef __GNUC__
#define FSAD_FLATTEN __attribute__((flatten))
#else
#define FSAD_FLATTEN
#endif

namespace fsad::FSAD_ISA {

constexpr int kCacheLine = 64;

// Asks for the cache line at base + offset, which may lie outside the array.
inline void prefetch(const void* base, ptrdiff_t offset) {
  [[maybe_unused]] const auto address = reinterpret_cast<const char*>(uintptr_t(base) + offset);
#if defined(__GNUC__)
  __builtin_prefetch(address);
#elif defined(FSAD_MM)
  _mm_prefetch(address, _MM_HINT_T0);
#endif
}

// Calls step(i) for vectors that cover 0..count, the last overlapping its neighbour. Needs
// count >= Width. The step is taken by value, so that its captures stay in registers.
template <int Width = kLanes, class Step>
FSAD_FLATTEN void for_each_vector(ptrdiff_t count, const Step step) {
  for (ptrdiff_t i = 0, end = count - Width;; i = end) {
    for (; i <= end; i += Width) step(i);
    if (i == count) return;
  }
}

}  // namespace fsad::FSAD_ISA
