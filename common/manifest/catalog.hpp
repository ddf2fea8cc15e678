// A manifest made ready for use: where each field lives in a row, and what each handle names.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "common/keyed/motion.hpp"
#include "common/manifest/field_codec.hpp"
#include "tidepool/schema.hpp"

namespace tidepool::detail {

/// The world and the players are pools too, so that one mechanism replicates everything.
inline constexpr std::uint32_t kWorldPoolNumber = 0;
inline constexpr std::uint32_t kPlayerPoolNumber = 1;
inline constexpr std::uint32_t kFirstActorPoolNumber = 2;

/// Where the built-in fields start in the row of an actor, and of a player.
inline constexpr std::uint32_t kOwnerWord = 0, kParentWord = 1, kSocketWord = 2, kScaleWord = 3;
inline constexpr std::uint32_t kPawnWord = 0, kTeamWord = 1;
inline constexpr std::uint32_t kMaxPlayerNameBytes = 63;

/// The two halves of an actor's state, which travel apart: what everyone who sees it gets, and what its owner gets.
enum class Part : std::uint8_t { shared, secret };

struct Archetype;

struct Column {
  FieldCodec codec;
  const Archetype* archetype;
  std::string name;
  std::uint64_t key;
  std::uint32_t offset;  ///< In words, from the start of the row.
  bool built_in;
};

/// The columns of one part, which lie side by side in the row.
struct Layout {
  const Archetype* archetype = nullptr;
  Part part = Part::shared;
  bool has_motion = false;
  std::uint32_t first_word = 0;
  std::vector<Column> columns{};
  std::vector<Word> initial{};    ///< As clients read them.
  std::uint32_t usual_bytes = 0;  ///< About what a whole item takes on the wire.
};

/// The shape of every life of one pool, or of one kind of input.
struct Archetype {
  std::uint32_t number = 0;
  PoolId id{};
  std::array<Layout, 2> layouts{};
  std::vector<Word> initial{};  ///< The whole row, exact.
  /// Replaced when the pool is rebuilt, so that a life can keep the one that it began with.
  std::shared_ptr<const std::string> asset{};

  [[nodiscard]] const Layout& layout(Part part) const { return layouts[static_cast<std::size_t>(part)]; }
  [[nodiscard]] bool has_secrets() const { return !layout(Part::secret).columns.empty(); }
  [[nodiscard]] bool is_actor() const { return layout(Part::shared).has_motion; }
  /// Null if there is none.
  [[nodiscard]] const Column* find(std::string_view name) const;
};

/// Whether two descriptions give the same values and the same bits.
bool same_field(const FieldDesc& a, const FieldDesc& b, const Manifest& manifest);

/// Archetypes and their columns never move, so that pointers to them hold across `update`.
class Catalog {
 public:
  /// Fails as `validate` does.
  static Result<std::unique_ptr<Catalog>> create(Manifest manifest);

  /// Takes a manifest that changes the options of pools and adds pools. Any other change fails, and changes nothing.
  Result<void> update(Manifest next);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const Space& space() const { return space_; }

  [[nodiscard]] std::size_t pool_count() const { return pools_.size(); }
  [[nodiscard]] const Archetype& pool(std::size_t number) const { return *pools_[number]; }
  /// For a pool of actors.
  [[nodiscard]] const PoolDesc& desc(const Archetype& pool) const {
    return manifest_.pools[pool.number - kFirstActorPoolNumber];
  }
  /// Identity for socket 0, which is the actor itself, and for one that the pool does not have.
  [[nodiscard]] Transform socket_offset(const Archetype& pool, std::uint64_t socket) const;

  [[nodiscard]] std::size_t input_count() const { return inputs_.size(); }
  [[nodiscard]] const Archetype& input(std::size_t number) const { return *inputs_[number]; }

  /// Each gives null if there is none.
  [[nodiscard]] const Archetype* find_actor_pool(PoolId id) const;
  [[nodiscard]] const Archetype* find_input(PoolId id) const;
  [[nodiscard]] const Column* find_column(const Archetype& archetype, std::uint64_t key) const;

 private:
  explicit Catalog(Manifest manifest);
  std::unique_ptr<Archetype> build(std::size_t number, PoolId id, std::vector<FieldDesc> fields,
                                   std::span<const FieldDesc> declared, bool has_motion);
  void take_pools();

  Manifest manifest_;
  Space space_;
  std::vector<std::unique_ptr<Archetype>> pools_;
  std::vector<std::unique_ptr<Archetype>> inputs_;
  std::unordered_map<std::uint64_t, const Archetype*> actor_pools_;
  std::unordered_map<std::uint64_t, const Column*> columns_;
};

}  // namespace tidepool::detail
