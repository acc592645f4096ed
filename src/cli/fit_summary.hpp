#pragma once

#include "cli/json.hpp"
#include "cli/observations.hpp"
#include "kadapt/catalogue/batch_model.hpp"
#include "kadapt/io/report.hpp"

namespace kadapt::cli {

/// How a batch model does on some rows.
struct FitSummary {
  const BatchModel& model;
  const Observations& data;
  std::vector<double> prediction;
  /// Whether these are the rows that it was fitted to.
  bool fitted_here = false;
  double seconds = 0;

  Report::Cells lines() const;
  /// A GLM's coefficients, under a header; otherwise empty.
  Report::Cells coefficients() const;
  Json json() const;
  void write_report(const std::string& path, const std::string& title) const;

  bool classifies() const { return model.name() == "svc"; }
};

}  // namespace kadapt::cli
