#include "server/world/system_list.hpp"

#include "common/base/callback.hpp"
#include "common/base/text.hpp"
#include "common/base/wording.hpp"
#include "tidepool/world.hpp"

namespace tidepool::detail {

void SystemList::timed(const WorldSystem* system, const auto& work) {
  // A stock system may call a game system's observer. That time is then the stock system's.
  const bool counts = stopwatch_ && !timing_;
  const ScopedValue timing(timing_, true);
  const Time start = counts ? stopwatch_() : Time();
  call_game(work);
  if (counts)
    entries_[static_cast<std::size_t>(std::ranges::find(order_, system) - order_.begin())].time.total +=
        stopwatch_() - start;
}

/// Passes the world's calls on to a game's `System`.
class SystemList::GameSystem : public WorldSystem {
 public:
  GameSystem(SystemList& list, World& world, System& system, Phase phase)
      : world_(world),
        system_(system),
        phase_(phase),
        activations_(world.on_activate(
            {}, [this, &list](Actor actor) { list.timed(this, [&] { system_.on_activate(world_, actor); }); })),
        deactivations_(world.on_deactivate(
            {}, [this, &list](Actor actor) { list.timed(this, [&] { system_.on_deactivate(world_, actor); }); })) {}

  void on_match_start() override {
    call_game([this] { system_.on_match_start(world_); });
  }
  void before_steps() override { tick_in(Phase::before_steps); }
  void before_rules() override { tick_in(Phase::before_rules); }
  void after_rules() override { tick_in(Phase::after_rules); }
  void after_timers() override { tick_in(Phase::after_timers); }

 private:
  void tick_in(Phase phase) {
    if (phase == phase_) system_.on_tick(world_);
  }

  World& world_;
  System& system_;
  Phase phase_;
  Subscription activations_, deactivations_;
};

SystemList::~SystemList() {
  while (!entries_.empty()) entries_.pop_back();
}

void SystemList::insert(std::size_t place, Entry entry) {
  order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(place), entry.system.get());
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(place), std::move(entry));
}

Result<void> SystemList::add(World& world, System& system, const SystemOptions& options) {
  const auto refuse = [&](const std::string& why) {
    return Error{ErrorCode::invalid_argument, "system " + quote(options.name) + " " + why};
  };
  WordList names;
  for (const Entry& entry : entries_) names.emplace_back(entry.time.name);
  if (options.name.empty() || !is_utf8(options.name)) return refuse("needs a name, in UTF-8");
  if (std::ranges::count(names, options.name) > 0) return refuse("is there already");
  // The last stock system, which is init states, must see what all the others have written.
  names.pop_back();
  std::size_t place = names.size();
  if (!options.after.empty()) {
    const std::string subject = "is to run after " + quote(options.after);
    const auto after = static_cast<std::size_t>(std::ranges::find(names, options.after) - names.begin());
    if (after == names.size())
      return refuse(subject + suggestion(options.after, names) + ", expected " + either(names));
    if (entries_[after].phase > options.phase) return refuse(subject + ", which runs in a later phase");
    place = after + 1;
  }
  insert(place, {std::make_unique<GameSystem>(*this, world, system, options.phase), {options.name}, options.phase});
  return {};
}

void SystemList::run(Stage stage, const std::function<void()>& between) {
  for (WorldSystem* system : order_) {
    timed(system, [&] { (system->*stage)(); });
    between();
  }
}

std::vector<SystemTime> SystemList::times() const {
  std::vector<SystemTime> all;
  all.reserve(entries_.size());
  for (const Entry& entry : entries_) all.push_back(entry.time);
  return all;
}

}  // namespace tidepool::detail
