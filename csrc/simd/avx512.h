// The primitives of baseline.h for AVX-512 (F, BW, DQ and VL).
#pragma once

// GCC 12 takes the deliberately undefined vectors inside its own intrinsics for mistakes.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>

#include <cstdint>
#include <cstring>

#define FSAD_MM(name) _mm512_##name
#define FSAD_MM_BITS(name) _mm512_##name##_si512

namespace fsad::FSAD_ISA {

constexpr int kLanes = 16;
struct Ints { __m512i v; };
struct Floats { __m512 v; };

inline __m512i in_each_block(__m128i block) { return _mm512_broadcast_i32x4(block); }

}  // namespace fsad::FSAD_ISA

#include "simd/x86.h"

namespace fsad::FSAD_ISA {

inline Ints if_equal(Ints a, Ints b, Ints then, Ints otherwise) {
  return {_mm512_mask_blend_epi32(_mm512_cmpeq_epi32_mask(a.v, b.v), otherwise.v, then.v)};
}

inline Ints load_bytes_as_halves(const uint8_t* from) {
  return {_mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)))};
}

template <int Scale> Ints gather(const void* base, const int32_t* offsets) {
  return {_mm512_i32gather_epi32(load(offsets).v, base, Scale)};
}
inline Floats look_up(const float* table, Ints index) { return {_mm512_i32gather_ps(index.v, table, 4)}; }

inline void store_1_byte(uint8_t* to, Ints a) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(a.v));
}
inline void store_3_bytes(uint8_t* to, Ints a) {
  const __m512i order = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
  _mm512_mask_storeu_epi32(to, 0x0fff, _mm512_permutexvar_epi32(order, drop_fourth_bytes(a).v));
}

}  // namespace fsad::FSAD_ISA
