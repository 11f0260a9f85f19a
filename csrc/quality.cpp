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
  result.colorfulness = std::sqrt(variance(sums.cr) + variance(sums.cb));
  return result;
}

}  // namespace fsad
