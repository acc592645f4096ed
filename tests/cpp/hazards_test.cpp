// The ways in which adaptive filters fail in practice. A filter recovers, or stops at a named row.

#include "hazards.hpp"

#include "kadapt/pipeline/model.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

/// 1000 normal samples, the event, and 2000 more.
Reals around(const std::string& event, Index length) {
  Reals u = normals(3000 + length, 1);
  Random random(2);
  for (Index n = 0; n < length; ++n) u[1000 + n] = kEvents.at(event)(n, random);
  return u;
}

template <Scalar T>
double peak_error(const Data<T>& data, const std::vector<T>& prediction, Index first) {
  return largest_gap(Input<T>(data.y).subspan(first), Input<T>(prediction).subspan(first));
}

class HazardExperiment : public EachFilter {
 protected:
  /// Calls `check(data)` in both precisions.
  static void in_both_precisions(const Data<>& data, const auto& check) {
    check(data);
    check(data.as<float>());
  }
  /// A filter that simply drops its oldest centre needs room for the whole problem.
  static Settings quick() {
    return EachFilter::quick(name() == "l2-klms" || name() == "norma" ? 400 : 48);
  }
  static Data<> problem(const Reals& u) { return problem_for(entry(), u); }
  static double usual_db() {
    const auto data = problem(normals(3000, 1));
    return nmse_db(data.y, run(name(), data, quick()), 500);
  }
};

TEST_P(HazardExperiment, RecoversFromPoorExcitationWithoutABurst) {
  const double usual = usual_db();
  for (const auto& [event, value] : kEvents) {
    in_both_precisions(problem(around(event, 8000)), [&, &event = event](const auto& data) {
      const auto prediction = run(name(), data, quick());
      EXPECT_LT(nmse_db(data.y, prediction, 500), std::max(usual + 6, -25.0)) << event;
      EXPECT_LT(peak_error(data, prediction, 1000), 6) << event;
    });
  }
}

TEST_P(HazardExperiment, ABadSampleIsRefusedBeforeAnythingChanges) {
  in_both_precisions(problem(normals(300, 1)), [&]<Scalar T>(const Data<T>& data) {
    Filter<T> filter(name(), data.dim, quick());
    for (const T bad : {T(kNaN), T(kInfinity), std::numeric_limits<T>::max()}) {
      for (const bool in_target : {false, true}) {
        Data<T> spoiled = data;
        (in_target ? spoiled.y[200] : spoiled.x[200 * data.dim + 1]) = bad;
        try {
          filter.run(spoiled.rows(), spoiled.y);
          ADD_FAILURE() << "took " << bad;
        } catch (const RowError& error) {
          EXPECT_EQ(error.row(), 200);
        }
        EXPECT_THROW(filter.update(spoiled.rows()[200], spoiled.y[200]), RowError);
      }
    }
    EXPECT_EQ(filter.run(data.rows(), data.y), run(name(), data, quick()));
  });
}

TEST_P(HazardExperiment, AnOutlierLeavesItFiniteOrStopsItThere) {
  for (const bool in_target : {false, true}) {
    Reals u = normals(3000, 1);
    Data<> data = problem(u);
    (in_target ? data.y[1000] : u[1000]) = 1e6;
    data.x = problem(u).x;
    in_both_precisions(data, [&](const auto& spoiled) {
      try {
        EXPECT_TRUE(std::isfinite(peak_error(spoiled, run(name(), spoiled, quick()), 0)));
      } catch (const RowError& error) {
        EXPECT_GE(error.row(), 1000);
      }
    });
  }
}

TEST_P(HazardExperiment, UnitsDoNotMatter) {
  const double usual = usual_db();
  for (const double scale : {1e-6, 8000.0}) {
    Data<> data = problem(normals(3000, 1));
    for (double& value : data.x) value *= scale;
    for (double& value : data.y) value *= scale;
    in_both_precisions(data, [&](const auto& scaled) {
      EXPECT_NEAR(nmse_db(scaled.y, run(name(), scaled, quick()), 500), usual, 2) << scale;
    });
  }
}

TEST_P(HazardExperiment, ASilentOrHissingStartIsNotTakenForTheSignal) {
  const double usual = usual_db();
  for (const double level : {0.0, 1e-6}) {
    Reals u = normals(5000, 1);
    for (Index t = 0; t < 2000; ++t) u[t] *= level;
    Data<> data = problem(u);
    const Reals hiss = normals(2000, 3, level);
    std::ranges::copy(hiss, data.y.begin());
    in_both_precisions(data, [&](const auto& late) {
      EXPECT_LT(nmse_db(late.y, run(name(), late, quick()), 500), std::max(usual + 5, -25.0))
          << level;
    });
  }
}

