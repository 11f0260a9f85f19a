#include "convert.h"

#include <cmath>
#include <vector>

#include "dispatch.h"

namespace fsad {
namespace {

struct Signature {
  Packing packing;
  bool yuv;
  ptrdiff_t step, chroma_step;  // Of the first channel and of the other two.
  // From the first channel to the second and from the second to the third, where they interleave.
  std::optional<intptr_t> first_gap, second_gap;
  // Four bytes are loaded only where the format says that the fourth belongs to the array.
  std::optional<Format> format = {};
};

constexpr Signature kSignatures[] = {
    {Packing::bgr, false, 3, 3, -1, -1},
    {Packing::rgb, false, 3, 3, 1, 1},
    {Packing::bgra, false, 4, 4, -1, -1, Format::bgra},
    {Packing::rgba, false, 4, 4, 1, 1, Format::rgba},
    {Packing::gray, false, 1, 1, 0, 0},
    {Packing::planar_yuv, true, 1, 1, {}, {}},
    {Packing::nv12, true, 1, 2, {}, 1},
    {Packing::nv21, true, 1, 2, {}, -1},
    {Packing::yuyv, true, 2, 4, 1, 2},
};

bool runs_forward(const Channel& channel, ptrdiff_t step) {
  return channel.x == Axis{step, 2 * step, channel.x.halved};
}

bool has_gap(const Channel& from, const Channel& to, std::optional<intptr_t> gap) {
  return !gap || (byte_distance(from, to) == *gap && from.y == to.y);
}

std::optional<Packing> packing_of(const Frame& frame) {
  const auto& [a, b, c] = frame.channels;
  // Chroma is halved along x unless a 4:2:2 frame is turned.
  if (b.x.halved != frame.yuv.has_value()) return {};
  for (const Signature& each : kSignatures) {
    if (each.yuv == frame.yuv.has_value() && each.format.value_or(frame.format) == frame.format &&
        runs_forward(a, each.step) && runs_forward(b, each.chroma_step) &&
        runs_forward(c, each.chroma_step) && has_gap(a, b, each.first_gap) &&
        has_gap(b, c, each.second_gap)) {
      return each.packing;
    }
  }
  return {};
}

bool is_whole_pixels(double start, double length, int size, int extent) {
  return length == size && start >= 0 && start + length <= extent && start == std::floor(start);
}

}  // namespace

bool convert_directly(const Frame& frame, const Box& box, const Output& output) {
  if (output.layout != Layout::interleaved_bytes || output.width < kMinRun ||
      !is_whole_pixels(box.x, box.width, output.width, frame.width) ||
      !is_whole_pixels(box.y, box.height, output.height, frame.height)) {
    return false;
  }
  const int left = int(box.x), top = int(box.y);
  const std::optional<Packing> packing = packing_of(frame);
  if (!packing || (frame.yuv && (left % 2 || output.width % 2))) return false;

  // Rows without gaps between them make one long run.
  const Channel& first = frame.channels[0];
  const bool gapless =
      !frame.yuv && first.y.direction * first.y.step == output.width * first.x.step;
  std::vector<Run> runs(gapless ? 1 : output.height);
  for (int y = 0; y < int(runs.size()); ++y) {
    const auto start = [&](int index) {
      const Channel& channel = frame.channels[index];
      return channel.data + channel.x.offset(left) + channel.y.offset(top + y);
    };
    runs[y] = {start(0), start(1), start(2)};
  }
  const ptrdiff_t length = ptrdiff_t(output.width) * (gapless ? output.height : 1);
  kernels().convert_runs({*packing, frame.yuv ? &*frame.yuv : nullptr, runs.data(),
                          int(runs.size()), length, first.x.step},
                         output);
  return true;
}

}  // namespace fsad
