// A pool of the engine's objects of one asset, with the warm-up, overflow and recycling rules of a server's pool.
//
// The engine may use the pool from inside any call to it, so the pool's state is consistent before each such call.
#pragma once

#include "common/base/slot_pool.hpp"
#include "tidepool/local_pools.hpp"

namespace tidepool::detail {

class ObjectPool {
 public:
  /// `now` is the owner's clock, in nanoseconds.
  ObjectPool(ObjectEngine& engine, std::string_view asset, std::uint32_t number, const Tick& now)
      : engine_(engine), asset_(asset), number_(number), now_(now) {}

  [[nodiscard]] const std::string& asset() const { return asset_; }
  [[nodiscard]] const LocalPoolOptions& options() const { return options_; }
  /// The options must be valid, with `max` set. Once a call has been an override, only other overrides count.
  void configure(const LocalPoolOptions& options, bool is_override);

  /// How many `warm_one` would make.
  [[nodiscard]] std::uint32_t to_warm() const { return failing_ ? 0 : slots_.cold(); }
  void warm_one();
  void expire();
  void clear();

  /// The object stays hidden until `show`.
  Result<LocalObject> acquire();
  bool show(LocalId id);
  bool release(LocalId id);
  [[nodiscard]] EngineObject find(LocalId id) const;
  [[nodiscard]] LocalPoolStats stats() const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Place {
    EngineObject object = 0;
    LocalId use{};  ///< Null while it is inactive.
    std::uint32_t older = kNone, newer = kNone;
    bool shown = false;
  };

  [[nodiscard]] bool full() const { return slots_.active() >= slots_.shape().max; }
  EngineObject create();
  void destroy(EngineObject object);
  Place& place_at(std::uint32_t index);
  Error refuse();

  ObjectEngine& engine_;
  std::string asset_;
  std::uint32_t number_;
  const Tick& now_;
  LocalPoolOptions options_;
  SlotPool slots_;
  std::vector<Place> places_;
  std::uint32_t oldest_ = kNone, newest_ = kNone;
  bool overridden_ = false;
  bool failing_ = false;
  LocalPoolStats stats_;
};

}  // namespace tidepool::detail
