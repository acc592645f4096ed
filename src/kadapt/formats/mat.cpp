// MATLAB's .mat files. Their variables are compressed one by one, so they are read whole.

#include <fmt/core.h>
#include <matio.h>

#include <algorithm>

#include "kadapt/formats/binary_table.hpp"
#include "kadapt/formats/readers.hpp"

namespace kadapt {
namespace {

using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;
constexpr double kMostMatValues = 1 << 28;

/// A vector or a matrix of numbers; its longer side is time.
bool is_signal(const matvar_t& variable) {
  return variable.rank == 2 && variable.class_type >= MAT_C_DOUBLE &&
         variable.class_type <= MAT_C_UINT64 && variable.name != nullptr &&
         std::min(variable.dims[0], variable.dims[1]) > 0 &&
         std::max(variable.dims[0], variable.dims[1]) > 1;
}

Index length_of(const matvar_t& variable) {
  return Index(std::max(variable.dims[0], variable.dims[1]));
}

double number_at(const void* data, matio_classes type, std::size_t at) {
  const auto as = [&]<class Number>(Number) {
    return double(static_cast<const Number*>(data)[at]);
  };
  switch (type) {
    case MAT_C_SINGLE:
      return as(float());
    case MAT_C_INT8:
      return as(std::int8_t());
    case MAT_C_UINT8:
      return as(std::uint8_t());
    case MAT_C_INT16:
      return as(std::int16_t());
    case MAT_C_UINT16:
      return as(std::uint16_t());
    case MAT_C_INT32:
      return as(std::int32_t());
    case MAT_C_UINT32:
      return as(std::uint32_t());
    case MAT_C_INT64:
      return as(std::int64_t());
    case MAT_C_UINT64:
      return as(std::uint64_t());
    default:
      return as(double());
  }
}

class MatTable final : public CountedTable {
 public:
  explicit MatTable(const std::string& path) : CountedTable(path, 0) {
    const InputFile file(path);
    // matio reports a damaged file only through its log.
    static bool damaged = false;
    damaged = false;
    Mat_LogInitFunc("kadapt", [](int level, char* /*message*/) {
      damaged |= level <= MATIO_LOG_LEVEL_WARNING;
    });
    const std::unique_ptr<mat_t, decltype(&Mat_Close)> mat(Mat_Open(path.c_str(), MAT_ACC_RDONLY),
                                                           Mat_Close);
    if (!mat) file.fail("this is not a .mat file that can be read");

    std::vector<MatVariable> headers;
    while (MatVariable header{Mat_VarReadNextInfo(mat.get()), Mat_VarFree}) {
      if (!is_signal(*header)) continue;
      rows_ = std::max(rows_, length_of(*header));
      headers.push_back(std::move(header));
    }
    double values = 0;
    for (const MatVariable& header : headers) {
      if (length_of(*header) < rows_) {
        remark_ += fmt::format("{}{}", remark_.empty() ? "" : ", ", header->name);
        continue;
      }
      values += double(header->dims[0]) * double(header->dims[1]);
      if (values > kMostMatValues) {
        file.fail(fmt::format("it holds more than the limit of {} values; save it as .npy or CSV",
                              kMostMatValues));
      }
      MatVariable variable(Mat_VarRead(mat.get(), header->name), Mat_VarFree);
      damaged |= !variable || variable->data == nullptr;
      if (!damaged) add(std::move(variable));
    }
    if (damaged) file.fail("the file is damaged or truncated");
    if (sources_.empty()) file.fail("it holds no vector or matrix of numbers");
    // One matrix is a table with no names, whose first column may be the time.
    layout_.named = variables_.size() > 1;
    find_index_columns();
  }

  std::string remark() const override {
    return remark_.empty()
               ? ""
               : fmt::format("{}: left out as shorter than {} samples: {}", name_, rows_, remark_);
  }

 private:
  struct Source {
    const void* data;
    matio_classes type;
    std::size_t first;
    std::size_t step;
  };

  void add(MatVariable variable) {
    const bool tall = variable->dims[0] >= variable->dims[1];
    const std::size_t count = variable->dims[tall ? 1 : 0];
    const bool complex = variable->isComplex != 0;
    std::vector<const void*> parts{variable->data};
    if (complex)
      parts = {static_cast<mat_complex_split_t*>(variable->data)->Re,
               static_cast<mat_complex_split_t*>(variable->data)->Im};
    for (std::size_t j = 0; j < count; ++j) {
      add_column(variable->name + (count > 1 ? std::to_string(j + 1) : ""), complex);
      for (const void* part : parts)
        sources_.push_back({part, variable->class_type, tall ? j * rows_ : j, tall ? 1 : count});
    }
    variables_.push_back(std::move(variable));
  }

  Index fetch(Index first, Input<Index> wanted, Grid<double> rows) override {
    for (Index j = 0; j < rows.dim; ++j) {
      const Source& source = sources_[wanted[j]];
      for (Index i = 0; i < rows.count; ++i)
        rows[i][j] = number_at(source.data, source.type, source.first + (first + i) * source.step);
    }
    return rows.count;
  }

  std::vector<MatVariable> variables_;
  std::vector<Source> sources_;
  std::string remark_;
};

}  // namespace

std::unique_ptr<Table> open_mat(const std::string& path) {
  return std::make_unique<MatTable>(path);
}

}  // namespace kadapt
