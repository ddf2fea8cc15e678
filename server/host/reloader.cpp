#include "server/host/reloader.hpp"

#include "common/base/text.hpp"

namespace tidepool::detail {
namespace {

std::string summary_of(const Reloaded& changes) {
  std::string line;
  const auto add = [&](const std::string& what, const std::vector<std::string>& names) {
    for (const std::string& name : names) line += (&name == names.data() ? "; " + what + " " : ", ") + quote(name);
  };
  add("resized", changes.resized_pools);
  add("cleared and rebuilt", changes.rebuilt_pools);
  add("added", changes.added_pools);
  add("spawners", changes.spawners);
  if (changes.trees) line += "; trees";
  if (!line.empty()) return line.substr(2);
  return changes.warnings.empty() ? "nothing has changed" : "no change took effect";
}

}  // namespace

Result<Reloaded> Reloader::apply(Server& server, Result<GameConfig> game) const {
  // A warning, such as of a skipped row, may be what explains a refusal.
  const std::vector<std::string> of_loading = game ? game->warnings : std::vector<std::string>();
  if (game) game->settings.match = server.settings().match;
  auto changes = game ? server.reload(std::move(*game)) : game.error();
  if (changes && !flags_.game && !flags_.pool_sizes)
    changes->warnings.emplace_back("the game is built into this program: start it with a game file to reload edits");
  for (const std::string& warning : changes ? changes->warnings : of_loading) log_.write(LogLevel::warning, warning);
  if (changes) {
    log_.write(LogLevel::info, "reloaded: " + summary_of(*changes));
  } else {
    log_.write(LogLevel::error, "the reload was refused, and the game goes on as it was: " + changes.error().message);
  }
  return changes;
}

void Reloader::poll(Server& server) {
  if (loading_.valid() && loading_.wait_for(Time::zero()) == std::future_status::ready)
    (void)apply(server, loading_.get());
  // A signal that comes during a load waits for it, since the files may have changed again.
  if (loading_.valid() || !std::exchange(asked_, false)) return;
  try {
    loading_ = std::async(std::launch::async, [this] { return load(); });
  } catch (const std::system_error& error) {
    (void)apply(server, Error{ErrorCode::limit_reached, std::string("no thread can be started: ") + error.what()});
  }
}

}  // namespace tidepool::detail
