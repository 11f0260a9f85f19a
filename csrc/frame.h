// A frame: where each colour sample of the upright picture lies in the caller's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/jobs.h"

namespace fsad {

inline constexpr int kMaxSide = 32768;

enum class Format { bgr, rgb, bgra, rgba, gray, nv12, nv21, i420, yuyv };
inline constexpr std::string_view kFormatNames[] = {"bgr",  "rgb",  "bgra", "rgba", "gray",
                                                    "nv12", "nv21", "i420", "yuyv"};
enum class Range { limited, full };
inline constexpr std::string_view kRangeNames[] = {"limited", "full"};
enum class Matrix { bt601, bt709 };
inline constexpr std::string_view kMatrixNames[] = {"bt601", "bt709"};

// Bytes in two or three dimensions, with any strides.
struct Array {
  const uint8_t* data = nullptr;
  int dimensions = 0;
  ptrdiff_t shape[3] = {1, 1, 1};
  ptrdiff_t strides[3] = {0, 0, 0};

  std::string shape_text() const;
  // Throws unless the array is non-empty and within kMaxSide.
  void check_size(ptrdiff_t height, ptrdiff_t width) const;
};

// Turns a coordinate of the upright frame into a byte offset.
struct Axis {
  ptrdiff_t step = 0;       // From an even sample to the next.
  ptrdiff_t pair_step = 0;  // 2 * step, except in I420, which holds two chroma rows in one row.
  int halved = 0;           // 1 where two pixels share a sample.
  int origin = 0;
  int direction = 1;

  ptrdiff_t offset(int coordinate) const {
    const int sample = (origin + direction * coordinate) >> halved;
    return (sample >> 1) * pair_step + (sample & 1) * step;
  }
  bool operator==(const Axis& other) const;
};

struct Channel {
  const uint8_t* data = nullptr;
  const uint8_t* end = nullptr;  // Nothing from here on may be read.
  Axis x, y;
};

// Channels may lie in separate objects, whose pointers cannot be subtracted.
inline intptr_t byte_distance(const Channel& from, const Channel& to) {
  return intptr_t(uintptr_t(to.data) - uintptr_t(from.data));
}

struct FrameOptions {
  int rotation = 0;  // Degrees clockwise to upright.
  Range range = Range::limited;
  Matrix matrix = Matrix::bt601;
};

struct Frame {
  int width = 0, height = 0;  // Upright.
  Format format = Format::bgr;
  int rotation = 0;
  Channel channels[3];  // R, G, B, or Y, U, V where `yuv` is set.
  std::optional<YuvMatrix> yuv;
};

// Without a format, the number of channels chooses between gray, bgr and bgra.
Frame frame_from_array(const Array& array, std::optional<Format> format = {},
                       const FrameOptions& options = {});
// 4:2:0 with U and V interleaved, shaped (h/2, w/2, 2) or (h/2, w).
Frame frame_from_planes(const Array& y, const Array& uv, const FrameOptions& options);
// 4:2:0 with U and V shaped (h/2, w/2).
Frame frame_from_planes(const Array& y, const Array& u, const Array& v,
                        const FrameOptions& options);

struct Box {
  double x, y, width, height;
};

// Throws unless the box is finite, has a positive size and overlaps the frame.
void check_box(const Box& box, const Frame& frame);

}  // namespace fsad
