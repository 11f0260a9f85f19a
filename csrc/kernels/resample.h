// Resamples one line. Nothing is rounded between the two axes, so both ways of reading the source
// give the same sums.
#pragma once

#include "kernels/color.h"
#include "kernels/loop.h"

namespace fsad::FSAD_ISA {

// The source rows under one line.
struct Rows {
  int count = 0;
  const uint8_t* data[kWeightSum + 1];  // With a weightless one to complete a pair.
  int32_t weights[kWeightSum + 1];      // In both halves.
  bool near_end = false;                // A 4-byte load of the last tap would leave the array.

  Rows(const PlaneJob& plane, int line) {
    for (int i = line * plane.row_taps; i < (line + 1) * plane.row_taps; ++i) {
      if (plane.row_weights[i] == 0) continue;
      data[count] = plane.data + plane.row_offsets[i];
      weights[count] = plane.row_weights[i] * 0x10001;
      near_end |= plane.end - data[count] < plane.span - plane.bytes + 4;
      ++count;
    }
    data[count] = count ? data[count - 1] : nullptr;
    weights[count] = 0;
  }
};

// Fetches the next line's rows piece by piece while this line is summed. A new frame is not in the
// cache, and the hardware starts fetching anew for each row.
class Lookahead {
 public:
  Lookahead(const PlaneJob& plane, int line, const LineJob& job)
      : data_(plane.data),
        row_offsets_(plane.row_offsets + (line + 1) * plane.row_taps),
        rows_(plane.row_taps) {
    const int cache_lines = plane.span / kCacheLine + 1;
    const int steps = (job.count + kLanes - 1) / kLanes * plane.taps;
    piece_ = (cache_lines + steps - 1) / steps * kCacheLine;
    // Where taps lie further apart than cache lines, most of a row is never read.
    if (line + 1 < job.lines && cache_lines <= job.count * plane.taps) span_ = plane.span;
  }

  void step() {
    for (const int end = done_ + piece_; done_ < end && done_ < span_; done_ += kCacheLine) {
      for (int row = 0; row < rows_; ++row) prefetch(data_, row_offsets_[row] + done_);
    }
  }

 private:
  const uint8_t* data_;
  const ptrdiff_t* row_offsets_;
  int rows_, piece_, span_ = 0, done_ = 0;
};

// Weighted sums of up to four bytes of each pixel, fed with unsigned halves.
struct ByteSums {
  // dot_halves is signed, so 32768 comes off each half and is given back here in advance.
  static constexpr int32_t kStart = 32768 * kWeightSum;
  Ints sums[4] = {splat(kStart), splat(kStart), splat(kStart), splat(kStart)};

  template <int Low, int High> void add(Ints pair, Ints weight) {
    const Ints centered = pair ^ halves(0x8000, 0x8000);
    sums[Low] = sums[Low] + dot_halves(centered, weight);
    sums[High] = sums[High] + dot_halves(centered, shift_left<16>(weight));
  }

