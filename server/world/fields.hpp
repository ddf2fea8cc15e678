// Reading and writing a life's fields. Every write marks the life, so nobody can forget to.
#pragma once

#include "server/world/life.hpp"

namespace tidepool::detail {

/// Empty if the life has no such field.
Value read_field(const Life& life, std::uint64_t key);
/// False, and counted, if the life has no such field or it is built in.
bool write_field(Life& life, std::uint64_t key, const Value& value);

/// For built-in fields too.
void write_column(Life& life, const Column& column, const Value& value);
/// For built-in fields that are one word, whose value is known to fit.
void write_word(Life& life, std::uint32_t offset, Word value);

}  // namespace tidepool::detail
