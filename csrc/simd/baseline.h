// The primitives in plain C++, one lane wide. This file defines what each one means; the headers
// beside it do the same on whole vectors.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace fsad::FSAD_ISA {

constexpr int kLanes = 1;

// A lane is a 32-bit integer, a pair of 16-bit halves, or a pixel with a channel in each byte.
using Ints = int32_t;
using Floats = float;

inline Ints splat(int32_t value) { return value; }
inline Floats splat(float value) { return value; }

template <int Bits> Ints shift_left(Ints a) { return Ints(uint32_t(a) << Bits); }
template <int Bits> Ints shift_right(Ints a) { return a >> Bits; }
inline Ints min(Ints a, Ints b) { return a < b ? a : b; }
inline Ints max(Ints a, Ints b) { return a < b ? b : a; }

inline Floats to_floats(Ints a) { return Floats(a); }
inline Ints truncate(Floats a) { return Ints(a); }
// Divided in floats, then rounded to even. Unspecified for a divisor of 0.
inline Ints rounded_quotient(int dividend, Ints divisor) {
  return Ints(Floats(dividend) / Floats(max(divisor, 1)) + 0x1p23f - 0x1p23f);
}
inline Floats square_root(Floats a) { return std::sqrt(a); }
inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise) {
  return a < b ? then : otherwise;
}

struct TwoInts {
  Ints first, second;
};
// a0 b0 a1 b1 and so on.
inline TwoInts interleave(Ints a, Ints b) { return {a, b}; }

// Halves.
inline Ints high_bytes(Ints a) { return a >> 8 & 0x00ff00ff; }
// sum + a * weight in each half. Both halves of `weight` are equal, and no half overflows.
inline Ints add_weighted_halves(Ints sum, Ints a, Ints weight) {
  return Ints(uint32_t(sum) + uint32_t(a) * uint16_t(weight));
}
inline Ints subtract_halves(Ints a, Ints b) {
  return shift_left<16>((a >> 16) - (b >> 16)) | uint16_t(int16_t(a) - int16_t(b));
}
// The low half of one and the high half of the other.
inline Ints join_halves(Ints low, Ints high) { return (low & 0xffff) | (high & ~0xffff); }
// Unsigned.
inline Ints min_halves(Ints a, Ints b) {
  return join_halves(min(a & 0xffff, b & 0xffff), uint32_t(a) < uint32_t(b) ? a : b);
}
inline Ints max_halves(Ints a, Ints b) { return a ^ b ^ min_halves(a, b); }
inline Ints if_equal_halves(Ints a, Ints b, Ints then, Ints otherwise) {
  return join_halves((a ^ b) & 0xffff ? otherwise : then, (a ^ b) >> 16 ? otherwise : then);
}
// low * low + high * high, all signed.
inline Ints dot_halves(Ints a, Ints b) { return int16_t(a) * int16_t(b) + (a >> 16) * (b >> 16); }

// Memory. No load or store needs alignment, or touches more bytes than it uses.
inline Ints load(const void* from) {
  Ints a;
  std::memcpy(&a, from, sizeof a);
  return a;
}
inline void store(void* to, Ints a) { std::memcpy(to, &a, sizeof a); }
inline void store(float* to, Floats a) { std::memcpy(to, &a, sizeof a); }
inline Ints load_bytes_as_halves(const uint8_t* from) { return from[0] | from[1] << 16; }
inline Ints load_1_byte(const uint8_t* from) { return from[0]; }
// The 4 bytes at each offset, from two rows.
inline TwoInts gather_rows(const uint8_t* first, const uint8_t* second, const uint32_t* offsets) {
  return {load(first + offsets[0]), load(second + offsets[0])};
}
// The 2 halves at each offset.
inline Ints gather_2_halves(const uint16_t* row, const uint32_t* offsets) {
  return load(row + offsets[0]);
}
// The same, and the 2 that follow them.
inline TwoInts gather_4_halves(const uint16_t* row, const uint32_t* offsets) {
  return {load(row + offsets[0]), load(row + offsets[0] + 2)};
}

// Pixels. The fourth byte is unspecified in results and ignored in arguments.
inline Ints pack_saturated(Ints a, Ints b, Ints c) {
  const auto level = [](Ints value) { return min(max(value, 0), 255); };
  return level(a) | level(b) << 8 | level(c) << 16;
}
inline Ints reverse_channels(Ints a) { return (a >> 16 & 0xff) | (a & 0xff00) | (a & 0xff) << 16; }
inline Ints load_3_bytes(const uint8_t* from) { return from[0] | from[1] << 8 | from[2] << 16; }
inline void store_1_byte(uint8_t* to, Ints a) { *to = uint8_t(a); }
inline void store_3_bytes(uint8_t* to, Ints a) { std::memcpy(to, &a, 3); }
inline void store_3_bytes(uint8_t* to, TwoInts a) {
  store_3_bytes(to, a.first);
  store_3_bytes(to + 3 * kLanes, a.second);
}

}  // namespace fsad::FSAD_ISA
