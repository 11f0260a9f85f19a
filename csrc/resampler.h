// Plans how a box of a frame is read, then produces its lines as RGB pixels.
#pragma once

#include <memory>
#include <vector>

#include "frame.h"
#include "taps.h"

namespace fsad {

class Resampler {
 public:
  Resampler(const Frame& frame, const Box& box, int width, int height, int tap_limit);
  Resampler(const Resampler&) = delete;

  // Lines follow the rows in memory, which are the output's columns in a sideways frame.
  bool lines_are_columns() const { return lines_are_columns_; }

  // `pixels` is zero outside the frame from the start, and is padded by kMaxLanes.
  void read_line(int line, uint32_t* pixels) const;

 private:
  // The memory behind a PlaneJob.
  struct Tables {
    std::vector<uint32_t> offsets;
    std::vector<int32_t> weights, row_weights, sums;
    std::vector<ptrdiff_t> row_offsets;
    std::unique_ptr<uint16_t[]> blended_row;
  };

  void add_plane(const Channel& channel, int bytes);
  void plan_along(const Axis& axis, const Taps& taps, PlaneJob& plane, Tables& tables) const;

  const Kernels& kernels_;
  bool lines_are_columns_;
  Taps along_, across_;
  Tables tables_[3];
  LineJob job_{};
};

}  // namespace fsad
