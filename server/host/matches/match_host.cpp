#include "server/host/matches/match_host.hpp"

#include "common/base/text.hpp"
#include "common/base/ticks.hpp"
#include "common/net/crypto/encrypted_transport.hpp"
#include "server/session/match_request.hpp"
#include "server/session/session_table.hpp"

namespace tidepool::detail {
namespace {

/// Beyond the `stop_timeout`, for goodbyes and the recording.
constexpr Time kStopAllowance = std::chrono::seconds(2);
constexpr Time kStopGlance = std::chrono::milliseconds(5);

}  // namespace

MatchHost::MatchHost(const Flags& flags, const LauncherOptions& launcher, const Log& log, GameSetup game,
                     ServerOptions options, std::unique_ptr<Transport> listener)
    : flags_(flags),
      launcher_(launcher),
      log_(log),
      network_(std::make_shared<NetworkThread>(std::move(listener), to_time(game.game.settings.timeout))),
      game_(std::make_shared<GameSetup>(std::move(game))),
      options_(std::move(options)) {
  options_.used_tokens = std::make_shared<UsedTokens>(wall_now());
  if (options_.key) network_->encrypted()->set_identity(identity_of(*options_.key));
  network_->start([this](const std::string& address, ByteView message) { return route(address, message); },
                  listener_options(game_->game.settings, flags).max_peers - kSparePeers / 2);
}

MatchHost::~MatchHost() { network_->stop(); }

std::shared_ptr<HostedMatch> MatchHost::find(const std::string& name) const {
  const auto found =
      std::ranges::find_if(matches_, [&](const auto& match) { return match->live() && match->admin().name == name; });
  return found != matches_.end() ? *found : nullptr;
}

std::size_t MatchHost::live_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(matches_, &HostedMatch::live));
}

std::variant<std::shared_ptr<HostedMatch>, Disconnect> MatchHost::launch(const std::string& name) try {
  if (closed_) return *closed_;
  // Its players' saves may be under way, and the new match must not load them before that.
  if (std::ranges::any_of(matches_,
                          [&](const auto& match) { return !match->finished() && match->admin().name == name; }))
    return Disconnect{DisconnectReason::refused, "match " + quote(name) + " is still ending: try again shortly"};
  // One that never finishes stopping keeps its thread and its memory.
  if (live_count() >= capacity() || matches_.size() >= std::size_t{2} * capacity())
    return Disconnect{DisconnectReason::server_full,
                      "the server is running all " + number(capacity()) + " of its matches"};
  return matches_.emplace_back(std::make_shared<HostedMatch>(
      name, flags_, launcher_, log_, game_, options_, std::make_unique<QueuedTransport>(network_, /*starts=*/false)));
} catch (const std::system_error& error) {
  return Disconnect{DisconnectReason::server_full,
                    std::string("the server cannot start another thread: ") + error.what()};
}

NetworkThread::Destination MatchHost::route(const std::string& address, ByteView message) {
  const std::scoped_lock lock(mutex_);
  auto [name, refusal] = read_match_request(message, codec_, options_);
  if (const auto running = find(name)) return {running->mailbox()};
  const auto launched = refusal ? *refusal : launch(name);
  if (const auto* match = std::get_if<std::shared_ptr<HostedMatch>>(&launched)) return {(*match)->mailbox()};
  const auto& why = std::get<Disconnect>(launched);
  refusal_log_.add("refused " + address + ": " + std::string(to_string(why.reason)) + ": " + why.message,
                   to_seconds(steady_now()));
  return {.refusal = encode(why)};
}

std::vector<std::shared_ptr<AdminContext>> MatchHost::matches() const {
  std::vector<std::shared_ptr<AdminContext>> all;
  const std::scoped_lock lock(mutex_);
  for (const auto& match : matches_) {
    if (match->live()) all.emplace_back(match, &match->admin());
  }
  std::ranges::sort(all, {}, &AdminContext::name);
  return all;
}

