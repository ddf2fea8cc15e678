extends SceneTree
## What the tests share. Each overrides run, and gets its arguments after "--".

var arguments := OS.get_cmdline_user_args()
var _errors := ErrorLog.new()


class ErrorLog extends Logger:
	var lines: Array[String] = []

	func _log_error(_function: String, _file: String, _line: int, code: String, why: String, _notify: bool,
			type: int, _traces: Array[ScriptBacktrace]) -> void:
		if type != ERROR_TYPE_WARNING:
			lines.append(code + why)


func _initialize() -> void:
	OS.add_logger(_errors)
	Engine.max_fps = 60
	await process_frame
	await run()
	OS.remove_logger(_errors)
	print("passed" if _errors.lines.is_empty() else "failed")
	quit(0 if _errors.lines.is_empty() else 1)


func run() -> void:
	await process_frame


func expect(actual: Variant, expected: Variant, what: String) -> void:
	if actual != expected:
		push_error("%s is %s, expected %s" % [what, actual, expected])


## Takes the last error, which was meant to happen.
func expect_error(text: String) -> void:
	var line: String = _errors.lines.pop_back() if _errors.lines else "no error"
	expect(line.contains(text), true, "whether '%s' says '%s'" % [line, text])


func until(done: Callable, what: String) -> void:
	var deadline := Time.get_ticks_msec() + 40000
	while not done.call():
		if Time.get_ticks_msec() > deadline:
			push_error("it never came to " + what)
			quit(1)
		await process_frame


func seconds(time: float) -> void:
	await create_timer(time).timeout


func add_client() -> TidepoolClient:
	var client := TidepoolClient.new()
	client.address = arguments[0]
	root.add_child(client)
	return client
