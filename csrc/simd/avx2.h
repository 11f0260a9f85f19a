// The primitives of baseline.h for AVX2.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#define FSAD_MM(name) _mm256_##name
#define FSAD_MM_BITS(name) _mm256_##name##_si256

namespace fsad::FSAD_ISA {

constexpr int kLanes = 8;
struct Ints { __m256i v; };
struct Floats { __m256 v; };

inline __m256i in_each_block(__m128i block) { return _mm256_broadcastsi128_si256(block); }

}  // namespace fsad::FSAD_ISA

#include "simd/x86.h"

namespace fsad::FSAD_ISA {

inline Ints if_equal(Ints a, Ints b, Ints then, Ints otherwise) {
  return {_mm256_blendv_epi8(otherwise.v, then.v, _mm256_cmpeq_epi32(a.v, b.v))};
}

inline __m128i load_block(const uint8_t* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}
inline Ints load_bytes_as_halves(const uint8_t* from) { return {_mm256_cvtepu8_epi16(load_block(from))}; }

template <int Scale> Ints gather(const void* base, const int32_t* offsets) {
  return {_mm256_i32gather_epi32(static_cast<const int*>(base), load(offsets).v, Scale)};
}
inline Floats look_up(const float* table, Ints index) { return {_mm256_i32gather_ps(table, index.v, 4)}; }

inline void store_1_byte(uint8_t* to, Ints a) {
  const __m256i blocks = shuffle_blocks(a, _mm_set1_epi32(0x0c080400)).v;
  const __m256i joined = _mm256_permutevar8x32_epi32(blocks, _mm256_setr_epi32(0, 4, 0, 0, 0, 0, 0, 0));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(joined));
}
inline void store_3_bytes(uint8_t* to, Ints a) {
  const __m256i joined =
      _mm256_permutevar8x32_epi32(drop_fourth_bytes(a).v, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm256_castsi256_si128(joined));
  _mm_storel_epi64(reinterpret_cast<__m128i*>(to + 16), _mm256_extracti128_si256(joined, 1));
}

}  // namespace fsad::FSAD_ISA
