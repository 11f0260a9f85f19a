#include "resampler.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "dispatch.h"

namespace fsad {
namespace {

// Offsets within a row are held in 32 bits.
constexpr ptrdiff_t kMaxSpan = ptrdiff_t(1) << 30;

// Widens `plane` to hold `channel` too, if both then fit in 4 bytes of a pixel.
bool join(Channel& plane, int& bytes, const Channel& channel) {
  if (!(plane.x == channel.x && plane.y == channel.y)) return false;
  const intptr_t distance = byte_distance(plane, channel);
  if (distance > 3 || distance < bytes - 4) return false;
  bytes = distance < 0 ? bytes - int(distance) : std::max(bytes, int(distance) + 1);
  if (distance < 0) plane.data = channel.data;
  plane.end = std::max(plane.end, channel.end);
  return true;
}

}  // namespace

Resampler::Resampler(const Frame& frame, const Box& box, int width, int height, int tap_limit)
    : kernels_(kernels()),
      lines_are_columns_(std::abs(frame.channels[0].y.step) < std::abs(frame.channels[0].x.step)),
      along_(axis_taps(box.x, box.width, frame.width, width, tap_limit)),
      across_(axis_taps(box.y, box.height, frame.height, height, tap_limit)) {
  if (lines_are_columns_) std::swap(along_, across_);
  if (along_.count == 0) across_.count = 0;
  if (across_.count == 0) return;
  job_.lines = across_.count;
  job_.count = along_.count;
  job_.padded_count = (along_.count + kMaxLanes - 1) / kMaxLanes * kMaxLanes;
  job_.yuv = frame.yuv ? &*frame.yuv : nullptr;

  for (int first = 0, end; first < 3; first = end) {
    Channel plane = frame.channels[first];
    int bytes = 1;
    for (end = first + 1; end < 3 && join(plane, bytes, frame.channels[end]);) ++end;
    add_plane(plane, bytes);
    for (int i = first; i < end; ++i) {
      const ptrdiff_t byte = frame.channels[i].data - plane.data;
      job_.channels[i] = job_.planes[job_.plane_count - 1].sums + byte * job_.padded_count;
    }
  }
}

void Resampler::add_plane(const Channel& channel, int bytes) {
  Tables& tables = tables_[job_.plane_count];
  PlaneJob& plane = job_.planes[job_.plane_count++];
  plane.data = channel.data;
  plane.end = channel.end;
  plane.bytes = bytes;

  const Axis& along = lines_are_columns_ ? channel.y : channel.x;
  if (along.halved) plan_along(along, merge_pairs(along_), plane, tables);
  else plan_along(along, along_, plane, tables);

  const Axis& across = lines_are_columns_ ? channel.x : channel.y;
  Taps rows = across.halved ? merge_pairs(across_) : across_;
  tables.row_offsets.resize(rows.coordinates.size());
  for (size_t i = 0; i < rows.coordinates.size(); ++i)
    tables.row_offsets[i] = across.offset(rows.coordinates[i]);
  tables.row_weights = std::move(rows.weights);
  plane.row_taps = rows.per_pixel;
  plane.row_offsets = tables.row_offsets.data();
  plane.row_weights = tables.row_weights.data();

  tables.sums.resize(size_t(bytes) * job_.padded_count);
  plane.sums = tables.sums.data();
  tables.blended_row.reset(new uint16_t[plane.span + 4]);
  plane.blended_row = tables.blended_row.get();
  std::fill_n(plane.blended_row + plane.span, 4, uint16_t(0));
}

void Resampler::plan_along(const Axis& axis, const Taps& taps, PlaneJob& plane,
                           Tables& tables) const {
  ptrdiff_t lowest = PTRDIFF_MAX, highest = PTRDIFF_MIN;
  for (int coordinate : taps.coordinates) {
    lowest = std::min(lowest, axis.offset(coordinate));
    highest = std::max(highest, axis.offset(coordinate));
  }
  if (highest - lowest >= kMaxSpan - 4) {
    throw std::invalid_argument(
        "expected a row of the frame to span less than 1 GiB, but it spans " +
        std::to_string(highest - lowest) + " bytes");
  }
  tables.offsets.resize(size_t(taps.per_pixel) * job_.padded_count);
  tables.weights.resize(tables.offsets.size());
  for (int tap = 0; tap < taps.per_pixel; ++tap) {
    for (int pixel = 0; pixel < taps.count; ++pixel) {
      const int from = pixel * taps.per_pixel + tap, to = tap * job_.padded_count + pixel;
      tables.offsets[to] = uint32_t(axis.offset(taps.coordinates[from]) - lowest);
      tables.weights[to] = taps.weights[from];
    }
  }
  plane.data += lowest;
  plane.span = int(highest - lowest) + plane.bytes;
  plane.taps = taps.per_pixel;
  plane.offsets = tables.offsets.data();
  plane.weights = tables.weights.data();
}

void Resampler::read_line(int line, uint32_t* pixels) const {
  line -= across_.first;
  if (line >= 0 && line < across_.count) kernels_.resample_line(job_, line, pixels + along_.first);
  else std::fill_n(pixels + along_.first, along_.count, 0u);
}

}  // namespace fsad
