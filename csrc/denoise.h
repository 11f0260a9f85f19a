// Non-local-means denoising.
#pragma once

#include "frame.h"

namespace fsad {

// Throws unless the image has 1 to 4 channels and at most 2^24 pixels, and 0 < strength <= 100.
void check_denoise(const Array& image, double strength);

// Fills a contiguous array of the image's shape. Each pixel becomes a mean over the 21x21 around
// it, weighted by exp(-d / strength^2), where d is the mean squared difference of 7x7 patches.
void denoise(const Array& image, double strength, uint8_t* output);

}  // namespace fsad
