// Each primitive against a plain loop, at every length that a remainder could have.

#include <numbers>

#include "kadapt/linalg/fourier.hpp"
#include "kadapt/parts/kernel.hpp"
#include "kadapt/simd/correlation.hpp"
#include "kadapt/simd/matrices.hpp"
#include "kadapt/simd/vectors.hpp"
#include "support.hpp"

namespace kadapt::test {
namespace {

template <Scalar T>
constexpr double kRounding = 300 * std::numeric_limits<RealOf<T>>::epsilon();

template <Real R>
Matrix<R> random_matrix(Index count, Index dim, std::uint64_t seed) {
  return Matrix<R>(Rows<R>{normals<R>(count * dim, seed).data(), count, dim});
}

template <class T>
class Vectors : public testing::Test {};
using ScalarTypes = testing::Types<float, double, Complex64, Complex128>;
TYPED_TEST_SUITE(Vectors, ScalarTypes);

TYPED_TEST(Vectors, SumsEqualPlainLoops) {
  using T = TypeParam;
  for (Index n = 0; n < 100; ++n) {
    const auto a = normals<T>(n, 1);
    const auto b = normals<T>(n, 2);
    const auto k = normals<RealOf<T>>(n, 3);
    std::array<Wide<T>, 3> expected{};
    for (Index i = 0; i < n; ++i) {
      expected[0] += Wide<T>(a[i] * b[i]);
      expected[1] += Wide<T>(conjugate(a[i]) * b[i]);
      expected[2] += Wide<T>(k[i] * b[i]);
    }
    const std::array actual{simd::dot<T>(a, b), simd::inner<T>(a, b), simd::weighted_sum<T>(k, b)};
    EXPECT_LE(largest_gap(actual, expected), kRounding<T>) << n;
  }
}

TYPED_TEST(Vectors, RowOperationsEqualPlainLoops) {
  using T = TypeParam;
  for (Index dim = 1; dim < 150; dim += dim < 36 ? 1 : 19) {
    const Index count = 1 + dim % 11;
    const auto values = normals<T>(count * dim, 1);
    const Rows<T> rows{values.data(), count, dim};
    const auto gains = normals<T>(count, 2);
    auto w = normals<T>(dim, 3);
    auto expected_w = w;
    std::vector<T> products(count);
    std::vector<T> expected_products(count);
    for (Index r = 0; r < count; ++r) {
      for (Index i = 0; i < dim; ++i) {
        expected_products[r] += rows[r][i] * w[i];
        expected_w[i] +=
            gains[r] * (rows[r][i] + conjugate(rows[r][i])) * RealOf<T>(r == 0 ? 2 : 1);
      }
    }
    simd::dots<T>(rows, w, products);
    simd::add_rows<T>(w, gains, rows);
    simd::add_conjugate_rows<T>(w, gains, rows);
    simd::add_scaled<T>(w, gains[0], rows[0]);
    simd::add_conjugate<T>(w, gains[0], rows[0]);
    EXPECT_LE(largest_gap(products, expected_products), kRounding<T>) << dim;
    EXPECT_LE(largest_gap(w, expected_w), kRounding<T>) << dim;
  }
}

TYPED_TEST(Vectors, PeakFindsANaNAnywhere) {
  using T = TypeParam;
  for (Index n = 1; n < 70; ++n) {
    for (Index at = 0; at < n; ++at) {
      auto values = normals<T>(n, 1);
      values[at] = -100;
      EXPECT_EQ(simd::peak<T>(values), 100);
      values[at] = RealOf<T>(kNaN);
      EXPECT_EQ(simd::peak<T>(values), kInfinity);
    }
  }
}

TYPED_TEST(Vectors, SlidingProductsAreExactlyZeroAfterALoudPassage) {
  using T = TypeParam;
  auto signal = normals<T>(200, 1, 1e6);
  std::fill_n(signal.begin(), 90, T{});  // newest first
  const Rows<T> windows{&signal[149], 150, 21, -1};
  std::vector<T> products(150 * simd::kLagProducts);
  simd::sliding_products<T>(windows, products.data());
  for (Index j = 8; j < 150; ++j) {
    for (Index k = 0; k < simd::kLagProducts; ++k) {
      const T expected = simd::inner<T>(windows[j - k], windows[j]);
      EXPECT_LE(std::abs(products[j * simd::kLagProducts + k] - expected),
                j >= 80 ? 0 : 1e13 * kRounding<T>);
    }
  }
}

template <class R>
class Matrices : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Matrices, RealTypes);

TYPED_TEST(Matrices, FirstExtremeWins) {
  using R = TypeParam;
  for (Index n = 1; n < 70; ++n) {
    auto values = normals<R>(n, n);
    for (R& value : values) value = std::round(2 * value);
    EXPECT_EQ(simd::argmin<R>(values), std::ranges::min_element(values) - values.begin());
    EXPECT_EQ(simd::argmax<R>(values), std::ranges::max_element(values) - values.begin());
  }
}

TYPED_TEST(Matrices, SymmetricOperationsEqualPlainLoops) {
  using R = TypeParam;
  for (const Index n : {1, 3, 8, 13, 17, 33, 70}) {
    const Matrix<R> h = random_matrix<R>(5, n, 1);
    const Matrix<R> b = random_matrix<R>(n, 7, 2);
    Matrix<R> s(n, n);
    simd::add_gram<R>(s.grid(), h.grid());
    simd::downdate_symmetric<R>(s.grid(), h.grid().rows(0, 2), 3);
    Matrix<R> product(n, 7);
    simd::multiply_symmetric<R>(product.grid(), s.grid(), b.grid());
    Matrix<R> columns(7, n);
    simd::transpose<R>(columns.grid(), b.grid());
    Matrix<R> applied(1, n);
    simd::apply_symmetric<R>(applied[0].data(), s.grid(), columns[6].data());
    for (Index i = 0; i < n; ++i) {
      Reals expected(7);
      for (Index j = 0; j < n; ++j) {
        const double entry = 3 * (h[2][i] * h[2][j] + h[3][i] * h[3][j] + h[4][i] * h[4][j]);
        for (Index c = 0; c < 7; ++c) expected[c] += entry * b[j][c];
      }
      EXPECT_LE(largest_gap(product[i], expected), 20 * kRounding<R>) << n;
      EXPECT_NEAR(applied[0][i], expected[6], 20 * kRounding<R>) << n;
    }
  }
}

double closed_form(const Kernel& kernel, double distance, double product) {
  const double r = distance / kernel.sigma;
  const double p = product / squared(kernel.sigma);
  const std::array forms{std::exp(-r * r / 2),
                         std::exp(-r),
                         (1 + std::sqrt(3) * r) * std::exp(-std::sqrt(3) * r),
                         (1 + std::sqrt(5) * r + 5 * r * r / 3) * std::exp(-std::sqrt(5) * r),
                         p,
                         std::pow(p + kernel.offset, double(kernel.degree)),
                         std::tanh(p + kernel.offset)};
  return forms.at(std::size_t(kernel.profile));
}

TYPED_TEST(Matrices, KernelsEqualTheirClosedForms) {
  using R = TypeParam;
  const Matrix<R> a = random_matrix<R>(11, 5, 1);
  const Matrix<R> b = random_matrix<R>(5, 101, 2);
  for (int profile = 0; profile <= int(Profile::sigmoid); ++profile) {
    const Kernel kernel{Profile(profile), 1.7, 3, 0.5};
    Matrix<R> table(11, 101);
    kernel.tabulate<R>(table.grid(), a.grid(), b.grid());
    for (Index i = 0; i < 11; ++i) {
      for (Index j = 0; j < 101; ++j) {
        double distance = 0;
        double product = 0;
        for (Index k = 0; k < 5; ++k) {
          distance += squared(double(a[i][k]) - b[k][j]);
          product += double(a[i][k]) * b[k][j];
        }
        const double expected = closed_form(kernel, std::sqrt(distance), product);
        EXPECT_NEAR(table[i][j], expected, kRounding<R> / 20 * std::max(1.0, std::abs(expected)))
            << profile;
      }
    }
  }
}

TYPED_TEST(Matrices, GaussianIsOneAtZeroAndZeroFarAway) {
  using R = TypeParam;
  const std::array<R, 3> points{0, 38, R(1e15)};
  const auto between = [&](Index i) {
    return Kernel()(Input<R>(points).first(1), Input<R>(points).subspan(i, 1));
  };
  EXPECT_EQ(between(0), 1);
  EXPECT_EQ(between(1), 0);
  EXPECT_EQ(between(2), 0);
}

TEST(Kernels, OffsetCostsNoDigits) {
  EXPECT_NEAR(Kernel()(Input<double>(Reals{1.7e9}), Input<double>(Reals{1.7e9 + 1})),
              std::exp(-0.5), 1e-15);
}

TYPED_TEST(Matrices, CholeskyFollowsRemovalsAtEveryRow) {
  using R = TypeParam;
  for (const Index n : {2, 8, 9, 17, 31}) {
    const Matrix<R> h = random_matrix<R>(n + 40, n, 1);
    Matrix<R> a(n, n);
    simd::add_transposed_product<R>(a.grid(), h.grid(), h.grid());
    for (Index gone = 0; gone < n; ++gone) {
      Cholesky<R> factor;
      factor.factor(a.grid());
      factor.remove(gone);
      const auto x = normals<R>(n - 1, 2);
      Vector<R> b(n - 1);
      for (Index i = 0; i + 1 < n; ++i) {
        for (Index j = 0; j + 1 < n; ++j)
          b[i] += a[i + Index(i >= gone)][j + Index(j >= gone)] * x[j];
      }
      factor.solve(b);
      EXPECT_LE(largest_gap(b, x), kRounding<R>) << n << ' ' << gone;
    }
  }
}

TYPED_TEST(Matrices, FourierTransformEqualsItsDefinition) {
  using R = TypeParam;
  for (const Index n : {256, 1024}) {
    const auto signal = normals<R>(2 * n, 1);
    auto values = signal;
    Fourier<R> fourier(n);
    fourier.forward(values.data());
    for (Index k = 0; k < n; k += 7) {
      Complex128 expected;
      for (Index t = 0; t < n; ++t) {
        expected += Complex128(signal[t], signal[n + t]) *
                    std::polar(1.0, -2 * std::numbers::pi * double(k * t % n) / double(n));
      }
      const Index at = fourier.position(k);
      EXPECT_LE(std::abs(Complex128(values[at], values[n + at]) - expected), 10 * kRounding<R>);
    }
    fourier.inverse(values.data());
    simd::scale<R>(values, 1 / R(n));
    EXPECT_LE(largest_gap(values, signal), kRounding<R>);
  }
}

}  // namespace
}  // namespace kadapt::test
