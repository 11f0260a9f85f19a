// The quick way through a crop that needs no resampling.
#pragma once

#include "frame.h"

namespace fsad {

// Fills the output and returns true if the box is whole pixels inside the frame, of the output's
// size, and the frame's rows are in a known packing.
bool convert_directly(const Frame& frame, const Box& box, const Output& output);

}  // namespace fsad
