// Trigonometry from Taylor series in doubles. It uses only operations whose results IEEE 754 fixes to the last bit.
#include <array>
#include <cstdint>
#include <numbers>

#include "tidepool/math.hpp"

namespace tidepool::exact {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

constexpr std::array kSineTerms{1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0, -1 / 5040.0, 1 / 120.0, -1 / 6.0, 1.0};
constexpr std::array kCosineTerms{1 / 479001600.0, -1 / 3628800.0, 1 / 40320.0, -1 / 720.0, 1 / 24.0, -1 / 2.0, 1.0};
constexpr std::array kSineAndCosineTerms{kSineTerms, kCosineTerms};
constexpr std::array kArctangentTerms{-1 / 23.0, 1 / 21.0, -1 / 19.0, 1 / 17.0, -1 / 15.0, 1 / 13.0,
                                      -1 / 11.0, 1 / 9.0,  -1 / 7.0,  1 / 5.0,  -1 / 3.0,  1.0};

/// A polynomial in the square of `x`, with its highest term first.
double series(const auto& terms, double x) {
  double sum = 0;
  for (const double term : terms) sum = sum * (x * x) + term;
  return sum;
}

/// The sine of `angle` plus a number of quarter turns.
float shifted_sine(double angle, std::int64_t quarter_turns) {
  if (!std::isfinite(angle)) return NAN;
  if (std::abs(angle) > 1e6) angle = std::fmod(angle, 4 * kQuarterTurn);
  const auto nearest = static_cast<std::int64_t>(angle / kQuarterTurn + std::copysign(0.5, angle));
  const double rest = angle - static_cast<double>(nearest) * kQuarterTurn;
  const std::int64_t quadrant = nearest + quarter_turns;
  // Tables in place of branches, since the quadrants of a crowd's headings cannot be predicted.
  const std::array factors{rest, 1.0, -rest, -1.0};
  return static_cast<float>(factors[static_cast<std::size_t>(quadrant & 3)] *
                            series(kSineAndCosineTerms[static_cast<std::size_t>(quadrant & 1)], rest));
}

}  // namespace

float sin(float angle) { return shifted_sine(angle, 0); }
float cos(float angle) { return shifted_sine(angle, 1); }

float atan2(float y, float x) {
  if (std::isnan(x) || std::isnan(y)) return NAN;
  const double low = std::min(std::abs(x), std::abs(y)), high = std::max(std::abs(x), std::abs(y));
  double slope = low == high ? static_cast<double>(high != 0) : low / high;
  // The series converges quickly only near zero, so a steep slope is measured from the diagonal.
  const bool steep = slope > std::numbers::sqrt2 - 1;
  if (steep) slope = (slope - 1) / (slope + 1);
  double angle = slope * series(kArctangentTerms, slope) + (steep ? kQuarterTurn / 2 : 0);
  if (std::abs(y) > std::abs(x)) angle = kQuarterTurn - angle;
  if (std::signbit(x)) angle = 2 * kQuarterTurn - angle;
  return std::copysign(static_cast<float>(angle), y);
}

}  // namespace tidepool::exact
