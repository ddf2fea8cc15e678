// Stores, range-checks and serialises one field's value, as the field's description says.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "common/codec/bits.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// Values live in rows of words. Equal values have equal words, so rows are compared and copied as they are.
using Word = std::uint64_t;

/// Room for the value of any field.
using FieldWords = std::array<Word, limits::kMaxTextLength / sizeof(Word) + 1>;

/// The outcome of a game's write to a field.
enum class Fit : std::uint8_t { fits, clamped, rejected };

constexpr bool can_saturate(FieldType type) {
  return type == FieldType::integer || type == FieldType::real || type == FieldType::vector ||
         type == FieldType::string || type == FieldType::bytes;
}

class FieldCodec {
 public:
  /// `desc` must have passed `check_field`.
  FieldCodec(const FieldDesc& desc, std::size_t tag_count);

  [[nodiscard]] FieldType type() const { return type_; }
  /// Whether it is a float from -1 to 1, as a stick's axis is.
  [[nodiscard]] bool is_axis() const { return type_ == FieldType::real && min_ == -1 && max_ == 1; }
  [[nodiscard]] std::uint32_t words() const { return words_; }
  /// The most bits that `write` produces.
  [[nodiscard]] std::uint32_t max_bits() const;

  /// Stores the value, or the nearest one that the field allows, and says whether it fitted as it was.
  /// A value of another type counts as zero.
  bool store(const Value& value, Word* words) const;
  /// A write by a game. It stores nothing if the value is of another type, or is out of range and the field does not
  /// saturate. A quantised float that rounds to an end of its range fits.
  [[nodiscard]] Fit assign(const Value& value, Word* words) const;
  /// What is wrong with a value that `assign` rejects, as in `is -50, expected a whole number from 0 to 100`.
  [[nodiscard]] std::string why_rejected(const Value& value) const;
  [[nodiscard]] bool could_saturate(const Value& value) const { return has_type_of(value) && has_nearest(value); }
  [[nodiscard]] Value load(const Word* words) const;

  /// Rounds a stored value to what a client will read. The server keeps its own exact, so that small steps add up.
  void snap(const Word* exact, Word* snapped) const;
  /// `read` gives back what `snap` gives.
  void write(BitWriter& out, const Word* words) const;
  void read(BitReader& in, Word* words) const;

 private:
  [[nodiscard]] int axes() const { return type_ == FieldType::vector ? 3 : 1; }
  [[nodiscard]] bool quantised() const { return step_ > 0; }
  [[nodiscard]] bool has_type_of(const Value& value) const;
  /// Whether it is a value of the field's kind, and only too large, too small or too long.
  [[nodiscard]] bool has_nearest(const Value& value) const;
  [[nodiscard]] bool rounds_into_range(const Value& value) const;
  [[nodiscard]] std::string range_error(const Value& value) const;
  [[nodiscard]] float fit(float value) const;
  [[nodiscard]] std::uint64_t to_steps(float value) const;
  [[nodiscard]] float from_steps(std::uint64_t steps) const;
  bool store_floats(const Value& value, Word* words) const;
  bool store_text(const Value& value, Word* words) const;
  void read_floats(BitReader& in, Word* words) const;
  void read_text(BitReader& in, Word* words) const;

  FieldType type_;
  bool saturates_;
  std::uint32_t words_ = 1;
  std::int64_t lowest_ = 0;  ///< The smallest integer, or the smallest number of steps.
  std::uint64_t span_ = 0;   ///< The largest less the smallest; or the most bytes, or the number of tags.
  double step_ = 0;
  float min_ = 0;
  float max_ = 0;
};

/// Formats a float for messages, with the fewest digits that identify it.
std::string float_text(float value);
std::string float_text(Vec3 value);

/// The value of a vector field.
Vec3 load_vector(const Word* words);

/// Writes an id as three variable-length numbers. Null takes one bit.
void write_id(BitWriter& out, ActorId id);
ActorId read_id(BitReader& in);

}  // namespace tidepool::detail
