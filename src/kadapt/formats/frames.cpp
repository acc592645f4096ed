#include "kadapt/formats/frames.hpp"

#include <numeric>

#include "kadapt/core/errors.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/formats/readers.hpp"
#include "kadapt/formats/selection.hpp"

namespace kadapt {
namespace {

class FramesInMemory final : public Frames {
 public:
  FramesInMemory(std::vector<double> values, std::vector<Index> shape, bool complex)
      : values_(std::move(values)) {
    if (values_.empty()) throw DataError("the data have no rows");
    shape_ = std::move(shape);
    complex_ = complex;
    if (shape_.size() < 3) return;
    count_ = shape_[0];
    shape_.erase(shape_.begin());
  }

  void read(std::vector<double>& samples) override {
    const Index size = std::ssize(values_) / count_;
    samples.insert(samples.end(), values_.begin() + next_, values_.begin() + next_ + size);
    next_ += size;
  }

 private:
  std::vector<double> values_;
  Index next_ = 0;
};

std::vector<double> read_whole(Table& table, const std::vector<Index>& wanted) {
  const Index width = std::ssize(wanted);
  const Index at_once = std::max<Index>((1 << 16) / width, 1);
  std::vector<double> values;
  for (Index rows = 1; rows > 0;) {
    const Index had = std::ssize(values);
    require_within_limit("values held in memory", had, limits::kCells);
    values.resize(had + at_once * width);
    rows = table.read(wanted, {&values[had], at_once, width});
    values.resize(had + rows * width);
  }
  return values;
}

std::vector<Index> every_column(const Table& table) {
  std::vector<Index> all(table.layout().columns.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Two columns are a position and a signal. MATLAB and pandas number the columns of a matrix.
bool is_matrix(const Layout& layout) {
  const Index width = std::ssize(layout.columns);
  const auto last_is = [&](Index number) {
    return layout.columns.back().name.ends_with(std::to_string(number));
  };
  return width > 2 && (!layout.named || last_is(width) || last_is(width - 1) || last_is(width - 2));
}

std::vector<double> last_axis_fastest(const std::vector<double>& values, std::vector<Index> shape) {
  shape.resize(3, 1);
  std::vector<double> turned(values.size());
  for (Index at = 0; at < std::ssize(values); ++at) {
    const Index i = at % shape[0];
    const Index j = at / shape[0] % shape[1];
    turned[(i * shape[1] + j) * shape[2] + at / shape[0] / shape[1]] = values[at];
  }
  return turned;
}

std::unique_ptr<Frames> frames_of_array(const std::string& path) {
  const auto [table, shape, first_axis_fastest] = open_npy_values(path);
  const bool complex = table->layout().columns.size() == 2;
  if (shape.size() > (complex ? 1U : 3U))
    throw DataError(path + ": the array must have up to three axes, or one if it is complex");
  std::vector<double> values = read_whole(*table, every_column(*table));
  if (first_axis_fastest && !complex) values = last_axis_fastest(values, shape);
  return std::make_unique<FramesInMemory>(std::move(values), shape, complex);
}

}  // namespace

std::unique_ptr<Frames> open_frames(const std::string& path, const std::string& column,
                                    const TextOptions& options) {
  if (extension_of(path) == ".tif" || extension_of(path) == ".tiff") return open_tiff(path);
  if (extension_of(path) == ".npy" && column.empty()) return frames_of_array(path);
  const auto table = open_table(path, options);
  const Layout& layout = table->layout();
  if (column.empty() && is_matrix(layout)) {
    std::vector<Index> wanted = every_column(*table);
    if (layout.named && layout.columns[0].kind != Column::Kind::number)
      wanted.erase(wanted.begin());
    std::vector<double> values = read_whole(*table, wanted);
    const std::vector shape{std::ssize(values) / std::ssize(wanted), std::ssize(wanted)};
    return std::make_unique<FramesInMemory>(std::move(values), shape, false);
  }
  const Variable signal = *select_columns(layout, column, std::nullopt).target;
  std::vector wanted{signal.real};
  if (signal.complex()) wanted.push_back(signal.imaginary);
  std::vector<double> values = read_whole(*table, wanted);
  const std::vector shape{std::ssize(values) / std::ssize(wanted)};
  return std::make_unique<FramesInMemory>(std::move(values), shape, signal.complex());
}

}  // namespace kadapt
