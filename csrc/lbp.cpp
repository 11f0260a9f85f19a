#include "lbp.h"

#include <stdexcept>

#include "lbp_rows.h"
#include "text.h"

namespace fsad {
namespace {

using std::to_string;

constexpr int kMaxRadius = 64;
constexpr int kMaxChannels = 16;
constexpr int64_t kMaxCounts = 1 << 24;

int cell_start(int cell, int cells, ptrdiff_t extent) { return int(cell * extent / cells); }

template <class Rows, class Label> void write_labels(Rows rows, const Array& image, Label* labels) {
  const ptrdiff_t count = image.shape[1] * image.shape[2];
  for (ptrdiff_t y = 0; y < image.shape[0]; ++y, labels += count) {
    const auto* codes = rows.next();
    for (ptrdiff_t i = 0; i < count; ++i) labels[i] = Label(rows.label(codes[i]));
  }
}

// Calls count(codes, length, grid row, grid column) for each cell's part of each row, and
// end(grid row) after a row of cells.
template <class Rows, class Count, class End>
void walk_cells(Rows& rows, const Array& image, const Grid& grid, const Count& count,
                const End& end) {
  std::vector<int> starts(grid.columns + 1);
  for (int i = 0; i <= grid.columns; ++i)
    starts[i] = cell_start(i, grid.columns, image.shape[1]) * int(image.shape[2]);
  for (int row = 0, y = 0; row < grid.rows; ++row) {
    for (const int bottom = cell_start(row + 1, grid.rows, image.shape[0]); y < bottom; ++y) {
      const auto* codes = rows.next();
      for (int i = 0; i < grid.columns; ++i)
        count(codes + starts[i], starts[i + 1] - starts[i], row, i);
    }
    end(row);
  }
}

struct Histograms {
  int32_t* counts;
  Grid grid;
  ptrdiff_t bins;

