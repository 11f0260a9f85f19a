// Colour conversions of one vector of pixels, on OpenCV's 8-bit scales.
#pragma once

#include FSAD_SIMD_HEADER
#include "kernels/jobs.h"

namespace fsad::FSAD_ISA {

inline Ints halves(int low, int high) {
  return splat(int32_t(uint32_t(high) << 16 | uint16_t(low)));
}
inline Ints low_bytes(Ints a) { return a & splat(0x00ff00ff); }

template <int Index> Ints channel(Ints pixels) {
  if constexpr (Index == 0) return pixels & splat(0xff);
  else return shift_right<8 * Index>(pixels) & splat(0xff);
}

template <int Bits> Ints shift_rounded(Ints a) {
  return shift_right<Bits>(a + splat(1 << (Bits - 1)));
}

// Y, U and V carry kYuvFractionBits, so that resampled values are rounded to levels only once.
constexpr int kYuvFractionBits = 6;

// `uv` holds U in its low half and V in its high half.
inline Ints yuv_to_rgb(Ints y, Ints uv, const YuvMatrix& matrix) {
  constexpr int kBits = kYuvMatrixBits + kYuvFractionBits, kNeutral = 128 << kYuvFractionBits;
  const Ints black = splat(matrix.black << kYuvFractionBits);
  const Ints luma = dot_halves(max(y, black), halves(matrix.luma, 0));
  const auto level = [&](int u_factor, int v_factor) {
    const int offset = (1 << (kBits - 1)) - kNeutral * (u_factor + v_factor) -
                       (matrix.black << kYuvFractionBits) * matrix.luma;
    return shift_right<kBits>(luma + (dot_halves(uv, halves(u_factor, v_factor)) + splat(offset)));
  };
  return pack_saturated(level(0, matrix.v_red), level(matrix.u_green, matrix.v_green),
                        level(matrix.u_blue, 0));
}

template <int Bits> Ints weighted_sum(Ints rgb, int red, int green, int blue) {
  return shift_rounded<Bits>(dot_halves(low_bytes(rgb), halves(red, blue)) +
                             dot_halves(high_bytes(rgb), halves(green, 0)));
}

// OpenCV rounds the BT.601 weights to 15 bits for grey, and to 14 for YCrCb and YUV.
inline Ints rgb_to_gray(Ints rgb) { return weighted_sum<15>(rgb, 9798, 19235, 3735); }
inline Ints rgb_to_luma(Ints rgb) { return weighted_sum<14>(rgb, 4899, 9617, 1868); }

template <int Index> Ints color_difference(Ints rgb, Ints luma, int factor) {
  const Ints scaled = dot_halves(channel<Index>(rgb) - luma, halves(factor, 0));
  return shift_right<14>(scaled + splat((128 << 14) + (1 << 13)));
}

inline Ints rgb_to_ycrcb(Ints rgb) {
  const Ints y = rgb_to_luma(rgb);
  return pack_saturated(y, color_difference<0>(rgb, y, 11682), color_difference<2>(rgb, y, 9241));
}

inline Ints rgb_to_yuv(Ints rgb) {
  const Ints y = rgb_to_luma(rgb);
  return pack_saturated(y, color_difference<2>(rgb, y, 8061), color_difference<0>(rgb, y, 14369));
}

// The low halves of a and b, then their high halves. It is its own inverse.
inline TwoInts transpose_halves(Ints a, Ints b) {
  return {join_halves(a, shift_left<16>(b)), join_halves(shift_right<16>(a), b)};
}

// x * scale / divisor in each half, with FractionBits and half a level added. scale / divisor is
// rounded to 4096ths, as in OpenCV's tables: otherwise a red hue could be 0 here and 179 there.
template <int FractionBits> Ints scaled_ratio(TwoInts x, int scale, TwoInts divisor) {
  const Ints low = x.first * rounded_quotient(scale << 12, divisor.first);
  const Ints high = x.second * rounded_quotient(scale << 12, divisor.second);
  constexpr int kHalf = 1 << (FractionBits - 1);
  return subtract_halves(
      join_halves(shift_right<12 - FractionBits>(low), shift_left<4 + FractionBits>(high)),
      halves(-kHalf, -kHalf));
}

// Works on two vectors, with a pixel in each half, since most steps need only 16 bits.
inline TwoInts rgb_to_hsv(TwoInts rgb) {
  const auto [red_green, blue] = transpose_halves(rgb.first, rgb.second);
  const Ints r = low_bytes(red_green), g = high_bytes(red_green), b = low_bytes(blue);
  const Ints value = max_halves(max_halves(r, g), b);
  const Ints spread = value - min_halves(min_halves(r, g), b), twice = spread + spread;
  // Hue in sixths of a turn, times the spread.
  const Ints sixths =
      if_equal_halves(value, r, subtract_halves(g, b),
                      if_equal_halves(value, g, b + twice - r, r + twice + twice - g));
  const auto levels = [](Ints a) { return TwoInts{a & splat(0xffff), shift_right<16>(a)}; };
  const Ints saturation = scaled_ratio<8>(levels(spread), 255, levels(value));
  const Ints angle = scaled_ratio<7>({dot_halves(sixths, halves(1, 0)), shift_right<16>(sixths)},
                                     30, levels(spread));
  // Read as unsigned, only a negative angle gets smaller when a whole turn is added.
  const Ints hue = min_halves(angle, subtract_halves(angle, halves(-180 * 128, -180 * 128)));
  const Ints whole_hue = high_bytes(shift_left<1>(hue));
  return transpose_halves(whole_hue | (saturation & halves(0xff00, 0xff00)), value);
}

// Coefficients from the constant up.
template <class... Higher> Floats polynomial(Floats x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) return splat(constant);
  else return polynomial(x, higher...) * x + splat(constant);
}

