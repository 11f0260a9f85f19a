// Runs one kernel a given number of times, so that an emulator can count its instructions.
#include <cstdlib>
#include <string_view>
#include <vector>

#include "crop.h"
#include "lbp.h"
#include "quality.h"

int main(int, char** arguments) {
  using namespace fsad;
  constexpr int kWidth = 256, kHeight = 192;
  std::vector<uint8_t> pixels(kWidth * kHeight * 3, 90), output(4 * pixels.size());
  const Array image = {pixels.data(), 3, {kHeight, kWidth, 3}, {kWidth * 3, 3, 1}};
  const Array face = {pixels.data(), 3, {64, 128, 3}, {kWidth * 3, 3, 1}};
  const Frame bgr = frame_from_array(image);
  const Frame nv12 =
      frame_from_array({pixels.data(), 2, {kHeight * 3 / 2, kWidth, 1}, {kWidth, 1, 0}}, Format::nv12);
  const auto convert = [&](const Frame& frame, Color color) {
    crop(frame, {0, 0, kWidth, 32}, kAllTaps, {output.data(), kWidth, 32, color, Layout::interleaved_bytes});
  };
  const auto shrink = [&](const Frame& frame, int taps) {
    crop(frame, {30.5, 2.5, 187, 187}, taps, {output.data(), 64, 64, Color::rgb, Layout::planar_floats});
  };
  const std::string_view name = arguments[1];
  for (int runs = std::atoi(arguments[2]); runs > 0; --runs) {
    if (name == "bgr-to-rgb") convert(bgr, Color::rgb);
    if (name == "bgr-to-ycrcb") convert(bgr, Color::ycrcb);
    if (name == "bgr-to-hsv") convert(bgr, Color::hsv);
    if (name == "bgr-to-luv") convert(bgr, Color::luv);
    if (name == "nv12-to-rgb") convert(nv12, Color::rgb);
    if (name == "crop-bgr") shrink(bgr, kAllTaps);
    if (name == "crop-bgr-2-taps") shrink(bgr, 2);
    if (name == "crop-nv12-2-taps") shrink(nv12, 2);
    if (name == "quality") quality(bgr, {30, 2, 128, 128});
    if (name == "lbp-histogram") {
      lbp_histogram(face, Lbp(8, 1, LbpMethod::nri_uniform), {1, 1}, reinterpret_cast<int32_t*>(output.data()));
    }
  }
}
