// Python objects to the library's types, with errors that say what was expected and what came.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <climits>
#include <string>

#include "frame.h"
#include "text.h"

namespace fsad::python {

namespace py = pybind11;

inline std::string text(py::handle value) { return py::str(value); }

inline std::string describe(py::handle value) {
  const std::string shown = py::repr(value);
  return shown.size() <= 80 ? shown
                            : "a value of type " + text(py::type::of(value).attr("__name__"));
}

[[noreturn]] inline void wrong_type(const std::string& expected, py::handle value) {
  PyErr_Clear();
  throw py::type_error("expected " + expected + ", but got " + describe(value));
}

inline Array to_array(py::handle value) {
  if (value.is_none()) {
    throw py::type_error(
        "expected a uint8 NumPy array, but got None: a camera or file read probably failed");
  }
  if (!py::isinstance<py::array>(value)) wrong_type("a uint8 NumPy array", value);
  const auto source = py::reinterpret_borrow<py::array>(value);
  if (source.dtype().num() != py::dtype::num_of<uint8_t>()) {
    throw py::type_error("expected a uint8 array with levels 0 to 255, but got dtype " +
                         text(source.dtype()));
  }
  if (source.ndim() != 2 && source.ndim() != 3) {
    throw py::value_error(
        "expected an image of shape (height, width) or (height, width, channels), "
        "but got shape " +
        text(source.attr("shape")));
  }
  Array array;
  array.data = static_cast<const uint8_t*>(source.data());
  array.dimensions = int(source.ndim());
  for (int i = 0; i < array.dimensions; ++i) {
    array.shape[i] = source.shape()[i];
    // NumPy leaves the stride of a one-element axis arbitrary.
    array.strides[i] = array.shape[i] > 1 ? source.strides()[i] : 0;
  }
  return array;
}

template <class T, class Names>
T to_choice(const char* option, py::handle value, const Names& names) {
  Py_ssize_t size = 0;
  const char* name = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (!name)
    wrong_type(std::string(option) + " to be a name such as '" + std::string(names[0]) + "'",
               value);
  return choose<T>(option, std::string_view(name, size), names);
}

inline int to_int(const char* expected, py::handle value) {
  const Py_ssize_t number = PyNumber_AsSsize_t(value.ptr(), nullptr);
  if (number == -1 && PyErr_Occurred()) wrong_type(expected, value);
  if (number < INT_MIN || number > INT_MAX) {
    throw py::value_error(std::string("expected ") + expected + ", but " + describe(value) +
                          " is out of range");
  }
  return int(number);
}

inline double to_double(const char* expected, py::handle value) {
  const double number = PyFloat_AsDouble(value.ptr());
  if (number == -1 && PyErr_Occurred()) wrong_type(expected, value);
  return number;
}

inline py::tuple to_tuple(const char* expected, py::handle value, size_t size) {
  const bool ordered = PySequence_Check(value.ptr()) && !PyBytes_Check(value.ptr());
  auto items = py::reinterpret_steal<py::tuple>(ordered ? PySequence_Tuple(value.ptr()) : nullptr);
  if (!items) wrong_type(expected, value);
  if (items.size() != size) {
    throw py::value_error(std::string("expected ") + expected + ", but got " + describe(value));
  }
  return items;
}

inline std::pair<int, int> to_int_pair(const char* expected, py::handle value) {
  const py::tuple items = to_tuple(expected, value, 2);
  return {to_int(expected, items[0]), to_int(expected, items[1])};
}

// None is the whole frame.
inline Box to_box(py::handle value, const Frame& frame) {
  if (value.is_none()) return {0, 0, double(frame.width), double(frame.height)};
  const char* expected = "a box of 4 numbers (x, y, width, height)";
  const py::tuple items = to_tuple(expected, value, 4);
  const Box box = {to_double(expected, items[0]), to_double(expected, items[1]),
                   to_double(expected, items[2]), to_double(expected, items[3])};
  check_box(box, frame);
  return box;
}

}  // namespace fsad::python
