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
struct Ints {
  __m512i v;
};
struct Floats {
  __m512 v;
};

inline __m512i in_each_block(__m128i block) { return _mm512_broadcast_i32x4(block); }
inline Floats as_floats(Ints a) { return {_mm512_castsi512_ps(a.v)}; }
inline Ints as_ints(Floats a) { return {_mm512_castps_si512(a.v)}; }
template <class Part> Ints from_parts(const Part& part) {
  return {_mm512_inserti64x4(_mm512_castsi256_si512(part(0)), part(8), 1)};
}

}  // namespace fsad::FSAD_ISA

#include "simd/x86.h"

namespace fsad::FSAD_ISA {

inline Ints if_equal_halves(Ints a, Ints b, Ints then, Ints otherwise) {
  return {_mm512_mask_blend_epi16(_mm512_cmpeq_epi16_mask(a.v, b.v), otherwise.v, then.v)};
}
inline Ints join_halves(Ints low, Ints high) {
  return {_mm512_mask_blend_epi16(0xaaaaaaaa, low.v, high.v)};
}
inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  return {_mm512_mask_blend_ps(_mm512_cmp_ps_mask(a.v, b.v, _CMP_LT_OQ), otherwise.v, then.v)};
}
inline TwoInts interleave(Ints a, Ints b) {
  const Ints order = {_mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)};
  return {{_mm512_permutex2var_epi32(a.v, order.v, b.v)},
          {_mm512_permutex2var_epi32(a.v, (order + splat(8)).v, b.v)}};
}

inline Ints load_bytes_as_halves(const uint8_t* from) {
  return {_mm512_cvtepu8_epi16(load_32(from))};
}
inline Ints load_1_byte(const uint8_t* from) { return {_mm512_cvtepu8_epi32(load_16(from))}; }
inline Ints load_3_bytes(const uint8_t* from) {
  const __m512i order = _mm512_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
  const Ints blocks = {_mm512_permutexvar_epi32(order, _mm512_maskz_loadu_epi32(0x0fff, from))};
  return shuffle_blocks(blocks,
                        _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1));
}

inline void store_1_byte(uint8_t* to, Ints a) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(a.v));
}
inline void store_3_bytes(uint8_t* to, Ints a) {
  const __m512i order = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
  _mm512_mask_storeu_epi32(to, 0x0fff, _mm512_permutexvar_epi32(order, drop_fourth_bytes(a).v));
}
inline void store_3_bytes(uint8_t* to, TwoInts a) {
  store_3_bytes(to, a.first);
  store_3_bytes(to + 3 * kLanes, a.second);
}
// Replaces the general one in kernels/convert.h, whose masked stores are slow on AMD's CPUs.
// Each byte of the result lies two later in the source, at the same place, or two earlier.
inline void reverse_3_bytes(uint8_t* to, const uint8_t* from) {
  constexpr uint64_t kEveryThird = 0x9249249249249249;
  const __m512i head = _mm512_loadu_si512(from);
  const __m512i earlier = _mm512_alignr_epi8(head, _mm512_alignr_epi32(head, head, 12), 14);
  const __m512i mixed = _mm512_mask_loadu_epi8(head, kEveryThird, from + 2);
  _mm512_storeu_si512(to, _mm512_mask_blend_epi8(kEveryThird << 2, mixed, earlier));
  const __m256i tail = _mm256_mask_loadu_epi8(
      _mm256_mask_loadu_epi8(load_32(from + 64), __mmask32(kEveryThird << 2), from + 66),
      __mmask32(kEveryThird << 1), from + 62);
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + 64), tail);
}

}  // namespace fsad::FSAD_ISA
