// All the clients of tidepool-client, with their bots and scenes, polled together on one thread.
#pragma once

#include <vector>

#include "tools/bots/arguments.hpp"
#include "tools/bots/bot.hpp"
#include "tools/bots/counting_engine.hpp"

namespace tidepool::apps {

class ClientGroup {
 public:
  /// Fails as `start_client` does.
  static Result<ClientGroup> connect(const Arguments& arguments);

  /// Polls every client and lets its bot play. Returns the lines for `--json`, if that was given.
  std::string step(Time now);
  /// The next `step` reports the removal of every actor that is left.
  void disconnect();
  /// Whether any disconnect message is still in flight.
  [[nodiscard]] bool closing() const;

  /// Replaying and recording use a single client, which is this one.
  [[nodiscard]] Client& first() { return members_.front()->client; }
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t count(ConnectionState state) const;
  /// Null until a client has joined.
  [[nodiscard]] const Manifest* manifest() const;
  /// Why the run is over: the server's shutdown, or else the last loss if no client is left. Null while it goes on.
  [[nodiscard]] const Disconnect* ending() const;
  /// How many clients' connections have ended, other than by a shutdown.
  [[nodiscard]] std::size_t lost() const { return lost_.size(); }
  /// A line for each reason for which clients were lost since the last call.
  [[nodiscard]] std::vector<std::string> report_losses();
  /// Returns the status line for the `interval` since the last call.
  [[nodiscard]] std::string status(Time interval);
  /// What all the scenes have done so far.
  [[nodiscard]] std::string summary() const;

 private:
  /// One client. It must not move, since its scene and its bot refer to it.
  struct Member {
    Member(Client connected, std::string given_name) : client(std::move(connected)), name(std::move(given_name)) {}

    Client client;
    std::string name;
    bool lost = false;
    CountingEngine engine;
    Scene scene{client, engine};
    std::optional<Bot> bot;
  };

  /// A bot that has no mirror sees the world through one that has.
  void play(std::size_t number);

  std::vector<std::unique_ptr<Member>> members_;
  std::vector<const Member*> lost_;  ///< In the order in which they were lost.
  std::size_t reported_losses_ = 0;
  std::size_t mirrors_ = 0;  ///< The first so many members have one.
  bool json_ = false;
  bool quiet_ = false;  ///< Events are ignored until a replay has reached `--seek`.
  std::uint64_t activations_ = 0;
  std::uint64_t removals_ = 0;
  std::uint64_t reported_bytes_ = 0;
};

}  // namespace tidepool::apps
