// Turns a face in a sideways NV21 camera frame into a model's input, with no Python.
#include <cstdio>
#include <vector>

#include "crop.h"
#include "dispatch.h"
#include "quality.h"

int main() {
  constexpr int kWidth = 640, kHeight = 480, kSize = 96;
  std::vector<uint8_t> camera(kWidth * kHeight * 3 / 2, 128);  // Mid grey stands in for a frame.

  const fsad::Array pixels = {camera.data(), 2, {kHeight * 3 / 2, kWidth, 1}, {kWidth, 1, 0}};
  fsad::FrameOptions options;
  options.rotation = 90;
  const fsad::Frame frame = fsad::frame_from_array(pixels, fsad::Format::nv21, options);

  // In the upright frame. Bad arguments throw std::invalid_argument.
  const fsad::Box face = {160, 240, 160, 160}, context = {24, 104, 432, 432};
  std::vector<float> tensor(3 * kSize * kSize);
  fsad::crop(frame, context, /*taps=*/2,
             {tensor.data(), kSize, kSize, fsad::Color::rgb, fsad::Layout::planar_floats});

  // `tensor` is now ready for ONNX Runtime, shaped (1, 3, 96, 96).
  std::printf("%s: %dx%d upright, red %.0f, brightness %.0f\n", fsad::instruction_set().data(),
              frame.width, frame.height, tensor[0], fsad::quality(frame, face).brightness);
}
