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

enum class Layout { interleaved_bytes, planar_floats };

// A contiguous image to fill.
struct Output {
  void* data;
  int width, height;
  Color color;
  Layout layout;
};

// The packings whose rows convert without resampling. 4:2:0 and 4:2:2 rows look alike.
enum class Packing { gray, rgb, bgr, rgba, bgra, planar_yuv, nv12, nv21, yuyv };

// The fewest pixels that a run may have.
constexpr int kMinRun = 2 * kMaxLanes;

// Where consecutive pixels start: R, G, B or Y, U, V of the first.
struct Run {
  const uint8_t *a, *b, *c;
};

// Runs that fill the output one after another. In YUV they start and end between pixel pairs.
struct ConvertJob {
  Packing packing;
  const YuvMatrix* yuv;
  const Run* runs;
  int run_count;
  ptrdiff_t length;
  ptrdiff_t step;  // From pixel to pixel in the first channel.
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
  const uint32_t* offsets;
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
  int lines, count, padded_count;
  const int32_t* channels[3];  // Each channel's row of `sums`.
  const YuvMatrix* yuv;        // Null for RGB.
};

// Quality -----------------------------------------------------------------------------------------

constexpr int kQualitySide = 64;

struct Moments {
  int64_t sum, squares;
};

struct QualitySums {
  Moments luma;
  int64_t dark, bright;
  int64_t laplacian_squares, noise_magnitudes;  // Over the pixels that have 8 neighbours.
};

// Local binary patterns ---------------------------------------------------------------------------

enum class LbpMethod { plain, ror, uniform, nri_uniform, square };

constexpr int kMaxPoints = 32;
// The LBP kernels may run over the end of a row by this many samples.
constexpr int kLbpPadding = 4 * kMaxLanes;

// A point on the circle, as the exact weights of the 2x2 pixels around it. They add up to 1e10, so
// each comes in three limbs of kLimbBits, lowest first: left pixel in the low half, right in the
// high.
constexpr int kLimbBits = 12;
struct CirclePoint {
  int row, offset;  // Of the upper left pixel, from the centre.
  bool on_pixel;
  int32_t upper[3], lower[3];
};

// One instruction set's kernels -------------------------------------------------------------------

struct Kernels {
  void (*resample_line)(const LineJob& job, int line, uint32_t* pixels);
  // Converts `count` RGB pixels and writes them from pixel number `position` of the output on.
  void (*write_pixels)(const uint32_t* pixels, int count, const Output& output, ptrdiff_t position);
  // To interleaved bytes only.
  void (*convert_runs)(const ConvertJob& job, const Output& output);
  // Takes kQualitySide squared RGB pixels.
  QualitySums (*quality_sums)(const uint32_t* pixels);

  // The LBP kernels take rows of `count` interleaved samples, `channels` a pixel, with zero
  // margins. rows[0] is the centre's row and rows[-1] the one above.
  void (*codes_3x3)(const uint8_t* const* rows, int count, int channels, bool square,
                    uint8_t* codes);
  // Puts each sample in the low half of a pair, and its right neighbour in the high half.
  void (*pair_samples)(const uint8_t* samples, int count, int channels, uint32_t* pairs);
  // Its rows and `codes` are padded by kLbpPadding.
  void (*circle_codes)(const uint32_t* const* rows, int count, const CirclePoint* circle,
                       int points, uint32_t* codes);
  // Replaces codes by the method's labels.
  void (*label_codes)(uint32_t* codes, int count, int points, LbpMethod method);
};

}  // namespace fsad
