// An image's local binary patterns, a row at a time from the top, with channels interleaved.
#pragma once

#include <algorithm>
#include <vector>

#include "lbp.h"

namespace fsad {

// The rows within `reach` of the current one, each between zero margins.
template <class T> class RowWindow {
 public:
  RowWindow(int reach, int count, int margin)
      : reach_(reach), count_(count), margin_(margin), rows_(2 * reach + 1) {
    const size_t stride = size_t(count) + 2 * margin + kLbpPadding;
    storage_.resize(stride * rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) rows_[i] = &storage_[i * stride + margin];
  }

  // Moves down one row. fill(y, row) writes the rows that come into reach.
  template <class Fill> const T* const* advance(int height, const Fill& fill) {
    do {
      std::rotate(rows_.begin(), rows_.begin() + 1, rows_.end());
      if (next_ < height) fill(next_, rows_.back());
      else std::fill_n(rows_.back() - margin_, margin_ + count_, T(0));
    } while (next_++ < reach_);
    return &rows_[reach_];
  }

 private:
  int reach_, count_, margin_, next_ = 0;
  std::vector<T> storage_;
  std::vector<T*> rows_;
};

// For the 3x3 neighbourhood, whose 256 codes are best labelled by table.
class ByteCodeRows {
 public:
  ByteCodeRows(const Array& image, const Lbp& lbp);

  const uint8_t* next();
  uint32_t label(uint8_t code) const { return labels_[code]; }

 private:
  const Array& image_;
  const Kernels& kernels_;
  bool square_;
  RowWindow<uint8_t> window_;
  std::vector<uint8_t> codes_;
  uint32_t labels_[256];
};

// For any circle.
class LabelRows {
 public:
  LabelRows(const Array& image, const Lbp& lbp);

  const uint32_t* next();
  static uint32_t label(uint32_t labelled) { return labelled; }

 private:
  const Array& image_;
  const Kernels& kernels_;
  Lbp lbp_;
  CirclePoint circle_[kMaxPoints];
  RowWindow<uint32_t> window_;
  std::vector<uint8_t> samples_;
  std::vector<uint32_t> labels_;
};

}  // namespace fsad
