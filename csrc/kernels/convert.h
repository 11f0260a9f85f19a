// Converts runs of pixels straight from the frame's packing, two vectors at a time.
#pragma once

#include "kernels/color.h"
#include "kernels/loop.h"
#include "kernels/write.h"

namespace fsad::FSAD_ISA {

// A reader takes a run and the number of an even pixel, and gives 2 * kLanes RGB pixels.
template <class Load> auto rgb_reader(Load load_pixels) {
  return [=](Run run, ptrdiff_t i) {
    return TwoInts{load_pixels(run, i), load_pixels(run, i + kLanes)};
  };
}

// Each lane of `luma` and `chroma` holds a pair of pixels: two Ys, and the U and V that they share.
inline TwoInts yuv_pairs_to_rgb(Ints luma, Ints chroma, const YuvMatrix& matrix) {
  const Ints y = shift_left<kYuvFractionBits>(luma), uv = shift_left<kYuvFractionBits>(chroma);
  return interleave(yuv_to_rgb(y & splat(0xffff), uv, matrix),
                    yuv_to_rgb(shift_right<16>(y), uv, matrix));
}

template <class Load> auto yuv_reader(YuvMatrix matrix, Load load_chroma) {
  return [=](Run run, ptrdiff_t i) {
    return yuv_pairs_to_rgb(load_bytes_as_halves(run.a + i), load_chroma(run, i), matrix);
  };
}

template <class Use> void with_reader(const ConvertJob& job, const Use& use) {
  switch (job.packing) {
    case Packing::gray:
      return use(rgb_reader([](Run run, ptrdiff_t i) {
        const Ints level = load_1_byte(run.a + i);
        return level | shift_left<8>(level) | shift_left<16>(level);
      }));
    case Packing::rgb:
      return use(rgb_reader([](Run run, ptrdiff_t i) { return load_3_bytes(run.a + 3 * i); }));
    case Packing::bgr:
      return use(rgb_reader(
          [](Run run, ptrdiff_t i) { return reverse_channels(load_3_bytes(run.c + 3 * i)); }));
    case Packing::rgba:
      return use(rgb_reader([](Run run, ptrdiff_t i) { return load(run.a + 4 * i); }));
    case Packing::bgra:
      return use(
          rgb_reader([](Run run, ptrdiff_t i) { return reverse_channels(load(run.c + 4 * i)); }));
    case Packing::planar_yuv:
      return use(yuv_reader(*job.yuv, [](Run run, ptrdiff_t i) {
        return load_1_byte(run.b + (i >> 1)) | shift_left<16>(load_1_byte(run.c + (i >> 1)));
      }));
    case Packing::nv12:
      return use(yuv_reader(*job.yuv,
                            [](Run run, ptrdiff_t i) { return load_bytes_as_halves(run.b + i); }));
    case Packing::nv21:
      return use(yuv_reader(*job.yuv, [](Run run, ptrdiff_t i) {
        return low_bytes(reverse_channels(load_bytes_as_halves(run.c + i)));
      }));
    case Packing::yuyv:
      return use([matrix = *job.yuv](Run run, ptrdiff_t i) {
        const Ints pairs = load(run.a + 2 * i);
        return yuv_pairs_to_rgb(low_bytes(pairs), high_bytes(pairs), matrix);
      });
  }
}

// Large frames come from memory, and the hardware's own prefetch stops at each page.
constexpr int kPrefetchDistance = 2048;

template <int Channels, class Read, class Convert>
FSAD_FLATTEN void convert_each_run(const ConvertJob job, uint8_t* to, const Read read,
                                   const Convert convert) {
  for (int index = 0; index < job.run_count; ++index, to += job.length * Channels) {
    const Run run = job.runs[index];
    const ptrdiff_t ahead =
        index + 1 < job.run_count ? job.runs[index + 1].a - run.a : kPrefetchDistance;
    for_each_vector<2 * kLanes>(job.length, [&](ptrdiff_t i) {
      // Pixels have at most 4 bytes. The baseline is too slow to wait for memory.
      for (int line = 0; kLanes > 1 && line < 8 * kLanes; line += kCacheLine) {
        prefetch(run.a, i * job.step + ahead + line);
        prefetch(to, i * Channels + kPrefetchDistance + line);
      }
      const TwoInts rgb = read(run, i);
      store_interleaved<Channels>(to + i * Channels, convert(rgb.first));
      store_interleaved<Channels>(to + (i + kLanes) * Channels, convert(rgb.second));
    });
  }
}

inline void convert_runs(const ConvertJob& job, const Output& output) {
  with_reader(job, [&](auto read) {
    with_conversion(output.color, [&](auto convert, auto channels) {
      convert_each_run<decltype(channels)::value>(job, static_cast<uint8_t*>(output.data), read,
                                                  convert);
    });
  });
}

}  // namespace fsad::FSAD_ISA
