"""The typed attributes are the JSON's keys: by the schema, and in real reports."""

import dataclasses
import json
import typing

import cuperturb
from package_case import JOB, RECORDINGS, ROOT, TRACES, VISITS, PackageCase

SCHEMA = json.loads((ROOT / "schema/report.schema.json").read_text())
SIMPLE = {"string": str, "number": float, "integer": int, "boolean": bool, "null": type(None)}


def class_name(definition):
    return definition.title().replace("_", "")


def annotation_for(rule):
    if "$ref" in rule:
        return getattr(cuperturb.types, class_name(rule["$ref"].split("/")[-1]))
    if "anyOf" in rule:
        return typing.Union[tuple(map(annotation_for, rule["anyOf"]))]
    if "enum" in rule:
        return typing.Literal[tuple(rule["enum"])]
    if "const" in rule:
        return type(rule["const"])
    if isinstance(rule["type"], list):
        return annotation_for({"anyOf": [{**rule, "type": each} for each in rule["type"]]})
    if rule["type"] == "array":
        return list[annotation_for(rule["items"])]
    if rule["type"] == "object":
        return dict[str, annotation_for(rule["additionalProperties"])]
    return SIMPLE[rule["type"]]


class Types(PackageCase):
    maxDiff = None

    def test_each_definition_of_the_schema_has_its_type(self):
        for name, rule in {**SCHEMA["$defs"], "report": SCHEMA}.items():
            with self.subTest(f"python/cuperturb/types.py: {class_name(name)}"):
                ours = getattr(cuperturb.types, class_name(name))
                if "properties" in rule:
                    keys = {key: annotation_for(each) for key, each in rule["properties"].items()}
                    self.assertEqual(typing.get_type_hints(ours), keys)
                else:
                    self.assertEqual(ours, annotation_for(rule))

    def test_a_result_has_all_of_its_json_and_no_more(self):
        for result in [
            cuperturb.report(JOB),
            cuperturb.report(RECORDINGS / "quick"),
            cuperturb.report(TRACES / "nsys-own-causes.sqlite"),
            cuperturb.compare(VISITS / "visit1.json", VISITS / "visit1-planted-blocking.json"),
        ]:
            with self.subTest(result.path):
                self.assertEqual(dataclasses.asdict(result), result.json)

    def test_inner_objects_are_typed_too(self):
        result = cuperturb.report(JOB)
        step = result.experiment.profilers[0].step
        self.assertIsInstance(step, cuperturb.types.Step)
        self.assertAlmostEqual(step.ratio, 1.35, delta=0.01)
