#include "denoise.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace fsad {
namespace {

constexpr int kPatch = 7, kReach = 10, kBorder = kPatch / 2 + kReach;
constexpr int kMaxChannels = 4;
constexpr int64_t kMaxPixels = 1 << 24;
constexpr int kFullWeight = 1 << 14;  // 441 weights times 255 levels fit in 31 bits.
constexpr int kDistanceShift = 4;     // Keeps the table of weights in the cache.

ptrdiff_t mirrored(ptrdiff_t index, ptrdiff_t extent) {
  if (extent == 1) return 0;
  index = std::abs(index) % (2 * extent - 2);
  return index < extent ? index : 2 * extent - 2 - index;
}

// One plane for each channel, with a mirrored border.
std::vector<uint8_t> padded_planes(const Array& image) {
  std::vector<uint8_t> planes;
  for (ptrdiff_t c = 0; c < image.shape[2]; ++c) {
    for (ptrdiff_t y = -kBorder; y < image.shape[0] + kBorder; ++y) {
      const ptrdiff_t row = mirrored(y, image.shape[0]) * image.strides[0] + c * image.strides[2];
      for (ptrdiff_t x = -kBorder; x < image.shape[1] + kBorder; ++x)
        planes.push_back(image.data[row + mirrored(x, image.shape[1]) * image.strides[1]]);
    }
  }
  return planes;
}

// By a patch's shifted sum of squared differences. The last entry, 0, stands for all beyond it.
std::vector<int32_t> weight_table(double strength, ptrdiff_t channels) {
  const double scale = std::max(strength * strength * kPatch * kPatch * channels, 1e-3);
  std::vector<int32_t> weights = {kFullWeight};
  while (weights.back() > kFullWeight / 1000) {
    const double distance = double(weights.size() << kDistanceShift);
    weights.push_back(int32_t(kFullWeight * std::exp(-distance / scale) + 0.5));
  }
  weights.back() = 0;
  return weights;
}

}  // namespace

void check_denoise(const Array& image, double strength) {
  image.check_size(image.shape[0], image.shape[1]);
  if (image.shape[2] > kMaxChannels || image.shape[0] * image.shape[1] > kMaxPixels) {
    throw std::invalid_argument("expected at most 4 channels and 2^24 pixels, but got shape " +
                                image.shape_text());
  }
  if (!(strength > 0 && strength <= 100)) {
    throw std::invalid_argument("expected a strength above 0 and at most 100, but got " +
                                std::to_string(strength));
  }
}

void denoise(const Array& image, double strength, uint8_t* output) {
  check_denoise(image, strength);
  const ptrdiff_t height = image.shape[0], width = image.shape[1], channels = image.shape[2];
  const ptrdiff_t stride = width + 2 * kBorder, plane = stride * (height + 2 * kBorder);
  const ptrdiff_t span = width + kPatch - 1, pixels = height * width;
  const std::vector<uint8_t> planes = padded_planes(image);
  const std::vector<int32_t> table = weight_table(strength, channels);
  const int32_t farthest = int32_t(table.size()) - 1;
  std::vector<int32_t> sums(pixels * (channels + 1));  // The last plane sums the weights.
  std::vector<int32_t> columns(span), weights(width);

  for (ptrdiff_t dy = -kReach; dy <= kReach; ++dy) {
    for (ptrdiff_t dx = -kReach; dx <= kReach; ++dx) {
      const ptrdiff_t shift = dy * stride + dx;
      // `columns` sums the squared differences over the patch's rows, as the patch slides down.
      const auto add_row = [&](ptrdiff_t y, int sign) {
        for (ptrdiff_t c = 0; c < channels; ++c) {
          const uint8_t* row = planes.data() + c * plane + (y + kReach) * stride + kReach;
          for (ptrdiff_t x = 0; x < span; ++x)
            columns[x] += sign * (row[x] - row[x + shift]) * (row[x] - row[x + shift]);
        }
      };
      std::fill(columns.begin(), columns.end(), 0);
      for (int y = 0; y < kPatch - 1; ++y) add_row(y, 1);
      for (ptrdiff_t y = 0; y < height; ++y) {
        add_row(y + kPatch - 1, 1);
        for (ptrdiff_t x = 0; x < width; ++x) {
          int32_t distance = 0;
          for (int i = 0; i < kPatch; ++i) distance += columns[x + i];
          weights[x] = table[std::min(distance >> kDistanceShift, farthest)];
        }
        add_row(y, -1);
        for (ptrdiff_t c = 0; c < channels; ++c) {
          const uint8_t* row = planes.data() + c * plane + (y + kBorder) * stride + kBorder + shift;
          int32_t* sum = sums.data() + c * pixels + y * width;
          for (ptrdiff_t x = 0; x < width; ++x) sum[x] += weights[x] * row[x];
        }
        int32_t* total = sums.data() + channels * pixels + y * width;
        for (ptrdiff_t x = 0; x < width; ++x) total[x] += weights[x];
      }
    }
  }
  for (ptrdiff_t i = 0; i < pixels; ++i) {
    const int32_t total = sums[channels * pixels + i];
    for (ptrdiff_t c = 0; c < channels; ++c)
      *output++ = uint8_t((sums[c * pixels + i] + total / 2) / total);
  }
}

}  // namespace fsad
