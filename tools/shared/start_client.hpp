// Creates the client of tidepool-client and tidepool-view: connected, recording or replaying.
#pragma once

#include <cstdio>

#include "tidepool/client.hpp"

namespace tidepool::apps {

/// Plays `replay` if there is one. Otherwise connects, and records to `record` if there is one.
inline Result<Client> start_client(ClientOptions options, const std::optional<std::string>& record,
                                   const std::optional<std::string>& replay) {
  if (replay) return Client::open_replay(Schema(), *replay, options);
  if (!record) return Client::connect(Schema(), options);
  auto sink = record_to_file(*record);
  if (!sink) return sink.error();
  options.record = std::move(*sink);
  auto client = Client::connect(Schema(), options);
  options.record = nullptr;
  // Remove the empty recording, which would make the next try fail.
  if (!client) std::remove(record->c_str());
  return client;
}

/// Returns 2 for a bad flag or file, and 1 for any other error.
inline int exit_code_of(const Error& error) {
  return error.code == ErrorCode::invalid_argument || error.code == ErrorCode::bad_file ? 2 : 1;
}

}  // namespace tidepool::apps
