// The world's systems in the order in which they run, and the time that each has taken.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "server/world/world_system.hpp"
#include "tidepool/system.hpp"

namespace tidepool::detail {

class SystemList {
 public:
  using Stage = void (WorldSystem::*)();

  SystemList() = default;
  SystemList(const SystemList&) = delete;
  SystemList& operator=(const SystemList&) = delete;
  /// Later systems may refer to earlier ones, so they go first.
  ~SystemList();

  /// Makes a stock system, which runs after those before it. `phase` is the first in which it does any work.
  template <class T, class... Args>
  T& install(std::string name, Phase phase, Args&&... args) {
    auto system = std::make_unique<T>(std::forward<Args>(args)...);
    T& made = *system;
    insert(entries_.size(), {std::move(system), {std::move(name)}, phase, &type_tag<T>});
    return made;
  }
  /// The stock system of that type, which must have been installed.
  template <class T>
  [[nodiscard]] T& get() const {
    return static_cast<T&>(*std::ranges::find(entries_, &type_tag<T>, &Entry::type)->system);
  }
  /// As `World::add_system`.
  Result<void> add(World& world, System& system, const SystemOptions& options);

  [[nodiscard]] std::span<WorldSystem* const> all() const { return order_; }
  /// Calls one stage of each system, and `between` after each.
  void run(Stage stage, const std::function<void()>& between);

  void set_stopwatch(std::function<Time()> stopwatch) { stopwatch_ = std::move(stopwatch); }
  [[nodiscard]] std::vector<SystemTime> times() const;

 private:
  class GameSystem;

  /// Its address stands for the type.
  template <class T>
  static inline char type_tag = 0;

  struct Entry {
    std::unique_ptr<WorldSystem> system;
    SystemTime time;
    Phase phase;
    const char* type = nullptr;
  };

  void insert(std::size_t place, Entry entry);
  /// Runs `work`, and adds its time to that system's.
  void timed(const WorldSystem* system, const auto& work);

  std::vector<Entry> entries_;
  std::vector<WorldSystem*> order_;
  std::function<Time()> stopwatch_;
  bool timing_ = false;
};

}  // namespace tidepool::detail
