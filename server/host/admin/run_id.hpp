// Tells one run of the server from every other.
#pragma once

#include <random>

#include "server/config/report_json.hpp"

namespace tidepool::detail {

/// Every run numbers its players and actors alike. So the admin interface mixes a random number into each id that it
/// gives, and takes it out of each that it is given. An id from another run then names nothing.
class RunId {
 public:
  [[nodiscard]] Json json() const { return json_of_id(bits_); }

  /// From the world's id to the interface's, and back. Null stays null.
  template <class Id>
  [[nodiscard]] Id convert(Id id) const {
    return id ? Id(id.bits() ^ bits_) : id;
  }
  /// The same for a field's value, if it is an id.
  [[nodiscard]] Value convert(Value value) const {
    if (const auto* actor = std::get_if<ActorId>(&value)) return convert(*actor);
    if (const auto* player = std::get_if<PlayerId>(&value)) return convert(*player);
    return value;
  }
  [[nodiscard]] Json show(auto id) const { return json_of_id(convert(id).bits()); }

 private:
  /// It leaves the bits of an id's pool alone, so that no id becomes null.
  static std::uint64_t draw() {
    std::random_device source;
    constexpr std::uint64_t kMost = (std::uint64_t{1} << (ActorId::kIndexBits + ActorId::kGenerationBits)) - 1;
    return std::uniform_int_distribution<std::uint64_t>(1, kMost)(source);
  }

  std::uint64_t bits_ = draw();
};

}  // namespace tidepool::detail
