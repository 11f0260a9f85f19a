// Converts a run of pixels straight from the frame's packing, two vectors at a time.
#pragma once

#include "kernels/color.h"
#include "kernels/write.h"

namespace fsad::FSAD_ISA {

// A reader takes the number of an even pixel and gives the 2 * kLanes RGB pixels from there on.
template <class Load> auto rgb_reader(Load load_pixels) {
  return [=](ptrdiff_t i) { return TwoInts{load_pixels(i), load_pixels(i + kLanes)}; };
}

// Each lane of `luma` and `chroma` holds a pair of pixels: two Ys, and the U and V that they share.
inline TwoInts yuv_pairs_to_rgb(Ints luma, Ints chroma, const YuvMatrix& matrix) {
  const Ints y = shift_left<kYuvFractionBits>(luma), uv = shift_left<kYuvFractionBits>(chroma);
  return interleave(yuv_to_rgb(y & splat(0xffff), uv, matrix),
                    yuv_to_rgb(shift_right<16>(y), uv, matrix));
}

template <class Load> auto yuv_reader(const uint8_t* luma, YuvMatrix matrix, Load load_chroma) {
  return [=](ptrdiff_t i) {
    return yuv_pairs_to_rgb(load_bytes_as_halves(luma + i), load_chroma(i), matrix);
  };
}

template <class Use> void with_reader(const Run& run, const Use& use) {
  const uint8_t *a = run.channels[0], *b = run.channels[1], *c = run.channels[2];
  switch (run.packing) {
    case Packing::gray:
      return use(rgb_reader([a](ptrdiff_t i) {
        const Ints level = load_1_byte(a + i);
        return level | shift_left<8>(level) | shift_left<16>(level);
      }));
    case Packing::rgb: return use(rgb_reader([a](ptrdiff_t i) { return load_3_bytes(a + 3 * i); }));
    case Packing::bgr:
      return use(
          rgb_reader([c](ptrdiff_t i) { return reverse_channels(load_3_bytes(c + 3 * i)); }));
    case Packing::rgba: return use(rgb_reader([a](ptrdiff_t i) { return load(a + 4 * i); }));
    case Packing::bgra:
      return use(rgb_reader([c](ptrdiff_t i) { return reverse_channels(load(c + 4 * i)); }));
    case Packing::planar_yuv:
      return use(yuv_reader(a, *run.yuv, [b, c](ptrdiff_t i) {
        return load_1_byte(b + i / 2) | shift_left<16>(load_1_byte(c + i / 2));
      }));
    case Packing::nv12:
      return use(yuv_reader(a, *run.yuv, [b](ptrdiff_t i) { return load_bytes_as_halves(b + i); }));
    case Packing::nv21:
      return use(yuv_reader(a, *run.yuv, [c](ptrdiff_t i) {
        return low_bytes(reverse_channels(load_bytes_as_halves(c + i)));
      }));
    case Packing::yuyv:
      return use([a, matrix = *run.yuv](ptrdiff_t i) {
        const Ints pairs = load(a + 2 * i);
        return yuv_pairs_to_rgb(low_bytes(pairs), high_bytes(pairs), matrix);
      });
  }
}

inline void convert_run(const Run& run, const Output& output, ptrdiff_t position) {
  with_reader(run, [&](auto read) {
    with_conversion(output.color, [&](auto convert, auto channels) {
      constexpr int kChannels = decltype(channels)::value;
      uint8_t* to = static_cast<uint8_t*>(output.data) + position * kChannels;
      for_each_vector<2 * kLanes>(run.count, [=](ptrdiff_t i) {
        const TwoInts rgb = read(i);
        store_interleaved<kChannels>(to + i * kChannels, convert(rgb.first));
        store_interleaved<kChannels>(to + (i + kLanes) * kChannels, convert(rgb.second));
      });
    });
  });
}

}  // namespace fsad::FSAD_ISA
