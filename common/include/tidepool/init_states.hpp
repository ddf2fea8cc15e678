// Init states: each named feature of an actor advances along a chain of states as its gate allows.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tidepool/ids.hpp"
#include "tidepool/result.hpp"
#include "tidepool/subscription.hpp"

namespace tidepool {

class InitStates;
namespace detail {
class InitMachine;
}

/// The default chain, in order.
inline constexpr std::string_view kSpawned = "Spawned";
inline constexpr std::string_view kDataAvailable = "DataAvailable";
inline constexpr std::string_view kDataInitialized = "DataInitialized";
inline constexpr std::string_view kGameplayReady = "GameplayReady";

/// A gate's answer: go on, or wait for something. It holds its own text, and allocates nothing.
class [[nodiscard]] Gate {
 public:
  static constexpr std::size_t kMaxReasonBytes = 190;

  static Gate open() { return {}; }
  /// `what` completes "waits for ...", as in `Gate::wait_for("its player")`. Longer text is cut short.
  static Gate wait_for(std::string_view what) { return wait_for_all({what}); }
  /// Open if `there`; else it waits for `what`.
  static Gate need(bool there, std::string_view what) { return there ? open() : wait_for(what); }

  explicit operator bool() const { return open_; }
  /// Empty if it is open.
  [[nodiscard]] std::string_view reason() const { return {reason_.data(), length_}; }
  /// The first of the two that waits. Unlike the built-in operator, it evaluates both.
  friend Gate operator&&(const Gate& first, const Gate& second) { return first ? second : first; }

 private:
  friend class detail::InitMachine;
  Gate() = default;
  static Gate wait_for_all(std::initializer_list<std::string_view> pieces);

  std::array<char, kMaxReasonBytes> reason_{};
  std::uint8_t length_ = 0;
  bool open_ = true;
};

/// One step of one feature, as gates, handlers and listeners get it. It lasts for the call.
struct InitStep {
  InitStates& states;
  ActorId actor{};
  std::string_view feature{};
  std::string_view from{};  ///< Empty for the first step.
  std::string_view to{};

  /// Open if that feature of this actor has reached `state`. One that is not registered has not.
  [[nodiscard]] Gate reached(std::string_view other_feature, std::string_view state) const;
  /// Open if every feature of this actor but this one has.
  [[nodiscard]] Gate others_reached(std::string_view state) const;
};

struct FeatureDesc {
  std::string name{};
  /// It continues the chain of every feature of its actor, its own last, whenever one moves or data arrives. An actor
  /// has at most one such feature. On an actor with none, features move only when they are told to.
  bool coordinates = false;
  /// Some of the chain's states, in order, for a feature that skips the others. Empty is all of them.
  std::vector<std::string> chain{};
  /// Whether the step may be taken. It may be asked at any time, and must change nothing. Unset is always open.
  std::function<Gate(const InitStep&)> gate{};
  /// Does the step's work, before the state is recorded.
  std::function<void(const InitStep&)> handler{};
};

/// A feature as defined, which any number of actors can have. Zero is null.
enum class FeatureId : std::uint32_t {};

/// Which steps a listener hears of. What is left empty matches all.
struct InitFilter {
  ActorId actor{};  ///< The listener is removed with this actor.
  PoolId pool{};
  std::string_view feature{};
  std::string_view state{};  ///< Only the one step with which a feature reaches it.
  /// Also call at once for each feature that has already reached `state`, or with no `state`, any.
  bool if_reached = false;
};

/// A feature that has not come to the end of its chain.
struct InitWait {
  ActorId actor{};
  std::string feature{};
  std::string state{};  ///< Empty if it has reached none.
  std::string next{};
  std::string reason{};  ///< What it waits for.
};

/// Such as `Hero cannot go from Spawned to DataAvailable: it waits for its player`.
std::string to_string(const InitWait& wait);

/// The init states of one world or one client, on its thread. They are not replicated: each side runs its own, and
/// starts again with each activation, and on a client each time that the actor comes into view.
///
/// A step is: ask the gate, run the handler, record the state, notify. Notifications queue first in, first out, so one
/// never runs inside a handler or another listener; those of an actor that is gone by their turn are dropped.
/// "Reached" means that state or a later one. A stale id is harmless: it has no features.
class InitStates {
 public:
  static constexpr std::size_t kMaxStates = 32;
  static constexpr std::size_t kMaxDefinitions = 4096;
  static constexpr std::size_t kMaxFeatures = 64;  ///< Of one actor.

  explicit InitStates(detail::InitMachine& machine) : machine_(machine) {}
  InitStates(const InitStates&) = delete;
  InitStates& operator=(const InitStates&) = delete;

  /// Replaces the default chain. Fails with `bad_declaration`, also once a feature is defined or a listener added.
  Result<void> set_chain(std::vector<std::string> states);
  [[nodiscard]] const std::vector<std::string>& chain() const;

  /// Fails with `bad_declaration` or `limit_reached`.
  Result<FeatureId> define(FeatureDesc feature);
  /// Registers it for this actor, having reached no state. A coordinator first tries it later in the tick or poll, so
  /// that all that register together are there before any moves. Fails with `stale_id`, `invalid_argument`,
  /// `limit_reached`, or `bad_declaration` for a second feature of one name or a second coordinator.
  Result<void> add(ActorId actor, FeatureId feature);
  /// The same for every actor of the pool, now and from now on. On a server it also fails with `unknown_pool`.
  Result<void> add(PoolId pool, FeatureId feature);
  /// `define`, and `add` for the pool.
  Result<FeatureId> add(PoolId pool, FeatureDesc feature);
  /// Unregisters it for this actor. False if it was not registered.
  bool remove(ActorId actor, std::string_view feature);

  /// False if the gate refused, or there is no step to take, or the feature is in the middle of one.
  bool try_step(ActorId actor, std::string_view feature);
  /// Steps until a gate refuses or the chain ends, and returns `state`.
  std::string_view continue_chain(ActorId actor, std::string_view feature);
  /// Tells the actor's coordinator that something of the game's own has arrived, such as a loaded asset.
  void retry(ActorId actor);
  /// The same for every actor that waits.
  void retry_all();

  [[nodiscard]] bool has(ActorId actor, std::string_view feature) const;
  /// Their names, in the order of registration. They last as long as this.
  [[nodiscard]] std::vector<std::string_view> features(ActorId actor) const;
  /// Empty if it has reached none. Lasts as long as the chain.
  [[nodiscard]] std::string_view state(ActorId actor, std::string_view feature) const;
  [[nodiscard]] bool reached(ActorId actor, std::string_view feature, std::string_view state) const;
  /// Whether every feature but `except` has. False for an actor with no features.
  [[nodiscard]] bool all_reached(ActorId actor, std::string_view state, std::string_view except = {}) const;
  /// Whether it has features, and each is at the end of its chain.
  [[nodiscard]] bool ready(ActorId actor) const;

  /// Fails with `stale_id`, or `invalid_argument` for a state that is not in the chain.
  Result<Subscription> listen(const InitFilter& filter, std::function<void(const InitStep&)> callback);

  /// Which features wait for what, as their gates say now, in the order of registration.
  [[nodiscard]] std::vector<InitWait> waits(ActorId actor) const;
  /// The actors that have a feature that waits, in order of id.
  [[nodiscard]] std::vector<ActorId> waiting() const;

 private:
  friend struct InitStep;
  detail::InitMachine& machine_;
};

}  // namespace tidepool
