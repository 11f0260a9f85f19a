#include <cmath>

#include "kernels/jobs.h"

namespace fsad {
namespace {

LuvTables make_luv_tables() {
  LuvTables tables;
  for (int level = 0; level < 256; ++level) {
    const double value = level / 255.0;
    tables.linear[level] = float(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
  }
  for (int step = 0; step < kLightnessSteps + 2; ++step) {
    const double luminance = double(step) / kLightnessSteps;
    tables.lightness[step] = float(luminance <= 0.008856 ? 903.3 * luminance : 116 * std::cbrt(luminance) - 16);
  }
  return tables;
}

}  // namespace

const LuvTables& luv_tables() {
  static const LuvTables tables = make_luv_tables();
  return tables;
}

}  // namespace fsad
