// The sums behind the quality measures. Over 64x64 pixels only the Laplacian's can pass 32 bits.
#pragma once

#include "kernels/color.h"

namespace fsad::FSAD_ISA {

inline int64_t sum_lanes(Ints a) {
  uint32_t lanes[kLanes];
  store(lanes, a);
  int64_t sum = 0;
  for (uint32_t lane : lanes) sum += lane;
  return sum;
}

struct MomentLanes {
  Ints sum = splat(0), squares = splat(0);

  void add(Ints levels) {
    sum = sum + levels;
    squares = squares + dot_halves(levels, levels);
  }
  Moments total() const { return {sum_lanes(sum), sum_lanes(squares)}; }
};

// Both 3x3 filters are made of the horizontal second difference, so plain loops vectorise.
inline void add_filter_sums(const uint8_t* luma, QualitySums& sums) {
  constexpr int kSide = kQualitySide;
  // Rows are treated as one run, and the mask drops the first and last column.
  int16_t curve[kSide * kSide] = {}, mask[kSide];
  for (int x = 0; x < kSide; ++x) mask[x] = x == 0 || x == kSide - 1 ? 0 : -1;
  for (int i = 1; i < kSide * kSide - 1; ++i)
    curve[i] = int16_t(luma[i - 1] + luma[i + 1] - 2 * luma[i]);
  for (int row = kSide; row < kSide * (kSide - 1); row += kSide) {
    int32_t squares = 0, magnitudes = 0;
    for (int x = 0; x < kSide; ++x) {
      const int i = row + x;
      const int16_t laplacian =
          (curve[i] + luma[i - kSide] + luma[i + kSide] - 2 * luma[i]) & mask[x];
      const int16_t noise = (curve[i - kSide] + curve[i + kSide] - 2 * curve[i]) & mask[x];
      squares += laplacian * laplacian;
      magnitudes += int16_t(noise < 0 ? -noise : noise);
    }
    sums.laplacian_squares += squares;
    sums.noise_magnitudes += magnitudes;
  }
}

inline QualitySums quality_sums(const uint32_t* pixels) {
  constexpr int kDarkest = 4, kBrightest = 250;
  uint8_t luma[kQualitySide * kQualitySide];
  MomentLanes y;
  Ints dark = splat(0), bright = splat(0);
  for (int i = 0; i < kQualitySide * kQualitySide; i += kLanes) {
    const Ints rgb = load(pixels + i), level = rgb_to_luma(rgb);
    const Ints r = channel<0>(rgb), g = channel<1>(rgb), b = channel<2>(rgb);
    store_1_byte(luma + i, level);
    y.add(level);
    // A negative difference shifts down to -1.
    dark = dark - shift_right<31>(max(max(r, g), b) - splat(kDarkest + 1));
    bright = bright - shift_right<31>(splat(kBrightest - 1) - min(min(r, g), b));
  }
  QualitySums sums = {y.total(), sum_lanes(dark), sum_lanes(bright), 0, 0};
  add_filter_sums(luma, sums);
  return sums;
}

}  // namespace fsad::FSAD_ISA
