class_name TidepoolDeclaration
extends RefCounted
## One thing that the server's game declares, such as a pool, a field or an event, with what belongs to it.
##
## It also converts values. An enum is the name of its value, tags are a [PackedStringArray], a vector is in Godot's
## axes, and an actor or a player is its id.

var name: String
## Such as [constant TidepoolSdk.DECLARES_POOL].
var kind: int
## The members of [code]tp_declaration[/code] in tidepool.h, such as [code]asset[/code], [code]radius[/code] and
## [code]max[/code].
var details: Dictionary

var _children: Dictionary[int, Dictionary] = {}
## The game's tags, or an enum's values.
var _words: Array[String] = []


## Returns the root of all that the client's server declares.
static func read_game(client: int) -> TidepoolDeclaration:
	var game := TidepoolDeclaration.new()
	var all: Array[TidepoolDeclaration] = []
	var count: int = TidepoolSdk.declaration_count(client)
	for index in count:
		var one := TidepoolDeclaration.new()
		one.details = TidepoolSdk.declaration_get(client, index)
		one.name = one.details.name
		one.kind = one.details.declares
		var parent: TidepoolDeclaration = all[one.details.parent] if one.details.parent >= 0 else game
		parent._children.get_or_add(one.kind, {})[one.name] = one
		if one.kind == TidepoolSdk.DECLARES_ENUM_VALUE or one.kind == TidepoolSdk.DECLARES_TAG:
			parent._words.append(one.name)
		if one.kind == TidepoolSdk.DECLARES_FIELD and one.details.type == TidepoolSdk.TYPE_TAGS:
			one._words = game._words
		all.append(one)
	return game


## Null if there is none.
func find(child_kind: int, child_name: String) -> TidepoolDeclaration:
	return children(child_kind).get(child_name)


## Those of one kind, by name.
func children(child_kind: int) -> Dictionary:
	return _children.get(child_kind, {})


## Converts what the SDK gave for one of its fields. A built-in field, such as [code]$name[/code], is not declared.
func decode(field_name: String, raw: Variant) -> Variant:
	var field := find(TidepoolSdk.DECLARES_FIELD, field_name)
	var type: int = field.details.type if field else -1
	if raw is Vector3:
		var vector: Vector3 = raw
		return TidepoolAxes.to_godot(vector)
	if raw is PackedByteArray and type != TidepoolSdk.TYPE_BYTES:
		var bytes: PackedByteArray = raw
		if type == TidepoolSdk.TYPE_TAGS:
			return field.tag_names(bytes)
		return bytes.get_string_from_utf8()
	if type == TidepoolSdk.TYPE_ENUM:
		return field._words[raw]
	if type == TidepoolSdk.TYPE_BOOL:
		return raw != 0
	return raw


## Calls [param read] with the name of each of its fields, and returns the values by name.
func decode_all(read: Callable) -> Dictionary:
	var values := {}
	for field_name: String in children(TidepoolSdk.DECLARES_FIELD):
		if field_name != "request.id":
			values[field_name] = decode(field_name, read.call(field_name))
	return values


## Converts a value of one of its fields for the SDK, which rejects a wrong name or type.
func encode(field_name: String, value: Variant) -> Array:
	var field := find(TidepoolSdk.DECLARES_FIELD, field_name)
	var type: int = field.details.type if field else -1
	if value is TidepoolEntity:
		value = value.id
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			if type in [TidepoolSdk.TYPE_FLOAT, TidepoolSdk.TYPE_ANGLE]:
				return [TidepoolSdk.REAL, value]
			var is_id := type in [TidepoolSdk.TYPE_ID, TidepoolSdk.TYPE_ACTOR, TidepoolSdk.TYPE_PLAYER]
			return [TidepoolSdk.ID if is_id else TidepoolSdk.INTEGER, value]
		TYPE_FLOAT:
			return [TidepoolSdk.REAL, value]
		TYPE_VECTOR3:
			var vector: Vector3 = value
			return [TidepoolSdk.VECTOR, TidepoolAxes.to_server(vector)]
		TYPE_STRING, TYPE_STRING_NAME, TYPE_PACKED_BYTE_ARRAY:
			return [TidepoolSdk.TEXT, value]
		TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY when type == TidepoolSdk.TYPE_TAGS:
			return field._encode_tags(value)
	return [TidepoolSdk.NOTHING]


func encode_all(values: Dictionary) -> Dictionary:
	var encoded := {}
	for field_name: String in values:
		encoded[field_name] = encode(field_name, values[field_name])
	return encoded


## Of the game, or a field of tags.
func tag_names(bits: PackedByteArray) -> PackedStringArray:
	var names := PackedStringArray()
	for index in _words.size():
		if bits[index >> 3] & (1 << (index & 7)):
			names.append(_words[index])
	return names


func _encode_tags(names: Variant) -> Array:
	var bits := PackedByteArray()
	bits.resize(32)
	for tag: String in names:
		var index := _words.find(tag)
		if index < 0:
			push_error('Tidepool: the game has no tag "%s"' % tag)
			return [TidepoolSdk.NOTHING]
		bits[index >> 3] |= 1 << (index & 7)
	return [TidepoolSdk.TAGS, bits]