// LUV's two curves are minimax fits, since table look-ups do not vectorise. They move L by at most
// 0.05 and 0.28 of a level.
inline Floats srgb_to_linear(Ints level) {
  const Floats x = to_floats(level);
  return if_less(
      x, splat(10.5f), x * splat(float(1 / (255 * 12.92))),
      polynomial(x, 1.070124e-3f, 1.101662e-4f, 8.62918e-6f, 3.17413e-8f, -2.769207e-11f));
}

inline Floats lightness(Floats luminance) {
  return if_less(
      luminance, splat(0.008856f), luminance * splat(903.3f),
      polynomial(square_root(luminance), -8.405651f, 191.8492f, -188.9468f, 162.9062f, -57.50992f));
}

inline Ints rgb_to_luv(Ints rgb) {
  const Floats r = srgb_to_linear(channel<0>(rgb));
  const Floats g = srgb_to_linear(channel<1>(rgb));
  const Floats b = srgb_to_linear(channel<2>(rgb));
  const auto mix = [&](float red, float green, float blue) {
    return r * splat(red) + g * splat(green) + b * splat(blue);
  };
  const Floats x = mix(0.412453f, 0.357580f, 0.180423f), y = mix(0.212671f, 0.715160f, 0.072169f);
  // X + 15 Y + 3 Z, kept above zero for black.
  const Floats inverse = splat(1.0f) / (mix(3.660520f, 11.442559f, 4.113639f) + splat(1e-9f));
  const Floats l = lightness(y);
  // u* = 13 L* (u' - u' of D65) spans -134..220 and v* spans -140..122.
  const auto level = [&](Floats tristimulus, double factor, double white, double lowest,
                         double range) {
    const double scale = 13 * 255 / range;
    const Floats chroma =
        tristimulus * inverse * splat(float(factor * scale)) - splat(float(white * scale));
    return truncate(l * chroma + splat(float(0.5 - lowest * 255 / range)));
  };
  return pack_saturated(truncate(l * splat(2.55f) + splat(0.5f)),
                        level(x, 4, 0.19793943, -134, 354), level(y, 9, 0.46831096, -140, 262));
}

template <int N> struct ChannelCount { static constexpr int value = N; };

template <Ints Convert(Ints)> TwoInts on_both(TwoInts rgb) {
  return {Convert(rgb.first), Convert(rgb.second)};
}

// Calls use(conversion of two vectors, channel count), so that each colour gets a loop of its own.
template <class Use> void with_conversion(Color color, const Use& use) {
  constexpr ChannelCount<1> one;
  constexpr ChannelCount<3> three;
  switch (color) {
    case Color::rgb: return use([](TwoInts rgb) { return rgb; }, three);
    case Color::bgr: return use([](TwoInts rgb) { return on_both<reverse_channels>(rgb); }, three);
    case Color::gray: return use([](TwoInts rgb) { return on_both<rgb_to_gray>(rgb); }, one);
    case Color::ycrcb: return use([](TwoInts rgb) { return on_both<rgb_to_ycrcb>(rgb); }, three);
    case Color::hsv: return use([](TwoInts rgb) { return rgb_to_hsv(rgb); }, three);
    case Color::yuv: return use([](TwoInts rgb) { return on_both<rgb_to_yuv>(rgb); }, three);
    case Color::luv: return use([](TwoInts rgb) { return on_both<rgb_to_luv>(rgb); }, three);
  }
}

}  // namespace fsad::FSAD_ISA
