"""JSON Schemas in the strict form that structured output demands, and replies back out of it."""

from narrbench_core import Json, JsonObject

_BRANCHES = ("anyOf", "oneOf", "allOf")
_TELLING = {"type", "enum", "const", "$ref", *_BRANCHES}
_BOUNDS = {
    *("minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}


def is_closed(schema: Json) -> bool:
    """Whether it names every key and type. Only such a schema has a strict form."""
    if not isinstance(schema, dict) or _TELLING.isdisjoint(schema):
        return False
    if _is(schema, "object") and (schema.get("additionalProperties") or "properties" not in schema):
        return False
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += _branches(schema) + ([schema.get("items")] if _is(schema, "array") else [])
    return all(map(is_closed, inner))


def strict_schema(schema: JsonObject) -> JsonObject:
    """A closed schema with every property required. Those that were optional may be null."""
    strict = {key: value for key, value in schema.items() if key != "default"}
    for key in strict.keys() & _BRANCHES:
        strict[key] = [strict_schema(branch) for branch in schema[key]]
    if "$defs" in schema:
        strict["$defs"] = {name: strict_schema(part) for name, part in schema["$defs"].items()}
    if "items" in schema:
        strict["items"] = strict_schema(schema["items"])
    if "properties" in schema:
        required = schema.get("required", ())
        strict["properties"] = {
            name: strict_schema(part) if name in required else _or_null(strict_schema(part))
            for name, part in schema["properties"].items()
        }
        strict |= {"required": list(schema["properties"]), "additionalProperties": False}
    return strict


def without_bounds(schema: JsonObject) -> JsonObject:
    """A schema without the limits on lengths and numbers, which Azure's strict mode refuses."""
    plain = {key: value for key, value in schema.items() if key not in _BOUNDS}
    for key in plain.keys() & _BRANCHES:
        plain[key] = [without_bounds(branch) for branch in schema[key]]
    for key in plain.keys() & {"$defs", "properties"}:
        plain[key] = {name: without_bounds(part) for name, part in schema[key].items()}
    if isinstance(schema.get("items"), dict):
        plain["items"] = without_bounds(schema["items"])
    return plain


def without_added_nulls(data: Json, schema: JsonObject, root: JsonObject | None = None) -> Json:
    """The data without the nulls that stand for optional properties of the original schema."""
    root = root or schema
    if "$ref" in schema:
        schema = root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {})
    for branch in _branches(schema):
        data = without_added_nulls(data, branch, root)
    if isinstance(data, list) and "items" in schema:
        return [without_added_nulls(item, schema["items"], root) for item in data]
    if isinstance(data, dict) and (properties := schema.get("properties")):
        optional = properties.keys() - set(schema.get("required", ()))
        return {
            key: without_added_nulls(value, properties.get(key, {}), root)
            for key, value in data.items()
            if value is not None or key not in optional
        }
    return data


def _or_null(schema: JsonObject) -> JsonObject:
    if any(_is(part, "null") for part in (schema, *_branches(schema))):
        return schema
    return {"anyOf": [schema, {"type": "null"}]}


def _branches(schema: JsonObject) -> list[Json]:
    return [branch for key in _BRANCHES for branch in schema.get(key, ())]


def _is(schema: JsonObject, kind: str) -> bool:
    declared = schema.get("type")
    return declared == kind or (isinstance(declared, list) and kind in declared)
