// The primitives of baseline.h for NEON on 64-bit ARM.
#pragma once

#include <arm_neon.h>

#include <cstdint>
#include <cstring>

namespace fsad::FSAD_ISA {

constexpr int kLanes = 4;
struct Ints {
  int32x4_t v;
};
struct Floats {
  float32x4_t v;
};
struct TwoInts {
  Ints first, second;
};

inline uint8x16_t as_bytes(Ints a) { return vreinterpretq_u8_s32(a.v); }
inline uint16x8_t as_halves(Ints a) { return vreinterpretq_u16_s32(a.v); }
inline Ints from_bytes(uint8x16_t a) { return {vreinterpretq_s32_u8(a)}; }
inline Ints from_halves(uint16x8_t a) { return {vreinterpretq_s32_u16(a)}; }

inline Ints splat(int32_t value) { return {vdupq_n_s32(value)}; }
inline Floats splat(float value) { return {vdupq_n_f32(value)}; }

inline Ints operator+(Ints a, Ints b) { return {vaddq_s32(a.v, b.v)}; }
inline Ints operator-(Ints a, Ints b) { return {vsubq_s32(a.v, b.v)}; }
inline Ints operator*(Ints a, Ints b) { return {vmulq_s32(a.v, b.v)}; }
inline Ints operator&(Ints a, Ints b) { return {vandq_s32(a.v, b.v)}; }
inline Ints operator|(Ints a, Ints b) { return {vorrq_s32(a.v, b.v)}; }
inline Ints operator^(Ints a, Ints b) { return {veorq_s32(a.v, b.v)}; }
template <int Bits> Ints shift_left(Ints a) { return {vshlq_n_s32(a.v, Bits)}; }
template <int Bits> Ints shift_right(Ints a) { return {vshrq_n_s32(a.v, Bits)}; }
inline Ints min(Ints a, Ints b) { return {vminq_s32(a.v, b.v)}; }
inline Ints max(Ints a, Ints b) { return {vmaxq_s32(a.v, b.v)}; }
inline TwoInts interleave(Ints a, Ints b) {
  return {{vzip1q_s32(a.v, b.v)}, {vzip2q_s32(a.v, b.v)}};
}

inline Floats operator+(Floats a, Floats b) { return {vaddq_f32(a.v, b.v)}; }
inline Floats operator-(Floats a, Floats b) { return {vsubq_f32(a.v, b.v)}; }
inline Floats operator*(Floats a, Floats b) { return {vmulq_f32(a.v, b.v)}; }
inline Floats operator/(Floats a, Floats b) { return {vdivq_f32(a.v, b.v)}; }
inline Floats square_root(Floats a) { return {vsqrtq_f32(a.v)}; }
inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  return {vbslq_f32(vcltq_f32(a.v, b.v), then.v, otherwise.v)};
}
inline Floats to_floats(Ints a) { return {vcvtq_f32_s32(a.v)}; }
inline Ints truncate(Floats a) { return {vcvtq_s32_f32(a.v)}; }
inline Ints rounded_quotient(int dividend, Ints divisor) {
  return {vcvtnq_s32_f32((splat(float(dividend)) / to_floats(divisor)).v)};
}

inline Ints join_halves(Ints low, Ints high) {
  return {vbslq_s32(vdupq_n_u32(0xffff), low.v, high.v)};
}
inline Ints min_halves(Ints a, Ints b) {
  return from_halves(vminq_u16(as_halves(a), as_halves(b)));
}
inline Ints max_halves(Ints a, Ints b) {
  return from_halves(vmaxq_u16(as_halves(a), as_halves(b)));
}
inline Ints if_equal_halves(Ints a, Ints b, Ints then, Ints otherwise) {
  const uint16x8_t equal = vceqq_u16(as_halves(a), as_halves(b));
  return from_halves(vbslq_u16(equal, as_halves(then), as_halves(otherwise)));
}
inline Ints high_bytes(Ints a) { return from_halves(vshrq_n_u16(as_halves(a), 8)); }
inline Ints add_weighted_halves(Ints sum, Ints a, Ints weight) {
  return from_halves(vmlaq_u16(as_halves(sum), as_halves(a), as_halves(weight)));
}
inline Ints subtract_halves(Ints a, Ints b) {
  return from_halves(vsubq_u16(as_halves(a), as_halves(b)));
}
inline Ints dot_halves(Ints a, Ints b) {
  const int16x8_t x = vreinterpretq_s16_s32(a.v), y = vreinterpretq_s16_s32(b.v);
  return {vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y))};
}

