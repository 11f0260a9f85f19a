// Exposure, sharpness, noise and colourfulness of a region.
#pragma once

#include "frame.h"

namespace fsad {

struct Quality {
  double brightness, contrast, sharpness, noise, dark, bright, colorfulness;
};

// Measures a 64x64 sample of the part of the box that lies inside the frame.
Quality quality(const Frame& frame, const Box& box);

}  // namespace fsad
