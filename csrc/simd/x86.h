// The primitives that AVX2 and AVX-512 spell alike. The including header defines the vector types,
// the helpers that depend on their width, and FSAD_MM and FSAD_MM_BITS, which complete an
// intrinsic's name for its width.
#pragma once

namespace fsad::FSAD_ISA {

struct TwoInts {
  Ints first, second;
};

inline Ints splat(int32_t value) { return {FSAD_MM(set1_epi32)(value)}; }
inline Floats splat(float value) { return {FSAD_MM(set1_ps)(value)}; }

inline Ints operator+(Ints a, Ints b) { return {FSAD_MM(add_epi32)(a.v, b.v)}; }
inline Ints operator-(Ints a, Ints b) { return {FSAD_MM(sub_epi32)(a.v, b.v)}; }
inline Ints operator*(Ints a, Ints b) { return {FSAD_MM(mullo_epi32)(a.v, b.v)}; }
inline Ints operator&(Ints a, Ints b) { return {FSAD_MM_BITS(and)(a.v, b.v)}; }
inline Ints operator|(Ints a, Ints b) { return {FSAD_MM_BITS(or)(a.v, b.v)}; }
inline Ints operator^(Ints a, Ints b) { return {FSAD_MM_BITS(xor)(a.v, b.v)}; }
template <int Bits> Ints shift_left(Ints a) { return {FSAD_MM(slli_epi32)(a.v, Bits)}; }
template <int Bits> Ints shift_right(Ints a) { return {FSAD_MM(srai_epi32)(a.v, Bits)}; }
inline Ints min(Ints a, Ints b) { return {FSAD_MM(min_epi32)(a.v, b.v)}; }
inline Ints max(Ints a, Ints b) { return {FSAD_MM(max_epi32)(a.v, b.v)}; }

inline Floats operator+(Floats a, Floats b) { return {FSAD_MM(add_ps)(a.v, b.v)}; }
inline Floats operator-(Floats a, Floats b) { return {FSAD_MM(sub_ps)(a.v, b.v)}; }
inline Floats operator*(Floats a, Floats b) { return {FSAD_MM(mul_ps)(a.v, b.v)}; }
inline Floats operator/(Floats a, Floats b) { return {FSAD_MM(div_ps)(a.v, b.v)}; }
inline Floats square_root(Floats a) { return {FSAD_MM(sqrt_ps)(a.v)}; }
inline Floats to_floats(Ints a) { return {FSAD_MM(cvtepi32_ps)(a.v)}; }
inline Ints truncate(Floats a) { return {FSAD_MM(cvttps_epi32)(a.v)}; }
inline Ints rounded_quotient(int dividend, Ints divisor) {
  return {FSAD_MM(cvtps_epi32)((splat(float(dividend)) / to_floats(divisor)).v)};
}

inline Ints min_halves(Ints a, Ints b) { return {FSAD_MM(min_epu16)(a.v, b.v)}; }
inline Ints max_halves(Ints a, Ints b) { return {FSAD_MM(max_epu16)(a.v, b.v)}; }
inline Ints subtract_halves(Ints a, Ints b) { return {FSAD_MM(sub_epi16)(a.v, b.v)}; }
inline Ints high_bytes(Ints a) { return {FSAD_MM(srli_epi16)(a.v, 8)}; }
inline Ints add_weighted_halves(Ints sum, Ints a, Ints weight) {
  return {FSAD_MM(add_epi16)(sum.v, FSAD_MM(mullo_epi16)(a.v, weight.v))};
}
inline Ints dot_halves(Ints a, Ints b) { return {FSAD_MM(madd_epi16)(a.v, b.v)}; }

inline Ints load(const void* from) {
  return {FSAD_MM_BITS(loadu)(static_cast<const decltype(Ints::v)*>(from))};
}
inline void store(void* to, Ints a) {
  FSAD_MM_BITS(storeu)(static_cast<decltype(Ints::v)*>(to), a.v);
}
inline void store(float* to, Floats a) { FSAD_MM(storeu_ps)(to, a.v); }

inline __m128i load_8(const uint8_t* from) {
  return _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from));
}
inline __m128i load_16(const uint8_t* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}
inline __m256i load_32(const uint8_t* from) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
}

// Gathers are made of broadcast loads and blends. The gather instructions are several times slower
// on Intel CPUs with the Downfall microcode, and no quicker on AMD's.
template <int Bytes> __m256i broadcast(const void* from) {
  if constexpr (Bytes == 8) {
    int64_t value;
    std::memcpy(&value, from, sizeof value);
    return _mm256_set1_epi64x(value);
  } else {
    int32_t value;
    std::memcpy(&value, from, sizeof value);
    return _mm256_set1_epi32(value);
  }
}

template <class T> __m256i gather_8_lanes(const T* row, const uint32_t* offsets) {
  const auto two = [&](int i) {
    return _mm256_blend_epi32(broadcast<4>(row + offsets[i]), broadcast<4>(row + offsets[i + 1]),
                              0xaa);
  };
  return _mm256_blend_epi32(_mm256_blend_epi32(two(0), two(2), 0xcc),
                            _mm256_blend_epi32(two(4), two(6), 0xcc), 0xf0);
}

// 8 bytes from each of offsets 0, 1, 4 and 5.
inline __m256i gather_4_pairs(const uint16_t* row, const uint32_t* offsets) {
  const auto two = [&](int i) {
    return _mm256_blend_epi32(broadcast<8>(row + offsets[i]), broadcast<8>(row + offsets[i + 1]),
                              0xcc);
  };
  return _mm256_blend_epi32(two(0), two(4), 0xf0);
}

inline TwoInts gather_rows(const uint8_t* first, const uint8_t* second, const uint32_t* offsets) {
  return {from_parts([&](int i) { return gather_8_lanes(first, offsets + i); }),
          from_parts([&](int i) { return gather_8_lanes(second, offsets + i); })};
}
inline Ints gather_2_halves(const uint16_t* row, const uint32_t* offsets) {
  return from_parts([&](int i) { return gather_8_lanes(row, offsets + i); });
}
inline TwoInts gather_4_halves(const uint16_t* row, const uint32_t* offsets) {
  const auto pairs = [&](int first) {
    return as_floats(from_parts([&](int i) { return gather_4_pairs(row, offsets + first + i); }));
  };
  const Floats a = pairs(0), b = pairs(2);
  return {as_ints({FSAD_MM(shuffle_ps)(a.v, b.v, 0x88)}),
          as_ints({FSAD_MM(shuffle_ps)(a.v, b.v, 0xdd)})};
}

// Byte shuffles stay within blocks of 16 bytes.
inline Ints shuffle_blocks(Ints a, __m128i order) {
  return {FSAD_MM(shuffle_epi8)(a.v, in_each_block(order))};
}

inline Ints pack_saturated(Ints a, Ints b, Ints c) {
  const Ints planar = {
      FSAD_MM(packus_epi16)(FSAD_MM(packs_epi32)(a.v, b.v), FSAD_MM(packs_epi32)(c.v, c.v))};
  return shuffle_blocks(planar,
                        _mm_setr_epi8(0, 4, 8, -1, 1, 5, 9, -1, 2, 6, 10, -1, 3, 7, 11, -1));
}
inline Ints reverse_channels(Ints a) {
  return shuffle_blocks(a, _mm_setr_epi8(2, 1, 0, -1, 6, 5, 4, -1, 10, 9, 8, -1, 14, 13, 12, -1));
}
inline Ints drop_fourth_bytes(Ints a) {
  return shuffle_blocks(a, _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1));
}

}  // namespace fsad::FSAD_ISA
