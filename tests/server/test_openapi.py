"""Schemathesis sends each operation generated requests."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance


def test_no_request_gives_a_fault_or_a_reply_unlike_its_schema(api):
    schema = schemathesis.openapi.from_dict(api.get("/api/openapi.json").json())
    sent = set()
    for found in schema.get_all_operations():

        @settings(max_examples=4, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(case=found.ok().as_strategy())
        def send(case):
            sent.add(case.operation.label)
            case.call_and_validate(
                base_url=str(api.base_url),
                headers={"authorization": api.headers["authorization"]},
                checks=[not_a_server_error, response_schema_conformance],
            )

        send()
    assert len(sent) > 50
