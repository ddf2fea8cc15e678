extends "test.gd"
## Plays the demo in its window for a few seconds, and saves what it shows.


func run() -> void:
	var demo: Node = load("res://arena.tscn").instantiate()
	root.add_child(demo)
	var client: TidepoolClient = demo.get_node("TidepoolClient")
	await until(func() -> bool: return client.pawn != null, "a pawn")
	root.warp_mouse(Vector2(800, 200))
	Input.action_press("fire")
	await until(func() -> bool: return client.get_stats().predicted_steps > 90 and client.pawn != null and _is_busy(client), "a fight")
	await RenderingServer.frame_post_draw
	var image := root.get_texture().get_image()
	var middle := range(-20, 20).map(func(down: int) -> Color: return image.get_pixelv(image.get_size() / 2 + Vector2i(0, down)))
	expect(middle.any(func(pixel: Color) -> bool: return pixel.b > 3 * pixel.r), true, "whether the blue pawn is in the middle")
	expect(image.save_png(OS.get_environment("SCREENSHOT")), OK, "saving")


func _is_busy(client: TidepoolClient) -> bool:
	var near := client.get_actors().filter(func(actor: TidepoolActor) -> bool:
		return actor.transform.origin.distance_to(client.pawn.transform.origin) < 11)
	return near.size() > 16 and client.pawn.get_field("health") > 0
