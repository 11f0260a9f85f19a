// Local binary patterns of each channel of an image, and their histograms.
#pragma once

#include "frame.h"

namespace fsad {

inline constexpr std::string_view kLbpMethodNames[] = {"default", "ror", "uniform", "nri_uniform",
                                                       "square"};

struct Lbp {
  // Throws for settings out of range.
  Lbp(int points, double radius, LbpMethod method);

  // Labels run from 0 to bins() - 1.
  int64_t bins() const;
  // Whether all neighbours come from the 3x3 pixels around the centre, as 8 bits.
  bool is_3x3() const { return points == 8 && radius == 1; }

  const int points;
  const double radius;
  const LbpMethod method;
};

struct Grid {
  int rows, columns;
};

// The functions below make these checks too; they are here for callers that allocate first.
void check_lbp_image(const Array& image);
void check_lbp_histogram(const Array& image, const Lbp& lbp, const Grid& grid);

// Fills a contiguous array of the image's shape. Label is uint8_t, uint16_t or uint32_t.
template <class Label> void lbp_labels(const Array& image, const Lbp& lbp, Label* labels);

// Fills counts[channel][cell][bin].
void lbp_histogram(const Array& image, const Lbp& lbp, const Grid& grid, int32_t* counts);

}  // namespace fsad
