// The primitives that AVX2 and AVX-512 spell alike. The including header defines the vector types,
// in_each_block, and FSAD_MM and FSAD_MM_BITS, which complete an intrinsic's name for its width.
#pragma once

namespace fsad::FSAD_ISA {

inline Ints splat(int32_t value) { return {FSAD_MM(set1_epi32)(value)}; }
inline Floats splat(float value) { return {FSAD_MM(set1_ps)(value)}; }

inline Ints operator+(Ints a, Ints b) { return {FSAD_MM(add_epi32)(a.v, b.v)}; }
inline Ints operator-(Ints a, Ints b) { return {FSAD_MM(sub_epi32)(a.v, b.v)}; }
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
inline Floats to_floats(Ints a) { return {FSAD_MM(cvtepi32_ps)(a.v)}; }
inline Ints truncate(Floats a) { return {FSAD_MM(cvttps_epi32)(a.v)}; }

inline Ints high_bytes(Ints a) { return {FSAD_MM(srli_epi16)(a.v, 8)}; }
inline Ints add_weighted_halves(Ints sum, Ints a, Ints weight) {
  return {FSAD_MM(add_epi16)(sum.v, FSAD_MM(mullo_epi16)(a.v, weight.v))};
}
inline Ints dot_halves(Ints a, Ints b) { return {FSAD_MM(madd_epi16)(a.v, b.v)}; }

inline Ints load(const void* from) {
  return {FSAD_MM_BITS(loadu)(static_cast<const decltype(Ints::v)*>(from))};
}
inline void store(void* to, Ints a) { FSAD_MM_BITS(storeu)(static_cast<decltype(Ints::v)*>(to), a.v); }
inline void store(float* to, Floats a) { FSAD_MM(storeu_ps)(to, a.v); }

// Byte shuffles stay within blocks of 16 bytes.
inline Ints shuffle_blocks(Ints a, __m128i order) {
  return {FSAD_MM(shuffle_epi8)(a.v, in_each_block(order))};
}

inline Ints pack_saturated(Ints a, Ints b, Ints c) {
  const Ints planar = {FSAD_MM(packus_epi16)(FSAD_MM(packs_epi32)(a.v, b.v),
                                             FSAD_MM(packs_epi32)(c.v, c.v))};
  return shuffle_blocks(planar, _mm_setr_epi8(0, 4, 8, -1, 1, 5, 9, -1, 2, 6, 10, -1, 3, 7, 11, -1));
}
inline Ints reverse_channels(Ints a) {
  return shuffle_blocks(a, _mm_setr_epi8(2, 1, 0, -1, 6, 5, 4, -1, 10, 9, 8, -1, 14, 13, 12, -1));
}
inline Ints drop_fourth_bytes(Ints a) {
  return shuffle_blocks(a, _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1));
}

}  // namespace fsad::FSAD_ISA
