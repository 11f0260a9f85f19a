// Options given by name, and numbers in error messages.
#pragma once

#include <cstddef>
#include <cstdio>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

namespace fsad {

inline std::string number_text(double number) {
  char text[32];
  std::snprintf(text, sizeof text, "%g", number);
  return text;
}

// The position of `name` in `choices`, as a T. The error for an unknown name lists the choices.
template <class T, class Names>
T choose(const char* option, std::string_view name, const Names& choices) {
  for (size_t i = 0; i < std::size(choices); ++i) {
    if (name == choices[i]) return static_cast<T>(i);
  }
  std::string message = std::string(option) + " must be one of ";
  for (std::string_view choice : choices) message.append(choice).append(", ");
  throw std::invalid_argument(message + "but got '" + std::string(name) + "'");
}

}  // namespace fsad
