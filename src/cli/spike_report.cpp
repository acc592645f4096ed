#include "cli/spike_report.hpp"

#include "kadapt/io/picture.hpp"

namespace kadapt::cli {
namespace {

constexpr double kPictureSide = 384;

/// Samples as a line; a long run keeps only the extremes of each stretch.
Series outline(Series series, Input<double> samples) {
  constexpr Index kMostStretches = 2000;
  const Index stretch = (std::ssize(samples) + kMostStretches - 1) / kMostStretches;
  for (Index first = 0; first < std::ssize(samples); first += stretch) {
    const auto [low, high] =
        std::ranges::minmax(samples.subspan(first, std::min(stretch, std::ssize(samples) - first)));
    series.add(double(first), low);
    if (high > low) series.add(double(first), high);
  }
  return series;
}

}  // namespace

SpikeReport::SpikeReport(std::vector<Index> shape) : shape_(std::move(shape)) {
  if (shape_.size() < 2) return;
  const auto height = double(shape_[shape_.size() - 2]);
  const auto width = double(shape_.back());
  zoom_ = kPictureSide / std::max(height, width);
  data_.resize(Index(std::ceil(height * std::min(zoom_, 1.0))),
               Index(std::ceil(width * std::min(zoom_, 1.0))));
  spikes_.resize(Index(std::ceil(height * zoom_)), Index(std::ceil(width * zoom_)));
}

void SpikeReport::add(Input<double> frame, const spikes::Recovery& found) {
  if (shape_.size() < 2) {
    samples_.assign(frame.begin(), frame.end());
    latest_ = found;
    return;
  }
  const Index height = shape_[shape_.size() - 2];
  const Index width = shape_.back();
  // Each pixel of the picture takes as many samples, or their number would show as a grid.
  const Index block = std::max<Index>(Index(1 / zoom_), 1);
  for (Index plane = 0; plane < std::ssize(frame); plane += height * width) {
    for (Index i = 0; i < data_.count() * block; ++i) {
      const Index row = std::min(i / block * height / data_.count() + i % block, height - 1);
      for (Index j = 0; j < data_.dim() * block; ++j) {
        data_[i / block][j / block] +=
            frame[plane + row * width +
                  std::min(j / block * width / data_.dim() + j % block, width - 1)];
      }
    }
  }
  constexpr Index kReach = 4;
  for (const spikes::Spike& spike : found.spikes) {
    const double y = (spike.position[shape_.size() - 2] + 0.5) * zoom_ - 0.5;
    const double x = (spike.position.back() + 0.5) * zoom_ - 0.5;
    for (Index i = std::max<Index>(Index(y) - kReach, 0);
         i < std::min(Index(y) + kReach + 1, spikes_.count()); ++i) {
      for (Index j = std::max<Index>(Index(x) - kReach, 0);
           j < std::min(Index(x) + kReach + 1, spikes_.dim()); ++j) {
        spikes_[i][j] += std::abs(spike.amplitude) *
                         std::exp(-(squared(double(i) - y) + squared(double(j) - x)) / 3);
      }
    }
  }
}

void SpikeReport::add_signal_charts(Report& report) const {
  report.add({"Data and reconstruction",
              shape_.empty() ? "real and imaginary parts, in turn" : "sample",
              "",
              {outline({"data", Series::Role::data}, samples_),
               outline({"reconstruction"}, latest_.reconstruction)}});
  Series stems{""};
  stems.add(0, 0);
  for (const spikes::Spike& spike : latest_.spikes) {
    for (const double height : {0.0, spike.amplitude, 0.0}) stems.add(spike.position[0], height);
  }
  stems.add(shape_.empty() ? 1 : double(shape_[0] - 1), 0);
  report.add({"Spikes", "position", "amplitude", {stems}});
}

void SpikeReport::write(const std::string& path, const std::string& title,
                        const Report::Cells& summary) const {
  Report report(title);
  report.add_table("Summary", summary);
  if (shape_.size() < 2) {
    add_signal_charts(report);
  } else {
    report.add_figure("Mean image", grey_picture(data_.grid()));
    report.add_figure("Reconstruction from the spikes", grey_picture(spikes_.grid()));
  }
  report.write(path);
}

}  // namespace kadapt::cli
