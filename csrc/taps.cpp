#include "taps.h"

#include <algorithm>
#include <cmath>

#include "kernels/jobs.h"

namespace fsad {
namespace {

// Fills a table pixel by pixel, leaving out taps that would add nothing.
class TapWriter {
 public:
  TapWriter(int first, int count, int most_taps) : taps_{first, count, most_taps, {}, {}} {
    taps_.coordinates.resize(size_t(count) * most_taps);
    taps_.weights.resize(taps_.coordinates.size());
  }

  void add(int coordinate, int weight) {
    if (weight == 0) return;
    if (used_ == 0 || taps_.coordinates[start_ + used_ - 1] != coordinate) {
      taps_.coordinates[start_ + used_++] = coordinate;
    }
    taps_.weights[start_ + used_ - 1] += weight;
  }

  void end_pixel() {
    most_used_ = std::max(most_used_, used_);
    for (; used_ < taps_.per_pixel; ++used_)
      taps_.coordinates[start_ + used_] = taps_.coordinates[start_];
    start_ += used_;
    used_ = 0;
  }

  // Drops the taps that no pixel needed.
  Taps finish() {
    if (most_used_ < taps_.per_pixel) {
      size_t to = 0;
      for (size_t from = 0; from < start_; from += taps_.per_pixel) {
        for (int tap = 0; tap < most_used_; ++tap, ++to) {
          taps_.coordinates[to] = taps_.coordinates[from + tap];
          taps_.weights[to] = taps_.weights[from + tap];
        }
      }
      taps_.coordinates.resize(to);
      taps_.weights.resize(to);
      taps_.per_pixel = most_used_;
    }
    return std::move(taps_);
  }

 private:
  Taps taps_;
  size_t start_ = 0;
  int used_ = 0, most_used_ = 0;
};

int to_weight(double share) { return int(share * kWeightSum + 0.5); }

void add_bilinear(TapWriter& writer, double center, int extent) {
  const int right = int(center + 0.5), weight = to_weight(center + 0.5 - right);
  writer.add(std::max(right - 1, 0), kWeightSum - weight);
  writer.add(std::min(right, extent - 1), weight);
}

// Weights are differences of rounded running totals, so they add up exactly.
void add_area(TapWriter& writer, double from, double to) {
  const double inverse = 1 / (to - from);
  for (int pixel = int(from), total = 0; total < kWeightSum; ++pixel) {
    const int next = to_weight((std::min(pixel + 1.0, to) - from) * inverse);
    writer.add(pixel, next - total);
    total = next;
  }
}

void add_spread(TapWriter& writer, double from, double to, int count, const int* weights) {
  const double spacing = (to - from) / count;
  for (int tap = 0; tap < count; ++tap) writer.add(int(from + (tap + 0.5) * spacing), weights[tap]);
}

}  // namespace

Taps axis_taps(double start, double length, int extent, int size, int limit) {
  const double scale = length / size;
  const auto center = [&](int pixel) { return start + (pixel + 0.5) * scale; };
  int first = 0, end = size;
  while (first < end && center(first) < 0) ++first;
  while (first < end && center(end - 1) >= extent) --end;

  limit = std::min(limit, kWeightSum);
  const bool spread = scale > limit;
  int spread_weights[kWeightSum];
  for (int tap = 0; spread && tap < limit; ++tap) {
    spread_weights[tap] = to_weight((tap + 1.0) / limit) - to_weight(double(tap) / limit);
  }

  TapWriter writer(first, end - first, spread ? limit : int(scale) + 2);
  for (int pixel = first; pixel < end; ++pixel) {
    const double from = std::max(start + pixel * scale, 0.0);
    const double to = std::min(start + (pixel + 1) * scale, double(extent));
    if (scale <= 1) add_bilinear(writer, center(pixel), extent);
    else if (spread) add_spread(writer, from, to, limit, spread_weights);
    else add_area(writer, from, to);
    writer.end_pixel();
  }
  return writer.finish();
}

Taps merge_pairs(const Taps& taps) {
  TapWriter writer(taps.first, taps.count, taps.per_pixel);
  for (int pixel = 0, i = 0; pixel < taps.count; ++pixel) {
    for (int tap = 0; tap < taps.per_pixel; ++tap, ++i)
      writer.add(taps.coordinates[i] & ~1, taps.weights[i]);
    writer.end_pixel();
  }
  return writer.finish();
}

}  // namespace fsad
