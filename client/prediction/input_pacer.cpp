#include "client/prediction/input_pacer.hpp"

#include "common/base/ticks.hpp"
#include "common/protocol/input_batch.hpp"

namespace tidepool::detail {
namespace {

/// A frame that is this much longer than recent ones is a stall, such as a load. Its time is lost, since its inputs
/// would keep all later ones waiting.
constexpr double kStallSeconds = 0.35;
/// The remembered length of the longest frame decays by this much each second.
constexpr double kFrameFading = 0.1;
constexpr double kLongestFrameSeconds = BatchHeader::kMaxBurstSeconds;
/// A frame of exactly one tick, rounded to the clock's unit, must still complete one.
constexpr double kPhaseAllowance = 1e-6;

double pace_for(std::uint32_t spare) { return 1 - 0.03 * std::min(spare, 3U); }

}  // namespace

InputPacer::InputPacer(const Archetype& shape, int tick_rate)
    : shape_(shape), tick_rate_(tick_rate), current_(shape.initial), pressed_(shape.initial.size()) {
  for (const Column& column : shape.layout(Part::shared).columns) {
    if (column.codec.is_axis()) axes_.push_back({&column});
  }
}

void InputPacer::begin_frame(const std::vector<Word>& words, Time now) {
  for (const Column& column : shape_.layout(Part::shared).columns) {
    if (column.codec.type() != FieldType::boolean || words[column.offset] <= current_[column.offset]) continue;
    pressed_[column.offset] = 1;
    press_waits_ = true;
  }
  current_ = words;
  // The first input goes at once.
  unspent_ = 1;
  if (last_) {
    const double seconds = std::max(to_seconds(now - *last_), 0.0), counted = std::min(seconds, kLongestFrameSeconds);
    const bool stalled = seconds > longest_frame_.value_or(kLongestFrameSeconds) + kStallSeconds;
    unspent_ = stalled ? 1 - phase_ : counted * tick_rate_ * pace_for(spare_);
    burst_ = static_cast<std::uint32_t>(unspent_);
    longest_frame_ = std::max(counted, longest_frame_.value_or(0) - kFrameFading * seconds);
  }
  last_ = now;
}

void InputPacer::spend(double ticks) {
  // What an early input has covered is not counted again.
  const double counted = std::max(phase_ + ticks, 0.0) - std::max(phase_, 0.0);
  for (Axis& axis : axes_) axis.sum += counted * held<float>(axis.column->codec.load(&current_[axis.column->offset]));
  phase_ += ticks;
}

/// `ticks` is how much the sums cover.
void InputPacer::compose(double ticks) {
  words_ = current_;
  for (std::size_t word = 0; word < words_.size(); ++word) words_[word] |= pressed_[word];
  for (const auto& [column, sum] : axes_) {
    if (ticks > kPhaseAllowance) column->codec.store(static_cast<float>(sum / ticks), &words_[column->offset]);
  }
}

bool InputPacer::next() {
  const double spent = std::min(unspent_, 1 - phase_);
  unspent_ -= spent;
  spend(spent);
  const double phase = phase_;
  if (phase < 1 - kPhaseAllowance && (!press_waits_ || phase < 0)) {
    compose(phase);
    return false;
  }
  spend(1 - phase);
  compose(1);
  phase_ = phase < 1 - kPhaseAllowance ? phase - 1 : 0;
  for (Axis& axis : axes_) axis.sum = 0;
  std::ranges::fill(pressed_, 0);
  press_waits_ = false;
  return true;
}

}  // namespace tidepool::detail
