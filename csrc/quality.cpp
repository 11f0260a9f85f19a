#include "quality.h"

#include <algorithm>
#include <cmath>

#include "dispatch.h"
#include "resampler.h"

namespace fsad {
namespace {

constexpr int kTaps = 2;
constexpr int kPixels = kQualitySide * kQualitySide;
constexpr int kInnerPixels = (kQualitySide - 2) * (kQualitySide - 2);
// Immerkaer's estimate: sqrt(pi / 2) / 6 times the mean magnitude of his filter's response.
constexpr double kNoiseFactor = 1.2533141373155003 / 6;

Box inside_frame(const Box& box, const Frame& frame) {
  const double left = std::max(box.x, 0.0), top = std::max(box.y, 0.0);
  return {left, top, std::min(box.x + box.width, double(frame.width)) - left,
          std::min(box.y + box.height, double(frame.height)) - top};
}

double variance(const Moments& moments) {
  return double(kPixels * moments.squares - moments.sum * moments.sum) / kPixels / kPixels;
}

// What is left of R - G and B - G after a straight-line fit to brightness, so that a tinted
// monochrome picture has none. Pixels are pooled first, or noise would pass for colour.
double colorfulness(const uint32_t* pixels) {
  constexpr int kPool = 4, kArea = kPool * kPool, kCells = kPixels / kArea;
  int64_t sums[3] = {}, squares[3] = {}, with_brightness[3] = {};
  for (int top = 0; top < kQualitySide; top += kPool) {
    for (int left = 0; left < kQualitySide; left += kPool) {
      uint32_t red_blue = 0, green = 0;
      for (int i = 0; i < kArea; ++i) {
        const uint32_t pixel = pixels[(top + i / kPool) * kQualitySide + left + i % kPool];
        red_blue += pixel & 0xff00ff;
        green += pixel & 0xff00;
      }
      const int64_t r = red_blue & 0xffff, g = green >> 8, b = red_blue >> 16;
      const int64_t cell[3] = {r + g + b, r - g, b - g};
      for (int i = 0; i < 3; ++i) {
        sums[i] += cell[i];
        squares[i] += cell[i] * cell[i];
        with_brightness[i] += cell[i] * cell[0];
      }
    }
  }
  const auto spread = [&](int i) { return double(kCells * squares[i] - sums[i] * sums[i]); };
  double left_over = 0;
  for (int i = 1; i < 3; ++i) {
    const double shared = double(kCells * with_brightness[i] - sums[i] * sums[0]);
    left_over += spread(i) - shared * shared / std::max(spread(0), 1.0);
  }
  return std::sqrt(std::max(left_over, 0.0) / 2) / kPixels;
}

}  // namespace

Quality quality(const Frame& frame, const Box& box) {
  check_box(box, frame);
  // Every measure is the same for the transposed sample, so lines may be rows or columns.
  const Resampler resampler(frame, inside_frame(box, frame), kQualitySide, kQualitySide, kTaps);
  uint32_t pixels[kPixels + kMaxLanes] = {};
  for (int line = 0; line < kQualitySide; ++line)
    resampler.read_line(line, pixels + line * kQualitySide);
  const QualitySums sums = kernels().quality_sums(pixels);

  Quality result;
  result.brightness = double(sums.luma.sum) / kPixels;
  result.contrast = std::sqrt(variance(sums.luma));
  const double laplacian = std::sqrt(double(sums.laplacian_squares) / kInnerPixels);
  result.sharpness = result.contrast > 0 ? laplacian / result.contrast : 0;
  result.noise = kNoiseFactor * double(sums.noise_magnitudes) / kInnerPixels;
  result.dark = double(sums.dark) / kPixels;
  result.bright = double(sums.bright) / kPixels;
  result.colorfulness = colorfulness(pixels);
  return result;
}

}  // namespace fsad
