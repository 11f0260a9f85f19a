// Crop, resize and colour conversion in one pass.
#pragma once

#include "frame.h"

namespace fsad {

inline constexpr std::string_view kColorNames[] = {"rgb", "bgr", "gray", "ycrcb",
                                                   "hsv", "yuv", "luv"};
inline constexpr int kAllTaps = kWeightSum;

inline int channel_count(Color color) { return color == Color::gray ? 1 : 3; }

// Throws unless both sides are 1 to kMaxSide.
void check_output_size(int64_t width, int64_t height);

// Shrinks by area averaging, over at most `taps` pixels an axis, and enlarges bilinearly. Output
// pixels whose centres lie outside the frame are black.
void crop(const Frame& frame, const Box& box, int taps, const Output& output);

}  // namespace fsad
