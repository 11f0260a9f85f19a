// Converts RGB pixels and writes them in the output's layout.
#pragma once

#include "kernels/color.h"
#include "kernels/loop.h"

namespace fsad::FSAD_ISA {

template <int Channels> void store_interleaved(uint8_t* to, Ints pixels) {
  if constexpr (Channels == 1) store_1_byte(to, pixels);
  else store_3_bytes(to, pixels);
}

template <int Channels> void store_planar(float* to, ptrdiff_t plane_size, Ints pixels) {
  store(to, to_floats(channel<0>(pixels)));
  if constexpr (Channels == 3) {
    store(to + plane_size, to_floats(channel<1>(pixels)));
    store(to + 2 * plane_size, to_floats(channel<2>(pixels)));
  }
}

// For runs shorter than a vector.
inline void write_few(Ints converted, int count, int channels, const Output& output,
                      ptrdiff_t position) {
  uint8_t bytes[4 * kLanes];
  store(bytes, converted);
  const ptrdiff_t plane_size = ptrdiff_t(output.width) * output.height;
  for (int i = 0; i < count; ++i) {
    for (int c = 0; c < channels; ++c) {
      if (output.layout == Layout::planar_floats) {
        static_cast<float*>(output.data)[c * plane_size + position + i] = bytes[4 * i + c];
      } else {
        static_cast<uint8_t*>(output.data)[(position + i) * channels + c] = bytes[4 * i + c];
      }
    }
  }
}

inline void write_pixels(const uint32_t* pixels, int count, const Output& output,
                         ptrdiff_t position) {
  with_conversion(output.color, [&](auto convert_two, auto channels) {
    const auto convert = [=](Ints rgb) { return convert_two({rgb, rgb}).first; };
    constexpr int kChannels = decltype(channels)::value;
    if (count < kLanes) {
      write_few(convert(load(pixels)), count, kChannels, output, position);
    } else if (output.layout == Layout::planar_floats) {
      float* to = static_cast<float*>(output.data) + position;
      const ptrdiff_t plane_size = ptrdiff_t(output.width) * output.height;
      for_each_vector(count, [=](ptrdiff_t i) {
        store_planar<kChannels>(to + i, plane_size, convert(load(pixels + i)));
      });
    } else {
      uint8_t* to = static_cast<uint8_t*>(output.data) + position * kChannels;
      for_each_vector(count, [=](ptrdiff_t i) {
        store_interleaved<kChannels>(to + i * kChannels, convert(load(pixels + i)));
      });
    }
  });
}

}  // namespace fsad::FSAD_ISA
