// How tidepool-client and tidepool-view come by a client.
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
  // It was made just now, and would be in the way of the next try.
  if (!client) std::remove(record->c_str());
  return client;
}

/// 2 if it is the fault of a flag or a file, and else 1.
inline int exit_code_of(const Error& error) {
  return error.code == ErrorCode::invalid_argument || error.code == ErrorCode::bad_file ? 2 : 1;
}

}  // namespace tidepool::apps
