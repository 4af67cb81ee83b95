"""Taking keys out of what is saved of a job, after its output has been scored as it came."""

from attrs import evolve

from narrbench_core.formats.convert import from_json, to_json
from narrbench_core.formats.json_text import Json, dump_for_keeping, dump_json, parse_json
from narrbench_core.records.results import Output, Result
from narrbench_core.records.scores import Note
from narrbench_core.redaction import MASK, find_secret, redact


def mask_json(encoded: bytes, known: list[str]) -> bytes:
    """Encoded JSON without these secrets. Offsets into its texts still hold."""
    if known:
        text, escaped = encoded.decode(), (dump_json(secret)[1:-1].decode() for secret in known)
        if any(next(find_secret(secret, text), None) for secret in escaped):
            return dump_for_keeping(_mask_data(parse_json(encoded), known))
    return encoded


def mask_result(result: Result, known: list[str]) -> Result:
    """For the result of an output that held a key, which an evaluator may have quoted."""
    return evolve(
        result,
        reason=redact(result.reason, known),
        notes=tuple(from_json(Note, _mask_data(to_json(note), known)) for note in result.notes),
        slices={redact(part, known): counts for part, counts in result.slices.items()},
    )


def is_masked(output: Output) -> bool:
    """Whether a saved output may differ from what the system said."""
    parts = output.encoded, output.encoded_original or b""
    return any(MASK.encode() in bytes(part) for part in parts)


def _mask_data(data: Json, known: list[str]) -> Json:
    if isinstance(data, dict):
        return {_mask_data(key, known): _mask_data(value, known) for key, value in data.items()}
    if isinstance(data, list):
        return [_mask_data(item, known) for item in data]
    if isinstance(data, int) and str(data) in known:
        return MASK
    return redact(data, known, keep_length=True) if isinstance(data, str) else data
