#pragma once

#include "kadapt/pipeline/auto/choice.hpp"
#include "kadapt/pipeline/auto/history.hpp"
#include "kadapt/pipeline/auto/monitor.hpp"
#include "kadapt/pipeline/pipeline.hpp"

namespace kadapt {

/// What makes `auto` automatic. It keeps the latest rows and, as their number grows,
/// searches them for the best recipe; a new pipeline then learns them again and takes over. When
/// the errors jump, it searches the rows since the jump alone, and starts afresh from there if that
/// does better. A huge, isolated value is treated as missing.
template <Scalar T>
class Selector {
 public:
  Selector(const Recipe& asked, Index inputs, bool with_baseline);

  const Recipe& asked() const { return asked_; }
  /// The pipeline to start with.
  Pipeline<T> opening() const;
  /// Runs `current` on the samples, replacing it as it sees fit.
  void run(Pipeline<T>& current, const Samples<T>& samples);

  void state(Archive& archive);

 private:
  struct Finding {
    search::Candidate candidate;
    Recipe recipe{};
    /// In the target's units, and as a share of its variance.
    double error = 0;
    double share = 0;
    /// The rows, outliers taken out, from which it is to learn.
    Vector<T> rows{};

    Rows<T> rows_of(Index inputs) const {
      return {rows.data(), std::ssize(rows) / (inputs + 1), inputs + 1};
    }
  };

  Index rows_until_decision() const;
  /// Returns the samples with their outliers marked as missing.
  Samples<T> screened(const Samples<T>& samples);
  void record(const Samples<T>& raw, const Samples<T>& used, Index depth);
  T hedged(T prediction, T y);
  void decide(Pipeline<T>& current);
  void review(Pipeline<T>& current);
  void probe(Pipeline<T>& current);
  Finding search_since(Index start, Index held_out, const search::Candidate& previous,
                       search::Gate& gate) const;
  bool prefers_widely_linear(const Finding& finding, const Recipe& widely) const;
  /// The pipeline of a finding, once it has learned all but the last rows.
  Pipeline<T> trained(const Finding& finding, Index held_out) const;
  void adopt(const Finding& finding, Pipeline<T> next, Pipeline<T>& current);

  Recipe asked_;
  Index inputs_;
  bool with_baseline_;
  search::Constraints constraints_;
  search::History history_;
  search::Gate gate_;
  search::Monitor monitor_;
  search::Candidate choice_;
  double promised_error_ = 0;
  /// Until a model is chosen, the answer is the last target of a series, or the mean target.
  bool chosen_ = false;
  T guess_{};
  T last_target_{};
  /// Recent sums of the model's move from that guess: times the true move, and squared.
  double payoff_ = 0;
  double boldness_ = 0;
  /// The row from which the system is taken to be the same, and whether anything has moved yet.
  Index regime_ = 0;
  bool moving_ = false;
  Index short_regimes_ = 0;
  Index next_search_ = 0;
  /// A suspected change: its row, when it is next looked into (0 if never), and how long to wait
  /// after one that came to nothing.
  Index onset_ = 0;
  Index next_probe_ = 0;
  Index calm_until_ = 0;
  Index patience_ = 0;
  Index outliers_ = 0;
  Index rows_near_gap_ = 0;
  // Scratch
  Vector<T> inputs_seen_;
  Vector<T> targets_seen_;
};

}  // namespace kadapt
