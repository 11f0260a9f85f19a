// Converts runs of pixels straight from the frame's packing, two vectors at a time.
#pragma once

#include "kernels/color.h"
#include "kernels/loop.h"
#include "kernels/write.h"

namespace fsad::FSAD_ISA {

// Between BGR and RGB. These are templates, so that an instruction set's own version is preferred.
template <class Byte> Ints load_reversed(const Byte* from) {
  return reverse_channels(load_3_bytes(from));
}
template <class Byte> void reverse_3_bytes(Byte* to, const Byte* from) {
  store_3_bytes(to, TwoInts{load_reversed(from), load_reversed(from + 3 * kLanes)});
}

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
      return use(rgb_reader([](Run run, ptrdiff_t i) { return load_reversed(run.c + 3 * i); }));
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

// Calls step(run, number of a pixel, where its result goes) for each 2 * kLanes pixels.
template <int Channels, class Step>
FSAD_FLATTEN void for_each_run(const ConvertJob job, const Output& output, const Step step) {
  uint8_t* to = static_cast<uint8_t*>(output.data);
  for (int index = 0; index < job.run_count; ++index, to += job.length * Channels) {
    const Run run = job.runs[index];
    const ptrdiff_t ahead =
        index + 1 < job.run_count ? job.runs[index + 1].a - run.a : kPrefetchDistance;
    for_each_vector<2 * kLanes>(job.length, [&](ptrdiff_t i) {
      // Pixels have at most 4 bytes. The baseline is too slow to wait for memory.
      for (int line = 0; kLanes > 1 && line < 8 * kLanes; line += kCacheLine) {
        prefetch(run.a, i * job.step + ahead + line);
        // Narrower vectors do not outrun the stores; on Zen 3 this would cost them a sixth.
        if constexpr (kLanes >= 16) prefetch(to, i * Channels + kPrefetchDistance + line);
      }
      step(run, i, to + i * Channels);
    });
  }
}

inline void convert_runs(const ConvertJob& job, const Output& output) {
  const bool from_bgr = job.packing == Packing::bgr;
  if (from_bgr ? output.color == Color::rgb
               : job.packing == Packing::rgb && output.color == Color::bgr) {
    return for_each_run<3>(job, output, [=](Run run, ptrdiff_t i, uint8_t* to) {
      reverse_3_bytes(to, (from_bgr ? run.c : run.a) + 3 * i);
    });
  }
  with_reader(job, [&](auto read) {
    with_conversion(output.color, [&](auto convert, auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      for_each_run<kChannels>(job, output, [=](Run run, ptrdiff_t i, uint8_t* to) {
        const TwoInts pixels = convert(read(run, i));
        if constexpr (kChannels == 3) {
          store_3_bytes(to, pixels);
        } else {
          store_1_byte(to, pixels.first);
          store_1_byte(to + kLanes, pixels.second);
        }
      });
    });
  });
}

}  // namespace fsad::FSAD_ISA
