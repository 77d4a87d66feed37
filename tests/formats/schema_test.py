"""The published schema describes exactly what the JSON holds."""

import json
import unittest
from collections.abc import Iterator
from typing import Any

from parsers import (
    SCHEMA,
    SOURCE,
    SPECIMENS,
    jsonschema,
    needs_jsonschema,
    schema_errors,
    specimens,
)

OBJECTS = [part for part in (SCHEMA, *SCHEMA["$defs"].values()) if "properties" in part]


def report(name: str) -> Any:
    return json.loads(specimens(b"text")[name, "json"])


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


@needs_jsonschema
class Schema(unittest.TestCase):
    def test_it_is_a_schema(self) -> None:
        jsonschema.Draft202012Validator.check_schema(SCHEMA)

    def test_every_kind_of_report_fits_it(self) -> None:
        for name in SPECIMENS:
            self.assertEqual(schema_errors(report(name)), [], name)

    def test_the_specimens_reach_every_part_of_it(self) -> None:
        seen = {frozenset(each) for name in SPECIMENS for each in objects_in(report(name))}
        for part in OBJECTS:
            self.assertIn(frozenset(part["properties"]), seen)
            self.assertEqual(part["required"], list(part["properties"]))

    def test_a_later_key_is_allowed_but_fails_these_tests(self) -> None:
        later = report("fleet")
        later["upgrade"]["fleet"]["models"][0]["racks"] = 2
        self.assertEqual(schema_errors(later, SCHEMA), [])
        self.assertEqual(len(schema_errors(later)), 1)

    def test_a_wrong_or_absent_value_is_refused(self) -> None:
        wrong = report("upgrade")
        wrong["changes"][0]["direction"] = "appeared"
        wrong["changes"][1]["allowance"] = "10%"
        del wrong["changes"][2]["status"]
        self.assertEqual(len(schema_errors(wrong, SCHEMA)), 3)

    def test_the_manual_names_every_key(self) -> None:
        page = SOURCE / "docs/reference/json.md"
        manual = page.read_text(encoding="utf-8").replace("[]`", "`")
        keys = {key for part in OBJECTS for key in part["properties"]}
        self.assertEqual({key for key in keys if f"`{key}`" not in manual}, set())
