class_name TidepoolEntity
extends RefCounted
## Something in the mirror that has fields and lists: the world, a [TidepoolActor] or a [TidepoolPlayer].
##
## Once it has been removed, it can be read until the next frame.

## Not for the values that it came with.
signal field_changed(field: String, was: Variant, now: Variant)
## Each has the items' members by the items' ids.
signal items_added(list: String, items: Dictionary[int, Dictionary])
signal items_changed(list: String, items: Dictionary[int, Dictionary])
signal items_removed(list: String, items: Dictionary[int, Dictionary])

## It is the same on the server and on every client. The world's is zero.
var id: int
## Its pool's, or that of all players, or the world's.
var declaration: TidepoolDeclaration
## False once it has been removed.
var active := true

var _client: TidepoolClient
var _handle: int


func _init(client: TidepoolClient, its_id: int, pool: String) -> void:
	_client = client
	_handle = client._handle
	id = its_id
	declaration = client._find_pool(TidepoolSdk.DECLARES_POOL, pool)


## An enum is the name of its value, a vector is in Godot's axes, and an actor or a player is its id.
func get_field(field: String) -> Variant:
	var raw: Variant = _checked(TidepoolSdk.field_get(_handle, id, field))
	return declaration.decode(field, raw) if raw != null else null


## The members of each item, by the item's id, in no particular order.
func get_items(list: String) -> Dictionary[int, Dictionary]:
	var ids: Variant = _checked(TidepoolSdk.items(_handle, id, list))
	return _read_items(list, ids if ids != null else PackedByteArray())


func _checked(result: Variant) -> Variant:
	if result == null and not active:
		push_error("Tidepool: this %s has been removed, so it cannot be read" % declaration.name)
		return null
	return TidepoolClient._checked(result)


func _read_items(list: String, ids: Variant) -> Dictionary[int, Dictionary]:
	var items: Dictionary[int, Dictionary] = {}
	var members := declaration.find(TidepoolSdk.DECLARES_LIST, list)
	for item in TidepoolClient._ids(ids):
		if list == "$parts":
			items[item] = TidepoolSdk.part_get(_handle, item)
		else:
			items[item] = members.decode_all(func(member: String) -> Variant: return TidepoolSdk.field_get(_handle, item, member))
	return items
