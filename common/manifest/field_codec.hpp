// One field's value in memory and on the wire. Its description drives both, and the bounds that are checked.
#pragma once

#include <cstdint>

#include "common/wire/bits.hpp"
#include "tidepool/manifest.hpp"

namespace tidepool::detail {

/// Values live in rows of words. Equal values have equal words, so rows are compared and copied as they are.
using Word = std::uint64_t;

class FieldCodec {
 public:
  /// `desc` must have passed `check_field`.
  FieldCodec(const FieldDesc& desc, std::size_t tag_count);

  [[nodiscard]] FieldType type() const { return type_; }
  [[nodiscard]] std::uint32_t words() const { return words_; }
  /// The most that `write` takes.
  [[nodiscard]] std::uint32_t max_bits() const;

  /// Stores the value, or the nearest one that the field allows, and says whether it fitted as it was.
  /// A value of another type counts as zero.
  bool store(const Value& value, Word* words) const;
  [[nodiscard]] Value load(const Word* words) const;

  /// Rounds a stored value to what a client will read. The server keeps its own exact, so that small steps add up.
  void snap(const Word* exact, Word* snapped) const;
  /// `read` gives back what `snap` gives.
  void write(BitWriter& out, const Word* words) const;
  void read(BitReader& in, Word* words) const;

 private:
  [[nodiscard]] int axes() const { return type_ == FieldType::vector ? 3 : 1; }
  [[nodiscard]] bool quantised() const { return step_ > 0; }
  [[nodiscard]] float fit(float value) const;
  [[nodiscard]] std::uint64_t to_steps(float value) const;
  [[nodiscard]] float from_steps(std::uint64_t steps) const;
  bool store_floats(const Value& value, Word* words) const;
  bool store_text(const Value& value, Word* words) const;
  void read_floats(BitReader& in, Word* words) const;
  void read_text(BitReader& in, Word* words) const;

  FieldType type_;
  std::uint32_t words_ = 1;
  std::int64_t lowest_ = 0;  ///< The smallest integer, or the smallest number of steps.
  std::uint64_t span_ = 0;   ///< The largest less the smallest; or the most bytes, or the number of tags.
  double step_ = 0;
  float min_ = 0;
  float max_ = 0;
};

/// The value of a vector field.
Vec3 load_vector(const Word* words);

/// An id as its three numbers, each as short as it is. Null takes one bit.
void write_id(BitWriter& out, ActorId id);
ActorId read_id(BitReader& in);

}  // namespace tidepool::detail
