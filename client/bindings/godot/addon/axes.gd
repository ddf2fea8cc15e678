class_name TidepoolAxes
## Converts between Godot's axes and the server's, which has X forward, Y left and Z up.
##
## The add-on does this for transforms, meshes and vector fields. A game needs it for inputs whose members are single
## axes, such as the stock [code]x[/code] and [code]y[/code]. A turn about the up axis is the same angle in both.

## Takes a point of the server's to Godot's.
const TO_GODOT := Basis(Vector3.FORWARD, Vector3.LEFT, Vector3.UP)


static func to_godot(vector: Vector3) -> Vector3:
	return Vector3(-vector.y, vector.z, -vector.x)


static func to_server(vector: Vector3) -> Vector3:
	return Vector3(-vector.z, -vector.x, vector.y)


## The angle about the up axis at which a node faces that way, for an input such as the stock [code]aim[/code].
static func yaw_of(direction: Vector3) -> float:
	return atan2(-direction.x, -direction.z)


## The server's transform is a [Dictionary] of [code]position[/code], [code]rotation[/code] and [code]scale[/code].
static func transform_to_godot(transform: Dictionary) -> Transform3D:
	var position: Vector3 = transform.position
	var rotation: Quaternion = transform.rotation
	var scale: Vector3 = transform.scale
	var basis := Basis(rotation) * Basis.from_scale(scale)
	return Transform3D(TO_GODOT * basis * TO_GODOT.transposed(), to_godot(position))


static func transform_to_server(transform: Transform3D) -> Dictionary:
	var basis := TO_GODOT.transposed() * transform.basis * TO_GODOT
	return {position = to_server(transform.origin), rotation = basis.get_rotation_quaternion(), scale = basis.get_scale()}
