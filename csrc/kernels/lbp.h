// Local binary patterns of one row. Bit i is set where neighbour i is at least the centre, counting
// counter-clockwise from the right. Interpolated neighbours are compared exactly.
#pragma once

#include "kernels/jobs.h"
#include "kernels/loop.h"

namespace fsad::FSAD_ISA {

// A diagonal point of the unit circle lies 0.70711 pixels along each axis, so it reaches the centre
// where corner + sides * 0.29289 / 0.70711 >= 0, all less the centre. For 8-bit levels this 16-bit
// fraction decides every case as the exact one does.
constexpr int16_t kSideShare = 27146;

template <bool Square>
void compare_3x3(const uint8_t* __restrict above, const uint8_t* __restrict row,
                 const uint8_t* __restrict below, int count, int step, uint8_t* __restrict codes) {
  for (int i = 0; i < count; ++i) {
    const uint8_t center = row[i], right = row[i + step], up = above[i], left = row[i - step],
                  down = below[i];
    const auto diagonal = [center](uint8_t corner, uint8_t side, uint8_t other_side) {
      if constexpr (Square) return corner >= center;
      const int16_t sides = int16_t(side + other_side - 2 * center);
      return int16_t(sides * kSideShare >> 16) >= int16_t(center - corner);
    };
    const auto bit = [](bool set, int index) { return uint8_t(set ? 1 << index : 0); };
    codes[i] = bit(right >= center, 0) | bit(diagonal(above[i + step], right, up), 1) |
               bit(up >= center, 2) | bit(diagonal(above[i - step], up, left), 3) |
               bit(left >= center, 4) | bit(diagonal(below[i - step], left, down), 5) |
               bit(down >= center, 6) | bit(diagonal(below[i + step], down, right), 7);
  }
}

inline void codes_3x3(const uint8_t* const* rows, int count, int channels, bool square,
                      uint8_t* codes) {
  (square ? compare_3x3<true> : compare_3x3<false>)(rows[-1], rows[0], rows[1], count, channels,
                                                    codes);
}

inline void pair_samples(const uint8_t* samples, int count, int channels, uint32_t* pairs) {
  for (int i = 0; i < count; ++i) pairs[i] = samples[i] | uint32_t(samples[i + channels]) << 16;
}

inline uint32_t all_bits(int points) { return ~uint32_t(0) >> (32 - points); }

// Negative where the point is below the centre, which both halves of `center` hold.
inline Ints compare_point(const CirclePoint& point, const uint32_t* upper, const uint32_t* lower,
                          Ints center) {
  const Ints a = subtract_halves(load(upper), center);
  if (point.on_pixel) return shift_left<16>(a);
  const Ints b = subtract_halves(load(lower), center);
  const auto limb = [&](int n) {
    return dot_halves(a, splat(point.upper[n])) + dot_halves(b, splat(point.lower[n]));
  };
  // Carries round down, which keeps the sign of the whole sum.
  return limb(2) + shift_right<kLimbBits>(limb(1) + shift_right<kLimbBits>(limb(0)));
}

FSAD_FLATTEN inline void circle_codes(const uint32_t* const* rows, int count,
                                      const CirclePoint* circle, int points, uint32_t* codes) {
  // Several vectors share the loading of each point.
  constexpr int kVectors = 4;
  for (int i = 0; i < count; i += kVectors * kLanes) {
    Ints centers[kVectors], zeros[kVectors];  // The codes, inverted.
    for (int v = 0; v < kVectors; ++v) {
      const Ints center = load(rows[0] + i + v * kLanes) & splat(0xffff);
      centers[v] = center | shift_left<16>(center);
      zeros[v] = splat(0);
    }
    for (int index = points - 1; index >= 0; --index) {
      const CirclePoint& point = circle[index];
      const uint32_t *upper = rows[point.row] + point.offset + i,
                     *lower = rows[point.row + 1] + point.offset + i;
      for (int v = 0; v < kVectors; ++v) {
        const Ints sign = compare_point(point, upper + v * kLanes, lower + v * kLanes, centers[v]);
        zeros[v] = shift_left<1>(zeros[v]) - shift_right<31>(sign);
      }
    }
    for (int v = 0; v < kVectors; ++v)
      store(codes + i + v * kLanes, zeros[v] ^ splat(int32_t(all_bits(points))));
  }
}

inline uint32_t count_ones(uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  bits = (bits + (bits >> 4)) & 0x0f0f0f0f;
  bits += bits >> 8;
  return (bits + (bits >> 16)) & 0x3f;
}

inline void label_codes(uint32_t* codes, int count, int points, LbpMethod method) {
  const uint32_t all = all_bits(points), size = points;
  const auto rotated = [=](uint32_t code) { return (code << 1 | code >> (size - 1)) & all; };
  // A pattern is uniform if at most one run of ones starts in it.
  const auto run_starts = [=](uint32_t code) { return code & ~rotated(code); };
  const auto several = [](uint32_t bits) { return (bits & (bits - 1)) != 0; };

  if (method == LbpMethod::uniform) {
    for (int i = 0; i < count; ++i) {
      const uint32_t ones = count_ones(codes[i]);
      codes[i] = several(run_starts(codes[i])) ? size + 1 : ones;
    }
  } else if (method == LbpMethod::nri_uniform) {
    for (int i = 0; i < count; ++i) {
      const uint32_t code = codes[i], starts = run_starts(code);
      const uint32_t turns = starts == 1 ? 0 : size - count_ones(starts - 1);
      const uint32_t run = 1 + (count_ones(code) - 1) * size + turns;
      const uint32_t flat = code == 0 ? 0 : size * (size - 1) + 1;
      const uint32_t label = starts == 0 ? flat : run;
      codes[i] = several(starts) ? size * (size - 1) + 2 : label;
    }
  } else if (method == LbpMethod::ror) {
    // Every rotation of a block is tried before the next, so that the inner loop vectorises.
    constexpr int kBlock = 256;
    for (int start = 0; start < count; start += kBlock) {
      uint32_t turned[kBlock], *least = codes + start;
      const int length = count - start < kBlock ? count - start : kBlock;
      std::memcpy(turned, least, length * sizeof *least);
      for (int turn = 1; turn < points; ++turn) {
        for (int i = 0; i < length; ++i) {
          turned[i] = rotated(turned[i]);
          least[i] = turned[i] < least[i] ? turned[i] : least[i];
        }
      }
    }
  }
}

}  // namespace fsad::FSAD_ISA
