#include "kadapt/pipeline/tuning.hpp"

#include <fmt/core.h>

#include "kadapt/core/interrupt.hpp"
#include "kadapt/core/parallel.hpp"

namespace kadapt {
namespace {

/// A move must gain this share of the error, so that noise does not drag a value about.
constexpr double kLeastGain = 0.002;
constexpr int kMostRounds = 12;

/// The value about `factor` times as large. Near a finite upper bound, as for a forgetting factor,
/// it is the distance from that bound that shrinks.
double moved(double value, const Range& range, double factor) {
  constexpr double kNearest = 1e-4;
  if (range.high > 2) return value == 0 ? (factor > 1 ? kNearest * factor : 0) : value * factor;
  const double share = std::clamp(value / range.high, kNearest, 1 - kNearest);
  const double odds = share / (1 - share) * factor;
  if (odds > 10 / kNearest && range.has_high) return range.high;
  return range.high * odds / (1 + odds);
}

std::optional<Value> neighbour(const Value& value, const Field& field, double factor) {
  std::vector<double> numbers = *value.numbers();
  for (double& number : numbers) {
    number = *parse_number(fmt::format("{:.6g}", moved(number, field.range, factor)));
    if (!field.range.contains(number) || std::isinf(number)) return std::nullopt;
  }
  return numbers;
}

class Search {
 public:
  Search(ScalarType type, const Chunk& rows, Index skip) : type_(type), rows_(rows), skip_(skip) {}

  std::unique_ptr<AnyModel> trained(const Recipe& recipe, double& error) const {
    auto model = AnyModel::make(type_, recipe, rows_.inputs.dim / type_.parts(), false);
    Answers answers;
    Score score(type_.parts(), skip_);
    model->run(rows_, answers, true);
    score.add(rows_, answers);
    error = score.mse();
    return model;
  }

  /// Infinite for values that are refused or diverge.
  double error_of(const Recipe& recipe) const {
    stop_if_interrupted();
    double error = kInfinity;
    try {
      trained(recipe, error);
    } catch (const UsageError&) {
      return kInfinity;
    } catch (const RowError&) {
      return kInfinity;
    }
    return error;
  }

 private:
  ScalarType type_;
  Chunk rows_;
  Index skip_;
};

}  // namespace

Tuning tune(ScalarType type, const Recipe& recipe, const Chunk& rows, Index skip) {
  const Search search(type, rows, skip);
  double least = kInfinity;
  const Settings defaults = search.trained(recipe, least)->describe().parameters;
  Tuning best{recipe, 1};
  std::vector<Field> free = Blueprint(recipe.filter, recipe.settings).fields();
  std::erase_if(free, [&](const Field& field) {
    return recipe.settings.contains(field.name) || !field.tunable ||
           (field.kind != Field::Kind::number && field.kind != Field::Kind::numbers);
  });
  for (const Field& field : free) best.recipe.settings[field.name] = defaults.at(field.name);

  // Each round tries every option up and down, by a short step and a long one, and takes the best.
  for (const double factor : {4.0, 1.5}) {
    for (int round = 0; round < kMostRounds; ++round) {
      std::vector<Recipe> candidates;
      for (const Field& field : free) {
        for (const double step : {factor, 1 / factor, factor * factor, 1 / (factor * factor)}) {
          const auto value = neighbour(best.recipe.settings[field.name], field, step);
          if (!value || value == best.recipe.settings[field.name]) continue;
          candidates.emplace_back(best.recipe).settings[field.name] = *value;
        }
      }
      std::vector<double> errors(candidates.size());
      parallel_for(std::ssize(candidates),
                   [&](Index i) { errors[i] = search.error_of(candidates[i]); });
      best.trials += std::ssize(candidates);
      const auto winner = std::ranges::min_element(errors);
      if (winner == errors.end() || !(*winner < least * (1 - kLeastGain))) break;
      least = *winner;
      best.recipe = candidates[winner - errors.begin()];
    }
  }
  return best;
}

}  // namespace kadapt