TEST_P(HazardExperiment, AnOffsetIsHarmlessInThePipeline) {
  if (entry().family == Family::tapped) return;  // these have no constant input to take it up
  const Reals u = normals(3000, 1);
  const Data<> data = problem(u);
  const auto error_db = [&]<Real T>(T offset) {
    std::vector<T> x;
    for (const double value : u) x.push_back(T(value) + offset);
    const std::vector<T> y = data.as<T>().y;
    Model<T> model({name(), quick(), {std::vector<Lags>(1, lag_range(0, data.dim - 1))}}, 1);
    return nmse_db(y, model.run(as_column(Input<T>(x)), y), 500);
  };
  EXPECT_NEAR(error_db(1e6), error_db(0.0), 1);
  EXPECT_NEAR(error_db(1e3F), error_db(0.0), 2);
}

TEST_P(HazardExperiment, DenormalsAreHarmlessAndTheCallersModeIsKept) {
  Data<float> data = problem(normals(600, 1)).as<float>();
  for (Index i = 300 * data.dim; i < std::ssize(data.x); ++i) data.x[i] *= 1e-39F;
  for (Index i = 300; i < data.size(); ++i) data.y[i] *= 1e-39F;
  EXPECT_LT(peak_error(data, run(name(), data, quick()), 300), 3);
  volatile float tiny = 1e-39F;
  EXPECT_GT(tiny * 0.5F, 0);
}

