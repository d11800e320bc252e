"""What users ask of a collection, as typed tasks that the API, the pages and MCP all call."""