  ptrdiff_t channel_size() const { return bins * grid.rows * grid.columns; }
  int32_t* cell(int row, int column) const { return counts + (row * grid.columns + column) * bins; }
};

template <class Rows>
void count_labels(Rows rows, const Array& image, const Histograms& histograms) {
  // Taking the channels in turn keeps a run of equal labels from waiting on one counter.
  std::vector<ptrdiff_t> channel_starts;
  channel_starts.reserve(image.shape[1] * image.shape[2]);
  for (ptrdiff_t x = 0; x < image.shape[1]; ++x) {
    for (ptrdiff_t c = 0; c < image.shape[2]; ++c)
      channel_starts.push_back(c * histograms.channel_size());
  }
  const auto count = [&, starts = channel_starts.data()](const auto* codes, int length, int row,
                                                         int column) {
    int32_t* bins = histograms.cell(row, column);
    for (int i = 0; i < length; ++i) ++bins[starts[i] + rows.label(codes[i])];
  };
  walk_cells(rows, image, histograms.grid, count, [](int) {});
}

// For large cells: counts the codes as they are, and labels the totals. Samples go to several
// tables in turn, so that a run of equal codes does not wait on one counter. Channels divide
// Tables.
template <int Tables>
void count_codes(ByteCodeRows rows, const Array& image, const Histograms& histograms) {
  // The padding keeps a code's counters in different tables from lying a multiple of 4 KiB apart.
  struct Totals {
    int32_t of[Tables][256 + 16];
  };
  std::vector<Totals> cells(histograms.grid.columns);
  const auto count = [&](const uint8_t* codes, int length, int, int column) {
    Totals& totals = cells[column];
    for (; length >= Tables; length -= Tables, codes += Tables) {
      for (int table = 0; table < Tables; ++table) ++totals.of[table][codes[table]];
    }
    for (int table = 0; table < length; ++table) ++totals.of[table][codes[table]];
  };
  const auto label = [&](int row) {
    const int channels = int(image.shape[2]);
    for (int column = 0; column < histograms.grid.columns; ++column) {
      auto& of = cells[column].of;
      for (int table = Tables - 1; table >= channels; --table) {
        for (int code = 0; code < 256; ++code) of[table - channels][code] += of[table][code];
      }
      for (int c = 0; c < channels; ++c) {
        int32_t* bins = histograms.cell(row, column) + c * histograms.channel_size();
        for (int code = 0; code < 256; ++code) bins[rows.label(uint8_t(code))] += of[c][code];
      }
      cells[column] = {};
    }
  };
  walk_cells(rows, image, histograms.grid, count, label);
}

}  // namespace

Lbp::Lbp(int points, double radius, LbpMethod method)
    : points(points), radius(radius), method(method) {
  const auto refuse = [&](const std::string& expected) {
    throw std::invalid_argument("expected " + expected + ", but got " + to_string(points) +
                                " points and radius " + number_text(radius));
  };
  if (points < 1 || points > kMaxPoints) refuse("1 to " + to_string(kMaxPoints) + " points");
  if (!(radius > 0 && radius <= kMaxRadius))
    refuse("a radius above 0 and at most " + to_string(kMaxRadius));
  if (method == LbpMethod::square && !is_3x3()) refuse("8 points and radius 1 for method 'square'");
}

int64_t Lbp::bins() const {
  if (method == LbpMethod::uniform) return points + 2;
  if (method == LbpMethod::nri_uniform) return points * (points - 1) + 3;
  return int64_t(1) << points;
}

void check_lbp_image(const Array& image) {
  image.check_size(image.shape[0], image.shape[1]);
  if (image.shape[2] > kMaxChannels) {
    throw std::invalid_argument("expected shape (height, width, channels) with at most " +
                                to_string(kMaxChannels) + " channels, but got shape " +
                                image.shape_text());
  }
}

void check_lbp_histogram(const Array& image, const Lbp& lbp, const Grid& grid) {
  check_lbp_image(image);
  if (grid.rows < 1 || grid.columns < 1 || grid.rows > image.shape[0] ||
      grid.columns > image.shape[1]) {
    throw std::invalid_argument(
        "expected a grid (rows, columns) with at least one pixel of shape " + image.shape_text() +
        " in each cell, but got (" + to_string(grid.rows) + ", " + to_string(grid.columns) + ")");
  }
  const int64_t histograms = int64_t(image.shape[2]) * grid.rows * grid.columns;
  if (lbp.bins() > kMaxCounts / histograms) {
    throw std::invalid_argument("expected at most " + to_string(kMaxCounts) +
                                " counts in all, but got " + to_string(histograms) +
                                " histograms of " + to_string(lbp.bins()) +
                                " bins: use a uniform method, fewer points or fewer cells");
  }
}

template <class Label> void lbp_labels(const Array& image, const Lbp& lbp, Label* labels) {
  check_lbp_image(image);
  if (lbp.is_3x3()) write_labels(ByteCodeRows(image, lbp), image, labels);
  else write_labels(LabelRows(image, lbp), image, labels);
}
template void lbp_labels(const Array&, const Lbp&, uint8_t*);
template void lbp_labels(const Array&, const Lbp&, uint16_t*);
template void lbp_labels(const Array&, const Lbp&, uint32_t*);

void lbp_histogram(const Array& image, const Lbp& lbp, const Grid& grid, int32_t* counts) {
  check_lbp_histogram(image, lbp, grid);
  const Histograms histograms = {counts, grid, ptrdiff_t(lbp.bins())};
  const ptrdiff_t channels = image.shape[2];
  std::fill_n(counts, channels * histograms.channel_size(), 0);
  if (!lbp.is_3x3()) return count_labels(LabelRows(image, lbp), image, histograms);

  // Below this many pixels a cell, labelling 256 totals costs more than it saves.
  constexpr int kLargeCell = 512;
  const bool large = image.shape[0] * image.shape[1] / grid.rows / grid.columns >= kLargeCell;
  if (large && 6 % channels == 0) count_codes<6>(ByteCodeRows(image, lbp), image, histograms);
  else if (large && channels == 4) count_codes<4>(ByteCodeRows(image, lbp), image, histograms);
  else count_labels(ByteCodeRows(image, lbp), image, histograms);
}

}  // namespace fsad