inline Ints load(const void* from) {
  return from_bytes(vld1q_u8(static_cast<const uint8_t*>(from)));
}
inline void store(void* to, Ints a) { vst1q_u8(static_cast<uint8_t*>(to), as_bytes(a)); }
inline void store(float* to, Floats a) { vst1q_f32(to, a.v); }

inline int32_t load_lane(const void* from) {
  int32_t value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
template <int Lane> void store_lane(uint8_t* to, Ints a) {
  const int32_t value = vgetq_lane_s32(a.v, Lane);
  std::memcpy(to, &value, sizeof value);
}
inline uint8x8_t load_4(const uint8_t* from) {
  return vreinterpret_u8_s32(vdup_n_s32(load_lane(from)));
}

inline Ints load_bytes_as_halves(const uint8_t* from) {
  return from_halves(vmovl_u8(vld1_u8(from)));
}
inline Ints load_1_byte(const uint8_t* from) {
  return {vreinterpretq_s32_u32(vmovl_u16(vget_low_u16(vmovl_u8(load_4(from)))))};
}

template <class T> Ints gather_lanes(const T* row, const uint32_t* offsets) {
  int32x4_t lanes = vdupq_n_s32(load_lane(row + offsets[0]));
  lanes = vsetq_lane_s32(load_lane(row + offsets[1]), lanes, 1);
  lanes = vsetq_lane_s32(load_lane(row + offsets[2]), lanes, 2);
  return {vsetq_lane_s32(load_lane(row + offsets[3]), lanes, 3)};
}
inline TwoInts gather_rows(const uint8_t* first, const uint8_t* second, const uint32_t* offsets) {
  return {gather_lanes(first, offsets), gather_lanes(second, offsets)};
}
inline Ints gather_2_halves(const uint16_t* row, const uint32_t* offsets) {
  return gather_lanes(row, offsets);
}
inline TwoInts gather_4_halves(const uint16_t* row, const uint32_t* offsets) {
  const auto two = [&](int i) {
    return from_halves(vcombine_u16(vld1_u16(row + offsets[i]), vld1_u16(row + offsets[i + 1]))).v;
  };
  const int32x4_t a = two(0), b = two(2);
  return {{vuzp1q_s32(a, b)}, {vuzp2q_s32(a, b)}};
}

inline Ints shuffle(uint8x16_t bytes, const uint8_t (&order)[16]) {
  return from_bytes(vqtbl1q_u8(bytes, vld1q_u8(order)));
}
inline Ints pack_saturated(Ints a, Ints b, Ints c) {
  const uint16x8_t ab = vqmovun_high_s32(vqmovun_s32(a.v), b.v);
  const uint16x8_t cc = vqmovun_high_s32(vqmovun_s32(c.v), c.v);
  return shuffle(vqmovn_high_u16(vqmovn_u16(ab), cc),
                 {0, 4, 8, 16, 1, 5, 9, 16, 2, 6, 10, 16, 3, 7, 11, 16});
}
inline Ints reverse_channels(Ints a) {
  return shuffle(as_bytes(a), {2, 1, 0, 16, 6, 5, 4, 16, 10, 9, 8, 16, 14, 13, 12, 16});
}
inline Ints load_3_bytes(const uint8_t* from) {
  return shuffle(vcombine_u8(vld1_u8(from), load_4(from + 8)),
                 {0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16});
}
inline void store_1_byte(uint8_t* to, Ints a) {
  store_lane<0>(to, shuffle(as_bytes(a), {0, 4, 8, 12}));
}
inline void store_3_bytes(uint8_t* to, Ints a) {
  const Ints joined = shuffle(as_bytes(a), {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14});
  vst1_u8(to, vget_low_u8(as_bytes(joined)));
  store_lane<2>(to + 8, joined);
}
inline void store_3_bytes(uint8_t* to, TwoInts a) {
  store_3_bytes(to, a.first);
  store_3_bytes(to + 3 * kLanes, a.second);
}

}  // namespace fsad::FSAD_ISA
