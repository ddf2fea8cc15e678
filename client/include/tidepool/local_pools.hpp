// The engine's own objects, kept in pools by asset, so that what comes into view costs the engine no spawn.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tidepool/manifest.hpp"

namespace tidepool {

namespace detail {
class ObjectPool;
}

/// The engine's own name for one of its objects, such as a pointer or an index. Zero is none.
using EngineObject = std::uint64_t;

enum class ObjectKind : std::uint8_t { actor, ai, effect, part };

/// What the engine is to make. It lasts for the call.
struct ObjectDesc {
  std::string_view asset{};
  ObjectKind kind = ObjectKind::actor;
  EffectSystem effect_system = EffectSystem::none;
};

/// What an engine implements. An object is created, shown and hidden in turn any number of times, and destroyed.
/// Each call may use the pools, but must not destroy them.
class ObjectEngine {
 public:
  virtual ~ObjectEngine() = default;

  /// Makes one, hidden. Zero if it cannot.
  virtual EngineObject create(const ObjectDesc& desc) = 0;
  virtual void show(EngineObject object) = 0;
  virtual void hide(EngineObject object) = 0;
  /// It is hidden.
  virtual void destroy(EngineObject object) = 0;
};

/// The rules are those of a server's pool.
struct LocalPoolOptions {
  ObjectKind kind = ObjectKind::actor;
  EffectSystem effect_system = EffectSystem::none;
  std::uint32_t size = 0;  ///< Warm objects, which `warm` creates in advance and which are never destroyed.
  /// The most objects in use. Unset means ten times `size`, and at least 64.
  std::optional<std::uint32_t> max{};
  double overflow_linger = 60;  ///< Seconds that any other may stay hidden before it is destroyed.
  WhenFull when_full = WhenFull::refuse;
};

/// One use of one object, from `acquire` to `release`. It never names the object's next use. Zero is null.
enum class LocalId : std::uint64_t {};

struct LocalObject {
  LocalId id{};
  EngineObject object = 0;
};

struct LocalPoolStats {
  std::uint32_t active = 0;
  std::uint32_t sleeping = 0;
  std::uint32_t cold = 0;        ///< Warm objects that are still to be made.
  std::uint32_t high_water = 0;  ///< The most that were ever active together.
  std::uint64_t activations = 0;
  std::uint64_t created = 0;
  std::uint64_t created_late = 0;  ///< Objects that `acquire` had to create on the spot.
  std::uint64_t destroyed = 0;
  std::uint64_t refusals = 0;
  std::uint64_t recycled = 0;
  std::uint64_t failures = 0;  ///< Times that the engine could not create one.
};

/// It needs no connection and has no clock, and one thread uses it at a time. The engine must outlive it.
class LocalPools {
 public:
  static constexpr std::size_t kMaxAssets = 4095;

  explicit LocalPools(ObjectEngine& engine);
  LocalPools(const LocalPools&) = delete;
  LocalPools& operator=(const LocalPools&) = delete;
  /// Hides and destroys every object.
  ~LocalPools();

  /// Adds the asset's pool, or gives it new options and keeps its objects. It creates nothing. Fails with
  /// `bad_declaration` or `limit_reached`.
  Result<void> declare(std::string_view asset, const LocalPoolOptions& options = {});
  /// The same, but it skips a pool that `declare` has been called for. A scene uses it for the manifest's pools.
  Result<void> declare_default(std::string_view asset, const LocalPoolOptions& options);
  [[nodiscard]] bool declared(std::string_view asset) const;
  /// With `max` set. Fails with `unknown_pool`.
  [[nodiscard]] Result<LocalPoolOptions> options(std::string_view asset) const;
  /// In the order of declaration. The names last as long as the pools.
  [[nodiscard]] std::vector<std::string_view> assets() const;

  /// Creates at most this many warm objects, one for each pool in turn, and returns how many are still to be made.
  /// A pool for which the engine fails is passed over until it is declared again or `acquire` succeeds.
  std::size_t warm(std::size_t most = SIZE_MAX);
  /// Call it once a frame. It destroys the objects whose linger is over, which runs from the `update` before `release`.
  void update(Time now);

  /// Shows a hidden object, or a new one if there is none. Fails with `unknown_pool`, `pool_full`, or `refused` if the
  /// engine cannot create it.
  Result<LocalObject> acquire(std::string_view asset);
  /// `acquire` in two calls, so that the object can be placed first. `show` is false if it is already shown or
  /// released.
  Result<LocalObject> acquire_hidden(std::string_view asset);
  bool show(LocalId id);
  /// Hides it. False if that use is already over, which is harmless.
  bool release(LocalId id);
  /// Zero once it is released or recycled.
  [[nodiscard]] EngineObject find(LocalId id) const;
  /// Hides and destroys every object, as before a level is unloaded. The pools stay declared, and are cold.
  void clear();

  /// Fails with `unknown_pool`.
  [[nodiscard]] Result<LocalPoolStats> stats(std::string_view asset) const;
  /// The sum over all pools.
  [[nodiscard]] LocalPoolStats stats() const;

 private:
  struct State;
  Result<void> configure(std::string_view asset, const LocalPoolOptions& options, bool is_override);
  [[nodiscard]] Result<detail::ObjectPool*> pool_of(std::string_view asset) const;
  [[nodiscard]] detail::ObjectPool* pool_of(LocalId id) const;

  std::unique_ptr<State> state_;
};

}  // namespace tidepool
