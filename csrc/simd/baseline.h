// The primitives in plain C++, one lane wide. This file defines what each one means; the headers
// beside it do the same on whole vectors.
#pragma once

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
inline Ints if_equal(Ints a, Ints b, Ints then, Ints otherwise) { return a == b ? then : otherwise; }

inline Floats to_floats(Ints a) { return Floats(a); }
inline Ints truncate(Floats a) { return Ints(a); }

// Halves.
inline Ints high_bytes(Ints a) { return a >> 8 & 0x00ff00ff; }
// sum + a * weight in each half. Both halves of `weight` are equal, and no half overflows.
inline Ints add_weighted_halves(Ints sum, Ints a, Ints weight) {
  return Ints(uint32_t(sum) + uint32_t(a) * uint16_t(weight));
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
// 4 bytes from base + Scale * offset.
template <int Scale> Ints gather(const void* base, const int32_t* offsets) {
  return load(static_cast<const uint8_t*>(base) + Scale * offsets[0]);
}
inline Floats look_up(const float* table, Ints index) { return table[index]; }

// Pixels. The fourth byte is unspecified in results and ignored in arguments.
inline Ints pack_saturated(Ints a, Ints b, Ints c) {
  const auto level = [](Ints value) { return min(max(value, 0), 255); };
  return level(a) | level(b) << 8 | level(c) << 16;
}
inline Ints reverse_channels(Ints a) { return (a >> 16 & 0xff) | (a & 0xff00) | (a & 0xff) << 16; }
inline void store_1_byte(uint8_t* to, Ints a) { *to = uint8_t(a); }
inline void store_3_bytes(uint8_t* to, Ints a) { std::memcpy(to, &a, 3); }

}  // namespace fsad::FSAD_ISA