TEST_P(HazardExperiment, TooLargeAStepIsRefusedOrNamed) {
  if (!has("step")) return;
  in_both_precisions(problem(normals(3000, 1)), [&](const auto& data) {
    Settings settings = quick();
    settings["step"] = 5;
    try {
      // A rule that bounds each step cannot diverge.
      EXPECT_LT(peak_error(data, run(name(), data, settings), 0), 1e4);
    } catch (const UsageError& error) {
      EXPECT_NE(std::string(error.what()).find("step"), std::string::npos);
    } catch (const RowError& error) {
      EXPECT_EQ(error.kind(), RowError::Kind::diverged);
      EXPECT_NE(error.cause().find("smaller step"), std::string::npos);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(All, HazardExperiment,
                         filter_names([](const Entry& e) { return e.about.learns_targets; }),
                         name_of);

TEST(WindUpExperiment, RlsSurvivesLongEventsWithFastForgetting) {
  for (const char* name : {"rls", "qr-rls", "lattice-rls"}) {
    for (const auto& [event, value] : kEvents) {
      const auto data = windows(around(event, 100'000), 8, kDecayingTaps);
      const Reals prediction = run(name, data, {{"forget", 0.99}, {"reg", 1e-3}});
      EXPECT_LT(std::sqrt(mean_square(data.y, prediction, data.size() - 500)), 0.0115)
          << name << ' ' << event;
      EXPECT_LT(peak_error(data, prediction, 1000), 3) << name << ' ' << event;
    }
  }
}

TEST(WindUpExperiment, RlsGoesOnTrackingDuringATone) {
  auto data = windows(around("tone", 100'000), 8, kDecayingTaps).part(0, 100'000);
  for (Index t = 50'000; t < data.size(); ++t) data.y[t] = -data.y[t];
  EXPECT_LT(
      std::sqrt(mean_square(data.y, run("rls", data, {{"forget", 0.99}, {"reg", 1e-3}}), 51'000)),
      0.0115);
}

TEST(WindUpExperiment, BareRlsLearnsThroughAnOffset) {
  Reals u = normals(3000, 1);
  for (double& value : u) value += 1e6;
  const auto data = windows(u, 8, kDecayingTaps);
  EXPECT_LT(
      std::sqrt(mean_square(data.y, run("rls", data, {{"forget", 0.99}, {"reg", 1e-3}}), 2500)),
      0.0125);
}

TEST(WindUpExperiment, ForgettingOnKernelFeaturesKeepsItsRidge) {
  Data<> data{2};
  Reals truth;
  Random random(1);
  for (Index t = 0; t < 22'000; ++t) {
    const bool narrow = t >= 4000 && t < 16'000;
    const Reals x{narrow ? 1 + 0.05 * random.normal() : random.normal(),
                  narrow ? 1 + 0.05 * random.normal() : random.normal()};
    truth.push_back((t < 18'000 ? 1 : -1) * kSineCosine(x));
    data.add(x, truth.back() + 0.05 * random.normal());
  }
  const Settings shared{
      {"sigma", 1}, {"budget", 128}, {"landmarks", "first"}, {"forget", 0.99}, {"reg", 0.01}};
  Settings mapped = shared;
  mapped["map"] = "nystrom";
  // Plain forgetting scores 2.7 here. Forgetting to the prior also shrinks the weights, at a cost.
  for (const auto& [prediction, bound] :
       {std::pair{run("rls", data, mapped), 0.035}, {run("hybrid", data, shared), 0.15}}) {
    EXPECT_LT(std::sqrt(mean_square(truth, prediction, 21'000)), bound);
    EXPECT_LT(largest_gap(Input<double>(truth).subspan(16'000, 2000),
                          Input<double>(prediction).subspan(16'000, 2000)),
              2.5);
  }
}

TEST(KrlsExperiment, ASmallThresholdDoesNotWreckTheFit) {
  Reals slow(3000);
  for (std::size_t n = 0; n < slow.size(); ++n)
    slow[n] = 2 * std::sin(0.01 * double(n)) + std::sin(0.023 * double(n));
  for (const auto& [u, threshold] : {std::pair{normals(3000, 1), 1e-8}, {slow, 1e-6}}) {
    const auto data = windows(u, 2, kSineCosine);
    EXPECT_LT(std::sqrt(mean_square(
                  data.y, run("ald-krls", data, {{"sigma", 1}, {"threshold", threshold}}), 2500)),
              0.013);
  }
}

TEST(KrlsExperiment, TheSlidingWindowDoesNotDrift) {
  const auto data = windows(normals(50'000, 1), 2, kSineCosine);
  const Settings settings{{"sigma", 1}, {"reg", 1e-6}, {"budget", 64}};
  EXPECT_NEAR(run("sw-krls", data, settings).back(),
              run("sw-krls", data.part(data.size() - 65, 65), settings).back(), 1e-7);
}

TEST(KrlsExperiment, TheExtendedFilterSurvivesEndlessForgetting) {
  const auto data = windows(normals(20'000, 1), 2, kSineCosine);
  const Settings settings{
      {"sigma", 1}, {"budget", 30}, {"decay", 0.99}, {"forget", 0.995}, {"drift", 0.1}};
  EXPECT_LT(nmse_db(data.y, run("ex-krls", data, settings), 1000), -3);
}

class AutoHazardExperiment : public testing::TestWithParam<std::string> {
 protected:
  /// The error of `auto` over the last 500 rows, where 0.01 is perfect.
  static void expect_recovery(const Reals& u, const Reals& y, double scale = 1) {
    const auto check = [&]<Real T>(const Data<T>& data) {
      const auto prediction = Model<T>({}, 1).run(data.rows(), data.y);
      EXPECT_LT(std::sqrt(mean_square(data.y, prediction, data.size() - 500)) / scale, 0.025);
    };
    check(Data<>{1, u, y});
    check(Data<>{1, u, y}.as<float>());
  }
  static Reals response(const Reals& u) {
    return GetParam() == "linear" ? windows(u, 8, kDecayingTaps).y : windows(u, 2, kSineCosine).y;
  }
};

TEST_P(AutoHazardExperiment, RecoversFromPoorExcitation) {
  for (const auto& [event, value] : kEvents) {
    SCOPED_TRACE(event);
    const Reals u = around(event, event == "silence" || event == "tone" ? 60'000 : 8000);
    expect_recovery(u, response(u));
  }
}

TEST_P(AutoHazardExperiment, RecoversFromAHugeOutlierAnywhere) {
  for (const Index at : {3, 40, 1000, 2400}) {
    for (const bool in_target : {false, true}) {
      SCOPED_TRACE(at);
      Reals u = normals(3000, 1);
      Reals y = response(u);
      (in_target ? y : u)[at] = 1e6;
      expect_recovery(u, y);
    }
  }
}

TEST_P(AutoHazardExperiment, RecoversFromAPassageAtAnotherLevel) {
  for (const auto& [scale, offset] : {std::pair{8000.0, 0.0}, {1e-6, 0.0}, {1.0, 1e6}}) {
    for (const Index first : {0, 1000}) {
      SCOPED_TRACE(testing::Message() << scale << ' ' << offset << ' ' << first);
      Reals u = normals(5000, 1);
      Reals y = response(u);
      for (Index t = first; t < 2000; ++t) {
        u[t] = u[t] * scale + offset;
        y[t] *= scale;
      }
      expect_recovery(u, y);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, AutoHazardExperiment, testing::Values("linear", "nonlinear"), name_of);

}  // namespace
}  // namespace kadapt::test
