#include "crop.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "convert.h"
#include "dispatch.h"
#include "resampler.h"

namespace fsad {
namespace {

void write_rows(const Resampler& resampler, const Output& output) {
  const auto write_pixels = kernels().write_pixels;
  std::vector<uint32_t> row(output.width + kMaxLanes);
  for (int y = 0; y < output.height; ++y) {
    resampler.read_line(y, row.data());
    write_pixels(row.data(), output.width, output, ptrdiff_t(y) * output.width);
  }
}

// Turns strips of columns into short rows while they are in the cache.
void write_columns(const Resampler& resampler, const Output& output) {
  constexpr int kStrip = 64;
  const auto write_pixels = kernels().write_pixels;
  const size_t stride = output.height + kMaxLanes;
  std::vector<uint32_t> columns(std::min(kStrip, output.width) * stride);
  uint32_t row[kStrip] = {};
  for (int left = 0; left < output.width; left += kStrip) {
    const int count = std::min(kStrip, output.width - left);
    for (int x = 0; x < count; ++x) resampler.read_line(left + x, &columns[x * stride]);
    for (int y = 0; y < output.height; ++y) {
      for (int x = 0; x < count; ++x) row[x] = columns[x * stride + y];
      write_pixels(row, count, output, ptrdiff_t(y) * output.width + left);
    }
  }
}

}  // namespace

void check_output_size(int64_t width, int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= kMaxSide) return;
  throw std::invalid_argument("expected a size (width, height) of 1 to " +
                              std::to_string(kMaxSide) + " pixels a side, but got (" +
                              std::to_string(width) + ", " + std::to_string(height) + ")");
}

void crop(const Frame& frame, const Box& box, int taps, const Output& output) {
  check_box(box, frame);
  check_output_size(output.width, output.height);
  if (taps < 1)
    throw std::invalid_argument("taps must be at least 1, but got " + std::to_string(taps));
  if (convert_directly(frame, box, output)) return;
  const Resampler resampler(frame, box, output.width, output.height, taps);
  if (resampler.lines_are_columns()) write_columns(resampler, output);
  else write_rows(resampler, output);
}

}  // namespace fsad
