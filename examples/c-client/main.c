/* A client in C99, for the stock arena: it walks and shoots for three seconds, and prints what it sees. */
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/select.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <tidepool.h>

static void check(tp_result result) {
  if (result == TP_OK) return;
  fprintf(stderr, "error %d: %s\n", (int)result, tp_last_error());
  exit(1);
}

static void wait_a_frame(void) {
#ifdef _WIN32
  Sleep(16);
#else
  struct timeval frame = {0, 16000};
  select(0, NULL, NULL, NULL, &frame);
#endif
}

static void print_log(void* user, int32_t level, const char* line) {
  (void)user;
  fprintf(stderr, "%s: %s\n", level == TP_LOG_INFO ? "info" : "trouble", line);
}

static void print_event(tp_client client, size_t index) {
  tp_event event = {.size = sizeof event};
  tp_actor actor = {.size = sizeof actor};
  check(tp_event_get(client, index, &event));
  if (event.kind == TP_EVENT_ACTIVATE) {
    check(tp_actor_get(client, event.actor, &actor));
    printf("+ %s at %.1f, %.1f\n", actor.pool, actor.transform.position.x, actor.transform.position.y);
  } else if (event.kind == TP_EVENT_REMOVE) {
    printf("- %s: %s\n", event.name, tp_cause_name(event.cause));
  } else if (event.kind == TP_EVENT_CHANGE && event.actor != 0 && event.now.holds == TP_INTEGER) {
    printf("  %s is %lld\n", event.name, (long long)event.now.integer);
  }
}

int main(int argc, char** argv) {
  const tp_client_options options = {
      .size = sizeof options, .address = argc > 1 ? argv[1] : NULL, .name = "C", .log = print_log, .on_render_time = 1};
  const tp_member move[] = {{"x", {.holds = TP_REAL, .real = 1}}, {"fire", {.holds = TP_INTEGER, .integer = 1}}};
  tp_client_status status = {.size = sizeof status};
  tp_client client = 0;
  int played = 0;
  check(tp_client_create(&options, &client));

  while (status.state != TP_DISCONNECTED) {
    size_t events = 0;
    check(tp_client_poll(client, tp_now(), &events));
    for (size_t index = 0; index < events; ++index) print_event(client, index);
    check(tp_client_get_status(client, &status));
    if (status.pawn != 0) check(tp_control(client, "move", move, sizeof move / sizeof move[0]));
    if (status.pawn != 0 && ++played == 180) check(tp_client_disconnect(client));
    wait_a_frame();
  }
  check(tp_client_destroy(client));
  return played == 180 ? 0 : 1;
}
