import os
import sys

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client
from workbench import records


def test_the_official_client_can_use_every_tool_and_nothing_changes(build):
    docs = build(records(), entities=True)
    before = docs.store.manifest(), list(docs.export(docs.path.parent / "before.jsonl"))[1:]
    arguments = ["-m", "eigentext", "mcp", "-c", str(docs.path)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def converse():
        async with stdio_client(server, sys.__stderr__) as pipes, ClientSession(*pipes) as client:

            async def call(name, **values):  # the client checks each result against its schema
                result = await client.call_tool(name, values)
                assert not result.is_error, result.content
                return result.structured_content

            await client.initialize()
            tools = (await client.list_tools()).tools
            assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
            assert len(tools) == 6
            best = (await call("search", q="wheat harvest", n=1))["hits"][0]["id"]
            assert best.startswith("farming")
            assert (await call("read", id=best))["text"] == docs[best].text
            assert (await call("similar", id="copy"))["hits"][0]["id"] == "harbour-0"
            assert "barley" in [t["term"] for t in (await call("terms", q="wheat", n=15))["terms"]]
            (person,) = (await call("entities", q="wheat", kind="person", n=1))["items"]
            assert person["name"] == "Ben Field"
            (sentence,) = (await call("summarize", id=[best], n=1))["items"]
            assert sentence["text"] in docs[best].text
            for name, values, words in (
                ("remove", {"id": [best]}, "no tool"),
                ("read", {"id": "nobody"}, "nobody"),
                ("search", {"q": "ship", "n": 0}, "n:"),
            ):
                result = await client.call_tool(name, values)
                assert result.is_error
                assert words in result.content[0].text

    anyio.run(converse)
    assert (docs.store.manifest(), docs.export(docs.path.parent / "after.jsonl")[1:]) == before
