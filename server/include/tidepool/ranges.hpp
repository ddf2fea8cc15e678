// What the world's loops go over. Each lasts until the tick ends.
#pragma once

#include <cstddef>
#include <iterator>
#include <utility>

#include "tidepool/player.hpp"

namespace tidepool {

namespace detail {
class ActorPool;
/// Moves `place` on to the next active entity before `end`. Null if there is none.
Entity* next_active(const ActorPool* pool, std::size_t& place, std::size_t end);
}  // namespace detail

/// The actors of a pool, or the players, oldest first. The loop may activate and deactivate freely: what it activates
/// is not visited, and nor is what it deactivates before it gets there.
template <class View>
class Range {
 public:
  class Iterator {
   public:
    using value_type = View;
    using difference_type = std::ptrdiff_t;

    Iterator(const detail::ActorPool* pool, std::size_t first, std::size_t end)
        : pool_(pool), place_(first), end_(end), entity_(detail::next_active(pool_, place_, end_)) {}

    View operator*() const { return View(*entity_); }
    Iterator& operator++() {
      entity_ = detail::next_active(pool_, ++place_, end_);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return entity_ == nullptr; }

   private:
    const detail::ActorPool* pool_;
    std::size_t place_;
    std::size_t end_;
    detail::Entity* entity_;
  };

  Range() = default;
  Range(const detail::ActorPool* pool, std::size_t first, std::size_t end) : pool_(pool), first_(first), end_(end) {}

  [[nodiscard]] Iterator begin() const { return {pool_, first_, end_}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  const detail::ActorPool* pool_ = nullptr;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

/// Each player that sent an input of one kind for this tick, with that input.
template <class S>
class InputRange {
 public:
  class Iterator {
   public:
    using value_type = std::pair<Player, S>;
    using difference_type = std::ptrdiff_t;

    Iterator(Range<Player>::Iterator player, const Input<S>& kind) : player_(player), kind_(&kind) { settle(); }

    value_type operator*() const { return {*player_, *input_}; }
    Iterator& operator++() {
      ++player_;
      settle();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t end) const { return player_ == end; }

   private:
    void settle() {
      for (; player_ != std::default_sentinel; ++player_) {
        input_ = (*player_).input(*kind_);
        if (input_) return;
      }
    }

    Range<Player>::Iterator player_;
    const Input<S>* kind_;
    std::optional<S> input_;
  };

  InputRange(Range<Player> players, const Input<S>& kind) : players_(players), kind_(&kind) {}

  [[nodiscard]] Iterator begin() const { return {players_.begin(), *kind_}; }
  [[nodiscard]] std::default_sentinel_t end() const { return {}; }

 private:
  Range<Player> players_;
  const Input<S>* kind_;
};

}  // namespace tidepool
