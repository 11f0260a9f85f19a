// What the portable code hands to the kernels. Plain data only: an inline function here would be
// compiled once per instruction set, and the linker could give the AVX copy to the baseline.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fsad {

// Scratch rows are padded by the widest vector, counted in 32-bit lanes.
constexpr int kMaxLanes = 16;

// Colour ------------------------------------------------------------------------------------------

enum class Color { rgb, bgr, gray, ycrcb, hsv, yuv, luv };

constexpr int kYuvMatrixBits = 13;
struct YuvMatrix {
  int black, luma, v_red, u_green, v_green, u_blue;
};

constexpr int kLightnessSteps = 4096;
struct LuvTables {
  float linear[256];                     // By sRGB level.
  float lightness[kLightnessSteps + 2];  // L* by luminance * kLightnessSteps.
};
const LuvTables& luv_tables();

enum class Layout { interleaved_bytes, planar_floats };

// A contiguous image to fill.
struct Output {
  void* data;
  int width, height;
  Color color;
  Layout layout;
};

// Resampling --------------------------------------------------------------------------------------

// The weights of one output pixel along one axis add up to this, so one axis sums within 16 bits.
constexpr int kWeightSum = 256;

// Channels that lie within the same 4 bytes of each pixel, and so are read together. A line is a
// row or a column of the output, whichever runs along the rows in memory.
struct PlaneJob {
  const uint8_t* data;
  const uint8_t* end;
  int bytes;  // Of each pixel, 1 to 4.
  int span;   // Bytes of a source row from the first tap to the end of the last.

  int taps;  // Along a line: [tap][pixel], with `padded_count` pixels.
  const int32_t* offsets;
  const int32_t* weights;

  int row_taps;  // Across lines: [line][tap].
  const ptrdiff_t* row_offsets;
  const int32_t* row_weights;

  uint16_t* blended_row;  // Scratch for span + 4 values.
  int32_t* sums;          // Result: [byte][pixel], in 1/65536 levels.
};

// Resamples one line to `count` pixels of the form R | G << 8 | B << 16.
struct LineJob {
  PlaneJob planes[3];
  int plane_count;
  int count, padded_count;
  const int32_t* channels[3];  // Each channel's row of `sums`.
  const YuvMatrix* yuv;        // Null for RGB.
};

// Quality -----------------------------------------------------------------------------------------

constexpr int kQualitySide = 64;

struct Moments {
  int64_t sum, squares;
};

struct QualitySums {
  Moments luma, cr, cb;
  int64_t dark, bright;
  int64_t laplacian_squares, noise_magnitudes;  // Over the pixels that have 8 neighbours.
};

// One instruction set's kernels -------------------------------------------------------------------

struct Kernels {
  void (*resample_line)(const LineJob& job, int line, uint32_t* pixels);
  // Converts `count` RGB pixels and writes them from pixel number `position` of the output on.
  void (*write_pixels)(const uint32_t* pixels, int count, const Output& output, ptrdiff_t position);
  // Takes kQualitySide squared RGB pixels.
  QualitySums (*quality_sums)(const uint32_t* pixels);
};

}  // namespace fsad
