"""Reading a result file a line at a time, in a fraction of the memory that parsing it whole takes.

It knows only the layout that narrbench writes. Any other file is for the general reader.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core.formats.convert import from_json
from narrbench_core.formats.json_text import JsonObject, dump_for_keeping, dump_json, parse_json
from narrbench_core.records.results import CaseInfo, Output, Result
from narrbench_core.storage.output_spool import OutputSpool

#: Distinct results that others may share their reason and figures with.
_SHARED = 10_000


def with_encoded_output(data: JsonObject) -> JsonObject:
    """An output as it stands in a file, with the keys that an Output is built from."""
    original = dump_for_keeping(data["original"]) if "original" in data else None
    return data | {"encoded": dump_for_keeping(data.get("output")), "encodedOriginal": original}


def read_by_line(path: Path, max_depth: int) -> tuple[JsonObject, dict[str, Any]]:
    """The file without its long lists, and those as records. Raises if it is laid out otherwise."""
    spool, seen = OutputSpool(), dict[bytes, Result]()
    facets: dict[bytes, Mapping[str, str]] = {}

    def result(data: JsonObject) -> Result:
        case_id = sys.intern(data["caseId"])
        if alike := seen.get(key := dump_json(data | {"caseId": ""})):
            return evolve(alike, case_id=case_id)
        made = from_json(Result, data)
        return seen.setdefault(key, made) if len(seen) < _SHARED else made

    def output(data: JsonObject) -> Output:
        for key in ("generator", "task", "caseId"):
            data[key] = sys.intern(data[key])
        return spool.keep(from_json(Output, with_encoded_output(data)))

    def case(data: JsonObject) -> CaseInfo:
        info = from_json(CaseInfo, data)
        shared = facets.setdefault(dump_json(info.facets), info.facets)
        return evolve(info, id=sys.intern(info.id), facets=shared)

    readers: dict[bytes, Callable[[JsonObject], Any]] = {
        b'"results": [\n': result,
        b'"outputs": [\n': output,
        b'"cases": [\n': case,
    }
    lists = {}
    with path.open("rb") as file:
        if not (head := [file.readline(2), file.readline(99)])[1].startswith(b'"format"'):
            raise ValueError("another layout")

        def items() -> Iterator[JsonObject]:
            while (line := file.readline()).startswith(b"  "):
                yield parse_json(line.removesuffix(b",\n"), max_depth)
            if not line.startswith(b"]"):
                raise ValueError("another layout")
            head.append(line)

        for line in file:
            head.append(line)
            if line in readers:
                lists[line.split(b'"')[1].decode()] = tuple(map(readers[line], items()))
    return parse_json(b"".join(head), max_depth), lists
