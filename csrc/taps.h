// Which source pixels make up each output pixel along one axis, and with what weights.
#pragma once

#include <cstdint>
#include <vector>

namespace fsad {

struct Taps {
  // The output pixels whose centres lie inside the frame. The others are black.
  int first = 0, count = 0;
  int per_pixel = 0;
  // [pixel][tap]. A pixel's weights add up to kWeightSum; spare taps have weight 0.
  std::vector<int32_t> coordinates, weights;
};

// Maps start..start + length of an axis with `extent` pixels to `size` pixels. Where one of them
// covers more than `limit` source pixels, it takes `limit` evenly spread ones.
Taps axis_taps(double start, double length, int extent, int size, int limit);

// Joins the taps that read the same sample of a half-resolution channel.
Taps merge_pairs(const Taps& taps);

}  // namespace fsad
