extends Node3D
## Plays the stock arena. Arguments after "--" are the server's address and a token.

const OUTFITS: Array[String] = ["Recruit", "Scout", "Juggernaut"]
const CAMERA_OFFSET := Vector3(0, 11, 9)

var _outfit := 0

@onready var client: TidepoolClient = $TidepoolClient
@onready var camera: Camera3D = $Camera3D


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.size() > 0:
		client.address = arguments[0]
	if arguments.size() > 1:
		client.token = arguments[1]
	client.placed.connect(_follow_pawn)


func _process(_delta: float) -> void:
	var stick := Input.get_vector("left", "right", "forward", "back")
	var way := TidepoolAxes.to_server(Vector3(stick.x, 0, stick.y))
	client.control("move", {
		x = way.x,
		y = way.y,
		aim = _aim(),
		fire = Input.is_action_pressed("fire"),
		jump = Input.is_action_pressed("jump"),
		swap = Input.is_action_pressed("swap"),
	})
	if Input.is_action_just_pressed("outfit"):
		var next := (_outfit + 1) % OUTFITS.size()
		if client.send_event("wear", {outfit = OUTFITS[next]}):
			_outfit = next


## The pawn faces the mouse.
func _aim() -> float:
	var pawn := client.pawn
	if not pawn:
		return 0.0
	var at := pawn.transform.origin
	var mouse := get_viewport().get_mouse_position()
	var met: Variant = Plane(Vector3.UP, at).intersects_ray(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse))
	var target: Vector3 = met if met != null else at + Vector3.FORWARD
	return TidepoolAxes.yaw_of(target - at)


func _follow_pawn() -> void:
	var pawn := client.viewed_pawn
	if pawn:
		camera.look_at_from_position(pawn.transform.origin + CAMERA_OFFSET, pawn.transform.origin)
