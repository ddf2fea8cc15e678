// Keeps AI apart. Each looks at where the others were about to be at the end of the last tick, so the order in which
// they think does not matter.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tidepool/math.hpp"

namespace tidepool::detail {

struct CrowdBody {
  Vec3 position{};
  float radius = 0;  ///< Half of its spacing.
  Vec3 wanted{};     ///< The step that it would take alone. Zero if it stands.
  Vec3 step{};       ///< The one that it took.
  float left = 0;    ///< Metres to its goal.
  bool keeps_left = false;
};

class Crowd {
 public:
  static constexpr std::uint32_t kNobody = UINT32_MAX;

  struct Verdict {
    Vec3 step{};
    bool crowded = false;  ///< Somebody is near.
  };

  void reserve(std::size_t count);
  /// Those added since the last call become the crowd.
  void start_tick();
  /// Gives the number by which it is known in the next tick.
  std::uint32_t add(const CrowdBody& body);

  /// The step to take instead of `self.wanted`, which is what it gives when nobody is in the way. `reach` is how near
  /// to its goal it must get, and `most_push` the metres by which others may move it.
  [[nodiscard]] Verdict adjust(const CrowdBody& self, std::uint32_t number, float reach, float most_push) const;

 private:
  struct Contact {
    Vec3 away{};           ///< Of length 1.
    float overlap = 0;     ///< Beyond what is let pass.
    float room = 0;        ///< Metres that may be walked toward it.
    bool has_way = false;  ///< It may not be pressed on.
  };
  /// What a look round reads of a body.
  struct Spot {
    float x = 0, y = 0, radius = 0;
    std::uint32_t body = 0;
  };
  using Contacts = std::array<Contact, 8>;

  [[nodiscard]] std::uint32_t bucket_at(std::int64_t x, std::int64_t y) const;
  [[nodiscard]] std::int64_t cell_of(float along) const;
  std::size_t find_contacts(const CrowdBody& self, std::uint32_t number, float reach, Contacts& found) const;
  [[nodiscard]] Contact contact_with(const CrowdBody& self, std::uint32_t number, std::uint32_t other,
                                     float reach) const;

  std::vector<CrowdBody> bodies_;
  std::vector<CrowdBody> coming_;
  std::vector<Spot> spots_;             ///< In the order of their buckets.
  std::vector<std::uint32_t> starts_;   ///< By bucket: its first spot. One more ends the last.
  std::vector<std::uint32_t> buckets_;  ///< By body.
  float cells_a_metre_ = 1;
  float widest_ = 0;  ///< Of the radii.
};

}  // namespace tidepool::detail
