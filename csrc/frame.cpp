#include "frame.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "text.h"

namespace fsad {
namespace {

using std::to_string;

// Far beyond any frame, and small enough for doubles to keep sub-pixel precision.
constexpr double kMaxBoxCoordinate = 1e9;

[[noreturn]] void wrong_shape(const std::string& expected, const Array& array) {
  throw std::invalid_argument("expected " + expected + ", but got shape " + array.shape_text());
}

std::string frame_of(Format format, const char* shape) {
  return "a frame in " + std::string(kFormatNames[int(format)]) + " format to have shape " + shape;
}

Axis axis(ptrdiff_t step, int halved = 0) { return {step, 2 * step, halved}; }

Channel channel(const Array& array, ptrdiff_t offset, const Axis& x, const Axis& y) {
  const uint8_t* last = array.data;
  for (int i = 0; i < 3; ++i)
    last += (array.shape[i] - 1) * std::max<ptrdiff_t>(array.strides[i], 0);
  return {array.data + offset, last + 1, x, y};
}

Channel full_channel(const Array& array, int index = 0) {
  return channel(array, index * array.strides[2], axis(array.strides[1]), axis(array.strides[0]));
}

Channel chroma_420(const Array& array, ptrdiff_t offset, ptrdiff_t x_step) {
  return channel(array, offset, axis(x_step, 1), axis(array.strides[0], 1));
}

Frame sized_frame(Format format, const Array& array, ptrdiff_t height) {
  array.check_size(height, array.shape[1]);
  Frame frame;
  frame.format = format;
  frame.width = int(array.shape[1]);
  frame.height = int(height);
  frame.channels[0] = full_channel(array);
  return frame;
}

Format format_by_shape(const Array& array) {
  if (array.shape[2] == 1) return Format::gray;
  if (array.shape[2] == 3) return Format::bgr;
  if (array.shape[2] == 4) return Format::bgra;
  wrong_shape(
      "shape (height, width, 3) for BGR, (height, width, 4) for BGRA or (height, width) "
      "for grey",
      array);
}

Frame rgb_frame(const Array& array, Format format, int depth, const char* shape, int red,
                int blue) {
  if (array.shape[2] != depth) wrong_shape(frame_of(format, shape), array);
  Frame frame = sized_frame(format, array, array.shape[0]);
  frame.channels[0] = full_channel(array, red);
  frame.channels[1] = full_channel(array, (red + blue) / 2);
  frame.channels[2] = full_channel(array, blue);
  return frame;
}

Frame yuyv_frame(const Array& array) {
  if (array.shape[2] != 2 || array.shape[1] % 2) {
    wrong_shape(frame_of(Format::yuyv, "(height, width, 2) with an even width"), array);
  }
  Frame frame = sized_frame(Format::yuyv, array, array.shape[0]);
  const Axis x = axis(2 * array.strides[1], 1), y = axis(array.strides[0]);
  frame.channels[1] = channel(array, array.strides[2], x, y);
  frame.channels[2] = channel(array, array.strides[2] + array.strides[1], x, y);
  return frame;
}

Frame yuv420_frame(const Array& array, Format format) {
  if (array.shape[2] != 1 || array.shape[0] % 3 || array.shape[1] % 2) {
    wrong_shape(frame_of(format, "(height * 3 / 2, width) with an even height and width"), array);
  }
  Frame frame = sized_frame(format, array, array.shape[0] / 3 * 2);
  const ptrdiff_t row = array.strides[0], column = array.strides[1], chroma = frame.height * row;
  Channel &u = frame.channels[1], &v = frame.channels[2];
  if (format == Format::i420) {
    u = v = channel(array, chroma, axis(column, 1), {frame.width / 2 * column, row, 1});
    v.y.origin = frame.height;
  } else {
    u = chroma_420(array, chroma, 2 * column);
    v = chroma_420(array, chroma + column, 2 * column);
    if (format == Format::nv21) std::swap(u, v);
  }
  return frame;
}

Frame stored_frame(const Array& array, Format format) {
  switch (format) {
    case Format::bgr: return rgb_frame(array, format, 3, "(height, width, 3)", 2, 0);
    case Format::rgb: return rgb_frame(array, format, 3, "(height, width, 3)", 0, 2);
    case Format::bgra: return rgb_frame(array, format, 4, "(height, width, 4)", 2, 0);
    case Format::rgba: return rgb_frame(array, format, 4, "(height, width, 4)", 0, 2);
    case Format::gray: return rgb_frame(array, format, 1, "(height, width)", 0, 0);
    case Format::yuyv: return yuyv_frame(array);
    default: return yuv420_frame(array, format);
  }
}

Frame luma_frame(const Array& y, Format format) {
  if (y.shape[2] != 1 || y.shape[0] % 2 || y.shape[1] % 2) {
    wrong_shape("the Y plane to have shape (height, width), both even", y);
  }
  return sized_frame(format, y, y.shape[0]);
}

bool has_shape(const Array& array, int height, int width, int depth) {
  return array.shape[0] == height && array.shape[1] == width && array.shape[2] == depth;
}

std::string half_size_text(const Frame& frame) {
  return to_string(frame.height / 2) + ", " + to_string(frame.width / 2);
}

YuvMatrix yuv_matrix(const FrameOptions& options) {
  const bool bt601 = options.matrix == Matrix::bt601, limited = options.range == Range::limited;
  const double red = bt601 ? 0.299 : 0.2126, blue = bt601 ? 0.114 : 0.0722, green = 1 - red - blue;
  const double chroma = limited ? 255.0 / 224 : 1;
  const double v_red = 2 * (1 - red) * chroma, u_blue = 2 * (1 - blue) * chroma;
  const auto fixed = [](double factor) { return int(std::lround(factor * (1 << kYuvMatrixBits))); };
  return {limited ? 16 : 0,
          fixed(limited ? 255.0 / 219 : 1),
          fixed(v_red),
          fixed(-u_blue * blue / green),
          fixed(-v_red * red / green),
          fixed(u_blue)};
}

// A quarter turn clockwise: upright x runs up the stored rows, upright y along them.
void turn(Frame& frame) {
  std::swap(frame.width, frame.height);
  for (Channel& each : frame.channels) {
    std::swap(each.x, each.y);
    each.x.origin += each.x.direction * (frame.width - 1);
    each.x.direction = -each.x.direction;
  }
}

Frame with_options(Frame frame, const FrameOptions& options) {
  if (options.rotation < 0 || options.rotation > 270 || options.rotation % 90) {
    throw std::invalid_argument("rotation must be one of 0, 90, 180, 270, but got " +
                                to_string(options.rotation));
  }
  for (; frame.rotation < options.rotation; frame.rotation += 90) turn(frame);
  if (frame.format >= Format::nv12) frame.yuv = yuv_matrix(options);
  return frame;
}

[[noreturn]] void wrong_box(const std::string& expected, const Box& box) {
  throw std::invalid_argument("expected a box (x, y, width, height) " + expected + ", but got (" +
                              number_text(box.x) + ", " + number_text(box.y) + ", " +
                              number_text(box.width) + ", " + number_text(box.height) + ")");
}

}  // namespace

std::string Array::shape_text() const {
  const std::string depth = dimensions == 3 ? ", " + to_string(shape[2]) : "";
  return "(" + to_string(shape[0]) + ", " + to_string(shape[1]) + depth + ")";
}

void Array::check_size(ptrdiff_t height, ptrdiff_t width) const {
  if (height < 1 || width < 1 || shape[2] < 1) wrong_shape("an image that is not empty", *this);
  if (height > kMaxSide || width > kMaxSide) {
    wrong_shape("an image of at most " + to_string(kMaxSide) + " pixels a side", *this);
  }
}

bool Axis::operator==(const Axis& other) const {
  return std::tie(step, pair_step, halved, origin, direction) ==
         std::tie(other.step, other.pair_step, other.halved, other.origin, other.direction);
}

Frame frame_from_array(const Array& array, std::optional<Format> format,
                       const FrameOptions& options) {
  return with_options(stored_frame(array, format ? *format : format_by_shape(array)), options);
}

Frame frame_from_planes(const Array& y, const Array& uv, const FrameOptions& options) {
  Frame frame = luma_frame(y, Format::nv12);
  const bool paired = has_shape(uv, frame.height / 2, frame.width / 2, 2);
  if (!paired && !has_shape(uv, frame.height / 2, frame.width, 1)) {
    wrong_shape("the UV plane to have shape (" + half_size_text(frame) + ", 2) or (" +
                    to_string(frame.height / 2) + ", " + to_string(frame.width) + ")",
                uv);
  }
  const ptrdiff_t step = paired ? uv.strides[1] : 2 * uv.strides[1];
  frame.channels[1] = chroma_420(uv, 0, step);
  frame.channels[2] = chroma_420(uv, uv.strides[paired ? 2 : 1], step);
  return with_options(frame, options);
}

Frame frame_from_planes(const Array& y, const Array& u, const Array& v,
                        const FrameOptions& options) {
  Frame frame = luma_frame(y, Format::i420);
  for (int i : {1, 2}) {
    const Array& plane = i == 1 ? u : v;
    if (!has_shape(plane, frame.height / 2, frame.width / 2, 1)) {
      wrong_shape("the U and V planes to have shape (" + half_size_text(frame) + ")", plane);
    }
    frame.channels[i] = chroma_420(plane, 0, plane.strides[1]);
  }
  return with_options(frame, options);
}

void check_box(const Box& box, const Frame& frame) {
  for (double value : {box.x, box.y, box.width, box.height}) {
    if (!(std::abs(value) <= kMaxBoxCoordinate)) wrong_box("of finite numbers up to 1e9", box);
  }
  if (box.width <= 0 || box.height <= 0) wrong_box("with a positive width and height", box);
  if (box.x >= frame.width || box.y >= frame.height || box.x + box.width <= 0 ||
      box.y + box.height <= 0) {
    wrong_box(
        "that overlaps the " + to_string(frame.width) + "x" + to_string(frame.height) + " frame",
        box);
  }
}

}  // namespace fsad
