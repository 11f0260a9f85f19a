#include "lbp_rows.h"

#include <cmath>
#include <cstring>
#include <numeric>

#include "dispatch.h"

namespace fsad {
namespace {

int channels_of(const Array& image) { return int(image.shape[2]); }
int row_length(const Array& image) { return int(image.shape[1] * image.shape[2]); }
// Interpolation reads one pixel beyond the circle.
int reach_of(const Lbp& lbp) { return int(std::ceil(lbp.radius)) + 1; }

void copy_row(const Array& image, int y, uint8_t* to) {
  const uint8_t* row = image.data + y * image.strides[0];
  const ptrdiff_t width = image.shape[1], channels = image.shape[2], step = image.strides[1];
  if (step == channels && (channels == 1 || image.strides[2] == 1)) {
    std::memcpy(to, row, width * channels);
    return;
  }
  for (ptrdiff_t c = 0; c < channels; ++c) {
    const uint8_t* from = row + c * image.strides[2];
    for (ptrdiff_t x = 0; x < width; ++x) to[x * channels + c] = from[x * step];
  }
}

// scikit-image rounds positions to 5 decimals, which makes the bilinear weights whole numbers.
constexpr int64_t kUnit = 100000;

struct Position {
  int pixel;
  int64_t fraction;

  explicit Position(double position) {
    const auto units = int64_t(std::nearbyint(position * kUnit));
    fraction = (units % kUnit + kUnit) % kUnit;
    pixel = int((units - fraction) / kUnit);
  }
};

CirclePoint circle_point(const Lbp& lbp, int index, int channels) {
  const double angle = 2 * 3.141592653589793 * index / lbp.points;
  const Position x(lbp.radius * std::cos(angle)), y(-lbp.radius * std::sin(angle));
  CirclePoint point = {y.pixel, x.pixel * channels, x.fraction == 0 && y.fraction == 0, {}, {}};
  for (int n = 0; n < 3; ++n) {
    const auto limb = [n](int64_t weight) {
      return int32_t(weight >> n * kLimbBits & ((1 << kLimbBits) - 1));
    };
    const auto pair = [&](int64_t share) {
      return limb(share * (kUnit - x.fraction)) | limb(share * x.fraction) << 16;
    };
    point.upper[n] = pair(kUnit - y.fraction);
    point.lower[n] = pair(y.fraction);
  }
  return point;
}

}  // namespace

ByteCodeRows::ByteCodeRows(const Array& image, const Lbp& lbp)
    : image_(image),
      kernels_(kernels()),
      square_(lbp.method == LbpMethod::square),
      window_(1, row_length(image), channels_of(image)) {
  // Whole vectors spare the kernel a scalar tail.
  codes_.resize((row_length(image) + kLbpPadding - 1) / kLbpPadding * kLbpPadding);
  std::iota(labels_, labels_ + 256, 0);
  kernels_.label_codes(labels_, 256, lbp.points, lbp.method);
}

const uint8_t* ByteCodeRows::next() {
  const auto rows =
      window_.advance(int(image_.shape[0]), [&](int y, uint8_t* row) { copy_row(image_, y, row); });
  kernels_.codes_3x3(rows, int(codes_.size()), channels_of(image_), square_, codes_.data());
  return codes_.data();
}

LabelRows::LabelRows(const Array& image, const Lbp& lbp)
    : image_(image),
      kernels_(kernels()),
      lbp_(lbp),
      window_(reach_of(lbp), row_length(image), reach_of(lbp) * channels_of(image)),
      samples_(row_length(image) + 2 * channels_of(image)),
      labels_(row_length(image) + kLbpPadding) {
  for (int i = 0; i < lbp.points; ++i) circle_[i] = circle_point(lbp, i, channels_of(image));
}

const uint32_t* LabelRows::next() {
  const int count = row_length(image_), channels = channels_of(image_);
  const auto rows = window_.advance(int(image_.shape[0]), [&](int y, uint32_t* row) {
    // The pairs start in the margin, with the one whose right sample is the row's first.
    copy_row(image_, y, samples_.data() + channels);
    kernels_.pair_samples(samples_.data(), count + channels, channels, row - channels);
  });
  kernels_.circle_codes(rows, count, circle_, lbp_.points, labels_.data());
  kernels_.label_codes(labels_.data(), count, lbp_.points, lbp_.method);
  return labels_.data();
}

}  // namespace fsad
