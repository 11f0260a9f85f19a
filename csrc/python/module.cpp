// fsad_edge._native: checks arguments, allocates results and releases the GIL.
#include <cmath>

#include "crop.h"
#include "denoise.h"
#include "dispatch.h"
#include "lbp.h"
#include "python/arguments.h"
#include "quality.h"

namespace fsad::python {
namespace {

// A frame and the arrays that own its memory.
struct HeldFrame {
  Frame frame;
  py::tuple planes;
};

HeldFrame hold_frame(py::tuple planes, py::handle format, py::handle rotation, py::handle range,
                     py::handle matrix) {
  const Array first = to_array(planes[0]);
  const FrameOptions options = {to_int("a rotation of 0, 90, 180 or 270", rotation),
                                to_choice<Range>("color_range", range, kRangeNames),
                                to_choice<Matrix>("matrix", matrix, kMatrixNames)};
  if (planes.size() == 2) return {frame_from_planes(first, to_array(planes[1]), options), planes};
  if (planes.size() == 3) {
    return {frame_from_planes(first, to_array(planes[1]), to_array(planes[2]), options), planes};
  }
  if (format.is_none()) return {frame_from_array(first, {}, options), planes};
  return {frame_from_array(first, to_choice<Format>("format", format, kFormatNames), options),
          planes};
}

Frame to_frame(py::handle value) {
  if (!py::isinstance<py::array>(value) && py::isinstance<HeldFrame>(value)) {
    return value.cast<const HeldFrame&>().frame;
  }
  return frame_from_array(to_array(value));
}

py::array new_image(const Output& output) {
  if (output.color == Color::gray) return py::array_t<uint8_t>({output.height, output.width});
  return py::array_t<uint8_t>({output.height, output.width, 3});
}

py::array tensor_for(const Output& output, py::handle out) {
  const int shape[] = {channel_count(output.color), output.height, output.width};
  if (out.is_none()) return py::array_t<float>(shape);
  const auto expected = [&] {
    return "out to be a writable, C-contiguous float32 array of shape " +
           text(py::make_tuple(shape[0], shape[1], shape[2]));
  };
  if (!py::isinstance<py::array>(out)) wrong_type(expected(), out);
  const auto array = py::reinterpret_borrow<py::array>(out);
  const bool usable = py::isinstance<py::array_t<float, py::array::c_style>>(out) &&
                      array.writeable() && uintptr_t(array.data()) % alignof(float) == 0;
  if (usable && std::equal(shape, shape + 3, array.shape(), array.shape() + array.ndim()))
    return array;
  throw py::value_error("expected " + expected() + ", but got a " +
                        (array.writeable() ? "" : "read-only ") + text(array.dtype()) +
                        " array of shape " + text(array.attr("shape")) + " with strides " +
                        text(array.attr("strides")));
}

py::array crop_as(Layout layout, py::handle source, py::handle region, py::handle size,
                  py::handle color, py::handle taps, py::handle out) {
  const Frame frame = to_frame(source);
  const Box box = to_box(region, frame);
  const auto rounded = [](double side) { return std::max(int(side + 0.5), 1); };
  const auto [width, height] = size.is_none()
                                   ? std::pair(rounded(box.width), rounded(box.height))
                                   : to_int_pair("a size of 2 integers (width, height)", size);
  check_output_size(width, height);
  const int tap_limit = taps.is_none() ? kAllTaps : to_int("taps to be an integer or None", taps);
  Output output = {nullptr, width, height, to_choice<Color>("color", color, kColorNames), layout};
  py::array result = layout == Layout::planar_floats ? tensor_for(output, out) : new_image(output);
  output.data = result.mutable_data();
  {
    py::gil_scoped_release released;
    crop(frame, box, tap_limit, output);
  }
  return result;
}

py::tuple measure_quality(py::handle source, py::handle region) {
  const Frame frame = to_frame(source);
  const Box box = to_box(region, frame);
  Quality q;
  {
    py::gil_scoped_release released;
    q = quality(frame, box);
  }
  return py::make_tuple(q.brightness, q.contrast, q.sharpness, q.noise, q.dark, q.bright,
                        q.colorfulness);
}

Lbp to_lbp(py::handle points, py::handle radius, py::handle method) {
  return Lbp(to_int("points to be an integer", points), to_double("radius to be a number", radius),
             to_choice<LbpMethod>("method", method, kLbpMethodNames));
}

template <class Label> py::array labels_as(const Array& image, const Lbp& lbp) {
  check_lbp_image(image);
  py::array_t<Label> result(py::array::ShapeContainer(image.shape, image.shape + image.dimensions));
  Label* labels = result.mutable_data();
  {
    py::gil_scoped_release released;
    lbp_labels(image, lbp, labels);
  }
  return result;
}

py::array label_image(py::handle source, py::handle points, py::handle radius, py::handle method) {
  const Array image = to_array(source);
  const Lbp lbp = to_lbp(points, radius, method);
  if (lbp.bins() <= 1 << 8) return labels_as<uint8_t>(image, lbp);
  if (lbp.bins() <= 1 << 16) return labels_as<uint16_t>(image, lbp);
  return labels_as<uint32_t>(image, lbp);
}

py::array count_labels(py::handle source, py::handle points, py::handle radius, py::handle method,
                       py::handle cells) {
  const Array image = to_array(source);
  const Lbp lbp = to_lbp(points, radius, method);
  const auto [rows, columns] = to_int_pair("a grid of 2 integers (rows, columns)", cells);
  const Grid grid = {rows, columns};
  check_lbp_histogram(image, lbp, grid);
  py::array_t<int32_t> result({int(image.shape[2]), rows * columns, int(lbp.bins())});
  int32_t* counts = result.mutable_data();
  {
    py::gil_scoped_release released;
    lbp_histogram(image, lbp, grid, counts);
  }
  return result;
}

py::array denoised(py::handle source, py::handle amount) {
  const Array image = to_array(source);
  const double strength = to_double("strength to be a number", amount);
  check_denoise(image, strength);
  py::array_t<uint8_t> result(
      py::array::ShapeContainer(image.shape, image.shape + image.dimensions));
  uint8_t* levels = result.mutable_data();
  {
    py::gil_scoped_release released;
    denoise(image, strength, levels);
  }
  return result;
}

void define_module(py::module_& module) {
  using py::handle;
  py::class_<HeldFrame>(module, "Frame")
      .def(py::init(&hold_frame))
      .def_property_readonly("width", [](const HeldFrame& held) { return held.frame.width; })
      .def_property_readonly("height", [](const HeldFrame& held) { return held.frame.height; })
      .def_property_readonly("rotation", [](const HeldFrame& held) { return held.frame.rotation; })
      .def_property_readonly(
          "format", [](const HeldFrame& held) { return kFormatNames[int(held.frame.format)]; });

  module.def("checked_box", [](handle region, handle frame) {
    const Box box = to_box(region, to_frame(frame));
    return py::make_tuple(box.x, box.y, box.width, box.height);
  });
  module.def("crop", [](handle frame, handle box, handle size, handle color, handle taps) {
    return crop_as(Layout::interleaved_bytes, frame, box, size, color, taps, py::none());
  });
  module.def("crop_tensor",
             [](handle frame, handle box, handle size, handle color, handle taps, handle out) {
               return crop_as(Layout::planar_floats, frame, box, size, color, taps, out);
             });
  module.def("quality", &measure_quality);
  module.def("denoise", &denoised);
  module.def("lbp", &label_image);
  module.def("lbp_histogram", &count_labels);

  module.def("instruction_set", &instruction_set);
  module.def("instruction_sets", [] {
    py::list names;
    for (std::string_view name : instruction_sets()) names.append(name);
    return names;
  });
  module.def("use_instruction_set", &use_instruction_set);
}

}  // namespace
}  // namespace fsad::python

PYBIND11_MODULE(_native, module) { fsad::python::define_module(module); }