Result<void> MatchHost::start(const std::string& name) {
  if (auto sound = check_match_name(name); !sound) return sound;
  std::unique_lock lock(mutex_);
  if (find(name)) return Error{ErrorCode::refused, "match " + quote(name) + " is running already"};
  const auto launched = launch(name);
  lock.unlock();
  if (const auto* why = std::get_if<Disconnect>(&launched)) return Error{ErrorCode::refused, why->message};
  return std::get<std::shared_ptr<HostedMatch>>(launched)->started();
}

bool MatchHost::end(const std::string& name, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  const auto match = find(name);
  if (match) match->end(reason);
  return match != nullptr;
}

Result<void> MatchHost::reload() {
  const std::scoped_lock one_at_a_time(reloading_);
  Result<GameSetup> game = Error{};
  const Result<void> loaded = catch_exception([&] {
    game = set_up_game(flags_, launcher_);
    return game ? Result<void>() : game.error();
  });
  if (!loaded) {
    log_.write(LogLevel::error, "the reload was refused, and the game goes on as it was: " + loaded.error().message);
    return loaded.error();
  }
  for (const std::string& warning : game->resolved.warnings) log_.write(LogLevel::warning, warning);
  log_.write(LogLevel::info, "reloaded the game for new matches");
  std::shared_ptr<const GameSetup> other = std::make_shared<GameSetup>(std::move(*game));
  const std::scoped_lock lock(mutex_);
  game_.swap(other);
  for (const auto& match : matches_) match->reload();
  return {};
}

void MatchHost::drain(bool draining, Time until) {
  const std::scoped_lock lock(mutex_);
  if (closed_ && closed_->reason == DisconnectReason::shutdown) return;
  closed_.reset();
  if (draining) closed_ = {DisconnectReason::refused, "the server is draining, and starts no new match"};
  drain_until_ = until;
}

void MatchHost::set_server_name(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  options_.name = name;
  for (const auto& match : matches_) match->set_server_name(name);
}

std::size_t MatchHost::free_finished() {
  // They are destroyed after the lock is released, since the network thread needs it.
  std::vector<std::shared_ptr<HostedMatch>> finished;
  const std::scoped_lock lock(mutex_);
  for (auto& match : matches_) {
    if (match->finished()) finished.push_back(std::move(match));
  }
  std::erase(matches_, nullptr);
  return matches_.size();
}

std::optional<std::string> MatchHost::update(Time now) {
  free_finished();
  const std::scoped_lock lock(mutex_);
  if (!closed_) return {};
  if (live_count() == 0) return "the server has drained";
  if (now >= drain_until_) return "the server was draining, and its time is up";
  return {};
}

std::string MatchHost::status_line() const {
  const auto all = matches();
  std::uint64_t clients = 0, late = 0;
  std::string stuck;
  for (const auto& match : all) {
    const std::scoped_lock lock(match->mutex);
    clients += match->last.server.clients;
    late += match->last.late_ticks;
    if (match->tasks.silence() >= TickTaskQueue::kStuckAfter) stuck += ", stuck " + quote(match->name);
  }
  return "matches " + std::to_string(all.size()) + " of " + number(capacity()) + ", clients " +
         std::to_string(clients) + ", late ticks so far " + std::to_string(late) + stuck;
}

bool MatchHost::stop(const std::string& reason) {
  std::unique_lock lock(mutex_);
  closed_ = {DisconnectReason::shutdown, reason};
  for (const auto& match : matches_) match->end(reason);
  const Time until = steady_now() + to_time(game_->game.settings.stop_timeout) + kStopAllowance;
  lock.unlock();
  while (free_finished() > 0 && steady_now() < until) std::this_thread::sleep_for(kStopGlance);
  lock.lock();
  for (const auto& match : matches_)
    log_.write(LogLevel::error, "match " + quote(match->admin().name) + " did not stop within the stop_timeout");
  return matches_.empty();
}

}  // namespace tidepool::detail
