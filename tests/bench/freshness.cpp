#include "tests/bench/freshness.hpp"

#include <algorithm>
#include <numbers>

namespace tidepool::bench {

void Freshness::advance(const Records& records) {
  ++ticks_;
  for (const yardstick::Record& record : records) {
    const auto [found, fresh] = places_.try_emplace(actors_[record.id], alive_.size());
    if (fresh) alive_.emplace_back();
    const std::size_t place = found->second;
    alive_[place] = record;
    if (record.op != yardstick::kDeactivate) continue;
    alive_[place] = alive_.back();
    places_[actors_[alive_[place].id]] = place;
    alive_.pop_back();
    places_.erase(actors_[record.id]);
  }
}

bool Freshness::matches(const ActorView& actor, const yardstick::Record& truth) {
  const auto apart = [](double a, double b) { return std::abs(a - b); };
  const auto [position, rotation, scale] = actor.transform();
  const double error = std::max({apart(position.x, truth.x), apart(position.y, truth.y), apart(position.z, truth.z)});
  const double turn = std::abs(std::remainder(apart(yaw_of(rotation), truth.yaw), 2 * std::numbers::pi));
  const double yaw_error = turn * 180 / std::numbers::pi;
  max_error_m_ = std::max(max_error_m_, error);
  max_yaw_error_deg_ = std::max(max_yaw_error_deg_, yaw_error);
  return error <= 0.01 && yaw_error <= 1 && actor.get(game_.health[truth.kind]) == static_cast<int>(truth.health);
}

void Freshness::count_miss(std::uint32_t eye, ActorId actor, Tick confirmed) {
  ++misses_;
  Miss& run = runs_[eye][actor];
  if (run.last != ticks_ - 1 || run.confirmed != confirmed) run = {confirmed, ticks_};
  run.last = ticks_;
  stalest_ = std::max(stalest_, run.last - run.first + 1);
}

void Freshness::check(const Client& client, std::uint32_t eye) {
  const auto eye_place = places_.find(actors_[eye]);
  if (eye_place == places_.end()) return;
  const yardstick::Record& from = alive_[eye_place->second];
  for (const yardstick::Record& truth : alive_) {
    const float dx = truth.x - from.x, dy = truth.y - from.y;
    if (radius_ > 0 && dx * dx + dy * dy > radius_ * radius_) continue;
    const std::optional<ActorView> actor = client.find(actors_[truth.id]);
    ++samples_;
    if (!actor || !matches(*actor, truth)) count_miss(eye, actors_[truth.id], actor ? actor->confirmed_tick() : 0);
  }
  for (const PoolId pool : game_.pools) {
    for (const ActorView& actor : client.actors(pool)) {
      if (places_.contains(actor.id())) continue;
      ++samples_;
      count_miss(eye, actor.id(), actor.confirmed_tick());
    }
  }
}

double Freshness::fresh_share() const {
  return samples_ == 0 ? 0 : static_cast<double>(samples_ - misses_) / static_cast<double>(samples_);
}

}  // namespace tidepool::bench
