// The primitives of baseline.h for AVX2.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#define FSAD_MM(name) _mm256_##name
#define FSAD_MM_BITS(name) _mm256_##name##_si256

namespace fsad::FSAD_ISA {

constexpr int kLanes = 8;
struct Ints {
  __m256i v;
};
struct Floats {
  __m256 v;
};

inline __m256i in_each_block(__m128i block) { return _mm256_broadcastsi128_si256(block); }
inline Floats as_floats(Ints a) { return {_mm256_castsi256_ps(a.v)}; }
inline Ints as_ints(Floats a) { return {_mm256_castps_si256(a.v)}; }
// part(i) gives the 8 lanes from lane i on.
template <class Part> Ints from_parts(const Part& part) { return {part(0)}; }

}  // namespace fsad::FSAD_ISA

#include "simd/x86.h"

namespace fsad::FSAD_ISA {

inline Ints if_equal_halves(Ints a, Ints b, Ints then, Ints otherwise) {
  return {_mm256_blendv_epi8(otherwise.v, then.v, _mm256_cmpeq_epi16(a.v, b.v))};
}
inline Ints join_halves(Ints low, Ints high) { return {_mm256_blend_epi16(low.v, high.v, 0xaa)}; }
inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  return {_mm256_blendv_ps(otherwise.v, then.v, _mm256_cmp_ps(a.v, b.v, _CMP_LT_OQ))};
}
inline TwoInts interleave(Ints a, Ints b) {
  const __m256i low = _mm256_unpacklo_epi32(a.v, b.v), high = _mm256_unpackhi_epi32(a.v, b.v);
  return {{_mm256_permute2x128_si256(low, high, 0x20)},
          {_mm256_permute2x128_si256(low, high, 0x31)}};
}

inline __m256i load_blocks(const uint8_t* first, const uint8_t* second) {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(load_16(first)), load_16(second), 1);
}
inline Ints load_bytes_as_halves(const uint8_t* from) {
  return {_mm256_cvtepu8_epi16(load_16(from))};
}
inline Ints load_1_byte(const uint8_t* from) { return {_mm256_cvtepu8_epi32(load_8(from))}; }
// The second block is loaded 4 bytes early, so that it ends with the last pixel.
inline Ints load_24(const uint8_t* from, Ints order) {
  return {_mm256_shuffle_epi8(load_blocks(from, from + 8), order.v)};
}
inline Ints pixel_order() {
  return {_mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4, 5, 6, -1, 7, 8,
                           9, -1, 10, 11, 12, -1, 13, 14, 15, -1)};
}
inline Ints load_3_bytes(const uint8_t* from) { return load_24(from, pixel_order()); }
// Replaces the general one in kernels/convert.h: reversing the order saves a shuffle.
inline Ints load_reversed(const uint8_t* from) {
  return load_24(from, reverse_channels(pixel_order()));
}

inline void store_1_byte(uint8_t* to, Ints a) {
  const __m256i blocks = shuffle_blocks(a, _mm_set1_epi32(0x0c080400)).v;
  const __m256i joined =
      _mm256_permutevar8x32_epi32(blocks, _mm256_setr_epi32(0, 4, 0, 0, 0, 0, 0, 0));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(joined));
}
inline void store_3_bytes(uint8_t* to, Ints a) {
  const __m256i joined = _mm256_permutevar8x32_epi32(drop_fourth_bytes(a).v,
                                                     _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(joined));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(to + 16), _mm256_extracti128_si256(joined, 1));
}
inline void store_3_bytes(uint8_t* to, TwoInts a) {
  const __m256i first = _mm256_permutevar8x32_epi32(drop_fourth_bytes(a.first).v,
                                                    _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  const __m256i second = _mm256_permutevar8x32_epi32(drop_fourth_bytes(a.second).v,
                                                     _mm256_setr_epi32(2, 4, 5, 6, 0, 0, 0, 1));
  store(to, Ints{_mm256_blend_epi32(first, second, 0xc0)});
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to + 32), _mm256_castsi256_si128(second));
}
// Replaces the general one in kernels/convert.h, whose moves between blocks are slow on AMD's CPUs.
// Each block of the result draws on 18 bytes, which two overlapping loads cover.
inline void reverse_3_bytes(uint8_t* to, const uint8_t* from) {
  const __m256i early =
      _mm256_shuffle_epi8(load_blocks(from, from + 15),
                          _mm256_setr_epi8(2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13, 12, -1, 1,
                                           0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13, 12, -1, -1));
  const __m256i late = _mm256_shuffle_epi8(
      load_32(from + 2), _mm256_setr_epi8(0, -1, -1, 3, 2, 1, 6, 5, 4, 9, 8, 7, 12, 11, 10, 15, -1,
                                          -1, 2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13));
  const __m128i last = _mm_or_si128(
      _mm_shuffle_epi8(load_16(from + 30),
                       _mm_setr_epi8(0, 5, 4, 3, 8, 7, 6, 11, 10, 9, 14, 13, 12, -1, -1, 15)),
      _mm_shuffle_epi8(load_16(from + 32),
                       _mm_setr_epi8(-1, 3, 2, 1, 6, 5, 4, 9, 8, 7, 12, 11, 10, 15, 14, 13)));
  store(to, Ints{_mm256_or_si256(early, late)});
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to + 32), last);
}

}  // namespace fsad::FSAD_ISA