  template <int Bytes> void write(int32_t* to, int stride) const {
    for (int i = 0; i < Bytes; ++i) store(to + i * stride, sums[i]);
  }
};

// Reads only the pixels under the taps: the cost does not depend on the size of the source.
template <int Bytes>
void sum_picked_pixels(const PlaneJob plane, const Rows& rows, Lookahead ahead, int count,
                       int stride) {
  for (int x = 0; x < count; x += kLanes) {
    ByteSums total;
    for (int tap = x; tap < plane.taps * stride; tap += stride) {
      ahead.step();
      Ints even = splat(0), odd = splat(0);
      const auto add = [&](Ints pixels, int row) {
        even = add_weighted_halves(even, low_bytes(pixels), splat(rows.weights[row]));
        odd = add_weighted_halves(odd, high_bytes(pixels), splat(rows.weights[row]));
      };
      for (int row = 0; row < rows.count; row += 2) {
        const TwoInts pixels = gather_rows(rows.data[row], rows.data[row + 1], plane.offsets + tap);
        add(pixels.first, row);
        add(pixels.second, row + 1);
      }
      total.add<0, 2>(even, load(plane.weights + tap));
      total.add<1, 3>(odd, load(plane.weights + tap));
    }
    total.write<Bytes>(plane.sums + x, stride);
  }
}

inline void blend_rows(const Rows& rows, int span, uint16_t* blended) {
  if (span < 4 * kLanes) {
    for (int i = 0; i < span; ++i) {
      int sum = 0;
      for (int row = 0; row < rows.count; ++row) {
        sum += rows.data[row][i] * (rows.weights[row] >> 16);
      }
      blended[i] = uint16_t(sum);
    }
    return;
  }
  for_each_vector<4 * kLanes>(span, [&rows, blended, count = rows.count](ptrdiff_t i) {
    Ints first = splat(0), second = splat(0);
    for (int row = 0; row < count; ++row) {
      const uint8_t* from = rows.data[row] + i;
      const Ints weight = splat(rows.weights[row]);
      first = add_weighted_halves(first, load_bytes_as_halves(from), weight);
      second = add_weighted_halves(second, load_bytes_as_halves(from + 2 * kLanes), weight);
    }
    store(blended + i, first);
    store(blended + i + 2 * kLanes, second);
  });
}

// Blends whole rows first, then picks from the one that results: quicker where taps lie close.
template <int Bytes>
void sum_blended_rows(const PlaneJob plane, const Rows& rows, int count, int stride) {
  blend_rows(rows, plane.span, plane.blended_row);
  for (int x = 0; x < count; x += kLanes) {
    ByteSums total;
    for (int tap = x; tap < plane.taps * stride; tap += stride) {
      const Ints weight = load(plane.weights + tap);
      if constexpr (Bytes > 2) {
        const TwoInts pixels = gather_4_halves(plane.blended_row, plane.offsets + tap);
        total.add<0, 1>(pixels.first, weight);
        total.add<2, 3>(pixels.second, weight);
      } else {
        total.add<0, 1>(gather_2_halves(plane.blended_row, plane.offsets + tap), weight);
      }
    }
    total.write<Bytes>(plane.sums + x, stride);
  }
}

template <int Bytes>
FSAD_FLATTEN void sum_plane(const PlaneJob& plane, int line, const LineJob& job) {
  const int count = job.count, stride = job.padded_count;
  const Rows rows(plane, line);
  // Blending this many bytes takes about as long as picking one pixel.
  constexpr int kBytesPerPick = kLanes > 1 ? kLanes : 2;
  const int64_t picks = int64_t(count) * plane.taps;
  const int64_t blending = int64_t(plane.span) * rows.count / kBytesPerPick + picks;
  if (rows.near_end || blending < picks * (rows.count + rows.count % 2)) {
    sum_blended_rows<Bytes>(plane, rows, count, stride);
  } else {
    sum_picked_pixels<Bytes>(plane, rows, Lookahead(plane, line, job), count, stride);
  }
}

inline void resample_line(const LineJob& job, int line, uint32_t* pixels) {
  constexpr decltype(&sum_plane<1>) kByBytes[] = {sum_plane<1>, sum_plane<2>, sum_plane<3>,
                                                  sum_plane<4>};
  for (int i = 0; i < job.plane_count; ++i) {
    kByBytes[job.planes[i].bytes - 1](job.planes[i], line, job);
  }
  const int32_t *a = job.channels[0], *b = job.channels[1], *c = job.channels[2];
  const int count = job.count;
  if (job.yuv) {
    const YuvMatrix matrix = *job.yuv;
    const auto fine = [](const int32_t* sums) {
      return shift_rounded<16 - kYuvFractionBits>(load(sums));
    };
    for (int x = 0; x < count; x += kLanes) {
      store(pixels + x, yuv_to_rgb(fine(a + x), fine(b + x) | shift_left<16>(fine(c + x)), matrix));
    }
  } else {
    const auto level = [](const int32_t* sums) { return shift_rounded<16>(load(sums)); };
    for (int x = 0; x < count; x += kLanes) {
      store(pixels + x, pack_saturated(level(a + x), level(b + x), level(c + x)));
    }
  }
  store(pixels + count, splat(0));  // The last vector may have run into the black margin.
}

}  // namespace fsad::FSAD_ISA
