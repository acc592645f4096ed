#include <fmt/core.h>

#include <numeric>

#include "cli/destinations.hpp"
#include "cli/json.hpp"
#include "cli/reports.hpp"
#include "cli/spike_report.hpp"
#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/limits.hpp"
#include "kadapt/core/parallel.hpp"
#include "kadapt/formats/frames.hpp"
#include "kadapt/formats/table_writer.hpp"

namespace kadapt::cli {
namespace {

struct SpikeTotals {
  Index frames = 0;
  Index spikes = 0;
  Index unconverged = 0;
  double penalty = 0;
  double background = 0;
  double certificate = 0;

  void add(const spikes::Recovery& found) {
    spikes += std::ssize(found.spikes);
    unconverged += Index(!found.converged);
    penalty += (found.penalty - penalty) / double(++frames);
    background += (found.background - background) / double(frames);
    certificate = std::max(certificate, found.certificate);
  }

  Report::Cells lines() const {
    return {{"spikes",
             frames > 1 ? fmt::format("{}, in {} frames", spikes, frames) : std::to_string(spikes)},
            {"penalty", fmt::format("{:.4g}", penalty)},
            {"background", fmt::format("{:.4g}", background)},
            {"certificate",
             fmt::format("{:.5f}; {}", certificate,
                         unconverged == 0 ? "optimal"
                                          : fmt::format("{} frames stopped short of the optimum",
                                                        unconverged))}};
  }

  Json json() const {
    return {{"frames", frames},           {"spikes", spikes},
            {"penalty", penalty},         {"background", background},
            {"certificate", certificate}, {"converged", unconverged == 0}};
  }
};

std::unique_ptr<spikes::Searchable> measurement_of(const Frames& frames,
                                                   const std::vector<Index>& shape,
                                                   const std::vector<double>& sigma) {
  if (frames.complex() != sigma.empty()) {
    throw UsageError(sigma.empty()
                         ? "--sigma must give the width of a spot, in samples"
                         : "complex data are Fourier coefficients, which take no --sigma");
  }
  if (frames.complex()) return std::make_unique<spikes::FourierSamples>(shape[0]);
  return std::make_unique<spikes::GaussianSpots>(shape, sigma);
}

std::unique_ptr<TableWriter> create_spike_table(const std::string& path, Index dim) {
  std::vector<std::string> names{"frame", "plane", "row", "column", "amplitude"};
  names.erase(names.begin() + 1, names.begin() + 4 - dim);
  if (dim == 1) names[1] = "position";
  return create_csv(path, names);
}

void write_spikes(TableWriter& table, Index frame, const spikes::Spikes& found) {
  std::vector<double> cells;
  for (const spikes::Spike& spike : found) {
    cells.push_back(double(frame));
    cells.insert(cells.end(), spike.position.begin(), spike.position.end());
    cells.push_back(spike.amplitude);
  }
  if (!found.empty())
    table.write({cells.data(), std::ssize(found), std::ssize(cells) / std::ssize(found)});
}

}  // namespace

int find_spikes(const Options& options) {
  const OutputOptions& output = options.output;
  check_destinations(options);
  const auto frames = open_frames(options.data.paths[0], options.data.target, options.data.text);
  Settings settings = options.model.recipe.settings;
  settings.emplace("background", frames->complex() ? "false" : "true");  // cameras add an offset
  const auto recovery = read_options<spikes::RecoveryOptions>(settings, "spikes");

  std::vector<Index> shape = frames->shape();
  const Index depth = options.spikes.volume ? frames->count() : 1;
  if (options.spikes.volume) shape.insert(shape.begin(), depth);
  const Index size = std::reduce(shape.begin(), shape.end(), Index(1), std::multiplies());
  require_within_limit("values held in memory", size, limits::kCells);
  const auto measurement = measurement_of(*frames, shape, options.spikes.sigma);
  const std::string out =
      output.out.empty() && output.report.empty() && !output.json ? "-" : output.out;
  const auto table = out.empty() ? nullptr : create_spike_table(out, measurement->dim());
  std::optional<SpikeReport> report;
  if (!output.report.empty()) report.emplace(frames->complex() ? std::vector<Index>() : shape);

  SpikeTotals totals;
  const Index count = frames->count() / depth;
  const Index at_once = std::clamp<Index>((1 << 20) / size, 1, 16) * thread_count();
  for (Progress progress(out != "-"); totals.frames < count;) {
    std::vector<std::vector<double>> batch(std::min(at_once, count - totals.frames));
    for (auto& samples : batch) {
      for (Index plane = 0; plane < depth; ++plane) frames->read(samples);
    }
    std::vector<spikes::Recovery> found(batch.size());
    parallel_for(std::ssize(batch), [&](Index i) {
      try {
        found[i] = spikes::recover(*measurement, batch[i], recovery);
      } catch (const DataError& error) {
        throw DataError(fmt::format("{}, frame {}: {}", options.data.paths[0], totals.frames + i,
                                    error.what()));
      }
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (table) write_spikes(*table, totals.frames, found[i].spikes);
      if (report) report->add(batch[i], found[i]);
      totals.add(found[i]);
    }
    stop_if_interrupted();
    progress.show(totals.frames, "frames", double(totals.frames) / double(count));
  }
  if (table) table->commit();
  if (report) report->write(output.report, report_title(options.data.paths), totals.lines());
  print_summary(output.json ? to_text(totals.json()) : tabulate(totals.lines()), out);
  return 0;
}

}  // namespace kadapt::cli
